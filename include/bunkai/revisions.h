/* Two revisions of a game: what differs between them, and carrying work from one to the other.
 * Both look at the originals, not at edits. */
#ifndef BUNKAI_REVISIONS_H
#define BUNKAI_REVISIONS_H

#include "bunkai/project.h"

typedef struct BkDiffOptions {
    BkSubject old, now;
    const char *node; /* only this node of either, and those in it; may be NULL */
    bool full;        /* also give the lines of what was added or removed */
    bool shared;      /* list the routines that both have, instead of the differences */
} BkDiffOptions;

typedef enum BkChange { BK_SAME, BK_CHANGED, BK_ADDED, BK_REMOVED } BkChange;

BK_API const char *bk_change_name(BkChange change);

typedef struct BkDiffLine {
    char sign;       /* ' ', '-' or '+'; '.' stands for lines that are left out */
    int64_t address; /* in the new revision for '+', else in the old; -1 if there is none */
    const char *text;
} BkDiffLine;

/* Where something lies in one revision. `node` is NULL if it is not there. */
typedef struct BkDiffPlace {
    const char *node;
    const char *name; /* may be empty */
    int64_t address;  /* -1 for a whole node */
    uint64_t size;
} BkDiffPlace;

typedef struct BkDifference {
    BkChange change;
    const char *what; /* routine, data, header, relocations, or for a whole node its kind */
    BkDiffPlace old, now;
    const BkDiffLine *lines;
    size_t line_count;
} BkDifference;

typedef struct BkDiffResult {
    const BkDifference *items;
    size_t count;
    size_t routines[BK_REMOVED + 1]; /* by BkChange */
    size_t moved;                    /* of those that are the same */
    bool differs;                    /* in more than addresses */
} BkDiffResult;

BK_API BkDiffResult *bk_diff_revisions(const BkDiffOptions *options, BkDiag *diag);
BK_API void bk_diff_result_free(BkDiffResult *result);

typedef struct BkPortOptions {
    BkSubject from;      /* a project, or a game whose profile has notes */
    BkProjectOptions to; /* a project; what it already says is kept */
    bool dry_run;
} BkPortOptions;

/* A note or translation that was not carried over. */
typedef struct BkLeftover {
    const char *node;
    BkRange range;    /* -1 for a translation */
    const char *fact; /* or the catalogue's file name */
    const char *text, *reason;
} BkLeftover;

typedef struct BkPortCount {
    size_t carried; /* also those that were there already */
    size_t total;
} BkPortCount;

typedef struct BkPortResult {
    BkPortCount names, comments, hints, translations;
    size_t fuzzy; /* of the carried translations: the original has changed */
    const BkLeftover *leftovers;
    size_t leftover_count;
} BkPortResult;

/* Writes the notes and catalogues of `to`, and unpacks it again. */
BK_API BkPortResult *bk_port(const BkPortOptions *options, BkDiag *diag);
BK_API void bk_port_result_free(BkPortResult *result);

#endif
