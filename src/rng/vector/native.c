/* Machine code for the stretches of a kernel. */
#include "rng/vector/avx2.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/mman.h>
#endif

enum { SHIFT_RIGHT = 2, SHIFT_ARITHMETIC = 4, SHIFT_LEFT = 6, ODD_WORDS_DOWN = 0xF5 };

bool bk_rng_is_native(const RngKernel *kernel, RngId id) {
    const RngNode *node = bk_rng_node(kernel->lanes, id);
    if (node->op == RNG_STORE)
        return bk_rng_is_constant(kernel->lanes, node->in[2]);
    return node->op != RNG_DIV64_LOW && node->op != RNG_DIV64_HIGH && node->op != RNG_CLEAR &&
           !kernel->is_logged[id];
}

static void emit_with_byte(RngAssembler *assembler, RngOpcode opcode, uint32_t first,
                           uint32_t second, RngPlace third, uint32_t byte) {
    bk_rng_emit(assembler, opcode, first, second, third);
    bk_rng_emit_byte(assembler, byte);
}

static void emit_binary(RngAssembler *assembler, RngId id, RngNode node) {
    static const RngOpcode opcodes[] = {
        [RNG_ADD] = VPADDD,          [RNG_SUB] = VPSUBD,  [RNG_MUL] = VPMULLD,
        [RNG_AND] = VPAND,           [RNG_OR] = VPOR,     [RNG_AND_NOT] = VPANDN,
        [RNG_XOR] = VPXOR,           [RNG_SHL] = VPSLLVD, [RNG_SAR] = VPSRAVD,
        [RNG_SHR] = VPSRLVD,         [RNG_EQ] = VPCMPEQD, [RNG_LT] = VPCMPGTD,
        [RNG_MIN] = VPMINSD,         [RNG_MAX] = VPMAXSD, [RNG_UMIN] = VPMINUD,
        [RNG_MUL_HIGH16] = VPMULHUW,
    };
    const RngNode *count = bk_rng_node(assembler->kernel->lanes, node.in[1]);
    bool swap =
        node.op == RNG_LT ||
        (bk_rng_commutes(node.op) && bk_rng_operand(assembler, node.in[1]).base == RNG_IN_REGISTER);
    uint32_t a = bk_rng_operand_register(assembler, node.in[swap]);
    RngPlace b = bk_rng_operand(assembler, node.in[!swap]);
    uint32_t result = bk_rng_result_register(assembler, id);
    if (node.op < RNG_SHL || node.op > RNG_SHR || count->op != RNG_CONST)
        bk_rng_emit(assembler, opcodes[node.op], result, a, b);
    else
        emit_with_byte(assembler, VPSHIFTD,
                       node.op == RNG_SHL   ? SHIFT_LEFT
                       : node.op == RNG_SAR ? SHIFT_ARITHMETIC
                                            : SHIFT_RIGHT,
                       result, bk_rng_ymm(a), (uint32_t)count->value);
}

/* The multiplier takes the even lanes, so the odd ones have a turn of their own. */
static void emit_high_product(RngAssembler *assembler, RngId id, RngNode node) {
    uint32_t a = bk_rng_operand_register(assembler, node.in[0]);
    RngPlace b = bk_rng_operand(assembler, node.in[1]);
    bk_rng_emit(assembler, VPMULUDQ, RNG_TEMP, a, b);
    emit_with_byte(assembler, VPSHUFD, RNG_TEMP, 0, bk_rng_ymm(RNG_TEMP), ODD_WORDS_DOWN);
    emit_with_byte(assembler, VPSHUFD, RNG_TEMP2, 0, bk_rng_ymm(a), ODD_WORDS_DOWN);
    if (b.base != RNG_AT_POOL) {
        emit_with_byte(assembler, VPSHUFD, RNG_TEMP3, 0, b, ODD_WORDS_DOWN);
        b = bk_rng_ymm(RNG_TEMP3);
    }
    bk_rng_emit(assembler, VPMULUDQ, RNG_TEMP2, RNG_TEMP2, b);
    emit_with_byte(assembler, VPBLENDD, bk_rng_result_register(assembler, id), RNG_TEMP,
                   bk_rng_ymm(RNG_TEMP2), 0xAA);
}

