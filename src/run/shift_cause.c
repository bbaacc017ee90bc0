/* Why a shifted build went wrong: its first stray step, and the number that sent it there. */
#include "cpu/cpu.h"
#include "run/shift.h"

/* An index of one byte leads this far from the start of a table. */
enum { FARTHEST_INDEX = 0x200 };

typedef struct Step {
    uint16_t pc, address, wanted; /* `wanted`: where the shifted build should go or read */
    bool is_read;
} Step;

typedef struct Follower {
    const BkShiftedPair *pair;
    GArray *steps; /* of the plain board, in this frame */
    guint next;    /* the one that the shifted board is to take */
    uint16_t pc;
    bool strayed;
    Step stray; /* `wanted` is where it went instead */
    uint64_t clock;
    uint64_t executed[BK_Z80_SPACE], read[BK_Z80_SPACE]; /* when the shifted board last did */
} Follower;

static void lead(Follower *follower, uint16_t address, bool is_read) {
    uint16_t wanted = (uint16_t)(address + bk_shifted_distance(follower->pair, address));
    g_array_append_val(follower->steps, ((Step){follower->pc, address, wanted, is_read}));
}

static BkZ80Verdict lead_fetch(void *user, [[maybe_unused]] uint32_t length) {
    Follower *follower = user;
    uint16_t pc = follower->pair->plain->machine->cpu->pc;
    lead(follower, pc, false);
    follower->pc = pc;
    return BK_Z80_RUN_ONCE;
}

static void lead_read(void *user, BkZ80Access access) {
    if (!access.is_write)
        lead(user, access.address, true);
}

static void follow(Follower *follower, uint16_t address, bool is_read) {
    if (follower->strayed || follower->next == follower->steps->len)
        return;
    Step step = g_array_index(follower->steps, Step, follower->next++);
    follower->strayed = step.wanted != address || step.is_read != is_read;
    follower->stray = (Step){step.pc, step.address, address, step.is_read};
    if (!follower->strayed)
        (is_read ? follower->read : follower->executed)[step.address] = ++follower->clock;
}

static BkZ80Verdict follow_fetch(void *user, [[maybe_unused]] uint32_t length) {
    Follower *follower = user;
    follow(follower, follower->pair->shifted->machine->cpu->pc, false);
    return follower->strayed ? BK_Z80_STOP_BEFORE : BK_Z80_RUN_ONCE;
}

static void follow_read(void *user, BkZ80Access access) {
    if (!access.is_write)
        follow(user, access.address, true);
}

static uint16_t peek_word(const BkBoard *board, uint32_t address) {
    return (uint16_t)(bk_z80_core_peek(board->machine->core, (uint16_t)address) |
                      bk_z80_core_peek(board->machine->core, (uint16_t)(address + 1)) << 8);
}

/* When the line at `address` was last used, if it holds a word; that word then lies at `*field`. */
static uint64_t last_use(const Follower *follower, uint32_t address, uint32_t *field) {
    uint8_t bytes[4];
    for (uint32_t i = 0; i < sizeof bytes; i++)
        bytes[i] = bk_z80_core_peek(follower->pair->plain->machine->core, (uint16_t)(address + i));
    BkInstruction instruction;
    bool is_code = follower->executed[address] &&
                   bk_cpu_z80.decode((BkSpan){bytes, sizeof bytes}, address, &instruction);
    *field = address + (is_code ? instruction.field_at : 0);
    if (is_code)
        return instruction.field_size == 2 ? follower->executed[address] : 0;
    return MIN(follower->read[address], follower->read[(uint16_t)(address + 1)]);
}

/* The line that held the stale address, or failing that one a little below it; the latest used. */
static int64_t find_holder(const Follower *follower) {
    const BkShiftedPair *pair = follower->pair;
    int64_t holder = -1;
    uint64_t best = 0;
    for (uint32_t address = 0, field; address < BK_Z80_SPACE; address++) {
        uint64_t used = last_use(follower, address, &field);
        uint16_t word = peek_word(pair->plain, field);
        uint16_t index = (uint16_t)(follower->stray.address - word);
        uint64_t score = used + (index == 0 ? follower->clock : 0);
        if (used && index < FARTHEST_INDEX && bk_shifted_distance(pair, word) && score > best &&
            bk_memory_page(pair->plain->machine->memory, (uint16_t)address)->region &&
            peek_word(pair->shifted, field + bk_shifted_distance(pair, (uint16_t)field)) == word) {
            holder = address;
            best = score;
        }
    }
    return holder;
}

static void append_address(GString *text, BkBoard *board, uint16_t address) {
    g_autofree char *place = bk_board_place(board, address);
    g_string_append_printf(text, place ? "0x%04X (%s)" : "0x%04X%s", address, place ? place : "");
}

static char *explain(const Follower *follower, int64_t frame, int64_t *suspect) {
    BkBoard *board = follower->pair->plain;
    Step stray = follower->stray;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "in frame %" PRId64 ", the instruction at ", frame);
    append_address(text, board, stray.pc);
    if (stray.wanted != stray.address) {
        g_string_append_printf(text, " %s; it depends on the value of an address, or of moved code",
                               stray.is_read ? "read another place" : "took another way");
        return g_string_free(text, FALSE);
    }
    append_address(g_string_append(text, stray.is_read ? " read " : " went to "), board,
                   stray.address);
    g_string_append(text, ", which had moved; ");
    if ((*suspect = find_holder(follower)) < 0)
        return g_string_free(g_string_append(text, "that address is computed, or stored in halves"),
                             FALSE);
    append_address(g_string_append(text, "the line at "), board, (uint16_t)*suspect);
    return g_string_free(g_string_append(text, " holds it as a number"), FALSE);
}

static void watch(BkMachine *machine, BkZ80Hooks hooks) {
    machine->observer = hooks;
    for (uint32_t address = 0; address < BK_Z80_SPACE; address++)
        if (bk_memory_page(machine->memory, (uint16_t)address)->region)
            bk_memory_mark(machine->memory, (uint16_t)address, BK_MARK_WATCH_READ);
}

int64_t bk_shifted_find_stray(const BkShiftedPair *pair, int64_t frames, BkShiftResult *result) {
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(Step));
    g_autofree Follower *follower = g_new0(Follower, 1);
    follower->pair = pair;
    follower->steps = steps;
    watch(pair->plain->machine, (BkZ80Hooks){lead_read, lead_fetch, .user = follower});
    watch(pair->shifted->machine, (BkZ80Hooks){follow_read, follow_fetch, .user = follower});
    for (int64_t frame = 0; frame < frames; frame++) {
        g_array_set_size(steps, follower->next = 0);
        bk_machine_run_frame(pair->plain->machine, false);
        bk_machine_run_frame(pair->shifted->machine, false);
        if (follower->strayed) {
            result->cause = explain(follower, frame, &result->suspect);
            return frame;
        }
    }
    return -1;
}
