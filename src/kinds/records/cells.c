/* One field of one record, to and from its cell. */
#include "base/number.h"
#include "base/suggest.h"
#include "kinds/records/records.h"

static uint64_t load(const BkRecordField *field, const uint8_t *record) {
    return bk_load(record + field->at, field->size, field->endian);
}

static void store_bits(const BkRecordField *field, uint8_t *record, uint64_t shifted) {
    uint64_t mask = bk_record_mask(field);
    bk_store(record + field->at, field->size, field->endian,
             (load(field, record) & ~mask) | (shifted & mask));
}

void bk_record_copy_field(const BkRecordField *field, const uint8_t *from, uint8_t *to) {
    if (bk_record_is_packed(field))
        store_bits(field, to, load(field, from));
    else
        memcpy(to + field->at, from + field->at, field->size);
}

static int64_t named_value(const BkYaml *item) {
    int64_t value = 0;
    bk_parse_number(item->key, &value);
    return value;
}

static void put_integer(const BkRecordField *field, const uint8_t *record, GString *out) {
    uint64_t bits = (load(field, record) & bk_record_mask(field)) >> field->first_bit;
    int64_t value = field->is_signed ? bk_sign_extend(bits, field->bits) : (int64_t)bits;
    for (size_t i = 0; field->values && i < field->values->count; i++) {
        if (named_value(field->values->items[i]) == value) {
            bk_csv_put_text(out, field->values->items[i]->text);
            return;
        }
    }
    if (field->is_hex && value >= 0)
        bk_csv_put_hex(out, bits, (field->bits + 3) / 4);
    else
        bk_csv_put_integer(out, value);
}

/* Bytes that are not BCD show in hex. */
static void put_bcd(const BkRecordField *field, const uint8_t *record, GString *out) {
    uint64_t stored = load(field, record);
    int64_t value = 0;
    for (uint32_t digit = field->size * 2; digit-- > 0;) {
        int64_t nibble = (int64_t)(stored >> (4 * digit) & 15);
        if (nibble > 9) {
            bk_csv_put_hex(out, stored, field->size * 2);
            return;
        }
        value = value * 10 + nibble;
    }
    bk_csv_put_integer(out, value);
}

static char *text_of(BkCharset *charset, const BkRecordField *field, const uint8_t *record) {
    BkSpan bytes = {record + field->at, field->size}, pad = field->pad;
    g_autoptr(GString) text = g_string_new(NULL);
    if (!field->end.size || !bk_charset_decode_until(charset, bytes, field->end, text)) {
        while (!field->end.size && bytes.size >= pad.size &&
               bk_span_equal(bk_span_cut(bytes, bytes.size - pad.size, pad.size), pad))
            bytes.size -= pad.size;
        bk_charset_decode(charset, bytes, g_string_truncate(text, 0));
    }
    return bk_charset_tag_edges(charset, text->str);
}

static void put_bytes(const BkRecordField *field, const uint8_t *record, GString *out) {
    g_autoptr(GString) hex = g_string_new("0x");
    for (uint32_t i = 0; i < field->size; i++)
        bk_append_hex(hex, record[field->at + i], 2);
    bk_csv_put_cell(out, hex->str);
}

void bk_record_put_cell(const BkRecordLayout *layout, const BkRecordField *field,
                        const uint8_t *record, GString *out) {
    if (bk_record_is_packed(field)) {
        put_integer(field, record, out);
    } else if (field->type == BK_FIELD_BCD) {
        put_bcd(field, record, out);
    } else if (field->type == BK_FIELD_BYTES) {
        put_bytes(field, record, out);
    } else if (field->type == BK_FIELD_TEXT) {
        g_autofree char *text = text_of(layout->charset, field, record);
        bk_csv_put_text(out, text);
    }
}

/* Spaces that belong to the ends of a text are written as tags, or follow an apostrophe. */
static char *trimmed(BkRecordCell cell) {
    char *text = g_strdup(bk_csv_text(cell.row, cell.column));
    return bk_csv_cell(cell.row, cell.column)[0] == '\'' ? text : g_strstrip(text);
}

static bool find_name(const BkYaml *values, BkRecordCell cell, int64_t *value) {
    g_autofree char *typed = trimmed(cell);
    for (size_t i = 0; i < values->count; i++) {
        *value = named_value(values->items[i]);
        if (g_ascii_strcasecmp(typed, values->items[i]->text) == 0 ||
            strcmp(bk_csv_text(cell.row, cell.column), values->items[i]->text) == 0)
            return true;
    }
    return false;
}

