/* PNG files. Gamma and colour profiles are ignored: a pixel's numbers are its colour. */
#pragma once

#include "base/data.h"
#include "files/picture.h"

/* Indexed if the file is. `name` is for messages. */
BkPicture *bk_png_decode(BkSpan bytes, const char *name, BkDiag *diag);
BkPicture *bk_png_read(const char *path, BkDiag *diag);

/* Indexed if the picture is; else RGB, or RGBA if any pixel is not opaque. The picture must have
 * pixels, and a size that bk_picture_size_fits accepts. */
BkData *bk_png_encode(const BkPicture *picture);
/* Refuses to replace any of `inputs`, as bk_write_file does. */
bool bk_png_write(const char *path, const BkPicture *picture, const char *const *inputs,
                  BkDiag *diag);
