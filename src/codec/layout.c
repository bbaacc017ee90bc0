#include "codec/layout.h"

enum { MAX_OFFSET = 1 << 30, MAX_SHARES = 16 };

const BkKey bk_layout_keys[] = {
    {"planes", BK_KEY_TEXT, BK_REQUIRED | BK_MANY,
     "bit offsets, most significant plane first; `1/2+4` is 4 bits into the data's second half"},
    {"x", BK_KEY_TEXT, BK_REQUIRED | BK_MANY,
     "the bit offset of each column: numbers, and runs such as `0..3` or `7..0`"},
    {"y", BK_KEY_TEXT, BK_REQUIRED | BK_MANY, "likewise of each row, as in `0..112 by 16`"},
    {"stride", BK_KEY_NUMBER, BK_REQUIRED, "bits from one tile to the next",
     .limits = {1, MAX_OFFSET}},
    {"title", BK_KEY_TEXT, 0, "what uses it"},
    {},
};

const BkPresets bk_layout_presets = {"src/codec/layouts.yaml", "layout", bk_layout_keys};

static bool read_shared_plane(const BkYaml *item, BkLayout *layout, BkDiag *diag) {
    g_auto(GStrv) words = g_strsplit_set(item->text, "/+", 3);
    int64_t share = 0, shares = 0, offset = 0;
    if (!bk_parse_number(g_strstrip(words[0]), &share) ||
        !bk_parse_number(g_strstrip(words[1]), &shares) ||
        (words[2] && !bk_parse_number(g_strstrip(words[2]), &offset)) || share < 0 ||
        share >= shares || shares > MAX_SHARES || offset < 0 || offset > MAX_OFFSET ||
        (layout->shares > 1 && layout->shares != shares))
        return bk_error(diag, item->place,
                        "wanted a fraction such as 1/3 or 2/3+4, with one denominator up to %d for "
                        "all planes; found '%s'",
                        MAX_SHARES, item->text);
    layout->shares = (uint32_t)shares;
    layout->plane_shares[layout->depth] = (uint32_t)share;
    layout->planes[layout->depth++] = (uint32_t)offset;
    return true;
}

static bool read_planes(const BkYaml *list, BkLayout *layout, BkDiag *diag) {
    for (size_t i = 0; i < bk_yaml_length(list); i++) {
        const BkYaml *item = bk_yaml_item(list, i);
        uint32_t before = layout->depth, room = BK_MAX_PLANES - before;
        if (!room)
            return bk_error(diag, list->place, "a tile may have %d planes at most", BK_MAX_PLANES);
        if (strchr(item->text, '/'))
            read_shared_plane(item, layout, diag);
        else
            layout->depth +=
                bk_sequence_read(item, MAX_OFFSET, layout->planes + before, room, diag);
        if (layout->depth == before)
            return false;
    }
    return layout->depth || bk_error(diag, list->place, "a tile needs at least one plane");
}

bool bk_layout_read(const BkYaml *spec, BkLayout *layout, BkDiag *diag) {
    g_autoptr(BkArena) arena = bk_arena_new();
    if (!(spec = bk_presets_resolve(&bk_layout_presets, spec, arena, diag)))
        return false;
    *layout = (BkLayout){.stride = (uint32_t)bk_yaml_int(spec, "stride", 1), .shares = 1};
    layout->width =
        bk_sequence_read(bk_yaml_get(spec, "x"), MAX_OFFSET, layout->x, BK_MAX_TILE_SIDE, diag);
    layout->height =
        bk_sequence_read(bk_yaml_get(spec, "y"), MAX_OFFSET, layout->y, BK_MAX_TILE_SIDE, diag);
    return read_planes(bk_yaml_get(spec, "planes"), layout, diag) && layout->width &&
           layout->height;
}

static uint64_t highest(const uint32_t *offsets, uint32_t count) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++)
        found = MAX(found, offsets[i]);
    return found;
}

/* Bits from the start of a tile to just past its last one, within one share. */
static uint64_t reach(const BkLayout *layout) {
    return highest(layout->planes, layout->depth) + highest(layout->x, layout->width) +
           highest(layout->y, layout->height) + 1;
}

size_t bk_layout_count(const BkLayout *layout, size_t size) {
    uint64_t bits = (uint64_t)size / layout->shares * 8;
    return bits < reach(layout) ? 0 : (size_t)((bits - reach(layout)) / layout->stride + 1);
}

size_t bk_layout_size(const BkLayout *layout, size_t count) {
    uint64_t bits = count ? (count - 1) * (uint64_t)layout->stride + reach(layout) : 0;
    return (size_t)((bits + 7) / 8 * layout->shares);
}

