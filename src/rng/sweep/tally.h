/* The statistics of one recorded name. Adding is associative and commutative, so they are the same
 * however the trials are shared out. */
#pragma once

#include "base/order.h"
#include "rng/ops.h"

enum { RNG_BINS = 1024 };

/* Trials are in order of seed, then of parameters. */
typedef struct RngTrialKey {
    uint64_t offset; /* from the first seed of the whole sweep */
    uint32_t combination;
} RngTrialKey;

typedef struct RngTally {
    uint64_t count;
    RngWide sum;
    int64_t min, max;
    RngTrialKey min_at, max_at;
    /* A value's bin is (value >> shift) % RNG_BINS, with the least shift that keeps them apart.
     * Owned; NULL without a histogram. */
    uint64_t *bins;
    uint32_t shift;
} RngTally;

/* What many trials recorded at one place in a routine. */
typedef struct RngColumn {
    uint32_t count;
    const uint32_t *low, *high; /* without `high`, a value is the signed `low` plus `bias` */
    int64_t bias;
    const uint32_t *mask;  /* may be NULL */
    const uint32_t *lanes; /* each entry's trial in the batch; NULL if they are in order */
} RngColumn;

/* Trials with the same parameters and nearby seeds. */
typedef struct RngBatch {
    uint64_t offset;
    const uint32_t *picks; /* rising distances from `offset`; NULL for 0, 1, 2 ... */
    uint32_t count, combination;
    uint64_t weight; /* how many trials each stands for */
} RngBatch;

static inline int bk_rng_compare_keys(const void *a, const void *b) {
    const RngTrialKey *left = a, *right = b;
    if (left->offset != right->offset)
        return BK_ORDER(left->offset, right->offset);
    return BK_ORDER(left->combination, right->combination);
}

static inline RngTrialKey bk_rng_key_of(const RngBatch *batch, uint32_t lane) {
    return (RngTrialKey){batch->offset + (batch->picks ? batch->picks[lane] : lane),
                         batch->combination};
}

static inline int64_t bk_rng_column_value(const RngColumn *column, uint32_t index) {
    return column->high ? (int64_t)((uint64_t)column->high[index] << 32 | column->low[index])
                        : (int32_t)column->low[index] + column->bias;
}

static inline uint64_t *bk_rng_bin(const RngTally *tally, int64_t scaled) {
    return &tally->bins[(uint64_t)scaled % RNG_BINS];
}

RngTally bk_rng_tally_empty(bool with_histogram);
void bk_rng_tally_merge(RngTally *into, const RngTally *from);
void bk_rng_tally_column(RngTally *tally, const RngColumn *column, const RngBatch *batch,
                         bool avx2);
/* `value` must lie within the extremes, and come from a later trial than they do. */
void bk_rng_tally_repeat(RngTally *tally, int64_t value, uint64_t times);
