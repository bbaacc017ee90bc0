#include "codec/sheet.h"

size_t bk_sheet_corner(const BkSheet *sheet, size_t cell) {
    BkPoint size = bk_tileset_shown_size(sheet->tiles);
    size_t column = cell % sheet->columns;
    return ((cell - column) * size.y + column) * size.x;
}

size_t *bk_sheet_offsets(const BkSheet *sheet) {
    const BkTileset *tiles = sheet->tiles;
    BkPoint size = {tiles->layout.width, tiles->layout.height};
    size_t pitch = (size_t)sheet->columns * bk_tileset_shown_size(tiles).x;
    size_t *offsets = g_new(size_t, bk_layout_area(&tiles->layout));
    for (uint32_t i = 0; i < size.x * size.y; i++) {
        BkPoint shown = bk_orient((BkPoint){i % size.x, i / size.x}, size,
                                  (BkOrientation){.turns = tiles->turns});
        offsets[i] = shown.y * pitch + shown.x;
    }
    return offsets;
}

/* Owned: where each set in use starts in the picture's palette. Sets `size` to that palette's. */
static uint32_t *arrange_palette(const BkSheet *sheet, uint32_t *size) {
    const BkColouring *colouring = &sheet->tiles->colouring;
    uint32_t *starts = g_new0(uint32_t, colouring->sets);
    for (size_t cell = 0; cell < bk_sheet_cells(sheet); cell++)
        starts[bk_sheet_set_of(sheet, cell)] = 1;
    *size = 0;
    for (uint32_t set = 0; set < colouring->sets; set++) {
        bool used = starts[set];
        starts[set] = used ? *size : UINT32_MAX;
        *size += used ? colouring->pens : 0;
    }
    return starts;
}

BkPicture *bk_sheet_draw(const BkSheet *sheet, BkPlace place, BkDiag *diag) {
    const BkTileset *tiles = sheet->tiles;
    BkPoint size = bk_tileset_shown_size(tiles);
    size_t cells = bk_sheet_cells(sheet), area = bk_layout_area(&tiles->layout);
    uint64_t width = (uint64_t)size.x * sheet->columns, height = size.y * (cells / sheet->columns);
    if (!bk_picture_size_fits(width, height, place, diag))
        return NULL;
    uint32_t palette_size;
    g_autofree uint32_t *starts = arrange_palette(sheet, &palette_size);
    g_autofree size_t *offsets = bk_sheet_offsets(sheet);
    g_autofree uint8_t *blank = g_malloc0(area);
    bool indexed = palette_size <= BK_MAX_PALETTE;
    BkPicture *picture =
        (indexed ? bk_picture_new_indexed : bk_picture_new)((uint32_t)width, (uint32_t)height);
    picture->palette_size = indexed ? palette_size : 0;
    for (uint32_t set = 0; indexed && set < tiles->colouring.sets; set++)
        if (starts[set] != UINT32_MAX)
            memcpy(picture->palette + starts[set], bk_colouring_set(&tiles->colouring, set),
                   tiles->colouring.pens * sizeof(BkColour));
    for (size_t cell = 0; cell < cells; cell++) {
        const uint8_t *pens = cell < tiles->count ? bk_tileset_tile(tiles, cell) : blank;
        uint32_t set = bk_sheet_set_of(sheet, cell), start = starts[set];
        const BkColour *colours = bk_colouring_set(&tiles->colouring, set);
        size_t corner = bk_sheet_corner(sheet, cell);
        uint8_t *indices = picture->indices;
        for (size_t i = 0; indexed && i < area; i++)
            indices[corner + offsets[i]] = (uint8_t)(start + pens[i]);
        for (size_t i = 0; !indexed && i < area; i++)
            picture->pixels[corner + offsets[i]] = colours[pens[i]];
    }
    return picture;
}
