/* Parting and joining the ways that trials take. */
#include "rng/compiler/lowering.h"

enum { MAX_NODES = 1 << 18, MAX_EFFORT = 1 << 23, CELLS_PER_EFFORT = 16 };

bool bk_rng_exhausted(const RngLowering *lowering) {
    return lowering->effort > MAX_EFFORT || lowering->program->nodes->len > MAX_NODES;
}

RngPath bk_rng_fork(RngLowering *lowering, RngId mask) {
    lowering->effort += lowering->cell_count / CELLS_PER_EFFORT;
    return (RngPath){mask, g_memdup2(lowering->path.cells, lowering->cell_count * sizeof(RngId))};
}

void bk_rng_path_clear(RngPath *path) {
    g_free(path->cells);
}

static void join_by(RngLowering *lowering, RngPath *into, RngPath from, RngId is_from) {
    if (from.mask == lowering->never)
        return;
    if (into->mask == lowering->never)
        is_from = lowering->always;
    for (uint32_t i = 0; i < lowering->cell_count; i++)
        into->cells[i] = bk_rng_select(lowering->program, is_from, from.cells[i], into->cells[i]);
    into->mask = bk_rng_op(lowering->program, RNG_OR, into->mask, from.mask);
}

void bk_rng_join(RngLowering *lowering, RngPath *into, RngPath from) {
    join_by(lowering, into, from, from.mask);
}

static RngId narrowed(RngLowering *lowering, RngId condition) {
    return bk_rng_op(lowering->program, RNG_AND, lowering->path.mask, condition);
}

void bk_rng_leave(RngLowering *lowering, RngPath *exit, RngId condition) {
    bk_rng_join(lowering, exit, (RngPath){narrowed(lowering, condition), lowering->path.cells});
    lowering->path.mask = narrowed(lowering, bk_rng_not(lowering->program, condition));
}

RngMark bk_rng_mark(const RngLowering *lowering) {
    RngMark mark = {lowering->path.mask};
    for (size_t i = 0; i < RNG_EXITS; i++)
        mark.exits[i] = lowering->exits[i] ? lowering->exits[i]->mask : 0;
    return mark;
}

bool bk_rng_none_left_since(const RngLowering *lowering, RngMark mark) {
    return memcmp(bk_rng_mark(lowering).exits, mark.exits, sizeof mark.exits) == 0;
}

void bk_rng_settle(RngLowering *lowering, RngMark mark) {
    if (lowering->path.mask != lowering->never && bk_rng_none_left_since(lowering, mark))
        lowering->path.mask = mark.mask;
}

RngId bk_rng_active(RngLowering *lowering) {
    return narrowed(lowering, lowering->outer);
}

RngId bk_rng_branch(RngLowering *lowering, RngId condition,
                    RngId (*arm)(RngLowering *lowering, const void *tree), const void *yes,
                    const void *no) {
    if (bk_rng_is_constant(lowering->program, condition))
        return arm(lowering, condition == lowering->always ? yes : no);
    RngMark mark = bk_rng_mark(lowering);
    RngPath second =
        bk_rng_fork(lowering, narrowed(lowering, bk_rng_not(lowering->program, condition)));
    lowering->path.mask = narrowed(lowering, condition);
    RngId if_true = arm(lowering, yes);
    g_auto(RngPath) first = lowering->path;
    lowering->path = second;
    RngId if_false = arm(lowering, no);
    join_by(lowering, &lowering->path, first, condition);
    bk_rng_settle(lowering, mark);
    return bk_rng_select(lowering->program, condition, if_true, if_false);
}
