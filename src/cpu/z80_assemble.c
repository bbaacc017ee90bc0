/* Z80 text into a form of the table. */
#include "cpu/assembly.h"
#include "cpu/z80.h"

static const BkField displacement_field = {1, BK_LITTLE, {-128, 127}, "an index offset"};
static const BkField port_field = {1, BK_LITTLE, {0, 255}, "a port"};
static const BkField address_field = {2, BK_LITTLE, {0, 65535}, "an address"};
static const BkField jr_field = {
    1, BK_LITTLE, {-128, 127}, "the distance of a relative jump", "use jp instead"};
static const BkField djnz_field = {
    1, BK_LITTLE, {-128, 127}, "the distance of a relative jump", "use dec b and jp nz instead"};

typedef struct Statement {
    BkZ80Mnemonic mnemonic;
    BkZ80Operand operands[Z80_MAX_OPERANDS];
    const BkExpr *values[Z80_MAX_OPERANDS];
} Statement;

static int32_t find_word(BkToken token, const char *const *words) {
    if (token.type != BK_TOKEN_NAME || token.length > 4)
        return -1;
    char lower[5] = {};
    for (uint32_t i = 0; i < token.length; i++)
        lower[i] = (char)(g_ascii_isupper(token.text[i]) ? token.text[i] | 0x20 : token.text[i]);
    for (int32_t i = 0; words[i]; i++)
        if (words[i][0] == lower[0] && words[i][1] == lower[1] && strcmp(words[i], lower) == 0)
            return i;
    return -1;
}

static int32_t find_mnemonic(BkToken token) {
    int32_t found = find_word(token, bk_z80_mnemonics);
    return found < 0 && (bk_token_is(token, "sli") || bk_token_is(token, "sl1")) ? Z80_SLL : found;
}

bool bk_z80_is_mnemonic(BkToken token) {
    return find_mnemonic(token) >= 0;
}

static BkZ80Operand find_register(BkToken token) {
    int32_t found = find_word(token, bk_z80_operand_names);
    return found < 0 ? Z80_NONE : (BkZ80Operand)found;
}

bool bk_z80_is_reserved(BkToken token) {
    return find_register(token) != Z80_NONE;
}

static BkZ80Operand parse_through_register(BkAssembly *assembly, BkLexer *lexer,
                                           const BkExpr **value) {
    static const BkZ80Operand through[Z80_BYTE] = {
        [Z80_HL] = Z80_AT_HL, [Z80_BC] = Z80_AT_BC, [Z80_DE] = Z80_AT_DE, [Z80_SP] = Z80_AT_SP,
        [Z80_C] = Z80_AT_C,   [Z80_IX] = Z80_AT_IX, [Z80_IY] = Z80_AT_IY};
    BkZ80Operand operand = through[find_register(lexer->token)];
    if (!operand)
        bk_lex_wanted(lexer, "hl, bc, de, sp, ix, iy, c or an address in the brackets");
    bk_lex_next(lexer);
    if (operand >= Z80_AT_IX && (bk_lex_at(lexer, '+') || bk_lex_at(lexer, '-')))
        *value = bk_assembly_parse_value(assembly, lexer);
    bk_lex_expect(lexer, ')');
    return operand;
}

/* "(1+2)" is memory, but "(1+2)*3" is a value. */
static bool brackets_span_operand(BkLexer ahead) {
    for (int32_t depth = 1; depth > 0 && ahead.token.type != BK_TOKEN_END; bk_lex_next(&ahead))
        depth += bk_lex_at(&ahead, '(') - bk_lex_at(&ahead, ')');
    return ahead.token.type == BK_TOKEN_END || bk_lex_at(&ahead, ',');
}

static BkZ80Operand parse_operand(BkAssembly *assembly, BkLexer *lexer, const BkExpr **value) {
    BkZ80Operand operand = find_register(lexer->token);
    if (operand) {
        bk_lex_next(lexer);
        return operand;
    }
    operand = Z80_WORD;
    if (bk_lex_at(lexer, '(')) {
        BkLexer inside = *lexer;
        inside.diag = NULL;
        bk_lex_next(&inside);
        if (find_register(inside.token)) {
            bk_lex_next(lexer);
            return parse_through_register(assembly, lexer, value);
        }
        operand = brackets_span_operand(inside) ? Z80_AT_WORD : Z80_WORD;
    }
    *value = bk_assembly_parse_value(assembly, lexer);
    return operand;
}

/* "add b" for "add a,b", and "and a,5" for "and 5". */
static void settle_accumulator(Statement *statement) {
    BkZ80Mnemonic mnemonic = statement->mnemonic;
    BkZ80Operand *operands = statement->operands;
    if (mnemonic > Z80_CP || operands[2] || !operands[0])
        return;
    bool named = mnemonic == Z80_ADD || mnemonic == Z80_ADC || mnemonic == Z80_SBC;
    if (named && !operands[1])
        *statement = (Statement){mnemonic, {Z80_A, operands[0]}, {NULL, statement->values[0]}};
    else if (!named && operands[1] && operands[0] == Z80_A)
        *statement = (Statement){mnemonic, {operands[1]}, {statement->values[1]}};
}

