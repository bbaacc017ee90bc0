/* The syntax of expressions. */
#include "rng/front/parser.h"

enum { MAX_RECORD_NAMES = 256 };

static const RngExpr *parse_unary(RngParser *parser);

static const RngExpr *zero(RngParser *parser) {
    return bk_rng_number(parser, 0, RNG_INT);
}

static const RngExpr *parse_record(RngParser *parser, uint32_t line) {
    bk_rng_expect(parser, "(");
    if (parser->token->kind != RNG_TOKEN_STRING)
        bk_rng_wanted(parser, "a name in double quotes, as in record(\"draws\", n)");
    g_autofree char *name = g_strcompress(bk_rng_take(parser)->text);
    if (!g_utf8_validate(name, -1, NULL) || strpbrk(name, "\n\r\t\b\f\v\033"))
        bk_rng_fail(parser, line, "a record's name must be printable text");
    GPtrArray *names = parser->routine->record_names;
    guint index = names->len;
    if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, &index))
        g_ptr_array_add(names, bk_arena_copy(parser->routine->arena, name));
    if (names->len > MAX_RECORD_NAMES)
        bk_rng_fail(parser, line, "a routine may record %d names at most", MAX_RECORD_NAMES);
    bk_rng_expect(parser, ",");
    const RngExpr *value = bk_rng_value(parser, bk_rng_parse_assignment(parser));
    bk_rng_expect(parser, ")");
    return bk_rng_expr(parser,
                       (RngExpr){RNG_EXPR_RECORD, .line = line, .value = index, .a = value});
}

static const RngExpr *parse_call(RngParser *parser, const RngFunction *function, uint32_t line) {
    RngExpr call = {RNG_EXPR_CALL, .type = function->result->type, .line = line,
                    .function = function};
    call.arguments =
        bk_arena_alloc(parser->routine->arena, (function->parameter_count + 1) * sizeof(RngExpr *));
    if (!bk_rng_accept(parser, "("))
        bk_rng_fail(parser, line,
                    "'%s' without a call is a pointer, which is outside the C that a routine may "
                    "use; add ()",
                    function->name);
    uint32_t count = 0;
    for (bool more = !bk_rng_at(parser, ")"); more; more = bk_rng_accept(parser, ","), count++) {
        const RngExpr *argument = bk_rng_parse_assignment(parser);
        if (count < function->parameter_count)
            call.arguments[count] =
                bk_rng_convert(parser, argument, function->parameters[count]->type);
        call.depth = MAX(call.depth, argument->depth + 3);
    }
    bk_rng_expect(parser, ")");
    if (count != function->parameter_count)
        bk_rng_fail(parser, line, "'%s' takes %u arguments, found %u", function->name,
                    function->parameter_count, count);
    RngExpr *copy = bk_rng_expr(parser, call);
    if (parser->function)
        g_ptr_array_add(parser->function->calls, copy);
    return copy;
}

static void refuse_name(RngParser *parser, const RngToken *token) {
    g_autoptr(GPtrArray) known = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (guint i = 0; i < parser->declared->len; i++)
        g_ptr_array_add(known, (char *)((RngName *)parser->declared->pdata[i])->text);
    const char *nearest = bk_nearest(token->text, (const char *const *)known->pdata);
    if (bk_rng_at(parser, "(") && !nearest)
        bk_rng_fail(parser, token->line,
                    "the function '%s' is not defined above; there is no C library, so write it "
                    "out or declare it first",
                    token->text);
    bk_rng_fail(parser, token->line, "'%s' is not declared%s%s%s", token->text,
                nearest ? "; did you mean '" : "", nearest ? nearest : "", nearest ? "'?" : "");
}

