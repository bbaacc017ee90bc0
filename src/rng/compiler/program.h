/* A routine with its calls written out and its branches turned into selections: one list of
 * operations, each a function of earlier ones, that many trials can run side by side. Only loops
 * remain, as RNG_LOOP ... RNG_REPEAT, and values enter and leave their passes through variables. */
#pragma once

#include "rng/front/routine.h"

/* The index of a node; 0 is none. */
typedef uint32_t RngId;

enum { RNG_OPERANDS = 4 };

typedef struct RngNode {
    RngOp op;
    RngId in[RNG_OPERANDS];
    int64_t value;
    BkRange range; /* holds for every trial that uses the result */
} RngNode;

typedef struct RngSlot {
    BkRange range;
    uint32_t length; /* more than 1 for an array */
    bool is_output;
} RngSlot;

/* The variables that every program has. */
enum {
    RNG_SLOT_SEED,
    RNG_SLOT_FAULTED,
    RNG_SLOT_HUNG,
    RNG_SLOT_ARGUMENTS,
    RNG_FIXED_SLOTS = RNG_SLOT_ARGUMENTS + RNG_MAX_PARAMETERS
};

typedef struct RngProgram {
    const BkRoutine *routine; /* for its tables */
    GArray *nodes, *slots;
    GHashTable *known; /* the pure nodes that may be used again */
    uint64_t steps;    /* the most that a trial can count outside the loops */
} RngProgram;

RngProgram *bk_rng_program_new(const BkRoutine *routine);
void bk_rng_program_free(RngProgram *program);

/* Valid until the next node is added. */
static inline RngNode *bk_rng_node(const RngProgram *program, RngId id) {
    return &g_array_index(program->nodes, RngNode, id);
}

static inline RngSlot *bk_rng_slot(const RngProgram *program, int64_t index) {
    return &g_array_index(program->slots, RngSlot, index);
}

static inline BkRange bk_rng_range(const RngProgram *program, RngId id) {
    return bk_rng_node(program, id)->range;
}

static inline bool bk_rng_is_constant(const RngProgram *program, RngId id) {
    return bk_rng_node(program, id)->op == RNG_CONST;
}

static inline bool bk_rng_is(const RngProgram *program, RngId id, int64_t value) {
    return bk_rng_is_constant(program, id) && bk_rng_node(program, id)->value == value;
}

static inline bool bk_rng_is_truth(BkRange range) {
    return bk_rng_within(range, (BkRange){0, 1});
}

static inline bool bk_rng_writes(RngOp op) {
    return op >= RNG_PUT && op <= RNG_CLEAR;
}

/* Adds the node as it is, or finds its equal if it is pure. */
RngId bk_rng_add(RngProgram *program, RngNode node);
RngId bk_rng_constant(RngProgram *program, int64_t value);
uint32_t bk_rng_add_slot(RngProgram *program, BkRange range, uint32_t length);
RngId bk_rng_get(RngProgram *program, uint32_t slot);
void bk_rng_put(RngProgram *program, uint32_t slot, RngId value);
/* Stops the nodes from `first` on from being used again, as at the end of their loop. */
void bk_rng_close_scope(RngProgram *program, RngId first);
void bk_rng_truncate(RngProgram *program, RngId first);

/* Removes whatever no result depends on. Nothing may be added afterwards. */
void bk_rng_prune(RngProgram *program);
bool bk_rng_programs_equal(const RngProgram *a, const RngProgram *b);
bool bk_rng_contains(const RngProgram *program, RngOp op);

/* fold.c: these simplify, and work out ranges. */
RngId bk_rng_op(RngProgram *program, RngOp op, RngId a, RngId b);
RngId bk_rng_op_with(RngProgram *program, RngOp op, RngId a, int64_t number);
RngId bk_rng_not(RngProgram *program, RngId truth);
RngId bk_rng_select(RngProgram *program, RngId condition, RngId yes, RngId no);
RngId bk_rng_look_up(RngProgram *program, const RngVariable *table, RngId index);
RngId bk_rng_wrap(RngProgram *program, RngId value, RngType type);
/* Builds in `to` what `id` computes in `from`, with `replacement` for the node `leaf`. 0 if it
 * depends on anything but that and constants. */
RngId bk_rng_transplant(RngProgram *to, const RngProgram *from, RngId id, RngId leaf,
                        RngId replacement);

/* ranges.c */
BkRange bk_rng_result_range(RngOp op, BkRange a, BkRange b);

/* demand.c: how many low bits of the seed can reach a result. */
uint32_t bk_rng_seed_bits_used(const RngProgram *program);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RngProgram, bk_rng_program_free)
