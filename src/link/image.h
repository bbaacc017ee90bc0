/* A writable copy of some data that copies only the pages written to. */
#pragma once

#include "base/data.h"

typedef struct BkImage BkImage;

/* `original` is cut to `size`, or padded with zeros. */
BkImage *bk_image_new(BkData *original, size_t size);
void bk_image_free(BkImage *image);
void bk_image_write(BkImage *image, size_t offset, BkSpan bytes);
uint8_t bk_image_byte(const BkImage *image, size_t offset);
/* The present contents. */
BkData *bk_image_data(const BkImage *image);
