/* An instruction set, as analysis, listings and the assembler see it. */
#pragma once

#include "base/bytes.h"
#include "base/lexer.h"

typedef enum BkFlow {
    BK_FLOW_NEXT,
    BK_FLOW_JUMP,
    BK_FLOW_CALL,
    BK_FLOW_RETURN,
    BK_FLOW_INDIRECT, /* a jump through a register */
} BkFlow;

/* What an instruction does with the address that it holds. */
typedef enum BkAccess {
    BK_ACCESS_NONE,
    BK_ACCESS_JUMP,
    BK_ACCESS_CALL,
    BK_ACCESS_READ,
    BK_ACCESS_WRITE,
    BK_ACCESS_TAKE, /* loads it as a value, which may be no address at all */
} BkAccess;

typedef struct BkInstruction {
    const void *form; /* the CPU's own; equal for instructions that differ only in their values */
    uint32_t address, length;
    BkFlow flow;
    bool conditional;
    bool documented;
    bool portable; /* every assembler turns its text into these bytes */
    BkAccess access;
    uint32_t operand;
    /* Where the operand is stored. Size 0: implied by the opcode. Size 1: relative. */
    uint32_t field_at, field_size;
    bool is_far; /* the field holds an offset and a segment */

    /* For judging how usual it is. */
    uint16_t opcode;  /* below BK_OPCODE_COUNT */
    uint8_t value_at; /* a byte that refines the opcode: a constant, or ModRM; 0 if there is none */
    uint8_t prefix_count, displacement_size, immediate_size; /* x86 only */
} BkInstruction;

enum { BK_OPCODE_COUNT = 5 * 256, BK_LONGEST_INSTRUCTION = 15 };

static inline bool bk_falls_through(const BkInstruction *instruction) {
    return instruction->conditional || instruction->flow == BK_FLOW_NEXT ||
           instruction->flow == BK_FLOW_CALL;
}

typedef struct BkAssembly BkAssembly;

typedef struct BkCpu {
    const char *name;
    uint32_t address_size, longest; /* bytes in a stored address, and in an instruction */
    /* False if `bytes` ends inside the instruction. */
    bool (*decode)(BkSpan bytes, uint32_t address, BkInstruction *out);
    /* Whether a name belongs to a register or condition. */
    bool (*is_reserved)(BkToken token);

    /* The rest is only for a CPU whose listings can be assembled. */
    uint32_t address_count;
    /* `operand` stands for the address or displacement in it; NULL prints the number. */
    void (*format)(const BkInstruction *instruction, const uint8_t *bytes, const char *operand,
                   GString *out);
    /* Assembles the instruction at the lexer. False, with nothing consumed, if there is none. */
    bool (*assemble)(BkAssembly *assembly, BkLexer *lexer);
    bool (*is_mnemonic)(BkToken token);
    /* Ended by NULL. */
    const char *const *mnemonics;
} BkCpu;

extern const BkCpu bk_cpu_z80;
/* Ended by NULL. */
extern const char *const bk_cpu_names[];
const BkCpu *bk_cpu_find(const char *name);
