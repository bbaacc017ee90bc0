/* A file of members whose offsets and sizes stand in a table in another file. A member that grows
 * goes to the end, so nothing else moves. */
#include "files/names.h"
#include "project/describe.h"
#include "project/kind.h"

static const BkKey field_keys[] = {
    {"at", BK_KEY_NUMBER, BK_REQUIRED, "its offset in the record; it is little-endian",
     .limits = {0, 4096}},
    {"bits", BK_KEY_NUMBER, BK_REQUIRED, "how many of its low bits count", .limits = {1, 32}},
    {"far_unit", BK_KEY_NUMBER, 0,
     "if the next bit is set, the value counts units of this many bytes", .limits = {1, 65536}},
    {},
};

static const BkKey keys[] = {
    {"index", BK_KEY_TEXT, BK_REQUIRED, "the file that holds the table"},
    {"first", BK_KEY_NUMBER, 0, "the offset of the first record there"},
    {"stride", BK_KEY_NUMBER, BK_REQUIRED, "bytes in a record", .limits = {1, 4096}},
    {"id", BK_KEY_MAP, BK_REQUIRED, "the number that names a member", .keys = field_keys},
    {"start", BK_KEY_MAP, BK_REQUIRED, "where it starts", .keys = field_keys},
    {"length", BK_KEY_MAP, BK_REQUIRED, "its size", .keys = field_keys},
    {},
};

typedef struct Field {
    size_t at, size;
    uint64_t mask, far_unit;
} Field;

typedef struct Index {
    BkNode *file;
    Field id, offset, length;
    GArray *records; /* size_t: for each child, where its record is */
} Index;

static Field read_field(const BkYaml *options, const char *key) {
    const BkYaml *field = bk_yaml_get(options, key);
    uint32_t bits = (uint32_t)bk_yaml_int(field, "bits", 0);
    uint64_t far_unit = (uint64_t)bk_yaml_int(field, "far_unit", 0);
    return (Field){(size_t)bk_yaml_int(field, "at", 0), (bits + (far_unit > 0) + 7) / 8,
                   (UINT64_C(1) << bits) - 1, far_unit};
}

static uint64_t get(const uint8_t *record, Field field) {
    uint64_t stored = bk_load(record + field.at, field.size, BK_LITTLE);
    return (stored & field.mask) *
           (field.far_unit && (stored & (field.mask + 1)) ? field.far_unit : 1);
}

/* Keeps the bits around the field. */
static bool set(uint8_t *record, Field field, uint64_t value) {
    uint64_t far = field.far_unit ? field.mask + 1 : 0;
    uint64_t others = bk_load(record + field.at, field.size, BK_LITTLE) & ~(field.mask | far);
    uint64_t stored = far && value > field.mask ? (value / field.far_unit & field.mask) | far
                                                : value & field.mask;
    bk_store(record + field.at, field.size, BK_LITTLE, others | stored);
    return get(record, field) == value;
}

static void indexed_free(void *model) {
    g_array_unref(((Index *)model)->records);
    g_free(model);
}

static bool is_described(const BkNode *node, const char *name) {
    const BkYaml *members = bk_yaml_get(node->options, "members");
    for (size_t i = 0; members && i < members->count; i++)
        if (bk_name_matches(members->items[i]->key, name))
            return true;
    return false;
}

static bool add_members(BkNode *node, Index *index, BkDiag *diag) {
    size_t stride = (size_t)bk_yaml_int(node->options, "stride", 1);
    const Field *fields[] = {&index->id, &index->offset, &index->length};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        if (fields[i]->at + fields[i]->size > stride)
            return bk_error(diag, node->options->place,
                            "a field lies outside the %zu bytes of a record", stride);
    BkSpan table = bk_data_span(index->file->data);
    for (size_t at = (size_t)bk_yaml_int(node->options, "first", 0);
         bk_span_holds(table, at, stride); at += stride) {
        g_autofree char *name = g_strdup_printf("%" PRIu64, get(table.data + at, index->id));
        uint64_t offset = get(table.data + at, index->offset),
                 length = get(table.data + at, index->length);
        if (!is_described(node, name))
            continue;
        if (offset + length > bk_data_size(node->data))
            return bk_error(diag, bk_at_offset(index->file->path, at),
                            "member %s lies outside %s; do the two files "
                            "belong together?",
                            name, node->path);
        bk_node_add_child(node, name, bk_data_slice(node->data, offset, length));
        g_array_append_val(index->records, at);
    }
    return true;
}

