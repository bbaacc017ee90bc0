#include "files/names.h"
#include "kinds/music/album.h"
#include "project/results.h"

#include <math.h>

static const char *const extensions[] = {".flac", ".wav", ".ogg", ".mid"};

typedef struct Export {
    const BkAlbum *album;
    const BkMusicExport *request;
    BkResults *results;       /* NULL for a stream */
    GPtrArray *songs, *stems; /* the stems are distinct, safe file names */
    BkWork work_each;
} Export;

static bool write_chunk(void *user, BkSpan chunk) {
    const BkMusicExport *request = user;
    return request->write(request->user, chunk.data, chunk.size);
}

/* Takes `data`, which is NULL after a fault. */
static bool deliver(const Export *job, size_t index, const char *infix, BkData *data,
                    BkDiag *diag) {
    g_autoptr(BkData) owned = data;
    const BkSong *song = job->songs->pdata[index];
    if (!owned)
        return false;
    if (!job->request->folder)
        return bk_data_stream(owned, write_chunk, (void *)job->request) ||
               bk_error(diag, bk_at(song->name), "the output took no more");
    g_autofree char *name =
        g_strconcat(job->stems->pdata[index], infix,
                    extensions[song->midi ? BK_MUSIC_MIDI : job->request->format], NULL);
    return bk_results_put(job->results, name, owned, diag);
}

static BkData *encode(const Export *job, const BkSound *sound, BkRepeat repeat, const BkTags *tags,
                      BkDiag *diag) {
    if (job->request->format == BK_MUSIC_FLAC)
        return bk_flac_write(sound, repeat, tags, &job->work_each, diag);
    if (job->request->format == BK_MUSIC_WAV)
        return bk_wav_write(sound, tags, BK_WAV_SAMPLER, tags->title, diag);
    return bk_vorbis_write(sound, tags, diag);
}

static BkData *encode_between(const Export *job, const BkSound *sound, uint64_t first, uint64_t end,
                              const BkTags *tags, BkDiag *diag) {
    g_auto(BkSound) part = {sound->format, end - first, bk_sound_slice(sound, first, end - first)};
    return encode(job, &part, (BkRepeat){}, tags, diag);
}

/* thcrap loops a lone file whole, so a track without an intro is one file. */
static bool export_split(const Export *job, size_t index, const BkSound *sound, BkLoop loop,
                         const BkTags *tags, BkDiag *diag) {
    return (!loop.start ||
            deliver(job, index, "", encode_between(job, sound, 0, loop.start, tags, diag), diag)) &&
           deliver(job, index, loop.start ? ".loop" : "",
                   encode_between(job, sound, loop.start, loop.end, tags, diag), diag);
}

static bool export_track(const Export *job, size_t index, BkDiag *diag) {
    const BkMusicExport *request = job->request;
    const BkSong *song = job->songs->pdata[index];
    const BkTrack *track = song->node->model;
    BkLoop loop = track->loop;
    bool whole = !loop.end || (!request->loops && !request->split);
    BkTags tags = {song->title ? song->title : song->name,
                   bk_yaml_text(job->album->direct->profile->root, "title", NULL), song->number,
                   whole ? loop : (BkLoop){}};
    if (whole && track->ogg && request->format == BK_MUSIC_OGG)
        return deliver(job, index, "", bk_vorbis_retag(track->ogg, song->node->path, &tags, diag),
                       diag);
    g_auto(BkSound) sound = {};
    if (!bk_track_sound(track, song->node->path, &sound, diag))
        return false;
    if (whole)
        return deliver(job, index, "", encode(job, &sound, (BkRepeat){}, &tags, diag), diag);
    if (request->split)
        return export_split(job, index, &sound, loop, &tags, diag);
    g_auto(BkSound) rendered = {};
    return bk_sound_render(&sound, loop, request->loops,
                           (uint64_t)llround(request->fade * sound.format.rate), &rendered, diag) &&
           deliver(job, index, "",
                   encode(job, &rendered, (BkRepeat){loop, request->loops}, &tags, diag), diag);
}

