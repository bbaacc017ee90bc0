/* The maps and meta-tiles that a profile describes. */
#pragma once

#include "codec/tilemap.h"
#include "project/peek.h"

extern const char *const bk_cell_orders[];

/* Sets the bit fields of a map that has its `size` and `table_count`. `cell` may be NULL. */
bool bk_tilemap_read_fields(const BkYaml *cell, BkTilemap *map, BkDiag *diag);
/* Just the cells of a `map` or `metatiles` node. Its tables are offsets in the host. */
BkTilemap *bk_tilemap_read(const BkPeek *node, BkDiag *diag);
/* The same with all that it takes to draw them. Tiles that are absent come out blank. */
BkTilemap *bk_tilemap_open(const BkPeek *node, BkDiag *diag);
/* How many blocks a row of the node's picture has. */
uint32_t bk_tilemap_across(const BkPeek *node, const BkTilemap *map);
BkPicture *bk_tilemap_picture(const BkPeek *node, BkDiag *diag);
/* The maps that the node's `joined` lists, one below the other. Adds the top edge of each to
 * `tops` (uint32_t), unless that is NULL. */
BkPicture *bk_tilemap_joined_picture(const BkPeek *node, GArray *tops, BkDiag *diag);
