#include "codec/pi.h"

/* master.lib counts a run in one word. */
enum { MAX_LENGTH = UINT16_MAX, END_PADDING = 4, SIZE_FIELDS = 4 };

typedef struct Encoder {
    const BkBitmap *bitmap;
    BkPiColours *colours;
    const uint8_t *end; /* of the last pair */
    GByteArray *out;
    uint64_t pending;
    uint32_t pending_count;
} Encoder;

typedef struct Match {
    uint32_t position, length; /* in pairs */
} Match;

static void put_bits(Encoder *encoder, uint32_t value, uint32_t count) {
    encoder->pending = encoder->pending << count | value;
    encoder->pending_count += count;
    if (encoder->pending_count >= 32) {
        encoder->pending_count -= 32;
        bk_write_uint(encoder->out, 4, BK_BIG, encoder->pending >> encoder->pending_count);
    }
}

static void put_colour(Encoder *encoder, uint8_t previous, uint8_t colour) {
    uint8_t *list = encoder->colours->after[previous];
    uint32_t rank = (uint32_t)((uint8_t *)memchr(list, colour, encoder->bitmap->pens) - list);
    bk_pi_promote(list, rank);
    if (rank < 2) {
        put_bits(encoder, 2 | rank, 2);
        return;
    }
    uint32_t size = g_bit_storage(rank) - 1;
    put_bits(encoder, (1U << (size - 1)) - 1, size);
    put_bits(encoder, rank - (1U << size), size + (size < encoder->bitmap->depth - 1));
}

static void put_position(Encoder *encoder, uint32_t position) {
    if (position < 3)
        put_bits(encoder, position, 2);
    else
        put_bits(encoder, position + 3, 3);
}

static void put_length(Encoder *encoder, uint32_t length) {
    uint32_t size = g_bit_storage(length) - 1;
    put_bits(encoder, (1U << size) - 1, size);
    put_bits(encoder, length - (1U << size), size + 1);
}

static Match find_match(const Encoder *encoder, const uint8_t *next, uint32_t barred) {
    uint32_t most = (uint32_t)MIN((encoder->end - next) / 2, MAX_LENGTH);
    Match best = {};
    for (uint32_t position = 0; position < BK_PI_POSITIONS; position++) {
        const uint8_t *from = next - bk_pi_distance(position, next, encoder->bitmap->width);
        uint32_t length = 0;
        while (position != barred && length < most &&
               memcmp(next + 2 * length, from + 2 * length, 2) == 0)
            length++;
        if (length > best.length)
            best = (Match){position, length};
    }
    return best;
}

/* Returns where they end: at the picture's end, or where something matches. */
static const uint8_t *put_literals(Encoder *encoder, const uint8_t *next) {
    for (bool more = true; more;) {
        put_colour(encoder, next[-1], next[0]);
        put_colour(encoder, next[0], next[1]);
        next += 2;
        more = next < encoder->end && !find_match(encoder, next, BK_PI_NO_POSITION).length;
        put_bits(encoder, more, 1);
    }
    return next;
}

static void put_pixels(Encoder *encoder, const uint8_t *pens) {
    size_t margin = bk_pi_margin(encoder->bitmap), area = bk_bitmap_area(encoder->bitmap);
    g_autofree uint8_t *padded = g_malloc(margin + area + 1);
    for (size_t at = 0; at < margin; at += 2)
        memcpy(padded + at, pens, 2);
    memcpy(padded + margin, pens, area);
    padded[margin + area] = pens[area - 1];
    encoder->end = padded + margin + area + area % 2;
    put_colour(encoder, 0, pens[0]);
    put_colour(encoder, pens[0], pens[1]);
    uint32_t last = BK_PI_NO_POSITION;
    for (const uint8_t *next = padded + margin; next < encoder->end;) {
        Match match = find_match(encoder, next, last);
        put_position(encoder, match.length ? match.position : last);
        if (match.length)
            put_length(encoder, match.length);
        next = match.length ? next + 2 * match.length : put_literals(encoder, next);
        last = match.length ? match.position : BK_PI_NO_POSITION;
    }
}

static void put_head(const BkBitmap *bitmap, GByteArray *out) {
    size_t size_end = bitmap->palette_at ? bitmap->palette_at : bitmap->pixels_at;
    bk_write_span(out, bk_span_cut(bitmap->file, 0, size_end - SIZE_FIELDS));
    bk_write_uint(out, 2, BK_BIG, bitmap->width);
    bk_write_uint(out, 2, BK_BIG, bitmap->height);
    for (uint32_t pen = 0; bitmap->palette_at && pen < bitmap->pens; pen++)
        bk_write_uint(out, 3, BK_BIG, bitmap->colours[pen]);
}

/* Whatever followed the stream's padding, unless that is only more padding. */
static void put_tail(const BkBitmap *bitmap, GByteArray *out) {
    size_t at = bitmap->pixels_end;
    while (at < bitmap->file.size && bitmap->file.data[at] == 0)
        at++;
    if (at < bitmap->file.size) {
        at = MIN(at, bitmap->pixels_end + END_PADDING);
        bk_write_span(out, bk_span_cut(bitmap->file, at, bitmap->file.size - at));
    }
}

BkData *bk_pi_pack(const BkBitmap *bitmap, const uint8_t *pens) {
    g_autofree BkPiColours *colours = bk_pi_colours_new(bitmap->pens);
    Encoder encoder = {bitmap, colours, .out = g_byte_array_new()};
    put_head(bitmap, encoder.out);
    if (bk_pi_has_positions(bitmap))
        put_pixels(&encoder, pens);
    for (size_t at = 0; !bk_pi_has_positions(bitmap) && at < bk_bitmap_area(bitmap); at++)
        put_colour(&encoder, at ? pens[at - 1] : 0, pens[at]);
    put_bits(&encoder, 0, (8 - encoder.pending_count % 8) % 8);
    bk_write_uint(encoder.out, encoder.pending_count / 8, BK_BIG, encoder.pending);
    bk_write_fill(encoder.out, 0, END_PADDING);
    put_tail(bitmap, encoder.out);
    return bk_data_take_array(encoder.out);
}