/* Floating point divides exactly while both operands leave it a bit to spare. */
static void emit_division(RngAssembler *assembler, RngId id, RngNode node) {
    uint32_t a = bk_rng_operand_register(assembler, node.in[0]);
    uint32_t b = bk_rng_operand_register(assembler, node.in[1]);
    bool single = node.op == RNG_DIV23;
    bk_rng_emit(assembler, single ? VCVTDQ2PS : VCVTDQ2PD, RNG_TEMP, 0, bk_rng_ymm(a));
    bk_rng_emit(assembler, single ? VCVTDQ2PS : VCVTDQ2PD, RNG_TEMP2, 0, bk_rng_ymm(b));
    bk_rng_emit(assembler, single ? VDIVPS : VDIVPD, RNG_TEMP, RNG_TEMP, bk_rng_ymm(RNG_TEMP2));
    if (single) {
        bk_rng_emit(assembler, VCVTTPS2DQ, bk_rng_result_register(assembler, id), 0,
                    bk_rng_ymm(RNG_TEMP));
        return;
    }
    for (uint32_t upper = RNG_TEMP2; upper <= RNG_TEMP3; upper++) {
        emit_with_byte(assembler, VEXTRACTI128, upper == RNG_TEMP2 ? a : b, 0, bk_rng_ymm(upper),
                       1);
        bk_rng_emit(assembler, VCVTDQ2PD, upper, 0, bk_rng_ymm(upper));
    }
    bk_rng_emit(assembler, VDIVPD, RNG_TEMP2, RNG_TEMP2, bk_rng_ymm(RNG_TEMP3));
    for (uint32_t half = RNG_TEMP; half <= RNG_TEMP2; half++)
        bk_rng_emit(assembler, VCVTTPD2DQ, half, 0, bk_rng_ymm(half));
    emit_with_byte(assembler, VINSERTI128, bk_rng_result_register(assembler, id), RNG_TEMP,
                   bk_rng_ymm(RNG_TEMP2), 1);
}

static void emit_select(RngAssembler *assembler, RngId id, RngNode node) {
    uint32_t mask = bk_rng_operand_register(assembler, node.in[0]);
    uint32_t no = bk_rng_operand_register(assembler, node.in[2]);
    RngPlace yes = bk_rng_operand(assembler, node.in[1]);
    emit_with_byte(assembler, VBLENDVPS, bk_rng_result_register(assembler, id), no, yes, mask << 4);
}

/* The indices are in RNG_TEMP. */
static void emit_gather(RngAssembler *assembler, RngId id, RngPlace from) {
    uint32_t result = bk_rng_result_register(assembler, id);
    from.index = RNG_TEMP;
    bk_rng_emit(assembler, VPXOR, result, result, bk_rng_ymm(result));
    bk_rng_emit(assembler, VPCMPEQD, RNG_TEMP2, result, bk_rng_ymm(result));
    bk_rng_emit(assembler, VPGATHERDD, result, RNG_TEMP2, from);
}

static RngPlace pool_table(RngAssembler *assembler, const RngVariable *table, int64_t number) {
    if (!assembler->tables[number]) {
        assembler->tables[number] = assembler->pool->len;
        for (uint32_t i = 0; i < table->length || i % RNG_VECTOR; i++)
            bk_write_uint(assembler->pool, 4, BK_LITTLE,
                          (uint64_t)table->initial[MIN(i, table->length - 1)] >> (number % 2 * 32));
    }
    return (RngPlace){RNG_AT_POOL, assembler->tables[number]};
}

