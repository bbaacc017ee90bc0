/* Immutable, shared bytes of any size. A BkData is a chain of pieces of memory or of mapped files,
 * so a huge file can be cut, joined, hashed and written without ever sitting in memory. */
#pragma once

#include "base/bytes.h"

typedef struct BkData BkData;

/* 128 bits as hex. For telling whether something changed, not for security. */
typedef struct BkHash {
    char hex[33];
} BkHash;

/* Every function that returns a BkData gives the caller a reference. "take" consumes its input. */
BkData *bk_data_take(void *memory, size_t size);
BkData *bk_data_take_array(GByteArray *array);
BkData *bk_data_take_string(GString *string);
BkData *bk_data_take_mapping(GMappedFile *mapping);
BkData *bk_data_copy(BkSpan span);
/* The range must lie inside `data`. */
BkData *bk_data_slice(BkData *data, size_t offset, size_t size);
BkData *bk_data_join(BkData *const *parts, size_t count);
BkData *bk_data_ref(BkData *data);
void bk_data_unref(BkData *data);
/* An array that drops its references when freed. */
GPtrArray *bk_data_array_new(void);
/* A table from owned names to references. */
GHashTable *bk_data_table_new(void);

size_t bk_data_size(const BkData *data);
/* All bytes in one run, valid while `data` lives. Joined data is copied on first use. */
BkSpan bk_data_span(BkData *data);
/* Hands the pages that reading a mapped file brought in back to the system. */
void bk_data_rest(const BkData *data);

/* Visits the bytes in order, in bounded memory, until `visit` returns false. */
bool bk_data_stream(const BkData *data, bool (*visit)(void *user, BkSpan chunk), void *user);
bool bk_data_equal(BkData *a, BkData *b);
BkHash bk_data_hash(const BkData *data);
BkHash bk_span_hash(BkSpan span);
uint32_t bk_data_crc32(const BkData *data);
/* Owned, in lower-case hex. */
char *bk_data_sha1(const BkData *data);

static inline bool bk_hash_equal(BkHash a, BkHash b) {
    return strcmp(a.hex, b.hex) == 0;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkData, bk_data_unref)
