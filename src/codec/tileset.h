/* Decoded tiles and the colours that they can be shown in. */
#pragma once

#include "codec/layout.h"
#include "files/picture.h"

/* A set is one colour for each pen. Transparent pens have alpha 0. */
typedef struct BkColouring {
    uint32_t pens;
    uint32_t bank_sets; /* sets in one bank */
    uint32_t sets;      /* in all: set s of bank b is number b * bank_sets + s */
    BkColour *colours;
    bool invented; /* greys, for want of a palette */
} BkColouring;

typedef struct BkTileset {
    BkLayout layout;
    size_t count;
    size_t size;    /* of the bytes that they were decoded from */
    uint8_t *pens;  /* as stored, not turned */
    uint32_t turns; /* clockwise, to how the player sees a tile */
    BkColouring colouring;
} BkTileset;

extern const BkKey bk_colouring_keys[];

/* `count` 0 means as many as there are. The colours start as greys. */
BkTileset *bk_tileset_decode(const BkLayout *layout, BkSpan bytes, size_t count, BkPlace place,
                             BkDiag *diag);
void bk_tileset_free(BkTileset *tiles);
/* `options` has bk_colouring_keys and may be NULL. `palette` holds BkColour, or is NULL for greys.
 * An empty `lookup` means that sets follow each other in the palette. */
bool bk_tileset_colour(BkTileset *tiles, const BkYaml *options, const GArray *palette,
                       BkSpan lookup, BkDiag *diag);

static inline const BkColour *bk_colouring_set(const BkColouring *colouring, uint32_t set) {
    return colouring->colours + (size_t)(set % colouring->sets) * colouring->pens;
}

static inline const uint8_t *bk_tileset_tile(const BkTileset *tiles, size_t tile) {
    return tiles->pens + tile * bk_layout_area(&tiles->layout);
}

static inline BkPoint bk_tileset_shown_size(const BkTileset *tiles) {
    return bk_turn_size((BkPoint){tiles->layout.width, tiles->layout.height}, tiles->turns);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkTileset, bk_tileset_free)
