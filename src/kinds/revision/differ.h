/* A list of differences in the making. */
#pragma once

#include "bunkai/revisions.h"
#include "kinds/revision/counterparts.h"

typedef struct BkDiffer {
    BkDiffResult result; /* first, so that the two are freed as one */
    const BkDiffOptions *options;
    BkArena *arena;
    GArray *items; /* BkDifference */
    GArray *lines; /* BkDiffLine, for the next item */
} BkDiffer;

/* Copies `text`. */
void bk_differ_add_line(BkDiffer *differ, char sign, int64_t address, const char *text);
/* Copies the names, and takes the lines so far. */
void bk_differ_add(BkDiffer *differ, const char *what, BkChange change, BkDiffPlace old,
                   BkDiffPlace now);
void bk_differ_compare_headers(BkDiffer *differ, const BkCounterparts *pair);
void bk_differ_compare_routines(BkDiffer *differ, const BkCounterparts *pair);
