/* Pictures in memory. */
#pragma once

#include "base/diag.h"

/* 0xAARRGGBB, not premultiplied. */
typedef uint32_t BkColour;

constexpr uint32_t BK_OPAQUE = 0xFF000000;
constexpr uint32_t BK_RGB_MASK = 0x00FFFFFF;

enum { BK_MAX_PALETTE = 256, BK_MAX_PICTURE_SIDE = 1000000, BK_MAX_PICTURE_PIXELS = 1 << 27 };

/* Rows run from the top. Either `pixels` or `indices` is set. */
typedef struct BkPicture {
    uint32_t width, height;
    BkColour *pixels;
    uint8_t *indices;
    BkColour palette[BK_MAX_PALETTE];
    uint32_t palette_size;
    bool has_alpha; /* its file had alpha, not just one transparent colour or none */
} BkPicture;

typedef struct BkPoint {
    uint32_t x, y;
} BkPoint;

/* Flips come first, then clockwise quarter turns. */
typedef struct BkOrientation {
    bool flip_x, flip_y;
    uint32_t turns;
} BkOrientation;

/* "0", "90", "180", "270": the index is the number of turns. */
extern const char *const bk_rotations[];

static inline BkColour bk_rgb(uint32_t red, uint32_t green, uint32_t blue) {
    return BK_OPAQUE | red << 16 | green << 8 | blue;
}

static inline bool bk_is_clear(BkColour colour) {
    return colour >> 24 == 0;
}

/* Whether they look alike: what is transparent has no colour. */
static inline bool bk_colours_alike(BkColour a, BkColour b) {
    return a == b || bk_is_clear(a | b);
}

/* The square of the distance between their red, green and blue. */
uint32_t bk_colour_distance(BkColour a, BkColour b);
/* Reads #RRGGBB or 0xRRGGBB. */
bool bk_colour_parse(const char *text, BkColour *colour);

/* Reports a size past the limits. */
bool bk_picture_size_fits(uint64_t width, uint64_t height, BkPlace place, BkDiag *diag);
/* Both start as zeros. */
BkPicture *bk_picture_new(uint32_t width, uint32_t height);
BkPicture *bk_picture_new_indexed(uint32_t width, uint32_t height);
void bk_picture_free(BkPicture *picture);

static inline size_t bk_picture_area(const BkPicture *picture) {
    return (size_t)picture->width * picture->height;
}

static inline BkColour bk_picture_pixel(const BkPicture *picture, size_t at) {
    return picture->indices ? picture->palette[picture->indices[at]] : picture->pixels[at];
}

static inline BkColour bk_picture_at(const BkPicture *picture, uint32_t x, uint32_t y) {
    return bk_picture_pixel(picture, (size_t)y * picture->width + x);
}

/* Whether `found`, a pixel of a saved picture, stands for `colour`. Without alpha, a transparent
 * colour cannot be told from the opaque one beneath it. */
static inline bool bk_pixel_shows(const BkPicture *saved, BkColour found, BkColour colour) {
    return bk_colours_alike(found, colour) ||
           (!saved->has_alpha && !((found ^ colour) & BK_RGB_MASK));
}

/* The same, of every pixel. */
bool bk_picture_shows(const BkPicture *saved, const BkPicture *original);

/* The size of an area once it is turned. */
static inline BkPoint bk_turn_size(BkPoint size, uint32_t turns) {
    return turns & 1 ? (BkPoint){size.y, size.x} : size;
}

/* Where a point of an area of `size` comes to lie. */
static inline BkPoint bk_orient(BkPoint point, BkPoint size, BkOrientation way) {
    uint32_t x = way.flip_x != ((way.turns & 2) != 0) ? size.x - 1 - point.x : point.x;
    uint32_t y = way.flip_y != ((way.turns & 2) != 0) ? size.y - 1 - point.y : point.y;
    return way.turns & 1 ? (BkPoint){size.y - 1 - y, x} : (BkPoint){x, y};
}

/* Owned, and never indexed. Each pixel becomes `scale` by `scale`. */
BkPicture *bk_picture_transform(const BkPicture *picture, BkOrientation way, uint32_t scale);
/* Copies what is not transparent and falls inside `canvas`, which must not be indexed. */
void bk_picture_paste(BkPicture *canvas, const BkPicture *picture, BkPoint corner);
/* Turns `pixels` into `indices`, if there are few enough colours. */
void bk_picture_index(BkPicture *picture);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkPicture, bk_picture_free)
