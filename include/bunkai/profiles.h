/* The profiles that are compiled in. */
#ifndef BUNKAI_PROFILES_H
#define BUNKAI_PROFILES_H

#include "bunkai/base.h"

typedef struct BkProfileInfo {
    char *name, *title;
    bool checked; /* against the real game */
} BkProfileInfo;

/* Owned, sorted by name, and ended by an entry whose name is NULL. */
BK_API BkProfileInfo *bk_profiles_list(void);
BK_API void bk_profiles_free(BkProfileInfo *list);
/* Borrowed YAML. */
BK_API const char *bk_profile_source(const char *name, BkDiag *diag);
/* Owned Markdown: every key of a profile and of each kind. */
BK_API char *bk_profile_reference(void);

#endif
