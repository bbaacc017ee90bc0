#include "codec/tilemap.h"

void bk_tilemap_free(BkTilemap *map) {
    if (!map)
        return;
    bk_tileset_free(map->tiles);
    bk_tilemap_free(map->metatiles);
    g_free(map->cells);
    g_free(map);
}

void bk_tilemap_decode(BkTilemap *map, BkSpan bytes) {
    map->cells = g_new(uint32_t, bk_tilemap_cells(map));
    for (size_t i = 0; i < bk_tilemap_cells(map); i++) {
        uint64_t cell =
            bk_load(bytes.data + map->tables[0] + i * map->size, map->size, map->endian);
        for (uint32_t table = 1; table < map->table_count; table++)
            cell |= (uint64_t)bytes.data[map->tables[table] + i] << 8 * (map->size + table - 1);
        map->cells[i] = (uint32_t)cell;
    }
}

GByteArray *bk_tilemap_encode(const BkTilemap *map, uint32_t table) {
    GByteArray *bytes = g_byte_array_new();
    uint32_t shift = table ? 8 * (map->size + table - 1) : 0;
    for (size_t i = 0; i < bk_tilemap_cells(map); i++)
        bk_write_uint(bytes, table ? 1 : map->size, map->endian, map->cells[i] >> shift);
    return bytes;
}

BkPoint bk_tilemap_extent(const BkTilemap *map, uint32_t across) {
    BkPoint block = bk_turn_size(map->block, map->turns);
    return (BkPoint){block.x * across, block.y * (uint32_t)((map->blocks + across - 1) / across)};
}

BkPoint bk_tilemap_position(const BkTilemap *map, uint32_t across, size_t cell) {
    uint32_t block = (uint32_t)(cell / bk_tilemap_block_cells(map));
    uint32_t inside = (uint32_t)(cell % bk_tilemap_block_cells(map));
    BkPoint stored = map->by_columns ? (BkPoint){inside / map->block.y, inside % map->block.y}
                                     : (BkPoint){inside % map->block.x, inside / map->block.x};
    BkPoint shown = bk_orient(stored, map->block, (BkOrientation){.turns = map->turns});
    BkPoint size = bk_turn_size(map->block, map->turns);
    return (BkPoint){block % across * size.x + shown.x, block / across * size.y + shown.y};
}

BkPoint bk_tilemap_cell_size(const BkTilemap *map) {
    if (map->tiles)
        return bk_tileset_shown_size(map->tiles);
    BkPoint cells = bk_turn_size(map->metatiles->block, map->metatiles->turns);
    BkPoint each = bk_tilemap_cell_size(map->metatiles);
    return (BkPoint){cells.x * each.x, cells.y * each.y};
}

size_t bk_tilemap_choices(const BkTilemap *map) {
    size_t count = map->tiles ? map->tiles->count : map->metatiles->blocks;
    return MIN(count - MIN(count, map->first_tile), bk_bit_field_values(&map->tile));
}

uint32_t bk_tilemap_flip_bits(const BkTilemap *map, BkOrientation way) {
    bool crossed = (map->tiles ? map->tiles->turns : map->metatiles->turns) & 1;
    return bk_bit_field_spread(&map->flip_x, crossed ? way.flip_y : way.flip_x) |
           bk_bit_field_spread(&map->flip_y, crossed ? way.flip_x : way.flip_y);
}

static BkOrientation flips_of(const BkTilemap *map, uint32_t cell) {
    return (BkOrientation){cell & bk_tilemap_flip_bits(map, (BkOrientation){.flip_x = true}),
                           cell & bk_tilemap_flip_bits(map, (BkOrientation){.flip_y = true})};
}

static const uint32_t *picked_block(const BkTilemap *map, uint32_t cell) {
    size_t block = (size_t)bk_bit_field_get(&map->tile, cell) + map->first_tile;
    return map->metatiles->cells + block * bk_tilemap_block_cells(map->metatiles);
}

bool bk_tilemap_mirrors_oddly(const BkTilemap *map, uint32_t cell) {
    BkOrientation way = flips_of(map, cell);
    if (!map->metatiles || !map->mirror_add || !(way.flip_x || way.flip_y) ||
        bk_bit_field_get(&map->tile, cell) >= bk_tilemap_choices(map))
        return false;
    const uint32_t *block = picked_block(map, cell);
    uint32_t plain = bk_tilemap_flip_bits(map->metatiles, way);
    for (size_t i = 0; i < bk_tilemap_block_cells(map->metatiles); i++)
        if (block[i] + map->mirror_add != (block[i] ^ plain))
            return true;
    return false;
}

