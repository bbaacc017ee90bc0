/* One call of bk_port. */
#pragma once

#include "bunkai/revisions.h"
#include "files/stage.h"
#include "kinds/revision/counterparts.h"

typedef struct BkPorter {
    BkPortResult result; /* first, so that the two are freed as one */
    BkArena *arena;
    GArray *leftovers; /* BkLeftover */
    BkProject *from, *to;
} BkPorter;

/* Copies its strings. */
void bk_porter_leave(BkPorter *porter, BkLeftover leftover);
/* Adds to the notes in memory. Without `all`, only what changes how code is read, and it counts
 * nothing. Returns whether a note was added. */
bool bk_port_notes(BkPorter *porter, BkCounterparts *pair, bool all);
/* `pairs` is an array of BkCounterparts. */
bool bk_port_translations(BkPorter *porter, const GArray *pairs, BkStage *stage, BkDiag *diag);
