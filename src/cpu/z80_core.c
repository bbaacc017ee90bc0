/* The loop around the handlers: decoding on demand, interrupts, and queued accesses. */
#include "cpu/z80_core_ops.h"

/* Cycles. Bounds the fetch count on the clock, and the stack of an unoptimised build. */
enum { LONGEST_CHAIN = 4096 };

static void fill_flag_tables(BkZ80Core *core) {
    for (uint32_t value = 0; value < 256; value++) {
        uint32_t flags = FLAGS_COMPUTED | (value & (FLAG_S | FLAGS_XY)) | (value ? 0U : FLAG_Z);
        core->sum_flags[value] = (uint16_t)flags;
        core->sum_flags[value + 256] = (uint16_t)(flags | FLAG_C);
        core->logic_flags[value] = (uint16_t)(flags | (__builtin_parity(value) ? 0U : FLAG_P));
        core->increment_flags[value] =
            (uint16_t)(flags | (value % 16 == 0 ? FLAG_H : 0U) | (value == 0x80 ? FLAG_P : 0U));
        core->decrement_flags[value] =
            (uint16_t)(flags | FLAG_N | (value % 16 == 15 ? FLAG_H : 0U) |
                       (value == 0x7F ? FLAG_P : 0U));
    }
}

BkZ80Core *bk_z80_core_new(const BkZ80Hooks *hooks) {
    BkZ80Core *core = g_new0(BkZ80Core, 1);
    core->hooks = *hooks;
    fill_flag_tables(core);
    bk_z80_core_forget(core);
    return core;
}

void bk_z80_core_free(BkZ80Core *core) {
    g_free(core);
}

BkZ80State *bk_z80_core_state(BkZ80Core *core) {
    return &core->state;
}

void bk_z80_core_reset(BkZ80Core *core) {
    BkZ80State *state = &core->state;
    state->pc = state->wz = 0;
    state->i = state->r = state->mode = 0;
    state->iff1 = state->iff2 = state->halted = state->irq = state->nmi = false;
    state->wake = BK_Z80_AFTER_OTHER;
}

void bk_z80_core_forget(BkZ80Core *core) {
    for (size_t i = 0; i < G_N_ELEMENTS(core->handlers); i++)
        core->handlers[i] = bk_z80_core_leave;
}

/* Drops every instruction that may reach into these bytes. */
static void forget_bytes(BkZ80Core *core, uint32_t first, uint32_t count) {
    for (uint32_t i = 1; i < LONGEST_INSTRUCTION; i++)
        core->handlers[(uint16_t)(first - i)] = bk_z80_core_leave;
    for (uint32_t i = 0; i < count; i++)
        core->handlers[first + i] = bk_z80_core_leave;
}

static inline void map_page(BkZ80Core *core, uint8_t index, BkZ80Page *page) {
    BkZ80Page *old = core->pages[index];
    if (old == page)
        return;
    if (old && old->has_decoded && old->home == index) {
        forget_bytes(core, index * BK_Z80_PAGE_SIZE, BK_Z80_PAGE_SIZE);
        old->has_decoded = false;
    }
    if (!page->has_home) {
        page->home = index;
        page->has_home = true;
    }
    core->pages[index] = page;
}

void bk_z80_core_map(BkZ80Core *core, uint8_t index, BkZ80Page *page) {
    map_page(core, index, page);
}

void bk_z80_core_map_many(BkZ80Core *core, uint32_t first, BkZ80Page *const *pages,
                          uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        map_page(core, (uint8_t)(first + i), pages[i]);
}

BkZ80Page *bk_z80_core_page(const BkZ80Core *core, uint16_t address) {
    return core->pages[address / BK_Z80_PAGE_SIZE];
}

uint8_t bk_z80_core_peek(const BkZ80Core *core, uint16_t address) {
    return bk_z80_core_page(core, address)->bytes[(uint8_t)address];
}

static void store(BkZ80Core *core, BkZ80Page *page, uint8_t offset, uint8_t value) {
    if (page->marks[offset] & BK_Z80_DECODED) {
        forget_bytes(core, (uint32_t)page->home * BK_Z80_PAGE_SIZE + offset, 1);
        page->marks[offset] ^= BK_Z80_DECODED;
    }
    page->bytes[offset] = value;
}

void bk_z80_core_poke(BkZ80Core *core, uint16_t address, uint8_t value) {
    store(core, bk_z80_core_page(core, address), (uint8_t)address, value);
}

void bk_z80_core_stop(BkZ80Core *core) {
    core->stopped = true;
}

void bk_z80_core_leave(BkZ80Core *core, size_t pc, int64_t clock, uint32_t a, uint32_t f,
                       uint32_t hl) {
    core->clock = clock;
    core->state.pc = (uint16_t)pc;
    core->state.pairs[BK_Z80_PAIR_AF] = (uint16_t)(a << 8 | (uint8_t)f);
    core->state.pairs[BK_Z80_PAIR_HL] = (uint16_t)hl;
    core->state.computed_flags = f & FLAGS_COMPUTED;
}

