/* Listing, exporting and replacing a game's music, without a project.
 *
 * A frame is one sample of every channel. A loop's end is the first frame after it. */
#ifndef BUNKAI_MUSIC_H
#define BUNKAI_MUSIC_H

#include "bunkai/base.h"

/* Only `game` is needed. */
typedef struct BkMusicOptions {
    const char *game;    /* a folder, zip, 7z or one archive */
    const char *profile; /* a bundled name or a file; else recognised */
    const char *names;   /* a text file with a name on each line, for hashed members */
    BkWork work;
} BkMusicOptions;

typedef struct BkTrackEntry {
    char *name;  /* the file's stem, without folders */
    char *title; /* NULL if the game gives none */
    char *file;  /* the file of the game that holds it */
    uint32_t rate, channels;
    uint64_t frames, loop_start, loop_end; /* the end is 0 if it plays once */
    int64_t offset;                        /* of the PCM or the Ogg in `file`; -1 if it is packed */
    uint64_t size;
    uint32_t frame_size; /* bytes; 0 for an Ogg */
} BkTrackEntry;

typedef struct BkMidiEntry {
    char *name, *title, *file;
    uint64_t ticks, loop_start, loop_end; /* the end is 0 if it has no loop marks */
    double seconds, loop_start_seconds, loop_end_seconds;
} BkMidiEntry;

/* In the order of the game's Music Room; then what that leaves out. */
typedef struct BkMusicList {
    BkTrackEntry *tracks;
    size_t track_count;
    BkMidiEntry *midi;
    size_t midi_count;
} BkMusicList;

BK_API BkMusicList *bk_music_list(const BkMusicOptions *options, BkDiag *diag);
BK_API void bk_music_list_free(BkMusicList *list);

typedef enum BkMusicFormat {
    BK_MUSIC_FLAC,
    BK_MUSIC_WAV,
    BK_MUSIC_OGG,
    BK_MUSIC_MIDI
} BkMusicFormat;

enum { BK_MUSIC_MAX_LOOPS = 1000, BK_MUSIC_MAX_FADE = 600 };

typedef struct BkMusicExport {
    const char *folder;
    /* Used if there is no folder, for a single track. Returns false to stop. */
    bool (*write)(void *user, const uint8_t *bytes, size_t size);
    void *user;
    const char *const *tracks; /* names or patterns, ended by NULL; with none, all */
    BkMusicFormat format;      /* a folder gets the MIDI files in any case */
    uint32_t loops;            /* 0 gives one pass with loop marks */
    double fade;               /* seconds, after the loops */
    bool split;                /* NAME and NAME.loop, as thcrap wants them */
    bool force;                /* also replace files that differ */
} BkMusicExport;

/* `count`, which may be NULL, receives the number of tracks and MIDI files. */
BK_API bool bk_music_export(const BkMusicOptions *options, const BkMusicExport *request,
                            size_t *count, BkDiag *diag);

typedef struct BkMusicReplacement {
    const char *track, *file;
    /* In frames of `file`; an end of 0 is its end. Without them its loop marks count, or all of it.
     */
    bool has_loop;
    uint64_t loop_start, loop_end;
} BkMusicReplacement;

/* Writes the whole game to `folder`. `force` also replaces files there that differ. */
BK_API bool bk_music_replace(const BkMusicOptions *options, const BkMusicReplacement *replacements,
                             size_t count, const char *folder, bool force, BkDiag *diag);

#endif
