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
} BkGameFile;

typedef struct BkGame {
    char *path;
    GPtrArray *files; /* BkGameFile, sorted by name */
} BkGame;

BkGame *bk_game_open(const char *path, BkDiag *diag);
void bk_game_free(BkGame *game);
/* Takes `data`, which may be NULL for a file on disk. */
BkGameFile *bk_game_add(BkGame *game, const char *stored_name, BkData *data);
/* Borrowed; read on first use. */
BkData *bk_game_file_data(BkGameFile *file, BkDiag *diag);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkGame, bk_game_free)
