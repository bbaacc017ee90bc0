#include "files/game.h"

#include "files/bundle.h"
#include "files/disk.h"
#include "files/names.h"

#include <glib/gstdio.h>

enum { MAX_FOLDER_DEPTH = 32 };

static void free_file(void *item) {
    BkGameFile *file = item;
    g_free(file->stored_name);
    g_free(file->name);
    g_free(file->path);
    bk_data_unref(file->data);
    g_free(file);
}

void bk_game_free(BkGame *game) {
    if (!game)
        return;
    g_ptr_array_unref(game->files);
    g_free(game->path);
    g_free(game->parent_path);
    g_free(game);
}

BkGameFile *bk_game_add(BkGame *game, const char *stored_name, BkData *data) {
    BkGameFile *file = g_new0(BkGameFile, 1);
    file->stored_name = g_strdup(stored_name);
    file->name = bk_name_to_utf8(stored_name);
    file->data = data;
    file->size = data ? bk_data_size(data) : 0;
    g_ptr_array_add(game->files, file);
    return file;
}

BkData *bk_game_file_data(BkGameFile *file, BkDiag *diag) {
    if (!file->data)
        file->data = bk_disk_read(file->path, diag);
    return file->data;
}

static bool add_folder(BkGame *game, const char *folder, const char *prefix, uint32_t depth,
                       BkDiag *diag) {
    if (depth > MAX_FOLDER_DEPTH)
        return bk_error(diag, bk_at(folder), "folders nest more than %d deep; is a link circular?",
                        MAX_FOLDER_DEPTH);
    g_autoptr(GError) error = NULL;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, &error);
    if (!listing)
        return bk_error(diag, bk_at(folder), "%s", error->message);
    for (const char *entry; (entry = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, entry, NULL);
        g_autofree char *name = depth ? g_strconcat(prefix, "/", entry, NULL) : g_strdup(entry);
        GStatBuf status;
        if (bk_is_desktop_litter(entry) || g_stat(path, &status) != 0)
            continue;
        if (S_ISDIR(status.st_mode) && !add_folder(game, path, name, depth + 1, diag))
            return false;
        if (!S_ISREG(status.st_mode))
            continue;
        BkGameFile *file = bk_game_add(game, name, NULL);
        file->path = g_steal_pointer(&path);
        file->size = (size_t)status.st_size;
        if (game->files->len > BK_MAX_GAME_FILES)
            return bk_error(diag, bk_at(game->path),
                            "a game may have %d files at most; name the game's own folder",
                            BK_MAX_GAME_FILES);
    }
    return true;
}

static bool add_file(BkGame *game, BkDiag *diag) {
    g_autoptr(BkData) data = bk_disk_read(game->path, diag);
    if (!data)
        return false;
    if (bk_is_bundle(bk_data_span(data)))
        return bk_bundle_read(game, data, diag);
    g_autofree char *name = g_path_get_basename(game->path);
    bk_game_add(game, name, g_steal_pointer(&data))->path = g_strdup(game->path);
    return true;
}

int bk_game_compare_files(const void *a, const void *b) {
    return strcmp((*(BkGameFile *const *)a)->name, (*(BkGameFile *const *)b)->name);
}

static bool drop_repeats(BkGame *game, BkDiag *diag) {
    for (guint i = game->files->len - 1; i > 0; i--) {
        BkGameFile *a = game->files->pdata[i - 1], *b = game->files->pdata[i];
        if (strcmp(a->name, b->name) != 0)
            continue;
        if (!bk_game_file_data(a, diag) || !bk_game_file_data(b, diag))
            return false;
        if (!bk_data_equal(a->data, b->data))
            return bk_error(diag, bk_at(game->path),
                            "two different files are both called %s; keep only one", a->name);
        g_ptr_array_remove_index(game->files, i);
    }
    return true;
}

BkGame *bk_game_new(const char *path) {
    BkGame *game = g_new0(BkGame, 1);
    game->path = g_strdup(path);
    game->files = g_ptr_array_new_with_free_func(free_file);
    return game;
}

BkGame *bk_game_open(const char *path, BkDiag *diag) {
    g_autoptr(BkGame) game = bk_game_new(path);
    bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    if (!(is_folder ? add_folder(game, path, "", 0, diag) : add_file(game, diag)))
        return NULL;
    if (game->files->len == 0) {
        bk_error(diag, bk_at(path), "wanted a game, found no files");
        return NULL;
    }
    g_ptr_array_sort(game->files, bk_game_compare_files);
    return drop_repeats(game, diag) ? g_steal_pointer(&game) : NULL;
}

/* Owned. Archives go first, since a folder of the same name may be a project or a build. */
static char *find_beside(const BkGame *game, const char *name) {
    static const char *const endings[] = {".zip", ".7z", ""};
    g_autofree char *own = g_canonicalize_filename(game->path, NULL);
    g_autofree char *folder = g_path_get_dirname(own);
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        g_autofree char *wanted = g_strconcat(name, endings[i], NULL);
        g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
        for (const char *entry; listing && (entry = g_dir_read_name(listing));) {
            g_autofree char *path = g_build_filename(folder, entry, NULL);
            if (g_ascii_strcasecmp(entry, wanted) == 0 && strcmp(path, own) != 0)
                return g_steal_pointer(&path);
        }
    }
    return NULL;
}

BkGame *bk_game_open_beside(const BkGame *game, const char *name, BkDiag *diag) {
    g_autofree char *path = find_beside(game, name);
    BkGame *other = path ? bk_game_open(path, diag) : NULL;
    for (guint i = 0; other && i < other->files->len; i++) {
        BkGameFile *file = other->files->pdata[i];
        g_autofree char *own_name = file->name;
        file->name = g_strconcat("../", name, "/", own_name, NULL);
    }
    return other;
}

void bk_game_borrow(BkGame *game, BkGame *parent, BkGameFile *file) {
    guint index;
    if (g_ptr_array_find(parent->files, file, &index))
        g_ptr_array_add(game->files, g_ptr_array_steal_index(parent->files, index));
    if (!game->parent_path)
        game->parent_path = g_strdup(parent->path);
}
