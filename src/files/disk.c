#include "files/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>

#ifdef G_OS_UNIX
#include <sys/file.h>
#endif

enum { MAP_THRESHOLD = 1 << 20 };

BkData *bk_disk_read(const char *path, BkDiag *diag) {
    GStatBuf status;
    if (g_stat(path, &status) != 0) {
        bk_error(diag, bk_at(path), "cannot read this: %s", g_strerror(errno));
        return NULL;
    }
    if (!S_ISREG(status.st_mode)) {
        bk_error(diag, bk_at(path), "wanted a file, found %s",
                 S_ISDIR(status.st_mode) ? "a folder" : "a device or pipe");
        return NULL;
    }
    g_autoptr(GError) error = NULL;
    if (status.st_size >= MAP_THRESHOLD) {
        GMappedFile *mapping = g_mapped_file_new(path, FALSE, &error);
        if (mapping)
            return bk_data_take_mapping(mapping);
    } else {
        char *contents;
        gsize size;
        if (g_file_get_contents(path, &contents, &size, &error))
            return bk_data_take(contents, size);
    }
    bk_error(diag, bk_at(path), "%s", error->message);
    return NULL;
}

bool bk_path_exists(const char *path) {
    GStatBuf status;
    return g_lstat(path, &status) == 0;
}

char *bk_path_resolve(const char *path) {
#ifdef G_OS_UNIX
    char *real = realpath(path, NULL);
    if (real) {
        char *resolved = g_strdup(real);
        free(real);
        return resolved;
    }
    g_autofree char *trimmed = g_strdup(path);
    for (size_t end = strlen(trimmed); end > 1 && trimmed[end - 1] == '/'; end--)
        trimmed[end - 1] = '\0';
    g_autofree char *parent = g_path_get_dirname(trimmed);
    if (strcmp(parent, trimmed) != 0) {
        g_autofree char *folder = bk_path_resolve(parent);
        g_autofree char *name = g_path_get_basename(trimmed);
        return g_canonicalize_filename(name, folder);
    }
#endif
    return g_canonicalize_filename(path, NULL);
}

static char **components(const char *path) {
    g_autofree char *resolved = bk_path_resolve(path);
    size_t length = strlen(resolved);
    if (G_IS_DIR_SEPARATOR(resolved[length - 1]))
        resolved[length - 1] = '\0';
    return g_strsplit(resolved, G_DIR_SEPARATOR_S, -1);
}

static size_t shared_components(char *const *a, char *const *b) {
    size_t count = 0;
    while (a[count] && b[count] && strcmp(a[count], b[count]) == 0)
        count++;
    return count;
}

bool bk_path_within(const char *path, const char *folder) {
    g_auto(GStrv) inner = components(path);
    g_auto(GStrv) outer = components(folder);
    return outer[shared_components(inner, outer)] == NULL;
}

bool bk_paths_overlap(const char *a, const char *b) {
    return bk_path_within(a, b) || bk_path_within(b, a);
}

char *bk_path_relative(const char *path, const char *folder) {
    g_auto(GStrv) target = components(path);
    g_auto(GStrv) start = components(folder);
    size_t shared = shared_components(target, start);
    g_autofree char *rest = g_strjoinv("/", target + shared);
    GString *way = g_string_new(NULL);
    /* With nothing shared, as on another drive, the path stays absolute. */
    for (size_t i = shared; shared && start[i]; i++)
        g_string_append(way, "../");
    return g_string_free(g_string_append(way, *rest ? rest : "."), FALSE);
}

struct BkLock {
    int descriptor;
};

BkLock *bk_lock_folder(const char *folder) {
    BkLock *lock = g_new(BkLock, 1);
    lock->descriptor = g_open(folder, O_RDONLY, 0);
#ifdef G_OS_UNIX
    while (lock->descriptor >= 0 && flock(lock->descriptor, LOCK_EX) != 0 && errno == EINTR)
        continue;
#endif
    return lock;
}

void bk_lock_free(BkLock *lock) {
    if (lock && lock->descriptor >= 0)
        g_close(lock->descriptor, NULL);
    g_free(lock);
}
