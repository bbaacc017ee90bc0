/* Integer expressions: 64 bits, wrapping. From tightest to loosest:
 * unary - + ~ ! high low;  * / % << >>;  + -;  &;  ^;  |;  comparisons;  &&;  ||. */
#pragma once

#include "base/arena.h"
#include "base/lexer.h"

typedef enum BkExprType { BK_EXPR_NUMBER, BK_EXPR_NAME, BK_EXPR_OPERATION } BkExprType;

typedef struct BkExpr BkExpr;
struct BkExpr {
    BkExprType type;
    int64_t value; /* the number, or the operator as a token value */
    void *name;    /* whatever the reader's `name` callback put here */
    const BkExpr *left, *right;
};

typedef struct BkExprReader {
    BkArena *arena;
    /* Gives a name, or `$`, its meaning. On NULL it must have called bk_lex_fail. */
    const BkExpr *(*name)(void *user, BkToken token, BkLexer *lexer);
    void *user;
} BkExprReader;

/* Parts that hold no name are folded into numbers. NULL after a fault in `lexer`. */
const BkExpr *bk_expr_parse(BkLexer *lexer, const BkExprReader *reader);

/* The same, but it stops at a comparison, && or ||. */
const BkExpr *bk_expr_parse_sum(BkLexer *lexer, const BkExprReader *reader);

const BkExpr *bk_expr_number(BkArena *arena, int64_t value);
const BkExpr *bk_expr_name(BkArena *arena, void *name);
const BkExpr *bk_expr_operation(BkArena *arena, int64_t punct, const BkExpr *left,
                                const BkExpr *right);

typedef struct BkExprScope {
    /* Reports its own faults. */
    bool (*lookup)(void *user, void *name, int64_t *value);
    void *user;
    BkPlace place;
    BkDiag *diag;
} BkExprScope;

bool bk_expr_evaluate(const BkExpr *expr, const BkExprScope *scope, int64_t *value);
