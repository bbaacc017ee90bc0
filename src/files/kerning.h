/* Pair kerning from an OpenType GPOS table, which FreeType does not read. */
#pragma once

#include "base/bytes.h"

/* What to add to the first glyph's advance, in font units. A damaged table gives 0. */
int32_t bk_gpos_kerning(BkSpan table, uint32_t first, uint32_t second);
