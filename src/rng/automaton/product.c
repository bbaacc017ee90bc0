/* Making automata smaller, and joining them. */
#include "rng/automaton/building.h"

enum { MAX_REFINEMENTS = 64 };

static void free_key(void *key) {
    g_bytes_unref(key);
}

RngNumbering bk_rng_numbering_new(void) {
    return (RngNumbering){g_hash_table_new(g_bytes_hash, g_bytes_equal),
                          g_ptr_array_new_with_free_func(free_key)};
}

void bk_rng_numbering_clear(RngNumbering *numbering) {
    g_hash_table_unref(numbering->numbers);
    g_ptr_array_unref(numbering->keys);
}

uint32_t bk_rng_number_of(RngNumbering *numbering, const void *key, size_t size) {
    g_autoptr(GBytes) bytes = g_bytes_new(key, size);
    void *number = GUINT_TO_POINTER(numbering->keys->len);
    if (!g_hash_table_lookup_extended(numbering->numbers, bytes, NULL, &number)) {
        number = GUINT_TO_POINTER(numbering->keys->len);
        g_hash_table_insert(numbering->numbers, bytes, number);
        g_ptr_array_add(numbering->keys, g_bytes_ref(bytes));
    }
    return GPOINTER_TO_UINT(number);
}

RngWeighted bk_rng_weighted_new(uint32_t states, uint32_t letters, uint32_t outputs) {
    size_t edges = (size_t)states * letters;
    return (RngWeighted){states, letters, outputs, g_new0(uint32_t, edges),
                         g_new0(uint16_t, edges *outputs + 1)};
}

void bk_rng_weighted_clear(RngWeighted *weighted) {
    g_clear_pointer(&weighted->next, g_free);
    g_clear_pointer(&weighted->weights, g_free);
}

/* Splits the classes by where their edges lead, and returns their number. */
static uint32_t refine(const RngWeighted *weighted, uint32_t *classes) {
    g_auto(RngNumbering) numbering = bk_rng_numbering_new();
    g_autofree uint32_t *old = g_memdup2(classes, weighted->states * sizeof *classes);
    uint32_t key[RNG_MAX_LETTERS + 1];
    for (uint32_t state = 0; state < weighted->states; state++) {
        key[0] = old[state];
        for (uint32_t letter = 0; letter < weighted->letters; letter++)
            key[letter + 1] = old[weighted->next[state * weighted->letters + letter]];
        classes[state] = bk_rng_number_of(&numbering, key, (weighted->letters + 1) * sizeof *key);
    }
    return numbering.keys->len;
}

/* Moore's algorithm. The three fixed states stay apart, and so keep their numbers. */
void bk_rng_minimise(RngWeighted *weighted) {
    g_autofree uint32_t *classes = g_new(uint32_t, weighted->states);
    g_auto(RngNumbering) by_weights = bk_rng_numbering_new();
    size_t letters = weighted->letters, row = letters * weighted->outputs * sizeof(uint16_t);
    for (uint32_t state = 0; state < weighted->states; state++)
        classes[state] =
            state <= RNG_START
                ? state
                : RNG_START + 1 +
                      bk_rng_number_of(&by_weights, bk_rng_weights_of(weighted, state * letters),
                                       row);
    uint32_t count = 0;
    for (uint32_t round = 0, before = 1; count != before; round++) {
        if (round == MAX_REFINEMENTS)
            return;
        before = count;
        count = refine(weighted, classes);
    }
    RngWeighted result = bk_rng_weighted_new(count, weighted->letters, weighted->outputs);
    for (uint32_t state = 0; state < weighted->states; state++) {
        memcpy(bk_rng_weights_of(&result, classes[state] * letters),
               bk_rng_weights_of(weighted, state * letters), row);
        for (size_t letter = 0; letter < letters; letter++)
            result.next[classes[state] * letters + letter] =
                classes[weighted->next[state * letters + letter]];
    }
    bk_rng_weighted_clear(weighted);
    *weighted = result;
}

static uint32_t pair_state(RngNumbering *pairs, uint32_t a, uint32_t b) {
    bool trapped = a == RNG_TRAP || b == RNG_TRAP;
    uint32_t pair[] = {trapped ? RNG_TRAP : a, trapped ? RNG_TRAP : b};
    return bk_rng_number_of(pairs, pair, sizeof pair);
}

bool bk_rng_multiply(const RngWeighted *a, const RngWeighted *b, uint32_t max_states,
                     RngWeighted *result) {
    g_auto(RngNumbering) pairs = bk_rng_numbering_new();
    g_auto(RngWeighted) product =
        bk_rng_weighted_new(max_states, a->letters, a->outputs + b->outputs);
    for (uint32_t state = 0; state <= RNG_START; state++)
        pair_state(&pairs, state, state);
    for (uint32_t edge = 0; edge < pairs.keys->len * a->letters; edge++) {
        if (pairs.keys->len > max_states)
            return false;
        const uint32_t *pair = bk_rng_numbered(&pairs, edge / a->letters);
        uint32_t left = pair[0] * a->letters + edge % a->letters;
        uint32_t right = pair[1] * a->letters + edge % a->letters;
        product.next[edge] = pair_state(&pairs, a->next[left], b->next[right]);
        uint16_t *weights = bk_rng_weights_of(&product, edge);
        memcpy(weights, bk_rng_weights_of(a, left), a->outputs * sizeof *weights);
        memcpy(weights + a->outputs, bk_rng_weights_of(b, right), b->outputs * sizeof *weights);
    }
    product.states = pairs.keys->len;
    *result = product;
    product = (RngWeighted){};
    return true;
}
