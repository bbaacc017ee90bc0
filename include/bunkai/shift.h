/* Testing by experiment that a program's code can move: it is built as it is and with padding, and
 * both builds are played alike. */
#ifndef BUNKAI_SHIFT_H
#define BUNKAI_SHIFT_H

#include "bunkai/project.h"

/* Zero or NULL means the default. */
typedef struct BkShiftOptions {
    BkProjectOptions project;
    int64_t frames;     /* 7,200 */
    uint32_t padding;   /* the most to insert at one place; 0x111 changes both bytes of addresses */
    const char *inputs; /* as for bk_run; without it, a random player plays */
    uint32_t seed;
} BkShiftOptions;

typedef struct BkShiftResult {
    uint64_t moved_bytes, moved_code_bytes;
    uint64_t executed_bytes; /* of the code that moved */
    int64_t frames;          /* that ran alike; the next one is the first that differs */
    const char *difference;  /* NULL, "picture", "outputs", or for a bare program "flow" */
    char *cause;             /* a sentence; NULL if there is no difference */
    int64_t suspect;         /* the address of the line that holds a stale address, or -1 */
} BkShiftResult;

/* NULL if the experiment could not be made. Nothing is written. */
BK_API BkShiftResult *bk_verify_shift(const BkShiftOptions *options, BkDiag *diag);
BK_API void bk_shift_result_free(BkShiftResult *result);

#endif
