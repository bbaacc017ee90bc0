/* Lowering expressions and calls. */
#include "rng/compiler/lowering.h"

static RngId load(RngLowering *lowering, const RngVariable *variable, RngId index) {
    RngProgram *program = lowering->program;
    RngHome home = lowering->homes[variable->index];
    if (bk_rng_is_table(variable))
        return bk_rng_look_up(program, variable, index);
    if (!home.in_cells)
        return bk_rng_add(
            program, (RngNode){RNG_LOAD, {index}, home.first, bk_rng_type_range(variable->type)});
    BkRange indices = bk_rng_range(program, index);
    int64_t last = variable->length - 1, first = CLAMP(indices.first, 0, last);
    const RngId *cells = lowering->path.cells + home.first;
    RngId value = cells[first];
    for (int64_t i = first + 1; i <= MIN(indices.last, last); i++)
        value = bk_rng_select(program, bk_rng_op_with(program, RNG_EQ, index, i), cells[i], value);
    return value;
}

void bk_rng_lower_store(RngLowering *lowering, const RngVariable *variable, RngId index,
                        RngId value) {
    RngProgram *program = lowering->program;
    RngHome home = lowering->homes[variable->index];
    if (!home.in_cells) {
        bk_rng_add(program,
                   (RngNode){RNG_STORE, {value, bk_rng_active(lowering), index}, home.first});
        return;
    }
    BkRange indices = bk_rng_range(program, index);
    RngId *cells = lowering->path.cells + home.first;
    for (int64_t i = MAX(indices.first, 0); i <= MIN(indices.last, variable->length - 1); i++)
        cells[i] =
            bk_rng_select(program, bk_rng_op_with(program, RNG_EQ, index, i), value, cells[i]);
}

static void fault_if(RngLowering *lowering, RngId condition) {
    RngProgram *program = lowering->program;
    if (condition == lowering->never)
        return;
    RngId mask = bk_rng_op(program, RNG_AND, bk_rng_active(lowering), condition);
    mask = bk_rng_op(program, RNG_AND, mask, bk_rng_within_limit(lowering));
    if (mask != lowering->never)
        bk_rng_add(program, (RngNode){RNG_FAULT, {mask}});
}

static RngId *seed_cell(RngLowering *lowering) {
    return &lowering->path.cells[lowering->homes[lowering->routine->seed->index].first];
}

/* Returns whether a draw began, in which case end_draw must follow. */
static bool begin_draw(RngLowering *lowering, RngDrawUnit unit) {
    RngGenerator *generator = lowering->options.generator;
    if (!generator || generator->unit != unit || lowering->draw)
        return false;
    lowering->draw = *seed_cell(lowering) = bk_rng_add(
        lowering->program, (RngNode){RNG_DRAW,
                                     {bk_rng_active(lowering)},
                                     .range = bk_rng_type_range(lowering->routine->seed->type)});
    return true;
}

static void end_draw(RngLowering *lowering) {
    RngGenerator *generator = lowering->options.generator;
    RngId next = bk_rng_transplant(generator->program, lowering->program, *seed_cell(lowering),
                                   lowering->draw, generator->seed);
    generator->is_irregular |= !next || (generator->next && next != generator->next);
    generator->next = next;
    lowering->draw = 0;
}

static RngId lower_assignment(RngLowering *lowering, const RngExpr *expr) {
    bool is_seed = expr->variable == lowering->routine->seed;
    bool is_draw = is_seed && begin_draw(lowering, RNG_DRAW_IS_ASSIGNMENT);
    if (is_seed && lowering->options.generator && !lowering->draw)
        lowering->options.generator->is_irregular = true;
    RngId operand = bk_rng_lower_expr(lowering, expr->b);
    RngId index = bk_rng_lower_expr(lowering, expr->a);
    RngId old = lowering->old = load(lowering, expr->variable, index);
    lowering->operand = operand;
    RngId value = bk_rng_lower_expr(lowering, expr->c);
    bk_rng_lower_store(lowering, expr->variable, index, value);
    if (is_draw)
        end_draw(lowering);
    return expr->gives_old ? old : value;
}

RngId bk_rng_lower_body(RngLowering *lowering, const RngFunction *function,
                        const RngId *arguments) {
    RngLowering caller = *lowering;
    for (uint32_t i = 0; i < function->parameter_count; i++)
        bk_rng_lower_store(lowering, function->parameters[i], lowering->never, arguments[i]);
    bk_rng_lower_store(lowering, function->result, lowering->never, lowering->never);
    g_auto(RngPath) returns = bk_rng_fork(lowering, lowering->never);
    lowering->outer = bk_rng_active(lowering);
    lowering->path.mask = lowering->always;
    lowering->exits[RNG_RETURNS] = &returns;
    bk_rng_lower_statements(lowering, function->body);
    bk_rng_join(lowering, &lowering->path, returns);
    lowering->exits[RNG_RETURNS] = caller.exits[RNG_RETURNS];
    lowering->outer = caller.outer;
    lowering->path.mask = caller.path.mask;
    return load(lowering, function->result, lowering->never);
}

/* Arguments are evaluated from the right, as gcc does on x86. */
static RngId lower_call(RngLowering *lowering, const RngExpr *call) {
    RngId arguments[RNG_MAX_PARAMETERS];
    for (uint32_t i = call->function->parameter_count; i-- > 0;)
        arguments[i] = bk_rng_lower_expr(lowering, call->arguments[i]);
    bool is_draw = call->function->assigns_seed && begin_draw(lowering, RNG_DRAW_IS_CALL);
    RngId result = bk_rng_lower_body(lowering, call->function, arguments);
    if (is_draw)
        end_draw(lowering);
    return result;
}

static RngId lower_arm(RngLowering *lowering, const void *expr) {
    return bk_rng_lower_expr(lowering, expr);
}

RngId bk_rng_lower_expr(RngLowering *lowering, const RngExpr *expr) {
    RngProgram *program = lowering->program;
    lowering->effort++;
    if (!expr || bk_rng_exhausted(lowering))
        return lowering->never;
    if (expr->kind == RNG_EXPR_ASSIGN)
        return lower_assignment(lowering, expr);
    RngId a = bk_rng_lower_expr(lowering, expr->a);
    switch (expr->kind) {
    case RNG_EXPR_OPERATION: {
        RngId b = bk_rng_lower_expr(lowering, expr->b);
        if (bk_rng_is_division(expr->op))
            fault_if(lowering, bk_rng_op_with(program, RNG_EQ, b, 0));
        return bk_rng_exhausted(lowering) ? lowering->never : bk_rng_op(program, expr->op, a, b);
    }
    case RNG_EXPR_CHOICE:
        return bk_rng_branch(lowering, a, lower_arm, expr->b, expr->c);
    case RNG_EXPR_SEQUENCE:
        return bk_rng_lower_expr(lowering, expr->b);
    case RNG_EXPR_READ:
        return load(lowering, expr->variable, a);
    case RNG_EXPR_INDEX:
        fault_if(lowering, bk_rng_not(program, bk_rng_op_with(program, RNG_ULT, a, expr->value)));
        return a;
    case RNG_EXPR_OLD:
        return lowering->old;
    case RNG_EXPR_OPERAND:
        return lowering->operand;
    case RNG_EXPR_CALL:
        return lower_call(lowering, expr);
    case RNG_EXPR_RECORD:
        bk_rng_add(program, (RngNode){RNG_RECORD, {bk_rng_active(lowering), a}, expr->value});
        return lowering->never;
    default:
        return bk_rng_constant(program, expr->value);
    }
}
