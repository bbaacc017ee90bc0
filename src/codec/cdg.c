/* CDG and CD2: pictures as a mask and four bit planes, with rows from the bottom. There is no
 * signature, but the header states its size three times over. */
#include "codec/bitmap.h"

enum { COUNT_AT = 10, LAYOUT_AT = 11, HEAD_SIZE = 16, SCREEN_ROW = 80 };
enum { COLOURS_ONLY = 0, MASK_ONLY = 2, COLOUR_PLANES = 4, MASKED_PEN = 16 };

constexpr uint32_t MASKED_COLOUR = 0x00FF00FF;

static uint32_t word(const BkBitmap *bitmap, size_t index) {
    return (uint32_t)bk_load(bitmap->file.data + 2 * index, 2, BK_LITTLE);
}

static size_t plane_size(const BkBitmap *bitmap) {
    return (size_t)bitmap->width * bitmap->height / 8;
}

/* TH03 has a mask whatever the layout byte says, so the file's size decides. */
static size_t planes_of(const BkBitmap *bitmap) {
    return (bitmap->file.size - HEAD_SIZE) / bitmap->count / plane_size(bitmap);
}

static bool read_head(BkBitmap *bitmap) {
    if (bitmap->file.size <= HEAD_SIZE)
        return false;
    bitmap->width = word(bitmap, 1);
    bitmap->height = word(bitmap, 2);
    bitmap->count = MAX(bitmap->file.data[COUNT_AT], 1);
    if (!word(bitmap, 0) || word(bitmap, 0) != plane_size(bitmap) ||
        word(bitmap, 3) != SCREEN_ROW * (bitmap->height - 1) ||
        word(bitmap, 4) * 32 != bitmap->width)
        return false;
    size_t planes = planes_of(bitmap);
    uint8_t layout = bitmap->file.data[LAYOUT_AT];
    return HEAD_SIZE + planes * plane_size(bitmap) * bitmap->count == bitmap->file.size &&
           (planes == COLOUR_PLANES + 1 || (planes == COLOUR_PLANES && layout == COLOURS_ONLY) ||
            (planes == 1 && layout == MASK_ONLY));
}

static const char *check(BkBitmap *bitmap) {
    size_t planes = planes_of(bitmap);
    bitmap->depth = planes == 1 ? 1 : COLOUR_PLANES;
    bitmap->pens = 1U << bitmap->depth;
    bitmap->pixels_at = HEAD_SIZE;
    bitmap->pixels_end = bitmap->file.size;
    bk_bitmap_colour_grey(bitmap);
    if (planes == 1)
        bitmap->colours[0] &= BK_RGB_MASK;
    if (planes > COLOUR_PLANES)
        bitmap->colours[bitmap->pens++] = MASKED_COLOUR;
    return NULL;
}

/* The offset of the byte that holds a pixel in its picture's first plane. */
static size_t offset_of(const BkBitmap *bitmap, size_t pixel) {
    size_t row = pixel / bitmap->width, picture = row / bitmap->height;
    return HEAD_SIZE + picture * planes_of(bitmap) * plane_size(bitmap) +
           ((bitmap->height - 1 - row % bitmap->height) * bitmap->width + pixel % bitmap->width) /
               8;
}

static uint8_t *unpack(const BkBitmap *bitmap) {
    size_t size = plane_size(bitmap), area = bk_bitmap_area(bitmap);
    bool masked = bitmap->pens > MASKED_PEN;
    uint8_t *pens = g_malloc0(area);
    for (size_t row = 0; row < area; row += bitmap->width) {
        const uint8_t *first = bitmap->file.data + offset_of(bitmap, row);
        for (uint32_t plane = 0; plane < bitmap->depth; plane++) {
            const uint8_t *bits = first + (plane + masked) * size;
            for (size_t x = 0; x < bitmap->width; x++)
                pens[row + x] |= (uint8_t)((bits[x / 8] >> (7 - x % 8) & 1) << plane);
        }
        for (size_t x = 0; masked && x < bitmap->width; x++)
            if (!(first[x / 8] & 0x80 >> x % 8))
                pens[row + x] = MASKED_PEN;
    }
    return pens;
}

static uint8_t gather_bit(const uint8_t *pens, uint32_t bit) {
    uint32_t byte = 0;
    for (size_t x = 0; x < 8; x++)
        byte = byte << 1 | ((uint32_t)pens[x] >> bit & 1);
    return (uint8_t)byte;
}

/* The game ORs the planes in, so a newly masked pixel gets colour 0. One that was masked already
 * keeps whatever it had. */
static BkData *pack(const BkBitmap *bitmap, const uint8_t *pens) {
    size_t size = plane_size(bitmap), area = bk_bitmap_area(bitmap);
    bool masked = bitmap->pens > MASKED_PEN;
    uint8_t *file = g_memdup2(bitmap->file.data, bitmap->file.size);
    for (size_t pixel = 0; pixel < area; pixel += 8) {
        uint8_t *first = file + offset_of(bitmap, pixel);
        uint8_t hidden = gather_bit(pens + pixel, COLOUR_PLANES), kept = hidden & (uint8_t)~*first;
        for (uint32_t plane = 0; plane < bitmap->depth; plane++) {
            uint8_t *bits = first + (plane + masked) * size;
            *bits = (*bits & kept) | gather_bit(pens + pixel, plane);
        }
        if (masked)
            *first = (uint8_t)~hidden;
    }
    return bk_data_take(file, bitmap->file.size);
}

const BkBitmapFormat bk_bitmap_cdg = {"CDG", read_head, check, unpack, pack};