static bool export_song(void *user, size_t index, BkDiag *diag) {
    const Export *job = user;
    const BkSong *song = job->songs->pdata[index];
    uint32_t loops = job->request->loops;
    if (song->midi)
        return deliver(job, index, "",
                       loops && song->midi->loop_end ? bk_midi_unroll(song->midi, loops)
                                                     : bk_data_ref(song->node->data),
                       diag);
    bool ok = export_track(job, index, diag);
    bk_data_rest(song->node->data);
    return ok;
}

static bool is_offered(const BkMusicExport *request, const BkSong *song) {
    return request->format == BK_MUSIC_MIDI ? song->midi != NULL : !song->midi || request->folder;
}

static bool choose_songs(Export *job, BkDiag *diag) {
    const char *const *patterns = job->request->tracks;
    size_t count = patterns ? g_strv_length((char **)patterns) : 0;
    g_autofree bool *used = g_new0(bool, count);
    g_autoptr(BkNameSet) track_stems = bk_name_set_new();
    g_autoptr(BkNameSet) midi_stems = bk_name_set_new();
    for (guint i = 0; i < job->album->songs->len; i++) {
        BkSong *song = bk_album_song(job->album, i);
        g_autofree char *stem =
            bk_name_set_claim(song->midi ? midi_stems : track_stems, song->name);
        bool wanted = count == 0;
        for (size_t j = 0; j < count && is_offered(job->request, song); j++)
            if (bk_name_matches(patterns[j], song->name) || bk_name_matches(patterns[j], stem))
                wanted = used[j] = true;
        if (!wanted || !is_offered(job->request, song))
            continue;
        g_ptr_array_add(job->songs, song);
        g_ptr_array_add(job->stems, g_steal_pointer(&stem));
    }
    bool ok = true;
    for (size_t j = 0; j < count; j++)
        ok &= used[j] || bk_album_refuse_name(job->album, patterns[j], diag);
    return ok && (job->songs->len || bk_error(diag, bk_at(job->album->direct->game->path),
                                              "found no music of that format here"));
}

static bool check_request(const BkMusicExport *request, BkDiag *diag) {
    if (request->loops > BK_MUSIC_MAX_LOOPS ||
        !(request->fade >= 0 && request->fade <= (double)BK_MUSIC_MAX_FADE) ||
        request->format > BK_MUSIC_MIDI)
        return bk_error(diag, bk_at(NULL),
                        "wanted a known format, %d loops at most and a fade of %d seconds at most",
                        BK_MUSIC_MAX_LOOPS, BK_MUSIC_MAX_FADE);
    return request->folder || (request->write && !request->split) ||
           bk_error(diag, bk_at(NULL), "this export needs a folder");
}

bool bk_music_export(const BkMusicOptions *options, const BkMusicExport *request, size_t *count,
                     BkDiag *diag) {
    g_autoptr(BkAlbum) album = check_request(request, diag) ? bk_album_open(options, diag) : NULL;
    g_autoptr(GPtrArray) songs = g_ptr_array_new();
    g_autoptr(GPtrArray) stems = g_ptr_array_new_with_free_func(g_free);
    Export job = {album, request, NULL, songs, stems};
    if (!album || !choose_songs(&job, diag))
        return false;
    if (count)
        *count = songs->len;
    /* Threads that find no track of their own help with the others. */
    job.work_each.jobs = (bk_work_jobs(&options->work) + songs->len - 1) / songs->len;
    if (!request->folder)
        return songs->len == 1
                   ? export_song(&job, 0, diag)
                   : bk_error(diag, bk_at(options->game),
                              "a stream takes one track, found %u; name the one to play",
                              songs->len);
    g_autoptr(BkResults) results = job.results =
        bk_results_new(request->folder, request->force, album->direct->game, diag);
    return results &&
           bk_parallel_for(&options->work, "exporting", songs->len, export_song, &job, diag) &&
           bk_results_commit(results, diag);
}
