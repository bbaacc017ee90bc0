/* The kind `track`: between the game's bytes and a BkTrack. */
#include "kinds/music/track.h"

#include "files/names.h"
#include "kinds/archive/archive.h"
#include "kinds/describers.h"
#include "project/tree.h"

void bk_track_free(BkTrack *track) {
    if (!track)
        return;
    bk_sound_clear(&track->sound);
    bk_data_unref(track->ogg);
    g_free(track);
}

static bool is_in_folder(const char *name, const char *folder) {
    g_autofree char *folded = bk_name_fold(name);
    g_autofree char *parent = g_path_get_dirname(folded);
    g_autofree char *last = g_path_get_basename(parent);
    return strcmp(last, folder) == 0;
}

/* Sound effects are WAVs too, but lie elsewhere. */
bool bk_track_is_placed(const BkNode *node) {
    if (node->file)
        return is_in_folder(node->file->name, "bgm") || is_in_folder(node->file->name, "wave");
    return node->parent && bk_archive_of(node->parent) &&
           (is_in_folder(node->given_name, "bgm") || bk_name_matches("*.ogg", node->given_name));
}

static bool recognise(const BkNode *node) {
    return (bk_is_wav(node->data) || bk_is_vorbis(node->data)) && bk_track_is_placed(node);
}

bool bk_track_sound(const BkTrack *track, const char *name, BkSound *sound, BkDiag *diag) {
    *sound = track->sound;
    if (!track->ogg)
        return bk_data_ref(sound->pcm) != NULL;
    return bk_audio_read(track->ogg, name, sound, &(BkAudioInfo){}, diag) &&
           (sound->frames == track->sound.frames ||
            bk_error(diag, bk_at(name),
                     "this states %" PRIu64 " frames but holds %" PRIu64 "; it is damaged",
                     track->sound.frames, sound->frames));
}

static bool read_audio(const BkNode *node, BkTrack *track, BkDiag *diag) {
    BkAudioInfo info;
    if (bk_is_vorbis(node->data)) {
        if (!bk_vorbis_info(node->data, node->path, &info, diag))
            return false;
        track->ogg = bk_data_ref(node->data);
        track->sound = (BkSound){info.format, info.frames};
        track->marks = info.marks;
        return true;
    }
    if (!bk_wav_read(node->data, node->path, &track->wav, diag))
        return false;
    track->sound =
        track->wav.is_16_bit ? bk_wav_sound(node->data, &track->wav) : (BkSound){track->wav.format};
    return track->wav.is_16_bit ||
           bk_audio_read(node->data, node->path, &track->sound, &info, diag);
}

/* What was built is read with the loop file of its original. */
static bool find_home(BkNode *node, BkTrack *track, BkDiag *diag) {
    const BkTrack *original = node->twin_of ? node->twin_of->model : NULL;
    size_t errors = bk_diag_errors(diag);
    if (original) {
        track->home = original->home;
        track->form = original->form;
        track->loop_file = original->loop_file;
    } else if (node->parent->kind == &bk_kind_soundtrack) {
        track->home = BK_LOOP_IN_PARENT;
    } else {
        bk_music_find_loop_file(node, track, diag);
        bool has_cues = !track->ogg && (!node->file || bk_riff_cue_loop(node->data).end);
        track->home = track->loop_file ? BK_LOOP_IN_FILE
                      : has_cues       ? BK_LOOP_IN_CUES
                                       : BK_LOOP_NOWHERE;
        if (track->loop_file && !track->loop_file->taken_by && node->file)
            bk_music_take_copies(node, track->loop_file, true, diag);
        else if (track->loop_file && !track->loop_file->taken_by)
            bk_node_take_node(node, track->loop_file, diag);
    }
    return bk_diag_errors(diag) == errors && (!track->loop_file || track->loop_file->data);
}

static BkLoop in_units(BkLoop loop, uint64_t from, uint64_t to) {
    if (!from || !to)
        return loop;
    return (BkLoop){loop.start * from / to,
                    loop.end == BK_LOOP_TO_END ? loop.end : loop.end * from / to};
}

