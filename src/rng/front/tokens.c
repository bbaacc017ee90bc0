/* Cutting a routine file into tokens. */
#include "rng/front/parser.h"

#include <errno.h>

typedef struct Scanner {
    const char *at;
    BkPlace place;
    BkArena *arena;
    BkDiag *diag;
    bool failed;
} Scanner;

static void refuse(Scanner *scanner, const char *construct, const char *remedy) {
    scanner->failed = true;
    bk_error(scanner->diag, scanner->place, "%s is outside the C that a routine may use; %s",
             construct, remedy);
}

static void fail(Scanner *scanner, const char *message) {
    scanner->failed = true;
    bk_error(scanner->diag, scanner->place, "%s", message);
}

static void skip_to(Scanner *scanner, const char *end) {
    for (; scanner->at < end; scanner->at++)
        scanner->place.line += *scanner->at == '\n';
}

static void skip_line(Scanner *scanner) {
    const char *end = scanner->at;
    while (*end && (*end != '\n' || end[-1] == '\\'))
        end++;
    skip_to(scanner, end);
}

static void skip_directive(Scanner *scanner) {
    const char *word = scanner->at + 1 + strspn(scanner->at + 1, " \t");
    if (g_str_has_prefix(word, "include")) {
        skip_to(scanner, word + strcspn(word, ">\"\n"));
        if (*scanner->at == '"')
            skip_to(scanner, scanner->at + 1 + strcspn(scanner->at + 1, "\"\n"));
        scanner->at += *scanner->at == '>' || *scanner->at == '"';
        return;
    }
    g_autofree char *name = g_strdup_printf("'#%.*s'", (int)MIN(strcspn(word, " \t\n"), 20), word);
    refuse(scanner, name, "there is no preprocessor, so use an enum, a const or a function");
    skip_line(scanner);
}

static bool skip_space(Scanner *scanner) {
    const char *at = scanner->at;
    if (g_ascii_isspace(*at) || (at[0] == '\\' && at[1] == '\n')) {
        skip_to(scanner, at + 1);
    } else if (*at == '#') {
        skip_directive(scanner);
    } else if (at[0] == '/' && at[1] == '/') {
        skip_line(scanner);
    } else if (at[0] == '/' && at[1] == '*') {
        const char *end = at + 2;
        while (*end && (end[0] != '*' || end[1] != '/'))
            end++;
        if (!*end)
            fail(scanner, "this comment never ends; close it with */");
        skip_to(scanner, *end ? end + 2 : end);
    }
    return scanner->at != at;
}

static const char *take_text(Scanner *scanner, size_t length) {
    scanner->at += length;
    return bk_arena_text(scanner->arena, scanner->at - length, length);
}

static size_t word_length(const char *text, bool with_dots) {
    size_t length = 0;
    while (g_ascii_isalnum(text[length]) || text[length] == '_' ||
           (with_dots && text[length] == '.'))
        length++;
    return length;
}

static void scan_word(Scanner *scanner, RngToken *token) {
    static const char *const refused[][2] = {
        {"float", "use fixed-point integers"},
        {"double", "use fixed-point integers"},
        {"struct", "use separate variables"},
        {"union", "use shifts and casts"},
        {"goto", "use a loop, break or return"},
        {"asm", "write it in C"},
        {"__asm__", "write it in C"},
        {"__attribute__", "remove it"},
        {"_Generic", "write the case you need"},
        {"__int128", "64 bits is the widest"},
    };
    token->kind = RNG_TOKEN_WORD;
    token->text = take_text(scanner, word_length(scanner->at, false));
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
        if (strcmp(token->text, refused[i][0]) == 0)
            refuse(scanner, bk_arena_printf(scanner->arena, "'%s'", token->text), refused[i][1]);
}

static RngType literal_type(uint64_t value, bool decimal, const char *suffix) {
    bool is_unsigned = strpbrk(suffix, "uU"), is_long = strpbrk(suffix, "lL");
    if (!is_long && !is_unsigned && value <= INT32_MAX)
        return RNG_INT;
    if (!is_long && (is_unsigned || !decimal) && value <= UINT32_MAX)
        return (RngType){32, false};
    return (RngType){64, !is_unsigned && value <= INT64_MAX};
}

