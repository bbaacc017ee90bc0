/* The main job through the public headers alone. */
#include "bunkai/project.h"
#include "bunkai/report.h"

#include <glib.h>

static void test_unpack_edit_build(void) {
    g_assert_true(g_file_set_contents("game.bin", "\x3E\x01\xC9", 3, NULL));
    BkDiag *diag = bk_diag_new();
    BkUnpackOptions unpack = {.game = "game.bin", .folder = "work", .program = {"z80", 0x100}};
    g_assert_true(bk_unpack(&unpack, NULL, diag));

    BkBuildOptions build = {.project = {.folder = "work"}, .output = "out"};
    const char *listing = "work/files/game.bin/main.asm";
    g_assert_true(g_file_set_contents(listing, " org 100h\n ld a,300\n ret\n", -1, NULL));
    g_assert_false(bk_build(&build, NULL, diag));
    g_assert_cmpuint(bk_diag_errors(diag), ==, 1);
    g_assert_cmpstr(bk_diag_get(diag, 0)->where, ==, "work/files/game.bin/main.asm:2");

    g_assert_true(g_file_set_contents(listing, " org 100h\n ld a,3\n ret\n", -1, NULL));
    BkBuildSummary summary;
    g_assert_true(bk_build(&build, &summary, NULL));
    g_assert_cmpuint(summary.changed, ==, 1);
    g_autofree char *built = NULL;
    g_assert_true(g_file_get_contents("out/game.bin", &built, NULL, NULL));
    g_assert_cmpstr(built, ==, "\x3E\x03\xC9");

    BkProjectState *state = bk_verify(&build.project, NULL);
    g_assert_cmpint(state->nodes[1].grade, ==, BK_GRADE_EQUIVALENT);
    bk_project_state_free(state);

    BkReportSummary site;
    g_assert_false(bk_report(&(BkReportOptions){build.project}, &site, NULL));
    g_assert_true(bk_report(&(BkReportOptions){build.project, "site"}, &site, NULL));
    g_assert_cmpuint(site.pages, ==, 4);
    g_assert_true(g_file_test("site/index.html", G_FILE_TEST_IS_REGULAR));
    bk_diag_free(diag);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/project/unpack-edit-build", test_unpack_edit_build);
    return g_test_run();
}
