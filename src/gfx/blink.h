/* Making palette entries blink with two Galois shift registers. */
#pragma once

#include "bunkai/convert.h"

#include <glib.h>

typedef struct BkSchedule {
    BkBlink blink;
    uint32_t period;
    uint32_t *states;   /* of the register that blanks, from its seed on */
    uint32_t *steps_to; /* by entry: its index in `states`, or UINT32_MAX */
} BkSchedule;

/* Fills in the defaults. The register must name each of `entries` but 0, and no others. */
BkSchedule *bk_schedule_new(BkBlink blink, uint32_t entries, BkDiag *diag);
void bk_schedule_free(BkSchedule *schedule);

/* The entry that step `step` restores. */
uint32_t bk_schedule_restored(const BkSchedule *schedule, uint32_t step);
/* Whether an entry is blank after that many frames. All start lit. */
bool bk_schedule_is_dark(const BkSchedule *schedule, uint32_t entry, uint32_t frames);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkSchedule, bk_schedule_free)
