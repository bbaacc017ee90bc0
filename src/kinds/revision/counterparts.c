#include "kinds/revision/counterparts.h"

#include "project/catalogue.h"

BkProject *bk_revision_open(const BkSubject *subject, BkDiag *diag) {
    g_autoptr(BkProject) project = bk_subject_open(subject, diag);
    if (!project || (project->folder && !bk_project_harvest(project, diag)))
        return NULL;
    /* Holding two locks at once could wait for ever. */
    g_clear_pointer(&project->lock, bk_lock_free);
    return bk_tree_open_all(project->tree, diag) ? g_steal_pointer(&project) : NULL;
}

static GPtrArray *list_children(const BkNode *node) {
    GPtrArray *children = g_ptr_array_new();
    for (guint i = 0; node && i < node->children->len; i++)
        if (!bk_node_is_absorbed(bk_node_child(node, i)))
            g_ptr_array_add(children, bk_node_child(node, i));
    return children;
}

/* Moves the partners out of `now`, leaving NULL. */
static void pair_by_name(const GPtrArray *old, GPtrArray *now, const BkNode **partners) {
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < now->len; i++)
        g_hash_table_insert(places, g_ascii_strdown(((const BkNode *)now->pdata[i])->name, -1),
                            &now->pdata[i]);
    for (guint i = 0; i < old->len; i++) {
        g_autofree char *name = g_ascii_strdown(((const BkNode *)old->pdata[i])->name, -1);
        void **place = g_hash_table_lookup(places, name);
        partners[i] = place ? g_steal_pointer(place) : NULL;
    }
}

/* What was renamed: the one node of its kind that is left, or parts, which keep their order. */
static void pair_by_kind(const GPtrArray *old, GPtrArray *now, const BkNode **partners,
                         const BkKind *kind) {
    g_autoptr(GPtrArray) seekers = g_ptr_array_new();
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    for (guint i = 0; i < old->len; i++)
        if (!partners[i] && ((const BkNode *)old->pdata[i])->kind == kind)
            g_ptr_array_add(seekers, &partners[i]);
    for (guint i = 0; i < now->len; i++)
        if (now->pdata[i] && ((const BkNode *)now->pdata[i])->kind == kind)
            g_ptr_array_add(places, &now->pdata[i]);
    if (!seekers->len || seekers->len != places->len ||
        (seekers->len > 1 && !((const BkNode *)old->pdata[0])->is_part))
        return;
    for (guint i = 0; i < seekers->len; i++)
        *(const BkNode **)seekers->pdata[i] = g_steal_pointer((void **)places->pdata[i]);
}

static void add_pair(GArray *pairs, const BkNode *old, const BkNode *now);

static void add_children(GArray *pairs, const BkNode *old_parent, const BkNode *now_parent) {
    g_autoptr(GPtrArray) old = list_children(old_parent);
    g_autoptr(GPtrArray) now = list_children(now_parent);
    g_autofree const BkNode **partners = g_new0(const BkNode *, old->len + 1);
    pair_by_name(old, now, partners);
    for (const BkKind *const *kind = bk_kinds; *kind && old->len && now->len; kind++)
        pair_by_kind(old, now, partners, *kind);
    for (guint i = 0; i < old->len; i++)
        add_pair(pairs, old->pdata[i], partners[i]);
    for (guint i = 0; i < now->len; i++)
        if (now->pdata[i])
            add_pair(pairs, NULL, now->pdata[i]);
}

static void add_pair(GArray *pairs, const BkNode *old, const BkNode *now) {
    g_array_append_val(pairs, ((BkCounterparts){old, now}));
    add_children(pairs, old, now);
}

static void clear_pair(void *item) {
    BkCounterparts *pair = item;
    bk_pairing_free(pair->pairing);
    bk_sketch_free(pair->sketches[0]);
    bk_sketch_free(pair->sketches[1]);
}

GArray *bk_counterparts_find(const BkTree *old, const BkTree *now) {
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(BkCounterparts));
    g_array_set_clear_func(pairs, clear_pair);
    add_children(pairs, old->root, now->root);
    return pairs;
}

static bool draw_sketch(void *user, size_t index, [[maybe_unused]] BkDiag *diag) {
    BkCounterparts *pair = user;
    const BkNode *node = index ? pair->now : pair->old;
    pair->sketches[index] = bk_sketch_new();
    node->kind->sketch(node, pair->sketches[index]);
    bk_sketch_finish(pair->sketches[index]);
    return true;
}

const BkPairing *bk_counterparts_pairing(BkCounterparts *pair) {
    if (!pair->pairing && pair->old && pair->now && pair->old->kind == pair->now->kind &&
        pair->old->kind->sketch) {
        bk_parallel_for(bk_node_work(pair->old), NULL, 2, draw_sketch, pair, NULL);
        pair->pairing = bk_pairing_new(pair->sketches[0], pair->sketches[1]);
    }
    return pair->pairing;
}

static GArray *intern_strings(const BkPo *po, BkInterner *interner) {
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (guint i = 0; i < po->entries->len; i++)
        g_array_append_val(ids, (uint32_t){bk_intern(interner, bk_po_entry(po, i)->original)});
    return ids;
}

uint32_t *bk_align_strings(const BkCounterparts *pair, BkPo *old, BkPo *now) {
    bk_catalogue_collect(pair->old, old);
    bk_catalogue_collect(pair->now, now);
    g_autoptr(BkInterner) interner = bk_interner_new();
    g_autoptr(GArray) old_ids = intern_strings(old, interner);
    g_autoptr(GArray) now_ids = intern_strings(now, interner);
    return bk_diff(old_ids, now_ids);
}
