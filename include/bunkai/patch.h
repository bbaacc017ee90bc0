/* IPS and BPS patches. */
#ifndef BUNKAI_PATCH_H
#define BUNKAI_PATCH_H

#include "bunkai/base.h"

/* All arguments are paths. The extension of `patch`, .bps or .ips, picks the format. */
BK_API bool bk_patch_create(const char *old, const char *changed, const char *patch, BkDiag *diag);
/* The format is taken from the contents. */
BK_API bool bk_patch_apply(const char *patch, const char *old, const char *output, BkDiag *diag);

#endif
