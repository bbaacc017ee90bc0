/* Borrowed runs of bytes, and a bounds-checked reader and writer for integers. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>

typedef struct BkSpan {
    const uint8_t *data;
    size_t size;
} BkSpan;

typedef enum BkEndian { BK_LITTLE, BK_BIG } BkEndian;
/* By BkEndian, ended by NULL. */
extern const char *const bk_endian_names[];

static inline BkSpan bk_span_of(const GByteArray *array) {
    return (BkSpan){array->data, array->len};
}

static inline BkSpan bk_span_of_text(const char *text) {
    return (BkSpan){(const uint8_t *)text, strlen(text)};
}

static inline bool bk_span_holds(BkSpan span, uint64_t offset, uint64_t size) {
    return offset <= span.size && size <= span.size - offset;
}

/* The range must lie inside the span. */
static inline BkSpan bk_span_cut(BkSpan span, size_t offset, size_t size) {
    g_assert(bk_span_holds(span, offset, size));
    return (BkSpan){size ? span.data + offset : span.data, size};
}

static inline bool bk_span_equal(BkSpan a, BkSpan b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool bk_span_starts(BkSpan span, BkSpan prefix) {
    return span.size >= prefix.size && bk_span_equal((BkSpan){span.data, prefix.size}, prefix);
}

/* Unchecked access to an unsigned integer of 1 to 8 bytes. */
static inline uint64_t bk_load(const uint8_t *at, size_t size, BkEndian endian) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value |= (uint64_t)at[endian == BK_BIG ? size - 1 - i : i] << (8 * i);
    return value;
}

static inline void bk_store(uint8_t *at, size_t size, BkEndian endian, uint64_t value) {
    for (size_t i = 0; i < size; i++)
        at[endian == BK_BIG ? size - 1 - i : i] = (uint8_t)(value >> (8 * i));
}

static inline int64_t bk_sign_extend(uint64_t value, uint32_t bits) {
    uint64_t sign = UINT64_C(1) << (bits - 1);
    return (int64_t)(((value & (sign | (sign - 1))) ^ sign) - sign);
}

/* Reading past the end gives zeros and sets `overrun`, which stays set: check it once. */
typedef struct BkReader {
    BkSpan span;
    size_t position;
    bool overrun;
} BkReader;

static inline size_t bk_reader_left(const BkReader *reader) {
    return reader->position < reader->span.size ? reader->span.size - reader->position : 0;
}

BkSpan bk_read_span(BkReader *reader, uint64_t size);
uint64_t bk_read_uint(BkReader *reader, size_t size, BkEndian endian);

void bk_write_span(GByteArray *out, BkSpan span);
void bk_write_uint(GByteArray *out, size_t size, BkEndian endian, uint64_t value);
void bk_write_fill(GByteArray *out, uint8_t value, size_t count);

/* Appends the bytes of "4D 5A" or "4d5a". False on any other character or an odd digit. */
bool bk_write_hex(GByteArray *out, const char *hex);
