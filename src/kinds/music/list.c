#include "kinds/archive/archive.h"
#include "kinds/music/album.h"

static char *file_name(const BkNode *node) {
    return g_strdup((node->file ? node : node->parent)->file->name);
}

static int64_t offset_of(const BkNode *node) {
    const BkTrack *track = node->model;
    const BkArchive *archive = bk_archive_of(node->parent);
    if (track->home == BK_LOOP_IN_PARENT)
        return (int64_t)bk_soundtrack_offset(node);
    if (archive && archive->format->pack)
        return -1;
    return (int64_t)((archive ? bk_archive_member(archive, node->index)->offset : 0) +
                     track->wav.data.offset);
}

static BkTrackEntry describe_track(const BkSong *song) {
    const BkTrack *track = song->node->model;
    return (BkTrackEntry){.name = g_strdup(song->name),
                          .title = g_strdup(song->title),
                          .file = file_name(song->node),
                          .rate = track->sound.format.rate,
                          .channels = track->sound.format.channels,
                          .frames = track->sound.frames,
                          .loop_start = track->loop.start,
                          .loop_end = track->loop.end,
                          .offset = offset_of(song->node),
                          .size = track->ogg ? bk_data_size(track->ogg) : track->wav.data.size,
                          .frame_size = track->wav.frame_size};
}

static BkMidiEntry describe_midi(const BkSong *song) {
    const BkMidi *midi = song->midi;
    return (BkMidiEntry){.name = g_strdup(song->name),
                         .title = g_strdup(song->title),
                         .file = file_name(song->node),
                         .ticks = midi->ticks,
                         .loop_start = midi->loop_start,
                         .loop_end = midi->loop_end,
                         .seconds = bk_midi_seconds(midi, midi->ticks),
                         .loop_start_seconds = bk_midi_seconds(midi, midi->loop_start),
                         .loop_end_seconds = bk_midi_seconds(midi, midi->loop_end)};
}

BkMusicList *bk_music_list(const BkMusicOptions *options, BkDiag *diag) {
    g_autoptr(BkAlbum) album = bk_album_open(options, diag);
    if (!album)
        return NULL;
    BkMusicList *list = g_new0(BkMusicList, 1);
    list->tracks = g_new(BkTrackEntry, album->songs->len);
    list->midi = g_new(BkMidiEntry, album->songs->len);
    for (guint i = 0; i < album->songs->len; i++) {
        const BkSong *song = bk_album_song(album, i);
        if (song->midi)
            list->midi[list->midi_count++] = describe_midi(song);
        else
            list->tracks[list->track_count++] = describe_track(song);
    }
    return list;
}

void bk_music_list_free(BkMusicList *list) {
    if (!list)
        return;
    for (size_t i = 0; i < list->track_count; i++) {
        g_free(list->tracks[i].name);
        g_free(list->tracks[i].title);
        g_free(list->tracks[i].file);
    }
    for (size_t i = 0; i < list->midi_count; i++) {
        g_free(list->midi[i].name);
        g_free(list->midi[i].title);
        g_free(list->midi[i].file);
    }
    g_free(list->tracks);
    g_free(list->midi);
    g_free(list);
}
