#include "files/names.h"

#include <stdint.h>
#include <string.h>

bool bk_name_is_contained(const char *name) {
    if (!*name || g_path_is_absolute(name))
        return false;
    g_auto(GStrv) parts = g_strsplit_set(name, "/" G_DIR_SEPARATOR_S, -1);
    for (char **part = parts; *part; part++)
        if (!**part || strcmp(*part, "..") == 0 || (G_DIR_SEPARATOR != '/' && strchr(*part, ':')))
            return false;
    return true;
}

char *bk_name_to_utf8(const char *raw) {
    if (g_utf8_validate(raw, -1, NULL))
        return g_strdup(raw);
    char *japanese = g_convert(raw, -1, "UTF-8", "CP932", NULL, NULL, NULL);
    return japanese ? japanese : g_uri_escape_string(raw, "/\\ ", TRUE);
}

/* Windows treats these as devices, whatever the extension; git would run what it finds in .git. */
static bool is_reserved(const char *component) {
    static const char *const devices[] = {"con", "prn", "aux", "nul", NULL};
    g_autofree char *stem = g_ascii_strdown(component, (gssize)strcspn(component, "."));
    bool numbered = strlen(stem) == 4 && g_ascii_isdigit(stem[3]) &&
                    (g_str_has_prefix(stem, "com") || g_str_has_prefix(stem, "lpt"));
    return numbered || g_strv_contains(devices, stem) ||
           g_ascii_strncasecmp(component, ".git", 4) == 0;
}

static void append_component(GString *out, const char *component) {
    for (const char *c = component; *c; c++) {
        bool unsafe = g_ascii_iscntrl(*c) || strchr("<>:\"|?*", *c) ||
                      (!c[1] && (*c == '.' || *c == ' ')) ||
                      (c == component && is_reserved(component));
        if (unsafe)
            g_string_append_printf(out, "%%%02X", (uint8_t)*c);
        else
            g_string_append_c(out, *c);
    }
}

char *bk_name_make_safe(const char *utf8) {
    g_auto(GStrv) parts = g_strsplit_set(utf8, "/\\", -1);
    GString *safe = g_string_new(NULL);
    for (char **part = parts; *part; part++) {
        if (**part && safe->len)
            g_string_append_c(safe, '/');
        append_component(safe, *part);
    }
    return g_string_free(safe->len ? safe : g_string_append(safe, "unnamed"), FALSE);
}

char *bk_name_fold(const char *utf8) {
    if (g_str_is_ascii(utf8))
        return g_strdelimit(g_ascii_strdown(utf8, -1), "\\", '/');
    g_autofree char *valid = g_utf8_make_valid(utf8, -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    return g_strdelimit(g_utf8_normalize(folded, -1, G_NORMALIZE_NFC), "\\", '/');
}

bool bk_name_matches(const char *pattern, const char *utf8) {
    g_autofree char *wanted = bk_name_fold(pattern);
    g_autofree char *name = bk_name_fold(utf8);
    const char *slash = strchr(wanted, '/') ? NULL : strrchr(name, '/');
    return g_pattern_match_simple(wanted, slash ? slash + 1 : name);
}

BkNameSet *bk_name_set_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

char *bk_name_set_claim(BkNameSet *set, const char *utf8) {
    char *safe = bk_name_make_safe(utf8);
    char *folded = bk_name_fold(safe);
    guint uses = GPOINTER_TO_UINT(g_hash_table_lookup(set, folded)) + 1;
    g_hash_table_insert(set, folded, GUINT_TO_POINTER(uses));
    if (uses == 1)
        return safe;
    g_autofree char *numbered = g_strdup_printf("%s~%u", safe, uses);
    g_free(safe);
    return bk_name_set_claim(set, numbered);
}
