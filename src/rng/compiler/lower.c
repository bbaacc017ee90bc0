/* Lowering statements, and a whole trial. */
#include "rng/compiler/lowering.h"

/* An automaton must see all state, and does not pay for the selections. */
enum { MAX_ARRAY_IN_CELLS = 16, MAX_ARRAY_IN_AUTOMATON = 64, MAX_WRITTEN_ELEMENTS = 1 << 16 };

static void clear(RngLowering *lowering, const RngVariable *variable) {
    RngHome home = lowering->homes[variable->index];
    for (uint32_t i = 0; home.in_cells && i < variable->length; i++)
        lowering->path.cells[home.first + i] = lowering->never;
    if (!home.in_cells)
        bk_rng_add(lowering->program, (RngNode){RNG_CLEAR, .value = home.first});
}

static void set_element(RngLowering *lowering, const RngVariable *variable, uint32_t index,
                        RngId value) {
    if (value != lowering->never)
        bk_rng_lower_store(lowering, variable, bk_rng_constant(lowering->program, index), value);
}

static void lower_declaration(RngLowering *lowering, const RngStatement *statement) {
    const RngVariable *variable = statement->variable;
    if (bk_rng_is_table(variable))
        return;
    clear(lowering, variable);
    for (uint32_t i = 0; statement->values && i < variable->length; i++)
        set_element(lowering, variable, i, bk_rng_lower_expr(lowering, statement->values[i]));
}

static RngId lower_arm(RngLowering *lowering, const void *statement) {
    bk_rng_lower_statements(lowering, statement);
    return 0;
}

static RngId label_matches(RngLowering *lowering, const RngStatement *statement,
                           const RngStatement *label, RngId value) {
    RngProgram *program = lowering->program;
    if (label->expr)
        return bk_rng_op_with(program, RNG_EQ, value, label->expr->value);
    RngId any = lowering->never;
    for (const RngStatement *other = statement->body; other; other = other->next)
        if (other->kind == RNG_DO_CASE && other->expr)
            any = bk_rng_op(program, RNG_OR, any, label_matches(lowering, statement, other, value));
    return bk_rng_not(program, any);
}

static void lower_statement(RngLowering *lowering, const RngStatement *statement);

static void lower_switch(RngLowering *lowering, const RngStatement *statement) {
    RngProgram *program = lowering->program;
    RngId value = bk_rng_lower_expr(lowering, statement->expr);
    RngMark mark = bk_rng_mark(lowering);
    RngPath *outer_breaks = lowering->exits[RNG_BREAKS];
    g_auto(RngPath) entry = bk_rng_fork(lowering, mark.mask);
    g_auto(RngPath) breaks = bk_rng_fork(lowering, lowering->never);
    lowering->exits[RNG_BREAKS] = &breaks;
    lowering->path.mask = lowering->never;
    RngId unmatched = label_matches(lowering, statement, &(RngStatement){RNG_DO_CASE}, value);
    for (const RngStatement *item = statement->body; item; item = item->next) {
        if (item->kind != RNG_DO_CASE) {
            lower_statement(lowering, item);
            continue;
        }
        entry.mask =
            bk_rng_op(program, RNG_AND, mark.mask, label_matches(lowering, statement, item, value));
        bk_rng_join(lowering, &lowering->path, entry);
        unmatched = item->expr ? unmatched : lowering->never;
    }
    lowering->exits[RNG_BREAKS] = outer_breaks;
    bk_rng_join(lowering, &breaks, lowering->path);
    lowering->path.mask = lowering->never;
    entry.mask = bk_rng_op(program, RNG_AND, mark.mask, unmatched);
    bk_rng_join(lowering, &lowering->path, entry);
    bk_rng_join(lowering, &lowering->path, breaks);
    bk_rng_settle(lowering, mark);
}

static void lower_statement(RngLowering *lowering, const RngStatement *statement) {
    lowering->effort++;
    if (lowering->path.mask == lowering->never || bk_rng_exhausted(lowering))
        return;
    switch (statement->kind) {
    case RNG_DO_BLOCK:
        bk_rng_lower_statements(lowering, statement->body);
        break;
    case RNG_DO_DECLARE:
        lower_declaration(lowering, statement);
        break;
    case RNG_DO_IF:
        bk_rng_branch(lowering, bk_rng_lower_expr(lowering, statement->expr), lower_arm,
                      statement->body, statement->otherwise);
        break;
    case RNG_DO_LOOP:
        bk_rng_lower_loop(lowering, statement);
        break;
    case RNG_DO_SWITCH:
        lower_switch(lowering, statement);
        break;
    default:
        bk_rng_lower_expr(lowering, statement->expr);
        if (statement->kind >= RNG_DO_BREAK)
            bk_rng_leave(lowering,
                         lowering->exits[RNG_BREAKS + (int)(statement->kind - RNG_DO_BREAK)],
                         lowering->always);
    }
}

