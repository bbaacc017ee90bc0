/* Lowering loops: written out if they are short, else as RNG_LOOP ... RNG_REPEAT. */
#include "rng/compiler/lowering.h"

/* Written-out passes run even when every trial has left, so few are allowed once some have. */
enum { MAX_UNROLLED = 64, MAX_UNROLLED_WITH_EXITS = 8, MAX_UNROLLED_NODES = 8000 };

constexpr RngType STEP_TYPE = {32, true};
constexpr BkRange TRUTH = {0, 1};

RngId bk_rng_within_limit(RngLowering *lowering) {
    if (!lowering->options.max_steps)
        return lowering->always;
    return bk_rng_op_with(lowering->program, RNG_LT, lowering->path.cells[lowering->steps_cell],
                          (int64_t)lowering->options.max_steps + 1);
}

static void lower_test(RngLowering *lowering, const RngStatement *loop) {
    if (lowering->path.mask != lowering->never)
        bk_rng_leave(lowering, lowering->exits[RNG_BREAKS],
                     bk_rng_not(lowering->program, bk_rng_lower_expr(lowering, loop->expr)));
}

/* The body, the step and the test that follows. */
static void lower_pass(RngLowering *lowering, const RngStatement *loop) {
    RngProgram *program = lowering->program;
    RngId *steps = &lowering->path.cells[lowering->steps_cell];
    program->steps++;
    if (lowering->options.max_steps)
        *steps = bk_rng_wrap(program, bk_rng_op_with(program, RNG_ADD, *steps, 1), STEP_TYPE);
    RngMark mark = bk_rng_mark(lowering);
    RngPath *outer_continues = lowering->exits[RNG_CONTINUES];
    g_auto(RngPath) continues = bk_rng_fork(lowering, lowering->never);
    lowering->exits[RNG_CONTINUES] = &continues;
    bk_rng_lower_statements(lowering, loop->body);
    lowering->exits[RNG_CONTINUES] = outer_continues;
    bk_rng_join(lowering, &lowering->path, continues);
    bk_rng_settle(lowering, mark);
    if (lowering->path.mask != lowering->never)
        bk_rng_lower_expr(lowering, loop->step);
    lower_test(lowering, loop);
}

/* Changes nothing if it fails. */
static bool unroll(RngLowering *lowering, const RngStatement *loop) {
    RngProgram *program = lowering->program;
    RngPath *paths[] = {&lowering->path, lowering->exits[RNG_BREAKS], lowering->exits[RNG_RETURNS]};
    RngPath saved[G_N_ELEMENTS(paths)];
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        saved[i] = (RngPath){paths[i]->mask,
                             g_memdup2(paths[i]->cells, lowering->cell_count * sizeof(RngId))};
    RngId first = program->nodes->len;
    uint64_t steps = program->steps;
    RngMark mark = bk_rng_mark(lowering);
    for (uint32_t pass = 0; lowering->path.mask != lowering->never; pass++) {
        if (pass >=
                (bk_rng_none_left_since(lowering, mark) ? MAX_UNROLLED : MAX_UNROLLED_WITH_EXITS) ||
            program->nodes->len - first > MAX_UNROLLED_NODES)
            break;
        lower_pass(lowering, loop);
    }
    bool ended = lowering->path.mask == lowering->never;
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        bk_rng_path_clear(ended ? &saved[i] : paths[i]);
        if (!ended)
            *paths[i] = saved[i];
    }
    if (!ended) {
        bk_rng_truncate(program, first);
        program->steps = steps;
    }
    return ended;
}

/* A cell that a loop may change. */
typedef struct Carried {
    uint32_t cell, slot, result_slot;
    BkRange range;
    RngId result; /* set if it is the same on every pass */
} Carried;

typedef struct Scan {
    const RngLowering *lowering;
    GHashTable *seen; /* variables and functions */
    GArray *carried;
} Scan;

static void scan_statements(Scan *scan, const RngStatement *statement);

static void scan_expr(Scan *scan, const RngExpr *expr) {
    if (!expr)
        return;
    scan_expr(scan, expr->a);
    scan_expr(scan, expr->b);
    scan_expr(scan, expr->c);
    if (expr->kind == RNG_EXPR_CALL) {
        for (uint32_t i = 0; i < expr->function->parameter_count; i++)
            scan_expr(scan, expr->arguments[i]);
        if (g_hash_table_add(scan->seen, (RngFunction *)expr->function))
            scan_statements(scan, expr->function->body);
    } else if (expr->kind == RNG_EXPR_ASSIGN && g_hash_table_add(scan->seen, expr->variable)) {
        RngHome home = scan->lowering->homes[expr->variable->index];
        for (uint32_t i = 0; home.in_cells && i < expr->variable->length; i++)
            g_array_append_val(
                scan->carried,
                ((Carried){home.first + i, .range = bk_rng_type_range(expr->variable->type)}));
    }
}

static void scan_one(Scan *scan, const RngStatement *statement) {
    scan_expr(scan, statement->expr);
    scan_expr(scan, statement->step);
    scan_statements(scan, statement->body);
    scan_statements(scan, statement->otherwise);
    for (uint32_t i = 0; statement->values && i < statement->variable->length; i++)
        scan_expr(scan, statement->values[i]);
}

