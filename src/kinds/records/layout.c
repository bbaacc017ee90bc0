/* From a profile's `fields` to where each lies in a record. */
#include "kinds/records/records.h"

enum { MAX_STRIDE = 1 << 16, MAX_CELLS = 1 << 24, MAX_BCD_SIZE = 7, INTEGER_TYPES = 8 };

/* Those after the integers are in the order of BkFieldType. */
static const char *const types[] = {"u8",  "u16", "u24",     "u32",  "s8",    "s16",      "s24",
                                    "s32", "bcd", "pointer", "text", "bytes", "checksum", NULL};

static const BkKey field_keys[] = {
    {"type", BK_KEY_CHOICE, BK_REQUIRED, "what the field holds", .choices = types},
    {"at", BK_KEY_NUMBER, 0, "its offset in the record; after the previous field by default",
     .limits = {0, MAX_STRIDE}},
    {"size", BK_KEY_NUMBER, 0, "bytes of `bcd`, `text`, `bytes` or `checksum`",
     .limits = {1, MAX_STRIDE}},
    {"endian", BK_KEY_CHOICE, 0, "byte order, if not the table's", .choices = bk_endian_names},
    {"bits", BK_KEY_RANGE, 0, "the bits of an integer, 0 being the lowest", .limits = {0, 31}},
    {"hex", BK_KEY_FLAG, 0, "show an integer in hex"},
    {"values", BK_KEY_TEXT, BK_NAMED, "names for an integer's values, as `0: fire`"},
    {"pointer", BK_KEY_MAP, 0, "the format of a `pointer`", .keys = bk_pointer_keys},
    {"pad", BK_KEY_HEX, 0, "what fills up a `text`; 00 by default"},
    {"end", BK_KEY_HEX, 0, "what ends a `text`, if anything must"},
    {"method", BK_KEY_CHOICE, 0, "of a `checksum`; `sum` by default", .choices = bk_sum_methods},
    {"start", BK_KEY_NUMBER, 0, "a checksum's first value", .limits = {0, UINT32_MAX}},
    {"finish", BK_KEY_CHOICE, 0, "a checksum's last step", .choices = bk_sum_finishes},
    {"covers", BK_KEY_RANGE, 0, "offsets in the record that a checksum covers; all by default"},
    {"covers_file", BK_KEY_RANGE, 0, "offsets in the file instead"},
    {},
};

const BkKey bk_record_keys[] = {
    {"fields", BK_KEY_MAP, BK_REQUIRED | BK_NAMED, "the fields of a record, in order",
     .choices = types, .keys = field_keys},
    {"count", BK_KEY_NUMBER, 0, "records; as many as fit by default", .limits = {1, MAX_CELLS}},
    {"stride", BK_KEY_NUMBER, 0, "bytes from one record to the next, if the fields leave a gap",
     .limits = {1, MAX_STRIDE}},
    {"endian", BK_KEY_CHOICE, 0, "byte order; little by default", .choices = bk_endian_names},
    BK_CHARSET_KEYS,
    {},
};

static bool check_keys_apply(const BkYaml *spec, const char *type, BkFieldType family,
                             BkDiag *diag) {
    static const char *const applicable[][10] = {
        [BK_FIELD_INTEGER] = {"type", "at", "endian", "bits", "hex", "values"},
        [BK_FIELD_BCD] = {"type", "at", "endian", "size"},
        [BK_FIELD_POINTER] = {"type", "at", "endian", "pointer"},
        [BK_FIELD_TEXT] = {"type", "at", "size", "pad", "end"},
        [BK_FIELD_BYTES] = {"type", "at", "size"},
        [BK_FIELD_CHECKSUM] = {"type", "at", "endian", "size", "method", "start", "finish",
                               "covers", "covers_file"},
    };
    bool ok = true;
    for (size_t i = 0; i < spec->count; i++)
        if (!g_strv_contains(applicable[family], spec->items[i]->key))
            ok = bk_error(diag, spec->items[i]->place, "a field of type %s has no '%s'; remove it",
                          type, spec->items[i]->key);
    return ok;
}

static bool check_values(const BkYaml *values, BkDiag *diag) {
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool ok = true;
    for (size_t i = 0; values && i < values->count; i++) {
        const BkYaml *item = values->items[i];
        int64_t value, spelled;
        if (!bk_parse_number(item->key, &value))
            ok = bk_error(diag, item->place, "wanted 'number: name', found '%s'", item->key);
        else if (!g_hash_table_add(names, g_ascii_strdown(item->text, -1)) ||
                 (bk_csv_parse_integer(item->text, &spelled) && spelled != value))
            ok = bk_error(diag, item->place,
                          "'%s' already stands for another value; choose another name", item->text);
    }
    return ok;
}

