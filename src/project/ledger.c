#include "project/ledger.h"

#include "base/lines.h"
#include "files/names.h"
#include "files/text.h"

enum { NAME, NODE, KIND, ROLE, HASH, SHAPE, OFFERED, COLUMN_COUNT };

static const char *const role_names[] = {"binary", "text", "view", "profile", "catalogue"};

static void free_entry(void *item) {
    BkLedgerEntry *entry = item;
    g_free(entry->name);
    g_free(entry->node);
    g_free(entry->kind);
    g_free(entry);
}

BkLedger *bk_ledger_new(void) {
    BkLedger *ledger = g_new(BkLedger, 1);
    *ledger = (BkLedger){g_ptr_array_new_with_free_func(free_entry),
                         g_hash_table_new(g_str_hash, g_str_equal)};
    return ledger;
}

void bk_ledger_free(BkLedger *ledger) {
    if (!ledger)
        return;
    g_hash_table_unref(ledger->by_name);
    g_ptr_array_unref(ledger->entries);
    g_free(ledger);
}

void bk_ledger_add(BkLedger *ledger, const BkLedgerEntry *entry) {
    BkLedgerEntry *copy = g_memdup2(entry, sizeof *entry);
    copy->name = g_strdup(entry->name);
    copy->node = g_strdup(entry->node ? entry->node : "");
    copy->kind = g_strdup(entry->kind ? entry->kind : "");
    g_ptr_array_add(ledger->entries, copy);
    g_hash_table_insert(ledger->by_name, copy->name, copy);
}

BkLedgerEntry *bk_ledger_find(const BkLedger *ledger, const char *name) {
    return g_hash_table_lookup(ledger->by_name, name);
}

static bool parse_hash(const char *text, BkHash *hash) {
    g_strlcpy(hash->hex, strcmp(text, "-") == 0 ? "" : text, sizeof hash->hex);
    return strspn(hash->hex, "0123456789abcdef") == strlen(hash->hex);
}

static bool parse_line(BkLedger *ledger, const char *line) {
    g_auto(GStrv) fields = g_strsplit(line, "\t", -1);
    if (g_strv_length(fields) != COLUMN_COUNT || !bk_name_is_contained(fields[NAME]))
        return false;
    BkLedgerEntry entry = {.name = fields[NAME], .node = fields[NODE], .kind = fields[KIND]};
    while (entry.role < G_N_ELEMENTS(role_names) &&
           strcmp(role_names[entry.role], fields[ROLE]) != 0)
        entry.role++;
    if (entry.role == G_N_ELEMENTS(role_names) || !parse_hash(fields[HASH], &entry.hash) ||
        !parse_hash(fields[SHAPE], &entry.shape) || !parse_hash(fields[OFFERED], &entry.offered))
        return false;
    bk_ledger_add(ledger, &entry);
    return true;
}

BkLedger *bk_ledger_read(const char *path, BkDiag *diag) {
    g_autofree char *text = bk_text_read(path, NULL, diag);
    if (!text)
        return NULL;
    g_autofree char **lines = bk_split_lines(text);
    BkLedger *ledger = bk_ledger_new();
    for (uint32_t i = 0; ledger && lines[i]; i++) {
        if (!*lines[i] || parse_line(ledger, lines[i]))
            continue;
        bk_error(diag, bk_at_line(path, i + 1),
                 "this line is damaged; restore the file from git, or delete it and unpack again, "
                 "which keeps every edited file");
        g_clear_pointer(&ledger, bk_ledger_free);
    }
    return ledger;
}

static int compare_entries(const void *a, const void *b) {
    return strcmp((*(BkLedgerEntry *const *)a)->name, (*(BkLedgerEntry *const *)b)->name);
}

static const char *hash_field(const BkHash *hash) {
    return *hash->hex ? hash->hex : "-";
}

BkData *bk_ledger_write(BkLedger *ledger) {
    g_ptr_array_sort(ledger->entries, compare_entries);
    GString *out = g_string_new(NULL);
    for (guint i = 0; i < ledger->entries->len; i++) {
        const BkLedgerEntry *entry = ledger->entries->pdata[i];
        g_string_append_printf(out, "%s\t%s\t%s\t%s\t%s\t%s\t%s\n", entry->name, entry->node,
                               entry->kind, role_names[entry->role], hash_field(&entry->hash),
                               hash_field(&entry->shape), hash_field(&entry->offered));
    }
    return bk_data_take_string(out);
}

BkHash bk_ledger_hash(BkData *contents, BkFileRole role) {
    g_autofree char *text =
        bk_role_is_text(role) ? bk_text_decode(bk_data_span(contents), NULL, NULL, NULL) : NULL;
    return text ? bk_span_hash(bk_span_of_text(text)) : bk_data_hash(contents);
}

char *bk_ledger_copy_name(BkHash hash) {
    return g_strconcat(BK_STATE_FOLDER "/base/", hash.hex, NULL);
}
