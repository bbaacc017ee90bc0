#include "rng/vector/vectorise.h"

#include "rng/sweep/tally.h"
#include "rng/vector/kernel.h"

/* Up to this many values, comparing all lanes with each beats counting one lane at a time. */
enum { FEW_VALUES = 10, MAX_COLUMN = RNG_MAX_WIDTH };

RngTally bk_rng_tally_empty(bool with_histogram) {
    return (RngTally){.min = INT64_MAX,
                      .max = INT64_MIN,
                      .min_at = {UINT64_MAX, UINT32_MAX},
                      .max_at = {UINT64_MAX, UINT32_MAX},
                      .bins = with_histogram ? g_new0(uint64_t, RNG_BINS + 1) : NULL};
}

static void add_bins(RngTally *into, const RngTally *from) {
    for (int64_t scaled = from->min >> from->shift;; scaled++) {
        *bk_rng_bin(into, scaled >> (into->shift - from->shift)) += *bk_rng_bin(from, scaled);
        if (scaled == from->max >> from->shift)
            return;
    }
}

static void widen(RngTally *tally, int64_t min, int64_t max) {
    RngTally old = *tally;
    tally->min = MIN(tally->min, min);
    tally->max = MAX(tally->max, max);
    while (tally->bins &&
           (uint64_t)(tally->max >> tally->shift) - (uint64_t)(tally->min >> tally->shift) >=
               RNG_BINS)
        tally->shift++;
    if (tally->shift == old.shift || !old.count)
        return;
    tally->bins = g_new0(uint64_t, RNG_BINS + 1);
    add_bins(tally, &old);
    g_free(old.bins);
}

static bool earlier(RngTrialKey a, RngTrialKey b) {
    return bk_rng_compare_keys(&a, &b) < 0;
}

void bk_rng_tally_merge(RngTally *into, const RngTally *from) {
    if (!from->count)
        return;
    if (from->min < into->min || (from->min == into->min && earlier(from->min_at, into->min_at)))
        into->min_at = from->min_at;
    if (from->max > into->max || (from->max == into->max && earlier(from->max_at, into->max_at)))
        into->max_at = from->max_at;
    widen(into, from->min, from->max);
    if (into->bins)
        add_bins(into, from);
    into->count += from->count;
    into->sum += from->sum;
}

void bk_rng_tally_repeat(RngTally *tally, int64_t value, uint64_t times) {
    tally->count += times;
    tally->sum += (RngWide)value * times;
    if (tally->bins)
        *bk_rng_bin(tally, value >> tally->shift) += times;
}

typedef struct Summary {
    uint32_t count;
    int64_t min, max;
    RngWide sum;
} Summary;

/* The sum is kept in two halves, so that it stays in 32-bit lanes. */
RNG_FOR_ANY_PROCESSOR Summary summarise_narrow(const RngColumn *column, bool masked) {
    const int32_t *values = (const int32_t *)column->low, *mask = (const int32_t *)column->mask;
    int32_t min = INT32_MAX, max = INT32_MIN, upper = 0, absent = 0;
    uint32_t wrapped = 0;
    for (uint32_t i = 0; i < column->count; i++) {
        int32_t present = masked ? mask[i] : -1, value = values[i] & present;
        int32_t for_min = value | (~present & INT32_MAX), for_max = value | (~present & INT32_MIN);
        min = for_min < min ? for_min : min;
        max = for_max > max ? for_max : max;
        upper += value >> 16;
        wrapped += (uint32_t)value;
        absent -= ~present;
    }
    uint32_t count = column->count - (uint32_t)absent;
    int64_t sum = (int64_t)upper * 65536 + (wrapped - ((uint32_t)upper << 16));
    return (Summary){count, min + column->bias, max + column->bias, sum + count * column->bias};
}

RNG_FOR_ANY_PROCESSOR Summary summarise_wide(const RngColumn *column, bool masked) {
    int64_t min = INT64_MAX, max = INT64_MIN, upper = 0, lower = 0, count = 0;
    for (uint32_t i = 0; i < column->count; i++) {
        int64_t present = masked ? (int32_t)column->mask[i] : -1;
        int64_t value = (int64_t)((uint64_t)column->high[i] << 32 | column->low[i]) & present;
        int64_t for_min = value | (~present & INT64_MAX), for_max = value | (~present & INT64_MIN);
        min = for_min < min ? for_min : min;
        max = for_max > max ? for_max : max;
        upper += (int32_t)(column->high[i] & (uint32_t)present);
        lower += value & UINT32_MAX;
        count -= present;
    }
    return (Summary){(uint32_t)count, min, max, (RngWide)upper * (INT64_C(1) << 32) + lower};
}

