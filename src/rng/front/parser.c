/* The parser's tokens and scopes, and the checks on a whole routine. */
#include "rng/front/parser.h"

#include "files/text.h"

enum { MAX_SOURCE = 4 << 20, MAX_TOTAL_DEPTH = 4000 };

void bk_rng_fail(RngParser *parser, uint32_t line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!parser->failed)
        bk_error(parser->diag, bk_at_line(parser->routine->name, line), "%s", text);
    parser->failed = true;
    parser->token = parser->end;
}

void bk_rng_wanted(RngParser *parser, const char *what) {
    const RngToken *token = parser->token;
    if (token->kind == RNG_TOKEN_END)
        bk_rng_fail(parser, token->line, "wanted %s, found the end of the file", what);
    else if (bk_rng_at(parser, "*") || bk_rng_at(parser, "&"))
        bk_rng_fail(parser, token->line,
                    "a pointer ('%s') is outside the C that a routine may use; use a global "
                    "variable or array",
                    token->text);
    else if (token->kind == RNG_TOKEN_STRING)
        bk_rng_fail(parser, token->line,
                    "wanted %s, found a string; only record() takes one, as its name", what);
    else
        bk_rng_fail(parser, token->line, "wanted %s, found '%s'", what, token->text);
}

bool bk_rng_at(const RngParser *parser, const char *text) {
    RngTokenKind kind = parser->token->kind;
    return (kind == RNG_TOKEN_WORD || kind == RNG_TOKEN_SIGN) &&
           strcmp(parser->token->text, text) == 0;
}

const RngToken *bk_rng_take(RngParser *parser) {
    return parser->token == parser->end ? parser->token : parser->token++;
}

bool bk_rng_accept(RngParser *parser, const char *text) {
    return bk_rng_at(parser, text) && bk_rng_take(parser);
}

void bk_rng_expect(RngParser *parser, const char *text) {
    if (bk_rng_accept(parser, text) || parser->failed)
        return;
    if (strcmp(text, ";") == 0 && parser->token[-1].line < parser->token->line)
        bk_rng_fail(parser, parser->token[-1].line, "wanted ';' after '%s'",
                    parser->token[-1].text);
    bk_rng_wanted(parser, bk_arena_printf(parser->routine->arena, "'%s'", text));
}

bool bk_rng_nest(RngParser *parser) {
    if (++parser->nesting > RNG_MAX_NESTING)
        bk_rng_fail(parser, parser->token->line, "this is nested more than %d deep; flatten it",
                    RNG_MAX_NESTING);
    if (parser->function)
        parser->function->depth = MAX(parser->function->depth, parser->nesting);
    return !parser->failed;
}

RngName *bk_rng_declare(RngParser *parser, const char *text, uint32_t line) {
    RngName *name = RNG_NEW(parser, RngName);
    *name = (RngName){text, .scope = parser->scope,
                      .shadowed = g_hash_table_lookup(parser->names, text)};
    if (name->shadowed && name->shadowed->scope == parser->scope)
        bk_rng_fail(parser, line, "'%s' is declared twice; rename or remove one", text);
    g_hash_table_insert(parser->names, (char *)text, name);
    g_ptr_array_add(parser->declared, name);
    return name;
}

void bk_rng_leave_scope(RngParser *parser) {
    GPtrArray *declared = parser->declared;
    while (((RngName *)declared->pdata[declared->len - 1])->scope == parser->scope) {
        const RngName *name = g_ptr_array_steal_index(declared, declared->len - 1);
        g_hash_table_insert(parser->names, (char *)name->text, name->shadowed);
    }
    parser->scope--;
}

constexpr uint32_t BEING_CHECKED = UINT32_MAX;

