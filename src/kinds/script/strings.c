#include "kinds/script/strings.h"

#include "base/number.h"
#include "base/ranges.h"

/* A cell that is no character is written <#4142>. */
#define CELL_TAG "<#"

BkScriptString bk_script_string_new(void) {
    return (BkScriptString){g_string_new(NULL), g_byte_array_new(), false};
}

void bk_script_string_clear(BkScriptString *string) {
    g_string_free(string->text, TRUE);
    g_byte_array_unref(string->tail);
}

static bool has_cells(const BkOperandType *type) {
    return bk_yaml_flag(type->options, "cells", false);
}

static void apply_cipher(const BkOperandType *type, uint8_t *bytes, size_t size) {
    const BkYaml *cipher = bk_yaml_get(type->options, "cipher");
    uint64_t key = (uint64_t)bk_yaml_int(cipher, "key", 0),
             step = (uint64_t)bk_yaml_int(cipher, "step", 0);
    uint64_t growth = (uint64_t)bk_yaml_int(cipher, "growth", 0);
    for (size_t i = 0; cipher && i < size; i++, key += step, step += growth)
        bytes[i] ^= (uint8_t)key;
}

static size_t aligned(const BkOperandType *type, size_t size) {
    size_t align = (size_t)bk_yaml_int(type->options, "align", 1);
    return (size + align - 1) / align * align;
}

/* The bytes of a cell's character, or 0 if packing it would not give the cell back. */
static size_t character_in(BkCharset *charset, BkSpan cell, bool after_bracket) {
    size_t size = cell.size;
    while (size > 1 && cell.data[size - 1] == 0)
        size--;
    BkSpan code = bk_span_cut(cell, 0, size);
    if (size == 1 && cell.data[0] < 0x80)
        return !(after_bracket && cell.data[0] == '#');
    return bk_charset_is_one_code(charset, code) ? size : 0;
}

static bool read_cells(const BkOperandType *type, BkCharset *charset, BkReader *reader,
                       BkScriptString *out) {
    BkRange stops = bk_yaml_range(type->options, "stops", (BkRange){0, -1});
    g_autoptr(GByteArray) packed = g_byte_array_new();
    while (true) {
        BkSpan cell = bk_read_span(reader, type->size);
        int64_t value = (int64_t)bk_load(cell.data, cell.size, type->endian);
        bool ends = reader->overrun || value == type->until || bk_range_holds(stops, value);
        size_t size =
            ends ? 0
                 : character_in(charset, cell, packed->len && packed->data[packed->len - 1] == '<');
        bk_write_span(packed, bk_span_cut(cell, 0, size));
        if (size)
            continue;
        bk_charset_decode(charset, bk_span_of(packed), out->text);
        g_byte_array_set_size(packed, 0);
        if (ends) {
            out->open = value != type->until;
            reader->position -= out->open ? cell.size : 0;
            return !reader->overrun;
        }
        bk_append_hex(g_string_append(out->text, CELL_TAG), bk_load(cell.data, cell.size, BK_BIG),
                      type->size * 2);
        g_string_append_c(out->text, '>');
    }
}

static bool read_terminated(const BkOperandType *type, BkCharset *charset, BkReader *reader,
                            BkScriptString *out) {
    enum { LONGEST = 4096 };
    bool rest = bk_yaml_flag(type->options, "rest", false);
    BkSpan plain = bk_span_cut(reader->span, reader->position,
                               MIN(bk_reader_left(reader), rest ? SIZE_MAX : LONGEST));
    g_autofree uint8_t *deciphered =
        bk_yaml_get(type->options, "cipher") ? g_memdup2(plain.data, plain.size) : NULL;
    if (deciphered) {
        apply_cipher(type, deciphered, plain.size);
        plain.data = deciphered;
    }
    size_t used =
        type->end.size ? bk_charset_decode_until(charset, plain, type->end, out->text) : 0;
    size_t size = rest ? plain.size : aligned(type, used);
    bk_read_span(reader, size);
    if (!type->end.size) {
        bk_charset_decode(charset, plain, out->text);
        return size == aligned(type, size);
    }
    if (used < type->end.size || reader->overrun || size > plain.size ||
        !bk_span_equal(bk_span_cut(plain, used - type->end.size, type->end.size), type->end))
        return false;
    bool usual = size == aligned(type, used);
    for (size_t i = used; i < size; i++)
        usual &= plain.data[i] == 0;
    if (!usual)
        bk_write_span(out->tail,
                      bk_span_cut(plain, used - type->end.size, size - used + type->end.size));
    return true;
}