static const RngExpr *parse_name(RngParser *parser) {
    const RngToken *token = bk_rng_take(parser);
    const RngName *name = g_hash_table_lookup(parser->names, token->text);
    if (!name && strcmp(token->text, "record") == 0)
        return parse_record(parser, token->line);
    if (!name) {
        refuse_name(parser, token);
        return zero(parser);
    }
    if (name->function)
        return parse_call(parser, name->function, token->line);
    if (name->constant)
        return name->constant;
    return bk_rng_expr(parser,
                       (RngExpr){RNG_EXPR_READ, .type = name->variable->type, .line = token->line,
                                 .variable = name->variable, .is_place = true});
}

static const RngExpr *parse_primary(RngParser *parser) {
    if (parser->token->kind == RNG_TOKEN_NUMBER) {
        const RngToken *token = bk_rng_take(parser);
        return bk_rng_number(parser, token->value, token->type);
    }
    if (parser->token->kind == RNG_TOKEN_WORD && !bk_rng_at_type(parser, parser->token))
        return parse_name(parser);
    if (!bk_rng_accept(parser, "(")) {
        bk_rng_wanted(parser, "a value");
        return zero(parser);
    }
    const RngExpr *inner = bk_rng_parse_expr(parser);
    bk_rng_expect(parser, ")");
    return inner;
}

static const RngExpr *parse_subscript(RngParser *parser, const RngExpr *array, uint32_t line) {
    const RngExpr *index = bk_rng_value(parser, bk_rng_parse_expr(parser));
    bk_rng_expect(parser, "]");
    if (!array->is_place || array->indices == array->variable->rank) {
        bk_rng_fail(parser, line, "what stands before '[' is not an array");
        return array;
    }
    RngExpr element = *array;
    uint32_t length = array->variable->dimensions[element.indices++];
    element.a =
        bk_rng_expr(parser, (RngExpr){RNG_EXPR_INDEX, .type = RNG_LONG, .line = line,
                                      .value = length, .a = index, .variable = array->variable});
    if (array->a) {
        const RngExpr *row =
            bk_rng_binary(parser, "*", array->a, bk_rng_number(parser, length, RNG_LONG), line);
        element.a = bk_rng_binary(parser, "+", row, element.a, line);
    }
    return bk_rng_expr(parser, element);
}

static RngExpr *count_by_one(RngParser *parser, const RngToken *sign, const RngExpr *target) {
    return bk_rng_assign(parser, sign->text + 1, target, bk_rng_number(parser, 1, RNG_INT),
                         sign->line);
}

static const RngExpr *parse_postfix(RngParser *parser) {
    const RngExpr *expr = parse_primary(parser);
    for (;;) {
        const RngToken *token = parser->token;
        if (bk_rng_accept(parser, "[")) {
            expr = parse_subscript(parser, expr, token->line);
        } else if (bk_rng_accept(parser, "++") || bk_rng_accept(parser, "--")) {
            RngExpr *change = count_by_one(parser, token, expr);
            change->gives_old = true;
            expr = change;
        } else {
            return expr;
        }
    }
}

static bool at_cast(const RngParser *parser) {
    return bk_rng_at(parser, "(") && bk_rng_at_type(parser, parser->token + 1);
}

static RngType parse_cast(RngParser *parser) {
    bk_rng_take(parser);
    RngType type = bk_rng_parse_specifiers(parser).type;
    bk_rng_expect(parser, ")");
    return type;
}

static const RngExpr *parse_sizeof(RngParser *parser) {
    const RngExpr *expr =
        at_cast(parser) ? bk_rng_number(parser, 0, parse_cast(parser)) : parse_unary(parser);
    int64_t size = MAX(expr->type.bits / 8, 1);
    for (uint32_t i = expr->indices; expr->is_place && i < expr->variable->rank; i++)
        size *= expr->variable->dimensions[i];
    return bk_rng_number(parser, size, (RngType){64, false});
}

