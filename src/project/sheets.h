/* How a profile wants the sheet of a `tiles` node laid out and coloured. */
#pragma once

#include "codec/sheet.h"
#include "project/peek.h"

/* Owned: the set of each tile, which `sheet` borrows along with `tiles`. */
uint32_t *bk_sheet_plan(const BkPeek *node, const BkTileset *tiles, BkSheet *sheet, BkDiag *diag);