static bool refuse_name(const BkYaml *values, BkRecordCell cell, BkDiag *diag) {
    g_autofree const char **names = g_new0(const char *, values->count + 1);
    for (size_t i = 0; i < values->count; i++)
        names[i] = values->items[i]->text;
    g_autofree char *typed = trimmed(cell), *advice = bk_suggest(typed, names);
    return bk_csv_error(cell.csv, cell.row, cell.column, diag, "no value is named '%s'; %s", typed,
                        advice);
}

static bool store_integer(const BkRecordField *field, BkRecordCell cell, uint8_t *record,
                          BkDiag *diag) {
    int64_t value, count = INT64_C(1) << field->bits;
    BkRange limits = bk_range_sized(field->is_signed ? -count / 2 : 0, count);
    if (!field->values || !find_name(field->values, cell, &value) ||
        !bk_range_holds(limits, value)) {
        if (field->values && !bk_csv_parse_integer(bk_csv_cell(cell.row, cell.column), &value))
            return refuse_name(field->values, cell, diag);
        if (!bk_csv_integer(cell.csv, cell.row, cell.column, limits, &value, diag))
            return false;
    }
    store_bits(field, record, (uint64_t)value << field->first_bit);
    return true;
}

static bool store_bcd(const BkRecordField *field, BkRecordCell cell, uint8_t *record,
                      BkDiag *diag) {
    g_autofree char *typed = trimmed(cell);
    uint64_t base = g_ascii_strncasecmp(typed, "0x", 2) == 0 ? 16 : 10, count = 1, stored = 0;
    for (uint32_t digit = 0; digit < field->size * 2; digit++)
        count *= base;
    int64_t value;
    if (!bk_csv_integer(cell.csv, cell.row, cell.column, bk_range_sized(0, (int64_t)count), &value,
                        diag))
        return false;
    for (uint64_t rest = (uint64_t)value, shift = 0; rest; rest /= base, shift += 4)
        stored |= rest % base << shift;
    bk_store(record + field->at, field->size, field->endian, stored);
    return true;
}

static bool store_bytes(const BkRecordField *field, BkRecordCell cell, uint8_t *record,
                        BkDiag *diag) {
    g_autofree char *typed = trimmed(cell);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    if (g_ascii_strncasecmp(typed, "0x", 2) != 0 || !bk_write_hex(bytes, typed + 2) ||
        bytes->len != field->size)
        return bk_csv_error(cell.csv, cell.row, cell.column, diag,
                            "wanted 0x and %u hex digits, found '%s'", field->size * 2, typed);
    memcpy(record + field->at, bytes->data, field->size);
    return true;
}

static bool encode_text(BkCharset *charset, BkRecordCell cell, GByteArray *bytes, BkDiag *diag) {
    g_autoptr(BkDiag) faults = bk_diag_new();
    g_autofree char *typed = trimmed(cell);
    bool ok = bk_charset_encode(charset, typed, bytes, bk_at(NULL), faults);
    for (size_t i = 0; !ok && i < bk_diag_count(faults); i++)
        bk_csv_error(cell.csv, cell.row, cell.column, diag, "%s", bk_diag_get(faults, i)->text);
    return ok;
}

static bool store_text(BkCharset *charset, const BkRecordField *field, BkRecordCell cell,
                       uint8_t *record, BkDiag *diag) {
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    if (!encode_text(charset, cell, bytes, diag))
        return false;
    /* An original that fills its field may lack the terminator. */
    g_autofree char *original = text_of(charset, field, record), *typed = trimmed(cell);
    bool unchanged = strcmp(original, typed) == 0;
    if (!unchanged || bytes->len + field->end.size <= field->size)
        bk_write_span(bytes, field->end);
    if (bytes->len > field->size)
        return bk_csv_error(cell.csv, cell.row, cell.column, diag,
                            "this is %u byte%s over the field's %u; shorten it",
                            bytes->len - field->size, bk_plural(bytes->len - field->size),
                            field->size);
    for (uint32_t i = 0; i < field->size; i++)
        record[field->at + i] =
            i < bytes->len ? bytes->data[i] : field->pad.data[(i - bytes->len) % field->pad.size];
    return true;
}

bool bk_record_store_cell(const BkRecordLayout *layout, const BkRecordField *field,
                          BkRecordCell cell, uint8_t *record, BkDiag *diag) {
    if (bk_record_is_packed(field))
        return store_integer(field, cell, record, diag);
    if (field->type == BK_FIELD_TEXT)
        return store_text(layout->charset, field, cell, record, diag);
    return (field->type == BK_FIELD_BCD ? store_bcd : store_bytes)(field, cell, record, diag);
}
