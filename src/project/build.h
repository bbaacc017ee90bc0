/* The game as `build` would write it, for commands that run or draw it instead. */
#pragma once

#include "project/project.h"

/* Builds in memory: the edits, and then the patches that `options` names. */
bool bk_project_build(BkProject *project, const BkProjectOptions *options, BkDiag *diag);
