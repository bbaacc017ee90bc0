/* Inside the running Z80: its tables, and what a handler can do to registers and memory. */
#pragma once

#include "cpu/z80_core.h"

/* Instrumenting hundreds of inlined copies takes the compiler most of a minute. */
#ifdef __SANITIZE_ADDRESS__
#define STEP_INLINE static inline
#else
#define STEP_INLINE [[gnu::always_inline]] static inline
#endif

enum {
    FLAG_C = 0x01,
    FLAG_N = 0x02,
    FLAG_P = 0x04,
    FLAG_X = 0x08,
    FLAG_H = 0x10,
    FLAG_Y = 0x20,
    FLAG_Z = 0x40,
    FLAG_S = 0x80,
    FLAGS_XY = FLAG_X | FLAG_Y,
    FLAGS_SZP = FLAG_S | FLAG_Z | FLAG_P,
    FLAGS_COMPUTED = 0x100, /* rides above F while a chain runs */
};

/* One addition keeps both counts: the clock holds opcode fetches, for R, below CLOCK_CYCLE, and
 * above it the cycles that are left, negated. A chain of handlers ends when it is not negative. */
enum { CLOCK_CYCLE = 0x10000 };

enum { LONGEST_INSTRUCTION = 4, MOST_ACCESSES = 4 };

/* The busiest registers travel as arguments, so that they stay in the host's registers. */
typedef void Handler(BkZ80Core *core, size_t pc, int64_t clock, uint32_t a, uint32_t f,
                     uint32_t hl);

typedef struct Operands {
    uint16_t word;  /* a constant, a target, or a sign-extended displacement */
    uint8_t detail; /* a second constant, a bit mask or an opcode */
    uint8_t index;  /* BK_Z80_PAIR_IX or BK_Z80_PAIR_IY */
} Operands;

typedef struct Decoded {
    Handler *handler;
    Operands operands;
    uint32_t length;
} Decoded;

struct BkZ80Core {
    BkZ80State state;
    int64_t clock;   /* as the chain left it */
    int64_t shelved; /* taken off the clock to end the chain early */
    uint32_t access_count;
    /* Address, value << 16, is_write << 24: one store, and a load of the same width. */
    uint32_t accesses[MOST_ACCESSES];
    uint16_t accessing_pc;
    bool stopped;
    BkZ80Hooks hooks;
    /* Flags by result. `sum_flags` takes nine bits and gives S, Z, Y, X and C. */
    uint16_t sum_flags[512], logic_flags[256], increment_flags[256], decrement_flags[256];
    BkZ80Page *pages[BK_Z80_PAGES];
    Operands operands[BK_Z80_SPACE];
    /* bk_z80_core_leave where nothing is decoded, and past the end, where the run loop wraps. */
    Handler *handlers[BK_Z80_SPACE + LONGEST_INSTRUCTION];
};

/* Ends a chain: puts the arguments back into the core. */
Handler bk_z80_core_leave;
Decoded bk_z80_core_decode(const uint8_t bytes[LONGEST_INSTRUCTION], uint16_t pc);

/* One instruction under way. Always inlined away. */
typedef struct Step {
    BkZ80Core *core;
    size_t pc, next;
    int64_t clock;
    uint32_t a, f, hl;
} Step;

/* The first eight are numbered as in opcodes. */
typedef enum Place { B, C, D, E, H, L, AT_HL, A, INDEX_H, INDEX_L, AT_INDEX, BYTE, PLACES } Place;
/* The first five are numbered as BkZ80Pair. */
typedef enum Pair { BC, DE, HL, SP, AF, INDEX, PAIRS } Pair;

STEP_INLINE const Operands *operands(const Step *s) {
    return &s->core->operands[s->pc];
}

STEP_INLINE void spend(Step *s, int64_t cycles) {
    s->clock += cycles * CLOCK_CYCLE;
}

STEP_INLINE void end_chain(Step *s) {
    s->core->shelved += s->clock & -CLOCK_CYCLE;
    s->clock &= CLOCK_CYCLE - 1;
}

STEP_INLINE void set_wz(Step *s, uint32_t value) {
    s->core->state.wz = (uint16_t)value;
}

