/* The profile for a game that has none. */
#pragma once

#include "bunkai/project.h"
#include "files/game.h"
#include "project/profile.h"

/* Whether the game is one DOS or Windows executable, which needs no --cpu. */
bool bk_starter_is_executable(BkGame *game);
/* With `program->cpu` set, the game must be one file, and becomes code. */
BkProfile *bk_starter_profile(BkGame *game, const BkProgram *program, BkDiag *diag);
