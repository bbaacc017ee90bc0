/* A track's editable files: the audio, and its loop in a file that no audio editor drops. */
#include "base/number.h"
#include "kinds/music/track.h"

#define LOOP_SUFFIX ".loop.yaml"
#define TO_END "end"

static const BkKey loop_keys[] = {
    {"rate",
     BK_KEY_NUMBER,
     BK_REQUIRED,
     "the frames a second that the loop is counted in",
     {BK_MIN_RATE, BK_MAX_RATE}},
    {"loop_start", BK_KEY_NUMBER, 0, "the loop's first frame", {0, UINT32_MAX}},
    {"loop_end", BK_KEY_TEXT, 0, "the first frame after it, or `" TO_END "`"},
    {},
};

static const char *audio_suffix(const BkTrack *track) {
    return track->ogg ? "" : ".flac";
}

static BkLoop as_written(const BkTrack *track) {
    BkLoop loop = track->loop;
    return (BkLoop){loop.start,
                    loop.end && loop.end == track->sound.frames ? BK_LOOP_TO_END : loop.end};
}

bool bk_track_export(const BkNode *node, BkExport *out, BkDiag *diag) {
    const BkTrack *track = node->model;
    BkLoop loop = as_written(track);
    GString *text = g_string_new(
        "# The loop, in frames at this rate. loop_end is the first frame after it, or `" TO_END
        "`.\n");
    g_string_append_printf(text, "rate: %" PRIu32 "\n", track->sound.format.rate);
    if (!loop.end)
        g_string_append(text, "# This track plays once.\n");
    else if (loop.end == BK_LOOP_TO_END)
        g_string_append_printf(text, "loop_start: %" PRIu64 "\nloop_end: " TO_END "\n", loop.start);
    else
        g_string_append_printf(text, "loop_start: %" PRIu64 "\nloop_end: %" PRIu64 "\n", loop.start,
                               loop.end);
    /* The core exports nodes side by side, so each keeps to one thread. */
    return bk_export_file(out, LOOP_SUFFIX, BK_FILE_TEXT, bk_data_take_string(text), diag) &&
           bk_export_file(out, audio_suffix(track), BK_FILE_BINARY,
                          track->ogg ? bk_data_ref(track->ogg)
                                     : bk_flac_write(&track->sound, (BkRepeat){},
                                                     &(BkTags){.loop = track->loop},
                                                     &(BkWork){.jobs = 1}, diag),
                          diag);
}

static const char *channels_name(BkSoundFormat format) {
    return format.channels == 1 ? "mono" : "stereo";
}

static bool convert(BkTrack *track, BkData *file, const char *name, BkAudioInfo *info,
                    BkDiag *diag) {
    BkSoundFormat format = track->sound.format;
    if (!bk_audio_read(file, name, &track->sound, info, diag))
        return false;
    if (!bk_sound_format_equal(info->format, format))
        bk_note(diag, bk_at(name),
                "converted from %" PRIu32 " Hz %s to the game's %" PRIu32 " Hz %s",
                info->format.rate, channels_name(info->format), format.rate, channels_name(format));
    /* Some writers store a `smpl` loop's end as exclusive. */
    if (info->marks.end == info->frames + 1)
        info->marks.end = info->frames;
    return true;
}

BkTrack *bk_track_from_file(const BkTrack *original, BkData *file, const char *name,
                            BkAudioInfo *info, BkDiag *diag) {
    g_autoptr(BkTrack) track = g_new0(BkTrack, 1);
    track->sound.format = original->sound.format;
    bool stays_ogg = original->ogg && bk_is_vorbis(file);
    if (stays_ogg && !bk_vorbis_info(file, name, info, diag))
        return NULL;
    if (stays_ogg && bk_sound_format_equal(info->format, original->sound.format)) {
        track->ogg = bk_data_ref(file);
        track->sound.frames = info->frames;
    } else if (!convert(track, file, name, info, diag)) {
        return NULL;
    }
    if (!track->sound.frames && original->sound.frames) {
        bk_error(diag, bk_at(name), "wanted audio, found none in this file");
        return NULL;
    }
    if (original->ogg && !track->ogg &&
        !(track->ogg = bk_vorbis_write(&track->sound, &(BkTags){}, diag)))
        return NULL;
    if (track->ogg)
        bk_sound_clear(&track->sound);
    return g_steal_pointer(&track);
}

static uint64_t rescale(uint64_t frames, uint32_t from, uint32_t to) {
    return (frames * to + from / 2) / from;
}

