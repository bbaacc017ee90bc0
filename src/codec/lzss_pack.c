/* A greedy parse. Every match costs the same, so only its length counts: positions are chained by
 * a long prefix and by a short one, and the short chains are walked only when the long ones fail.
 */
#include "codec/lzss.h"

enum {
    HASH_BITS = 16,
    RING_MASK = BK_LZSS_RING - 1,
    /* As far back as the games' own encoder looks. */
    WINDOW = BK_LZSS_RING - BK_LZSS_MAX_MATCH,
    LONG_PREFIX = 7,
    LONG_TRIES = 256,
    SHORT_TRIES = 192,
    /* Comparing reads whole words, so the last bytes are searched in a padded copy. */
    READ_AHEAD = 24,
};

/* Positions are kept modulo 65536. A stale one merely names a candidate that fails to match. */
typedef struct Chains {
    uint16_t newest[1 << HASH_BITS], older[BK_LZSS_RING];
} Chains;

typedef struct Packer {
    Chains by_short, by_long;
    uint8_t tail[BK_LZSS_RING + 2 * READ_AHEAD];
} Packer;

typedef struct Bits {
    uint8_t *next;
    uint64_t pending;
    uint32_t count;
} Bits;

typedef struct Match {
    size_t length, distance;
} Match;

static inline uint64_t load_word(const uint8_t *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return GUINT64_FROM_LE(word);
}

static inline void put_bits(Bits *bits, uint64_t value, uint32_t count) {
    bits->pending = bits->pending << count | value;
    bits->count += count;
    uint64_t word = GUINT64_TO_BE(bits->pending << (64 - bits->count));
    memcpy(bits->next, &word, sizeof word);
    bits->next += bits->count / 8;
    bits->count %= 8;
}

static inline size_t slot_of(uint64_t word, size_t prefix) {
    return ((word << (64 - 8 * prefix)) * UINT64_C(0x9E3779B185EBCA87)) >> (64 - HASH_BITS);
}

/* Returns the position that was newest before. */
static inline uint16_t chain(Chains *chains, uint64_t word, size_t prefix, size_t position) {
    size_t slot = slot_of(word, prefix);
    uint16_t previous = chains->older[position & RING_MASK] = chains->newest[slot];
    chains->newest[slot] = (uint16_t)position;
    return previous;
}

/* Up to READ_AHEAD. */
static inline size_t common_length(const uint8_t *a, const uint8_t *b) {
    for (size_t i = 0; i < READ_AHEAD; i += 8) {
        uint64_t difference = load_word(a + i) ^ load_word(b + i);
        if (difference)
            return i + (size_t)__builtin_ctzll(difference) / 8;
    }
    return READ_AHEAD;
}

/* A longer match must also have the byte at which the best one failed. So each improvement moves
 * the search to the chain of the prefix that ends there, which is usually far shorter. */
static inline Match search(const Chains *chains, size_t prefix, const uint8_t *here,
                           size_t position, size_t enough, uint32_t tries, Match best) {
    size_t reach = MIN(position, WINDOW), nearer = 0, shift = 0;
    uint16_t link = chains->older[position & RING_MASK];
    for (; tries; tries--) {
        size_t distance = (uint16_t)(position + shift - link);
        if (distance <= nearer || distance > reach)
            break;
        nearer = distance;
        link = chains->older[link & RING_MASK];
        size_t length = common_length(here, here - distance);
        /* Ring index 0 is the end mark, so no match can start there. */
        if (length <= best.length || ((position - distance) & RING_MASK) == RING_MASK)
            continue;
        best = (Match){length, distance};
        if (length >= enough)
            break;
        if (length >= prefix) {
            shift = length + 1 - prefix;
            link = chains->newest[slot_of(load_word(here + shift), prefix)];
            nearer = 0;
        }
    }
    return best;
}

/* Packs from `position`, which is at `here`, until `stop` is reached. Returns the new position. */
static size_t pack_run(Packer *packer, Bits *out, const uint8_t *here, size_t position, size_t stop,
                       size_t size) {
    Bits bits = *out;
    while (position < stop) {
        uint64_t word = load_word(here);
        uint16_t by_short = chain(&packer->by_short, word, BK_LZSS_MIN_MATCH, position);
        chain(&packer->by_long, word, LONG_PREFIX, position);
        Match match = {};
        if ((uint16_t)(position - by_short) <= WINDOW) {
            match = search(&packer->by_long, LONG_PREFIX, here, position, BK_LZSS_MAX_MATCH,
                           LONG_TRIES, match);
            if (match.length < LONG_PREFIX - 1)
                match = search(&packer->by_short, BK_LZSS_MIN_MATCH, here, position,
                               LONG_PREFIX - 1, SHORT_TRIES, match);
            match.length = MIN(MIN(match.length, BK_LZSS_MAX_MATCH), size - position);
        }
        if (match.length < BK_LZSS_MIN_MATCH) {
            put_bits(&bits, 0x100 | *here++, BK_LZSS_LITERAL_BITS);
            position++;
            continue;
        }
        size_t index = (position - match.distance + 1) & RING_MASK;
        put_bits(&bits, index << 4 | (match.length - BK_LZSS_MIN_MATCH), BK_LZSS_MATCH_BITS);
        for (size_t i = 1; i < match.length; i++) {
            word = load_word(here + i);
            chain(&packer->by_short, word, BK_LZSS_MIN_MATCH, position + i);
            chain(&packer->by_long, word, LONG_PREFIX, position + i);
        }
        here += match.length;
        position += match.length;
    }
    *out = bits;
    return position;
}

BkData *bk_lzss_pack(BkSpan plain) {
    g_autofree Packer *packer = g_new0(Packer, 1);
    uint8_t *out = g_malloc(plain.size + plain.size / 8 + 16);
    Bits bits = {.next = out};
    size_t margin = MIN(plain.size, READ_AHEAD + 1);
    size_t position = pack_run(packer, &bits, plain.data, 0, plain.size - margin, plain.size);
    size_t history = MIN(position, WINDOW);
    if (plain.size)
        memcpy(packer->tail, plain.data + position - history, history + plain.size - position);
    pack_run(packer, &bits, packer->tail + history, position, plain.size, plain.size);
    /* A whole token, for decoders that read the length before they test the index. */
    put_bits(&bits, 0, BK_LZSS_MATCH_BITS);
    size_t size = (size_t)(bits.next - out) + (bits.count > 0);
    return bk_data_take(g_realloc(out, size), size);
}