static void emit_look_up(RngAssembler *assembler, RngId id, RngNode node) {
    const RngVariable *table =
        bk_rng_variable(assembler->kernel->lanes->routine, (size_t)node.value / 2);
    RngPlace place = pool_table(assembler, table, node.value);
    uint32_t index = bk_rng_operand_register(assembler, node.in[0]);
    if (table->length <= RNG_VECTOR) {
        bk_rng_emit(assembler, VPERMD, bk_rng_result_register(assembler, id), index, place);
    } else if (table->length <= RNG_SHORT_TABLE) {
        bk_rng_emit(assembler, VPERMD, RNG_TEMP, index, place);
        place.offset += RNG_VECTOR_BYTES;
        bk_rng_emit(assembler, VPERMD, RNG_TEMP2, index, place);
        emit_with_byte(assembler, VPSHIFTD, SHIFT_LEFT, RNG_TEMP3, bk_rng_ymm(index), 28);
        emit_with_byte(assembler, VBLENDVPS, bk_rng_result_register(assembler, id), RNG_TEMP,
                       bk_rng_ymm(RNG_TEMP2), RNG_TEMP3 << 4);
    } else {
        bk_rng_emit(assembler, VMOVDQU_LOAD, RNG_TEMP, 0, bk_rng_ymm(index));
        emit_gather(assembler, id, place);
    }
}

/* `index` is a constant, or no node. */
static RngPlace element(const RngKernel *kernel, int64_t slot, RngId index) {
    uint32_t row = (uint32_t)bk_rng_node(kernel->lanes, index)->value;
    return (RngPlace){RNG_AT_VECTOR, kernel->slot_homes[slot] + row * kernel->pitch};
}

static void emit_load(RngAssembler *assembler, RngId id, RngNode node) {
    const RngKernel *kernel = assembler->kernel;
    if (!node.in[0] || bk_rng_is_constant(kernel->lanes, node.in[0])) {
        bk_rng_emit(assembler, VMOVDQU_LOAD, bk_rng_result_register(assembler, id), 0,
                    element(kernel, node.value, node.in[0]));
        return;
    }
    uint32_t row = bk_rng_pool_repeat(assembler->pool, kernel->pitch / 4);
    for (uint32_t lane = 0; lane < RNG_VECTOR; lane++)
        bk_write_uint(assembler->pool, 4, BK_LITTLE, lane);
    bk_rng_emit(assembler, VPMULLD, RNG_TEMP, bk_rng_operand_register(assembler, node.in[0]),
                (RngPlace){RNG_AT_POOL, row});
    bk_rng_emit(assembler, VPADDD, RNG_TEMP, RNG_TEMP,
                (RngPlace){RNG_AT_POOL, row + RNG_VECTOR_BYTES});
    emit_gather(assembler, id, element(kernel, node.value, 0));
}

static void emit_write(RngAssembler *assembler, RngNode node) {
    RngPlace place = element(assembler->kernel, node.value, node.in[2]);
    uint32_t value = bk_rng_operand_register(assembler, node.in[0]);
    if (node.in[1] && !bk_rng_is(assembler->kernel->lanes, node.in[1], UINT32_MAX)) {
        uint32_t mask = bk_rng_operand_register(assembler, node.in[1]);
        bk_rng_emit(assembler, VMOVDQU_LOAD, RNG_TEMP, 0, place);
        emit_with_byte(assembler, VBLENDVPS, RNG_TEMP, RNG_TEMP, bk_rng_ymm(value), mask << 4);
        value = RNG_TEMP;
    }
    bk_rng_emit(assembler, VMOVDQU_STORE, value, 0, place);
}

static void emit_filter(RngAssembler *assembler, RngNode node) {
    uint32_t mask = bk_rng_operand_register(assembler, node.in[0]);
    bk_rng_emit(assembler, VTESTPS, mask, 0, bk_rng_ymm(mask));
    /* mov [r8],r10d; lea r11,[r8+4]; cmovnz r8,r11 */
    bk_write_hex(assembler->code, "458910 4D8D5804 4D0F45C3");
}

static void emit_value(RngAssembler *assembler, RngId id, RngNode node) {
    if (node.op == RNG_GET || node.op == RNG_LOAD)
        emit_load(assembler, id, node);
    else if (node.op == RNG_TABLE)
        emit_look_up(assembler, id, node);
    else if (node.op == RNG_SELECT)
        emit_select(assembler, id, node);
    else if (node.op == RNG_MUL_HIGH)
        emit_high_product(assembler, id, node);
    else if (node.op == RNG_DIV23 || node.op == RNG_DIV31)
        emit_division(assembler, id, node);
    else
        emit_binary(assembler, id, node);
    if (assembler->kernel->homes[id])
        bk_rng_emit(assembler, VMOVDQU_STORE, bk_rng_operand(assembler, id).offset, 0,
                    assembler->memory[id]);
}

