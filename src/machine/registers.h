/* The CPU's registers by name. */
#pragma once

#include "cpu/z80_core.h"

typedef struct BkRegisterField {
    const char *name;
    BkZ80Pair pair;
    uint8_t shift;
    uint16_t mask; /* after shifting */
} BkRegisterField;

enum { BK_REGISTER_PAIRS = 7, BK_REGISTER_FIELDS = 15 };

/* The pairs come first. */
extern const BkRegisterField bk_register_fields[BK_REGISTER_FIELDS];

/* Ignores case. NULL if there is none. */
const BkRegisterField *bk_register_find(const char *name);

static inline uint16_t bk_register_get(const BkZ80State *cpu, const BkRegisterField *field) {
    return cpu->pairs[field->pair] >> field->shift & field->mask;
}

static inline void bk_register_set(BkZ80State *cpu, const BkRegisterField *field, uint16_t value) {
    uint16_t *pair = &cpu->pairs[field->pair];
    *pair = (uint16_t)((*pair & ~(field->mask << field->shift)) | value << field->shift);
}
