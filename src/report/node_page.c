/* The page of a node: what every node has, around what its kind describes. */
#include "base/order.h"
#include "project/catalogue.h"
#include "report/report.h"

/* A node with a listing has up to three pages. */
typedef enum Tab { TAB_MAIN, TAB_INDEX, TAB_TEXT, TAB_COUNT } Tab;

static const char *const tab_names[TAB_COUNT] = {"Listing", "Index", "Text"};
static const char *const tab_endings[TAB_COUNT] = {".html", ".index.html", ".text.html"};

static void write_trail(const BkReport *report, const BkNode *node, GString *out) {
    if (!node->parent)
        return;
    write_trail(report, node->parent, out);
    bk_writer_link(report, out, &(BkShownCell){node->given_name, node, -1});
}

static char *addresses_of(const BkNode *node) {
    const BkRanges *extents = node->extents;
    if (!node->is_part || !extents->len || bk_ranges_at(extents, 0).first + node->load < 0)
        return g_strdup("");
    return g_strdup_printf("0x%04" PRIX64 "..0x%04" PRIX64,
                           bk_ranges_at(extents, 0).first + node->load,
                           bk_ranges_at(extents, extents->len - 1).last + node->load);
}

static void show_place(const BkNode *node, BkDescription *out) {
    enum { MOST_NAMED = 8 };
    g_autofree char *addresses = addresses_of(node);
    if (*addresses)
        bk_show_fact(out, "At", "%s", addresses);
    bk_show_fact(out, "Size", "%s", bk_words_size(bk_node_size(node)).text);
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < MIN(node->taken->len, MOST_NAMED); i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "",
                               ((const BkNode *)node->taken->pdata[i])->given_name);
    if (names->len)
        bk_show_fact(out, node->file || node->parent->parent ? "With" : "From", "%s%s", names->str,
                     node->taken->len > MOST_NAMED ? " and more" : "");
}

static void show_children(const BkNode *node, BkDescription *out) {
    bk_show_table(out, "Contents", (const char *[]){"Name", "Kind", "At", "Bytes", NULL});
    for (guint i = 0; i < node->children->len; i++) {
        const BkNode *child = bk_node_child(node, i);
        if (child->taken_by)
            continue;
        g_autofree char *addresses = addresses_of(child);
        bk_show_link(out, child->given_name, child, -1);
        bk_show_cell(out, "%s", child->kind->name);
        bk_show_cell(out, "%s", addresses);
        bk_show_cell(out, "%" PRIu64, bk_node_size(child));
    }
}

static int compare_landmarks(const void *a, const void *b) {
    int64_t left = ((const BkLandmark *)a)->address, right = ((const BkLandmark *)b)->address;
    return BK_ORDER(left, right);
}

static void show_landmarks(BkPageWriter *writer) {
    BkDescription *out = &writer->description;
    g_array_sort(writer->landmarks, compare_landmarks);
    g_string_append(writer->body, "<div class=\"landmarks\">");
    bk_show_table(out, NULL, (const char *[]){"Address", "Name", "Comment", NULL});
    for (guint i = 0; i < writer->landmarks->len; i++) {
        const BkLandmark *landmark = &g_array_index(writer->landmarks, BkLandmark, i);
        bk_show_cell(out, "0x%04" PRIX64, landmark->address);
        bk_show_link(out, landmark->name, writer->page->node, landmark->address);
        bk_writer_raw_cell(writer);
        bk_html_text(writer->body, landmark->comment);
    }
    bk_writer_section(writer, NULL);
    g_string_append(writer->body, "</div>\n");
}

static void write_tabs(const char *stem, const bool *present, Tab current, GString *out) {
    if (!present[TAB_INDEX] && !present[TAB_TEXT])
        return;
    g_string_append(out, "<nav class=\"tabs\">");
    for (Tab tab = 0; tab < TAB_COUNT; tab++)
        if (present[tab])
            bk_html(out, "<a href=\"%s%s\"%s>%s</a>", stem, tab_endings[tab],
                    tab == current ? " aria-current=page" : "", tab_names[tab]);
    g_string_append(out, "</nav>");
}

static bool save(BkPageWriter *writer, const bool *present, Tab tab) {
    const BkNode *node = writer->page->node;
    g_autofree char *file =
        g_strconcat(BK_PAGES_FOLDER, writer->page->stem, tab_endings[tab], NULL);
    g_autoptr(GString) trail = g_string_new(NULL), badges = g_string_new(NULL);
    g_autoptr(GString) tabs = g_string_new(NULL);
    write_trail(writer->report, node->parent, trail);
    write_tabs(writer->page->stem, present, tab, tabs);
    bk_html(badges, "<span class=\"kind %s\">%s</span>",
            bk_report_colour(writer->report, node->kind).text, node->kind->name);
    if ((node->edited || node->broken) && !node->translations)
        g_string_append(badges, "<span class=\"edited\">edited since; this is the original</span>");
    return bk_writer_save(writer, &(BkFrame){file, node->given_name, trail, badges, tabs});
}

static bool describe(BkPageWriter *writer, guint strings) {
    const BkNode *node = writer->page->node;
    BkDescription *out = &writer->description;
    show_place(node, out);
    if (node->children->len)
        bk_report_map(writer->report, node, "", writer->body);
    if (node->kind->describe && !node->kind->describe(node, out, writer->diag))
        return false;
    if (!node->kind->describe && !node->children->len && !strings)
        bk_show_bytes(out, node->data, node->at.first + node->load);
    if (node->children->len && !writer->links_children)
        show_children(node, out);
    if (strings)
        bk_show_fact(out, "Translated", "%u of %u",
                     node->translations ? g_hash_table_size(node->translations) : 0, strings);
    return true;
}

static bool write_pages(BkPageWriter *writer) {
    g_autoptr(BkPo) strings = bk_po_new();
    bk_catalogue_collect(writer->page->node, strings);
    guint count = strings->entries->len;
    if (!describe(writer, count))
        return false;
    const GArray *landmarks = writer->landmarks;
    bool present[TAB_COUNT] = {true, landmarks && landmarks->len, landmarks && count}, ok = true;
    for (Tab tab = 0; tab < TAB_COUNT; tab++) {
        if (count && tab == (present[TAB_TEXT] ? TAB_TEXT : TAB_MAIN))
            bk_report_strings(writer, strings, tab_endings[tab]);
        if (present[tab] && tab == TAB_INDEX)
            show_landmarks(writer);
        ok &= !present[tab] || save(writer, present, tab);
    }
    return ok;
}

bool bk_report_write_node(const BkReport *report, BkReportPage *page, BkDiag *diag) {
    g_autoptr(BkDiag) own = bk_diag_new();
    g_auto(BkPageWriter) writer;
    bk_writer_begin(&writer, report, page, own);
    bool ok = write_pages(&writer) && !bk_diag_errors(own);
    page->entries = json_dumps(writer.entries, JSON_COMPACT);
    bk_data_rest(page->node->data);
    bk_diag_drain(own, diag);
    return ok;
}
