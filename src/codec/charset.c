#include "base/number.h"
#include "codec/charset_internal.h"

struct BkCharset {
    BkEncoding *encoding; /* one of the two */
    BkTable *table;
};

static BkCharset *charset_new(BkEncoding *encoding, BkTable *table) {
    return encoding || table ? g_memdup2(&(BkCharset){encoding, table}, sizeof(BkCharset)) : NULL;
}

BkCharset *bk_charset_for_encoding(const char *name, BkPlace place, BkDiag *diag) {
    return charset_new(bk_encoding_new(name, place, diag), NULL);
}

BkCharset *bk_charset_for_table(const char *text, const char *name, BkDiag *diag) {
    return charset_new(NULL, bk_table_parse(text, name, diag));
}

void bk_charset_free(BkCharset *charset) {
    if (!charset)
        return;
    bk_encoding_free(charset->encoding);
    bk_table_free(charset->table);
    g_free(charset);
}

BkSpan bk_charset_end(const BkCharset *charset) {
    return charset->table ? bk_table_end(charset->table) : (BkSpan){};
}

void bk_append_raw_tags(GString *out, BkSpan bytes) {
    for (size_t i = 0; i < bytes.size; i++) {
        bk_append_hex(g_string_append(out, "<$"), bytes.data[i], 2);
        g_string_append_c(out, '>');
    }
}

int32_t bk_charset_raw_tag(const char *text) {
    if (text[0] != '<' || text[1] != '$' || !g_ascii_isxdigit(text[2]) ||
        !g_ascii_isxdigit(text[3]) || text[4] != '>')
        return -1;
    return g_ascii_xdigit_value(text[2]) * 16 + g_ascii_xdigit_value(text[3]);
}

size_t bk_charset_code_size(BkCharset *charset, BkSpan bytes) {
    return charset->table ? bk_table_code_size(charset->table, bytes)
                          : MAX(bk_encoding_code_size(charset->encoding, bytes), 1);
}

bool bk_charset_is_one_code(BkCharset *charset, BkSpan bytes) {
    return bytes.size == (charset->table ? bk_table_code_size(charset->table, bytes)
                                         : bk_encoding_code_size(charset->encoding, bytes));
}

size_t bk_charset_tag_length(const char *text) {
    if (*text != '<' && *text != '[')
        return 0;
    size_t length = 1 + strcspn(text + 1, "<>[] \n");
    return length > 1 && text[length] == (*text == '<' ? '>' : ']') ? length + 1 : 0;
}

bool bk_charset_is_plain_text(BkCharset *charset, BkSpan bytes) {
    if (charset->encoding)
        return bk_encoding_is_plain_text(charset->encoding, bytes);
    g_autoptr(GString) text = g_string_new(NULL);
    bk_charset_decode(charset, bytes, text);
    return !strpbrk(text->str, "<[");
}

static size_t decode_encoded(BkEncoding *encoding, BkSpan bytes, const BkSpan *end, GString *out) {
    for (size_t at = 0; at < bytes.size;) {
        BkSpan rest = bk_span_cut(bytes, at, bytes.size - at);
        if (end && end->size && bk_span_starts(rest, *end))
            return at + end->size;
        size_t start = out->len;
        size_t size = bk_encoding_decode_one(encoding, rest, out);
        /* The game's own "<$" must not read as a tag. */
        if (start && out->str[start - 1] == '<' && out->str[start] == '$')
            bk_append_raw_tags(g_string_truncate(out, start), bk_span_cut(rest, 0, size));
        at += size;
    }
    return 0;
}

void bk_charset_decode(BkCharset *charset, BkSpan bytes, GString *out) {
    if (charset->table)
        bk_table_decode(charset->table, bytes, NULL, out);
    else
        decode_encoded(charset->encoding, bytes, NULL, out);
}

size_t bk_charset_decode_until(BkCharset *charset, BkSpan bytes, BkSpan end, GString *out) {
    return charset->table ? bk_table_decode(charset->table, bytes, &end, out)
                          : decode_encoded(charset->encoding, bytes, &end, out);
}

