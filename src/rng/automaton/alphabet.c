/* Finding the little that a routine sees of each draw. */
#include "rng/automaton/building.h"

enum { MAX_NODES = 20000 };

/* What a node is to the generator. */
typedef struct Origin {
    RngId draw;   /* the one draw that it is a function of, or 0 */
    RngId copy;   /* that function, in the generator's program */
    bool is_seen; /* by something that is no such function */
} Origin;

static uint64_t span_of(BkRange range) {
    return (uint64_t)range.last - (uint64_t)range.first;
}

static RngId only_draw(const RngProgram *program, const RngNode *node, const Origin *origins) {
    RngId draw = 0;
    for (size_t i = 0; i < RNG_OPERANDS && node->in[i]; i++) {
        if (bk_rng_is_constant(program, node->in[i]))
            continue;
        if (!origins[node->in[i]].draw || (draw && draw != origins[node->in[i]].draw))
            return 0;
        draw = origins[node->in[i]].draw;
    }
    return bk_rng_is_pure(node->op) ? draw : 0;
}

static Origin *trace_origins(const RngProgram *program, const RngGenerator *generator) {
    Origin *origins = g_new0(Origin, program->nodes->len);
    for (RngId id = 1; id < program->nodes->len; id++) {
        const RngNode *node = bk_rng_node(program, id);
        origins[id].draw = node->op == RNG_DRAW ? id : only_draw(program, node, origins);
        for (size_t i = 0; i < RNG_OPERANDS; i++)
            origins[node->in[i]].is_seen |= !origins[id].draw;
        if (origins[id].draw)
            origins[id].copy = bk_rng_transplant(generator->program, program, id, origins[id].draw,
                                                 generator->seed);
    }
    return origins;
}

/* The symbols are the first values on the way from a draw that span at most `span`. False if a
 * wider value is seen. */
static bool mark_symbols(const RngProgram *program, const Origin *origins, uint64_t span,
                         bool *is_symbol) {
    g_autofree bool *is_wide = g_new0(bool, program->nodes->len);
    for (RngId id = 1; id < program->nodes->len; id++) {
        const RngNode *node = bk_rng_node(program, id);
        bool from_wide = node->op == RNG_DRAW;
        for (size_t i = 0; origins[id].draw && i < RNG_OPERANDS; i++)
            from_wide |= is_wide[node->in[i]];
        is_symbol[id] = from_wide && node->op != RNG_DRAW && span_of(node->range) <= span;
        is_wide[id] = from_wide && !is_symbol[id];
        if (is_wide[id] && origins[id].is_seen)
            return false;
    }
    return true;
}

static uint32_t size_of(const RngAlphabet *alphabet, RngId symbol) {
    return (uint32_t)MIN(span_of(bk_rng_range(alphabet->generator.program, symbol)),
                         RNG_MAX_LETTERS) +
           1;
}

/* The product of the sizes of the symbols before `symbol`, which is added if it is new. */
static uint32_t radix_of(RngAlphabet *alphabet, RngId symbol) {
    uint32_t radix = 1;
    for (guint i = 0; i < alphabet->symbols->len; i++) {
        if (g_array_index(alphabet->symbols, RngId, i) == symbol)
            return radix;
        radix *= size_of(alphabet, g_array_index(alphabet->symbols, RngId, i));
    }
    g_array_append_val(alphabet->symbols, symbol);
    alphabet->letters = radix * size_of(alphabet, symbol);
    return radix;
}

static RngId add_with(RngProgram *program, RngOp op, RngId a, int64_t number) {
    return bk_rng_add(program,
                      (RngNode){op, {a, bk_rng_constant(program, number)}, .range = RNG_ANY});
}

/* Returns the program with symbols taken from letters, or NULL. */
static RngProgram *spell_out(RngAlphabet *alphabet, const RngProgram *program,
                             const Origin *origins, uint64_t span) {
    g_autofree bool *is_symbol = g_new0(bool, program->nodes->len);
    g_autofree RngId *moved = g_new0(RngId, program->nodes->len);
    if (!mark_symbols(program, origins, span, is_symbol))
        return NULL;
    g_autoptr(RngProgram) result = bk_rng_program_new(program->routine);
    g_array_append_vals(result->slots, program->slots->data, program->slots->len);
    result->steps = program->steps;
    for (RngId id = 1; id < program->nodes->len && alphabet->letters <= RNG_MAX_LETTERS; id++) {
        RngNode node = *bk_rng_node(program, id);
        for (size_t i = 0; i < RNG_OPERANDS; i++)
            node.in[i] = moved[node.in[i]];
        if (is_symbol[id]) {
            RngId copy = origins[id].copy;
            RngId digit =
                add_with(result, RNG_DIV, moved[origins[id].draw], radix_of(alphabet, copy));
            moved[id] =
                add_with(result, RNG_ADD, add_with(result, RNG_MOD, digit, size_of(alphabet, copy)),
                         bk_rng_range(alphabet->generator.program, copy).first);
            bk_rng_close_scope(result, digit);
        } else {
            g_array_append_val(result->nodes, node);
            moved[id] = result->nodes->len - 1;
        }
    }
    bk_rng_prune(result);
    return alphabet->letters <= RNG_MAX_LETTERS ? g_steal_pointer(&result) : NULL;
}

