/* A game on its machine: the glue between a tree of nodes and src/machine. */
#pragma once

#include "bunkai/run.h"
#include "machine/formula.h"
#include "machine/machine.h"
#include "project/inputs.h"
#include "project/project.h"

typedef struct BkBoard {
    BkMachine *machine;
    BkProject *project; /* NULL for a game */
    BkTree *tree;       /* the project's, or owned with the two below */
    BkGame *game;
    BkProfile *profile;
    BkArena *arena;
    GPtrArray *regions;  /* BkNode: those that memory shows */
    GPtrArray *programs; /* BkNode: their `code` nodes; NULL until bk_board_programs */
    GPtrArray *inputs;   /* that no output may replace */
    GPtrArray *tilesets;
} BkBoard;

/* A project is built in memory first, and stays locked while the board lives. */
BkBoard *bk_board_open(const BkRunSource *source, BkDiag *diag);
/* Takes `project`, which has been built. */
BkBoard *bk_board_of_project(BkProject *project, BkDiag *diag);
void bk_board_free(BkBoard *board);
/* Needed once before anything is drawn. */
bool bk_board_load_video(BkBoard *board, BkDiag *diag);
/* Holds the buttons that a text file lists, frame by frame. */
bool bk_board_read_buttons(BkBoard *board, const char *path, BkDiag *diag);
/* Refuses a path that the game or the project needs. */
bool bk_board_may_write(const BkBoard *board, const char *path, BkDiag *diag);
/* Borrowed. The first call disassembles them. */
const GPtrArray *bk_board_programs(BkBoard *board);

/* Names, as they stand in the edited game. */

BkFormulaScope bk_board_names(BkBoard *board);
/* A number, a name, or arithmetic on them, from 0 to `largest`. */
bool bk_board_number(BkBoard *board, const char *text, int64_t largest, BkPlace place,
                     int64_t *value, BkDiag *diag);
/* One address, or "A..B". */
bool bk_board_range(BkBoard *board, const char *text, BkPlace place, BkRange *range, BkDiag *diag);
/* Owned: an address in the ROM that is mapped now, as "name+3"; or NULL. */
char *bk_board_place(BkBoard *board, uint16_t address);
/* Sets the `place` of each BkWatch. */
void bk_board_name_watches(BkBoard *board, GArray *watches);

/* Adds to the project's evidence file. `uses` has BK_Z80_SPACE BkByteUse bytes for each program. */
bool bk_evidence_save(BkProject *project, const GPtrArray *programs, const uint8_t *uses,
                      BkDiag *diag);
/* Adds what the machine has recorded to the project's evidence file. */
bool bk_board_save_evidence(BkBoard *board, BkDiag *diag);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkBoard, bk_board_free)
