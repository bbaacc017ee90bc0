/* Finding a profile's files in a game. */
#pragma once

#include "project/tree.h"

/* Adds a child to the tree's root for each file of the game and then for each region, and sets
 * tree->exact. A ROM set is first made what the profile lists: `game` gains the chips that it
 * shares with its parent, and loses other files. */
bool bk_match_files(BkTree *tree, BkGame *game, BkDiag *diag);

/* Owned: the name of the bundled profile that fits the game best, or NULL. Sets `unvouched`. */
char *bk_match_recognise(BkGame *game, BkDiag *diag);
/* Owned: the profile that the user has named, or else that one. */
char *bk_match_choose(BkGame *game, const char *named, BkDiag *diag);

/* How many leading characters of every file's name are folders that all of them share. */
size_t bk_match_shared_prefix(const BkGame *game);
