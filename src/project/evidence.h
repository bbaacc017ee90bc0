/* Weighing whether a file of a game is one that a profile describes. */
#pragma once

#include "files/game.h"
#include "files/yaml.h"

/* In rising order of trust. */
typedef enum BkEvidence {
    BK_NO_MATCH,
    BK_BY_CONTENT,
    BK_BY_NAME,
    BK_BY_CRC, /* but not by the SHA-1 given with it: enough to find a chip, as in MAME */
    BK_BY_HASH,
} BkEvidence;

/* Remembers the hashes and member lists that it has worked out, by file. */
typedef GHashTable BkDigests;
BkDigests *bk_digests_new(void);

/* `spec` is an entry of `files`. A file of another name is weighed only if `any_name`, since that
 * means reading it. */
BkEvidence bk_weigh_file(BkDigests *digests, const BkYaml *spec, BkGameFile *file, bool any_name);
bool bk_file_name_fits(const BkYaml *spec, const BkGameFile *file);
bool bk_file_start_fits(const BkYaml *spec, BkGameFile *file);

bool bk_spec_has_hash(const BkYaml *spec);
bool bk_spec_is_pattern(const BkYaml *spec);
/* Whether only a file that is called just what its key says can fit. */
bool bk_spec_needs_its_name(const BkYaml *spec);

/* Owned, for messages: the size and hashes that `spec` gives, and the same of a file. */
char *bk_describe_wanted(const BkYaml *spec);
char *bk_describe_found(BkDigests *digests, const BkYaml *spec, BkGameFile *file);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkDigests, g_hash_table_unref)
