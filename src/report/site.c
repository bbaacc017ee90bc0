#include "report/site.h"

#include "base/lines.h"
#include "files/disk.h"
#include "files/names.h"
#include "files/stage.h"

/* A line for each file: its hash, a space and its name. */
#define LIST_FILE ".bunkai-report"

enum { NAME_AT = sizeof(BkHash) };

struct BkSite {
    const char *folder;
    bool force;
    BkStage *stage;
    GHashTable *earlier; /* the lines of LIST_FILE */
    GMutex lock;         /* guards the rest */
    GHashTable *current; /* name -> line */
    BkReportSummary summary;
};

BkSite *bk_site_new(const char *folder, bool force) {
    BkSite *site = g_new(BkSite, 1);
    *site = (BkSite){folder, force, bk_stage_new(folder),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     .current = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free)};
    g_mutex_init(&site->lock);
    g_autofree char *path = g_build_filename(folder, LIST_FILE, NULL), *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    g_autofree char **lines = bk_split_lines(text ? text : "");
    for (char **line = lines; *line; line++)
        if (strlen(g_strchomp(*line)) > NAME_AT && bk_name_is_contained(*line + NAME_AT))
            g_hash_table_add(site->earlier, g_strdup(*line));
    return site;
}

void bk_site_free(BkSite *site) {
    if (!site)
        return;
    bk_stage_free(site->stage);
    g_hash_table_unref(site->earlier);
    g_hash_table_unref(site->current);
    g_mutex_clear(&site->lock);
    g_free(site);
}

static char *line_for(const char *name, const BkData *data) {
    return g_strconcat(bk_data_hash(data).hex, " ", name, NULL);
}

/* Owned: the line for what is there now, or NULL if that is no file. */
static char *line_on_disk(const BkSite *site, const char *name) {
    g_autofree char *path = g_build_filename(site->folder, name, NULL);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return NULL;
    g_autoptr(BkData) data = bk_disk_read(path, NULL);
    return data ? line_for(name, data) : g_strdup("unreadable");
}

bool bk_site_put(BkSite *site, const char *name, BkData *data, BkDiag *diag) {
    g_autoptr(BkData) owned = data;
    g_autofree char *present = line_on_disk(site, name);
    char *line = line_for(name, owned);
    g_mutex_lock(&site->lock);
    g_hash_table_insert(site->current, line + NAME_AT, line);
    site->summary.pages += g_str_has_suffix(name, ".html") != 0;
    site->summary.files++;
    site->summary.bytes += bk_data_size(owned);
    g_mutex_unlock(&site->lock);
    if (g_strcmp0(present, line) == 0)
        return true;
    if (!present || site->force || g_hash_table_contains(site->earlier, present))
        return bk_stage_put(site->stage, name, owned, BK_REPRODUCIBLE, diag);
    g_autofree char *path = g_build_filename(site->folder, name, NULL);
    return bk_error(diag, bk_at(path),
                    "no report wrote this file, or it was changed since; move it away, or add "
                    "--force to replace it");
}

/* Takes the list, but not its lines. */
static bool put_list(BkStage *stage, GList *lines, BkDiag *diag) {
    g_autoptr(GList) sorted = g_list_sort(lines, (GCompareFunc)strcmp);
    GString *text = g_string_new(NULL);
    for (const GList *line = sorted; line; line = line->next)
        g_string_append_c(g_string_append(text, line->data), '\n');
    g_autoptr(BkData) data = bk_data_take_string(text);
    return bk_stage_put(stage, LIST_FILE, data, BK_REPRODUCIBLE, diag);
}

/* Done before the renames, so that a report that is killed among them can be run again. */
static bool list_old_and_new(const BkSite *site, BkDiag *diag) {
    g_autoptr(BkStage) stage = bk_stage_new(site->folder);
    GList *lines =
        g_list_concat(g_hash_table_get_keys(site->earlier), g_hash_table_get_values(site->current));
    return put_list(stage, lines, diag) && bk_stage_commit(stage, diag);
}

bool bk_site_commit(BkSite *site, BkReportSummary *summary, BkDiag *diag) {
    g_autoptr(GList) earlier = g_hash_table_get_keys(site->earlier);
    for (const GList *line = earlier; line; line = line->next) {
        const char *name = (const char *)line->data + NAME_AT;
        g_autofree char *stale =
            g_hash_table_contains(site->current, name) ? NULL : line_on_disk(site, name);
        if (g_strcmp0(stale, line->data) == 0)
            bk_stage_remove(site->stage, name);
    }
    if (summary)
        *summary = site->summary;
    return list_old_and_new(site, diag) &&
           put_list(site->stage, g_hash_table_get_values(site->current), diag) &&
           bk_stage_commit(site->stage, diag);
}
