#include "bunkai/generators.h"

#include "base/order.h"
#include "base/suggest.h"
#include "rng/generators/polynomial.h"
#include "rng/sweep/scope.h"

enum { OUTPUT_SHIFT = 16, OUTPUTS = 1 << 15 };

constexpr uint32_t LCG_TOP_BIT = 0x80000000;

static const char *const names[] = {
    "borland",  "masterlib",         "master.lib",           "msvc", "ansi",
    "galaxian", "galois:WIDTH:TAPS", "fibonacci:WIDTH:TAPS", NULL};

static const BkGenerator named[] = {
    {BK_LCG, 32, 0x015A4E35, 1, .usual_seed = 1},
    {BK_LCG, 32, 0x015A4E35, 1, .usual_seed = 1},
    {BK_LCG, 32, 0x015A4E35, 1, .usual_seed = 1},
    {BK_LCG, 32, 214013, 2531011, .usual_seed = 1},
    {BK_LCG, 32, 1103515245, 12345, .usual_seed = 1},
    /* Feeding back bit 12 XOR NOT bit 0 is the plain XOR on the inverted register. */
    {BK_FIBONACCI, 17, .taps = 0x1001, .inverted = 0x1FFFF},
};

static bool parse_bits(const char *text, uint32_t width, uint64_t *value) {
    RngWide wide;
    if (!bk_rng_parse_wide(text, &wide) || wide < 0 || wide > bk_rng_low_bits(width))
        return false;
    *value = (uint64_t)wide;
    return true;
}

bool bk_generator_find(const char *name, BkGenerator *generator, BkDiag *diag) {
    for (size_t i = 0; i < G_N_ELEMENTS(named); i++) {
        *generator = named[i];
        if (g_ascii_strcasecmp(name, names[i]) == 0)
            return true;
    }
    g_auto(GStrv) parts = g_strsplit(name, ":", 3);
    bool is_galois = g_strcmp0(parts[0], "galois") == 0;
    if (!is_galois && g_strcmp0(parts[0], "fibonacci") != 0) {
        g_autofree char *advice = bk_suggest(name, names);
        return bk_error(diag, bk_at(NULL), "there is no generator '%s'; %s", name, advice);
    }
    uint64_t width, taps;
    if (g_strv_length(parts) != 3 || !parse_bits(parts[1], 7, &width) || width < 2 || width > 64 ||
        !parse_bits(parts[2], (uint32_t)width, &taps))
        return bk_error(diag, bk_at(NULL),
                        "wanted %s:WIDTH:TAPS with a width from 2 to 64 and a mask that fits it, "
                        "such as %s:9:0x111; found '%s'",
                        parts[0], parts[0], name);
    *generator = (BkGenerator){is_galois ? BK_GALOIS : BK_FIBONACCI, (uint32_t)width, .taps = taps,
                               .usual_seed = 1};
    return true;
}

bool bk_generator_parse_state(const BkGenerator *generator, const char *text, uint64_t *state,
                              BkDiag *diag) {
    *state = generator->usual_seed;
    return !text || parse_bits(text, generator->width, state) ||
           bk_error(diag, bk_at(NULL), "wanted a seed from 0 to 0x%" PRIX64 ", found '%s'",
                    bk_rng_low_bits(generator->width), text);
}

static uint64_t shift(const BkGenerator *lfsr, uint64_t state) {
    if (lfsr->kind == BK_GALOIS)
        return state >> 1 ^ (state & 1 ? lfsr->taps : 0);
    return state >> 1 | (uint64_t)__builtin_parityll(state & lfsr->taps) << (lfsr->width - 1);
}

uint64_t bk_generator_step(const BkGenerator *generator, uint64_t state) {
    if (generator->kind == BK_LCG)
        return (uint32_t)(state * generator->multiplier + generator->increment);
    return shift(generator, state ^ generator->inverted) ^ generator->inverted;
}

uint64_t bk_generator_output(const BkGenerator *generator, uint64_t state) {
    return generator->kind == BK_LCG ? (state >> OUTPUT_SHIFT) % OUTPUTS : state;
}

/* The polynomial of least degree that, applied as steps, takes `state` to zero. */
static RngPolynomial minimal_polynomial(const BkGenerator *lfsr, uint64_t state) {
    uint64_t rows[64] = {};
    RngPolynomial recipes[64] = {};
    for (RngPolynomial term = 1;; term <<= 1, state = shift(lfsr, state)) {
        uint64_t row = state;
        RngPolynomial recipe = term;
        for (uint32_t top; row && rows[top = bk_rng_bit_length(row) - 1]; row ^= rows[top])
            recipe ^= recipes[top];
        if (!row)
            return recipe;
        rows[bk_rng_bit_length(row) - 1] = row;
        recipes[bk_rng_bit_length(row) - 1] = recipe;
    }
}

/* The period is 2^32, so going back is going forward. */
static uint32_t jump_lcg(const BkGenerator *lcg, uint32_t state, uint32_t steps) {
    for (uint32_t times = lcg->multiplier, plus = lcg->increment; steps; steps >>= 1) {
        state = steps & 1 ? state * times + plus : state;
        plus += plus * times;
        times *= times;
    }
    return state;
}

