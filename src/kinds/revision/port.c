/* `port`: the order of work. Nothing is written until the project is known to open with it. */
#include "kinds/revision/porter.h"

void bk_porter_leave(BkPorter *porter, BkLeftover leftover) {
    leftover.node = bk_arena_copy(porter->arena, leftover.node);
    leftover.fact = bk_arena_copy(porter->arena, leftover.fact);
    leftover.text = bk_arena_copy(porter->arena, leftover.text);
    g_array_append_val(porter->leftovers, leftover);
}

static bool reopen(BkProject *project, BkDiag *diag) {
    g_clear_pointer(&project->tree, bk_tree_free);
    g_clear_pointer(&project->profile, bk_profile_free);
    g_autoptr(BkDiag) repeated = bk_diag_new();
    if (bk_project_plant(project, NULL, repeated) && bk_tree_open_all(project->tree, repeated))
        return true;
    bk_diag_drain(repeated, diag);
    return bk_error(diag, bk_at(project->folder),
                    "the notes cannot be carried over as they are, so nothing was written");
}

static bool carry_notes(BkPorter *porter, bool all, BkDiag *diag) {
    GArray *pairs = bk_counterparts_find(porter->from->tree, porter->to->tree);
    bool added = false;
    for (guint i = 0; i < pairs->len; i++)
        added |= bk_port_notes(porter, &g_array_index(pairs, BkCounterparts, i), all);
    g_array_unref(pairs);
    return !added || reopen(porter->to, diag);
}

static bool carry(BkPorter *porter, bool dry_run, BkDiag *diag) {
    BkProject *to = porter->to;
    /* Hints go first: they may turn up the code that the names belong to. */
    if (!bk_tree_open_all(to->tree, diag) || !carry_notes(porter, false, diag) ||
        !carry_notes(porter, true, diag))
        return false;
    g_autoptr(GArray) pairs = bk_counterparts_find(porter->from->tree, to->tree);
    g_autoptr(BkStage) stage = dry_run ? NULL : bk_stage_new(to->folder);
    return bk_port_translations(porter, pairs, stage, diag) &&
           (dry_run || (bk_project_stage_notes(to, stage, diag) && bk_stage_commit(stage, diag)));
}

static bool port(BkPorter *porter, const BkPortOptions *options, BkDiag *diag) {
    const BkProjectOptions *to = &options->to;
    if (bk_paths_overlap(options->from.project.folder, to->folder))
        return bk_error(diag, bk_at(to->folder),
                        "this is both source and target; name two projects");
    bool ok = (porter->from = bk_revision_open(&options->from, diag)) &&
              (porter->to = bk_project_open(to, diag)) && bk_project_harvest(porter->to, diag) &&
              carry(porter, options->dry_run, diag);
    g_clear_pointer(&porter->from, bk_project_free);
    g_clear_pointer(&porter->to, bk_project_free);
    return ok &&
           (options->dry_run ||
            bk_unpack(&(BkUnpackOptions){to->game, to->folder, .work = to->work}, NULL, diag));
}

BkPortResult *bk_port(const BkPortOptions *options, BkDiag *diag) {
    BkPorter *porter = g_new(BkPorter, 1);
    *porter = (BkPorter){.arena = bk_arena_new(),
                         .leftovers = g_array_new(FALSE, FALSE, sizeof(BkLeftover))};
    if (!port(porter, options, diag)) {
        bk_port_result_free(&porter->result);
        return NULL;
    }
    porter->result.leftovers = (const void *)porter->leftovers->data;
    porter->result.leftover_count = porter->leftovers->len;
    return &porter->result;
}

void bk_port_result_free(BkPortResult *result) {
    BkPorter *porter = (BkPorter *)result;
    if (!porter)
        return;
    g_array_unref(porter->leftovers);
    bk_arena_free(porter->arena);
    g_free(porter);
}
