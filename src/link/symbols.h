/* The names of one listing, for the assembler and for scripts alike. */
#pragma once

#include "base/expr.h"

typedef struct BkSpace BkSpace;

typedef struct BkSymbol {
    const char *name;
    const BkExpr *value; /* NULL until defined */
    BkPlace place;       /* of the definition */
    /* If set, `value` is the address of original byte `followed_offset`, wherever that goes. */
    const BkSpace *followed_space;
    int64_t followed_offset;
    bool is_label, evaluating, reported, known;
    int64_t known_value;
} BkSymbol;

typedef struct BkSymbols BkSymbols;

/* Symbols and expressions live in `arena`. */
BkSymbols *bk_symbols_new(BkArena *arena);
void bk_symbols_free(BkSymbols *symbols);
/* The symbol of that name, added as undefined if it is new. */
BkSymbol *bk_symbols_use(BkSymbols *symbols, const char *name, size_t length);
/* NULL unless it is defined. */
BkSymbol *bk_symbols_find(const BkSymbols *symbols, const char *name);
bool bk_symbol_define(BkSymbol *symbol, const BkExpr *value, BkPlace place, BkDiag *diag);
/* To be called when definitions change after something was evaluated. */
void bk_symbols_forget_values(BkSymbols *symbols);

/* Evaluates an expression whose names are BkSymbol. An undefined name that reads as a number,
 * such as E200h, is that number. */
bool bk_symbols_evaluate(BkSymbols *symbols, const BkExpr *expr, BkPlace place, BkDiag *diag,
                         int64_t *value);
/* Whether the expression depends on a label, or on a symbol that follows a byte. */
bool bk_expr_is_symbolic(const BkExpr *expr);
