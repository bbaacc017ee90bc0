/* A game's text, to and from UTF-8, by a named encoding or a table file.
 *
 * Decoded text always encodes again. A byte that no character stands for is the tag <$1F>. */
#pragma once

#include "base/bytes.h"
#include "base/diag.h"

typedef struct BkCharset BkCharset;

/* Any encoding that iconv knows and that keeps no state. Shift-JIS means CP932. */
BkCharset *bk_charset_for_encoding(const char *name, BkPlace place, BkDiag *diag);
/* `text` is a .tbl file. */
BkCharset *bk_charset_for_table(const char *text, const char *name, BkDiag *diag);
void bk_charset_free(BkCharset *charset);

/* The bytes of the table's first end token; empty if it has none. */
BkSpan bk_charset_end(const BkCharset *charset);

/* The bytes of the first character, or 1 if it is none. `bytes` must not be empty. */
size_t bk_charset_code_size(BkCharset *charset, BkSpan bytes);
/* Whether the bytes are one character, whatever follows them. */
bool bk_charset_is_one_code(BkCharset *charset, BkSpan bytes);

/* Appends all of `bytes` as text. */
void bk_charset_decode(BkCharset *charset, BkSpan bytes, GString *out);
/* Appends the text before the first terminator: `end`, or any end token of a table. Returns the
 * bytes used, with the terminator, or 0 if there is none. An end token other than `end` stays in
 * the text, as its last part. */
size_t bk_charset_decode_until(BkCharset *charset, BkSpan bytes, BkSpan end, GString *out);

/* Appends the shortest encoding. Reports every character that the game lacks. */
bool bk_charset_encode(BkCharset *charset, const char *text, GByteArray *out, BkPlace place,
                       BkDiag *diag);

/* Owned: `text` with line breaks, tabs and spaces at its ends as tags, which editors leave be. */
char *bk_charset_tag_edges(BkCharset *charset, const char *text);
/* The byte of a <$1F> tag at `text`, or -1. */
int32_t bk_charset_raw_tag(const char *text);
enum { BK_RAW_TAG_LENGTH = 5 };
/* The length of a name in angle or square brackets at `text`, such as <WAIT>; else 0. */
size_t bk_charset_tag_length(const char *text);
/* Whether bytes that are written as tags are only white space and characters, with no control. */
bool bk_charset_is_plain_text(BkCharset *charset, BkSpan bytes);

/* Reports that the game has no character `c`, with a substitute where there is a usual one. */
bool bk_charset_refuse(gunichar c, BkPlace place, BkDiag *diag);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkCharset, bk_charset_free)
