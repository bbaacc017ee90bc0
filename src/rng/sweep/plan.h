/* A routine compiled for one sweep, and what a thread needs to run it. */
#pragma once

#include "rng/automaton/automaton.h"
#include "rng/sweep/scope.h"

/* The combinations of parameters that compile to the same program. */
typedef struct RngVariant {
    RngKernel *quick;     /* gives up on a batch in which a trial may hang */
    RngKernel *careful;   /* counts each trial's steps */
    GArray *combinations; /* uint32_t, rising; NULL if the one variant reads its parameters */
} RngVariant;

typedef struct RngPlan {
    const RngScope *scope;
    GArray *variants;
    RngAutomaton *automaton; /* may be NULL */
    uint32_t seed_bits_used;
    bool avx2;
} RngPlan;

/* `seed_count` says how much effort is worth spending. */
RngPlan *bk_rng_plan_new(const BkRoutine *routine, const RngScope *scope, RngWide seed_count,
                         const BkSweepOptions *options, BkDiag *diag);
void bk_rng_plan_free(RngPlan *plan);

static inline const RngVariant *bk_rng_variant(const RngPlan *plan, size_t index) {
    return &g_array_index(plan->variants, RngVariant, index);
}

typedef struct RngWorker {
    const RngPlan *plan;
    RngTotals totals;
    GArray *matches; /* RngTrialKey */
    bool faulted;
    RngTrialKey fault;
    RngFrame frame;
    GPtrArray *logs;
    RngWalker *walker; /* NULL without an automaton, or once it has proved not to pay */
    uint64_t seeds_run;
    uint32_t races;
    double best_times[2]; /* a seed, without and with the automaton */
    bool windows_are_stale, expects_hangs;
} RngWorker;

void bk_rng_worker_init(RngWorker *worker, const RngPlan *plan, RngTotals totals);
void bk_rng_worker_clear(RngWorker *worker);
/* Runs `count` seeds with all parameters. A worker's calls must go in rising order of offset. */
void bk_rng_worker_run(RngWorker *worker, uint64_t offset, uint32_t count, uint64_t weight);

/* batch.c */
void bk_rng_run_batch(RngWorker *worker, const RngVariant *variant, RngBatch batch);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RngPlan, bk_rng_plan_free)