/* Eight pixels of a row whose bits are one byte, as on most planar hardware. */
typedef enum ByteOrder { SCATTERED, LEFT_IS_TOP_BIT, LEFT_IS_BOTTOM_BIT } ByteOrder;

static ByteOrder byte_order(const BkLayout *layout) {
    uint32_t all_offsets = layout->stride | layout->width;
    for (uint32_t plane = 0; plane < layout->depth; plane++)
        all_offsets |= layout->planes[plane];
    for (uint32_t y = 0; y < layout->height; y++)
        all_offsets |= layout->y[y];
    uint32_t reversal = layout->x[0] % 8 ? 7 : 0;
    for (uint32_t x = 0; x < layout->width; x++)
        if (layout->x[x] != layout->x[x / 8 * 8] / 8 * 8 + ((x % 8) ^ reversal))
            return SCATTERED;
    return all_offsets % 8 ? SCATTERED : reversal ? LEFT_IS_BOTTOM_BIT : LEFT_IS_TOP_BIT;
}

static uint64_t row_start(const BkLayout *layout, size_t size, size_t row, uint32_t plane) {
    return (uint64_t)(row / layout->height) * layout->stride + layout->y[row % layout->height] +
           layout->planes[plane] +
           (uint64_t)(size / layout->shares) * 8 * layout->plane_shares[plane];
}

constexpr uint64_t LOW_BITS = 0x0101010101010101;
/* Multiplying by this moves bit 7 - n of a byte to the top of byte n, and bit 0 of byte n to bit
 * 7 - n of the top byte. */
constexpr uint64_t DIAGONAL = 0x8040201008040201;

static uint64_t in_pixel_order(uint64_t eight, ByteOrder order) {
    return order == LEFT_IS_TOP_BIT ? GUINT64_TO_LE(eight) : GUINT64_TO_BE(eight);
}

static void decode_row(const BkLayout *layout, ByteOrder order, const uint8_t *bytes,
                       uint64_t start, uint8_t *restrict pens) {
    for (uint32_t x = 0; order != SCATTERED && x < layout->width; x += 8) {
        uint64_t eight, bits = (bytes[(start + layout->x[x]) / 8] * DIAGONAL) >> 7 & LOW_BITS;
        memcpy(&eight, pens + x, sizeof eight);
        eight = eight << 1 | in_pixel_order(bits, order);
        memcpy(pens + x, &eight, sizeof eight);
    }
    for (uint32_t x = 0; order == SCATTERED && x < layout->width; x++) {
        uint64_t bit = start + layout->x[x];
        pens[x] = (uint8_t)(pens[x] << 1 | (bytes[bit / 8] >> (~bit & 7) & 1));
    }
}

uint8_t *bk_layout_decode(const BkLayout *layout, BkSpan bytes, size_t count) {
    g_assert(count <= bk_layout_count(layout, bytes.size));
    uint8_t *pens = g_malloc0_n(count, bk_layout_area(layout));
    ByteOrder order = byte_order(layout);
    for (size_t row = 0; row < count * layout->height; row++)
        for (uint32_t plane = 0; plane < layout->depth; plane++)
            decode_row(layout, order, bytes.data, row_start(layout, bytes.size, row, plane),
                       pens + row * layout->width);
    return pens;
}

static void encode_row(const BkLayout *layout, ByteOrder order, const uint8_t *pens, uint32_t shift,
                       uint64_t start, uint8_t *restrict bytes) {
    for (uint32_t x = 0; order != SCATTERED && x < layout->width; x += 8) {
        uint64_t eight;
        memcpy(&eight, pens + x, sizeof eight);
        uint64_t bits = in_pixel_order(eight, order) >> shift & LOW_BITS;
        bytes[(start + layout->x[x]) / 8] = (uint8_t)((bits * DIAGONAL) >> 56);
    }
    for (uint32_t x = 0; order == SCATTERED && x < layout->width; x++) {
        uint64_t bit = start + layout->x[x];
        uint32_t place = ~bit & 7, value = pens[x] >> shift & 1;
        bytes[bit / 8] = (uint8_t)((bytes[bit / 8] & ~(1U << place)) | value << place);
    }
}

void bk_layout_encode(const BkLayout *layout, const uint8_t *pens, size_t count, uint8_t *bytes,
                      size_t size) {
    g_assert(count <= bk_layout_count(layout, size));
    ByteOrder order = byte_order(layout);
    for (size_t row = 0; row < count * layout->height; row++)
        for (uint32_t plane = 0; plane < layout->depth; plane++)
            encode_row(layout, order, pens + row * layout->width, layout->depth - 1 - plane,
                       row_start(layout, size, row, plane), bytes);
}
