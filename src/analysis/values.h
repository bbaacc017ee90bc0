/* What is known of each byte in the registers and on the stack along one path.
 *
 * A byte always has a value: the one it would hold if every unknown that it depends on were zero.
 * Running a path again with one unknown set to 0, 1, 2 ... then shows where a table leads, however
 * the code works out the address. */
#pragma once

#include "analysis/analysis.h"

enum {
    BK_TAG_OPAQUE = 1,    /* depends on more unknowns than it can name */
    BK_TAG_LOADED = 2,    /* from the operand of the instruction at `origin` */
    BK_TAG_STORED = 4,    /* read from the program's own byte at `origin` */
    BK_TAG_RETURN = 8,    /* from the return address of the call at `origin` */
    BK_TAG_INDEXED = 16,  /* read through an address that depends on an unknown */
    BK_TAG_MOVED = 32,    /* changed since it left its origin */
    BK_TAG_PRISTINE = 64, /* exactly its first unknown */
    BK_TAG_VARIED = 128,  /* in a replay: follows from the unknown that was set */
    BK_TAGS_OF_ORIGIN = BK_TAG_LOADED | BK_TAG_STORED | BK_TAG_RETURN,
};

typedef struct BkByte {
    uint32_t unknowns[2]; /* from bk_unknown; 0 where there is none */
    uint16_t origin;
    uint8_t value, tags;
} BkByte;

typedef struct BkWord {
    BkByte low, high;
} BkWord;

enum { BK_REGISTER_COUNT = 22, BK_STACK_SIZE = 24, BK_REMEMBERED = 4 };

/* Unknowns are named by where they arise: a register's number at the start of a path, or these. */
enum {
    BK_SLOT_READ = 24,
    BK_SLOT_READ_HIGH,
    BK_SLOT_CALLER,
    BK_SLOT_CALLER_HIGH,
    BK_SLOT_THROUGH_CALLER,
    BK_SLOT_COUNT = 32
};

typedef struct BkState {
    BkByte registers[BK_REGISTER_COUNT];
    BkByte stack[BK_STACK_SIZE]; /* a ring; see `depth` */
    BkByte remembered[BK_REMEMBERED];
    uint32_t remembered_keys[BK_REMEMBERED]; /* 1 + a variable's key; 0 where empty */
    int32_t depth; /* bytes pushed since the routine began; negative once the caller's are popped */
    int32_t shallow; /* what lies at or below this depth is unknown */
} BkState;

static inline bool bk_is_known(BkByte byte) {
    return !byte.unknowns[0] && !(byte.tags & BK_TAG_OPAQUE);
}

static inline bool bk_word_is_known(BkWord word) {
    return bk_is_known(word.low) && bk_is_known(word.high);
}

static inline uint32_t bk_word_value(BkWord word) {
    return (uint32_t)word.high.value << 8 | word.low.value;
}

static inline BkByte bk_unknown(uint32_t address, uint32_t slot) {
    return (BkByte){{1 + address * BK_SLOT_COUNT + slot}, .tags = BK_TAG_PRISTINE};
}

static inline uint32_t bk_unknown_slot(uint32_t unknown) {
    return (unknown - 1) % BK_SLOT_COUNT;
}

static inline uint32_t bk_unknown_address(uint32_t unknown) {
    return (unknown - 1) / BK_SLOT_COUNT;
}

/* Whether a caller may know more about it. */
static inline bool bk_comes_from_caller(BkByte byte) {
    uint32_t slot = byte.unknowns[0] ? bk_unknown_slot(byte.unknowns[0]) : BK_SLOT_READ;
    return (byte.tags & BK_TAG_OPAQUE) || (slot != BK_SLOT_READ && slot != BK_SLOT_READ_HIGH);
}

static inline BkWord bk_word_from(uint32_t value, uint8_t tag, uint32_t origin) {
    return (BkWord){{{}, (uint16_t)origin, (uint8_t)value, tag},
                    {{}, (uint16_t)origin, (uint8_t)(value >> 8), tag}};
}

/* A byte of `value` that was worked out from `a` and `b`. It keeps the origin of `a`, else of `b`.
 */
static inline BkByte bk_derive(BkByte a, BkByte b, uint32_t value) {
    BkByte result = a;
    for (size_t i = 0; i < 2 && b.unknowns[i]; i++) {
        size_t slot = result.unknowns[0] && result.unknowns[0] != b.unknowns[i];
        if (result.unknowns[slot] && result.unknowns[slot] != b.unknowns[i])
            result.tags |= BK_TAG_OPAQUE;
        else
            result.unknowns[slot] = b.unknowns[i];
    }
    if (!(a.tags & BK_TAGS_OF_ORIGIN)) {
        result.origin = b.origin;
        result.tags |= b.tags & (BK_TAGS_OF_ORIGIN | BK_TAG_INDEXED);
    }
    result.tags =
        (uint8_t)(((result.tags | (b.tags & (BK_TAG_OPAQUE | BK_TAG_VARIED))) & ~BK_TAG_PRISTINE) |
                  BK_TAG_MOVED);
    result.value = (uint8_t)value;
    return result;
}

void bk_state_push(BkState *state, BkWord word);
/* `address` names the unknown, if nothing is known of what is popped. */
BkWord bk_state_pop(BkState *state, uint32_t address);
BkWord bk_state_peek(const BkState *state, uint32_t address);
/* Makes every register a new unknown of `address`, but those in the bit mask `kept`, and whatever
 * comes from a return address. */
void bk_state_clobber(BkState *state, uint32_t address, uint32_t kept);
/* Keeps what two paths to `address` agree on. */
void bk_state_join(BkState *state, const BkState *other, uint32_t address);
bool bk_state_mentions(const BkState *state, uint32_t unknown);
/* Gives an unknown a value wherever it stands unchanged. */
void bk_state_set(BkState *state, uint32_t unknown, uint8_t value);
