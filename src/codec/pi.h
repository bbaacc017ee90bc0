/* What reading and writing PI pictures share. See docs/formats/pc98.md. */
#pragma once

#include "codec/bitmap.h"

enum { BK_PI_POSITIONS = 5, BK_PI_NO_POSITION = BK_PI_POSITIONS };

/* For each colour, those that may follow it, most recent first. */
typedef struct BkPiColours {
    uint8_t after[BK_MAX_PALETTE][BK_MAX_PALETTE];
} BkPiColours;

/* Owned. */
BkPiColours *bk_pi_colours_new(uint32_t pens);

/* Moves a colour to the front of its list, and returns it. */
static inline uint8_t bk_pi_promote(uint8_t *list, uint32_t rank) {
    uint8_t colour = list[rank];
    if (rank < sizeof(uint64_t)) {
        uint64_t front, moved = UINT64_MAX >> (56 - 8 * rank);
        memcpy(&front, list, sizeof front);
        front = GUINT64_FROM_LE(front);
        front = GUINT64_TO_LE((front & ~moved) | (front << 8 & moved) | colour);
        memcpy(list, &front, sizeof front);
    } else {
        memmove(list + 1, list, rank);
        list[0] = colour;
    }
    return colour;
}

/* Narrower pictures are only a run of colours. */
static inline bool bk_pi_has_positions(const BkBitmap *bitmap) {
    return bitmap->width > 2;
}

/* The two imaginary rows before the picture. */
static inline size_t bk_pi_margin(const BkBitmap *bitmap) {
    return 2 * (size_t)bitmap->width;
}

static inline size_t bk_pi_distance(uint32_t position, const uint8_t *next, size_t width) {
    const size_t distances[] = {next[-1] == next[-2] ? 2 : 4, width, 2 * width, width - 1,
                                width + 1};
    return distances[position];
}

BkData *bk_pi_pack(const BkBitmap *bitmap, const uint8_t *pens);