static BkSpan read_hex(BkArena *arena, const char *hex) {
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    bk_write_hex(bytes, hex);
    const char *copy = bk_arena_text(arena, bytes->len ? (char *)bytes->data : "", bytes->len);
    return (BkSpan){(const uint8_t *)copy, bytes->len};
}

static void read_checksum(const BkYaml *spec, BkRecordField *field) {
    static const int64_t sizes[] = {1, 2, 1, 2, 2, 4};
    field->sum = (BkSum){(BkSumMethod)bk_yaml_choice(spec, "method", bk_sum_methods, 0),
                         (BkSumFinish)bk_yaml_choice(spec, "finish", bk_sum_finishes, 0),
                         field->endian, (uint32_t)bk_yaml_int(spec, "start", 0)};
    field->size = (uint32_t)bk_yaml_int(spec, "size", sizes[field->sum.method]);
    field->covers_file = bk_yaml_get(spec, "covers_file") != NULL;
    field->covers =
        bk_yaml_range(spec, field->covers_file ? "covers_file" : "covers", (BkRange){0, -1});
}

static bool read_field(const BkNode *node, const BkYaml *spec, BkArena *arena, BkRecordField *field,
                       BkDiag *diag) {
    int32_t type = bk_yaml_choice(spec, spec->type == BK_YAML_MAP ? "type" : NULL, types, 0);
    int32_t endian = bk_yaml_choice(node->options, "endian", bk_endian_names, BK_LITTLE);
    *field = (BkRecordField){
        .name = spec->key,
        .place = spec->place,
        .type = (BkFieldType)MAX(type - INTEGER_TYPES + 1, 0),
        .size = (uint32_t)(type < INTEGER_TYPES ? type % 4 + 1 : bk_yaml_int(spec, "size", 1)),
        .endian = (BkEndian)bk_yaml_choice(spec, "endian", bk_endian_names, endian),
        .is_signed = type < INTEGER_TYPES && types[type][0] == 's',
        .is_hex = bk_yaml_flag(spec, "hex", false),
        .values = bk_yaml_get(spec, "values"),
        .pad = read_hex(arena, bk_yaml_text(spec, "pad", "00")),
        .end = read_hex(arena, bk_yaml_text(spec, "end", "")),
    };
    if (field->type == BK_FIELD_POINTER) {
        const BkYaml *format = bk_yaml_get(spec, "pointer");
        field->pointer = bk_pointer_format(format, node->load);
        field->endian =
            (BkEndian)bk_yaml_choice(format, "endian", bk_endian_names, (int32_t)field->endian);
        field->pointer.endian = field->endian;
        field->size = field->pointer.size;
        field->is_hex = true;
    } else if (field->type == BK_FIELD_CHECKSUM) {
        read_checksum(spec, field);
    }
    BkRange bits = bk_yaml_range(spec, "bits", bk_range_sized(0, field->size * 8));
    field->first_bit = (uint32_t)bits.first;
    field->bits = (uint32_t)bk_range_size(bits);
    if (bits.last >= field->size * 8)
        return bk_error(diag, spec->place, "a %s has bits 0..%u; choose a wider type", types[type],
                        field->size * 8 - 1);
    if (field->size > MAX_BCD_SIZE && field->type != BK_FIELD_TEXT && field->type != BK_FIELD_BYTES)
        return bk_error(diag, spec->place, "a %s may have %d bytes at most; split it", types[type],
                        MAX_BCD_SIZE);
    if (field->pad.size == 0)
        return bk_error(diag, spec->place, "'pad' wants at least one byte");
    return check_keys_apply(spec, types[type], field->type, diag) &&
           check_values(field->values, diag);
}

/* Marks the field's bits in `used`, unless one of them is marked already. */
static bool occupy(const BkRecordField *field, uint8_t *used) {
    g_autofree uint8_t *mask = g_malloc(field->size);
    memset(mask, 0xFF, field->size);
    if (bk_record_is_packed(field))
        bk_store(mask, field->size, field->endian, bk_record_mask(field));
    for (uint32_t i = 0; i < field->size; i++)
        if (used[field->at + i] & mask[i])
            return false;
    for (uint32_t i = 0; i < field->size; i++)
        used[field->at + i] |= mask[i];
    return true;
}

