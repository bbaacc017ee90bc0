/* Exchanging knowledge with MAME's debugger. */
#ifndef BUNKAI_MAME_H
#define BUNKAI_MAME_H

#include "bunkai/run.h"

/* Writes a project's names and comments as a .cmt file, for the game with its edits. `set` is
 * MAME's name for the game; with NULL, that of the file. `count` may be NULL. */
BK_API bool bk_mame_write_comments(const BkProjectOptions *project, const char *set,
                                   const char *output, size_t *count, BkDiag *diag);

/* Writes a script for -debugscript. A probe that does not stop logs each hit to error.log. */
BK_API bool bk_mame_write_script(const BkRunSource *source, const BkProbe *probes, size_t count,
                                 const char *output, BkDiag *diag);

typedef struct BkMameImport {
    BkProjectOptions project;
    const char *const *files; /* comment files, which end in .cmt, and traces; ended by NULL */
    const char *cpu;          /* whose traces these are; "maincpu" by default */
} BkMameImport;

typedef struct BkMameSummary {
    uint64_t lines, instructions; /* of traces; and the different ones in the game's code */
    uint64_t comments;            /* that were new */
} BkMameSummary;

/* Adds traces to the evidence and comments to the notes, and unpacks the project again. */
BK_API bool bk_mame_import(const BkMameImport *options, BkMameSummary *summary, BkDiag *diag);

#endif
