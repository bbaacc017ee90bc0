#include "machine/machine.h"

#include "base/order.h"

/* A store starts this long before its instruction ends. */
enum { STORE_CYCLES = 3 };

static uint64_t frame_cycles(const BkMachine *machine) {
    return (uint64_t)machine->line_cycles * machine->lines;
}

static uint64_t cycle_of_line(const BkMachine *machine, int64_t line) {
    return (uint64_t)(line + machine->lines - machine->blank_line) % machine->lines *
           machine->line_cycles;
}

static BkBeam beam_now(const BkMachine *machine) {
    uint64_t start = (uint64_t)machine->frame * frame_cycles(machine);
    uint64_t cycles = MAX(machine->cpu->cycles, start + STORE_CYCLES) - STORE_CYCLES - start;
    uint64_t line = machine->blank_line + MIN(cycles / machine->line_cycles, machine->lines);
    return (BkBeam){.line = (int32_t)line - (int32_t)machine->lines,
                    .lines = machine->lines,
                    .cycle = (uint32_t)(cycles % machine->line_cycles),
                    .is_drawing = machine->is_drawing};
}

static void set_latch(BkMachine *machine, BkLatch *latch, uint8_t value) {
    if (machine->video && bk_video_follows_beam(machine->video))
        bk_video_before_latch(machine->video, latch, value, beam_now(machine));
    latch->value = value;
    for (guint i = 0; i < machine->memory->windows->len; i++)
        if (machine->bank_latches[i] == latch)
            bk_memory_select_bank(machine->memory,
                                  &g_array_index(machine->memory->windows, BkWindow, i), value);
    for (guint i = 0; !value && i < machine->interrupts->len; i++) {
        BkInterrupt *interrupt = &g_array_index(machine->interrupts, BkInterrupt, i);
        if (interrupt->enable != latch)
            continue;
        interrupt->raised = false;
        machine->cpu->irq &= interrupt->is_nmi;
    }
}

static void write_board(BkMachine *machine, const BkPage *page, BkZ80Access access) {
    if (page->is_video && machine->is_drawing)
        bk_video_catch_up(machine->video, beam_now(machine));
    for (size_t i = 0; i < machine->latches.count; i++) {
        BkLatch *latch = &machine->latches.items[i];
        if (!bk_latch_is_at(latch, access.address))
            continue;
        BkMachineOutput output = {latch, access.pc, bk_latch_value_of(latch, access.value)};
        if (machine->outputs)
            g_array_append_val(machine->outputs, output);
        if (output.value != latch->value)
            set_latch(machine, latch, output.value);
    }
}

void bk_machine_write(BkMachine *machine, uint16_t address, uint8_t value) {
    BkPage *page = bk_memory_page(machine->memory, address);
    uint8_t marks = page->cpu.marks[(uint8_t)address];
    if (marks & BK_MARK_BOARD)
        write_board(machine, page, (BkZ80Access){machine->cpu->pc, address, value, true});
    if (!(marks & BK_Z80_READ_ONLY))
        bk_z80_core_poke(machine->core, address, value);
}

static void on_access(void *user, BkZ80Access access) {
    BkMachine *machine = user;
    BkPage *page = bk_memory_page(machine->memory, access.address);
    uint8_t *marks = &page->cpu.marks[(uint8_t)access.address];
    uint8_t met = *marks & (access.is_write ? BK_Z80_WRITE_MARKS : BK_Z80_READ_MARKS);
    /* These are needed once, or once a frame. */
    *marks ^= met & (BK_MARK_FIRST_READ | BK_MARK_FIRST_WRITE | BK_MARK_WATCHDOG);
    if (met & (BK_MARK_FIRST_READ | BK_MARK_FIRST_WRITE))
        page->uses[(uint8_t)access.address] |= access.is_write ? BK_USE_WRITTEN : BK_USE_READ;
    if (met & BK_MARK_WATCHDOG)
        g_array_append_val(machine->watchdog.disarmed, access.address);
    if (met & (BK_MARK_WATCH_READ | BK_MARK_WATCH_WRITE))
        machine->observer.access(machine->observer.user, access);
    if (met & BK_MARK_BOARD)
        write_board(machine, page, access);
}

