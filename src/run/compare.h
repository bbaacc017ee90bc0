/* Running two builds of a game side by side, until they differ. */
#pragma once

#include "run/board.h"

typedef enum BkDivergenceKind {
    BK_DIVERGED_NEVER,
    BK_DIVERGED_IN_OUTPUTS, /* what was written to the latches: sound, coin counters, flip */
    BK_DIVERGED_IN_PICTURE,
} BkDivergenceKind;

typedef struct BkDivergence {
    BkDivergenceKind kind;
    int64_t frame;
    BkMachineOutput outputs[2]; /* the first that differ; `latch` is NULL where one has no more */
    int32_t address;            /* the lowest in video memory that differs, or -1 */
} BkDivergence;

/* Runs both on from where they stand, with the controls that the caller has set on each, and leaves
 * them at the end of the frame that differs. Both must have the same profile and graphics. */
bool bk_boards_compare(BkBoard *a, BkBoard *b, int64_t frames, BkDivergence *divergence,
                       BkDiag *diag);
