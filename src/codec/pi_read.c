#include "codec/pi.h"

enum { MAX_COMMENT = 4096, NO_PALETTE = 0x80, MACHINE_NAME_SIZE = 4, MAX_LENGTH_BITS = 27 };
/* Short copies move this many pixels whatever their length, so buffers end with as many spare. */
enum { COPY_STEP = 16 };

static bool skip_past(BkReader *reader, uint8_t mark) {
    const uint8_t *start = reader->span.data + reader->position;
    const uint8_t *found = memchr(start, mark, MIN(bk_reader_left(reader), MAX_COMMENT));
    if (found)
        reader->position += (size_t)(found - start) + 1;
    return found != NULL;
}

static bool read_head(BkBitmap *bitmap) {
    BkReader reader = {bitmap->file, 2};
    if (!bk_span_starts(bitmap->file, bk_span_of_text("Pi")) || !skip_past(&reader, 0x1A) ||
        !skip_past(&reader, 0))
        return false;
    bool has_palette = !(bk_read_uint(&reader, 1, BK_BIG) & NO_PALETTE);
    bk_read_span(&reader, 2);
    bitmap->depth = (uint32_t)bk_read_uint(&reader, 1, BK_BIG);
    if (bitmap->depth != 4 && bitmap->depth != 8)
        return false;
    bk_read_span(&reader, MACHINE_NAME_SIZE);
    bk_read_span(&reader, bk_read_uint(&reader, 2, BK_BIG));
    bitmap->width = (uint32_t)bk_read_uint(&reader, 2, BK_BIG);
    bitmap->height = (uint32_t)bk_read_uint(&reader, 2, BK_BIG);
    bitmap->count = 1;
    bitmap->pens = 1U << bitmap->depth;
    bitmap->palette_at = has_palette ? reader.position : 0;
    bk_read_span(&reader, has_palette ? bitmap->pens * 3 : 0);
    bitmap->pixels_at = reader.position;
    return !reader.overrun && bitmap->width && bitmap->height;
}

static void read_colours(BkBitmap *bitmap) {
    bk_bitmap_colour_grey(bitmap);
    for (uint32_t pen = 0; pen < bitmap->pens; pen++) {
        uint32_t level = pen < 8 ? 0x77 : 0xFF;
        if (bitmap->palette_at)
            bitmap->colours[pen] =
                BK_OPAQUE |
                (uint32_t)bk_load(bitmap->file.data + bitmap->palette_at + pen * 3, 3, BK_BIG);
        else if (bitmap->depth == 4)
            bitmap->colours[pen] =
                bk_rgb((pen >> 1 & 1) * level, (pen >> 2 & 1) * level, (pen & 1) * level);
    }
}

BkPiColours *bk_pi_colours_new(uint32_t pens) {
    BkPiColours *colours = g_new(BkPiColours, 1);
    for (uint32_t previous = 0; previous < pens; previous++)
        for (uint32_t rank = 0; rank < pens; rank++)
            colours->after[previous][rank] = (uint8_t)((previous - rank) & (pens - 1));
    return colours;
}

/* Zeros follow the end. */
typedef struct Bits {
    BkSpan bytes;
    uint64_t position;
} Bits;

/* At least the next 57 bits, from the top. */
static inline uint64_t peek(const Bits *bits) {
    uint64_t window = 0;
    size_t at = (size_t)(bits->position / 8);
    if (G_LIKELY(at + sizeof window <= bits->bytes.size))
        memcpy(&window, bits->bytes.data + at, sizeof window);
    else if (at < bits->bytes.size)
        memcpy(&window, bits->bytes.data + at, bits->bytes.size - at);
    return GUINT64_FROM_BE(window) << bits->position % 8;
}

static inline uint32_t leading_ones(uint64_t window) {
    return (uint32_t)__builtin_clzll(~window | 1);
}

/* How the first 8 bits of a rank's code go on. */
typedef struct RankCode {
    uint8_t length, mask, base;
} RankCode;

static void list_rank_codes(uint32_t depth, RankCode *codes) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t size = MIN(leading_ones((uint64_t)byte << 57) + 1, depth - 1);
        uint32_t prefix = size + (size < depth - 1);
        codes[byte] = byte & 0x80 ? (RankCode){2, 1, 0}
                                  : (RankCode){(uint8_t)(prefix + size),
                                               (uint8_t)((1U << size) - 1), (uint8_t)(1U << size)};
    }
}

typedef struct Decoder {
    Bits bits;
    RankCode codes[256];
    BkPiColours *colours; /* NULL when the stream is only walked through */
    uint8_t *pens;
} Decoder;

