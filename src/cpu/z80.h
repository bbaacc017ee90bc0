/* The Z80's one instruction table, which drives decoding, text, assembling and flow. */
#pragma once

#include "cpu/cpu.h"

/* clang-format off */
typedef enum BkZ80Mnemonic {
    Z80_ADD, Z80_ADC, Z80_SUB, Z80_SBC, Z80_AND, Z80_XOR, Z80_OR, Z80_CP,
    Z80_RLC, Z80_RRC, Z80_RL, Z80_RR, Z80_SLA, Z80_SRA, Z80_SLL, Z80_SRL,
    Z80_RLCA, Z80_RRCA, Z80_RLA, Z80_RRA, Z80_DAA, Z80_CPL, Z80_SCF, Z80_CCF,
    Z80_LDI, Z80_LDD, Z80_LDIR, Z80_LDDR, Z80_CPI, Z80_CPD, Z80_CPIR, Z80_CPDR,
    Z80_INI, Z80_IND, Z80_INIR, Z80_INDR, Z80_OUTI, Z80_OUTD, Z80_OTIR, Z80_OTDR,
    Z80_BIT, Z80_RES, Z80_SET, Z80_LD, Z80_INC, Z80_DEC, Z80_PUSH, Z80_POP, Z80_EX, Z80_EXX,
    Z80_JP, Z80_JR, Z80_DJNZ, Z80_CALL, Z80_RST, Z80_RET, Z80_RETI, Z80_RETN,
    Z80_NOP, Z80_HALT, Z80_DI, Z80_EI, Z80_IM, Z80_IN, Z80_OUT, Z80_NEG, Z80_RRD, Z80_RLD,
    Z80_IDLE, /* an opcode or prefix that does nothing and has no name */
} BkZ80Mnemonic;

typedef enum BkZ80Operand {
    Z80_NONE,
    /* In the order of the opcodes' register field. */
    Z80_B, Z80_C, Z80_D, Z80_E, Z80_H, Z80_L, Z80_AT_HL, Z80_A,
    Z80_IXH, Z80_IXL, Z80_IYH, Z80_IYL, Z80_I, Z80_R, Z80_F,
    Z80_BC, Z80_DE, Z80_HL, Z80_SP, Z80_AF, Z80_AF_SHADOW, Z80_IX, Z80_IY,
    Z80_AT_BC, Z80_AT_DE, Z80_AT_SP, Z80_AT_C, Z80_AT_IX, Z80_AT_IY,
    /* The condition "carry" is Z80_C. */
    Z80_IF_NZ, Z80_IF_Z, Z80_IF_NC, Z80_IF_PO, Z80_IF_PE, Z80_IF_P, Z80_IF_M,
    /* These have a value, and no fixed name. */
    Z80_BYTE, Z80_WORD, Z80_RELATIVE, Z80_AT_BYTE, Z80_AT_WORD,
    Z80_CONSTANT, /* held in the opcode */
} BkZ80Operand;
/* clang-format on */

enum { Z80_MAX_OPERANDS = 3 };

typedef struct BkZ80Form {
    BkZ80Mnemonic mnemonic;
    BkZ80Operand operands[Z80_MAX_OPERANDS];
    uint8_t constant;
    uint8_t length;
    uint8_t bytes[4]; /* with zeros for the values */
    uint8_t opcode_at;
    uint8_t displacement_at, value_at; /* 0 if there is none */
    bool documented;
    bool usual; /* the encoding that assemblers pick for its text */
} BkZ80Form;

/* By BkZ80Mnemonic and by BkZ80Operand, ended by NULL. */
extern const char *const bk_z80_mnemonics[], *const bk_z80_operand_names[];

/* NULL if `bytes` ends inside the instruction. */
const BkZ80Form *bk_z80_form_at(BkSpan bytes);
/* The usual form. Z80_WORD stands for any plain value, and Z80_AT_WORD for any in brackets. */
const BkZ80Form *bk_z80_find_form(BkZ80Mnemonic mnemonic,
                                  const BkZ80Operand operands[Z80_MAX_OPERANDS], int64_t constant);

bool bk_z80_assemble(BkAssembly *assembly, BkLexer *lexer);
bool bk_z80_is_mnemonic(BkToken token);
bool bk_z80_is_reserved(BkToken token);
