/* What C's operators and conversions mean, in terms of rng/ops.h. */
#include "rng/front/parser.h"

RngExpr *bk_rng_expr(RngParser *parser, RngExpr expr) {
    const RngExpr *parts[] = {expr.a, expr.b, expr.c};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (parts[i])
            expr.depth = MAX(expr.depth, parts[i]->depth + 1);
    if (!expr.line)
        expr.line = parser->token->line;
    if (expr.depth > RNG_MAX_NESTING)
        bk_rng_fail(parser, expr.line, "this expression is too long; split it");
    if (parser->function)
        parser->function->depth = MAX(parser->function->depth, expr.depth);
    RngExpr *copy = RNG_NEW(parser, RngExpr);
    *copy = expr;
    return copy;
}

const RngExpr *bk_rng_number(RngParser *parser, int64_t value, RngType type) {
    return bk_rng_expr(parser, (RngExpr){RNG_EXPR_NUMBER, .type = type, .value = value});
}

const RngExpr *bk_rng_value(RngParser *parser, const RngExpr *expr) {
    if (expr->kind == RNG_EXPR_READ && expr->indices < expr->variable->rank)
        bk_rng_fail(parser, expr->line,
                    "the array '%s' without an index is a pointer, which is outside the C that a "
                    "routine may use; index it",
                    expr->variable->name);
    else if (expr->type.bits == 0)
        bk_rng_fail(parser, expr->line, "wanted a value, found something void");
    if (parser->failed)
        return bk_rng_number(parser, 0, RNG_INT);
    bool is_constant = expr->kind == RNG_EXPR_READ && !expr->a && expr->variable->is_const &&
                       expr->variable->initial;
    return is_constant ? bk_rng_number(parser, expr->variable->initial[0], expr->type) : expr;
}

static const RngExpr *operation(RngParser *parser, RngOp op, const RngExpr *a, const RngExpr *b,
                                RngType type, uint32_t line) {
    if (a->kind == RNG_EXPR_NUMBER && b->kind == RNG_EXPR_NUMBER &&
        (b->value || !bk_rng_is_division(op)))
        return bk_rng_number(parser, bk_rng_apply(op, a->value, b->value), type);
    return bk_rng_expr(parser, (RngExpr){RNG_EXPR_OPERATION, op, type, line, .a = a, .b = b});
}

static const RngExpr *with_number(RngParser *parser, RngOp op, const RngExpr *a, int64_t number,
                                  RngType type) {
    return operation(parser, op, a, bk_rng_number(parser, number, RNG_LONG), type, a->line);
}

static const RngExpr *retype(RngParser *parser, const RngExpr *expr, RngType type) {
    RngExpr *copy = bk_rng_expr(parser, *expr);
    copy->type = type;
    copy->is_place = false;
    return copy;
}

static const RngExpr *wrap(RngParser *parser, const RngExpr *expr, RngType type) {
    if (type.bits == 64)
        return expr;
    if (type.is_signed)
        return with_number(parser, RNG_EXTEND, expr, type.bits, type);
    return with_number(parser, RNG_AND, expr, (int64_t)bk_rng_low_bits(type.bits), type);
}

static const RngExpr *negation(RngParser *parser, const RngExpr *truth) {
    return with_number(parser, RNG_XOR, truth, 1, RNG_INT);
}

const RngExpr *bk_rng_truth(RngParser *parser, const RngExpr *expr) {
    return negation(parser, with_number(parser, RNG_EQ, bk_rng_value(parser, expr), 0, RNG_INT));
}

const RngExpr *bk_rng_convert(RngParser *parser, const RngExpr *expr, RngType type) {
    if (type.bits == 0)
        return retype(parser, expr, type);
    expr = bk_rng_value(parser, expr);
    if (bk_rng_within(bk_rng_type_range(expr->type), bk_rng_type_range(type)))
        return retype(parser, expr, type);
    return type.bits == 1 ? retype(parser, bk_rng_truth(parser, expr), type)
                          : wrap(parser, expr, type);
}

static RngType promoted(RngType type) {
    return type.bits < 32 ? RNG_INT : type;
}

const RngExpr *bk_rng_promote(RngParser *parser, const RngExpr *expr) {
    return bk_rng_convert(parser, expr, promoted(expr->type));
}

static RngType common_type(RngType a, RngType b) {
    a = promoted(a);
    b = promoted(b);
    if (a.bits != b.bits)
        return a.bits > b.bits ? a : b;
    return (RngType){a.bits, a.is_signed && b.is_signed};
}

