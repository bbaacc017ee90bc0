/* The `text` kind's own declarations. */
#pragma once

#include "project/translate.h"

typedef enum BkFraming {
    BK_FRAMED_BY_END,
    BK_FRAMED_BY_LENGTH,
    BK_FRAMED_BY_PREFIX,
    BK_FRAMED_BY_NEXT
} BkFraming;

/* How one string is stored. */
typedef struct BkStringFormat {
    BkCharset *charset;
    BkFraming framing;
    GByteArray *end, *pad; /* either may be empty */
    char *newline;         /* the text that the profile's line break decodes to, or NULL */
    size_t length, prefix_size, prefix_unit, align;
    BkEndian prefix_endian;
} BkStringFormat;

bool bk_string_format_init(BkStringFormat *format, const BkNode *node, BkDiag *diag);
void bk_string_format_clear(BkStringFormat *format);
/* Owned text of the string that starts `bytes`, or NULL if it does not end there. */
char *bk_string_read(const BkStringFormat *format, BkSpan bytes, size_t *size);
/* Appends a string, padded to `size` if that is not 0 and it is shorter. */
bool bk_string_write(const BkStringFormat *format, const char *text, size_t size, GByteArray *out,
                     BkPlace place, BkDiag *diag);

typedef struct BkString {
    const char *id, *text;
    BkRange range; /* offsets in the host */
} BkString;

/* Strings that stay together: those that one pointer covers. */
typedef struct BkBlock {
    BkRange range;
    guint first_string, string_count;
    BkRange window; /* what all its pointers can reach */
    int64_t unit, bank_size, bank_origin;
} BkBlock;

/* A pointer inside a string, after the tag that the profile names. */
typedef struct BkEmbedded {
    guint string;
    uint64_t stored;
    int64_t target;
} BkEmbedded;

/* An imported model has only `translations`. */
typedef struct BkText {
    BkArena *arena;
    BkStringFormat format;
    GArray *strings;  /* BkString */
    GArray *blocks;   /* BkBlock, by offset */
    GArray *embedded; /* BkEmbedded */
    BkPointerFormat embedded_format;
    bool movable;

    GPtrArray *translations; /* by string: BkTranslation, or NULL where it is unchanged */
    GPtrArray *encoded;      /* by string: GByteArray; filled by `encode`, for `recheck` */
} BkText;

static inline BkString *bk_text_string(const BkText *text, guint index) {
    return &g_array_index(text->strings, BkString, index);
}

static inline BkBlock *bk_text_block(const BkText *text, guint index) {
    return &g_array_index(text->blocks, BkBlock, index);
}

extern const BkKey bk_text_pointer_keys[];

void bk_text_free(void *model);
bool bk_text_equal(const void *a, const void *b);
/* Makes the empty `text` the imported model. */
void bk_text_take_translations(const BkNode *node, BkText *text);
/* Adds a reference to the node for each pointer that the profile lists. */
bool bk_text_read_pointers(BkNode *node, BkDiag *diag);
bool bk_text_find_strings(BkNode *node, BkText *text, BkDiag *diag);
/* Owned array of the offsets in `bytes` of the embedded pointers of `string`, which they encode. */
GArray *bk_text_find_embedded(const BkNode *node, const BkText *text, const char *string,
                              BkSpan bytes);
bool bk_text_encode(const BkNode *node, const void *model, BkEncoder *encoder, BkDiag *diag);
bool bk_text_recheck(const BkNode *node, const void *model, BkEncoder *encoder, BkDiag *diag);
