/* Writing a built game, and its patches. */
#pragma once

#include "files/stage.h"
#include "project/project.h"

/* Stages the game's files, replacing only what this project wrote. */
bool bk_output_stage_game(BkProject *project, BkStage *stage, const BkBuildOptions *options,
                          BkDiag *diag);
/* Stages one patch for each changed file; `stage` is for the folder of `patch`. */
bool bk_output_stage_patches(const BkProject *project, BkStage *stage, const char *patch,
                             BkDiag *diag);
