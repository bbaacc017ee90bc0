/* One string: its characters, and how its end is known. */
#include "base/number.h"
#include "kinds/text/text.h"

static bool choose_framing(BkStringFormat *format, const BkYaml *options, BkDiag *diag) {
    bool by_next = bk_yaml_flag(options, "until_next", false);
    if ((format->length > 0) + (format->prefix_size > 0) + by_next > 1)
        return bk_error(diag, options->place,
                        "give only one of 'length', 'prefix' and 'until_next'");
    format->framing = format->length        ? BK_FRAMED_BY_LENGTH
                      : format->prefix_size ? BK_FRAMED_BY_PREFIX
                      : by_next             ? BK_FRAMED_BY_NEXT
                                            : BK_FRAMED_BY_END;
    return true;
}

bool bk_string_format_init(BkStringFormat *format, const BkNode *node, BkDiag *diag) {
    const BkYaml *options = node->options;
    *format = (BkStringFormat){
        .charset = bk_node_charset(node, options, diag),
        .end = g_byte_array_new(),
        .pad = g_byte_array_new(),
        .length = (size_t)bk_yaml_int(options, "length", 0),
        .prefix_size = (size_t)bk_yaml_int(options, "prefix", 0),
        .prefix_unit = (size_t)bk_yaml_int(options, "prefix_unit", 1),
        .prefix_endian =
            (BkEndian)bk_yaml_choice(options, "prefix_endian", bk_endian_names, BK_LITTLE),
        .align = (size_t)bk_yaml_int(options, "align", 1),
    };
    if (!format->charset || !choose_framing(format, options, diag))
        return false;
    bk_write_hex(format->end, bk_yaml_text(options, "end", ""));
    if (!format->end->len && format->framing == BK_FRAMED_BY_END)
        bk_write_span(format->end, bk_charset_end(format->charset));
    if (!format->end->len && format->framing == BK_FRAMED_BY_END)
        bk_write_fill(format->end, 0, 1);
    bk_write_hex(format->pad, bk_yaml_text(options, "pad", ""));
    if (!format->pad->len)
        bk_charset_encode(format->charset, " ", format->pad, bk_at(NULL), NULL);
    g_autoptr(GByteArray) newline = g_byte_array_new();
    bk_write_hex(newline, bk_yaml_text(options, "newline", ""));
    GString *decoded = g_string_new(NULL);
    bk_charset_decode(format->charset, bk_span_of(newline), decoded);
    format->newline = g_string_free(decoded, decoded->len == 0 || strcmp(decoded->str, "\n") == 0);
    return true;
}

void bk_string_format_clear(BkStringFormat *format) {
    bk_charset_free(format->charset);
    g_clear_pointer(&format->end, g_byte_array_unref);
    g_clear_pointer(&format->pad, g_byte_array_unref);
    g_free(format->newline);
}

/* The profile's line break becomes LF, but at the edges, where editors would trim it. */
static char *finish_text(const BkStringFormat *format, GString *decoded) {
    char *tagged = bk_charset_tag_edges(format->charset, decoded->str);
    if (!format->newline)
        return tagged;
    g_auto(GStrv) lines = g_strsplit(tagged, format->newline, -1);
    g_free(tagged);
    g_autofree char *lone = bk_charset_tag_edges(format->charset, "\n");
    g_autofree char *whole = bk_charset_tag_edges(format->charset, format->newline);
    GString *text = g_string_new(NULL);
    for (char **line = lines; *line; line++) {
        g_string_replace(g_string_assign(decoded, *line), "\n", lone, 0);
        g_string_append(text, decoded->str);
        if (line[1])
            g_string_append(text, text->len && (line[2] || *line[1]) ? "\n" : whole);
    }
    return g_string_free(text, FALSE);
}

static BkSpan without_padding(const BkStringFormat *format, BkSpan bytes) {
    BkSpan pad = bk_span_of(format->pad);
    while (pad.size && bytes.size >= pad.size &&
           bk_span_equal(bk_span_cut(bytes, bytes.size - pad.size, pad.size), pad))
        bytes.size -= pad.size;
    return bytes;
}

