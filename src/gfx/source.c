#include "gfx/source.h"

#include "files/png.h"
#include "project/build.h"
#include "project/graphics.h"
#include "project/inputs.h"
#include "project/sheets.h"
#include "project/tilemaps.h"

enum { MAX_SCALE = 16 };

static BkSource *source_new(void) {
    BkSource *source = g_new0(BkSource, 1);
    source->inputs = bk_inputs_new();
    return source;
}

void bk_source_free(BkSource *source) {
    if (!source)
        return;
    bk_picture_free(source->picture);
    g_ptr_array_unref(source->inputs);
    g_free(source);
}

BkSource *bk_source_of_file(const char *path, BkDiag *diag) {
    g_autoptr(BkSource) source = source_new();
    bk_inputs_add(source->inputs, path);
    return (source->picture = bk_png_read(path, diag)) ? g_steal_pointer(&source) : NULL;
}

static BkPicture *draw_sheet(const BkPeek *node, BkPoint *cell, BkDiag *diag) {
    g_autoptr(BkTileset) tiles = bk_tileset_open(node, diag);
    BkSheet sheet;
    g_autofree uint32_t *sets = tiles ? bk_sheet_plan(node, tiles, &sheet, diag) : NULL;
    if (!sets)
        return NULL;
    *cell = bk_tileset_shown_size(tiles);
    return bk_sheet_draw(&sheet, node->options->place, diag);
}

static BkPicture *draw_node(BkTree *tree, const char *path, bool whole, BkPoint *cell,
                            BkDiag *diag) {
    BkPeek top = bk_peek_top(tree, true), node;
    if (!bk_peek_required(&top, path, NULL, bk_at(NULL), &node, diag))
        return NULL;
    if (whole && !bk_yaml_length(bk_yaml_get(node.options, "joined"))) {
        bk_error(diag, bk_at(path), "this has no 'joined' maps; name the map that lists them");
        return NULL;
    }
    if (whole)
        return bk_tilemap_joined_picture(&node, NULL, diag);
    if (bk_profile_kind(node.options) == bk_kind_find("tiles"))
        return draw_sheet(&node, cell, diag);
    return bk_tilemap_picture(&node, diag);
}

BkSource *bk_source_of_node(const BkProjectOptions *options, const char *node, bool whole,
                            BkDiag *diag) {
    g_autoptr(BkProject) project = bk_project_open(options, diag);
    if (!project || !bk_project_build(project, options, diag))
        return NULL;
    g_autoptr(BkSource) source = source_new();
    bk_inputs_add_project(source->inputs, project);
    source->picture = draw_node(project->tree, node, whole, &source->cell, diag);
    return source->picture ? g_steal_pointer(&source) : NULL;
}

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

bool bk_gfx_save(const char *path, BkPicture *picture, const char *const *inputs, BkDiag *diag) {
    bk_picture_index(picture);
    return bk_png_write(path, picture, inputs, diag);
}

bool bk_gfx_draw(const BkProjectOptions *project, const char *node, bool whole, BkPose pose,
                 const char *output, BkDiag *diag) {
    g_autoptr(BkSource) source = bk_source_of_node(project, node, whole, diag);
    g_autoptr(BkPicture) posed =
        source ? bk_pose_picture(source->picture, source->cell, pose, (BkPoint){1, 1}, diag) : NULL;
    return posed && bk_gfx_save(output, posed, bk_inputs_paths(source->inputs), diag);
}
