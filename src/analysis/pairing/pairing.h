/* Which line, routine and address of one revision is which of another. See docs/revisions.md. */
#pragma once

#include "analysis/pairing/sketch.h"
#include "base/ranges.h"

/* Lines from `first` up to `end`. */
typedef struct BkStretch {
    uint32_t first, end;
} BkStretch;

typedef struct BkPairedRoutine {
    BkStretch lines;
    uint32_t partner; /* a routine of the other side, or BK_UNMATCHED */
} BkPairedRoutine;

typedef struct BkPairingSide {
    const BkSketch *sketch;
    const BkSketchLine *lines;
    uint32_t count;
    uint32_t *partners; /* by line: one of the other side, or BK_UNMATCHED */
    bool *starts;       /* by line, and true past the last: a routine starts here */
    uint32_t *owners;   /* by line: its routine */
    GArray *routines;   /* BkPairedRoutine */
} BkPairingSide;

/* Partners lie in routines that are partners, and keep their order there. */
typedef struct BkPairing {
    BkPairingSide old, now;
    GArray *moves; /* addresses that their uses have paired, by rising old address */
} BkPairing;

/* Borrows the sketches, which are finished. */
BkPairing *bk_pairing_new(const BkSketch *old, const BkSketch *now);
void bk_pairing_free(BkPairing *pairing);

/* Whether an old line has a partner that differs only in addresses that moved. */
bool bk_pairing_unchanged(const BkPairing *pairing, uint32_t line);
/* Where a label at an old address belongs now, or -1. */
int64_t bk_pairing_label(const BkPairing *pairing, int64_t address);
/* Where the same bytes now start, if they are unchanged and still together; or -1. */
int64_t bk_pairing_bytes(const BkPairing *pairing, BkRange range);
/* Owned: what stands for the range now, with whatever was changed inside its routines. */
BkRanges *bk_pairing_stretch(const BkPairing *pairing, BkRange range);

static inline BkPairedRoutine *bk_pairing_routine(const BkPairingSide *side, uint32_t index) {
    return &g_array_index(side->routines, BkPairedRoutine, index);
}

/* The steps of bk_pairing_new, in order. */

void bk_pairing_link_lines(BkPairing *pairing);
void bk_pairing_pair_routines(BkPairing *pairing);
/* Also pairs routines that share nothing but their callers. */
void bk_pairing_count_uses(BkPairing *pairing);
/* Links what can be linked between the partners of two routines. */
void bk_pairing_fill(BkPairing *pairing, BkStretch old, BkStretch now);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkPairing, bk_pairing_free)
