#include "report/html.h"

#include "base/number.h"
#include "base/resources.h"

#include <inttypes.h>

enum { BYTES_PARSED_AT_ONCE = 100000 };

void bk_html_text_n(GString *out, const char *text, size_t length) {
    static const char *const entities[UINT8_MAX + 1] = {
        ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;"};
    size_t start = 0;
    for (size_t i = 0; i < length; i++) {
        const char *entity = entities[(uint8_t)text[i]];
        if (entity) {
            g_string_append(g_string_append_len(out, text + start, (gssize)(i - start)), entity);
            start = i + 1;
        }
    }
    g_string_append_len(out, text + start, (gssize)(length - start));
}

void bk_html_text(GString *out, const char *text) {
    bk_html_text_n(out, text, strlen(text));
}

void bk_html(GString *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *html = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(out, html);
}

void bk_html_template(GString *out, const char *name, const BkSlot *slots) {
    g_autofree char *path = g_strconcat("src/report/templates/", name, ".html", NULL);
    const char *rest = (const char *)bk_resource_find(path)->bytes.data;
    for (const char *open; (open = strstr(rest, "{{"));) {
        g_string_append_len(out, rest, open - rest);
        g_autofree char *wanted = g_strndup(open + 2, strcspn(open + 2, "}"));
        const BkSlot *slot = slots;
        while (slot->name && strcmp(slot->name, wanted) != 0)
            slot++;
        g_assert(slot->name);
        if (slot->html)
            g_string_append_len(out, slot->html->str, (gssize)slot->html->len);
        else if (slot->text)
            bk_html_text(out, slot->text);
        rest = open + strlen(wanted) + 4;
    }
    g_string_append(out, rest);
}

void bk_chunks_row(BkChunks *chunks) {
    if (chunks->rows == chunks->per_chunk)
        bk_chunks_end(chunks);
    if (chunks->rows++ > 0)
        return;
    chunks->start = chunks->out->len;
    g_string_append(chunks->out, chunks->opening ? chunks->opening : "");
}

void bk_chunks_end(BkChunks *chunks) {
    if (!chunks->rows)
        return;
    bool deferred = chunks->start > BYTES_PARSED_AT_ONCE;
    g_autofree char *head = g_strdup_printf("<div class=\"chunk\" style=\"--rows:%zu\">%s",
                                            chunks->rows, deferred ? "<noscript>" : "");
    g_string_insert(chunks->out, (gssize)chunks->start, head);
    g_string_append(chunks->out, chunks->closing ? chunks->closing : "");
    g_string_append(chunks->out, deferred ? "</noscript></div>\n" : "</div>\n");
    chunks->rows = 0;
}

BkWords bk_words_count(uint64_t count) {
    BkWords words = count < 1000 ? (BkWords){} : bk_words_count(count / 1000);
    size_t length = strlen(words.text);
    g_snprintf(words.text + length, (gulong)(sizeof words.text - length), length ? ",%03u" : "%u",
               (unsigned)(count % 1000));
    return words;
}

BkWords bk_words_size(uint64_t bytes) {
    BkWords words;
    uint64_t tenths = (bytes * 10 >> (bytes >> 20 ? 20 : 10));
    /* Not g_format_size, which would make a report depend on the locale. */
    if (bytes < 1024)
        g_snprintf(words.text, sizeof words.text, "%" PRIu64 " byte%s", bytes, bk_plural(bytes));
    else
        g_snprintf(words.text, sizeof words.text, "%" PRIu64 ".%" PRIu64 " %s", tenths / 10,
                   tenths % 10, bytes >> 20 ? "MiB" : "KiB");
    return words;
}

BkWords bk_words_share(uint64_t part, uint64_t whole) {
    BkWords words;
    g_snprintf(words.text, sizeof words.text, "%" PRIu64 "%%",
               part ? MAX(part * 100 / whole, 1) : 0);
    return words;
}
