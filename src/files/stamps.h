/* Remembers the hashes of large files for as long as the system vouches that they are unchanged.
 * A file's stamp is its identity, its size, and the times of its last write and change; no program
 * can set the last. Where that would not show every write, a file has no stamp and is read. */
#pragma once

#include "base/data.h"
#include "base/diag.h"

/* Smaller files are quicker read. */
enum { BK_SMALLEST_STAMPED = 64 << 10 };

typedef struct BkStamps BkStamps;

/* `folder` is for the stamps alone. It may be missing or damaged. */
BkStamps *bk_stamps_read(const char *folder);
void bk_stamps_free(BkStamps *stamps);
/* With NULL for `stamps`, the file is always read. Safe to call from several threads. */
bool bk_stamps_hash(BkStamps *stamps, const char *path, BkHash *hash, BkDiag *diag);
/* Says what has just been staged for `path`. Safe to call from several threads. */
void bk_stamps_expect(BkStamps *stamps, const char *path, BkHash hash);
/* Keeps the stamps that were used, and those of what was expected and has arrived, if it can. */
void bk_stamps_write(BkStamps *stamps);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkStamps, bk_stamps_free)
