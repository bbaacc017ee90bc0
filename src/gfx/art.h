/* Tiles, palettes and a map, in a target's terms. */
#pragma once

#include "bunkai/convert.h"
#include "gfx/outputs.h"
#include "gfx/target.h"

typedef struct BkArt {
    const BkTarget *target;
    const BkDestination *to;
    GByteArray *pens; /* of every tile */
    GArray *words;    /* uint32_t: of every palette */
    BkTilemap map;    /* its tiles and palettes count from the first here */
    BkColourError worst;
} BkArt;

/* Starts with the blank tile, if the target wants one. Borrows its arguments. */
BkArt *bk_art_new(const BkTarget *target, const BkDestination *to, BkPoint cells);
void bk_art_free(BkArt *art);

static inline uint32_t bk_art_tiles(const BkArt *art) {
    return (uint32_t)(art->pens->len / bk_layout_area(&art->target->layout));
}

/* The word of the target's nearest colour. Keeps `worst` up to date. */
uint32_t bk_art_nearest(BkArt *art, BkColour colour);
uint32_t *bk_art_cell(const BkArt *art, BkPoint cell);
void bk_art_place(BkArt *art, BkPoint cell, uint32_t tile, uint32_t palette, BkOrientation flips);
/* A cell as the target stores it, with the destination's first tile and palette added. */
uint32_t bk_art_stored_cell(const BkArt *art, uint32_t cell);

/* Adds the ROMs and the palettes, and decodes those bytes again so that `map` can be drawn. */
bool bk_art_store(BkArt *art, BkOutputs *outputs, BkDiag *diag);
BkConvertSummary bk_art_summary(const BkArt *art);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkArt, bk_art_free)
