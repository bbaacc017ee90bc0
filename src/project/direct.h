/* A tree without a project folder, for commands that go straight from a game to their result. */
#pragma once

#include "project/tree.h"

typedef struct BkDirect {
    BkGame *game;
    BkProfile *profile;
    BkTree *tree;
} BkDirect;

/* Takes `game`, which may be NULL after a fault. `profile` is a name or a file; with NULL, files
 * are only recognised. */
BkDirect *bk_direct_new(BkGame *game, const char *profile, const BkWork *work, BkDiag *diag);
void bk_direct_free(BkDirect *direct);

/* Adds to a node's options, before it is opened. `values` ends with NULL. */
void bk_direct_set_option(BkDirect *direct, BkNode *node, const char *key,
                          const char *const *values);
/* Takes a new model for an open node, as if its files had been edited. */
void bk_direct_edit(BkNode *node, void *model);
/* Encodes and checks the edits, setting `built` on what changed. */
bool bk_direct_build(BkDirect *direct, BkDiag *diag);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkDirect, bk_direct_free)
