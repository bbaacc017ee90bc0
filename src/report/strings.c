/* Strings beside their translations and limits. */
#include "report/report.h"

/* Control tags such as <wait> are set apart from the words. */
static void write_words(GString *out, const char *text) {
    for (const char *open; (open = strchr(text, '<')) && open[strcspn(open, ">\n")] == '>';) {
        const char *end = strchr(open, '>') + 1;
        bk_html_text_n(out, text, (size_t)(open - text));
        bk_html_text_n(g_string_append(out, "<kbd>"), open, (size_t)(end - open));
        g_string_append(out, "</kbd>");
        text = end;
    }
    bk_html_text(out, text);
}

static void write_limits(GString *out, const BkPoEntry *entry, const BkShownString *string) {
    size_t size = string->size, used = string->translated_size;
    if (!size) {
        g_autofree char *notes = g_strdup(entry->extracted_notes ? entry->extracted_notes : "");
        bk_html_text(out, g_strchomp(notes));
    } else if (!used) {
        bk_html(out, "%zu bytes, %s", size, string->is_limited ? "may not grow" : "may grow");
    } else if (!string->is_limited) {
        bk_html(out, "%zu bytes, was %zu; may grow", used, size);
    } else if (used > size) {
        bk_html(out, "<strong>%zu of %zu bytes: too long</strong>", used, size);
    } else {
        bk_html(out, "%zu of %zu bytes<meter max=\"%zu\" value=\"%zu\"></meter>", used, size, size,
                used);
    }
    if (string->fault)
        bk_html(out, "<strong>%s</strong>", string->fault);
}

static void write_name(const BkPageWriter *writer, const BkShownString *string) {
    const BkNode *node = writer->page->node;
    bool is_placed = string->address >= 0;
    if (is_placed && string->size)
        bk_html(writer->body, "<a id=\"x%04" PRIX64 "\"></a>", string->address);
    bk_writer_link(writer->report, writer->body,
                   &(BkShownCell){string->id, is_placed ? node : NULL, string->address});
}

void bk_report_strings(BkPageWriter *writer, const BkPo *strings, const char *ending) {
    const BkNode *node = writer->page->node;
    GString *out = writer->body;
    bk_writer_section(writer, NULL);
    g_string_append(out, "<div class=\"strings\">");
    bk_show_table(&writer->description, NULL,
                  (const char *[]){"String", "Original", "Translation", "Limits", NULL});
    for (guint i = 0; i < strings->entries->len; i++) {
        const BkPoEntry *entry = bk_po_entry(strings, i);
        BkShownString plain = {entry->context + strlen(node->path) + 1, -1};
        const BkShownString *string = g_hash_table_lookup(writer->strings, plain.id);
        const BkTranslation *translation = bk_node_translation(node, plain.id);
        string = string ? string : &plain;
        bk_writer_raw_cell(writer);
        write_name(writer, string);
        bk_writer_raw_cell(writer);
        write_words(out, entry->original);
        bk_writer_raw_cell(writer);
        write_words(out, translation ? translation->text : "");
        bk_writer_raw_cell(writer);
        write_limits(out, entry, string);
        if (string->size)
            bk_report_referrers(writer, bk_range_sized(string->address, (int64_t)string->size),
                                out);
        g_autofree char *place = g_strdup_printf("%s#row%zu", ending, writer->rows);
        bk_writer_index(writer, "text", entry->original, place);
        if (translation)
            bk_writer_index(writer, "translation", translation->text, place);
    }
    bk_writer_section(writer, NULL);
    g_string_append(out, "</div>\n");
}
