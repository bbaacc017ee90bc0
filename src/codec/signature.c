#include "codec/signature.h"

GArray *bk_signature_parse(const char *text, BkPlace place, BkDiag *diag) {
    g_autoptr(GArray) signature = g_array_new(FALSE, FALSE, sizeof(int16_t));
    for (; *(text += strspn(text, " \n")); text += 2) {
        bool any = text[0] == '?' && text[1] == '?';
        if (!any && (!g_ascii_isxdigit(text[0]) || !g_ascii_isxdigit(text[1]))) {
            bk_error(diag, place, "'find' wants bytes such as \"74 ?? 8B\", found '%s'", text);
            return NULL;
        }
        int16_t byte =
            (int16_t)(any ? BK_ANY_BYTE
                          : g_ascii_xdigit_value(text[0]) * 16 + g_ascii_xdigit_value(text[1]));
        g_array_append_val(signature, byte);
    }
    return g_steal_pointer(&signature);
}

size_t bk_signature_find(const GArray *signature, BkSpan bytes, size_t *found) {
    const int16_t *pattern = (const void *)signature->data;
    size_t count = 0;
    for (size_t at = 0; at + signature->len <= bytes.size; at++) {
        guint i = 0;
        while (i < signature->len &&
               (pattern[i] == BK_ANY_BYTE || pattern[i] == bytes.data[at + i]))
            i++;
        count += i == signature->len;
        *found = i == signature->len ? at : *found;
    }
    return count;
}
