/* The assembler's directives, which are the same for every CPU. */
#include "base/number.h"
#include "cpu/assembly.h"
#include "files/disk.h"
#include "files/text.h"

enum { MAX_INCLUDE_DEPTH = 16, MAX_INCLUDES = 4096 };

/* These decide where things go, so their names must be defined further up. */
static bool value_now(BkAssembly *assembly, BkLexer *lexer, int64_t *value) {
    const BkExpr *expr = bk_assembly_parse_value(assembly, lexer);
    if (expr && !bk_symbols_evaluate(assembly->symbols, expr, lexer->place, NULL, value))
        return bk_lex_fail(lexer, "this value must be known here; define its names further up");
    return expr != NULL;
}

static void run_org(BkAssembly *assembly, BkLexer *lexer) {
    int64_t address;
    if (!value_now(assembly, lexer, &address))
        return;
    if (address < 0 || address >= assembly->cpu->address_count)
        bk_lex_fail(lexer, "org wants an address from 0 to 0x%" PRIX32 ", found %" PRId64,
                    assembly->cpu->address_count - 1, address);
    else
        bk_assembly_start_section(assembly, address, lexer->place);
}

static void emit_value(BkAssembly *assembly, BkLexer *lexer, const BkField *field) {
    const BkExpr *value = bk_assembly_parse_value(assembly, lexer);
    uint32_t at = assembly->line.size;
    bk_assembly_emit(assembly, (BkSpan){(const uint8_t[2]){}, field->size});
    if (value)
        bk_assembly_fixup(assembly, at, value, field, false);
}

static bool at_whole_string(const BkLexer *lexer) {
    if (lexer->token.type != BK_TOKEN_STRING)
        return false;
    BkLexer ahead = *lexer;
    ahead.diag = NULL;
    bk_lex_next(&ahead);
    return ahead.token.type == BK_TOKEN_END || bk_lex_at(&ahead, ',');
}

static void emit_string(BkAssembly *assembly, BkLexer *lexer) {
    for (const char *c = lexer->token.text; c < lexer->token.text + lexer->token.length; c++) {
        if ((uint8_t)*c >= 0x80) {
            bk_lex_fail(lexer,
                        "U+%04X is not ASCII, and the game's byte for it is unknown; write "
                        "the byte as a number",
                        g_utf8_get_char(c));
            return;
        }
    }
    GString *text = g_string_truncate(assembly->scratch, 0);
    if (bk_lex_string(lexer, text))
        bk_assembly_emit(assembly, (BkSpan){(const uint8_t *)text->str, text->len});
}

static void run_bytes(BkAssembly *assembly, BkLexer *lexer) {
    do {
        if (at_whole_string(lexer))
            emit_string(assembly, lexer);
        else
            emit_value(assembly, lexer, &bk_byte_field);
    } while (bk_lex_accept(lexer, ','));
}

static void run_words(BkAssembly *assembly, BkLexer *lexer) {
    do
        emit_value(assembly, lexer, &bk_word_field);
    while (bk_lex_accept(lexer, ','));
}

static void run_space(BkAssembly *assembly, BkLexer *lexer) {
    int64_t count, fill = 0;
    if (!value_now(assembly, lexer, &count) ||
        (bk_lex_accept(lexer, ',') && !value_now(assembly, lexer, &fill)))
        return;
    if (count < 0 && assembly->used_here) {
        uint64_t over = 0 - (uint64_t)count;
        bk_lex_fail(lexer,
                    "what comes before this padding is %" PRIu64 " byte%s over; shorten it, or "
                    "delete this line to let what follows move",
                    over, bk_plural(over));
    } else if (count < 0 || count > assembly->cpu->address_count) {
        bk_lex_fail(lexer, "wanted a count from 0 to %" PRIu32 ", found %" PRId64,
                    assembly->cpu->address_count, count);
    } else if (!bk_range_holds(bk_byte_field.limits, fill)) {
        bk_lex_fail(lexer, "the filling must be from -128 to 255, found %" PRId64, fill);
    } else {
        g_autoptr(GByteArray) bytes = g_byte_array_new();
        bk_write_fill(bytes, (uint8_t)fill, (size_t)count);
        bk_assembly_emit(assembly, bk_span_of(bytes));
        assembly->line.elastic = assembly->used_here;
    }
}

