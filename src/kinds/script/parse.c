/* One line of a script into bytes. */
#include "kinds/script/assembler.h"

enum { MAX_ENTRIES = 1 << 20 };

static bool accept_word(BkLexer *lexer, const char *word) {
    if (!bk_token_is(lexer->token, word))
        return false;
    /* A label of that name is followed by an operator or a comma; the keyword, by a value. */
    BkLexer ahead = *lexer;
    ahead.diag = NULL;
    bk_lex_next(&ahead);
    if (ahead.token.type == BK_TOKEN_END || ahead.token.type == BK_TOKEN_PUNCT)
        return false;
    bk_lex_next(lexer);
    return true;
}

bool bk_script_store_integer(const BkScriptAssembler *assembler, const BkOperandType *type,
                             int64_t value, uint8_t *bytes, BkPlace place) {
    const GPtrArray *banks = assembler->bytecode->banks;
    int64_t bank = value / BK_VARIABLE_STEP - 1, count = INT64_C(1) << type->size * 8;
    if (value > 0 && bank >= 0 && bank < banks->len && (type->size < 4 || type->variable_count)) {
        int64_t stored = bk_operand_store_variable(type, value);
        if (stored < 0 && type->size < 4)
            return bk_error(assembler->diag, place,
                            "an operand of type '%s' cannot be the variable %s%" PRId64, type->name,
                            (const char *)banks->pdata[bank], value % BK_VARIABLE_STEP);
        value = stored < 0 ? value : stored;
    }
    if (value < -count / 2 || value >= count)
        return bk_error(assembler->diag, place,
                        "an operand of type '%s' must be from %" PRId64 " to %" PRId64
                        ", found %" PRId64,
                        type->name, -count / 2, count - 1, value);
    bk_store(bytes, type->size,
             type->operand_class == BK_OPERAND_JUMP ? type->pointer.endian : type->endian,
             (uint64_t)value);
    return true;
}

static void write_integer(BkScriptAssembler *assembler, const BkOperandType *type, int64_t value,
                          BkLexer *lexer) {
    uint8_t bytes[4] = {};
    assembler->ok &= bk_script_store_integer(assembler, type, value, bytes, lexer->place);
    bk_write_span(assembler->bytes, (BkSpan){bytes, type->size});
}

/* D37 needs no declaration. */
static void define_if_variable(BkScriptAssembler *assembler, BkToken token) {
    uint32_t length = token.length;
    while (token.type == BK_TOKEN_NAME && length > 0 && g_ascii_isdigit(token.text[length - 1]))
        length--;
    const GPtrArray *banks = assembler->bytecode->banks;
    for (guint i = 0; length < token.length && token.length - length < 8 && i < banks->len; i++) {
        if (strlen(banks->pdata[i]) != length || strncmp(banks->pdata[i], token.text, length) != 0)
            continue;
        BkSymbol *symbol = bk_symbols_use(assembler->assembly->symbols, token.text, token.length);
        if (!symbol->value)
            symbol->value = bk_expr_number(assembler->assembly->arena,
                                           (i + 1) * (int64_t)BK_VARIABLE_STEP +
                                               g_ascii_strtoll(token.text + length, NULL, 10));
    }
}

static const BkExpr *parse_value(BkScriptAssembler *assembler, BkLexer *lexer) {
    define_if_variable(assembler, lexer->token);
    return bk_assembly_parse_sum(assembler->assembly, lexer);
}

static bool parse_constant(BkScriptAssembler *assembler, BkLexer *lexer, int64_t *value) {
    const BkExpr *expr = parse_value(assembler, lexer);
    return expr &&
           (bk_symbols_evaluate(assembler->assembly->symbols, expr, lexer->place, NULL, value) ||
            bk_lex_fail(lexer, "this value must be known here; define its names further up"));
}

static void parse_scalar(BkScriptAssembler *assembler, const BkOperandType *type, BkLexer *lexer) {
    int64_t value;
    if (type->operand_class != BK_OPERAND_INTEGER && accept_word(lexer, "raw")) {
        if (parse_constant(assembler, lexer, &value))
            write_integer(assembler, type, value, lexer);
        return;
    }
    const BkExpr *expr = parse_value(assembler, lexer);
    if (expr && type->operand_class == BK_OPERAND_INTEGER && expr->type == BK_EXPR_NUMBER) {
        write_integer(assembler, type, expr->value, lexer);
    } else if (expr) {
        g_array_append_val(assembler->late, ((BkLateValue){assembler->start + assembler->bytes->len,
                                                           type, expr, lexer->place}));
        bk_write_fill(assembler->bytes, 0, type->size);
    }
}

