/* Tracks and soundtracks in the report. */
#include "kinds/describers.h"
#include "kinds/music/album.h"

enum { MOST_FRAMES_IN_PAGE = 255 * 4096 };

/* Owned, or NULL. Every node is open by now, so the search for it changes nothing. */
static char *title_of(const BkNode *node) {
    g_autofree char *stem = bk_music_stem(node->given_name);
    BkSong song = {.name = node->parent->kind == &bk_kind_soundtrack ? node->given_name : stem};
    g_autoptr(GPtrArray) songs = g_ptr_array_new();
    g_ptr_array_add(songs, &song);
    bk_album_read_titles(&(BkAlbum){&(BkDirect){.tree = node->tree}, songs}, NULL);
    return song.title;
}

static BkData *as_flac(const BkNode *node, const char *title, BkDiag *diag) {
    const BkTrack *track = node->model;
    g_auto(BkSound) sound = {};
    return bk_track_sound(track, node->path, &sound, diag)
               ? bk_flac_write(&sound, (BkRepeat){}, &(BkTags){title, .loop = track->loop},
                               &(BkWork){.jobs = 1}, diag)
               : NULL;
}

bool bk_track_describe(const BkNode *node, BkDescription *out, BkDiag *diag) {
    const BkTrack *track = node->model;
    /* The games that store titles have no Oggs, and those that have Oggs have thousands. */
    g_autofree char *title = track->ogg ? NULL : title_of(node);
    /* Chromium cuts the end off an Ogg that has only one page of audio, which would spoil a loop.
     */
    bool stays_ogg = track->ogg && (!track->loop.end || track->sound.frames > MOST_FRAMES_IN_PAGE);
    g_autoptr(BkData) file = stays_ogg ? bk_data_ref(track->ogg) : as_flac(node, title, diag);
    if (title)
        bk_show_fact(out, "Title", "%s", title);
    if (file)
        bk_show_sound(out, &(BkShownSound){file, stays_ogg ? "audio/ogg" : "audio/flac",
                                           track->sound.format, track->sound.frames, track->loop});
    return file != NULL;
}

static void show_time(BkDescription *out, uint64_t frames, uint32_t rate) {
    uint64_t thousandths = frames * 1000 / rate;
    bk_show_cell(out, "%" PRIu64 ":%02" PRIu64 ".%03" PRIu64, thousandths / 60000,
                 thousandths / 1000 % 60, thousandths % 1000);
}

bool bk_soundtrack_describe(const BkNode *node, BkDescription *out, [[maybe_unused]] BkDiag *diag) {
    bk_show_table(out, "Tracks", (const char *[]){"Name", "Title", "Length", "Loops from", NULL});
    for (guint i = 0; i < node->children->len; i++) {
        const BkNode *child = bk_node_child(node, i);
        const BkTrack *track = child->kind == &bk_kind_track ? child->model : NULL;
        if (!track)
            continue;
        g_autofree char *title = title_of(child);
        bk_show_link(out, child->given_name, child, -1);
        bk_show_cell(out, "%s", title ? title : "");
        show_time(out, track->sound.frames, track->sound.format.rate);
        show_time(out, track->loop.start, track->sound.format.rate);
    }
    return true;
}
