/* Decoding what was just encoded, before anything is written. */
#include "project/project.h"

static BkNode *make_twin(const BkNode *node, const BkNode *host) {
    BkNode *twin = bk_node_new(node->tree, node->parent, node->given_name);
    twin->twin_of = node;
    twin->name = g_strdup(node->name);
    twin->path = g_strdup(node->path);
    twin->index = node->index;
    twin->kind = node->kind;
    twin->options = node->options;
    twin->is_part = node->is_part;
    twin->load = node->load;
    g_ptr_array_extend(twin->notes, node->notes, NULL, NULL);
    BkData *built = host->built ? host->built : host->data;
    int64_t size = (int64_t)bk_data_size(built);
    twin->at = node->is_part ? (BkRange){node->at.first, MIN(node->at.last, size - 1)}
                             : bk_range_sized(0, size);
    twin->data = bk_data_slice(built, (size_t)twin->at.first, (size_t)bk_range_size(twin->at));
    return twin;
}

typedef struct Twins {
    const BkNode *node, *twin;
    bool forced;
} Twins;

static bool same_child(void *user, size_t index, BkDiag *diag) {
    const Twins *twins = user;
    BkNode *child = bk_node_child(twins->node, index), *copy = bk_node_child(twins->twin, index);
    if (!child->built && !twins->forced)
        return true;
    BkData *wanted = bk_node_output(child, diag);
    bool same = wanted && bk_node_load(copy, diag) && bk_data_equal(wanted, copy->data);
    g_clear_pointer(&copy->data, bk_data_unref);
    return same;
}

static bool decodes_alike(const BkNode *node, const BkEncoder *encoder, BkDiag *diag) {
    const BkKind *kind = node->kind;
    g_autoptr(BkNode) twin = make_twin(node, encoder->host);
    if (!(twin->model = kind->decode(twin, diag)))
        return false;
    bk_node_name_children(twin);
    return (!kind->equal || kind->equal(bk_node_current_model(node), twin->model)) &&
           twin->children->len == node->children->len &&
           bk_parallel_for(bk_node_work(node), NULL, node->children->len, same_child,
                           &(Twins){node, twin, encoder->forced}, diag);
}

bool bk_node_recheck(const BkNode *node, BkEncoder *encoder, BkDiag *diag) {
    size_t errors = bk_diag_errors(diag);
    if (node->kind->recheck ? node->kind->recheck(node, bk_node_current_model(node), encoder, diag)
                            : decodes_alike(node, encoder, diag))
        return true;
    if (node->kind->recheck && bk_diag_errors(diag) > errors)
        return false;
    return bk_error(diag, bk_at(node->path),
                    "the built bytes do not decode to what its files say; if no other edited part "
                    "shares these bytes, this is a fault in bunkai, please report it");
}
