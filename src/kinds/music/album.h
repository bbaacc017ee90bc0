/* All the music of a game, with its titles and order. */
#pragma once

#include "bunkai/music.h"
#include "codec/midi.h"
#include "kinds/music/track.h"
#include "project/direct.h"

typedef struct BkSong {
    BkNode *node; /* an open track, or the loaded bytes of a MIDI file */
    BkMidi *midi; /* NULL for a track */
    char *name, *title;
    uint32_t rank;   /* in the Music Room; UINT32_MAX if it is not there */
    uint32_t number; /* from 1, among the tracks or among the MIDI files */
} BkSong;

typedef struct BkAlbum {
    BkDirect *direct;
    GPtrArray *songs; /* BkSong, in order */
} BkAlbum;

/* A game without music is an error. */
BkAlbum *bk_album_open(const BkMusicOptions *options, BkDiag *diag);
void bk_album_free(BkAlbum *album);
/* Sets `title` and `rank` from the game's own files. */
bool bk_album_read_titles(BkAlbum *album, BkDiag *diag);
/* Reports that no song has that name. Returns false. */
bool bk_album_refuse_name(const BkAlbum *album, const char *name, BkDiag *diag);

static inline BkSong *bk_album_song(const BkAlbum *album, size_t index) {
    return album->songs->pdata[index];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkAlbum, bk_album_free)
