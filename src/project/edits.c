/* Finding out what the user has changed since the last unpack. */
#include "base/number.h"
#include "files/png.h"
#include "project/catalogue.h"

static bool belongs_to_node(const BkLedgerEntry *entry) {
    return entry->role != BK_FILE_PROFILE && entry->role != BK_FILE_CATALOGUE;
}

static bool survey_file(void *user, size_t index, BkDiag *diag) {
    BkProject *project = user;
    BkLedgerEntry *entry = project->ledger->entries->pdata[index];
    if (!belongs_to_node(entry))
        return true;
    const char *path = bk_project_path(project, entry->name);
    entry->state = BK_ENTRY_MISSING;
    if (!bk_path_exists(path))
        return true;
    BkHash hash;
    if (!bk_stamps_hash(project->stamps, path, &hash, diag))
        return false;
    if (!bk_hash_equal(hash, entry->hash) && bk_role_is_text(entry->role)) {
        g_autoptr(BkData) data = bk_disk_read(path, diag);
        if (!data)
            return false;
        hash = bk_ledger_hash(data, entry->role);
    }
    entry->state = bk_hash_equal(hash, entry->hash) ? BK_ENTRY_UNTOUCHED : BK_ENTRY_TOUCHED;
    return true;
}

static bool report_orphan(BkProject *project, const BkLedgerEntry *entry, BkDiag *diag) {
    return bk_error(diag, bk_at(bk_project_path(project, entry->name)),
                    "this was edited, but the profile no longer has a %s node '%s'; carry the edit "
                    "over to the new files and delete this one, or restore the profile",
                    entry->kind, entry->node);
}

/* An edit made under another profile means something else now, unless its file would be the same.
 */
static bool check_shape(BkProject *project, const BkNode *node, const BkLedgerEntry *entry,
                        BkDiag *diag) {
    const char *path = bk_project_path(project, entry->name);
    g_autofree char *fresh_path = g_strconcat(path, BK_FRESH_SUFFIX, NULL);
    bool unresolved = *entry->offered.hex && bk_path_exists(fresh_path);
    if (bk_hash_equal(entry->shape, project->shape)) {
        if (unresolved)
            bk_warn(diag, bk_at(fresh_path), "take what you need from this, then delete it");
        return true;
    }
    g_autoptr(GHashTable) files = bk_node_export_to_memory(node);
    BkData *fresh = g_hash_table_lookup(files, entry->name);
    if (!fresh)
        return report_orphan(project, entry, diag);
    BkHash hash = bk_data_hash(fresh);
    if (bk_hash_equal(hash, entry->hash) || (!unresolved && bk_hash_equal(hash, entry->offered)))
        return true;
    if (unresolved)
        return bk_error(diag, bk_at(path),
                        "this was edited under another profile or original; bring it in line with "
                        "%s, then delete that",
                        fresh_path);
    return bk_error(diag, bk_at(path),
                    "this was edited, and the profile has changed since; run 'bunkai unpack %s' to "
                    "bring the two together",
                    project->folder);
}

/* A picture that an editor only saved again is unchanged. */
static bool view_looks_alike(BkProject *project, const BkLedgerEntry *entry) {
    const BkNode *node = bk_tree_open_path(project->tree, entry->node, NULL);
    g_autoptr(BkPicture) saved = bk_png_read(bk_project_path(project, entry->name), NULL);
    g_autoptr(GHashTable) files = node && saved ? bk_node_export_to_memory(node) : NULL;
    BkData *file = files ? g_hash_table_lookup(files, entry->name) : NULL;
    g_autoptr(BkPicture) fresh = file ? bk_png_decode(bk_data_span(file), NULL, NULL) : NULL;
    return fresh && bk_picture_shows(saved, fresh);
}

static bool touch_node(BkProject *project, const BkLedgerEntry *entry, BkDiag *diag) {
    if (entry->role == BK_FILE_VIEW)
        return view_looks_alike(project, entry) ||
               bk_error(diag, bk_at(bk_project_path(project, entry->name)),
                        "this is only a view, and changes to it cannot be built; move it away and "
                        "edit the node's other files");
    size_t errors = bk_diag_errors(diag);
    BkNode *node = bk_tree_open_path(project->tree, entry->node, diag);
    if (!node && bk_diag_errors(diag) > errors)
        return false;
    if (!node || bk_node_is_absorbed(node) || strcmp(node->kind->name, entry->kind) != 0)
        return report_orphan(project, entry, diag);
    if (!node->kind->import)
        return bk_error(diag, bk_at(bk_project_path(project, entry->name)),
                        "bunkai can read a %s but not write one; undo the edit", entry->kind);
    node->touched = true;
    node->broken |= !check_shape(project, node, entry, diag);
    return !node->broken;
}

bool bk_project_find_edits(BkProject *project, const char *language, BkDiag *diag) {
    const GPtrArray *entries = project->ledger->entries;
    bool ok =
        bk_parallel_for(&project->work, "comparing", entries->len, survey_file, project, diag);
    const BkLedgerEntry *missing = NULL;
    size_t missing_count = 0;
    for (guint i = 0; i < entries->len; i++) {
        const BkLedgerEntry *entry = entries->pdata[i];
        if (entry->state == BK_ENTRY_TOUCHED)
            ok &= touch_node(project, entry, diag);
        else if (entry->state == BK_ENTRY_MISSING && entry->role != BK_FILE_VIEW &&
                 !missing_count++)
            missing = entry;
    }
    if (missing)
        bk_warn(diag, bk_at(bk_project_path(project, missing->name)),
                "this is missing (%zu file%s in all), so the original is used; unpack again to "
                "restore it",
                missing_count, bk_plural(missing_count));
    return bk_catalogue_apply(project, language, diag) && ok;
}
