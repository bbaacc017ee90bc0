/* Arrays of typed fields, to and from CSV. */
#include "kinds/records/records.h"

#include "kinds/describers.h"

#define SUFFIX ".csv"
#define KEY "id"

typedef struct Table {
    BkRecordLayout *layout; /* owned by the original model */
    const uint8_t *bytes;
    /* Only in an imported model. */
    uint8_t *edited;  /* `bytes`: the original with the changed fields stored */
    uint8_t *encoded; /* with every field stored afresh */
} Table;

/* One field of one record. */
typedef struct Slot {
    const BkRecordField *field;
    size_t record; /* the record's offset in the table */
} Slot;

static size_t slot_count(const BkRecordLayout *layout) {
    return layout->count * layout->field_count;
}

static Slot slot_at(const BkRecordLayout *layout, size_t index) {
    return (Slot){&layout->fields[index % layout->field_count],
                  index / layout->field_count * layout->stride};
}

static int64_t host_offset(const BkNode *node, Slot slot) {
    return node->at.first + (int64_t)(slot.record + slot.field->at);
}

static uint64_t stored_in(const uint8_t *bytes, Slot slot) {
    return bk_load(bytes + slot.record + slot.field->at, slot.field->size, slot.field->endian);
}

static bool same_value(const BkRecordLayout *layout, Slot slot, const uint8_t *a,
                       const uint8_t *b) {
    size_t at = slot.record + slot.field->at;
    if (memcmp(a + at, b + at, slot.field->size) == 0)
        return true;
    g_autoptr(GString) left = g_string_new(NULL), right = g_string_new(NULL);
    bk_record_put_cell(layout, slot.field, a + slot.record, left);
    bk_record_put_cell(layout, slot.field, b + slot.record, right);
    return g_string_equal(left, right);
}

/* False unless the slot holds a pointer into the host. */
static bool find_target(const BkNode *node, const uint8_t *bytes, Slot slot, int64_t *target) {
    if (slot.field->type != BK_FIELD_POINTER)
        return false;
    *target =
        bk_pointer_decode(&slot.field->pointer, stored_in(bytes, slot), host_offset(node, slot));
    return *target >= 0 && (size_t)*target < bk_data_size(bk_node_host(node)->data);
}

static BkChecksum checksum_of(const BkNode *node, Slot slot, bool always) {
    const BkRecordField *field = slot.field;
    int64_t origin = field->covers_file ? 0 : node->at.first + (int64_t)slot.record;
    return (BkChecksum){{origin + field->covers.first, origin + field->covers.last},
                        host_offset(node, slot),
                        field->size,
                        field->endian,
                        bk_sum_compute,
                        &field->sum,
                        always};
}

/* A mismatch usually means that the profile has the rule wrong, which an edit would act on. */
static bool checksum_holds(const BkNode *node, const Table *table, Slot slot, BkDiag *diag) {
    BkChecksum checksum = checksum_of(node, slot, false);
    BkSpan covered =
        bk_span_cut(bk_data_span(bk_node_host(node)->data), (size_t)checksum.covers.first,
                    (size_t)bk_range_size(checksum.covers));
    g_autofree uint8_t *copy = g_memdup2(covered.data, covered.size);
    for (int64_t at = checksum.at; at < checksum.at + checksum.size; at++)
        if (bk_range_holds(checksum.covers, at))
            copy[at - checksum.covers.first] = 0;
    uint64_t wanted = bk_sum_compute(checksum.user, (BkSpan){copy, covered.size}) &
                      ((UINT64_C(1) << (8 * checksum.size)) - 1);
    if (wanted == stored_in(table->bytes, slot))
        return true;
    bk_warn(diag, slot.field->place,
            "by this rule '%s' of record %zu is 0x%" PRIX64 ", but the game has 0x%" PRIX64
            "; check the rule, since an edit will store its result",
            slot.field->name, slot.record / table->layout->stride, wanted,
            stored_in(table->bytes, slot));
    return false;
}

