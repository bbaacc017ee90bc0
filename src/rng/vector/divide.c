/* Division in lanes, by the cheapest way that the operands' ranges allow. */
#include "rng/vector/lanes.h"

/* (x * factor) >> shift is x / divisor for every x up to `most` if the factor's excess, summed
 * over x, stays below one (Granlund and Montgomery, 1994). */
static RngId by_reciprocal(RngProgram *lanes, RngId x, uint64_t most, uint32_t divisor) {
    static const struct {
        RngOp op;
        uint32_t dropped;
    } ways[] = {{RNG_MUL_HIGH16, 16}, {RNG_MUL, 0}, {RNG_MUL_HIGH, 32}};
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        for (uint32_t shift = ways[i].dropped; shift < 64; shift++) {
            uint64_t power = UINT64_C(1) << shift, factor = (power - 1) / divisor + 1;
            uint64_t limit = bk_rng_low_bits(ways[i].dropped);
            if (factor > UINT32_MAX ||
                (limit ? MAX(factor, most) > limit : factor * most > UINT32_MAX))
                break;
            if ((factor * divisor - power) * most < power)
                return bk_rng_lane_op_with(
                    lanes, RNG_SHR, bk_rng_lane_op_with(lanes, ways[i].op, x, (uint32_t)factor),
                    shift - ways[i].dropped);
        }
    }
    return 0;
}

static RngId by_constant(RngProgram *lanes, RngId x, uint64_t most, uint32_t divisor) {
    uint32_t bits = bk_rng_bit_length(divisor - 1);
    if ((divisor & (divisor - 1)) == 0)
        return bk_rng_lane_op_with(lanes, RNG_SHR, x, bits);
    RngId quotient = by_reciprocal(lanes, x, most, divisor);
    if (quotient)
        return quotient;
    /* The factor needs 33 bits; its top one is added back in halves. */
    uint64_t factor = (((UINT64_C(1) << bits) - divisor) << 32) / divisor + 1;
    RngId part = bk_rng_lane_op_with(lanes, RNG_MUL_HIGH, x, (uint32_t)factor);
    RngId half = bk_rng_lane_op_with(lanes, RNG_SHR, bk_rng_lane_op(lanes, RNG_SUB, x, part), 1);
    return bk_rng_lane_op_with(lanes, RNG_SHR, bk_rng_lane_op(lanes, RNG_ADD, half, part),
                               bits - 1);
}

static RngId left_over(RngProgram *lanes, RngId x, RngId y, RngId quotient) {
    return bk_rng_lane_op(lanes, RNG_SUB, x, bk_rng_lane_op(lanes, RNG_MUL, quotient, y));
}

static RngId by_variable(RngProgram *lanes, RngId x, RngId y, uint64_t most) {
    if (most <= INT32_MAX)
        return bk_rng_lane_op(lanes, most < 1 << 23 ? RNG_DIV23 : RNG_DIV31, x, y);
    /* Dividing half of x leaves the quotient at most one short. */
    RngId half = bk_rng_lane_op(lanes, RNG_DIV31, bk_rng_lane_op_with(lanes, RNG_SHR, x, 1), y);
    half = bk_rng_lane_op(lanes, RNG_AND_NOT, bk_rng_lane_op_with(lanes, RNG_SAR, y, 31), half);
    RngId rough = bk_rng_lane_op_with(lanes, RNG_SHL, half, 1);
    RngId is_exact = bk_rng_lane_below(lanes, left_over(lanes, x, y, rough), y);
    return bk_rng_lane_op(lanes, RNG_ADD, bk_rng_lane_op_with(lanes, RNG_ADD, rough, 1), is_exact);
}

/* Long division, sixteen bits at a time. */
static RngWords wide_by_small(RngProgram *lanes, RngWords a, uint32_t divisor, bool remainder) {
    RngId y = bk_rng_word(lanes, divisor), rest = bk_rng_word(lanes, 0), digits[3];
    RngId parts[] = {a.high, bk_rng_lane_op_with(lanes, RNG_SHR, a.low, 16),
                     bk_rng_lane_op_with(lanes, RNG_AND, a.low, 0xFFFF)};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        RngId x =
            bk_rng_lane_op(lanes, RNG_OR, bk_rng_lane_op_with(lanes, RNG_SHL, rest, 16), parts[i]);
        digits[i] = by_constant(lanes, x, i ? ((uint64_t)divisor << 16) - 1 : UINT32_MAX, divisor);
        rest = left_over(lanes, x, y, digits[i]);
    }
    if (remainder)
        return (RngWords){rest, bk_rng_word(lanes, 0)};
    RngId upper = bk_rng_lane_op_with(lanes, RNG_SHL, digits[1], 16);
    return (RngWords){bk_rng_lane_op(lanes, RNG_OR, upper, digits[2]), digits[0]};
}

static RngId with_sign(RngProgram *lanes, RngId value, RngId sign) {
    return bk_rng_lane_op(lanes, RNG_SUB, bk_rng_lane_op(lanes, RNG_XOR, value, sign), sign);
}

static uint64_t magnitude(BkRange range) {
    return (uint64_t)MAX(-range.first, range.last);
}

/* The high word of such an operand is its sign. */
static RngWords narrow(RngProgram *lanes, RngWords a, RngWords b, bool remainder) {
    RngId x = with_sign(lanes, a.low, a.high), y = with_sign(lanes, b.low, b.high);
    RngId result = b.range.first == b.range.last && b.range.first
                       ? by_constant(lanes, x, magnitude(a.range), (uint32_t)magnitude(b.range))
                       : by_variable(lanes, x, y, MAX(magnitude(a.range), magnitude(b.range)));
    if (remainder)
        result = left_over(lanes, x, y, result);
    RngId sign = remainder ? a.high : bk_rng_lane_op(lanes, RNG_XOR, a.high, b.high);
    RngId is_zero = bk_rng_lane_op_with(lanes, RNG_EQ, result, 0);
    return (RngWords){with_sign(lanes, result, sign),
                      bk_rng_lane_op(lanes, RNG_AND_NOT, is_zero, sign)};
}

static bool fits_word(BkRange range, bool is_signed) {
    return bk_rng_within(range, RNG_U32) || (is_signed && bk_rng_within(range, RNG_I32));
}

RngWords bk_rng_lane_divide(RngProgram *lanes, RngOp op, RngWords a, RngWords b) {
    bool is_signed = op == RNG_DIV || op == RNG_MOD, remainder = op == RNG_MOD || op == RNG_UMOD;
    if (fits_word(a.range, is_signed) && fits_word(b.range, is_signed))
        return narrow(lanes, a, b, remainder);
    if ((!is_signed || a.range.first >= 0) && b.range.first == b.range.last &&
        bk_rng_within(b.range, (BkRange){1, UINT16_MAX}))
        return wide_by_small(lanes, a, (uint32_t)b.range.first, remainder);
    RngNode node = {RNG_DIV64_LOW, {a.low, a.high, b.low, b.high}, op};
    RngId low = bk_rng_add(lanes, node);
    node.op = RNG_DIV64_HIGH;
    return (RngWords){low, bk_rng_add(lanes, node)};
}
