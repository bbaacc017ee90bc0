#include "gfx/pose.h"

enum { MAX_SCALE = 16 };

bool bk_pose_check(BkPose pose, BkDiag *diag) {
    return (pose.degrees % 90 == 0 && pose.degrees < 360 && pose.scale <= MAX_SCALE) ||
           bk_error(diag, bk_at(NULL),
                    "wanted a rotation of 0, 90, 180 or 270 and a scale up to %d, found %" PRIu32
                    " and %" PRIu32,
                    MAX_SCALE, pose.degrees, MAX(pose.scale, 1));
}

static uint32_t round_up(uint32_t value, uint32_t unit) {
    return (value + unit - 1) / unit * unit;
}

BkPicture *bk_pose_picture(const BkPicture *picture, BkPoint cell, BkPose pose, BkPoint unit,
                           BkDiag *diag) {
    if (!bk_pose_check(pose, diag))
        return NULL;
    cell = cell.x ? cell : (BkPoint){picture->width, picture->height};
    if (picture->width % cell.x || picture->height % cell.y) {
        bk_error(diag, bk_at(NULL), "wanted whole cells of %ux%u pixels, found a picture of %ux%u",
                 cell.x, cell.y, picture->width, picture->height);
        return NULL;
    }
    uint32_t scale = MAX(pose.scale, 1);
    BkOrientation way = bk_pose_orientation(pose);
    BkPoint size = {cell.x * scale, cell.y * scale}, turned = bk_turn_size(size, way.turns);
    BkPoint pitch = {round_up(turned.x, unit.x), round_up(turned.y, unit.y)};
    BkPoint grid = {picture->width / cell.x, picture->height / cell.y};
    if (!bk_picture_size_fits((uint64_t)grid.x * pitch.x, (uint64_t)grid.y * pitch.y, bk_at(NULL),
                              diag))
        return NULL;
    BkPicture *posed = bk_picture_new(grid.x * pitch.x, grid.y * pitch.y);
    for (uint32_t i = 0; i < grid.x * grid.y; i++) {
        BkPoint from = {i % grid.x * cell.x, i / grid.x * cell.y};
        BkColour *corner = posed->pixels + (size_t)(i / grid.x) * pitch.y * posed->width +
                           (size_t)(i % grid.x) * pitch.x;
        for (uint32_t y = 0; y < size.y; y++) {
            for (uint32_t x = 0; x < size.x; x++) {
                BkPoint to = bk_orient((BkPoint){x, y}, size, way);
                corner[(size_t)to.y * posed->width + to.x] =
                    bk_picture_at(picture, from.x + x / scale, from.y + y / scale);
            }
        }
    }
    return posed;
}