const RngExpr *bk_rng_choice(RngParser *parser, const RngExpr *condition, const RngExpr *yes,
                             const RngExpr *no) {
    RngType type = yes->type.bits && no->type.bits ? common_type(yes->type, no->type) : RNG_VOID;
    condition = bk_rng_truth(parser, condition);
    yes = bk_rng_convert(parser, yes, type);
    no = bk_rng_convert(parser, no, type);
    if (condition->kind == RNG_EXPR_NUMBER)
        return condition->value ? yes : no;
    return bk_rng_expr(parser,
                       (RngExpr){RNG_EXPR_CHOICE, .type = type, .a = condition, .b = yes, .c = no});
}

/* C leaves a count outside the type's width undefined. This does what x86 does. */
static const RngExpr *shift(RngParser *parser, bool to_left, const RngExpr *value,
                            const RngExpr *count, uint32_t line) {
    value = bk_rng_promote(parser, value);
    RngType type = value->type;
    count = with_number(parser, RNG_AND, bk_rng_value(parser, count), type.bits - 1, RNG_INT);
    if (to_left)
        return wrap(parser, operation(parser, RNG_SHL, value, count, type, line), type);
    return operation(parser, type.is_signed ? RNG_SAR : RNG_SHR, value, count, type, line);
}

/* a > b is ~a < ~b, which keeps the order of evaluation. */
static const RngExpr *comparison(RngParser *parser, const char *sign, const RngExpr *a,
                                 const RngExpr *b, uint32_t line) {
    bool is_equality = sign[0] == '=' || sign[0] == '!';
    bool negated = sign[1] && sign[0] != '=';
    if (!is_equality && (sign[0] == '>') != negated) {
        a = with_number(parser, RNG_XOR, a, -1, a->type);
        b = with_number(parser, RNG_XOR, b, -1, b->type);
    }
    RngOp less = a->type.bits == 64 && !a->type.is_signed ? RNG_ULT : RNG_LT;
    const RngExpr *truth = operation(parser, is_equality ? RNG_EQ : less, a, b, RNG_INT, line);
    return negated ? negation(parser, truth) : truth;
}

const RngExpr *bk_rng_binary(RngParser *parser, const char *sign, const RngExpr *left,
                             const RngExpr *right, uint32_t line) {
    if (sign[0] == sign[1] && (sign[0] == '<' || sign[0] == '>'))
        return shift(parser, sign[0] == '<', left, right, line);
    if (strcmp(sign, "&&") == 0)
        return bk_rng_choice(parser, left, bk_rng_truth(parser, right),
                             bk_rng_number(parser, 0, RNG_INT));
    if (strcmp(sign, "||") == 0)
        return bk_rng_choice(parser, left, bk_rng_number(parser, 1, RNG_INT),
                             bk_rng_truth(parser, right));
    RngType type = common_type(left->type, right->type);
    left = bk_rng_convert(parser, left, type);
    right = bk_rng_convert(parser, right, type);
    static const char signs[] = "+-*&|^/%";
    static const RngOp ops[] = {RNG_ADD, RNG_SUB, RNG_MUL, RNG_AND,  RNG_OR,
                                RNG_XOR, RNG_DIV, RNG_MOD, RNG_UDIV, RNG_UMOD};
    if (!strchr(signs, sign[0]))
        return comparison(parser, sign, left, right, line);
    size_t index = (size_t)(strchr(signs, sign[0]) - signs);
    RngOp op = ops[bk_rng_is_division(ops[index]) && !type.is_signed ? index + 2 : index];
    return wrap(parser, operation(parser, op, left, right, type, line), type);
}

RngExpr *bk_rng_assign(RngParser *parser, const char *sign, const RngExpr *target,
                       const RngExpr *operand, uint32_t line) {
    bk_rng_value(parser, target);
    if (!target->is_place)
        bk_rng_fail(parser, line, "only a variable or an element of an array can be assigned to");
    else if (target->variable->is_const)
        bk_rng_fail(parser, line, "'%s' is const, so it cannot change", target->variable->name);
    operand = bk_rng_value(parser, operand);
    if (parser->failed)
        return bk_rng_expr(parser, *operand);
    const RngExpr *result =
        operand->kind == RNG_EXPR_NUMBER
            ? operand
            : bk_rng_expr(parser, (RngExpr){RNG_EXPR_OPERAND, .type = operand->type});
    if (*sign)
        result = bk_rng_binary(parser, sign,
                               bk_rng_expr(parser, (RngExpr){RNG_EXPR_OLD, .type = target->type}),
                               result, line);
    target->variable->is_written = true;
    if (parser->function && target->variable == parser->routine->seed)
        parser->function->assigns_seed = true;
    return bk_rng_expr(parser, (RngExpr){RNG_EXPR_ASSIGN, .type = target->type, .line = line,
                                         .variable = target->variable, .a = target->a, .b = operand,
                                         .c = bk_rng_convert(parser, result, target->type)});
}
