/* A routine file, parsed. C's promotions and conversions are already explicit in the tree. */
#pragma once

#include "base/arena.h"
#include "base/data.h"
#include "base/diag.h"
#include "bunkai/rng.h"
#include "rng/ops.h"

enum { RNG_MAX_RANK = 4, RNG_MAX_PARAMETERS = 16 };

typedef struct RngExpr RngExpr;
typedef struct RngStatement RngStatement;

/* Nothing recurses, so locals too have one place each. */
typedef struct RngVariable {
    const char *name;
    uint32_t index; /* in the routine's list */
    RngType type;
    uint32_t rank, dimensions[RNG_MAX_RANK];
    uint32_t length;        /* elements; 1 for a scalar */
    const int64_t *initial; /* NULL for a local whose first value is not constant */
    bool is_static, is_const, is_written;
} RngVariable;

typedef struct RngFunction {
    const char *name;
    uint32_t index, line;
    RngVariable *result, *parameters[RNG_MAX_PARAMETERS];
    uint32_t parameter_count;
    const RngStatement *body; /* NULL while it is only declared */
    GPtrArray *calls;         /* RngExpr */
    uint32_t depth;           /* of its tree */
    bool assigns_seed;
} RngFunction;

typedef enum RngExprKind {
    RNG_EXPR_NUMBER,
    RNG_EXPR_OPERATION, /* `op` of a and b */
    RNG_EXPR_CHOICE,    /* a ? b : c, where a is 0 or 1 */
    RNG_EXPR_SEQUENCE,  /* a, b */
    RNG_EXPR_READ,      /* `variable`, at element a if it is an array */
    RNG_EXPR_INDEX,     /* a, which must be below `value` */
    RNG_EXPR_ASSIGN,    /* evaluates b and then element a, and stores c there */
    RNG_EXPR_OLD,       /* within such a c: what the variable held, */
    RNG_EXPR_OPERAND,   /* and the value of b */
    RNG_EXPR_CALL,
    RNG_EXPR_RECORD, /* a, under name number `value` */
} RngExprKind;

struct RngExpr {
    RngExprKind kind;
    RngOp op;
    RngType type;
    uint32_t line, depth;
    int64_t value;
    const RngExpr *a, *b, *c;
    RngVariable *variable;
    uint32_t indices; /* of a READ: subscripts so far */
    bool is_place;    /* of a READ: it may be assigned to */
    bool gives_old;   /* of an ASSIGN: x++ */
    const RngFunction *function;
    const RngExpr **arguments;
};

typedef enum RngStatementKind {
    RNG_DO_EXPR,
    RNG_DO_BLOCK,
    RNG_DO_DECLARE,
    RNG_DO_IF,
    RNG_DO_LOOP,
    RNG_DO_SWITCH, /* its labels are among the statements that start at `body` */
    RNG_DO_CASE,   /* `expr` is a number, or NULL for the default */
    RNG_DO_BREAK,
    RNG_DO_CONTINUE,
    RNG_DO_RETURN, /* `expr` assigns the function's result, or is NULL */
} RngStatementKind;

struct RngStatement {
    RngStatementKind kind;
    uint32_t line;
    const RngExpr *expr, *step;
    const RngStatement *body, *otherwise, *next;
    bool tests_first;
    const RngVariable *variable;
    const RngExpr **values; /* one for each element, NULL for zero; or NULL */
};

struct BkRoutine {
    BkArena *arena;
    const char *name;
    BkHash hash;
    GPtrArray *variables, *functions;
    GPtrArray *record_names;
    const RngVariable *seed;
    const RngFunction *trial;
};

BkRoutine *bk_routine_parse(const char *text, const char *name, BkDiag *diag);

static inline const RngVariable *bk_rng_variable(const BkRoutine *routine, size_t index) {
    return routine->variables->pdata[index];
}

static inline bool bk_rng_is_table(const RngVariable *variable) {
    return variable->initial && !variable->is_written;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkRoutine, bk_routine_free)