static void *indexed_decode(BkNode *node, BkDiag *diag) {
    const BkYaml *options = node->options;
    Index *index = g_new(Index, 1);
    *index = (Index){bk_node_take(node, bk_yaml_text(options, "index", ""), true, diag),
                     read_field(options, "id"), read_field(options, "start"),
                     read_field(options, "length"), g_array_new(FALSE, FALSE, sizeof(size_t))};
    if (!index->file || !add_members(node, index, diag))
        g_clear_pointer(&index, indexed_free);
    return index;
}

static bool indexed_encode(const BkNode *node, const void *model, BkEncoder *encoder,
                           BkDiag *diag) {
    const Index *index = model;
    BkSpace *space = bk_encoder_space(encoder);
    space->max_size = INT64_MAX;
    g_autoptr(GByteArray) table = g_byte_array_new();
    bk_write_span(table, bk_data_span(index->file->data));
    uint64_t end = bk_data_size(node->data), unit = MAX(index->offset.far_unit, 1);
    for (guint i = 0; i < node->children->len; i++) {
        const BkNode *child = bk_node_child(node, i);
        if (!child->built)
            continue;
        uint8_t *record = table->data + g_array_index(index->records, size_t, i);
        uint64_t size = bk_data_size(child->built), offset = get(record, index->offset);
        bool grows = size > get(record, index->length);
        if (grows) {
            offset = (end + unit - 1) / unit * unit;
            end = offset + size;
        }
        if (!set(record, index->length, size) || (grows && !set(record, index->offset, offset)))
            return bk_error(diag, bk_at(child->path),
                            "%s cannot record %" PRIu64 " bytes at offset %" PRIu64
                            "; make it smaller",
                            index->file->path, size, offset);
        bk_write_span(
            bk_space_add_fragment(space, (int64_t)offset, bk_at(child->path), "this")->bytes,
            bk_data_span(child->built));
    }
    bk_encoder_put_taken(index->file, bk_data_take_array(g_steal_pointer(&table)));
    return true;
}

static bool indexed_describe(const BkNode *node, BkDescription *out,
                             [[maybe_unused]] BkDiag *diag) {
    const Index *index = node->model;
    const uint8_t *table = bk_data_span(index->file->data).data;
    bk_show_table(out, "Members", (const char *[]){"Id", "Kind", "Offset", "Bytes", NULL});
    for (guint i = 0; i < node->children->len; i++) {
        const BkNode *child = bk_node_child(node, i);
        const uint8_t *record = table + g_array_index(index->records, size_t, i);
        bk_show_link(out, child->given_name, child, -1);
        bk_show_cell(out, "%s", child->kind ? child->kind->name : "");
        bk_show_cell(out, "0x%" PRIX64, get(record, index->offset));
        bk_show_cell(out, "%" PRIu64, get(record, index->length));
    }
    return true;
}

const BkKind bk_kind_indexed = {
    .name = "indexed",
    .summary =
        "A file of members that a table in another file locates. Only those under `members` are "
        "unpacked, by their decimal id; one that grows moves to the end.",
    .flags = BK_KIND_CONTAINER | BK_KIND_TAKES_OTHERS,
    .keys = keys,
    .decode = indexed_decode,
    .free_model = indexed_free,
    .encode = indexed_encode,
    .describe = indexed_describe,
};
