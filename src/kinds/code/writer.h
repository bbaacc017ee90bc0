/* What a listing's frame of labels, marks and comments leaves to the syntax of its CPU. */
#pragma once

#include "kinds/code/code.h"

typedef struct BkCodeWriter {
    const BkCode *code;
    const BkAnalysis *analysis;
    bool annotated;
    const char *scope;
    GString *out, *operand, *remark;
} BkCodeWriter;

struct BkDialect {
    void (*heading)(const BkCodeWriter *writer, const BkNode *node);
    /* Into `out`, and perhaps `remark`. */
    void (*statement)(const BkCodeWriter *writer, BkItem item);
    /* The rest may be NULL. */
    void (*before_block)(const BkCodeWriter *writer, uint32_t address);
    /* The size of the whole string that starts there, or 0. */
    uint32_t (*string_size)(const BkCode *code, uint32_t address);
};

/* The name of an address, or NULL. It may lie in `operand`. */
const char *bk_code_spell(const BkCodeWriter *writer, uint32_t address);
