/* FLAC frames do not depend on each other. The audio is encoded in runs, side by side, and a run
 * that is heard several times is encoded once and numbered afresh for each. */
#include "files/audio.h"
#include "files/flac_frames.h"
#include "files/spool.h"

#include <FLAC/stream_encoder.h>
#include <math.h>

/* libFLAC exports this for its own command, but leaves it out of the installed headers. */
FLAC_API FLAC__bool FLAC__stream_encoder_set_do_md5(FLAC__StreamEncoder *encoder, FLAC__bool value);

enum { BLOCK = 4096, SMALLEST_BLOCK = 16, RUN = 64 * BLOCK, LEVEL = 5, MD5_SIZE = 16 };
enum { STREAM_INFO = 0, STREAM_INFO_SIZE = 34, COMMENTS = 4, LAST_BLOCK = 0x80 };
constexpr double PAIRING_GAIN = 0.01;

/* One hearing of a run. */
typedef struct Piece {
    uint64_t first, frames;
    size_t offset, size; /* in the spool */
} Piece;

/* Its hearings are the pieces `piece`, `piece + stride` and so on. */
typedef struct Run {
    size_t piece, stride, count;
} Run;

typedef struct Encoding {
    const BkSound *sound;
    bool variable;
    GArray *pieces, *runs;
    BkSpool *spool;
    uint8_t md5[MD5_SIZE];
} Encoding;

typedef struct Frames {
    GByteArray *bytes;
    size_t count, ends[RUN / BLOCK];
} Frames;

static Piece *piece_at(const Encoding *job, size_t index) {
    return &g_array_index(job->pieces, Piece, index);
}

static void plan_section(Encoding *job, uint64_t first, uint64_t frames, size_t count) {
    size_t base = job->pieces->len;
    for (size_t hearing = 0; hearing < count; hearing++) {
        for (uint64_t done = 0, size; done < frames; done += size) {
            size = MIN(RUN, frames - done);
            /* Only a stream's last block may be tiny, so such a rest shares the block before it. */
            uint64_t rest = (frames - done) % BLOCK;
            if (job->variable && rest && rest < SMALLEST_BLOCK && frames - done > BLOCK)
                size = MIN(size, frames - done - BLOCK / 2);
            g_array_append_val(job->pieces, ((Piece){first + hearing * frames + done, size}));
        }
    }
    size_t stride = (job->pieces->len - base) / count;
    for (size_t i = 0; i < stride; i++)
        g_array_append_val(job->runs, ((Run){base + i, stride, count}));
}

static void plan(Encoding *job, BkRepeat repeat) {
    uint64_t start = repeat.loop.start, length = repeat.loop.end - start;
    job->variable = repeat.count > 1 && length >= BLOCK && (start == 0 || start >= SMALLEST_BLOCK);
    uint64_t after = job->variable ? start + repeat.count * length : 0;
    if (job->variable) {
        plan_section(job, 0, start, 1);
        plan_section(job, start, length, repeat.count);
    }
    plan_section(job, after, job->sound->frames - after, 1);
}

static FLAC__StreamEncoderWriteStatus
keep_frame([[maybe_unused]] const FLAC__StreamEncoder *encoder, const FLAC__byte *bytes,
           size_t size, uint32_t samples, [[maybe_unused]] uint32_t number, void *user) {
    Frames *frames = user;
    if (samples) {
        bk_write_span(frames->bytes, (BkSpan){bytes, size});
        frames->ends[frames->count++] = frames->bytes->len;
    }
    return FLAC__STREAM_ENCODER_WRITE_STATUS_OK;
}

static bool feed(FLAC__StreamEncoder *encoder, BkSpan pcm, size_t channels) {
    int32_t samples[BK_MAX_CHANNELS][BLOCK];
    bool ok = true;
    for (size_t done = 0, total = pcm.size / 2 / channels; done < total && ok; done += BLOCK) {
        size_t frames = MIN(BLOCK, total - done);
        for (size_t channel = 0; channel < channels; channel++)
            for (size_t i = 0; i < frames; i++)
                samples[channel][i] = bk_sample_at(pcm.data, (done + i) * channels + channel);
        ok = FLAC__stream_encoder_process(encoder, (const int32_t *[]){samples[0], samples[1]},
                                          (uint32_t)frames);
    }
    return ok;
}

/* Trying all four ways to pair the channels in every block doubles the work. libFLAC's quick choice
 * knows only left/right and mid/side, so a sample of the audio says whether the other two matter.
 */
static bool needs_every_pairing(BkSpan pcm) {
    enum { STRIDE = 61 };
    double left = 1, right = 1, mid = 1, side = 1, count = 1;
    for (size_t i = 0; i + 6 <= pcm.size / 2; i += 2 * STRIDE, count++) {
        int32_t bends[2];
        for (size_t c = 0; c < 2; c++)
            bends[c] = bk_sample_at(pcm.data, i + c) - 2 * bk_sample_at(pcm.data, i + 2 + c) +
                       bk_sample_at(pcm.data, i + 4 + c);
        left += abs(bends[0]) + 1;
        right += abs(bends[1]) + 1;
        mid += abs(bends[0] + bends[1]) / 2.0 + 1;
        side += abs(bends[0] - bends[1]) + 1;
    }
    /* Bits a frame, roughly. */
    double quick = log2(MIN(left * right, mid * side) / count / count);
    return quick - log2(MIN(left, right) * side / count / count) > quick * PAIRING_GAIN;
}