/* Returns how deep the function's tree is with its calls written out. */
static uint32_t check_calls(RngParser *parser, const RngFunction *function, uint32_t above,
                            uint32_t *depths) {
    if (depths[function->index])
        return depths[function->index];
    depths[function->index] = BEING_CHECKED;
    uint32_t own = function->depth * 2 + 4, deepest = 0;
    for (guint i = 0; i < function->calls->len && !parser->failed; i++) {
        const RngExpr *call = function->calls->pdata[i];
        if (!call->function->body)
            bk_rng_fail(parser, call->line, "'%s' is declared but never defined; paste it in",
                        call->function->name);
        else if (depths[call->function->index] == BEING_CHECKED)
            bk_rng_fail(parser, call->line,
                        "recursion (into '%s') is outside the C that a routine may use; use a loop",
                        call->function->name);
        else if (above + own <= MAX_TOTAL_DEPTH) {
            uint32_t depth = check_calls(parser, call->function, above + own, depths);
            deepest = MAX(deepest, depth);
        }
        if (above + own + deepest > MAX_TOTAL_DEPTH)
            bk_rng_fail(parser, call->line, "calls are nested too deeply here; flatten them");
    }
    return depths[function->index] = own + deepest;
}

static void check_routine(RngParser *parser) {
    BkRoutine *routine = parser->routine;
    const RngName *trial = g_hash_table_lookup(parser->names, "trial");
    if (!routine->seed)
        bk_rng_fail(parser, 0, "there is no global named 'seed'; add one, as 'uint32_t seed;'");
    if (!trial || !trial->function || !trial->function->body) {
        bk_rng_fail(parser, 0, "there is no function 'trial'; add 'void trial(void) { ... }'");
        return;
    }
    routine->trial = trial->function;
    for (uint32_t i = 0; i < routine->trial->parameter_count; i++)
        if (strcmp(routine->trial->parameters[i]->name, "seed") == 0)
            bk_rng_fail(parser, routine->trial->line,
                        "a parameter named 'seed' hides the global that is swept; remove it");
    g_autofree uint32_t *depths = g_new0(uint32_t, routine->functions->len);
    check_calls(parser, routine->trial, 0, depths);
}

static void free_function(void *function) {
    g_ptr_array_unref(((RngFunction *)function)->calls);
}

BkRoutine *bk_routine_parse(const char *text, const char *name, BkDiag *diag) {
    if (strlen(text) > MAX_SOURCE) {
        bk_error(diag, bk_at(name),
                 "a routine may have 4 MiB at most; leave out what it never uses");
        return NULL;
    }
    g_autoptr(BkRoutine) routine = g_new(BkRoutine, 1);
    *routine = (BkRoutine){.arena = bk_arena_new(),
                           .hash = bk_span_hash(bk_span_of_text(text)),
                           .variables = g_ptr_array_new(),
                           .functions = g_ptr_array_new_with_free_func(free_function),
                           .record_names = g_ptr_array_new_null_terminated(1, NULL, TRUE)};
    routine->name = bk_arena_copy(routine->arena, name);
    g_autoptr(GArray) tokens = bk_rng_tokens(text, name, routine->arena, diag);
    if (!tokens)
        return NULL;
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) declared = g_ptr_array_new();
    const RngToken *first = &g_array_index(tokens, RngToken, 0);
    RngParser parser = {routine, first, first + tokens->len - 1, diag, false, names, declared};
    bk_rng_declare_standard_names(&parser);
    parser.scope++;
    while (parser.token != parser.end)
        if (!bk_rng_accept(&parser, ";"))
            bk_rng_parse_declaration(&parser);
    check_routine(&parser);
    return parser.failed ? NULL : g_steal_pointer(&routine);
}

BkRoutine *bk_routine_read(const char *path, BkDiag *diag) {
    g_autofree char *text = bk_text_read(path, NULL, diag);
    return text ? bk_routine_parse(text, path, diag) : NULL;
}

void bk_routine_free(BkRoutine *routine) {
    if (!routine)
        return;
    g_ptr_array_unref(routine->variables);
    g_ptr_array_unref(routine->functions);
    g_ptr_array_unref(routine->record_names);
    bk_arena_free(routine->arena);
    g_free(routine);
}
