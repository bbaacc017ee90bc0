#include "project/tree.h"

#include "files/names.h"
#include "project/match.h"

enum { MAX_NESTING = 16 };

BkTree *bk_tree_new(BkGame *game, const BkProfile *profile, const BkNotes *notes,
                    const BkWork *work, BkDiag *diag) {
    g_autoptr(BkTree) tree = g_new0(BkTree, 1);
    tree->profile = profile;
    tree->notes = notes;
    tree->work = work ? *work : (BkWork){};
    tree->quiet_work.jobs = tree->work.jobs;
    tree->root = bk_node_new(tree, NULL, "");
    tree->root->opening = BK_STEP_DONE;
    if (!bk_match_files(tree, game, diag))
        return NULL;
    bk_node_name_children(tree->root);
    return g_steal_pointer(&tree);
}

void bk_tree_free(BkTree *tree) {
    if (!tree)
        return;
    tree->closing = true;
    bk_node_free(tree->root);
    g_clear_pointer(&tree->inner_specs, g_hash_table_unref);
    g_clear_pointer(&tree->by_name, g_hash_table_unref);
    g_free(tree);
}

void bk_node_name_children(BkNode *node) {
    g_autoptr(BkNameSet) names = bk_name_set_new();
    for (guint i = 0; i < node->children->len; i++) {
        BkNode *child = bk_node_child(node, i);
        g_autofree char *name = bk_name_set_claim(names, child->given_name);
        if (child->name)
            continue;
        child->name = g_steal_pointer(&name);
        child->path =
            node->path ? g_strconcat(node->path, "/", child->name, NULL) : g_strdup(child->name);
    }
}

bool bk_node_load(BkNode *node, BkDiag *diag) {
    if (!node->data && node->file) {
        BkData *data = bk_game_file_data(node->file, diag);
        node->data = data ? bk_data_ref(data) : NULL;
    } else if (!node->data) {
        node->data = node->parent->kind->extract(node->parent, node, diag);
    }
    if (node->data && !node->is_part)
        node->at = bk_range_sized(0, (int64_t)bk_data_size(node->data));
    return node->data != NULL;
}

static uint32_t depth_of(const BkNode *node) {
    return node->parent ? 1 + depth_of(node->parent) : 0;
}

static bool decode(BkNode *node, BkDiag *diag) {
    if (depth_of(node) > MAX_NESTING && node->kind != &bk_kind_raw)
        return bk_error(diag, bk_at(node->path), "containers may nest %d deep at most",
                        MAX_NESTING);
    if (!bk_notes_attach(node, diag))
        return false;
    if (node->kind == &bk_kind_parts)
        return bk_parts_open(node, diag);
    bool has_parts = node->kind->flags & BK_KIND_EXECUTABLE;
    if (has_parts && !bk_parts_open(node, diag))
        return false;
    if (node->kind->decode && !(node->model = node->kind->decode(node, diag)))
        return false;
    if (node->extents->len == 0 && !(node->kind->flags & BK_KIND_FILLS))
        bk_node_claim(node, node->at);
    bk_node_name_children(node);
    bool ok = true;
    for (guint i = 0; has_parts && i < node->children->len; i++)
        ok &= bk_node_open(bk_node_child(node, i), diag);
    return ok;
}

/* A file that only looks like a kind must not stop a game that no profile describes. */
static bool decode_or_leave_raw(BkNode *node, BkDiag *diag) {
    /* What is wrong with a recognised executable is in the notes or the profile. */
    if ((node->kind->flags & BK_KIND_EXECUTABLE) && node->kind->recognise(node))
        return decode(node, diag);
    g_autoptr(BkDiag) attempt = bk_diag_new();
    if (decode(node, attempt)) {
        bk_diag_drain(attempt, diag);
        return true;
    }
    const BkMessage *cause = NULL;
    for (size_t i = 0; (cause = bk_diag_get(attempt, i)) && cause->severity != BK_ERROR;)
        i++;
    bk_warn(diag, bk_at(node->path), "left raw: it looks like %s, but: %s", node->kind->name,
            cause ? cause->text : "it cannot be decoded");
    bk_node_reset(node);
    node->kind = &bk_kind_raw;
    return decode(node, diag);
}

static bool choose_and_decode(BkNode *node, BkDiag *diag) {
    if (!node->is_part)
        node->load = bk_yaml_int(node->options, "load", 0);
    if (!node->kind && bk_profile_applies(node->options, node->tree->exact))
        node->kind = bk_profile_kind(node->options);
    if (node->kind)
        return (bk_yaml_flag(node->options, "tentative", false) ? decode_or_leave_raw
                                                                : decode)(node, diag);
    for (const BkKind *const *kind = bk_kinds; *kind && !node->is_part; kind++) {
        if ((*kind)->recognise && (*kind)->recognise(node)) {
            if (node->tree->stays_raw && node->tree->stays_raw(node->tree->owner, node))
                break;
            node->kind = *kind;
            return decode_or_leave_raw(node, diag);
        }
    }
    node->kind = &bk_kind_raw;
    return decode(node, diag);
}

