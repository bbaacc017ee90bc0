#include "rng/vector/avx2.h"

constexpr uint32_t UNUSED = UINT32_MAX;

void bk_rng_emit_byte(RngAssembler *assembler, uint32_t byte) {
    bk_write_fill(assembler->code, (uint8_t)byte, 1);
}

void bk_rng_emit(RngAssembler *assembler, RngOpcode opcode, uint32_t first, uint32_t second,
                 RngPlace third) {
    bool is_register = third.base == RNG_IN_REGISTER;
    uint32_t last = is_register ? third.offset : third.base;
    uint32_t extensions = (first >> 3) << 7 | (third.index >> 3) << 6 | (last >> 3) << 5;
    bk_rng_emit_byte(assembler, 0xC4);
    bk_rng_emit_byte(assembler, (extensions ^ 0xE0) | (opcode >> 8 & 3));
    bk_rng_emit_byte(assembler, (second ^ 15) << 3 | 4 | opcode >> 12);
    bk_rng_emit_byte(assembler, opcode);
    bk_rng_emit_byte(assembler,
                     (is_register ? 0xC0 : 0x80) | (first & 7) << 3 | (third.index ? 4 : last & 7));
    if (third.index)
        bk_rng_emit_byte(assembler, 0x80 | (third.index & 7) << 3 | last);
    if (!is_register)
        bk_write_uint(assembler->code, 4, BK_LITTLE, third.offset);
}

static RngPlace home_of(const RngKernel *kernel, RngId id) {
    if (bk_rng_is_constant(kernel->lanes, id))
        return (RngPlace){RNG_AT_POOL, kernel->homes[id]};
    return (RngPlace){kernel->homes[id] ? RNG_AT_VECTOR : RNG_IN_REGISTER, kernel->homes[id]};
}

void bk_rng_start_stretch(RngAssembler *assembler, const RngStretch *stretch) {
    const RngKernel *kernel = assembler->kernel;
    memset(assembler->holders, 0, sizeof assembler->holders);
    assembler->spills = 0;
    for (RngId id = stretch->first; id <= stretch->last; id++) {
        for (size_t i = 0; i <= RNG_OPERANDS; i++) {
            RngId value = i < RNG_OPERANDS ? bk_rng_node(kernel->lanes, id)->in[i] : id;
            assembler->next_use[value] = UNUSED;
            assembler->memory[value] = home_of(kernel, value);
        }
    }
    for (RngId id = stretch->last; id >= stretch->first; id--) {
        const RngNode *node = bk_rng_node(kernel->lanes, id);
        for (size_t i = 0; i < RNG_OPERANDS; i++)
            assembler->use_after[id][i] = assembler->next_use[node->in[i]];
        for (size_t i = 0; i < RNG_OPERANDS; i++)
            assembler->next_use[node->in[i]] = id;
    }
}

/* What is needed latest, and is in memory already, is the best to give up. */
static uint64_t dispensability(const RngAssembler *assembler, uint32_t number) {
    RngId holder = assembler->holders[number];
    if (!holder)
        return UINT64_MAX;
    if (assembler->busy >> number & 1)
        return 0;
    return assembler->next_use[holder] +
           (assembler->memory[holder].base == RNG_AT_POOL ? UINT64_C(1) << 32 : 0);
}

static uint32_t allocate(RngAssembler *assembler, RngId id) {
    uint32_t best = 0;
    for (uint32_t number = 1; number < RNG_TEMP; number++)
        if (dispensability(assembler, number) > dispensability(assembler, best))
            best = number;
    RngId holder = assembler->holders[best];
    if (holder && assembler->memory[holder].base == RNG_IN_REGISTER) {
        uint32_t offset = assembler->spill_start + assembler->spills++ * RNG_VECTOR_BYTES;
        assembler->memory[holder] = (RngPlace){RNG_AT_FRAME, offset};
        assembler->kernel->frame_size =
            MAX(assembler->kernel->frame_size, offset + RNG_VECTOR_BYTES);
        bk_rng_emit(assembler, VMOVDQU_STORE, best, 0, assembler->memory[holder]);
    }
    assembler->holders[best] = id;
    assembler->busy |= 1U << best;
    return best;
}

RngPlace bk_rng_operand(RngAssembler *assembler, RngId id) {
    for (uint32_t number = 0; number < RNG_TEMP; number++) {
        if (assembler->holders[number] == id) {
            assembler->busy |= 1U << number;
            return bk_rng_ymm(number);
        }
    }
    return assembler->memory[id];
}

uint32_t bk_rng_operand_register(RngAssembler *assembler, RngId id) {
    RngPlace place = bk_rng_operand(assembler, id);
    if (place.base == RNG_IN_REGISTER)
        return place.offset;
    uint32_t number = allocate(assembler, id);
    bk_rng_emit(assembler, VMOVDQU_LOAD, number, 0, place);
    return number;
}

void bk_rng_operands_done(RngAssembler *assembler, RngId id) {
    for (size_t i = 0; i < RNG_OPERANDS; i++)
        assembler->next_use[bk_rng_node(assembler->kernel->lanes, id)->in[i]] =
            assembler->use_after[id][i];
    for (uint32_t number = 0; number < RNG_TEMP; number++)
        if (assembler->next_use[assembler->holders[number]] == UNUSED)
            assembler->holders[number] = 0;
}

uint32_t bk_rng_result_register(RngAssembler *assembler, RngId id) {
    bk_rng_operands_done(assembler, id);
    return allocate(assembler, id);
}
