/* Laying a program out in a frame, and running its stretches. */
#include "rng/vector/kernel.h"

enum {
    CACHE_LINE = 64,
    FRAME_TARGET = 24 << 10, /* leaves room in the first-level cache */
    MIN_WIDTH = 512,
    MAX_FRAME = 16 << 20,
    /* The processor overlaps successive vectors only if their work fits its window. */
    MAX_STRETCH = 160,
};

bool bk_rng_has_avx2(void) {
#if defined(__x86_64__)
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
#else
    return false;
#endif
}

uint32_t bk_rng_pool_repeat(GByteArray *pool, uint32_t word) {
    for (size_t lane = 0; lane < RNG_VECTOR; lane++)
        g_byte_array_append(pool, (const uint8_t *)&word, sizeof word);
    return pool->len - RNG_VECTOR_BYTES;
}

static RngStretch *stretch_at(const RngKernel *kernel, size_t index) {
    return &g_array_index(kernel->stretches, RngStretch, index);
}

static void cut_stretches(RngKernel *kernel) {
    const RngProgram *lanes = kernel->lanes;
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    uint32_t room = 0;
    for (RngId id = 1; id < lanes->nodes->len; id++) {
        RngOp op = bk_rng_node(lanes, id)->op;
        kernel->is_logged[id] = op == RNG_RECORD && open->len;
        if (op == RNG_RECORD)
            g_array_append_val(kernel->records, id);
        bool is_native = bk_rng_is_native(kernel, id);
        if (!room || !is_native) {
            g_array_append_val(kernel->stretches, ((RngStretch){id}));
            room = MAX_STRETCH;
        }
        uint32_t index = kernel->stretches->len - 1;
        stretch_at(kernel, index)->last = id;
        room = !is_native || op == RNG_LOOP || op == RNG_REPEAT ? 0 : room - (op != RNG_CONST);
        if (op == RNG_LOOP) {
            g_array_append_val(open, index);
            kernel->depth = MAX(kernel->depth, open->len);
        } else if (op == RNG_REPEAT) {
            uint32_t start = stretch_at(kernel, index)->partner =
                g_array_index(open, uint32_t, open->len - 1);
            stretch_at(kernel, start)->partner = index;
            g_array_set_size(open, open->len - 1);
        }
    }
}

/* The tally reads the operands of a record outside the loops when all else has run. */
static RngId *find_last_uses(const RngKernel *kernel) {
    RngId count = kernel->lanes->nodes->len, *last_uses = g_new0(RngId, count);
    for (RngId id = 1; id < count; id++) {
        const RngNode *node = bk_rng_node(kernel->lanes, id);
        RngId use = node->op == RNG_RECORD && !kernel->is_logged[id] ? count : id;
        for (size_t i = 0; i < RNG_OPERANDS; i++)
            last_uses[node->in[i]] = MAX(last_uses[node->in[i]], use);
    }
    return last_uses;
}

/* Numbers the columns from 1, and returns their count. Machine code keeps a value that stays
 * within its stretch in a register. A variable's value is used in place until it changes. */
static uint32_t assign_columns(RngKernel *kernel, bool native) {
    const RngProgram *lanes = kernel->lanes;
    g_autofree RngId *last_uses = find_last_uses(kernel);
    g_autofree RngId *next_writes = g_new0(RngId, lanes->slots->len);
    uint32_t columns = 0;
    for (guint index = kernel->stretches->len; index-- > 0;) {
        const RngStretch *stretch = stretch_at(kernel, index);
        for (RngId id = stretch->last; id >= stretch->first; id--) {
            const RngNode *node = bk_rng_node(lanes, id);
            if (node->op >= RNG_GET && node->op <= RNG_CLEAR && !kernel->slot_homes[node->value]) {
                kernel->slot_homes[node->value] = columns + 1;
                columns += bk_rng_slot(lanes, node->value)->length;
            }
            if (bk_rng_writes(node->op))
                next_writes[node->value] = id;
            else if (node->op == RNG_GET &&
                     (!next_writes[node->value] || next_writes[node->value] >= last_uses[id]))
                kernel->homes[id] = kernel->slot_homes[node->value];
            else if (node->op != RNG_CONST && last_uses[id] > (native ? stretch->last : 0))
                kernel->homes[id] = ++columns;
        }
    }
    return columns;
}

static uint32_t offset_of(const RngKernel *kernel, uint32_t column) {
    return column ? CACHE_LINE + (column - 1) * kernel->pitch : 0;
}

