/* Menus on the PC-98's text layer, whose labels are cut into gaiji: 16 by 16 glyphs. */
#ifndef BUNKAI_GAIJI_H
#define BUNKAI_GAIJI_H

#include "bunkai/convert.h"

enum { BK_GAIJI_COUNT = 256, BK_GAIJI_A_ROW = 40 };

/* Zero or NULL means the default, or what the profile says. */
typedef struct BkGaijiOptions {
    /* Its `folder` is a project, whose translations are set; or a BFNT file; or NULL, to start
     * from a blank font. The last two need `profile`. */
    BkProjectOptions project;
    const char *profile; /* a bundled name or a file */
    const char *node;    /* which of its `gaiji` nodes, if not the first */

    const char *font; /* sets every label afresh */
    uint32_t size;    /* in pixels; by default the largest at which all labels fit */
    bool bold;
    const char *const *texts; /* NAME=TEXT, ended by NULL */
    bool allocate;            /* choose IDs and columns freely, instead of keeping them */
    const BkRange *reserved;  /* more IDs to leave alone */
    size_t reserved_count;

    const char *output;  /* a folder for the font, the strings and the previews; may be NULL */
    BkDataFormat format; /* of the strings; BK_AS_BINARY gives CSV */
} BkGaijiOptions;

/* One string of gaiji on the screen. */
typedef struct BkGaijiString {
    char *name, *text;
    uint32_t column, row;
    uint8_t ids[BK_GAIJI_A_ROW];
    uint32_t cells;
    bool has_error; /* false if it has no centre to keep to, or no ink */
    double error;   /* in pixels: the ink's centre less the wanted one */
} BkGaijiString;

/* Glyphs that no string draws. */
typedef struct BkGaijiRun {
    BkRange ids;
    char *text; /* of their label, if the profile knows one; else NULL */
} BkGaijiRun;

typedef struct BkGaijiReport {
    BkGaijiString *strings;
    size_t string_count;
    BkGaijiRun *unused;
    size_t unused_count;
    /* These add up to 256. ID 0 ends a string, so it counts as reserved. */
    uint32_t drawn_slots, reserved_slots, unused_slots, blank_slots;
    uint32_t font_size; /* 0 if nothing was set */
} BkGaijiReport;

BK_API BkGaijiReport *bk_gfx_gaiji(const BkGaijiOptions *options, BkDiag *diag);
BK_API void bk_gaiji_report_free(BkGaijiReport *report);

#endif