static char *substitute_for(gunichar c) {
    static const struct {
        gunichar first, last;
        const char *plain;
    } usual[] = {{0x2018, 0x201B, "'"},  {0x201C, 0x201F, "\""}, {0x2010, 0x2015, "-"},
                 {0x00AB, 0x00AB, "\""}, {0x00BB, 0x00BB, "\""}, {0x00DF, 0x00DF, "ss"}};
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++)
        if (usual[i].first <= c && c <= usual[i].last)
            return g_strdup(usual[i].plain);
    gunichar parts[G_UNICHAR_MAX_DECOMPOSITION_LENGTH];
    size_t count = g_unichar_fully_decompose(c, TRUE, parts, G_N_ELEMENTS(parts));
    GString *plain = g_string_new(NULL);
    for (size_t i = 0; i < count; i++)
        if (parts[i] < 0x80 && parts[i] != c)
            g_string_append_c(plain, (char)parts[i]);
    if (c >= 0xFF66 && c <= 0xFF9D)
        g_string_append_unichar(plain, parts[0]);
    return g_string_free(plain, plain->len == 0);
}

bool bk_charset_refuse(gunichar c, BkPlace place, BkDiag *diag) {
    char shown[8] = {};
    g_unichar_to_utf8(c, shown);
    if (c == '\n')
        return bk_error(diag, place, "the game has no line break here; write the text as one line");
    g_autofree char *plain = substitute_for(c);
    if (plain)
        return bk_error(diag, place, "the game has no '%s' (U+%04X); write '%s' instead", shown, c,
                        plain);
    return bk_error(diag, place,
                    "the game has no '%s' (U+%04X); use another character, or a byte "
                    "as a tag such as <$1F>",
                    shown, c);
}

static void warn_if_wide_amid_ascii(const char *text, const char *at, size_t size, BkPlace place,
                                    BkDiag *diag) {
    gunichar c = g_utf8_get_char(at);
    bool typographic = (c >= 0x2018 && c <= 0x201D) || c == 0x2026 || c == 0x2014;
    bool beside_ascii =
        (at > text && g_ascii_isalnum(at[-1])) || g_ascii_isalnum(*g_utf8_next_char(at));
    if (!typographic || size != 2 || !beside_ascii)
        return;
    g_autofree char *plain = substitute_for(c);
    bk_warn(diag, place, "U+%04X is drawn full-width; amid ASCII, '%s' will look better", c, plain);
}

static bool encode_encoded(BkEncoding *encoding, const char *text, GByteArray *out, BkPlace place,
                           BkDiag *diag) {
    bool ok = true;
    size_t narrow = 0;
    for (const char *at = text; *at;) {
        int32_t raw = bk_charset_raw_tag(at);
        size_t before = out->len;
        if (raw >= 0)
            bk_write_fill(out, (uint8_t)raw, 1);
        else if (at[0] == '<' && at[1] == '$')
            ok = bk_error(diag, place,
                          "wanted a tag with two hex digits, such as <$1F>, found '%.6s'", at);
        else if (!bk_encoding_encode_one(encoding, g_utf8_get_char(at), out))
            ok = bk_charset_refuse(g_utf8_get_char(at), place, diag);
        narrow += out->len - before == 1;
        if (narrow)
            warn_if_wide_amid_ascii(text, at, out->len - before, place, diag);
        at = raw >= 0 ? at + BK_RAW_TAG_LENGTH : g_utf8_next_char(at);
    }
    return ok;
}

bool bk_charset_encode(BkCharset *charset, const char *text, GByteArray *out, BkPlace place,
                       BkDiag *diag) {
    if (charset->table)
        return bk_table_encode(charset->table, text, out, place, diag);
    /* macOS types a voiced kana as two characters. */
    bool decomposed = strstr(text, "\xE3\x82\x99") || strstr(text, "\xE3\x82\x9A");
    g_autofree char *composed = decomposed ? g_utf8_normalize(text, -1, G_NORMALIZE_NFC) : NULL;
    return encode_encoded(charset->encoding, composed ? composed : text, out, place, diag);
}

static void append_tagged(BkCharset *charset, const char *start, const char *end, GString *out) {
    g_autofree char *blank = g_strndup(start, (size_t)(end - start));
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    if (bk_charset_encode(charset, blank, bytes, bk_at(NULL), NULL))
        bk_append_raw_tags(out, bk_span_of(bytes));
    else
        g_string_append(out, blank);
}

char *bk_charset_tag_edges(BkCharset *charset, const char *text) {
    const char *start = text, *end = text + strlen(text);
    while (start < end && g_unichar_isspace(g_utf8_get_char(start)))
        start = g_utf8_next_char(start);
    while (start < end && g_unichar_isspace(g_utf8_get_char(g_utf8_prev_char(end))))
        end = g_utf8_prev_char(end);
    if (start == text && !*end)
        return g_strdup(text);
    GString *out = g_string_new(NULL);
    append_tagged(charset, text, start, out);
    g_string_append_len(out, start, end - start);
    append_tagged(charset, end, end + strlen(end), out);
    return g_string_free(out, FALSE);
}
