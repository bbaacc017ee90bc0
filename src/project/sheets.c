#include "project/sheets.h"

#include "project/tilemaps.h"

static bool check_set(const BkTileset *tiles, const BkYaml *spec, BkDiag *diag) {
    int64_t set = bk_yaml_int(spec, "set", 0);
    return set < tiles->colouring.sets || tiles->colouring.invented ||
           bk_error(diag, bk_yaml_place(spec, "set"),
                    "the colour sets are 0 to %" PRIu32 ", found %" PRId64,
                    tiles->colouring.sets - 1, set);
}

static bool apply_sets(const BkTileset *tiles, const BkYaml *spec, uint32_t *sets, BkDiag *diag) {
    const BkYaml *ranges = bk_yaml_get(spec, "tiles");
    uint32_t set = (uint32_t)bk_yaml_int(spec, "set", 0);
    for (size_t i = 0; i < bk_yaml_length(ranges); i++) {
        BkRange range = bk_yaml_range(bk_yaml_item(ranges, i), NULL, (BkRange){});
        if (range.last >= (int64_t)tiles->count)
            return bk_error(diag, ranges->place, "the tiles are 0 to %zu, found %" PRId64,
                            tiles->count - 1, range.last);
        for (int64_t tile = range.first; tile <= range.last; tile++)
            sets[tile] = set;
    }
    return check_set(tiles, spec, diag);
}

/* A running vote, which the set that has a majority wins. */
static bool vote_on_sets(const BkPeek *node, const BkTileset *tiles, const BkYaml *path,
                         uint32_t *sets, uint32_t *leads, BkDiag *diag) {
    BkPeek other;
    BkPeekResult result = bk_peek(node, path->text, NULL, path->place, &other, diag);
    g_autoptr(BkTilemap) map = result == BK_PEEK_FOUND ? bk_tilemap_read(&other, diag) : NULL;
    uint32_t bank_sets = tiles->colouring.bank_sets;
    for (size_t i = 0; map && i < bk_tilemap_cells(map); i++) {
        size_t tile = (size_t)bk_bit_field_get(&map->tile, map->cells[i]) + map->first_tile;
        uint32_t set = (map->first_set + bk_bit_field_get(&map->set, map->cells[i])) % bank_sets +
                       (uint32_t)MAX(map->bank, 0) * bank_sets;
        if (tile >= tiles->count)
            continue;
        sets[tile] = leads[tile] ? sets[tile] : set;
        leads[tile] = sets[tile] == set ? leads[tile] + 1 : leads[tile] - 1;
    }
    return map || result == BK_PEEK_ABSENT;
}

/* The first set in which most pens can be told apart. */
static uint32_t first_telling_set(const BkColouring *colouring) {
    for (uint32_t set = 0; set < colouring->sets; set++) {
        const BkColour *colours = bk_colouring_set(colouring, set);
        uint32_t distinct = 0;
        for (uint32_t pen = 0; pen < colouring->pens; pen++) {
            uint32_t first = 0;
            while (bk_colour_distance(colours[first], colours[pen]))
                first++;
            distinct += first == pen;
        }
        if (distinct * 2 > colouring->pens)
            return set;
    }
    return 0;
}

uint32_t *bk_sheet_plan(const BkPeek *node, const BkTileset *tiles, BkSheet *sheet, BkDiag *diag) {
    const BkYaml *options = node->options, *exceptions = bk_yaml_get(options, "sets");
    g_autofree uint32_t *sets = g_new(uint32_t, tiles->count);
    int64_t columns = (int64_t)MIN(tiles->count, BK_SHEET_COLUMNS);
    *sheet = (BkSheet){
        .tiles = tiles,
        .columns = (uint32_t)bk_yaml_int(options, "columns", columns),
        .sets = sets,
        .set = (uint32_t)bk_yaml_int(options, "set", first_telling_set(&tiles->colouring)),
        .by_index = bk_yaml_flag(options, "by_index", false)};
    for (size_t tile = 0; tile < tiles->count; tile++)
        sets[tile] = sheet->set;
    bool ok = check_set(tiles, options, diag);
    const BkYaml *maps = bk_yaml_get(options, "sets_from");
    g_autofree uint32_t *leads = g_new0(uint32_t, tiles->count);
    for (size_t i = 0; i < bk_yaml_length(maps); i++)
        ok &= vote_on_sets(node, tiles, bk_yaml_item(maps, i), sets, leads, diag);
    for (size_t i = 0; i < bk_yaml_length(exceptions); i++)
        ok &= apply_sets(tiles, bk_yaml_item(exceptions, i), sets, diag);
    return ok ? g_steal_pointer(&sets) : NULL;
}
