/* Finding a program's states, by running it from each draw to the next on every letter.
 *
 * Counters run without narrowing. Unless they are modular they must never be negative: then none
 * that reaches a record can have been greater than that record, so a record within the ceiling
 * proves that none overflowed. */
#include "rng/automaton/building.h"

enum { MAX_EDGES = 1 << 18, MAX_EDGE_STEPS = 1000, MAX_COUNT = 1 << 29 };

/* A state's key is this, and then the values of its steering places. */
typedef struct KeyHead {
    uint64_t draw;
    uint64_t recorded; /* a bit for each output */
} KeyHead;

typedef struct Explorer {
    const RngProgram *program;
    const RngRoles *roles;
    RngGraph *graph;
    int64_t *budget, *values;
    RngNumbering states;
    RngId output_nodes[RNG_MAX_OUTPUTS];
    bool failed;
} Explorer;

/* One run from a draw to the next. */
typedef struct Leg {
    KeyHead head; /* where it ended; `draw` is 0 at the end of the trial */
    bool trapped;
    uint64_t steps;
    uint32_t record_count, outputs[RNG_MAX_OUTPUTS];
    int64_t results[RNG_MAX_OUTPUTS + RNG_MAX_COUNTERS];
} Leg;

static int64_t compute(const Explorer *explorer, RngId id, const RngNode *node) {
    const int64_t *values = explorer->values;
    int64_t a = values[node->in[0]], b = values[node->in[1]];
    if (node->op == RNG_SELECT)
        return a ? b : values[node->in[2]];
    if (node->op == RNG_GET)
        return values[explorer->roles->node_count + node->value];
    if (node->op == RNG_TABLE) {
        const RngVariable *table = bk_rng_variable(explorer->program->routine, (size_t)node->value);
        return table->initial[CLAMP(a, 0, table->length - 1)];
    }
    bool narrows = node->op == RNG_EXTEND || node->op == RNG_AND;
    bool is_counter = !explorer->roles->steers[id];
    return is_counter && narrows && bk_rng_narrowing_limit(explorer->program, node)
               ? a
               : bk_rng_apply(node->op, a, b);
}

/* Each time that a trial passes a record is an output of its own. */
static void record(Explorer *explorer, Leg *leg, RngId id, const RngNode *node) {
    GArray *names = explorer->graph->names;
    uint32_t output = 0;
    while (output < names->len &&
           (explorer->output_nodes[output] != id || leg->head.recorded >> output & 1))
        output++;
    if (output == RNG_MAX_OUTPUTS) {
        explorer->failed = true;
        return;
    }
    if (output == names->len) {
        explorer->output_nodes[output] = id;
        g_array_append_val(names, (uint32_t){(uint32_t)node->value});
    }
    leg->head.recorded |= UINT64_C(1) << output;
    leg->outputs[leg->record_count] = output;
    leg->results[leg->record_count++] = explorer->values[node->in[1]];
}

static bool is_countable(const Explorer *explorer, int64_t value) {
    return value >= (explorer->roles->is_modular ? -MAX_COUNT : 0) && value <= MAX_COUNT;
}

static void evaluate(Explorer *explorer, RngId id, const RngNode *node) {
    int64_t *values = explorer->values;
    values[id] = compute(explorer, id, node);
    if (!explorer->roles->steers[id] && node->op == RNG_ADD)
        explorer->failed |= !is_countable(explorer, values[node->in[0]]) ||
                            !is_countable(explorer, values[node->in[1]]);
    if (!explorer->roles->steers[id])
        explorer->failed |= !is_countable(explorer, values[id]);
}

static void run(Explorer *explorer, Leg *leg) {
    int64_t *values = explorer->values;
    RngId id = (RngId)leg->head.draw + 1;
    for (leg->head.draw = 0; id < explorer->roles->node_count && !leg->trapped; id++) {
        const RngNode *node = bk_rng_node(explorer->program, id);
        bool taking_part = values[node->in[0]];
        --*explorer->budget;
        if (node->op > RNG_CONST && node->op <= RNG_GET) {
            evaluate(explorer, id, node);
        } else if (bk_rng_writes(node->op)) {
            values[explorer->roles->node_count + node->value] = values[node->in[0]];
        } else if (node->op == RNG_LOOP || node->op == RNG_REPEAT) {
            leg->steps += (uint64_t)node->value;
            leg->trapped = leg->steps > MAX_EDGE_STEPS;
            id = taking_part == (node->op == RNG_REPEAT) ? explorer->roles->partners[id] : id;
        } else if (node->op == RNG_FAULT) {
            leg->trapped = taking_part;
        } else if (node->op == RNG_RECORD && taking_part) {
            record(explorer, leg, id, node);
        } else if (node->op == RNG_DRAW) {
            values[id] = 0;
            if (taking_part) {
                leg->head.draw = id;
                return;
            }
        }
    }
}

static uint32_t place_at(const GArray *places, size_t index) {
    return g_array_index(places, uint32_t, index);
}

