#include "gfx/source.h"

#include "files/png.h"
#include "project/build.h"
#include "project/graphics.h"
#include "project/inputs.h"
#include "project/sheets.h"
#include "project/tilemaps.h"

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
