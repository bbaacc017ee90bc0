/* How a kind shows a node in the report. Things appear in the order of the calls, and every
 * argument is borrowed for the call only. Text is plain UTF-8, never markup.
 *
 * The report itself adds the node's kind, place and size, its children, and its strings beside
 * their translations. Its table of children gives way to one of the kind's that links to them.
 * A node that has none of those and no `describe` is shown as bytes. */
#pragma once

#include "files/audio.h"
#include "files/picture.h"
#include "project/node.h"

/* A picture, sheet or map. Only `picture` is required. */
typedef struct BkShownPicture {
    const char *title;
    const BkPicture *picture;

    /* A grid over it, whose cells are numbered row by row and named under the pointer. */
    BkPoint cell;          /* in pixels */
    size_t cell_count;     /* 0 if the last row is full */
    const char *cell_noun; /* "tile" by default */
    uint32_t first_cell;   /* the number of the top left one */
    /* Owned: what a cell holds, said instead of its number. Cells are counted from 0. */
    char *(*name_cell)(const void *user, size_t cell);
    const void *user;

    /* Other colours to choose from: `palette_count` runs of `palette_size`. */
    const BkColour *palettes;
    uint32_t palette_count, palette_size;
    const uint8_t *pens; /* each pixel's place in those; by default the picture's `indices` */
} BkShownPicture;

typedef struct BkShownSound {
    BkData *file;           /* FLAC or Ogg */
    const char *media_type; /* "audio/flac" */
    BkSoundFormat format;
    uint64_t frames;
    BkLoop loop;
} BkShownSound;

/* A cell of a table may lead to a node's page, and to an address there unless that is -1. */
typedef struct BkShownCell {
    const char *text;
    const BkNode *node;
    int64_t address;
} BkShownCell;

/* More about one of the node's strings. Sizes are in bytes, and 0 where they are not known. */
typedef struct BkShownString {
    const char *id;
    int64_t address;
    size_t size, translated_size;
    bool is_limited;   /* to `size` */
    const char *fault; /* why its translation cannot be built, or NULL */
} BkShownString;

typedef struct BkDescription BkDescription;

/* Filled in by the report. Kinds call the functions below. */
struct BkDescription {
    void (*fact)(BkDescription *out, const char *name, const char *value);
    void (*table)(BkDescription *out, const char *title, const char *const *columns);
    void (*cell)(BkDescription *out, const BkShownCell *cell);
    void (*colours)(BkDescription *out, const BkColour *colours, size_t count, uint32_t per_row);
    void (*picture)(BkDescription *out, const BkShownPicture *picture);
    void (*sound)(BkDescription *out, const BkShownSound *sound);
    void (*string)(BkDescription *out, const BkShownString *string);
    void (*listing)(BkDescription *out, const char *text);
    void (*bytes)(BkDescription *out, BkData *data, int64_t first_address);
};

/* A short line at the top of the page, wherever it is called: "Tiles", "512". */
void bk_show_fact(BkDescription *out, const char *name, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Starts a table. `title` may be NULL; `columns` ends with NULL. Cells follow, row by row. */
static inline void bk_show_table(BkDescription *out, const char *title,
                                 const char *const *columns) {
    out->table(out, title, columns);
}

void bk_show_cell(BkDescription *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

static inline void bk_show_link(BkDescription *out, const char *text, const BkNode *node,
                                int64_t address) {
    out->cell(out, &(BkShownCell){text, node, address});
}

/* A cell that leads to whichever part holds that offset of the node's host. */
void bk_show_pointer(BkDescription *out, const char *text, const BkNode *node, int64_t offset);

static inline void bk_show_colours(BkDescription *out, const BkColour *colours, size_t count,
                                   uint32_t per_row) {
    out->colours(out, colours, count, per_row);
}

static inline void bk_show_picture(BkDescription *out, const BkShownPicture *picture) {
    out->picture(out, picture);
}

static inline void bk_show_sound(BkDescription *out, const BkShownSound *sound) {
    out->sound(out, sound);
}

static inline void bk_show_string(BkDescription *out, const BkShownString *string) {
    out->string(out, string);
}

/* At most one for a node, in the form of kinds/listing/listing.h. Its labels are linked, and its
 * address marks tie it to the cross-references. */
static inline void bk_show_listing(BkDescription *out, const char *text) {
    out->listing(out, text);
}

/* As a hex dump. Only the start of large data is shown. */
static inline void bk_show_bytes(BkDescription *out, BkData *data, int64_t first_address) {
    out->bytes(out, data, first_address);
}
