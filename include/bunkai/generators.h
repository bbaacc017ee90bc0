/* Random number generators by name. See docs/rng.md. */
#ifndef BUNKAI_GENERATORS_H
#define BUNKAI_GENERATORS_H

#include "bunkai/base.h"

typedef enum BkGeneratorKind { BK_LCG, BK_GALOIS, BK_FIBONACCI } BkGeneratorKind;

/* An LCG has 32 bits and gives bits 16 to 30. An LFSR shifts right and gives its whole state. */
typedef struct BkGenerator {
    BkGeneratorKind kind;
    uint32_t width;
    uint32_t multiplier, increment;
    uint64_t taps;
    uint64_t inverted; /* the register is the LFSR's state XOR this */
    uint64_t usual_seed;
} BkGenerator;

/* "borland", "masterlib", "msvc", "ansi", "galaxian", "galois:WIDTH:TAPS" or
 * "fibonacci:WIDTH:TAPS". */
BK_API bool bk_generator_find(const char *name, BkGenerator *generator, BkDiag *diag);
/* NULL gives the usual seed. */
BK_API bool bk_generator_parse_state(const BkGenerator *generator, const char *text,
                                     uint64_t *state, BkDiag *diag);

BK_API uint64_t bk_generator_step(const BkGenerator *generator, uint64_t state);
BK_API uint64_t bk_generator_output(const BkGenerator *generator, uint64_t state);
/* In logarithmic time. Fails only going back through an LFSR that loses bits. */
BK_API bool bk_generator_jump(const BkGenerator *generator, uint64_t *state, int64_t steps,
                              BkDiag *diag);
/* The length of the cycle that `state` runs into. */
BK_API uint64_t bk_generator_period(const BkGenerator *generator, uint64_t state);

/* Gets values in rising order, until it returns false. */
typedef bool (*BkGeneratorVisit)(void *user, uint64_t value);

/* The taps that give an LFSR of 2 to 64 bits the period 2^width - 1. */
BK_API void bk_generator_maximal_taps(BkGeneratorKind kind, uint32_t width, BkGeneratorVisit visit,
                                      void *user);
/* The seeds from which an LCG's next outputs, modulo `modulus` unless that is 0, are these. */
BK_API bool bk_generator_recover(const BkGenerator *generator, const uint32_t *outputs,
                                 size_t count, uint32_t modulus, BkGeneratorVisit visit, void *user,
                                 BkDiag *diag);

#endif
