#include "base/number.h"
#include "base/ranges.h"
#include "files/png.h"
#include "files/stage.h"
#include "run/session.h"

/* A called routine returns here. */
enum { RETURN_ADDRESS = 0xFFFF };
enum { DEFAULT_CALL_LIMIT = 1000000000, FRAMES_PER_REPORT = 1024 };

static void on_access(void *user, BkZ80Access access) {
    bk_probes_access(((BkSession *)user)->probes, access);
}

static BkZ80Verdict on_fetch(void *user, uint32_t length) {
    (void)length;
    BkSession *session = user;
    const BkZ80State *cpu = session->machine->cpu;
    bool may_be_return = session->is_calling && cpu->pc == RETURN_ADDRESS;
    session->has_returned =
        may_be_return && cpu->pairs[BK_Z80_PAIR_SP] == session->stack_before_call;
    BkZ80Verdict verdict =
        session->has_returned ? BK_Z80_STOP_BEFORE : bk_probes_fetch(session->probes);
    if (verdict == BK_Z80_STOP_BEFORE)
        return verdict;
    if (session->is_tracing)
        bk_trace_instruction(session->trace, session->machine);
    return session->is_tracing || may_be_return ? BK_Z80_RUN_ONCE : verdict;
}

static void start_frame(BkSession *session) {
    BkMachine *machine = session->machine;
    for (guint i = 0; i < session->pokes->len; i++) {
        const BkPoke *poke = &g_array_index(session->pokes, BkPoke, i);
        if (!bk_range_holds(poke->frames, machine->frame))
            continue;
        bk_machine_write(machine, poke->address, poke->value);
        if (bk_memory_page(machine->memory, poke->address)->region)
            bk_z80_core_poke(machine->core, poke->address, poke->value);
    }
    bool traces = session->trace && bk_range_holds(session->options->trace_frames, machine->frame);
    if (traces && !session->is_tracing)
        bk_z80_core_forget(machine->core);
    session->is_tracing = traces;
}

static void run_frames(BkSession *session, BkDiag *diag) {
    const BkRunOptions *options = session->options;
    const BkWork *work = &options->source.project.work;
    BkMachine *machine = session->machine;
    for (bool going = true; going && machine->frame < options->frames;) {
        bool is_last = machine->frame == options->frames - 1;
        start_frame(session);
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

static void enter_routine(BkSession *session) {
    BkMachine *machine = session->machine;
    BkZ80State *cpu = machine->cpu;
    uint16_t *sp = &cpu->pairs[BK_Z80_PAIR_SP];
    if (machine->frame == 0)
        *sp = top_of_ram(machine);
    for (guint i = 0; i < session->registers->len; i++) {
        BkRegisterValue given = g_array_index(session->registers, BkRegisterValue, i);
        bk_register_set(cpu, given.field, given.value);
    }
    session->stack_before_call = *sp;
    bk_machine_write(machine, --*sp, RETURN_ADDRESS >> 8);
    bk_machine_write(machine, --*sp, RETURN_ADDRESS & 0xFF);
    cpu->pc = (uint16_t)session->routine;
    cpu->halted = cpu->irq = cpu->nmi = false;
    session->is_calling = true;
    bk_z80_core_forget(machine->core);
}

static bool call_routine(BkSession *session, BkRunResult *result, BkDiag *diag) {
    BkMachine *machine = session->machine;
    uint64_t limit =
        session->options->call_limit ? session->options->call_limit : DEFAULT_CALL_LIMIT;
    uint64_t started = machine->cpu->cycles;
    bk_controls_start_frame(machine->controls, machine->frame);
    start_frame(session);
    enter_routine(session);
    bool timed_out = bk_z80_core_run(machine->core, started + limit + 1);
    result->call_cycles = machine->cpu->cycles - started;
    return !timed_out ||
           bk_error(diag, bk_at(session->options->call),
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

static bool write_files(BkSession *session, BkDiag *diag) {
    const BkRunOptions *options = session->options;
    bool ok = !session->trace || bk_trace_finish(session->trace, diag);
    for (guint i = 0; i < session->dumps->len; i++)
        ok &= write_dump(session->machine, g_array_index(session->dumps, BkRange, i),
                         options->dumps.items[i].value, diag);
    if (options->snapshot) {
        g_autoptr(BkPicture) picture = bk_video_picture(session->machine->video);
        ok &= bk_png_write(options->snapshot, picture, NULL, diag);
    }
    return (!session->machine->records_uses || bk_board_save_evidence(session->board, diag)) && ok;
}

static void sum_up(BkSession *session, BkRunResult *result) {
    const BkZ80State *cpu = session->machine->cpu;
    const BkHit *stop = bk_probes_stop(session->probes);
    result->frames = session->machine->frame;
    result->cycles = cpu->cycles;
    for (size_t i = 0; i < BK_REGISTER_PAIRS; i++)
        result->registers[i] =
            (BkRegister){bk_register_fields[i].name, bk_register_get(cpu, &bk_register_fields[i])};
    result->registers[BK_REGISTER_PAIRS] = (BkRegister){"pc", cpu->pc};
    result->stopped = stop != NULL;
    if (stop)
        result->stop = *stop;
    GArray *watches = bk_probes_tally(session->probes);
    if (session->board->project)
        bk_board_name_watches(session->board, watches);
    result->watch_count = watches->len;
    result->watches = (void *)g_array_free(watches, FALSE);
}

static BkRunResult *run_session(BkSession *session, BkDiag *diag) {
    const BkRunOptions *options = session->options;
    g_autofree BkRunResult *result = g_new0(BkRunResult, 1);
    session->machine->observer = (BkZ80Hooks){on_access, on_fetch, .user = session};
    if (session->board->project && !options->no_evidence)
        bk_machine_record_uses(session->machine);
    run_frames(session, diag);
    if (options->call && !bk_probes_stop(session->probes) && !call_routine(session, result, diag))
        return NULL;
    if (!write_files(session, diag))
        return NULL;
    sum_up(session, result);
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
    BkSession session = {options, board, board->machine, probes, NULL, pokes, registers, dumps};
    BkRunResult *result = bk_session_prepare(&session, diag) ? run_session(&session, diag) : NULL;
    bk_trace_free(session.trace);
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