void bk_rng_lower_statements(RngLowering *lowering, const RngStatement *first) {
    for (; first; first = first->next)
        lower_statement(lowering, first);
}

RngProgram *bk_rng_program_start(const BkRoutine *routine) {
    RngProgram *program = bk_rng_program_new(routine);
    bk_rng_add_slot(program, bk_rng_type_range((RngType){MAX(routine->seed->type.bits, 32)}), 1);
    for (uint32_t slot = RNG_SLOT_FAULTED; slot <= RNG_SLOT_HUNG; slot++) {
        bk_rng_add_slot(program, (BkRange){0, 1}, 1);
        bk_rng_slot(program, slot)->is_output = true;
    }
    while (program->slots->len < RNG_FIXED_SLOTS)
        bk_rng_add_slot(program, RNG_ANY, 1);
    return program;
}

/* Returns how many elements can change. */
static uint64_t assign_homes(RngLowering *lowering) {
    uint32_t largest = lowering->options.generator ? MAX_ARRAY_IN_AUTOMATON : MAX_ARRAY_IN_CELLS;
    uint64_t elements = 0;
    lowering->steps_cell = lowering->cell_count++;
    for (guint i = 0; i < lowering->routine->variables->len; i++) {
        const RngVariable *variable = bk_rng_variable(lowering->routine, i);
        if (bk_rng_is_table(variable))
            continue;
        elements += variable->length;
        RngHome *home = &lowering->homes[i];
        home->in_cells = variable->length <= largest;
        home->first = home->in_cells
                          ? lowering->cell_count
                          : bk_rng_add_slot(lowering->program, bk_rng_type_range(variable->type),
                                            variable->length);
        lowering->cell_count += home->in_cells ? variable->length : 0;
    }
    return elements;
}

static void start_globals(RngLowering *lowering) {
    const BkRoutine *routine = lowering->routine;
    RngProgram *program = lowering->program;
    lowering->path = (RngPath){lowering->always, g_new(RngId, lowering->cell_count)};
    for (uint32_t i = 0; i < lowering->cell_count; i++)
        lowering->path.cells[i] = lowering->never;
    for (guint i = 0; i < routine->variables->len; i++) {
        const RngVariable *variable = bk_rng_variable(routine, i);
        if (!variable->is_static || bk_rng_is_table(variable))
            continue;
        clear(lowering, variable);
        for (uint32_t j = 0; j < variable->length; j++)
            set_element(lowering, variable, j, bk_rng_constant(program, variable->initial[j]));
    }
    bk_rng_lower_store(
        lowering, routine->seed, lowering->never,
        bk_rng_wrap(program, bk_rng_get(program, RNG_SLOT_SEED), routine->seed->type));
}

static void lower_trial(RngLowering *lowering) {
    const RngFunction *trial = lowering->routine->trial;
    RngProgram *program = lowering->program;
    const int64_t *known = lowering->options.arguments;
    start_globals(lowering);
    RngId arguments[RNG_MAX_PARAMETERS];
    for (uint32_t i = 0; i < trial->parameter_count; i++) {
        RngType type = trial->parameters[i]->type;
        arguments[i] =
            known ? bk_rng_constant(program, known[i])
                  : bk_rng_wrap(program, bk_rng_get(program, RNG_SLOT_ARGUMENTS + i), type);
    }
    bk_rng_lower_body(lowering, trial, arguments);
    if (lowering->options.max_steps)
        bk_rng_put(program, RNG_SLOT_HUNG, bk_rng_not(program, bk_rng_within_limit(lowering)));
    bk_rng_path_clear(&lowering->path);
}

RngProgram *bk_rng_lower(const BkRoutine *routine, RngLowerOptions options, BkDiag *diag) {
    g_autoptr(RngProgram) program = bk_rng_program_start(routine);
    g_autofree RngHome *homes = g_new0(RngHome, routine->variables->len);
    g_autoptr(GHashTable) rolled = g_hash_table_new(NULL, NULL);
    RngLowering lowering = {routine, options, program, .homes = homes, .rolled = rolled};
    lowering.never = bk_rng_constant(program, 0);
    lowering.always = lowering.outer = bk_rng_constant(program, 1);
    if (assign_homes(&lowering) > MAX_WRITTEN_ELEMENTS) {
        bk_error(
            diag, bk_at(routine->name),
            "the variables that a trial changes may have %d elements in all; make them smaller",
            MAX_WRITTEN_ELEMENTS);
        return NULL;
    }
    lower_trial(&lowering);
    if (bk_rng_exhausted(&lowering)) {
        bk_error(diag, bk_at_line(routine->name, routine->trial->line),
                 "with its calls written out, this is too large to compile; use loops in place of "
                 "repeated calls");
        return NULL;
    }
    bk_rng_prune(program);
    return g_steal_pointer(&program);
}
