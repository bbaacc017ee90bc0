/* `status` and `verify`: what each node is, and how far the work has come. */
#include "project/catalogue.h"

const char *bk_grade_name(BkGrade grade) {
    static const char *const names[] = {"exact", "equivalent", "opaque", "failed"};
    return names[grade];
}

static bool same_in_extents(const BkNode *node) {
    const BkNode *host = node->parent;
    if (!host->built)
        return true;
    BkSpan old = bk_data_span(host->data), built = bk_data_span(host->built);
    for (guint i = 0; i < node->extents->len; i++) {
        BkRange extent = bk_ranges_at(node->extents, i);
        size_t first = (size_t)extent.first, size = (size_t)bk_range_size(extent);
        if ((first + size == old.size && built.size != old.size) ||
            !bk_span_holds(built, first, size) ||
            !bk_span_equal(bk_span_cut(old, first, size), bk_span_cut(built, first, size)))
            return false;
    }
    return true;
}

static BkGrade grade(const BkNode *node) {
    if (node->broken || node->opening != BK_STEP_DONE)
        return BK_GRADE_FAILED;
    if ((node->kind->flags & BK_KIND_OPAQUE) ||
        (!node->kind->encode && node->kind != &bk_kind_parts))
        return BK_GRADE_OPAQUE;
    bool same = node->is_part ? same_in_extents(node) : !node->built;
    for (guint i = 0; i < node->taken->len; i++)
        same &= !((const BkNode *)node->taken->pdata[i])->built;
    return same ? BK_GRADE_EXACT : BK_GRADE_EQUIVALENT;
}

static void measure(const BkNode *node, BkProgress *progress, BkPo *strings) {
    uint64_t size = (uint64_t)bk_ranges_total(node->extents);
    if (node->children->len == 0)
        progress->bytes += size;
    if (node->kind == &bk_kind_raw)
        progress->raw_bytes += size;
    if (node->opening == BK_STEP_DONE && node->kind->measure)
        node->kind->measure(node, progress);
    bk_catalogue_collect(node, strings);
}

static void add_doubts(const BkNode *node, const char *path, GArray *doubts) {
    guint first = doubts->len;
    if (node->opening == BK_STEP_DONE && node->kind && node->kind->doubts)
        node->kind->doubts(node, doubts);
    for (guint i = first; i < doubts->len; i++)
        g_array_index(doubts, BkPossibleAddress, i).node = path;
}

static BkProjectState *describe(const BkProject *project, const GPtrArray *nodes, bool graded) {
    BkProjectState *state = g_new(BkProjectState, 1);
    *state = (BkProjectState){g_new0(BkNodeState, nodes->len), nodes->len, project->catalogued};
    g_autoptr(BkPo) strings = bk_po_new();
    GArray *doubts = g_array_new(FALSE, FALSE, sizeof(BkPossibleAddress));
    for (guint i = 0; i < nodes->len; i++) {
        const BkNode *node = nodes->pdata[i];
        state->nodes[i] = (BkNodeState){
            .path = g_strdup(node->path),
            .kind = node->kind ? node->kind->name : bk_kind_raw.name,
            .size = bk_node_size(node),
            .edited = node->edited,
            .broken = node->broken || node->opening == BK_STEP_FAILED,
            .grade = graded ? grade(node) : BK_GRADE_OPAQUE,
        };
        BkProgress before = state->progress;
        measure(node, &state->progress, strings);
        state->nodes[i].is_executable = node->kind && (node->kind->flags & BK_KIND_EXECUTABLE) &&
                                        state->progress.labels > before.labels;
        state->nodes[i].numbers = state->progress.numbers - before.numbers;
        state->nodes[i].settled_numbers = state->progress.settled_numbers - before.settled_numbers;
        add_doubts(node, state->nodes[i].path, doubts);
    }
    state->possible_address_count = doubts->len;
    state->possible_addresses = (void *)g_array_free(doubts, FALSE);
    state->progress.strings = strings->entries->len;
    return state;
}

BkProjectState *bk_project_state(const BkProject *project) {
    g_autoptr(GPtrArray) nodes = bk_tree_list(project->tree);
    return describe(project, nodes, false);
}

static BkProjectState *survey(const BkProjectOptions *options, bool verify, BkDiag *diag) {
    g_autoptr(BkProject) project = bk_project_open(options, diag);
    if (!project)
        return NULL;
    bk_tree_open_all(project->tree, diag);
    bk_project_find_edits(project, options->language, diag);
    g_autoptr(GPtrArray) nodes = bk_tree_list(project->tree);
    if (verify)
        bk_project_assemble(project, true, diag);
    for (guint i = 0; i < nodes->len && !verify; i++)
        if (((BkNode *)nodes->pdata[i])->touched)
            bk_node_import(project, nodes->pdata[i], diag);
    return describe(project, nodes, verify);
}

BkProjectState *bk_status(const BkProjectOptions *options, BkDiag *diag) {
    return survey(options, false, diag);
}

BkProjectState *bk_verify(const BkProjectOptions *options, BkDiag *diag) {
    return survey(options, true, diag);
}

void bk_project_state_free(BkProjectState *state) {
    if (!state)
        return;
    for (size_t i = 0; i < state->node_count; i++)
        g_free(state->nodes[i].path);
    g_free(state->possible_addresses);
    g_free(state->nodes);
    g_free(state);
}
