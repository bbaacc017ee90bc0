/* Carrying translations over. A translation that the target has already is never changed. */
#include "files/text.h"
#include "kinds/revision/porter.h"
#include "project/catalogue.h"

typedef struct Strings {
    BkPorter *porter;
    BkPo *fresh;         /* every string of the target */
    GHashTable *sources; /* context in the target -> that of the string which stood there */
    GHashTable *wanted;  /* the original texts of the target */
    BkStage *stage;      /* NULL for a dry run */
} Strings;

/* Between strings that are the same, the others pair off if their number is. */
static void pair_edited(uint32_t *partners, guint old_count, guint now_count) {
    for (guint i = 0, first = 0, next = 0; i <= old_count; i++) {
        uint32_t partner = i < old_count ? partners[i] : now_count;
        if (partner == BK_UNMATCHED)
            continue;
        for (guint k = 0; i - first == partner - next && k < i - first; k++)
            partners[first + k] = next + k;
        first = i + 1;
        next = partner + 1;
    }
}

static void find_sources(Strings *strings, const BkCounterparts *pair) {
    g_autoptr(BkPo) old = bk_po_new();
    g_autoptr(BkPo) now = bk_po_new();
    g_autofree uint32_t *partners = bk_align_strings(pair, old, now);
    pair_edited(partners, old->entries->len, now->entries->len);
    for (guint i = 0; i < old->entries->len; i++)
        if (partners[i] != BK_UNMATCHED)
            g_hash_table_insert(strings->sources, g_strdup(bk_po_entry(now, partners[i])->context),
                                g_strdup(bk_po_entry(old, i)->context));
}

typedef struct Work {
    GHashTable *by_context, *by_text; /* -> a translated BkPoEntry */
    GHashTable *disputed;             /* texts with several translations */
    GHashTable *outcomes;             /* BkPoEntry -> why it was not carried; NULL if it was */
} Work;

static bool is_translated(const BkPoEntry *entry) {
    return entry->context && !entry->obsolete && *entry->translation;
}

static void index_work(Work *work, const BkPo *po) {
    for (guint i = 0; i < po->entries->len; i++) {
        BkPoEntry *entry = bk_po_entry(po, i);
        if (!is_translated(entry))
            continue;
        g_hash_table_insert(work->by_context, (char *)entry->context, entry);
        const BkPoEntry *twin = g_hash_table_lookup(work->by_text, entry->original);
        if (!twin)
            g_hash_table_insert(work->by_text, (char *)entry->original, entry);
        else if (strcmp(twin->translation, entry->translation) != 0)
            g_hash_table_add(work->disputed, (char *)entry->original);
    }
}

/* Returns whether `entry` was changed. */
static bool translate(const Strings *strings, Work *work, BkPoEntry *entry) {
    const char *context = g_hash_table_lookup(strings->sources, entry->context);
    BkPoEntry *placed = context ? g_hash_table_lookup(work->by_context, context) : NULL;
    bool exact = placed && strcmp(placed->original, entry->original) == 0;
    BkPoEntry *source = exact ? placed : g_hash_table_lookup(work->by_text, entry->original);
    if (!source && (!placed || g_hash_table_contains(strings->wanted, placed->original)))
        return false;
    bool unsure = !source || (!exact && g_hash_table_contains(work->disputed, entry->original));
    source = source ? source : placed;
    if (*entry->translation && strcmp(entry->translation, source->translation) != 0) {
        if (!g_hash_table_contains(work->outcomes, source))
            g_hash_table_insert(work->outcomes, source,
                                (char *)"the target has another translation");
        return false;
    }
    g_hash_table_insert(work->outcomes, source, NULL);
    if (*entry->translation)
        return false;
    entry->translation = source->translation;
    entry->fuzzy = source->fuzzy || unsure;
    entry->previous =
        strcmp(source->original, entry->original) == 0 ? source->previous : source->original;
    if (!entry->translator_notes)
        entry->translator_notes = source->translator_notes;
    strings->porter->result.fuzzy += unsure;
    return true;
}

