/* Animated PNG files, which loop for ever. */
#pragma once

#include "base/data.h"
#include "files/picture.h"

/* Returns frame `index`, owned. All frames are indexed, with one size and one palette. It is called
 * from several threads. */
typedef BkPicture *(*BkFrameSource)(const void *user, uint32_t index);

BkData *bk_apng_encode(BkFrameSource source, const void *user, uint32_t frames,
                       uint32_t per_second);
