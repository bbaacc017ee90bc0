/* One layer of a picture. */
#pragma once

#include "machine/formula.h"
#include "machine/stars.h"
#include "machine/video.h"

extern const BkKey bk_layer_keys[];

typedef enum BkLayerType {
    BK_LAYER_TILES,
    BK_LAYER_SPRITES,
    BK_LAYER_BULLETS,
    BK_LAYER_STARS
} BkLayerType;

/* In the order of the first of bk_layer_keys. */
typedef enum BkTrait {
    BK_TRAIT_CODE,
    BK_TRAIT_SET,
    BK_TRAIT_BANK,
    BK_TRAIT_X,
    BK_TRAIT_Y,
    BK_TRAIT_SCROLL_X,
    BK_TRAIT_SCROLL_Y,
    BK_TRAIT_FLIP_X,
    BK_TRAIT_FLIP_Y,
    BK_TRAIT_MIRROR_X,
    BK_TRAIT_MIRROR_Y,
    BK_TRAIT_HIDDEN,
    BK_TRAIT_DRIFT,
    BK_TRAIT_COLOUR,
    BK_TRAIT_LEFT,
    BK_TRAIT_TOP,
    BK_TRAIT_RIGHT,
    BK_TRAIT_BOTTOM,
    BK_TRAIT_WIDTH,
    BK_TRAIT_HEIGHT,
    BK_TRAITS
} BkTrait;

/* A line of `let`. */
typedef struct BkLocal {
    const char *name;
    const BkExpr *formula;
    int64_t value;
} BkLocal;

typedef struct BkLayer {
    const BkYaml *spec;
    const BkZ80Core *memory;
    BkLayerType type;
    int64_t n, column, row; /* of the item being worked out */
    BkLocal *locals;
    size_t local_count;
    const BkExpr *traits[BK_TRAITS];
    const BkTileset *tiles; /* borrowed; NULL until the video is loaded */

    BkStarField *stars;    /* owned */
    const BkLatch *enable; /* shows the stars and restarts their register; may be NULL */
    int64_t origin, origin_frame;
} BkLayer;

/* The field that layers are composed on. Only lines `top` to `bottom` are drawn. */
typedef struct BkCanvas {
    int32_t width, height, parts; /* a pixel is `parts` colours wide */
    int32_t top, bottom;
    BkColour *pixels;
} BkCanvas;

/* Fills in a zeroed layer, which must not move afterwards. */
bool bk_layer_read(BkLayer *layer, const BkYaml *spec, const BkLatches *latches, BkArena *arena,
                   BkDiag *diag);
/* Works out `let` for one item. */
void bk_layer_select(BkLayer *layer, int64_t n);
/* Of the selected item. Kept small, so that sums of traits cannot overflow. */
int32_t bk_layer_trait(const BkLayer *layer, BkTrait trait);
void bk_layer_draw(BkLayer *layer, const BkCanvas *canvas);
