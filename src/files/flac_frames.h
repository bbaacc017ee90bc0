/* Moving an encoded FLAC frame to another place in a stream. */
#pragma once

#include "base/bytes.h"

/* Appends `frame` under a new number: its first sample's if the stream's blocks are `variable`,
 * and otherwise its own. The frame's present number must be below 128. */
void bk_flac_append_frame(GByteArray *out, BkSpan frame, bool variable, uint64_t number);
