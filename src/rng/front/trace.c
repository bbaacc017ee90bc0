#include "rng/front/trace.h"

typedef enum Flow { FLOW_ON, FLOW_BREAK, FLOW_CONTINUE, FLOW_RETURN } Flow;

typedef struct Tracer {
    const BkRoutine *routine;
    const RngTrial *trial;
    BkDiag *diag;
    int64_t **values; /* by variable */
    int64_t old, operand;
    uint32_t steps, depth;
    const RngFunction *function;
    RngOutcome outcome;
} Tracer;

static Flow execute(Tracer *tracer, const RngStatement *statement);
static int64_t evaluate(Tracer *tracer, const RngExpr *expr);

static void report(const Tracer *tracer, BkTraceKind kind, uint32_t line, const char *name,
                   int64_t value, bool is_unsigned) {
    if (tracer->trial->step && tracer->outcome == RNG_FINISHED)
        tracer->trial->step(tracer->trial->user,
                            &(BkTraceEvent){kind, line, tracer->depth, name, value, is_unsigned});
}

static void store(Tracer *tracer, const RngVariable *variable, int64_t index, int64_t value,
                  uint32_t line) {
    tracer->values[variable->index][index] = value;
    g_autoptr(GString) name = g_string_new(variable->name);
    for (uint32_t i = 0, row = variable->length; i < variable->rank; i++) {
        row /= variable->dimensions[i];
        g_string_append_printf(name, "[%" PRId64 "]", index / row % variable->dimensions[i]);
    }
    BkTraceKind kind = variable == tracer->routine->seed ? BK_TRACE_SEED : BK_TRACE_SET;
    if (tracer->function && variable == tracer->function->result)
        kind = BK_TRACE_RETURN;
    report(tracer, kind, line, name->str, value, !variable->type.is_signed);
}

static int64_t fault(Tracer *tracer, uint32_t line, const char *what) {
    if (tracer->outcome == RNG_FINISHED) {
        tracer->outcome = RNG_FAULTED;
        bk_error(tracer->diag, bk_at_line(tracer->routine->name, line), "%s, with %s", what,
                 tracer->trial->description);
    }
    return 0;
}

static int64_t check_index(Tracer *tracer, const RngExpr *expr) {
    int64_t index = evaluate(tracer, expr->a);
    if (index >= 0 && index < expr->value)
        return index;
    g_autofree char *what =
        g_strdup_printf("index %" PRId64 " is out of range for '%s', which wants 0..%" PRId64,
                        index, expr->variable->name, expr->value - 1);
    return fault(tracer, expr->line, what);
}

static int64_t enter(Tracer *tracer, const RngFunction *function, const int64_t *arguments) {
    const RngFunction *caller = tracer->function;
    tracer->function = function;
    tracer->values[function->result->index][0] = 0;
    for (uint32_t i = 0; i < function->parameter_count; i++)
        store(tracer, function->parameters[i], 0, arguments[i], function->line);
    execute(tracer, function->body);
    tracer->function = caller;
    return tracer->values[function->result->index][0];
}

static int64_t call(Tracer *tracer, const RngExpr *expr) {
    int64_t arguments[RNG_MAX_PARAMETERS];
    for (uint32_t i = expr->function->parameter_count; i-- > 0;)
        arguments[i] = evaluate(tracer, expr->arguments[i]);
    tracer->depth++;
    int64_t result = enter(tracer, expr->function, arguments);
    tracer->depth--;
    return result;
}

static int64_t assign(Tracer *tracer, const RngExpr *expr) {
    int64_t operand = evaluate(tracer, expr->b), index = evaluate(tracer, expr->a);
    int64_t old = tracer->old = tracer->values[expr->variable->index][index];
    tracer->operand = operand;
    int64_t value = evaluate(tracer, expr->c);
    store(tracer, expr->variable, index, value, expr->line);
    return expr->gives_old ? old : value;
}

