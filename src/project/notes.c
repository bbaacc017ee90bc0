#include "project/notes.h"

#include "base/lines.h"
#include "base/order.h"
#include "base/suggest.h"
#include "project/tree.h"

typedef struct Line {
    BkNote note;      /* its node is NULL on a blank or # line */
    const char *text; /* NULL once removed */
} Line;

struct BkNotes {
    BkArena *arena;
    const char *name;
    GPtrArray *lines, *added; /* Line */
    GHashTable *by_node;      /* path -> GPtrArray of Line */
    GHashTable *by_fact;      /* fact_key -> GPtrArray of Line */
    GHashTable *kept_lines;   /* path -> set of addresses */
    bool changed;
};

static char *fact_key(const char *node, int64_t address, const char *fact) {
    return g_strdup_printf("%s\t%" PRId64 "\t%s", node, address, fact);
}

static void free_array(void *array) {
    g_ptr_array_unref(array);
}

/* Takes `key`. */
static void file_under(GHashTable *table, char *key, Line *line) {
    GPtrArray *lines = g_hash_table_lookup(table, key);
    if (lines)
        g_free(key);
    else
        g_hash_table_insert(table, key, lines = g_ptr_array_new());
    g_ptr_array_add(lines, line);
}

static void index_line(BkNotes *notes, Line *line) {
    const BkNote *note = &line->note;
    file_under(notes->by_node, g_strdup(note->node), line);
    file_under(notes->by_fact, fact_key(note->node, note->range.first, note->fact), line);
}

static const char *next_word(BkArena *arena, const char **cursor) {
    const char *start = *cursor + strspn(*cursor, " \t");
    bool quoted = *start == '"' && strchr(start + 1, '"');
    size_t length = strcspn(start + quoted, quoted ? "\"" : " \t");
    *cursor = start + length + (quoted ? 2 : 0);
    return bk_arena_text(arena, start + quoted, length);
}

static bool is_blank(const char *line) {
    line += strspn(line, " \t");
    return !*line || *line == '#';
}

/* Listings show addresses in hex with no prefix, as ;@8003, and so they get copied. */
static void warn_if_like_a_mark(const char *range, const BkNote *note, BkDiag *diag) {
    size_t digits = strspn(range, "0123456789");
    if ((!range[digits] || range[digits] == '.') && (digits == 4 || (digits > 4 && *range == '0')))
        bk_warn(diag, note->place,
                "%.*s is read as a decimal number; write 0x%.*s if it is a line's mark, or else "
                "0x%04" PRIX64,
                (int)digits, range, (int)digits, range, note->range.first);
}

/* Reads from the address on. */
static bool parse_note(BkArena *arena, const char *cursor, BkNote *note, BkDiag *diag) {
    const char *range = next_word(arena, &cursor);
    note->fact = next_word(arena, &cursor);
    /* One blank ends the fact; any more belong to an indented comment. */
    cursor += *cursor != '\0';
    note->text = g_strchomp(bk_arena_copy(arena, cursor));
    if (bk_parse_range(range, &note->range) && *note->fact) {
        warn_if_like_a_mark(range, note, diag);
        return true;
    }
    return bk_error(diag, note->place,
                    "wanted an address such as 0x1F or 0x10..0x1F and then a fact, found '%s %s' "
                    "after '%s'; a line is NODE ADDRESS FACT [TEXT], with quotes round a node that "
                    "has spaces, or starts with #",
                    range, note->fact, note->node);
}

BkNotes *bk_notes_parse(const char *text, const char *name, BkDiag *diag) {
    g_autoptr(BkNotes) notes = g_new0(BkNotes, 1);
    notes->arena = bk_arena_new();
    notes->name = bk_arena_copy(notes->arena, name);
    notes->lines = g_ptr_array_new();
    notes->added = g_ptr_array_new();
    notes->by_node = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_array);
    notes->by_fact = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_array);
    notes->kept_lines =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
    g_autofree char **texts = bk_split_lines(text);
    bool ok = true;
    for (uint32_t i = 0; texts[i]; i++) {
        Line *line = bk_arena_alloc(notes->arena, sizeof *line);
        const char *cursor = line->text = bk_arena_copy(notes->arena, texts[i]);
        g_ptr_array_add(notes->lines, line);
        if (is_blank(cursor))
            continue;
        line->note.place = bk_at_line(notes->name, i + 1);
        line->note.node = next_word(notes->arena, &cursor);
        ok &= parse_note(notes->arena, cursor, &line->note, diag);
        index_line(notes, line);
    }
    return ok ? g_steal_pointer(&notes) : NULL;
}

