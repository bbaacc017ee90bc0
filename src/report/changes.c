/* The page of differences from another revision, which counts as the old one. */
#include "report/report.h"

BkDiffResult *bk_report_compare(const BkReportOptions *options, BkDiag *diag) {
    g_autofree char *profile = g_build_filename(options->project.folder, BK_PROFILE_FILE, NULL);
    BkDiffOptions diff = {{{options->against, .work = options->project.work},
                           bk_is_project(options->against) ? NULL : profile},
                          {options->project},
                          .full = true};
    /* That another revision has other hashes is worth no warning. */
    g_autoptr(BkDiag) messages = bk_diag_new();
    BkDiffResult *result = bk_diff_revisions(&diff, messages);
    if (!result)
        bk_diag_drain(messages, diag);
    return result;
}

static void write_place(GString *out, BkDiffPlace place) {
    g_string_append(out, place.node);
    if (place.address >= 0)
        g_string_append_printf(out, " 0x%04" PRIX64, place.address);
}

static void write_line(GString *out, const BkDiffLine *line, const BkReportPage *page) {
    if (line->sign == '.') {
        g_string_append(out, "<hr>");
        return;
    }
    const char *tag = line->sign == '+' ? "ins" : line->sign == '-' ? "del" : "span";
    g_string_append_printf(out, "<div class=\"%s\"><a", tag);
    /* Other lines have the address of the other revision. */
    if (page && line->sign == '+' && line->address >= 0)
        g_string_append_printf(out, " href=\"%s.html#x%04" PRIX64 "\"", page->stem, line->address);
    g_string_append_c(out, '>');
    if (line->address >= 0)
        bk_append_hex(out, (uint64_t)line->address, 4);
    bk_html(out, "</a><code><%s>%s</%s></code></div>\n", tag, line->text, tag);
}

static void write_difference(const BkReport *report, const BkDifference *item, GString *out) {
    const BkReportPage *page =
        item->now.node ? g_hash_table_lookup(report->by_path, item->now.node) : NULL;
    BkDiffPlace place = item->now.node ? item->now : item->old;
    g_autoptr(GString) name = g_string_new(NULL), where = g_string_new(NULL);
    g_autoptr(GString) lines = g_string_new(NULL);
    bk_writer_link(report, name,
                   &(BkShownCell){*place.name ? place.name : place.node, page ? page->node : NULL,
                                  place.address});
    if (place.address >= 0)
        write_place(g_string_append(where, "at "), place);
    if (item->old.node && item->now.node && item->old.address != item->now.address)
        g_string_append_printf(where, ", was at 0x%04" PRIX64, item->old.address);
    BkChunks chunks = {lines, .per_chunk = 250};
    for (size_t i = 0; i < item->line_count; i++) {
        bk_chunks_row(&chunks);
        write_line(lines, &item->lines[i], page);
    }
    bk_chunks_end(&chunks);
    bk_html_template(out, "difference",
                     (BkSlot[]){{"change", bk_change_name(item->change)},
                                {"what", item->what},
                                {"name", .html = name},
                                {"where", where->str},
                                {"lines", .html = lines},
                                {}});
}

bool bk_report_write_changes(const BkReport *report, BkDiag *diag) {
    const BkDiffResult *result = report->differences;
    const size_t *routines = result->routines;
    g_autofree char *path = bk_path_resolve(report->options->against);
    g_autofree char *other = g_filename_display_basename(path);
    g_autofree char *heading = g_strconcat("Differences from ", other, NULL);
    BkReportPage page = {};
    g_auto(BkPageWriter) writer;
    BkDescription *out = &writer.description;
    bk_writer_begin(&writer, report, &page, diag);
    if (routines[BK_SAME] || routines[BK_CHANGED] || routines[BK_ADDED] || routines[BK_REMOVED]) {
        bk_show_fact(out, "Routines the same", "%zu, of which %zu moved", routines[BK_SAME],
                     result->moved);
        bk_show_fact(out, "Changed", "%zu", routines[BK_CHANGED]);
        bk_show_fact(out, "Added", "%zu", routines[BK_ADDED]);
        bk_show_fact(out, "Removed", "%zu", routines[BK_REMOVED]);
    }
    bk_html(writer.body, "<p class=\"lead\">%s</p>",
            result->count ? "Lines with + are only in this game, and those with − only in the "
                            "other. Lines with neither are in both, and have the other's address."
                          : "Nothing differs, apart from any addresses that merely moved.");
    for (size_t i = 0; i < result->count; i++)
        write_difference(report, &result->items[i], writer.body);
    return bk_writer_save(&writer, &(BkFrame){BK_PAGES_FOLDER "changes.html", heading});
}