static void count_outcomes(BkPorter *porter, const Work *work, const BkPo *po, const char *name) {
    for (guint i = 0; i < po->entries->len; i++) {
        const BkPoEntry *entry = bk_po_entry(po, i);
        void *reason = NULL;
        if (!is_translated(entry))
            continue;
        /* A repeated string may have gone along with its twin. */
        const BkPoEntry *twin = g_hash_table_lookup(work->by_text, entry->original);
        if (!g_hash_table_lookup_extended(work->outcomes, entry, NULL, &reason) &&
            (strcmp(twin->translation, entry->translation) != 0 ||
             !g_hash_table_lookup_extended(work->outcomes, twin, NULL, &reason)))
            reason = (char *)"no match was found";
        porter->result.translations.total++;
        porter->result.translations.carried += !reason;
        if (reason)
            bk_porter_leave(porter,
                            (BkLeftover){entry->context, {-1, -1}, name, entry->original, reason});
    }
}

static BkPo *read_catalogue(const char *path, BkDiag *diag) {
    g_autofree char *text = bk_text_read(path, NULL, diag);
    return text ? bk_po_parse(text, path, diag) : NULL;
}

static BkPo *read_target(const Strings *strings, const char *name, BkDiag *diag) {
    BkProject *project = strings->porter->to;
    if (bk_path_exists(bk_project_path(project, name)))
        return read_catalogue(bk_project_path(project, name), diag);
    g_autoptr(BkData) fresh = bk_catalogue_write(
        strings->fresh, bk_yaml_text(project->profile->root, "title", "game"), name);
    g_autofree char *text = bk_text_decode(bk_data_span(fresh), NULL, name, diag);
    return text ? bk_po_parse(text, name, diag) : NULL;
}

static bool carry_catalogue(const Strings *strings, const char *name, BkDiag *diag) {
    g_autoptr(BkPo) from = read_catalogue(bk_project_path(strings->porter->from, name), diag);
    g_autoptr(BkPo) to = read_target(strings, name, diag);
    if (!from || !to)
        return false;
    g_autoptr(GHashTable) by_context = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) by_text = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) disputed = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) outcomes = g_hash_table_new(NULL, NULL);
    Work work = {by_context, by_text, disputed, outcomes};
    index_work(&work, from);
    GString *text = g_string_new(NULL);
    bool changed = false;
    for (guint i = 0; i < to->entries->len; i++) {
        BkPoEntry *entry = bk_po_entry(to, i);
        changed |= entry->context && !entry->obsolete && translate(strings, &work, entry);
        bk_po_write_entry(entry, text);
    }
    count_outcomes(strings->porter, &work, from, name);
    g_autoptr(BkData) data = bk_data_take_string(text);
    return !changed || !strings->stage ||
           bk_stage_put(strings->stage, name, data, BK_PRECIOUS, diag);
}

bool bk_port_translations(BkPorter *porter, const GArray *pairs, BkStage *stage, BkDiag *diag) {
    if (!porter->from->folder)
        return true;
    g_autoptr(BkPo) fresh = bk_po_new();
    g_autoptr(GHashTable) sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) wanted = g_hash_table_new(g_str_hash, g_str_equal);
    Strings strings = {porter, fresh, sources, wanted, stage};
    for (guint i = 0; i < pairs->len; i++) {
        const BkCounterparts *pair = &g_array_index(pairs, BkCounterparts, i);
        if (pair->now)
            bk_catalogue_collect(pair->now, fresh);
        if (pair->old && pair->now)
            find_sources(&strings, pair);
    }
    for (guint i = 0; i < fresh->entries->len; i++)
        g_hash_table_add(wanted, (char *)bk_po_entry(fresh, i)->original);
    g_autoptr(GPtrArray) names = bk_catalogue_find(porter->from->folder);
    bool ok = true;
    for (guint i = 0; i < names->len; i++)
        ok &= carry_catalogue(&strings, names->pdata[i], diag);
    return ok;
}
