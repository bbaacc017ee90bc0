#include "files/wav.h"

enum { RIFF_HEAD = 12, CHUNK_HEAD = 8, MAX_CHUNKS = 4096, CUE_SIZE = 24, SAMPLER_LOOPS_AT = 36 };
enum { PCM_TAG = 1, EXTENSIBLE_TAG = 0xFFFE };
/* Programs that write to a pipe state a size of at least this. */
enum { UNKNOWN_SIZE = 0x7FFF0000 };

/* Zero past the end. */
static uint32_t number_at(BkData *file, size_t offset, size_t size) {
    if (offset + size > bk_data_size(file))
        return 0;
    g_autoptr(BkData) field = bk_data_slice(file, offset, size);
    return (uint32_t)bk_load(bk_data_span(field).data, size, BK_LITTLE);
}

static bool has_id(BkData *file, size_t offset, const char *id) {
    return number_at(file, offset, 4) == bk_load((const uint8_t *)id, 4, BK_LITTLE);
}

bool bk_is_riff(BkData *file, const char *form) {
    return has_id(file, 0, "RIFF") && has_id(file, 8, form);
}

/* `type` is what the body must start with, or NULL. */
static BkChunk find_between(BkData *file, size_t at, size_t end, const char *id, const char *type) {
    for (size_t i = 0; i < MAX_CHUNKS && at + CHUNK_HEAD <= end; i++) {
        size_t size = number_at(file, at + 4, 4), body = at + CHUNK_HEAD;
        if (has_id(file, at, id) && (!type || has_id(file, body, type)))
            return (BkChunk){body, MIN(size, end - body), size > end - body && size < UNKNOWN_SIZE};
        at = body + size + size % 2;
    }
    return (BkChunk){};
}

BkChunk bk_riff_find(BkData *file, const char *id) {
    return find_between(file, RIFF_HEAD, bk_data_size(file), id, NULL);
}

bool bk_wav_read(BkData *file, const char *name, BkWav *wav, BkDiag *diag) {
    BkChunk format = bk_riff_find(file, "fmt "), data = bk_riff_find(file, "data");
    if (!bk_is_wav(file) || format.size < 16 || !data.offset || data.cut_short ||
        !number_at(file, format.offset + 12, 2))
        return bk_error(
            diag, bk_at(name),
            "wanted a WAV with a format and all its audio; this is cut short or damaged");
    uint32_t tag = number_at(file, format.offset, 2);
    if (tag == EXTENSIBLE_TAG && format.size >= 26)
        tag = number_at(file, format.offset + 24, 2);
    *wav = (BkWav){{number_at(file, format.offset + 4, 4), number_at(file, format.offset + 2, 2)},
                   number_at(file, format.offset + 12, 2),
                   .data = data};
    wav->is_16_bit = tag == PCM_TAG && wav->frame_size == bk_frame_size(wav->format);
    return bk_sound_format_check(wav->format, name, diag);
}

BkSound bk_wav_sound(BkData *file, const BkWav *wav) {
    uint64_t frames = wav->data.size / wav->frame_size;
    return (BkSound){wav->format, frames,
                     bk_data_slice(file, wav->data.offset, frames * wav->frame_size)};
}

BkLoop bk_wav_sampler_loop(BkData *file) {
    BkChunk chunk = bk_riff_find(file, "smpl");
    size_t loop = chunk.offset + SAMPLER_LOOPS_AT;
    if (chunk.size < SAMPLER_LOOPS_AT + 16 || !number_at(file, loop - 8, 4))
        return (BkLoop){};
    return (BkLoop){number_at(file, loop + 8, 4), (uint64_t)number_at(file, loop + 12, 4) + 1};
}

/* Where the numbers of a loop are; 0 for those that the file lacks. */
typedef struct CuePlaces {
    size_t start, end; /* the position fields of two points */
    size_t length;     /* of a region */
} CuePlaces;

static CuePlaces find_cues(BkData *file) {
    BkChunk cues = bk_riff_find(file, "cue ");
    size_t count =
        cues.size < 4 ? 0 : MIN(number_at(file, cues.offset, 4), (cues.size - 4) / CUE_SIZE);
    size_t first = cues.offset + 8, second = first + CUE_SIZE;
    BkChunk list = find_between(file, RIFF_HEAD, bk_data_size(file), "LIST", "adtl");
    BkChunk region = find_between(file, list.offset + 4, list.offset + list.size, "ltxt", NULL);
    if (count && region.size >= 12 && number_at(file, region.offset + 4, 4)) {
        size_t owner = first;
        for (size_t i = 0; i < MIN(count, MAX_CHUNKS); i++)
            if (number_at(file, first + i * CUE_SIZE - 4, 4) == number_at(file, region.offset, 4))
                owner = first + i * CUE_SIZE;
        return (CuePlaces){owner, .length = region.offset + 4};
    }
    if (count < 2)
        return (CuePlaces){count ? first : 0};
    return number_at(file, first, 4) <= number_at(file, second, 4) ? (CuePlaces){first, second}
                                                                   : (CuePlaces){second, first};
}