static void deliver_accesses(BkZ80Core *core) {
    for (uint32_t i = 0; i < core->access_count; i++) {
        uint32_t packed = core->accesses[i];
        BkZ80Access access = {core->accessing_pc, (uint16_t)packed, (uint8_t)(packed >> 16),
                              packed >> 24};
        BkZ80Page *page = bk_z80_core_page(core, access.address);
        if (core->hooks.access)
            core->hooks.access(core->hooks.user, access);
        if (access.is_write && !(page->marks[(uint8_t)access.address] & BK_Z80_READ_ONLY))
            store(core, page, (uint8_t)access.address, access.value);
    }
    core->access_count = 0;
}

/* Runs at least one instruction. */
static void run_chain(BkZ80Core *core, Handler *first, int64_t budget) {
    BkZ80State *state = &core->state;
    uint32_t af = state->pairs[BK_Z80_PAIR_AF];
    state->wake = BK_Z80_AFTER_OTHER;
    core->shelved = budget * CLOCK_CYCLE;
    first(core, state->pc, -budget * CLOCK_CYCLE, af >> 8,
          (af & 0xFF) | (state->computed_flags ? FLAGS_COMPUTED : 0U),
          state->pairs[BK_Z80_PAIR_HL]);
    uint64_t spent = (uint64_t)(core->clock + core->shelved);
    state->cycles += spent / CLOCK_CYCLE;
    state->r = refreshed(state->r, spent);
    deliver_accesses(core);
}

static void keep(BkZ80Core *core, uint16_t pc, const Decoded *decoded) {
    for (uint32_t i = 0; i < decoded->length; i++) {
        uint16_t address = (uint16_t)(pc + i);
        BkZ80Page *page = bk_z80_core_page(core, address);
        if (page->home != address / BK_Z80_PAGE_SIZE)
            return;
        page->has_decoded = true;
        page->marks[(uint8_t)address] |= BK_Z80_DECODED;
    }
    core->handlers[pc] = decoded->handler;
}

static bool is_prefix(uint8_t byte) {
    return byte == 0xDD || byte == 0xFD;
}

static void decode_and_run(BkZ80Core *core, int64_t budget) {
    uint16_t pc = core->state.pc;
    uint8_t bytes[LONGEST_INSTRUCTION];
    for (uint32_t i = 0; i < LONGEST_INSTRUCTION; i++)
        bytes[i] = bk_z80_core_peek(core, (uint16_t)(pc + i));
    Decoded decoded = bk_z80_core_decode(bytes, pc);
    BkZ80Verdict verdict =
        core->hooks.fetch ? core->hooks.fetch(core->hooks.user, decoded.length) : BK_Z80_RUN_FREELY;
    if (verdict == BK_Z80_STOP_BEFORE) {
        core->stopped = true;
        return;
    }
    core->operands[pc] = decoded.operands;
    /* What an idle prefix means depends on the byte after it. */
    if (verdict == BK_Z80_RUN_FREELY && !(is_prefix(bytes[0]) && decoded.length == 1))
        keep(core, pc, &decoded);
    run_chain(core, decoded.handler, budget);
}

static void take_interrupt(BkZ80Core *core) {
    BkZ80State *state = &core->state;
    Step step = {.core = core, .pc = state->pc};
    push_word(&step, state->pc);
    if (state->nmi) {
        state->nmi = false;
        state->pc = 0x66;
        state->cycles += 11;
    } else {
        /* An NMOS chip would lose the P flag of an LD A,I just before. MAME keeps it. */
        state->irq = state->iff2 = false;
        /* In mode 0 the byte is taken to be an RST. */
        if (state->mode == 2)
            state->pc = (uint16_t)read_word(&step, (uint32_t)state->i << 8 | state->irq_byte);
        else
            state->pc = state->mode == 1 ? 0x38 : state->irq_byte & 0x38;
        state->cycles += state->mode == 2 ? 19 : 13;
    }
    state->iff1 = state->halted = state->computed_flags = false;
    state->wake = BK_Z80_AFTER_OTHER;
    state->wz = state->pc;
    state->r = refreshed(state->r, 1);
    deliver_accesses(core);
}

static void sleep_until(BkZ80State *state, uint64_t deadline) {
    uint64_t fetches = (deadline - state->cycles + 3) / 4;
    state->cycles += fetches * 4;
    state->r = refreshed(state->r, fetches);
}

/* A prefix and its instruction are one step, but a run of prefixes may never end. */
static bool is_mid_instruction(const BkZ80Core *core) {
    return core->state.wake == BK_Z80_AFTER_PREFIX &&
           !is_prefix(bk_z80_core_peek(core, core->state.pc));
}

bool bk_z80_core_run(BkZ80Core *core, uint64_t deadline) {
    BkZ80State *state = &core->state;
    core->stopped = false;
    while (!core->stopped && (state->cycles < deadline || is_mid_instruction(core))) {
        bool requested = state->nmi || (state->irq && state->iff1);
        bool held_off =
            state->wake == BK_Z80_AFTER_PREFIX || (state->wake == BK_Z80_AFTER_EI && !state->nmi);
        int64_t budget =
            requested ? 1 : CLAMP((int64_t)(deadline - state->cycles), 1, LONGEST_CHAIN);
        if (requested && !held_off)
            take_interrupt(core);
        else if (state->halted)
            sleep_until(state, deadline);
        else if (core->handlers[state->pc] == bk_z80_core_leave)
            decode_and_run(core, budget);
        else
            run_chain(core, core->handlers[state->pc], budget);
    }
    return !core->stopped;
}
