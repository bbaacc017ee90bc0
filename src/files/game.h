/* The files of a game, whether it is one file, a folder, a zip or a 7z. */
#pragma once

#include "base/data.h"
#include "base/diag.h"

typedef struct BkGameFile {
    char *stored_name; /* relative, as found; builds write it back under this name */
    char *name;        /* the same as UTF-8 */
    char *path;        /* on disk, or NULL inside a zip or 7z */
    size_t size;
    BkData *data; /* NULL until bk_game_file_data */
    bool pinned;  /* a project already knew it */
} BkGameFile;

typedef struct BkGame {
    char *path;
    GPtrArray *files;  /* BkGameFile, sorted by name; borrowed ones may follow */
    char *parent_path; /* of the set that files were borrowed from, or NULL */
    bool unvouched;    /* no user has named its profile, so a chip must have the right hash */
} BkGame;

/* With no files yet. */
BkGame *bk_game_new(const char *path);
BkGame *bk_game_open(const char *path, BkDiag *diag);
void bk_game_free(BkGame *game);
/* Takes `data`, which may be NULL for a file on disk. */
BkGameFile *bk_game_add(BkGame *game, const char *stored_name, BkData *data);
/* The folder, zip or 7z of that name beside `game`, or NULL. Its files are called ../NAME/FILE. */
BkGame *bk_game_open_beside(const BkGame *game, const char *name, BkDiag *diag);
/* Moves a file from `parent` to `game`. */
void bk_game_borrow(BkGame *game, BkGame *parent, BkGameFile *file);
/* By name, for g_ptr_array_sort. */
int bk_game_compare_files(const void *a, const void *b);
/* Borrowed; read on first use. */
BkData *bk_game_file_data(BkGameFile *file, BkDiag *diag);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkGame, bk_game_free)
