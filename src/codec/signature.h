/* Finding bytes by a pattern such as "74 ?? 8B". */
#pragma once

#include "base/bytes.h"
#include "base/diag.h"

enum { BK_ANY_BYTE = -1 };

/* Owned array of int16_t: bytes, or BK_ANY_BYTE. NULL if the text is no pattern. */
GArray *bk_signature_parse(const char *text, BkPlace place, BkDiag *diag);
/* How often it occurs. `found` is set to the last place. */
size_t bk_signature_find(const GArray *signature, BkSpan bytes, size_t *found);
