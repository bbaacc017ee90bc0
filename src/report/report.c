/* Opening a project for the report, and giving each node a page. */
#include "report/report.h"

#include "base/order.h"
#include "files/names.h"
#include "files/stage.h"
#include "project/inputs.h"

enum { LONGEST_STEM = 60, KIND_COLOURS = 10 };

const BkReportPage *bk_report_page(const BkReport *report, const BkNode *node) {
    const BkReportPage *page = NULL;
    while (node && !(page = g_hash_table_lookup(report->page_of, node)))
        node = node->taken_by ? node->taken_by : node->parent;
    return page;
}

BkWords bk_report_colour(const BkReport *report, const BkKind *kind) {
    BkWords name = {"unknown"};
    guint index;
    if (g_ptr_array_find(report->kinds, kind, &index))
        g_snprintf(name.text, sizeof name.text, "hue%u", index % KIND_COLOURS);
    return name;
}

/* A stem depends on the path alone unless two collide, so links to a report outlive it. */
static char *claim_stem(GHashTable *taken, const char *path) {
    GString *stem = g_string_new(NULL);
    for (const char *at = path; *at && stem->len < LONGEST_STEM; at++)
        if (g_ascii_isalnum(*at) || *at == '_')
            g_string_append_c(stem, g_ascii_tolower(*at));
        else if (stem->len && stem->str[stem->len - 1] != '-')
            g_string_append_c(stem, '-');
    g_autofree char *safe = bk_name_make_safe(stem->str);
    bool is_vague = strcmp(safe, stem->str) != 0 || stem->len == LONGEST_STEM || !stem->len ||
                    !g_str_is_ascii(path);
    for (; is_vague || g_hash_table_contains(taken, stem->str); is_vague = false)
        g_string_append_printf(stem, "_%.6s", bk_span_hash(bk_span_of_text(path)).hex);
    g_hash_table_add(taken, stem->str);
    return g_string_free(stem, FALSE);
}

static void free_page(void *item) {
    BkReportPage *page = item;
    g_free(page->stem);
    g_free(page->thumbnail);
    g_free(page->entries);
    g_free(page);
}

static void plan_pages(BkReport *report) {
    g_autoptr(GPtrArray) nodes = bk_tree_list(report->project->tree);
    g_autoptr(GHashTable) stems = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(stems, (char *)"unused");
    g_hash_table_add(stems, (char *)"changes");
    for (guint i = 0; i < nodes->len; i++) {
        BkNode *node = nodes->pdata[i];
        BkReportPage *page = g_new(BkReportPage, 1);
        *page = (BkReportPage){node, claim_stem(stems, node->path), i};
        g_ptr_array_add(report->pages, page);
        g_hash_table_insert(report->page_of, node, page);
        g_hash_table_insert(report->by_path, node->path, page);
        /* Only to mark it as edited: a file that cannot be read need not stop a report. */
        if (node->touched)
            bk_node_import(report->project, node, NULL);
    }
}

typedef struct Share {
    const BkKind *kind;
    uint64_t size;
} Share;

static int compare_shares(const void *a, const void *b) {
    uint64_t left = ((const Share *)a)->size, right = ((const Share *)b)->size;
    return BK_ORDER(right, left);
}

/* The kinds with the most bytes get the calmest colours. */
static void rank_kinds(BkReport *report) {
    g_autoptr(GArray) shares = g_array_new(FALSE, FALSE, sizeof(Share));
    for (const BkKind *const *kind = bk_kinds; *kind; kind++) {
        Share share = {*kind, 0};
        for (guint i = 0; i < report->pages->len; i++) {
            const BkNode *node = ((const BkReportPage *)report->pages->pdata[i])->node;
            share.size += node->kind == *kind && !node->children->len ? bk_node_size(node) : 0;
        }
        if (share.size && *kind != &bk_kind_raw)
            g_array_append_val(shares, share);
    }
    g_array_sort(shares, compare_shares);
    for (guint i = 0; i < shares->len; i++)
        g_ptr_array_add(report->kinds, (void *)g_array_index(shares, Share, i).kind);
}

static bool compare(BkReport *report, BkDiag *diag) {
    const BkReportOptions *options = report->options;
    if (!options->against || !bk_is_project(options->project.folder))
        return true;
    if (bk_paths_overlap(options->output, options->against))
        return bk_error(diag, bk_at(options->output),
                        "the output may not overlap the other revision, %s; choose a folder of "
                        "its own",
                        options->against);
    report->differences = bk_report_compare(options, diag);
    return report->differences != NULL;
}

static char *title_of(const BkProject *project) {
    g_autofree char *game = bk_path_resolve(project->game->path);
    const char *title = bk_yaml_text(project->profile->root, "title", NULL);
    return title ? g_strdup(title) : g_filename_display_basename(game);
}

static bool open_project(BkReport *report, BkDiag *diag) {
    const BkReportOptions *options = report->options;
    g_autoptr(BkProject) project = bk_project_open(&options->project, diag);
    if (!project || !bk_project_check_apart(project, options->output, diag) ||
        !bk_project_harvest(project, diag))
        return false;
    report->project = project;
    report->xref = bk_xref_new(g_steal_pointer(&project), &(BkXrefOptions){options->project}, diag);
    if (!report->xref || !bk_project_find_edits(report->project, options->project.language, diag))
        return false;
    report->title = title_of(report->project);
    report->references = bk_references_new(report->xref);
    plan_pages(report);
    rank_kinds(report);
    return true;
}

static bool write_page(void *user, size_t index, BkDiag *diag) {
    const BkReport *report = user;
    return index == 0 ? bk_report_write_unused(report, diag)
                      : bk_report_write_node(report, report->pages->pdata[index - 1], diag);
}

static void close_report(BkReport *report) {
    bk_site_free(report->site);
    g_ptr_array_unref(report->pages);
    g_hash_table_unref(report->page_of);
    g_hash_table_unref(report->by_path);
    g_ptr_array_unref(report->kinds);
    bk_diff_result_free(report->differences);
    bk_references_free(report->references);
    bk_xref_free(report->xref);
    g_free(report->title);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BkReport, close_report)

bool bk_report(const BkReportOptions *options, BkReportSummary *summary, BkDiag *diag) {
    if (!options->output || !*options->output)
        return bk_error(diag, bk_at(NULL), "wanted a folder for the report, found no name");
    g_auto(BkReport) report = {options,
                               .site = bk_site_new(options->output, options->force),
                               .pages = g_ptr_array_new_with_free_func(free_page),
                               .page_of = g_hash_table_new(NULL, NULL),
                               .by_path = g_hash_table_new(g_str_hash, g_str_equal),
                               .kinds = g_ptr_array_new()};
    return compare(&report, diag) && open_project(&report, diag) &&
           (!report.differences || bk_report_write_changes(&report, diag)) &&
           bk_parallel_for(&report.project->work, "writing", report.pages->len + 1, write_page,
                           &report, diag) &&
           bk_report_write_assets(&report, diag) && bk_report_write_overview(&report, diag) &&
           bk_site_commit(report.site, summary, diag);
}
