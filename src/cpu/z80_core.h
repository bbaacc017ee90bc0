/* A Z80 that runs: NMOS behaviour, undocumented flags included, timed to the instruction.
 *
 * Each address is decoded once, into a handler and its operands, and handlers jump straight to one
 * another. They never call out for memory. An access to a marked byte is queued instead, and the
 * owner hears of it when the instruction has ended. So a byte that can be read must already hold
 * its value, and unwatched code pays nothing for watchpoints, breakpoints or coverage. */
#pragma once

#include <glib.h>
#include <stdint.h>

enum { BK_Z80_PAGE_SIZE = 256, BK_Z80_PAGES = 256, BK_Z80_SPACE = 0x10000 };

/* Bits of a byte's mark. Those without a name of their own are for the owner. */
enum {
    BK_Z80_READ_MARKS = 0x07,
    BK_Z80_WRITE_MARKS = 0xF8,
    BK_Z80_READ_ONLY = 0x08,
    BK_Z80_DECODED = 0x10, /* the core's: a write must drop the instruction */
};

/* Memory belongs to the owner and starts zeroed. A page may be mapped at several addresses. */
typedef struct BkZ80Page {
    uint8_t bytes[BK_Z80_PAGE_SIZE];
    uint8_t marks[BK_Z80_PAGE_SIZE];
    /* The core's. Instructions are kept only for the first place that the page was mapped at. */
    bool has_home, has_decoded;
    uint8_t home;
} BkZ80Page;

typedef enum BkZ80Pair {
    BK_Z80_PAIR_BC,
    BK_Z80_PAIR_DE,
    BK_Z80_PAIR_HL,
    BK_Z80_PAIR_SP,
    BK_Z80_PAIR_AF,
    BK_Z80_PAIR_IX,
    BK_Z80_PAIR_IY,
    BK_Z80_PAIR_OTHER_BC,
    BK_Z80_PAIR_OTHER_DE,
    BK_Z80_PAIR_OTHER_HL,
    BK_Z80_PAIR_OTHER_AF,
    BK_Z80_PAIRS
} BkZ80Pair;

/* The last instruction, if it is one that treats an interrupt specially. */
typedef enum BkZ80Wake {
    BK_Z80_AFTER_OTHER,
    BK_Z80_AFTER_EI,
    BK_Z80_AFTER_LOAD_IR, /* LD A,I or LD A,R */
    BK_Z80_AFTER_PREFIX,  /* a DD or FD that changes nothing */
} BkZ80Wake;

typedef struct BkZ80State {
    uint16_t pairs[BK_Z80_PAIRS];
    uint16_t pc, wz;
    uint8_t i, r, mode;
    bool iff1, iff2, halted;
    bool computed_flags; /* the last instruction did; SCF and CCF depend on it */
    BkZ80Wake wake;
    uint64_t cycles;
    bool irq, nmi; /* requests, held until they are taken */
    uint8_t irq_byte;
} BkZ80State;

/* Eight bytes, so that it travels in one register. */
typedef struct BkZ80Access {
    alignas(8) uint16_t pc; /* of the instruction, or where an interrupt struck */
    uint16_t address;
    uint8_t value;
    bool is_write;
} BkZ80Access;

typedef enum BkZ80Verdict {
    BK_Z80_RUN_FREELY, /* and do not ask again while the instruction stays decoded */
    BK_Z80_RUN_ONCE,
    BK_Z80_STOP_BEFORE,
} BkZ80Verdict;

/* Any hook may be NULL. */
typedef struct BkZ80Hooks {
    /* A marked byte was read, or is about to be stored. Fetching an instruction is not reading. */
    void (*access)(void *user, BkZ80Access access);
    /* The instruction at state->pc is about to run. */
    BkZ80Verdict (*fetch)(void *user, uint32_t length);
    /* These two run in mid-instruction, and may not use the core. */
    uint8_t (*input)(void *user, uint16_t port);
    void (*output)(void *user, uint16_t port, uint8_t value);
    void *user;
} BkZ80Hooks;

typedef struct BkZ80Core BkZ80Core;

/* All registers are zero. Map every page before running. */
BkZ80Core *bk_z80_core_new(const BkZ80Hooks *hooks);
void bk_z80_core_free(BkZ80Core *core);
/* Borrowed; may be changed between runs. */
BkZ80State *bk_z80_core_state(BkZ80Core *core);
/* What the RESET pin does. */
void bk_z80_core_reset(BkZ80Core *core);

/* Borrows `page`. May be called from the `access` hook. */
void bk_z80_core_map(BkZ80Core *core, uint8_t index, BkZ80Page *page);
void bk_z80_core_map_many(BkZ80Core *core, uint32_t first, BkZ80Page *const *pages, uint32_t count);
BkZ80Page *bk_z80_core_page(const BkZ80Core *core, uint16_t address);
/* These ignore marks, so a poke also changes ROM. */
uint8_t bk_z80_core_peek(const BkZ80Core *core, uint16_t address);
void bk_z80_core_poke(BkZ80Core *core, uint16_t address, uint8_t value);
/* Makes the `fetch` hook hear of every instruction again. */
void bk_z80_core_forget(BkZ80Core *core);

/* Runs whole instructions until state->cycles reaches `deadline`. False if a hook stopped it. */
bool bk_z80_core_run(BkZ80Core *core, uint64_t deadline);
/* For the `access` hook: ends the run after this instruction. */
void bk_z80_core_stop(BkZ80Core *core);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkZ80Core, bk_z80_core_free)
