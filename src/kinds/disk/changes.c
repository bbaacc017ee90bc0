/* Files to add to a disk, and to remove from it. */
#include "files/names.h"
#include "kinds/disk/disk.h"

static void clear_change(void *item) {
    BkDiskChange *change = item;
    g_free(change->path);
    bk_data_unref(change->contents);
}

BkDiskModel *bk_disk_model_new(BkDisk *disk) {
    BkDiskModel *model = g_new(BkDiskModel, 1);
    *model = (BkDiskModel){disk, false, g_array_new(FALSE, FALSE, sizeof(BkDiskChange)),
                           g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                           g_malloc0(disk->files->len)};
    g_array_set_clear_func(model->changes, clear_change);
    return model;
}

void bk_disk_model_free(void *item) {
    BkDiskModel *model = item;
    if (model->is_original)
        bk_disk_free(model->disk);
    g_array_unref(model->changes);
    g_hash_table_unref(model->added);
    g_free(model->removed);
    g_free(model);
}

static bool exists(const BkDiskModel *model, const char *path) {
    g_autofree char *folded = bk_name_fold(path);
    int64_t index = bk_disk_find(model->disk, path);
    return g_hash_table_contains(model->added, folded) ||
           (index >= 0 && (g_str_has_suffix(path, "/") || !model->removed[index]));
}

static const char *find_prefix(const BkDisk *disk, const char *path) {
    for (guint i = 0; i < disk->volumes->len; i++) {
        const char *prefix = bk_disk_volume(disk, i)->prefix;
        if (g_ascii_strncasecmp(path, prefix, strlen(prefix)) == 0)
            return prefix;
    }
    return NULL;
}

/* Appends one name as the disk will have it. Returns NULL, or what is wrong. */
static const char *extend_path(BkDiskModel *model, GString *path, const char *name, bool is_last) {
    uint8_t stored[BK_FAT_NAME_SIZE];
    const char *fault = bk_fat_name_encode(name, stored);
    if (fault)
        return fault;
    g_autofree char *read_back = bk_fat_name_decode(stored);
    if (exists(model, g_string_append(path, read_back)->str))
        return is_last ? "the disk has that file already; replace it, or remove it first"
                       : "a file is where its folder would be";
    g_autofree char *folder = g_strconcat(path->str, "/", NULL);
    if (is_last && exists(model, folder))
        return "the disk has a folder of that name";
    if (!is_last)
        g_string_append_c(path, '/');
    g_hash_table_add(model->added, bk_name_fold(path->str));
    return NULL;
}

bool bk_disk_model_add(BkDiskModel *model, const char *path, BkData *contents, BkPlace place,
                       BkDiag *diag) {
    g_autoptr(BkData) owned = contents;
    g_autofree char *valid = g_utf8_make_valid(path, -1);
    g_autofree char *composed =
        g_strdelimit(g_utf8_normalize(valid, -1, G_NORMALIZE_NFC), "\\", '/');
    const char *prefix = find_prefix(model->disk, composed);
    if (!prefix)
        return bk_error(diag, place,
                        "this disk has several partitions; start %s with one, as in %s", valid,
                        bk_disk_volume(model->disk, 0)->prefix);
    g_auto(GStrv) names = g_strsplit(composed + strlen(prefix), "/", -1);
    g_autoptr(GString) stored = g_string_new(prefix);
    const char *fault = !*names                                   ? "it has no name"
                        : g_strv_length(names) > BK_FAT_MAX_DEPTH ? "it lies too deep"
                                                                  : NULL;
    for (char **name = names; *name && !fault; name++)
        fault = extend_path(model, stored, *name, !name[1]);
    if (fault)
        return bk_error(diag, place, "cannot add %s: %s", valid, fault);
    if (!owned)
        return false;
    BkDiskChange change = {-1, g_strdup(stored->str), g_steal_pointer(&owned), place};
    g_array_append_val(model->changes, change);
    return true;
}

static void remove_file(BkDiskModel *model, size_t index, BkPlace place) {
    BkDiskChange change = {(int64_t)index, .place = place};
    if (!model->removed[index])
        g_array_append_val(model->changes, change);
    model->removed[index] = true;
}

bool bk_disk_model_remove(BkDiskModel *model, const char *pattern, BkPlace place, BkDiag *diag) {
    const BkDisk *disk = model->disk;
    g_autofree char *wanted = bk_name_fold(pattern);
    int64_t index = bk_disk_find_file(disk, pattern);
    bool found = index >= 0;
    if (found)
        remove_file(model, (size_t)index, place);
    for (guint i = 0; strpbrk(wanted, "*?") && i < disk->files->len; i++) {
        g_autofree char *path = bk_name_fold(bk_disk_item(disk->files, i)->path);
        if (!g_pattern_match_simple(wanted, path))
            continue;
        found = true;
        remove_file(model, i, place);
    }
    return found || bk_error(diag, place,
                             "the disk has no file %s; give its whole path, as 'bunkai archive "
                             "list' shows it",
                             pattern);
}
