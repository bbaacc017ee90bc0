#include "base/diff.h"

#include <string.h>

/* Patience diff: items that occur once on each side anchor the alignment, and what lies between
 * anchors is aligned again. Stretches with no anchor get an exact search if they are small. */

enum { MAX_TABLE_CELLS = 1 << 22, MAX_DEPTH = 32 };

BkInterner *bk_interner_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

uint32_t bk_intern(BkInterner *interner, const char *text) {
    void *found;
    if (g_hash_table_lookup_extended(interner, text, NULL, &found))
        return GPOINTER_TO_UINT(found);
    uint32_t id = g_hash_table_size(interner);
    g_hash_table_insert(interner, g_strdup(text), GUINT_TO_POINTER(id));
    return id;
}

typedef struct Tally {
    uint32_t in_a, in_b, position_in_b;
} Tally;

typedef struct Aligner {
    const uint32_t *a, *b;
    uint32_t *partners;
    Tally *tallies; /* by id; all zero between uses */
} Aligner;

/* Half-open on both sides. */
typedef struct Window {
    uint32_t a_start, a_end, b_start, b_end;
} Window;

typedef struct Anchor {
    uint32_t a, b, previous;
} Anchor;

static void align_exactly(Aligner *aligner, Window window) {
    size_t rows = window.a_end - window.a_start, columns = window.b_end - window.b_start;
    if (rows * columns > MAX_TABLE_CELLS)
        return;
    const uint32_t *a = aligner->a + window.a_start, *b = aligner->b + window.b_start;
    size_t stride = columns + 1;
    g_autofree uint16_t *common = g_new0(uint16_t, (rows + 1) * stride);
    for (size_t i = rows; i-- > 0;) {
        for (size_t j = columns; j-- > 0;) {
            uint16_t *cell = &common[i * stride + j];
            *cell = (uint16_t)(a[i] == b[j] ? cell[stride + 1] + 1 : MAX(cell[1], cell[stride]));
        }
    }
    for (uint32_t i = 0, j = 0; i < rows && j < columns;) {
        if (a[i] == b[j])
            aligner->partners[window.a_start + i++] = window.b_start + j++;
        else if (common[(i + 1) * stride + j] >= common[i * stride + j + 1])
            i++;
        else
            j++;
    }
}

static GArray *unique_pairs(Aligner *aligner, Window window) {
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(Anchor));
    for (uint32_t i = window.a_start; i < window.a_end; i++)
        aligner->tallies[aligner->a[i]].in_a++;
    for (uint32_t j = window.b_start; j < window.b_end; j++) {
        aligner->tallies[aligner->b[j]].in_b++;
        aligner->tallies[aligner->b[j]].position_in_b = j;
    }
    for (uint32_t i = window.a_start; i < window.a_end; i++) {
        Tally *tally = &aligner->tallies[aligner->a[i]];
        if (tally->in_a == 1 && tally->in_b == 1)
            g_array_append_val(pairs, ((Anchor){i, tally->position_in_b, BK_UNMATCHED}));
        *tally = (Tally){};
    }
    for (uint32_t j = window.b_start; j < window.b_end; j++)
        aligner->tallies[aligner->b[j]] = (Tally){};
    return pairs;
}

/* Chains the longest run of pairs that ascends on both sides, and returns its last. */
static uint32_t chain_longest_run(Anchor *pairs, uint32_t count) {
    g_autofree uint32_t *tails = g_new(uint32_t, count);
    uint32_t length = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t low = 0, high = length;
        while (low < high) {
            uint32_t middle = (low + high) / 2;
            if (pairs[tails[middle]].b < pairs[i].b)
                low = middle + 1;
            else
                high = middle;
        }
        pairs[i].previous = low ? tails[low - 1] : BK_UNMATCHED;
        tails[low] = i;
        length = MAX(length, low + 1);
    }
    return tails[length - 1];
}

static void align(Aligner *aligner, Window w, uint32_t depth) {
    while (w.a_start < w.a_end && w.b_start < w.b_end &&
           aligner->a[w.a_start] == aligner->b[w.b_start])
        aligner->partners[w.a_start++] = w.b_start++;
    while (w.a_start < w.a_end && w.b_start < w.b_end &&
           aligner->a[w.a_end - 1] == aligner->b[w.b_end - 1])
        aligner->partners[--w.a_end] = --w.b_end;
    if (w.a_start == w.a_end || w.b_start == w.b_end)
        return;
    g_autoptr(GArray) pairs = unique_pairs(aligner, w);
    if (pairs->len == 0 || depth == MAX_DEPTH) {
        align_exactly(aligner, w);
        return;
    }
    Anchor *anchors = &g_array_index(pairs, Anchor, 0);
    for (uint32_t i = chain_longest_run(anchors, pairs->len); i != BK_UNMATCHED;
         i = anchors[i].previous) {
        aligner->partners[anchors[i].a] = anchors[i].b;
        align(aligner, (Window){anchors[i].a + 1, w.a_end, anchors[i].b + 1, w.b_end}, depth + 1);
        w.a_end = anchors[i].a;
        w.b_end = anchors[i].b;
    }
    align(aligner, w, depth + 1);
}

static uint32_t highest_id(const GArray *ids) {
    uint32_t highest = 0;
    for (guint i = 0; i < ids->len; i++)
        highest = MAX(highest, g_array_index(ids, uint32_t, i));
    return highest;
}

uint32_t *bk_diff(const GArray *a, const GArray *b) {
    uint32_t highest = MAX(highest_id(a), highest_id(b));
    g_autofree Tally *tallies = g_new0(Tally, (size_t)highest + 1);
    uint32_t *partners = g_new(uint32_t, a->len + 1);
    memset(partners, 0xFF, (a->len + 1) * sizeof *partners);
    Aligner aligner = {(const void *)a->data, (const void *)b->data, partners, tallies};
    align(&aligner, (Window){0, a->len, 0, b->len}, 0);
    return partners;
}
