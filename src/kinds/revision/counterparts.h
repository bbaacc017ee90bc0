/* Which node of one revision is which of another, and what lies where in the two. */
#pragma once

#include "analysis/pairing/pairing.h"
#include "files/po.h"
#include "project/subject.h"

typedef struct BkCounterparts {
    const BkNode *old, *now; /* one may be NULL */
    BkSketch *sketches[2];
    BkPairing *pairing;
} BkCounterparts;

/* With every node open. A project has the names typed into its listings, and is not kept locked. */
BkProject *bk_revision_open(const BkSubject *subject, BkDiag *diag);
/* Owned array of BkCounterparts, which holds every node of both trees, parents first. */
GArray *bk_counterparts_find(const BkTree *old, const BkTree *now);
/* Borrowed, and made on first use. NULL unless both are programs of one kind. */
const BkPairing *bk_counterparts_pairing(BkCounterparts *pair);

/* Fills the two empty catalogues with the strings of the two nodes. Owned, for each entry of `old`:
 * the entry of `now` with the same text and in the same order, or BK_UNMATCHED. */
uint32_t *bk_align_strings(const BkCounterparts *pair, BkPo *old, BkPo *now);
