/* bunkai.yaml: the project's format version, and which original it belongs to. */
#pragma once

#include "base/parallel.h"
#include "files/game.h"
#include "files/stamps.h"
#include "files/yaml.h"

#define BK_SETTINGS_FILE "bunkai.yaml"

enum { BK_PROJECT_FORMAT = 1 };

typedef struct BkPin {
    const char *name;
    size_t size;
    BkHash hash;
} BkPin;

/* Strings live in the arena. Paths are relative to the project. */
typedef struct BkSettings {
    BkArena *arena;
    const char *game;
    const char *bundled_profile, *profile_file; /* where the profile came from; either or neither */
    GArray *pins;                               /* BkPin */
} BkSettings;

BkSettings *bk_settings_new(void);
BkSettings *bk_settings_read(const char *path, BkDiag *diag);
void bk_settings_free(BkSettings *settings);
BkData *bk_settings_write(const BkSettings *settings);

typedef enum BkPinning {
    BK_PINS_ONLY,   /* every pinned file must be there; others are dropped */
    BK_PINS_EXTEND, /* every pinned file must be there; others are pinned too */
    BK_PINS_REPLACE /* the game is pinned as it now is */
} BkPinning;

/* Finds the pinned files by content, and gives them the names that they were pinned under. Without
 * `stamps`, which may be NULL, every file is loaded. */
bool bk_settings_pin(BkSettings *settings, BkGame *game, BkPinning pinning, BkStamps *stamps,
                     const BkWork *work, BkDiag *diag);
/* Of a file of a game that has been pinned. */
BkHash bk_settings_hash_of(const BkSettings *settings, const BkGameFile *file);