/* A bit field shares the previous field's integer while its bits there are free. */
static bool place_field(const BkYaml *spec, const BkRecordField *previous, BkRecordField *field,
                        uint8_t *used, BkDiag *diag) {
    if (previous && previous->size == field->size && !bk_yaml_get(spec, "at")) {
        field->at = previous->at;
        if (occupy(field, used))
            return true;
    }
    field->at = (uint32_t)bk_yaml_int(spec, "at", previous ? previous->at + previous->size : 0);
    if (field->at + field->size > MAX_STRIDE)
        return bk_error(diag, spec->place, "a record may have %d bytes at most", MAX_STRIDE);
    return occupy(field, used) ||
           bk_error(diag, spec->place, "'%s' shares bits with an earlier field; correct its 'at'",
                    field->name);
}

static bool read_fields(const BkNode *node, BkRecordLayout *layout, BkDiag *diag) {
    const BkYaml *specs = bk_yaml_get(node->options, "fields");
    g_autofree uint8_t *used = g_malloc0(MAX_STRIDE);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_add(names, g_strdup("id"));
    layout->fields = bk_arena_alloc(layout->arena, (specs->count + 1) * sizeof(BkRecordField));
    bool ok = specs->count || bk_error(diag, specs->place, "'fields' wants at least one field");
    for (size_t i = 0; i < specs->count; i++) {
        const BkYaml *spec = specs->items[i];
        BkRecordField *field = &layout->fields[layout->field_count];
        if (!g_unichar_isalpha(g_utf8_get_char(spec->key)) ||
            !g_hash_table_add(names, g_strstrip(g_utf8_casefold(spec->key, -1))))
            ok = bk_error(diag, spec->place,
                          "a field's name must start with a letter, and differ by more than case "
                          "from 'id' and the others; rename '%s'",
                          spec->key);
        if (!read_field(node, spec, layout->arena, field, diag) ||
            !place_field(spec, layout->field_count ? field - 1 : NULL, field, used, diag)) {
            ok = false;
            continue;
        }
        layout->field_count++;
        layout->stride = MAX(layout->stride, field->at + field->size);
    }
    return ok;
}

static bool read_extent(const BkNode *node, BkRecordLayout *layout, BkDiag *diag) {
    size_t needed = layout->stride, size = bk_data_size(node->data);
    layout->stride = (size_t)bk_yaml_int(node->options, "stride", (int64_t)needed);
    if (layout->stride < needed)
        return bk_error(diag, bk_yaml_place(node->options, "stride"),
                        "the fields take %zu bytes, but 'stride' is %zu", needed, layout->stride);
    size_t room = size / layout->stride;
    layout->count = (size_t)bk_yaml_int(node->options, "count", (int64_t)MAX(room, 1));
    BkPlace place = bk_yaml_place(node->options, "count");
    if (layout->count > room)
        return bk_error(diag, place,
                        "%zu records of %zu bytes do not fit in the %zu bytes of %s; correct "
                        "'count' or 'at'",
                        layout->count, layout->stride, size, node->path);
    return layout->count * layout->field_count <= MAX_CELLS ||
           bk_error(diag, place, "a table may have %d cells at most; give 'count', or split it",
                    MAX_CELLS);
}

static bool check_coverage(const BkNode *node, const BkRecordLayout *layout, BkRecordField *field,
                           BkDiag *diag) {
    size_t size = field->covers_file ? bk_data_size(bk_node_host(node)->data) : layout->stride;
    if (field->covers.last < 0)
        field->covers.last = (int64_t)size - 1;
    if (field->covers_file && layout->count > 1)
        return bk_error(diag, field->place,
                        "'covers_file' is for a table of one record; say 'count: 1'");
    return field->covers.last < (int64_t)size ||
           bk_error(diag, field->place, "'%s' can cover 0x0..0x%zX at most; correct its range",
                    field->name, size - 1);
}

BkRecordLayout *bk_record_layout_new(const BkNode *node, BkDiag *diag) {
    g_autoptr(BkRecordLayout) layout = g_new0(BkRecordLayout, 1);
    layout->arena = bk_arena_new();
    if (!read_fields(node, layout, diag) || !read_extent(node, layout, diag))
        return NULL;
    for (size_t i = 0; i < layout->field_count; i++) {
        BkRecordField *field = &layout->fields[i];
        if (field->type == BK_FIELD_CHECKSUM && !check_coverage(node, layout, field, diag))
            return NULL;
        if (field->type == BK_FIELD_TEXT && !layout->charset &&
            !(layout->charset = bk_node_charset(node, node->options, diag)))
            return NULL;
    }
    return g_steal_pointer(&layout);
}

void bk_record_layout_free(BkRecordLayout *layout) {
    if (!layout)
        return;
    bk_arena_free(layout->arena);
    g_clear_pointer(&layout->charset, bk_charset_free);
    g_free(layout);
}
