#include "project/refresh.h"

#include "base/diff.h"
#include "files/names.h"
#include "files/text.h"
#include "project/catalogue.h"

typedef struct Update {
    BkRefresh *refresh;
    const BkNode *node;
    const BkLedgerEntry *old; /* may be NULL */
    BkLedgerEntry entry;      /* what the new ledger will say */
    const char *path;
    char *fresh_name;
    BkData *fresh;
    BkDiag *diag;
} Update;

BkRefresh *bk_refresh_new(BkProject *project) {
    BkRefresh *refresh = g_new0(BkRefresh, 1);
    refresh->project = project;
    refresh->stage = bk_stage_new(project->folder);
    refresh->ledger = bk_ledger_new();
    refresh->copies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    refresh->folded_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_mutex_init(&refresh->lock);
    return refresh;
}

void bk_refresh_free(BkRefresh *refresh) {
    if (!refresh)
        return;
    bk_stage_free(refresh->stage);
    bk_ledger_free(refresh->ledger);
    g_hash_table_unref(refresh->copies);
    g_hash_table_unref(refresh->folded_names);
    g_mutex_clear(&refresh->lock);
    g_free(refresh);
}

/* Takes `key`. True if it is new. */
static bool add_key(BkRefresh *refresh, GHashTable *set, char *key) {
    g_mutex_lock(&refresh->lock);
    bool is_new = g_hash_table_add(set, key);
    g_mutex_unlock(&refresh->lock);
    return is_new;
}

static void count(BkRefresh *refresh, size_t *counter) {
    g_mutex_lock(&refresh->lock);
    ++*counter;
    g_mutex_unlock(&refresh->lock);
}

char *bk_project_read_base(BkProject *project, BkHash hash) {
    g_autofree char *name = bk_ledger_copy_name(hash);
    char *text = bk_text_read(bk_project_path(project, name), NULL, NULL);
    if (text && !bk_hash_equal(bk_span_hash(bk_span_of_text(text)), hash))
        g_clear_pointer(&text, g_free);
    return text;
}

static bool keep_copy(const Update *update) {
    BkRefresh *refresh = update->refresh;
    g_autofree char *name = bk_ledger_copy_name(update->entry.hash);
    return !bk_role_is_text(update->entry.role) ||
           !add_key(refresh, refresh->copies, g_strdup(update->entry.hash.hex)) ||
           bk_path_exists(bk_project_path(refresh->project, name)) ||
           bk_stage_put(refresh->stage, name, update->fresh, BK_REPRODUCIBLE, update->diag);
}

/* Takes `data`. */
static BkData *write_file(const Update *update, BkData *data, BkDurability durability,
                          size_t *counter) {
    count(update->refresh, counter);
    if (!bk_stage_put(update->refresh->stage, update->entry.name, data, durability, update->diag))
        g_clear_pointer(&data, bk_data_unref);
    return data;
}

static bool offer_fresh(Update *update, BkHash base) {
    BkRefresh *refresh = update->refresh;
    count(refresh, &refresh->summary.conflicts);
    update->entry.offered = update->entry.hash;
    update->entry.hash = base;
    update->entry.shape = update->old ? update->old->shape : (BkHash){""};
    bk_warn(update->diag, bk_at(update->path),
            "your edits conflict with what bunkai now generates, so the file is left alone; take "
            "what you need from %s" BK_FRESH_SUFFIX ", then delete that",
            update->path);
    return bk_stage_put(refresh->stage, update->fresh_name, update->fresh, BK_REPRODUCIBLE,
                        update->diag);
}

static char *merge_text(const Update *update, BkHash base_hash, BkData *mine, bool *failed) {
    bool is_profile = update->entry.role == BK_FILE_PROFILE;
    g_autofree char *base = bk_project_read_base(update->refresh->project, base_hash);
    g_autofree char *fresh = bk_text_decode(bk_data_span(update->fresh), NULL, NULL, NULL);
    g_autofree char *text =
        bk_text_decode(bk_data_span(mine), NULL, update->path, is_profile ? NULL : update->diag);
    BkRevision revision = {update->entry.node, update->path, base, text};
    *failed = !text && !is_profile;
    if (!text || !fresh)
        return NULL;
    if (update->entry.role == BK_FILE_CATALOGUE) {
        char *merged = bk_catalogue_merge(&revision, fresh, update->diag);
        *failed = !merged;
        return merged;
    }
    if (!base)
        return NULL;
    if (update->node && update->node->kind->merge)
        return update->node->kind->merge(&revision, fresh);
    return bk_merge_lines(base, text, fresh);
}

static BkData *reconcile(Update *update, BkData *mine) {
    BkRefresh *refresh = update->refresh;
    const BkLedgerEntry *old = update->old;
    BkHash base = old ? old->hash : (BkHash){""};
    /* Deleting the fresh file says that the conflict with it is settled. */
    if (old && *old->offered.hex &&
        !bk_path_exists(bk_project_path(refresh->project, update->fresh_name)))
        base = old->offered;
    bool is_text = bk_role_is_text(update->entry.role);
    /* Another zlib may pack the same picture differently. */
    bool same_meaning = !is_text && old && bk_hash_equal(old->shape, update->entry.shape);
    if (bk_hash_equal(base, update->entry.hash) || same_meaning) {
        count(refresh, &refresh->summary.kept);
        return bk_data_ref(mine);
    }
    bool failed = false;
    char *merged = is_text ? merge_text(update, base, mine, &failed) : NULL;
    if (merged)
        return write_file(update, bk_data_take(merged, strlen(merged)), BK_PRECIOUS,
                          &refresh->summary.merged);
    return !failed && offer_fresh(update, base) ? bk_data_ref(mine) : NULL;
}

