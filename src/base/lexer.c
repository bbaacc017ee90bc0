#include "base/lexer.h"

#include "base/lookalike.h"
#include "base/number.h"

#include <string.h>

bool bk_lex_fail(BkLexer *lexer, const char *format, ...) {
    if (!lexer->failed && lexer->diag) {
        va_list arguments;
        va_start(arguments, format);
        g_autofree char *text = g_strdup_vprintf(format, arguments);
        va_end(arguments);
        bk_error(lexer->diag, lexer->place, "%s", text);
    }
    lexer->failed = true;
    lexer->token = (BkToken){.type = BK_TOKEN_END, .text = lexer->cursor};
    return false;
}

bool bk_lex_wanted(BkLexer *lexer, const char *what) {
    if (lexer->token.type == BK_TOKEN_END)
        return bk_lex_fail(lexer, "wanted %s, found the end of the line", what);
    return bk_lex_fail(lexer, "wanted %s, found '%.*s'", what, (int)MIN(lexer->token.length, 40),
                       lexer->token.text);
}

static void refuse_character(BkLexer *lexer, const char *at) {
    gunichar c = g_utf8_get_char_validated(at, -1);
    const char *advice = bk_lookalike_advice(c);
    bk_lex_fail(lexer, "found U+%04X, %s", c,
                advice ? advice : "a character that only strings and comments may hold");
}

static const char *skip_string(const char *at) {
    char quote = *at++;
    for (; *at && *at != '\n'; at++) {
        bool escaped =
            quote == '"' ? *at == '\\' && at[1] && at[1] != '\n' : *at == quote && at[1] == quote;
        if (escaped)
            at++;
        else if (*at == quote)
            return at + 1;
    }
    return NULL;
}

static const char *scan_punct(const char *at, BkToken *token) {
    bool doubled = at[0] == at[1] && strchr("<>&|=", at[0]);
    bool compares = at[1] == '=' && strchr("<>!", at[0]);
    token->type = BK_TOKEN_PUNCT;
    token->value = doubled || compares ? BK_PAIR(at[0], at[1]) : at[0];
    return at + 1 + (doubled || compares);
}

static const char *scan_word(BkLexer *lexer, const char *at) {
    const char *end = at + 1;
    while (bk_is_name_character(*end))
        end++;
    if (*at == '$' || g_ascii_isdigit(*at)) {
        lexer->token.type = BK_TOKEN_NUMBER;
        if (bk_parse_number_n(at, (size_t)(end - at), &lexer->token.value))
            return end;
        bk_lex_fail(lexer, "'%.*s' is not a number; write 31, 0x1F, $1F, 1Fh or %%11111",
                    (int)MIN(end - at, 40), at);
        return NULL;
    }
    lexer->token.type = BK_TOKEN_NAME;
    /* The one name that ends in a quote. */
    return end + (*end == '\'' && end - at == 2 && g_ascii_strncasecmp(at, "af", 2) == 0);
}

void bk_lex_next(BkLexer *lexer) {
    const char *at = lexer->cursor;
    while (*at == ' ' || *at == '\t' || *at == '\f')
        at++;
    lexer->token = (BkToken){.type = BK_TOKEN_END, .text = at};
    if (*at == ';')
        lexer->comment = at + 1;
    if (lexer->failed || !*at || *at == '\n' || *at == ';')
        return;
    const char *end = NULL;
    if (bk_is_name_character(*at) || (*at == '$' && g_ascii_isalnum(at[1]))) {
        end = scan_word(lexer, at);
    } else if (*at == '"' || *at == '\'') {
        lexer->token.type = BK_TOKEN_STRING;
        if (!(end = skip_string(at)))
            bk_lex_fail(lexer, "this string has no closing %c", *at);
    } else if (g_ascii_ispunct(*at)) {
        end = scan_punct(at, &lexer->token);
    } else {
        refuse_character(lexer, at);
    }
    if (end) {
        lexer->token.length = (uint32_t)(end - at);
        lexer->cursor = end;
    }
}

void bk_lex_start(BkLexer *lexer, const char *line, BkPlace place, BkDiag *diag) {
    *lexer = (BkLexer){.cursor = line, .place = place, .diag = diag};
    bk_lex_next(lexer);
}

bool bk_lex_accept(BkLexer *lexer, int64_t punct) {
    if (!bk_lex_at(lexer, punct))
        return false;
    bk_lex_next(lexer);
    return true;
}

bool bk_lex_expect(BkLexer *lexer, char punct) {
    return bk_lex_accept(lexer, punct) || bk_lex_wanted(lexer, (char[]){'\'', punct, '\'', '\0'});
}

bool bk_lex_finish(BkLexer *lexer) {
    if (lexer->token.type != BK_TOKEN_END)
        bk_lex_wanted(lexer, "the end of the line");
    return !lexer->failed;
}

bool bk_token_is(BkToken token, const char *word) {
    return token.type == BK_TOKEN_NAME && g_ascii_tolower(*token.text) == g_ascii_tolower(*word) &&
           g_ascii_strncasecmp(token.text, word, token.length) == 0 && word[token.length] == '\0';
}

bool bk_lex_string(BkLexer *lexer, GString *out) {
    static const char letters[] = "nrt\\\"'";
    if (lexer->token.type != BK_TOKEN_STRING)
        return bk_lex_wanted(lexer, "text in quotes");
    char quote = lexer->token.text[0];
    const char *end = lexer->token.text + lexer->token.length - 1;
    for (const char *at = lexer->token.text + 1; at < end; at++) {
        if (quote == '\'' || *at != '\\') {
            g_string_append_c(out, *at);
            at += *at == quote;
        } else if (at[1] == 'x' && g_ascii_isxdigit(at[2]) && g_ascii_isxdigit(at[3])) {
            int value = g_ascii_xdigit_value(at[2]) * 16 + g_ascii_xdigit_value(at[3]);
            g_string_append_c(out, (char)value);
            at += 3;
        } else if (strchr(letters, *++at)) {
            g_string_append_c(out, "\n\r\t\\\"'"[strchr(letters, *at) - letters]);
        } else {
            return bk_lex_fail(lexer, "unknown escape '\\%c'; write \\\\ for a backslash", *at);
        }
    }
    bk_lex_next(lexer);
    return !lexer->failed;
}
