#include "project/profile.h"

#include "base/resources.h"
#include "base/suggest.h"
#include "files/disk.h"
#include "files/names.h"
#include "files/text.h"
#include "project/ledger.h"

#define BUNDLED_FOLDER "profiles/"
#define EXTENSION ".yaml"

enum { MAX_INCLUDE_DEPTH = 16, MAX_INCLUDES = 256, MAX_PROFILE_SIZE = 16 << 20 };

typedef struct Loader {
    const BkProfileSource *source;
    BkProfile *profile;
    uint32_t includes;
    BkDiag *diag;
} Loader;

void bk_profile_free(BkProfile *profile) {
    if (!profile)
        return;
    g_hash_table_unref(profile->files);
    bk_arena_free(profile->arena);
    g_free(profile);
}

char **bk_profile_bundled_names(void) {
    GPtrArray *names = g_ptr_array_new();
    for (const BkResource *resource = bk_resources; resource->name; resource++) {
        if (!g_pattern_match_simple(BUNDLED_FOLDER "*" EXTENSION, resource->name))
            continue;
        const char *name = resource->name + strlen(BUNDLED_FOLDER);
        /* Those in subfolders are only for including. */
        if (!strchr(name, '/'))
            g_ptr_array_add(names, g_strndup(name, strlen(name) - strlen(EXTENSION)));
    }
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, FALSE);
}

/* Owned: the name to show in messages. */
static char *shown_name(const BkProfileSource *source, const char *name) {
    bool elsewhere = source->folder && strcmp(source->folder, ".") != 0;
    return elsewhere ? g_build_filename(source->folder, name, NULL) : g_strdup(name);
}

static BkData *fetch(Loader *loader, const char *name, BkPlace asked) {
    const BkProfileSource *source = loader->source;
    BkData *data = source->in_memory ? g_hash_table_lookup(source->in_memory, name) : NULL;
    g_autofree char *path = shown_name(source, name);
    g_autofree char *bundled_name = g_strconcat(BUNDLED_FOLDER, name, NULL);
    const BkResource *bundled = bk_resource_find(bundled_name);
    if (data)
        bk_data_ref(data);
    else if (source->folder && bk_path_exists(path))
        data = bk_disk_read(path, loader->diag);
    else if (bundled)
        data = bk_data_copy(bundled->bytes);
    else
        bk_error(loader->diag, asked,
                 "cannot find %s, neither as a file nor among the bundled ones%s", path,
                 strchr(name, '\\') ? "; write / between folders" : "");
    if (!data)
        return NULL;
    g_hash_table_insert(loader->profile->files, g_strdup(name), data);
    if (bk_data_size(data) <= MAX_PROFILE_SIZE)
        return data;
    bk_error(loader->diag, bk_at(path), "a profile's file may have 16 MiB at most");
    return NULL;
}

static const BkYaml *read_yaml(Loader *loader, const char *name, BkPlace asked, uint32_t depth);

static const BkYaml *read_include(Loader *loader, const BkYaml *entry, uint32_t depth) {
    const char *given = bk_yaml_text(entry, NULL, "");
    if (!bk_name_is_contained(given)) {
        bk_error(loader->diag, entry->place,
                 "'include' wants a bundled profile or a file in this profile's folder, found '%s'",
                 given);
        return NULL;
    }
    if (depth >= MAX_INCLUDE_DEPTH || ++loader->includes > MAX_INCLUDES) {
        bk_error(loader->diag, entry->place, "'%s' includes itself, or includes nest over %d deep",
                 given, MAX_INCLUDE_DEPTH);
        return NULL;
    }
    bool has_extension = g_str_has_suffix(given, EXTENSION) || g_str_has_suffix(given, ".yml");
    g_autofree char *name = g_strconcat(given, has_extension ? "" : EXTENSION, NULL);
    return read_yaml(loader, name, entry->place, depth + 1);
}

static const BkYaml *read_yaml(Loader *loader, const char *name, BkPlace asked, uint32_t depth) {
    BkData *data = fetch(loader, name, asked);
    g_autofree char *shown = shown_name(loader->source, name);
    g_autofree char *text =
        data ? bk_text_decode(bk_data_span(data), NULL, shown, loader->diag) : NULL;
    BkArena *arena = loader->profile->arena;
    const BkYaml *own = text ? bk_yaml_parse(arena, text, shown, loader->diag) : NULL;
    const BkYaml *includes = bk_yaml_get(own, "include"), *beneath = NULL;
    for (size_t i = 0; i < bk_yaml_length(includes); i++) {
        const BkYaml *included = read_include(loader, bk_yaml_item(includes, i), depth);
        if (!included)
            return NULL;
        beneath = bk_yaml_overlay(arena, beneath, included);
    }
    return bk_yaml_overlay(arena, beneath, own);
}

BkProfile *bk_profile_read(const BkProfileSource *source, const char *name, BkDiag *diag) {
    g_autoptr(BkProfile) profile = g_new0(BkProfile, 1);
    profile->arena = bk_arena_new();
    profile->files = bk_data_table_new();
    profile->main_name = bk_arena_copy(profile->arena, name);
    profile->root = read_yaml(&(Loader){source, profile, 0, diag}, name, bk_at(NULL), 0);
    return profile->root ? g_steal_pointer(&profile) : NULL;
}

BkProfile *bk_profile_load(const BkProfileSource *source, const char *name, BkDiag *diag) {
    g_autoptr(BkProfile) profile = bk_profile_read(source, name, diag);
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    bool ok = profile && bk_profile_check(profile->root, named, diag);
    Loader loader = {source, profile, 0, diag};
    for (guint i = 0; i < named->len; i++) {
        const BkYaml *value = named->pdata[i];
        ok &= g_hash_table_contains(profile->files, value->text) ||
              fetch(&loader, value->text, value->place);
    }
    return ok ? g_steal_pointer(&profile) : NULL;
}

BkProfile *bk_profile_open(const char *name_or_path, BkDiag *diag) {
    g_auto(GStrv) bundled = bk_profile_bundled_names();
    if (g_strv_contains((const char *const *)bundled, name_or_path)) {
        g_autofree char *name = g_strconcat(name_or_path, EXTENSION, NULL);
        return bk_profile_load(&(BkProfileSource){}, name, diag);
    }
    if (!bk_path_exists(name_or_path)) {
        g_autofree char *advice = bk_suggest(name_or_path, (const char *const *)bundled);
        bk_error(diag, bk_at(name_or_path), "there is no such file or bundled profile; %s", advice);
        return NULL;
    }
    g_autofree char *folder = g_path_get_dirname(name_or_path);
    g_autofree char *name = g_path_get_basename(name_or_path);
    return bk_profile_load(&(BkProfileSource){.folder = folder}, name, diag);
}

static void flatten(const BkProfile *profile, const BkYaml *value, GString *out) {
    g_string_append_printf(out, "%s=%s{", value->key ? value->key : "",
                           value->text ? value->text : "");
    BkData *file = value->text ? g_hash_table_lookup(profile->files, value->text) : NULL;
    if (file)
        g_string_append(out, bk_ledger_hash(file, BK_FILE_PROFILE).hex);
    for (size_t i = 0; i < value->count; i++)
        flatten(profile, value->items[i], out);
    g_string_append_c(out, '}');
}

BkHash bk_profile_hash(const BkProfile *profile) {
    g_autoptr(GString) text = g_string_new(NULL);
    flatten(profile, profile->root, text);
    return bk_span_hash(bk_span_of_text(text->str));
}