static void lay_out(RngKernel *kernel, bool native, GByteArray *pool) {
    const RngProgram *lanes = kernel->lanes;
    size_t columns = assign_columns(kernel, native);
    kernel->width = RNG_MAX_WIDTH;
    while (kernel->width > RNG_VECTOR &&
           columns * kernel->width * 4 > (kernel->width > MIN_WIDTH ? FRAME_TARGET : MAX_FRAME))
        kernel->width /= 2;
    /* The gap keeps columns from competing for the same cache sets. */
    kernel->pitch = kernel->width * 4 + CACHE_LINE;
    kernel->frame_size = CACHE_LINE + columns * kernel->pitch;
    for (guint slot = 0; slot < lanes->slots->len; slot++)
        kernel->slot_homes[slot] = offset_of(kernel, kernel->slot_homes[slot]);
    for (RngId id = 1; id < lanes->nodes->len; id++)
        kernel->homes[id] = bk_rng_is_constant(lanes, id)
                                ? bk_rng_pool_repeat(pool, (uint32_t)bk_rng_node(lanes, id)->value)
                                : offset_of(kernel, kernel->homes[id]);
}

RngKernel *bk_rng_kernel_new(const RngProgram *program, bool native) {
    RngProgram *lanes = bk_rng_to_lanes(program);
    RngKernel *kernel = g_new(RngKernel, 1);
    *kernel = (RngKernel){.lanes = lanes,
                          .homes = g_new0(uint32_t, lanes->nodes->len),
                          .slot_homes = g_new0(uint32_t, lanes->slots->len),
                          .is_logged = g_new0(bool, lanes->nodes->len),
                          .stretches = g_array_new(FALSE, FALSE, sizeof(RngStretch)),
                          .records = g_array_new(FALSE, FALSE, sizeof(RngId))};
    g_autoptr(GByteArray) pool = g_byte_array_new();
    bk_rng_pool_repeat(pool, 0);
    cut_stretches(kernel);
    lay_out(kernel, native, pool);
    if (native && !bk_rng_assemble(kernel, pool)) {
        bk_rng_kernel_free(kernel);
        return bk_rng_kernel_new(program, false);
    }
    kernel->pool = memcpy(g_aligned_alloc(pool->len, 1, RNG_VECTOR_BYTES), pool->data, pool->len);
    return kernel;
}

void bk_rng_kernel_free(RngKernel *kernel) {
    if (!kernel)
        return;
    bk_rng_release_code(kernel);
    bk_rng_program_free(kernel->lanes);
    g_free(kernel->homes);
    g_free(kernel->slot_homes);
    g_free(kernel->is_logged);
    g_array_unref(kernel->stretches);
    g_array_unref(kernel->records);
    g_aligned_free(kernel->pool);
    g_free(kernel);
}

enum { LIST_SIZE = RNG_MAX_WIDTH / RNG_VECTOR + 1 };

void bk_rng_frame_fit(RngFrame *frame, const RngKernel *kernel) {
    if (kernel->frame_size <= frame->size && kernel->depth <= frame->depth)
        return;
    bk_rng_frame_clear(frame);
    frame->size = MAX(frame->size, kernel->frame_size);
    frame->depth = MAX(frame->depth, kernel->depth);
    frame->bytes = g_aligned_alloc0(frame->size / CACHE_LINE + 1, CACHE_LINE, CACHE_LINE);
    frame->lists = g_new(uint32_t, (frame->depth + 2) * LIST_SIZE);
    for (uint32_t i = 0; i < LIST_SIZE; i++)
        frame->lists[i] = i * RNG_VECTOR_BYTES;
}

void bk_rng_frame_clear(RngFrame *frame) {
    g_clear_pointer(&frame->bytes, g_aligned_free);
    g_clear_pointer(&frame->lists, g_free);
}

static uint32_t *run_stretch(const RngKernel *kernel, RngFrame *frame, const RngStretch *stretch,
                             const uint32_t *first, const uint32_t *end, uint32_t *out) {
    if (stretch->code)
        return stretch->code(frame->bytes, kernel->pool, first, end, out);
    for (RngId id = stretch->first; id <= stretch->last; id++)
        out = bk_rng_interpret(kernel, frame, id, first, end, out);
    return out;
}

bool bk_rng_kernel_run(const RngKernel *kernel, RngFrame *frame, uint32_t count,
                       uint64_t max_steps) {
    uint32_t *list = frame->lists, *end = list + (count + RNG_VECTOR - 1) / RNG_VECTOR;
    uint64_t steps = kernel->lanes->steps;
    for (uint32_t index = 0; index < kernel->stretches->len && steps <= max_steps; index++) {
        const RngStretch *stretch = stretch_at(kernel, index);
        const RngNode *last = bk_rng_node(kernel->lanes, stretch->last);
        uint32_t *out = last->op == RNG_LOOP ? list + LIST_SIZE : list;
        uint32_t *out_end = run_stretch(kernel, frame, stretch, list, end, out);
        if (last->op == RNG_LOOP && out_end == out) {
            index = stretch->partner;
        } else if (last->op == RNG_LOOP) {
            /* The last entry of a loop's list remembers the length of the list outside it. */
            out[LIST_SIZE - 1] = (uint32_t)(end - list);
            list = out;
            end = out_end;
        } else if (last->op == RNG_REPEAT) {
            steps += (uint64_t)last->value;
            index = out_end > out ? stretch->partner : index;
            list -= out_end > out ? 0 : LIST_SIZE;
            end = out_end > out ? out_end : list + out[LIST_SIZE - 1];
        }
    }
    return steps <= max_steps;
}
