/* How hardware stores a colour: a word whose bits drive red, green and blue. */
#pragma once

#include "base/bytes.h"
#include "codec/presets.h"
#include "files/picture.h"

typedef struct BkChannel {
    BkBitField bits;
    uint8_t levels[256]; /* by the value of those bits */
} BkChannel;

typedef struct BkColourFormat {
    uint32_t size; /* of a word, in bytes */
    BkEndian endian;
    bool split;            /* each byte of a word lies in a table of its own */
    BkChannel channels[3]; /* red, green, blue; they may share bits */
} BkColourFormat;

extern const BkKey bk_colour_format_keys[];
extern const BkPresets bk_colour_presets;

/* `spec` is a description, or the name of a preset. */
bool bk_colour_format_read(const BkYaml *spec, BkColourFormat *format, BkDiag *diag);

BkColour bk_colour_of_word(const BkColourFormat *format, uint32_t word);
/* The word whose colour is nearest; bits that drive nothing are 0. */
uint32_t bk_colour_nearest_word(const BkColourFormat *format, BkColour colour);
/* The bits that drive something. */
uint32_t bk_colour_mask(const BkColourFormat *format);

/* A table is all of its bytes: it has size / format->size words. */
uint32_t bk_colour_load(const BkColourFormat *format, BkSpan table, size_t index);
void bk_colour_store(const BkColourFormat *format, uint8_t *table, size_t size, size_t index,
                     uint32_t word);
/* Owned: a BkColour for each word. */
GArray *bk_palette_decode(const BkColourFormat *format, BkSpan table);
