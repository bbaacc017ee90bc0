/* A board's picture: layers of tiles, sprites, bullets and stars, described by formulas. */
#pragma once

#include "codec/tileset.h"
#include "files/schema.h"
#include "machine/latches.h"

extern const BkKey bk_video_keys[];

typedef struct BkVideo BkVideo;

/* Gives the coloured tiles of a node, borrowed. NULL after reporting. */
typedef struct BkGraphics {
    const BkTileset *(*find)(void *user, const char *path, BkPlace wanted_at, BkDiag *diag);
    void *user;
} BkGraphics;

typedef struct BkBeam {
    int32_t line; /* negative until the line counter wraps to 0 in this frame */
    uint32_t lines, cycle;
    bool is_drawing;
} BkBeam;

/* `spec` has been checked against bk_video_keys. Borrows all its arguments. */
BkVideo *bk_video_new(const BkYaml *spec, const BkLatches *latches, const BkZ80Core *memory,
                      BkDiag *diag);
void bk_video_free(BkVideo *video);
/* Needed once before anything is drawn. */
bool bk_video_load(BkVideo *video, const BkGraphics *graphics, BkDiag *diag);
/* Owned: the picture of the frame that ran last, as the player sees it. */
BkPicture *bk_video_picture(BkVideo *video);

/* For the machine. */

/* Whether a change in mid-picture shows only below the beam. */
bool bk_video_is_live(const BkVideo *video);
/* Whether the moment of a write can matter at all. */
bool bk_video_follows_beam(const BkVideo *video);
void bk_video_start_frame(BkVideo *video, int64_t frame);
/* Draws down to the beam. */
void bk_video_catch_up(BkVideo *video, BkBeam beam);
/* The latch is about to change to `value`. */
void bk_video_before_latch(BkVideo *video, const BkLatch *latch, uint8_t value, BkBeam beam);
