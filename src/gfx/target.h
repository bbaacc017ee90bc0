/* A machine that graphics are converted for. */
#pragma once

#include "codec/colour.h"
#include "codec/tilemap.h"

typedef struct BkTarget {
    BkArena *arena;
    const BkYaml *spec;
    BkLayout layout;
    BkColourFormat colours;
    uint32_t palettes, pens;
    uint32_t first_pen; /* 1 if pen 0 is transparent */
    uint64_t tiles;     /* how many it can number */
    BkTilemap map;      /* the form of a cell, with no cells */
} BkTarget;

extern const BkPresets bk_target_presets;

BkTarget *bk_target_open(const char *argument, BkDiag *diag);
void bk_target_free(BkTarget *target);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkTarget, bk_target_free)
