/* Bringing a project's files up to date without ever overwriting an edit. */
#pragma once

#include "files/stage.h"
#include "project/project.h"

typedef struct BkRefresh {
    BkProject *project; /* its ledger is the old one */
    BkStage *stage;
    GMutex lock; /* guards the rest */
    BkLedger *ledger;
    GHashTable *copies; /* hashes of the generated text that is on disk or staged */
    GHashTable *folded_names;
    BkUnpackSummary summary;
} BkRefresh;

BkRefresh *bk_refresh_new(BkProject *project);
void bk_refresh_free(BkRefresh *refresh);

/* Stages whatever `fresh` calls for. `node` is NULL for the core's own files. Returns what the
 * file will then hold, or NULL on an error. Safe to call from several threads. */
BkData *bk_refresh_file(BkRefresh *refresh, const BkNode *node, const char *name, BkFileRole role,
                        BkData *fresh, BkDiag *diag);
/* Stages a file that bunkai does not merge, if it differs from what is there. Takes `data`. */
bool bk_refresh_plain(BkRefresh *refresh, const char *name, BkData *data, BkDiag *diag);
/* Deals with files that are no longer generated, then puts everything in place. */
bool bk_refresh_commit(BkRefresh *refresh, BkDiag *diag);

/* Owned: a text file as it was generated, or NULL if the copy is lost. */
char *bk_project_read_base(BkProject *project, BkHash hash);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkRefresh, bk_refresh_free)
