/* "Did you mean ...?" */
#pragma once

#include "bunkai/base.h"

/* Owned: "did you mean 'x'?" if one candidate is near, else "choose from a, b, c". */
char *bk_suggest(const char *word, const char *const *candidates);
