/* From what was typed into a project's files, to its notes file. */
#include "files/text.h"
#include "project/refresh.h"

static const char notes_heading[] =
    "# Names, comments and hints, one fact a line: NODE ADDRESS[..ADDRESS] FACT [TEXT]\n"
    "# Unpacking again applies them, and adds what was typed into the listings.\n"
    "# `bunkai profiles --keys` lists the facts. This file holds nothing of the game.\n";

static bool harvest_file(BkProject *project, const BkLedgerEntry *entry, BkDiag *diag) {
    const BkKind *kind = bk_kind_find(entry->kind);
    const char *path = bk_project_path(project, entry->name);
    if (!kind || !kind->harvest || entry->role != BK_FILE_TEXT || !bk_path_exists(path))
        return true;
    g_autofree char *mine = bk_text_read(path, NULL, diag);
    if (!mine || bk_hash_equal(bk_span_hash(bk_span_of_text(mine)), entry->hash))
        return mine != NULL;
    g_autofree char *base = bk_project_read_base(project, entry->hash);
    return !base ||
           kind->harvest(&(BkRevision){entry->node, path, base, mine}, project->notes, diag);
}

bool bk_project_harvest(BkProject *project, BkDiag *diag) {
    bool ok = true;
    for (guint i = 0; i < project->ledger->entries->len; i++)
        ok &= harvest_file(project, project->ledger->entries->pdata[i], diag);
    return ok;
}

bool bk_project_stage_notes(BkProject *project, BkStage *stage, BkDiag *diag) {
    bool exists = bk_path_exists(bk_project_path(project, BK_NOTES_FILE));
    if (exists && !bk_notes_changed(project->notes))
        return true;
    g_autofree char *lines = bk_notes_write(project->notes);
    g_autoptr(BkData) data =
        bk_data_take_string(g_string_append(g_string_new(exists ? "" : notes_heading), lines));
    return bk_stage_put(stage, BK_NOTES_FILE, data, BK_PRECIOUS, diag);
}
