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

/* The same for pieces whose places are known beforehand, and that are needed at once. */
typedef struct BkShelf BkShelf;

/* NULL, which the other functions accept, if that much fits in memory or there is no other room. */
BkShelf *bk_shelf_new(uint64_t size);
void bk_shelf_free(BkShelf *shelf);
/* Takes `data`, and returns the same bytes. Safe to call from several threads. */
BkData *bk_shelf_put(BkShelf *shelf, uint64_t offset, BkData *data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkSpool, bk_spool_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkShelf, bk_shelf_free)