static void free_program(void *program) {
    bk_rng_program_free(program);
}

static bool try_span(RngAlphabet *alphabet, const GPtrArray *programs, const GPtrArray *origins,
                     uint64_t span) {
    g_array_set_size(alphabet->symbols, 0);
    g_ptr_array_set_size(alphabet->programs, 0);
    alphabet->letters = 1;
    for (guint i = 0; i < programs->len; i++) {
        RngProgram *program = spell_out(alphabet, programs->pdata[i], origins->pdata[i], span);
        if (!program)
            return false;
        g_ptr_array_add(alphabet->programs, program);
    }
    return alphabet->letters > 1;
}

static bool choose_symbols(RngAlphabet *alphabet, const GPtrArray *programs) {
    g_autoptr(GPtrArray) origins = g_ptr_array_new_with_free_func(g_free);
    bool occurs[RNG_MAX_LETTERS] = {};
    for (guint i = 0; i < programs->len; i++) {
        const RngProgram *program = programs->pdata[i];
        Origin *found = trace_origins(program, &alphabet->generator);
        g_ptr_array_add(origins, found);
        for (RngId id = 1; id < program->nodes->len; id++)
            if (found[id].draw && span_of(bk_rng_range(program, id)) < RNG_MAX_LETTERS)
                occurs[span_of(bk_rng_range(program, id))] = true;
    }
    uint32_t best = 0, fewest = UINT32_MAX;
    for (uint32_t span = 1; span < RNG_MAX_LETTERS; span++) {
        if (occurs[span] && try_span(alphabet, programs, origins, span) &&
            alphabet->letters < fewest) {
            fewest = alphabet->letters;
            best = span;
        }
    }
    return best && try_span(alphabet, programs, origins, best);
}

bool bk_rng_find_alphabet(RngAlphabet *alphabet, const BkRoutine *routine,
                          const RngArguments *variants, uint32_t count, RngDrawUnit unit) {
    *alphabet = (RngAlphabet){{unit, bk_rng_program_start(routine)},
                              g_array_new(FALSE, FALSE, sizeof(RngId)),
                              .programs = g_ptr_array_new_with_free_func(free_program)};
    RngGenerator *generator = &alphabet->generator;
    generator->seed =
        bk_rng_get(generator->program,
                   bk_rng_add_slot(generator->program, bk_rng_type_range(routine->seed->type), 1));
    g_autoptr(GPtrArray) programs = g_ptr_array_new_with_free_func(free_program);
    size_t nodes = 0;
    for (uint32_t i = 0; i < count; i++) {
        RngProgram *program =
            bk_rng_lower(routine, (RngLowerOptions){variants[i].values, 0, generator}, NULL);
        g_ptr_array_add(programs, program);
        if (!program || generator->is_irregular || !generator->next ||
            (nodes += program->nodes->len) > MAX_NODES || bk_rng_contains(program, RNG_LOAD))
            return false;
    }
    return choose_symbols(alphabet, programs);
}

void bk_rng_alphabet_clear(RngAlphabet *alphabet) {
    bk_rng_program_free(alphabet->generator.program);
    g_array_unref(alphabet->symbols);
    g_ptr_array_unref(alphabet->programs);
}

static RngId append_letter(const RngAlphabet *alphabet, RngProgram *program, RngId word,
                           RngId seed) {
    const RngGenerator *generator = &alphabet->generator;
    for (guint i = alphabet->symbols->len; i-- > 0;) {
        RngId symbol = g_array_index(alphabet->symbols, RngId, i);
        RngId value = bk_rng_transplant(program, generator->program, symbol, generator->seed, seed);
        value =
            bk_rng_op_with(program, RNG_SUB, value, bk_rng_range(generator->program, symbol).first);
        word = bk_rng_op(program, RNG_ADD,
                         bk_rng_op_with(program, RNG_MUL, word, size_of(alphabet, symbol)), value);
    }
    return word;
}

static void add_output(RngProgram *program, RngId value) {
    uint32_t slot = bk_rng_add_slot(program, bk_rng_slot(program, RNG_SLOT_SEED)->range, 1);
    bk_rng_slot(program, slot)->is_output = true;
    bk_rng_put(program, slot, value);
}

RngKernel *bk_rng_speller_new(const RngAlphabet *alphabet, uint32_t length, bool native) {
    const RngGenerator *generator = &alphabet->generator;
    const BkRoutine *routine = generator->program->routine;
    g_autoptr(RngProgram) program = bk_rng_program_start(routine);
    RngId seed = bk_rng_wrap(program, bk_rng_get(program, RNG_SLOT_SEED), routine->seed->type);
    RngId words[RNG_LOOKUPS];
    for (size_t i = 0; i < RNG_LOOKUPS; i++) {
        words[i] = bk_rng_constant(program, 0);
        for (uint32_t letter = 0; letter < length; letter++) {
            words[i] = append_letter(alphabet, program, words[i], seed);
            seed = bk_rng_transplant(program, generator->program, generator->next, generator->seed,
                                     seed);
        }
    }
    add_output(program, seed);
    for (size_t i = 0; i < RNG_LOOKUPS; i++)
        add_output(program, words[i]);
    bk_rng_prune(program);
    return bk_rng_kernel_new(program, native);
}
