#include "project/translate.h"

static bool is_optional(const char *tag, const BkYaml *options) {
    const BkYaml *list = bk_yaml_get(options, "optional_tags");
    for (size_t i = 0; i < bk_yaml_length(list); i++)
        if (strcmp(bk_yaml_item(list, i)->text, tag) == 0)
            return true;
    return false;
}

static size_t raw_run_length(const char *text) {
    size_t length = 0;
    while (bk_charset_raw_tag(text + length) >= 0)
        length += BK_RAW_TAG_LENGTH;
    return length;
}

/* Raw tags may be white space at the edge of a string, or a rarer code for an ordinary character.
 */
static bool is_control(BkCharset *charset, const char *tag) {
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    if (!bk_charset_encode(charset, tag, bytes, bk_at(NULL), NULL))
        return true;
    if (bk_charset_raw_tag(tag) < 0)
        return bytes->len < strlen(tag);
    return !bk_charset_is_plain_text(charset, bk_span_of(bytes));
}

static bool check_tags(const BkTranslation *translation, const char *original,
                       const BkYaml *options, BkCharset *charset, BkDiag *diag) {
    bool ok = true;
    for (const char *at = original; (at = strpbrk(at, "<["));) {
        bool is_raw = bk_charset_raw_tag(at) >= 0;
        size_t length = is_raw ? raw_run_length(at) : bk_charset_tag_length(at);
        g_autofree char *tag = g_strndup(at, length);
        at += MAX(length, 1);
        bool breaks_line = *at == '\n' && !is_raw;
        /* A control's parameters are the translator's to change. */
        at += raw_run_length(at);
        if (length && !breaks_line && !strstr(translation->text, tag) &&
            !is_optional(tag, options) && is_control(charset, tag))
            ok =
                bk_error(diag, translation->place,
                         "the original has the control %s, and this does not; put it back, or list "
                         "it under 'optional_tags' in the profile",
                         tag);
    }
    return ok;
}

char *bk_translation_prepare(const BkTranslation *translation, const char *original,
                             const BkYaml *options, BkCharset *charset, BkDiag *diag) {
    if (!check_tags(translation, original, options, charset, diag))
        return NULL;
    GString *text = g_string_new(translation->text);
    const BkYaml *pairs = bk_yaml_get(options, "substitute");
    for (size_t i = 0; pairs && i < pairs->count; i++)
        if (*pairs->items[i]->key)
            g_string_replace(text, pairs->items[i]->key, pairs->items[i]->text, 0);
    return g_string_free(text, FALSE);
}
