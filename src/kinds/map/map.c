/* Tile maps and their meta-tiles, as Tiled maps with pictures. The model is a BkTilemap. */
#include "files/png.h"
#include "files/tiled.h"
#include "kinds/describers.h"
#include "kinds/map/cells.h"

#include <jansson.h>

static const BkKey field_keys[] = {
    {"tile", BK_KEY_TEXT, BK_MANY,
     "the bits that pick a tile or meta-tile, lowest first; by default the rest of the first "
     "table's"},
    {"set", BK_KEY_TEXT, BK_MANY, "those that pick the colour set"},
    {"flip_x", BK_KEY_NUMBER, 0, "the bit that mirrors it left to right, before its `rotate`",
     .limits = {0, 31}},
    {"flip_y", BK_KEY_NUMBER, 0, "likewise, top to bottom", .limits = {0, 31}},
    {},
};

/* clang-format off */
#define CELL_KEYS \
    {"tiles", BK_KEY_TEXT, 0, "the path of the `tiles` node that the cells pick from"}, \
    {"metatiles", BK_KEY_TEXT, 0, "or of the `metatiles` node"}, \
    {"cell_size", BK_KEY_NUMBER, 0, "bytes in a cell; 1 by default", .limits = {1, 4}}, \
    {"endian", BK_KEY_CHOICE, 0, "their order", .choices = bk_endian_names}, \
    {"attributes", BK_KEY_NUMBER, BK_MANY, \
     "offsets, counted like `at`, of tables that each add a higher byte to every cell"}, \
    {"cell", BK_KEY_MAP, 0, "what a cell's bits mean", .keys = field_keys}, \
    {"order", BK_KEY_CHOICE, 0, "how cells follow each other", .choices = bk_cell_orders}, \
    {"rotate", BK_KEY_CHOICE, 0, "degrees clockwise to turn the grid; tiles have their own", \
     .choices = bk_rotations}, \
    {"first_tile", BK_KEY_NUMBER, 0, "added to every tile number", .limits = {0, 1 << 24}}, \
    {"set", BK_KEY_NUMBER, 0, "added to every colour set", .limits = {0, 0xFFFF}}, \
    {"bank", BK_KEY_NUMBER, 0, "the palette bank", .limits = {0, 255}}, \
    {"sets", BK_KEY_RANGE, 0, "colour sets to offer in Tiled beside those in use", \
     .limits = {0, 255}}, \
    {"mirror_add", BK_KEY_NUMBER, 0, \
     "what the game adds to a flipped meta-tile's cells, if it does not toggle their flip bits", \
     .limits = {0, UINT32_MAX}}
/* clang-format on */

static const BkKey map_keys[] = {
    {"columns", BK_KEY_NUMBER, BK_REQUIRED, "cells across", .limits = {1, 1 << 16}},
    {"rows", BK_KEY_NUMBER, 0, "cells down; as many as fit by default", .limits = {1, 1 << 20}},
    CELL_KEYS,
    {"joined", BK_KEY_TEXT, BK_MANY, "maps beside this one to show as a whole, from the top down"},
    {},
};

static const BkKey metatile_keys[] = {
    {"width", BK_KEY_NUMBER, BK_REQUIRED, "cells across a meta-tile", .limits = {1, 256}},
    {"height", BK_KEY_NUMBER, BK_REQUIRED, "cells down", .limits = {1, 256}},
    {"count", BK_KEY_NUMBER, 0, "meta-tiles; as many as fit by default",
     .limits = {1, BK_MAX_MAP_CELLS}},
    {"columns", BK_KEY_NUMBER, 0, "meta-tiles in a row of the picture; 8 by default",
     .limits = {1, 4096}},
    CELL_KEYS,
    {},
};

static void *map_decode(BkNode *node, BkDiag *diag) {
    BkPeek self = bk_peek_node(node);
    BkTilemap *map = bk_tilemap_read(&self, diag);
    for (uint32_t i = 0; map && node->is_part && i < map->table_count; i++)
        bk_node_claim(
            node, bk_range_sized((int64_t)map->tables[i], (int64_t)bk_tilemap_table_size(map, i)));
    return map;
}

static void map_free(void *model) {
    bk_tilemap_free(model);
}

