/* A table of colours, as CSV with a picture beside it. The model is a GArray of BkColour. */
#include "files/csv.h"
#include "files/png.h"
#include "project/describe.h"
#include "project/graphics.h"
#include "project/kind.h"

enum { SWATCH_SIDE = 16, SWATCHES_A_ROW = 16 };

static const BkKey keys[] = {
    {"format", BK_KEY_ANY, BK_REQUIRED, "a name that `bunkai gfx presets` lists, or these keys",
     .keys = bk_colour_format_keys},
    {"count", BK_KEY_NUMBER, 0, "how many colours; as many as fit by default",
     .limits = {1, 1 << 16}},
    {},
};

static bool locate(const BkNode *node, BkColourFormat *format, BkSpan *table, BkDiag *diag) {
    BkPeek self = bk_peek_node(node);
    return bk_palette_locate(&self, format, table, diag);
}

static void *palette_decode(BkNode *node, BkDiag *diag) {
    BkColourFormat format;
    BkSpan table;
    if (!locate(node, &format, &table, diag))
        return NULL;
    if (node->is_part)
        bk_node_claim(node, bk_range_sized(node->at.first, (int64_t)table.size));
    return bk_palette_decode(&format, table);
}

static void palette_free(void *model) {
    g_array_unref(model);
}

static BkData *draw_swatches(const GArray *colours) {
    uint32_t rows = (colours->len + SWATCHES_A_ROW - 1) / SWATCHES_A_ROW;
    g_autoptr(BkPicture) small = bk_picture_new(SWATCHES_A_ROW, rows);
    memcpy(small->pixels, colours->data, colours->len * sizeof(BkColour));
    g_autoptr(BkPicture) picture = bk_picture_transform(small, (BkOrientation){}, SWATCH_SIDE);
    bk_picture_index(picture);
    return bk_png_encode(picture);
}

static bool palette_export(const BkNode *node, BkExport *out, BkDiag *diag) {
    const GArray *colours = node->model;
    GString *text = g_string_new("id,colour\n");
    for (guint i = 0; i < colours->len; i++)
        g_string_append_printf(text, "%u,#%06" PRIX32 "\n", i,
                               g_array_index(colours, BkColour, i) & BK_RGB_MASK);
    return bk_export_file(out, ".csv", BK_FILE_TEXT, bk_data_take_string(text), diag) &&
           bk_export_file(out, ".png", BK_FILE_VIEW, draw_swatches(colours), diag);
}

static bool read_colour(const BkCsv *csv, const BkCsvRow *row, size_t column,
                        const BkColourFormat *format, BkColour *colour, BkDiag *diag) {
    g_autofree char *cell = g_strstrip(g_strdup(bk_csv_text(row, column)));
    if (!bk_colour_parse(cell, colour))
        return bk_csv_error(csv, row, column, diag, "wanted a colour such as #FF8000, found '%s'",
                            cell);
    BkColour nearest = bk_colour_of_word(format, bk_colour_nearest_word(format, *colour));
    return nearest == *colour ||
           bk_csv_error(csv, row, column, diag,
                        "the hardware cannot show %s; the nearest colour is #%06" PRIX32, cell,
                        nearest & BK_RGB_MASK);
}

static void *palette_import(const BkNode *node, BkImport *in, BkDiag *diag) {
    BkColourFormat format;
    BkSpan table;
    g_autofree char *text = bk_import_text(in, ".csv", diag);
    g_autoptr(BkCsv) csv = text ? bk_csv_parse(text, "id", bk_import_name(in, ".csv"), diag) : NULL;
    if (!csv || !locate(node, &format, &table, diag))
        return NULL;
    g_autoptr(GArray) colours = g_array_copy(node->model);
    g_autofree size_t *column = bk_csv_columns(csv, (const char *[]){"colour", NULL}, diag);
    g_autofree const BkCsvRow **rows =
        bk_csv_rows_by_id(csv, bk_range_sized(0, colours->len), diag);
    bool ok = column && rows;
    for (guint i = 0; column && rows && i < colours->len; i++)
        ok &=
            read_colour(csv, rows[i], *column, &format, &g_array_index(colours, BkColour, i), diag);
    return ok ? g_steal_pointer(&colours) : NULL;
}

static bool palette_equal(const void *a, const void *b) {
    const GArray *one = a, *other = b;
    return one->len == other->len && !memcmp(one->data, other->data, one->len * sizeof(BkColour));
}

static char *palette_merge(const BkRevision *file, const char *fresh) {
    return bk_csv_merge(file->base, file->mine, fresh, "id");
}

static bool palette_encode(const BkNode *node, const void *model, BkEncoder *encoder,
                           BkDiag *diag) {
    const GArray *colours = model;
    BkColourFormat format;
    BkSpan table, original = bk_data_span(node->data);
    if (!locate(node, &format, &table, diag))
        return false;
    uint8_t *bytes = g_memdup2(original.data, original.size);
    for (guint i = 0; i < colours->len; i++) {
        BkColour colour = g_array_index(colours, BkColour, i);
        uint32_t old = bk_colour_load(&format, table, i), spare = old & ~bk_colour_mask(&format);
        if (encoder->forced || colour != bk_colour_of_word(&format, old))
            bk_colour_store(&format, bytes, table.size, i,
                            spare | bk_colour_nearest_word(&format, colour));
    }
    return bk_encoder_put(encoder, bk_data_take(bytes, original.size), diag);
}

static bool palette_describe(const BkNode *node, BkDescription *out,
                             [[maybe_unused]] BkDiag *diag) {
    const GArray *colours = node->model;
    bk_show_fact(out, "Colours", "%u", colours->len);
    bk_show_colours(out, (const void *)colours->data, colours->len, SWATCHES_A_ROW);
    return true;
}

const BkKind bk_kind_palette = {
    .name = "palette",
    .summary = "Colours, as CSV. Bits that drive no colour are kept.",
    .keys = keys,
    .decode = palette_decode,
    .free_model = palette_free,
    .export = palette_export,
    .import = palette_import,
    .equal = palette_equal,
    .merge = palette_merge,
    .encode = palette_encode,
    .describe = palette_describe,
};
