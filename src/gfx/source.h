/* The pictures that the gfx commands start from. */
#pragma once

#include "bunkai/gfx.h"
#include "files/picture.h"

typedef struct BkSource {
    BkPicture *picture;
    BkPoint cell;      /* of a sheet, whose tiles are posed one by one; else zero */
    GPtrArray *inputs; /* that no output may replace */
} BkSource;

BkSource *bk_source_of_file(const char *path, BkDiag *diag);
/* With the project's edits. */
BkSource *bk_source_of_node(const BkProjectOptions *options, const char *node, bool whole,
                            BkDiag *diag);
void bk_source_free(BkSource *source);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkSource, bk_source_free)
