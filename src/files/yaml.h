/* YAML as a tree of text that remembers its lines. Values get their types from files/schema.h. */
#pragma once

#include "base/arena.h"
#include "base/diag.h"

typedef enum BkYamlType { BK_YAML_SCALAR, BK_YAML_LIST, BK_YAML_MAP } BkYamlType;

typedef struct BkYaml BkYaml;
struct BkYaml {
    BkYamlType type;
    BkPlace place;    /* inside a map, the line of the key */
    const char *key;  /* inside a map, else NULL */
    const char *text; /* scalars only */
    const BkYaml **items;
    size_t count;
};

/* The tree lives in `arena`. An empty document is an empty map. */
const BkYaml *bk_yaml_parse(BkArena *arena, const char *text, const char *name, BkDiag *diag);
/* `top` laid over `base`: maps merge key by key, and anything else replaces. */
const BkYaml *bk_yaml_overlay(BkArena *arena, const BkYaml *base, const BkYaml *top);

/* All of these accept NULL. They do not report: check the tree against a schema first. */
const BkYaml *bk_yaml_get(const BkYaml *map, const char *key);
/* A lone value counts as a list of one. */
size_t bk_yaml_length(const BkYaml *list);
const BkYaml *bk_yaml_item(const BkYaml *list, size_t index);
/* With a NULL key, these read `map` itself as a scalar. */
const char *bk_yaml_text(const BkYaml *map, const char *key, const char *fallback);
int64_t bk_yaml_int(const BkYaml *map, const char *key, int64_t fallback);
bool bk_yaml_flag(const BkYaml *map, const char *key, bool fallback);
BkRange bk_yaml_range(const BkYaml *map, const char *key, BkRange fallback);
/* The index of the value in `choices`, which ends with NULL. */
int32_t bk_yaml_choice(const BkYaml *map, const char *key, const char *const *choices,
                       int32_t fallback);
/* The key's place, or the map's if the key is absent. */
BkPlace bk_yaml_place(const BkYaml *map, const char *key);

/* Appends text in double quotes, so that it reads back the same. */
void bk_yaml_quote(GString *out, const char *text);
