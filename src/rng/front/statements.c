/* The syntax of statements. */
#include "rng/front/parser.h"

static RngStatement *parse_statement(RngParser *parser);

static RngStatement *make(RngParser *parser, RngStatement statement) {
    RngStatement *copy = RNG_NEW(parser, RngStatement);
    *copy = statement;
    return copy;
}

static const RngExpr *parse_in_parentheses(RngParser *parser) {
    bk_rng_expect(parser, "(");
    const RngExpr *expr = bk_rng_parse_expr(parser);
    bk_rng_expect(parser, ")");
    return expr;
}

/* What a switch needs in order to read its labels. */
typedef struct Labels {
    RngType type;
    GHashTable *seen;
    bool has_default;
} Labels;

static RngStatement *parse_label(RngParser *parser, Labels *labels) {
    RngStatement label = {RNG_DO_CASE, parser->token->line};
    if (strcmp(bk_rng_take(parser)->text, "case") == 0)
        label.expr = bk_rng_convert(parser, bk_rng_parse_constant(parser), labels->type);
    if (label.expr ? !g_hash_table_add(labels->seen, (int64_t *)&label.expr->value)
                   : labels->has_default)
        bk_rng_fail(parser, label.line, "this switch already has that label; remove one");
    labels->has_default |= !label.expr;
    bk_rng_expect(parser, ":");
    return make(parser, label);
}

static bool at_label(const RngParser *parser) {
    return bk_rng_at(parser, "case") || bk_rng_at(parser, "default");
}

static RngStatement *parse_items(RngParser *parser, Labels *labels) {
    RngStatement head = {}, *last = &head;
    while (parser->token != parser->end && !bk_rng_at(parser, "}")) {
        if (labels && at_label(parser))
            last->next = parse_label(parser, labels);
        else if (bk_rng_at_type(parser, parser->token))
            last->next = bk_rng_parse_declaration(parser);
        else
            last->next = parse_statement(parser);
        while (last->next)
            last = (RngStatement *)last->next;
    }
    bk_rng_expect(parser, "}");
    return (RngStatement *)head.next;
}

RngStatement *bk_rng_parse_block(RngParser *parser) {
    uint32_t line = parser->token->line;
    return make(parser, (RngStatement){RNG_DO_BLOCK, line, .body = parse_items(parser, NULL)});
}

static RngStatement *parse_switch(RngParser *parser, uint32_t line) {
    const RngExpr *value = bk_rng_promote(parser, parse_in_parentheses(parser));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    bk_rng_expect(parser, "{");
    parser->switches++;
    const RngStatement *body = parse_items(parser, &(Labels){value->type, seen});
    parser->switches--;
    return make(parser, (RngStatement){RNG_DO_SWITCH, line, value, .body = body});
}

static RngStatement *parse_if(RngParser *parser, uint32_t line) {
    RngStatement statement = {RNG_DO_IF, line, bk_rng_truth(parser, parse_in_parentheses(parser))};
    statement.body = parse_statement(parser);
    if (bk_rng_accept(parser, "else"))
        statement.otherwise = parse_statement(parser);
    return make(parser, statement);
}

static const RngStatement *parse_loop_body(RngParser *parser) {
    parser->loops++;
    const RngStatement *body = parse_statement(parser);
    parser->loops--;
    return body;
}

static RngStatement *parse_while(RngParser *parser, uint32_t line) {
    RngStatement loop = {RNG_DO_LOOP, line, bk_rng_truth(parser, parse_in_parentheses(parser)),
                         .tests_first = true};
    loop.body = parse_loop_body(parser);
    return make(parser, loop);
}

static RngStatement *parse_do(RngParser *parser, uint32_t line) {
    RngStatement loop = {RNG_DO_LOOP, line, .body = parse_loop_body(parser)};
    bk_rng_expect(parser, "while");
    loop.expr = bk_rng_truth(parser, parse_in_parentheses(parser));
    bk_rng_expect(parser, ";");
    return make(parser, loop);
}

