/* A font of 256 gaiji, and the menus that are drawn with it. */
#pragma once

#include "bunkai/gaiji.h"
#include "files/font.h"
#include "kinds/bitmap/bitmap.h"
#include "project/tree.h"

enum { BK_GAIJI_SIDE = 16, BK_TEXT_CELL_WIDTH = 8, BK_TEXT_COLUMNS = 80, BK_TEXT_ROWS = 25 };
enum { BK_SCREEN_HEIGHT = BK_TEXT_ROWS * BK_GAIJI_SIDE, BK_MAX_JOINED = 8, BK_MENU_UNSET = -1 };

typedef enum BkLabelAlignment { BK_ALIGN_CENTRE, BK_ALIGN_LEFT, BK_ALIGN_RIGHT } BkLabelAlignment;

typedef struct BkMenuLabel {
    const char *name, *text;
    BkPlace place;      /* of the text */
    uint32_t id, cells; /* both 0 if it has none yet */
    BkLabelAlignment alignment;
    bool is_drawn, is_new; /* by some line; to be set afresh */
    uint32_t width;        /* of its ink, in which bit y of a column is row y */
    uint16_t ink[BK_LINE_WIDTH];
} BkMenuLabel;

/* Labels that are drawn side by side, as one string. */
typedef struct BkMenuLine {
    const char *name;
    const BkYaml *screen;
    BkPlace place;
    BkMenuLabel *labels[BK_MAX_JOINED];
    uint32_t label_count, row;
    int32_t column, centre; /* as described; either may be BK_MENU_UNSET */
    uint32_t placed_column; /* of `ids` */
    uint8_t ids[BK_GAIJI_A_ROW];
    uint32_t cells; /* 0 if it has no place yet */
} BkMenuLine;

typedef struct BkMenus {
    BkArena *arena;
    const BkYaml *options;
    BkMenuLabel *labels;
    BkMenuLine *lines;
    size_t label_count, line_count;
    bool reserved[BK_GAIJI_COUNT];
    uint16_t glyphs[BK_GAIJI_COUNT * BK_GAIJI_SIDE]; /* the columns of one after another */
    uint32_t font_size;                              /* 0 until labels are set */
} BkMenus;

extern const BkKind bk_kind_gaiji;

static inline const uint16_t *bk_gaiji_glyph(const BkMenus *menus, uint32_t id) {
    return menus->glyphs + id * BK_GAIJI_SIDE;
}

static inline bool bk_gaiji_is_blank(const BkMenus *menus, uint32_t id) {
    static const uint16_t blank[BK_GAIJI_SIDE];
    return memcmp(bk_gaiji_glyph(menus, id), blank, sizeof blank) == 0;
}

/* Lines in one place are values of which the game shows one at a time. */
static inline bool bk_menu_lines_alternate(const BkMenuLine *a, const BkMenuLine *b) {
    return a->screen == b->screen && a->row == b->row && a->centre == b->centre &&
           (a->centre != BK_MENU_UNSET || a->column == b->column);
}

/* Reading the description: menus.c. */

extern const BkKey bk_gaiji_keys[];

bool bk_gaiji_check_font(const BkBitmap *bitmap, const char *name, BkDiag *diag);
/* `options` has bk_gaiji_keys, and `pens` are the font's. */
BkMenus *bk_menus_new(const BkYaml *options, const uint8_t *pens, BkDiag *diag);
void bk_menus_free(BkMenus *menus);
BkMenuLabel *bk_menus_find_label(const BkMenus *menus, const char *name);
void bk_menus_store(const BkMenus *menus, uint8_t *pens);
/* The pixels from left to right of a screen's box, or else of the whole screen. */
BkRange bk_menu_box(const BkYaml *screen);

/* Setting text: typeset.c, then fit.c or allocate.c. */

typedef struct BkTypeface {
    BkData *file; /* may be NULL if no label is new */
    const char *name;
    uint32_t size; /* 0 for the largest at which all labels have room */
    bool bold;
} BkTypeface;

/* What a profile's keys say. */
BkTypeface bk_typeface_of(const BkYaml *options, const BkProfile *profile);
/* Marks the labels that an open node has translations for as new. In kind.c. */
bool bk_menus_translate(BkMenus *menus, const BkNode *node, BkDiag *diag);

/* The width that a label should keep within. */
typedef uint32_t (*BkLabelRoom)(const BkMenus *menus, const BkMenuLabel *label);

/* Gives each new label its ink. */
bool bk_menus_typeset(BkMenus *menus, const BkTypeface *face, BkLabelRoom room, BkDiag *diag);
/* The x at which ink of that width is within half a pixel of `centre`. */
int32_t bk_centred_start(int32_t centre, uint32_t width);

/* Sets the new labels in their own cells, so that nothing but the glyphs changes. */
bool bk_menus_fit(BkMenus *menus, const BkTypeface *face, BkDiag *diag);
/* How wide a label may be and still be centred in its own cells. */
uint32_t bk_menus_centred_room(const BkMenus *menus, const BkMenuLabel *label);
/* Centres every line, and gives it whatever cells and column that takes. */
bool bk_menus_allocate(BkMenus *menus, const BkTypeface *face, BkDiag *diag);

/* Looking at the result: survey.c and preview.c. */

/* False if the line has no centre or no ink. */
bool bk_menus_measure(const BkMenus *menus, const BkMenuLine *line, double *error);
/* Owned. */
BkGaijiReport *bk_menus_survey(const BkMenus *menus);

/* `title` is the screen's name, perhaps with a number. */
typedef void (*BkPreviewSink)(void *user, const char *title, const BkPicture *picture);

/* Draws each screen, and again for every further value that one of its places has. */
void bk_menus_preview(const BkMenus *menus, BkPreviewSink show, void *user);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkMenus, bk_menus_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkGaijiReport, bk_gaiji_report_free)
