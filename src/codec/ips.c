/* IPS: records of offset and bytes, or of offset, count and one byte. See docs/formats/patches.md.
 */
#include "codec/patch.h"

enum {
    MAX_FILE = 1 << 24,
    MAX_RECORD = 0xFFFF,
    END_MARK = 0x454F46, /* "EOF", which no record may start at */
    RECORD_HEADER = 5,
    WORTHWHILE_RUN = 14,
};

static size_t run_length(BkSpan bytes, size_t at, size_t end) {
    size_t length = 1;
    while (at + length < end && length < MAX_RECORD && bytes.data[at + length] == bytes.data[at])
        length++;
    return length;
}

/* Writes one record from `at`, and returns where it ends. */
static size_t write_record(GByteArray *out, BkSpan changed, size_t at, size_t end) {
    size_t least = 1;
    if (at == END_MARK) {
        at--;
        least = 2;
    }
    bk_write_uint(out, 3, BK_BIG, at);
    size_t length = run_length(changed, at, end);
    if (length >= WORTHWHILE_RUN || (at + length == end && length > 3)) {
        bk_write_uint(out, 2, BK_BIG, 0);
        bk_write_uint(out, 2, BK_BIG, length);
        bk_write_fill(out, changed.data[at], 1);
        return at + length;
    }
    for (length = least; at + length < end && length < MAX_RECORD; length++)
        if (run_length(changed, at + length, MIN(end, at + length + WORTHWHILE_RUN)) ==
            WORTHWHILE_RUN)
            break;
    bk_write_uint(out, 2, BK_BIG, length);
    bk_write_span(out, bk_span_cut(changed, at, length));
    return at + length;
}

static bool differs(BkSpan old, BkSpan changed, size_t at) {
    return at >= old.size || old.data[at] != changed.data[at];
}

BkData *bk_ips_encode(BkData *old, BkData *changed, const char *name, BkDiag *diag) {
    BkSpan before = bk_data_span(old), after = bk_data_span(changed);
    bool shrinks = after.size < before.size;
    if (after.size + shrinks > MAX_FILE) {
        bk_error(diag, bk_at(name), "IPS reaches 16 MiB at most, and this has %zu bytes; use .bps",
                 after.size);
        return NULL;
    }
    GByteArray *out = g_byte_array_new();
    bk_write_span(out, bk_span_of_text("PATCH"));
    for (size_t at = 0; at < after.size;) {
        if (!differs(before, after, at)) {
            at++;
            continue;
        }
        size_t end = at + 1;
        for (size_t next = end; next < after.size && next - end < RECORD_HEADER; next++)
            end = differs(before, after, next) ? next + 1 : end;
        while (at < end)
            at = write_record(out, after, at, end);
    }
    bk_write_span(out, bk_span_of_text("EOF"));
    if (shrinks)
        bk_write_uint(out, 3, BK_BIG, after.size);
    return bk_data_take_array(out);
}

static bool apply_record(BkReader *reader, size_t offset, GByteArray *out) {
    size_t size = bk_read_uint(reader, 2, BK_BIG);
    size_t count = size ? size : bk_read_uint(reader, 2, BK_BIG);
    BkSpan bytes = bk_read_span(reader, size ? size : 1);
    if (reader->overrun || count == 0)
        return false;
    if (offset + count > out->len)
        bk_write_fill(out, 0, offset + count - out->len);
    if (size)
        memcpy(out->data + offset, bytes.data, size);
    else
        memset(out->data + offset, bytes.data[0], count);
    return true;
}

BkData *bk_ips_decode(BkSpan patch, BkData *old, const char *name, BkDiag *diag) {
    if (bk_data_size(old) > BK_PATCH_MAX_TARGET) {
        bk_error(diag, bk_at(name), "a patched file may have 2 GiB at most");
        return NULL;
    }
    g_autoptr(GByteArray) out = g_byte_array_new();
    bk_write_span(out, bk_data_span(old));
    BkReader reader = {.span = patch, .position = strlen("PATCH")};
    for (size_t start = reader.position, offset;
         (offset = bk_read_uint(&reader, 3, BK_BIG)) != END_MARK; start = reader.position) {
        if (!apply_record(&reader, offset, out)) {
            bk_error(diag, bk_at_offset(name, start),
                     "this record is cut off or empty; the patch is damaged, so get it again");
            return NULL;
        }
    }
    size_t left = bk_reader_left(&reader);
    if (left != 0 && left != 3) {
        bk_error(
            diag, bk_at_offset(name, reader.position),
            "wanted nothing or a 3-byte length after EOF, found %zu bytes; the patch is damaged",
            left);
        return NULL;
    }
    size_t length = left ? bk_read_uint(&reader, 3, BK_BIG) : out->len;
    g_byte_array_set_size(out, (guint)MIN(length, out->len));
    return bk_data_take_array(g_steal_pointer(&out));
}
