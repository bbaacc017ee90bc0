/* Looking at graphics. In all options, zero or NULL means the default.
 *
 * A layout, colour format or target is a preset's name, a YAML file, or YAML in braces. */
#ifndef BUNKAI_GFX_H
#define BUNKAI_GFX_H

#include "bunkai/project.h"

/* Flips come first. */
typedef struct BkPose {
    bool flip_x, flip_y;
    uint32_t degrees; /* clockwise: 0, 90, 180 or 270 */
    uint32_t scale;   /* up to 16 */
} BkPose;

typedef struct BkViewOptions {
    const char *const *files; /* joined in order; ended by NULL */
    uint32_t interleave;      /* or taken in turns, this many bytes each */
    uint64_t offset, length;
    const char *layout; /* without one, a contact sheet of all presets is drawn */
    uint32_t count, columns;
    /* "#RRGGBB,#RRGGBB,...", an indexed PNG, a project's CSV, or any file with `palette_format`. */
    const char *palette, *palette_format;
    uint64_t palette_offset;
    uint32_t set; /* which run of colours in the palette */
    BkPose pose;  /* of each tile */
    const char *output;
} BkViewOptions;

BK_API bool bk_gfx_view(const BkViewOptions *options, BkDiag *diag);

/* Draws a project's tiles, meta-tiles or map as they would be built. A map with `joined` is drawn
 * whole if `whole` is set. */
BK_API bool bk_gfx_draw(const BkProjectOptions *project, const char *node, bool whole, BkPose pose,
                        const char *output, BkDiag *diag);

typedef struct BkPixelDifference {
    uint64_t pixels, differing;
    uint32_t x, y;                     /* of the first that differs */
    uint32_t colours[2];               /* there, as 0xAARRGGBB */
    uint32_t left, top, right, bottom; /* around all of them, inclusive */
} BkPixelDifference;

/* Compares two PNG files by colour. `output`, if not NULL, gets the first in grey with the
 * differences in magenta. Returns true whether or not they differ. */
BK_API bool bk_gfx_compare(const char *a, const char *b, const char *output,
                           BkPixelDifference *difference, BkDiag *diag);

typedef struct BkPreset {
    const char *sort; /* "layout", "colour format" or "target" */
    char *name, *title;
} BkPreset;

/* Ended by a NULL name. */
BK_API BkPreset *bk_gfx_presets(void);
BK_API void bk_gfx_presets_free(BkPreset *list);

#endif
