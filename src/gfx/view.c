/* Any bytes as tiles, in one layout or in all that are known. */
#include "base/ranges.h"
#include "codec/colour.h"
#include "codec/sheet.h"
#include "files/csv.h"
#include "files/disk.h"
#include "files/label.h"
#include "files/names.h"
#include "files/png.h"
#include "files/stage.h"
#include "files/text.h"
#include "gfx/outputs.h"
#include "gfx/pose.h"

enum { PANEL_SIDE = 128, PANELS_A_ROW = 6, MARGIN = 8, LABEL_SCALE = 2, MAX_COLOURS = 1 << 16 };
constexpr uint32_t BACKDROP = 0xFF203050;

typedef struct View {
    const BkViewOptions *options;
    BkSpan bytes;
    GArray *palette; /* may be NULL */
    BkArena *arena;
    BkDiag *diag;
} View;

static BkData *interleave(const GPtrArray *files, size_t group, BkDiag *diag) {
    size_t size = bk_data_size(files->pdata[0]);
    for (guint i = 0; i < files->len; i++) {
        if (bk_data_size(files->pdata[i]) != size || size % group) {
            bk_error(diag, bk_at(NULL), "interleaved files must have one size, a multiple of %zu",
                     group);
            return NULL;
        }
    }
    uint8_t *bytes = g_malloc_n(size, files->len);
    for (guint i = 0; i < files->len; i++) {
        const uint8_t *own = bk_data_span(files->pdata[i]).data;
        for (size_t at = 0; at < size; at += group)
            memcpy(bytes + at * files->len + i * group, own + at, group);
    }
    return bk_data_take(bytes, size * files->len);
}

static BkData *read_files(const BkViewOptions *options, BkDiag *diag) {
    g_autoptr(GPtrArray) files = bk_data_array_new();
    for (const char *const *path = options->files; *path; path++) {
        BkData *data = bk_disk_read(*path, diag);
        if (!data)
            return NULL;
        g_ptr_array_add(files, data);
    }
    return options->interleave && files->len
               ? interleave(files, options->interleave, diag)
               : bk_data_join((BkData *const *)files->pdata, files->len);
}

static bool cut_from(BkSpan *bytes, uint64_t offset, uint64_t length, const char *name,
                     BkDiag *diag) {
    if (offset >= bytes->size)
        return bk_error(diag, bk_at(name),
                        "wanted an offset below 0x%zX, the size; found 0x%" PRIX64, bytes->size,
                        offset);
    *bytes = bk_span_cut(*bytes, offset, MIN(bytes->size - offset, length ? length : UINT64_MAX));
    return true;
}

static bool add_colour(const View *view, const char *text) {
    BkColour colour;
    if (!bk_colour_parse(text, &colour))
        return bk_error(view->diag, bk_at(view->options->palette),
                        "wanted a colour such as #FF8000, found '%s'", text);
    g_array_append_val(view->palette, colour);
    return true;
}

static bool read_listed_palette(const View *view) {
    g_auto(GStrv) words = g_strsplit(view->options->palette, ",", -1);
    bool ok = true;
    for (char **word = words; *word; word++)
        ok &= add_colour(view, g_strstrip(*word));
    return ok;
}

static bool read_stored_palette(View *view) {
    const BkViewOptions *options = view->options;
    const BkYaml *spec =
        bk_presets_argument(&bk_colour_presets, options->palette_format, view->arena, view->diag);
    BkColourFormat format;
    g_autoptr(BkData) data = bk_disk_read(options->palette, view->diag);
    BkSpan table = data ? bk_data_span(data) : (BkSpan){};
    if (!data || !spec || !bk_colour_format_read(spec, &format, view->diag) ||
        !cut_from(&table, options->palette_offset, MAX_COLOURS, options->palette, view->diag))
        return false;
    g_array_unref(view->palette);
    view->palette = bk_palette_decode(&format, table);
    return true;
}

static bool read_csv_palette(const View *view) {
    const char *path = view->options->palette;
    g_autofree char *text = bk_text_read(path, NULL, view->diag);
    g_autoptr(BkCsv) csv = text ? bk_csv_parse(text, "id", path, view->diag) : NULL;
    if (!csv)
        return false;
    g_autofree size_t *column = bk_csv_columns(csv, (const char *[]){"colour", NULL}, view->diag);
    g_autofree const BkCsvRow **rows =
        bk_csv_rows_by_id(csv, bk_range_sized(0, csv->rows->len), view->diag);
    bool ok = column && rows;
    for (guint i = 0; ok && i < csv->rows->len; i++)
        ok = add_colour(view, bk_csv_text(rows[i], *column));
    return ok;
}

static bool read_palette(View *view) {
    const char *given = view->options->palette;
    view->palette = g_array_new(FALSE, FALSE, sizeof(BkColour));
    if (view->options->palette_format)
        return read_stored_palette(view);
    if (!strchr(given, '.'))
        return read_listed_palette(view);
    if (bk_name_matches("*.csv", given))
        return read_csv_palette(view);
    g_autoptr(BkPicture) picture =
        bk_name_matches("*.png", given) ? bk_png_read(given, view->diag) : NULL;
    if (!picture || !picture->indices)
        return bk_error(view->diag, bk_at(given),
                        "wanted an indexed PNG or a palette's CSV; for colours in a game's file, "
                        "add --palette-format");
    g_array_append_vals(view->palette, picture->palette, picture->palette_size);
    return true;
}

