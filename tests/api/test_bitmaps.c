/* Random pictures through BFNT, PI and CDG. */
#include "codec/bitmap.h"

enum { ROUNDS = 150 };

static uint32_t between(GRand *random, int32_t least, int32_t most) {
    return (uint32_t)g_rand_int_range(random, least, most + 1);
}

/* Noise and repeats at every distance that PI knows. */
static uint8_t *random_pens(GRand *random, const BkBitmap *bitmap) {
    size_t area = bk_bitmap_area(bitmap), width = bitmap->width;
    const size_t distances[] = {0, 1, 2, 4, width, 2 * width, width - 1, width + 1};
    uint8_t *pens = g_malloc(area);
    for (size_t at = 0; at < area;) {
        size_t distance = distances[between(random, 0, G_N_ELEMENTS(distances) - 1)];
        for (size_t end = at + between(random, 1, 40); at < MIN(end, area); at++)
            pens[at] = distance && distance <= at
                           ? pens[at - distance]
                           : (uint8_t)between(random, 0, (int32_t)bitmap->pens - 1);
    }
    return pens;
}

static void check_round_trip(const BkBitmap *bitmap, const uint8_t *pens) {
    g_autoptr(BkData) file = bitmap->format->pack(bitmap, pens);
    BkBitmap again;
    g_assert_true(bk_bitmap_read_head(&again, bitmap->format, bk_data_span(file)));
    g_assert_null(again.format->check(&again));
    g_autofree uint8_t *found = again.format->unpack(&again);
    g_assert_true(bk_span_equal((BkSpan){found, bk_bitmap_area(&again)},
                                (BkSpan){pens, bk_bitmap_area(bitmap)}));
}

static BkBitmap open_blank(const BkBitmapFormat *format, const GByteArray *file) {
    BkBitmap bitmap;
    g_assert_true(bk_bitmap_read_head(&bitmap, format, bk_span_of(file)));
    /* A PI's header alone does not pass, but then has all that packing needs. */
    if (format->check(&bitmap))
        bitmap.pixels_end = file->len;
    return bitmap;
}

static void write_pi_head(GByteArray *file, uint32_t depth, uint32_t width, uint32_t height) {
    bk_write_hex(file, "50 69 1A 00 80 00 00");
    bk_write_uint(file, 1, BK_BIG, depth);
    bk_write_fill(file, 0, 6);
    bk_write_uint(file, 4, BK_BIG, width << 16 | height);
}

static void blank_pi(GRand *random, GByteArray *file) {
    uint32_t depth = 4 * between(random, 1, 2), width = between(random, 1, 40);
    write_pi_head(file, depth, width, between(random, 1, 30));
}

static void blank_bfnt(GRand *random, GByteArray *file) {
    uint32_t depth = between(random, 1, 8), width = 8 * between(random, 1, 4);
    bk_write_hex(file, "42 46 4E 54 1A");
    bk_write_uint(file, 3, BK_LITTLE, (depth - 1) | between(random, 0, 1) << 7);
    bk_write_uint(file, 2, BK_LITTLE, width);
    bk_write_hex(file, "05 00 07 00 09 00");
    bk_write_fill(file, 0, 16 + 3 * 256 + width * 5 * 3);
}

static void blank_cdg(GRand *random, GByteArray *file) {
    static const uint32_t planes[] = {4, 5, 1};
    uint32_t width = 32 * between(random, 1, 3), height = between(random, 1, 9);
    uint32_t count = between(random, 1, 3), layout = between(random, 0, 2);
    const uint32_t words[] = {width * height / 8, width,      height,
                              80 * (height - 1),  width / 32, layout << 8 | count};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        bk_write_uint(file, 2, BK_LITTLE, words[i]);
    bk_write_fill(file, 0, 4 + words[0] * planes[layout] * count);
}

typedef struct Case {
    const BkBitmapFormat *format;
    void (*make_blank)(GRand *random, GByteArray *file);
} Case;

static void test_random_pictures(const void *user) {
    const Case *test = user;
    g_autoptr(GRand) random = g_rand_new_with_seed(98);
    for (int round = 0; round < ROUNDS; round++) {
        g_autoptr(GByteArray) file = g_byte_array_new();
        test->make_blank(random, file);
        BkBitmap bitmap = open_blank(test->format, file);
        g_autofree uint8_t *pens = random_pens(random, &bitmap);
        check_round_trip(&bitmap, pens);
    }
}

static void test_a_flat_screen_needs_several_runs(void) {
    g_autoptr(GByteArray) file = g_byte_array_new();
    write_pi_head(file, 4, 640, 800);
    BkBitmap bitmap = open_blank(&bk_bitmap_pi, file);
    g_autofree uint8_t *pens = g_malloc0(bk_bitmap_area(&bitmap));
    check_round_trip(&bitmap, pens);
    /* Four runs of at most 65,535 pairs take 33 bits each, where one would take 37. */
    g_autoptr(BkData) packed = bk_bitmap_pi.pack(&bitmap, pens);
    g_assert_cmpuint(bk_data_size(packed), ==, file->len + 17 + 4);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/bitmaps/pi", &(Case){&bk_bitmap_pi, blank_pi}, test_random_pictures);
    g_test_add_data_func("/bitmaps/bfnt", &(Case){&bk_bitmap_bfnt, blank_bfnt},
                         test_random_pictures);
    g_test_add_data_func("/bitmaps/cdg", &(Case){&bk_bitmap_cdg, blank_cdg}, test_random_pictures);
    g_test_add_func("/bitmaps/long-runs", test_a_flat_screen_needs_several_runs);
    return g_test_run();
}
