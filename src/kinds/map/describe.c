/* Maps and meta-tiles in the report. */
#include "kinds/describers.h"
#include "project/tilemaps.h"

typedef struct Grid {
    const BkTilemap *map;
    const uint32_t *cells; /* as shown, row by row */
} Grid;

static char *name_cell(const void *user, size_t index) {
    const BkTilemap *map = ((const Grid *)user)->map;
    uint32_t cell = ((const Grid *)user)->cells[index];
    uint32_t number = bk_bit_field_get(&map->tile, cell) + map->first_tile;
    GString *name = g_string_new(map->tiles ? "tile" : "meta-tile");
    g_string_append_printf(name, " %" PRIu32 " (0x%02" PRIX32 ")", number, number);
    if (bk_bit_field_values(&map->set) > 1)
        g_string_append_printf(name, ", palette %" PRIu32,
                               bk_bit_field_get(&map->set, cell) + map->first_set);
    if (cell & bk_tilemap_flip_bits(map, (BkOrientation){.flip_x = true}))
        g_string_append(name, ", flipped left to right");
    if (cell & bk_tilemap_flip_bits(map, (BkOrientation){.flip_y = true}))
        g_string_append(name, ", flipped top to bottom");
    return g_string_free(name, FALSE);
}

static bool show_joined(const BkPeek *self, BkDescription *out, BkDiag *diag) {
    if (!bk_yaml_length(bk_yaml_get(self->options, "joined")))
        return true;
    g_autoptr(BkPicture) whole = bk_tilemap_joined_picture(self, NULL, diag);
    if (whole)
        bk_show_picture(out, &(BkShownPicture){"Joined with its neighbours", whole});
    return whole != NULL;
}

bool bk_map_describe(const BkNode *node, BkDescription *out, BkDiag *diag) {
    BkPeek self = bk_peek_node(node);
    g_autoptr(BkTilemap) map = bk_tilemap_open(&self, diag);
    g_autoptr(BkPicture) picture = map ? bk_tilemap_draw(map, 1, bk_at(node->path), diag) : NULL;
    if (!picture)
        return false;
    BkPoint extent = bk_tilemap_extent(map, 1);
    g_autofree uint32_t *cells = g_new0(uint32_t, (size_t)extent.x *extent.y);
    for (size_t i = 0; i < bk_tilemap_cells(map); i++) {
        BkPoint at = bk_tilemap_position(map, 1, i);
        cells[(size_t)at.y * extent.x + at.x] = map->cells[i];
    }
    bk_show_fact(out, "Cells", "%" PRIu32 " × %" PRIu32, extent.x, extent.y);
    bk_show_fact(out, "Pixels", "%" PRIu32 " × %" PRIu32, picture->width, picture->height);
    bk_show_picture(out, &(BkShownPicture){.picture = picture,
                                           .cell = bk_tilemap_cell_size(map),
                                           .name_cell = name_cell,
                                           .user = &(Grid){map, cells}});
    return show_joined(&self, out, diag);
}

bool bk_metatiles_describe(const BkNode *node, BkDescription *out, BkDiag *diag) {
    BkPeek self = bk_peek_node(node);
    g_autoptr(BkTilemap) map = bk_tilemap_open(&self, diag);
    g_autoptr(BkPicture) picture =
        map ? bk_tilemap_draw(map, bk_tilemap_across(&self, map), bk_at(node->path), diag) : NULL;
    if (!picture)
        return false;
    BkPoint block = bk_turn_size(map->block, map->turns), each = bk_tilemap_cell_size(map);
    bk_show_fact(out, "Meta-tiles", "%zu of %" PRIu32 " × %" PRIu32 " cells", map->blocks, block.x,
                 block.y);
    bk_show_picture(out, &(BkShownPicture){.picture = picture,
                                           .cell = {block.x * each.x, block.y * each.y},
                                           .cell_count = map->blocks,
                                           .cell_noun = "meta-tile"});
    return true;
}
