/* How a stored value and a position in a file stand for each other. */
#pragma once

#include "base/bytes.h"
#include "files/schema.h"

enum { BK_POINTER_MAX_SIZE = 4 };

/* Bytes of a file that lie together in memory. */
typedef struct BkPointerPiece {
    BkRange offsets;
    int64_t address;
} BkPointerPiece;

typedef struct BkPointerFormat {
    uint32_t size;
    BkEndian endian;
    int64_t base; /* the position of value 0; counted from the pointer itself if `relative` */
    int64_t unit;
    bool relative, is_signed;
    bool signed_low_half; /* a MIPS lui and addiu pair */
    /* Banked pointers keep the bank above bit 16, or nowhere if they have two bytes. */
    int64_t bank_size; /* 0 if not banked */
    int64_t bank_address, first_bank, implied_bank;
    bool bank_zero_is_fixed; /* at address 0, as on the Game Boy */
    bool has_null;
    int64_t null_value;
    const GArray *pieces; /* BkPointerPiece, borrowed; if set, a value is an address in one */
} BkPointerFormat;

/* Where each byte of a pointer lies, in the order of `endian`. They need not be neighbours. */
typedef struct BkPointerSite {
    int64_t bytes[BK_POINTER_MAX_SIZE];
} BkPointerSite;

static inline BkPointerSite bk_pointer_site(int64_t offset) {
    return (BkPointerSite){{offset, offset + 1, offset + 2, offset + 3}};
}

extern const BkKey bk_pointer_keys[];

/* `options` has passed bk_pointer_keys, or is NULL for a little-endian word.
 * `load` is the address of the file's first byte. */
BkPointerFormat bk_pointer_format(const BkYaml *options, int64_t load);

/* False if a byte lies outside `bytes`. */
bool bk_pointer_fetch(const BkPointerFormat *format, BkSpan bytes, BkPointerSite site,
                      uint64_t *stored);
/* `at` is the position of the pointer itself. The result may lie outside the file; -1 for null. */
int64_t bk_pointer_decode(const BkPointerFormat *format, uint64_t stored, int64_t at);
/* False if no value stands for `position`. */
bool bk_pointer_encode(const BkPointerFormat *format, int64_t position, int64_t at,
                       uint64_t *stored);
/* The lowest and highest positions that it can stand for. */
BkRange bk_pointer_reach(const BkPointerFormat *format, int64_t at);
