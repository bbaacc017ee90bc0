/* Building the tables that a walk uses. */
#include "rng/automaton/building.h"

enum {
    MAX_TRANSITIONS = 1 << 16,
    MAX_WORD_LETTERS = 6,
    MAX_DRAWS = 2048,
    MIN_DRAWS = 24,
    /* In nodes run: a few for each trial, and about a second at most. */
    BUDGET_PER_TRIAL = 2,
    MIN_BUDGET = 1500000,
    MAX_BUDGET = 250000000,
    MAX_PRODUCT_GROWTH = 16,
};

/* A group that may yet take in more variants. */
typedef struct Draft {
    RngGroup group;
    RngWeighted weighted;
    uint64_t max_draws;
} Draft;

static uint32_t heaviest(const RngWeighted *weighted, uint32_t first_edge, uint32_t end) {
    uint32_t most = 0;
    for (const uint16_t *weight = bk_rng_weights_of(weighted, first_edge);
         weight < bk_rng_weights_of(weighted, end); weight++)
        most = MAX(most, *weight % RNG_ABSENT);
    return most;
}

static bool draft_variant(const RngAlphabet *alphabet, uint32_t variant, uint32_t max_steps,
                          int64_t *budget, Draft *draft) {
    const RngProgram *program = alphabet->programs->pdata[variant];
    g_auto(RngGraph) graph = {};
    if (!bk_rng_explore(program, alphabet->letters, budget, &graph) ||
        !bk_rng_weigh(&graph, &draft->weighted))
        return false;
    bk_rng_minimise(&draft->weighted);
    draft->group = (RngGroup){variant, 1, graph.names->len, .ceiling = graph.ceiling};
    for (guint i = 0; i < graph.names->len; i++)
        draft->group.outputs[i] = (RngOutput){variant, g_array_index(graph.names, uint32_t, i)};
    /* A walk of this many edges can neither hang nor carry into RNG_ABSENT. */
    uint32_t edges = draft->weighted.states * alphabet->letters;
    uint64_t safe = MIN((max_steps - MIN(program->steps, max_steps)) / MAX(graph.most_steps, 1),
                        (RNG_ABSENT - 1) / MAX(heaviest(&draft->weighted, 0, edges), 1));
    draft->max_draws = MIN(MAX(safe, 1) - 1, MAX_DRAWS);
    return draft->max_draws >= MIN_DRAWS && edges <= MAX_TRANSITIONS;
}

static bool absorb(Draft *into, const Draft *from) {
    RngGroup *group = &into->group;
    RngWeighted product;
    uint32_t max_states =
        MIN(MAX_TRANSITIONS / into->weighted.letters, from->weighted.states * MAX_PRODUCT_GROWTH);
    if (group->output_count + from->group.output_count > RNG_MAX_OUTPUTS ||
        !bk_rng_multiply(&into->weighted, &from->weighted, max_states, &product))
        return false;
    bk_rng_weighted_clear(&into->weighted);
    into->weighted = product;
    memcpy(group->outputs + group->output_count, from->group.outputs,
           from->group.output_count * sizeof(RngOutput));
    group->output_count += from->group.output_count;
    group->variant_count++;
    group->ceiling = MIN(group->ceiling, from->group.ceiling);
    into->max_draws = MIN(into->max_draws, from->max_draws);
    return true;
}

/* Follows the letters of `word`, which has digits from `place` down. */
static RngTransition follow(const Draft *draft, uint32_t state, uint32_t word, uint32_t place,
                            RngNumbering *rows) {
    const RngWeighted *weighted = &draft->weighted;
    uint16_t sums[RNG_MAX_OUTPUTS] = {};
    for (; place; place /= weighted->letters) {
        uint32_t edge = state * weighted->letters + word / place % weighted->letters;
        for (uint32_t i = 0; i < weighted->outputs; i++)
            sums[i] += bk_rng_weights_of(weighted, edge)[i];
        state = weighted->next[edge];
    }
    uint32_t row = bk_rng_number_of(rows, sums, draft->group.blocks * RNG_VECTOR_BYTES);
    return (RngTransition){(uint16_t)(state * draft->group.row), (uint16_t)row};
}

