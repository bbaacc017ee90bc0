#include "project/catalogue.h"
#include "project/match.h"
#include "project/refresh.h"
#include "project/region.h"
#include "project/starter.h"

static const char git_ignore[] =
    "# Everything else belongs in git, the .bunkai folder too.\n"
    "/.bunkai/built\n*.bunkai-staged\n"
    "\n# files/ is made from the game. To publish a project without it, remove the # below;\n"
    "# git then leaves out your edits to those files as well.\n"
    "#/files/\n#/.bunkai/base/\n";

typedef struct Unpack {
    const BkUnpackOptions *options;
    BkProject *project;
    BkRefresh *refresh;
    bool is_new;
    GPtrArray *nodes;
    BkDiag *diag;
} Unpack;

static const char *keep(const Unpack *unpack, char *owned) {
    const char *kept = bk_arena_copy(unpack->project->settings->arena, owned);
    g_free(owned);
    return kept;
}

static BkProfile *open_and_remember(const Unpack *unpack, const char *name_or_path) {
    BkSettings *settings = unpack->project->settings;
    g_auto(GStrv) bundled = bk_profile_bundled_names();
    bool is_bundled = g_strv_contains((const char *const *)bundled, name_or_path);
    settings->bundled_profile = is_bundled ? keep(unpack, g_strdup(name_or_path)) : NULL;
    settings->profile_file =
        is_bundled ? NULL : keep(unpack, bk_path_relative(name_or_path, unpack->project->folder));
    return bk_profile_open(name_or_path, unpack->diag);
}

/* Leaves `profile` NULL if the project's own copy is all there is. */
static bool choose_profile(const Unpack *unpack, BkProfile **profile) {
    const BkUnpackOptions *options = unpack->options;
    BkProject *project = unpack->project;
    BkSettings *settings = project->settings;
    const char *source = options->profile;
    g_autofree char *recognised = NULL;
    if (!source && !options->program.cpu) {
        source = settings->profile_file ? bk_project_path(project, settings->profile_file)
                                        : settings->bundled_profile;
        if (!source)
            source = recognised = bk_match_recognise(project->game, unpack->diag);
    }
    if (source)
        return (*profile = open_and_remember(unpack, source)) != NULL;
    if (!unpack->is_new && !options->program.cpu)
        return true;
    settings->bundled_profile = settings->profile_file = NULL;
    return (*profile = bk_starter_profile(project->game, &options->program, unpack->diag)) != NULL;
}

static const char *name_in_project(const BkProfile *profile, const char *name) {
    return strcmp(name, profile->main_name) == 0 ? BK_PROFILE_FILE : name;
}

static bool warn_if_profile_differs(const Unpack *unpack) {
    g_autoptr(BkProfile) profile = bk_profile_open(unpack->options->profile, unpack->diag);
    if (!profile)
        return false;
    GHashTableIter files;
    g_hash_table_iter_init(&files, profile->files);
    for (void *name, *data; g_hash_table_iter_next(&files, &name, &data);) {
        const BkLedgerEntry *entry =
            bk_ledger_find(unpack->project->ledger, name_in_project(profile, name));
        if (entry && bk_hash_equal(entry->hash, bk_ledger_hash(data, BK_FILE_PROFILE)))
            continue;
        bk_warn(unpack->diag, bk_at(unpack->options->profile),
                "the project keeps its own copy of the profile; add --upgrade to take this one");
        break;
    }
    return true;
}

static bool is_reserved_name(const char *name) {
    static const char *const patterns[] = {
        BK_SETTINGS_FILE,       BK_NOTES_FILE, BK_EVIDENCE_FILE, BK_PROFILE_FILE,
        (BK_FILES_FOLDER "/*"), ".*",          "*/.*",           "translation.*po"};
    g_autofree char *lower = g_ascii_strdown(name, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++)
        if (g_pattern_match_simple(patterns[i], lower))
            return true;
    return false;
}

static bool copy_profile(const Unpack *unpack, const BkProfile *profile, GHashTable *copies) {
    GHashTableIter files;
    g_hash_table_iter_init(&files, profile->files);
    for (void *name, *data; g_hash_table_iter_next(&files, &name, &data);) {
        if (strcmp(name, profile->main_name) != 0 && is_reserved_name(name))
            return bk_error(unpack->diag, bk_at(name),
                            "a project needs this name for itself; rename the profile's file");
        const char *target = name_in_project(profile, name);
        BkData *copy =
            bk_refresh_file(unpack->refresh, NULL, target, BK_FILE_PROFILE, data, unpack->diag);
        if (!copy)
            return false;
        g_hash_table_insert(copies, g_strdup(target), copy);
    }
    return true;
}

