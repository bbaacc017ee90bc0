/* What `unpack` and `verify` do, in memory. */
#include "bunkai/scan.h"
#include "fuzz.h"
#include "project/catalogue.h"
#include "project/direct.h"

static BkGame *game_with(const char *path, const char *name, BkData *input) {
    BkGame *game = bk_game_open(path, NULL);
    g_assert_nonnull(game);
    for (guint i = 0; i < game->files->len; i++) {
        BkGameFile *file = game->files->pdata[i];
        if (strcmp(file->name, name) != 0)
            continue;
        bk_data_unref(file->data);
        file->data = bk_data_ref(input);
        file->size = bk_data_size(input);
        return game;
    }
    g_error("%s has no %s", path, name);
}

void fuzz_game(const char *path, const char *file, const char *profile, BkData *input,
               BkDiag *diag) {
    BkWork work = {.jobs = 1};
    g_autoptr(BkDirect) direct = bk_direct_new(game_with(path, file, input), profile, &work, diag);
    if (!direct || !bk_tree_open_all(direct->tree, diag))
        return;
    g_autoptr(GPtrArray) nodes = bk_tree_list(direct->tree);
    g_autoptr(BkPo) strings = bk_po_new();
    for (guint i = 0; i < nodes->len; i++)
        bk_catalogue_collect(nodes->pdata[i], strings);
    /* With an empty ledger, every file that a kind imports is exported for it first. */
    g_autoptr(BkProject) project = bk_project_new("nowhere", &work);
    project->ledger = bk_ledger_new();
    project->tree = g_steal_pointer(&direct->tree);
    bk_project_assemble(project, true, diag);
    /* Whatever was decoded must come back through its files. */
    for (size_t i = 0; i < bk_diag_count(diag); i++) {
        const BkMessage *message = bk_diag_get(diag, i);
        if (g_str_has_suffix(message->text, "please report it"))
            g_error("%s: %s", message->where, message->text);
    }
}

void fuzz_scan(const char *path, BkData *input, BkDiag *diag) {
    BkScanOptions options = {path, .profile_out = "found.yaml", .force = true, .work = {.jobs = 1}};
    BkScanResult *result = bk_scan(&options, diag);
    if (!result)
        return;
    bk_scan_result_free(result);
    bk_scan_result_free(bk_scan(&(BkScanOptions){path, "the", .work = options.work}, diag));
    fuzz_game(path, path, options.profile_out, input, diag);
    for (size_t i = 0; bk_diag_errors(diag) && i < bk_diag_count(diag); i++)
        g_printerr("%s: %s\n", bk_diag_get(diag, i)->where, bk_diag_get(diag, i)->text);
    g_assert_cmpuint(bk_diag_errors(diag), ==, 0);
}
