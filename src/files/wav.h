/* RIFF files: WAV, and the chunks that mark a loop. Audio is only ever sliced, never copied. */
#pragma once

#include "files/audio.h"

typedef struct BkChunk {
    size_t offset, size; /* of its body; the offset is 0 if there is no such chunk */
    bool cut_short;
} BkChunk;

bool bk_is_riff(BkData *file, const char *form);
BkChunk bk_riff_find(BkData *file, const char *id);

static inline bool bk_is_wav(BkData *file) {
    return bk_is_riff(file, "WAVE");
}

typedef struct BkWav {
    BkSoundFormat format;
    uint32_t frame_size;
    bool is_16_bit;
    BkChunk data;
} BkWav;

bool bk_wav_read(BkData *file, const char *name, BkWav *wav, BkDiag *diag);
/* The audio of a 16-bit file. */
BkSound bk_wav_sound(BkData *file, const BkWav *wav);
/* From the `smpl` chunk. */
BkLoop bk_wav_sampler_loop(BkData *file);

/* From a cue point and its region, or else from two cue points. The end is UINT64_MAX if there is
 * only one point. */
BkLoop bk_riff_cue_loop(BkData *file);
/* The file with that loop moved. NULL if it has no place for a start and an end. */
BkData *bk_riff_move_cue_loop(BkData *file, BkLoop loop);
/* A RIFF file with nothing but a cue point and a region. */
BkData *bk_riff_write_cue_loop(const char *form, BkLoop loop);

typedef enum BkWavMarks { BK_WAV_SAMPLER, BK_WAV_CUE } BkWavMarks;

/* A 44-byte header, the audio, the loop, the other tags. */
BkData *bk_wav_write(const BkSound *sound, const BkTags *tags, BkWavMarks marks, const char *name,
                     BkDiag *diag);
