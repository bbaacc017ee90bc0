#include "project/project.h"

#include "files/text.h"
#include "project/patches.h"

bool bk_is_project(const char *folder) {
    g_autofree char *settings = g_build_filename(folder, BK_SETTINGS_FILE, NULL);
    return bk_path_exists(settings);
}

BkProject *bk_project_new(const char *folder, const BkWork *work) {
    BkProject *project = g_new0(BkProject, 1);
    project->folder = g_strdup(folder);
    project->lock = bk_lock_folder(folder);
    project->work = *work;
    project->paths = g_string_chunk_new(4096);
    g_mutex_init(&project->paths_lock);
    return project;
}

void bk_project_free(BkProject *project) {
    if (!project)
        return;
    bk_tree_free(project->tree);
    bk_profile_free(project->profile);
    bk_game_free(project->game);
    bk_notes_free(project->notes);
    bk_notes_free(project->evidence);
    bk_ledger_free(project->ledger);
    bk_settings_free(project->settings);
    bk_stamps_free(project->stamps);
    bk_arena_free(project->translations);
    g_clear_pointer(&project->stand_ins, g_hash_table_unref);
    bk_lock_free(project->lock);
    g_string_chunk_free(project->paths);
    g_mutex_clear(&project->paths_lock);
    g_free(project->folder);
    g_free(project);
}

const char *bk_project_path(BkProject *project, const char *name) {
    g_autofree char *path = strcmp(project->folder, ".") == 0
                                ? g_strdup(name)
                                : g_build_filename(project->folder, name, NULL);
    g_mutex_lock(&project->paths_lock);
    const char *kept = g_string_chunk_insert_const(project->paths, path);
    g_mutex_unlock(&project->paths_lock);
    return kept;
}

static BkNotes *read_notes(BkProject *project, const char *name, BkDiag *diag) {
    const char *path = bk_project_path(project, name);
    g_autofree char *text = bk_path_exists(path) ? bk_text_read(path, NULL, diag) : g_strdup("");
    return text ? bk_notes_parse(text, path, diag) : NULL;
}

bool bk_project_read_state(BkProject *project, bool need_ledger, BkDiag *diag) {
    const char *settings = bk_project_path(project, BK_SETTINGS_FILE);
    const char *ledger = bk_project_path(project, BK_LEDGER_FILE);
    if (need_ledger && !bk_path_exists(settings))
        return bk_error(diag, bk_at(project->folder),
                        "wanted a project, found no " BK_SETTINGS_FILE
                        "; make one with bunkai unpack");
    project->settings =
        bk_path_exists(settings) ? bk_settings_read(settings, diag) : bk_settings_new();
    if (!project->settings)
        return false;
    if (need_ledger && !bk_path_exists(ledger))
        return bk_error(
            diag, bk_at(ledger),
            "this is missing; unpack again to restore it, which keeps every edited file");
    project->ledger = bk_path_exists(ledger) ? bk_ledger_read(ledger, diag) : bk_ledger_new();
    project->notes = read_notes(project, BK_NOTES_FILE, diag);
    project->evidence = read_notes(project, BK_EVIDENCE_FILE, diag);
    return project->ledger && project->notes && project->evidence;
}

bool bk_project_read_game(BkProject *project, const char *game, BkPinning pinning, BkDiag *diag) {
    const char *recorded = project->settings->game;
    if (!game && !recorded)
        return bk_error(diag, bk_at(project->folder),
                        "this is not a project; to make one, run bunkai unpack GAME -o DIR");
    if (!game) {
        game = g_path_is_absolute(recorded) ? recorded : bk_project_path(project, recorded);
        if (!bk_path_exists(game))
            return bk_error(diag, bk_at(game),
                            "the original is no longer here; say where it is with --game PATH");
    }
    project->game = bk_game_open(game, diag);
    return project->game && bk_settings_pin(project->settings, project->game, pinning,
                                            project->stamps, &project->work, diag);
}

static BkHash shape_of(const BkProject *project) {
    g_autoptr(GString) text = g_string_new(bk_profile_hash(project->profile).hex);
    for (guint i = 0; i < project->settings->pins->len; i++)
        g_string_append(text, g_array_index(project->settings->pins, BkPin, i).hash.hex);
    return bk_span_hash(bk_span_of_text(text->str));
}

/* A bunkai that recognises more must not reshape a project, nor strand an edit to a raw file. */
static bool stays_raw(void *owner, const BkNode *node) {
    BkProject *project = owner;
    g_autofree char *name = bk_node_file_name(node, "");
    const BkLedgerEntry *entry = bk_ledger_find(project->ledger, name);
    if (!entry || strcmp(entry->kind, bk_kind_raw.name) != 0)
        return false;
    if (!project->upgrading && bk_hash_equal(entry->shape, project->shape))
        return true;
    g_autoptr(BkData) present = bk_disk_read(bk_project_path(project, name), NULL);
    return present && !bk_hash_equal(bk_data_hash(present), entry->hash);
}

bool bk_project_plant(BkProject *project, GHashTable *in_memory, BkDiag *diag) {
    BkProfileSource source = {in_memory, project->folder};
    project->profile = bk_profile_load(&source, BK_PROFILE_FILE, diag);
    if (!project->profile)
        return false;
    project->tree =
        bk_tree_new(project->game, project->profile, project->notes, &project->work, diag);
    if (!project->tree)
        return false;
    project->tree->evidence = project->evidence;
    project->tree->stays_raw = stays_raw;
    project->tree->owner = project;
    /* Matching may have added a parent set's chips, and dropped files that are none. */
    if (bk_yaml_flag(project->profile->root, "rom_set", false) &&
        !bk_settings_pin(project->settings, project->game, BK_PINS_REPLACE, project->stamps,
                         &project->work, diag))
        return false;
    project->shape = shape_of(project);
    return true;
}

bool bk_project_load(BkProject *project, const BkProjectOptions *options, BkDiag *diag) {
    return bk_project_read_state(project, true, diag) &&
           bk_project_read_game(project, options->game, BK_PINS_ONLY, diag) &&
           bk_project_plant(project, NULL, diag) &&
           bk_patches_select(project->tree, options->patches, diag);
}

BkProject *bk_project_open(const BkProjectOptions *options, BkDiag *diag) {
    g_autoptr(BkProject) project = bk_project_new(options->folder, &options->work);
    return bk_project_load(project, options, diag) ? g_steal_pointer(&project) : NULL;
}
