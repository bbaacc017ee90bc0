#include "project/project.h"

#include "files/disk.h"
#include "files/text.h"
#include "project/refresh.h"

struct BkExport {
    const BkNode *node;
    BkExportSink sink;
    void *user;
};

struct BkImport {
    BkProject *project;
    const BkNode *node;
    GHashTable *fresh; /* made if needed */
};

char *bk_node_file_name(const BkNode *node, const char *suffix) {
    return g_strconcat(BK_FILES_FOLDER "/", node->path, suffix, NULL);
}

bool bk_export_file(BkExport *out, const char *suffix, BkFileRole role, BkData *data,
                    BkDiag *diag) {
    g_autoptr(BkData) owned = data;
    g_autofree char *name = bk_node_file_name(out->node, suffix);
    return owned && out->sink(out->user, out->node, name, role, owned, diag);
}

bool bk_node_export(const BkNode *node, BkExportSink sink, void *user, BkDiag *diag) {
    bool ok = !node->kind->export || node->kind->export(node, &(BkExport){node, sink, user}, diag);
    bk_data_rest(node->data);
    return ok;
}

static bool collect(void *table, [[maybe_unused]] const BkNode *node, const char *name,
                    [[maybe_unused]] BkFileRole role, BkData *data, [[maybe_unused]] BkDiag *diag) {
    g_hash_table_insert(table, g_strdup(name), bk_data_ref(data));
    return true;
}

GHashTable *bk_node_export_to_memory(const BkNode *node) {
    GHashTable *files = bk_data_table_new();
    bk_node_export(node, collect, files, NULL);
    return files;
}

const char *bk_import_folder(const BkImport *in) {
    return in->project->folder;
}

const char *bk_import_name(BkImport *in, const char *suffix) {
    g_autofree char *name = bk_node_file_name(in->node, suffix);
    return bk_project_path(in->project, name);
}

static const BkLedgerEntry *entry_for(const BkImport *in, const char *suffix) {
    g_autofree char *name = bk_node_file_name(in->node, suffix);
    return bk_ledger_find(in->project->ledger, name);
}

char *bk_import_base_text(BkImport *in, const char *suffix) {
    const BkLedgerEntry *entry = entry_for(in, suffix);
    return entry ? bk_project_read_base(in->project, entry->hash) : NULL;
}

bool bk_import_touched(BkImport *in, const char *suffix) {
    const BkLedgerEntry *entry = entry_for(in, suffix);
    return entry && entry->state == BK_ENTRY_TOUCHED;
}

BkData *bk_import_data(BkImport *in, const char *suffix, BkDiag *diag) {
    g_autofree char *name = bk_node_file_name(in->node, suffix);
    if (in->project->stand_ins && g_hash_table_contains(in->project->stand_ins, name))
        return bk_data_ref(g_hash_table_lookup(in->project->stand_ins, name));
    const BkLedgerEntry *entry = entry_for(in, suffix);
    bool current = entry && entry->state == BK_ENTRY_UNTOUCHED &&
                   bk_hash_equal(entry->shape, in->project->shape);
    if (current || bk_import_touched(in, suffix))
        return bk_disk_read(bk_import_name(in, suffix), diag);
    if (!in->fresh)
        in->fresh = bk_node_export_to_memory(in->node);
    BkData *data = g_hash_table_lookup(in->fresh, name);
    if (data)
        return bk_data_ref(data);
    bk_error(diag, bk_at(bk_import_name(in, suffix)), "this file is missing; unpack again");
    return NULL;
}

BkData *bk_import_added(BkImport *in, const char *suffix, BkPlace asked, BkDiag *diag) {
    const char *path = bk_import_name(in, suffix);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && bk_path_within(path, in->project->folder))
        return bk_disk_read(path, diag);
    bk_error(diag, asked, "wanted the file %s, found none in the project; put it there", path);
    return NULL;
}

char *bk_import_text(BkImport *in, const char *suffix, BkDiag *diag) {
    g_autoptr(BkData) data = bk_import_data(in, suffix, diag);
    return data ? bk_text_decode(bk_data_span(data), NULL, bk_import_name(in, suffix), diag) : NULL;
}

char *bk_node_read_text(BkProject *project, const BkNode *node, const char *suffix, BkDiag *diag) {
    BkImport in = {project, node, NULL};
    char *text = bk_import_text(&in, suffix, diag);
    g_clear_pointer(&in.fresh, g_hash_table_unref);
    return text;
}

bool bk_node_import(BkProject *project, BkNode *node, BkDiag *diag) {
    const BkKind *kind = node->kind;
    if (node->imported || !kind->import)
        return true;
    BkImport in = {project, node, NULL};
    node->imported = kind->import(node, &in, diag);
    g_clear_pointer(&in.fresh, g_hash_table_unref);
    node->edited = node->imported && !kind->equal(node->model, node->imported);
    node->broken |= !node->imported;
    if (node->edited && !node->touched)
        node->broken = !bk_error(diag, bk_at(node->path),
                                 "its untouched files do not read back as what was exported; this "
                                 "is a fault in bunkai, please report it");
    return !node->broken;
}
