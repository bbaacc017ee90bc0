/* Any common audio file into 16-bit PCM of a given format. */
#include "files/spool.h"
#include "files/wav.h"

#include <math.h>
#include <sndfile.h>
#include <soxr.h>

enum { BLOCK = 16384, FLAC_COMMENTS = 4, FLAC_LAST_BLOCK = 0x80, MAX_FRAMES = 1 << 30 };

typedef struct Conversion {
    BkSound *sound;
    soxr_t resampler; /* NULL if the rates are the same */
    BkSpool *spool;
    float in[BLOCK * BK_MAX_CHANNELS], resampled[BLOCK * BK_MAX_CHANNELS];
    int16_t out[BLOCK * BK_MAX_CHANNELS];
} Conversion;

bool bk_sound_format_check(BkSoundFormat format, const char *name, BkDiag *diag) {
    return (format.channels >= 1 && format.channels <= BK_MAX_CHANNELS &&
            format.rate >= BK_MIN_RATE && format.rate <= BK_MAX_RATE) ||
           bk_error(diag, bk_at(name),
                    "wanted mono or stereo at %d to %d Hz, found %" PRIu32 " channels at %" PRIu32
                    " Hz",
                    BK_MIN_RATE, BK_MAX_RATE, format.channels, format.rate);
}

static sf_count_t input_size(void *user) {
    return (sf_count_t)((BkReader *)user)->span.size;
}

static sf_count_t input_tell(void *user) {
    return (sf_count_t)((BkReader *)user)->position;
}

static sf_count_t input_seek(sf_count_t offset, int whence, void *user) {
    sf_count_t base = whence == SEEK_SET   ? 0
                      : whence == SEEK_CUR ? input_tell(user)
                                           : input_size(user);
    if (offset < -base || offset > INT64_MAX - base)
        return -1;
    ((BkReader *)user)->position = (size_t)(base + offset);
    return base + offset;
}

static sf_count_t input_read(void *out, sf_count_t wanted, void *user) {
    size_t size = MIN((size_t)wanted, bk_reader_left(user));
    if (size)
        memcpy(out, bk_read_span(user, size).data, size);
    return (sf_count_t)size;
}

static BkLoop flac_marks(BkSpan file) {
    BkReader reader = {file, 4};
    for (uint64_t type = 0; !(type & FLAC_LAST_BLOCK) && !reader.overrun;) {
        type = bk_read_uint(&reader, 1, BK_BIG);
        BkSpan block = bk_read_span(&reader, bk_read_uint(&reader, 3, BK_BIG));
        if (type % FLAC_LAST_BLOCK == FLAC_COMMENTS)
            return bk_comments_loop(block);
    }
    return (BkLoop){};
}

static BkLoop opus_marks(BkSpan bytes) {
    BkSpan magic = bk_span_of_text("OpusTags");
    for (size_t at = 0; at < 1024 && bk_span_holds(bytes, at, magic.size); at++)
        if (bk_span_equal(bk_span_cut(bytes, at, magic.size), magic))
            return bk_comments_loop(
                bk_span_cut(bytes, at + magic.size, bytes.size - at - magic.size));
    return (BkLoop){};
}

/* libsndfile gives no comments of its own choosing, and takes a cut-off WAV for a short one. */
static bool read_marks(BkData *file, const char *name, BkAudioInfo *info, BkDiag *diag) {
    BkWav wav;
    if (bk_is_vorbis(file))
        return bk_vorbis_info(file, name, info, diag);
    if (bk_is_wav(file) && !bk_wav_read(file, name, &wav, diag))
        return false;
    BkSpan bytes = bk_data_span(file);
    if (bk_is_wav(file))
        info->marks = bk_wav_sampler_loop(file);
    else if (bk_span_starts(bytes, bk_span_of_text("fLaC")))
        info->marks = flac_marks(bytes);
    else if (bk_span_starts(bytes, bk_span_of_text("OggS")))
        info->marks = opus_marks(bytes);
    return true;
}

static void remix(float *samples, size_t frames, uint32_t from, uint32_t to) {
    for (size_t i = 0; from > to && i < frames; i++)
        samples[i] = (samples[2 * i] + samples[2 * i + 1]) / 2;
    for (size_t i = frames; from < to && i-- > 0;)
        samples[2 * i] = samples[2 * i + 1] = samples[i];
}

static void emit_whole(Conversion *job, size_t frames) {
    size_t count = frames * job->sound->format.channels;
    for (size_t i = 0; i < count; i++)
        job->out[i] = GINT16_TO_LE(job->out[i]);
    bk_spool_add(job->spool, (BkSpan){(const uint8_t *)job->out, 2 * count});
    job->sound->frames += frames;
}