static void scan_number(Scanner *scanner, RngToken *token) {
    static const char *const suffixes[] = {"", "u", "l", "ul", "lu", "ll", "ull", "llu", NULL};
    const char *text = token->text = take_text(scanner, word_length(scanner->at, true));
    bool binary = g_ascii_strncasecmp(text, "0b", 2) == 0;
    char *end;
    errno = 0;
    uint64_t value = g_ascii_strtoull(text + (binary ? 2 : 0), &end, binary ? 2 : 0);
    bool too_large = errno == ERANGE;
    g_autofree char *suffix = g_ascii_strdown(end, -1);
    if (strchr(text, '.') || *suffix == 'e')
        refuse(scanner, bk_arena_printf(scanner->arena, "the floating-point number %s", text),
               "use fixed-point integers");
    else if (too_large || !g_strv_contains(suffixes, suffix))
        fail(scanner, bk_arena_printf(scanner->arena,
                                      "'%s' is not a C integer of up to 64 bits; write it like 31 "
                                      "or 0x1F",
                                      text));
    token->kind = RNG_TOKEN_NUMBER;
    token->value = (int64_t)value;
    token->type = literal_type(value, text[0] != '0', suffix);
}

static int64_t character_value(Scanner *scanner, const char *text) {
    char *end = (char *)text + (text[0] != '\0');
    int64_t value = (uint8_t)text[0];
    static const char letters[] = "abfnrtv\\'\"?", meanings[] = "\a\b\f\n\r\t\v\\'\"?";
    if (text[0] == '\\' && strchr(letters, text[1])) {
        value = (uint8_t)meanings[strchr(letters, text[1]) - letters];
        end++;
    } else if (text[0] == '\\') {
        value = g_ascii_strtoll(text + 1 + (text[1] == 'x'), &end, text[1] == 'x' ? 16 : 8);
    }
    if (*end || !text[0] || value > UINT8_MAX)
        fail(scanner, "a character constant must hold one byte; write the number instead");
    return bk_sign_extend((uint64_t)value, 8);
}

static void scan_quoted(Scanner *scanner, RngToken *token) {
    char quote = *scanner->at++;
    size_t length = 0;
    for (const char *at = scanner->at; at[length] && at[length] != quote && at[length] != '\n';)
        length += at[length] == '\\' && at[length + 1] && at[length + 1] != '\n' ? 2 : 1;
    token->text = take_text(scanner, length);
    if (*scanner->at != quote) {
        fail(scanner, "this quote is never closed on its line");
        return;
    }
    scanner->at++;
    token->kind = quote == '"' ? RNG_TOKEN_STRING : RNG_TOKEN_NUMBER;
    token->type = RNG_INT;
    if (quote != '"')
        token->value = character_value(scanner, token->text);
}

static void scan_sign(Scanner *scanner, RngToken *token) {
    static const char *const long_signs[] = {
        "<<=", ">>=", "...", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||",
        "++",  "--",  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "->"};
    size_t length = (size_t)(g_utf8_next_char(scanner->at) - scanner->at);
    for (size_t i = G_N_ELEMENTS(long_signs); i-- > 0;)
        if (strncmp(scanner->at, long_signs[i], strlen(long_signs[i])) == 0)
            length = strlen(long_signs[i]);
    token->kind = RNG_TOKEN_SIGN;
    token->text = take_text(scanner, length);
    if (strcmp(token->text, "->") == 0 || strcmp(token->text, ".") == 0)
        refuse(scanner, "a member of a struct", "use separate variables");
    else if (!strchr("+-*/%&|^~!<>=?:;,.()[]{}", token->text[0]))
        fail(scanner, bk_arena_printf(scanner->arena,
                                      "the character '%s' (U+%04X) cannot stand in code; type it "
                                      "again in ASCII",
                                      token->text, g_utf8_get_char(token->text)));
}

GArray *bk_rng_tokens(const char *text, const char *name, BkArena *arena, BkDiag *diag) {
    g_autoptr(GArray) tokens = g_array_new(FALSE, FALSE, sizeof(RngToken));
    Scanner scanner = {text, bk_at_line(name, 1), arena, diag};
    RngToken token = {.line = 1};
    while (*scanner.at) {
        if (skip_space(&scanner))
            continue;
        token = (RngToken){.line = scanner.place.line};
        char first = *scanner.at;
        if (g_ascii_isdigit(first) || (first == '.' && g_ascii_isdigit(scanner.at[1])))
            scan_number(&scanner, &token);
        else if (g_ascii_isalpha(first) || first == '_')
            scan_word(&scanner, &token);
        else if (first == '"' || first == '\'')
            scan_quoted(&scanner, &token);
        else
            scan_sign(&scanner, &token);
        g_array_append_val(tokens, token);
    }
    g_array_append_val(tokens, ((RngToken){RNG_TOKEN_END, token.line, ""}));
    return scanner.failed ? NULL : g_steal_pointer(&tokens);
}
