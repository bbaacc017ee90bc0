#include "base/number.h"
#include "base/ranges.h"
#include "files/png.h"
#include "files/stage.h"
#include "run/playthrough.h"

/* A called routine returns here. */
enum { RETURN_ADDRESS = 0xFFFF };
enum { DEFAULT_CALL_LIMIT = 1000000000, FRAMES_PER_REPORT = 1024 };

static void on_access(void *user, BkZ80Access access) {
    bk_probes_access(((BkPlaythrough *)user)->probes, access);
}

static BkZ80Verdict on_fetch(void *user, [[maybe_unused]] uint32_t length) {
    BkPlaythrough *playthrough = user;
    const BkZ80State *cpu = playthrough->machine->cpu;
    bool may_be_return = playthrough->is_calling && cpu->pc == RETURN_ADDRESS;
    playthrough->has_returned =
        may_be_return && cpu->pairs[BK_Z80_PAIR_SP] == playthrough->stack_before_call;
    BkZ80Verdict verdict =
        playthrough->has_returned ? BK_Z80_STOP_BEFORE : bk_probes_fetch(playthrough->probes);
    if (verdict == BK_Z80_STOP_BEFORE)
        return verdict;
    if (playthrough->is_tracing)
        bk_trace_instruction(playthrough->trace, playthrough->machine);
    return playthrough->is_tracing || may_be_return ? BK_Z80_RUN_ONCE : verdict;
}

static void start_frame(BkPlaythrough *playthrough) {
    BkMachine *machine = playthrough->machine;
    for (guint i = 0; i < playthrough->pokes->len; i++) {
        const BkPoke *poke = &g_array_index(playthrough->pokes, BkPoke, i);
        if (!bk_range_holds(poke->frames, machine->frame))
            continue;
        bk_machine_write(machine, poke->address, poke->value);
        if (bk_memory_page(machine->memory, poke->address)->region)
            bk_z80_core_poke(machine->core, poke->address, poke->value);
    }
    bool traces =
        playthrough->trace && bk_range_holds(playthrough->options->trace_frames, machine->frame);
    if (traces && !playthrough->is_tracing)
        bk_z80_core_forget(machine->core);
    playthrough->is_tracing = traces;
}

static void run_frames(BkPlaythrough *playthrough, BkDiag *diag) {
    const BkRunOptions *options = playthrough->options;
    const BkWork *work = &options->source.project.work;
    BkMachine *machine = playthrough->machine;
    for (bool going = true; going && machine->frame < options->frames;) {
        bool is_last = machine->frame == options->frames - 1;
        start_frame(playthrough);
        going = bk_machine_run_frame(machine, is_last && options->snapshot && !options->call);
        if (work->progress && (is_last || machine->frame % FRAMES_PER_REPORT == 0))
            work->progress(work->user, "running", (uint64_t)machine->frame,
                           (uint64_t)options->frames);
    }
    const BkWatchdog *dog = &machine->watchdog;
    if (dog->resets)
        bk_warn(diag, bk_at(options->source.path),
                "the watchdog reset the CPU %" PRId64 " time%s, first in frame %" PRId64,
                dog->resets, bk_plural((uint64_t)dog->resets), dog->first_reset_frame);
}

/* For a program that has not yet set up a stack. */
static uint16_t top_of_ram(const BkMachine *machine) {
    for (uint32_t end = BK_Z80_SPACE; end > 0; end--) {
        uint16_t address = (uint16_t)(end - 1);
        const BkPage *page = bk_memory_page(machine->memory, address);
        if (!page->is_video && !(page->cpu.marks[address & 0xFF] & BK_Z80_READ_ONLY))
            return (uint16_t)(bk_memory_lowest(machine->memory, address) + 1);
    }
    return 0;
}

static void enter_routine(BkPlaythrough *playthrough) {
    BkMachine *machine = playthrough->machine;
    BkZ80State *cpu = machine->cpu;
    uint16_t *sp = &cpu->pairs[BK_Z80_PAIR_SP];
    if (machine->frame == 0)
        *sp = top_of_ram(machine);
    for (guint i = 0; i < playthrough->registers->len; i++) {
        BkRegisterValue given = g_array_index(playthrough->registers, BkRegisterValue, i);
        bk_register_set(cpu, given.field, given.value);
    }
    playthrough->stack_before_call = *sp;
    bk_machine_write(machine, --*sp, RETURN_ADDRESS >> 8);
    bk_machine_write(machine, --*sp, RETURN_ADDRESS & 0xFF);
    cpu->pc = (uint16_t)playthrough->routine;
    cpu->halted = cpu->irq = cpu->nmi = false;
    playthrough->is_calling = true;
    bk_z80_core_forget(machine->core);
}

