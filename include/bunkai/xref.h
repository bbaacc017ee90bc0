/* Who uses what, in machine code and in scripts. Addresses are those of the original. */
#ifndef BUNKAI_XREF_H
#define BUNKAI_XREF_H

#include "bunkai/project.h"

typedef struct BkXrefOptions {
    BkProjectOptions project; /* `folder` may also name a game */
    const char *profile;      /* for a game; else it is recognised, or `program` applies */
    BkProgram program;
    const char *node; /* only this node and those in it; may be NULL */
} BkXrefOptions;

typedef struct BkXref BkXref;

/* Strings live as long as the BkXref, and none is NULL. */
typedef struct BkXrefLine {
    const char *node;
    BkRange range;
    const char *name; /* of its first address: "label" or "label+3"; may be empty */
    const char *what; /* one word; see the lists below */
    const char *how;  /* for a reference: direct, register, indexed, table or possible */
    const char *text; /* the statement, or an explanation */
    bool observed;    /* a run executed it */
} BkXrefLine;

typedef struct BkXrefLines {
    const BkXrefLine *items;
    size_t count;
} BkXrefLines;

typedef struct BkXrefAnswer {
    BkXrefLines targets;    /* address or string */
    BkXrefLines references; /* read, write, call, jump or take */
    BkXrefLines observed;   /* what runs did to the targets: read, written or executed */
    BkXrefLines unused;     /* variable, code, entry, string or tiles */
    BkXrefLines unresolved; /* access, jump, entry or bytes; and unjudged strings or tiles */
    bool has_runs;
} BkXrefAnswer;

BK_API BkXref *bk_xref_open(const BkXrefOptions *options, BkDiag *diag);
BK_API void bk_xref_free(BkXref *xref);

/* What these return is borrowed until the next question. NULL after an error. */

/* `target` is a name, an address or a range of addresses. */
BK_API const BkXrefAnswer *bk_xref_find(BkXref *xref, const char *target, BkDiag *diag);
/* The references to every string that contains `text`. */
BK_API const BkXrefAnswer *bk_xref_find_string(BkXref *xref, const char *text, BkDiag *diag);
BK_API const BkXrefAnswer *bk_xref_unused(BkXref *xref);
/* Calls, jumps between routines and tables of states, in Graphviz's language. */
BK_API const char *bk_xref_graph(BkXref *xref);

#endif