/* Without dither, so that the result is the same on every run and exact for 16-bit values. */
static void emit(Conversion *job, const float *samples, size_t frames) {
    size_t count = frames * job->sound->format.channels;
    for (size_t i = 0; i < count; i++) {
        float scaled = samples[i] * 32768;
        job->out[i] = (int16_t)lrintf(CLAMP(scaled, INT16_MIN, INT16_MAX));
    }
    emit_whole(job, frames);
}

/* No frames mean the end of the input. */
static void convert(Conversion *job, size_t frames) {
    if (!job->resampler) {
        emit(job, job->in, frames);
        return;
    }
    for (size_t used = 0, made = BLOCK; frames ? used < frames : made > 0;) {
        size_t taken = 0;
        soxr_process(job->resampler, frames ? job->in + used * job->sound->format.channels : NULL,
                     frames - used, &taken, job->resampled, BLOCK, &made);
        emit(job, job->resampled, made);
        used += taken;
    }
}

/* Returns the frames read. */
static size_t decode_block(Conversion *job, SNDFILE *input, const SF_INFO *header) {
    uint32_t channels = (uint32_t)header->channels, wanted = job->sound->format.channels;
    if ((header->format & SF_FORMAT_SUBMASK) == SF_FORMAT_PCM_16 && channels == wanted &&
        !job->resampler) {
        size_t frames = (size_t)sf_readf_short(input, job->out, BLOCK);
        emit_whole(job, frames);
        return frames;
    }
    size_t frames = (size_t)sf_readf_float(input, job->in, BLOCK);
    remix(job->in, frames, channels, wanted);
    convert(job, frames);
    return frames;
}

static void decode(SNDFILE *input, const SF_INFO *header, BkData *file, BkSound *sound,
                   BkAudioInfo *info, BkSpool *spool) {
    g_autofree Conversion *job = g_new(Conversion, 1);
    job->sound = sound;
    job->spool = spool;
    job->resampler = info->format.rate == sound->format.rate
                         ? NULL
                         : soxr_create(info->format.rate, sound->format.rate,
                                       sound->format.channels, NULL, NULL, NULL, NULL);
    sound->frames = info->frames = 0;
    for (size_t frames = 1, blocks = 1; frames && !sf_error(input) && sound->frames <= MAX_FRAMES;
         blocks++) {
        frames = decode_block(job, input, header);
        info->frames += frames;
        if (blocks % 64 == 0)
            bk_data_rest(file);
    }
    soxr_delete(job->resampler);
    bk_data_rest(file);
}

bool bk_audio_read(BkData *file, const char *name, BkSound *sound, BkAudioInfo *info,
                   BkDiag *diag) {
    *info = (BkAudioInfo){};
    if (!read_marks(file, name, info, diag))
        return false;
    BkReader reader = {bk_data_span(file)};
    SF_INFO header = {};
    SNDFILE *input =
        sf_open_virtual(&(SF_VIRTUAL_IO){input_size, input_seek, input_read, NULL, input_tell},
                        SFM_READ, &header, &reader);
    if (!input)
        return bk_error(
            diag, bk_at(name),
            "wanted WAV, AIFF, FLAC, Ogg Vorbis, Opus or MP3, found none of them; save it as WAV");
    info->format = (BkSoundFormat){(uint32_t)header.samplerate, (uint32_t)header.channels};
    g_autoptr(BkSpool) spool = bk_spool_new();
    bool ok = bk_sound_format_check(info->format, name, diag);
    /* The length of an MP3 is an estimate, and a piped file states none. */
    bool length_is_known =
        (header.format & SF_FORMAT_TYPEMASK) != SF_FORMAT_MPEG && header.frames != SF_COUNT_MAX;
    bool too_long =
        ok && length_is_known &&
        (double)header.frames * sound->format.rate / info->format.rate > (double)MAX_FRAMES;
    if (ok && !too_long)
        decode(input, &header, file, sound, info, spool);
    if (ok && (too_long || sound->frames > MAX_FRAMES))
        ok = bk_error(diag, bk_at(name), "a sound may have %d frames at most; cut it", MAX_FRAMES);
    if (ok && (sf_error(input) || (length_is_known && info->frames < (uint64_t)header.frames)))
        ok = bk_error(diag, bk_at(name),
                      "this is cut short or damaged after %" PRIu64 " frames; save it again",
                      info->frames);
    sf_close(input);
    return ok && (sound->pcm = bk_spool_finish(spool, diag));
}
