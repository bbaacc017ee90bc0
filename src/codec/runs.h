/* Run-length coding in which a byte that equals the one before it is followed by a count of
 * further copies. */
#pragma once

#include "base/data.h"

BkData *bk_runs_pack(BkSpan plain);
/* NULL unless it gives exactly `size` bytes. */
BkData *bk_runs_unpack(BkSpan packed, uint64_t size);