char *bk_string_read(const BkStringFormat *format, BkSpan bytes, size_t *size) {
    g_autoptr(GString) decoded = g_string_new(NULL);
    BkReader reader = {.span = bytes};
    if (format->framing == BK_FRAMED_BY_END) {
        *size = bk_charset_decode_until(format->charset, bytes, bk_span_of(format->end), decoded);
        return *size ? finish_text(format, decoded) : NULL;
    }
    uint64_t length = format->framing == BK_FRAMED_BY_NEXT ? bytes.size : format->length;
    if (format->framing == BK_FRAMED_BY_PREFIX)
        length =
            bk_read_uint(&reader, format->prefix_size, format->prefix_endian) * format->prefix_unit;
    BkSpan body = bk_read_span(&reader, length);
    *size = reader.position;
    if (!format->end->len ||
        !bk_charset_decode_until(format->charset, body, bk_span_of(format->end), decoded))
        bk_charset_decode(format->charset,
                          format->framing == BK_FRAMED_BY_LENGTH ? without_padding(format, body)
                                                                 : body,
                          g_string_truncate(decoded, 0));
    return reader.overrun ? NULL : finish_text(format, decoded);
}

static bool pad_to(const BkStringFormat *format, GByteArray *body, size_t size, BkPlace place,
                   BkDiag *diag) {
    while (format->pad->len && body->len + format->pad->len <= size)
        bk_write_span(body, bk_span_of(format->pad));
    return body->len >= size ||
           bk_error(diag, place,
                    "this must keep its size, and is %zu short; lengthen it, or give 'pad' in "
                    "the profile",
                    size - body->len);
}

static size_t find_end(const BkStringFormat *format, const GByteArray *body) {
    g_autoptr(GString) ignored = g_string_new(NULL);
    return format->end->len ? bk_charset_decode_until(format->charset, bk_span_of(body),
                                                      bk_span_of(format->end), ignored)
                            : 0;
}

static bool frame_by_end(const BkStringFormat *format, GByteArray *body, size_t size, BkPlace place,
                         BkDiag *diag) {
    g_autoptr(GByteArray) end = g_byte_array_new();
    bool has_own_end = body->len && find_end(format, body) == body->len;
    if (!has_own_end)
        bk_write_span(end, bk_span_of(format->end));
    if (has_own_end && size > body->len)
        return bk_error(diag, place, "this must keep its size; add %zu bytes before its end tag",
                        size - body->len);
    /* Padding that is the terminator itself ends the string early, which is what was asked for. */
    size_t text_size = body->len;
    if (!pad_to(format, body, size > end->len ? size - end->len : 0, place, diag))
        return false;
    bk_write_span(body, bk_span_of(end));
    size_t found = find_end(format, body);
    return (found && found >= text_size + end->len) ||
           bk_error(diag, place,
                    "the game would not find the end of this where it is; remove the tag "
                    "that ends a string, or complete the last character");
}

static bool frame_by_prefix(const BkStringFormat *format, GByteArray *body, size_t size,
                            BkPlace place, BkDiag *diag) {
    size_t unit = format->prefix_unit;
    if (!pad_to(format, body, MAX(size, format->prefix_size) - format->prefix_size, place, diag) ||
        !pad_to(format, body, (body->len + unit - 1) / unit * unit, place, diag))
        return false;
    uint64_t most = ((UINT64_C(1) << 8 * format->prefix_size) - 1) * unit;
    if (body->len > most)
        return bk_error(diag, place,
                        "this is %" PRIu64
                        " byte%s over what its length prefix can count; shorten it",
                        body->len - most, bk_plural(body->len - most));
    uint8_t prefix[4];
    bk_store(prefix, format->prefix_size, format->prefix_endian, body->len / unit);
    g_byte_array_prepend(body, prefix, (guint)format->prefix_size);
    return true;
}

bool bk_string_write(const BkStringFormat *format, const char *text, size_t size, GByteArray *out,
                     BkPlace place, BkDiag *diag) {
    g_autoptr(GString) spelled = g_string_new(text);
    if (format->newline)
        g_string_replace(spelled, "\n", format->newline, 0);
    g_autoptr(GByteArray) body = g_byte_array_new();
    if (!bk_charset_encode(format->charset, spelled->str, body, place, diag))
        return false;
    bool ok;
    if (format->framing == BK_FRAMED_BY_END) {
        ok = frame_by_end(format, body, size, place, diag);
    } else if (format->framing == BK_FRAMED_BY_PREFIX) {
        ok = frame_by_prefix(format, body, size, place, diag);
    } else {
        if (format->end->len && (!format->length || body->len < format->length))
            bk_write_span(body, bk_span_of(format->end));
        ok = pad_to(format, body, MAX(size, format->length), place, diag);
    }
    bk_write_span(out, bk_span_of(body));
    return ok;
}