static bool settle_profile(const Unpack *unpack) {
    const BkUnpackOptions *options = unpack->options;
    BkProject *project = unpack->project;
    bool from_starter = !project->settings->bundled_profile && !project->settings->profile_file;
    bool lost = !bk_path_exists(bk_project_path(project, BK_PROFILE_FILE));
    g_autoptr(BkProfile) fresh = NULL;
    g_autoptr(GHashTable) copies = bk_data_table_new();
    if (unpack->is_new || lost || options->upgrade || (options->program.cpu && from_starter)) {
        if (!choose_profile(unpack, &fresh) || (fresh && !copy_profile(unpack, fresh, copies)))
            return false;
    } else if (options->program.cpu) {
        return bk_error(unpack->diag, bk_at(project->folder),
                        "this project has a profile; add --upgrade to replace it by --cpu");
    } else if (options->profile && !warn_if_profile_differs(unpack)) {
        return false;
    }
    return bk_project_plant(project, copies, unpack->diag);
}

static bool refresh_export(void *refresh, const BkNode *node, const char *name, BkFileRole role,
                           BkData *data, BkDiag *diag) {
    g_autoptr(BkData) result = bk_refresh_file(refresh, node, name, role, data, diag);
    return result != NULL;
}

static bool export_node(void *user, size_t index, BkDiag *diag) {
    const Unpack *unpack = user;
    return bk_node_export(unpack->nodes->pdata[index], refresh_export, unpack->refresh, diag);
}

static bool refresh_catalogues(const Unpack *unpack) {
    g_autoptr(BkPo) strings = bk_po_new();
    for (guint i = 0; i < unpack->nodes->len; i++)
        bk_catalogue_collect(unpack->nodes->pdata[i], strings);
    g_autoptr(GPtrArray) names = bk_catalogue_find(unpack->project->folder);
    g_autofree char *wanted = bk_catalogue_name(unpack->options->language);
    if (strings->entries->len && (unpack->options->language || names->len == 0) &&
        !g_ptr_array_find_with_equal_func(names, wanted, g_str_equal, NULL))
        g_ptr_array_add(names, g_steal_pointer(&wanted));
    const char *title = bk_yaml_text(unpack->project->profile->root, "title", "game");
    bool ok = true;
    for (guint i = 0; i < names->len; i++) {
        g_autoptr(BkData) fresh = bk_catalogue_write(strings, title, names->pdata[i]);
        ok &= refresh_export(unpack->refresh, NULL, names->pdata[i], BK_FILE_CATALOGUE, fresh,
                             unpack->diag);
    }
    return ok;
}

static bool read_game(const Unpack *unpack) {
    const BkUnpackOptions *options = unpack->options;
    BkProject *project = unpack->project;
    if (options->game && bk_paths_overlap(options->game, project->folder))
        return bk_error(unpack->diag, bk_at(project->folder),
                        "the project may not overlap the game, %s; choose a folder of its own",
                        options->game);
    if (!bk_project_read_game(project, options->game,
                              options->upgrade ? BK_PINS_REPLACE : BK_PINS_EXTEND, unpack->diag))
        return false;
    if (options->game)
        project->settings->game = keep(unpack, bk_path_relative(options->game, project->folder));
    return true;
}

static bool write_git_ignore(const Unpack *unpack) {
    return bk_path_exists(bk_project_path(unpack->project, ".gitignore")) ||
           bk_refresh_plain(unpack->refresh, ".gitignore",
                            bk_data_copy(bk_span_of_text(git_ignore)), unpack->diag);
}

bool bk_unpack(const BkUnpackOptions *options, BkUnpackSummary *summary, BkDiag *diag) {
    g_autoptr(BkProject) project = bk_project_new(options->folder, &options->work);
    if (!bk_catalogue_check_language(options->language, diag) ||
        !bk_project_read_state(project, false, diag))
        return false;
    project->upgrading = options->upgrade;
    g_autoptr(BkRefresh) refresh = bk_refresh_new(project);
    Unpack unpack = {options, project, refresh, !project->settings->game, NULL, diag};
    /* The notes are staged before any listing, so that they are in place before one is replaced. */
    if (!read_game(&unpack) || !settle_profile(&unpack) || !bk_project_harvest(project, diag) ||
        !bk_project_stage_notes(project, refresh->stage, diag) ||
        !bk_tree_open_all(project->tree, diag))
        return false;
    g_autoptr(GPtrArray) nodes = unpack.nodes = bk_tree_list(project->tree);
    bk_notes_warn_of_strays(project->notes, nodes, diag);
    if (!bk_parallel_for(&project->work, "writing", nodes->len, export_node, &unpack, diag) ||
        !refresh_catalogues(&unpack) || !write_git_ignore(&unpack) ||
        !bk_refresh_commit(refresh, diag))
        return false;
    refresh->summary.nodes = nodes->len;
    if (summary)
        *summary = refresh->summary;
    return bk_regions_check_whole(project->tree, diag);
}
