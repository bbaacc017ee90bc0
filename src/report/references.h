/* The links of every node, found by their target. May be read from several threads. */
#pragma once

#include "kinds/xref/xref.h"

typedef struct BkReferences BkReferences;

typedef struct BkMention {
    const BkReferrer *referrer;
    const BkLink *link;
} BkMention;

BkReferences *bk_references_new(const BkXref *xref);
void bk_references_free(BkReferences *references);

/* NULL for a node that refers to nothing. */
const BkReferrer *bk_references_of(const BkReferences *references, const BkNode *node);
/* Owned, or NULL if there is none: a BkMention of each link to those addresses of `owner`, by
 * access, node and source. */
GArray *bk_references_to(const BkReferences *references, const BkReferrer *owner, BkRange range);