/* What a cell takes over from the cells above it. */
typedef struct Brush {
    BkPicture *canvas;
    BkPoint corner;
    BkOrientation flips; /* as shown */
    uint32_t set;
    int32_t bank;
} Brush;

static void draw_tile(const BkTileset *tiles, size_t tile, Brush brush) {
    const BkColouring *colouring = &tiles->colouring;
    const BkColour *colours =
        bk_colouring_set(colouring, (uint32_t)MAX(brush.bank, 0) * colouring->bank_sets +
                                        brush.set % colouring->bank_sets);
    bool crossed = tiles->turns & 1;
    BkOrientation way = {crossed ? brush.flips.flip_y : brush.flips.flip_x,
                         crossed ? brush.flips.flip_x : brush.flips.flip_y, tiles->turns};
    BkPoint size = {tiles->layout.width, tiles->layout.height};
    ptrdiff_t pitch = brush.canvas->width;
    ptrdiff_t step = (way.turns & 1 ? pitch : 1) * (way.flip_x != (way.turns >= 2) ? -1 : 1);
    const uint8_t *pens = bk_tileset_tile(tiles, tile);
    for (uint32_t y = 0; y < size.y; y++) {
        BkPoint start = bk_orient((BkPoint){0, y}, size, way);
        BkColour *out =
            brush.canvas->pixels + (brush.corner.y + start.y) * pitch + brush.corner.x + start.x;
        for (uint32_t x = 0; x < size.x; x++)
            out[x * step] = colours[*pens++];
    }
}

static void draw_cell(const BkTilemap *map, uint32_t cell, Brush above) {
    uint32_t choice = bk_bit_field_get(&map->tile, cell);
    if (choice >= bk_tilemap_choices(map))
        return;
    BkOrientation own = flips_of(map, cell);
    BkOrientation flips = {own.flip_x != above.flips.flip_x, own.flip_y != above.flips.flip_y};
    Brush brush = {above.canvas, above.corner, flips,
                   above.set + map->first_set + bk_bit_field_get(&map->set, cell),
                   above.bank < 0 ? map->bank : above.bank};
    if (map->tiles) {
        draw_tile(map->tiles, (size_t)choice + map->first_tile, brush);
        return;
    }
    const BkTilemap *inner = map->metatiles;
    const uint32_t *block = picked_block(map, cell);
    uint32_t added = own.flip_x || own.flip_y ? map->mirror_add : 0;
    brush.flips = added ? above.flips : flips;
    BkPoint each = bk_tilemap_cell_size(inner), size = bk_turn_size(inner->block, inner->turns);
    for (size_t i = 0; i < bk_tilemap_block_cells(inner); i++) {
        BkPoint at = bk_orient(bk_tilemap_position(inner, 1, i), size, flips);
        brush.corner = (BkPoint){above.corner.x + at.x * each.x, above.corner.y + at.y * each.y};
        draw_cell(inner, block[i] + added, brush);
    }
}

void bk_tilemap_draw_cell(const BkTilemap *map, uint32_t cell, BkPicture *canvas, BkPoint corner) {
    draw_cell(map, cell, (Brush){.canvas = canvas, .corner = corner, .bank = -1});
}

BkPicture *bk_tilemap_draw(const BkTilemap *map, uint32_t across, BkPlace place, BkDiag *diag) {
    BkPoint extent = bk_tilemap_extent(map, across), each = bk_tilemap_cell_size(map);
    if (!bk_picture_size_fits((uint64_t)extent.x * each.x, (uint64_t)extent.y * each.y, place,
                              diag))
        return NULL;
    BkPicture *picture = bk_picture_new(extent.x * each.x, extent.y * each.y);
    for (size_t i = 0; i < bk_tilemap_cells(map); i++) {
        BkPoint at = bk_tilemap_position(map, across, i);
        bk_tilemap_draw_cell(map, map->cells[i], picture, (BkPoint){at.x * each.x, at.y * each.y});
    }
    return picture;
}