static bool call_routine(BkPlaythrough *playthrough, BkRunResult *result, BkDiag *diag) {
    BkMachine *machine = playthrough->machine;
    uint64_t limit =
        playthrough->options->call_limit ? playthrough->options->call_limit : DEFAULT_CALL_LIMIT;
    uint64_t started = machine->cpu->cycles;
    bk_controls_start_frame(machine->controls, machine->frame);
    start_frame(playthrough);
    enter_routine(playthrough);
    bool timed_out = bk_z80_core_run(machine->core, started + limit + 1);
    result->call_cycles = machine->cpu->cycles - started;
    return !timed_out ||
           bk_error(diag, bk_at(playthrough->options->call),
                    "the routine has not returned after %" PRIu64 " cycles, and is %s at 0x%04X; "
                    "check its registers, let the game start first with --frames, or raise --limit",
                    limit, machine->cpu->halted ? "halted" : "running", machine->cpu->pc);
}

static bool write_dump(const BkMachine *machine, BkRange range, const char *path, BkDiag *diag) {
    size_t size = (size_t)bk_range_size(range);
    uint8_t *bytes = g_malloc(size);
    for (size_t i = 0; i < size; i++)
        bytes[i] = bk_z80_core_peek(machine->core, (uint16_t)((size_t)range.first + i));
    g_autoptr(BkData) data = bk_data_take(bytes, size);
    return bk_write_file(path, data, NULL, diag);
}

static bool write_files(BkPlaythrough *playthrough, BkDiag *diag) {
    const BkRunOptions *options = playthrough->options;
    bool ok = !playthrough->trace || bk_trace_finish(playthrough->trace, diag);
    for (guint i = 0; i < playthrough->dumps->len; i++)
        ok &= write_dump(playthrough->machine, g_array_index(playthrough->dumps, BkRange, i),
                         options->dumps.items[i].value, diag);
    if (options->snapshot) {
        g_autoptr(BkPicture) picture = bk_video_picture(playthrough->machine->video);
        ok &= bk_png_write(options->snapshot, picture, NULL, diag);
    }
    return (!playthrough->machine->records_uses ||
            bk_board_save_evidence(playthrough->board, diag)) &&
           ok;
}

static void sum_up(BkPlaythrough *playthrough, BkRunResult *result) {
    const BkZ80State *cpu = playthrough->machine->cpu;
    const BkHit *stop = bk_probes_stop(playthrough->probes);
    result->frames = playthrough->machine->frame;
    result->cycles = cpu->cycles;
    for (size_t i = 0; i < BK_REGISTER_PAIRS; i++)
        result->registers[i] =
            (BkRegister){bk_register_fields[i].name, bk_register_get(cpu, &bk_register_fields[i])};
    result->registers[BK_REGISTER_PAIRS] = (BkRegister){"pc", cpu->pc};
    result->stopped = stop != NULL;
    if (stop)
        result->stop = *stop;
    GArray *watches = bk_probes_tally(playthrough->probes);
    if (playthrough->board->project)
        bk_board_name_watches(playthrough->board, watches);
    result->watch_count = watches->len;
    result->watches = (void *)g_array_free(watches, FALSE);
}

static BkRunResult *play_through(BkPlaythrough *playthrough, BkDiag *diag) {
    const BkRunOptions *options = playthrough->options;
    g_autofree BkRunResult *result = g_new0(BkRunResult, 1);
    playthrough->machine->observer = (BkZ80Hooks){on_access, on_fetch, .user = playthrough};
    if (playthrough->board->project && !options->no_evidence)
        bk_machine_record_uses(playthrough->machine);
    run_frames(playthrough, diag);
    if (options->call && !bk_probes_stop(playthrough->probes) &&
        !call_routine(playthrough, result, diag))
        return NULL;
    if (!write_files(playthrough, diag))
        return NULL;
    sum_up(playthrough, result);
    return g_steal_pointer(&result);
}

BkRunResult *bk_run(const BkRunOptions *options, BkDiag *diag) {
    g_autoptr(BkBoard) board = bk_board_open(&options->source, diag);
    if (!board)
        return NULL;
    g_autoptr(BkProbes) probes = bk_probes_new(board->machine, options->on_hit, options->user);
    g_autoptr(GArray) pokes = g_array_new(FALSE, FALSE, sizeof(BkPoke));
    g_autoptr(GArray) registers = g_array_new(FALSE, FALSE, sizeof(BkRegisterValue));
    g_autoptr(GArray) dumps = g_array_new(FALSE, FALSE, sizeof(BkRange));
    BkPlaythrough playthrough = {options, board, board->machine, probes,
                                 NULL,    pokes, registers,      dumps};
    BkRunResult *result =
        bk_playthrough_prepare(&playthrough, diag) ? play_through(&playthrough, diag) : NULL;
    bk_trace_free(playthrough.trace);
    return result;
}

void bk_run_result_free(BkRunResult *result) {
    if (!result)
        return;
    for (size_t i = 0; i < result->watch_count; i++)
        g_free(result->watches[i].place);
    g_free(result->watches);
    g_free(result);
}