/* The operand that is held in the opcode, or NULL. */
static const BkExpr *mark_constant(Statement *statement) {
    BkZ80Mnemonic mnemonic = statement->mnemonic;
    size_t index = mnemonic == Z80_OUT ? 1 : 0;
    bool has_one = mnemonic == Z80_BIT || mnemonic == Z80_RES || mnemonic == Z80_SET ||
                   mnemonic == Z80_RST || mnemonic == Z80_IM || mnemonic == Z80_OUT;
    if (!has_one || statement->operands[index] != Z80_WORD)
        return NULL;
    statement->operands[index] = Z80_CONSTANT;
    return statement->values[index];
}

static bool choose_by_constant(BkStatement *line, int64_t value, uint8_t *bytes, BkDiag *diag) {
    const BkZ80Form *first = line->form;
    const BkZ80Form *form = bk_z80_find_form(first->mnemonic, first->operands, value);
    if (!form)
        return bk_error(diag, line->place, "%s wants %s, found %" PRId64,
                        bk_z80_mnemonics[first->mnemonic],
                        first->mnemonic == Z80_RST   ? "a multiple of 8 from 0x00 to 0x38"
                        : first->mnemonic == Z80_IM  ? "0, 1 or 2"
                        : first->mnemonic == Z80_OUT ? "a register or 0 after (c)"
                                                     : "a bit from 0 to 7",
                        value);
    line->form = form;
    bytes[form->opcode_at] = form->bytes[form->opcode_at];
    return true;
}

static void add_fixups(BkAssembly *assembly, const Statement *statement, const BkZ80Form *form) {
    for (size_t i = 0; i < Z80_MAX_OPERANDS; i++) {
        const BkExpr *value = statement->values[i];
        BkZ80Operand operand = form->operands[i];
        if (!value || operand == Z80_CONSTANT)
            continue;
        if (operand == Z80_AT_IX || operand == Z80_AT_IY)
            bk_assembly_fixup(assembly, form->displacement_at, value, &displacement_field, false);
        else if (operand == Z80_RELATIVE)
            bk_assembly_fixup(assembly, form->value_at, value,
                              form->mnemonic == Z80_DJNZ ? &djnz_field : &jr_field, true);
        else
            bk_assembly_fixup(assembly, form->value_at, value,
                              operand == Z80_BYTE      ? &bk_byte_field
                              : operand == Z80_AT_BYTE ? &port_field
                              : operand == Z80_WORD    ? &bk_word_field
                                                       : &address_field,
                              false);
    }
}

static void refuse_operands(BkLexer *lexer, const Statement *statement) {
    g_autoptr(GString) found = g_string_new(statement->operands[0] ? "" : "no operands");
    for (size_t i = 0; i < Z80_MAX_OPERANDS && statement->operands[i]; i++) {
        BkZ80Operand operand = statement->operands[i];
        g_string_append_printf(found, "%s%s", i ? "," : "",
                               operand == Z80_AT_WORD ? "(address)"
                               : operand >= Z80_BYTE  ? "value"
                                                      : bk_z80_operand_names[operand]);
    }
    const char *advice = "check the operands";
    if (statement->mnemonic == Z80_JR && statement->operands[1])
        advice = "jr tests only nz, z, nc and c, so use jp";
    else if (statement->mnemonic == Z80_LD && statement->operands[1] == Z80_AT_WORD)
        advice = "go through a, or write 0+(...) if a value is meant";
    bk_lex_fail(lexer, "the Z80 has no %s with %s; %s", bk_z80_mnemonics[statement->mnemonic],
                found->str, advice);
}

bool bk_z80_assemble(BkAssembly *assembly, BkLexer *lexer) {
    int32_t mnemonic = find_mnemonic(lexer->token);
    if (mnemonic < 0)
        return false;
    Statement statement = {.mnemonic = (BkZ80Mnemonic)mnemonic};
    bk_lex_next(lexer);
    for (size_t i = 0; i < Z80_MAX_OPERANDS && lexer->token.type != BK_TOKEN_END; i++)
        if (i == 0 || bk_lex_expect(lexer, ','))
            statement.operands[i] = parse_operand(assembly, lexer, &statement.values[i]);
    if (!bk_lex_finish(lexer))
        return true;
    settle_accumulator(&statement);
    const BkExpr *constant = mark_constant(&statement);
    const BkZ80Form *form = bk_z80_find_form(statement.mnemonic, statement.operands, 0);
    if (!form || (form->mnemonic == Z80_JP && !form->value_at && statement.values[0])) {
        refuse_operands(lexer, &statement);
        return true;
    }
    bk_assembly_emit_instruction(assembly, form, (BkSpan){form->bytes, form->length});
    add_fixups(assembly, &statement, form);
    if (constant)
        bk_assembly_choose_later(assembly, constant, choose_by_constant);
    return true;
}