static void parse_float(BkScriptAssembler *assembler, const BkOperandType *type, BkLexer *lexer) {
    if (bk_token_is(lexer->token, "raw")) {
        parse_scalar(assembler, type, lexer);
        return;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    char *end;
    if (!bk_lex_string(lexer, text))
        return;
    float value = (float)g_ascii_strtod(text->str, &end);
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    if (*end || end == text->str)
        bk_lex_fail(lexer, "wanted a number such as \"1.5\", found \"%s\"", text->str);
    bk_write_uint(assembler->bytes, type->size, type->endian, bits);
}

static void parse_operands(BkScriptAssembler *assembler, const BkOpcode *opcode,
                           BkOperands operands, BkLexer *lexer);

static void parse_list(BkScriptAssembler *assembler, const BkOperandType *type, BkLexer *lexer) {
    size_t start = assembler->bytes->len;
    bk_write_fill(assembler->bytes, 0, type->counter ? type->counter->size : 0);
    bool grouped = type->items.count > 1;
    int64_t count = 0, most = bk_yaml_int(type->options, "max", INT64_MAX);
    for (bk_lex_expect(lexer, '['); !lexer->failed && !bk_lex_accept(lexer, ']'); count++) {
        if ((count && !bk_lex_expect(lexer, ',')) || (grouped && !bk_lex_expect(lexer, '[')))
            return;
        parse_operands(assembler, NULL, type->items, lexer);
        if (grouped)
            bk_lex_expect(lexer, ']');
    }
    if (type->counter)
        assembler->ok &= bk_script_store_integer(assembler, type->counter, count,
                                                 assembler->bytes->data + start, lexer->place);
    else
        bk_write_uint(assembler->bytes, type->size, type->endian, (uint64_t)type->until);
    if (count > most && !(assembler->was && assembler->was->size >= assembler->bytes->len))
        bk_lex_fail(lexer, "the game takes %" PRId64 " items here at most, found %" PRId64, most,
                    count);
}

static void parse_operand(BkScriptAssembler *assembler, const BkOperandType *type, BkLexer *lexer);

static void parse_test(BkScriptAssembler *assembler, const BkOperandType *type, BkLexer *lexer) {
    size_t start = assembler->bytes->len;
    bk_write_fill(assembler->bytes, 0, type->size);
    parse_operand(assembler, type->items.types[0], lexer);
    g_autofree char *sign = g_strndup(lexer->token.text, lexer->token.length);
    int64_t code = bk_yaml_int(bk_yaml_get(type->options, "tests"), sign, -1);
    if (code < 0)
        bk_lex_wanted(lexer, "a comparison such as == or >=");
    bk_store(assembler->bytes->data + start, type->size, type->endian, (uint64_t)code);
    bk_lex_next(lexer);
    parse_operand(assembler, type->items.types[1], lexer);
}

static void parse_condition(BkScriptAssembler *assembler, const BkOperandType *type,
                            BkLexer *lexer) {
    bool has_mode = bk_yaml_get(type->options, "all") != NULL, any = accept_word(lexer, "any"),
         all = false;
    size_t start = assembler->bytes->len;
    bk_write_fill(assembler->bytes, 0, has_mode ? type->size : 0);
    for (bool more = true; more;) {
        parse_test(assembler, type, lexer);
        all |= bk_lex_at(lexer, BK_PAIR('&', '&'));
        any |= bk_lex_at(lexer, BK_PAIR('|', '|'));
        more = bk_lex_accept(lexer, BK_PAIR('&', '&')) || bk_lex_accept(lexer, BK_PAIR('|', '|'));
    }
    if (any && (all || !has_mode))
        bk_lex_fail(lexer, "the game cannot mix && and || in one condition; nest two blocks");
    if (has_mode)
        bk_store(assembler->bytes->data + start, type->size, type->endian,
                 (uint64_t)bk_yaml_int(type->options, any ? "any" : "all", 0));
    bk_write_uint(assembler->bytes, type->size, type->endian, (uint64_t)type->until);
}

static void parse_operand(BkScriptAssembler *assembler, const BkOperandType *type, BkLexer *lexer) {
    if (type->operand_class == BK_OPERAND_FLOAT)
        parse_float(assembler, type, lexer);
    else if (type->operand_class == BK_OPERAND_STRING)
        bk_script_parse_string(assembler, type, lexer);
    else if (type->operand_class == BK_OPERAND_LIST)
        parse_list(assembler, type, lexer);
    else if (type->operand_class == BK_OPERAND_CONDITION)
        parse_condition(assembler, type, lexer);
    else
        parse_scalar(assembler, type, lexer);
}

static bool scans_blocks(const BkScriptAssembler *assembler) {
    return bk_yaml_flag(assembler->bytecode->options, "scans_blocks", false);
}

/* Returns whether the depth was written out. */
static bool parse_depth(BkScriptAssembler *assembler, const BkOpcode *opcode, BkLexer *lexer,
                        bool first) {
    BkBlocks *blocks = &assembler->blocks;
    BkLexer ahead = *lexer;
    ahead.diag = NULL;
    bool stated = (first || bk_lex_accept(&ahead, ',')) && accept_word(&ahead, "depth");
    int64_t depth = bk_blocks_expect(blocks, opcode);
    if (stated) {
        ahead.diag = lexer->diag;
        *lexer = ahead;
        parse_constant(assembler, lexer, &depth);
    } else if (depth < 0 && blocks->count) {
        bk_lex_fail(lexer, "%s cannot stand here: the %s on line %zu is still open", opcode->name,
                    blocks->open[blocks->count - 1].opener->name,
                    blocks->open[blocks->count - 1].index);
    } else if (depth < 0) {
        bk_lex_fail(lexer, "this %s has no block to belong to", opcode->name);
    } else if (opcode->depth->role == BK_BLOCK_CONTINUES &&
               blocks->open[blocks->count - 1].nested && !assembler->was &&
               scans_blocks(assembler)) {
        bk_warn(
            assembler->diag, lexer->place,
            "the game looks for the end of the block that it entered last, so "
            "the block inside this one can mislead this %s; test the opposite in a second block",
            opcode->name);
    }
    write_integer(assembler, opcode->depth, depth, lexer);
    bk_blocks_apply(blocks, (BkOpenBlock){opcode, (int32_t)depth, lexer->place.line, stated});
    return stated;
}

static void parse_operands(BkScriptAssembler *assembler, const BkOpcode *opcode,
                           BkOperands operands, BkLexer *lexer) {
    bool first = true;
    for (size_t i = 0; i < operands.count && !lexer->failed; i++) {
        if (opcode && operands.types[i]->operand_class == BK_OPERAND_DEPTH) {
            first &= !parse_depth(assembler, opcode, lexer, first);
        } else if (opcode && lexer->token.type == BK_TOKEN_END) {
            bk_lex_fail(lexer, "%s wants %zu operands, found %zu", opcode->name,
                        operands.count - (opcode->depth != NULL), i);
        } else if (first || bk_lex_expect(lexer, ',')) {
            parse_operand(assembler, operands.types[i], lexer);
            first = false;
        }
    }
}

static void warn_of_false_markers(const BkScriptAssembler *assembler, const BkOpcode *own,
                                  size_t from, BkPlace place) {
    const BkOperandType *unit = assembler->bytecode->head[0].type;
    const GByteArray *bytes = assembler->bytes;
    for (size_t at = from; assembler->blocks.count && at + unit->size <= bytes->len;
         at += unit->size) {
        const BkOpcode *marker = g_hash_table_lookup(
            assembler->bytecode->by_code,
            GUINT_TO_POINTER(bk_load(bytes->data + at, unit->size, unit->endian)));
        if (marker && marker->depth && marker != own && !assembler->forced &&
            scans_blocks(assembler))
            bk_warn(assembler->diag, place,
                    "an operand here has the code of %s, and the game may take it for one "
                    "when it skips this block; use a neighbouring value",
                    marker->name);
    }
}

static void parse_instruction(BkScriptAssembler *assembler, const BkOpcode *opcode,
                              BkLexer *lexer) {
    const BkBytecode *bytecode = assembler->bytecode;
    const BkHeadField *length = NULL;
    size_t length_at = 0;
    for (size_t i = 0; i < bytecode->head_count; i++) {
        const BkHeadField *field = &bytecode->head[i];
        if (field->role == BK_HEAD_LENGTH) {
            length = field;
            length_at = assembler->bytes->len;
        }
        write_integer(assembler, field->type,
                      field->role == BK_HEAD_OPCODE ? opcode->code : assembler->sticky[i], lexer);
    }
    size_t head_size = assembler->bytes->len;
    parse_operands(assembler, opcode, opcode->operands, lexer);
    size_t size = assembler->bytes->len - head_size;
    if (length && size >> length->type->size * 8)
        bk_lex_fail(lexer,
                    "the operands have %zu bytes, more than the instruction's length can count; "
                    "shorten them",
                    size);
    if (length)
        bk_store(assembler->bytes->data + length_at, length->type->size, length->type->endian,
                 size);
    warn_of_false_markers(assembler, opcode, head_size, lexer->place);
    bk_assembly_emit_instruction(assembler->assembly, opcode, bk_span_of(assembler->bytes));
}

static void parse_entry(BkScriptAssembler *assembler, BkLexer *lexer) {
    int64_t number;
    if (!parse_constant(assembler, lexer, &number) || !bk_lex_expect(lexer, ','))
        return;
    if (number < 0 || number >= MAX_ENTRIES) {
        bk_lex_fail(lexer, "an entry's number must be from 0 to %d, found %" PRId64,
                    MAX_ENTRIES - 1, number);
        return;
    }
    BkNewEntry entry = {true, accept_word(lexer, "raw"), .place = lexer->place};
    entry.target = parse_value(assembler, lexer);
    const BkOperands *extras = &assembler->bytecode->table_extras;
    for (size_t i = 0; i < extras->count; i++) {
        int64_t value = 0;
        if (bk_lex_accept(lexer, ','))
            parse_constant(assembler, lexer, &value);
        write_integer(assembler, extras->types[i], value, lexer);
    }
    const GByteArray *bytes = assembler->bytes;
    entry.extras = (BkSpan){(const uint8_t *)bk_arena_text(assembler->assembly->arena,
                                                           (const char *)bytes->data, bytes->len),
                            bytes->len};
    /* The table must not end in a gap, which is filled from the entry after it. */
    if (!entry.target)
        return;
    g_array_set_size(assembler->entries, MAX(assembler->entries->len, (guint)number + 1));
    BkNewEntry *slot = &g_array_index(assembler->entries, BkNewEntry, number);
    if (slot->defined)
        bk_lex_fail(lexer,
                    "entry %" PRId64 " is already on line %" PRIu32 "; give this one a free number",
                    number, slot->place.line);
    else
        *slot = entry;
}

/* The mark is at the end of the line, and strings need it before that is reached. */
static const BkScriptInstruction *find_original(const BkScriptAssembler *assembler,
                                                const BkOpcode *opcode, BkLexer ahead) {
    bool needed = opcode->depth != NULL;
    for (size_t i = 0; i < opcode->operands.count; i++)
        needed |= opcode->operands.types[i]->operand_class >= BK_OPERAND_STRING;
    for (ahead.diag = NULL; needed && ahead.token.type != BK_TOKEN_END;)
        bk_lex_next(&ahead);
    int64_t mark = needed ? bk_listing_mark(ahead.comment) : -1;
    const BkScriptInstruction *was = mark >= 0 ? bk_script_find(assembler->original, mark) : NULL;
    return was && was->offset == mark && was->opcode == opcode ? was : NULL;
}

bool bk_script_parse_statement(BkAssembly *assembly, BkLexer *lexer) {
    BkScriptAssembler *assembler = (BkScriptAssembler *)assembly->cpu;
    const BkBytecode *bytecode = assembler->bytecode;
    BkToken word = lexer->token;
    g_byte_array_set_size(assembler->bytes, 0);
    const BkOpcode *opcode =
        word.type == BK_TOKEN_NAME ? bk_bytecode_find(bytecode, word.text, word.length) : NULL;
    if (opcode) {
        bk_lex_next(lexer);
        assembler->start = (uint32_t)bk_assembly_address(assembly);
        assembler->was = find_original(assembler, opcode, *lexer);
        assembler->text_count = 0;
        parse_instruction(assembler, opcode, lexer);
        return true;
    }
    for (size_t i = 0; i < bytecode->head_count; i++) {
        if (bytecode->head[i].role == BK_HEAD_STICKY && bk_token_is(word, bytecode->head[i].name)) {
            bk_lex_next(lexer);
            parse_constant(assembler, lexer, &assembler->sticky[i]);
            return true;
        }
    }
    if (bk_token_is(word, "org"))
        return !bk_lex_fail(lexer, "a script has no org; its instructions follow each other");
    if (!bytecode->table || !bk_token_is(word, "entry"))
        return false;
    bk_lex_next(lexer);
    parse_entry(assembler, lexer);
    return true;
}
