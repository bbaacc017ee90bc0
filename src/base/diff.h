/* Aligning and merging sequences of small integers, such as interned lines. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Gives each distinct text a number, counting from 0. */
typedef GHashTable BkInterner;
BkInterner *bk_interner_new(void);
uint32_t bk_intern(BkInterner *interner, const char *text);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkInterner, g_hash_table_unref)

constexpr uint32_t BK_UNMATCHED = UINT32_MAX;

/* For each item of `a`, the index of its partner in `b` or BK_UNMATCHED; partners ascend.
 * Both are arrays of uint32_t from one interner. Owned. */
uint32_t *bk_diff(const GArray *a, const GArray *b);

typedef enum BkSide { BK_BASE, BK_MINE, BK_THEIRS } BkSide;

typedef struct BkPick {
    BkSide side; /* never BK_BASE: what neither changed is picked from BK_MINE */
    uint32_t index;
} BkPick;

/* Merges `sides` (indexed by BkSide) into an owned array of BkPick, or NULL where both changed the
 * same items differently. Changes to neighbouring items do not conflict. With `stack_insertions`
 * nor do different insertions at one point: mine come first. */
GArray *bk_merge(GArray *const sides[3], bool stack_insertions);

/* The same, line by line. Owned, or NULL on a conflict. */
char *bk_merge_lines(const char *base, const char *mine, const char *theirs);
