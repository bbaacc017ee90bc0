/* Takes a game apart into a project, or builds that project once it exists.
 *
 *     cc rebuild.c $(pkg-config --cflags --libs bunkai) -o rebuild
 */
#include <bunkai/project.h>
#include <stdio.h>

static bool unpack(const char *game, const char *folder, BkDiag *diag) {
    BkUnpackSummary summary;
    if (!bk_unpack(&(BkUnpackOptions){.game = game, .folder = folder}, &summary, diag))
        return false;
    printf("%zu files to edit\n", summary.written);
    return true;
}

static bool build(const char *folder, const char *output, BkDiag *diag) {
    BkBuildSummary summary;
    if (!bk_build(&(BkBuildOptions){.project.folder = folder, .output = output}, &summary, diag))
        return false;
    printf("%zu of %zu files changed\n", summary.changed, summary.files);
    return true;
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fputs("Usage: rebuild GAME PROJECT OUT\n", stderr);
        return 2;
    }
    BkDiag *diag = bk_diag_new();
    bool ok =
        bk_is_project(argv[2]) ? build(argv[2], argv[3], diag) : unpack(argv[1], argv[2], diag);
    for (size_t i = 0; i < bk_diag_count(diag); i++) {
        const BkMessage *message = bk_diag_get(diag, i);
        fprintf(stderr, "%s: %s\n", message->where, message->text);
    }
    bk_diag_free(diag);
    return ok ? 0 : 1;
}
