/* One page as it is written: facts, tables, colours and bytes, and the frame around them. */
#include "report/report.h"

enum {
    TABLE_CHUNK = 500,
    BYTES_A_ROW = 16,
    /* A game may have thousands of raw files, but few raw parts. */
    MOST_BYTES_OF_PART = 0x10000,
    MOST_BYTES_OF_FILE = 0x800,
};

static BkPageWriter *writer_of(BkDescription *out) {
    return (BkPageWriter *)out;
}

void bk_writer_section(BkPageWriter *writer, const char *title) {
    if (writer->columns) {
        bk_chunks_end(&writer->table);
        g_string_append(writer->body, "</div>\n");
    }
    writer->columns = 0;
    if (title)
        bk_html(writer->body, "<h2>%s</h2>\n", title);
}

void bk_writer_index(BkPageWriter *writer, const char *type, const char *text, const char *place) {
    json_array_append_new(writer->entries, json_pack("[sss]", type, text, place));
}

void bk_writer_link(const BkReport *report, GString *out, const BkShownCell *link) {
    const BkReportPage *page = bk_report_page(report, link->node);
    if (page) {
        g_string_append_printf(out, "<a href=\"%s.html", page->stem);
        if (link->address >= 0)
            bk_append_hex(g_string_append(out, "#x"), (uint64_t)link->address, 4);
        g_string_append(out, "\">");
    }
    bk_html_text(out, link->text);
    g_string_append(out, page ? "</a>" : "");
}

static void show_fact(BkDescription *out, const char *name, const char *value) {
    bk_html(writer_of(out)->facts, "<div><dt>%s</dt><dd>%s</dd></div>", name, value);
}

static void show_table(BkDescription *out, const char *title, const char *const *columns) {
    BkPageWriter *writer = writer_of(out);
    bk_writer_section(writer, title);
    g_string_append(writer->body, "<div class=\"table\">");
    g_string_assign(writer->table_head, "<table><thead><tr>");
    for (; columns[writer->columns]; writer->columns++)
        bk_html(writer->table_head, "<th>%s", columns[writer->columns]);
    g_string_append(writer->table_head, "<tbody>");
    writer->table = (BkChunks){writer->body, writer->table_head->str, "</table>", TABLE_CHUNK};
    writer->cells = 0;
}

void bk_writer_raw_cell(BkPageWriter *writer) {
    if (writer->cells++ % writer->columns == 0) {
        bk_chunks_row(&writer->table);
        g_string_append_printf(writer->body, "<tr id=\"row%zu\">", ++writer->rows);
    }
    g_string_append(writer->body, "<td>");
}

static void show_cell(BkDescription *out, const BkShownCell *cell) {
    BkPageWriter *writer = writer_of(out);
    bool is_number = g_ascii_isdigit(cell->text[*cell->text == '-']) &&
                     !cell->text[strspn(cell->text, "-0123456789xABCDEF.:")];
    bk_writer_raw_cell(writer);
    if (is_number)
        g_string_insert(writer->body, (gssize)writer->body->len - 1, " class=\"number\"");
    bk_writer_link(writer->report, writer->body, cell);
    const BkNode *node = writer->page->node;
    writer->links_children |= cell->node && cell->node->parent == node;
    if (node && !is_number && !cell->node && *cell->text && !writer->links_children) {
        g_autofree char *place = g_strdup_printf(".html#row%zu", writer->rows);
        bk_writer_index(writer, "text", cell->text, place);
    }
}

static void show_colours(BkDescription *out, const BkColour *colours, size_t count,
                         uint32_t per_row) {
    BkPageWriter *writer = writer_of(out);
    bk_writer_section(writer, NULL);
    g_string_append_printf(writer->body, "<div class=\"colours\" style=\"--across:%" PRIu32 "\">",
                           per_row);
    BkChunks chunks = {writer->body, .per_chunk = 64};
    for (size_t i = 0; i < count; i++) {
        BkColour rgb = colours[i] & BK_RGB_MASK;
        if (i % per_row == 0)
            bk_chunks_row(&chunks);
        g_string_append_printf(writer->body,
                               "<div><i style=\"background:#%06" PRIX32
                               "\"></i><b>%zu</b>%06" PRIX32 "</div>",
                               rgb, i, rgb);
    }
    bk_chunks_end(&chunks);
    g_string_append(writer->body, "</div>\n");
}

static void write_bytes(GString *out, BkSpan row, uint64_t address) {
    bk_append_hex(g_string_append(out, "<div id=\"x"), address, 4);
    bk_append_hex(g_string_append(out, "\"><a>"), address, 4);
    g_string_append(out, "</a><code>");
    char letters[BYTES_A_ROW];
    for (size_t i = 0; i < row.size; i++) {
        bk_append_hex(g_string_append(out, i ? " " : ""), row.data[i], 2);
        letters[i] = g_ascii_isprint(row.data[i]) ? (char)row.data[i] : '.';
    }
    bk_html_text_n(g_string_append(out, "</code><samp>"), letters, row.size);
    g_string_append(out, "</samp></div>\n");
}

