#include "project/encoder.h"

#include "base/number.h"
#include "project/tree.h"

BkSpace *bk_encoder_space_of(BkEncoder *encoder, BkNode *taken) {
    BkSpace *space = g_hash_table_lookup(encoder->spaces, taken);
    if (space)
        return space;
    space = bk_link_add_space(encoder->link, taken->path, taken->data);
    if (!taken->is_part)
        space->max_size = MAX(space->size, bk_yaml_int(taken->options, "max_size", 0));
    g_hash_table_insert(encoder->spaces, taken, space);
    return space;
}

BkSpace *bk_encoder_space(BkEncoder *encoder) {
    return bk_encoder_space_of(encoder, encoder->host);
}

void bk_encoder_put_taken(BkNode *taken, BkData *data) {
    bk_data_unref(taken->built);
    taken->built = data;
    if (bk_data_equal(data, taken->data))
        g_clear_pointer(&taken->built, bk_data_unref);
}

void bk_encoder_put_sealed(BkNode *host, BkData *data, BkDiag *diag) {
    g_autoptr(BkData) before = bk_data_ref(host->built ? host->built : host->data);
    bk_encoder_put_taken(host, data);
    for (const BkKind *const *kind = bk_kinds; *kind && host->built && !host->is_part; kind++)
        if ((*kind)->seal && (*kind)->recognise(host))
            bk_encoder_put_taken(
                host, (*kind)->seal(before, g_steal_pointer(&host->built), host->path, diag));
}

bool bk_encoder_put(BkEncoder *encoder, BkData *data, BkDiag *diag) {
    g_autoptr(BkData) owned = data;
    const BkNode *node = encoder->node;
    if (!owned)
        return false;
    int64_t size = (int64_t)bk_data_size(owned);
    int64_t limit =
        node->is_part ? bk_range_size(node->at) : bk_yaml_int(node->options, "max_size", INT64_MAX);
    if (size > limit && size > (int64_t)bk_data_size(node->data))
        return bk_error(diag, bk_at(node->path),
                        "this is %" PRId64 " byte%s over: it has %" PRId64 ", and room for %" PRId64
                        "; make it smaller",
                        size - limit, bk_plural((uint64_t)(size - limit)), size, limit);
    if (node->is_part)
        bk_space_put(bk_encoder_space(encoder), node->at.first, bk_data_span(owned),
                     bk_at(node->path));
    else
        bk_encoder_put_taken(encoder->host, g_steal_pointer(&owned));
    return true;
}

BkData *bk_node_output(BkNode *child, BkDiag *diag) {
    if (child->built)
        return child->built;
    return bk_node_load(child, diag) ? child->data : NULL;
}
