#include "rng/ops.h"

int64_t bk_rng_apply(RngOp op, int64_t a, int64_t b) {
    uint64_t x = (uint64_t)a, y = (uint64_t)b;
    if (b == 0 && bk_rng_is_division(op))
        return 0;
    switch (op) {
    case RNG_ADD:
        return (int64_t)(x + y);
    case RNG_SUB:
        return (int64_t)(x - y);
    case RNG_MUL:
        return (int64_t)(x * y);
    case RNG_DIV:
        return b == -1 ? (int64_t)(0 - x) : a / b;
    case RNG_MOD:
        return b == -1 ? 0 : a % b;
    case RNG_UDIV:
        return (int64_t)(x / y);
    case RNG_UMOD:
        return (int64_t)(x % y);
    case RNG_AND:
        return a & b;
    case RNG_OR:
        return a | b;
    case RNG_XOR:
        return a ^ b;
    case RNG_SHL:
        return (int64_t)(x << (y & 63));
    case RNG_SAR:
        return a >> (y & 63);
    case RNG_SHR:
        return (int64_t)(x >> (y & 63));
    case RNG_EQ:
        return a == b;
    case RNG_LT:
        return a < b;
    case RNG_ULT:
        return x < y;
    case RNG_EXTEND:
        return bk_sign_extend(x, (uint32_t)b);
    default:
        g_assert_not_reached();
    }
}
