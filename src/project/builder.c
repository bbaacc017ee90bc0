/* Building in memory, from the leaves up. Each host is one link. */
#include "project/project.h"
#include "project/region.h"

typedef struct Builder {
    BkProject *project;
    bool forced;
} Builder;

typedef struct Batch {
    const Builder *builder;
    GPtrArray *nodes;
} Batch;

static bool build_host(const Builder *builder, BkNode *host, BkDiag *diag);

static bool build_batch_item(void *user, size_t index, BkDiag *diag) {
    const Batch *batch = user;
    return build_host(batch->builder, batch->nodes->pdata[index], diag);
}

/* Only leaves that stand alone are built side by side. */
static bool build_children(const Builder *builder, const BkNode *node, BkDiag *diag) {
    g_autoptr(GPtrArray) leaves = g_ptr_array_new();
    bool ok = true;
    for (guint i = 0; i < node->children->len; i++) {
        BkNode *child = bk_node_child(node, i);
        if (child->children->len || child->taken->len || child->taken_by)
            ok &= build_host(builder, child, diag);
        else if (child->touched || builder->forced)
            g_ptr_array_add(leaves, child);
    }
    return bk_parallel_for(&node->tree->work, "building", leaves->len, build_batch_item,
                           &(Batch){builder, leaves}, diag) &&
           ok;
}

static bool any_child_changed(const BkNode *node) {
    for (guint i = 0; i < node->children->len; i++)
        if (bk_node_child(node, i)->built || bk_node_child(node, i)->edited)
            return true;
    return false;
}

/* Such a part gets its bytes from a link of its own, or from the node that took it. */
static bool is_linked_apart(const BkNode *node, const BkNode *host) {
    return node != host && (node->taken_by || node->kind == &bk_kind_parts);
}

static bool encode_member(const Builder *builder, BkNode *node, BkEncoder *encoder, BkDiag *diag) {
    encoder->node = node;
    if (is_linked_apart(node, encoder->host)) {
        bool ok = build_host(builder, node, diag);
        return (!node->built || bk_encoder_put(encoder, bk_data_ref(node->built), diag)) && ok;
    }
    bool has_members = !(node->kind->flags & BK_KIND_EXECUTABLE);
    bool ok = !has_members || build_children(builder, node, diag);
    if ((node->touched || builder->forced) && !bk_node_import(builder->project, node, diag))
        return false;
    bool changed = node->edited || (has_members && any_child_changed(node));
    if (changed && !node->kind->encode)
        return bk_error(diag, bk_at(node->path),
                        "bunkai can read a %s but not write one; undo the edits inside it",
                        node->kind->name);
    bool exercised = builder->forced && node->kind->encode && !(node->kind->flags & BK_KIND_OPAQUE);
    node->encoded = changed || exercised;
    if (node->encoded && !node->kind->encode(node, bk_node_current_model(node), encoder, diag))
        node->broken = true;
    return ok && !node->broken;
}

static void bind_member(BkNode *node, BkEncoder *encoder) {
    encoder->node = node;
    if (node->kind == &bk_kind_free)
        bk_ranges_add_all(bk_encoder_space(encoder)->free, node->extents);
    for (guint i = 0; i < node->references->len; i++) {
        const BkNodeReference *found = &g_array_index(node->references, BkNodeReference, i);
        BkSpace *host = bk_encoder_space(encoder);
        bk_space_add_reference(
            found->holder ? bk_encoder_space_of(encoder, found->holder) : host,
            (BkReference){found->format, found->site, found->target, host, false});
    }
    if (!node->encoded && node->kind->bind)
        node->kind->bind(node, encoder);
}

static bool link_members(const GPtrArray *members, BkEncoder *encoder, BkDiag *diag) {
    if (g_hash_table_size(encoder->spaces) == 0)
        return true;
    for (guint i = 0; i < members->len; i++)
        if (!is_linked_apart(members->pdata[i], encoder->host))
            bind_member(members->pdata[i], encoder);
    if (!bk_link_run(encoder->link, diag))
        return false;
    GHashTableIter spaces;
    g_hash_table_iter_init(&spaces, encoder->spaces);
    for (void *node, *space; g_hash_table_iter_next(&spaces, &node, &space);)
        bk_encoder_put_sealed(node, bk_data_ref(((BkSpace *)space)->built), diag);
    return true;
}

static bool check_member(const Builder *builder, BkNode *node, BkEncoder *encoder, BkDiag *diag) {
    encoder->node = node;
    const BkSpace *space = g_hash_table_lookup(encoder->spaces, encoder->host);
    bool shifted = space && (space->shifted->len ||
                             bk_data_size(space->built) > bk_data_size(space->original));
    if (shifted && !builder->project->unaudited && node->kind->audit &&
        !node->kind->audit(node, encoder, diag))
        return false;
    return !node->encoded || bk_node_recheck(node, encoder, diag);
}

static bool link_host(const Builder *builder, BkNode *host, BkDiag *diag) {
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    if (host->kind == &bk_kind_parts || (host->kind->flags & BK_KIND_EXECUTABLE))
        g_ptr_array_extend(members, host->children, NULL, NULL);
    if (host->kind != &bk_kind_parts)
        g_ptr_array_add(members, host);
    g_autoptr(BkLink) link = bk_link_new();
    g_autoptr(GHashTable) spaces = g_hash_table_new(NULL, NULL);
    BkEncoder encoder = {.forced = builder->forced, .host = host, .link = link, .spaces = spaces};
    bool ok = true;
    for (guint i = 0; i < members->len; i++)
        ok &= encode_member(builder, members->pdata[i], &encoder, diag);
    bool linked = link_members(members, &encoder, diag);
    for (guint i = 0; i < members->len; i++) {
        BkNode *node = members->pdata[i];
        if (node->broken || is_linked_apart(node, host))
            continue;
        node->broken = linked ? !check_member(builder, node, &encoder, diag) : node->encoded;
        ok &= !node->broken;
    }
    host->broken |= !linked;
    bk_data_rest(host->data);
    return ok && linked;
}

static bool build_host(const Builder *builder, BkNode *host, BkDiag *diag) {
    if (host->taken_by)
        return build_host(builder, (BkNode *)bk_node_host(host->taken_by), diag);
    if (host->building == BK_STEP_RUNNING)
        return bk_error(diag, bk_at(host->path),
                        "this is built from a node that is built from it; correct the profile");
    if (host->building == BK_STEP_WAITING && host->opening == BK_STEP_DONE) {
        host->building = BK_STEP_RUNNING;
        bool ok = link_host(builder, host, diag) &&
                  (!bk_node_is_region(host) || bk_region_split(host, diag));
        host->building = ok ? BK_STEP_DONE : BK_STEP_FAILED;
    }
    return host->building != BK_STEP_FAILED;
}

bool bk_project_assemble(BkProject *project, bool forced, BkDiag *diag) {
    return build_children(&(Builder){project, forced}, project->tree->root, diag);
}
