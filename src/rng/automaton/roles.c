/* Telling what steers a program from what only counts, and what is live at each draw. */
#include "rng/automaton/building.h"

enum { NARROWEST_COUNTER = INT8_MAX };

int64_t bk_rng_narrowing_limit(const RngProgram *program, const RngNode *node) {
    int64_t number = bk_rng_node(program, node->in[1])->value;
    if (node->op == RNG_EXTEND)
        return (int64_t)bk_rng_low_bits((uint32_t)number - 1);
    bool is_mask = node->op == RNG_AND && bk_rng_is_constant(program, node->in[1]) &&
                   number >= NARROWEST_COUNTER && ((uint64_t)number & ((uint64_t)number + 1)) == 0;
    return is_mask ? number : 0;
}

/* Whether the result changes with the operand, in proportion. */
static bool only_counts(const RngProgram *program, const RngNode *node, size_t operand,
                        bool is_modular) {
    const RngNode *second = bk_rng_node(program, node->in[1]);
    switch (node->op) {
    case RNG_ADD:
        return true;
    case RNG_SUB:
        return is_modular;
    case RNG_MUL:
    case RNG_SHL:
        return operand == 0 && second->op == RNG_CONST && second->value > 0 &&
               second->value < (node->op == RNG_MUL ? RNG_MAX_WEIGHT : 10);
    case RNG_SELECT:
    case RNG_RECORD:
        return operand > 0;
    case RNG_PUT:
    case RNG_KEEP:
        return operand == 0;
    default:
        return operand == 0 && bk_rng_narrowing_limit(program, node);
    }
}

static uint32_t slot_place(const RngProgram *program, const RngNode *node) {
    return program->nodes->len + (uint32_t)node->value;
}

static bool raise_flag(bool *flag, bool value) {
    bool changed = value && !*flag;
    *flag |= value;
    return changed;
}

static void find_steering(const RngProgram *program, RngRoles *roles) {
    bool *steers = memset(roles->steers, 0, roles->place_count);
    for (bool changed = true; changed;) {
        changed = false;
        for (RngId id = program->nodes->len; id-- > 1;) {
            const RngNode *node = bk_rng_node(program, id);
            steers[id] |= node->op == RNG_DRAW ||
                          (bk_rng_writes(node->op) && steers[slot_place(program, node)]);
            for (size_t i = 0; i < RNG_OPERANDS; i++)
                steers[node->in[i]] |=
                    steers[id] || !only_counts(program, node, i, roles->is_modular);
            if (node->op == RNG_GET)
                changed |= raise_flag(&steers[slot_place(program, node)], steers[id]);
        }
    }
}

/* Returns whether the counters meet the terms of `is_modular`. */
static bool find_ceiling(const RngProgram *program, RngRoles *roles) {
    int64_t narrowest = INT64_MAX;
    bool records_fit = true;
    for (RngId id = 1; id < program->nodes->len; id++) {
        const RngNode *node = bk_rng_node(program, id);
        if (!roles->steers[id] && bk_rng_narrowing_limit(program, node)) {
            /* A mask of 31 bits has the same limit as a signed 32-bit type. */
            int64_t limit = bk_rng_narrowing_limit(program, node);
            narrowest = MIN(narrowest, limit - (node->op == RNG_AND && limit == INT32_MAX));
        }
        BkRange range = bk_rng_range(program, node->in[1]);
        records_fit &= node->op != RNG_RECORD || bk_rng_within(range, RNG_I32) ||
                       bk_rng_within(range, RNG_U32);
    }
    roles->ceiling = (uint32_t)MIN(narrowest, RNG_MAX_OUTPUT);
    return records_fit && narrowest >= INT32_MAX;
}

static void assign_roles(const RngProgram *program, RngRoles *roles) {
    roles->is_modular = true;
    find_steering(program, roles);
    if (find_ceiling(program, roles))
        return;
    roles->is_modular = false;
    find_steering(program, roles);
    find_ceiling(program, roles);
}

static void note_pause(RngRoles *roles, RngId id, const bool *live) {
    RngPause *pause = &roles->pauses[id];
    if (!pause->steering)
        *pause = (RngPause){g_array_new(FALSE, FALSE, sizeof(uint32_t)),
                            g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    g_array_set_size(pause->steering, 0);
    g_array_set_size(pause->counters, 0);
    for (uint32_t place = 1; place < roles->place_count; place++)
        if (live[place])
            g_array_append_val(roles->steers[place] ? pause->steering : pause->counters, place);
}

/* One backward pass. `after` holds what is live after each end of a loop. */
static bool trace_liveness(const RngProgram *program, RngRoles *roles, bool **after, bool *live) {
    bool changed = false;
    memset(live, 0, roles->place_count);
    for (RngId id = program->nodes->len; id-- > 1;) {
        const RngNode *node = bk_rng_node(program, id);
        for (uint32_t place = 0; after[id] && place < roles->place_count; place++) {
            changed |= raise_flag(&after[id][place], live[place]);
            live[place] |= after[roles->partners[id]][place];
        }
        live[id] = false;
        if (node->op == RNG_DRAW)
            note_pause(roles, id, live);
        if (node->op == RNG_GET || bk_rng_writes(node->op))
            live[slot_place(program, node)] = node->op == RNG_GET;
        for (size_t i = 0; i < RNG_OPERANDS; i++)
            live[node->in[i]] = !bk_rng_is_constant(program, node->in[i]);
    }
    return changed;
}

bool bk_rng_find_roles(const RngProgram *program, RngRoles *roles) {
    uint32_t nodes = program->nodes->len, places = nodes + program->slots->len;
    *roles = (RngRoles){places, g_new0(bool, places), g_new0(RngPause, nodes), g_new0(RngId, nodes),
                        nodes};
    g_autoptr(BkArena) arena = bk_arena_new();
    bool **after = bk_arena_alloc(arena, nodes * sizeof *after),
         *live = bk_arena_alloc(arena, places);
    RngId *open = bk_arena_alloc(arena, nodes * sizeof *open);
    for (RngId id = 1; id < nodes; id++) {
        RngOp op = bk_rng_node(program, id)->op;
        if (op == RNG_LOOP)
            *open++ = id;
        else if (op == RNG_REPEAT)
            roles->partners[roles->partners[id] = *--open] = id;
        if (op == RNG_LOOP || op == RNG_REPEAT)
            after[id] = bk_arena_alloc(arena, places);
    }
    assign_roles(program, roles);
    while (trace_liveness(program, roles, after, live))
        continue;
    bool reads_seed = live[nodes + RNG_SLOT_SEED];
    note_pause(roles, 0, memset(live, 0, places));
    for (RngId id = 1; id < nodes; id++)
        if (roles->pauses[id].counters && roles->pauses[id].counters->len > RNG_MAX_COUNTERS)
            return false;
    return !reads_seed;
}

void bk_rng_roles_clear(RngRoles *roles) {
    for (RngId id = 0; id < roles->node_count; id++) {
        g_clear_pointer(&roles->pauses[id].steering, g_array_unref);
        g_clear_pointer(&roles->pauses[id].counters, g_array_unref);
    }
    g_free(roles->steers);
    g_free(roles->pauses);
    g_free(roles->partners);
}
