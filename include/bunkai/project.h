/* Taking a game apart into a project folder, and building it back. */
#ifndef BUNKAI_PROJECT_H
#define BUNKAI_PROJECT_H

#include "bunkai/base.h"

/* A bare program. */
typedef struct BkProgram {
    const char *cpu; /* "z80"; NULL if the input is not described as a program */
    uint32_t load;   /* the address of the first byte */
    const uint32_t *entries;
    size_t entry_count; /* with none, `load` is the entry */
} BkProgram;

/* In all options, zero or NULL means the default. */
typedef struct BkUnpackOptions {
    const char *game;    /* may be NULL for a project that exists */
    const char *folder;  /* the project */
    const char *profile; /* a bundled name or a file; else recognised */
    BkProgram program;
    const char *language; /* also keep a catalogue for this language */
    bool upgrade;         /* take the newer profile, and a changed original */
    BkWork work;
} BkUnpackOptions;

typedef struct BkUnpackSummary {
    size_t nodes, written, merged, kept, conflicts;
} BkUnpackSummary;

BK_API bool bk_is_project(const char *folder);

/* Conflicts are warnings, not failures. `summary` may be NULL. */
BK_API bool bk_unpack(const BkUnpackOptions *options, BkUnpackSummary *summary, BkDiag *diag);

/* A project to read. */
typedef struct BkProjectOptions {
    const char *folder;
    const char *game;           /* where the original now is */
    const char *language;       /* needed if several catalogues hold translations */
    const char *const *patches; /* names that the profile offers, ended by NULL */
    BkWork work;
} BkProjectOptions;

/* A project, or a game that is not unpacked. */
typedef struct BkSubject {
    BkProjectOptions project; /* `folder` names either */
    const char *profile;      /* for a game; else it is recognised, or `program` applies */
    BkProgram program;
} BkSubject;

typedef struct BkBuildOptions {
    BkProjectOptions project;
    const char *output; /* a folder; may be NULL if `patch` is given */
    const char *patch;  /* a .bps or .ips file to write */
    bool force;         /* also replace files in `output` that bunkai did not write */
} BkBuildOptions;

typedef struct BkBuildSummary {
    size_t files, changed; /* changed: those that differ from the original */
} BkBuildSummary;

BK_API bool bk_build(const BkBuildOptions *options, BkBuildSummary *summary, BkDiag *diag);

typedef enum BkGrade {
    BK_GRADE_EXACT,      /* encodes to the original bytes */
    BK_GRADE_EQUIVALENT, /* to other bytes, which decode to what its files say */
    BK_GRADE_OPAQUE,     /* raw or read-only */
    BK_GRADE_FAILED,
} BkGrade;

BK_API const char *bk_grade_name(BkGrade grade);

typedef struct BkProgress {
    uint64_t bytes, raw_bytes;
    uint64_t labels, named_labels, comments;
    uint64_t strings, translated_strings, fuzzy_strings;
    /* Position independence: the numbers in executables that may be addresses of data. */
    uint64_t numbers, settled_numbers;
} BkProgress;

typedef struct BkNodeState {
    char *path;
    const char *kind;
    uint64_t size;
    bool edited;   /* in meaning, by its own files */
    bool broken;   /* its files cannot be read; the messages say why */
    BkGrade grade; /* from bk_verify only */
    bool is_executable;
    uint64_t numbers, settled_numbers; /* its share of those in BkProgress */
} BkNodeState;

/* A number in code that may be an address, and that no note settles. */
typedef struct BkPossibleAddress {
    const char *node;
    uint32_t address, value; /* of the instruction, and its operand */
    uint32_t target;         /* the address that it would be */
    /* From the likeliest address to the least: string, indexed, pointer, argument, stored, compared
     * or arithmetic. An executable's are listed in that order. */
    const char *use;
} BkPossibleAddress;

typedef struct BkProjectState {
    BkNodeState *nodes; /* parents first */
    size_t node_count;
    BkProgress progress;
    BkPossibleAddress *possible_addresses;
    size_t possible_address_count;
} BkProjectState;

/* Both return NULL only if the project cannot be opened; other faults are in `diag`. */
BK_API BkProjectState *bk_status(const BkProjectOptions *options, BkDiag *diag);
/* Encodes every node from its files, reusing no original bytes. */
BK_API BkProjectState *bk_verify(const BkProjectOptions *options, BkDiag *diag);
BK_API void bk_project_state_free(BkProjectState *state);

#endif
