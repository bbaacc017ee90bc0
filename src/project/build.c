#include "project/build.h"

#include "project/output.h"
#include "project/patches.h"

static bool spares_original(const char *game, const BkBuildOptions *options, BkDiag *diag) {
    if (options->output && bk_paths_overlap(options->output, game))
        return bk_error(diag, bk_at(options->output),
                        "the output may not overlap the original, %s; choose a folder of its own",
                        game);
    if (options->patch && bk_path_within(options->patch, game))
        return bk_error(diag, bk_at(options->patch),
                        "the patch may not lie in the original, %s; put it elsewhere", game);
    return true;
}

static bool check_destination(const BkProject *project, const BkBuildOptions *options,
                              BkDiag *diag) {
    const BkGame *game = project->game;
    if (!spares_original(game->path, options, diag) ||
        (game->parent_path && !spares_original(game->parent_path, options, diag)))
        return false;
    if (options->output && bk_paths_overlap(options->output, project->folder))
        return bk_error(diag, bk_at(options->output),
                        "the output may not overlap the project, %s; choose a folder of its own",
                        project->folder);
    return true;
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
    g_autoptr(BkProject) project = bk_project_open(&options->project, diag);
    if (!project || !check_destination(project, options, diag) ||
        !bk_project_build(project, &options->project, diag) ||
        !write_results(project, options, diag))
        return false;
    const BkNode *root = project->tree->root;
    if (summary)
        *summary = (BkBuildSummary){.files = project->tree->file_count};
    for (guint i = 0; summary && i < project->tree->file_count; i++)
        summary->changed += bk_node_child(root, i)->built != NULL;
    return true;
}