void bk_notes_free(BkNotes *notes) {
    if (!notes)
        return;
    g_hash_table_unref(notes->by_node);
    g_hash_table_unref(notes->by_fact);
    g_hash_table_unref(notes->kept_lines);
    g_ptr_array_unref(notes->lines);
    g_ptr_array_unref(notes->added);
    bk_arena_free(notes->arena);
    g_free(notes);
}

bool bk_notes_changed(const BkNotes *notes) {
    return notes->changed;
}

char *bk_notes_spell_node(const char *path) {
    return strchr(path, ' ') || *path == '#' ? g_strdup_printf("\"%s\"", path) : g_strdup(path);
}

static char *present_text(const GPtrArray *lines) {
    GString *text = NULL;
    for (guint i = 0; lines && i < lines->len; i++) {
        const Line *line = lines->pdata[i];
        if (line->text && line->note.node)
            text = text ? g_string_append(g_string_append_c(text, '\n'), line->note.text)
                        : g_string_new(line->note.text);
    }
    return text ? g_string_free(text, FALSE) : NULL;
}

static void add_line(BkNotes *notes, const char *node, BkRange range, const char *fact,
                     const char *text) {
    BkArena *arena = notes->arena;
    g_autofree char *spelled = bk_notes_spell_node(node);
    Line *line = bk_arena_alloc(arena, sizeof *line);
    const char *last =
        range.last > range.first ? bk_arena_printf(arena, "..0x%04" PRIX64, range.last) : "";
    line->text = g_strchomp(bk_arena_printf(arena, "%s 0x%04" PRIX64 "%s %s %s", spelled,
                                            range.first, last, fact, text));
    line->note = (BkNote){bk_arena_copy(arena, node), range, bk_arena_copy(arena, fact),
                          bk_arena_copy(arena, text), bk_at(notes->name)};
    g_ptr_array_add(notes->added, line);
    index_line(notes, line);
}

void bk_notes_add(BkNotes *notes, const char *node, BkRange range, const char *fact,
                  const char *text) {
    g_auto(GStrv) parts = g_strsplit(text, "\n", -1);
    for (size_t i = 0; i < MAX(g_strv_length(parts), 1); i++)
        add_line(notes, node, range, fact, parts[i] ? parts[i] : "");
    notes->changed = true;
}

void bk_notes_set(BkNotes *notes, const char *node, int64_t address, const char *fact,
                  const char *expected, const char *text, BkDiag *diag) {
    g_autofree char *key = fact_key(node, address, fact);
    const GPtrArray *lines = g_hash_table_lookup(notes->by_fact, key);
    g_autofree char *present = present_text(lines);
    if (g_strcmp0(present, text) == 0)
        return;
    bool disputed = present && g_strcmp0(present, expected) != 0;
    for (guint i = 0; lines && i < lines->len; i++) {
        Line *line = lines->pdata[i];
        if (!line->text || !line->note.node)
            continue;
        if (disputed)
            bk_warn(diag, line->note.place,
                    "this and the listing were both changed; the listing wins, and this is kept "
                    "as a # line");
        line->text = disputed ? bk_arena_printf(notes->arena, "# %s", line->text) : NULL;
        line->note.node = NULL;
    }
    if (text && *text)
        bk_notes_add(notes, node, (BkRange){address, address}, fact, text);
    notes->changed = true;
}

void bk_notes_keep_line(BkNotes *notes, const char *node, int64_t address) {
    GHashTable *kept = g_hash_table_lookup(notes->kept_lines, node);
    if (!kept)
        g_hash_table_insert(notes->kept_lines, g_strdup(node), kept = g_hash_table_new(NULL, NULL));
    g_hash_table_add(kept, GUINT_TO_POINTER(address));
}

GHashTable *bk_notes_kept_lines(const BkNode *node) {
    const BkNotes *notes = node->tree->notes;
    return notes ? g_hash_table_lookup(notes->kept_lines, node->path) : NULL;
}

static int compare_lines(const void *a, const void *b) {
    const BkNote *left = &(*(Line *const *)a)->note, *right = &(*(Line *const *)b)->note;
    int order = g_strcmp0(left->node, right->node);
    return order ? order : BK_ORDER(left->range.first, right->range.first);
}

static void write_line(GString *out, const Line *line) {
    if (line->text)
        g_string_append_c(g_string_append(out, line->text), '\n');
}

