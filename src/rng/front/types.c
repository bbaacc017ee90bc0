/* Type names, enums and the names that the standard headers would declare. */
#include "rng/front/parser.h"

static const char *const ignored_words[] = {"volatile", "inline", "register", "auto", NULL};
static const char *const type_words[] = {"void", "_Bool",  "char",     "short", "int",
                                         "long", "signed", "unsigned", NULL};
static const char *const other_words[] = {"const", "static", "extern", "typedef", "enum", NULL};
static const char *const statement_words[] = {"if",     "else",   "for",     "while",    "do",
                                              "switch", "case",   "default", "continue", "break",
                                              "return", "sizeof", NULL};

static void declare_number(RngParser *parser, const char *name, int64_t value, RngType type) {
    bk_rng_declare(parser, name, 0)->constant =
        bk_rng_promote(parser, bk_rng_number(parser, value, type));
}

static void declare_limits(RngParser *parser, const char *stem, RngType type) {
    BkArena *arena = parser->routine->arena;
    declare_number(parser, bk_arena_printf(arena, "%s%s_MAX", type.is_signed ? "" : "U", stem),
                   (int64_t)bk_rng_low_bits(type.bits - type.is_signed), type);
    if (type.is_signed)
        declare_number(parser, bk_arena_printf(arena, "%s_MIN", stem),
                       bk_rng_type_range(type).first, type);
}

void bk_rng_declare_standard_names(RngParser *parser) {
    BkArena *arena = parser->routine->arena;
    for (int is_signed = 0; is_signed <= 1; is_signed++) {
        for (uint8_t bits = 8; bits <= 64; bits *= 2) {
            RngType type = {bits, is_signed};
            const char *name = bk_arena_printf(arena, "%sint%u_t", is_signed ? "" : "u", bits);
            bk_rng_declare(parser, name, 0)->type = type;
            declare_limits(parser, bk_arena_printf(arena, "INT%u", bits), type);
        }
        declare_limits(parser, "INT", (RngType){32, is_signed});
    }
    bk_rng_declare(parser, "size_t", 0)->type = (RngType){64, false};
    bk_rng_declare(parser, "bool", 0)->type = (RngType){1, false};
    declare_number(parser, "false", 0, RNG_INT);
    declare_number(parser, "true", 1, RNG_INT);
}

static const RngName *find_type(const RngParser *parser, const char *text) {
    const RngName *name = g_hash_table_lookup(parser->names, text);
    return name && !name->variable && !name->function && !name->constant ? name : NULL;
}

static bool is_specifier(const char *word) {
    return g_strv_contains(type_words, word) || g_strv_contains(ignored_words, word) ||
           g_strv_contains(other_words, word);
}

bool bk_rng_at_type(const RngParser *parser, const RngToken *token) {
    return token->kind == RNG_TOKEN_WORD &&
           (is_specifier(token->text) || find_type(parser, token->text));
}

const char *bk_rng_parse_name(RngParser *parser) {
    const RngToken *token = parser->token;
    if (token->kind != RNG_TOKEN_WORD || is_specifier(token->text) ||
        g_strv_contains(statement_words, token->text))
        bk_rng_wanted(parser, "a name");
    return bk_rng_take(parser)->text;
}

/* As in gcc, an enum is unsigned unless one of its values is negative. */
static RngType parse_enumerators(RngParser *parser) {
    RngType type = {32, false};
    for (int64_t value = 0; !bk_rng_at(parser, "}") && !parser->failed; value++) {
        uint32_t line = parser->token->line;
        const char *name = bk_rng_parse_name(parser);
        if (bk_rng_accept(parser, "="))
            value = bk_rng_parse_constant(parser)->value;
        if (value < INT32_MIN || value > UINT32_MAX) {
            bk_rng_fail(parser, line, "'%s' needs more than 32 bits; make it a const", name);
            break;
        }
        bk_rng_declare(parser, name, line)->constant =
            bk_rng_number(parser, value, (RngType){32, value <= INT32_MAX});
        type.is_signed |= value < 0;
        if (!bk_rng_accept(parser, ","))
            break;
    }
    bk_rng_expect(parser, "}");
    return type;
}

static RngType parse_enum(RngParser *parser) {
    uint32_t line = parser->token->line;
    const char *tag = NULL;
    if (!bk_rng_at(parser, "{"))
        tag = bk_arena_printf(parser->routine->arena, "enum %s", bk_rng_parse_name(parser));
    if (bk_rng_accept(parser, "{")) {
        RngType type = parse_enumerators(parser);
        if (tag)
            bk_rng_declare(parser, tag, line)->type = type;
        return type;
    }
    const RngName *name = tag ? find_type(parser, tag) : NULL;
    if (!name)
        bk_rng_fail(parser, line, "'%s' is not declared", tag);
    return name ? name->type : RNG_INT;
}

static void apply_type_word(RngType *type, const char *word) {
    static const uint8_t bits[] = {0, 1, 8, 16, 32, 64, 32, 32};
    for (size_t i = 0; type_words[i]; i++)
        if (strcmp(word, type_words[i]) == 0 && bits[i] != 32)
            type->bits = bits[i];
    type->is_signed &= type->bits > 1 && strcmp(word, "unsigned") != 0;
}

RngSpecifiers bk_rng_parse_specifiers(RngParser *parser) {
    RngSpecifiers found = {RNG_INT};
    bool has_type = false;
    while (bk_rng_at_type(parser, parser->token) &&
           !(has_type && find_type(parser, parser->token->text))) {
        const char *word = bk_rng_take(parser)->text;
        const RngName *named = find_type(parser, word);
        bool is_enum = strcmp(word, "enum") == 0;
        if (named || is_enum)
            found.type = named ? named->type : parse_enum(parser);
        else
            apply_type_word(&found.type, word);
        has_type |= named || is_enum || g_strv_contains(type_words, word);
        found.is_const |= strcmp(word, "const") == 0;
        found.is_static |= strcmp(word, "static") == 0;
        found.is_typedef |= strcmp(word, "typedef") == 0;
        if (strcmp(word, "extern") == 0)
            found.is_extern = true;
    }
    if (!has_type)
        bk_rng_wanted(parser, "a type such as int or uint32_t");
    return found;
}
