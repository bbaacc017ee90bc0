/* What `encode`, `bind`, `recheck` and `audit` work through. */
#pragma once

#include "project/node.h"

typedef struct BkEncoder {
    bool forced; /* by `verify`: reuse no original bytes */
    const BkNode *node;

    /* The core's own. */
    BkNode *host;
    BkLink *link;
    GHashTable *spaces; /* BkNode -> BkSpace */
} BkEncoder;

/* The simple way: takes the new bytes of node->data. A part's may not outgrow its place. */
bool bk_encoder_put(BkEncoder *encoder, BkData *data, BkDiag *diag);
/* Takes the new bytes of a node from bk_node_take. */
void bk_encoder_put_taken(BkNode *taken, BkData *data);
/* The same for any host, sealed by its kind if it has changed. */
void bk_encoder_put_sealed(BkNode *host, BkData *data, BkDiag *diag);

/* The general way: the space of the node's host, or of a taken node, to add fragments to. */
BkSpace *bk_encoder_space(BkEncoder *encoder);
BkSpace *bk_encoder_space_of(BkEncoder *encoder, BkNode *taken);

/* Borrowed: the bytes that a child now has. `child->built` is NULL if they are the original. */
BkData *bk_node_output(BkNode *child, BkDiag *diag);
