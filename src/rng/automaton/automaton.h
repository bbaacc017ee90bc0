/* Running a looping routine as a finite automaton. It applies when
 *
 * - every draw steps the seed by the same function, and the routine sees only a few values of
 *   each seed: together, that draw's *letter*;
 * - all that steers the routine between draws takes few *states*;
 * - the rest are counters, which are only added up and recorded.
 *
 * Each recorded value is then a sum of weights along the path that the letters take. Several
 * letters go into one look-up, and the automata of several variants are multiplied into one, so
 * that one walk serves them all. Seeds that it cannot finish are handed back to the caller. */
#pragma once

#include "rng/vector/kernel.h"

enum {
    RNG_MAX_OUTPUTS = 64,
    RNG_MAX_OUTPUT = 1023, /* the greatest value that is counted */
    RNG_OUTPUT_BLOCK = 16, /* outputs in one vector */
    RNG_ABSENT = 0x8000,   /* added to an output that the trial never records */
    RNG_LOOKUPS = 4,       /* in one round of a walk */
    RNG_WALK_SEEDS = 512,
};

/* One call of record() in one variant. */
typedef struct RngOutput {
    uint32_t variant, name;
} RngOutput;

typedef struct RngTransition {
    uint16_t next;    /* where that state's row starts */
    uint16_t weights; /* a row of RngGroup.weights */
} RngTransition;

/* The product of some neighbouring variants' automata. The row at 0 is the end of all trials, and
 * the next is a trap for seeds that must be handed back. */
typedef struct RngGroup {
    uint32_t first_variant, variant_count;
    uint32_t output_count, blocks;
    RngOutput outputs[RNG_MAX_OUTPUTS];
    uint32_t ceiling;         /* a greater output may have overflowed a narrow counter */
    uint32_t row, max_rounds; /* transitions of a state; rounds before a seed is handed back */
    RngTransition start, *transitions;
    uint16_t *weights;  /* `blocks` vectors a row */
    RngKernel *speller; /* from a seed, the columns of one round's look-ups, and the next seed */
} RngGroup;

/* The speller's variables. */
enum { RNG_SLOT_NEXT_SEED = RNG_FIXED_SLOTS, RNG_SLOT_WORDS };

typedef struct RngAutomaton {
    GArray *groups;
    bool avx2;
} RngAutomaton;

typedef struct RngArguments {
    int64_t values[RNG_MAX_PARAMETERS];
} RngArguments;

/* NULL if the routine is not of this shape, or finding out would take too long for `trials`. */
RngAutomaton *bk_rng_automaton_new(const BkRoutine *routine, const RngArguments *variants,
                                   uint32_t count, uint32_t max_steps, uint64_t trials, bool avx2);
void bk_rng_automaton_free(RngAutomaton *automaton);

static inline const RngGroup *bk_rng_group(const RngAutomaton *automaton, size_t index) {
    return &g_array_index(automaton->groups, RngGroup, index);
}

/* One thread's counts of each output's values. */
typedef struct RngWalker RngWalker;

RngWalker *bk_rng_walker_new(const RngAutomaton *automaton);
void bk_rng_walker_free(RngWalker *walker);
/* A seed is counted only if each output is absent, or within `plain` and outside `special`. */
void bk_rng_walker_set_window(RngWalker *walker, uint32_t output, BkRange plain, BkRange special);
/* Walks up to RNG_WALK_SEEDS. Returns how many it hands back, as distances from `first`. */
uint32_t bk_rng_walk(RngWalker *walker, size_t group, uint64_t first, uint32_t count,
                     uint32_t *picks);
/* How often the output had that value since it was last asked. */
uint64_t bk_rng_walker_take(RngWalker *walker, size_t group, uint32_t output, int64_t value);
