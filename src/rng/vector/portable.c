/* Running a node of a kernel in plain C. Machine code leaves its rare operations to this too. */

#include "rng/vector/kernel.h"

/* A constant is the same for every vector. */
typedef struct Operand {
    const uint8_t *base;
    uint32_t offset_mask;
} Operand;

typedef struct Run {
    const RngKernel *kernel;
    const RngNode *node;
    Operand in[RNG_OPERANDS];
    uint8_t *result;
    const uint32_t *first, *end;
} Run;

static inline const uint32_t *words_at(Operand operand, uint32_t offset) {
    return (const void *)(operand.base + (offset & operand.offset_mask));
}

RNG_FOR_ANY_PROCESSOR void map_vector(uint32_t *restrict out, const uint32_t *restrict a,
                                      const uint32_t *restrict b, RngOp op, bool by_number,
                                      uint32_t number) {
    for (size_t lane = 0; lane < RNG_VECTOR; lane++)
        out[lane] = bk_rng_lane_apply(op, a[lane], by_number ? number & 31 : b[lane]);
}

RNG_FOR_ANY_PROCESSOR void map(Run run, RngOp op, bool by_number) {
    uint32_t number = *words_at(run.in[1], 0);
    for (const uint32_t *at = run.first; at < run.end; at++) {
        const uint32_t *a = words_at(run.in[0], *at), *b = words_at(run.in[1], *at);
        map_vector((void *)(run.result + *at), a, b, op, by_number, number);
    }
}

#define MAP(op)               \
    case op:                  \
        map(*run, op, false); \
        break
/* Older vector units shift only by one count for all lanes. */
#define MAP_SHIFT(op)                                                        \
    case op:                                                                 \
        run->in[1].offset_mask ? map(*run, op, false) : map(*run, op, true); \
        break

static void compute(const Run *run) {
    switch (run->node->op) {
        MAP(RNG_ADD);
        MAP(RNG_SUB);
        MAP(RNG_MUL);
        MAP(RNG_AND);
        MAP(RNG_AND_NOT);
        MAP(RNG_OR);
        MAP(RNG_XOR);
        MAP_SHIFT(RNG_SHL);
        MAP_SHIFT(RNG_SHR);
        MAP_SHIFT(RNG_SAR);
        MAP(RNG_EQ);
        MAP(RNG_LT);
        MAP(RNG_MIN);
        MAP(RNG_MAX);
        MAP(RNG_UMIN);
        MAP(RNG_MUL_HIGH);
        MAP(RNG_MUL_HIGH16);
    default:
        map(*run, RNG_DIV31, false);
    }
}

static void blend(Run run, Operand mask, Operand yes, Operand no) {
    for (const uint32_t *at = run.first; at < run.end; at++) {
        const uint32_t *chosen = words_at(mask, *at), *a = words_at(yes, *at),
                       *b = words_at(no, *at);
        uint32_t result[RNG_VECTOR];
        for (size_t lane = 0; lane < RNG_VECTOR; lane++)
            result[lane] = (chosen[lane] & a[lane]) | (~chosen[lane] & b[lane]);
        memcpy(run.result + *at, result, sizeof result);
    }
}

static void copy(Run run, Operand from) {
    for (const uint32_t *at = run.first; from.base != run.result && at < run.end; at++)
        memcpy(run.result + *at, words_at(from, *at), RNG_VECTOR_BYTES);
}

static void look_up(Run run) {
    const RngVariable *table =
        bk_rng_variable(run.kernel->lanes->routine, (size_t)run.node->value / 2);
    uint32_t shift = run.node->value % 2 ? 32 : 0, last = table->length - 1;
    for (const uint32_t *at = run.first; at < run.end; at++) {
        const uint32_t *index = words_at(run.in[0], *at);
        uint32_t *out = (void *)(run.result + *at);
        for (size_t lane = 0; lane < RNG_VECTOR; lane++)
            out[lane] = (uint32_t)(table->initial[MIN(index[lane], last)] >> shift);
    }
}

