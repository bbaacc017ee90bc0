/* The walk over a listing's items that makes its sketch, for any CPU. */
#pragma once

#include "analysis/pairing/sketch.h"
#include "kinds/code/code.h"

typedef struct BkSketcher {
    const BkCode *code;
    const BkAnalysis *analysis;
    BkSketch *out;
    BkUses uses;       /* those that are not behind the item */
    BkItem last;       /* that was added; at first, one of no bytes */
    bool starts_block; /* if the item is data */
    bool runs_on;      /* the last item is an instruction that runs into this one */
    uint32_t reach;    /* the farthest that a branch of this routine goes */
} BkSketcher;

/* Returns false if it leaves the item out, as filler. */
typedef bool (*BkItemSketcher)(BkSketcher *sketcher, BkItem item);

void bk_code_sketch_items(const BkNode *node, BkItemSketcher add, BkSketch *out);
/* For each instruction: code that nothing runs into starts a routine if it `stands_apart`, unless
 * it is the rest of one that branched there. `branch` is where it branches nearby, or 0. */
bool bk_sketcher_starts_routine(BkSketcher *sketcher, uint32_t address, bool stands_apart,
                                uint32_t branch);
