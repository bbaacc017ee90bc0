/* A board's address space: ROM, banks, RAM and mirrors, and what has touched each byte. */
#pragma once

#include "base/data.h"
#include "cpu/z80_core.h"
#include "files/yaml.h"

/* Who wants to hear of an access. */
enum {
    BK_MARK_WATCH_READ = 0x01,
    BK_MARK_FIRST_READ = 0x02,
    BK_MARK_WATCHDOG = 0x04,
    BK_MARK_WATCH_WRITE = 0x20,
    BK_MARK_FIRST_WRITE = 0x40,
    BK_MARK_BOARD = 0x80, /* a latch, or video memory while it is being drawn */
};

typedef enum BkByteUse { BK_USE_EXECUTED = 1, BK_USE_READ = 2, BK_USE_WRITTEN = 4 } BkByteUse;

typedef struct BkPage {
    BkZ80Page cpu;
    uint8_t uses[BK_Z80_PAGE_SIZE]; /* BkByteUse bits, if they are being recorded */
    uint16_t address;               /* its lowest */
    int32_t bank;                   /* -1 outside a banked window */
    bool is_ram, is_video;
    const char *region; /* where a page of ROM comes from, or NULL */
    size_t offset;
} BkPage;

/* Gives a region's bytes, borrowed. NULL after reporting. */
typedef struct BkRegions {
    BkData *(*find)(void *user, const char *name, BkPlace wanted_at, BkDiag *diag);
    void *user;
} BkRegions;

typedef struct BkWindow {
    const BkYaml *latch; /* the name of the one that selects the bank */
    uint32_t first_page, page_count, bank_count;
    BkZ80Page **pages; /* bank by bank; borrowed from the memory's list */
} BkWindow;

typedef struct BkMemory {
    BkZ80Core *core;  /* borrowed */
    GPtrArray *pages; /* BkPage: every one, mapped or not */
    GArray *windows;  /* BkWindow */
} BkMemory;

/* `spec` is a checked `machine:` section, which must outlive the memory. */
BkMemory *bk_memory_new(const BkYaml *spec, const BkRegions *regions, BkZ80Core *core,
                        BkDiag *diag);
void bk_memory_free(BkMemory *memory);
void bk_memory_select_bank(BkMemory *memory, const BkWindow *window, uint32_t bank);
/* Marks an address in every bank. */
void bk_memory_mark(BkMemory *memory, uint16_t address, uint8_t marks);
/* Starts recording reads and writes in each page's `uses`. */
void bk_memory_record_uses(BkMemory *memory);

static inline BkPage *bk_memory_page(const BkMemory *memory, uint16_t address) {
    return (BkPage *)bk_z80_core_page(memory->core, address);
}

/* The address that this one mirrors, or itself. */
static inline uint16_t bk_memory_lowest(const BkMemory *memory, uint16_t address) {
    return bk_memory_page(memory, address)->address | (address & 0xFF);
}

/* Steps through the subsets of `mirror`, starting from 0. False after the last. */
static inline bool bk_next_mirror(uint32_t *bits, uint32_t mirror) {
    *bits = (*bits - mirror) & mirror;
    return *bits != 0;
}
