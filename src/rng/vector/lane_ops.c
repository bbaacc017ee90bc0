/* Building the nodes of a program of lanes, simplified. */
#include "rng/vector/lanes.h"

RngId bk_rng_word(RngProgram *lanes, uint32_t value) {
    return bk_rng_constant(lanes, value);
}

RngId bk_rng_lane_op_with(RngProgram *lanes, RngOp op, RngId a, uint32_t number) {
    return bk_rng_lane_op(lanes, op, a, bk_rng_word(lanes, number));
}

static uint32_t word_of(const RngProgram *lanes, RngId id) {
    return (uint32_t)bk_rng_node(lanes, id)->value;
}

/* The x of ~x, or 0. */
static RngId inverted(const RngProgram *lanes, RngId id) {
    const RngNode *node = bk_rng_node(lanes, id);
    return node->op == RNG_XOR && bk_rng_is(lanes, node->in[1], UINT32_MAX) ? node->in[0] : 0;
}

/* The x of -x, or 0. */
static RngId negated(const RngProgram *lanes, RngId id) {
    const RngNode *node = bk_rng_node(lanes, id);
    return node->op == RNG_SUB && bk_rng_is(lanes, node->in[0], 0) ? node->in[1] : 0;
}

static bool is_shift(RngOp op) {
    return op == RNG_SHL || op == RNG_SHR || op == RNG_SAR;
}

/* These return 0 if they find nothing simpler. */
static RngId fold_with_number(RngProgram *lanes, RngOp op, RngId a, uint32_t number) {
    bool multiplies = op == RNG_MUL || op == RNG_MUL_HIGH;
    if (number == 0 && (op == RNG_ADD || op == RNG_OR || op == RNG_XOR || is_shift(op)))
        return a;
    if ((number == 0 && (op == RNG_AND || multiplies)) || (number == UINT32_MAX && op == RNG_OR))
        return bk_rng_word(lanes, number);
    if ((number == UINT32_MAX && op == RNG_AND) || (number == 1 && op == RNG_MUL))
        return a;
    if (number > 31 && is_shift(op))
        return op == RNG_SAR ? bk_rng_lane_op_with(lanes, op, a, 31) : bk_rng_word(lanes, 0);
    if (op == RNG_SUB)
        return bk_rng_lane_op_with(lanes, RNG_ADD, a, 0 - number);
    RngNode left = *bk_rng_node(lanes, a);
    bool by_number = bk_rng_is_constant(lanes, left.in[1]);
    uint32_t inner = word_of(lanes, left.in[1]);
    if (by_number && op == left.op && op != RNG_EQ && bk_rng_commutes(op))
        return bk_rng_lane_op_with(lanes, op, left.in[0], bk_rng_lane_apply(op, inner, number));
    /* With this, every state of an LCG comes straight from the first. */
    if (by_number && op == RNG_MUL && left.op == RNG_ADD)
        return bk_rng_lane_op_with(
            lanes, RNG_ADD, bk_rng_lane_op_with(lanes, op, left.in[0], number), inner * number);
    if (op == RNG_MUL && (number & (number - 1)) == 0)
        return bk_rng_lane_op_with(lanes, RNG_SHL, a, (uint32_t)__builtin_ctz(number));
    return 0;
}

static RngId fold_pair(RngProgram *lanes, RngOp op, RngId a, RngId b) {
    if (bk_rng_is(lanes, a, 0) && is_shift(op))
        return a;
    if (op == RNG_AND_NOT && (bk_rng_is(lanes, b, 0) || bk_rng_is_constant(lanes, a)))
        return bk_rng_lane_op(lanes, RNG_AND, b,
                              bk_rng_lane_op_with(lanes, RNG_XOR, a, UINT32_MAX));
    if ((op == RNG_ADD || op == RNG_SUB) && negated(lanes, b))
        return bk_rng_lane_op(lanes, op == RNG_ADD ? RNG_SUB : RNG_ADD, a, negated(lanes, b));
    if (op == RNG_ADD && negated(lanes, a))
        return bk_rng_lane_op(lanes, RNG_SUB, b, negated(lanes, a));
    if ((op == RNG_AND || op == RNG_AND_NOT) && inverted(lanes, a))
        return bk_rng_lane_op(lanes, op == RNG_AND ? RNG_AND_NOT : RNG_AND, inverted(lanes, a), b);
    if (op == RNG_AND && inverted(lanes, b))
        return bk_rng_lane_op(lanes, RNG_AND_NOT, inverted(lanes, b), a);
    return 0;
}

RngId bk_rng_lane_op(RngProgram *lanes, RngOp op, RngId a, RngId b) {
    bool a_known = bk_rng_is_constant(lanes, a), b_known = bk_rng_is_constant(lanes, b);
    if (a_known && b_known)
        return bk_rng_word(lanes, bk_rng_lane_apply(op, word_of(lanes, a), word_of(lanes, b)));
    if (a_known && (bk_rng_commutes(op) || op == RNG_MUL_HIGH))
        return bk_rng_lane_op(lanes, op, b, a);
    RngId simpler = b_known ? fold_with_number(lanes, op, a, word_of(lanes, b)) : 0;
    if (simpler || (simpler = fold_pair(lanes, op, a, b)))
        return simpler;
    return bk_rng_add(lanes, (RngNode){op, {a, b}});
}

/* The n of `base` + n, or 0. */
static uint32_t step_from(const RngProgram *lanes, RngId id, RngId base) {
    const RngNode *node = bk_rng_node(lanes, id);
    if (bk_rng_is_constant(lanes, id) && bk_rng_is_constant(lanes, base))
        return word_of(lanes, id) - word_of(lanes, base);
    return node->op == RNG_ADD && node->in[0] == base && bk_rng_is_constant(lanes, node->in[1])
               ? word_of(lanes, node->in[1])
               : 0;
}

RngId bk_rng_lane_select(RngProgram *lanes, RngId mask, RngId yes, RngId no) {
    if (yes == no || bk_rng_is_constant(lanes, mask))
        return bk_rng_is(lanes, mask, 0) ? no : yes;
    if (inverted(lanes, mask))
        return bk_rng_lane_select(lanes, inverted(lanes, mask), no, yes);
    if (bk_rng_is(lanes, no, 0))
        return bk_rng_lane_op(lanes, RNG_AND, mask, yes);
    if (bk_rng_is(lanes, yes, 0))
        return bk_rng_lane_op(lanes, RNG_AND_NOT, mask, no);
    uint32_t step = step_from(lanes, yes, no);
    if (step == 1 || step == UINT32_MAX)
        return bk_rng_lane_op(lanes, step == 1 ? RNG_SUB : RNG_ADD, no, mask);
    RngNode test = *bk_rng_node(lanes, mask);
    if (test.op == RNG_LT && test.in[0] == yes && test.in[1] == no)
        return bk_rng_lane_op(lanes, RNG_MIN, yes, no);
    if (test.op == RNG_LT && test.in[0] == no && test.in[1] == yes)
        return bk_rng_lane_op(lanes, RNG_MAX, yes, no);
    return bk_rng_add(lanes, (RngNode){RNG_SELECT, {mask, yes, no}});
}

RngId bk_rng_lane_below(RngProgram *lanes, RngId a, RngId b) {
    RngId left = bk_rng_lane_op_with(lanes, RNG_XOR, a, RNG_SIGN_BIT);
    return bk_rng_lane_op(lanes, RNG_LT, left,
                          bk_rng_lane_op_with(lanes, RNG_XOR, b, RNG_SIGN_BIT));
}
