/* The page of what nothing seems to use. */
#include "report/report.h"

typedef struct Group {
    const char *what, *title;
    bool counts_cells; /* rather than addresses */
} Group;

static const Group groups[] = {
    {"code", "Code"},          {"entry", "Entries of scripts"}, {"string", "Strings"},
    {"variable", "Variables"}, {"tiles", "Tiles", true},
};

static void write_line(BkPageWriter *writer, const Group *group, const BkXrefLine *line,
                       const BkReportPage *page) {
    BkDescription *out = &writer->description;
    g_autoptr(GString) range = g_string_new(NULL);
    int digits = group->counts_cells ? 2 : 4;
    g_string_printf(range, "0x%0*" PRIX64, digits, line->range.first);
    if (line->range.last > line->range.first)
        g_string_append_printf(range, "..0x%0*" PRIX64, digits, line->range.last);
    bk_show_link(out, line->node, page->node, -1);
    if (group->counts_cells) {
        bk_writer_raw_cell(writer);
        bk_html(writer->body, "<a class=\"number\" href=\"%s.html#cell%" PRId64 "\">%s</a>",
                page->stem, line->range.first, range->str);
    } else {
        bk_show_link(out, range->str, page->node, line->range.first);
    }
    bk_show_link(out, line->name, NULL, -1);
    bk_show_link(out, line->text, NULL, -1);
}

static void write_group(BkPageWriter *writer, const Group *group, BkXrefLines lines,
                        GHashTable *pages) {
    size_t count = 0;
    for (const BkXrefLine *line = lines.items; line < lines.items + lines.count; line++) {
        if (strcmp(line->what, group->what) != 0)
            continue;
        if (!count++)
            bk_show_table(&writer->description, group->title,
                          (const char *[]){"In", group->counts_cells ? "Numbers" : "At", "Name",
                                           "Finding", NULL});
        write_line(writer, group, line, g_hash_table_lookup(pages, line->node));
    }
    if (count)
        bk_show_fact(&writer->description, group->title, "%s", bk_words_count(count).text);
}

bool bk_report_write_unused(const BkReport *report, BkDiag *diag) {
    const BkXrefAnswer *answer = bk_xref_unused(report->xref);
    BkReportPage page = {};
    g_auto(BkPageWriter) writer;
    bk_writer_begin(&writer, report, &page, diag);
    bk_html(writer.body, "<p class=\"lead\">%s",
            answer->unused.count
                ? "Nothing that is known of the game uses these. They are leads to check."
                : "Nothing unused was found.");
    if (answer->unresolved.count)
        bk_html(writer.body, " Accesses, jumps and sets that could not be resolved or judged: %s.",
                bk_words_count(answer->unresolved.count).text);
    g_string_append(writer.body, "</p><div class=\"findings\">");
    for (const Group *group = groups; group < groups + G_N_ELEMENTS(groups); group++)
        if (answer->unused.count)
            write_group(&writer, group, answer->unused, report->by_path);
    bk_writer_section(&writer, NULL);
    g_string_append(writer.body, "</div>");
    return bk_writer_save(&writer, &(BkFrame){BK_PAGES_FOLDER "unused.html", "Unused content"});
}
