#include "project/results.h"

#include "files/disk.h"
#include "files/stage.h"

struct BkResults {
    const char *folder, *original;
    bool force;
    BkStage *stage;
};

BkResults *bk_results_new(const char *folder, bool force, const BkGame *game, BkDiag *diag) {
    if (bk_path_within(folder, game->path)) {
        bk_error(diag, bk_at(folder),
                 "the output may not lie in the original, %s; choose a folder of its own",
                 game->path);
        return NULL;
    }
    BkResults *results = g_new(BkResults, 1);
    *results = (BkResults){folder, game->path, force, bk_stage_new(folder)};
    return results;
}

void bk_results_free(BkResults *results) {
    if (results)
        bk_stage_free(results->stage);
    g_free(results);
}

bool bk_results_put(BkResults *results, const char *name, BkData *data, BkDiag *diag) {
    g_autofree char *path = g_build_filename(results->folder, name, NULL);
    bool exists = bk_path_exists(path);
    if ((strchr(name, '/') || exists) && bk_path_within(path, results->original))
        return bk_error(diag, bk_at(path), "this lies in the original; choose another output");
    if (exists) {
        g_autoptr(BkData) present = bk_disk_read(path, diag);
        if (!present || bk_data_equal(present, data))
            return present != NULL;
        if (!results->force)
            return bk_error(diag, bk_at(path),
                            "a different file is here already, which may hold an edit; move it "
                            "away, or add --force to replace it");
    }
    return bk_stage_put(results->stage, name, data, BK_REPRODUCIBLE, diag);
}

bool bk_results_commit(BkResults *results, BkDiag *diag) {
    return bk_stage_commit(results->stage, diag);
}
