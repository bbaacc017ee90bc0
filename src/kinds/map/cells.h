/* Cells as Tiled sees them. A cell's tile is a tile in Tiled and its flips are Tiled's flips; each
 * value of its other bits, the colour set among them, is a tileset of its own. */
#pragma once

#include "project/kind.h"
#include "project/tilemaps.h"

/* Exports the map and the pictures of its tilesets. `map` comes from bk_tilemap_open. */
bool bk_cells_export(const BkNode *node, const BkTilemap *map, BkExport *out, BkDiag *diag);
/* Replaces the cells of `map` by those of the node's Tiled map. */
bool bk_cells_import(const BkNode *node, BkTilemap *map, BkImport *in, BkDiag *diag);
