/* Small lettering for pictures. */
#pragma once

#include "files/picture.h"

enum { BK_LETTER_WIDTH = 4, BK_LETTER_HEIGHT = 5 };

/* Owned: letters, digits, signs and points in white, on nothing. */
BkPicture *bk_label_draw(const char *text);
