/* Telling an original line from copies that were pasted with its mark. */
#include "base/lines.h"
#include "kinds/listing/outline.h"

typedef enum Evidence { UNDER_OTHER_LABEL, NO_EVIDENCE, HAS_OLD_LABEL } Evidence;

typedef struct Candidate {
    BkLine *line;
    Evidence evidence;
    bool unchanged;
    guint run; /* index of the first candidate of those that follow each other as they used to */
    guint run_length; /* only in that first one */
} Candidate;

typedef struct Original {
    const char *text;
    int64_t previous; /* the address of the statement before it */
} Original;

/* Owned: address -> Original. */
static GHashTable *list_originals(const BkOutline *base) {
    GHashTable *table = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    int64_t previous = -1;
    for (guint i = 0; i < base->lines->len; i++) {
        const BkLine *line = bk_outline_line(base, i);
        if (line->type != BK_LINE_STATEMENT || line->address < 0)
            continue;
        Original original = {line->text, previous};
        g_hash_table_insert(table, GUINT_TO_POINTER(line->address),
                            g_memdup2(&original, sizeof original));
        previous = line->address;
    }
    return table;
}

/* Whether the statement at `index`, or a line since the last other mark, defines `name`. */
static bool is_headed_by(const BkOutline *outline, guint index, const char *name) {
    int64_t address = bk_outline_line(outline, index)->address;
    for (guint i = index + 1; i-- > 0;) {
        const BkLine *line = bk_outline_line(outline, i);
        if (line->type == BK_LINE_STATEMENT && line->address >= 0 && line->address != address)
            break;
        if (g_strcmp0(line->defines, name) == 0)
            return true;
    }
    return false;
}

static GArray *list_candidates(const BkOutline *outline, const BkOutline *base) {
    g_autoptr(GHashTable) originals = list_originals(base);
    GArray *all = g_array_new(FALSE, FALSE, sizeof(Candidate));
    Candidate last = {};
    for (guint i = 0; i < outline->lines->len; i++) {
        BkLine *line = bk_outline_line(outline, i);
        if (line->type != BK_LINE_STATEMENT || line->address < 0)
            continue;
        const Original *was = bk_outline_get(originals, line->address);
        Candidate next = {line, NO_EVIDENCE, was && strcmp(was->text, line->text) == 0, all->len,
                          0};
        if (was && last.line && was->previous == last.line->address) {
            next.evidence = MIN(last.evidence, NO_EVIDENCE);
            next.run = last.run;
        }
        const char *old = bk_outline_get(base->full_names, line->address);
        if (old && g_hash_table_contains(outline->defined, old))
            next.evidence = is_headed_by(outline, i, old) ? HAS_OLD_LABEL : UNDER_OTHER_LABEL;
        g_array_append_val(all, next);
        g_array_index(all, Candidate, next.run).run_length++;
        last = next;
    }
    return all;
}

static bool is_likelier(const GArray *all, const Candidate *a, const Candidate *b) {
    if (a->evidence != b->evidence)
        return a->evidence > b->evidence;
    if (a->unchanged != b->unchanged || a->evidence == HAS_OLD_LABEL)
        return a->unchanged && !b->unchanged;
    return g_array_index(all, Candidate, a->run).run_length >
           g_array_index(all, Candidate, b->run).run_length;
}

void bk_outline_find_copies(BkOutline *outline, const BkOutline *base) {
    g_autoptr(GArray) all = list_candidates(outline, base);
    g_autoptr(GHashTable) best = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < all->len; i++) {
        Candidate *candidate = &g_array_index(all, Candidate, i), *loser = candidate;
        Candidate *rival = bk_outline_get(best, candidate->line->address);
        if (!rival || is_likelier(all, candidate, rival)) {
            g_hash_table_insert(best, GUINT_TO_POINTER(candidate->line->address), candidate);
            loser = rival;
        }
        if (loser) {
            loser->line->address = -1;
            loser->line->is_copy = true;
        }
    }
}

bool bk_listing_repeats_marks(const char *text) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    /* Not strstr, whose sanitizer measures the whole text at every call. */
    for (const char *at = strchr(text, ';'); at; at = strchr(at + 1, ';')) {
        int64_t mark = at[1] == '@' ? bk_listing_mark(at + 1) : -1;
        if (mark >= 0 && !g_hash_table_add(seen, GUINT_TO_POINTER(mark)))
            return true;
    }
    return false;
}

char *bk_listing_unmark_copies(const BkRevision *file) {
    g_autoptr(BkOutline) base = bk_outline_new(file->base, NULL);
    g_autoptr(BkOutline) mine = bk_outline_new(file->mine, base);
    g_autofree char **lines = bk_split_lines(file->mine);
    for (guint i = 0; i < mine->lines->len; i++) {
        const BkLine *line = bk_outline_line(mine, i);
        char *text = lines[line->number - 1];
        if (line->is_copy)
            text[strlen(text) - strlen(line->tail)] = '\0';
    }
    return g_strjoinv("\n", lines);
}
