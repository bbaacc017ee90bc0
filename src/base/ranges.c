#include "base/ranges.h"

#include "base/order.h"

BkRanges *bk_ranges_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(BkRange));
}

static int64_t last_of(const void *range) {
    return ((const BkRange *)range)->last;
}

/* The index of the first range that ends at or after `value`. */
static guint first_reaching(const BkRanges *set, int64_t value) {
    return bk_first_at_least(set, sizeof(BkRange), last_of, value);
}

/* Replaces the ranges from `start` to before `end`, moving the rest only if their number changes.
 */
static void splice(BkRanges *set, guint start, guint end, const BkRange *ranges, guint count) {
    guint reused = MIN(end - start, count);
    for (guint i = 0; i < reused; i++)
        g_array_index(set, BkRange, start + i) = ranges[i];
    if (count > reused)
        g_array_insert_vals(set, end, ranges + reused, count - reused);
    else if (end - start > reused)
        g_array_remove_range(set, start + reused, end - start - reused);
}

void bk_ranges_add(BkRanges *set, BkRange range) {
    if (range.first > range.last)
        return;
    guint start = first_reaching(set, range.first - 1), end = start;
    for (; end < set->len && bk_ranges_at(set, end).first - 1 <= range.last; end++) {
        range.first = MIN(range.first, bk_ranges_at(set, end).first);
        range.last = MAX(range.last, bk_ranges_at(set, end).last);
    }
    splice(set, start, end, &range, 1);
}

void bk_ranges_remove(BkRanges *set, BkRange range) {
    guint start = first_reaching(set, range.first), end = start;
    while (end < set->len && bk_ranges_at(set, end).first <= range.last)
        end++;
    if (range.first > range.last || end == start)
        return;
    BkRange whole = {bk_ranges_at(set, start).first, bk_ranges_at(set, end - 1).last}, rest[2];
    guint count = 0;
    if (whole.first < range.first)
        rest[count++] = (BkRange){whole.first, range.first - 1};
    if (whole.last > range.last)
        rest[count++] = (BkRange){range.last + 1, whole.last};
    splice(set, start, end, rest, count);
}

void bk_ranges_add_all(BkRanges *set, const BkRanges *other) {
    for (guint i = 0; i < other->len; i++)
        bk_ranges_add(set, bk_ranges_at(other, i));
}

void bk_ranges_remove_all(BkRanges *set, const BkRanges *other) {
    for (guint i = 0; i < other->len; i++)
        bk_ranges_remove(set, bk_ranges_at(other, i));
}

const BkRange *bk_ranges_find(const BkRanges *set, BkRange range) {
    guint index = first_reaching(set, range.first);
    if (range.first > range.last || index == set->len ||
        bk_ranges_at(set, index).first > range.last)
        return NULL;
    return &g_array_index(set, BkRange, index);
}

int64_t bk_ranges_total(const BkRanges *set) {
    int64_t total = 0;
    for (guint i = 0; i < set->len; i++)
        total += bk_range_size(bk_ranges_at(set, i));
    return total;
}
