/* The analysis of x86 code, as those who read its results need it. */
#pragma once

#include "analysis/analysis.h"
#include "cpu/x86.h"

enum { BK_SEGMENT_SIZE = 0x10000, BK_REAL_MEMORY = 0x100000 };

/* As bk_analysis_decode, with the operands. */
bool bk_analysis_decode_x86(const BkAnalysis *analysis, uint32_t address, BkX86 *out);
/* Wraps near targets round within their segment, and ends flow at DOS's exits. */
void bk_adapt_to_real_mode(const BkAnalysis *analysis, BkInstruction *instruction);

static inline bool bk_is_real_mode(const BkAnalysis *analysis) {
    return analysis->cpu == &bk_cpu_x86_16;
}

static inline uint32_t bk_real_address(uint32_t segment, uint32_t offset) {
    return (segment * 16 + offset % BK_SEGMENT_SIZE) % BK_REAL_MEMORY;
}

static inline bool bk_is_relocated(const BkAnalysis *analysis, uint32_t address) {
    return analysis->loading->relocated[address] == BK_RELOCATION_START;
}

/* A stored offset or address. */
static inline uint32_t bk_analysis_stored(const BkAnalysis *analysis, uint32_t address) {
    return analysis->cpu->address_size == 2
               ? bk_analysis_word(analysis, address)
               : (uint32_t)bk_load(analysis->memory + address, 4, BK_LITTLE);
}
