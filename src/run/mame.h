/* What the readers and writers of MAME's files share. See docs/formats/mame.md. */
#pragma once

#include "bunkai/mame.h"
#include "kinds/code/placed.h"
#include "run/board.h"

/* MAME's name for the processor that runs a `code` node: its region's. */
const char *bk_mame_cpu_of(const BkNode *node);

/* Adds to the notes in memory. `programs` are imported and built `code` nodes. */
bool bk_mame_read_comments(BkProject *project, const GPtrArray *programs, const char *path,
                           BkMameSummary *summary, BkDiag *diag);
/* Refuses a file with comments that writing it afresh would lose. */
bool bk_mame_check_imported(const GPtrArray *programs, const char *path, BkDiag *diag);
/* Owned. */
GString *bk_mame_format_comments(const GPtrArray *programs, const char *set, size_t *count);
/* Marks what was executed in `uses`, which has BK_Z80_SPACE bytes for each of `programs`. */
bool bk_mame_read_trace(const GPtrArray *programs, const char *path, uint8_t *uses,
                        BkMameSummary *summary, BkDiag *diag);
