#include "base/expr.h"

#include "base/number.h"

enum { MAX_TERMS = 256, TIGHTEST = 8 };

typedef struct Parser {
    BkLexer *lexer;
    const BkExprReader *reader;
    uint32_t terms;
} Parser;

static uint32_t precedence(BkToken token) {
    switch (token.type == BK_TOKEN_PUNCT ? token.value : 0) {
    case '*':
    case '/':
    case '%':
    case BK_PAIR('<', '<'):
    case BK_PAIR('>', '>'):
        return TIGHTEST;
    case '+':
    case '-':
        return 7;
    case '&':
        return 6;
    case '^':
        return 5;
    case '|':
        return 4;
    case '<':
    case '>':
    case BK_PAIR('<', '='):
    case BK_PAIR('>', '='):
    case BK_PAIR('=', '='):
    case BK_PAIR('!', '='):
        return 3;
    case BK_PAIR('&', '&'):
        return 2;
    case BK_PAIR('|', '|'):
        return 1;
    default:
        return 0;
    }
}

static int64_t apply_test(int64_t punct, int64_t a, int64_t b) {
    switch (punct) {
    case '<':
        return a < b;
    case '>':
        return a > b;
    case BK_PAIR('<', '='):
        return a <= b;
    case BK_PAIR('>', '='):
        return a >= b;
    case BK_PAIR('=', '='):
        return a == b;
    case BK_PAIR('!', '='):
        return a != b;
    case BK_PAIR('&', '&'):
        return a && b;
    default:
        return a || b;
    }
}

static int64_t apply(int64_t punct, int64_t a, int64_t b) {
    uint64_t left = (uint64_t)a, right = (uint64_t)b;
    switch (punct) {
    case '+':
        return (int64_t)(left + right);
    case '-':
        return (int64_t)(left - right);
    case '*':
        return (int64_t)(left * right);
    case '/':
        return b == -1 ? (int64_t)(0 - left) : a / b;
    case '%':
        return b == -1 ? 0 : a % b;
    case '&':
        return a & b;
    case '|':
        return a | b;
    case '^':
        return a ^ b;
    case BK_PAIR('<', '<'):
        return right > 63 ? 0 : (int64_t)(left << right);
    case BK_PAIR('>', '>'):
        return a >> MIN(right, 63);
    default:
        return apply_test(punct, a, b);
    }
}

static bool divides_by_zero(int64_t punct, int64_t right) {
    return (punct == '/' || punct == '%') && right == 0;
}

static const BkExpr *make(BkArena *arena, BkExpr contents) {
    BkExpr *expr = bk_arena_alloc(arena, sizeof *expr);
    *expr = contents;
    return expr;
}

const BkExpr *bk_expr_number(BkArena *arena, int64_t value) {
    return make(arena, (BkExpr){.type = BK_EXPR_NUMBER, .value = value});
}

const BkExpr *bk_expr_name(BkArena *arena, void *name) {
    return make(arena, (BkExpr){.type = BK_EXPR_NAME, .name = name});
}

const BkExpr *bk_expr_operation(BkArena *arena, int64_t punct, const BkExpr *left,
                                const BkExpr *right) {
    if (!left || !right)
        return NULL;
    if (left->type == BK_EXPR_NUMBER && right->type == BK_EXPR_NUMBER &&
        !divides_by_zero(punct, right->value))
        return bk_expr_number(arena, apply(punct, left->value, right->value));
    return make(arena, (BkExpr){BK_EXPR_OPERATION, punct, NULL, left, right});
}

static const BkExpr *parse_binary(Parser *parser, uint32_t loosest);
static const BkExpr *parse_term(Parser *parser);

/* Every unary operator is a binary one with a constant. */
static const BkExpr *parse_unary(Parser *parser, int64_t punct, int64_t constant) {
    BkArena *arena = parser->reader->arena;
    bk_lex_next(parser->lexer);
    return bk_expr_operation(arena, punct, parse_term(parser), bk_expr_number(arena, constant));
}

/* `high` and `low` are operators only where a term follows, so they can also be labels. */
static bool at_byte_operator(const BkLexer *lexer, const char *word) {
    if (!bk_token_is(lexer->token, word))
        return false;
    BkLexer ahead = *lexer;
    ahead.diag = NULL;
    bk_lex_next(&ahead);
    return ahead.token.type == BK_TOKEN_NAME || ahead.token.type == BK_TOKEN_NUMBER ||
           bk_lex_at(&ahead, '(') || bk_lex_at(&ahead, '$');
}

