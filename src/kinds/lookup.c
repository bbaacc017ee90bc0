/* The table that gives each pen of each colour set its palette entry. The model is a BkData. */
#include "files/csv.h"
#include "project/describe.h"
#include "project/kind.h"

static const BkKey keys[] = {
    {"pens", BK_KEY_NUMBER, BK_REQUIRED, "pens in a set, at one byte each", .limits = {1, 256}},
    {},
};

static size_t pens_of(const BkNode *node) {
    return (size_t)bk_yaml_int(node->options, "pens", 1);
}

static void *lookup_decode(BkNode *node, BkDiag *diag) {
    size_t size = bk_data_size(node->data);
    if (size && size % pens_of(node) == 0)
        return bk_data_ref(node->data);
    bk_error(diag, node->options->place,
             "wanted whole sets of %zu bytes, found %zu bytes; correct 'at' or 'pens'",
             pens_of(node), size);
    return NULL;
}

static void lookup_free(void *model) {
    bk_data_unref(model);
}

static GStrv column_names(const BkNode *node) {
    GStrv names = g_new0(char *, pens_of(node) + 1);
    for (size_t pen = 0; pen < pens_of(node); pen++)
        names[pen] = g_strdup_printf("pen%zu", pen);
    return names;
}

static bool lookup_export(const BkNode *node, BkExport *out, BkDiag *diag) {
    g_auto(GStrv) names = column_names(node);
    GString *text = g_string_new(NULL);
    bk_csv_put_cell(text, "set");
    for (char **name = names; *name; name++)
        bk_csv_put_cell(text, *name);
    bk_csv_end_row(text);
    BkSpan bytes = bk_data_span(node->model);
    for (size_t pens = pens_of(node), set = 0; set < bytes.size / pens; set++) {
        bk_csv_put_integer(text, (int64_t)set);
        for (size_t pen = 0; pen < pens; pen++)
            bk_csv_put_integer(text, bytes.data[set * pens + pen]);
        bk_csv_end_row(text);
    }
    return bk_export_file(out, ".csv", BK_FILE_TEXT, bk_data_take_string(text), diag);
}

static void *lookup_import(const BkNode *node, BkImport *in, BkDiag *diag) {
    g_autofree char *text = bk_import_text(in, ".csv", diag);
    g_autoptr(BkCsv) csv =
        text ? bk_csv_parse(text, "set", bk_import_name(in, ".csv"), diag) : NULL;
    if (!csv)
        return NULL;
    size_t size = bk_data_size(node->data), pens = pens_of(node);
    g_auto(GStrv) names = column_names(node);
    g_autofree size_t *columns = bk_csv_columns(csv, (const char *const *)names, diag);
    g_autofree const BkCsvRow **rows =
        bk_csv_rows_by_id(csv, bk_range_sized(0, (int64_t)(size / pens)), diag);
    g_autofree uint8_t *bytes = g_malloc(size);
    bool ok = columns && rows;
    for (size_t i = 0; columns && rows && i < size; i++) {
        int64_t value = 0;
        ok &=
            bk_csv_integer(csv, rows[i / pens], columns[i % pens], (BkRange){0, 255}, &value, diag);
        bytes[i] = (uint8_t)value;
    }
    return ok ? bk_data_take(g_steal_pointer(&bytes), size) : NULL;
}

static bool lookup_equal(const void *a, const void *b) {
    return bk_data_equal((BkData *)a, (BkData *)b);
}

static char *lookup_merge(const BkRevision *file, const char *fresh) {
    return bk_csv_merge(file->base, file->mine, fresh, "set");
}

static bool lookup_encode([[maybe_unused]] const BkNode *node, const void *model,
                          BkEncoder *encoder, BkDiag *diag) {
    return bk_encoder_put(encoder, bk_data_ref((BkData *)model), diag);
}

static bool lookup_describe(const BkNode *node, BkDescription *out, [[maybe_unused]] BkDiag *diag) {
    BkSpan bytes = bk_data_span(node->model);
    size_t pens = pens_of(node);
    g_auto(GStrv) names = column_names(node);
    g_autofree const char **columns = g_new0(const char *, pens + 2);
    columns[0] = "set";
    memcpy(columns + 1, names, pens * sizeof *names);
    bk_show_fact(out, "Colour sets", "%zu", bytes.size / pens);
    bk_show_table(out, NULL, columns);
    for (size_t i = 0; i < bytes.size; i++) {
        if (i % pens == 0)
            bk_show_cell(out, "%zu", i / pens);
        bk_show_cell(out, "%u", bytes.data[i]);
    }
    return true;
}

const BkKind bk_kind_lookup = {
    .name = "lookup",
    .summary = "A colour lookup table, as CSV: a row for each colour set, a column for each pen.",
    .keys = keys,
    .decode = lookup_decode,
    .free_model = lookup_free,
    .export = lookup_export,
    .import = lookup_import,
    .equal = lookup_equal,
    .merge = lookup_merge,
    .encode = lookup_encode,
    .describe = lookup_describe,
};
