/* Carrying notes over. What the target says already is never changed. */
#include "kinds/listing/listing.h"
#include "kinds/revision/porter.h"

typedef struct Carrier {
    BkPorter *porter;
    BkCounterparts *pair;
    BkArena *arena;
    GHashTable *annotations; /* the target's: address -> BkAnnotation */
    GHashTable *said;        /* what the target says: its names, and the keys of its notes */
    bool added;
} Carrier;

static const char no_match[] = "no match was found";
static const char contradicted[] = "the target says something else there";

static char *key_of(const Carrier *carrier, BkRange range, const char *fact, const char *text) {
    return bk_arena_printf(carrier->arena, "%" PRId64 " %" PRId64 " %s %s", range.first, range.last,
                           fact, text);
}

/* Two notes with one subject contradict each other. Offsets are those of the type that is named. */
static char *subject_of(const Carrier *carrier, const BkNote *note, int64_t first, bool of_type) {
    return bk_arena_printf(carrier->arena, "%s of %" PRId64 " %.*s", note->fact, first,
                           of_type ? (int)strcspn(note->text, ". #") : 0, note->text);
}

static void learn_target(Carrier *carrier) {
    const BkNode *node = carrier->pair->now;
    for (guint i = 0; i < node->notes->len; i++) {
        const BkNote *note = node->notes->pdata[i];
        g_hash_table_add(carrier->said, key_of(carrier, note->range, note->fact, note->text));
        g_hash_table_add(carrier->said, subject_of(carrier, note, note->range.first, false));
        g_hash_table_add(carrier->said, subject_of(carrier, note, note->range.first, true));
    }
    carrier->annotations = bk_listing_annotations(node, carrier->arena, NULL, NULL);
    GHashTableIter notes;
    g_hash_table_iter_init(&notes, carrier->annotations);
    for (void *value; g_hash_table_iter_next(&notes, NULL, &value);)
        if (((const BkAnnotation *)value)->name)
            g_hash_table_add(carrier->said, (char *)((const BkAnnotation *)value)->name);
}

static void add_note(Carrier *carrier, BkRange range, const char *fact, const char *text) {
    bk_notes_add(carrier->porter->to->notes, carrier->pair->now->path, range, fact, text);
    carrier->added = true;
}

static const BkFact *fact_of(const BkNode *node, const BkNote *note) {
    const BkFact *fact = node->kind->facts;
    while (strcmp(fact->name, note->fact) != 0)
        fact++;
    return fact;
}

/* Owned: where a fact about `range` holds now. */
static BkRanges *find_again(const BkPairing *pairing, BkFactScope scope, BkRange range) {
    if (pairing && scope == BK_ABOUT_INSTRUCTIONS)
        return bk_pairing_stretch(pairing, range);
    BkRanges *ranges = bk_ranges_new();
    int64_t first = -1;
    if (pairing)
        first = scope == BK_ABOUT_OFFSETS ? range.first
                : scope == BK_ABOUT_LABEL ? bk_pairing_label(pairing, range.first)
                                          : bk_pairing_bytes(pairing, range);
    if (first >= 0)
        bk_ranges_add(ranges, bk_range_sized(first, bk_range_size(range)));
    return ranges;
}

/* These two return why it was not carried, or NULL. */

static const char *carry_hint(Carrier *carrier, const BkNote *note, BkFactScope scope) {
    g_autoptr(BkRanges) ranges =
        find_again(bk_counterparts_pairing(carrier->pair), scope, note->range);
    for (guint i = 0; i < ranges->len; i++) {
        BkRange range = bk_ranges_at(ranges, i);
        if (g_hash_table_contains(carrier->said, key_of(carrier, range, note->fact, note->text)))
            continue;
        if (g_hash_table_contains(
                carrier->said, subject_of(carrier, note, range.first, scope == BK_ABOUT_OFFSETS)))
            return contradicted;
        add_note(carrier, range, note->fact, note->text);
    }
    return ranges->len ? NULL : no_match;
}

static const char *words_of(const BkAnnotation *annotation, const char *fact) {
    return !annotation                    ? NULL
           : strcmp(fact, "name") == 0    ? annotation->name
           : strcmp(fact, "comment") == 0 ? annotation->comment
                                          : annotation->above;
}

static const char *carry_words(Carrier *carrier, const BkNote *note, BkFactScope scope) {
    g_autoptr(BkRanges) ranges =
        find_again(bk_counterparts_pairing(carrier->pair), scope, note->range);
    if (!ranges->len)
        return no_match;
    BkRange range = bk_ranges_at(ranges, 0);
    const char *present = words_of(
        g_hash_table_lookup(carrier->annotations, GUINT_TO_POINTER(range.first)), note->fact);
    if (present)
        return strcmp(present, note->text) == 0 ? NULL : contradicted;
    if (strcmp(note->fact, "name") == 0 && *note->text != '.' &&
        g_hash_table_contains(carrier->said, note->text))
        return "the target uses this name elsewhere";
    if (!g_hash_table_add(carrier->said, key_of(carrier, range, "carried", note->fact)))
        return "two lines have become one";
    add_note(carrier, range, note->fact, note->text);
    return NULL;
}

static void count(Carrier *carrier, BkPortCount *tally, const BkNote *note, const char *reason) {
    tally->total++;
    tally->carried += !reason;
    if (reason)
        bk_porter_leave(carrier->porter, (BkLeftover){carrier->pair->old->path, note->range,
                                                      note->fact, note->text, reason});
}

static bool is_words(const BkNote *note) {
    return g_strv_contains((const char *const[]){"name", "comment", "above", NULL}, note->fact);
}

static void carry_all(Carrier *carrier, bool all) {
    const BkNode *node = carrier->pair->old;
    BkPortResult *result = &carrier->porter->result;
    g_autoptr(GHashTable) annotations = bk_listing_annotations(node, carrier->arena, NULL, NULL);
    g_autoptr(GHashTable) done = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < node->notes->len; i++) {
        BkNote note = *(const BkNote *)node->notes->pdata[i];
        BkFactScope scope = fact_of(node, &note)->scope;
        if (scope == BK_ABOUT_RUN || (!all && (is_words(&note) || scope == BK_ABOUT_INSTRUCTIONS)))
            continue;
        if (!is_words(&note)) {
            const char *reason = carry_hint(carrier, &note, scope);
            if (all)
                count(carrier, &result->hints, &note, reason);
            continue;
        }
        /* Later notes replace earlier ones, and lines above come as one. */
        note.text = words_of(g_hash_table_lookup(annotations, GUINT_TO_POINTER(note.range.first)),
                             note.fact);
        if (note.text && g_hash_table_add(done, key_of(carrier, note.range, note.fact, "")))
            count(carrier, strcmp(note.fact, "name") == 0 ? &result->names : &result->comments,
                  &note, carry_words(carrier, &note, scope));
    }
}

bool bk_port_notes(BkPorter *porter, BkCounterparts *pair, bool all) {
    if (!pair->old || !pair->old->notes->len)
        return false;
    g_autoptr(BkArena) arena = bk_arena_new();
    g_autoptr(GHashTable) said = g_hash_table_new(g_str_hash, g_str_equal);
    Carrier carrier = {porter, pair, arena, NULL, said};
    if (pair->now)
        learn_target(&carrier);
    carry_all(&carrier, all);
    g_clear_pointer(&carrier.annotations, g_hash_table_unref);
    return carrier.added;
}
