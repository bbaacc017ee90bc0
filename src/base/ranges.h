/* Sets of integers, kept as a sorted GArray of BkRange that neither overlap nor touch. */
#pragma once

#include "bunkai/base.h"

#include <glib.h>

typedef GArray BkRanges;

static inline BkRange bk_range_sized(int64_t first, int64_t size) {
    return (BkRange){first, first + size - 1};
}

static inline int64_t bk_range_size(BkRange range) {
    return range.last - range.first + 1;
}

static inline bool bk_range_holds(BkRange range, int64_t value) {
    return range.first <= value && value <= range.last;
}

static inline BkRange bk_ranges_at(const BkRanges *set, size_t index) {
    return g_array_index(set, BkRange, index);
}

BkRanges *bk_ranges_new(void);
/* Empty ranges are ignored. */
void bk_ranges_add(BkRanges *set, BkRange range);
void bk_ranges_remove(BkRanges *set, BkRange range);
void bk_ranges_add_all(BkRanges *set, const BkRanges *other);
void bk_ranges_remove_all(BkRanges *set, const BkRanges *other);
/* The first member range that shares a value with `range`, or NULL. */
const BkRange *bk_ranges_find(const BkRanges *set, BkRange range);
int64_t bk_ranges_total(const BkRanges *set);

static inline bool bk_ranges_hold(const BkRanges *set, int64_t value) {
    return bk_ranges_find(set, (BkRange){value, value}) != NULL;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkRanges, g_array_unref)
