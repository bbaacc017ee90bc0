#include "rng/generators/polynomial.h"

#define X 2

static uint32_t degree_of(RngPolynomial polynomial) {
    return polynomial >> 64 ? 64 : bk_rng_bit_length((uint64_t)polynomial >> 1);
}

/* `a` must be reduced. */
static uint64_t multiply(uint64_t a, uint64_t b, RngPolynomial modulus, uint32_t degree) {
    uint64_t product = 0;
    for (; b; b >>= 1) {
        product ^= a & (0 - (b & 1));
        a = a << 1 ^ ((uint64_t)modulus & (0 - (a >> (degree - 1))));
    }
    return product;
}

uint64_t bk_rng_power(RngPolynomial base, uint64_t exponent, RngPolynomial modulus) {
    uint32_t degree = degree_of(modulus);
    uint64_t result = 1;
    for (uint32_t bit = bk_rng_bit_length(exponent); bit-- > 0;) {
        result = multiply(result, result, modulus, degree);
        if (exponent >> bit & 1)
            result = multiply(result, (uint64_t)base, modulus, degree);
    }
    return result;
}

static void take_factor(GArray *primes, uint64_t *rest, uint64_t prime) {
    if (*rest % prime == 0)
        g_array_append_val(primes, prime);
    while (*rest % prime == 0)
        *rest /= prime;
}

/* A prime that first divides 2^d - 1 at d is 1 modulo d, which keeps trial division short. */
GArray *bk_rng_mersenne_factors(uint32_t degree) {
    GArray *primes = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (uint32_t d = 2; d <= degree; d++) {
        uint64_t rest = degree % d ? 1 : bk_rng_low_bits(d), step = d % 2 ? 2 * d : d;
        for (guint i = 0; i < primes->len; i++)
            while (rest % g_array_index(primes, uint64_t, i) == 0)
                rest /= g_array_index(primes, uint64_t, i);
        for (uint64_t candidate = step + 1; candidate * candidate <= rest; candidate += step)
            take_factor(primes, &rest, candidate);
        if (rest > 1)
            take_factor(primes, &rest, rest);
    }
    return primes;
}

bool bk_rng_is_primitive(RngPolynomial polynomial, const GArray *factors) {
    uint64_t period = bk_rng_low_bits(degree_of(polynomial));
    bool primitive = bk_rng_power(X, period, polynomial) == 1;
    for (guint i = 0; primitive && i < factors->len; i++)
        primitive = bk_rng_power(X, period / g_array_index(factors, uint64_t, i), polynomial) != 1;
    return primitive;
}

/* The order divides the product of these powers of distinct primes. */
typedef struct Factor {
    uint64_t prime, power;
} Factor;

static void add_factor(GArray *factors, uint64_t prime, uint64_t multiple) {
    Factor factor = {prime, 1};
    for (; multiple % prime == 0; multiple /= prime)
        factor.power *= prime;
    for (guint i = 0; i < factors->len; i++) {
        Factor *known = &g_array_index(factors, Factor, i);
        if (known->prime == prime) {
            known->power = MAX(known->power, factor.power);
            return;
        }
    }
    g_array_append_val(factors, factor);
}

uint64_t bk_rng_order_of_x(RngPolynomial modulus) {
    g_autoptr(GArray) factors = g_array_new(FALSE, FALSE, sizeof(Factor));
    add_factor(factors, 2, 64);
    for (uint32_t degree = 2; degree <= degree_of(modulus); degree++) {
        g_autoptr(GArray) primes = bk_rng_mersenne_factors(degree);
        for (guint i = 0; i < primes->len; i++)
            add_factor(factors, g_array_index(primes, uint64_t, i), bk_rng_low_bits(degree));
    }
    uint64_t order = 1;
    for (guint i = 0; i < factors->len; i++) {
        uint64_t value = bk_rng_power(X, order, modulus),
                 prime = g_array_index(factors, Factor, i).prime;
        for (guint later = i + 1; later < factors->len && value != 1; later++)
            value = bk_rng_power(value, g_array_index(factors, Factor, later).power, modulus);
        for (; value != 1; value = bk_rng_power(value, prime, modulus))
            order *= prime;
    }
    return order;
}
