/* Finding few palettes such that each tile has all its colours in one of them. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Distinct colours, by their numbers. */
typedef struct BkColourGroup {
    uint32_t count;
    const uint32_t *colours;
} BkColourGroup;

typedef struct BkPalettePacking {
    const BkColourGroup *groups;
    uint32_t group_count, colour_count;
    uint32_t room, limit; /* colours in a palette, and palettes */

    /* The caller's arrays, filled in. */
    uint32_t *palette_of; /* by group; BK_UNPACKED if it found no place */
    uint32_t *colours;    /* `room` for each palette; BK_UNPACKED where there is none */
    uint32_t palettes;
} BkPalettePacking;

constexpr uint32_t BK_UNPACKED = UINT32_MAX;

/* The problem is NP-hard, so false does not prove that there is no way. */
bool bk_pack_palettes(BkPalettePacking *packing);
