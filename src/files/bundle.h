/* The zip and 7z files that games come in. */
#pragma once

#include "files/game.h"

enum { BK_MAX_GAME_FILES = 100000 };

/* Also true for RAR, which bk_bundle_read refuses by name. */
bool bk_is_bundle(BkSpan bytes);
bool bk_bundle_read(BkGame *game, BkData *bundle, BkDiag *diag);

/* Whether a path component is something that desktops and git leave beside a game. */
bool bk_is_desktop_litter(const char *component);
