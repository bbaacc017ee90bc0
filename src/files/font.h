/* Setting a line of text in one colour, in a TrueType, OpenType, BDF or PCF font. */
#pragma once

#include "base/data.h"
#include "base/diag.h"

enum { BK_LINE_WIDTH = 640, BK_LINE_HEIGHT = 64, BK_LINE_BASE = 44 };

/* From its first lit column to its last. Bit y of a column is row y; letters stand on the row
 * above BK_LINE_BASE. */
typedef struct BkInk {
    uint32_t width; /* may exceed the columns that are kept */
    uint64_t columns[BK_LINE_WIDTH];
} BkInk;

typedef struct BkFont BkFont;

/* `name` is borrowed, for messages. */
BkFont *bk_font_open(BkData *file, const char *name, BkDiag *diag);
void bk_font_free(BkFont *font);
/* Returns the size in pixels that it then has: a bitmap font takes the nearest of its own. */
uint32_t bk_font_set_size(BkFont *font, uint32_t pixels);
/* Proportional and kerned. Reports the characters that the font lacks at `place`. */
bool bk_font_draw(BkFont *font, const char *text, bool bold, BkInk *ink, BkPlace place,
                  BkDiag *diag);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkFont, bk_font_free)
