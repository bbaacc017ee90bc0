/* Carrying graphics and star fields to another machine. Zero or NULL means the default. */
#ifndef BUNKAI_CONVERT_H
#define BUNKAI_CONVERT_H

#include "bunkai/gfx.h"

typedef enum BkDataFormat { BK_AS_BINARY, BK_AS_C, BK_AS_ASSEMBLY } BkDataFormat;

/* Where converted data goes. */
typedef struct BkDestination {
    const char *target; /* see bunkai/gfx.h */
    const char *folder;
    const char *name; /* starts every file name and symbol */
    BkDataFormat format;
    uint32_t first_tile, first_palette; /* where the program will put them */
} BkDestination;

/* The colour that changed most. */
typedef struct BkColourError {
    uint32_t wanted, shown; /* 0xRRGGBB */
    double distance;        /* between them, in red, green and blue */
} BkColourError;

typedef struct BkConvertSummary {
    uint32_t columns, rows; /* of the map */
    uint32_t tiles, palettes, colours;
    BkColourError worst;
} BkConvertSummary;

typedef enum BkSharing { BK_SHARE_NONE, BK_SHARE_EQUAL, BK_SHARE_MIRRORED } BkSharing;

typedef struct BkConvertOptions {
    const char *picture;      /* a PNG file, */
    BkProjectOptions project; /* or a project */
    const char *node;         /* and its tiles, meta-tiles or map */
    bool whole;               /* as for bk_gfx_draw */
    /* The picture is square cells of this size, each posed by itself; so are a node's tiles. */
    uint32_t cell;
    bool pad; /* each such cell starts a tile of the target */
    BkPose pose;
    BkSharing sharing;
    uint32_t palettes; /* the most to use */
    BkDestination to;
} BkConvertOptions;

/* `summary` may be NULL. */
BK_API bool bk_gfx_convert(const BkConvertOptions *options, BkConvertSummary *summary,
                           BkDiag *diag);

typedef struct BkStarOptions {
    const char *profile; /* a bundled name or a file */
    uint32_t origin;     /* the register's step at the top left corner */
    BkPose pose;
    bool with_black;
} BkStarOptions;

typedef struct BkStarPoint {
    uint32_t step, x, y;
    uint32_t colour, rgb; /* the hardware's number, and 0xRRGGBB */
} BkStarPoint;

/* Owned, for bk_free: the whole field by rising step, lit or not. */
BK_API BkStarPoint *bk_stars_list(const BkStarOptions *options, size_t *count, BkDiag *diag);
/* With 0 `frames`, a PNG of the whole field. Else an APNG of what the screen shows from the origin
 * on; the scale must be a multiple of 3 for it to show parts of a pixel. */
BK_API bool bk_stars_draw(const BkStarOptions *options, uint32_t frames, const char *output,
                          BkDiag *diag);

/* Two Galois shift registers name palette entries: one blanks them, the other restores them. */
typedef struct BkBlink {
    uint32_t taps;  /* 0x1B0 */
    uint32_t seed;  /* the first's first state: 1 */
    uint32_t phase; /* the steps by which the second is behind: 127 */
    uint32_t steps; /* in a frame: 5 */
} BkBlink;

typedef struct BkStarSheetOptions {
    BkStarOptions stars;
    BkDestination to;
    BkBlink blink;
    int32_t shift_x, shift_y; /* of the sheet, from the middle of the screen */
    uint32_t frames;          /* of the animated preview: 256 */
} BkStarSheetOptions;

enum { BK_MAX_STAR_HALVES = 256 };

typedef struct BkStarSheetSummary {
    BkConvertSummary sheet; /* a palette serves half a sprite */
    uint32_t stars;
    uint32_t halves[BK_MAX_STAR_HALVES]; /* stars in each palette */
    int32_t left, top;                   /* of the sheet on the screen */
    BkBlink blink;                       /* with the defaults filled in */
    uint32_t restore_seed, blink_period;
} BkStarSheetSummary;

/* Rebuilds the field from a target's sprites, with a palette entry for each star. */
BK_API bool bk_stars_convert(const BkStarSheetOptions *options, BkStarSheetSummary *summary,
                             BkDiag *diag);

#endif
