/* Sound as 16-bit PCM, and the files that hold it. A frame is one sample of every channel. */
#pragma once

#include "base/data.h"
#include "base/parallel.h"

enum { BK_MAX_CHANNELS = 2, BK_MIN_RATE = 1000, BK_MAX_RATE = 384000 };

typedef struct BkSoundFormat {
    uint32_t rate, channels;
} BkSoundFormat;

typedef struct BkSound {
    BkSoundFormat format;
    uint64_t frames;
    BkData *pcm; /* owned: interleaved, little-endian */
} BkSound;

/* Frames; `end` is the first that is not played, and 0 if there is no loop. */
typedef struct BkLoop {
    uint64_t start, end;
} BkLoop;

/* Zero or NULL leaves a tag out. */
typedef struct BkTags {
    const char *title, *album;
    uint32_t number;
    BkLoop loop;
} BkTags;

static inline size_t bk_frame_size(BkSoundFormat format) {
    return 2 * (size_t)format.channels;
}

static inline bool bk_sound_format_equal(BkSoundFormat a, BkSoundFormat b) {
    return a.rate == b.rate && a.channels == b.channels;
}

static inline bool bk_loop_equal(BkLoop a, BkLoop b) {
    return a.start == b.start && a.end == b.end;
}

static inline BkData *bk_sound_slice(const BkSound *sound, uint64_t first, uint64_t frames) {
    size_t size = bk_frame_size(sound->format);
    return bk_data_slice(sound->pcm, first * size, frames * size);
}

static inline int16_t bk_sample_at(const uint8_t *pcm, size_t index) {
    int16_t sample;
    memcpy(&sample, pcm + 2 * index, 2);
    return GINT16_FROM_LE(sample);
}

static inline void bk_sound_clear(BkSound *sound) {
    g_clear_pointer(&sound->pcm, bk_data_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BkSound, bk_sound_clear)

bool bk_sound_format_check(BkSoundFormat format, const char *name, BkDiag *diag);

/* What a file says of itself. */
typedef struct BkAudioInfo {
    BkSoundFormat format;
    uint64_t frames;
    BkLoop marks; /* from a `smpl` chunk or Vorbis comments; not checked against the length */
} BkAudioInfo;

/* Reads WAV, AIFF, FLAC, Ogg Vorbis, Opus or MP3, converted to sound->format, which the caller
 * sets. `name` is for messages. */
bool bk_audio_read(BkData *file, const char *name, BkSound *sound, BkAudioInfo *info, BkDiag *diag);

/* The intro, `loops` passes of the loop, and `fade` more frames that fall linearly to silence. */
bool bk_sound_render(const BkSound *sound, BkLoop loop, uint32_t loops, uint64_t fade, BkSound *out,
                     BkDiag *diag);

/* The frames of `loop` come `count` times in a row, so they need be encoded only once. */
typedef struct BkRepeat {
    BkLoop loop;
    uint32_t count;
} BkRepeat;

/* The bytes do not depend on the number of threads. */
BkData *bk_flac_write(const BkSound *sound, BkRepeat repeat, const BkTags *tags, const BkWork *work,
                      BkDiag *diag);

bool bk_is_vorbis(BkData *file);
bool bk_vorbis_info(BkData *file, const char *name, BkAudioInfo *info, BkDiag *diag);
BkData *bk_vorbis_write(const BkSound *sound, const BkTags *tags, BkDiag *diag);
/* The same audio packets. Comments that `tags` does not replace are kept, except loop marks. */
BkData *bk_vorbis_retag(BkData *file, const char *name, const BkTags *tags, BkDiag *diag);

/* Owned: Vorbis comments, as "NAME=value". */
GPtrArray *bk_tags_to_comments(const BkTags *tags);
/* The loop marks in the body of a Vorbis comment header. An end that is not given is UINT64_MAX. */
BkLoop bk_comments_loop(BkSpan header);
