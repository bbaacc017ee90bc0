/* Running through the library, and two builds side by side. */
#include "run/compare.h"

/* The picture is one dot, whose place is the low four bits of 8000. */
static const char profile[] =
    "files: {game.bin: {kind: raw}}\n"
    "machine:\n"
    "  {cpu: z80, line_cycles: 10, lines: 10, latches: {sound: {at: 0x9000}},\n"
    "   memory: {rom: {at: 0..0xFF, region: game.bin}, ram: {at: 0x8000..0x80FF, video: true}},\n"
    "   video: {width: 16, height: 1,\n"
    "           layers: {dot: {type: bullets, count: 1, x: peek(0x8000) & 15, colour: 255}}}}\n";

/* Waits into frame 2, then stores `dot` and sounds `sound`. */
static BkRunSource write_game(uint8_t dot, uint8_t sound) {
    const uint8_t code[] = {0x06, 16,   0x10,  0xFE, 0x3E, dot,  0x32, 0x00,
                            0x80, 0x3E, sound, 0x32, 0x00, 0x90, 0x76};
    g_assert_true(g_file_set_contents("game.bin", (const char *)code, sizeof code, NULL));
    g_assert_true(g_file_set_contents("game.yaml", profile, -1, NULL));
    return (BkRunSource){"game.bin", "game.yaml"};
}

static BkDivergence compare_with(uint8_t dot, uint8_t sound) {
    BkRunSource source = write_game(1, 1);
    g_autoptr(BkBoard) a = bk_board_open(&source, NULL);
    source = write_game(dot, sound);
    g_autoptr(BkBoard) b = bk_board_open(&source, NULL);
    BkDivergence found = {};
    g_assert_true(a && b && bk_boards_compare(a, b, 10, &found, NULL));
    return found;
}

static void test_side_by_side(void) {
    g_assert_cmpint(compare_with(1, 1).kind, ==, BK_DIVERGED_NEVER);
    g_assert_cmpint(compare_with(0x11, 1).kind, ==, BK_DIVERGED_NEVER);
    BkDivergence moved = compare_with(2, 1), sounded = compare_with(1, 7);
    g_assert_true(moved.kind == BK_DIVERGED_IN_PICTURE && moved.frame == 2 &&
                  moved.address == 0x8000);
    g_assert_true(sounded.kind == BK_DIVERGED_IN_OUTPUTS && sounded.frame == 2);
    g_assert_true(sounded.outputs[1].value == 7 && sounded.outputs[1].pc == 11);
}

static void test_watching(void) {
    BkProbe probe = {"0x8000..0x9000", BK_PROBE_WRITE, "value == 7"};
    BkRunOptions options = {write_game(1, 7), .frames = 5, .probes = &probe, .probe_count = 1};
    BkRunResult *result = bk_run(&options, NULL);
    g_assert_true(result && result->frames == 5 && result->watch_count == 1);
    g_assert_true(result->watches[0].lowest == 0x9000 && result->watches[0].hits_by_value[7] == 1);
    bk_run_result_free(result);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/run/side-by-side", test_side_by_side);
    g_test_add_func("/run/watching", test_watching);
    return g_test_run();
}