static void *records_decode(BkNode *node, BkDiag *diag) {
    BkRecordLayout *layout = bk_record_layout_new(node, diag);
    if (!layout)
        return NULL;
    Table table = {layout, bk_data_span(node->data).data};
    bk_node_claim(node, bk_range_sized(node->at.first, (int64_t)(layout->count * layout->stride)));
    bool sums_hold = true;
    for (size_t i = 0; i < slot_count(layout); i++) {
        Slot slot = slot_at(layout, i);
        int64_t target;
        if (find_target(node, table.bytes, slot, &target))
            bk_node_add_reference(node, (BkNodeReference){slot.field->pointer,
                                                          bk_pointer_site(host_offset(node, slot)),
                                                          target});
        if (slot.field->type == BK_FIELD_CHECKSUM && sums_hold)
            sums_hold = checksum_holds(node, &table, slot, diag);
    }
    return g_memdup2(&table, sizeof table);
}

static void records_free(void *model) {
    Table *table = model;
    if (!table->edited)
        bk_record_layout_free(table->layout);
    g_free(table->edited);
    g_free(table->encoded);
    g_free(table);
}

/* Checksums are computed, so they have no column. */
static const char **column_names(const BkRecordLayout *layout) {
    const char **names = g_new0(const char *, layout->field_count + 1);
    for (size_t i = 0, count = 0; i < layout->field_count; i++)
        if (layout->fields[i].type != BK_FIELD_CHECKSUM)
            names[count++] = layout->fields[i].name;
    return names;
}

static bool records_export(const BkNode *node, BkExport *out, BkDiag *diag) {
    const Table *table = node->model;
    const BkRecordLayout *layout = table->layout;
    GString *text = g_string_new(NULL);
    g_autofree const char **names = column_names(layout);
    bk_csv_put_cell(text, KEY);
    for (const char **name = names; *name; name++)
        bk_csv_put_cell(text, *name);
    bk_csv_end_row(text);
    for (size_t id = 0; id < layout->count; id++) {
        bk_csv_put_integer(text, (int64_t)id);
        for (size_t i = 0; i < layout->field_count; i++)
            bk_record_put_cell(layout, &layout->fields[i], table->bytes + id * layout->stride,
                               text);
        bk_csv_end_row(text);
    }
    return bk_export_file(out, SUFFIX, BK_FILE_TEXT, bk_data_take_string(text), diag);
}

static bool import_row(Table *table, size_t record, const BkCsv *csv, const BkCsvRow *row,
                       const size_t *columns, BkDiag *diag) {
    const BkRecordLayout *layout = table->layout;
    bool ok = true;
    for (size_t i = 0; i < layout->field_count; i++) {
        const BkRecordField *field = &layout->fields[i];
        if (field->type == BK_FIELD_CHECKSUM)
            continue;
        ok &= bk_record_store_cell(layout, field, (BkRecordCell){csv, row, *columns++},
                                   table->encoded + record, diag);
        if (!same_value(layout, (Slot){field, record}, table->edited, table->encoded))
            bk_record_copy_field(field, table->encoded + record, table->edited + record);
    }
    return ok;
}

static void *records_import(const BkNode *node, BkImport *in, BkDiag *diag) {
    const Table *original = node->model;
    BkRecordLayout *layout = original->layout;
    g_autofree char *text = bk_import_text(in, SUFFIX, diag);
    g_autoptr(BkCsv) csv = text ? bk_csv_parse(text, KEY, bk_import_name(in, SUFFIX), diag) : NULL;
    if (!csv)
        return NULL;
    size_t errors = bk_diag_errors(diag), size = layout->count * layout->stride;
    g_autofree const char **names = column_names(layout);
    g_autofree size_t *columns = bk_csv_columns(csv, names, diag);
    g_autofree const BkCsvRow **rows =
        bk_csv_rows_by_id(csv, bk_range_sized(0, (int64_t)layout->count), diag);
    Table *table = g_new(Table, 1);
    *table =
        (Table){layout, NULL, g_memdup2(original->bytes, size), g_memdup2(original->bytes, size)};
    table->bytes = table->edited;
    bool ok = columns && rows;
    /* With faulty ids the cells are still read, as record 0, so that one run reports all. */
    for (size_t i = 0; columns && i < csv->rows->len; i++)
        ok &= import_row(table, rows ? i * layout->stride : 0, csv,
                         rows ? rows[i] : bk_csv_row(csv, i), columns, diag);
    if (!ok || bk_diag_errors(diag) > errors)
        g_clear_pointer(&table, records_free);
    return table;
}

