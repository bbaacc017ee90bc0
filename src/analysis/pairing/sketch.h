/* A program reduced to what survives a move: its lines with their addresses taken out, and beside
 * each the addresses that it held. Every CPU and bytecode is compared in this one form. */
#pragma once

#include "base/bytes.h"
#include "base/diff.h"

typedef enum BkSketchType : uint8_t {
    BK_SKETCH_CODE,
    BK_SKETCH_POINTER,
    BK_SKETCH_BYTE
} BkSketchType;

typedef struct BkSketchLine {
    uint64_t exact; /* a hash of its meaning without its targets; for a byte, the byte */
    uint32_t loose; /* the same without any value: lines that agree in it may be one line, edited */
    uint32_t address, size;
    uint32_t first_target; /* set by bk_sketch_add */
    BkSketchType type;
    bool starts_routine; /* or a block of data */
    uint8_t relocations; /* how many the loader applies to it */
} BkSketchLine;

typedef struct BkSketchTarget {
    uint32_t address;
    uint32_t line;  /* the one that starts there, or BK_UNMATCHED; set by bk_sketch_finish */
    bool certain;   /* else it may be a plain number */
    uint32_t value; /* as it is stored, which under DOS counts from a segment */
} BkSketchTarget;

/* The address of a number that this revision does not take for one. */
constexpr uint32_t BK_NO_ADDRESS = UINT32_MAX;

typedef enum BkSketchFieldType {
    BK_FIELD_NUMBER,
    BK_FIELD_ADDRESS,
    BK_FIELD_HASH
} BkSketchFieldType;

/* Something that is compared by its name, such as a field of a header. */
typedef struct BkSketchField {
    const char *name; /* borrowed */
    uint32_t value;
    BkSketchFieldType type;
} BkSketchField;

typedef struct BkSketch {
    GArray *lines;      /* BkSketchLine, by rising address; filler is left out */
    GArray *targets;    /* BkSketchTarget */
    uint32_t word_size; /* of a little-endian address that may lie unnoticed among bytes; or 0 */
    uint32_t word_base; /* what such a word counts from */
    GArray *fields;     /* BkSketchField */

    /* Appends a line, other than a byte, as the listing has it. */
    void (*print)(const void *user, uint32_t address, GString *out);
    /* Borrowed: the label at an address, or NULL. */
    const char *(*name)(const void *user, uint32_t address);
    const void *user;
} BkSketch;

BkSketch *bk_sketch_new(void);
void bk_sketch_free(BkSketch *sketch);
void bk_sketch_add(BkSketch *sketch, BkSketchLine line);
/* For the line that was added last. */
void bk_sketch_add_target(BkSketch *sketch, uint32_t address, bool certain);
/* The same, for a target whose value is not its address. */
void bk_sketch_add_number(BkSketch *sketch, BkSketchTarget target);
void bk_sketch_add_field(BkSketch *sketch, BkSketchField field);
/* One line for each byte. */
void bk_sketch_add_bytes(BkSketch *sketch, uint32_t address, BkSpan bytes, bool starts_block);
void bk_sketch_finish(BkSketch *sketch);
/* The first line that ends after `address`, or the count of lines. */
uint32_t bk_sketch_seek(const BkSketch *sketch, int64_t address);
/* The line that holds `address`, or BK_UNMATCHED. */
uint32_t bk_sketch_find(const BkSketch *sketch, int64_t address);

static inline const BkSketchLine *bk_sketch_line(const BkSketch *sketch, uint32_t index) {
    return &g_array_index(sketch->lines, BkSketchLine, index);
}

static inline const BkSketchTarget *bk_sketch_target(const BkSketch *sketch, uint32_t line,
                                                     uint32_t index) {
    return &g_array_index(sketch->targets, BkSketchTarget,
                          bk_sketch_line(sketch, line)->first_target + index);
}

static inline uint32_t bk_sketch_target_count(const BkSketch *sketch, uint32_t line) {
    return (line + 1 < sketch->lines->len ? bk_sketch_line(sketch, line + 1)->first_target
                                          : sketch->targets->len) -
           bk_sketch_line(sketch, line)->first_target;
}

static inline uint64_t bk_hash_mix(uint64_t hash, uint64_t value) {
    hash = (hash + value + 1) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 29;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkSketch, bk_sketch_free)
