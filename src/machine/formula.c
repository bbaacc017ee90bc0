#include "machine/formula.h"

/* One of the two is set. */
typedef struct Term {
    const int64_t *value;
    const BkExpr *address;
} Term;

enum { MOST_PEEKS = 32 };

typedef struct Parser {
    const BkFormulaScope *scope;
    BkExprReader reader;
    uint32_t peeks;
} Parser;

static const BkExpr *read_name(void *user, BkToken token, BkLexer *lexer) {
    Parser *parser = user;
    const BkFormulaScope *scope = parser->scope;
    Term *term = bk_arena_alloc(scope->arena, sizeof *term);
    if (bk_token_is(token, "peek") && bk_lex_accept(lexer, '(')) {
        if (++parser->peeks > MOST_PEEKS)
            bk_lex_fail(lexer, "more than %d peeks in one expression", MOST_PEEKS);
        else if ((term->address = bk_expr_parse(lexer, &parser->reader)))
            bk_lex_expect(lexer, ')');
    } else {
        g_autofree char *name = g_strndup(token.text, token.length);
        if (!(term->value = scope->find(scope->user, name)))
            bk_lex_fail(lexer, "unknown name '%s'; use %s", name, scope->known);
    }
    return lexer->failed ? NULL : bk_expr_name(scope->arena, term);
}

const BkExpr *bk_formula_parse(const char *text, const BkFormulaScope *scope, BkPlace place,
                               BkDiag *diag) {
    g_autofree char *line = g_strdelimit(g_strdup(text), "\n", ' ');
    Parser parser = {scope, {scope->arena, read_name, &parser}};
    BkLexer lexer;
    bk_lex_start(&lexer, line, place, diag);
    const BkExpr *formula = bk_expr_parse(&lexer, &parser.reader);
    return formula && bk_lex_finish(&lexer) ? formula : NULL;
}

static bool look_up(void *memory, void *name, int64_t *value) {
    const Term *term = name;
    *value = term->value
                 ? *term->value
                 : bk_z80_core_peek(memory, (uint16_t)bk_formula_value(term->address, memory));
    return true;
}

int64_t bk_formula_value(const BkExpr *formula, const BkZ80Core *memory) {
    int64_t value;
    BkExprScope scope = {.lookup = look_up, .user = (BkZ80Core *)memory};
    return bk_expr_evaluate(formula, &scope, &value) ? value : 0;
}
