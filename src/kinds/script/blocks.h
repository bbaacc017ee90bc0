/* The stack of open blocks, kept alike by the disassembler and the assembler. */
#pragma once

#include "kinds/script/bytecode.h"

enum { BK_MAX_BLOCK_DEPTH = 100 };

typedef struct BkOpenBlock {
    const BkOpcode *opener;
    int32_t depth;
    size_t index; /* whatever the caller knows the opener by */
    bool stated;  /* its depth was written out, so it need not be closed */
    bool nested;  /* another block has been opened inside it */
} BkOpenBlock;

typedef struct BkBlocks {
    BkOpenBlock open[BK_MAX_BLOCK_DEPTH];
    size_t count;
} BkBlocks;

/* The depth that an instruction has if blocks nest properly, or -1 if it cannot stand here. */
int32_t bk_blocks_expect(const BkBlocks *blocks, const BkOpcode *opcode);
/* Opens or closes. A block that is closed out of turn is simply taken off the stack. */
void bk_blocks_apply(BkBlocks *blocks, BkOpenBlock instruction);
