/* The checksums that games keep over their own bytes. */
#pragma once

#include "base/bytes.h"

typedef enum BkSumMethod {
    BK_SUM_BYTES,
    BK_SUM_WORDS,
    BK_SUM_XOR,
    BK_SUM_CRC16_CCITT,
    BK_SUM_CRC16_ARC,
    BK_SUM_CRC32,
} BkSumMethod;

typedef enum BkSumFinish { BK_SUM_PLAIN, BK_SUM_NEGATE, BK_SUM_INVERT } BkSumFinish;

/* Indexed by the enums, and ended by NULL. */
extern const char *const bk_sum_methods[], *const bk_sum_finishes[];

typedef struct BkSum {
    BkSumMethod method;
    BkSumFinish finish;
    BkEndian endian; /* of words */
    uint32_t start;
} BkSum;

/* `sum` is a BkSum. The caller keeps as many low bytes as it stores. */
uint64_t bk_sum_compute(const void *sum, BkSpan bytes);
