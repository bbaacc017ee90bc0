/* 16- and 32-bit x86, through Zydis. It is decoded and printed, never assembled. */
#pragma once

#include "cpu/cpu.h"

#include <Zydis/Zydis.h>

/* BkInstruction.opcode is a one-byte opcode, or counts from one of these. */
enum { BK_X86_TWO_BYTE = 256, BK_X86_EMULATED = 512, BK_X86_RARE = 520 };

typedef struct BkX86 {
    BkInstruction common;
    ZydisDecodedInstruction zydis;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    uint32_t shift; /* bytes before those that Zydis saw: the INT of an emulated x87 instruction */
} BkX86;

/* What stands for the numbers in an instruction. NULL prints the number. */
typedef struct BkX86Names {
    const char *displacement;
    const char *immediate; /* also the target of a jump */
} BkX86Names;

extern const BkCpu bk_cpu_x86_16, bk_cpu_x86_32;

bool bk_x86_decode(const BkCpu *cpu, BkSpan bytes, uint32_t address, BkX86 *out);
void bk_x86_format(const BkX86 *x86, BkX86Names names, GString *out);
/* Whether it changes nothing, as the fillers between routines do. */
bool bk_x86_does_nothing(const BkX86 *x86);

static inline uint32_t bk_x86_displacement_at(const BkX86 *x86) {
    return x86->common.address + x86->shift + x86->zydis.raw.disp.offset;
}

static inline uint32_t bk_x86_immediate_at(const BkX86 *x86) {
    return x86->common.address + x86->shift + x86->zydis.raw.imm[0].offset;
}

/* The low `bits` of a value. */
static inline uint32_t bk_x86_cut(int64_t value, uint32_t bits) {
    return bits < 32 ? (uint32_t)value & ((UINT32_C(1) << bits) - 1) : (uint32_t)value;
}

/* An immediate, as wide as the instruction uses it. */
static inline uint32_t bk_x86_immediate(const BkX86 *x86, const ZydisDecodedOperand *operand) {
    return bk_x86_cut(operand->imm.value.s,
                      operand->imm.is_signed ? x86->zydis.operand_width : operand->size);
}
