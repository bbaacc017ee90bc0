#include "rng/compiler/program.h"

static guint hash_node(const void *key) {
    const RngNode *node = key;
    uint64_t hash = (uint64_t)node->value * 31 + node->op;
    for (size_t i = 0; i < RNG_OPERANDS; i++)
        hash = (hash ^ hash >> 29 ^ node->in[i]) * UINT64_C(0x9E3779B97F4A7C15);
    return (guint)(hash >> 32);
}

static gboolean same_node(const void *a, const void *b) {
    const RngNode *left = a, *right = b;
    return left->op == right->op && left->value == right->value &&
           memcmp(left->in, right->in, sizeof left->in) == 0;
}

RngProgram *bk_rng_program_new(const BkRoutine *routine) {
    RngProgram *program = g_new(RngProgram, 1);
    *program = (RngProgram){routine, g_array_new(FALSE, TRUE, sizeof(RngNode)),
                            g_array_new(FALSE, TRUE, sizeof(RngSlot)),
                            g_hash_table_new_full(hash_node, same_node, g_free, NULL)};
    g_array_set_size(program->nodes, 1);
    return program;
}

void bk_rng_program_free(RngProgram *program) {
    if (!program)
        return;
    g_array_unref(program->nodes);
    g_array_unref(program->slots);
    g_hash_table_unref(program->known);
    g_free(program);
}

RngId bk_rng_add(RngProgram *program, RngNode node) {
    RngId id = program->nodes->len;
    if (bk_rng_is_pure(node.op)) {
        RngId equal = GPOINTER_TO_UINT(g_hash_table_lookup(program->known, &node));
        if (equal)
            return equal;
        g_hash_table_insert(program->known, g_memdup2(&node, sizeof node), GUINT_TO_POINTER(id));
    }
    g_array_append_val(program->nodes, node);
    return id;
}

RngId bk_rng_constant(RngProgram *program, int64_t value) {
    return bk_rng_add(program, (RngNode){RNG_CONST, .value = value, .range = {value, value}});
}

uint32_t bk_rng_add_slot(RngProgram *program, BkRange range, uint32_t length) {
    g_array_append_val(program->slots, ((RngSlot){range, length}));
    return program->slots->len - 1;
}

RngId bk_rng_get(RngProgram *program, uint32_t slot) {
    return bk_rng_add(
        program, (RngNode){RNG_GET, .value = slot, .range = bk_rng_slot(program, slot)->range});
}

void bk_rng_put(RngProgram *program, uint32_t slot, RngId value) {
    bk_rng_add(program, (RngNode){RNG_PUT, {value}, slot});
}

/* Constants belong to no scope. */
void bk_rng_close_scope(RngProgram *program, RngId first) {
    for (RngId id = first; id < program->nodes->len; id++)
        if (!bk_rng_is_constant(program, id))
            g_hash_table_remove(program->known, bk_rng_node(program, id));
}

void bk_rng_truncate(RngProgram *program, RngId first) {
    for (RngId id = first; id < program->nodes->len; id++)
        g_hash_table_remove(program->known, bk_rng_node(program, id));
    g_array_set_size(program->nodes, first);
}

static void mark_needed(const RngProgram *program, bool *needed, bool *slot_needed) {
    for (bool changed = true; changed;) {
        changed = false;
        for (RngId id = program->nodes->len; id-- > 1;) {
            const RngNode *node = bk_rng_node(program, id);
            needed[id] |=
                node->op >= RNG_LOOP ||
                (bk_rng_writes(node->op) &&
                 (slot_needed[node->value] || bk_rng_slot(program, node->value)->is_output));
            if (!needed[id])
                continue;
            for (size_t i = 0; i < RNG_OPERANDS; i++)
                needed[node->in[i]] = true;
            if ((node->op == RNG_GET || node->op == RNG_LOAD) && !slot_needed[node->value])
                changed = slot_needed[node->value] = true;
        }
    }
}

void bk_rng_prune(RngProgram *program) {
    g_autofree bool *needed = g_new0(bool, program->nodes->len);
    g_autofree bool *slot_needed = g_new0(bool, program->slots->len + 1);
    g_autofree RngId *moved = g_new0(RngId, program->nodes->len);
    mark_needed(program, needed, slot_needed);
    RngId kept = 1;
    for (RngId id = 1; id < program->nodes->len; id++) {
        if (!needed[id])
            continue;
        RngNode node = *bk_rng_node(program, id);
        for (size_t i = 0; i < RNG_OPERANDS; i++)
            node.in[i] = moved[node.in[i]];
        *bk_rng_node(program, kept) = node;
        moved[id] = kept++;
    }
    g_array_set_size(program->nodes, kept);
    g_hash_table_remove_all(program->known);
}

/* Where a constant stands in the list makes no difference. */
static RngId skip_constants(const RngProgram *program, RngId id) {
    while (id < program->nodes->len && bk_rng_is_constant(program, id))
        id++;
    return id;
}

bool bk_rng_programs_equal(const RngProgram *a, const RngProgram *b) {
    g_autofree RngId *partner = g_new0(RngId, a->nodes->len);
    RngId left = skip_constants(a, 1), right = skip_constants(b, 1);
    for (; left < a->nodes->len && right < b->nodes->len;
         left = skip_constants(a, left + 1), right = skip_constants(b, right + 1)) {
        const RngNode *x = bk_rng_node(a, left), *y = bk_rng_node(b, right);
        if (x->op != y->op || x->value != y->value)
            return false;
        for (size_t i = 0; i < RNG_OPERANDS; i++)
            if (bk_rng_is_constant(a, x->in[i])
                    ? !bk_rng_is(b, y->in[i], bk_rng_node(a, x->in[i])->value)
                    : partner[x->in[i]] != y->in[i])
                return false;
        partner[left] = right;
    }
    return left == a->nodes->len && right == b->nodes->len;
}

bool bk_rng_contains(const RngProgram *program, RngOp op) {
    for (RngId id = 1; id < program->nodes->len; id++)
        if (bk_rng_node(program, id)->op == op)
            return true;
    return false;
}