/* Takes `picture`, which may be NULL after an error. */
static bool export_view(BkExport *out, const char *suffix, BkPicture *picture, BkDiag *diag) {
    g_autoptr(BkPicture) owned = picture;
    if (!owned)
        return false;
    bk_picture_index(owned);
    return bk_export_file(out, suffix, BK_FILE_VIEW, bk_png_encode(owned), diag);
}

/* Tiled shows the maps of a world side by side. */
static BkData *write_world(const BkYaml *paths, const GArray *tops) {
    json_t *maps = json_array();
    for (guint i = 0; i < tops->len; i++) {
        g_autofree char *stem = g_path_get_basename(bk_yaml_item(paths, i)->text);
        json_array_append_new(maps, json_pack("{ss+sisI}", "fileName", stem, ".tmx", "x", 0, "y",
                                              (json_int_t)g_array_index(tops, uint32_t, i)));
    }
    json_t *world = json_pack("{soss}", "maps", maps, "type", "world");
    g_autofree char *text = json_dumps(world, JSON_INDENT(2));
    json_decref(world);
    return bk_data_take_string(g_string_append_c(g_string_new(text), '\n'));
}

static bool export_whole(const BkPeek *self, BkExport *out, BkDiag *diag) {
    const BkYaml *paths = bk_yaml_get(self->options, "joined");
    g_autoptr(GArray) tops = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    return !bk_yaml_length(paths) ||
           (export_view(out, ".whole.png", bk_tilemap_joined_picture(self, tops, diag), diag) &&
            bk_export_file(out, ".world", BK_FILE_VIEW, write_world(paths, tops), diag));
}

static bool map_export(const BkNode *node, BkExport *out, BkDiag *diag) {
    BkPeek self = bk_peek_node(node);
    g_autoptr(BkTilemap) map = bk_tilemap_open(&self, diag);
    return map &&
           export_view(
               out, ".png",
               bk_tilemap_draw(map, bk_tilemap_across(&self, map), node->options->place, diag),
               diag) &&
           bk_cells_export(node, map, out, diag) && export_whole(&self, out, diag);
}

static void *map_import(const BkNode *node, BkImport *in, BkDiag *diag) {
    BkPeek self = bk_peek_node(node);
    g_autoptr(BkTilemap) map = bk_tilemap_open(&self, diag);
    return map && bk_cells_import(node, map, in, diag) ? g_steal_pointer(&map) : NULL;
}

static bool map_equal(const void *a, const void *b) {
    const BkTilemap *one = a, *other = b;
    return bk_tilemap_cells(one) == bk_tilemap_cells(other) &&
           !memcmp(one->cells, other->cells, bk_tilemap_cells(one) * sizeof *one->cells);
}

/* Tile numbers mean something only with the tilesets above them, so lines cannot be mixed. */
static char *map_merge([[maybe_unused]] const BkRevision *file,
                       [[maybe_unused]] const char *fresh) {
    return NULL;
}

static bool map_encode(const BkNode *node, const void *model, BkEncoder *encoder,
                       [[maybe_unused]] BkDiag *diag) {
    const BkTilemap *map = model;
    for (uint32_t i = 0; i < map->table_count; i++) {
        g_autoptr(GByteArray) bytes = bk_tilemap_encode(map, i);
        bk_space_put(bk_encoder_space(encoder), (int64_t)map->tables[i], bk_span_of(bytes),
                     bk_at(node->path));
    }
    return true;
}

const BkKind bk_kind_map = {
    .name = "map",
    .summary = "A grid of tiles or meta-tiles, as a Tiled map and a picture.",
    .keys = map_keys,
    .decode = map_decode,
    .free_model = map_free,
    .export = map_export,
    .import = map_import,
    .equal = map_equal,
    .merge = map_merge,
    .encode = map_encode,
    .describe = bk_map_describe,
};

const BkKind bk_kind_metatiles = {
    .name = "metatiles",
    .summary = "Blocks of tiles that a map picks from, side by side as a Tiled map and a picture.",
    .keys = metatile_keys,
    .decode = map_decode,
    .free_model = map_free,
    .export = map_export,
    .import = map_import,
    .equal = map_equal,
    .merge = map_merge,
    .encode = map_encode,
    .describe = bk_metatiles_describe,
};
