/* Opening whatever the user named, a project or a game, to ask about its original. */
#pragma once

#include "project/project.h"

/* For a game, the result has no folder: just the game, its profile and the tree. No node is open.
 */
BkProject *bk_subject_open(const BkSubject *subject, BkDiag *diag);