static BkZ80Verdict on_fetch(void *user, uint32_t length) {
    BkMachine *machine = user;
    BkZ80Verdict verdict = machine->observer.fetch
                               ? machine->observer.fetch(machine->observer.user, length)
                               : BK_Z80_RUN_FREELY;
    for (uint32_t i = 0; machine->records_uses && verdict != BK_Z80_STOP_BEFORE && i < length;
         i++) {
        uint16_t address = (uint16_t)(machine->cpu->pc + i);
        bk_memory_page(machine->memory, address)->uses[(uint8_t)address] |= BK_USE_EXECUTED;
    }
    return verdict;
}

/* Nothing answers on the ports. */
static uint8_t on_input(void *user, [[maybe_unused]] uint16_t port) {
    return ((const BkMachine *)user)->unmapped;
}

static int compare_interrupts(const void *a, const void *b) {
    const BkInterrupt *left = a, *right = b;
    return BK_ORDER(left->cycle, right->cycle);
}

static bool add_interrupt(BkMachine *machine, const BkYaml *spec, BkDiag *diag) {
    int64_t line = bk_yaml_int(spec, "line", machine->blank_line);
    const BkYaml *enable = bk_yaml_get(spec, "enable");
    BkInterrupt interrupt = {cycle_of_line(machine, line), bk_yaml_flag(spec, "nmi", false),
                             (uint8_t)bk_yaml_int(spec, "byte", 0xFF)};
    if (line >= machine->lines)
        return bk_error(diag, bk_yaml_place(spec, "line"), "a frame has only %u lines",
                        machine->lines);
    if (enable)
        interrupt.enable = bk_latches_find(&machine->latches, enable->text, enable->place, diag);
    g_array_append_val(machine->interrupts, interrupt);
    return !enable || interrupt.enable;
}

static void arm_watchdog(BkMachine *machine, const BkYaml *spec) {
    machine->watchdog.frames = bk_yaml_int(spec, "frames", 0);
    uint32_t address = (uint32_t)bk_yaml_int(spec, "at", 0), bits = 0;
    uint32_t mirror = (uint32_t)bk_yaml_int(spec, "mirror", 0);
    do
        bk_memory_mark(machine->memory, (uint16_t)(address | bits), BK_MARK_WATCHDOG);
    while (bk_next_mirror(&bits, mirror));
}

static bool wire_up(BkMachine *machine, const BkYaml *spec, BkDiag *diag) {
    bool ok = true;
    machine->latches = bk_latches_new(spec, machine->memory);
    machine->bank_latches = g_new(const BkLatch *, machine->memory->windows->len);
    for (guint i = 0; i < machine->memory->windows->len; i++) {
        const BkYaml *name = g_array_index(machine->memory->windows, BkWindow, i).latch;
        machine->bank_latches[i] =
            bk_latches_find(&machine->latches, name->text, name->place, diag);
        ok &= machine->bank_latches[i] != NULL;
    }
    const BkYaml *interrupts = bk_yaml_get(spec, "interrupts");
    for (size_t i = 0; i < bk_yaml_length(interrupts); i++)
        ok &= add_interrupt(machine, bk_yaml_item(interrupts, i), diag);
    g_array_sort(machine->interrupts, compare_interrupts);
    if (bk_yaml_get(spec, "watchdog"))
        arm_watchdog(machine, bk_yaml_get(spec, "watchdog"));
    const BkYaml *video = bk_yaml_get(spec, "video");
    if (video)
        machine->video = bk_video_new(video, &machine->latches, machine->core, diag);
    return ok && (!video || machine->video);
}

BkMachine *bk_machine_new(const BkYaml *spec, const BkRegions *regions, BkDiag *diag) {
    g_autoptr(BkMachine) machine = g_new0(BkMachine, 1);
    machine->core = bk_z80_core_new(
        &(BkZ80Hooks){.access = on_access, .fetch = on_fetch, .input = on_input, .user = machine});
    machine->cpu = bk_z80_core_state(machine->core);
    /* A real Z80 starts with unknown values. These are MAME's. */
    machine->cpu->pairs[BK_Z80_PAIR_IX] = machine->cpu->pairs[BK_Z80_PAIR_IY] = 0xFFFF;
    machine->cpu->pairs[BK_Z80_PAIR_AF] = 0x0040;
    machine->unmapped = (uint8_t)bk_yaml_int(spec, "unmapped", 0xFF);
    machine->line_cycles = (uint32_t)bk_yaml_int(spec, "line_cycles", 0);
    machine->lines = (uint32_t)bk_yaml_int(spec, "lines", 0);
    machine->blank_line = (uint32_t)bk_yaml_int(spec, "blank_line", 0) % machine->lines;
    machine->interrupts = g_array_new(FALSE, FALSE, sizeof(BkInterrupt));
    machine->watchdog.disarmed = g_array_new(FALSE, FALSE, sizeof(uint16_t));
    machine->controls = bk_controls_new(spec, machine->core);
    machine->memory = bk_memory_new(spec, regions, machine->core, diag);
    return machine->memory && wire_up(machine, spec, diag) ? g_steal_pointer(&machine) : NULL;
}

