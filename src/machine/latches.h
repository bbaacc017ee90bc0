/* The bits that a program writes to the board: flip, bank, interrupt enable, the sound command. */
#pragma once

#include "machine/memory.h"

typedef struct BkLatch {
    const char *name;
    uint16_t address, mirror;
    uint8_t mask;
    int64_t value; /* the masked bits, shifted down */
} BkLatch;

typedef struct BkLatches {
    BkLatch *items;
    size_t count;
} BkLatches;

/* `spec` is a checked `machine:` section, which must outlive the latches. Free `items`. */
BkLatches bk_latches_new(const BkYaml *spec, BkMemory *memory);
/* NULL if there is none, which is reported. */
BkLatch *bk_latches_find(const BkLatches *latches, const char *name, BkPlace place, BkDiag *diag);

static inline bool bk_latch_is_at(const BkLatch *latch, uint16_t address) {
    return (address & ~latch->mirror) == latch->address;
}

static inline uint8_t bk_latch_value_of(const BkLatch *latch, uint8_t byte) {
    return (uint8_t)((byte & latch->mask) >> __builtin_ctz(latch->mask));
}