/* NULL if `end` comes at once. */
static const RngExpr *parse_until(RngParser *parser, const char *end) {
    const RngExpr *expr = bk_rng_at(parser, end) ? NULL : bk_rng_parse_expr(parser);
    bk_rng_expect(parser, end);
    return expr;
}

static RngStatement *parse_simple(RngParser *parser, uint32_t line) {
    const RngExpr *expr = parse_until(parser, ";");
    return make(parser, (RngStatement){expr ? RNG_DO_EXPR : RNG_DO_BLOCK, line, expr});
}

static RngStatement *parse_for(RngParser *parser, uint32_t line) {
    bk_rng_expect(parser, "(");
    RngStatement start = {RNG_DO_BLOCK, line};
    start.body = bk_rng_at_type(parser, parser->token) ? bk_rng_parse_declaration(parser)
                                                       : parse_simple(parser, line);
    const RngExpr *test = parse_until(parser, ";");
    RngStatement loop = {RNG_DO_LOOP, line, .tests_first = true};
    loop.expr = test ? bk_rng_truth(parser, test) : bk_rng_number(parser, 1, RNG_INT);
    loop.step = parse_until(parser, ")");
    loop.body = parse_loop_body(parser);
    start.next = make(parser, loop);
    return make(parser, (RngStatement){RNG_DO_BLOCK, line, .body = make(parser, start)});
}

static RngStatement *parse_return(RngParser *parser, uint32_t line) {
    const RngExpr *value = parse_until(parser, ";");
    RngVariable *result = parser->function->result;
    if (value && result->type.bits) {
        RngExpr target = {RNG_EXPR_READ, .type = result->type, .variable = result,
                          .is_place = true};
        value = bk_rng_assign(parser, "", &target, value, line);
    }
    return make(parser, (RngStatement){RNG_DO_RETURN, line, value});
}

static RngStatement *parse_jump(RngParser *parser, RngStatementKind kind, uint32_t line) {
    if (parser->loops + (kind == RNG_DO_BREAK ? parser->switches : 0) == 0)
        bk_rng_fail(parser, line, "'%s' is outside any loop", parser->token[-1].text);
    bk_rng_expect(parser, ";");
    return make(parser, (RngStatement){kind, line});
}

static RngStatement *parse_by_first_word(RngParser *parser) {
    static const struct {
        const char *word;
        RngStatement *(*parse)(RngParser *parser, uint32_t line);
    } forms[] = {{"if", parse_if},   {"switch", parse_switch}, {"while", parse_while},
                 {"for", parse_for}, {"do", parse_do},         {"return", parse_return}};
    uint32_t line = parser->token->line;
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        if (bk_rng_accept(parser, forms[i].word))
            return forms[i].parse(parser, line);
    if (bk_rng_accept(parser, "{"))
        return bk_rng_parse_block(parser);
    if (bk_rng_accept(parser, "break"))
        return parse_jump(parser, RNG_DO_BREAK, line);
    if (bk_rng_accept(parser, "continue"))
        return parse_jump(parser, RNG_DO_CONTINUE, line);
    if (at_label(parser))
        bk_rng_fail(parser, line, "'%s' must stand directly within the braces of a switch",
                    parser->token->text);
    else if (bk_rng_at(parser, "else"))
        bk_rng_wanted(parser, "a statement");
    else if (parser->token->kind == RNG_TOKEN_WORD && strcmp(parser->token[1].text, ":") == 0)
        bk_rng_fail(parser, line, "a label is outside the C that a routine may use; remove it");
    return parse_simple(parser, line);
}

static RngStatement *parse_statement(RngParser *parser) {
    parser->scope++;
    RngStatement *statement = bk_rng_nest(parser) ? parse_by_first_word(parser) : NULL;
    parser->nesting--;
    bk_rng_leave_scope(parser);
    return statement;
}
