/* What every part of libbunkai shares: messages, numbers, threads and progress.
 *
 * The library has no global state, never prints and never exits. A call that can fail returns
 * false or NULL and says why in a BkDiag. Paths and text are UTF-8. */
#ifndef BUNKAI_BASE_H
#define BUNKAI_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32)
#define BK_API
#else
#define BK_API __attribute__((visibility("default")))
#endif

BK_API const char *bk_version(void);

/* Frees text that the library returned as "owned". */
BK_API void bk_free(void *memory);

typedef enum BkSeverity { BK_NOTE, BK_WARNING, BK_ERROR } BkSeverity;

typedef struct BkMessage {
    BkSeverity severity;
    const char *where; /* "file:line", "node at 0x1F", or "" */
    const char *text;
} BkMessage;

/* Collects messages in order. One thread at a time; NULL discards them. */
typedef struct BkDiag BkDiag;

BK_API BkDiag *bk_diag_new(void);
BK_API void bk_diag_free(BkDiag *diag);
BK_API size_t bk_diag_count(const BkDiag *diag);
/* Borrowed until the next call that is given `diag`. */
BK_API const BkMessage *bk_diag_get(const BkDiag *diag, size_t index);
/* Counts every error, also those past the 10,000 messages that are kept. */
BK_API size_t bk_diag_errors(const BkDiag *diag);

/* How a long call may run. Zero means all cores and no progress reports. */
typedef struct BkWork {
    uint32_t jobs;
    /* Called from any thread, one call at a time. */
    void (*progress)(void *user, const char *stage, uint64_t done, uint64_t total);
    void *user;
} BkWork;

/* Both ends are included. */
typedef struct BkRange {
    int64_t first, last;
} BkRange;

/* Reads decimal, 0x1F, $1F, 1Fh, 0b101 or %101, with an optional sign. 010 is ten. */
BK_API bool bk_parse_number(const char *text, int64_t *value);
/* Reads "A..B" with A <= B, or a lone number as a range of one. */
BK_API bool bk_parse_range(const char *text, BkRange *range);

/* The candidate that `word` is most likely a slip for, or NULL. The list ends with NULL. */
BK_API const char *bk_nearest(const char *word, const char *const *candidates);

#endif
