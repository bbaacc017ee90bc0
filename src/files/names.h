/* Names that come from games, archives and profiles, and may be anything. */
#pragma once

#include <glib.h>

/* Whether a relative path with forward slashes stays inside the folder that it is joined to. */
bool bk_name_is_contained(const char *name);

/* Owned UTF-8: the name itself if it is UTF-8, else read as CP932, else with %XX for bad bytes. */
char *bk_name_to_utf8(const char *raw);

/* Owned: a contained path that every system can store, with `\` taken as a separator.
 * Whatever is unsafe becomes %XX. */
char *bk_name_make_safe(const char *utf8);

/* Owned: equal for names that differ only in case, composed form or kind of slash. */
char *bk_name_fold(const char *utf8);

/* Whether a name fits a pattern with * and ?, compared as folded. A pattern without a slash is
 * tried on the last component. */
bool bk_name_matches(const char *pattern, const char *utf8);

/* Hands out safe names that stay distinct on a file system that ignores case. */
typedef GHashTable BkNameSet;
BkNameSet *bk_name_set_new(void);
/* Owned: the safe form of `utf8`, with ~2, ~3 ... added if that is in use. */
char *bk_name_set_claim(BkNameSet *set, const char *utf8);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkNameSet, g_hash_table_unref)