BkLoop bk_riff_cue_loop(BkData *file) {
    CuePlaces at = find_cues(file);
    if (!at.start)
        return (BkLoop){};
    uint64_t start = number_at(file, at.start, 4);
    return (BkLoop){start, at.length ? start + number_at(file, at.length, 4)
                           : at.end  ? number_at(file, at.end, 4)
                                     : UINT64_MAX};
}

/* A point gives its place twice: as a position, and 16 bytes on as a sample offset. */
static void move_point(uint8_t *position, uint64_t frame) {
    if (memcmp(position, position + 16, 4) == 0)
        bk_store(position + 16, 4, BK_LITTLE, frame);
    bk_store(position, 4, BK_LITTLE, frame);
}

BkData *bk_riff_move_cue_loop(BkData *file, BkLoop loop) {
    CuePlaces at = find_cues(file);
    if (!at.end && !at.length)
        return NULL;
    uint8_t *bytes = g_memdup2(bk_data_span(file).data, bk_data_size(file));
    move_point(bytes + at.start, loop.start);
    if (at.end)
        move_point(bytes + at.end, loop.end);
    else
        bk_store(bytes + at.length, 4, BK_LITTLE, loop.end - loop.start);
    return bk_data_take(bytes, bk_data_size(file));
}

/* An id, then 32-bit numbers. */
static void write_fields(GByteArray *out, const char *id, const uint64_t *numbers, size_t count) {
    bk_write_span(out, bk_span_of_text(id));
    for (size_t i = 0; i < count; i++)
        bk_write_uint(out, 4, BK_LITTLE, numbers[i]);
}

static void write_cues(GByteArray *out, BkLoop loop) {
    write_fields(out, "cue ", (uint64_t[]){4 + CUE_SIZE, 1, 1, loop.start}, 4);
    write_fields(out, "data", (uint64_t[]){0, 0, loop.start}, 3);
    write_fields(out, "LIST", (uint64_t[]){32}, 1);
    write_fields(out, "adtlltxt", (uint64_t[]){20, 1, loop.end - loop.start}, 3);
    write_fields(out, "rgn ", (uint64_t[]){0, 0}, 2);
}

BkData *bk_riff_write_cue_loop(const char *form, BkLoop loop) {
    GByteArray *out = g_byte_array_new();
    write_fields(out, "RIFF", (uint64_t[]){0}, 1);
    write_fields(out, form, NULL, 0);
    write_cues(out, loop);
    bk_store(out->data + 4, 4, BK_LITTLE, out->len - CHUNK_HEAD);
    return bk_data_take_array(out);
}

static void write_sampler(GByteArray *out, BkLoop loop, uint32_t rate) {
    enum { SIZE = 60, MIDDLE_C = 60 };
    write_fields(out, "smpl", (uint64_t[]){SIZE, 0, 0, 1000000000 / rate, MIDDLE_C, 0, 0, 0, 1, 0},
                 10);
    write_fields(out, "", (uint64_t[]){0, 0, loop.start, loop.end - 1, 0, 0}, 6);
}

static void write_text(GByteArray *out, const char *id, const char *text) {
    if (!text)
        return;
    size_t size = strlen(text) + 1;
    write_fields(out, id, (uint64_t[]){size}, 1);
    bk_write_span(out, bk_span_of_text(text));
    bk_write_fill(out, 0, 1 + size % 2);
}

static void write_info(GByteArray *out, const BkTags *tags) {
    g_autoptr(GByteArray) info = g_byte_array_new();
    g_autofree char *number = tags->number ? g_strdup_printf("%" PRIu32, tags->number) : NULL;
    write_text(info, "INAM", tags->title);
    write_text(info, "IPRD", tags->album);
    write_text(info, "ITRK", number);
    if (info->len == 0)
        return;
    write_fields(out, "LIST", (uint64_t[]){4 + (uint64_t)info->len}, 1);
    write_fields(out, "INFO", NULL, 0);
    bk_write_span(out, bk_span_of(info));
}

BkData *bk_wav_write(const BkSound *sound, const BkTags *tags, BkWavMarks marks, const char *name,
                     BkDiag *diag) {
    GByteArray *head = g_byte_array_new(), *tail = g_byte_array_new();
    BkSoundFormat format = sound->format;
    if (tags->loop.end && marks == BK_WAV_CUE)
        write_cues(tail, tags->loop);
    else if (tags->loop.end)
        write_sampler(tail, tags->loop, format.rate);
    write_info(tail, tags);
    uint64_t size = bk_data_size(sound->pcm), total = 36 + size + tail->len,
             frame = bk_frame_size(format);
    write_fields(head, "RIFF", &total, 1);
    write_fields(head, "WAVEfmt ",
                 (uint64_t[]){16, PCM_TAG | format.channels << 16, format.rate, format.rate * frame,
                              frame | 16 << 16},
                 5);
    write_fields(head, "data", &size, 1);
    g_autoptr(BkData) before = bk_data_take_array(head);
    g_autoptr(BkData) after = bk_data_take_array(tail);
    if (total <= UINT32_MAX)
        return bk_data_join((BkData *[]){before, sound->pcm, after}, 3);
    bk_error(diag, bk_at(name),
             "this is longer than the 4 GiB that a WAV can hold; shorten it, or use FLAC");
    return NULL;
}
