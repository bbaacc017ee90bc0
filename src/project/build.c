#include "project/build.h"

#include "project/inputs.h"
#include "project/output.h"
#include "project/patches.h"

#define CACHE_FOLDER BK_STATE_FOLDER "/cache"

static bool patch_spares(const char *game, const char *patch, BkDiag *diag) {
    return !game || !patch || !bk_path_within(patch, game) ||
           bk_error(diag, bk_at(patch),
                    "the patch may not lie in the original, %s; put it elsewhere", game);
}

static bool check_destination(const BkProject *project, const BkBuildOptions *options,
                              BkDiag *diag) {
    return (!options->output || bk_project_check_apart(project, options->output, diag)) &&
           patch_spares(project->game->path, options->patch, diag) &&
           patch_spares(project->game->parent_path, options->patch, diag);
}

static bool write_results(BkProject *project, const BkBuildOptions *options, BkDiag *diag) {
    g_autofree char *patch_folder = options->patch ? g_path_get_dirname(options->patch) : NULL;
    g_autoptr(BkStage) game = bk_stage_new(options->output);
    g_autoptr(BkStage) patches = bk_stage_new(patch_folder);
    return (!options->output || bk_output_stage_game(project, game, options, diag)) &&
           (!options->patch || bk_output_stage_patches(project, patches, options->patch, diag)) &&
           bk_stage_commit(game, diag) && bk_stage_commit(patches, diag);
}

bool bk_project_build(BkProject *project, const BkProjectOptions *options, BkDiag *diag) {
    bool ok = bk_project_find_edits(project, options->language, diag);
    return bk_project_assemble(project, false, diag) && ok &&
           bk_patches_apply(project->tree, options->patches, diag);
}

bool bk_build(const BkBuildOptions *options, BkBuildSummary *summary, BkDiag *diag) {
    g_autoptr(BkProject) project = bk_project_new(options->project.folder, &options->project.work);
    project->stamps = bk_stamps_read(bk_project_path(project, CACHE_FOLDER));
    if (!bk_project_load(project, &options->project, diag) ||
        !check_destination(project, options, diag) ||
        !bk_project_build(project, &options->project, diag) ||
        !write_results(project, options, diag))
        return false;
    bk_stamps_write(project->stamps);
    const BkNode *root = project->tree->root;
    if (summary)
        *summary = (BkBuildSummary){.files = project->tree->file_count};
    for (guint i = 0; summary && i < project->tree->file_count; i++)
        summary->changed += bk_node_child(root, i)->built != NULL;
    return true;
}