/* New lines go in at their sorted place, so that two people's notes merge cleanly in git. */
char *bk_notes_write(const BkNotes *notes) {
    g_autoptr(GPtrArray) added = g_ptr_array_copy(notes->added, NULL, NULL);
    g_ptr_array_sort(added, compare_lines);
    GString *out = g_string_new(NULL);
    guint next = 0;
    for (guint i = 0; i < notes->lines->len; i++) {
        const Line *line = notes->lines->pdata[i];
        while (line->note.node && next < added->len &&
               compare_lines(&added->pdata[next], &line) < 0)
            write_line(out, added->pdata[next++]);
        write_line(out, line);
    }
    while (next < added->len)
        write_line(out, added->pdata[next++]);
    return g_string_free(out, FALSE);
}

static bool attach(BkNode *node, BkNote *note, BkDiag *diag) {
    const BkFact *fact = node->kind->facts;
    while (fact && fact->name && g_ascii_strcasecmp(fact->name, note->fact) != 0)
        fact++;
    if (!fact || !fact->name) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        for (fact = node->kind->facts; fact && fact->name; fact++)
            g_ptr_array_add(names, (char *)fact->name);
        g_ptr_array_add(names, NULL);
        g_autofree char *advice = bk_suggest(note->fact, (const char *const *)names->pdata);
        return bk_error(diag, note->place, "a %s node knows no fact '%s'; %s", node->kind->name,
                        note->fact, advice);
    }
    if (!fact->takes_range && note->range.first != note->range.last)
        return bk_error(diag, note->place, "'%s' wants one address, found a range", fact->name);
    if (!fact->takes_text && !is_blank(note->text))
        return bk_error(diag, note->place,
                        "'%s' wants nothing after it, found '%s'; start a "
                        "remark with #",
                        fact->name, note->text);
    note->fact = fact->name;
    g_ptr_array_add(node->notes, note);
    return true;
}

static bool attach_from_profile(BkNode *node, const char *key, BkDiag *diag) {
    const BkYaml *block = bk_yaml_get(node->options, key);
    if (!block)
        return true;
    node->arena = node->arena ? node->arena : bk_arena_new();
    g_autofree char **lines = bk_split_lines(block->text);
    bool ok = true;
    for (uint32_t i = 0; lines[i]; i++) {
        if (is_blank(lines[i]))
            continue;
        BkNote *note = bk_arena_alloc(node->arena, sizeof *note);
        *note = (BkNote){.node = node->path,
                         .place = bk_at_line(block->place.name, block->place.line + 1 + i)};
        ok &= parse_note(node->arena, lines[i], note, diag) && attach(node, note, diag);
    }
    return ok;
}

static bool attach_from_file(BkNode *node, const BkNotes *notes, BkDiag *diag) {
    bool ok = true;
    const GPtrArray *lines = notes ? g_hash_table_lookup(notes->by_node, node->path) : NULL;
    for (guint i = 0; node->kind->facts && lines && i < lines->len; i++) {
        Line *line = lines->pdata[i];
        ok &= !line->note.node || attach(node, &line->note, diag);
    }
    return ok;
}

bool bk_notes_attach(BkNode *node, BkDiag *diag) {
    g_ptr_array_set_size(node->notes, 0);
    bool ok = attach_from_profile(node, "notes", diag);
    ok &= !node->tree->exact || attach_from_profile(node, "exact_notes", diag);
    ok &= attach_from_file(node, node->tree->evidence, diag);
    return attach_from_file(node, node->tree->notes, diag) && ok;
}

void bk_notes_warn_of_strays(const BkNotes *notes, const GPtrArray *nodes, BkDiag *diag) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_autoptr(GHashTable) settled = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < nodes->len; i++) {
        const BkNode *node = nodes->pdata[i];
        if (node->kind->facts && g_hash_table_add(settled, node->path))
            g_ptr_array_add(paths, node->path);
    }
    g_ptr_array_add(paths, NULL);
    for (guint i = 0; i < notes->lines->len; i++) {
        const BkNote *note = &((const Line *)notes->lines->pdata[i])->note;
        if (!note->node || !g_hash_table_add(settled, (char *)note->node))
            continue;
        g_autofree char *advice = bk_suggest(note->node, (const char *const *)paths->pdata);
        bk_warn(diag, note->place, "no node '%s' takes notes, so these lines have no effect; %s",
                note->node, advice);
    }
}
