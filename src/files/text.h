/* The one way in for every text file that a user may have saved. */
#pragma once

#include "base/data.h"
#include "base/diag.h"

constexpr size_t BK_MAX_TEXT_SIZE = (size_t)256 << 20;

/* Owned UTF-8 with LF line ends and a last LF. The input is UTF-8 unless a byte-order mark or
 * `encoding` (which may be NULL) names another. `name` is for messages. */
char *bk_text_decode(BkSpan bytes, const char *encoding, const char *name, BkDiag *diag);
char *bk_text_read(const char *path, const char *encoding, BkDiag *diag);
/* Whether it starts with a byte-order mark. */
bool bk_text_has_mark(BkSpan bytes);