static bool encode_frames(const BkSound *sound, const Piece *piece, Frames *frames) {
    FLAC__StreamEncoder *encoder = FLAC__stream_encoder_new();
    FLAC__stream_encoder_set_channels(encoder, sound->format.channels);
    FLAC__stream_encoder_set_sample_rate(encoder, sound->format.rate);
    FLAC__stream_encoder_set_bits_per_sample(encoder, 16);
    FLAC__stream_encoder_set_streamable_subset(encoder, false);
    FLAC__stream_encoder_set_compression_level(encoder, LEVEL);
    FLAC__stream_encoder_set_blocksize(encoder, BLOCK);
    FLAC__stream_encoder_set_do_md5(encoder, false);
    g_autoptr(BkData) pcm = bk_sound_slice(sound, piece->first, piece->frames);
    FLAC__stream_encoder_set_loose_mid_side_stereo(
        encoder, sound->format.channels == 2 && !needs_every_pairing(bk_data_span(pcm)));
    bool ok = FLAC__stream_encoder_init_stream(encoder, keep_frame, NULL, NULL, NULL, frames) ==
                  FLAC__STREAM_ENCODER_INIT_STATUS_OK &&
              feed(encoder, bk_data_span(pcm), sound->format.channels) &&
              FLAC__stream_encoder_finish(encoder);
    FLAC__stream_encoder_delete(encoder);
    bk_data_rest(pcm);
    return ok;
}

static bool encode_run(const Encoding *job, const Run *run) {
    g_autoptr(GByteArray) encoded = g_byte_array_new();
    g_autoptr(GByteArray) numbered = g_byte_array_new();
    Frames frames = {encoded};
    if (!encode_frames(job->sound, piece_at(job, run->piece), &frames))
        return false;
    for (size_t hearing = 0; hearing < run->count; hearing++) {
        Piece *piece = piece_at(job, run->piece + hearing * run->stride);
        g_byte_array_set_size(numbered, 0);
        for (size_t i = 0, start = 0; i < frames.count; start = frames.ends[i++]) {
            uint64_t first = piece->first + i * BLOCK;
            bk_flac_append_frame(numbered, (BkSpan){encoded->data + start, frames.ends[i] - start},
                                 job->variable, job->variable ? first : first / BLOCK);
        }
        piece->offset = bk_spool_add(job->spool, bk_span_of(numbered));
        piece->size = numbered->len;
    }
    return true;
}

static bool digest_chunk(void *checksum, BkSpan chunk) {
    g_checksum_update(checksum, chunk.data, (gssize)chunk.size);
    return true;
}

/* The digest cannot be split, so it starts first. */
static bool run_task(void *user, size_t index, BkDiag *diag) {
    Encoding *job = user;
    if (index > 0)
        return encode_run(job, &g_array_index(job->runs, Run, index - 1)) ||
               bk_error(diag, bk_at(NULL), "libFLAC refused this audio");
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    bk_data_stream(job->sound->pcm, digest_chunk, checksum);
    g_checksum_get_digest(checksum, job->md5, &(gsize){MD5_SIZE});
    return true;
}

static void write_counted(GByteArray *out, const char *text) {
    bk_write_uint(out, 4, BK_LITTLE, strlen(text));
    bk_write_span(out, bk_span_of_text(text));
}

static BkData *write_head(const Encoding *job, const BkTags *tags) {
    GByteArray *out = g_byte_array_new();
    BkSoundFormat format = job->sound->format;
    bk_write_span(out, bk_span_of_text("fLaC"));
    bk_write_uint(out, 4, BK_BIG, STREAM_INFO << 24 | STREAM_INFO_SIZE);
    bk_write_uint(out, 2, BK_BIG, job->variable ? SMALLEST_BLOCK : BLOCK);
    bk_write_uint(out, 2, BK_BIG, BLOCK);
    bk_write_fill(out, 0, 6); /* the sizes of frames: not stated */
    bk_write_uint(out, 8, BK_BIG,
                  (uint64_t)format.rate << 44 | (uint64_t)(format.channels - 1) << 41 |
                      UINT64_C(15) << 36 | job->sound->frames);
    bk_write_span(out, (BkSpan){job->md5, MD5_SIZE});
    g_autoptr(GByteArray) block = g_byte_array_new();
    g_autoptr(GPtrArray) comments = bk_tags_to_comments(tags);
    write_counted(block, "bunkai");
    bk_write_uint(block, 4, BK_LITTLE, comments->len);
    for (guint i = 0; i < comments->len; i++)
        write_counted(block, comments->pdata[i]);
    bk_write_uint(out, 4, BK_BIG, (uint32_t)(LAST_BLOCK | COMMENTS) << 24 | block->len);
    bk_write_span(out, bk_span_of(block));
    return bk_data_take_array(out);
}

BkData *bk_flac_write(const BkSound *sound, BkRepeat repeat, const BkTags *tags, const BkWork *work,
                      BkDiag *diag) {
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(Run));
    g_autoptr(BkSpool) spool = bk_spool_new();
    Encoding job = {sound, .pieces = pieces, .runs = runs, .spool = spool};
    plan(&job, repeat);
    g_autoptr(BkData) frames =
        bk_parallel_for(work, NULL, 1 + (size_t)runs->len, run_task, &job, diag)
            ? bk_spool_finish(spool, diag)
            : NULL;
    if (!frames)
        return NULL;
    g_autoptr(GPtrArray) parts = bk_data_array_new();
    g_ptr_array_add(parts, write_head(&job, tags));
    for (guint i = 0; i < pieces->len; i++)
        g_ptr_array_add(parts,
                        bk_data_slice(frames, piece_at(&job, i)->offset, piece_at(&job, i)->size));
    return bk_data_join((BkData *const *)parts->pdata, parts->len);
}
