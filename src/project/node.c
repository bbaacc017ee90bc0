#include "project/kind.h"

#include "files/names.h"
#include "project/tree.h"

const BkKind *bk_kind_find(const char *name) {
    for (const BkKind *const *kind = bk_kinds; *kind; kind++)
        if (g_ascii_strcasecmp((*kind)->name, name) == 0)
            return *kind;
    return NULL;
}

static void free_child(void *child) {
    bk_node_free(child);
}

BkNode *bk_node_new(BkTree *tree, BkNode *parent, const char *name) {
    BkNode *node = g_new0(BkNode, 1);
    node->tree = tree;
    node->parent = parent;
    node->given_name = g_strdup(name);
    node->extents = bk_ranges_new();
    node->children = g_ptr_array_new_with_free_func(free_child);
    node->taken = g_ptr_array_new();
    node->references = g_array_new(FALSE, FALSE, sizeof(BkNodeReference));
    node->notes = g_ptr_array_new();
    return node;
}

void bk_node_reset(BkNode *node) {
    g_ptr_array_set_size(node->children, 0);
    for (guint i = 0; i < node->taken->len; i++) {
        BkNode *taken = node->taken->pdata[i];
        if (node->twin_of)
            bk_node_free(taken);
        else if (!node->tree->closing)
            taken->taken_by = NULL;
    }
    g_ptr_array_set_size(node->taken, 0);
    g_array_set_size(node->extents, 0);
    g_array_set_size(node->references, 0);
    if (node->imported)
        node->kind->free_model(g_steal_pointer(&node->imported));
    if (node->model)
        node->kind->free_model(g_steal_pointer(&node->model));
}

void bk_node_free(BkNode *node) {
    if (!node)
        return;
    bk_node_reset(node);
    g_ptr_array_unref(node->children);
    g_ptr_array_unref(node->taken);
    g_ptr_array_unref(node->notes);
    g_array_unref(node->references);
    g_array_unref(node->extents);
    g_clear_pointer(&node->translations, g_hash_table_unref);
    bk_arena_free(node->arena);
    bk_data_unref(node->data);
    bk_data_unref(node->built);
    g_free(node->name);
    g_free(node->path);
    g_free(node->given_name);
    g_free(node);
}

uint64_t bk_node_size(const BkNode *node) {
    return (uint64_t)(node->is_part ? bk_ranges_total(node->extents) : bk_range_size(node->at));
}

const BkWork *bk_node_work(const BkNode *node) {
    return &node->tree->quiet_work;
}

BkData *bk_node_profile_file(const BkNode *node, const char *name) {
    return g_hash_table_lookup(node->tree->profile->files, name);
}

BkNode *bk_node_add_child(BkNode *node, const char *name, BkData *data) {
    BkNode *child = bk_node_new(node->tree, node, name);
    child->index = node->children->len;
    child->data = data;
    g_ptr_array_add(node->children, child);
    const BkYaml *members = bk_yaml_get(node->options, "members");
    for (size_t i = 0; members && i < members->count && !child->options; i++)
        if (bk_name_matches(members->items[i]->key, name))
            child->options = members->items[i];
    if (!child->options && node->file && node->tree->inner_specs) {
        g_autofree char *path = g_strconcat(node->file->name, "/", name, NULL);
        child->options = g_hash_table_lookup(node->tree->inner_specs, path);
    }
    return child;
}

void bk_node_claim(BkNode *node, BkRange range) {
    bk_ranges_add(node->extents, range);
}

void bk_node_add_reference(BkNode *node, BkNodeReference reference) {
    g_array_append_val(node->references, reference);
}

bool bk_node_lies_in(const BkNode *node, const char *path) {
    return node && (g_strcmp0(node->path, path) == 0 || bk_node_lies_in(node->parent, path));
}

bool bk_node_is_absorbed(const BkNode *node) {
    return node && (node->taken_by || bk_node_is_absorbed(node->parent));
}

const BkNode *bk_node_part_at(const BkNode *host, int64_t offset) {
    for (guint i = 0; i < host->children->len; i++) {
        const BkNode *child = bk_node_child(host, i);
        if (child->is_part && bk_ranges_hold(child->extents, offset))
            return child;
    }
    return NULL;
}
