#include "cpu/assembly.h"

enum { MAX_OUTPUT = 16 << 20 };

const BkField bk_byte_field = {1,
                               BK_LITTLE,
                               {-128, 255},
                               "an 8-bit value",
                               "write x & 255 or x >> 8 for one byte of a larger value"};
const BkField bk_word_field = {2, BK_LITTLE, {-32768, 65535}, "a 16-bit value"};

typedef struct Choice {
    guint statement;
    const BkExpr *value;
    BkChooser choose;
} Choice;

static BkSection *current_section(const BkAssembly *assembly) {
    return bk_assembly_section(assembly, assembly->sections->len - 1);
}

int64_t bk_assembly_address(const BkAssembly *assembly) {
    return current_section(assembly)->address + current_section(assembly)->bytes->len;
}

void bk_assembly_start_section(BkAssembly *assembly, int64_t address, BkPlace place) {
    BkSection section = {place, address, g_byte_array_new(),
                         g_array_new(FALSE, FALSE, sizeof(BkFixup))};
    g_array_append_val(assembly->sections, section);
}

void bk_assembly_emit(BkAssembly *assembly, BkSpan bytes) {
    bk_write_span(current_section(assembly)->bytes, bytes);
    assembly->line.size += (uint32_t)bytes.size;
    assembly->total_size += bytes.size;
}

void bk_assembly_emit_instruction(BkAssembly *assembly, const void *form, BkSpan bytes) {
    assembly->line.form = form;
    bk_assembly_emit(assembly, bytes);
}

void bk_assembly_fixup(BkAssembly *assembly, uint32_t at, const BkExpr *value, const BkField *field,
                       bool relative) {
    BkFixup fixup = {assembly->line.at + at,
                     value,
                     assembly->symbols,
                     field,
                     NULL,
                     relative ? bk_assembly_address(assembly) : 0,
                     assembly->line.place};
    BkSection *section = current_section(assembly);
    if (value->type == BK_EXPR_NUMBER && !relative && bk_range_holds(field->limits, value->value))
        bk_store(section->bytes->data + fixup.at, field->size, field->endian,
                 (uint64_t)value->value);
    else
        g_array_append_val(section->fixups, fixup);
}

void bk_assembly_choose_later(BkAssembly *assembly, const BkExpr *value, BkChooser choose) {
    g_array_append_val(assembly->choices, ((Choice){assembly->statements->len, value, choose}));
}

/* A name that starts with a dot belongs to the label before it. */
static BkSymbol *symbol_for(BkAssembly *assembly, BkToken token) {
    if (*token.text != '.')
        return bk_symbols_use(assembly->symbols, token.text, token.length);
    GString *name = g_string_assign(assembly->scratch, assembly->scope);
    g_string_append_len(name, token.text, token.length);
    return bk_symbols_use(assembly->symbols, name->str, name->len);
}

static const BkExpr *read_name(void *user, BkToken token, BkLexer *lexer) {
    BkAssembly *assembly = user;
    if (assembly->cpu->is_reserved(token)) {
        bk_lex_fail(lexer, "wanted a value, found the register or condition '%.*s'",
                    (int)token.length, token.text);
        return NULL;
    }
    if (token.type == BK_TOKEN_NAME) {
        BkSymbol *symbol = symbol_for(assembly, token);
        g_hash_table_add(assembly->used, symbol);
        return bk_expr_name(assembly->arena, symbol);
    }
    assembly->used_here = true;
    BkSymbol *here = bk_arena_alloc(assembly->arena, sizeof *here);
    int64_t address = current_section(assembly)->address + assembly->line.at;
    *here = (BkSymbol){"$", bk_expr_number(assembly->arena, address), .is_label = true};
    return bk_expr_name(assembly->arena, here);
}

const BkExpr *bk_assembly_parse_value(BkAssembly *assembly, BkLexer *lexer) {
    return bk_expr_parse(lexer, &(BkExprReader){assembly->arena, read_name, assembly});
}

const BkExpr *bk_assembly_parse_sum(BkAssembly *assembly, BkLexer *lexer) {
    return bk_expr_parse_sum(lexer, &(BkExprReader){assembly->arena, read_name, assembly});
}

static bool is_equ(const BkLexer *lexer) {
    return bk_token_is(lexer->token, "equ") || bk_token_is(lexer->token, ".equ") ||
           bk_lex_at(lexer, '=');
}

