#include "kinds/map/cells.h"

#include "base/order.h"
#include "files/png.h"
#include "files/tiled.h"

enum { MAX_TILESETS = 4096, TILESET_COLUMNS = 16, MAX_REPORTED_CELLS = 100 };

static uint32_t all_flip_bits(const BkTilemap *map) {
    return bk_tilemap_flip_bits(map, (BkOrientation){true, true});
}

/* The bits that a cell's tileset stands for. */
static uint32_t variant_of(const BkTilemap *map, uint32_t cell) {
    uint32_t as_flags = bk_tilemap_mirrors_oddly(map, cell) ? 0 : all_flip_bits(map);
    return cell & ~(bk_bit_field_mask(&map->tile) | as_flags);
}

static void add_variant(BkRanges *variants, uint32_t bits) {
    bk_ranges_add(variants, (BkRange){bits, bits});
}

/* Owned: those in use and those that the profile offers, in rising order. */
static GArray *list_variants(const BkNode *node, const BkTilemap *map, BkDiag *diag) {
    g_autoptr(BkRanges) variants = bk_ranges_new();
    for (size_t i = 0; i < bk_tilemap_cells(map) && variants->len <= MAX_TILESETS; i++)
        add_variant(variants, variant_of(map, map->cells[i]));
    BkRange offered = bk_yaml_range(node->options, "sets", (BkRange){0, -1});
    for (int64_t set = offered.first; set <= offered.last; set++)
        add_variant(variants, bk_bit_field_spread(&map->set, (uint32_t)set));
    if (bk_ranges_total(variants) > MAX_TILESETS) {
        bk_error(diag, node->options->place,
                 "the cells have over %d different attributes; check 'cell' and 'at'",
                 MAX_TILESETS);
        return NULL;
    }
    GArray *list = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (guint i = 0; i < variants->len; i++)
        for (int64_t bits = bk_ranges_at(variants, i).first; bits <= bk_ranges_at(variants, i).last;
             bits++)
            g_array_append_val(list, (uint32_t){(uint32_t)bits});
    return list;
}

/* A tileset reaches to the highest tile in use, even if that picks nothing. */
static uint64_t tileset_rows(const BkTilemap *map) {
    uint64_t count = bk_tilemap_choices(map);
    for (size_t i = 0; i < bk_tilemap_cells(map); i++)
        count = MAX(count, (uint64_t)bk_bit_field_get(&map->tile, map->cells[i]) + 1);
    return (count + TILESET_COLUMNS - 1) / TILESET_COLUMNS;
}

static BkData *draw_tileset(const BkTilemap *map, uint32_t bits, uint32_t rows) {
    BkPoint each = bk_tilemap_cell_size(map);
    g_autoptr(BkPicture) picture = bk_picture_new(TILESET_COLUMNS * each.x, rows * each.y);
    for (uint32_t tile = 0; tile < bk_tilemap_choices(map); tile++)
        bk_tilemap_draw_cell(
            map, bits | bk_bit_field_spread(&map->tile, tile), picture,
            (BkPoint){tile % TILESET_COLUMNS * each.x, tile / TILESET_COLUMNS * each.y});
    bk_picture_index(picture);
    return bk_png_encode(picture);
}

static char *tileset_name(const BkTilemap *map, uint32_t bits) {
    GString *name = g_string_new(NULL);
    g_string_printf(name, "set %" PRIu32, map->first_set + bk_bit_field_get(&map->set, bits));
    uint32_t other = bits & ~(bk_bit_field_mask(&map->set) | all_flip_bits(map));
    if (bits & all_flip_bits(map))
        g_string_append(name, ", mirrored");
    if (other)
        g_string_append_printf(name, ", bits 0x%" PRIX32, other);
    return g_string_free(name, FALSE);
}

static bool add_tilesets(const BkNode *node, const BkTilemap *map, const GArray *variants,
                         BkTiledMap *tiled, BkExport *out, BkDiag *diag) {
    uint64_t rows = tileset_rows(map);
    if (!bk_picture_size_fits((uint64_t)TILESET_COLUMNS * tiled->cell_size.x,
                              rows * tiled->cell_size.y, node->options->place, diag))
        return false;
    uint32_t count = (uint32_t)rows * TILESET_COLUMNS;
    if ((uint64_t)count * variants->len > BK_TILED_NUMBER)
        return bk_error(diag, node->options->place,
                        "this has more tiles than Tiled can number; check 'cell'");
    g_autofree char *stem = g_path_get_basename(node->path);
    g_autoptr(GHashTable) drawn = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < variants->len; i++) {
        uint32_t bits = g_array_index(variants, uint32_t, i);
        uint32_t visible = bits & (bk_bit_field_mask(&map->set) | all_flip_bits(map));
        g_autofree char *suffix = g_strdup_printf(".tilesets/%04" PRIX32 ".png", visible);
        BkTiledSet set = {1 + i * count,
                          g_strdup_printf("0x%04" PRIX32, bits),
                          tileset_name(map, bits),
                          g_strconcat(stem, suffix, NULL),
                          count,
                          TILESET_COLUMNS};
        g_array_append_val(tiled->sets, set);
        if (g_hash_table_add(drawn, GUINT_TO_POINTER(visible)) &&
            !bk_export_file(out, suffix, BK_FILE_VIEW, draw_tileset(map, visible, (uint32_t)rows),
                            diag))
            return false;
    }
    return true;
}