static RngTrialKey first_with(const RngColumn *column, const RngBatch *batch, int64_t value) {
    uint32_t lane = UINT32_MAX;
    for (uint32_t i = 0; i < column->count && (column->lanes || lane == UINT32_MAX); i++)
        if (bk_rng_column_value(column, i) == value && (!column->mask || column->mask[i]))
            lane = MIN(lane, column->lanes ? column->lanes[i] : i);
    return bk_rng_key_of(batch, lane);
}

static void note_extreme(RngTrialKey *at, bool is_new, const RngColumn *column,
                         const RngBatch *batch, int64_t value) {
    if (!is_new && at->offset < batch->offset)
        return;
    RngTrialKey key = first_with(column, batch, value);
    if (is_new || earlier(key, *at))
        *at = key;
}

/* Finds all bins with vector code first. Absent values go to a spare one. */
RNG_FOR_ANY_PROCESSOR void fill_from_narrow(const RngTally *tally, const RngColumn *column,
                                            uint64_t weight, bool masked) {
    uint32_t indices[MAX_COLUMN], count = column->count, shift = tally->shift;
    uint32_t bias = (uint32_t)(column->bias >> shift);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = ((uint32_t)((int32_t)column->low[i] >> shift) + bias) % RNG_BINS;
        indices[i] = masked ? (index & column->mask[i]) | (RNG_BINS & ~column->mask[i]) : index;
    }
    uint64_t *bins = tally->bins;
    for (size_t i = 0; i < count; i++)
        bins[indices[i]] += weight;
}

RNG_FOR_ANY_PROCESSOR void fill_bins(RngTally *tally, const RngColumn *column, Summary summary,
                                     uint64_t weight, bool masked) {
    RngColumn local = *column;
    uint64_t *bins = tally->bins;
    uint32_t shift = tally->shift;
    if (local.high || shift > 31) {
        for (uint32_t i = 0; i < local.count; i++)
            bins[(uint64_t)(bk_rng_column_value(&local, i) >> shift) % RNG_BINS] +=
                masked ? weight & (uint64_t)(int32_t)local.mask[i] : weight;
        return;
    }
    if (summary.max - summary.min >= FEW_VALUES) {
        fill_from_narrow(tally, column, weight, masked);
        return;
    }
    for (int64_t value = summary.min; value < summary.max; value++) {
        uint32_t wanted = (uint32_t)(value - local.bias), count = 0;
        for (uint32_t i = 0; i < local.count; i++)
            count -=
                (local.low[i] == wanted ? UINT32_MAX : 0) & (masked ? local.mask[i] : UINT32_MAX);
        *bk_rng_bin(tally, value >> shift) += count * weight;
        summary.count -= count;
    }
    *bk_rng_bin(tally, summary.max >> shift) += summary.count * weight;
}

RNG_FOR_ANY_PROCESSOR void add_column(RngTally *tally, const RngColumn *column,
                                      const RngBatch *batch, bool masked) {
    Summary summary =
        column->high ? summarise_wide(column, masked) : summarise_narrow(column, masked);
    if (!summary.count)
        return;
    if (summary.min <= tally->min)
        note_extreme(&tally->min_at, summary.min < tally->min, column, batch, summary.min);
    if (summary.max >= tally->max)
        note_extreme(&tally->max_at, summary.max > tally->max, column, batch, summary.max);
    if (summary.min < tally->min || summary.max > tally->max)
        widen(tally, summary.min, summary.max);
    if (tally->bins)
        fill_bins(tally, column, summary, batch->weight, masked);
    tally->count += summary.count * batch->weight;
    tally->sum += summary.sum * batch->weight;
}

static RNG_AVX2 void add_with_avx2(RngTally *tally, const RngColumn *column,
                                   const RngBatch *batch) {
    column->mask ? add_column(tally, column, batch, true) : add_column(tally, column, batch, false);
}

static void add_portably(RngTally *tally, const RngColumn *column, const RngBatch *batch) {
    column->mask ? add_column(tally, column, batch, true) : add_column(tally, column, batch, false);
}

void bk_rng_tally_column(RngTally *tally, const RngColumn *column, const RngBatch *batch,
                         bool avx2) {
    for (uint32_t at = 0; at < column->count; at += MAX_COLUMN) {
        RngColumn part = {
            MIN(column->count - at, MAX_COLUMN),     column->low + at,
            column->high ? column->high + at : NULL, column->bias,
            column->mask ? column->mask + at : NULL, column->lanes ? column->lanes + at : NULL};
        (avx2 ? add_with_avx2 : add_portably)(tally, &part, batch);
    }
}
