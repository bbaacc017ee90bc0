/* A grid of tile numbers and a bitmap of tiles, drawn as one picture. The grid itself stays raw. */
#include "files/bmp.h"
#include "files/names.h"
#include "files/png.h"
#include "kinds/raw.h"
#include "kinds/script/script.h"
#include "project/describe.h"
#include "project/tree.h"

static const BkKey keys[] = {
    {"tile", BK_KEY_NUMBER, BK_REQUIRED, "pixels along the side of a tile", .limits = {1, 256}},
    {"paired_by", BK_KEY_TEXT, 0,
     "a script instruction that names the bitmap and then the grid; otherwise they share a stem"},
    {},
};

static bool is_called(const BkNode *node, const char *path) {
    g_autofree char *deeper = g_strconcat("*/", path, NULL);
    return bk_name_matches(path, node->given_name) || bk_name_matches(deeper, node->given_name);
}

static const char *sheet_in_script(const BkNode *node, const BkScript *script,
                                   const char *opcode_name) {
    const BkOpcode *opcode = bk_bytecode_find(script->bytecode, opcode_name, strlen(opcode_name));
    for (guint i = 1; opcode && i < script->texts->len; i++) {
        const BkScriptText *sheet = bk_script_text(script, i - 1),
                           *grid = bk_script_text(script, i);
        if (sheet->instruction == grid->instruction &&
            bk_script_find(script, grid->instruction)->opcode == opcode &&
            is_called(node, grid->text))
            return sheet->text;
    }
    return NULL;
}

static const BkNode *find_sheet(const BkNode *node) {
    const GPtrArray *others = node->parent->children;
    const char *named = NULL, *dot = strrchr(node->given_name, '.');
    for (guint i = 0; i < others->len && !named; i++) {
        const BkNode *other = others->pdata[i];
        if (other->kind == &bk_kind_script && other->model)
            named =
                sheet_in_script(node, other->model, bk_yaml_text(node->options, "paired_by", ""));
    }
    g_autofree char *by_stem =
        g_strdup_printf("%.*s.bmp", dot ? (int)(dot - node->given_name) : 0, node->given_name);
    for (guint i = 0; i < others->len; i++)
        if (is_called(others->pdata[i], named ? named : by_stem) &&
            ((const BkNode *)others->pdata[i])->data)
            return others->pdata[i];
    return NULL;
}

/* A word each for width and height, in tiles, and then for each tile, row by row. */
static BkPicture *draw(const BkNode *node, const BkPicture *sheet, BkDiag *diag) {
    BkReader grid = {.span = bk_data_span(node->data)};
    uint64_t side = (uint64_t)bk_yaml_int(node->options, "tile", 1), across = sheet->width / side;
    uint64_t columns = bk_read_uint(&grid, 2, BK_LITTLE), rows = bk_read_uint(&grid, 2, BK_LITTLE);
    if (!across || !columns || !rows || columns * rows * 2 > bk_reader_left(&grid)) {
        bk_error(diag, bk_at(node->path), "its size does not fit a grid of %" PRIu64 " by %" PRIu64,
                 columns, rows);
        return NULL;
    }
    if (!bk_picture_size_fits(columns * side, rows * side, bk_at(node->path), diag))
        return NULL;
    BkPicture *picture = bk_picture_new((uint32_t)(columns * side), (uint32_t)(rows * side));
    for (uint64_t cell = 0; cell < columns * rows; cell++) {
        uint64_t tile = bk_read_uint(&grid, 2, BK_LITTLE), top = tile / across * side;
        for (uint64_t y = 0; y < side && top + y < sheet->height; y++)
            memcpy(&picture->pixels[(cell / columns * side + y) * picture->width +
                                    cell % columns * side],
                   &sheet->pixels[(top + y) * sheet->width + tile % across * side],
                   side * sizeof(BkColour));
    }
    return picture;
}

static BkPicture *draw_or_warn(const BkNode *node, BkDiag *diag) {
    g_autoptr(BkDiag) faults = bk_diag_new();
    const BkNode *source = find_sheet(node);
    g_autoptr(BkPicture) sheet =
        source ? bk_bmp_decode(bk_data_span(source->data), source->path, faults) : NULL;
    BkPicture *picture = sheet ? draw(node, sheet, faults) : NULL;
    if (!picture)
        bk_warn(diag, bk_at(node->path), "no picture is drawn: %s",
                bk_diag_count(faults) ? bk_diag_get(faults, 0)->text
                                      : "the game has no bitmap for it");
    return picture;
}

static bool backdrop_export(const BkNode *node, BkExport *out, BkDiag *diag) {
    g_autoptr(BkPicture) picture = draw_or_warn(node, diag);
    return bk_raw_export(node, out, diag) &&
           (!picture ||
            bk_export_file(out, ".unconfirmed.png", BK_FILE_VIEW, bk_png_encode(picture), diag));
}

static char *name_cell(const void *grid, size_t cell) {
    return g_strdup_printf("tile %" PRIu64,
                           bk_load((const uint8_t *)grid + 4 + 2 * cell, 2, BK_LITTLE));
}

static bool backdrop_describe(const BkNode *node, BkDescription *out, BkDiag *diag) {
    g_autoptr(BkPicture) picture = draw_or_warn(node, diag);
    uint32_t side = (uint32_t)bk_yaml_int(node->options, "tile", 1);
    if (!picture)
        return bk_raw_describe(node, out, diag);
    bk_show_fact(out, "Order of tiles", "unconfirmed");
    bk_show_picture(out, &(BkShownPicture){.picture = picture,
                                           .cell = {side, side},
                                           .name_cell = name_cell,
                                           .user = bk_data_span(node->data).data});
    return true;
}

const BkKind bk_kind_backdrop = {
    .name = "backdrop",
    .summary = "Words for a width, a height and each tile, drawn from a BMP file as a view. That "
               "tiles count from the bitmap's top is unconfirmed, and the picture's name says so.",
    .flags = BK_KIND_OPAQUE,
    .keys = keys,
    .decode = bk_raw_decode,
    .free_model = bk_raw_free,
    .export = backdrop_export,
    .import = bk_raw_import,
    .equal = bk_raw_equal,
    .encode = bk_raw_encode,
    .describe = backdrop_describe,
};
