/* Comparing numbers, and searching what is sorted by one. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* -1, 0 or 1, as a sort wants, for numbers of any one type. Evaluates each twice. */
#define BK_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static inline int bk_compare_uint32(const void *a, const void *b) {
    return BK_ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

static inline int bk_compare_int64(const void *a, const void *b) {
    return BK_ORDER(*(const int64_t *)a, *(const int64_t *)b);
}

/* The index of the first item whose key is `value` or more; else the length. Keys must not fall.
 * Inlined, so that `key_of` is too. */
[[gnu::always_inline]] static inline guint bk_first_at_least(const GArray *items, size_t item_size,
                                                             int64_t (*key_of)(const void *item),
                                                             int64_t value) {
    guint low = 0, high = items->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (key_of(items->data + middle * item_size) < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
