/* A first survey of files that no profile describes. Whatever is not a known format is a guess. */
#ifndef BUNKAI_SCAN_H
#define BUNKAI_SCAN_H

#include "bunkai/base.h"

/* Zero or NULL means the default. */
typedef struct BkScanOptions {
    const char *path;        /* a file, folder, zip or 7z */
    const char *find;        /* look for this text instead of surveying */
    const char *profile;     /* for `find`: also decode the game with this; else it is recognised */
    const char *profile_out; /* write the findings as a profile, with its tables beside it */
    bool force;              /* replace those files if they differ */
    BkWork work;
} BkScanOptions;

typedef enum BkFindingKind {
    BK_FOUND_FORMAT,
    BK_FOUND_TEXT,
    BK_FOUND_POINTERS,
    BK_FOUND_CODE,
    BK_FOUND_GRAPHICS,
    BK_FOUND_SOUND,
    BK_FOUND_COMPRESSED,
    BK_FOUND_FILL,
    BK_FOUND_RNG,
    BK_FOUND_MATCH,
} BkFindingKind;

BK_API const char *bk_finding_name(BkFindingKind kind);

typedef struct BkFinding {
    BkFindingKind kind;
    BkRange range;      /* offsets; -1 for a match in a string that a profile decoded */
    const char *detail; /* the format, encoding, pointer mapping, processor, layout or generator */
    const char *evidence; /* in words */
    uint64_t count;       /* of strings or pointers; else 0 */
    const char *sample;   /* of text; or NULL */
    const char *target;   /* the file that pointers lead into; or NULL */
} BkFinding;

typedef struct BkScannedFile {
    const char *path; /* through the containers that hold it */
    uint64_t size;
    const char *kind;          /* as in a profile, if bunkai knows the format; else "raw" */
    const char *verdict;       /* what most of it is, or seems to be */
    const BkFinding *findings; /* by offset */
    size_t finding_count;
} BkScannedFile;

typedef struct BkScanResult {
    const char *profile;        /* the bundled one that recognises the game, or NULL */
    const BkScannedFile *files; /* containers first; with `find`, only those with a match */
    size_t file_count;
} BkScanResult;

/* NULL only if the survey cannot start. A file that cannot be read, or a profile that cannot be
 * written, is an error in `diag`. */
BK_API BkScanResult *bk_scan(const BkScanOptions *options, BkDiag *diag);
BK_API void bk_scan_result_free(BkScanResult *result);

#endif
