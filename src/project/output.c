#include "project/output.h"

/* The hash of every file that this project has built, wherever it was put. Kept here so that the
 * output folder holds nothing but the game. */
#define BUILT_FILE BK_STATE_FOLDER "/built"

typedef struct Output {
    const BkProject *project;
    const BkBuildOptions *options;
    BkStage *stage;
    const char *ours; /* the text of BUILT_FILE */
    BkHash *written;  /* by file; empty for an original */
} Output;

/* A file that nothing describes or edits, such as a score file that came with the game. */
static bool is_incidental(const BkNode *node) {
    return !node->options && !node->built && node->parent->children->len > 1;
}

static bool may_replace(const Output *output, const BkNode *node, BkData *present) {
    return output->options->force || bk_data_equal(present, node->file->data) ||
           strstr(output->ours, bk_data_hash(present).hex);
}

static bool stage_file(void *user, size_t index, BkDiag *diag) {
    const Output *output = user;
    const BkNode *node = bk_node_child(output->project->tree->root, index);
    const char *name = node->file->stored_name;
    g_autofree char *path = g_build_filename(output->options->output, name, NULL);
    if (node->built)
        output->written[index] = bk_data_hash(node->built);
    if (bk_path_exists(path)) {
        g_autoptr(BkData) present = bk_disk_read(path, diag);
        if (!present || bk_data_equal(present, bk_output_of(node)))
            return present != NULL;
        bool replaceable = may_replace(output, node, present);
        if (!replaceable && !is_incidental(node))
            return bk_error(diag, bk_at(path),
                            "this project did not write this file, or it was changed since; move "
                            "it away, or add --force to replace it");
        if (!replaceable) {
            bk_warn(diag, bk_at(path),
                    "left as it is, since something else has changed it; add "
                    "--force to put the original back");
            return true;
        }
    }
    return bk_stage_put(output->stage, name, bk_output_of(node), BK_REPRODUCIBLE, diag);
}

/* Done before the renames, so that a build that is killed among them can be run again. */
static void remember(BkProject *project, const Output *output) {
    GString *text = g_string_new(output->ours);
    for (guint i = 0; i < project->tree->file_count; i++)
        if (*output->written[i].hex && !strstr(output->ours, output->written[i].hex))
            g_string_append_printf(text, "%s\n", output->written[i].hex);
    g_autoptr(BkData) data = bk_data_take_string(text);
    /* A read-only project still builds; its next build asks for --force. */
    if (bk_data_size(data) > strlen(output->ours))
        bk_write_file(bk_project_path(project, BUILT_FILE), data, NULL, NULL);
}

bool bk_output_stage_game(BkProject *project, BkStage *stage, const BkBuildOptions *options,
                          BkDiag *diag) {
    g_autofree char *ours = NULL;
    g_file_get_contents(bk_project_path(project, BUILT_FILE), &ours, NULL, NULL);
    guint count = project->tree->file_count;
    g_autofree BkHash *written = g_new0(BkHash, count);
    Output output = {project, options, stage, ours ? ours : "", written};
    if (!bk_parallel_for(&project->work, "writing", count, stage_file, &output, diag))
        return false;
    remember(project, &output);
    return true;
}