static const BkExpr *parse_character(Parser *parser) {
    g_autoptr(GString) text = g_string_new(NULL);
    if (!bk_lex_string(parser->lexer, text))
        return NULL;
    if (text->len == 1)
        return bk_expr_number(parser->reader->arena, (uint8_t)text->str[0]);
    bk_lex_fail(parser->lexer, "wanted one ASCII character as a value, found \"%s\"", text->str);
    return NULL;
}

static const BkExpr *parse_atom(Parser *parser) {
    BkLexer *lexer = parser->lexer;
    BkToken token = lexer->token;
    if (token.type == BK_TOKEN_STRING)
        return parse_character(parser);
    if (token.type == BK_TOKEN_NAME || bk_lex_at(lexer, '$')) {
        bk_lex_next(lexer);
        return parser->reader->name(parser->reader->user, token, lexer);
    }
    if (bk_lex_at(lexer, '%') && g_ascii_isdigit(token.text[1])) {
        size_t length = 1;
        while (bk_is_name_character(token.text[length]))
            length++;
        if (bk_parse_number_n(token.text, length, &token.value)) {
            token.type = BK_TOKEN_NUMBER;
            lexer->cursor = token.text + length;
        }
    }
    if (token.type != BK_TOKEN_NUMBER) {
        bk_lex_wanted(lexer, bk_lex_at(lexer, '#') || bk_lex_at(lexer, '&')
                                 ? "a value (hex is 0x1F, $1F or 1Fh)"
                                 : "a value");
        return NULL;
    }
    bk_lex_next(lexer);
    return bk_expr_number(parser->reader->arena, token.value);
}

static const BkExpr *parse_term(Parser *parser) {
    BkLexer *lexer = parser->lexer;
    BkArena *arena = parser->reader->arena;
    if (++parser->terms > MAX_TERMS) {
        bk_lex_fail(lexer, "an expression may have %d terms at most", MAX_TERMS);
        return NULL;
    }
    if (bk_lex_accept(lexer, '(')) {
        const BkExpr *inner = parse_binary(parser, 1);
        return inner && bk_lex_expect(lexer, ')') ? inner : NULL;
    }
    if (bk_lex_accept(lexer, '+'))
        return parse_term(parser);
    if (bk_lex_at(lexer, '-'))
        return parse_unary(parser, '*', -1);
    if (bk_lex_at(lexer, '~'))
        return parse_unary(parser, '^', -1);
    if (bk_lex_at(lexer, '!'))
        return parse_unary(parser, BK_PAIR('=', '='), 0);
    if (at_byte_operator(lexer, "low"))
        return parse_unary(parser, '&', 0xFF);
    if (!at_byte_operator(lexer, "high"))
        return parse_atom(parser);
    const BkExpr *shifted = parse_unary(parser, BK_PAIR('>', '>'), 8);
    return bk_expr_operation(arena, '&', shifted, bk_expr_number(arena, 0xFF));
}

static const BkExpr *parse_binary(Parser *parser, uint32_t loosest) {
    const BkExpr *left = parse_term(parser);
    for (uint32_t level; left && (level = precedence(parser->lexer->token)) >= loosest;) {
        int64_t punct = parser->lexer->token.value;
        bk_lex_next(parser->lexer);
        left =
            bk_expr_operation(parser->reader->arena, punct, left, parse_binary(parser, level + 1));
    }
    return left;
}

const BkExpr *bk_expr_parse(BkLexer *lexer, const BkExprReader *reader) {
    const BkExpr *expr = parse_binary(&(Parser){lexer, reader, 0}, 1);
    return lexer->failed ? NULL : expr;
}

const BkExpr *bk_expr_parse_sum(BkLexer *lexer, const BkExprReader *reader) {
    uint32_t loosest = precedence((BkToken){BK_TOKEN_PUNCT, .value = '|'});
    const BkExpr *expr = parse_binary(&(Parser){lexer, reader, 0}, loosest);
    return lexer->failed ? NULL : expr;
}

bool bk_expr_evaluate(const BkExpr *expr, const BkExprScope *scope, int64_t *value) {
    if (expr->type == BK_EXPR_NAME)
        return scope->lookup(scope->user, expr->name, value);
    *value = expr->value;
    if (expr->type == BK_EXPR_NUMBER)
        return true;
    int64_t left, right;
    if (!bk_expr_evaluate(expr->left, scope, &left) ||
        !bk_expr_evaluate(expr->right, scope, &right))
        return false;
    if (divides_by_zero(expr->value, right))
        return bk_error(scope->diag, scope->place, "division by zero");
    *value = apply(expr->value, left, right);
    return true;
}
