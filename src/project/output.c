#include "project/output.h"

#include "base/lines.h"

/* The hash of every file that this project has built, wherever it was put. Kept here so that the
 * output folder holds nothing but the game. */
#define BUILT_FILE BK_STATE_FOLDER "/built"

typedef struct Output {
    const BkProject *project;
    const BkBuildOptions *options;
    BkStage *stage;
    GHashTable *ours; /* the lines of BUILT_FILE */
    BkHash *written;  /* by file; empty for an original */
} Output;

/* A file that nothing describes or edits, such as a score file that came with the game. */
static bool is_incidental(const BkNode *node) {
    return !node->options && !node->built && node->parent->children->len > 1;
}

/* An original that nothing has needed is not kept in memory. */
static bool put_file(const Output *output, const BkNode *node, BkDiag *diag) {
    BkData *loaded = node->built ? node->built : node->file->data;
    g_autoptr(BkData) data = loaded ? bk_data_ref(loaded) : bk_disk_read(node->file->path, diag);
    return data &&
           bk_stage_put(output->stage, node->file->stored_name, data, BK_REPRODUCIBLE, diag);
}

static bool stage_file(void *user, size_t index, BkDiag *diag) {
    const Output *output = user;
    const BkProject *project = output->project;
    const BkNode *node = bk_node_child(project->tree->root, index);
    g_autofree char *path =
        g_build_filename(output->options->output, node->file->stored_name, NULL);
    BkHash original = bk_settings_hash_of(project->settings, node->file), wanted = original,
           present;
    if (node->built)
        wanted = output->written[index] = bk_data_hash(node->built);
    if (bk_path_exists(path)) {
        if (!bk_stamps_hash(project->stamps, path, &present, diag))
            return false;
        if (bk_hash_equal(present, wanted))
            return true;
        bool replaceable = output->options->force || bk_hash_equal(present, original) ||
                           g_hash_table_contains(output->ours, present.hex);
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
    if (!put_file(output, node, diag))
        return false;
    bk_stamps_expect(project->stamps, path, wanted);
    return true;
}

/* Done before the renames, so that a build that is killed among them can be run again. */
static void remember(BkProject *project, const Output *output, GString *text) {
    size_t known = text->len;
    for (guint i = 0; i < project->tree->file_count; i++)
        if (*output->written[i].hex && g_hash_table_add(output->ours, output->written[i].hex))
            g_string_append_printf(text, "%s\n", output->written[i].hex);
    g_autoptr(BkData) data = bk_data_copy(bk_span_of_text(text->str));
    /* A read-only project still builds; its next build asks for --force. */
    if (text->len > known)
        bk_write_file(bk_project_path(project, BUILT_FILE), data, NULL, NULL);
}

bool bk_output_stage_game(BkProject *project, BkStage *stage, const BkBuildOptions *options,
                          BkDiag *diag) {
    g_autofree char *stored = NULL;
    g_file_get_contents(bk_project_path(project, BUILT_FILE), &stored, NULL, NULL);
    g_autoptr(GString) text = g_string_new(stored);
    g_autofree char **lines = stored ? bk_split_lines(stored) : NULL;
    g_autoptr(GHashTable) ours = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **line = lines; line && *line; line++)
        g_hash_table_add(ours, g_strchomp(*line));
    guint count = project->tree->file_count;
    g_autofree BkHash *written = g_new0(BkHash, count);
    Output output = {project, options, stage, ours, written};
    if (!bk_parallel_for(&project->work, "writing", count, stage_file, &output, diag))
        return false;
    remember(project, &output, text);
    return true;
}
