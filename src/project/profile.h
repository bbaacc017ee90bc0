/* A profile: how to recognise a game, and which bytes are what. */
#pragma once

#include "base/data.h"
#include "files/schema.h"

typedef struct BkKind BkKind;

typedef struct BkProfile {
    BkArena *arena;
    const BkYaml *root; /* with its includes laid beneath it */
    const char *main_name;
    GHashTable *files; /* name -> BkData: the profile, its includes and the files that they name */
} BkProfile;

/* Where the files of a profile are looked for, in this order, and then among the bundled ones. */
typedef struct BkProfileSource {
    GHashTable *in_memory; /* name -> BkData; may be NULL */
    const char *folder;    /* may be NULL */
} BkProfileSource;

/* Reads and checks it. */
BkProfile *bk_profile_load(const BkProfileSource *source, const char *name, BkDiag *diag);
/* Only reads it: enough to match or list a bundled profile. */
BkProfile *bk_profile_read(const BkProfileSource *source, const char *name, BkDiag *diag);
/* What `--profile` takes: a file, or else the name of a bundled profile. */
BkProfile *bk_profile_open(const char *name_or_path, BkDiag *diag);
void bk_profile_free(BkProfile *profile);
/* Changes when anything but comments and layout does. */
BkHash bk_profile_hash(const BkProfile *profile);

/* Owned: the bundled profiles' names. */
char **bk_profile_bundled_names(void);

/* The kind that a node's description names or implies, or NULL. `spec` may be NULL. */
const BkKind *bk_profile_kind(const BkYaml *spec);
/* False for knowledge of one exact binary when the game is another. */
bool bk_profile_applies(const BkYaml *spec, bool exact);
/* Adds the value of every BK_KEY_FILE to `files`. */
bool bk_profile_check(const BkYaml *root, GPtrArray *files, BkDiag *diag);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkProfile, bk_profile_free)