bool bk_generator_jump(const BkGenerator *generator, uint64_t *state, int64_t steps, BkDiag *diag) {
    if (generator->kind == BK_LCG) {
        *state = jump_lcg(generator, (uint32_t)*state, (uint32_t)steps);
        return true;
    }
    uint32_t vital = generator->kind == BK_GALOIS ? generator->width - 1 : 0;
    if (steps < 0 && !(generator->taps >> vital & 1))
        return bk_error(diag, bk_at(NULL),
                        "without a tap at bit %u, two states share each successor, so there is no "
                        "going back; check the width and the taps",
                        vital);
    uint64_t term = *state ^ generator->inverted;
    if (!term)
        return true;
    RngPolynomial modulus = minimal_polynomial(generator, term);
    uint64_t mixture = steps < 0 ? bk_rng_power(modulus >> 1, 0 - (uint64_t)steps, modulus)
                                 : bk_rng_power(2, (uint64_t)steps, modulus);
    for (*state = generator->inverted; mixture; mixture >>= 1, term = shift(generator, term))
        *state ^= mixture & 1 ? term : 0;
    return true;
}

uint64_t bk_generator_period(const BkGenerator *generator, uint64_t state) {
    if (generator->kind == BK_LCG)
        return UINT64_C(1) << 32;
    RngPolynomial modulus = minimal_polynomial(generator, state ^ generator->inverted);
    while (!(modulus & 1))
        modulus >>= 1;
    return modulus == 1 ? 1 : bk_rng_order_of_x(modulus);
}

void bk_generator_maximal_taps(BkGeneratorKind kind, uint32_t width, BkGeneratorVisit visit,
                               void *user) {
    g_return_if_fail(kind != BK_LCG && width >= 2 && width <= 64);
    g_autoptr(GArray) factors = bk_rng_mersenne_factors(width);
    for (uint64_t middle = 0; middle >> (width - 1) == 0; middle++) {
        RngPolynomial polynomial = (RngPolynomial)1 << width | middle << 1 | 1;
        uint64_t taps = kind == BK_GALOIS ? (uint64_t)(polynomial >> 1) : middle << 1 | 1;
        /* With an even number of terms, x + 1 divides it. */
        if (__builtin_parityll(middle) && bk_rng_is_primitive(polynomial, factors) &&
            !visit(user, taps))
            return;
    }
}

typedef struct Observed {
    const BkGenerator *lcg;
    const uint32_t *outputs;
    size_t count;
    const uint16_t *remainders; /* by output */
} Observed;

enum { SIEVED = 4, MAX_SEEDS = 1 << 16 };

/* A few are tested together, since a branch for each would mostly be mispredicted. */
static bool explains(const Observed *seen, uint32_t state) {
    uint32_t all = 1;
    for (size_t i = 0; i < seen->count; i++) {
        state = state * seen->lcg->multiplier + seen->lcg->increment;
        uint32_t output = (state >> OUTPUT_SHIFT) % OUTPUTS;
        all &= seen->remainders[output] == seen->outputs[i];
        if (i % SIEVED == SIEVED - 1 && !all)
            break;
    }
    return all;
}

bool bk_generator_recover(const BkGenerator *generator, const uint32_t *outputs, size_t count,
                          uint32_t modulus, BkGeneratorVisit visit, void *user, BkDiag *diag) {
    if (generator->kind != BK_LCG || !count)
        return bk_error(diag, bk_at(NULL),
                        "recovery wants an LCG and some of its outputs; an "
                        "LFSR's output is its state, so jump back from that");
    modulus = modulus ? MIN(modulus, OUTPUTS) : OUTPUTS;
    for (size_t i = 0; i < count; i++)
        if (outputs[i] >= modulus)
            return bk_error(diag, bk_at(NULL), "an output must be below %u, found %u", modulus,
                            outputs[i]);
    g_autofree uint16_t *remainders = g_new(uint16_t, OUTPUTS);
    for (uint32_t output = 0; output < OUTPUTS; output++)
        remainders[output] = (uint16_t)(output % modulus);
    Observed later = {generator, outputs + 1, count - 1, remainders};
    g_autoptr(GArray) seeds = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t output = outputs[0]; output < OUTPUTS && seeds->len <= MAX_SEEDS;
         output += modulus)
        for (uint32_t state = output << OUTPUT_SHIFT; state >> OUTPUT_SHIFT == output; state++)
            if (explains(&later, state))
                g_array_append_val(
                    seeds, (uint32_t){jump_lcg(generator, state, UINT32_MAX) % LCG_TOP_BIT});
    if (seeds->len > MAX_SEEDS)
        return bk_error(diag, bk_at(NULL), "over %d seeds give these outputs; observe more of them",
                        2 * MAX_SEEDS);
    g_array_sort(seeds, bk_compare_uint32);
    for (guint i = 0; i < seeds->len * 2; i++)
        if (!visit(user,
                   g_array_index(seeds, uint32_t, i % seeds->len) + i / seeds->len * LCG_TOP_BIT))
            break;
    return seeds->len || bk_error(diag, bk_at(NULL),
                                  "no seed gives these outputs; check the generator, and that no "
                                  "draw between them was missed");
}
