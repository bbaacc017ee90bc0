/* The steps of building an automaton. Any of them may give up. */
#pragma once

#include "rng/automaton/automaton.h"
#include "rng/compiler/lower.h"

enum { RNG_MAX_LETTERS = 256, RNG_MAX_WEIGHT = RNG_MAX_OUTPUT + 1 };

/* Numbers byte strings in order of appearance. */
typedef struct RngNumbering {
    GHashTable *numbers;
    GPtrArray *keys; /* GBytes */
} RngNumbering;

RngNumbering bk_rng_numbering_new(void);
void bk_rng_numbering_clear(RngNumbering *numbering);
uint32_t bk_rng_number_of(RngNumbering *numbering, const void *key, size_t size);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RngNumbering, bk_rng_numbering_clear)

static inline const void *bk_rng_numbered(const RngNumbering *numbering, uint32_t number) {
    return g_bytes_get_data(numbering->keys->pdata[number], NULL);
}

/* alphabet.c. A letter is the values of the symbols, in mixed radix. In `programs`, a draw then
 * gives its letter, and each symbol is worked out from that. */
typedef struct RngAlphabet {
    RngGenerator generator;
    GArray *symbols; /* RngId in the generator's program */
    uint32_t letters;
    GPtrArray *programs; /* one for each variant */
} RngAlphabet;

bool bk_rng_find_alphabet(RngAlphabet *alphabet, const BkRoutine *routine,
                          const RngArguments *variants, uint32_t count, RngDrawUnit unit);
void bk_rng_alphabet_clear(RngAlphabet *alphabet);
/* `length` letters go into each look-up, the first being the most significant. */
RngKernel *bk_rng_speller_new(const RngAlphabet *alphabet, uint32_t length, bool native);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RngAlphabet, bk_rng_alphabet_clear)

/* roles.c. A place is a node, or a variable after the nodes. */
typedef struct RngPause {
    GArray *steering, *counters; /* the places that are live after a draw */
} RngPause;

typedef struct RngRoles {
    uint32_t place_count;
    bool *steers;     /* by place; otherwise it is a counter */
    RngPause *pauses; /* by node: for draws, and for 0, the start */
    RngId *partners;  /* the other end of a loop */
    uint32_t node_count, ceiling;
    /* Whether counters may fall. If none is narrower than 32 bits and no record is wider, a record
     * is right modulo 2^32 whatever overflowed, and so is right. */
    bool is_modular;
} RngRoles;

/* The greatest value that passes through the node unchanged, if it narrows; else 0. */
int64_t bk_rng_narrowing_limit(const RngProgram *program, const RngNode *node);
bool bk_rng_find_roles(const RngProgram *program, RngRoles *roles);
void bk_rng_roles_clear(RngRoles *roles);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RngRoles, bk_rng_roles_clear)

/* In every automaton, the first states are these. The start's edges are all alike, and take no
 * letter. */
enum { RNG_END, RNG_TRAP, RNG_START };

/* explore.c. A form is a constant, and then a factor for each counter of the edge's source. */
typedef struct RngEdge {
    uint32_t next;
    uint32_t record_count;
    const uint32_t *outputs; /* of each record */
    const int32_t *forms;    /* for each record, and then each counter of `next` */
} RngEdge;

typedef struct RngGraph {
    BkArena *arena;
    GArray *counter_counts; /* uint32_t, by state */
    GArray *recorded;       /* uint64_t, by state: a bit for each output */
    GArray *edges;          /* by state and letter */
    GArray *names;          /* uint32_t, by output */
    uint32_t letters, ceiling;
    uint64_t most_steps; /* that an edge counts */
} RngGraph;

enum { RNG_MAX_COUNTERS = 32 };

/* Takes what it uses from `budget`. */
bool bk_rng_explore(const RngProgram *program, uint32_t letters, int64_t *budget, RngGraph *graph);
void bk_rng_graph_clear(RngGraph *graph);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RngGraph, bk_rng_graph_clear)

/* An automaton whose edges add to its outputs. */
typedef struct RngWeighted {
    uint32_t states, letters, outputs;
    uint32_t *next;
    uint16_t *weights; /* by state, letter and output */
} RngWeighted;

/* weights.c */
bool bk_rng_weigh(const RngGraph *graph, RngWeighted *weighted);
/* product.c */
void bk_rng_minimise(RngWeighted *weighted);
bool bk_rng_multiply(const RngWeighted *a, const RngWeighted *b, uint32_t max_states,
                     RngWeighted *result);
RngWeighted bk_rng_weighted_new(uint32_t states, uint32_t letters, uint32_t outputs);
void bk_rng_weighted_clear(RngWeighted *weighted);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RngWeighted, bk_rng_weighted_clear)

static inline uint16_t *bk_rng_weights_of(const RngWeighted *weighted, size_t edge) {
    return weighted->weights + edge * weighted->outputs;
}