/* A layout with more pens than the palette has colours is drawn in greys if `lenient`. */
static BkPicture *draw_tiles(const View *view, const BkLayout *layout, size_t count,
                             uint32_t columns, bool lenient) {
    const BkViewOptions *options = view->options;
    BkDiag *diag = lenient ? NULL : view->diag;
    g_autoptr(BkTileset) tiles =
        bk_tileset_decode(layout, view->bytes, count, bk_at(*options->files), diag);
    if (!tiles || (!bk_tileset_colour(tiles, NULL, view->palette, (BkSpan){}, diag) && !lenient))
        return NULL;
    if (!lenient && options->set >= tiles->colouring.sets) {
        bk_error(diag, bk_at(options->palette),
                 "the colour sets are 0 to %" PRIu32 ", found %" PRIu32, tiles->colouring.sets - 1,
                 options->set);
        return NULL;
    }
    BkSheet sheet = {tiles, (uint32_t)MIN(columns, tiles->count), .set = options->set};
    g_autoptr(BkPicture) picture = bk_sheet_draw(&sheet, bk_at(*options->files), diag);
    BkPose pose = options->pose;
    if (!picture || (!pose.flip_x && !pose.flip_y && !pose.degrees && pose.scale <= 1))
        return g_steal_pointer(&picture);
    return bk_pose_picture(picture, bk_tileset_shown_size(tiles), pose, (BkPoint){1, 1}, diag);
}

static BkPicture *draw_one_layout(const View *view) {
    const BkViewOptions *options = view->options;
    const BkYaml *spec =
        bk_presets_argument(&bk_layout_presets, options->layout, view->arena, view->diag);
    BkLayout layout;
    if (!spec || !bk_layout_read(spec, &layout, view->diag))
        return NULL;
    return draw_tiles(view, &layout, options->count,
                      options->columns ? options->columns : BK_SHEET_COLUMNS, false);
}

static void draw_panel(const View *view, const BkYaml *preset, BkPicture *canvas, BkPoint corner) {
    g_autoptr(BkPicture) small = bk_label_draw(preset->key);
    g_autoptr(BkPicture) label = bk_picture_transform(small, (BkOrientation){}, LABEL_SCALE);
    bk_picture_paste(canvas, label, corner);
    BkLayout layout;
    bk_layout_read(preset, &layout, NULL);
    BkPoint size =
        bk_turn_size((BkPoint){layout.width, layout.height}, view->options->pose.degrees / 90);
    size_t count = MIN(bk_layout_count(&layout, view->bytes.size),
                       (size_t)(PANEL_SIDE / size.x) * (PANEL_SIDE / size.y));
    g_autoptr(BkPicture) panel = draw_tiles(view, &layout, count, PANEL_SIDE / size.x, true);
    if (panel)
        bk_picture_paste(canvas, panel,
                         (BkPoint){corner.x, corner.y + label->height + LABEL_SCALE});
}

static BkPicture *draw_contact_sheet(const View *view) {
    const BkYaml *presets = bk_presets_all(&bk_layout_presets, view->arena);
    uint32_t side = PANEL_SIDE * MAX(view->options->pose.scale, 1) + MARGIN;
    BkPoint pitch = {side, side + (BK_LETTER_HEIGHT + 1) * LABEL_SCALE};
    uint32_t rows = ((uint32_t)presets->count + PANELS_A_ROW - 1) / PANELS_A_ROW;
    BkPicture *canvas = bk_picture_new(MARGIN + PANELS_A_ROW * pitch.x, MARGIN + rows * pitch.y);
    for (size_t i = 0; i < bk_picture_area(canvas); i++)
        canvas->pixels[i] = BACKDROP;
    for (uint32_t i = 0; i < presets->count; i++)
        draw_panel(
            view, presets->items[i], canvas,
            (BkPoint){MARGIN + i % PANELS_A_ROW * pitch.x, MARGIN + i / PANELS_A_ROW * pitch.y});
    return canvas;
}

bool bk_gfx_view(const BkViewOptions *options, BkDiag *diag) {
    g_autoptr(BkArena) arena = bk_arena_new();
    g_autoptr(BkData) data = read_files(options, diag);
    View view = {options, data ? bk_data_span(data) : (BkSpan){}, NULL, arena, diag};
    if (!data || !bk_pose_check(options->pose, diag) ||
        !cut_from(&view.bytes, options->offset, options->length, *options->files, diag))
        return false;
    bool coloured = !options->palette || read_palette(&view);
    g_autoptr(BkPicture) picture = !coloured         ? NULL
                                   : options->layout ? draw_one_layout(&view)
                                                     : draw_contact_sheet(&view);
    g_clear_pointer(&view.palette, g_array_unref);
    return picture &&
           bk_check_output(options->output, (const char *[]){options->palette, NULL}, diag) &&
           bk_gfx_save(options->output, picture, options->files, diag);
}
