/* Expressions over a machine: named values that change, and `peek(ADDRESS)`. */
#pragma once

#include "base/expr.h"
#include "cpu/z80_core.h"

typedef struct BkFormulaScope {
    BkArena *arena;
    /* Where a name's value will be whenever the formula is worked out; NULL for an unknown name. */
    const int64_t *(*find)(void *user, const char *name);
    void *user;
    const char *known; /* completes the sentence "use ..." */
} BkFormulaScope;

/* Lives in the scope's arena. */
const BkExpr *bk_formula_parse(const char *text, const BkFormulaScope *scope, BkPlace place,
                               BkDiag *diag);
/* Division by zero makes the whole formula 0. */
int64_t bk_formula_value(const BkExpr *formula, const BkZ80Core *memory);