bool bk_script_string_read(const BkOperandType *type, BkCharset *charset, BkReader *reader,
                           BkScriptString *out) {
    g_string_truncate(out->text, 0);
    g_byte_array_set_size(out->tail, 0);
    out->open = false;
    return (has_cells(type) ? read_cells : read_terminated)(type, charset, reader, out);
}

/* Encodes up to the next cell tag, and moves `*text` past it. The tag's bytes go to `cell`. */
static bool encode_piece(const BkOperandType *type, BkCharset *charset, const char **text,
                         GByteArray *packed, GByteArray *cell, BkPlace place, BkDiag *diag) {
    const char *tag = has_cells(type) ? strstr(*text, CELL_TAG) : NULL;
    g_autofree char *piece = g_strndup(*text, tag ? (size_t)(tag - *text) : strlen(*text));
    g_autofree char *digits = tag ? g_strndup(tag + 2, strcspn(tag + 2, ">")) : NULL;
    *text += strlen(piece);
    if (tag && (!bk_write_hex(cell, digits) || cell->len != type->size || !tag[2 + strlen(digits)]))
        return bk_error(diag, place, "wanted %" PRIu32 " hex digits and > after " CELL_TAG,
                        type->size * 2);
    *text += tag ? strlen(digits) + 3 : 0;
    return bk_charset_encode(charset, piece, packed, place, diag);
}

static bool write_cells(const BkOperandType *type, BkCharset *charset, const BkScriptString *string,
                        GByteArray *out, BkPlace place, BkDiag *diag) {
    BkRange stops = bk_yaml_range(type->options, "stops", (BkRange){0, -1});
    size_t start = out->len;
    for (const char *text = string->text->str; *text;) {
        g_autoptr(GByteArray) packed = g_byte_array_new();
        g_autoptr(GByteArray) cell = g_byte_array_new();
        if (!encode_piece(type, charset, &text, packed, cell, place, diag))
            return false;
        for (size_t at = 0, size; at < packed->len; at += size) {
            BkSpan rest = {packed->data + at, packed->len - at};
            size = bk_charset_code_size(charset, rest);
            bk_write_span(out, bk_span_cut(rest, 0, size));
            bk_write_fill(out, 0, (type->size - size % type->size) % type->size);
        }
        bk_write_span(out, bk_span_of(cell));
    }
    for (size_t at = start; at < out->len; at += type->size) {
        int64_t value = (int64_t)bk_load(out->data + at, type->size, type->endian);
        if (value == type->until || bk_range_holds(stops, value))
            return bk_error(diag, place,
                            "the cell 0x%04" PRIX64 " would end this text early; remove its tag",
                            value);
    }
    if (!string->open)
        bk_write_uint(out, type->size, type->endian, (uint64_t)type->until);
    return true;
}

bool bk_script_string_write(const BkOperandType *type, BkCharset *charset,
                            const BkScriptString *string, GByteArray *out, BkPlace place,
                            BkDiag *diag) {
    if (has_cells(type))
        return write_cells(type, charset, string, out, place, diag);
    size_t start = out->len;
    if (!bk_charset_encode(charset, string->text->str, out, place, diag))
        return false;
    size_t text_size = out->len - start;
    bk_write_span(out, string->tail->len ? bk_span_of(string->tail) : type->end);
    if (!string->tail->len)
        bk_write_fill(out, 0, aligned(type, out->len - start) - (out->len - start));
    g_autoptr(GString) ignored = g_string_new(NULL);
    if (type->end.size &&
        bk_charset_decode_until(charset, (BkSpan){out->data + start, out->len - start}, type->end,
                                ignored) != text_size + type->end.size)
        return bk_error(diag, place,
                        "the game would not find the end of this where it is; remove the tag that "
                        "ends a string, or complete the last character");
    apply_cipher(type, out->data + start, out->len - start);
    return true;
}

/* Without cell padding or terminator. Cell tags count as their cells. */
static GByteArray *packed_bytes(const BkOperandType *type, BkCharset *charset, const char *text) {
    GByteArray *packed = g_byte_array_new();
    for (const char *before = NULL; *text && text != before;) {
        g_autoptr(GByteArray) cell = g_byte_array_new();
        before = text;
        encode_piece(type, charset, &text, packed, cell, bk_at(NULL), NULL);
        bk_write_span(packed, bk_span_of(cell));
    }
    return packed;
}

