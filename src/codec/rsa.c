/* Just enough arithmetic to check a 512-bit signature, in Montgomery's form. */
#include "codec/cipher.h"

enum { LIMBS = BK_RSA_BYTES / 4 };

/* Low limb first. The extra one holds a carry. */
typedef struct Number {
    uint32_t limbs[LIMBS + 1];
} Number;

typedef struct Modulus {
    Number value;
    uint32_t negative_inverse; /* of the low limb */
} Modulus;

static Number number_from(const uint8_t *bytes) {
    Number number = {};
    for (size_t i = 0; i < LIMBS; i++)
        number.limbs[i] = (uint32_t)bk_load(bytes + 4 * (LIMBS - 1 - i), 4, BK_BIG);
    return number;
}

/* Subtracts the modulus if that leaves no less than zero. */
static Number reduce(const Modulus *modulus, Number number) {
    Number less;
    uint64_t borrow = 0;
    for (size_t i = 0; i <= LIMBS; i++) {
        uint64_t difference = (uint64_t)number.limbs[i] - modulus->value.limbs[i] - borrow;
        less.limbs[i] = (uint32_t)difference;
        borrow = difference >> 63;
    }
    return borrow ? number : less;
}

/* a * b / 2^512. */
static Number multiply(const Modulus *modulus, const Number *a, const Number *b) {
    Number sum = {};
    for (size_t i = 0; i < LIMBS; i++) {
        uint32_t factor = (sum.limbs[0] + a->limbs[i] * b->limbs[0]) * modulus->negative_inverse;
        uint64_t product = 0, reduced = 0;
        for (size_t j = 0; j < LIMBS; j++) {
            product = (uint64_t)a->limbs[i] * b->limbs[j] + sum.limbs[j] + (product >> 32);
            reduced =
                (uint64_t)factor * modulus->value.limbs[j] + (uint32_t)product + (reduced >> 32);
            if (j)
                sum.limbs[j - 1] = (uint32_t)reduced;
        }
        uint64_t top = sum.limbs[LIMBS] + (product >> 32) + (reduced >> 32);
        sum.limbs[LIMBS - 1] = (uint32_t)top;
        sum.limbs[LIMBS] = (uint32_t)(top >> 32);
    }
    return reduce(modulus, sum);
}

/* 2^1024, which takes a number into Montgomery's form. */
static Number entry_factor(const Modulus *modulus) {
    Number number = {{1}};
    for (size_t bit = 0; bit < 2 * 8 * BK_RSA_BYTES; bit++) {
        for (size_t i = LIMBS + 1; i-- > 0;)
            number.limbs[i] = number.limbs[i] << 1 | (i ? number.limbs[i - 1] >> 31 : 0);
        number = reduce(modulus, number);
    }
    return number;
}

void bk_rsa_open(const uint8_t modulus[BK_RSA_BYTES], const uint8_t *in, uint8_t *out,
                 size_t blocks) {
    Modulus ring = {number_from(modulus), 1};
    for (size_t i = 0; i < 5; i++) /* Newton's method doubles the right bits each time */
        ring.negative_inverse *= 2 + ring.value.limbs[0] * ring.negative_inverse;
    Number entry = entry_factor(&ring);
    for (size_t block = 0; block < blocks; block++, in += BK_RSA_BYTES, out += BK_RSA_BYTES) {
        Number base = number_from(in), power = multiply(&ring, &base, &entry);
        for (size_t i = 0; i < 16; i++)
            power = multiply(&ring, &power, &power);
        power = multiply(&ring, &power, &base);
        for (size_t i = 0; i < LIMBS; i++)
            bk_store(out + 4 * (LIMBS - 1 - i), 4, BK_BIG, power.limbs[i]);
    }
}