void bk_machine_free(BkMachine *machine) {
    if (!machine)
        return;
    bk_video_free(machine->video);
    bk_controls_free(machine->controls);
    bk_memory_free(machine->memory);
    bk_z80_core_free(machine->core);
    g_free(machine->latches.items);
    g_free(machine->bank_latches);
    g_array_unref(machine->interrupts);
    g_array_unref(machine->watchdog.disarmed);
    g_clear_pointer(&machine->outputs, g_array_unref);
    g_free(machine);
}

void bk_machine_record_uses(BkMachine *machine) {
    machine->records_uses = true;
    bk_memory_record_uses(machine->memory);
}

static void check_watchdog(BkMachine *machine) {
    BkWatchdog *dog = &machine->watchdog;
    if (dog->disarmed->len)
        dog->hungry_frames = 0;
    for (guint i = 0; i < dog->disarmed->len; i++)
        bk_memory_mark(machine->memory, g_array_index(dog->disarmed, uint16_t, i),
                       BK_MARK_WATCHDOG);
    g_array_set_size(dog->disarmed, 0);
    if (++dog->hungry_frames != dog->frames)
        return;
    dog->hungry_frames = 0;
    if (dog->resets++ == 0)
        dog->first_reset_frame = machine->frame;
    bk_z80_core_reset(machine->core);
}

static void raise_interrupt(BkMachine *machine, BkInterrupt *interrupt) {
    if (interrupt->enable && !interrupt->enable->value)
        return;
    if (interrupt->is_nmi) {
        machine->cpu->nmi |= !interrupt->raised;
    } else {
        machine->cpu->irq = true;
        machine->cpu->irq_byte = interrupt->byte;
    }
    interrupt->raised = interrupt->enable != NULL;
}

/* Returns how many interrupts that raised. Power-on is not such a start. */
static guint start_blank(BkMachine *machine) {
    guint count = 0;
    for (; count < machine->interrupts->len; count++) {
        BkInterrupt *interrupt = &g_array_index(machine->interrupts, BkInterrupt, count);
        if (interrupt->cycle)
            break;
        raise_interrupt(machine, interrupt);
    }
    if (machine->watchdog.frames)
        check_watchdog(machine);
    return count;
}

/* Video memory is not marked until a frame is drawn, so those before it run at full speed. */
static void set_drawing(BkMachine *machine, bool draw) {
    if (draw == machine->is_drawing)
        return;
    machine->is_drawing = draw;
    for (guint i = 0; bk_video_is_live(machine->video) && i < machine->memory->pages->len; i++) {
        BkPage *page = machine->memory->pages->pdata[i];
        for (uint32_t offset = 0; page->is_video && offset < BK_Z80_PAGE_SIZE; offset++)
            page->cpu.marks[offset] |= BK_MARK_BOARD;
    }
}

/* MAME rounds a timer down to the cycle before, and doing the same gives the same RAM. */
static bool run_until(BkMachine *machine, uint64_t cycle) {
    return bk_z80_core_run(machine->core, cycle - 1);
}

bool bk_machine_run_frame(BkMachine *machine, bool draw) {
    uint64_t start = (uint64_t)machine->frame * frame_cycles(machine);
    if (machine->outputs)
        g_array_set_size(machine->outputs, 0);
    if (machine->video) {
        set_drawing(machine, draw);
        bk_video_start_frame(machine->video, machine->frame);
    }
    bk_controls_start_frame(machine->controls, machine->frame);
    guint next = machine->frame ? start_blank(machine) : 0;
    for (; next < machine->interrupts->len; next++) {
        BkInterrupt *interrupt = &g_array_index(machine->interrupts, BkInterrupt, next);
        if (!interrupt->cycle)
            continue;
        if (!run_until(machine, start + interrupt->cycle))
            return false;
        raise_interrupt(machine, interrupt);
    }
    if (!run_until(machine, start + frame_cycles(machine)))
        return false;
    machine->frame++;
    return true;
}
