#include "project/peek.h"

#include "project/tree.h"

BkPeek bk_peek_node(const BkNode *node) {
    const BkNode *host = bk_node_host(node);
    BkData *host_data = node->twin_of && host->built ? host->built : host->data;
    BkSpan bytes = bk_data_span(node->data);
    return (BkPeek){node->tree,
                    node->options,
                    bytes,
                    host->options,
                    node->is_part ? bk_data_span(host_data) : bytes,
                    (size_t)node->at.first};
}

BkPeek bk_peek_top(BkTree *tree, bool built) {
    return (BkPeek){.tree = tree, .built = built};
}

/* Leaves `peek` on the part that `path` names beneath it. */
static BkPeekResult descend(BkPeek *peek, const char *path) {
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    for (char **name = names; *name; name++) {
        const BkYaml *spec = bk_yaml_get(bk_yaml_get(peek->options, "parts"), *name);
        if (!spec)
            return BK_PEEK_FAILED;
        BkRange at;
        if (!bk_profile_applies(spec, peek->tree->exact) ||
            !bk_part_locate(spec, peek->bytes, bk_yaml_int(peek->options, "load", 0), &at))
            return BK_PEEK_ABSENT;
        peek->host_options = peek->options;
        peek->host_bytes = peek->bytes;
        peek->options = spec;
        peek->offset = (size_t)at.first;
        peek->bytes = bk_span_cut(peek->bytes, (size_t)at.first, (size_t)bk_range_size(at));
    }
    return BK_PEEK_FOUND;
}

/* What follows `name` in `path`, or NULL if the path does not start with it. */
static const char *after(const char *path, const char *name) {
    size_t length = strlen(name);
    if (strncmp(path, name, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path + length + (path[length] == '/');
}

static bool is_described(const BkYaml *specs, const char *path) {
    for (size_t i = 0; specs && i < specs->count; i++)
        if (after(path, specs->items[i]->key))
            return true;
    return false;
}

static BkPeekResult find_from_top(BkPeek *peek, const char *path) {
    const BkNode *root = peek->tree->root;
    for (guint i = 0; i < root->children->len; i++) {
        const BkNode *node = bk_node_child(root, i);
        const char *rest = after(path, node->given_name);
        if (!rest)
            continue;
        BkData *data = node->file ? bk_game_file_data(node->file, NULL) : node->data;
        if (!data || !bk_profile_applies(node->options, peek->tree->exact))
            return BK_PEEK_ABSENT;
        peek->options = peek->host_options = node->options;
        peek->offset = 0;
        peek->bytes = peek->host_bytes =
            bk_data_span(peek->built && node->built ? node->built : data);
        return descend(peek, rest);
    }
    const BkYaml *profile = peek->tree->profile->root;
    bool described = is_described(bk_yaml_get(profile, "regions"), path) ||
                     is_described(bk_yaml_get(profile, "files"), path);
    return described ? BK_PEEK_ABSENT : BK_PEEK_FAILED;
}

BkPeekResult bk_peek(const BkPeek *from, const char *path, const char *kind, BkPlace asked,
                     BkPeek *found, BkDiag *diag) {
    BkPeek peek = *from;
    peek.options = from->host_options;
    peek.bytes = from->host_bytes;
    BkPeekResult result = descend(&peek, path);
    if (result == BK_PEEK_FAILED)
        result = find_from_top(&peek, path);
    if (result == BK_PEEK_FAILED)
        bk_error(diag, asked,
                 "there is no node '%s'; name a part beside this one, or give the whole path, as "
                 "in FILE/PART",
                 path);
    if (result != BK_PEEK_FOUND)
        return result;
    const char *actual = bk_yaml_text(peek.options, "kind", "raw");
    if (kind && g_ascii_strcasecmp(kind, actual) != 0) {
        bk_error(diag, asked, "wanted a node of kind %s, but '%s' is %s", kind, path, actual);
        return BK_PEEK_FAILED;
    }
    *found = peek;
    return BK_PEEK_FOUND;
}

bool bk_peek_required(const BkPeek *from, const char *path, const char *kind, BkPlace asked,
                      BkPeek *found, BkDiag *diag) {
    BkPeekResult result = bk_peek(from, path, kind, asked, found, diag);
    if (result == BK_PEEK_ABSENT)
        bk_error(diag, asked,
                 "this needs %s, which is missing, incomplete or known only for another version "
                 "of the game; supply its files",
                 path);
    return result == BK_PEEK_FOUND;
}
