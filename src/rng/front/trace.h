/* Running one trial straight from the tree: slow, but it knows lines and names. */
#pragma once

#include "rng/front/routine.h"

typedef enum RngOutcome { RNG_FINISHED, RNG_HUNG, RNG_FAULTED } RngOutcome;

typedef struct RngTrial {
    uint64_t seed;
    int64_t arguments[RNG_MAX_PARAMETERS];
    uint32_t max_steps;
    const char *description; /* for a fault's message */
    BkTraceStep step;        /* may be NULL */
    void *user;
} RngTrial;

RngOutcome bk_rng_trace(const BkRoutine *routine, const RngTrial *trial, BkDiag *diag);
