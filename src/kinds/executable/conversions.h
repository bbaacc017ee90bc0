#pragma once

#include "base/diag.h"

/* Whether a translation has the printf conversions of its original, but for any at the end. */
bool bk_check_conversions(const char *original, const char *translation, BkPlace place,
                          BkDiag *diag);
