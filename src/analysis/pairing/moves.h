/* An address and its place in the other revision, as the lines that hold it tell. */
#pragma once

#include "analysis/pairing/pairing.h"

typedef struct BkMove {
    uint32_t from, to;
    uint32_t sure_uses, uses;
    bool beaten; /* as many uses give either address another partner */
} BkMove;

static inline int64_t bk_move_distance(const BkMove *move) {
    return (int64_t)move->to - move->from;
}
