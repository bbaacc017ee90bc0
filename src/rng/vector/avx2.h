/* Encoding AVX2 instructions, and the register allocation of one stretch. */
#pragma once

#include "rng/vector/kernel.h"

/* The prefix (1 is 66, 2 is F3), the map (1 is 0F, 2 is 0F38, 3 is 0F3A) and the opcode. */
typedef enum RngOpcode {
    VCVTDQ2PS = 0x015B,
    VDIVPS = 0x015E,
    VCVTTPS2DQ = 0x215B,
    VCVTDQ2PD = 0x21E6,
    VDIVPD = 0x115E,
    VCVTTPD2DQ = 0x11E6,
    VMOVDQU_LOAD = 0x216F,
    VMOVDQU_STORE = 0x217F,
    VPADDD = 0x11FE,
    VPSUBD = 0x11FA,
    VPMULLD = 0x1240,
    VPMULUDQ = 0x11F4,
    VPMULHUW = 0x11E4,
    VPAND = 0x11DB,
    VPANDN = 0x11DF,
    VPOR = 0x11EB,
    VPXOR = 0x11EF,
    VPSHIFTD = 0x1172,
    VPSLLVD = 0x1247,
    VPSRAVD = 0x1246,
    VPSRLVD = 0x1245,
    VPCMPEQD = 0x1176,
    VPCMPGTD = 0x1166,
    VPMINSD = 0x1239,
    VPMAXSD = 0x123D,
    VPMINUD = 0x123B,
    VPSHUFD = 0x1170,
    VPERMD = 0x1236,
    VPBLENDD = 0x1302,
    VBLENDVPS = 0x134A,
    VEXTRACTI128 = 0x1339,
    VINSERTI128 = 0x1338,
    VPGATHERDD = 0x1290,
    VTESTPS = 0x120E,
} RngOpcode;

/* The general registers that addresses start from. */
typedef enum RngBase {
    RNG_AT_VECTOR = 0,
    RNG_AT_POOL = 6,
    RNG_AT_FRAME = 7,
    RNG_IN_REGISTER
} RngBase;

typedef struct RngPlace {
    RngBase base;
    uint32_t offset; /* or the vector register */
    uint32_t index;  /* for a gather: the vector register, which is never 0 */
} RngPlace;

/* Values get the registers below the three that instructions may use as they please. */
enum { RNG_TEMP = 13, RNG_TEMP2, RNG_TEMP3 };

typedef struct RngAssembler {
    RngKernel *kernel;
    GByteArray *code, *pool;
    uint32_t *tables; /* offsets in the pool, or 0 */
    /* By node. */
    RngPlace *memory; /* RNG_IN_REGISTER if it has none */
    RngId *next_use, (*use_after)[RNG_OPERANDS];
    RngId holders[RNG_TEMP];
    uint32_t busy; /* registers that the current instruction needs */
    uint32_t spill_start, spills;
} RngAssembler;

static inline RngPlace bk_rng_ymm(uint32_t number) {
    return (RngPlace){RNG_IN_REGISTER, number};
}

/* `second` is 0 for an instruction without that operand. */
void bk_rng_emit(RngAssembler *assembler, RngOpcode opcode, uint32_t first, uint32_t second,
                 RngPlace third);
void bk_rng_emit_byte(RngAssembler *assembler, uint32_t byte);

void bk_rng_start_stretch(RngAssembler *assembler, const RngStretch *stretch);
/* Where an operand is; the second brings it into a register. */
RngPlace bk_rng_operand(RngAssembler *assembler, RngId id);
uint32_t bk_rng_operand_register(RngAssembler *assembler, RngId id);
/* Lets go of the operands that `id` is the last to use. */
void bk_rng_operands_done(RngAssembler *assembler, RngId id);
/* That, and gives `id` a register, which may be an operand's. */
uint32_t bk_rng_result_register(RngAssembler *assembler, RngId id);
