#include "codec/tileset.h"

enum { MAX_SETS = 1 << 16 };

const BkKey bk_colouring_keys[] = {
    {"palette", BK_KEY_TEXT, BK_MANY,
     "the path of a `palette` node, or a list such as `[0x000000, 0xFF8000]`"},
    {"lookup", BK_KEY_TEXT, 0, "the path of a `lookup` node, which picks each pen's colour"},
    {"base", BK_KEY_NUMBER, 0, "added to every palette index", .limits = {0, MAX_SETS}},
    {"banks", BK_KEY_NUMBER, 0, "how many palette banks there are; sets count on through them",
     .limits = {1, 256}},
    {"bank_size", BK_KEY_NUMBER, 0, "what each bank adds to the index", .limits = {1, MAX_SETS}},
    {"clear_pen", BK_KEY_NUMBER, 0, "the pen that is transparent", .limits = {0, 255}},
    {"clear_lookup", BK_KEY_NUMBER, 0, "the lookup value that is transparent, whatever the pen",
     .limits = {0, 255}},
    {},
};

BkTileset *bk_tileset_decode(const BkLayout *layout, BkSpan bytes, size_t count, BkPlace place,
                             BkDiag *diag) {
    size_t present = bk_layout_count(layout, bytes.size), wanted = MAX(count, 1);
    if (present < wanted) {
        bk_error(diag, place, "wanted %zu bytes for %zu tile%s of this layout, found %zu",
                 bk_layout_size(layout, wanted), wanted, wanted == 1 ? "" : "s", bytes.size);
        return NULL;
    }
    count = count ? count : present;
    if (count > BK_MAX_PICTURE_PIXELS / bk_layout_area(layout)) {
        bk_error(diag, place, "%zu tiles have more than the %d pixels of one picture; take fewer",
                 count, BK_MAX_PICTURE_PIXELS);
        return NULL;
    }
    BkTileset *tiles = g_new0(BkTileset, 1);
    tiles->layout = *layout;
    tiles->count = count;
    tiles->size = bytes.size;
    tiles->pens = bk_layout_decode(layout, bytes, count);
    bk_tileset_colour(tiles, NULL, NULL, (BkSpan){}, NULL);
    return tiles;
}

void bk_tileset_free(BkTileset *tiles) {
    if (!tiles)
        return;
    g_free(tiles->pens);
    g_free(tiles->colouring.colours);
    g_free(tiles);
}

static BkColour pen_colour(const BkColouring *colouring, const BkYaml *options,
                           const GArray *palette, BkSpan lookup, uint32_t index) {
    uint32_t bank_pens = colouring->bank_sets * colouring->pens;
    uint32_t pen = index % colouring->pens, grey = pen * 255 / (colouring->pens - 1);
    int64_t value = lookup.size ? lookup.data[index % bank_pens] : index % bank_pens;
    int64_t entry = bk_yaml_int(options, "base", 0) + value +
                    index / bank_pens * bk_yaml_int(options, "bank_size", 0);
    BkColour colour =
        palette ? g_array_index(palette, BkColour, entry % palette->len) : bk_rgb(grey, grey, grey);
    bool clear = pen == bk_yaml_int(options, "clear_pen", -1) ||
                 (lookup.size && value == bk_yaml_int(options, "clear_lookup", -1));
    return clear ? colour & BK_RGB_MASK : colour;
}

bool bk_tileset_colour(BkTileset *tiles, const BkYaml *options, const GArray *palette,
                       BkSpan lookup, BkDiag *diag) {
    uint32_t pens = 1U << tiles->layout.depth;
    int64_t entries = pens, banks = palette ? bk_yaml_int(options, "banks", 1) : 1;
    if (lookup.size)
        entries = (int64_t)lookup.size;
    else if (palette)
        entries = bk_yaml_int(options, "bank_size", palette->len - bk_yaml_int(options, "base", 0));
    if (entries < pens || entries / pens * banks > MAX_SETS || (palette && !palette->len))
        return bk_error(diag, options ? options->place : bk_at(NULL),
                        "these tiles want 1 to %d sets of %" PRIu32 " colours, found %" PRId64
                        " colours; check the palette and the layout",
                        MAX_SETS, pens, entries * banks);
    BkColouring *colouring = &tiles->colouring;
    g_free(colouring->colours);
    *colouring = (BkColouring){.pens = pens,
                               .bank_sets = (uint32_t)(entries / pens),
                               .sets = (uint32_t)(entries / pens * banks),
                               .invented = !palette};
    colouring->colours = g_new(BkColour, (size_t)colouring->sets * pens);
    for (uint32_t i = 0; i < colouring->sets * pens; i++)
        colouring->colours[i] = pen_colour(colouring, options, palette, lookup, i);
    return true;
}
