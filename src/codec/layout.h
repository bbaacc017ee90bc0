/* Where the bits of a tile lie. Bit 0 is the top bit of byte 0, and the bit of a pixel is at
 * tile * stride + plane + x + y. A decoded tile is one pen a byte, in rows from the top. */
#pragma once

#include "base/bytes.h"
#include "codec/presets.h"

enum { BK_MAX_PLANES = 8, BK_MAX_TILE_SIDE = 1024 };

typedef struct BkLayout {
    uint32_t width, height, depth, stride;
    uint32_t planes[BK_MAX_PLANES]; /* most significant first */
    /* The data is cut into `shares` equal parts, and a plane counts from the start of its own. */
    uint32_t shares, plane_shares[BK_MAX_PLANES];
    uint32_t x[BK_MAX_TILE_SIDE], y[BK_MAX_TILE_SIDE];
} BkLayout;

extern const BkKey bk_layout_keys[];
extern const BkPresets bk_layout_presets;

/* `spec` is a description, or the name of a preset. */
bool bk_layout_read(const BkYaml *spec, BkLayout *layout, BkDiag *diag);

static inline size_t bk_layout_area(const BkLayout *layout) {
    return (size_t)layout->width * layout->height;
}

/* How many whole tiles `size` bytes hold. */
size_t bk_layout_count(const BkLayout *layout, size_t size);
/* How many bytes `count` tiles need. */
size_t bk_layout_size(const BkLayout *layout, size_t count);

/* Owned: the first `count` tiles, which must be there. */
uint8_t *bk_layout_decode(const BkLayout *layout, BkSpan bytes, size_t count);
/* Stores every bit of `count` tiles, and leaves the other bits alone. */
void bk_layout_encode(const BkLayout *layout, const uint8_t *pens, size_t count, uint8_t *bytes,
                      size_t size);
