/* The files that all pages share: styles, scripts, the tree of nodes and the search index. */
#include "base/resources.h"
#include "report/report.h"

#define SOURCE_FOLDER "src/report/assets/"

static bool copy_resources(const BkReport *report, BkDiag *diag) {
    bool ok = true;
    for (const BkResource *resource = bk_resources; resource->name; resource++)
        if (g_str_has_prefix(resource->name, SOURCE_FOLDER))
            ok &= bk_site_put(report->site, resource->name + strlen("src/report/"),
                              bk_data_copy(resource->bytes), diag);
    return ok;
}

static BkData *write_tree(const BkReport *report) {
    GString *script = g_string_new("const NODES = [\n");
    for (guint i = 0; i < report->pages->len; i++) {
        const BkReportPage *page = report->pages->pdata[i];
        const BkReportPage *parent = bk_report_page(report, page->node->parent);
        json_t *node = json_pack("{sssssssI}", "name", page->node->given_name, "stem", page->stem,
                                 "colour", bk_report_colour(report, page->node->kind).text,
                                 "parent", parent ? (json_int_t)parent->index : -1);
        g_autofree char *text = json_dumps(node, JSON_COMPACT);
        json_decref(node);
        g_string_append(g_string_append(script, text), ",\n");
    }
    return bk_data_take_string(g_string_append(script, "];\n"));
}

static BkData *write_index(const BkReport *report) {
    GString *script = g_string_new("const ENTRIES = [\n");
    for (guint i = 0; i < report->pages->len; i++)
        g_string_append(g_string_append(script, ((BkReportPage *)report->pages->pdata[i])->entries),
                        ",\n");
    return bk_data_take_string(g_string_append(script, "];\n"));
}

bool bk_report_write_assets(const BkReport *report, BkDiag *diag) {
    return copy_resources(report, diag) &&
           bk_site_put(report->site, "assets/nodes.js", write_tree(report), diag) &&
           bk_site_put(report->site, "assets/entries.js", write_index(report), diag);
}