static bool read_loop(const BkNode *node, BkTrack *track, BkDiag *diag) {
    BkLoop loop = {};
    const BkNode *holder = track->loop_file ? track->loop_file : node;
    if (track->home == BK_LOOP_IN_PARENT)
        loop = bk_wav_sampler_loop(node->data);
    else if (track->home == BK_LOOP_IN_CUES)
        loop = bk_riff_cue_loop(node->data);
    else if (track->form &&
             !track->form->read(node->twin_of && holder->built ? holder->built : holder->data,
                                &loop))
        return bk_error(diag, bk_at(holder->path),
                        "wanted the loop of %s; this is cut short or damaged", node->path);
    if (track->form)
        loop = in_units(loop, track->form->unit, track->wav.frame_size);
    /* Kioh Gyoku cuts an end that lies past the audio, and its own files rely on that. */
    track->loop = loop.end ? (BkLoop){loop.start, MIN(loop.end, track->sound.frames)} : (BkLoop){};
    if (!track->ogg)
        track->marks = track->loop;
    return !loop.end || track->loop.start < track->loop.end ||
           bk_error(diag, bk_at(holder->path),
                    "the loop starts at frame %" PRIu64
                    ", but the loop or the audio of %s ends at %" PRIu64,
                    loop.start, node->path, track->loop.end);
}

static void *decode(BkNode *node, BkDiag *diag) {
    g_autoptr(BkTrack) track = g_new0(BkTrack, 1);
    return read_audio(node, track, diag) && find_home(node, track, diag) &&
                   read_loop(node, track, diag)
               ? g_steal_pointer(&track)
               : NULL;
}

static void free_model(void *model) {
    bk_track_free(model);
}

static bool same_audio(const BkTrack *a, const BkTrack *b) {
    return a->ogg ? b->ogg && bk_data_equal(a->ogg, b->ogg)
                  : !b->ogg && bk_sound_format_equal(a->sound.format, b->sound.format) &&
                        bk_data_equal(a->sound.pcm, b->sound.pcm);
}

static bool equal(const void *a, const void *b) {
    return bk_loop_equal(((const BkTrack *)a)->loop, ((const BkTrack *)b)->loop) &&
           same_audio(a, b);
}

/* A WAV keeps its other chunks as long as the audio fits exactly between them. */
static BkData *encode_wav(const BkNode *node, const BkTrack *track, BkDiag *diag) {
    const BkTrack *original = node->model;
    bool marked = original->home == BK_LOOP_IN_CUES || original->home == BK_LOOP_IN_PARENT;
    if (!original->wav.is_16_bit || track->sound.frames != original->sound.frames ||
        (marked && !bk_loop_equal(track->loop, original->loop)))
        return bk_wav_write(&track->sound, &(BkTags){.loop = marked ? track->loop : (BkLoop){}},
                            original->home == BK_LOOP_IN_CUES ? BK_WAV_CUE : BK_WAV_SAMPLER,
                            node->path, diag);
    size_t start = original->wav.data.offset, end = start + bk_data_size(track->sound.pcm);
    g_autoptr(BkData) before = bk_data_slice(node->data, 0, start);
    g_autoptr(BkData) after = bk_data_slice(node->data, end, bk_data_size(node->data) - end);
    return bk_data_join((BkData *[]){before, track->sound.pcm, after}, 3);
}

static bool encode_loop_file(const BkNode *node, const BkTrack *track, size_t frame_size,
                             BkDiag *diag) {
    const BkTrack *original = node->model;
    BkNode *file = original->loop_file;
    if (!file || (!track->loop.end && !original->loop.end) ||
        (file->taken_by != node && bk_loop_equal(track->loop, original->loop)))
        return true;
    if (file->taken_by != node)
        return bk_error(diag, bk_at(node->path),
                        "its loop is in %s, which belongs with %s; keep the loop as it was",
                        file->path, file->taken_by->path);
    BkData *written =
        original->form->write(file->data, in_units(track->loop, frame_size, original->form->unit));
    if (written)
        bk_music_put_copies(node, written);
    return written ||
           bk_error(diag, bk_at(file->path),
                    "this has no place for a loop's start and end; keep the loop as it was");
}

static bool encode(const BkNode *node, const void *model, BkEncoder *encoder, BkDiag *diag) {
    const BkTrack *track = model, *original = node->model;
    bool keeps_audio =
        !encoder->forced && original->home == BK_LOOP_IN_FILE && same_audio(track, original);
    size_t frame_size = track->ogg    ? 0
                        : keeps_audio ? original->wav.frame_size
                                      : bk_frame_size(track->sound.format);
    if (!encode_loop_file(node, track, frame_size, diag))
        return false;
    return keeps_audio ||
           bk_encoder_put(
               encoder, track->ogg ? bk_data_ref(track->ogg) : encode_wav(node, track, diag), diag);
}

const BkKind bk_kind_track = {
    .name = "track",
    .summary = "A WAV or Ogg with its loop, which may be in its cue points or in a .pos, .sli, "
               ".sfl or .ini file in any archive of the game.",
    .flags = BK_KIND_TAKES_OTHERS,
    .recognise = recognise,
    .decode = decode,
    .free_model = free_model,
    .export = bk_track_export,
    .import = bk_track_import,
    .equal = equal,
    .encode = encode,
    .describe = bk_track_describe,
};