bool bk_node_open(BkNode *node, BkDiag *diag) {
    if (node->opening == BK_STEP_WAITING) {
        node->opening = BK_STEP_RUNNING;
        bool ok = bk_node_load(node, diag) && choose_and_decode(node, diag);
        node->opening = ok ? BK_STEP_DONE : BK_STEP_FAILED;
        if (ok && !node->is_part)
            bk_data_rest(node->data);
    }
    return node->opening != BK_STEP_FAILED;
}

bool bk_node_decode_alone(BkNode *node, BkGameFile *file, uint32_t flags) {
    node->path = g_strdup(file->name);
    node->file = file;
    bool loaded = bk_node_load(node, NULL);
    for (const BkKind *const *kind = bk_kinds; *kind && loaded && !node->kind; kind++)
        if ((*kind)->flags == flags && (*kind)->recognise && (*kind)->recognise(node))
            node->kind = *kind;
    node->model = node->kind ? node->kind->decode(node, NULL) : NULL;
    if (loaded)
        bk_data_rest(node->data);
    return node->model != NULL;
}

static bool spec_takes_others(const BkYaml *spec) {
    const BkKind *kind = bk_profile_kind(spec);
    const BkYaml *parts = bk_yaml_get(spec, "parts");
    for (size_t i = 0; parts && i < parts->count; i++)
        if (spec_takes_others(parts->items[i]))
            return true;
    return kind && (kind->flags & BK_KIND_TAKES_OTHERS);
}

/* Such a node reaches into the rest of the tree, so it is opened alone. */
static bool takes_others(const BkNode *node) {
    if (node->kind)
        return node->kind->flags & BK_KIND_TAKES_OTHERS;
    if (bk_profile_kind(node->options))
        return spec_takes_others(node->options);
    for (const BkKind *const *kind = bk_kinds; *kind; kind++)
        if (((*kind)->flags & BK_KIND_TAKES_OTHERS) && (*kind)->recognise &&
            (*kind)->recognise(node))
            return true;
    return false;
}

static bool open_if_independent(void *user, size_t index, BkDiag *diag) {
    BkNode *node = ((GPtrArray *)user)->pdata[index];
    if (node->opening != BK_STEP_WAITING || node->taken_by)
        return node->opening != BK_STEP_FAILED;
    if (!bk_node_load(node, diag)) {
        node->opening = BK_STEP_FAILED;
        return false;
    }
    return takes_others(node) || bk_node_open(node, diag);
}

bool bk_tree_open_all(BkTree *tree, BkDiag *diag) {
    g_autoptr(GPtrArray) level = g_ptr_array_new();
    g_ptr_array_extend(level, tree->root->children, NULL, NULL);
    bool ok = true;
    while (level->len) {
        ok &= bk_parallel_for(&tree->work, "reading", level->len, open_if_independent, level, diag);
        GPtrArray *next = g_ptr_array_new();
        for (guint i = 0; i < level->len; i++) {
            BkNode *node = level->pdata[i];
            if (bk_node_is_absorbed(node))
                continue;
            if (bk_node_open(node, diag))
                g_ptr_array_extend(next, node->children, NULL, NULL);
            else
                ok = false;
        }
        g_ptr_array_unref(level);
        level = next;
    }
    return ok;
}

static void free_table(void *table) {
    g_hash_table_unref(table);
}

static BkNode *child_named(BkNode *node, const char *name) {
    BkTree *tree = node->tree;
    if (!tree->by_name)
        tree->by_name = g_hash_table_new_full(NULL, NULL, NULL, free_table);
    GHashTable *children = g_hash_table_lookup(tree->by_name, node);
    if (!children) {
        children = g_hash_table_new(g_str_hash, g_str_equal);
        for (guint i = 0; i < node->children->len; i++)
            g_hash_table_insert(children, bk_node_child(node, i)->name, bk_node_child(node, i));
        g_hash_table_insert(tree->by_name, node, children);
    }
    return g_hash_table_lookup(children, name);
}

/* Names may hold slashes, so more than one child can lead the way. */
static BkNode *open_beneath(BkNode *node, const char *path, BkDiag *diag) {
    for (size_t length = strcspn(path, "/");; length += 1 + strcspn(path + length + 1, "/")) {
        g_autofree char *name = g_strndup(path, length);
        BkNode *found = child_named(node, name);
        if (found && !bk_node_open(found, diag))
            found = NULL;
        if (!path[length] || (found && (found = open_beneath(found, path + length + 1, diag))))
            return found;
    }
}

BkNode *bk_tree_open_path(BkTree *tree, const char *path, BkDiag *diag) {
    return open_beneath(tree->root, path, diag);
}

static void list_beneath(const BkNode *node, GPtrArray *list) {
    for (guint i = 0; i < node->children->len; i++) {
        BkNode *child = bk_node_child(node, i);
        if (child->taken_by)
            continue;
        g_ptr_array_add(list, child);
        list_beneath(child, list);
    }
}

GPtrArray *bk_tree_list(const BkTree *tree) {
    GPtrArray *list = g_ptr_array_new();
    list_beneath(tree->root, list);
    return list;
}
