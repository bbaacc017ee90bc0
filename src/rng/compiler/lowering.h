/* Shared by the files that lower a tree. */
#pragma once

#include "rng/compiler/lower.h"

/* The trials that came one way, and what each scalar holds for them. */
typedef struct RngPath {
    RngId mask; /* among those of RngLowering.outer */
    RngId *cells;
} RngPath;

typedef enum RngExit { RNG_BREAKS, RNG_CONTINUES, RNG_RETURNS, RNG_EXITS } RngExit;

/* Small arrays have a cell for each element; large ones a variable of the program. */
typedef struct RngHome {
    bool in_cells;
    uint32_t first;
} RngHome;

typedef struct RngLowering {
    const BkRoutine *routine;
    RngLowerOptions options;
    RngProgram *program;
    RngId never, always;
    RngHome *homes;
    uint32_t cell_count, steps_cell;
    RngId outer; /* the trials that are in the current call or pass */
    RngPath path;
    RngPath *exits[RNG_EXITS];
    RngId old, operand, draw;
    GHashTable *rolled; /* loops that could not be unrolled */
    uint64_t effort;
} RngLowering;

/* The masks of the path and of its exits at some point. */
typedef struct RngMark {
    RngId mask, exits[RNG_EXITS];
} RngMark;

/* paths.c */
RngPath bk_rng_fork(RngLowering *lowering, RngId mask);
void bk_rng_path_clear(RngPath *path);
void bk_rng_join(RngLowering *lowering, RngPath *into, RngPath from);
/* Sends the trials for which `condition` holds to `exit`. */
void bk_rng_leave(RngLowering *lowering, RngPath *exit, RngId condition);
RngMark bk_rng_mark(const RngLowering *lowering);
bool bk_rng_none_left_since(const RngLowering *lowering, RngMark mark);
/* Brings back the mask of `mark` if no trial has left since, which the masks alone do not show. */
void bk_rng_settle(RngLowering *lowering, RngMark mark);
RngId bk_rng_active(RngLowering *lowering);
/* Lowers two ways on, and joins them. An arm gives a value, or 0. */
RngId bk_rng_branch(RngLowering *lowering, RngId condition,
                    RngId (*arm)(RngLowering *lowering, const void *tree), const void *yes,
                    const void *no);
bool bk_rng_exhausted(const RngLowering *lowering);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RngPath, bk_rng_path_clear)

/* lower_expr.c */
RngId bk_rng_lower_expr(RngLowering *lowering, const RngExpr *expr);
RngId bk_rng_lower_body(RngLowering *lowering, const RngFunction *function, const RngId *arguments);
void bk_rng_lower_store(RngLowering *lowering, const RngVariable *variable, RngId index,
                        RngId value);

/* lower.c */
void bk_rng_lower_statements(RngLowering *lowering, const RngStatement *first);

/* lower_loop.c */
void bk_rng_lower_loop(RngLowering *lowering, const RngStatement *loop);
RngId bk_rng_within_limit(RngLowering *lowering);
