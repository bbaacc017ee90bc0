/* From a listing into the notes. */
#include "kinds/listing/outline.h"

static bool check_distinct_labels(const BkOutline *mine, const char *file, BkDiag *diag) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    bool ok = true;
    for (guint i = 0; i < mine->lines->len; i++) {
        BkLine *line = bk_outline_line(mine, i);
        if (!line->defines)
            continue;
        const BkLine *earlier = g_hash_table_lookup(seen, line->defines);
        if (earlier)
            ok = bk_error(diag, bk_at_line(file, line->number),
                          "'%s' is already defined on line %" PRIu32 "; rename one of them",
                          line->defines, earlier->number);
        g_hash_table_insert(seen, (char *)line->defines, line);
    }
    return ok;
}

/* A marked statement and what surrounds it. */
typedef struct Setting {
    const char *text;
    int64_t previous; /* the address of the marked statement before it */
    uint32_t between; /* lines since that one which belong to no address */
} Setting;

/* Owned: address -> Setting, which live in the outline's arena. */
static GHashTable *list_settings(const BkOutline *outline) {
    GHashTable *settings = g_hash_table_new(NULL, NULL);
    Setting next = {.previous = -1};
    for (guint i = 0; i < outline->lines->len; i++) {
        const BkLine *line = bk_outline_line(outline, i);
        next.between += line->address < 0 || line->is_moved;
        if (line->type != BK_LINE_STATEMENT || line->address < 0 || line->defines)
            continue;
        Setting *setting = bk_arena_alloc(outline->arena, sizeof *setting);
        *setting = (Setting){line->text, next.previous, next.between};
        g_hash_table_insert(settings, GUINT_TO_POINTER(line->address), setting);
        next = (Setting){.previous = line->address};
    }
    return settings;
}

static bool is_edited(GHashTable *mine, GHashTable *base, int64_t address) {
    const Setting *was = bk_outline_get(base, address), *now = bk_outline_get(mine, address);
    return was && (!now || strcmp(was->text, now->text) != 0);
}

/* A new note cuts data into other lines, which must not run across the user's edits. */
static void keep_lines_at_edits(const BkOutline *mine, const BkOutline *base, const char *node,
                                BkNotes *notes) {
    g_autoptr(GHashTable) before = list_settings(base);
    g_autoptr(GHashTable) after = list_settings(mine);
    GHashTableIter lines;
    g_hash_table_iter_init(&lines, before);
    for (void *key, *value; g_hash_table_iter_next(&lines, &key, &value);) {
        int64_t address = GPOINTER_TO_UINT(key);
        const Setting *was = value, *now = bk_outline_get(after, address);
        if (is_edited(after, before, address) || is_edited(after, before, was->previous) ||
            now->previous != was->previous || now->between != was->between)
            bk_notes_keep_line(notes, node, address);
    }
}

bool bk_listing_harvest(const BkRevision *file, BkNotes *notes, BkDiag *diag) {
    g_autoptr(BkOutline) base = bk_outline_new(file->base, NULL);
    g_autoptr(BkOutline) mine = bk_outline_new(file->mine, base);
    if (!check_distinct_labels(mine, file->name, diag))
        return false;
    for (guint i = 0; i < mine->lines->len; i++) {
        const BkLine *line = bk_outline_line(mine, i);
        const BkAnnotation *was = bk_outline_get(base->annotations, line->address);
        if (line->is_moved &&
            strcmp(line->text, bk_outline_get(base->full_names, line->address)) != 0)
            bk_notes_set(notes, file->node, line->address, "name", was->name, line->text, diag);
        if (line->type != BK_LINE_STATEMENT || line->address < 0)
            continue;
        const BkAnnotation *now = bk_outline_get(mine->annotations, line->address);
        if (now->name && g_strcmp0(was->name, now->name) != 0)
            bk_notes_set(notes, file->node, line->address, "name", was->name, now->name, diag);
        if (g_strcmp0(was->above, now->above) != 0)
            bk_notes_set(notes, file->node, line->address, "above", was->above, now->above, diag);
        if (g_strcmp0(was->comment, now->comment) != 0)
            bk_notes_set(notes, file->node, line->address, "comment", was->comment, now->comment,
                         diag);
    }
    keep_lines_at_edits(mine, base, file->node, notes);
    return true;
}

void bk_listing_explain_renames(const BkRevision *file, BkDiag *diag) {
    g_autoptr(BkOutline) base = bk_outline_new(file->base, NULL);
    g_autoptr(BkOutline) mine = bk_outline_new(file->mine, base);
    for (guint i = 0; i < mine->lines->len; i++) {
        const BkLine *line = bk_outline_line(mine, i);
        if (line->type != BK_LINE_STATEMENT)
            continue;
        BkLexer lexer;
        for (bk_lex_start(&lexer, line->text, bk_at(NULL), NULL); lexer.token.type != BK_TOKEN_END;
             bk_lex_next(&lexer)) {
            g_autofree char *old = g_strndup(lexer.token.text, lexer.token.length);
            void *address;
            if (g_hash_table_contains(mine->defined, old) ||
                !g_hash_table_lookup_extended(base->addresses, old, NULL, &address) ||
                !g_hash_table_contains(mine->full_names, address))
                continue;
            bk_note(
                diag, bk_at_line(file->name, line->number),
                "'%s' was renamed to '%s'; run 'bunkai unpack' on the project to rename its uses",
                old, (const char *)g_hash_table_lookup(mine->full_names, address));
            g_hash_table_remove(base->addresses, old);
        }
    }
}
