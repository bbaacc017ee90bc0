/* A piece of music: a WAV or an Ogg, and its loop, wherever the game keeps that. */
#pragma once

#include "files/wav.h"
#include "project/kind.h"

extern const BkKind bk_kind_track, bk_kind_soundtrack;

/* As the end of a loop: wherever the audio ends. */
constexpr uint64_t BK_LOOP_TO_END = UINT64_MAX;

/* A file beside the audio that holds its loop. */
typedef struct BkLoopForm {
    /* Its name: the audio's, less the extension unless `keeps_extension`, between these two. */
    const char *prefix, *ending;
    bool keeps_extension;
    uint32_t unit; /* bytes of audio that its numbers count; 0 for frames */
    /* False if the file is damaged. */
    bool (*read)(BkData *file, BkLoop *loop);
    /* NULL if the file has no place for that loop. */
    BkData *(*write)(BkData *file, BkLoop loop);
} BkLoopForm;

/* Ended by one with no `read`. */
extern const BkLoopForm bk_loop_forms[];

typedef enum BkLoopHome {
    BK_LOOP_NOWHERE,
    BK_LOOP_IN_FILE,
    BK_LOOP_IN_CUES,   /* of the WAV itself */
    BK_LOOP_IN_PARENT, /* a soundtrack, which hands it over as a `smpl` chunk */
} BkLoopHome;

typedef struct BkTrack {
    BkSound sound; /* has no PCM if there is an `ogg` */
    BkData *ogg;   /* owned */
    BkWav wav;     /* of an original that is a WAV */
    BkLoop marks;  /* what its editable audio file says */
    BkLoop loop;
    BkLoopHome home;
    const BkLoopForm *form;
    BkNode *loop_file; /* not taken if an earlier copy of the track has it */
} BkTrack;

void bk_track_free(BkTrack *track);
/* Whether a node is where games keep music, judged by its name alone. */
bool bk_track_is_placed(const BkNode *node);
/* Decodes an Ogg if need be. */
bool bk_track_sound(const BkTrack *track, const char *name, BkSound *sound, BkDiag *diag);

/* A track to stand in for `original`, from any audio file, and with no loop yet. */
BkTrack *bk_track_from_file(const BkTrack *original, BkData *file, const char *name,
                            BkAudioInfo *info, BkDiag *diag);
/* `loop` counts frames at `rate`. Refuses what the game has no way to store. */
bool bk_track_set_loop(BkTrack *track, const BkNode *node, BkLoop loop, uint32_t rate,
                       BkPlace place, BkDiag *diag);

bool bk_track_export(const BkNode *node, BkExport *out, BkDiag *diag);
void *bk_track_import(const BkNode *node, BkImport *in, BkDiag *diag);

/* Where a track of a soundtrack starts in that file. */
uint64_t bk_soundtrack_offset(const BkNode *track);

/* Finding what belongs with a track: neighbours.c. */

/* Owned: without folders or extension. */
char *bk_music_stem(const char *name);
/* The first file, or member of an archive, that fits the pattern. */
BkNode *bk_music_find(BkTree *tree, const char *pattern, BkDiag *diag);
/* Takes a file that describes `node`, and its copies in other archives, such as a translation's.
 * A copy that differs is an error if they `must_agree`, and is otherwise left alone. */
bool bk_music_take_copies(BkNode *node, BkNode *file, bool must_agree, BkDiag *diag);
/* Takes the new bytes of all those. */
void bk_music_put_copies(const BkNode *node, BkData *data);
/* Whether one archive's members may replace another's: a stray copy's do not replace the game's. */
bool bk_music_may_override(const BkNode *later, const BkNode *earlier);
/* Sets track->form and track->loop_file if there is one. */
void bk_music_find_loop_file(const BkNode *node, BkTrack *track, BkDiag *diag);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkTrack, bk_track_free)