static const RngExpr *parse_prefixed(RngParser *parser) {
    const RngToken *token = parser->token;
    if (at_cast(parser)) {
        RngType type = parse_cast(parser);
        return bk_rng_convert(parser, parse_unary(parser), type);
    }
    if (bk_rng_accept(parser, "sizeof"))
        return parse_sizeof(parser);
    if (bk_rng_accept(parser, "++") || bk_rng_accept(parser, "--"))
        return count_by_one(parser, token, parse_unary(parser));
    if (bk_rng_accept(parser, "+") || bk_rng_accept(parser, "-"))
        return bk_rng_binary(parser, token->text, zero(parser), parse_unary(parser), token->line);
    if (bk_rng_accept(parser, "!"))
        return bk_rng_binary(parser, "==", parse_unary(parser), zero(parser), token->line);
    if (bk_rng_accept(parser, "~"))
        return bk_rng_binary(parser, "^", parse_unary(parser), bk_rng_number(parser, -1, RNG_INT),
                             token->line);
    return parse_postfix(parser);
}

static const RngExpr *parse_unary(RngParser *parser) {
    const RngExpr *expr = bk_rng_nest(parser) ? parse_prefixed(parser) : zero(parser);
    parser->nesting--;
    return expr;
}

/* 0 unless the token is a binary operator. */
static size_t precedence(const RngToken *token) {
    static const char *const levels[][5] = {
        {"||"},
        {"&&"},
        {"|"},
        {"^"},
        {"&"},
        {"==", "!="},
        {"<", ">", "<=", ">="},
        {"<<", ">>"},
        {"+", "-"},
        {"*", "/", "%"},
    };
    for (size_t i = 0; token->kind == RNG_TOKEN_SIGN && i < G_N_ELEMENTS(levels); i++)
        if (g_strv_contains(levels[i], token->text))
            return i + 1;
    return 0;
}

static const RngExpr *parse_binary(RngParser *parser, size_t looser) {
    const RngExpr *left = parse_unary(parser);
    while (precedence(parser->token) > looser) {
        const RngToken *sign = bk_rng_take(parser);
        left = bk_rng_binary(parser, sign->text, left, parse_binary(parser, precedence(sign)),
                             sign->line);
    }
    return left;
}

static const RngExpr *parse_conditional(RngParser *parser) {
    const RngExpr *expr = parse_binary(parser, 0);
    if (!bk_rng_accept(parser, "?"))
        return expr;
    if (bk_rng_nest(parser)) {
        const RngExpr *yes = bk_rng_parse_expr(parser);
        bk_rng_expect(parser, ":");
        expr = bk_rng_choice(parser, expr, yes, parse_conditional(parser));
    }
    parser->nesting--;
    return expr;
}

const RngExpr *bk_rng_parse_assignment(RngParser *parser) {
    const RngExpr *expr = parse_conditional(parser);
    if (parser->token->kind != RNG_TOKEN_SIGN || !g_str_has_suffix(parser->token->text, "="))
        return expr;
    const RngToken *token = bk_rng_take(parser);
    g_autofree char *sign = g_strndup(token->text, strlen(token->text) - 1);
    if (bk_rng_nest(parser))
        expr = bk_rng_assign(parser, sign, expr, bk_rng_parse_assignment(parser), token->line);
    parser->nesting--;
    return expr;
}

const RngExpr *bk_rng_parse_expr(RngParser *parser) {
    const RngExpr *expr = bk_rng_parse_assignment(parser);
    while (bk_rng_accept(parser, ",")) {
        const RngExpr *last = bk_rng_parse_assignment(parser);
        last = bk_rng_convert(parser, last, last->type);
        expr = bk_rng_expr(parser,
                           (RngExpr){RNG_EXPR_SEQUENCE, .type = last->type, .a = expr, .b = last});
    }
    return expr;
}

const RngExpr *bk_rng_parse_constant(RngParser *parser) {
    uint32_t line = parser->token->line;
    const RngExpr *expr = bk_rng_value(parser, parse_conditional(parser));
    if (expr->kind == RNG_EXPR_NUMBER)
        return expr;
    bk_rng_fail(parser, line,
                "wanted a constant here; variable-length arrays and computed labels "
                "are outside the C that a routine may use");
    return zero(parser);
}
