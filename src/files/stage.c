#include "files/stage.h"

#include "files/disk.h"
#include "files/names.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>

#ifndef O_BINARY
#define O_BINARY 0
#endif

typedef struct Pending {
    char *target, *staged;
    bool blocked; /* a file is where a folder must go, or the reverse, until removals are done */
} Pending;

struct BkStage {
    char *folder;
    GMutex lock;          /* guards the rest */
    GArray *pending;      /* Pending */
    GPtrArray *removals;  /* names */
    GPtrArray *created;   /* folders that we made, parents first */
    GHashTable *prepared; /* folders known to exist inside `folder` */
};

static void clear_pending(void *item) {
    Pending *pending = item;
    if (pending->staged)
        g_unlink(pending->staged);
    g_free(pending->staged);
    g_free(pending->target);
}

BkStage *bk_stage_new(const char *folder) {
    BkStage *stage = g_new0(BkStage, 1);
    stage->folder = g_strdup(folder);
    g_mutex_init(&stage->lock);
    stage->pending = g_array_new(FALSE, FALSE, sizeof(Pending));
    g_array_set_clear_func(stage->pending, clear_pending);
    stage->removals = g_ptr_array_new_with_free_func(g_free);
    stage->created = g_ptr_array_new_with_free_func(g_free);
    stage->prepared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return stage;
}

void bk_stage_free(BkStage *stage) {
    if (!stage)
        return;
    g_array_unref(stage->pending);
    for (guint i = stage->created->len; i-- > 0;)
        g_rmdir(stage->created->pdata[i]);

    g_ptr_array_unref(stage->removals);
    g_ptr_array_unref(stage->created);
    g_hash_table_unref(stage->prepared);
    g_mutex_clear(&stage->lock);
    g_free(stage->folder);
    g_free(stage);
}

static bool make_folders(BkStage *stage, const char *folder, BkDiag *diag) {
    if (g_file_test(folder, G_FILE_TEST_IS_DIR))
        return true;
    g_autofree char *parent = g_path_get_dirname(folder);
    if (strcmp(parent, folder) != 0 && !make_folders(stage, parent, diag))
        return false;
    if (g_mkdir(folder, 0777) == 0) {
        g_ptr_array_add(stage->created, g_strdup(folder));
        return true;
    }
    int cause = errno;
    return g_file_test(folder, G_FILE_TEST_IS_DIR) ||
           bk_error(diag, bk_at(folder), "cannot create this folder: %s",
                    cause == EEXIST ? "a file of that name is in the way; move it away"
                                    : g_strerror(cause));
}

static bool prepare_folder(BkStage *stage, const char *target, BkDiag *diag) {
    g_autofree char *parent = g_path_get_dirname(target);
    if (g_hash_table_contains(stage->prepared, parent))
        return true;
    if (!bk_path_within(parent, stage->folder))
        return bk_error(diag, bk_at(parent), "this link leads outside %s; remove it",
                        stage->folder);
    return make_folders(stage, parent, diag) &&
           g_hash_table_add(stage->prepared, g_steal_pointer(&parent));
}

/* Borrowed: the path to stage at. What is blocked waits at the top of the folder. */
static const char *enrol(BkStage *stage, const char *target, bool blocked, BkDiag *diag) {
    g_mutex_lock(&stage->lock);
    Pending pending = {.blocked = blocked};
    if (blocked || prepare_folder(stage, target, diag)) {
        pending.target = g_strdup(target);
        pending.staged =
            blocked ? g_strdup_printf("%s/%u" BK_STAGED_SUFFIX, stage->folder, stage->pending->len)
                    : g_strconcat(target, BK_STAGED_SUFFIX, NULL);
        g_array_append_val(stage->pending, pending);
    }
    g_mutex_unlock(&stage->lock);
    return pending.staged;
}

static bool write_chunk(void *file, BkSpan chunk) {
    return fwrite(chunk.data, 1, chunk.size, file) == chunk.size;
}

/* Returns 0 or an errno. */
static int write_new_file(const char *path, const BkData *data, bool synchronise) {
    g_unlink(path);
    int descriptor = g_open(path, O_WRONLY | O_CREAT | O_EXCL | O_BINARY, 0666);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!file)
        return errno;
    bool ok = bk_data_stream(data, write_chunk, file) && fflush(file) == 0 &&
              (!synchronise || g_fsync(fileno(file)) == 0);
    int cause = ok ? 0 : errno;
    return fclose(file) != 0 && ok ? errno : cause;
}

