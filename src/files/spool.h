/* Collects bytes that may be too many for memory: past a megabyte they go to a temporary file. */
#pragma once

#include "base/data.h"
#include "base/diag.h"

typedef struct BkSpool BkSpool;

BkSpool *bk_spool_new(void);
void bk_spool_free(BkSpool *spool);
/* Returns where the bytes start. Safe to call from several threads. */
size_t bk_spool_add(BkSpool *spool, BkSpan bytes);
/* Everything that was added. Call it once, last. */
BkData *bk_spool_finish(BkSpool *spool, BkDiag *diag);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkSpool, bk_spool_free)
