#include "files/audio.h"
#include "files/spool.h"

enum { BLOCK = 16384 };

/* In single precision and truncated, which gives vgmstream's samples exactly. */
static BkData *fade_out(const BkSound *sound, BkLoop loop, uint64_t fade, BkDiag *diag) {
    g_autoptr(BkSpool) spool = bk_spool_new();
    size_t channels = sound->format.channels;
    g_autofree int16_t *out = g_new(int16_t, BLOCK *channels);
    for (uint64_t done = 0, frames; done < fade; done += frames) {
        uint64_t first = loop.start + done % (loop.end - loop.start);
        frames = MIN(MIN(BLOCK, fade - done), loop.end - first);
        g_autoptr(BkData) source = bk_sound_slice(sound, first, frames);
        const uint8_t *pcm = bk_data_span(source).data;
        for (size_t frame = 0; frame < frames; frame++) {
            float gain = (float)(fade - done - frame) / (float)fade;
            for (size_t i = frame * channels; i < (frame + 1) * channels; i++)
                out[i] = GINT16_TO_LE((int16_t)((float)bk_sample_at(pcm, i) * gain));
        }
        bk_spool_add(spool, (BkSpan){(const uint8_t *)out, 2 * frames * channels});
    }
    return bk_spool_finish(spool, diag);
}

bool bk_sound_render(const BkSound *sound, BkLoop loop, uint32_t loops, uint64_t fade, BkSound *out,
                     BkDiag *diag) {
    BkData *tail = fade_out(sound, loop, fade, diag);
    if (!tail)
        return false;
    g_autoptr(GPtrArray) pieces = bk_data_array_new();
    g_ptr_array_add(pieces, bk_sound_slice(sound, 0, loop.start));
    for (uint32_t i = 0; i < loops; i++)
        g_ptr_array_add(pieces, bk_sound_slice(sound, loop.start, loop.end - loop.start));
    g_ptr_array_add(pieces, tail);
    *out = (BkSound){sound->format, loop.start + loops * (loop.end - loop.start) + fade,
                     bk_data_join((BkData *const *)pieces->pdata, pieces->len)};
    return true;
}
