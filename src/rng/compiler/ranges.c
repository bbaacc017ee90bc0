/* The values that an operation can give, from those of its operands. */
#include "rng/compiler/program.h"

static BkRange fit(RngWide first, RngWide last) {
    return first < INT64_MIN || last > INT64_MAX ? RNG_ANY
                                                 : (BkRange){(int64_t)first, (int64_t)last};
}

static BkRange product(BkRange a, RngWide low, RngWide high) {
    RngWide corners[] = {a.first * low, a.first * high, a.last * low, a.last * high};
    return fit(MIN(MIN(corners[0], corners[1]), MIN(corners[2], corners[3])),
               MAX(MAX(corners[0], corners[1]), MAX(corners[2], corners[3])));
}

static RngWide magnitude(BkRange range) {
    return MAX(-(RngWide)range.first, (RngWide)range.last);
}

static BkRange division(RngOp op, BkRange a, BkRange b) {
    if (op == RNG_UDIV)
        return b.first > 1 ? (BkRange){0, (int64_t)(UINT64_MAX / (uint64_t)b.first)} : RNG_ANY;
    if (op == RNG_UMOD)
        return b.first >= 0 ? (BkRange){0, MAX(b.last - 1, 0)} : RNG_ANY;
    if (op == RNG_MOD) {
        RngWide most = MAX(magnitude(b) - 1, 0);
        return fit(MAX(MIN(a.first, 0), -most), MIN(MAX(a.last, 0), most));
    }
    if (b.first > 0)
        return (BkRange){MIN(a.first / b.first, a.first / b.last),
                         MAX(a.last / b.first, a.last / b.last)};
    return b.first == 0 ? (BkRange){MIN(a.first, 0), MAX(a.last, 0)}
                        : fit(-magnitude(a), magnitude(a));
}

static BkRange bitwise(RngOp op, BkRange a, BkRange b) {
    if (op == RNG_AND && (a.first >= 0 || b.first >= 0))
        return (BkRange){0,
                         MIN(a.first >= 0 ? a.last : INT64_MAX, b.first >= 0 ? b.last : INT64_MAX)};
    if (op == RNG_XOR && b.first == -1 && b.last == -1)
        return (BkRange){~a.last, ~a.first};
    int64_t least = MIN(a.first, b.first), most = MAX(MAX(a.last, b.last), ~MIN(least, 0));
    int64_t ones = (int64_t)bk_rng_low_bits(bk_rng_bit_length((uint64_t)MAX(most, 0)));
    if (least < 0)
        return (BkRange){~ones, ones};
    return (BkRange){op == RNG_OR ? MAX(a.first, b.first) : 0, ones};
}

static BkRange shifted(RngOp op, BkRange a, BkRange count) {
    if (!bk_rng_within(count, (BkRange){0, 63}))
        return RNG_ANY;
    if (op == RNG_SHL)
        return product(a, (RngWide)1 << count.first, (RngWide)1 << count.last);
    if (op == RNG_SHR)
        return count.first ? (BkRange){0, (int64_t)(UINT64_MAX >> count.first)} : RNG_ANY;
    return (BkRange){MIN(a.first >> count.first, a.first >> count.last),
                     MAX(a.last >> count.first, a.last >> count.last)};
}

BkRange bk_rng_result_range(RngOp op, BkRange a, BkRange b) {
    switch (op) {
    case RNG_ADD:
        return fit((RngWide)a.first + b.first, (RngWide)a.last + b.last);
    case RNG_SUB:
        return fit((RngWide)a.first - b.last, (RngWide)a.last - b.first);
    case RNG_MUL:
        return product(a, b.first, b.last);
    case RNG_AND:
    case RNG_OR:
    case RNG_XOR:
        return bitwise(op, a, b);
    case RNG_SHL:
    case RNG_SAR:
    case RNG_SHR:
        return shifted(op, a, b);
    case RNG_EQ:
        return (BkRange){0, a.first <= b.last && b.first <= a.last};
    case RNG_LT:
        return (BkRange){a.last < b.first, a.first < b.last};
    case RNG_ULT:
        return (BkRange){0, 1};
    case RNG_EXTEND:
        return bk_rng_type_range((RngType){(uint8_t)b.first, true});
    default:
        return division(op, a, b);
    }
}
