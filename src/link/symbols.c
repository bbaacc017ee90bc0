#include "link/symbols.h"

#include "link/link.h"

enum { MAX_CHAIN = 64, MAX_SUGGESTIONS = 50 };

struct BkSymbols {
    BkArena *arena;
    GHashTable *by_name;
    GPtrArray *in_order;
    GString *scratch;
    uint32_t suggestions;
};

typedef struct Evaluation {
    BkSymbols *symbols;
    BkExprScope scope;
    uint32_t depth;
} Evaluation;

BkSymbols *bk_symbols_new(BkArena *arena) {
    BkSymbols *symbols = g_new(BkSymbols, 1);
    *symbols = (BkSymbols){arena, g_hash_table_new(g_str_hash, g_str_equal), g_ptr_array_new(),
                           g_string_new(NULL), 0};
    return symbols;
}

void bk_symbols_free(BkSymbols *symbols) {
    if (!symbols)
        return;
    g_hash_table_unref(symbols->by_name);
    g_ptr_array_unref(symbols->in_order);
    g_string_free(symbols->scratch, TRUE);
    g_free(symbols);
}

BkSymbol *bk_symbols_use(BkSymbols *symbols, const char *name, size_t length) {
    g_string_append_len(g_string_truncate(symbols->scratch, 0), name, (gssize)length);
    BkSymbol *symbol = g_hash_table_lookup(symbols->by_name, symbols->scratch->str);
    if (symbol)
        return symbol;
    symbol = bk_arena_alloc(symbols->arena, sizeof *symbol);
    symbol->name = bk_arena_text(symbols->arena, name, length);
    g_hash_table_insert(symbols->by_name, (char *)symbol->name, symbol);
    g_ptr_array_add(symbols->in_order, symbol);
    return symbol;
}

BkSymbol *bk_symbols_find(const BkSymbols *symbols, const char *name) {
    BkSymbol *symbol = g_hash_table_lookup(symbols->by_name, name);
    return symbol && symbol->value ? symbol : NULL;
}

bool bk_symbol_define(BkSymbol *symbol, const BkExpr *value, BkPlace place, BkDiag *diag) {
    if (symbol->value) {
        g_autofree char *earlier = bk_place_text(symbol->place);
        return bk_error(diag, place, "'%s' is already defined at %s; rename one of them",
                        symbol->name, earlier);
    }
    symbol->value = value;
    symbol->place = place;
    return true;
}

void bk_symbols_forget_values(BkSymbols *symbols) {
    for (guint i = 0; i < symbols->in_order->len; i++)
        ((BkSymbol *)symbols->in_order->pdata[i])->known = false;
}

static const char *nearest_defined(BkSymbols *symbols, const char *name) {
    if (symbols->suggestions++ >= MAX_SUGGESTIONS)
        return NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < symbols->in_order->len; i++) {
        const BkSymbol *symbol = symbols->in_order->pdata[i];
        if (symbol->value)
            g_ptr_array_add(names, (char *)symbol->name);
    }
    g_ptr_array_add(names, NULL);
    return bk_nearest(name, (const char *const *)names->pdata);
}

static bool report_undefined(const Evaluation *evaluation, BkSymbol *symbol) {
    BkDiag *diag = evaluation->scope.diag;
    if (symbol->reported || !diag)
        return false;
    symbol->reported = true;
    const char *nearest = nearest_defined(evaluation->symbols, symbol->name);
    if (nearest)
        return bk_error(diag, evaluation->scope.place, "'%s' is not defined; did you mean '%s'?",
                        symbol->name, nearest);
    return bk_error(diag, evaluation->scope.place,
                    "'%s' is not defined; add it as a label or with equ", symbol->name);
}

static bool follow(const Evaluation *evaluation, const BkSymbol *symbol, int64_t *value) {
    int64_t now;
    if (!bk_space_where_target(symbol->followed_space, symbol->followed_offset, &now))
        return bk_error(evaluation->scope.diag, evaluation->scope.place,
                        "what '%s' names was deleted or rewritten; refer to something else",
                        symbol->name);
    *value += now - symbol->followed_offset;
    return true;
}

static bool lookup(void *user, void *name, int64_t *value) {
    Evaluation *evaluation = user;
    BkSymbol *symbol = name;
    *value = symbol->known_value;
    if (symbol->known)
        return true;
    if (!symbol->value)
        return bk_parse_number(symbol->name, value) || report_undefined(evaluation, symbol);
    if (symbol->evaluating || evaluation->depth >= MAX_CHAIN)
        return bk_error(evaluation->scope.diag, symbol->place,
                        "'%s' is defined through itself, or through more than %d other names",
                        symbol->name, MAX_CHAIN);
    symbol->evaluating = true;
    evaluation->depth++;
    symbol->known = bk_expr_evaluate(symbol->value, &evaluation->scope, value) &&
                    (!symbol->followed_space || follow(evaluation, symbol, value));
    evaluation->depth--;
    symbol->evaluating = false;
    symbol->known_value = *value;
    return symbol->known;
}

bool bk_symbols_evaluate(BkSymbols *symbols, const BkExpr *expr, BkPlace place, BkDiag *diag,
                         int64_t *value) {
    Evaluation evaluation = {.symbols = symbols};
    evaluation.scope = (BkExprScope){lookup, &evaluation, place, diag};
    return bk_expr_evaluate(expr, &evaluation.scope, value);
}

static bool is_symbolic(const BkExpr *expr, uint32_t *budget) {
    if (expr->type == BK_EXPR_OPERATION)
        return is_symbolic(expr->left, budget) || is_symbolic(expr->right, budget);
    const BkSymbol *symbol = expr->name;
    if (!symbol || !symbol->value || *budget == 0)
        return false;
    --*budget;
    return symbol->is_label || symbol->followed_space || is_symbolic(symbol->value, budget);
}

bool bk_expr_is_symbolic(const BkExpr *expr) {
    return is_symbolic(expr, &(uint32_t){MAX_CHAIN});
}
