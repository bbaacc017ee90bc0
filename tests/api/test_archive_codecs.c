/* The archives' codecs, against plain statements of their definitions. */
#include "codec/cipher.h"
#include "codec/lzss.h"
#include "codec/runs.h"

enum { ROUNDS = 300 };

static size_t below(GRand *random, size_t limit) {
    return (size_t)g_rand_int_range(random, 0, (int32_t)limit);
}

/* Noise of few or many values, runs, and repeats from near and far. */
static GByteArray *random_bytes(GRand *random) {
    GByteArray *out = g_byte_array_new();
    size_t size = below(random, g_rand_boolean(random) ? 100 : 70000),
           variety = 1 + below(random, 256);
    while (out->len < size) {
        size_t distance = 1 + below(random, g_rand_boolean(random) ? 20 : 9000);
        bool repeats = distance <= out->len && g_rand_boolean(random);
        for (size_t left = below(random, repeats ? 600 : 30); left && out->len < size; left--)
            bk_write_fill(
                out, repeats ? out->data[out->len - distance] : (uint8_t)below(random, variety), 1);
    }
    return out;
}

static size_t read_bits(BkSpan in, size_t *bit, size_t count) {
    size_t value = 0;
    for (; count; count--, ++*bit)
        value = value << 1 | (*bit / 8 < in.size && in.data[*bit / 8] & 0x80 >> *bit % 8);
    return value;
}

/* With a real ring, which starts full of `stale`. */
static GByteArray *unpack_slowly(BkSpan in, uint8_t stale, size_t *bit) {
    GByteArray *out = g_byte_array_new();
    uint8_t ring[BK_LZSS_RING];
    memset(ring, stale, sizeof ring);
    for (;;) {
        bool literal = read_bits(in, bit, 1);
        size_t value = read_bits(in, bit, literal ? 8 : 13);
        if (!literal && !value)
            return out;
        for (size_t i = 0, length = literal ? 1 : read_bits(in, bit, 4) + 3; i < length; i++) {
            bk_write_fill(out, literal ? (uint8_t)value : ring[(value + i) % BK_LZSS_RING], 1);
            ring[out->len % BK_LZSS_RING] = out->data[out->len - 1];
        }
    }
}

/* Takes `found`. */
static void assert_holds(BkData *found, const GByteArray *wanted) {
    g_assert_true(found && bk_span_equal(bk_data_span(found), bk_span_of(wanted)));
    bk_data_unref(found);
}

static void test_lzss_round_trip(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t round = 0; round < ROUNDS; round++) {
        g_autoptr(GByteArray) plain = random_bytes(random);
        g_autoptr(BkData) packed = bk_lzss_pack(bk_span_of(plain));
        BkSpan stream = bk_data_span(packed);
        /* Some games leave the last member's bytes in the ring. */
        assert_holds(bk_data_take_array(unpack_slowly(stream, 0xA5, &(size_t){})), plain);
        assert_holds(bk_lzss_unpack(stream, plain->len), plain);
        g_assert_null(bk_lzss_unpack(stream, plain->len + 1));
        g_assert_null(bk_lzss_unpack(stream, (uint64_t)plain->len - 1));
    }
}

static void test_lzss_any_stream(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (size_t round = 0; round < ROUNDS; round++) {
        g_autoptr(GByteArray) stream = random_bytes(random);
        bk_write_fill(stream, 0, 3);
        g_autoptr(GByteArray) wanted = unpack_slowly(bk_span_of(stream), 0, &(size_t){});
        assert_holds(bk_lzss_unpack(bk_span_of(stream), wanted->len), wanted);
        g_assert_null(bk_lzss_unpack(bk_span_of(stream), wanted->len + 500));
    }
}

static void test_runs(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (size_t round = 0; round < ROUNDS; round++) {
        g_autoptr(GByteArray) plain = random_bytes(random);
        g_autoptr(BkData) packed = bk_runs_pack(bk_span_of(plain));
        assert_holds(bk_runs_unpack(bk_data_span(packed), plain->len), plain);
        g_assert_null(bk_runs_unpack(bk_data_span(packed), plain->len + 1));
    }
}

static void test_block_cipher(void) {
    uint8_t bytes[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    bk_block_encipher((BkBlockCipher){0x1B, 0x37, 16, 16}, bytes, sizeof bytes);
    g_assert_true(
        memcmp(bytes, "\x14\x5F\x82\xC9\xF0\x2B\x66\x9D\xDD\x06\x4B\x70\xA9\xE2\x1F\x54", 16) == 0);
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (size_t round = 0; round < ROUNDS; round++) {
        g_autoptr(GByteArray) plain = random_bytes(random);
        BkBlockCipher cipher = {(uint8_t)round, 0x37, 1 + below(random, 1024), below(random, 9000)};
        uint8_t *copy = g_memdup2(plain->data, plain->len);
        bk_block_encipher(cipher, copy, plain->len);
        bk_block_decipher(cipher, copy, plain->len);
        assert_holds(bk_data_take(copy, plain->len), plain);
    }
}

static void test_key_streams(void) {
    uint8_t twisted[2000] = {}, stepped[2000] = {};
    g_autoptr(GRand) twister = g_rand_new_with_seed(5489);
    bk_xor_twister(5489, twisted, sizeof twisted);
    for (size_t i = 0; i < sizeof twisted; i++)
        g_assert_cmpuint(twisted[i], ==, g_rand_int(twister) & 0xFF);
    /* The groups pass through the modulus, whose result is written as the modulus and not as 0. */
    uint32_t seed = INT32_MAX - 100;
    bk_xor_minstd(seed, stepped, sizeof stepped - 1);
    for (size_t i = 0; i < sizeof stepped - 1; i++) {
        uint64_t value = seed + i / 4;
        for (size_t step = i % 4; step < 4; step++)
            value = value * 48271 % INT32_MAX;
        g_assert_cmpuint(stepped[i], ==, (value ? value : INT32_MAX) & 0xFF);
    }
}

int main(int count, char **words) {
    g_test_init(&count, &words, NULL);
    g_test_add_func("/lzss/round-trip", test_lzss_round_trip);
    g_test_add_func("/lzss/any-stream", test_lzss_any_stream);
    g_test_add_func("/runs/round-trip", test_runs);
    g_test_add_func("/cipher/block", test_block_cipher);
    g_test_add_func("/cipher/streams", test_key_streams);
    return g_test_run();
}
