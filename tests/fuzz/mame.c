/* MAME's files, read against the project in work/, which is opened once and never changed. */
#include "run/mame.h"
#include "fuzz.h"

void fuzz_mame(const char *path, BkDiag *diag) {
    static BkProject *project;
    static GPtrArray *programs;
    if (!project) {
        project = bk_project_open(&(BkProjectOptions){"work"}, diag);
        BkNode *code = bk_tree_open_path(project->tree, "game.bin/main", diag);
        g_assert_true(bk_node_import(project, code, diag));
        g_ptr_array_add(programs = g_ptr_array_new(), code);
    }
    if (g_str_has_suffix(path, ".cmt")) {
        BkProject scratch = {.notes = bk_notes_parse("", "notes", diag)};
        bk_mame_read_comments(&scratch, programs, path, &(BkMameSummary){}, diag);
        bk_notes_free(scratch.notes);
    } else {
        g_autofree uint8_t *uses = g_malloc0(BK_Z80_SPACE);
        bk_mame_read_trace(programs, path, uses, &(BkMameSummary){}, diag);
    }
}
