/* Tiles and meta-tiles that no map picks. What code draws by number is not seen. */
#include "codec/tilemap.h"
#include "kinds/xref/xref.h"
#include "project/peek.h"

static bool is_a(const BkNode *node, const char *kind) {
    return node->model && strcmp(node->kind->name, kind) == 0;
}

static bool picks_from(const BkNode *map, const BkNode *set) {
    const char *path = is_a(map, "map") || is_a(map, "metatiles")
                           ? bk_yaml_text(map->options, set->kind->name, NULL)
                           : NULL;
    if (!path)
        return false;
    BkPeek self = bk_peek_node(map), found;
    return bk_peek(&self, path, set->kind->name, bk_at(NULL), &found, NULL) == BK_PEEK_FOUND &&
           found.options == set->options;
}

static bool is_blank(const BkTileset *tiles, size_t tile) {
    const uint8_t *pens = bk_tileset_tile(tiles, tile);
    return memcmp(pens, pens + 1, bk_layout_area(&tiles->layout) - 1) == 0;
}

static void judge(BkXref *xref, const GPtrArray *nodes, const BkNode *set) {
    const BkTileset *tiles = is_a(set, "tiles") ? set->model : NULL;
    size_t count = tiles ? tiles->count : ((const BkTilemap *)set->model)->blocks;
    g_autofree bool *picked = g_new0(bool, count + 1);
    bool has_map = false;
    for (guint i = 0; i < nodes->len; i++) {
        const BkNode *node = nodes->pdata[i];
        const BkTilemap *map = picks_from(node, set) ? node->model : NULL;
        has_map |= map != NULL;
        for (size_t cell = 0; map && cell < bk_tilemap_cells(map); cell++) {
            size_t tile = (size_t)bk_bit_field_get(&map->tile, map->cells[cell]) + map->first_tile;
            picked[MIN(tile, count)] = true;
        }
    }
    g_autoptr(BkRanges) unused = bk_ranges_new();
    for (size_t tile = 0; has_map && tile < count; tile++)
        if (!picked[tile] && !(tiles && is_blank(tiles, tile)))
            bk_ranges_add(unused, bk_one_address((int64_t)tile));
    for (guint i = 0; i < unused->len; i++)
        g_array_append_val(xref->unused, ((BkXrefLine){set->path, bk_ranges_at(unused, i), "",
                                                       "tiles", "", "no map picks these"}));
    if (!has_map && count)
        g_array_append_val(xref->unresolved,
                           ((BkXrefLine){set->path, bk_range_sized(0, (int64_t)count), "", "tiles",
                                         "", "no map is described"}));
}

void bk_xref_add_unused_tiles(BkXref *xref) {
    g_autoptr(GPtrArray) nodes = bk_tree_list(xref->project->tree);
    for (guint i = 0; i < xref->nodes->len; i++)
        if (is_a(xref->nodes->pdata[i], "tiles") || is_a(xref->nodes->pdata[i], "metatiles"))
            judge(xref, nodes, xref->nodes->pdata[i]);
}
