/* Debian's libpng has no APNG, so each frame is encoded as a PNG and their chunks are joined. */
#include "files/apng.h"

#include "base/parallel.h"
#include "files/png.h"

#include <zlib.h>

enum { SIGNATURE_SIZE = 8, WIDTH_AT = 16 };

typedef struct Frames {
    BkFrameSource source;
    const void *user;
    BkData **files;
} Frames;

static bool encode_frame(void *user, size_t index, [[maybe_unused]] BkDiag *diag) {
    const Frames *frames = user;
    g_autoptr(BkPicture) picture = frames->source(frames->user, (uint32_t)index);
    frames->files[index] = bk_png_encode(picture);
    return true;
}

/* `number`, if not NULL, goes before the data and is then counted up. */
static void write_chunk(GByteArray *out, BkSpan type, uint32_t *number, BkSpan data) {
    bk_write_uint(out, 4, BK_BIG, data.size + (number ? 4 : 0));
    guint start = out->len;
    bk_write_span(out, type);
    if (number)
        bk_write_uint(out, 4, BK_BIG, (*number)++);
    bk_write_span(out, data);
    bk_write_uint(out, 4, BK_BIG, crc32(0, out->data + start, out->len - start));
}

static void write_frame_control(GByteArray *out, BkSpan file, uint32_t per_second,
                                uint32_t *number) {
    uint8_t control[22] = {}; /* size, corner, delay as a fraction, disposal and blending */
    memcpy(control, file.data + WIDTH_AT, 8);
    bk_store(control + 16, 2, BK_BIG, 1);
    bk_store(control + 18, 2, BK_BIG, per_second);
    write_chunk(out, bk_span_of_text("fcTL"), number, (BkSpan){control, sizeof control});
}

/* Copies the chunks of pixels, or else all others before the end. */
static void copy_chunks(GByteArray *out, BkSpan file, bool pixels, uint32_t *number) {
    BkReader reader = {file, SIGNATURE_SIZE};
    while (bk_reader_left(&reader)) {
        uint64_t size = bk_read_uint(&reader, 4, BK_BIG);
        BkSpan type = bk_read_span(&reader, 4), data = bk_read_span(&reader, size);
        bk_read_span(&reader, 4);
        if (bk_span_equal(type, bk_span_of_text("IDAT")) == pixels && bk_reader_left(&reader))
            write_chunk(out, number ? bk_span_of_text("fdAT") : type, number, data);
    }
}

BkData *bk_apng_encode(BkFrameSource source, const void *user, uint32_t frames,
                       uint32_t per_second) {
    g_autofree BkData **files = g_new(BkData *, frames);
    bk_parallel_for(NULL, NULL, frames, encode_frame, &(Frames){source, user, files}, NULL);
    GByteArray *out = g_byte_array_new();
    bk_write_span(out, bk_span_cut(bk_data_span(files[0]), 0, SIGNATURE_SIZE));
    copy_chunks(out, bk_data_span(files[0]), false, NULL);
    uint8_t control[8] = {};
    bk_store(control, 4, BK_BIG, frames);
    write_chunk(out, bk_span_of_text("acTL"), NULL, (BkSpan){control, sizeof control});
    for (uint32_t i = 0, number = 0; i < frames; i++) {
        write_frame_control(out, bk_data_span(files[i]), per_second, &number);
        copy_chunks(out, bk_data_span(files[i]), true, i ? &number : NULL);
        bk_data_unref(files[i]);
    }
    write_chunk(out, bk_span_of_text("IEND"), NULL, (BkSpan){});
    return bk_data_take_array(out);
}
