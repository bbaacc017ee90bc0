/* Asking a question of every seed of a random number generator. See docs/rng.md. */
#ifndef BUNKAI_RNG_H
#define BUNKAI_RNG_H

#include "bunkai/base.h"

/* A parsed routine file. */
typedef struct BkRoutine BkRoutine;

BK_API BkRoutine *bk_routine_read(const char *path, BkDiag *diag);
BK_API void bk_routine_free(BkRoutine *routine);

/* Which trials to run. Ranges are text, since a seed may have all 64 bits. */
typedef struct BkTrials {
    const char *seeds;             /* "A..B" or "A"; NULL for every value of the type */
    const char *const *parameters; /* "NAME=A..B" for each parameter, then NULL; may be NULL */
    uint32_t max_steps;            /* up to 10^9; 0 means 100,000 */
} BkTrials;

typedef enum BkTraceKind {
    BK_TRACE_SET,
    BK_TRACE_SEED,
    BK_TRACE_RETURN,
    BK_TRACE_RECORD
} BkTraceKind;

typedef struct BkTraceEvent {
    BkTraceKind kind;
    uint32_t line, depth; /* depth counts calls */
    const char *name;     /* of the variable, function or record */
    int64_t value;
    bool is_unsigned;
} BkTraceEvent;

typedef void (*BkTraceStep)(void *user, const BkTraceEvent *event);

/* Runs the one trial that `trial` names, step by step. False on an error; a hang is none. */
BK_API bool bk_routine_run(const BkRoutine *routine, const BkTrials *trial, BkTraceStep step,
                           void *user, bool *hangs, BkDiag *diag);

/* A trial that met the conditions. */
typedef struct BkSweepMatch {
    const char *seed; /* in decimal */
    size_t count;     /* of parameters */
    const char *const *names;
    const int64_t *values;
} BkSweepMatch;

typedef struct BkSweepOptions {
    BkTrials trials;
    /* Such as "draws>=100", then NULL; may be NULL. `match` is called for each trial that meets
     * them all, in order, on the calling thread. */
    const char *const *conditions;
    void (*match)(void *user, const BkSweepMatch *match);
    uint32_t shard, shards; /* part `shard`, from 1, of that many; 0 for the whole */
    bool histograms;        /* a shard always has them */
    /* These change only the speed. */
    bool portable, no_automaton;
    /* A file that is resumed from, saved every minute and when stopping, and deleted at the end.
     * "" is a file in the current folder that is named after the sweep. NULL is none. */
    const char *checkpoint;
    bool resume; /* must be set to resume a sweep with conditions */
    /* Asked a few times a second, and before each checkpoint; may be NULL. */
    bool (*should_stop)(void *user);
    void *user;
    BkWork work;
} BkSweepOptions;

/* The statistics of a finished sweep or shard. */
typedef struct BkSweep BkSweep;

BK_API BkSweep *bk_sweep(const BkRoutine *routine, const BkSweepOptions *options, BkDiag *diag);
/* `paths` ends with NULL, and names the JSON of every shard of one sweep. */
BK_API BkSweep *bk_sweep_merge(const char *const *paths, BkDiag *diag);
BK_API void bk_sweep_free(BkSweep *sweep);

typedef enum BkSweepFormat {
    BK_SWEEP_TEXT,
    BK_SWEEP_JSON,
    BK_SWEEP_CSV,
    BK_SWEEP_SVG
} BkSweepFormat;

/* Owned. CSV and SVG show the histograms. */
BK_API char *bk_sweep_format(const BkSweep *sweep, BkSweepFormat format);
/* Refuses to replace any of `inputs`, which ends with NULL. */
BK_API bool bk_sweep_write(const BkSweep *sweep, BkSweepFormat format, const char *path,
                           const char *const *inputs, BkDiag *diag);

#endif
