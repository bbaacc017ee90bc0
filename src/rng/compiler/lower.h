/* From a routine's tree to a program. */
#pragma once

#include "rng/compiler/program.h"

/* What counts as one step of the generator. */
typedef enum RngDrawUnit {
    RNG_DRAWS_UNMARKED,
    RNG_DRAW_IS_ASSIGNMENT,
    RNG_DRAW_IS_CALL, /* of a function that assigns the seed */
} RngDrawUnit;

/* The one function that every draw applies to the seed. */
typedef struct RngGenerator {
    RngDrawUnit unit;
    RngProgram *program;
    RngId seed, next; /* `next` is 0 until a draw is found */
    bool is_irregular;
} RngGenerator;

typedef struct RngLowerOptions {
    const int64_t *arguments; /* NULL to read them from variables */
    /* If not 0, each trial counts its steps, stops past this many and sets RNG_SLOT_HUNG. */
    uint32_t max_steps;
    RngGenerator *generator; /* if set, draws become RNG_DRAW */
} RngLowerOptions;

/* An empty program with the fixed variables. */
RngProgram *bk_rng_program_start(const BkRoutine *routine);
RngProgram *bk_rng_lower(const BkRoutine *routine, RngLowerOptions options, BkDiag *diag);
