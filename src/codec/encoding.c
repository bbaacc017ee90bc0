/* Named encodings, a character at a time, so that a code that would not come back stays bytes. */
#include "codec/charset_internal.h"

#include <errno.h>

enum {
    MAX_CODE = 4,
    UNKNOWN = 0,
    INCOMPLETE = 0x110000,
    INVALID,
    UNSHOWN /* valid, but kept as bytes */
};

struct BkEncoding {
    GIConv to_unicode, from_unicode;
    gunichar single[256]; /* what each lone byte decodes to, or one of the states above */
    gunichar *pairs[256]; /* likewise, by lead byte; made on demand */
    int16_t ascii[128];   /* the lone byte of each ASCII character, once seen; else -1 */
};

static bool is_open(GIConv converter) {
    return (intptr_t)converter != -1;
}

BkEncoding *bk_encoding_new(const char *name, BkPlace place, BkDiag *diag) {
    /* iconv's SHIFT_JIS lacks rows that games use, and turns the backslash into a yen sign. */
    if (g_regex_match_simple("^(shift[-_ ]?jis|s-?jis)$", name, G_REGEX_CASELESS, 0))
        name = "CP932";
    BkEncoding *encoding = g_new0(BkEncoding, 1);
    encoding->to_unicode = g_iconv_open("UTF-32LE", name);
    encoding->from_unicode = g_iconv_open(name, "UTF-32LE");
    memset(encoding->ascii, 0xFF, sizeof encoding->ascii);
    if (*name && !strchr(name, '/') && is_open(encoding->to_unicode) &&
        is_open(encoding->from_unicode))
        return encoding;
    bk_error(diag, place,
             "unknown encoding '%s'; try ascii, cp932, cp1252, utf-8 or utf-16le, or "
             "give a 'table'",
             name);
    bk_encoding_free(encoding);
    return NULL;
}

void bk_encoding_free(BkEncoding *encoding) {
    if (encoding && is_open(encoding->to_unicode))
        g_iconv_close(encoding->to_unicode);
    if (encoding && is_open(encoding->from_unicode))
        g_iconv_close(encoding->from_unicode);
    for (size_t i = 0; encoding && i < G_N_ELEMENTS(encoding->pairs); i++)
        g_free(encoding->pairs[i]);
    g_free(encoding);
}

/* Returns the bytes written, or minus an errno. */
static int32_t convert(GIConv converter, BkSpan in, uint8_t out[MAX_CODE]) {
    char *from = (char *)in.data, *to = (char *)out;
    gsize from_left = in.size, to_left = MAX_CODE;
    gsize inexact = g_iconv(converter, &from, &from_left, &to, &to_left);
    int32_t failure = inexact == (gsize)-1 ? errno : EILSEQ;
    g_iconv(converter, NULL, NULL, &to, &to_left);
    return inexact ? -failure : (int32_t)(MAX_CODE - to_left);
}

static int32_t encode(BkEncoding *encoding, gunichar c, uint8_t code[MAX_CODE]) {
    uint8_t wide[4];
    bk_store(wide, sizeof wide, BK_LITTLE, c);
    return convert(encoding->from_unicode, (BkSpan){wide, sizeof wide}, code);
}

static gunichar decode(BkEncoding *encoding, BkSpan code) {
    uint8_t wide[MAX_CODE], again[MAX_CODE];
    int32_t size = convert(encoding->to_unicode, code, wide);
    if (size != sizeof wide)
        return size == -EINVAL ? INCOMPLETE : INVALID;
    gunichar c = (gunichar)bk_load(wide, sizeof wide, BK_LITTLE);
    size = encode(encoding, c, again);
    bool comes_back = size > 0 && bk_span_equal((BkSpan){again, (size_t)size}, code);
    bool visible = c == '\n' || (g_unichar_isprint(c) && c != 0x2028 && c != 0x2029);
    return comes_back && visible ? c : UNSHOWN;
}

/* Codes of one and two bytes are remembered, since iconv is slow a character at a time. */
static gunichar decode_first(BkEncoding *encoding, BkSpan bytes, size_t *size) {
    gunichar c = INCOMPLETE;
    for (*size = 0; c == INCOMPLETE && *size < MIN(bytes.size, MAX_CODE);) {
        BkSpan code = bk_span_cut(bytes, 0, ++*size);
        gunichar **pairs = &encoding->pairs[code.data[0]];
        if (code.size == 2 && !*pairs)
            *pairs = g_new0(gunichar, 256);
        gunichar *known = code.size == 1   ? &encoding->single[code.data[0]]
                          : code.size == 2 ? &(*pairs)[code.data[1]]
                                           : &(gunichar){UNKNOWN};
        c = *known = *known == UNKNOWN ? decode(encoding, code) : *known;
    }
    return c;
}

size_t bk_encoding_code_size(BkEncoding *encoding, BkSpan bytes) {
    size_t size;
    gunichar c = decode_first(encoding, bytes, &size);
    return c == INCOMPLETE || c == INVALID ? 0 : size;
}

size_t bk_encoding_decode_one(BkEncoding *encoding, BkSpan bytes, GString *out) {
    size_t size;
    gunichar c = decode_first(encoding, bytes, &size);
    /* A stray lead byte must not swallow what follows, which may be the terminator. */
    size = c == INCOMPLETE || c == INVALID ? 1 : size;
    if (c < INCOMPLETE)
        g_string_append_unichar(out, c);
    else
        bk_append_raw_tags(out, bk_span_cut(bytes, 0, size));
    return size;
}

bool bk_encoding_is_plain_text(BkEncoding *encoding, BkSpan bytes) {
    gsize size;
    g_autofree char *wide = g_convert_with_iconv((const char *)bytes.data, (gssize)bytes.size,
                                                 encoding->to_unicode, NULL, &size, NULL);
    for (size_t at = 0; wide && at < size; at += sizeof(gunichar)) {
        gunichar c = (gunichar)bk_load((const uint8_t *)wide + at, sizeof c, BK_LITTLE);
        if (g_unichar_iscntrl(c) && c != '\n' && c != '\r' && c != '\t')
            return false;
    }
    return wide != NULL;
}

bool bk_encoding_encode_one(BkEncoding *encoding, gunichar c, GByteArray *out) {
    uint8_t code[MAX_CODE];
    bool is_ascii = c < G_N_ELEMENTS(encoding->ascii);
    if (is_ascii && encoding->ascii[c] >= 0) {
        bk_write_fill(out, (uint8_t)encoding->ascii[c], 1);
        return true;
    }
    int32_t size = encode(encoding, c, code);
    if (size <= 0)
        return false;
    if (is_ascii && size == 1)
        encoding->ascii[c] = code[0];
    bk_write_span(out, (BkSpan){code, (size_t)size});
    return true;
}
