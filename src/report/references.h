/* The links of every node, found by their target. May be read from several threads. */
#pragma once

#include "kinds/xref/mentions.h"

typedef struct BkReferences BkReferences;

BkReferences *bk_references_new(const BkXref *xref);
void bk_references_free(BkReferences *references);

/* NULL for a node that refers to nothing. */
const BkReferrer *bk_references_of(const BkReferences *references, const BkNode *node);