static void show_bytes(BkDescription *out, BkData *data, int64_t first_address) {
    BkPageWriter *writer = writer_of(out);
    size_t most = writer->page->node->is_part ? MOST_BYTES_OF_PART : MOST_BYTES_OF_FILE;
    g_autoptr(BkData) start = bk_data_slice(data, 0, MIN(bk_data_size(data), most));
    BkSpan bytes = bk_data_span(start);
    bk_writer_section(writer, NULL);
    if (!bytes.size)
        return;
    g_string_append(writer->body, "<div class=\"listing bytes\">");
    BkChunks chunks = {writer->body, .per_chunk = 256};
    for (size_t at = 0, repeats = 0; at < bytes.size; at += BYTES_A_ROW) {
        BkSpan row = bk_span_cut(bytes, at, MIN(bytes.size - at, BYTES_A_ROW));
        bool is_repeat = at && at + BYTES_A_ROW < bytes.size &&
                         memcmp(row.data, row.data - BYTES_A_ROW, BYTES_A_ROW) == 0;
        if (!is_repeat) {
            bk_chunks_row(&chunks);
            if (repeats)
                bk_html(writer->body, "<p class=\"remark\">the same, %zu more time%s</p>", repeats,
                        bk_plural(repeats));
            write_bytes(writer->body, row, (uint64_t)MAX(first_address + (int64_t)at, 0));
        }
        repeats = is_repeat ? repeats + 1 : 0;
    }
    bk_chunks_end(&chunks);
    g_string_append(writer->body, "</div>\n");
    if (bk_data_size(data) > most)
        bk_html(writer->body, "<p class=\"aside\">These are the first %s of %s.</p>",
                bk_words_size(most).text, bk_words_size(bk_data_size(data)).text);
}

static void show_string(BkDescription *out, const BkShownString *string) {
    BkPageWriter *writer = writer_of(out);
    BkShownString *kept = bk_arena_alloc(writer->arena, sizeof *kept);
    *kept = *string;
    kept->id = bk_arena_copy(writer->arena, string->id);
    kept->fault = bk_arena_copy(writer->arena, string->fault);
    g_hash_table_insert(writer->strings, (char *)kept->id, kept);
}

void bk_writer_begin(BkPageWriter *writer, const BkReport *report, BkReportPage *page,
                     BkDiag *diag) {
    *writer = (BkPageWriter){{show_fact, show_table, show_cell, show_colours, bk_report_picture,
                              bk_report_sound, show_string, bk_report_listing, show_bytes},
                             report,
                             page,
                             .facts = g_string_new(NULL),
                             .body = g_string_new(NULL),
                             .entries = json_array(),
                             .diag = diag,
                             .table_head = g_string_new(NULL),
                             .strings = g_hash_table_new(g_str_hash, g_str_equal),
                             .arena = bk_arena_new()};
}

void bk_writer_end(BkPageWriter *writer) {
    g_string_free(writer->facts, TRUE);
    g_string_free(writer->body, TRUE);
    g_string_free(writer->table_head, TRUE);
    json_decref(writer->entries);
    g_hash_table_unref(writer->strings);
    g_clear_pointer(&writer->landmarks, g_array_unref);
    bk_arena_free(writer->arena);
}

bool bk_writer_save(BkPageWriter *writer, const BkFrame *frame) {
    const BkReport *report = writer->report;
    const BkNode *node = writer->page->node;
    const char *root = strchr(frame->file, '/') ? "../" : "";
    bk_writer_section(writer, NULL);
    g_autofree char *title =
        *root ? g_strconcat(node ? node->path : frame->heading, " · ", report->title, NULL)
              : g_strdup(report->title);
    g_autoptr(GString) changes = g_string_new(NULL);
    if (report->options->against)
        bk_html(changes, "<a href=\"%s" BK_PAGES_FOLDER "changes.html\">Differences</a>", root);
    GString *html = g_string_sized_new(writer->body->len + 4096);
    bk_html_template(html, "page",
                     (BkSlot[]){{"title", title},
                                {"game", report->title},
                                {"root", root},
                                {"stem", writer->page->stem},
                                {"version", bk_version()},
                                {"changes", .html = changes},
                                {"trail", .html = frame->trail},
                                {"heading", frame->heading},
                                {"badges", .html = frame->badges},
                                {"facts", .html = writer->facts},
                                {"tabs", .html = frame->tabs},
                                {"body", .html = writer->body},
                                {}});
    g_string_truncate(writer->body, 0);
    return bk_site_put(report->site, frame->file, bk_data_take_string(html), writer->diag);
}