static void finish(Draft *draft, const RngAlphabet *alphabet, RngAutomaton *automaton) {
    RngGroup *group = &draft->group;
    uint32_t states = draft->weighted.states, letters = alphabet->letters, length = 1;
    for (group->row = letters;
         length < MAX_WORD_LETTERS && states * group->row * letters <= MAX_TRANSITIONS;
         group->row *= letters)
        length++;
    group->blocks = group->output_count > 2 * RNG_OUTPUT_BLOCK
                        ? 4
                        : 1 + (group->output_count > RNG_OUTPUT_BLOCK);
    group->max_rounds = (uint32_t)draft->max_draws / (length * RNG_LOOKUPS);
    g_auto(RngNumbering) rows = bk_rng_numbering_new();
    group->start = follow(draft, RNG_START, 0, 1, &rows);
    group->transitions = g_new(RngTransition, states * group->row);
    for (uint32_t i = 0; i < states * group->row; i++)
        group->transitions[i] =
            follow(draft, i / group->row, i % group->row, group->row / letters, &rows);
    size_t size = group->blocks * RNG_VECTOR_BYTES;
    group->weights = g_aligned_alloc(rows.keys->len, size, RNG_VECTOR_BYTES);
    for (guint i = 0; i < rows.keys->len; i++)
        memcpy((uint8_t *)group->weights + i * size, bk_rng_numbered(&rows, i), size);
    group->speller = bk_rng_speller_new(alphabet, length, automaton->avx2);
    g_array_append_val(automaton->groups, *group);
}

static bool build(RngAutomaton *automaton, const RngAlphabet *alphabet, uint32_t max_steps,
                  int64_t budget) {
    Draft open = {};
    bool ok = draft_variant(alphabet, 0, max_steps, &budget, &open);
    for (guint variant = 1; ok && variant < alphabet->programs->len; variant++) {
        Draft next = {};
        ok = draft_variant(alphabet, variant, max_steps, &budget, &next);
        if (ok && !absorb(&open, &next)) {
            finish(&open, alphabet, automaton);
            bk_rng_weighted_clear(&open.weighted);
            open = next;
        } else {
            bk_rng_weighted_clear(&next.weighted);
        }
    }
    if (ok)
        finish(&open, alphabet, automaton);
    bk_rng_weighted_clear(&open.weighted);
    return ok;
}

static void clear_group(void *item) {
    RngGroup *group = item;
    g_free(group->transitions);
    g_aligned_free(group->weights);
    bk_rng_kernel_free(group->speller);
}

RngAutomaton *bk_rng_automaton_new(const BkRoutine *routine, const RngArguments *variants,
                                   uint32_t count, uint32_t max_steps, uint64_t trials, bool avx2) {
    for (RngDrawUnit unit = RNG_DRAW_IS_ASSIGNMENT; unit <= RNG_DRAW_IS_CALL; unit++) {
        g_auto(RngAlphabet) alphabet = {};
        if (!bk_rng_find_alphabet(&alphabet, routine, variants, count, unit))
            continue;
        RngAutomaton *automaton = g_new(RngAutomaton, 1);
        *automaton = (RngAutomaton){g_array_new(FALSE, FALSE, sizeof(RngGroup)), avx2};
        g_array_set_clear_func(automaton->groups, clear_group);
        if (!build(automaton, &alphabet, max_steps,
                   (int64_t)CLAMP(trials * BUDGET_PER_TRIAL, MIN_BUDGET, MAX_BUDGET)))
            g_clear_pointer(&automaton, bk_rng_automaton_free);
        return automaton;
    }
    return NULL;
}

void bk_rng_automaton_free(RngAutomaton *automaton) {
    if (automaton)
        g_array_unref(automaton->groups);
    g_free(automaton);
}