static void scan_statements(Scan *scan, const RngStatement *statement) {
    for (; statement; statement = statement->next)
        scan_one(scan, statement);
}

static GArray *find_carried(const RngLowering *lowering, const RngStatement *loop) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Scan scan = {lowering, seen, g_array_new(FALSE, FALSE, sizeof(Carried))};
    scan_one(&scan, loop);
    g_array_append_val(scan.carried,
                       ((Carried){lowering->steps_cell, .range = bk_rng_type_range(STEP_TYPE)}));
    return scan.carried;
}

static void keep(RngLowering *lowering, Carried *carried, RngId value, RngId loop_start) {
    RngProgram *program = lowering->program;
    if (value < loop_start || bk_rng_is_constant(program, value)) {
        carried->result = value;
        return;
    }
    carried->result_slot = bk_rng_add_slot(program, bk_rng_range(program, value), 1);
    bk_rng_add(program, (RngNode){RNG_KEEP, {value, lowering->outer}, carried->result_slot});
}

static RngId kept(RngLowering *lowering, const Carried *carried) {
    return carried->result ? carried->result : bk_rng_get(lowering->program, carried->result_slot);
}

/* Trials that have left go on computing rubbish; their results were kept on their last pass. */
static void lower_repeated_pass(RngLowering *lowering, const RngStatement *loop, GArray *cells,
                                Carried *returned, RngId start) {
    RngPath *outer_breaks = lowering->exits[RNG_BREAKS],
            *outer_returns = lowering->exits[RNG_RETURNS];
    g_auto(RngPath) breaks = bk_rng_fork(lowering, lowering->never);
    g_auto(RngPath) returns = bk_rng_fork(lowering, lowering->never);
    lowering->exits[RNG_BREAKS] = &breaks;
    lowering->exits[RNG_RETURNS] = &returns;
    lower_pass(lowering, loop);
    bk_rng_leave(lowering, &breaks, bk_rng_not(lowering->program, bk_rng_within_limit(lowering)));
    lowering->exits[RNG_BREAKS] = outer_breaks;
    lowering->exits[RNG_RETURNS] = outer_returns;
    bk_rng_join(lowering, &breaks, returns);
    keep(lowering, returned, returns.mask, start);
    for (guint i = 0; i < cells->len; i++) {
        Carried *carried = &g_array_index(cells, Carried, i);
        keep(lowering, carried, breaks.cells[carried->cell], start);
    }
    for (guint i = 0; i < cells->len; i++) {
        const Carried *carried = &g_array_index(cells, Carried, i);
        bk_rng_put(lowering->program, carried->slot, lowering->path.cells[carried->cell]);
    }
}

static void repeat(RngLowering *lowering, const RngStatement *loop) {
    RngProgram *program = lowering->program;
    g_autoptr(GArray) cells = find_carried(lowering, loop);
    Carried *carried = &g_array_index(cells, Carried, 0), returned = {};
    g_auto(RngPath) inside = bk_rng_fork(lowering, lowering->always);
    RngPath before = lowering->path;
    RngId outer = lowering->outer, entering = bk_rng_active(lowering);
    uint64_t steps = program->steps;
    uint32_t active = bk_rng_add_slot(program, TRUTH, 1);
    for (guint i = 0; i < cells->len; i++) {
        carried[i].slot = bk_rng_add_slot(program, carried[i].range, 1);
        bk_rng_put(program, carried[i].slot, before.cells[carried[i].cell]);
    }
    bk_rng_put(program, active, entering);
    RngId start = bk_rng_add(program, (RngNode){RNG_LOOP, {entering}});
    for (guint i = 0; i < cells->len; i++)
        inside.cells[carried[i].cell] = bk_rng_get(program, carried[i].slot);
    lowering->outer = bk_rng_get(program, active);
    lowering->path = inside;
    program->steps = 0;
    lower_repeated_pass(lowering, loop, cells, &returned, start);
    RngId again = bk_rng_active(lowering);
    bk_rng_put(program, active, again);
    bk_rng_add(program, (RngNode){RNG_REPEAT, {again}, (int64_t)program->steps});
    bk_rng_close_scope(program, start);
    program->steps = steps;
    inside = lowering->path;
    lowering->path = before;
    lowering->outer = outer;
    for (guint i = 0; i < cells->len; i++)
        before.cells[carried[i].cell] = kept(lowering, &carried[i]);
    bk_rng_leave(lowering, lowering->exits[RNG_RETURNS], kept(lowering, &returned));
}

void bk_rng_lower_loop(RngLowering *lowering, const RngStatement *loop) {
    RngMark mark = bk_rng_mark(lowering);
    RngPath *outer_breaks = lowering->exits[RNG_BREAKS];
    g_auto(RngPath) breaks = bk_rng_fork(lowering, lowering->never);
    lowering->exits[RNG_BREAKS] = &breaks;
    if (loop->tests_first)
        lower_test(lowering, loop);
    if (lowering->path.mask != lowering->never &&
        (g_hash_table_contains(lowering->rolled, loop) || !unroll(lowering, loop))) {
        g_hash_table_add(lowering->rolled, (RngStatement *)loop);
        repeat(lowering, loop);
    }
    lowering->exits[RNG_BREAKS] = outer_breaks;
    bk_rng_join(lowering, &lowering->path, breaks);
    bk_rng_settle(lowering, mark);
}