/* Windows has no errno for this. */
static bool lies_beneath_a_file(const BkStage *stage, const char *name) {
    for (const char *slash = name; (slash = strchr(slash + 1, '/'));) {
        g_autofree char *path =
            g_strdup_printf("%s/%.*s", stage->folder, (int)(slash - name), name);
        if (!g_file_test(path, G_FILE_TEST_IS_DIR))
            return g_file_test(path, G_FILE_TEST_EXISTS);
    }
    return false;
}

bool bk_stage_put(BkStage *stage, const char *name, const BkData *data, BkDurability durability,
                  BkDiag *diag) {
    if (!bk_name_is_contained(name))
        return bk_error(diag, bk_at(stage->folder), "the name '%s' leads outside this folder",
                        name);
    g_autofree char *target = g_build_filename(stage->folder, name, NULL);
    GStatBuf old;
    bool exists = g_stat(target, &old) == 0;
    bool blocked = exists ? S_ISDIR(old.st_mode) : lies_beneath_a_file(stage, name);
    bool replaces = exists && !blocked;
    if (replaces && !S_ISREG(old.st_mode))
        return bk_error(diag, bk_at(target), "wanted to write a file here, found a device or pipe");
    const char *staged = enrol(stage, target, blocked, diag);
    if (!staged)
        return false;
    int cause = write_new_file(staged, data, replaces && durability == BK_PRECIOUS);
    if (cause)
        return bk_error(diag, bk_at(target), "cannot write this: %s; nothing was replaced",
                        g_strerror(cause));
    if (replaces)
        g_chmod(staged, (int)(old.st_mode & 0777));
    return true;
}

void bk_stage_remove(BkStage *stage, const char *name) {
    g_mutex_lock(&stage->lock);
    if (bk_name_is_contained(name))
        g_ptr_array_add(stage->removals, g_strdup(name));
    g_mutex_unlock(&stage->lock);
}

static void remove_with_folders(const BkStage *stage, char *name) {
    g_autofree char *path = g_build_filename(stage->folder, name, NULL);
    if (!bk_path_within(path, stage->folder))
        return;
    g_unlink(path);
    for (char *slash; (slash = strrchr(name, '/'));) {
        *slash = '\0';
        g_autofree char *folder = g_build_filename(stage->folder, name, NULL);
        if (g_rmdir(folder) != 0)
            break;
    }
}

static bool unblock(BkStage *stage, const Pending *pending, BkDiag *diag) {
    if (g_file_test(pending->target, G_FILE_TEST_IS_DIR))
        return bk_error(diag, bk_at(pending->target),
                        "wanted to write a file here, found a folder; move it away");
    return prepare_folder(stage, pending->target, diag);
}

bool bk_stage_commit(BkStage *stage, BkDiag *diag) {
    for (guint i = 0; i < stage->removals->len; i++)
        remove_with_folders(stage, stage->removals->pdata[i]);
    for (guint i = 0; i < stage->pending->len; i++) {
        const Pending *pending = &g_array_index(stage->pending, Pending, i);
        if (pending->blocked && !unblock(stage, pending, diag))
            return false;
    }
    for (guint i = 0; i < stage->pending->len; i++) {
        Pending *pending = &g_array_index(stage->pending, Pending, i);
        if (g_rename(pending->staged, pending->target) != 0)
            return bk_error(diag, bk_at(pending->target),
                            "cannot replace this: %s; close whatever has it open and run again",
                            g_strerror(errno));
        g_clear_pointer(&pending->staged, g_free);
    }
    g_array_set_size(stage->pending, 0);
    g_ptr_array_set_size(stage->removals, 0);
    g_ptr_array_set_size(stage->created, 0);
    return true;
}

bool bk_check_output(const char *path, const char *const *inputs, BkDiag *diag) {
    for (; inputs && *inputs; inputs++)
        if (bk_path_within(path, *inputs))
            return bk_error(diag, bk_at(path),
                            "writing here would change the input %s; choose another output",
                            *inputs);
    return true;
}

bool bk_write_file(const char *path, const BkData *data, const char *const *inputs, BkDiag *diag) {
    if (!bk_check_output(path, inputs, diag))
        return false;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autoptr(BkStage) stage = bk_stage_new(folder);
    return bk_stage_put(stage, name, data, BK_REPRODUCIBLE, diag) && bk_stage_commit(stage, diag);
}
