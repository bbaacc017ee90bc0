/* Programs of 32-bit lanes, which both back ends run. They differ from the compiler's in that
 * every value is one word, truth is all ones, RNG_LT is signed, a shift by 32 or more shifts
 * everything out, and ranges are not kept. Variable n becomes 2n (low word) and 2n + 1, and so
 * does table n. A record whose fourth operand is set has had 2^31 subtracted from its value. */
#pragma once

#include "rng/compiler/program.h"

constexpr uint32_t RNG_SIGN_BIT = 0x80000000;
constexpr BkRange RNG_I32 = {INT32_MIN, INT32_MAX};
constexpr BkRange RNG_U32 = {0, UINT32_MAX};

/* Tables up to this long are held in registers, and their indices need no clamping. */
enum { RNG_SHORT_TABLE = 16 };

RngProgram *bk_rng_to_lanes(const RngProgram *program);

/* A value as lanes hold it. Whatever goes unused is pruned. */
typedef struct RngWords {
    RngId low, high, mask;
    BkRange range;
} RngWords;

/* lane_ops.c */
RngId bk_rng_word(RngProgram *lanes, uint32_t value);
RngId bk_rng_lane_op(RngProgram *lanes, RngOp op, RngId a, RngId b);
RngId bk_rng_lane_op_with(RngProgram *lanes, RngOp op, RngId a, uint32_t number);
RngId bk_rng_lane_select(RngProgram *lanes, RngId mask, RngId yes, RngId no);
RngId bk_rng_lane_below(RngProgram *lanes, RngId a, RngId b);

/* divide.c */
RngWords bk_rng_lane_divide(RngProgram *lanes, RngOp op, RngWords a, RngWords b);

/* For the operations that take two words and give one. */
static inline uint32_t bk_rng_lane_apply(RngOp op, uint32_t a, uint32_t b) {
    switch (op) {
    case RNG_ADD:
        return a + b;
    case RNG_SUB:
        return a - b;
    case RNG_MUL:
        return a * b;
    case RNG_AND:
        return a & b;
    case RNG_AND_NOT:
        return ~a & b;
    case RNG_OR:
        return a | b;
    case RNG_XOR:
        return a ^ b;
    case RNG_SHL:
        return b > 31 ? 0 : a << b;
    case RNG_SHR:
        return b > 31 ? 0 : a >> b;
    case RNG_SAR:
        return (uint32_t)((int32_t)a >> MIN(b, 31));
    case RNG_EQ:
        return a == b ? UINT32_MAX : 0;
    case RNG_LT:
        return (int32_t)a < (int32_t)b ? UINT32_MAX : 0;
    case RNG_MIN:
        return (uint32_t)MIN((int32_t)a, (int32_t)b);
    case RNG_MAX:
        return (uint32_t)MAX((int32_t)a, (int32_t)b);
    case RNG_UMIN:
        return MIN(a, b);
    case RNG_MUL_HIGH:
        return (uint32_t)((uint64_t)a * b >> 32);
    case RNG_MUL_HIGH16:
        return a * b >> 16;
    default:
        return b ? a / b : 0;
    }
}