bool bk_track_set_loop(BkTrack *track, const BkNode *node, BkLoop loop, uint32_t rate,
                       BkPlace place, BkDiag *diag) {
    const BkTrack *original = node->model;
    uint32_t own_rate = track->sound.format.rate;
    uint64_t frames = track->sound.frames;
    if (!loop.end)
        return !original->loop.end || original->home == BK_LOOP_IN_CUES ||
               bk_error(diag, place, "the game always loops %s; give it a loop_start", node->path);
    if (original->home == BK_LOOP_NOWHERE)
        return bk_error(diag, place,
                        "the game plays %s once and has no loop file for it; leave the loop out",
                        node->path);
    /* The length is rounded, rather than the end, since that is what is heard at the seam. */
    uint64_t start = rescale(loop.start, rate, own_rate);
    uint64_t end = loop.end == BK_LOOP_TO_END ? frames
                   : loop.end > loop.start ? start + rescale(loop.end - loop.start, rate, own_rate)
                                           : 0;
    if (rate != own_rate && end == frames + 1)
        end = frames;
    if (start >= end || end > frames)
        return bk_error(diag, place,
                        "the loop runs from frame %" PRIu64 " to %" PRIu64 " at %" PRIu32
                        " Hz, and the audio has %" PRIu64
                        "; it must start before it ends, and end within the audio",
                        start, end ? end : rescale(loop.end, rate, own_rate), own_rate, frames);
    if (rate != own_rate)
        bk_note(diag, place, "the loop is now frames %" PRIu64 " to %" PRIu64 " at %" PRIu32 " Hz",
                start, end, own_rate);
    track->loop = (BkLoop){start, end};
    return true;
}

static bool read_loop_file(BkImport *in, BkLoop *loop, uint32_t *rate, BkDiag *diag) {
    g_autoptr(BkArena) arena = bk_arena_new();
    g_autofree char *text = bk_import_text(in, LOOP_SUFFIX, diag);
    const BkYaml *map =
        text ? bk_yaml_parse(arena, text, bk_import_name(in, LOOP_SUFFIX), diag) : NULL;
    if (!map || !bk_schema_check(map, (const BkKey *[]){loop_keys, NULL}, NULL, diag))
        return false;
    *rate = (uint32_t)bk_yaml_int(map, "rate", 0);
    const char *word = bk_yaml_text(map, "loop_end", TO_END);
    int64_t end = 0;
    if (g_ascii_strcasecmp(word, TO_END) != 0 &&
        (!bk_parse_number(word, &end) || end <= 0 || end > UINT32_MAX))
        return bk_error(diag, bk_yaml_place(map, "loop_end"),
                        "'loop_end' wants a number of frames or '" TO_END "', found '%s'", word);
    bool loops = bk_yaml_get(map, "loop_start") || bk_yaml_get(map, "loop_end");
    *loop = (BkLoop){(uint64_t)bk_yaml_int(map, "loop_start", 0), !loops ? 0
                                                                  : end  ? (uint64_t)end
                                                                         : BK_LOOP_TO_END};
    return true;
}

/* An edited loop file counts first, then new marks in the audio, then the loop as it was. */
void *bk_track_import(const BkNode *node, BkImport *in, BkDiag *diag) {
    const BkTrack *original = node->model;
    const char *name = bk_import_name(in, audio_suffix(original));
    const char *loop_name = bk_import_name(in, LOOP_SUFFIX);
    BkAudioInfo info = {};
    BkLoop loop = {};
    uint32_t rate = 0;
    g_autoptr(BkData) file = bk_import_data(in, audio_suffix(original), diag);
    g_autoptr(BkTrack) track = file ? bk_track_from_file(original, file, name, &info, diag) : NULL;
    if (!read_loop_file(in, &loop, &rate, diag) || !track)
        return NULL;
    bool loop_is_old =
        bk_loop_equal(loop, as_written(original)) && rate == original->sound.format.rate;
    if (loop_is_old && info.marks.end && !bk_loop_equal(info.marks, original->marks) &&
        original->home != BK_LOOP_NOWHERE)
        return bk_track_set_loop(track, node, info.marks, info.format.rate, bk_at(name), diag)
                   ? g_steal_pointer(&track)
                   : NULL;
    if (loop_is_old && loop.end &&
        (info.frames != original->sound.frames || info.format.rate != rate))
        bk_warn(diag, bk_at(name),
                "its length or rate has changed but its loop has not; check the loop in %s",
                loop_name);
    return bk_track_set_loop(track, node, loop, rate, bk_at(loop_name), diag)
               ? g_steal_pointer(&track)
               : NULL;
}
