/* Tiles laid out as one picture, and read back from it by colour. */
#pragma once

#include "codec/tileset.h"

enum { BK_SHEET_COLUMNS = 16 };

typedef struct BkSheet {
    const BkTileset *tiles;
    uint32_t columns;
    const uint32_t *sets; /* the colour set of each tile, or NULL for `set` throughout */
    uint32_t set;
    bool by_index;      /* when reading, take an indexed picture's indices whatever their colours */
    bool holds_palette; /* its own file stores the colours, which changes the advice in messages */
} BkSheet;

/* Indexed, unless the sets in use have more than 256 pens between them. NULL if it is too large. */
BkPicture *bk_sheet_draw(const BkSheet *sheet, BkPlace place, BkDiag *diag);
/* Owned: the pens that an edited picture of the sheet shows. `name` is for messages. */
uint8_t *bk_sheet_read(const BkSheet *sheet, const BkPicture *picture, const char *name,
                       BkDiag *diag);

static inline uint32_t bk_sheet_set_of(const BkSheet *sheet, size_t tile) {
    bool own = sheet->sets && tile < sheet->tiles->count;
    return (own ? sheet->sets[tile] : sheet->set) % sheet->tiles->colouring.sets;
}

/* Cells past the last tile fill up the last row. */
static inline size_t bk_sheet_cells(const BkSheet *sheet) {
    return (sheet->tiles->count + sheet->columns - 1) / sheet->columns * sheet->columns;
}

/* The index, in the picture, of a cell's top left pixel. */
size_t bk_sheet_corner(const BkSheet *sheet, size_t cell);
/* Owned: for each stored pixel of a tile, how far from that corner it is shown. */
size_t *bk_sheet_offsets(const BkSheet *sheet);
