/* The model of code, as the odds of each CPU see it. */
#pragma once

#include "analysis/explorer.h"

#include <math.h>

enum { BK_HASHED = 1 << 16 };

struct BkModel {
    const BkAnalysis *analysis;
    const BkOdds *odds;
    float prior[BK_OPCODE_COUNT];
    float form_scores[BK_OPCODE_COUNT]; /* logarithms of probabilities, as are the rest */
    float page_scores[256];             /* of the high byte of a 16-bit address */
    uint32_t counts[BK_OPCODE_COUNT];
    uint16_t followers[BK_HASHED]; /* hashed: how often one opcode came after another */
    uint16_t operands[BK_HASHED];  /* likewise, how often an opcode had a byte as its value */
    float *data_scores;            /* by address; 0 until needed */
};

struct BkOdds {
    /* Roughly, uses in a thousand instructions. */
    float (*weight)(const BkCpu *cpu, uint32_t opcode);
    /* Adds the log probability of all but the opcode to `score`. */
    float (*add_operands)(const BkModel *model, const BkInstruction *instruction, float score);
};

/* Of a constant byte. */
float bk_byte_score(uint8_t value);
/* Of the byte at `value_at`, which has that `chance` in programs at large. */
float bk_model_score_value(const BkModel *model, const BkInstruction *instruction, float chance);