/* Owned. A backslash in a file's name is a separator, not an escape. */
static char *named_file(BkAssembly *assembly, BkLexer *lexer) {
    if (lexer->token.type != BK_TOKEN_STRING) {
        bk_lex_wanted(lexer, "a file's name in quotes");
        return NULL;
    }
    g_autofree char *name = g_strndup(lexer->token.text + 1, lexer->token.length - 2);
    g_autofree char *folder = g_path_get_dirname(lexer->place.name);
    bool as_it_is = g_path_is_absolute(g_strdelimit(name, "\\", '/')) || strcmp(folder, ".") == 0;
    g_autofree char *path = as_it_is ? g_strdup(name) : g_build_filename(folder, name, NULL);
    bk_lex_next(lexer);
    if (assembly->confine && !bk_path_within(path, assembly->confine))
        bk_lex_fail(lexer, "%s lies outside the project; copy it in", name);
    else if (!bk_path_exists(path))
        bk_lex_fail(lexer, "cannot find %s; names count from the file that holds this line", path);
    return lexer->failed ? NULL : g_steal_pointer(&path);
}

static void run_include(BkAssembly *assembly, BkLexer *lexer) {
    g_autofree char *path = named_file(assembly, lexer);
    if (!path)
        return;
    if (assembly->include_depth == MAX_INCLUDE_DEPTH || ++assembly->includes > MAX_INCLUDES) {
        bk_lex_fail(lexer,
                    "includes may nest %d deep and number %d at most; does %s include itself?",
                    MAX_INCLUDE_DEPTH, MAX_INCLUDES, path);
        assembly->ended = true;
        return;
    }
    g_autofree char *text = bk_text_read(path, NULL, assembly->diag);
    assembly->include_depth++;
    lexer->failed |= !text || !bk_assembly_read(assembly, text, path);
    assembly->include_depth--;
    assembly->line = (BkStatement){};
}

static void run_incbin(BkAssembly *assembly, BkLexer *lexer) {
    g_autofree char *path = named_file(assembly, lexer);
    g_autoptr(BkData) data = path ? bk_disk_read(path, assembly->diag) : NULL;
    lexer->failed |= !data;
    int64_t size = data ? (int64_t)bk_data_size(data) : 0, start = 0;
    if (!data || (bk_lex_accept(lexer, ',') && !value_now(assembly, lexer, &start)))
        return;
    int64_t count = start >= 0 ? size - start : 0;
    if (bk_lex_accept(lexer, ',') && !value_now(assembly, lexer, &count))
        return;
    if (start < 0 || count < 0 || count > size - start || count > assembly->cpu->address_count)
        bk_lex_fail(lexer,
                    "cannot take %" PRId64 " bytes from offset %" PRId64 ": the file has %" PRId64
                    ", and memory %" PRIu32,
                    count, start, size, assembly->cpu->address_count);
    else
        bk_assembly_emit(assembly, bk_span_cut(bk_data_span(data), (size_t)start, (size_t)count));
}

static void run_end(BkAssembly *assembly, BkLexer *lexer) {
    if (lexer->token.type != BK_TOKEN_END)
        bk_assembly_parse_value(assembly, lexer);
    assembly->ended = true;
}

static void run_assert(BkAssembly *assembly, BkLexer *lexer) {
    static const BkField truth = {0, BK_LITTLE, {1, 1}, "an assertion"};
    const BkExpr *value = bk_expr_operation(assembly->arena, BK_PAIR('!', '='),
                                            bk_assembly_parse_value(assembly, lexer),
                                            bk_expr_number(assembly->arena, 0));
    if (value)
        bk_assembly_fixup(assembly, 0, value, &truth, false);
}

typedef struct Directive {
    const char *name;
    void (*run)(BkAssembly *assembly, BkLexer *lexer);
} Directive;

static const Directive directives[] = {
    {"defb", run_bytes},    {"db", run_bytes},      {"defm", run_bytes}, {"byte", run_bytes},
    {"defw", run_words},    {"dw", run_words},      {"word", run_words}, {"defs", run_space},
    {"ds", run_space},      {"org", run_org},       {"end", run_end},    {"include", run_include},
    {"incbin", run_incbin}, {"assert", run_assert},
};

static const Directive *find_directive(BkToken token) {
    if (token.type == BK_TOKEN_NAME && *token.text == '.' && token.length > 1) {
        token.text++;
        token.length--;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(directives); i++)
        if (bk_token_is(token, directives[i].name))
            return &directives[i];
    return NULL;
}

bool bk_assembly_is_directive(BkToken token) {
    return find_directive(token) != NULL;
}

void bk_assembly_list_directives(GPtrArray *names) {
    for (size_t i = 0; i < G_N_ELEMENTS(directives); i++)
        g_ptr_array_add(names, (char *)directives[i].name);
}

bool bk_assembly_directive(BkAssembly *assembly, BkLexer *lexer) {
    const Directive *directive = find_directive(lexer->token);
    if (directive) {
        bk_lex_next(lexer);
        directive->run(assembly, lexer);
    }
    return directive != NULL;
}
