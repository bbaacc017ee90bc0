/* What the kinds of picture file share. Their model is a BkBitmapModel. */
#pragma once

#include "codec/bitmap.h"
#include "project/kind.h"

typedef struct BkBitmapModel {
    BkBitmap bitmap;
    uint8_t *pens; /* NULL unless it was imported: then the bitmap's file still has the old ones */
} BkBitmapModel;

/* Reads and checks a file. `name` is for messages. */
bool bk_bitmap_open(BkBitmap *bitmap, const BkBitmapFormat *format, BkSpan file, const char *name,
                    BkDiag *diag);
/* Owned: a copy of the model's pixels. */
uint8_t *bk_bitmap_pens(const BkBitmapModel *model);

/* The operations of BkKind. */
void *bk_bitmap_decode(BkNode *node, const BkBitmapFormat *format, BkDiag *diag);
void bk_bitmap_free(void *model);
bool bk_bitmap_export(const BkNode *node, BkExport *out, BkDiag *diag);
void *bk_bitmap_import(const BkNode *node, BkImport *in, BkDiag *diag);
bool bk_bitmap_equal(const void *a, const void *b);
bool bk_bitmap_encode(const BkNode *node, const void *model, BkEncoder *encoder, BkDiag *diag);
bool bk_bitmap_describe(const BkNode *node, BkDescription *out, BkDiag *diag);

/* Gives `bitmap` the colours of `picture`, and makes that an indexed picture of the bitmap's pens.
 */
bool bk_bitmap_recolour(BkBitmap *bitmap, BkPicture *picture, const char *name, BkDiag *diag);
