/* Tiles, sprites and fonts, as one PNG sheet. The model is a BkTileset. */
#include "files/png.h"
#include "project/describe.h"
#include "project/graphics.h"
#include "project/kind.h"
#include "project/sheets.h"

static const BkKey set_keys[] = {
    {"tiles", BK_KEY_RANGE, BK_REQUIRED | BK_MANY, "tile numbers"},
    {"set", BK_KEY_NUMBER, BK_REQUIRED, "their colour set", .limits = {0, 0xFFFF}},
    {},
};

static const BkKey keys[] = {
    {"layout", BK_KEY_ANY, BK_REQUIRED, "a name that `bunkai gfx presets` lists, or these keys",
     .keys = bk_layout_keys},
    {"count", BK_KEY_NUMBER, 0, "how many tiles; as many as fit by default",
     .limits = {1, BK_MAX_PICTURE_PIXELS}},
    {"columns", BK_KEY_NUMBER, 0, "tiles in a row of the sheet; 16 by default",
     .limits = {1, 4096}},
    {"rotate", BK_KEY_CHOICE, 0, "degrees clockwise, to show each tile as the player sees it",
     .choices = bk_rotations},
    {"colours", BK_KEY_MAP, 0, "where the colours come from; greys by default",
     .keys = bk_colouring_keys},
    {"set", BK_KEY_NUMBER, 0,
     "the colour set to show tiles in; by default the first whose colours mostly differ",
     .limits = {0, 0xFFFF}},
    {"sets_from", BK_KEY_TEXT, BK_MANY,
     "maps or meta-tiles; a tile is shown in the set that they mostly give it"},
    {"sets", BK_KEY_MAP, BK_MANY, "other sets for some tiles", .keys = set_keys},
    {"by_index", BK_KEY_FLAG, 0, "read an indexed PNG by its indices, even if it was recoloured"},
    {},
};

static void *tiles_decode(BkNode *node, BkDiag *diag) {
    BkPeek self = bk_peek_node(node);
    BkTileset *tiles = bk_tileset_open(&self, diag);
    if (tiles && node->is_part)
        bk_node_claim(node, bk_range_sized(node->at.first, (int64_t)tiles->size));
    return tiles;
}

static void tiles_free(void *model) {
    bk_tileset_free(model);
}

static bool tiles_export(const BkNode *node, BkExport *out, BkDiag *diag) {
    BkPeek self = bk_peek_node(node);
    BkSheet sheet;
    g_autofree uint32_t *sets = bk_sheet_plan(&self, node->model, &sheet, diag);
    g_autoptr(BkPicture) picture = sets ? bk_sheet_draw(&sheet, bk_at(node->path), diag) : NULL;
    return picture && bk_export_file(out, ".png", BK_FILE_BINARY, bk_png_encode(picture), diag);
}

static void *tiles_import(const BkNode *node, BkImport *in, BkDiag *diag) {
    const char *name = bk_import_name(in, ".png");
    BkPeek self = bk_peek_node(node);
    BkSheet sheet;
    g_autofree uint32_t *sets = bk_sheet_plan(&self, node->model, &sheet, diag);
    g_autoptr(BkData) file = sets ? bk_import_data(in, ".png", diag) : NULL;
    g_autoptr(BkPicture) picture = file ? bk_png_decode(bk_data_span(file), name, diag) : NULL;
    uint8_t *pens = picture ? bk_sheet_read(&sheet, picture, name, diag) : NULL;
    if (!pens)
        return NULL;
    BkTileset *tiles = g_memdup2(node->model, sizeof *tiles);
    tiles->pens = pens;
    tiles->colouring = (BkColouring){};
    return tiles;
}

static BkSpan all_pens(const BkTileset *tiles) {
    return (BkSpan){tiles->pens, tiles->count * bk_layout_area(&tiles->layout)};
}

static bool tiles_equal(const void *a, const void *b) {
    return bk_span_equal(all_pens(a), all_pens(b));
}

static bool tiles_encode(const BkNode *node, const void *model, BkEncoder *encoder, BkDiag *diag) {
    const BkTileset *tiles = model;
    BkSpan original = bk_data_span(node->data);
    uint8_t *bytes = g_memdup2(original.data, original.size);
    if (encoder->forced) {
        /* Whatever the encoder then fails to store shows as a difference. */
        g_autofree uint8_t *blank = g_malloc0(all_pens(tiles).size);
        bk_layout_encode(&tiles->layout, blank, tiles->count, bytes, tiles->size);
    }
    bk_layout_encode(&tiles->layout, tiles->pens, tiles->count, bytes, tiles->size);
    return bk_encoder_put(encoder, bk_data_take(bytes, original.size), diag);
}

/* Another view of the same bytes may have been edited too, so only these edits must be there. */
static bool tiles_recheck(const BkNode *node, const void *model, BkEncoder *encoder,
                          [[maybe_unused]] BkDiag *diag) {
    const BkTileset *wanted = model, *original = node->model;
    BkSpan built = bk_data_span(bk_node_output(encoder->host, NULL));
    g_autofree uint8_t *found = bk_layout_decode(
        &wanted->layout, bk_span_cut(built, (size_t)node->at.first, wanted->size), wanted->count);
    bool shared = false;
    for (guint i = 0; node->is_part && i < node->parent->children->len; i++)
        shared |= bk_yaml_flag(bk_node_child(node->parent, i)->options, "overlay", false);
    for (size_t i = 0, size = all_pens(wanted).size; i < size; i++)
        if (found[i] != wanted->pens[i] && (!shared || wanted->pens[i] != original->pens[i]))
            return false;
    return true;
}

static bool tiles_describe(const BkNode *node, BkDescription *out, BkDiag *diag) {
    const BkTileset *tiles = node->model;
    const BkColouring *colouring = &tiles->colouring;
    BkPeek self = bk_peek_node(node);
    BkSheet sheet;
    g_autofree uint32_t *sets = bk_sheet_plan(&self, tiles, &sheet, diag);
    g_autoptr(BkPicture) picture = sets ? bk_sheet_draw(&sheet, bk_at(node->path), diag) : NULL;
    if (!picture)
        return false;
    /* In one set, a sheet's indices are its pens. */
    g_autoptr(BkPicture) pens = bk_sheet_draw(&(BkSheet){tiles, sheet.columns}, bk_at(NULL), NULL);
    BkPoint size = bk_tileset_shown_size(tiles);
    bk_show_fact(out, "Tiles", "%zu of %" PRIu32 " × %" PRIu32, tiles->count, size.x, size.y);
    bk_show_fact(out, "Pens", "%" PRIu32 "%s", colouring->pens,
                 colouring->invented ? ", in greys" : "");
    bk_show_picture(out, &(BkShownPicture){.picture = picture,
                                           .cell = size,
                                           .cell_count = tiles->count,
                                           .palettes = colouring->colours,
                                           .palette_count = colouring->sets,
                                           .palette_size = colouring->pens,
                                           .pens = pens->indices});
    return true;
}

const BkKind bk_kind_tiles = {
    .name = "tiles",
    .summary = "Tiles, sprites or a font, as an indexed PNG that is read back by colour.",
    .keys = keys,
    .decode = tiles_decode,
    .free_model = tiles_free,
    .export = tiles_export,
    .import = tiles_import,
    .equal = tiles_equal,
    .encode = tiles_encode,
    .recheck = tiles_recheck,
    .describe = tiles_describe,
};
