/* Carrying a translator's work over to a freshly generated catalogue. */
#include "project/catalogue.h"

typedef struct Merger {
    GHashTable *base, *mine, *fresh; /* context -> BkPoEntry */
    GHashTable *homeless;            /* original -> my translated entry whose context is gone */
    GHashTable *used;                /* my entries that have been written */
    GString *out;
} Merger;

static GHashTable *by_context(const BkPo *po) {
    GHashTable *table = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = po ? po->entries->len : 0; i-- > 0;) {
        BkPoEntry *entry = bk_po_entry(po, i);
        if (entry->context && !entry->obsolete)
            g_hash_table_insert(table, (char *)entry->context, entry);
    }
    return table;
}

static const BkPoEntry *lookup(GHashTable *table, const char *key) {
    return key ? g_hash_table_lookup(table, key) : NULL;
}

/* A translation typed over the msgid is still the user's work. The build will point it out. */
static bool user_changed_original(const Merger *merger, const BkPoEntry *mine) {
    const BkPoEntry *base = lookup(merger->base, mine->context);
    return base && strcmp(base->original, mine->original) != 0;
}

static void merge_entry(Merger *merger, BkPoEntry entry) {
    const BkPoEntry *mine = lookup(merger->mine, entry.context);
    if (!mine && !lookup(merger->base, entry.context)) {
        mine = lookup(merger->homeless, entry.original);
        g_hash_table_remove(merger->homeless, entry.original);
    }
    if (mine) {
        g_hash_table_add(merger->used, (BkPoEntry *)mine);
        entry.translation = mine->translation;
        entry.translator_notes = mine->translator_notes;
        entry.flags = mine->flags;
        entry.fuzzy = mine->fuzzy;
        entry.previous = mine->previous;
        if (user_changed_original(merger, mine)) {
            entry.original = mine->original;
        } else if (*mine->translation && strcmp(mine->original, entry.original) != 0) {
            entry.fuzzy = true;
            entry.previous = mine->previous ? mine->previous : mine->original;
        }
    }
    bk_po_write_entry(&entry, merger->out);
}

static void keep_leftover(Merger *merger, BkPoEntry entry) {
    bool has_work = *entry.translation || user_changed_original(merger, &entry);
    if (!has_work && !entry.translator_notes)
        return;
    /* Left live, an entry with work in it stops the build until the user decides. */
    entry.obsolete |= !has_work;
    bk_po_write_entry(&entry, merger->out);
}

static void merge(Merger *merger, const BkPo *mine, const BkPo *fresh) {
    const BkPoEntry *header = bk_po_entry(fresh, 0);
    for (guint i = 0; i < mine->entries->len; i++) {
        BkPoEntry *entry = bk_po_entry(mine, i);
        if (bk_po_is_header(entry))
            header = entry;
        else if (*entry->translation && !entry->obsolete && !lookup(merger->fresh, entry->context))
            g_hash_table_insert(merger->homeless, (char *)entry->original, entry);
    }
    bk_po_write_entry(header, merger->out);
    for (guint i = 1; i < fresh->entries->len; i++)
        merge_entry(merger, *bk_po_entry(fresh, i));
    for (guint i = 0; i < mine->entries->len; i++)
        if (bk_po_entry(mine, i) != header &&
            !g_hash_table_contains(merger->used, bk_po_entry(mine, i)))
            keep_leftover(merger, *bk_po_entry(mine, i));
}

char *bk_catalogue_merge(const BkRevision *file, const char *fresh, BkDiag *diag) {
    g_autoptr(BkPo) my_po = bk_po_parse(file->mine, file->name, diag);
    g_autoptr(BkPo) fresh_po = bk_po_parse(fresh, file->name, diag);
    g_autoptr(BkPo) base_po = file->base ? bk_po_parse(file->base, file->name, NULL) : NULL;
    if (!my_po || !fresh_po)
        return NULL;
    g_autoptr(GHashTable) base = by_context(base_po);
    g_autoptr(GHashTable) mine = by_context(my_po);
    g_autoptr(GHashTable) wanted = by_context(fresh_po);
    g_autoptr(GHashTable) homeless = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    Merger merger = {base, mine, wanted, homeless, used, g_string_new(NULL)};
    merge(&merger, my_po, fresh_po);
    return g_string_free(merger.out, FALSE);
}
