/* Numbers as people write them and as listings print them. */
#pragma once

#include "bunkai/base.h"

#include <glib.h>

/* As bk_parse_number, for text that is not terminated. */
bool bk_parse_number_n(const char *text, size_t length, int64_t *value);

/* Upper-case digits with no prefix, at least `digits` of them. Much faster than printf. */
void bk_append_hex(GString *out, uint64_t value, uint32_t digits);
void bk_append_decimal(GString *out, int64_t value);

static inline const char *bk_plural(uint64_t count) {
    return count == 1 ? "" : "s";
}