/* Takes a code off the top of `window`, and stores the colour of the pixel `at`. */
static inline void take_colour(Decoder *decoder, Bits *bits, uint64_t *window, ptrdiff_t at) {
    RankCode code = decoder->codes[*window >> 56];
    uint32_t rank = code.base + (uint32_t)(*window >> (64 - code.length) & code.mask);
    *window <<= code.length;
    bits->position += code.length;
    if (decoder->pens)
        decoder->pens[at] = bk_pi_promote(decoder->colours->after[decoder->pens[at - 1]], rank);
}

/* Returns the bit that follows them, without taking it. */
static inline bool take_pair(Decoder *decoder, Bits *bits, ptrdiff_t at) {
    uint64_t window = peek(bits);
    take_colour(decoder, bits, &window, at);
    take_colour(decoder, bits, &window, at + 1);
    return window >> 63;
}

static inline void copy_pixels(uint8_t *to, size_t distance, size_t count) {
    const uint8_t *from = to - distance;
    size_t done = 0;
    if (distance < COPY_STEP) {
        for (; done < count; done += 2)
            memcpy(to + done, from + done, 2);
        return;
    }
    for (; done < count; done += COPY_STEP)
        memcpy(to + done, from + done, COPY_STEP);
}

static bool walk_positions(Decoder *decoder, size_t width, size_t area) {
    Bits bits = decoder->bits;
    uint64_t end = (uint64_t)bits.bytes.size * 8;
    uint32_t last = BK_PI_NO_POSITION;
    for (size_t at = 0; at < area && bits.position <= end;) {
        uint64_t window = peek(&bits);
        uint32_t position = (uint32_t)(window >> 62), taken = position == 3 ? 3 : 2;
        position += position == 3 && (window >> 61 & 1);
        bits.position += taken;
        if (position == last) {
            for (bool more = true; more && at < area; at += 2) {
                more = take_pair(decoder, &bits, (ptrdiff_t)at);
                bits.position += at + 2 < area;
            }
            last = BK_PI_NO_POSITION;
            continue;
        }
        uint32_t size = leading_ones(window << taken);
        if (size >= MAX_LENGTH_BITS)
            return false;
        size_t length = (size_t)((window << taken << size | UINT64_C(1) << 63) >> (63 - size));
        size_t count = MIN(2 * length, area - at);
        bits.position += 2 * size + 1;
        if (decoder->pens)
            copy_pixels(decoder->pens + at, bk_pi_distance(position, decoder->pens + at, width),
                        count);
        at += count;
        last = position;
    }
    decoder->bits = bits;
    return true;
}

/* The codes do not depend on the colours, so with no `pens` this only finds the stream's end. */
static bool walk(const BkBitmap *bitmap, uint8_t *pens, size_t *end) {
    g_autofree BkPiColours *colours = pens ? bk_pi_colours_new(bitmap->pens) : NULL;
    Decoder decoder = {{bitmap->file, (uint64_t)bitmap->pixels_at * 8}, .colours = colours, pens};
    list_rank_codes(bitmap->depth, decoder.codes);
    size_t area = bk_bitmap_area(bitmap);
    bool sound = true;
    if (bk_pi_has_positions(bitmap)) {
        take_pair(&decoder, &decoder.bits, 0);
        for (ptrdiff_t at = -(ptrdiff_t)bk_pi_margin(bitmap); pens && at < 0; at += 2)
            memcpy(pens + at, pens, 2);
        sound = walk_positions(&decoder, bitmap->width, area);
    }
    for (size_t at = 0; !bk_pi_has_positions(bitmap) && at < area; at++)
        take_colour(&decoder, &decoder.bits, &(uint64_t){peek(&decoder.bits)}, (ptrdiff_t)at);
    *end = (size_t)((decoder.bits.position + 7) / 8);
    return sound;
}

static const char *check(BkBitmap *bitmap) {
    read_colours(bitmap);
    if (!walk(bitmap, NULL, &bitmap->pixels_end))
        return "a run is longer than any picture";
    return bitmap->pixels_end > bitmap->file.size ? "it ends before its last pixel" : NULL;
}

static uint8_t *unpack(const BkBitmap *bitmap) {
    size_t margin = bk_pi_margin(bitmap), area = bk_bitmap_area(bitmap), end;
    uint8_t *pens = g_malloc(margin + area + COPY_STEP);
    pens[margin - 1] = 0;
    walk(bitmap, pens + margin, &end);
    return memmove(pens, pens + margin, area);
}

const BkBitmapFormat bk_bitmap_pi = {"PI", read_head, check, unpack, bk_pi_pack};