static int64_t evaluate(Tracer *tracer, const RngExpr *expr) {
    if (!expr || tracer->outcome != RNG_FINISHED)
        return 0;
    if (expr->kind == RNG_EXPR_INDEX)
        return check_index(tracer, expr);
    if (expr->kind == RNG_EXPR_ASSIGN)
        return assign(tracer, expr);
    int64_t a = evaluate(tracer, expr->a);
    switch (expr->kind) {
    case RNG_EXPR_OPERATION: {
        int64_t b = evaluate(tracer, expr->b);
        if (b == 0 && (bk_rng_is_division(expr->op) || expr->op == RNG_EXTEND))
            return fault(tracer, expr->line, "division by zero");
        return bk_rng_apply(expr->op, a, b);
    }
    case RNG_EXPR_CHOICE:
        return evaluate(tracer, a ? expr->b : expr->c);
    case RNG_EXPR_SEQUENCE:
        return evaluate(tracer, expr->b);
    case RNG_EXPR_READ:
        return tracer->values[expr->variable->index][a];
    case RNG_EXPR_OLD:
        return tracer->old;
    case RNG_EXPR_OPERAND:
        return tracer->operand;
    case RNG_EXPR_CALL:
        return call(tracer, expr);
    case RNG_EXPR_RECORD:
        report(tracer, BK_TRACE_RECORD, expr->line,
               tracer->routine->record_names->pdata[expr->value], a, false);
        return 0;
    default:
        return expr->value;
    }
}

static Flow execute_list(Tracer *tracer, const RngStatement *statement) {
    Flow flow = FLOW_ON;
    for (; statement && flow == FLOW_ON; statement = statement->next)
        flow = execute(tracer, statement);
    return flow;
}

static Flow execute_loop(Tracer *tracer, const RngStatement *loop) {
    for (bool test = loop->tests_first; !test || evaluate(tracer, loop->expr); test = true) {
        if (++tracer->steps > tracer->trial->max_steps && tracer->outcome == RNG_FINISHED)
            tracer->outcome = RNG_HUNG;
        Flow flow = execute(tracer, loop->body);
        if (flow == FLOW_BREAK || flow == FLOW_RETURN)
            return flow == FLOW_BREAK ? FLOW_ON : flow;
        evaluate(tracer, loop->step);
    }
    return FLOW_ON;
}

static Flow execute_switch(Tracer *tracer, const RngStatement *statement) {
    int64_t value = evaluate(tracer, statement->expr);
    const RngStatement *start = NULL;
    for (const RngStatement *item = statement->body; item; item = item->next)
        if (item->kind == RNG_DO_CASE && (item->expr ? item->expr->value == value : !start))
            start = item;
    Flow flow = execute_list(tracer, start);
    return flow == FLOW_BREAK ? FLOW_ON : flow;
}

static void declare(Tracer *tracer, const RngStatement *statement) {
    const RngVariable *variable = statement->variable;
    if (bk_rng_is_table(variable))
        return;
    memset(tracer->values[variable->index], 0, variable->length * sizeof(int64_t));
    for (uint32_t i = 0; statement->values && i < variable->length; i++)
        if (statement->values[i])
            store(tracer, variable, i, evaluate(tracer, statement->values[i]), statement->line);
}

static Flow execute(Tracer *tracer, const RngStatement *statement) {
    if (tracer->outcome != RNG_FINISHED)
        return FLOW_RETURN;
    switch (statement->kind) {
    case RNG_DO_BLOCK:
        return execute_list(tracer, statement->body);
    case RNG_DO_DECLARE:
        declare(tracer, statement);
        return FLOW_ON;
    case RNG_DO_IF:
        return execute_list(tracer, evaluate(tracer, statement->expr) ? statement->body
                                                                      : statement->otherwise);
    case RNG_DO_LOOP:
        return execute_loop(tracer, statement);
    case RNG_DO_SWITCH:
        return execute_switch(tracer, statement);
    case RNG_DO_BREAK:
        return FLOW_BREAK;
    case RNG_DO_CONTINUE:
        return FLOW_CONTINUE;
    default:
        evaluate(tracer, statement->expr);
        return statement->kind == RNG_DO_RETURN ? FLOW_RETURN : FLOW_ON;
    }
}

RngOutcome bk_rng_trace(const BkRoutine *routine, const RngTrial *trial, BkDiag *diag) {
    g_autoptr(BkArena) arena = bk_arena_new();
    g_autofree int64_t **values = g_new(int64_t *, routine->variables->len);
    for (guint i = 0; i < routine->variables->len; i++) {
        const RngVariable *variable = bk_rng_variable(routine, i);
        values[i] = bk_arena_alloc(arena, variable->length * sizeof(int64_t));
        if (variable->initial)
            memcpy(values[i], variable->initial, variable->length * sizeof(int64_t));
    }
    Tracer tracer = {routine, trial, diag, values};
    RngType type = routine->seed->type;
    store(&tracer, routine->seed, 0,
          type.is_signed ? bk_sign_extend(trial->seed, type.bits)
                         : (int64_t)(trial->seed & bk_rng_low_bits(type.bits)),
          routine->trial->line);
    enter(&tracer, routine->trial, trial->arguments);
    return tracer.outcome;
}
