#include "project/inputs.h"

#include "files/disk.h"
#include "project/catalogue.h"

GPtrArray *bk_inputs_new(void) {
    return g_ptr_array_new_null_terminated(1, g_free, TRUE);
}

void bk_inputs_add(GPtrArray *inputs, const char *path) {
    g_ptr_array_add(inputs, g_strdup(path));
}

void bk_inputs_add_game(GPtrArray *inputs, const BkGame *game) {
    bk_inputs_add(inputs, game->path);
    if (game->parent_path)
        bk_inputs_add(inputs, game->parent_path);
}

void bk_inputs_add_project(GPtrArray *inputs, BkProject *project) {
    static const char *const own_files[] = {BK_FILES_FOLDER, BK_STATE_FOLDER, BK_SETTINGS_FILE,
                                            BK_NOTES_FILE, BK_EVIDENCE_FILE};
    for (size_t i = 0; i < G_N_ELEMENTS(own_files); i++)
        bk_inputs_add(inputs, bk_project_path(project, own_files[i]));
    GHashTableIter files;
    g_hash_table_iter_init(&files, project->profile->files);
    for (void *name; g_hash_table_iter_next(&files, &name, NULL);)
        bk_inputs_add(inputs, bk_project_path(project, name));
    g_autoptr(GPtrArray) catalogues = bk_catalogue_find(project->folder);
    for (guint i = 0; i < catalogues->len; i++)
        bk_inputs_add(inputs, bk_project_path(project, catalogues->pdata[i]));
    bk_inputs_add_game(inputs, project->game);
}

static bool check_apart(const char *output, const char *what, const char *path, BkDiag *diag) {
    return !path || !bk_paths_overlap(output, path) ||
           bk_error(diag, bk_at(output),
                    "the output may not overlap the %s, %s; choose a folder of its own", what,
                    path);
}

bool bk_project_check_apart(const BkProject *project, const char *output, BkDiag *diag) {
    return check_apart(output, "project", project->folder, diag) &&
           check_apart(output, "original", project->game->path, diag) &&
           check_apart(output, "original", project->game->parent_path, diag);
}
