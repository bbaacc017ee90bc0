/* Making a BPS patch: a greedy search through hash chains over the old file and the new one. */
#include "codec/patch.h"

enum {
    KEY_SIZE = 4,
    MAX_PROBES = 24,
    GOOD_ENOUGH = 512,
    LOOKAHEAD = 32,
    MAX_INDEXED = 1 << 22, /* larger files are sampled, so memory stays bounded */
};

/* Entry n stands for position (n - 1) * step; 0 ends a chain. */
typedef struct Index {
    BkSpan bytes;
    size_t step;
    uint32_t shift;
    uint32_t *heads, *earlier;
} Index;

typedef struct Match {
    BkBpsAction action;
    size_t from, at, length;
    int64_t saving;
} Match;

typedef struct Encoder {
    Index source, target;
    GByteArray *out;
    size_t done;       /* target bytes that the patch covers so far */
    size_t cursors[4]; /* by action */
    int64_t drift;     /* source position minus target position, at the last copy */
} Encoder;

static Index index_new(BkSpan bytes) {
    size_t step = bytes.size / MAX_INDEXED + 1, count = bytes.size / step + 2;
    uint32_t bits = MAX(g_bit_storage((gulong)count), 8);
    return (Index){bytes, step, 32 - bits, g_new0(uint32_t, (size_t)1 << bits),
                   g_new(uint32_t, count)};
}

static uint32_t *head_for(const Index *index, const uint8_t *key) {
    return &index->heads[(uint32_t)bk_load(key, KEY_SIZE, BK_LITTLE) * 2654435761U >> index->shift];
}

static void index_add(Index *index, size_t first, size_t end) {
    size_t entry = (first + index->step - 1) / index->step;
    for (size_t at; (at = entry * index->step) < end && at + KEY_SIZE <= index->bytes.size;) {
        /* The heads are too many for the cache. */
        size_t ahead = at + LOOKAHEAD * index->step;
        if (ahead + KEY_SIZE <= end)
            __builtin_prefetch(head_for(index, index->bytes.data + ahead));
        uint32_t *head = head_for(index, index->bytes.data + at);
        index->earlier[++entry] = *head;
        *head = (uint32_t)entry;
    }
}

static void write_number(GByteArray *out, uint64_t value) {
    for (; value > 0x7F; value = (value >> 7) - 1)
        bk_write_fill(out, value & 0x7F, 1);
    bk_write_fill(out, (uint8_t)(value | 0x80), 1);
}

static uint64_t cursor_move(const Encoder *encoder, const Match *match) {
    size_t cursor = encoder->cursors[match->action];
    return match->from >= cursor ? (match->from - cursor) * 2 : (cursor - match->from) * 2 + 1;
}

static int64_t number_size(uint64_t value) {
    return (64 - __builtin_clzll(value | 1) + 6) / 7;
}

static size_t common_length(const uint8_t *a, const uint8_t *b, size_t limit) {
    size_t length = 0;
    while (length + 8 <= limit && memcmp(a + length, b + length, 8) == 0)
        length += 8;
    while (length < limit && a[length] == b[length])
        length++;
    return length;
}

static void consider(const Encoder *encoder, BkBpsAction action, size_t from, size_t at,
                     Match *best) {
    BkSpan target = encoder->target.bytes;
    BkSpan pool = action == BK_BPS_TARGET_COPY ? target : encoder->source.bytes;
    if (from >= pool.size || pool.data[from] != target.data[at])
        return;
    Match match = {
        action, from, at,
        common_length(pool.data + from, target.data + at, MIN(pool.size - from, target.size - at)),
        0};
    while (match.from && match.at > encoder->done &&
           pool.data[match.from - 1] == target.data[match.at - 1]) {
        match.from--;
        match.at--;
        match.length++;
    }
    match.saving =
        (int64_t)match.length - number_size(match.length * 4) - (match.at > encoder->done);
    if (action != BK_BPS_SOURCE_READ)
        match.saving -= number_size(cursor_move(encoder, &match));
    if (match.saving > best->saving)
        *best = match;
}

static void search(const Encoder *encoder, const Index *index, BkBpsAction action, size_t at,
                   Match *best) {
    uint32_t entry = *head_for(index, encoder->target.bytes.data + at);
    for (uint32_t probes = 0; entry && probes < MAX_PROBES && best->length < GOOD_ENOUGH;
         probes++) {
        consider(encoder, action, (entry - 1) * index->step, at, best);
        entry = index->earlier[entry];
    }
}

static Match find_match(const Encoder *encoder, size_t at) {
    Match best = {};
    consider(encoder, BK_BPS_SOURCE_READ, at, at, &best);
    if (encoder->drift)
        consider(encoder, BK_BPS_SOURCE_COPY, at + (size_t)encoder->drift, at, &best);
    if (at)
        consider(encoder, BK_BPS_TARGET_COPY, at - 1, at, &best);
    if (at + KEY_SIZE <= encoder->target.bytes.size) {
        search(encoder, &encoder->source, BK_BPS_SOURCE_COPY, at, &best);
        search(encoder, &encoder->target, BK_BPS_TARGET_COPY, at, &best);
    }
    return best;
}

static void write_literals(Encoder *encoder, size_t end) {
    if (end == encoder->done)
        return;
    write_number(encoder->out, (end - encoder->done - 1) * 4 + BK_BPS_TARGET_READ);
    bk_write_span(encoder->out,
                  bk_span_cut(encoder->target.bytes, encoder->done, end - encoder->done));
}

static void write_match(Encoder *encoder, const Match *match) {
    write_literals(encoder, match->at);
    write_number(encoder->out, (match->length - 1) * 4 + match->action);
    if (match->action != BK_BPS_SOURCE_READ)
        write_number(encoder->out, cursor_move(encoder, match));
    if (match->action == BK_BPS_SOURCE_COPY && match->length > 16)
        encoder->drift = (int64_t)match->from - (int64_t)match->at;
    encoder->cursors[match->action] = match->from + match->length;
    encoder->done = match->at + match->length;
}

static void write_actions(Encoder *encoder) {
    size_t size = encoder->target.bytes.size;
    for (size_t at = 0; at < size;) {
        Match match = find_match(encoder, at);
        if (match.saving > 0) {
            write_match(encoder, &match);
            at = encoder->done;
        } else {
            /* Only new bytes are worth finding again: the rest are in the source. */
            index_add(&encoder->target, at, at + 1);
            at++;
        }
    }
    write_literals(encoder, size);
}

BkData *bk_bps_encode(BkData *old, BkData *changed) {
    Encoder encoder = {.source = index_new(bk_data_span(old)),
                       .target = index_new(bk_data_span(changed)),
                       .out = g_byte_array_new()};
    index_add(&encoder.source, 0, bk_data_size(old));
    bk_write_span(encoder.out, bk_span_of_text("BPS1"));
    write_number(encoder.out, bk_data_size(old));
    write_number(encoder.out, bk_data_size(changed));
    write_number(encoder.out, 0);
    write_actions(&encoder);
    bk_write_uint(encoder.out, 4, BK_LITTLE, bk_data_crc32(old));
    bk_write_uint(encoder.out, 4, BK_LITTLE, bk_data_crc32(changed));
    g_autoptr(BkData) body = bk_data_copy(bk_span_of(encoder.out));
    bk_write_uint(encoder.out, 4, BK_LITTLE, bk_data_crc32(body));
    g_free(encoder.source.heads);
    g_free(encoder.source.earlier);
    g_free(encoder.target.heads);
    g_free(encoder.target.earlier);
    return bk_data_take_array(encoder.out);
}