STEP_INLINE void queue_access(Step *s, uint16_t address, uint32_t value, bool is_write) {
    s->core->accesses[s->core->access_count++] =
        address | (value & 0xFF) << 16 | (uint32_t)is_write << 24;
    s->core->accessing_pc = (uint16_t)s->pc;
    end_chain(s);
}

STEP_INLINE uint32_t read_byte(Step *s, uint32_t address) {
    const BkZ80Page *page = s->core->pages[(uint8_t)(address >> 8)];
    uint32_t value = page->bytes[(uint8_t)address];
    if (__builtin_expect(page->marks[(uint8_t)address] & BK_Z80_READ_MARKS, 0))
        queue_access(s, (uint16_t)address, value, false);
    return value;
}

STEP_INLINE void write_byte(Step *s, uint32_t address, uint32_t value) {
    BkZ80Page *page = s->core->pages[(uint8_t)(address >> 8)];
    if (__builtin_expect(page->marks[(uint8_t)address] & BK_Z80_WRITE_MARKS, 0))
        queue_access(s, (uint16_t)address, value, true);
    else
        page->bytes[(uint8_t)address] = (uint8_t)value;
}

STEP_INLINE uint32_t read_word(Step *s, uint32_t address) {
    uint32_t low = read_byte(s, address);
    return low | read_byte(s, address + 1) << 8;
}

STEP_INLINE uint32_t get_pair(const Step *s, Pair pair) {
    if (pair == HL)
        return s->hl;
    if (pair == AF)
        return s->a << 8 | (uint8_t)s->f;
    return s->core->state.pairs[pair == INDEX ? operands(s)->index : pair];
}

STEP_INLINE void set_pair(Step *s, Pair pair, uint32_t value) {
    if (pair == HL) {
        s->hl = (uint16_t)value;
    } else if (pair == AF) {
        s->a = (uint8_t)(value >> 8);
        s->f = (uint8_t)value;
    } else {
        s->core->state.pairs[pair == INDEX ? operands(s)->index : pair] = (uint16_t)value;
    }
}

STEP_INLINE void push_word(Step *s, uint32_t value) {
    uint32_t top = get_pair(s, SP);
    set_pair(s, SP, top - 2);
    write_byte(s, top - 1, value >> 8);
    write_byte(s, top - 2, value);
}

STEP_INLINE uint32_t pop_word(Step *s) {
    uint32_t top = get_pair(s, SP);
    set_pair(s, SP, top + 2);
    return read_word(s, top);
}

STEP_INLINE uint32_t address_of(Step *s, Place place) {
    if (place == AT_HL)
        return s->hl;
    uint32_t address = get_pair(s, INDEX) + operands(s)->word;
    set_wz(s, address);
    return address;
}

#define IS_MEMORY(place) ((place) == AT_HL || (place) == AT_INDEX)
#define PAIR_OF(place) ((place) >= INDEX_H ? INDEX : (Pair)((place) / 2))

STEP_INLINE uint32_t get(Step *s, Place place) {
    if (place == A)
        return s->a;
    if (place == BYTE)
        return operands(s)->detail;
    if (IS_MEMORY(place))
        return read_byte(s, address_of(s, place));
    return (uint8_t)(get_pair(s, PAIR_OF(place)) >> (place % 2 ? 0 : 8));
}

STEP_INLINE void set(Step *s, Place place, uint32_t value) {
    if (place == A) {
        s->a = (uint8_t)value;
    } else if (IS_MEMORY(place)) {
        write_byte(s, address_of(s, place), value);
    } else {
        uint32_t old = get_pair(s, PAIR_OF(place)), byte = (uint8_t)value;
        uint32_t whole = place % 2 ? (old & 0xFF00) | byte : (old & 0xFF) | byte << 8;
        /* Keeps the store 16 bits wide: loading a pair after storing half of it stalls the host. */
        __asm__("" : "+r"(whole));
        set_pair(s, PAIR_OF(place), whole);
    }
}

STEP_INLINE uint32_t read_port(const Step *s, uint32_t port) {
    const BkZ80Hooks *hooks = &s->core->hooks;
    return hooks->input ? hooks->input(hooks->user, (uint16_t)port) : 0xFF;
}

STEP_INLINE void write_port(const Step *s, uint32_t port, uint32_t value) {
    const BkZ80Hooks *hooks = &s->core->hooks;
    if (hooks->output)
        hooks->output(hooks->user, (uint16_t)port, (uint8_t)value);
}