bool bk_cells_export(const BkNode *node, const BkTilemap *map, BkExport *out, BkDiag *diag) {
    BkPeek self = bk_peek_node(node);
    uint32_t across = bk_tilemap_across(&self, map);
    g_autoptr(BkTiledMap) tiled = bk_tiled_new(bk_tilemap_extent(map, across));
    tiled->cell_size = bk_tilemap_cell_size(map);
    g_autoptr(GArray) variants = list_variants(node, map, diag);
    if (!variants || !add_tilesets(node, map, variants, tiled, out, diag))
        return false;
    uint32_t flip_x = bk_tilemap_flip_bits(map, (BkOrientation){.flip_x = true});
    uint32_t flip_y = bk_tilemap_flip_bits(map, (BkOrientation){.flip_y = true});
    for (size_t i = 0; i < bk_tilemap_cells(map); i++) {
        uint32_t cell = map->cells[i], variant = variant_of(map, cell), flips = cell ^ variant;
        guint set = 0;
        g_array_binary_search(variants, &variant, bk_compare_uint32, &set);
        BkPoint at = bk_tilemap_position(map, across, i);
        tiled->cells[(size_t)at.y * tiled->size.x + at.x] =
            (g_array_index(tiled->sets, BkTiledSet, set).first +
             bk_bit_field_get(&map->tile, cell)) |
            (flips & flip_x ? BK_TILED_FLIP_X : 0) | (flips & flip_y ? BK_TILED_FLIP_Y : 0);
    }
    return bk_export_file(out, ".tmx", BK_FILE_TEXT, bk_tiled_write(tiled), diag);
}

static const BkTiledSet *set_holding(const BkTiledMap *tiled, uint32_t number) {
    const BkTiledSet *found = NULL;
    for (guint i = 0; i < tiled->sets->len; i++) {
        const BkTiledSet *set = &g_array_index(tiled->sets, BkTiledSet, i);
        if (set->first <= number && (!found || set->first > found->first))
            found = set;
    }
    return found;
}

/* Replaces `cell`, or returns what is wrong with `placed`. */
static const char *read_cell(const BkTilemap *map, const BkTiledMap *tiled, uint32_t placed,
                             uint32_t *cell) {
    uint32_t number = placed & BK_TILED_NUMBER;
    if (!number)
        return "is empty, but the game needs a tile in every cell; place one";
    const BkTiledSet *set = set_holding(tiled, number);
    int64_t bits = 0;
    if (!set || !set->bits || !bk_parse_number(set->bits, &bits) || bits < 0 ||
        bits >> 8 * (map->size + map->table_count - 1) || (bits & bk_bit_field_mask(&map->tile)))
        return "is from a tileset without a valid property 'bits'; use the exported tilesets, and "
               "keep them embedded";
    if (placed & BK_TILED_TURNED)
        return "is rotated, which the game cannot do; place it upright";
    uint32_t flip_x =
        bk_tilemap_flip_bits(map, (BkOrientation){.flip_x = placed & BK_TILED_FLIP_X});
    uint32_t flip_y =
        bk_tilemap_flip_bits(map, (BkOrientation){.flip_y = placed & BK_TILED_FLIP_Y});
    if ((placed & BK_TILED_FLIP_X) && !flip_x)
        return "is flipped left to right, which the game cannot do; flip it back";
    if ((placed & BK_TILED_FLIP_Y) && !flip_y)
        return "is flipped top to bottom, which the game cannot do; flip it back";
    uint32_t tile = number - set->first;
    if (tile >= bk_tilemap_choices(map) && tile != bk_bit_field_get(&map->tile, *cell))
        return "is a blank past the game's last tile; place another";
    *cell = ((uint32_t)bits ^ flip_x ^ flip_y) | bk_bit_field_spread(&map->tile, tile);
    return NULL;
}

bool bk_cells_import(const BkNode *node, BkTilemap *map, BkImport *in, BkDiag *diag) {
    const char *name = bk_import_name(in, ".tmx");
    BkPeek self = bk_peek_node(node);
    uint32_t across = bk_tilemap_across(&self, map), faults = 0;
    g_autofree char *text = bk_import_text(in, ".tmx", diag);
    g_autoptr(BkTiledMap) tiled =
        text ? bk_tiled_parse(text, bk_tilemap_extent(map, across), name, diag) : NULL;
    if (!tiled)
        return false;
    for (size_t i = 0; i < bk_tilemap_cells(map) && faults < MAX_REPORTED_CELLS; i++) {
        BkPoint at = bk_tilemap_position(map, across, i);
        uint32_t *slot = &tiled->cells[(size_t)at.y * tiled->size.x + at.x], placed = *slot;
        *slot = 0;
        const char *fault = read_cell(map, tiled, placed, &map->cells[i]);
        if (fault)
            faults += !bk_error(diag, bk_at(name), "the cell at x %u, y %u %s", at.x, at.y, fault);
        else if (placed > BK_TILED_NUMBER && bk_tilemap_mirrors_oddly(map, map->cells[i]))
            bk_warn(diag, bk_at(name),
                    "the game does not mirror the cell at x %u, y %u as Tiled shows it; check it "
                    "with bunkai gfx draw",
                    at.x, at.y);
    }
    for (size_t i = 0; !faults && i < (size_t)tiled->size.x * tiled->size.y; i++)
        if (tiled->cells[i])
            return bk_error(diag, bk_at(name),
                            "the cell at x %zu, y %zu lies past the last meta-tile; erase it",
                            i % tiled->size.x, i / tiled->size.x);
    return !faults;
}
