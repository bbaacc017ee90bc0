/* The two sorts of character set, behind codec/charset.h. */
#pragma once

#include "codec/charset.h"

typedef struct BkEncoding BkEncoding;
typedef struct BkTable BkTable;

BkEncoding *bk_encoding_new(const char *name, BkPlace place, BkDiag *diag);
void bk_encoding_free(BkEncoding *encoding);
/* Appends one character, or tags for a code that would not come back, and returns its size. */
size_t bk_encoding_decode_one(BkEncoding *encoding, BkSpan bytes, GString *out);
bool bk_encoding_encode_one(BkEncoding *encoding, gunichar c, GByteArray *out);

/* 0 if the bytes start with no character. */
size_t bk_encoding_code_size(BkEncoding *encoding, BkSpan bytes);
bool bk_encoding_is_plain_text(BkEncoding *encoding, BkSpan bytes);

BkTable *bk_table_parse(const char *text, const char *name, BkDiag *diag);
void bk_table_free(BkTable *table);
size_t bk_table_code_size(const BkTable *table, BkSpan bytes);
BkSpan bk_table_end(const BkTable *table);
/* With `end` NULL it decodes everything; otherwise as bk_charset_decode_until. */
size_t bk_table_decode(const BkTable *table, BkSpan bytes, const BkSpan *end, GString *out);
bool bk_table_encode(const BkTable *table, const char *text, GByteArray *out, BkPlace place,
                     BkDiag *diag);

void bk_append_raw_tags(GString *out, BkSpan bytes);
