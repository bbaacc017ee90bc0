#include "codec/lzss.h"

enum { TOKENS_PER_LOAD = 3, LITERALS_PER_LOAD = 6, RING_MASK = BK_LZSS_RING - 1 };

/* The flag bits of six literals in a row. */
constexpr uint64_t LITERAL_FLAGS = 0x8040201008040000;

typedef struct Unpacker {
    BkSpan in;
    uint64_t bit;
    uint8_t *out;
    size_t done, size;
} Unpacker;

static inline uint64_t load_bits(const uint8_t *data, uint64_t bit) {
    uint64_t word;
    memcpy(&word, data + bit / 8, sizeof word);
    return GUINT64_FROM_BE(word) << (bit % 8);
}

static uint64_t load_padded_bits(const Unpacker *state) {
    uint8_t bytes[8] = {};
    if (state->bit / 8 < state->in.size)
        memcpy(bytes, state->in.data + state->bit / 8, MIN(8, state->in.size - state->bit / 8));
    return load_bits(bytes, state->bit % 8);
}

static inline size_t ring_index(uint64_t token) {
    return (token >> 50) & RING_MASK;
}

static inline size_t match_length(uint64_t token) {
    return ((token >> 46) & 15) + BK_LZSS_MIN_MATCH;
}

static inline size_t match_distance(uint64_t token, size_t done) {
    return ((done - ring_index(token)) & RING_MASK) + 1;
}

/* The ring holds zeros where nothing has been written yet. */
static void copy_bytewise(uint8_t *out, size_t done, size_t distance, size_t length) {
    for (size_t i = done; i < done + length; i++)
        out[i] = i >= distance ? out[i - distance] : 0;
}

/* Writes a whole match's worth of a pattern that is shorter than the match. */
static inline void repeat_pattern(uint8_t *to, size_t distance) {
    const uint8_t *from = to - distance;
    if (distance >= 8) {
        memcpy(to, from, 8);
        memcpy(to + 8, from + 8, 8);
        memcpy(to + 16, from + 16, 2);
        return;
    }
    uint64_t pattern;
    memcpy(&pattern, from, 8);
    pattern = GUINT64_FROM_LE(pattern) & ((UINT64_C(1) << (8 * distance)) - 1);
    for (size_t filled = distance; filled < 8; filled *= 2)
        pattern |= pattern << (8 * filled);
    pattern = GUINT64_TO_LE(pattern);
    static const uint8_t whole_periods[8] = {0, 8, 8, 6, 8, 5, 6, 7};
    for (size_t i = 0; i < 4; i++)
        memcpy(to + i * whole_periods[distance], &pattern, 8);
}

/* Literals and matches alternate unpredictably, so both are one copy: a literal's source is a
 * table of all byte values. Stops near either end, or at an end mark. */
static void unpack_quickly(Unpacker *state) {
    uint8_t values[256 + BK_LZSS_MAX_MATCH] = {};
    for (size_t i = 0; i < 256; i++)
        values[i] = (uint8_t)i;
    const BkSpan in = state->in;
    uint8_t *out = state->out;
    uint64_t bit = state->bit;
    size_t done = state->done, size = state->size;
    while (done + (TOKENS_PER_LOAD + 1) * BK_LZSS_MAX_MATCH <= size && bit / 8 + 8 <= in.size) {
        uint64_t word = load_bits(in.data, bit);
        if ((word & LITERAL_FLAGS) == LITERAL_FLAGS) {
#pragma GCC unroll 6
            for (size_t i = 0; i < LITERALS_PER_LOAD; i++)
                out[done++] = (uint8_t)(word >> (55 - BK_LZSS_LITERAL_BITS * i));
            bit += LITERALS_PER_LOAD * BK_LZSS_LITERAL_BITS;
            continue;
        }
#pragma GCC unroll 3
        for (size_t i = 0; i < TOKENS_PER_LOAD; i++) {
            size_t literal = (size_t)((int64_t)word >> 63); /* all ones, or none */
            size_t length = ((match_length(word) - 1) & ~literal) + 1;
            size_t distance = match_distance(word, done);
            if (G_LIKELY(literal |
                         ((distance >= length) & (distance <= done) & (word >> 50 != 0)))) {
                const uint8_t *sources[] = {out + done - MIN(distance, done),
                                            values + (uint8_t)(word >> 55)};
                uint8_t bytes[BK_LZSS_MAX_MATCH];
                memcpy(bytes, sources[literal & 1], sizeof bytes);
                memcpy(out + done, bytes, sizeof bytes);
            } else if (ring_index(word) == 0) {
                size = 0;
                break;
            } else if (distance > done) {
                copy_bytewise(out, done, distance, length);
            } else {
                repeat_pattern(out + done, distance);
            }
            size_t used = BK_LZSS_MATCH_BITS - (literal & BK_LZSS_LITERAL_BITS);
            done += length;
            bit += used;
            word <<= used;
        }
    }
    state->bit = bit;
    state->done = done;
}

/* Leaves `done` past `size` if the last match runs over. */
static bool unpack_rest(Unpacker *state) {
    while (state->done < state->size) {
        uint64_t word = load_padded_bits(state);
        if (word >> 63) {
            state->out[state->done++] = (uint8_t)(word >> 55);
            state->bit += BK_LZSS_LITERAL_BITS;
            continue;
        }
        if (ring_index(word) == 0)
            return false;
        copy_bytewise(state->out, state->done, match_distance(word, state->done),
                      MIN(match_length(word), state->size - state->done));
        state->done += match_length(word);
        state->bit += BK_LZSS_MATCH_BITS;
    }
    return state->bit <= (uint64_t)state->in.size * 8;
}

BkData *bk_lzss_unpack(BkSpan packed, uint64_t size) {
    /* A match gives at most a byte for each of its bits. */
    if (size > (uint64_t)packed.size * 8)
        return NULL;
    g_autofree uint8_t *out = g_malloc(size);
    Unpacker state = {.in = packed, .out = out, .size = size};
    unpack_quickly(&state);
    /* Some writers drop the last bits of the end mark, which read as zero all the same. */
    if (!unpack_rest(&state) || state.done != size ||
        load_padded_bits(&state) >> (64 - BK_LZSS_END_BITS))
        return NULL;
    return bk_data_take(g_steal_pointer(&out), size);
}

bool bk_lzss_peek(BkSpan packed, uint8_t *out, size_t size) {
    return unpack_rest(&(Unpacker){.in = packed, .out = out, .size = size});
}
