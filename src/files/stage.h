/* All writing. Files are written in full beside their targets and only then renamed into place,
 * so a failed or interrupted run leaves every earlier file whole. */
#pragma once

#include "base/data.h"
#include "base/diag.h"

/* Fixed, so that the next run clears what a killed run left. */
#define BK_STAGED_SUFFIX ".bunkai-staged"

typedef struct BkStage BkStage;

typedef enum BkDurability {
    BK_REPRODUCIBLE, /* can be made again */
    BK_PRECIOUS,     /* holds a user's work: reaches the disk before it replaces anything */
} BkDurability;

/* Nothing is written outside `folder`, which is created when needed. */
BkStage *bk_stage_new(const char *folder);
/* Removes whatever was not committed. */
void bk_stage_free(BkStage *stage);

/* `name` is relative to the folder. Safe to call from several threads. */
bool bk_stage_put(BkStage *stage, const char *name, const BkData *data, BkDurability durability,
                  BkDiag *diag);
/* Deletes a file, and the folders that this empties, before the renames. */
void bk_stage_remove(BkStage *stage, const char *name);
/* Renames in the order of staging. */
bool bk_stage_commit(BkStage *stage, BkDiag *diag);

/* Reports a path that is, or lies in, one of `inputs` (ended by NULL; may be NULL). */
bool bk_check_output(const char *path, const char *const *inputs, BkDiag *diag);
/* Stages and commits one file, refusing to replace any of `inputs` (ended by NULL; may be NULL). */
bool bk_write_file(const char *path, const BkData *data, const char *const *inputs, BkDiag *diag);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkStage, bk_stage_free)
