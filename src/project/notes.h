/* The notes file: one fact a line, keyed by node and original address.
 *
 *     NODE ADDRESS[..ADDRESS] FACT [TEXT]
 */
#pragma once

#include "base/diag.h"

typedef struct BkNode BkNode;
typedef struct BkNotes BkNotes;

/* What a fact's address stands for, and so how it is carried to another revision. */
typedef enum BkFactScope {
    BK_ABOUT_BYTES, /* it holds only while they are unchanged */
    BK_ABOUT_LABEL,
    BK_ABOUT_INSTRUCTIONS, /* and those that are put between them */
    BK_ABOUT_OFFSETS,      /* of a type: no address at all */
    BK_ABOUT_RUN,          /* of this revision */
} BkFactScope;

/* Tables end with a NULL name. */
typedef struct BkFact {
    const char *name;
    bool takes_range, takes_text;
    const char *help;
    BkFactScope scope;
} BkFact;

typedef struct BkNote {
    const char *node;
    BkRange range;
    const char *fact, *text; /* `text` may be empty */
    BkPlace place;
} BkNote;

/* Lines that are not changed are written back as they were. */
BkNotes *bk_notes_parse(const char *text, const char *name, BkDiag *diag);
void bk_notes_free(BkNotes *notes);
/* Owned. */
char *bk_notes_write(const BkNotes *notes);
bool bk_notes_changed(const BkNotes *notes);

/* Replaces a fact about one address; `text` may have several lines, or be NULL to remove it.
 * If the notes said something other than `expected`, that is kept as a # line, with a warning. */
void bk_notes_set(BkNotes *notes, const char *node, int64_t address, const char *fact,
                  const char *expected, const char *text, BkDiag *diag);

/* Adds a line for each line of `text`, which may be empty. */
void bk_notes_add(BkNotes *notes, const char *node, BkRange range, const char *fact,
                  const char *text);

/* Asks that a line of a node's listing go on starting at `address`. This is not written out. */
void bk_notes_keep_line(BkNotes *notes, const char *node, int64_t address);
/* The set of those addresses, or NULL. */
GHashTable *bk_notes_kept_lines(const BkNode *node);

/* Fills node->notes from the node's options and the tree's notes, checking each fact. */
bool bk_notes_attach(BkNode *node, BkDiag *diag);
/* Warns of notes about a node that is not in `nodes`. They stay in the file. */
void bk_notes_warn_of_strays(const BkNotes *notes, const GPtrArray *nodes, BkDiag *diag);

/* Owned: a node's path as a notes file spells it. */
char *bk_notes_spell_node(const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkNotes, bk_notes_free)
