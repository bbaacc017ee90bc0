#include "gfx/evaluate.h"

#include "base/expr.h"

typedef struct Bindings {
    BkArena *arena;
    const char *const *names;
    const int64_t *values;
} Bindings;

static const BkExpr *bound_value(void *user, BkToken token, BkLexer *lexer) {
    const Bindings *bindings = user;
    if (!bindings->names)
        return bk_expr_number(bindings->arena, 0);
    for (size_t i = 0; bindings->names[i]; i++)
        if (bk_token_is(token, bindings->names[i]))
            return bk_expr_number(bindings->arena, bindings->values[i]);
    g_autofree char *known = g_strjoinv(", ", (char **)bindings->names);
    bk_lex_fail(lexer, "unknown name '%.*s'; choose from %s", (int)token.length, token.text, known);
    return NULL;
}

bool bk_evaluate_with(const BkYaml *formula, const char *const *names, const int64_t *values,
                      int64_t *result, BkDiag *diag) {
    g_autoptr(BkArena) arena = bk_arena_new();
    BkLexer lexer;
    bk_lex_start(&lexer, formula->text, formula->place, diag);
    const BkExpr *expr = bk_expr_parse(
        &lexer, &(BkExprReader){arena, bound_value, &(Bindings){arena, names, values}});
    return expr && bk_lex_finish(&lexer) &&
           bk_expr_evaluate(expr, &(BkExprScope){.place = formula->place, .diag = diag}, result);
}
