#include "files/text.h"

#include "files/disk.h"

static const struct {
    const char *mark, *encoding;
} byte_order_marks[] = {
    {"\xEF\xBB\xBF", "UTF-8"}, {"\xFF\xFE", "UTF-16LE"}, {"\xFE\xFF", "UTF-16BE"}};

static uint32_t line_of(const char *text, size_t offset) {
    uint32_t line = 1;
    for (size_t i = 0; i < offset; i++)
        line += text[i] == '\n';
    return line;
}

static GString *to_utf8(BkSpan bytes, const char *encoding, const char *name, BkDiag *diag) {
    const char *text = (const char *)bytes.data;
    if (!encoding || g_ascii_strcasecmp(encoding, "UTF-8") == 0)
        return g_string_new_len(text, (gssize)bytes.size);
    gsize read = 0, written = 0;
    g_autofree char *converted =
        g_convert(text, (gssize)bytes.size, "UTF-8", encoding, &read, &written, NULL);
    if (converted && read == bytes.size)
        return g_string_new_len(converted, (gssize)written);
    bk_error(diag, bk_at_line(name, line_of(text, read)),
             "this cannot be read as %s; save the file as UTF-8", encoding);
    return NULL;
}

static void unify_line_ends(GString *text) {
    while (text->len && text->str[text->len - 1] == '\x1A')
        g_string_truncate(text, text->len - 1);
    if (memchr(text->str, '\r', text->len)) {
        size_t kept = 0;
        for (size_t i = 0; i < text->len; i++)
            if (text->str[i] != '\r' || text->str[i + 1] != '\n')
                text->str[kept++] = (char)(text->str[i] == '\r' ? '\n' : text->str[i]);
        g_string_truncate(text, kept);
    }
    if (text->len && text->str[text->len - 1] != '\n')
        g_string_append_c(text, '\n');
}

static bool check_content(const GString *text, const char *name, BkDiag *diag) {
    const char *bad;
    if (!g_utf8_validate_len(text->str, text->len, &bad)) {
        BkPlace place = bk_at_line(name, line_of(text->str, (size_t)(bad - text->str)));
        if (*bad == '\0')
            return bk_error(diag, place,
                            "found a zero byte: this is not text, or is UTF-16 without a "
                            "byte-order mark; save the file as UTF-8");
        return bk_error(diag, place,
                        "byte 0x%02X is not UTF-8: the file may be CP932 (Shift-JIS) or "
                        "Windows-1252; save it as UTF-8",
                        (uint8_t)*bad);
    }
    for (const char *mark = text->str; (mark = strstr(mark, "<<<<<<< ")); mark++)
        if (mark == text->str || mark[-1] == '\n')
            return bk_error(diag, bk_at_line(name, line_of(text->str, (size_t)(mark - text->str))),
                            "found a merge-conflict mark; resolve the conflict first");
    return true;
}

bool bk_text_has_mark(BkSpan bytes) {
    for (size_t i = 0; i < G_N_ELEMENTS(byte_order_marks); i++)
        if (bk_span_starts(bytes, bk_span_of_text(byte_order_marks[i].mark)))
            return true;
    return false;
}

char *bk_text_decode(BkSpan bytes, const char *encoding, const char *name, BkDiag *diag) {
    if (bytes.size > BK_MAX_TEXT_SIZE) {
        bk_error(diag, bk_at(name), "a text file may have 256 MiB at most; this has %zu bytes",
                 bytes.size);
        return NULL;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(byte_order_marks); i++) {
        BkSpan mark = bk_span_of_text(byte_order_marks[i].mark);
        if (bk_span_starts(bytes, mark)) {
            bytes = bk_span_cut(bytes, mark.size, bytes.size - mark.size);
            encoding = byte_order_marks[i].encoding;
            break;
        }
    }
    GString *text = to_utf8(bytes, encoding, name, diag);
    if (!text)
        return NULL;
    unify_line_ends(text);
    return g_string_free(text, !check_content(text, name, diag));
}

char *bk_text_read(const char *path, const char *encoding, BkDiag *diag) {
    g_autoptr(BkData) data = bk_disk_read(path, diag);
    return data ? bk_text_decode(bk_data_span(data), encoding, path, diag) : NULL;
}
