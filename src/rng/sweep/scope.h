/* Which trials a sweep covers, and what it has found. */
#pragma once

#include "rng/front/routine.h"
#include "rng/sweep/tally.h"

#include <jansson.h>

enum { RNG_MAX_CONDITIONS = 16, RNG_HANGS_SHOWN = 10 };

typedef struct RngCondition {
    uint32_t name;
    BkRange values;
} RngCondition;

/* Holds nothing of the routine, so that shards can be merged without it. */
typedef struct RngScope {
    RngWide first_seed, seed_count;
    uint32_t seed_bits, max_steps;
    uint32_t parameter_count, combinations;
    BkRange parameters[RNG_MAX_PARAMETERS];
    uint32_t condition_count;
    RngCondition conditions[RNG_MAX_CONDITIONS];
    uint32_t shard, shards; /* from 1 */
} RngScope;

typedef struct RngTotals {
    uint64_t trials, hangs, matches;
    GArray *first_hangs; /* RngTrialKey; in order once trimmed */
    uint32_t name_count;
    RngTally *tallies;
} RngTotals;

struct BkSweep {
    BkHash identity; /* the same for all shards of a sweep */
    RngScope scope;
    char **parameter_names, **record_names;
    RngTotals totals;
    RngWide done, needed; /* seeds that have been run, and that the shard needs to run */
    bool finished, is_shard;
};

/* scope.c */
bool bk_rng_read_scope(const BkRoutine *routine, const BkTrials *trials,
                       const char *const *conditions, RngScope *scope, BkDiag *diag);
void bk_rng_arguments(const RngScope *scope, uint32_t combination, int64_t *arguments);
/* Decimal, or as bk_parse_number reads it. */
bool bk_rng_parse_wide(const char *text, RngWide *value);
void bk_rng_append_wide(GString *out, RngWide value);
/* Such as "seed 0x099BDA86, player 6". */
void bk_rng_describe_trial(const BkSweep *sweep, RngTrialKey key, GString *out);
/* Runs one trial slowly, which reports its fault. */
bool bk_rng_replay(const BkRoutine *routine, const BkSweep *sweep, RngTrialKey key, BkDiag *diag);

/* totals.c */
BkSweep *bk_rng_sweep_new(const BkRoutine *routine, const RngScope *scope, bool histograms);
RngTotals bk_rng_totals_new(uint32_t name_count, bool histograms);
void bk_rng_totals_clear(RngTotals *totals);
void bk_rng_totals_merge(RngTotals *into, const RngTotals *from);
void bk_rng_trim_hangs(RngTotals *totals);

/* saved.c: everything in a sweep, as the member "saved" of a JSON object. */
json_t *bk_rng_to_saved(const BkSweep *sweep);
BkSweep *bk_rng_read_saved(const char *path, BkDiag *diag);

/* histogram.c */
void bk_rng_draw_text(const RngTally *tally, GString *out);
void bk_rng_draw_csv(const BkSweep *sweep, GString *out);
void bk_rng_draw_svg(const BkSweep *sweep, GString *out);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkSweep, bk_sweep_free)
