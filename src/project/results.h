/* A folder of files made straight from a game, of which a user may since have edited some. All are
 * written, or none. */
#pragma once

#include "files/game.h"

typedef struct BkResults BkResults;

/* Refuses a folder that lies in the game. With `force`, files that differ are replaced. Borrows
 * `folder` and `game`. */
BkResults *bk_results_new(const char *folder, bool force, const BkGame *game, BkDiag *diag);
/* Removes whatever was not committed. */
void bk_results_free(BkResults *results);

/* Safe to call from several threads. */
bool bk_results_put(BkResults *results, const char *name, BkData *data, BkDiag *diag);
bool bk_results_commit(BkResults *results, BkDiag *diag);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkResults, bk_results_free)
