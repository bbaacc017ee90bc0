#include "kinds/script/blocks.h"

/* One past the innermost open block of the instruction's sort; 0 if there is none. */
static size_t innermost(const BkBlocks *blocks, const BkOpcode *opcode) {
    size_t end = blocks->count;
    while (end > 0 && strcmp(blocks->open[end - 1].opener->depth->block, opcode->depth->block) != 0)
        end--;
    return end;
}

int32_t bk_blocks_expect(const BkBlocks *blocks, const BkOpcode *opcode) {
    size_t end = innermost(blocks, opcode);
    int32_t depth = end ? blocks->open[end - 1].depth : 0;
    if (opcode->depth->role == BK_BLOCK_OPENS)
        return blocks->count < BK_MAX_BLOCK_DEPTH && depth >= 0 && depth < INT32_MAX ? depth + 1
                                                                                     : -1;
    return end && end == blocks->count ? depth : -1;
}

void bk_blocks_apply(BkBlocks *blocks, BkOpenBlock instruction) {
    BkBlockRole role = instruction.opener->depth->role;
    size_t end = innermost(blocks, instruction.opener);
    if (role == BK_BLOCK_OPENS && blocks->count < BK_MAX_BLOCK_DEPTH) {
        if (blocks->count)
            blocks->open[blocks->count - 1].nested = true;
        blocks->open[blocks->count++] = instruction;
    } else if (role == BK_BLOCK_CLOSES && end) {
        memmove(&blocks->open[end - 1], &blocks->open[end],
                (blocks->count-- - end) * sizeof *blocks->open);
    }
}
