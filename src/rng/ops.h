/* The operations of a compiled routine. Every value is an int64_t; C's narrower types are spelled
 * out with AND and EXTEND, which the optimiser drops where the value is known to fit. */
#pragma once

#include "base/bytes.h"
#include "base/ranges.h"

__extension__ typedef __int128 RngWide;
__extension__ typedef unsigned __int128 RngUnsignedWide;

typedef enum RngOp {
    RNG_NONE,
    RNG_CONST,

    /* Pure. Dividing by zero gives zero. Comparisons give 0 or 1. */
    RNG_ADD,
    RNG_SUB,
    RNG_MUL,
    RNG_DIV,
    RNG_MOD,
    RNG_UDIV,
    RNG_UMOD,
    RNG_AND,
    RNG_OR,
    RNG_XOR,
    RNG_SHL,
    RNG_SAR,
    RNG_SHR,
    RNG_EQ,
    RNG_LT,
    RNG_ULT,
    RNG_EXTEND, /* value, bits: sign extension */
    RNG_SELECT, /* condition, if true, if false */
    RNG_TABLE,  /* index; `value` is the table */

    /* Pure, and only in programs of 32-bit lanes: see vector/lanes.h. */
    RNG_AND_NOT, /* ~first & second */
    RNG_MIN,
    RNG_MAX,
    RNG_UMIN,
    RNG_MUL_HIGH,
    RNG_MUL_HIGH16, /* of 16-bit operands */
    RNG_DIV23,      /* of operands below 2^23 */
    RNG_DIV31,      /* of operands below 2^31 */
    RNG_DIV64_LOW,  /* two words each of dividend and divisor; `value` is RNG_DIV to RNG_UMOD */
    RNG_DIV64_HIGH,

    /* These keep their order. `value` is the variable. */
    RNG_GET,
    RNG_LOAD,  /* index */
    RNG_PUT,   /* value */
    RNG_KEEP,  /* value, mask: a PUT by the trials that are still in the loop */
    RNG_STORE, /* value, mask, index */
    RNG_CLEAR,

    /* These always stay. Their first operand says which trials take part. */
    RNG_LOOP,
    RNG_REPEAT, /* ends a loop; `value` is the most steps that one pass can count */
    RNG_FAULT,
    RNG_RECORD, /* mask, value (in lanes: low and high word); `value` is the name */
    RNG_DRAW,   /* gives the seed, and steps the generator: see automaton/automaton.h */
} RngOp;

/* `bits` is 0 for void and 1 for bool. */
typedef struct RngType {
    uint8_t bits;
    bool is_signed;
} RngType;

constexpr BkRange RNG_ANY = {INT64_MIN, INT64_MAX};

static inline uint64_t bk_rng_low_bits(uint32_t count) {
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

static inline uint32_t bk_rng_bit_length(uint64_t value) {
    return value ? 64 - (uint32_t)__builtin_clzll(value) : 0;
}

static inline BkRange bk_rng_type_range(RngType type) {
    if (type.bits == 64)
        return RNG_ANY;
    int64_t count = INT64_C(1) << type.bits;
    return bk_range_sized(type.is_signed ? -count / 2 : 0, count);
}

static inline bool bk_rng_within(BkRange inner, BkRange outer) {
    return outer.first <= inner.first && inner.last <= outer.last;
}

static inline bool bk_rng_is_division(RngOp op) {
    return op >= RNG_DIV && op <= RNG_UMOD;
}

static inline bool bk_rng_is_pure(RngOp op) {
    return op < RNG_GET;
}

static inline bool bk_rng_commutes(RngOp op) {
    return op == RNG_ADD || op == RNG_MUL || op == RNG_AND || op == RNG_OR || op == RNG_XOR ||
           op == RNG_EQ;
}

/* For RNG_ADD to RNG_EXTEND. */
int64_t bk_rng_apply(RngOp op, int64_t a, int64_t b);
