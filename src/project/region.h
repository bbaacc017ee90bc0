/* Regions: nodes whose bytes are joined from several files, the chips, and split back on build. */
#pragma once

#include "project/tree.h"

/* Adds each region whose chips are all there to the tree's root. It takes its chips. */
bool bk_regions_add(BkTree *tree, BkDiag *diag);
/* False, with an error for each, if regions were left out for want of a chip. */
bool bk_regions_check_whole(const BkTree *tree, BkDiag *diag);

static inline bool bk_node_is_region(const BkNode *node) {
    return node->parent == node->tree->root && !node->file;
}

/* Hands what was built of a region on to its chips. */
bool bk_region_split(const BkNode *region, BkDiag *diag);
/* The other way: takes in a change that was made to a chip afterwards. */
void bk_region_rejoin(BkNode *region);
