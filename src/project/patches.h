/* The named patches that a profile offers: bytes to change in a file, and limits that this lifts.
 */
#pragma once

#include "project/tree.h"

extern const BkKey bk_patch_keys[];

/* Before any node is opened: applies the `sets` of the patches named (the list may be NULL), and of
 * those that the game already has. */
bool bk_patches_select(BkTree *tree, const char *const *names, BkDiag *diag);
/* After building: changes the bytes, checking the old ones first. */
bool bk_patches_apply(BkTree *tree, const char *const *names, BkDiag *diag);
/* Owned: ", or build --with NAME, which ..." if a patch raises this option of the node; else "". */
char *bk_patches_advice(const BkNode *node, const char *key);
