/* Growing the tree of nodes from a game and a profile. */
#pragma once

#include "project/kind.h"
#include "project/profile.h"

struct BkTree {
    BkNode *root; /* has the game's files and then the regions as children; no bytes or kind */
    guint file_count;
    const BkProfile *profile;
    const BkNotes *notes, *evidence; /* either may be NULL */
    BkWork work, quiet_work;
    /* Whether a node that is recognised must stay raw all the same. May be NULL. */
    bool (*stays_raw)(void *owner, const BkNode *node);
    void *owner;
    GHashTable *inner_specs; /* "DISK/FILE" -> the BkYaml that found it; may be NULL */
    GHashTable *by_name;     /* open BkNode -> its children by name, once a path has led there */
    bool exact;              /* every hash that the profile gives has matched */
    bool skimming;           /* only kinds and bytes are wanted, so executables are not analysed */
    bool closing;            /* nodes are being freed, in any order */
};

/* Borrows its arguments. Opens nothing yet. */
BkTree *bk_tree_new(BkGame *game, const BkProfile *profile, const BkNotes *notes,
                    const BkWork *work, BkDiag *diag);
void bk_tree_free(BkTree *tree);

bool bk_tree_open_all(BkTree *tree, BkDiag *diag);
/* Opens the node with that path and those above it. NULL if there is none or opening failed. */
BkNode *bk_tree_open_path(BkTree *tree, const char *path, BkDiag *diag);
/* Owned array of the nodes made so far, parents first, without the root and absorbed nodes. */
GPtrArray *bk_tree_list(const BkTree *tree);

bool bk_node_load(BkNode *node, BkDiag *diag);
/* Loads and decodes. Children are added, but only parts are opened with it. */
bool bk_node_open(BkNode *node, BkDiag *diag);
/* Decodes a file outside any game's tree, if a kind with just those flags recognises it. */
bool bk_node_decode_alone(BkNode *node, BkGameFile *file, uint32_t flags);
/* Gives names and paths to the children that have none. */
void bk_node_name_children(BkNode *node);
/* Where a part lies in the bytes of its host, whose first has the address `load`. False if that is
 * outside them. */
bool bk_part_locate(const BkYaml *spec, BkSpan host, int64_t load, BkRange *at);
/* Adds and opens the parts of a node of kind `parts`. */
bool bk_parts_open(BkNode *host, BkDiag *diag);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkTree, bk_tree_free)