static void emit_node(RngAssembler *assembler, RngId id) {
    const RngKernel *kernel = assembler->kernel;
    RngNode node = *bk_rng_node(kernel->lanes, id);
    bool in_place = node.op == RNG_GET && kernel->homes[id] == kernel->slot_homes[node.value];
    assembler->busy = 0;
    if (bk_rng_writes(node.op))
        emit_write(assembler, node);
    else if (node.op == RNG_LOOP || node.op == RNG_REPEAT)
        emit_filter(assembler, node);
    else if (node.op != RNG_CONST && node.op != RNG_RECORD && !in_place)
        emit_value(assembler, id, node);
    bk_rng_operands_done(assembler, id);
}

static void emit_stretch(RngAssembler *assembler, const RngStretch *stretch) {
    GByteArray *code = assembler->code;
    uint32_t top = code->len;
    /* mov r10d,[rdx]; lea rax,[rdi+r10] */
    bk_write_hex(code, "448B12 4A8D0417");
    bk_rng_start_stretch(assembler, stretch);
    for (RngId id = stretch->first; id <= stretch->last; id++)
        emit_node(assembler, id);
    /* add rdx,4; cmp rdx,rcx; jb top; mov rax,r8; vzeroupper; ret */
    bk_write_hex(code, "4883C204 4839CA 0F82");
    bk_write_uint(code, 4, BK_LITTLE, top - (code->len + 4));
    bk_write_hex(code, "4C89C0 C5F877 C3");
    bk_write_fill(code, 0xCC, (0 - code->len) % 64);
}

/* The memory is never writable and executable at once. */
static bool install(RngKernel *kernel, const GByteArray *code) {
    kernel->code_size = code->len;
#ifdef _WIN32
    DWORD before;
    kernel->code = VirtualAlloc(NULL, code->len, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
    return kernel->code && VirtualProtect(memcpy(kernel->code, code->data, code->len), code->len,
                                          PAGE_EXECUTE_READ, &before);
#else
    void *memory =
        mmap(NULL, code->len, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    kernel->code = memory == MAP_FAILED ? NULL : memory;
    return kernel->code &&
           mprotect(memcpy(memory, code->data, code->len), code->len, PROT_READ | PROT_EXEC) == 0;
#endif
}

void bk_rng_release_code(RngKernel *kernel) {
    if (!kernel->code)
        return;
#ifdef _WIN32
    VirtualFree(kernel->code, 0, MEM_RELEASE);
#else
    munmap(kernel->code, kernel->code_size);
#endif
}

bool bk_rng_assemble(RngKernel *kernel, GByteArray *pool) {
    g_autoptr(BkArena) arena = bk_arena_new();
    g_autoptr(GByteArray) code = g_byte_array_new();
    size_t nodes = kernel->lanes->nodes->len, tables = kernel->lanes->routine->variables->len * 2;
    RngAssembler assembler = {kernel,
                              code,
                              pool,
                              .tables = bk_arena_alloc(arena, tables * sizeof(uint32_t)),
                              .memory = bk_arena_alloc(arena, nodes * sizeof(RngPlace)),
                              .next_use = bk_arena_alloc(arena, nodes * sizeof(RngId)),
                              .use_after =
                                  bk_arena_alloc(arena, nodes * RNG_OPERANDS * sizeof(RngId)),
                              .spill_start = (uint32_t)kernel->frame_size};
    g_autofree uint32_t *entries = g_new0(uint32_t, kernel->stretches->len + 1);
    bk_write_fill(code, 0xCC, 64);
    for (guint i = 0; i < kernel->stretches->len; i++) {
        const RngStretch *stretch = &g_array_index(kernel->stretches, RngStretch, i);
        if (bk_rng_is_native(kernel, stretch->first)) {
            entries[i] = code->len;
            emit_stretch(&assembler, stretch);
        }
    }
    if (!install(kernel, code))
        return false;
    for (guint i = 0; i < kernel->stretches->len; i++)
        if (entries[i])
            g_array_index(kernel->stretches, RngStretch, i).code =
                (RngNativeCode)((uint8_t *)kernel->code + entries[i]);
    return true;
}
