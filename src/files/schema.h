/* The keys that a YAML map may have. One table gives both validation and the reference page. */
#pragma once

#include "files/yaml.h"

typedef enum BkKeyType {
    BK_KEY_TEXT,
    BK_KEY_NUMBER, /* within `limits` */
    BK_KEY_RANGE,  /* A..B or one number, within `limits` */
    BK_KEY_FLAG,
    BK_KEY_CHOICE, /* one of `choices` */
    BK_KEY_HEX,    /* bytes, as "4D 5A" */
    BK_KEY_FILE,   /* a file beside the profile, which the project keeps a copy of */
    BK_KEY_MAP,    /* with `keys`; or one of `choices`, if those are given too */
    BK_KEY_ANY,    /* checked by its reader */
} BkKeyType;

enum {
    BK_REQUIRED = 1,
    BK_MANY = 2,  /* one value, or a list of them */
    BK_NAMED = 4, /* a map from names of the author's choosing to values */
};

/* Tables end with a key whose name is NULL. */
typedef struct BkKey BkKey;
struct BkKey {
    const char *name;
    BkKeyType type;
    uint32_t flags;
    const char *help;
    BkRange limits; /* all zero means 0 to 2^40 */
    const char *const *choices;
    const BkKey *keys;
};

/* Checks `map` against all `tables` together (the list ends with NULL), reporting every fault.
 * Adds the value of each BK_KEY_FILE to `files`, unless that is NULL. */
bool bk_schema_check(const BkYaml *map, const BkKey *const *tables, GPtrArray *files, BkDiag *diag);

/* Appends a Markdown table. */
void bk_schema_describe(const BkKey *keys, GString *out);
