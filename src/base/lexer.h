/* Tokens of one line of assembly, script or expression. */
#pragma once

#include "base/diag.h"

typedef enum BkTokenType {
    BK_TOKEN_END, /* of the line; also after an error */
    BK_TOKEN_NAME,
    BK_TOKEN_NUMBER,
    BK_TOKEN_STRING, /* `text` includes the quotes */
    BK_TOKEN_PUNCT,  /* `value` is the character, or BK_PAIR of two */
} BkTokenType;

#define BK_PAIR(first, second) ((first) * 256 + (second))

typedef struct BkToken {
    BkTokenType type;
    uint32_t length;
    const char *text;
    int64_t value;
} BkToken;

/* May be copied, to look ahead. */
typedef struct BkLexer {
    BkToken token;
    const char *cursor;  /* just past `token` */
    const char *comment; /* what follows the semicolon, once the end is reached; or NULL */
    BkPlace place;
    bool failed;
    BkDiag *diag;
} BkLexer;

/* `line` ends at a zero or LF, and must outlive the lexer. */
void bk_lex_start(BkLexer *lexer, const char *line, BkPlace place, BkDiag *diag);
void bk_lex_next(BkLexer *lexer);

/* Reports only a line's first fault, and ends the line. Returns false. */
bool bk_lex_fail(BkLexer *lexer, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Fails with "wanted ..., found ...". */
bool bk_lex_wanted(BkLexer *lexer, const char *what);

static inline bool bk_lex_at(const BkLexer *lexer, int64_t punct) {
    return lexer->token.type == BK_TOKEN_PUNCT && lexer->token.value == punct;
}

bool bk_lex_accept(BkLexer *lexer, int64_t punct);
bool bk_lex_expect(BkLexer *lexer, char punct);
/* True if the line has ended without a fault. */
bool bk_lex_finish(BkLexer *lexer);

/* Ignores case. */
bool bk_token_is(BkToken token, const char *word);
/* Appends a string's contents. Double quotes take \n \r \t \\ \" \xNN; single quotes only ''. */
bool bk_lex_string(BkLexer *lexer, GString *out);

static inline bool bk_is_name_character(char c) {
    return g_ascii_isalnum(c) || c == '_' || c == '.';
}
