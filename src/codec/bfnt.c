/* BFNT, master.lib's fonts and sprites: a header, records, a palette and packed patterns. */
#include "codec/bitmap.h"

enum { DEPTH_AT = 5, WIDTH_AT = 8, FIRST_CODE_AT = 12, RECORDS_SIZE_AT = 28, HEAD_SIZE = 32 };
enum { HAS_PALETTE = 0x80, SPRITE_DEPTH = 4, MAX_DEPTH = 8 };
enum { TRANSPARENT_RECORD = 0x10, TRANSPARENT_RECORD_SIZE = 6, SMALLEST_RECORD = 3 };

static uint32_t word_at(const BkBitmap *bitmap, size_t at) {
    return (uint32_t)bk_load(bitmap->file.data + at, 2, BK_LITTLE);
}

static uint32_t stored_bits(const BkBitmap *bitmap) {
    return bitmap->depth <= 2 ? bitmap->depth : bitmap->depth <= 4 ? 4 : 8;
}

static bool read_head(BkBitmap *bitmap) {
    if (bitmap->file.size < HEAD_SIZE || !bk_span_starts(bitmap->file, bk_span_of_text("BFNT\x1A")))
        return false;
    uint32_t last_code = word_at(bitmap, FIRST_CODE_AT + 2);
    bitmap->depth = (bitmap->file.data[DEPTH_AT] & (HAS_PALETTE - 1U)) + 1;
    bitmap->width = word_at(bitmap, WIDTH_AT);
    bitmap->height = word_at(bitmap, WIDTH_AT + 2);
    bitmap->first_code = word_at(bitmap, FIRST_CODE_AT);
    bitmap->count = last_code < bitmap->first_code ? 0 : last_code - bitmap->first_code + 1;
    return true;
}

/* Each record ends with the size of the next. master.lib draws sprites without their pen 0,
 * unless a record names another. */
static uint64_t find_transparent_pen(const BkBitmap *bitmap) {
    size_t at = HEAD_SIZE, end = HEAD_SIZE + word_at(bitmap, RECORDS_SIZE_AT);
    for (size_t size; (size = word_at(bitmap, at - 2)) >= SMALLEST_RECORD && at + size <= end;
         at += size)
        if (bitmap->file.data[at] == TRANSPARENT_RECORD && size >= TRANSPARENT_RECORD_SIZE)
            return bk_load(bitmap->file.data + at + 1, 3, BK_BIG);
    return bitmap->depth == SPRITE_DEPTH ? 0 : bitmap->pens;
}

static void read_colours(BkBitmap *bitmap) {
    bk_bitmap_colour_grey(bitmap);
    for (uint32_t pen = 0; bitmap->palette_at && pen < bitmap->pens; pen++) {
        const uint8_t *stored = bitmap->file.data + bitmap->palette_at + pen * 3;
        bitmap->colours[pen] = bk_rgb(stored[1], stored[2], stored[0]);
    }
    uint64_t transparent = find_transparent_pen(bitmap);
    if (transparent < bitmap->pens)
        bitmap->colours[transparent] &= BK_RGB_MASK;
}

static bool has_spare_bits_set(const BkBitmap *bitmap) {
    uint32_t spare = (1U << stored_bits(bitmap)) - bitmap->pens;
    if (stored_bits(bitmap) == 4)
        spare |= spare << 4;
    for (size_t at = bitmap->pixels_at; spare && at < bitmap->pixels_end; at++)
        if (bitmap->file.data[at] & spare)
            return true;
    return false;
}

static const char *check(BkBitmap *bitmap) {
    if (bitmap->depth > MAX_DEPTH)
        return "it has more than 8 bits a pixel, whose meaning is unknown";
    if (bk_bitmap_area(bitmap) == 0)
        return "it has no pixels";
    if (bitmap->width * stored_bits(bitmap) % 8)
        return "its rows do not fill whole bytes, and their padding is unknown";
    bitmap->pens = 1U << bitmap->depth;
    bitmap->pixels_at = HEAD_SIZE + word_at(bitmap, RECORDS_SIZE_AT);
    if (bitmap->file.data[DEPTH_AT] & HAS_PALETTE) {
        bitmap->palette_at = bitmap->pixels_at;
        bitmap->pixels_at += bitmap->pens * 3;
    }
    uint64_t size =
        (uint64_t)bitmap->width * stored_bits(bitmap) / 8 * bitmap->height * bitmap->count;
    if (!bk_span_holds(bitmap->file, bitmap->pixels_at, size))
        return "it ends before its last pattern";
    bitmap->pixels_end = bitmap->pixels_at + size;
    read_colours(bitmap);
    return has_spare_bits_set(bitmap) ? "a pixel lies outside its colours" : NULL;
}

static uint8_t *unpack(const BkBitmap *bitmap) {
    uint32_t bits = stored_bits(bitmap);
    uint8_t *pens = g_malloc(bk_bitmap_area(bitmap)), *pen = pens;
    for (size_t at = bitmap->pixels_at; at < bitmap->pixels_end; at++)
        for (uint32_t shift = 8; shift; shift -= bits)
            *pen++ =
                (uint8_t)((uint32_t)bitmap->file.data[at] >> (shift - bits) & (bitmap->pens - 1));
    return pens;
}

static BkData *pack(const BkBitmap *bitmap, const uint8_t *pens) {
    uint8_t *file = g_memdup2(bitmap->file.data, bitmap->file.size);
    for (uint32_t pen = 0; bitmap->palette_at && pen < bitmap->pens; pen++) {
        BkColour colour = bitmap->colours[pen];
        file[bitmap->palette_at + pen * 3] = (uint8_t)colour;
        bk_store(file + bitmap->palette_at + pen * 3 + 1, 2, BK_BIG, colour >> 8);
    }
    uint32_t bits = stored_bits(bitmap);
    for (size_t at = bitmap->pixels_at; at < bitmap->pixels_end; at++) {
        uint32_t byte = 0;
        for (uint32_t filled = 0; filled < 8; filled += bits)
            byte = byte << bits | *pens++;
        file[at] = (uint8_t)byte;
    }
    return bk_data_take(file, bitmap->file.size);
}

const BkBitmapFormat bk_bitmap_bfnt = {"BFNT", read_head, check, unpack, pack};
