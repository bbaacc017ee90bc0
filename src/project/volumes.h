/* Looking inside disk images for the files that a profile describes. */
#pragma once

#include "files/game.h"

/* Owned: the files inside the game's disk images, called IMAGE/PATH. There may be none. */
BkGame *bk_volumes_list(const BkGame *game);
