/* Nodes whose bytes come from several places. */
#include "files/names.h"
#include "project/tree.h"

static bool fits(const char *pattern, const char *name) {
    g_autofree char *wanted = bk_name_fold(pattern);
    g_autofree char *folded = bk_name_fold(name);
    return g_pattern_match_simple(wanted, folded);
}

static BkNode *find_beneath(BkNode *node, const char *path, const BkNode *host, BkDiag *diag) {
    for (guint i = 0; i < node->children->len; i++) {
        BkNode *child = bk_node_child(node, i);
        if (child != host && fits(path, child->given_name))
            return child;
    }
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
        g_autofree char *head = g_strndup(path, (size_t)(slash - path));
        for (guint i = 0; i < node->children->len; i++) {
            BkNode *child = bk_node_child(node, i);
            if (child == host || !fits(head, child->given_name) ||
                child->opening == BK_STEP_RUNNING || !bk_node_open(child, diag))
                continue;
            BkNode *found = find_beneath(child, slash + 1, host, diag);
            if (found)
                return found;
        }
    }
    return NULL;
}

static BkNode *find(const BkNode *node, const char *path, BkDiag *diag) {
    const BkNode *host = bk_node_host(node);
    const char *slash = strrchr(host->given_name, '/');
    BkNode *found = NULL;
    if (slash) {
        g_autofree char *beside =
            g_strdup_printf("%.*s/%s", (int)(slash - host->given_name), host->given_name, path);
        found = find_beneath(host->parent, beside, host, diag);
    }
    if (!found)
        found = find_beneath(host->parent, path, host, diag);
    return found ? found : find_beneath(node->tree->root, path, host, diag);
}

/* A twin sees the built bytes of what its original took. */
static BkNode *take_for_twin(BkNode *twin, const char *path) {
    const BkNode *found = find(twin->twin_of, path, NULL);
    if (!found || found->taken_by != twin->twin_of)
        return NULL;
    BkNode *copy = bk_node_new(twin->tree, found->parent, found->given_name);
    copy->name = g_strdup(found->name);
    copy->path = g_strdup(found->path);
    copy->data = bk_data_ref(found->built ? found->built : found->data);
    g_ptr_array_add(twin->taken, copy);
    return copy;
}

static bool is_above(const BkNode *upper, const BkNode *node) {
    return node && (node == upper || is_above(upper, node->parent));
}

bool bk_node_take_node(BkNode *node, BkNode *other, BkDiag *diag) {
    if (other->taken_by == node)
        return true;
    if (other->taken_by || other->taken->len || is_above(other, node))
        return bk_error(diag, bk_at(node->path), "cannot use %s: it already belongs with %s",
                        other->path, other->taken_by ? other->taken_by->path : "other nodes");
    if (!bk_node_load(other, diag))
        return false;
    other->taken_by = node;
    g_ptr_array_add(node->taken, other);
    return true;
}

BkNode *bk_node_take(BkNode *node, const char *path, bool required, BkDiag *diag) {
    BkNode *found = node->twin_of ? take_for_twin(node, path) : find(node, path, diag);
    if (!found && required)
        bk_error(diag, bk_at(node->path), "this needs %s, which the game does not have", path);
    return found && (node->twin_of || bk_node_take_node(node, found, diag)) ? found : NULL;
}
