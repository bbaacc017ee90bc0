/* LZSS as a bit stream, high bit first, over a ring of 8192 bytes that is written from index 1:
 * `1` and a byte, or `0`, a 13-bit ring index and a 4-bit length less 3. Index 0 ends it. */
#pragma once

#include "base/data.h"

enum {
    BK_LZSS_RING = 8192,
    BK_LZSS_MIN_MATCH = 3,
    BK_LZSS_MAX_MATCH = 18,
    BK_LZSS_LITERAL_BITS = 9,
    BK_LZSS_MATCH_BITS = 18,
    BK_LZSS_END_BITS = 14,
};

BkData *bk_lzss_pack(BkSpan plain);
/* NULL unless the end mark comes exactly after `size` bytes. */
BkData *bk_lzss_unpack(BkSpan packed, uint64_t size);
/* Unpacks the first `size` bytes only. False if the stream ends sooner. */
bool bk_lzss_peek(BkSpan packed, uint8_t *out, size_t size);