static bool records_equal(const void *a, const void *b) {
    const Table *left = a, *right = b;
    for (size_t i = 0; i < slot_count(left->layout); i++)
        if (!same_value(left->layout, slot_at(left->layout, i), left->bytes, right->bytes))
            return false;
    return true;
}

static char *records_merge(const BkRevision *file, const char *fresh) {
    return bk_csv_merge(file->base, file->mine, fresh, KEY);
}

static void records_bind(const BkNode *node, BkEncoder *encoder) {
    const BkRecordLayout *layout = ((const Table *)node->model)->layout;
    for (size_t i = 0; i < slot_count(layout); i++)
        if (slot_at(layout, i).field->type == BK_FIELD_CHECKSUM)
            bk_space_add_checksum(bk_encoder_space(encoder),
                                  checksum_of(node, slot_at(layout, i), encoder->forced));
}

static bool records_encode(const BkNode *node, const void *model, BkEncoder *encoder,
                           [[maybe_unused]] BkDiag *diag) {
    const Table *table = model, *original = node->model;
    const BkRecordLayout *layout = table->layout;
    const uint8_t *bytes = encoder->forced && table->encoded ? table->encoded : table->bytes;
    BkSpace *space = bk_encoder_space(encoder);
    bk_space_put(space, node->at.first, (BkSpan){bytes, layout->count * layout->stride},
                 bk_at(node->path));
    /* An edited pointer names a place in the original, and follows it like the others. */
    for (size_t i = 0; i < slot_count(layout); i++) {
        Slot slot = slot_at(layout, i);
        int64_t target;
        if (find_target(node, bytes, slot, &target) &&
            !same_value(layout, slot, bytes, original->bytes))
            bk_space_add_reference(space, (BkReference){slot.field->pointer,
                                                        bk_pointer_site(host_offset(node, slot)),
                                                        target, space, true});
    }
    records_bind(node, encoder);
    return true;
}

/* Another part may re-point what the user left alone here, so only edits must have arrived. */
static bool records_recheck(const BkNode *node, const void *model, BkEncoder *encoder,
                            BkDiag *diag) {
    const Table *table = model, *original = node->model;
    const uint8_t *built = bk_data_span(bk_node_output(encoder->host, diag)).data + node->at.first;
    for (size_t i = 0; i < slot_count(table->layout); i++) {
        Slot slot = slot_at(table->layout, i);
        int64_t target, now;
        if (same_value(table->layout, slot, table->bytes, original->bytes))
            continue;
        if (!find_target(node, table->bytes, slot, &target)) {
            if (!same_value(table->layout, slot, table->bytes, built))
                return false;
        } else if (!bk_space_where_target(bk_encoder_space(encoder), target, &now) ||
                   now != bk_pointer_decode(&slot.field->pointer, stored_in(built, slot),
                                            host_offset(node, slot))) {
            return false;
        }
    }
    return true;
}

const BkKind bk_kind_records = {
    .name = "records",
    .summary = "An array of typed fields, as CSV.",
    .keys = bk_record_keys,
    .decode = records_decode,
    .free_model = records_free,
    .export = records_export,
    .import = records_import,
    .equal = records_equal,
    .merge = records_merge,
    .encode = records_encode,
    .bind = records_bind,
    .recheck = records_recheck,
    .describe = bk_records_describe,
};
