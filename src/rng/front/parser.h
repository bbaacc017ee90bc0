/* Shared by the files of the parser. After the first error every token is the end of the file,
 * and functions return harmless values, so callers need not check. */
#pragma once

#include "rng/front/routine.h"

constexpr RngType RNG_VOID = {0, false};
constexpr RngType RNG_INT = {32, true};
constexpr RngType RNG_LONG = {64, true};

enum { RNG_MAX_NESTING = 1000 };

typedef enum RngTokenKind {
    RNG_TOKEN_END,
    RNG_TOKEN_WORD,
    RNG_TOKEN_NUMBER,
    RNG_TOKEN_STRING, /* `text` is its contents */
    RNG_TOKEN_SIGN,
} RngTokenKind;

typedef struct RngToken {
    RngTokenKind kind;
    uint32_t line;
    const char *text;
    int64_t value;
    RngType type;
} RngToken;

/* Owned, ending with RNG_TOKEN_END. Reports everything that lies outside the subset. */
GArray *bk_rng_tokens(const char *text, const char *name, BkArena *arena, BkDiag *diag);

/* One of `variable`, `function` and `constant` is set; otherwise it names `type`. */
typedef struct RngName RngName;
struct RngName {
    const char *text;
    RngVariable *variable;
    RngFunction *function;
    const RngExpr *constant;
    RngType type;
    uint32_t scope;
    RngName *shadowed;
};

typedef struct RngParser {
    BkRoutine *routine;
    const RngToken *token, *end;
    BkDiag *diag;
    bool failed;
    GHashTable *names; /* text -> RngName */
    GPtrArray *declared;
    uint32_t scope, nesting, loops, switches;
    uint64_t elements;
    RngFunction *function;
} RngParser;

#define RNG_NEW(parser, Type) ((Type *)bk_arena_alloc((parser)->routine->arena, sizeof(Type)))

/* parser.c */
void bk_rng_fail(RngParser *parser, uint32_t line, const char *format, ...) G_GNUC_PRINTF(3, 4);
void bk_rng_wanted(RngParser *parser, const char *what);
bool bk_rng_at(const RngParser *parser, const char *text);
bool bk_rng_accept(RngParser *parser, const char *text);
void bk_rng_expect(RngParser *parser, const char *text);
const RngToken *bk_rng_take(RngParser *parser);
/* False, with an error, if that is too deep. Undo it with `nesting--` either way. */
bool bk_rng_nest(RngParser *parser);
RngName *bk_rng_declare(RngParser *parser, const char *text, uint32_t line);
void bk_rng_leave_scope(RngParser *parser);

/* operators.c */
RngExpr *bk_rng_expr(RngParser *parser, RngExpr expr);
const RngExpr *bk_rng_number(RngParser *parser, int64_t value, RngType type);
/* Refuses void, and arrays that lack a subscript. */
const RngExpr *bk_rng_value(RngParser *parser, const RngExpr *expr);
const RngExpr *bk_rng_convert(RngParser *parser, const RngExpr *expr, RngType type);
const RngExpr *bk_rng_promote(RngParser *parser, const RngExpr *expr);
/* 0 or 1. */
const RngExpr *bk_rng_truth(RngParser *parser, const RngExpr *expr);
const RngExpr *bk_rng_binary(RngParser *parser, const char *sign, const RngExpr *left,
                             const RngExpr *right, uint32_t line);
const RngExpr *bk_rng_choice(RngParser *parser, const RngExpr *condition, const RngExpr *yes,
                             const RngExpr *no);
/* `sign` is that of a compound assignment without its =, or "". */
RngExpr *bk_rng_assign(RngParser *parser, const char *sign, const RngExpr *target,
                       const RngExpr *operand, uint32_t line);

/* expressions.c */
const RngExpr *bk_rng_parse_expr(RngParser *parser);
const RngExpr *bk_rng_parse_assignment(RngParser *parser);
const RngExpr *bk_rng_parse_constant(RngParser *parser);

/* types.c */
typedef struct RngSpecifiers {
    RngType type;
    bool is_static, is_const, is_typedef, is_extern;
} RngSpecifiers;

void bk_rng_declare_standard_names(RngParser *parser);
bool bk_rng_at_type(const RngParser *parser, const RngToken *token);
RngSpecifiers bk_rng_parse_specifiers(RngParser *parser);
const char *bk_rng_parse_name(RngParser *parser);

/* declarations.c: the statements that give locals their values, or NULL. */
RngStatement *bk_rng_parse_declaration(RngParser *parser);

/* statements.c: from after the opening brace. */
RngStatement *bk_rng_parse_block(RngParser *parser);
