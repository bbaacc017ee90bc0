#include "project/catalogue.h"

#define STEM "translation"

struct BkStrings {
    const BkNode *node;
    BkPo *po;
};

char *bk_catalogue_name(const char *language) {
    return language ? g_strconcat(STEM ".", language, ".po", NULL) : g_strdup(STEM ".po");
}

bool bk_catalogue_check_language(const char *language, BkDiag *diag) {
    if (!language || g_regex_match_simple("^[A-Za-z][A-Za-z0-9_@-]{0,30}\\z", language, 0, 0))
        return true;
    return bk_error(diag, bk_at(NULL), "wanted a language code such as de or pt_BR, found '%s'",
                    language);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *bk_catalogue_find(const char *folder) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (g_str_has_prefix(name, STEM ".") && g_str_has_suffix(name, ".po"))
            g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, compare_names);
    return names;
}

void bk_strings_add(BkStrings *out, const char *id, const char *text, const char *comment) {
    BkArena *arena = out->po->arena;
    BkPoEntry entry = {
        .context = bk_arena_printf(arena, "%s:%s", out->node->path, id),
        .original = bk_arena_copy(arena, text),
        .translation = "",
        .extracted_notes = bk_arena_copy(arena, comment),
    };
    if (*text)
        g_array_append_val(out->po->entries, entry);
}

void bk_catalogue_collect(const BkNode *node, BkPo *po) {
    if (node->kind && node->kind->strings && node->model)
        node->kind->strings(node, &(BkStrings){node, po});
}

BkData *bk_catalogue_write(const BkPo *strings, const char *title, const char *name) {
    const char *language = name + strlen(STEM ".");
    int length = MAX((int)strlen(language) - (int)strlen(".po"), 0);
    g_autofree char *one_line = g_strdelimit(g_strdup(title), "\n", ' ');
    g_autofree char *header = g_strdup_printf("Project-Id-Version: %s\n"
                                              "PO-Revision-Date: \n"
                                              "Last-Translator: \n"
                                              "Language-Team: \n"
                                              "Language: %.*s\n"
                                              "MIME-Version: 1.0\n"
                                              "Content-Type: text/plain; charset=UTF-8\n"
                                              "Content-Transfer-Encoding: 8bit\n",
                                              one_line, length, language);
    GString *out = g_string_new(NULL);
    bk_po_write_entry(&(BkPoEntry){.original = "", .translation = header}, out);
    for (guint i = 0; i < strings->entries->len; i++)
        bk_po_write_entry(bk_po_entry(strings, i), out);
    return bk_data_take_string(out);
}