/* With counter number `probe` at one and the others at zero. */
static void run_leg(Explorer *explorer, const KeyHead *state, uint32_t letter, uint32_t probe,
                    Leg *leg) {
    const RngPause *pause = &explorer->roles->pauses[state->draw];
    int64_t *values = explorer->values;
    for (guint i = 0; i < pause->steering->len; i++)
        values[place_at(pause->steering, i)] = ((const int64_t *)(state + 1))[i];
    for (guint i = 0; i < pause->counters->len; i++)
        values[place_at(pause->counters, i)] = i + 1 == probe;
    values[state->draw] = state->draw ? letter : 0;
    leg->head = *state;
    leg->trapped = false;
    leg->steps = leg->record_count = 0;
    run(explorer, leg);
    pause = &explorer->roles->pauses[leg->head.draw];
    for (guint i = 0; i < pause->counters->len; i++)
        leg->results[leg->record_count + i] = values[place_at(pause->counters, i)];
}

static uint32_t state_of(Explorer *explorer, KeyHead head) {
    const RngPause *pause = &explorer->roles->pauses[head.draw];
    g_autoptr(GByteArray) key = g_byte_array_new();
    g_byte_array_append(key, (const uint8_t *)&head, sizeof head);
    for (guint i = 0; i < pause->steering->len; i++)
        g_byte_array_append(key, (const uint8_t *)&explorer->values[place_at(pause->steering, i)],
                            sizeof(int64_t));
    *explorer->budget -= 50;
    uint32_t state = bk_rng_number_of(&explorer->states, key->data, key->len);
    if (state == explorer->graph->counter_counts->len) {
        g_array_append_val(explorer->graph->counter_counts, pause->counters->len);
        g_array_append_val(explorer->graph->recorded, head.recorded);
    }
    return state;
}

static RngEdge find_edge(Explorer *explorer, uint32_t state, uint32_t letter) {
    RngGraph *graph = explorer->graph;
    const KeyHead *source = bk_rng_numbered(&explorer->states, state);
    Leg base, probed;
    run_leg(explorer, source, letter, 0, &base);
    if (base.trapped)
        return (RngEdge){RNG_TRAP};
    graph->most_steps = MAX(graph->most_steps, base.steps);
    RngEdge edge = {base.head.draw ? state_of(explorer, base.head) : RNG_END, base.record_count};
    uint32_t width = g_array_index(graph->counter_counts, uint32_t, state) + 1;
    uint32_t rows = base.record_count + g_array_index(graph->counter_counts, uint32_t, edge.next);
    uint32_t *outputs =
        bk_arena_alloc(graph->arena, (base.record_count + rows * width + 1) * sizeof *outputs);
    int32_t *forms = (int32_t *)outputs + base.record_count;
    memcpy(outputs, base.outputs, base.record_count * sizeof *outputs);
    for (uint32_t probe = 0; probe < width && !explorer->failed; probe++) {
        if (probe)
            run_leg(explorer, source, letter, probe, &probed);
        for (uint32_t row = 0; row < rows; row++) {
            int64_t result = probe ? probed.results[row] : base.results[row];
            explorer->failed |= !is_countable(explorer, result);
            if (!explorer->failed)
                forms[row * width + probe] = (int32_t)(result - (probe ? base.results[row] : 0));
        }
    }
    edge.outputs = outputs;
    edge.forms = forms;
    return edge;
}

bool bk_rng_explore(const RngProgram *program, uint32_t letters, int64_t *budget, RngGraph *graph) {
    *graph = (RngGraph){bk_arena_new(),
                        g_array_new(FALSE, TRUE, sizeof(uint32_t)),
                        g_array_new(FALSE, TRUE, sizeof(uint64_t)),
                        g_array_new(FALSE, FALSE, sizeof(RngEdge)),
                        g_array_new(FALSE, FALSE, sizeof(uint32_t)),
                        letters};
    g_auto(RngRoles) roles = {};
    if (!bk_rng_find_roles(program, &roles))
        return false;
    graph->ceiling = roles.ceiling;
    g_autofree int64_t *values = g_new0(int64_t, roles.place_count);
    for (RngId id = 1; id < roles.node_count; id++)
        values[id] = bk_rng_is_constant(program, id) ? bk_rng_node(program, id)->value : 0;
    Explorer explorer = {program, &roles, graph, budget, values, bk_rng_numbering_new()};
    for (uint32_t state = 0; state < RNG_START; state++)
        bk_rng_number_of(&explorer.states, &state, sizeof state);
    g_array_set_size(graph->counter_counts, RNG_START);
    g_array_set_size(graph->recorded, RNG_START);
    state_of(&explorer, (KeyHead){});
    for (uint32_t state = 0; state < graph->counter_counts->len && !explorer.failed; state++) {
        for (uint32_t letter = 0; letter < letters && !explorer.failed; letter++) {
            RngEdge edge =
                state < RNG_START ? (RngEdge){state} : find_edge(&explorer, state, letter);
            g_array_append_val(graph->edges, edge);
            explorer.failed |= *budget < 0 || graph->counter_counts->len * letters > MAX_EDGES;
        }
    }
    bk_rng_numbering_clear(&explorer.states);
    return !explorer.failed;
}

void bk_rng_graph_clear(RngGraph *graph) {
    bk_arena_free(graph->arena);
    g_array_unref(graph->counter_counts);
    g_array_unref(graph->recorded);
    g_array_unref(graph->edges);
    g_array_unref(graph->names);
}
