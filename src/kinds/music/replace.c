#include "files/disk.h"
#include "kinds/archive/archive.h"
#include "kinds/music/album.h"
#include "project/results.h"

static BkLoop choose_loop(const BkTrack *original, const BkMusicReplacement *wanted,
                          const BkAudioInfo *info, BkDiag *diag) {
    if (wanted->has_loop)
        return (BkLoop){wanted->loop_start, wanted->loop_end ? wanted->loop_end : BK_LOOP_TO_END};
    if (info->marks.end && original->home != BK_LOOP_NOWHERE)
        return info->marks;
    if (info->marks.end)
        bk_warn(diag, bk_at(wanted->file), "its loop marks are not used: the game plays %s once",
                wanted->track);
    if (!original->loop.end)
        return (BkLoop){};
    bk_note(diag, bk_at(wanted->file),
            "this has no loop marks, so all of it loops; --loop-start and --loop-end set a loop");
    return (BkLoop){0, BK_LOOP_TO_END};
}

static bool replace_track(BkNode *node, BkData *file, const BkMusicReplacement *wanted,
                          BkDiag *diag) {
    BkAudioInfo info;
    g_autoptr(BkTrack) track = bk_track_from_file(node->model, file, wanted->file, &info, diag);
    if (!track)
        return false;
    const BkTrack *original = node->model;
    uint32_t rate = info.format.rate;
    /* SoX and FFmpeg resample an exported track without touching its marks. */
    if (!wanted->has_loop && original->loop.end && bk_loop_equal(info.marks, original->loop) &&
        rate != original->sound.format.rate) {
        rate = original->sound.format.rate;
        bk_warn(diag, bk_at(wanted->file),
                "its rate has changed but its loop marks have not, so they are counted at %" PRIu32
                " Hz",
                rate);
    }
    if (!bk_track_set_loop(track, node, choose_loop(original, wanted, &info, diag), rate,
                           bk_at(wanted->file), diag))
        return false;
    bk_direct_edit(node, g_steal_pointer(&track));
    return true;
}

static bool replace_midi(const BkSong *song, BkData *file, const char *name, BkDiag *diag) {
    g_autoptr(BkMidi) midi = bk_midi_read(file, name, diag);
    if (!midi)
        return false;
    if (song->midi->loop_end && !midi->loop_end)
        bk_warn(diag, bk_at(name),
                "this has no controllers 2 and 4, which mark the original's loop");
    bk_encoder_put_taken(song->node, bk_data_ref(midi->file));
    return true;
}

/* A MIDI file replaces the MIDI version of a track, and anything else the recording. */
static bool replace_song(const BkAlbum *album, const BkMusicReplacement *wanted, BkDiag *diag) {
    g_autoptr(BkData) file = bk_disk_read(wanted->file, diag);
    const BkSong *found = NULL;
    for (guint i = 0; i < album->songs->len && file; i++) {
        const BkSong *song = bk_album_song(album, i);
        if ((song->midi != NULL) != bk_is_midi(file) ||
            (g_ascii_strcasecmp(song->name, wanted->track) != 0 &&
             strcmp(song->node->path, wanted->track) != 0))
            continue;
        if (found)
            return bk_error(diag, bk_at(wanted->track),
                            "this names both %s and %s; give one of those", found->node->path,
                            song->node->path);
        found = song;
    }
    if (!found)
        return file && bk_album_refuse_name(album, wanted->track, diag);
    const BkArchive *archive = bk_archive_of(found->node->parent);
    if (archive && !bk_archive_check_writable(archive, diag))
        return false;
    return found->midi ? replace_midi(found, file, wanted->file, diag)
                       : replace_track(found->node, file, wanted, diag);
}

static bool write_game(const BkDirect *direct, BkResults *results, BkDiag *diag) {
    bool ok = true;
    for (guint i = 0; i < direct->tree->root->children->len; i++) {
        BkNode *node = bk_node_child(direct->tree->root, i);
        ok &= !node->file ||
              bk_results_put(results, node->file->stored_name, bk_node_output(node, diag), diag);
    }
    return ok && bk_results_commit(results, diag);
}

bool bk_music_replace(const BkMusicOptions *options, const BkMusicReplacement *replacements,
                      size_t count, const char *folder, bool force, BkDiag *diag) {
    g_autoptr(BkAlbum) album = bk_album_open(options, diag);
    if (!album)
        return false;
    g_autoptr(BkResults) results = bk_results_new(folder, force, album->direct->game, diag);
    bool ok = results != NULL;
    for (size_t i = 0; i < count; i++)
        ok &= replace_song(album, &replacements[i], diag);
    return ok && bk_direct_build(album->direct, diag) && write_game(album->direct, results, diag);
}
