/* Records in the report: their CSV file, with pointers as links. */
#include "kinds/describers.h"
#include "kinds/records/records.h"
#include "project/project.h"

static void show_field(const BkNode *node, const BkRecordField *field, size_t record,
                       const char *text, BkDescription *out) {
    if (field->type != BK_FIELD_POINTER) {
        bk_show_link(out, text, NULL, -1);
        return;
    }
    size_t at = record + field->at;
    uint64_t stored = bk_load(bk_data_span(node->data).data + at, field->size, field->endian);
    bk_show_pointer(out, text, node,
                    bk_pointer_decode(&field->pointer, stored, node->at.first + (int64_t)at));
}

bool bk_records_describe(const BkNode *node, BkDescription *out, BkDiag *diag) {
    g_autoptr(BkRecordLayout) layout = bk_record_layout_new(node, diag);
    g_autoptr(GHashTable) files = bk_node_export_to_memory(node);
    g_autofree char *name = bk_node_file_name(node, ".csv");
    BkSpan file = bk_data_span(g_hash_table_lookup(files, name));
    g_autofree char *text = g_strndup((const char *)file.data, file.size);
    g_autoptr(BkCsv) csv = bk_csv_parse(text, "id", node->path, diag);
    if (!layout || !csv)
        return false;
    g_autofree const char **columns = g_new0(const char *, csv->header.count + 1);
    for (size_t i = 0; i < csv->header.count; i++)
        columns[i] = bk_csv_text(&csv->header, i);
    bk_show_fact(out, "Records", "%zu of %zu bytes", layout->count, layout->stride);
    bk_show_table(out, NULL, columns);
    for (size_t id = 0; id < csv->rows->len; id++) {
        bk_show_cell(out, "%zu", id);
        for (size_t i = 0, column = 1; i < layout->field_count; i++)
            if (layout->fields[i].type != BK_FIELD_CHECKSUM)
                show_field(node, &layout->fields[i], id * layout->stride,
                           bk_csv_text(bk_csv_row(csv, id), column++), out);
    }
    return true;
}
