/* Descriptions that a profile gives in full, or by the name of a bundled preset. */
#pragma once

#include "files/schema.h"

typedef struct BkPresets {
    const char *resource; /* a YAML map from names to descriptions */
    const char *noun;     /* for messages */
    const BkKey *keys;
} BkPresets;

/* Every preset; the tree lives in `arena`. */
const BkYaml *bk_presets_all(const BkPresets *presets, BkArena *arena);
/* The description that `spec` is or names, checked against the keys. */
const BkYaml *bk_presets_resolve(const BkPresets *presets, const BkYaml *spec, BkArena *arena,
                                 BkDiag *diag);
/* What a command line gives: a preset's name, a YAML file, or YAML in braces. */
const BkYaml *bk_presets_argument(const BkPresets *presets, const char *argument, BkArena *arena,
                                  BkDiag *diag);

/* Reads a list whose items are numbers, or runs such as `0..7`, `7..0` and `0..112 by 16`, with
 * values up to `highest`. Returns how many there are, from 1 to `capacity`, or 0 after an error. */
uint32_t bk_sequence_read(const BkYaml *list, uint32_t highest, uint32_t *values, uint32_t capacity,
                          BkDiag *diag);

/* Some bits of a word, as one number. */
typedef struct BkBitField {
    uint32_t count;
    uint32_t positions[32]; /* least significant first */
} BkBitField;

/* `list` is a sequence of positions in a word of `size` bytes; NULL gives an empty field. */
bool bk_bit_field_read(const BkYaml *list, uint32_t size, BkBitField *field, BkDiag *diag);
uint32_t bk_bit_field_get(const BkBitField *field, uint32_t word);
/* The word that has `value` in the field and nothing else. */
uint32_t bk_bit_field_spread(const BkBitField *field, uint32_t value);

static inline uint32_t bk_bit_field_mask(const BkBitField *field) {
    return bk_bit_field_spread(field, UINT32_MAX);
}

static inline uint64_t bk_bit_field_values(const BkBitField *field) {
    return UINT64_C(1) << field->count;
}