static void define(BkAssembly *assembly, BkToken name, BkLexer *lexer) {
    if (assembly->cpu->is_reserved(name)) {
        bk_lex_fail(lexer, "'%.*s' is a register or condition; choose another name",
                    (int)name.length, name.text);
        return;
    }
    BkSymbol *symbol = symbol_for(assembly, name);
    const BkExpr *value;
    if (is_equ(lexer)) {
        bk_lex_next(lexer);
        if (!(value = bk_assembly_parse_value(assembly, lexer)) || !bk_lex_finish(lexer))
            return;
        if (lexer->comment)
            g_array_append_val(assembly->equates, ((BkEquate){symbol, lexer->comment}));
    } else {
        value = bk_expr_number(assembly->arena, bk_assembly_address(assembly));
        symbol->is_label = assembly->label_waits = true;
        if (*name.text != '.')
            assembly->scope = symbol->name;
    }
    lexer->failed |= !bk_symbol_define(symbol, value, lexer->place, assembly->diag);
}

static bool is_operation(const BkAssembly *assembly, BkToken token) {
    return assembly->cpu->is_mnemonic(token) || bk_assembly_is_directive(token);
}

/* The colon may be left out before equ, and in the first column. */
static bool read_label(BkAssembly *assembly, BkLexer *lexer, const char *line) {
    BkToken name = lexer->token;
    if (name.type != BK_TOKEN_NAME)
        return false;
    BkLexer ahead = *lexer;
    ahead.diag = NULL;
    bk_lex_next(&ahead);
    bool lone = assembly->lone_labels && ahead.token.type == BK_TOKEN_END && !ahead.failed;
    if (!bk_lex_at(&ahead, ':') && !is_equ(&ahead) &&
        (name.text != line || is_operation(assembly, name) ||
         !(lone || is_operation(assembly, ahead.token))))
        return false;
    if (lone)
        g_ptr_array_add(assembly->lone_labels, symbol_for(assembly, name));
    bk_lex_next(lexer);
    bk_lex_accept(lexer, ':');
    define(assembly, name, lexer);
    return true;
}

/* NULL if none is near. */
static const char *nearest_operation(const BkAssembly *assembly, const char *word) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    for (const char *const *name = assembly->cpu->mnemonics; *name; name++)
        g_ptr_array_add(names, (char *)*name);
    bk_assembly_list_directives(names);
    return bk_nearest(word, (const char *const *)names->pdata);
}

static bool report_unknown(const BkAssembly *assembly, const char *word, BkPlace place) {
    const char *nearest = nearest_operation(assembly, word);
    if (nearest)
        return bk_error(assembly->diag, place,
                        "unknown instruction '%.40s'; did you mean '%s', or a label with a colon?",
                        word, nearest);
    return bk_error(assembly->diag, place,
                    "unknown instruction '%.40s'; a label needs a colon after it", word);
}

static void refuse_operation(const BkAssembly *assembly, BkLexer *lexer) {
    if (lexer->token.type != BK_TOKEN_NAME) {
        bk_lex_wanted(lexer, "an instruction, a directive or a label");
        return;
    }
    g_autofree char *word = g_strndup(lexer->token.text, lexer->token.length);
    report_unknown(assembly, word, lexer->place);
    lexer->failed = true;
}

/* A lone word that nothing uses may be a misspelt instruction, which must not vanish. */
static bool check_lone_labels(const BkAssembly *assembly) {
    bool ok = true;
    for (guint i = 0; i < assembly->lone_labels->len; i++) {
        const BkSymbol *label = assembly->lone_labels->pdata[i];
        if (g_hash_table_contains(assembly->used, label))
            continue;
        const char *nearest = nearest_operation(assembly, label->name);
        if (assembly->unindented || (nearest && strlen(label->name) <= strlen(nearest) + 1))
            ok = report_unknown(assembly, label->name, label->place);
    }
    return ok;
}

static bool read_line(BkAssembly *assembly, const char *line, BkPlace place) {
    assembly->line =
        (BkStatement){place, assembly->sections->len - 1, current_section(assembly)->bytes->len};
    assembly->used_here = false;
    BkLexer lexer;
    bk_lex_start(&lexer, line, place, assembly->diag);
    while (read_label(assembly, &lexer, line))
        continue;
    bool unindented = lexer.token.text == line;
    if (lexer.token.type != BK_TOKEN_END && !assembly->cpu->assemble(assembly, &lexer) &&
        !bk_assembly_directive(assembly, &lexer))
        refuse_operation(assembly, &lexer);
    bool ok = bk_lex_finish(&lexer);
    if (!assembly->line.size && !assembly->line.elastic)
        return ok;
    assembly->unindented |= unindented && assembly->line.form;
    assembly->line.comment = lexer.comment;
    assembly->line.labelled = assembly->label_waits;
    assembly->label_waits = false;
    g_array_append_val(assembly->statements, assembly->line);
    int64_t end = bk_assembly_address(assembly), limit = assembly->cpu->address_count;
    if (end > limit && end - assembly->line.size <= limit)
        ok = bk_error(assembly->diag, place,
                      "this runs past the last address, 0x%" PRIX64 "; shorten what comes before",
                      limit - 1);
    if (assembly->total_size > MAX_OUTPUT) {
        assembly->ended = true;
        ok = bk_error(assembly->diag, place, "a source may give 16 MiB at most");
    }
    return ok;
}

