/* Windows bitmaps: uncompressed, with 1, 4, 8, 24 or 32 bits a pixel. */
#pragma once

#include "base/bytes.h"
#include "files/picture.h"

BkPicture *bk_bmp_decode(BkSpan bytes, const char *name, BkDiag *diag);
