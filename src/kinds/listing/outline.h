/* A listing read only as far as its labels, marks and comments, so that it need not assemble. */
#pragma once

#include "kinds/listing/listing.h"

typedef enum BkLineType {
    BK_LINE_OTHER, /* blank, a remark, or original code that was commented out */
    BK_LINE_COMMENT,
    BK_LINE_LABEL,
    BK_LINE_STATEMENT,
} BkLineType;

/* A label that shares its line with a statement counts as a line of its own. */
typedef struct BkLine {
    BkLineType type;
    uint32_t number;
    const char *text;    /* for a statement, up to its comment; for a label, its full name */
    const char *tail;    /* the comment as typed, with the blanks before it; or "" */
    const char *comment; /* the user's words in it, or NULL */
    const char *remark;
    const char *defines; /* the full name of a label or constant, or NULL */
    const char *scope;   /* the last label that is not local */
    /* The original address that it belongs to, or -1 if it is the user's own. */
    int64_t address;
    bool is_copy;  /* it has the mark of another line */
    bool is_moved; /* a label that no longer leads up to the line of its address */
} BkLine;

typedef struct BkOutline {
    BkArena *arena;
    GArray *lines;           /* BkLine */
    GHashTable *annotations; /* address -> BkAnnotation, for every marked line; names as written */
    GHashTable *addresses;   /* full name -> address */
    GHashTable *full_names;  /* address -> full name */
    GHashTable *remarks;     /* address -> remark */
    GHashTable *defined;     /* the full names of all its labels and constants */
} BkOutline;

/* `base` is NULL for generated text. Given, it tells renamed labels from new ones. */
BkOutline *bk_outline_new(const char *text, const BkOutline *base);
void bk_outline_free(BkOutline *outline);
/* Of statements with the same mark, leaves it to the one that is most likely the original. */
void bk_outline_find_copies(BkOutline *outline, const BkOutline *base);
/* Owned: name -> address, for the labels of `base` wherever they now are. It leaves out a name that
 * was handed on to another line, as in a swap. */
GHashTable *bk_outline_old_labels(const BkOutline *mine, const BkOutline *base);
/* Adds what was typed into the braces of a marked line to its comment. */
void bk_outline_rescue_remark(const BkOutline *mine, const BkOutline *base, BkLine *line);
/* The full name that a token of `line` stands for, in `scratch`. */
const char *bk_line_name(const BkLine *line, BkToken token, GString *scratch);

/* The number of the first line of `mine` whose statement differs from that of `base` in more than
 * names, or 0. `original` is set to the statement that stood there, if any did. */
uint32_t bk_outline_first_edit(const BkOutline *mine, const BkOutline *base,
                               const BkLine **original);

static inline BkLine *bk_outline_line(const BkOutline *outline, size_t index) {
    return &g_array_index(outline->lines, BkLine, index);
}

static inline void *bk_outline_get(GHashTable *table, int64_t address) {
    return g_hash_table_lookup(table, GUINT_TO_POINTER(address));
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkOutline, bk_outline_free)
