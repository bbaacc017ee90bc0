/* The start page: progress, a map of each file, and the pictures. */
#include "report/report.h"

enum { MOST_THUMBNAILS = 24, MOST_PARTS_NAMED = 10 };

static void write_meter(GString *out, const char *name, uint64_t part, uint64_t whole,
                        const char *unit) {
    g_autofree char *detail = whole ? g_strdup_printf("%s of %s %s", bk_words_count(part).text,
                                                      bk_words_count(whole).text, unit)
                                    : g_strdup_printf("no %s", unit);
    bk_html_template(out, "meter",
                     (BkSlot[]){{"name", name},
                                {"share", whole ? bk_words_share(part, whole).text : "–"},
                                {"width", whole ? bk_words_share(part, whole).text : "0"},
                                {"detail", detail},
                                {}});
}

static uint64_t count_addresses(const BkReport *report) {
    uint64_t count = 0;
    for (guint i = 0; i < report->xref->referrers->len; i++) {
        const BkReferrer *referrer = bk_xref_referrer(report->xref, i);
        for (guint j = 0; referrer->node->kind->doubts && j < referrer->links->len; j++)
            count += g_array_index(referrer->links, BkLink, j).way <= BK_WAY_TABLE;
    }
    return count;
}

static void write_progress(const BkReport *report, GString *out) {
    BkProjectState *state = bk_project_state(report->project);
    const BkProgress *done = &state->progress;
    uint64_t labels = 0, commented = 0, addresses = count_addresses(report);
    for (guint i = 0; i < report->pages->len; i++) {
        labels += ((const BkReportPage *)report->pages->pdata[i])->labels;
        commented += ((const BkReportPage *)report->pages->pdata[i])->commented_labels;
    }
    write_meter(out, "Identified", done->bytes - done->raw_bytes, done->bytes, "bytes");
    write_meter(out, "Named", done->named_labels, done->labels, "labels");
    write_meter(out, "Commented", commented, labels, "labels");
    write_meter(out, "Translated", done->translated_strings, done->strings, "strings");
    if (done->numbers)
        write_meter(out, "Position-independent", done->settled_numbers, done->numbers,
                    "doubtful numbers");
    else
        write_meter(out, "Position-independent", addresses,
                    addresses + state->possible_address_count, "addresses");
    bk_project_state_free(state);
}

static void write_legend(const BkReport *report, GString *out) {
    for (guint i = 0; i <= report->kinds->len; i++) {
        const BkKind *kind = i < report->kinds->len ? report->kinds->pdata[i] : &bk_kind_raw;
        bk_html(out, "<li class=\"%s\">%s", bk_report_colour(report, kind).text, kind->name);
    }
}

static void write_file(const BkReport *report, const BkReportPage *page, GString *out) {
    const BkNode *node = page->node;
    g_autoptr(GString) bar = g_string_new(NULL), parts = g_string_new(NULL);
    bk_report_map(report, node, BK_PAGES_FOLDER, bar);
    guint named = 0;
    for (guint i = 0; i < node->children->len && named < MOST_PARTS_NAMED; i++) {
        const BkNode *child = bk_node_child(node, i);
        if (child->taken_by || (child->is_part && !child->options))
            continue;
        bk_html(parts, "<a class=\"%s\" href=\"" BK_PAGES_FOLDER "%s.html\">%s</a>",
                bk_report_colour(report, child->kind).text, bk_report_page(report, child)->stem,
                child->given_name);
        named++;
    }
    if (named == MOST_PARTS_NAMED && node->children->len > named)
        bk_html(parts, "<span>and %s more</span>",
                bk_words_count(node->children->len - named).text);
    bk_html_template(out, "file",
                     (BkSlot[]){{"stem", page->stem},
                                {"name", node->given_name},
                                {"size", bk_words_size(bk_node_size(node)).text},
                                {"bar", .html = bar},
                                {"parts", .html = parts},
                                {}});
}

/* What is understood comes first. */
static void write_files(const BkReport *report, GString *out) {
    BkChunks chunks = {out, .per_chunk = 100};
    for (int pass = 0; pass < 2; pass++) {
        for (guint i = 0; i < report->pages->len; i++) {
            const BkReportPage *page = report->pages->pdata[i];
            if (page->node->parent->parent || (page->node->kind == &bk_kind_raw) != pass)
                continue;
            bk_chunks_row(&chunks);
            write_file(report, page, out);
        }
    }
    bk_chunks_end(&chunks);
}

static void write_gallery(const BkReport *report, GString *out) {
    for (guint i = 0, shown = 0; i < report->pages->len && shown < MOST_THUMBNAILS; i++) {
        const BkReportPage *page = report->pages->pdata[i];
        shown += page->thumbnail != NULL;
        if (page->thumbnail)
            bk_html_template(out, "thumbnail",
                             (BkSlot[]){{"stem", page->stem},
                                        {"file", page->thumbnail},
                                        {"name", page->node->given_name},
                                        {}});
    }
}

bool bk_report_write_overview(const BkReport *report, BkDiag *diag) {
    g_autoptr(GString) progress = g_string_new(NULL), legend = g_string_new(NULL);
    g_autoptr(GString) files = g_string_new(NULL), gallery = g_string_new(NULL);
    write_progress(report, progress);
    write_legend(report, legend);
    write_files(report, files);
    write_gallery(report, gallery);
    BkReportPage page = {};
    g_auto(BkPageWriter) writer;
    bk_writer_begin(&writer, report, &page, diag);
    bk_html_template(writer.body, "overview",
                     (BkSlot[]){{"progress", .html = progress},
                                {"gallery", .html = gallery},
                                {"legend", .html = legend},
                                {"files", .html = files},
                                {}});
    return bk_writer_save(&writer, &(BkFrame){"index.html", report->title});
}