static size_t width_of(const BkOperandType *type, BkCharset *charset, const char *start,
                       size_t length) {
    g_autofree char *text = g_strndup(start, length);
    g_autoptr(GByteArray) packed = packed_bytes(type, charset, text);
    return packed->len;
}

/* The game breaks a full line by itself, so a break after one would leave a blank line. Hence only
 * the last piece of a line may be full. Returns the rows that the line takes. */
static size_t wrap_line(const BkOperandType *type, BkCharset *charset, char *line, size_t length,
                        size_t width) {
    size_t rows = 0;
    for (char *end = line + length;;) {
        size_t whole = width_of(type, charset, line, (size_t)(end - line));
        char *best = NULL;
        for (char *space = line;
             whole > width && (space = memchr(space, ' ', (size_t)(end - space))); space++) {
            if (best && width_of(type, charset, line, (size_t)(space - line)) >= width)
                break;
            best = space > line && space + 1 < end ? space : best;
        }
        if (!best)
            return rows + (*end ? whole / width + 1 : MAX((whole + width - 1) / width, 1));
        rows += width_of(type, charset, line, (size_t)(best - line)) / width + 1;
        *best = '\n';
        line = best + 1;
    }
}

void bk_script_string_wrap(const BkOperandType *type, BkCharset *charset, GString *text,
                           BkPlace place, BkDiag *diag) {
    enum { LONGEST = 4096 };
    size_t width = (size_t)bk_yaml_int(type->options, "width", 0), rows = 0;
    for (size_t at = 0; width && text->len <= LONGEST && at < text->len;) {
        size_t length = strcspn(text->str + at, "\n");
        rows += wrap_line(type, charset, text->str + at, length, width);
        at += length + 1;
    }
    size_t most = (size_t)bk_yaml_int(type->options, "lines", INT32_MAX);
    if (rows > most)
        bk_warn(diag, place, "this takes %zu lines, and the window shows %zu; shorten it", rows,
                most);
}

static bool check_codes(const BkOperandType *type, BkCharset *charset, BkSpan bytes, BkPlace place,
                        BkDiag *diag) {
    const BkYaml *forbidden = bk_yaml_get(type->options, "forbid");
    g_autoptr(BkRanges) ranges = bk_ranges_new();
    for (size_t i = 0; i < bk_yaml_length(forbidden); i++)
        bk_ranges_add(ranges, bk_yaml_range(bk_yaml_item(forbidden, i), NULL, (BkRange){0, -1}));
    bool ok = true;
    for (size_t at = 0, size; ranges->len && at < bytes.size; at += size) {
        size = bk_charset_code_size(charset, bk_span_cut(bytes, at, bytes.size - at));
        int64_t code = (int64_t)bk_load(bytes.data + at, MIN(size, 4), BK_BIG);
        if (!bk_ranges_hold(ranges, code))
            continue;
        g_autoptr(GString) character = g_string_new(NULL);
        bk_charset_decode(charset, bk_span_cut(bytes, at, size), character);
        ok = bk_charset_raw_tag(character->str) < 0
                 ? bk_charset_refuse(g_utf8_get_char(character->str), place, diag)
                 : bk_error(diag, place, "the game cannot draw the code 0x%02" PRIX64 "; remove it",
                            code);
    }
    return ok;
}

bool bk_script_string_check(const BkOperandType *type, BkCharset *charset, const char *text,
                            size_t swallowed, BkPlace place, BkDiag *diag) {
    g_autoptr(GByteArray) packed = packed_bytes(type, charset, text);
    bool ok = check_codes(type, charset, bk_span_of(packed), place, diag);
    size_t most = (size_t)bk_yaml_int(type->options, "max", INT32_MAX),
           size = packed->len + swallowed;
    if (size <= most)
        return ok;
    return bk_error(diag, place,
                    "this is %zu byte%s over: it has %zu%s, and the game takes %zu; shorten it",
                    size - most, bk_plural(size - most), size,
                    swallowed ? " with the instructions inside it" : "", most);
}

void bk_script_string_describe(const BkOperandType *type, GString *out) {
    const BkYaml *options = type->options;
    if (bk_yaml_get(options, "max"))
        g_string_append_printf(out, "Limit: %" PRId64 " bytes.\n", bk_yaml_int(options, "max", 0));
    if (bk_yaml_get(options, "width"))
        g_string_append_printf(out,
                               "Window: %" PRId64 " lines of %" PRId64 " half-width characters.\n",
                               bk_yaml_int(options, "lines", 1), bk_yaml_int(options, "width", 0));
}
