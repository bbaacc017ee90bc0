/* Prints the bytes of LZSS that the files take if every match is the longest there is. */
#include "codec/lzss.h"

#include <stdio.h>

enum { WINDOW = BK_LZSS_RING - BK_LZSS_MAX_MATCH, PAIRS = 1 << 16 };

/* `older` links each position to the last one with the same two bytes; positions count from 1. */
static size_t longest_match(BkSpan data, const size_t *older, size_t at) {
    size_t best = 0, limit = MIN(BK_LZSS_MAX_MATCH, data.size - at);
    for (size_t from = older[at]; from && at - (from - 1) <= WINDOW && best < limit;
         from = older[from - 1]) {
        size_t length = 0;
        while (from % BK_LZSS_RING && length < limit &&
               data.data[from - 1 + length] == data.data[at + length])
            length++;
        best = MAX(best, length);
    }
    return best;
}

static size_t greedy_size(BkSpan data) {
    g_autofree size_t *older = g_new0(size_t, data.size);
    g_autofree size_t *newest = g_new0(size_t, PAIRS);
    for (size_t at = 0; at + 1 < data.size; at++) {
        size_t *slot = &newest[bk_load(data.data + at, 2, BK_LITTLE)];
        older[at] = *slot;
        *slot = at + 1;
    }
    size_t bits = BK_LZSS_MATCH_BITS;
    for (size_t at = 0, length; at < data.size; at += length < BK_LZSS_MIN_MATCH ? 1 : length) {
        length = longest_match(data, older, at);
        bits += length < BK_LZSS_MIN_MATCH ? BK_LZSS_LITERAL_BITS : BK_LZSS_MATCH_BITS;
    }
    return (bits + 7) / 8;
}

int main(int count, char **paths) {
    size_t total = 0;
    for (int i = 1; i < count; i++) {
        g_autofree char *bytes = NULL;
        gsize size;
        if (!g_file_get_contents(paths[i], &bytes, &size, NULL))
            return 1;
        total += greedy_size((BkSpan){(const uint8_t *)bytes, size});
    }
    printf("%zu\n", total);
    return 0;
}
