#include "files/disk.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>

#ifdef G_OS_WIN32
#include <windows.h>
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

#ifdef G_OS_WIN32
/* Also settles the case of letters, and short names. */
static char *real_path(const char *path) {
    g_autofree wchar_t *wide = g_utf8_to_utf16(path, -1, NULL, NULL, NULL);
    HANDLE file = CreateFileW(wide, 0, 0, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return NULL;
    g_autofree wchar_t *final = g_new(wchar_t, UNICODE_STRING_MAX_CHARS + 1);
    DWORD length = GetFinalPathNameByHandleW(file, final, UNICODE_STRING_MAX_CHARS + 1, 0);
    CloseHandle(file);
    g_autofree char *real = length ? g_utf16_to_utf8(final, -1, NULL, NULL, NULL) : NULL;
    if (real && g_str_has_prefix(real, "\\\\?\\UNC\\"))
        return g_strconcat("\\", real + strlen("\\\\?\\UNC"), NULL);
    return real ? g_strdup(real + strlen("\\\\?\\")) : NULL;
}
#else
static char *real_path(const char *path) {
    return realpath(path, NULL);
}
#endif

char *bk_path_resolve(const char *path) {
    char *real = real_path(path);
    if (real)
        return real;
    g_autofree char *trimmed = g_strdup(path);
    for (size_t end = strlen(trimmed); end > 1 && G_IS_DIR_SEPARATOR(trimmed[end - 1]); end--)
        trimmed[end - 1] = '\0';
    g_autofree char *parent = g_path_get_dirname(trimmed);
    if (strcmp(parent, trimmed) == 0 || strcmp(parent, path) == 0)
        return g_canonicalize_filename(path, NULL);
    g_autofree char *folder = bk_path_resolve(parent);
    g_autofree char *name = g_path_get_basename(trimmed);
    return g_canonicalize_filename(name, folder);
}

/* The first is the root, without its last separator: "", a drive, or a server and its share. */
static char **components(const char *path) {
    g_autofree char *resolved = bk_path_resolve(path);
    const char *rest = g_path_skip_root(resolved);
    size_t root_length = (size_t)(rest - resolved) - (G_IS_DIR_SEPARATOR(rest[-1]) ? 1 : 0);
    g_autoptr(GStrvBuilder) parts = g_strv_builder_new();
    g_autofree char *root = g_strndup(resolved, root_length);
    g_auto(GStrv) names = g_strsplit(rest, G_DIR_SEPARATOR_S, -1);
    g_strv_builder_add(parts, root);
    g_strv_builder_addv(parts, (const char **)names);
    return g_strv_builder_end(parts);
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
