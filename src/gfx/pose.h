/* Flipping, turning and enlarging a picture, as the gfx commands are asked to. */
#pragma once

#include "bunkai/gfx.h"
#include "files/picture.h"

bool bk_pose_check(BkPose pose, BkDiag *diag);

static inline BkOrientation bk_pose_orientation(BkPose pose) {
    return (BkOrientation){pose.flip_x, pose.flip_y, pose.degrees / 90};
}

/* Poses each `cell` of a picture, or with a zero cell all of it, and pads it to whole `unit`s. */
BkPicture *bk_pose_picture(const BkPicture *picture, BkPoint cell, BkPose pose, BkPoint unit,
                           BkDiag *diag);
