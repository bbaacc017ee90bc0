/* Files that hold pictures and say their own size: BFNT, PI and CDG. */
#pragma once

#include "base/data.h"
#include "files/picture.h"

typedef struct BkBitmapFormat BkBitmapFormat;

/* `count` pictures of one size. Their pixels are kept apart, as one pen a byte in rows from the
 * top, so that a game's many pictures need not all be in memory. */
typedef struct BkBitmap {
    const BkBitmapFormat *format;
    BkSpan file;
    uint32_t width, height, count;
    uint32_t first_code; /* the number of the first picture */
    uint32_t depth;      /* bits of colour in a pixel */
    uint32_t pens;
    BkColour colours[BK_MAX_PALETTE]; /* a transparent pen has alpha 0 */
    size_t palette_at;                /* in the file; 0 if it stores none */
    size_t pixels_at, pixels_end;
} BkBitmap;

struct BkBitmapFormat {
    const char *name;
    /* Fills `bitmap` from the header of its file. Cheap; false if that is of another format. */
    bool (*read_head)(BkBitmap *bitmap);
    /* Sets `pixels_end`. Returns NULL, or what is wrong. */
    const char *(*check)(BkBitmap *bitmap);
    /* Of a checked bitmap. Owned. */
    uint8_t *(*unpack)(const BkBitmap *bitmap);
    /* The file with these pixels and the bitmap's colours. Unknown bytes are carried over. */
    BkData *(*pack)(const BkBitmap *bitmap, const uint8_t *pens);
};

extern const BkBitmapFormat bk_bitmap_bfnt, bk_bitmap_pi, bk_bitmap_cdg;

static inline bool bk_bitmap_read_head(BkBitmap *bitmap, const BkBitmapFormat *format,
                                       BkSpan file) {
    *bitmap = (BkBitmap){.format = format, .file = file};
    return format->read_head(bitmap);
}

static inline size_t bk_bitmap_area(const BkBitmap *bitmap) {
    return (size_t)bitmap->width * bitmap->height * bitmap->count;
}

/* For a file without a palette. */
static inline void bk_bitmap_colour_grey(BkBitmap *bitmap) {
    for (uint32_t pen = 0; pen < bitmap->pens; pen++) {
        uint32_t grey = pen * 255 / (bitmap->pens - 1);
        bitmap->colours[pen] = bk_rgb(grey, grey, grey);
    }
}
