#pragma once

#include "project/direct.h"

/* Gives the names in a text file, one on each line, to every file of the game. `path` may be NULL.
 */
bool bk_archive_supply_names(BkDirect *direct, const char *path, BkDiag *diag);
