/* Words that the user has typed into the braces of a remark. */
#include "kinds/listing/outline.h"

/* Owned: names and numbers whole, and each other character alone. */
static GPtrArray *split_words(const char *text) {
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    for (const char *end; *text; text = end) {
        for (end = g_utf8_next_char(text);
             bk_is_name_character(*text) && bk_is_name_character(*end);)
            end++;
        g_ptr_array_add(words, g_strndup(text, (size_t)(end - text)));
    }
    return words;
}

/* Renaming a label throughout changes the remarks that hold it as well. */
static bool is_same_word(const BkOutline *mine, const char *now, const BkOutline *base,
                         const char *was) {
    return strcmp(now, was) == 0 || ((*was == '.' || g_hash_table_contains(base->defined, was)) &&
                                     (*now == '.' || g_hash_table_contains(mine->defined, now)));
}

void bk_outline_rescue_remark(const BkOutline *mine, const BkOutline *base, BkLine *line) {
    const char *generated = bk_outline_get(base->remarks, line->address);
    if (!line->remark || g_strcmp0(line->remark, generated) == 0)
        return;
    g_autoptr(GPtrArray) now = split_words(line->remark);
    g_autoptr(GPtrArray) was = split_words(generated ? generated : "");
    guint first = 0, end = now->len, old_end = was->len;
    while (first < MIN(end, old_end) &&
           is_same_word(mine, now->pdata[first], base, was->pdata[first]))
        first++;
    for (; first < MIN(end, old_end) &&
           is_same_word(mine, now->pdata[end - 1], base, was->pdata[old_end - 1]);
         old_end--)
        end--;
    g_autoptr(GString) typed = g_string_new(NULL);
    for (guint i = first; i < end; i++)
        g_string_append(typed, now->pdata[i]);
    const char *words = g_strchomp(typed->str + strspn(typed->str, " \t,:;"));
    if (*words)
        line->comment = bk_arena_printf(mine->arena, "%s%s%s", words, line->comment ? " " : "",
                                        line->comment ? line->comment : "");
}