static BkData *update_file(Update *update) {
    size_t *written = &update->refresh->summary.written;
    if (!bk_path_exists(update->path) || g_file_test(update->path, G_FILE_TEST_IS_DIR))
        return write_file(update, bk_data_ref(update->fresh), BK_REPRODUCIBLE, written);
    g_autoptr(BkData) mine = bk_disk_read(update->path, update->diag);
    if (!mine)
        return NULL;
    BkHash hash = bk_ledger_hash(mine, update->entry.role);
    if (bk_hash_equal(hash, update->entry.hash))
        return bk_data_ref(update->fresh);
    if (update->old && bk_hash_equal(hash, update->old->hash))
        return write_file(update, bk_data_ref(update->fresh), BK_REPRODUCIBLE, written);
    return reconcile(update, mine);
}

/* A fresh file that is no longer needed goes, unless the user has worked in it. */
static void withdraw_offer(const Update *update) {
    if (!update->old || !*update->old->offered.hex || *update->entry.offered.hex)
        return;
    g_autoptr(BkData) offer =
        bk_disk_read(bk_project_path(update->refresh->project, update->fresh_name), NULL);
    if (offer && bk_hash_equal(bk_ledger_hash(offer, update->entry.role), update->old->offered))
        bk_stage_remove(update->refresh->stage, update->fresh_name);
}

BkData *bk_refresh_file(BkRefresh *refresh, const BkNode *node, const char *name, BkFileRole role,
                        BkData *fresh, BkDiag *diag) {
    BkProject *project = refresh->project;
    g_autofree char *fresh_name = g_strconcat(name, BK_FRESH_SUFFIX, NULL);
    Update update = {refresh,
                     node,
                     bk_ledger_find(project->ledger, name),
                     {.name = (char *)name, .role = role, .shape = project->shape},
                     bk_project_path(project, name),
                     fresh_name,
                     fresh,
                     diag};
    update.entry.node = node ? node->path : NULL;
    update.entry.kind = node ? (char *)node->kind->name : NULL;
    update.entry.hash = role == BK_FILE_PROFILE ? bk_ledger_hash(fresh, role) : bk_data_hash(fresh);
    if (!add_key(refresh, refresh->folded_names, bk_name_fold(name))) {
        bk_error(diag, bk_at(update.path),
                 "two nodes would write this; give one of them another "
                 "name or kind in the profile");
        return NULL;
    }
    BkData *result = keep_copy(&update) ? update_file(&update) : NULL;
    withdraw_offer(&update);
    g_mutex_lock(&refresh->lock);
    bk_ledger_add(refresh->ledger, &update.entry);
    g_mutex_unlock(&refresh->lock);
    return result;
}

bool bk_refresh_plain(BkRefresh *refresh, const char *name, BkData *data, BkDiag *diag) {
    g_autoptr(BkData) owned = data;
    g_autoptr(BkData) present = bk_disk_read(bk_project_path(refresh->project, name), NULL);
    return (present && bk_data_equal(present, owned)) ||
           bk_stage_put(refresh->stage, name, owned, BK_PRECIOUS, diag);
}

static void retire(BkRefresh *refresh, const BkLedgerEntry *old, BkDiag *diag) {
    const char *path = bk_project_path(refresh->project, old->name);
    g_autoptr(BkData) present = bk_disk_read(path, NULL);
    if (!bk_path_exists(path))
        return;
    if (old->role != BK_FILE_PROFILE && present &&
        bk_hash_equal(bk_ledger_hash(present, old->role), old->hash)) {
        bk_stage_remove(refresh->stage, old->name);
        return;
    }
    bk_ledger_add(refresh->ledger, old);
    if (old->role != BK_FILE_PROFILE)
        bk_warn(diag, bk_at(path),
                "this was edited, but is no longer generated; builds stop until you carry the "
                "edit over to the new files and delete this one");
}

static void remove_unused_copies(BkRefresh *refresh) {
    g_hash_table_remove_all(refresh->copies);
    for (guint i = 0; i < refresh->ledger->entries->len; i++) {
        const BkLedgerEntry *entry = refresh->ledger->entries->pdata[i];
        g_hash_table_add(refresh->copies, g_strdup(entry->hash.hex));
        g_hash_table_add(refresh->copies, g_strdup(entry->offered.hex));
    }
    for (guint i = 0; i < refresh->project->ledger->entries->len; i++) {
        const BkLedgerEntry *old = refresh->project->ledger->entries->pdata[i];
        const BkHash hashes[] = {old->hash, old->offered};
        for (size_t j = 0; j < G_N_ELEMENTS(hashes) && bk_role_is_text(old->role); j++) {
            g_autofree char *name = bk_ledger_copy_name(hashes[j]);
            if (*hashes[j].hex && !g_hash_table_contains(refresh->copies, hashes[j].hex))
                bk_stage_remove(refresh->stage, name);
        }
    }
}

bool bk_refresh_commit(BkRefresh *refresh, BkDiag *diag) {
    BkProject *project = refresh->project;
    for (guint i = 0; i < project->ledger->entries->len; i++) {
        const BkLedgerEntry *old = project->ledger->entries->pdata[i];
        if (!bk_ledger_find(refresh->ledger, old->name))
            retire(refresh, old, diag);
    }
    /* The ledger goes last: until then, whatever was replaced merely looks edited. */
    if (!bk_refresh_plain(refresh, BK_SETTINGS_FILE, bk_settings_write(project->settings), diag) ||
        !bk_refresh_plain(refresh, BK_LEDGER_FILE, bk_ledger_write(refresh->ledger), diag) ||
        !bk_stage_commit(refresh->stage, diag))
        return false;
    remove_unused_copies(refresh);
    return bk_stage_commit(refresh->stage, diag);
}
