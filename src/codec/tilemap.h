/* Grids of cells that each pick a tile or a meta-tile. A map is one block of cells; a table of
 * meta-tiles is many. A cell is a word: the bytes of its first table, then one from each other. */
#pragma once

#include "codec/tileset.h"

typedef struct BkTilemap BkTilemap;
struct BkTilemap {
    BkPoint block; /* cells across and down, as stored */
    size_t blocks;
    bool by_columns;
    uint32_t turns; /* clockwise, to how the player sees a block */
    uint32_t *cells;

    uint32_t size; /* of a cell in the first table */
    BkEndian endian;
    uint32_t table_count;
    size_t tables[4]; /* their offsets */

    BkBitField tile, set, flip_x, flip_y;
    uint32_t first_tile, first_set;
    int32_t bank;        /* or -1, to leave it to the meta-tiles */
    uint32_t mirror_add; /* if not 0, flipping a meta-tile adds this to its cells */

    /* What the cells pick: one of these, owned. Needed only for drawing. */
    BkTileset *tiles;
    BkTilemap *metatiles;
};

void bk_tilemap_free(BkTilemap *map);

static inline size_t bk_tilemap_block_cells(const BkTilemap *map) {
    return (size_t)map->block.x * map->block.y;
}

static inline size_t bk_tilemap_cells(const BkTilemap *map) {
    return map->blocks * bk_tilemap_block_cells(map);
}

static inline size_t bk_tilemap_table_size(const BkTilemap *map, uint32_t table) {
    return bk_tilemap_cells(map) * (table ? 1 : map->size);
}

/* Fills `cells` from the tables, which must lie in `bytes`. */
void bk_tilemap_decode(BkTilemap *map, BkSpan bytes);
/* Owned: the bytes of one table. */
GByteArray *bk_tilemap_encode(const BkTilemap *map, uint32_t table);

/* Blocks lie in rows of `across`. These give the size in cells, and where one cell is shown. */
BkPoint bk_tilemap_extent(const BkTilemap *map, uint32_t across);
BkPoint bk_tilemap_position(const BkTilemap *map, uint32_t across, size_t cell);

/* The rest need `tiles` or `metatiles`. */

/* In pixels, as shown. */
BkPoint bk_tilemap_cell_size(const BkTilemap *map);
/* How many values of the field `tile` pick something. */
size_t bk_tilemap_choices(const BkTilemap *map);
/* The bits that flip a cell as it is shown; 0 for a flip that cells cannot have. */
uint32_t bk_tilemap_flip_bits(const BkTilemap *map, BkOrientation way);
/* Whether the game shows this cell as other than the plain mirror image that its flips suggest. */
bool bk_tilemap_mirrors_oddly(const BkTilemap *map, uint32_t cell);

/* `canvas` is not indexed, and has room. A cell that picks nothing stays as it is. */
void bk_tilemap_draw_cell(const BkTilemap *map, uint32_t cell, BkPicture *canvas, BkPoint corner);
BkPicture *bk_tilemap_draw(const BkTilemap *map, uint32_t across, BkPlace place, BkDiag *diag);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkTilemap, bk_tilemap_free)
