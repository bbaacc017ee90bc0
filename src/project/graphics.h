/* The tiles and colours that a profile describes, for whatever draws with them. */
#pragma once

#include "codec/colour.h"
#include "codec/tileset.h"
#include "project/peek.h"

/* Of a `palette` node. Sets `table` to the bytes that hold its colours. */
bool bk_palette_locate(const BkPeek *node, BkColourFormat *format, BkSpan *table, BkDiag *diag);

/* Of a `tiles` node. If its palette or lookup table is absent, the colouring is `invented`. */
BkTileset *bk_tileset_open(const BkPeek *node, BkDiag *diag);
