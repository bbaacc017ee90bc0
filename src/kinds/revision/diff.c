/* `diff`: node by node. */
#include "kinds/revision/differ.h"
#include "project/catalogue.h"

const char *bk_change_name(BkChange change) {
    static const char *const names[] = {"same", "changed", "added", "removed"};
    return names[change];
}

void bk_differ_add_line(BkDiffer *differ, char sign, int64_t address, const char *text) {
    g_array_append_val(differ->lines,
                       ((BkDiffLine){sign, address, bk_arena_copy(differ->arena, text)}));
}

static BkDiffPlace keep_place(BkDiffer *differ, BkDiffPlace place) {
    return (BkDiffPlace){bk_arena_copy(differ->arena, place.node),
                         bk_arena_copy(differ->arena, place.name ? place.name : ""),
                         place.node ? place.address : -1, place.size};
}

void bk_differ_add(BkDiffer *differ, const char *what, BkChange change, BkDiffPlace old,
                   BkDiffPlace now) {
    BkDiffLine *lines = bk_arena_alloc(differ->arena, differ->lines->len * sizeof *lines);
    for (guint i = 0; i < differ->lines->len; i++)
        lines[i] = g_array_index(differ->lines, BkDiffLine, i);
    BkDifference item = {
        change, what, keep_place(differ, old), keep_place(differ, now), lines, differ->lines->len};
    g_array_append_val(differ->items, item);
    g_array_set_size(differ->lines, 0);
}

static BkDiffPlace whole(const BkNode *node) {
    return node ? (BkDiffPlace){node->path, NULL, -1, bk_data_size(node->data)} : (BkDiffPlace){};
}

static void add_string_lines(BkDiffer *differ, const BkCounterparts *pair) {
    g_autoptr(BkPo) old = bk_po_new();
    g_autoptr(BkPo) now = bk_po_new();
    g_autofree uint32_t *partners = bk_align_strings(pair, old, now);
    for (guint i = 0, next = 0; i <= old->entries->len; i++) {
        uint32_t partner = i < old->entries->len ? partners[i] : now->entries->len;
        if (partner == BK_UNMATCHED) {
            bk_differ_add_line(differ, '-', -1, bk_po_entry(old, i)->original);
            continue;
        }
        for (; next < partner; next++)
            bk_differ_add_line(differ, '+', -1, bk_po_entry(now, next)->original);
        next++;
    }
}

static void add_byte_count(BkDiffer *differ, BkSpan old, BkSpan now) {
    size_t count = 0, first = 0;
    for (size_t i = old.size; old.size == now.size && i-- > 0;)
        if (old.data[i] != now.data[i]) {
            count++;
            first = i;
        }
    g_autofree char *text =
        count ? g_strdup_printf("bytes that differ: %zu, the first at offset 0x%zX", count, first)
              : g_strdup_printf("its size went from %zu to %zu bytes", old.size, now.size);
    bk_differ_add_line(differ, ' ', -1, text);
}

static void compare_whole(BkDiffer *differ, const BkCounterparts *pair) {
    const BkNode *old = pair->old, *now = pair->now, *either = old ? old : now;
    if (either->children->len && (!old || !now || now->children->len))
        return;
    differ->result.differs = true;
    if (differ->options->shared)
        return;
    if (old && now)
        add_string_lines(differ, pair);
    if (old && now && !differ->lines->len)
        add_byte_count(differ, bk_data_span(old->data), bk_data_span(now->data));
    bk_differ_add(differ, either->kind->name,
                  !old   ? BK_ADDED
                  : !now ? BK_REMOVED
                         : BK_CHANGED,
                  whole(old), whole(now));
}

static bool compare(BkDiffer *differ, const BkTree *old, const BkTree *now, BkDiag *diag) {
    g_autoptr(GArray) pairs = bk_counterparts_find(old, now);
    const char *only = differ->options->node;
    bool found = !only;
    for (guint i = 0; i < pairs->len; i++) {
        BkCounterparts *pair = &g_array_index(pairs, BkCounterparts, i);
        if (only && !bk_node_lies_in(pair->old, only) && !bk_node_lies_in(pair->now, only))
            continue;
        found = true;
        if (bk_counterparts_pairing(pair))
            bk_differ_compare_routines(differ, pair);
        else if (!pair->old || !pair->now || !bk_data_equal(pair->old->data, pair->now->data))
            compare_whole(differ, pair);
    }
    return found || bk_error(diag, bk_at(differ->options->old.project.folder),
                             "there is no node '%s'; `bunkai status --json` lists them", only);
}

typedef struct Opening {
    const BkDiffOptions *options;
    BkProject *projects[2];
} Opening;

static bool open_side(void *user, size_t index, BkDiag *diag) {
    Opening *opening = user;
    opening->projects[index] =
        bk_revision_open(index ? &opening->options->now : &opening->options->old, diag);
    return opening->projects[index] != NULL;
}

BkDiffResult *bk_diff_revisions(const BkDiffOptions *options, BkDiag *diag) {
    BkDiffer *differ = g_new(BkDiffer, 1);
    *differ = (BkDiffer){.options = options,
                         .arena = bk_arena_new(),
                         .items = g_array_new(FALSE, FALSE, sizeof(BkDifference)),
                         .lines = g_array_new(FALSE, FALSE, sizeof(BkDiffLine))};
    Opening opening = {options};
    bool ok = bk_parallel_for(&options->old.project.work, NULL, 2, open_side, &opening, diag) &&
              compare(differ, opening.projects[0]->tree, opening.projects[1]->tree, diag);
    bk_project_free(opening.projects[0]);
    bk_project_free(opening.projects[1]);
    differ->result.items = (const void *)differ->items->data;
    differ->result.count = differ->items->len;
    if (ok)
        return &differ->result;
    bk_diff_result_free(&differ->result);
    return NULL;
}

void bk_diff_result_free(BkDiffResult *result) {
    BkDiffer *differ = (BkDiffer *)result;
    if (!differ)
        return;
    g_array_unref(differ->items);
    g_array_unref(differ->lines);
    bk_arena_free(differ->arena);
    g_free(differ);
}
