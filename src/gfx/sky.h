/* A profile's star field, as the gfx commands see it. */
#pragma once

#include "bunkai/convert.h"
#include "files/picture.h"
#include "machine/stars.h"
#include "project/profile.h"

enum { BK_STAR_COLOURS = 64, BK_FRAMES_A_SECOND = 60 };

typedef struct BkSky {
    BkProfile *profile;
    BkStarField *field;
    BkPoint size;    /* before it is turned */
    BkRange visible; /* the lines that the screen shows */
    int64_t drift;   /* what a frame adds to the origin, on a screen that is not flipped */
    BkOrientation way;
} BkSky;

BkSky *bk_sky_open(const BkStarOptions *options, BkDiag *diag);
void bk_sky_free(BkSky *sky);

static inline const BkStar *bk_sky_star(const BkSky *sky, size_t index) {
    return &g_array_index(sky->field->stars, BkStar, index);
}

/* On the turned field. */
BkPoint bk_sky_position(const BkSky *sky, const BkStar *star, uint32_t origin);

/* Refuses an animation that would take too long to make. */
bool bk_animation_fits(BkPoint size, uint32_t frames, BkDiag *diag);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkSky, bk_sky_free)
