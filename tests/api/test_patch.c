/* Our patches, applied by mGBA. */
/* Links: mgba */
#include "codec/patch.h"

#include <mgba/flags.h>

#include <mgba-util/patch.h>
#include <mgba-util/vfs.h>

static void append_random(GRand *random, GByteArray *out, size_t count) {
    int32_t variety = g_rand_boolean(random) ? 256 : 2;
    for (size_t i = 0; i < count; i++)
        bk_write_fill(out, (uint8_t)g_rand_int_range(random, 0, variety), 1);
}

/* Pieces of the old file in place and moved, runs, and new bytes. */
static BkData *mutate(GRand *random, BkSpan old) {
    GByteArray *out = g_byte_array_new();
    for (int32_t pieces = g_rand_int_range(random, 1, 30); pieces > 0; pieces--) {
        size_t count = (size_t)g_rand_int_range(random, 1, 400);
        int32_t choice = g_rand_int_range(random, 0, 4);
        size_t from = choice ? (size_t)g_rand_int_range(random, 0, (int32_t)old.size) : out->len;
        if (choice < 2 && bk_span_holds(old, from, count))
            bk_write_span(out, bk_span_cut(old, from, count));
        else if (choice == 2)
            bk_write_fill(out, (uint8_t)g_rand_int(random), count);
        else
            append_random(random, out, count);
    }
    return bk_data_take_array(out);
}

static void check_with_mgba(BkPatchFormat format, BkData *old, BkData *changed) {
    g_autoptr(BkData) encoded = bk_patch_encode(format, old, changed, "test", NULL);
    g_assert_nonnull(encoded);
    BkSpan before = bk_data_span(old), after = bk_data_span(changed), bytes = bk_data_span(encoded);
    /* mGBA cannot load an IPS patch that shortens a file. */
    if (format == BK_PATCH_IPS && after.size < before.size)
        return;
    struct VFile *file = VFileFromConstMemory(bytes.data, bytes.size);
    struct Patch patch;
    g_assert_true(loadPatch(file, &patch));
    size_t size = format == BK_PATCH_IPS ? after.size : patch.outputSize(&patch, before.size);
    g_autofree uint8_t *result = g_malloc0(size);
    g_assert_true(patch.applyPatch(&patch, before.data, before.size, result, size));
    g_assert_true(bk_span_equal((BkSpan){result, size}, after));
    file->close(file);
}

static void test_random_changes(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 300; round++) {
        GByteArray *bytes = g_byte_array_new();
        append_random(random, bytes, (size_t)g_rand_int_range(random, 1, 5000));
        g_autoptr(BkData) old = bk_data_take_array(bytes);
        g_autoptr(BkData) changed = mutate(random, bk_data_span(old));
        check_with_mgba(BK_PATCH_BPS, old, changed);
        check_with_mgba(BK_PATCH_IPS, old, changed);
    }
}

static void test_changes_at_the_offset_that_reads_as_eof(void) {
    enum { END_MARK = 0x454F46, SIZE = END_MARK + 100 };
    static const size_t starts[] = {END_MARK, END_MARK - 0xFFFF};
    g_autoptr(BkData) old = bk_data_take(g_malloc0(SIZE), SIZE);
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(starts); i++) {
        uint8_t *bytes = g_malloc0(SIZE);
        for (size_t at = starts[i / 2]; at < END_MARK + 50; at++)
            bytes[at] = (uint8_t)(i % 2 ? 1 + at % 255 : 7);
        g_autoptr(BkData) changed = bk_data_take(bytes, SIZE);
        check_with_mgba(BK_PATCH_IPS, old, changed);
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/patch/random", test_random_changes);
    g_test_add_func("/patch/eof-offset", test_changes_at_the_offset_that_reads_as_eof);
    return g_test_run();
}
