/* Maps for the Tiled editor (TMX), with one tile layer and embedded tilesets. */
#pragma once

#include "base/data.h"
#include "files/picture.h"

/* A cell is 0 if empty, else a tile's global number with these flags. */
constexpr uint32_t BK_TILED_FLIP_X = 0x80000000;
constexpr uint32_t BK_TILED_FLIP_Y = 0x40000000;
constexpr uint32_t BK_TILED_TURNED = 0x30000000;
constexpr uint32_t BK_TILED_NUMBER = 0x0FFFFFFF;

enum { BK_MAX_MAP_CELLS = 1 << 22 };

typedef struct BkTiledSet {
    uint32_t first; /* the global number of its tile 0 */
    char *bits;     /* the custom property of that name, or NULL */
    /* Only for writing. */
    char *name, *image;
    uint32_t count, columns;
} BkTiledSet;

typedef struct BkTiledMap {
    BkPoint size;      /* in cells */
    BkPoint cell_size; /* in pixels; only for writing */
    GArray *sets;      /* BkTiledSet, owning its text */
    uint32_t *cells;
} BkTiledMap;

/* Empty. */
BkTiledMap *bk_tiled_new(BkPoint size);
void bk_tiled_free(BkTiledMap *map);

BkData *bk_tiled_write(const BkTiledMap *map);
/* `text` comes from files/text.h. Refuses any other size. Further tile layers must be empty. */
BkTiledMap *bk_tiled_parse(const char *text, BkPoint size, const char *name, BkDiag *diag);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkTiledMap, bk_tiled_free)
