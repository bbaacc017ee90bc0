/* What listings of code and of scripts share: address marks, harvesting and merging.
 *
 *     ;| a remark that bunkai wrote
 *     ; a comment above
 *     name:
 *         statement           ;@0123{a remark} a comment
 */
#pragma once

#include "project/kind.h"

/* clang-format off */
#define BK_LISTING_FACTS                                                                           \
    {"name", false, true, "the label of an address", BK_ABOUT_LABEL},                              \
    {"comment", false, true, "a comment at the end of its line"},                                  \
    {"above", false, true, "a line of comment above it; may be repeated", BK_ABOUT_LABEL}
/* clang-format on */

/* What the notes say about one address. Strings may be NULL. */
typedef struct BkAnnotation {
    const char *name, *comment, *above;
    BkPlace name_place, above_place;
} BkAnnotation;

/* Owned: address -> BkAnnotation, which live in `arena`. NULL if a name cannot be one. */
GHashTable *bk_listing_annotations(const BkNode *node, BkArena *arena, bool (*is_reserved)(BkToken),
                                   BkDiag *diag);

/* Ends the statement that starts at `line_start`. `remark` and `comment` may be NULL. */
void bk_listing_end_line(GString *out, size_t line_start, uint32_t address, const char *remark,
                         const char *comment);
void bk_listing_write_heading(GString *out, const BkNode *node);
void bk_listing_write_above(GString *out, const char *above);
/* The original address in a comment as the lexer gives it (may be NULL), or -1. */
int64_t bk_listing_mark(const char *comment);
/* How a label is written inside `scope`: without the scope, if it is local to it. */
const char *bk_listing_spell(const char *name, const char *scope);

/* Whether a mark may stand on several lines. Quick, and needs no generated listing. */
bool bk_listing_repeats_marks(const char *text);
/* Owned: the user's text, line for line, with the marks taken off lines that are copies. */
char *bk_listing_unmark_copies(const BkRevision *file);
/* For a listing that does not assemble: names the labels renamed only where they are defined. */
void bk_listing_explain_renames(const BkRevision *file, BkDiag *diag);

bool bk_listing_harvest(const BkRevision *file, BkNotes *notes, BkDiag *diag);
char *bk_listing_merge(const BkRevision *file, const char *fresh);
