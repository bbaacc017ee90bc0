/* Listing, extracting, creating and editing a game's archives, without a project. A disk image
 * serves as an archive too, but cannot be created. */
#ifndef BUNKAI_ARCHIVE_H
#define BUNKAI_ARCHIVE_H

#include "bunkai/base.h"

/* Only `path` is needed: format and keys are recognised from the contents. */
typedef struct BkArchiveOptions {
    const char *path;    /* the archive; for bk_archive_create, the one to write */
    const char *profile; /* a bundled name or a file, for where the contents leave a doubt */
    const char *names;   /* a text file with a name on each line, for hashed members */
    BkWork work;
} BkArchiveOptions;

typedef struct BkArchiveEntry {
    char *name;
    uint64_t size, stored_size, offset;
} BkArchiveEntry;

typedef struct BkArchiveList {
    const char *format;
    char *variant;           /* the set of keys; NULL if the format has none, or in doubt */
    BkArchiveEntry *entries; /* in the table's order */
    size_t count;
} BkArchiveList;

BK_API BkArchiveList *bk_archive_list(const BkArchiveOptions *options, BkDiag *diag);
BK_API void bk_archive_list_free(BkArchiveList *list);

typedef struct BkExtractOptions {
    const char *folder;
    const char *const *members; /* names or patterns, ended by NULL; with none, all */
    bool force;                 /* also replace files that differ */
} BkExtractOptions;

/* Writes every chosen member or, after any fault, none. `count` may be NULL. */
BK_API bool bk_archive_extract(const BkArchiveOptions *options, const BkExtractOptions *extract,
                               size_t *count, BkDiag *diag);

/* Packs a folder's files, sorted by name. Needs `format` or options->profile. */
BK_API bool bk_archive_create(const BkArchiveOptions *options, const char *folder,
                              const char *format, BkDiag *diag);

/* `pairs` is a member's name, then the file to put in its place, and so on, ended by NULL. */
BK_API bool bk_archive_replace(const BkArchiveOptions *options, const char *const *pairs,
                               const char *output, BkDiag *diag);

/* For disk images only. `pairs` is as above; folders are made as needed. */
BK_API bool bk_archive_add_files(const BkArchiveOptions *options, const char *const *pairs,
                                 const char *output, BkDiag *diag);
/* Likewise. `patterns` are whole paths, which may hold * and ?, ended by NULL. */
BK_API bool bk_archive_remove_files(const BkArchiveOptions *options, const char *const *patterns,
                                    const char *output, BkDiag *diag);

#endif
