/* A parsed .tbl file. See docs/formats/tables.md. */
#pragma once

#include "base/arena.h"
#include "codec/charset_internal.h"

enum { BK_TABLE_MAX_CODE = 16 };

typedef struct BkTableEntry {
    BkSpan code;
    const char *text;
    uint32_t parameters; /* bytes that follow a control code */
    bool ends;
    bool breaks;  /* a line break follows it in the text, and is ignored there */
    bool encodes; /* its text gives this code, or a shorter one */
    uint32_t line;
} BkTableEntry;

struct BkTable {
    BkArena *arena;
    GHashTable *by_code;       /* BkSpan -> BkTableEntry */
    GHashTable *by_text;       /* BkSpan -> the entry with the shortest code */
    uint8_t longest_code[256]; /* by first byte */
    uint16_t longest_text[256];
    const BkTableEntry *first_end;
};
