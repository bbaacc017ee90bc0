/* An open project folder, and the steps that commands are made of. */
#pragma once

#include "files/disk.h"
#include "files/lock.h"
#include "files/stage.h"
#include "project/ledger.h"
#include "project/settings.h"
#include "project/tree.h"

#define BK_FILES_FOLDER "files"
#define BK_PROFILE_FILE "profile.yaml"
#define BK_NOTES_FILE "notes.txt"
#define BK_EVIDENCE_FILE "evidence.txt"

typedef struct BkProject {
    char *folder;
    BkLock *lock;
    BkWork work;
    BkSettings *settings;
    BkStamps *stamps; /* only a build has them; all else reads every byte */
    BkLedger *ledger;
    BkNotes *notes;
    BkNotes *evidence; /* what runs have seen, in the same syntax */
    BkGame *game;
    BkProfile *profile;
    BkTree *tree;
    BkHash shape;          /* of the profile and the original together */
    bool upgrading;        /* raw files that are not edited may now be recognised */
    BkArena *translations; /* holds the chosen catalogue's text; may be NULL */
    BkProgress catalogued; /* its counts of translated and fuzzy strings */
    /* For an experiment, whose build is never written. */
    GHashTable *stand_ins; /* file name -> BkData, read in its place; may be NULL */
    bool unaudited;        /* code may move though something may still point at it */
    GMutex paths_lock;
    GStringChunk *paths;
} BkProject;

/* Locks the folder and reads nothing. */
BkProject *bk_project_new(const char *folder, const BkWork *work);
void bk_project_free(BkProject *project);
/* Borrowed until the project is freed: `name` joined to the folder. */
const char *bk_project_path(BkProject *project, const char *name);
/* Reads the settings, the ledger and the notes. */
bool bk_project_read_state(BkProject *project, bool need_ledger, BkDiag *diag);
/* Opens `game`, or with NULL the one that the settings name, and checks it against the pins. */
bool bk_project_read_game(BkProject *project, const char *game, BkPinning pinning, BkDiag *diag);
/* Reads the project's profile, looking first in `in_memory` (may be NULL), and starts the tree. */
bool bk_project_plant(BkProject *project, GHashTable *in_memory, BkDiag *diag);
/* The three steps above. */
bool bk_project_load(BkProject *project, const BkProjectOptions *options, BkDiag *diag);
/* A new project, loaded. */
BkProject *bk_project_open(const BkProjectOptions *options, BkDiag *diag);

/* Owned: the nodes and progress of a project whose tree is open. */
BkProjectState *bk_project_state(const BkProject *project);
/* Adds what was typed into the listings to the notes in memory. Call before opening a node. */
bool bk_project_harvest(BkProject *project, BkDiag *diag);
bool bk_project_stage_notes(BkProject *project, BkStage *stage, BkDiag *diag);

/* Opens the nodes whose files or translations were changed, and marks them as touched. */
bool bk_project_find_edits(BkProject *project, const char *language, BkDiag *diag);
/* Builds in memory, setting `built` on what changed. With `forced`, encodes every open node. */
bool bk_project_assemble(BkProject *project, bool forced, BkDiag *diag);

/* Owned: relative to the project. */
char *bk_node_file_name(const BkNode *node, const char *suffix);
typedef bool (*BkExportSink)(void *user, const BkNode *node, const char *name, BkFileRole role,
                             BkData *data, BkDiag *diag);
bool bk_node_export(const BkNode *node, BkExportSink sink, void *user, BkDiag *diag);
/* Owned: name -> BkData. */
GHashTable *bk_node_export_to_memory(const BkNode *node);
/* Owned: a text file of the node, as `import` would get it. */
char *bk_node_read_text(BkProject *project, const BkNode *node, const char *suffix, BkDiag *diag);
/* Sets `imported` and `edited`. */
bool bk_node_import(BkProject *project, BkNode *node, BkDiag *diag);
bool bk_node_recheck(const BkNode *node, BkEncoder *encoder, BkDiag *diag);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkProject, bk_project_free)