static void divide(Run run) {
    for (const uint32_t *at = run.first; at < run.end; at++) {
        uint32_t *out = (void *)(run.result + *at);
        for (size_t lane = 0; lane < RNG_VECTOR; lane++) {
            int64_t operands[2];
            for (size_t i = 0; i < 2; i++)
                operands[i] = (int64_t)((uint64_t)words_at(run.in[2 * i + 1], *at)[lane] << 32 |
                                        words_at(run.in[2 * i], *at)[lane]);
            int64_t result = bk_rng_apply((RngOp)run.node->value, operands[0], operands[1]);
            out[lane] = (uint32_t)(run.node->op == RNG_DIV64_LOW ? result : result >> 32);
        }
    }
}

static void load(Run run, const uint8_t *array) {
    size_t row = run.kernel->pitch / sizeof(uint32_t);
    for (const uint32_t *at = run.first; at < run.end; at++) {
        const uint32_t *index = words_at(run.in[0], *at), *elements = (const void *)(array + *at);
        uint32_t *out = (void *)(run.result + *at);
        for (size_t lane = 0; lane < RNG_VECTOR; lane++)
            out[lane] = elements[index[lane] * row + lane];
    }
}

static void store(Run run) {
    size_t row = run.kernel->pitch / sizeof(uint32_t);
    for (const uint32_t *at = run.first; at < run.end; at++) {
        const uint32_t *value = words_at(run.in[0], *at), *mask = words_at(run.in[1], *at);
        const uint32_t *index = words_at(run.in[2], *at);
        uint32_t *elements = (void *)(run.result + *at), all = UINT32_MAX;
        for (size_t lane = 0; lane < RNG_VECTOR; lane++)
            all &= mask[lane];
#pragma GCC unroll 8
        for (size_t lane = 0; lane < RNG_VECTOR; lane++) {
            uint32_t *element = &elements[index[lane] * row + lane];
            *element = all ? value[lane] : (value[lane] & mask[lane]) | (*element & ~mask[lane]);
        }
    }
}

static void clear(Run run) {
    uint32_t length = bk_rng_slot(run.kernel->lanes, run.node->value)->length;
    for (uint32_t i = 0; i < length; i++, run.result += run.kernel->pitch)
        copy(run, (Operand){run.kernel->pool});
}

static uint32_t *filter(Run run, uint32_t *out) {
    for (const uint32_t *at = run.first; at < run.end; at++) {
        uint32_t offset = *at, any = 0;
        for (size_t lane = 0; lane < RNG_VECTOR; lane++)
            any |= words_at(run.in[0], offset)[lane];
        *out = offset;
        out += any != 0;
    }
    return out;
}

static void use_slot(Run run, uint8_t *slot) {
    RngOp op = run.node->op;
    if (bk_rng_writes(op))
        run.result = slot;
    if (op == RNG_GET || op == RNG_PUT)
        copy(run, op == RNG_PUT ? run.in[0] : (Operand){slot, UINT32_MAX});
    else if (op == RNG_KEEP)
        blend(run, run.in[1], run.in[0], (Operand){slot, UINT32_MAX});
    else if (op == RNG_LOAD)
        load(run, slot);
    else
        (op == RNG_STORE ? store : clear)(run);
}

uint32_t *bk_rng_interpret(const RngKernel *kernel, RngFrame *frame, RngId id,
                           const uint32_t *first, const uint32_t *end, uint32_t *out) {
    const RngNode *node = bk_rng_node(kernel->lanes, id);
    if (node->op == RNG_CONST)
        return out;
    Run run = {kernel, node, .result = frame->bytes + kernel->homes[id], .first = first,
               .end = end};
    for (size_t i = 0; i < RNG_OPERANDS; i++) {
        const uint8_t *column = (void *)bk_rng_node_column(kernel, frame, node->in[i]);
        run.in[i] = column ? (Operand){column, UINT32_MAX}
                           : (Operand){kernel->pool + kernel->homes[node->in[i]], 0};
    }
    if (node->op == RNG_LOOP || node->op == RNG_REPEAT)
        return filter(run, out);
    if (kernel->is_logged[id])
        frame->log(frame->user, id, first, end);
    else if (node->op >= RNG_GET && node->op <= RNG_CLEAR)
        use_slot(run, frame->bytes + kernel->slot_homes[node->value]);
    else if (node->op == RNG_SELECT)
        blend(run, run.in[0], run.in[1], run.in[2]);
    else if (node->op == RNG_TABLE)
        look_up(run);
    else if (node->op == RNG_DIV64_LOW || node->op == RNG_DIV64_HIGH)
        divide(run);
    else if (node->op != RNG_RECORD)
        compute(&run);
    return out;
}
