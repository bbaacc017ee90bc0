/* Standard MIDI files in which controller 2 marks the start of a loop, and controller 4 its end. */
#pragma once

#include "base/data.h"
#include "base/diag.h"

typedef struct BkMidi {
    BkData *file; /* without any RMID wrapper */
    uint32_t format, division, tracks;
    GArray *events;                       /* the reader's own */
    uint64_t ticks, loop_start, loop_end; /* the end is 0 if there is no loop */
} BkMidi;

bool bk_is_midi(BkData *file);
BkMidi *bk_midi_read(BkData *file, const char *name, BkDiag *diag);
void bk_midi_free(BkMidi *midi);
double bk_midi_seconds(const BkMidi *midi, uint64_t tick);
/* The intro and `loops` passes of the loop, each at the tempo of the first. It must have a loop. */
BkData *bk_midi_unroll(const BkMidi *midi, uint32_t loops);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkMidi, bk_midi_free)
