#include "base/bytes.h"

const char *const bk_endian_names[] = {"little", "big", NULL};

BkSpan bk_read_span(BkReader *reader, uint64_t size) {
    if (!bk_span_holds(reader->span, reader->position, size)) {
        reader->overrun = true;
        reader->position = reader->span.size;
        return (BkSpan){reader->span.data, 0};
    }
    reader->position += size;
    return bk_span_cut(reader->span, reader->position - size, size);
}

uint64_t bk_read_uint(BkReader *reader, size_t size, BkEndian endian) {
    BkSpan span = bk_read_span(reader, size);
    return bk_load(span.data, span.size, endian);
}

void bk_write_span(GByteArray *out, BkSpan span) {
    if (span.size)
        g_byte_array_append(out, span.data, (guint)span.size);
}

void bk_write_uint(GByteArray *out, size_t size, BkEndian endian, uint64_t value) {
    uint8_t bytes[8];
    bk_store(bytes, size, endian, value);
    bk_write_span(out, (BkSpan){bytes, size});
}

void bk_write_fill(GByteArray *out, uint8_t value, size_t count) {
    if (count == 0)
        return;
    guint start = out->len;
    g_byte_array_set_size(out, start + (guint)count);
    memset(out->data + start, value, count);
}

bool bk_write_hex(GByteArray *out, const char *hex) {
    while (*hex) {
        if (*hex == ' ') {
            hex++;
            continue;
        }
        /* A longer number would leave its byte order open. */
        size_t prefix = *hex == '$' ? 1 : g_ascii_strncasecmp(hex, "0x", 2) == 0 ? 2 : 0;
        hex += prefix;
        if (!g_ascii_isxdigit(hex[0]) || !g_ascii_isxdigit(hex[1]) ||
            (prefix && g_ascii_isxdigit(hex[2])))
            return false;
        int value = g_ascii_xdigit_value(hex[0]) * 16 + g_ascii_xdigit_value(hex[1]);
        bk_write_fill(out, (uint8_t)value, 1);
        hex += 2;
    }
    return true;
}
