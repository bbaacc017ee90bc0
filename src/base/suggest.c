#include "base/suggest.h"

#include <glib.h>
#include <string.h>

enum { MAX_WORD = 96, MAX_LISTED = 24 };

/* Edit distance, ignoring case, with a swap of neighbours counted as one slip. */
static size_t distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t rows[3][MAX_WORD + 1];
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i - 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            size_t cost = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
            row[j] = MIN(MIN(above[j], row[j - 1]) + 1, above[j - 1] + cost);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], rows[(i - 2) % 3][j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

const char *bk_nearest(const char *word, const char *const *candidates) {
    size_t length = strlen(word);
    size_t best = MIN(length / 3 + 1, 3) + 1;
    const char *nearest = NULL;
    for (; length <= MAX_WORD && *candidates; candidates++) {
        size_t other = strlen(*candidates);
        if (other > MAX_WORD || MAX(length, other) - MIN(length, other) >= best)
            continue;
        size_t slips = distance(word, length, *candidates, other);
        if (slips < best && slips < MAX(length, other)) {
            best = slips;
            nearest = *candidates;
        }
    }
    return nearest;
}

char *bk_suggest(const char *word, const char *const *candidates) {
    const char *nearest = bk_nearest(word, candidates);
    if (nearest)
        return g_strdup_printf("did you mean '%s'?", nearest);
    GString *text = g_string_new(candidates[0] ? "choose from" : "there is none to choose from");
    for (size_t i = 0; candidates[i] && i <= MAX_LISTED; i++)
        g_string_append_printf(text, "%s %s", i ? "," : "", i < MAX_LISTED ? candidates[i] : "...");
    return g_string_free(text, FALSE);
}
