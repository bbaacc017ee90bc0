/* A project on two boards: as it is, and with its code moved. */
#pragma once

#include "bunkai/shift.h"
#include "kinds/code/placed.h"
#include "run/board.h"

typedef struct BkMoved {
    const BkNode *node; /* of the plain build */
    BkCodeShift shift;
} BkMoved;

typedef struct BkShiftedPair {
    BkBoard *plain, *shifted;
    GArray *moved; /* BkMoved */
} BkShiftedPair;

/* How far the byte that the plain board now has at `address` was moved; or 0. */
uint32_t bk_shifted_distance(const BkShiftedPair *pair, uint16_t address);

/* Runs fresh boards side by side, instruction by instruction, until the shifted one goes to or
 * reads the wrong place. Sets `cause` and `suspect`, and returns that frame; or -1 if it never
 * does. */
int64_t bk_shifted_find_stray(const BkShiftedPair *pair, int64_t frames, BkShiftResult *result);