bool bk_assembly_read(BkAssembly *assembly, const char *text, const char *path) {
    BkPlace place = bk_at(bk_arena_copy(assembly->arena, path));
    bool ok = true;
    for (const char *line = bk_arena_copy(assembly->arena, text); line && !assembly->ended;) {
        place.line++;
        ok &= read_line(assembly, line, place);
        line = strchr(line, '\n');
        line = line ? line + 1 : NULL;
    }
    return ok;
}

static bool make_choices(BkAssembly *assembly) {
    bool ok = true;
    for (guint i = 0; i < assembly->choices->len; i++) {
        const Choice *choice = &g_array_index(assembly->choices, Choice, i);
        BkStatement *line = &g_array_index(assembly->statements, BkStatement, choice->statement);
        uint8_t *bytes = bk_assembly_section(assembly, line->section)->bytes->data + line->at;
        int64_t value;
        ok &= bk_symbols_evaluate(assembly->symbols, choice->value, line->place, assembly->diag,
                                  &value) &&
              choice->choose(line, value, bytes, assembly->diag);
    }
    return ok;
}

BkAssembly *bk_assembly_begin(const BkCpu *cpu, const char *path, const char *confine,
                              BkDiag *diag) {
    BkAssembly *assembly = g_new(BkAssembly, 1);
    BkArena *arena = bk_arena_new();
    *assembly = (BkAssembly){.cpu = cpu,
                             .arena = arena,
                             .symbols = bk_symbols_new(arena),
                             .sections = g_array_new(FALSE, FALSE, sizeof(BkSection)),
                             .statements = g_array_new(FALSE, FALSE, sizeof(BkStatement)),
                             .equates = g_array_new(FALSE, FALSE, sizeof(BkEquate)),
                             .confine = confine,
                             .scope = "",
                             .scratch = g_string_new(NULL),
                             .choices = g_array_new(FALSE, FALSE, sizeof(Choice)),
                             .used = g_hash_table_new(NULL, NULL),
                             .diag = diag};
    bk_assembly_start_section(assembly, 0, bk_at_line(bk_arena_copy(arena, path), 1));
    return assembly;
}

BkAssembly *bk_assembly_new(const BkCpu *cpu, const char *text, const char *path,
                            const char *confine, bool *ok, BkDiag *diag) {
    BkAssembly *assembly = bk_assembly_begin(cpu, path, confine, diag);
    assembly->lone_labels = g_ptr_array_new();
    *ok = bk_assembly_read(assembly, text, path);
    *ok &= check_lone_labels(assembly);
    *ok &= make_choices(assembly);
    assembly->diag = NULL;
    return assembly;
}

void bk_assembly_free(BkAssembly *assembly) {
    if (!assembly)
        return;
    for (guint i = 0; i < assembly->sections->len; i++) {
        g_byte_array_unref(bk_assembly_section(assembly, i)->bytes);
        g_array_unref(bk_assembly_section(assembly, i)->fixups);
    }
    g_array_unref(assembly->sections);
    g_array_unref(assembly->statements);
    g_array_unref(assembly->equates);
    g_array_unref(assembly->choices);
    g_clear_pointer(&assembly->lone_labels, g_ptr_array_unref);
    g_hash_table_unref(assembly->used);
    g_string_free(assembly->scratch, TRUE);
    bk_symbols_free(assembly->symbols);
    bk_arena_free(assembly->arena);
    g_free(assembly);
}

BkRange bk_assembly_extent(const BkAssembly *assembly) {
    BkRange extent = {INT32_MAX, -1};
    for (guint i = 0; i < assembly->sections->len; i++) {
        const BkSection *section = bk_assembly_section(assembly, i);
        if (section->bytes->len)
            extent = (BkRange){MIN(extent.first, section->address),
                               MAX(extent.last, section->address + section->bytes->len - 1)};
    }
    return extent.last < 0 ? (BkRange){0, -1} : extent;
}

void bk_assembly_place(const BkAssembly *assembly, BkSpace *space, int64_t load,
                       const BkRanges *room) {
    bk_symbols_forget_values(assembly->symbols);
    for (guint i = 0; i < assembly->sections->len; i++) {
        const BkSection *section = bk_assembly_section(assembly, i);
        BkFragment *fragment = bk_space_add_fragment(space, section->address - load, section->place,
                                                     "the code from here");
        fragment->room = room;
        bk_write_span(fragment->bytes, bk_span_of(section->bytes));
        g_array_append_vals(fragment->fixups, section->fixups->data, section->fixups->len);
    }
}
