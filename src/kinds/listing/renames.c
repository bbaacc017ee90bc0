/* Telling a name that was given to another line, as in a swap, from a label that was moved. */
#include "kinds/listing/outline.h"

typedef struct Survey {
    const BkOutline *mine, *base;
    GHashTable *heads;      /* name -> the marked statement that it leads up to */
    GHashTable *statements; /* address -> marked statement */
    GHashTable *labelled;   /* the addresses that any name leads up to */
    GHashTable *kept;       /* old names that some line still uses */
    /* Old name -> the name that took its place in a line, and back; NULL if there are several. */
    GHashTable *successors, *predecessors;
} Survey;

static void find_heads(const Survey *survey) {
    BkLine *next = NULL;
    for (guint i = survey->mine->lines->len; i-- > 0;) {
        BkLine *line = bk_outline_line(survey->mine, i);
        if (line->type == BK_LINE_STATEMENT && line->address >= 0) {
            next = line;
            g_hash_table_insert(survey->statements, GUINT_TO_POINTER(line->address), line);
        }
        if (next && line->defines && (line == next || line->type == BK_LINE_LABEL)) {
            g_hash_table_insert(survey->heads, (char *)line->defines, next);
            g_hash_table_add(survey->labelled, GUINT_TO_POINTER(next->address));
        }
    }
}

/* Moves past the next name in a statement that its listing defines. NULL at the end. */
static const char *next_name(const BkOutline *outline, const BkLine *line, BkLexer *lexer,
                             GString *scratch) {
    void *name = NULL;
    for (; !name && lexer->token.type != BK_TOKEN_END; bk_lex_next(lexer))
        if (lexer->token.type == BK_TOKEN_NAME)
            name = g_hash_table_lookup(outline->defined, bk_line_name(line, lexer->token, scratch));
    return name;
}

static void pair(GHashTable *table, const char *key, const char *value) {
    void *earlier;
    bool differs =
        g_hash_table_lookup_extended(table, key, NULL, &earlier) && g_strcmp0(earlier, value) != 0;
    g_hash_table_insert(table, (char *)key, differs ? NULL : (char *)value);
}

static void record_use(const Survey *survey, const char *old, const char *name) {
    if (strcmp(old, name) == 0) {
        g_hash_table_add(survey->kept, (char *)old);
        return;
    }
    pair(survey->successors, old, name);
    pair(survey->predecessors, name, old);
}

static void compare_uses(const Survey *survey) {
    g_autoptr(GString) scratch = g_string_new(NULL);
    for (guint i = 0; i < survey->base->lines->len; i++) {
        const BkLine *was = bk_outline_line(survey->base, i);
        const BkLine *now = bk_outline_get(survey->statements, was->address);
        if (was->type != BK_LINE_STATEMENT || was->defines || !now)
            continue;
        BkLexer before, after;
        bk_lex_start(&before, was->text, bk_at(NULL), NULL);
        bk_lex_start(&after, now->text, bk_at(NULL), NULL);
        for (const char *old, *name; (old = next_name(survey->base, was, &before, scratch)) &&
                                     (name = next_name(survey->mine, now, &after, scratch));)
            record_use(survey, old, name);
    }
}

static bool leads_up_to(const Survey *survey, const char *name, int64_t address) {
    const BkLine *head = g_hash_table_lookup(survey->heads, name);
    return head && head->address == address;
}

static bool is_released(const Survey *survey, const char *name, int64_t address) {
    bool labelled = g_hash_table_contains(survey->labelled, GUINT_TO_POINTER(address));
    if (g_hash_table_contains(survey->kept, name))
        return false;
    if (g_hash_table_contains(survey->successors, name))
        return labelled || !bk_outline_get(survey->statements, address);
    /* With no uses to go by, it must have taken the place of another label. */
    const BkLine *head = g_hash_table_lookup(survey->heads, name);
    const char *other = head ? bk_outline_get(survey->base->full_names, head->address) : NULL;
    return labelled && other && !leads_up_to(survey, other, head->address);
}

/* Whether a label has given up its old address, or never had one. */
static bool is_free(const Survey *survey, const char *name) {
    void *address;
    return !strchr(name, '.') &&
           (!g_hash_table_lookup_extended(survey->base->addresses, name, NULL, &address) ||
            (!leads_up_to(survey, name, GPOINTER_TO_UINT(address)) &&
             !g_hash_table_contains(survey->kept, name) &&
             g_hash_table_contains(survey->successors, name)));
}

/* A label that was both renamed and moved is known by its uses. NULL if there is none. */
static const char *find_heir(const Survey *survey, const char *name, int64_t address) {
    const char *heir = g_hash_table_lookup(survey->successors, name);
    bool given_up = g_hash_table_contains(survey->mine->defined, name)
                        ? g_hash_table_contains(survey->predecessors, name)
                        : bk_outline_get(survey->statements, address) != NULL;
    return heir && given_up && !g_hash_table_contains(survey->kept, name) &&
                   !g_hash_table_contains(survey->labelled, GUINT_TO_POINTER(address)) &&
                   g_hash_table_lookup(survey->predecessors, heir) && is_free(survey, heir)
               ? heir
               : NULL;
}

static void find_meanings(const Survey *survey, GHashTable *meanings) {
    bool compared = false;
    GHashTableIter names;
    g_hash_table_iter_init(&names, survey->base->addresses);
    for (void *name, *key; g_hash_table_iter_next(&names, &name, &key);) {
        int64_t address = GPOINTER_TO_UINT(key);
        bool stays = leads_up_to(survey, name, address);
        if (!stays && !compared)
            compare_uses(survey);
        compared |= !stays;
        const char *heir = stays ? NULL : find_heir(survey, name, address);
        if (heir)
            g_hash_table_insert(meanings, (char *)heir, key);
        else if ((stays || !is_released(survey, name, address)) &&
                 !g_hash_table_contains(meanings, name))
            g_hash_table_insert(meanings, name, key);
    }
}

GHashTable *bk_outline_old_labels(const BkOutline *mine, const BkOutline *base) {
    g_autoptr(GHashTable) heads = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) statements = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) labelled = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) kept = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) successors = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) predecessors = g_hash_table_new(g_str_hash, g_str_equal);
    Survey survey = {mine, base, heads, statements, labelled, kept, successors, predecessors};
    find_heads(&survey);
    GHashTable *meanings = g_hash_table_new(g_str_hash, g_str_equal);
    find_meanings(&survey, meanings);
    return meanings;
}
