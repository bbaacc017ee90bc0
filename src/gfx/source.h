/* The pictures that the gfx commands start from. */
#pragma once

#include "bunkai/gfx.h"
#include "files/picture.h"

typedef struct BkSource {
    BkPicture *picture;
    BkPoint cell;      /* of a sheet, whose tiles are posed one by one; else zero */
    GPtrArray *inputs; /* that no output may replace */
} BkSource;

BkSource *bk_source_of_file(const char *path, BkDiag *diag);
/* With the project's edits. */
BkSource *bk_source_of_node(const BkProjectOptions *options, const char *node, bool whole,
                            BkDiag *diag);
void bk_source_free(BkSource *source);

bool bk_pose_check(BkPose pose, BkDiag *diag);

static inline BkOrientation bk_pose_orientation(BkPose pose) {
    return (BkOrientation){pose.flip_x, pose.flip_y, pose.degrees / 90};
}

/* Poses each `cell` of a picture, or with a zero cell all of it, and pads it to whole `unit`s. */
BkPicture *bk_pose_picture(const BkPicture *picture, BkPoint cell, BkPose pose, BkPoint unit,
                           BkDiag *diag);

/* Writes a PNG, indexed if it can be. */
bool bk_gfx_save(const char *path, BkPicture *picture, const char *const *inputs, BkDiag *diag);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkSource, bk_source_free)
