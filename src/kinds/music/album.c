/* Finding a game's music, reading no more of its archives than that takes. */
#include "kinds/music/album.h"

#include "base/order.h"
#include "base/suggest.h"
#include "files/names.h"
#include "kinds/archive/archive.h"
#include "kinds/archive/commands.h"
#include "project/match.h"

static void free_song(void *item) {
    BkSong *song = item;
    bk_midi_free(song->midi);
    g_free(song->name);
    g_free(song->title);
    g_free(song);
}

void bk_album_free(BkAlbum *album) {
    if (!album)
        return;
    g_ptr_array_unref(album->songs);
    bk_direct_free(album->direct);
    g_free(album);
}

/* A member of a later archive overrides one of the same name. */
static void add_song(BkAlbum *album, BkNode *node, BkMidi *midi) {
    BkSong *song = g_new(BkSong, 1);
    bool is_bare = node->parent->kind == &bk_kind_soundtrack;
    *song =
        (BkSong){node, midi, is_bare ? g_strdup(node->given_name) : bk_music_stem(node->given_name),
                 .rank = UINT32_MAX};
    for (guint i = 0; i < album->songs->len && bk_archive_of(node->parent); i++) {
        const BkNode *other = bk_album_song(album, i)->node;
        if (other->parent != node->parent && bk_archive_of(other->parent) &&
            g_ascii_strcasecmp(other->given_name, node->given_name) == 0) {
            bool overrides = bk_music_may_override(node->parent, other->parent);
            free_song(overrides ? album->songs->pdata[i] : song);
            if (overrides)
                album->songs->pdata[i] = song;
            return;
        }
    }
    g_ptr_array_add(album->songs, song);
}

static bool add_midi(BkAlbum *album, BkNode *node, BkDiag *diag) {
    BkMidi *midi = bk_midi_read(node->data, node->path, diag);
    if (midi)
        add_song(album, node, midi);
    return midi != NULL;
}

/* Kinds are set here, not left to recognition, so that damaged music is an error. */
static bool add_track(BkAlbum *album, BkNode *node, BkDiag *diag) {
    node->kind = &bk_kind_track;
    if (!bk_node_open(node, diag))
        return false;
    add_song(album, node, NULL);
    return true;
}

static bool is_audio(const BkNode *node) {
    return bk_is_wav(node->data) || bk_is_vorbis(node->data);
}

static bool consider(BkAlbum *album, BkNode *node, BkDiag *diag) {
    if (node->kind == &bk_kind_track || bk_profile_kind(node->options) == &bk_kind_track)
        return add_track(album, node, diag);
    bool is_placed = bk_track_is_placed(node);
    if (!is_placed && !bk_name_matches("*.mid", node->given_name) &&
        !bk_name_matches("music/*", node->given_name))
        return true;
    if (!bk_node_load(node, diag))
        return false;
    if (bk_is_midi(node->data))
        return add_midi(album, node, diag);
    bool claims_audio =
        bk_name_matches("*.wav", node->given_name) || bk_name_matches("*.ogg", node->given_name);
    return !is_placed || !(claims_audio || is_audio(node)) || add_track(album, node, diag);
}

static bool open_containers(const BkNode *root, BkDiag *diag) {
    bool ok = true;
    for (guint i = 0; i < root->children->len; i++) {
        BkNode *file = bk_node_child(root, i);
        if (!file->file)
            continue;
        if (!bk_node_load(file, diag))
            return false;
        file->kind = bk_profile_kind(file->options);
        if (!file->kind && bk_archive_probe(bk_data_span(file->data)))
            file->kind = &bk_kind_archive;
        else if (!file->kind && bk_kind_soundtrack.recognise(file))
            file->kind = &bk_kind_soundtrack;
        ok &= !bk_is_archive_kind(file->kind) || bk_node_open(file, diag);
    }
    for (guint i = 0; i < root->children->len && ok; i++)
        ok &= bk_node_child(root, i)->kind != &bk_kind_soundtrack ||
              bk_node_open(bk_node_child(root, i), diag);
    return ok;
}

static bool has_tracks(const BkAlbum *album) {
    for (guint i = 0; i < album->songs->len; i++)
        if (!bk_album_song(album, i)->midi)
            return true;
    return false;
}

static bool find_songs(BkAlbum *album, BkDiag *diag) {
    const BkNode *root = album->direct->tree->root;
    if (!open_containers(root, diag))
        return false;
    bool ok = true;
    for (guint i = 0; i < root->children->len; i++) {
        BkNode *file = bk_node_child(root, i);
        ok &= !file->file || consider(album, file, diag);
        for (guint member = 0; member < file->children->len; member++)
            ok &= consider(album, bk_node_child(file, member), diag);
    }
    /* With nothing where games keep music, any loose audio is it. */
    for (guint i = 0, count = ok && !has_tracks(album) ? root->children->len : 0; i < count; i++) {
        BkNode *file = bk_node_child(root, i);
        ok &= !file->file || file->kind || !is_audio(file) || add_track(album, file, diag);
    }
    return ok && (album->songs->len || bk_error(diag, bk_at(album->direct->game->path),
                                                "found no music here; give the game's whole "
                                                "folder, or the archive that holds its tracks"));
}

static int compare_ranks(const void *a, const void *b) {
    uint32_t left = (*(BkSong *const *)a)->rank, right = (*(BkSong *const *)b)->rank;
    return BK_ORDER(left, right);
}

BkAlbum *bk_album_open(const BkMusicOptions *options, BkDiag *diag) {
    g_autoptr(BkAlbum) album = g_new0(BkAlbum, 1);
    album->songs = g_ptr_array_new_with_free_func(free_song);
    BkGame *game = bk_game_open(options->game, diag);
    g_autofree char *profile = game ? bk_match_choose(game, options->profile, diag) : NULL;
    album->direct = bk_direct_new(game, profile, &options->work, diag);
    if (!album->direct || !bk_archive_supply_names(album->direct, options->names, diag) ||
        !find_songs(album, diag) || !bk_album_read_titles(album, diag))
        return NULL;
    g_ptr_array_sort(album->songs, compare_ranks); /* stable */
    uint32_t counts[2] = {};
    for (guint i = 0; i < album->songs->len; i++)
        bk_album_song(album, i)->number = ++counts[bk_album_song(album, i)->midi != NULL];
    return g_steal_pointer(&album);
}

bool bk_album_refuse_name(const BkAlbum *album, const char *name, BkDiag *diag) {
    g_autofree const char **names = g_new0(const char *, album->songs->len + 1);
    for (guint i = 0; i < album->songs->len; i++)
        names[i] = bk_album_song(album, i)->name;
    const char *near = bk_nearest(name, names);
    g_autofree char *advice =
        near && strcmp(near, name) != 0 ? g_strdup_printf("did you mean '%s'?", near) : NULL;
    return bk_error(diag, bk_at(album->direct->game->path), "there is no such track as '%s'; %s",
                    name, advice ? advice : "'bunkai music list' shows those that there are");
}
