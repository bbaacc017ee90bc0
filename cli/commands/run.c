#include "running.h"

enum { DEFAULT_FRAMES = 600, VALUES_SHOWN = 6 };

static const CliOption options[] = {
    {"frames", CLI_NUMBER, "N", "frame times from power-on; 600 by default, or 0 with --call"},
    {"snapshot", CLI_TEXT, "FILE.png", "write the picture at the end"},
    {"watch", CLI_TEXT, "ADDR[..ADDR]:rw",
     "count reads (r), writes (w) or executions (x); add ' if CONDITION' to choose", CLI_REPEATS},
    {"hits", CLI_FLAG, NULL, "also list every hit"},
    {"break", CLI_TEXT, "ADDR", "stop before this instruction; or as for --watch", CLI_REPEATS},
    {"press", CLI_TEXT, "BUTTON@FRAMES", "hold a button, as in coin1@60..65", CLI_REPEATS},
    {"inputs", CLI_TEXT, "FILE", "hold buttons from lines such as '60..65 left fire'"},
    {"random", CLI_NUMBER, "SEED", "let a random player insert coins and play"},
    {"dip", CLI_TEXT, "NAME=SETTING", "set a DIP switch, or a whole port", CLI_REPEATS},
    {"poke", CLI_TEXT, "ADDR=BYTE[,...][@FRAMES]", "store as each frame starts, even in ROM",
     CLI_REPEATS},
    {"dump", CLI_TEXT, "ADDR..ADDR=FILE", "write this memory at the end", CLI_REPEATS},
    {"trace", CLI_TEXT, "FILE", "write every instruction, with the registers before it"},
    {"trace-frames", CLI_TEXT, "FRAMES", "trace only these"},
    {"call", CLI_TEXT, "ROUTINE", "after the frames, run this until it returns"},
    {"reg", CLI_TEXT, "NAME=VALUE", "set a register for --call", CLI_REPEATS},
    {"limit", CLI_NUMBER, "CYCLES", "give up on --call after this many; 10^9 by default",
     .limits = {1, INT64_C(1) << 48}},
    {"no-evidence", CLI_FLAG, NULL, "do not add to a project's evidence.txt"},
    {},
};

static const char *access_name(BkProbeAccess access) {
    return access == BK_PROBE_READ ? "r" : access == BK_PROBE_WRITE ? "w" : "x";
}

static const char *access_verb(BkProbeAccess access) {
    return access == BK_PROBE_READ ? "read" : access == BK_PROBE_WRITE ? "written" : "executed";
}

static bool read_options(Cli *cli, GArray *probes, BkRunOptions *run) {
    *run = (BkRunOptions){.frames =
                              cli_number(cli, "frames", cli_flag(cli, "call") ? 0 : DEFAULT_FRAMES),
                          .inputs = cli_text(cli, "inputs"),
                          .random = cli_flag(cli, "random"),
                          .seed = (uint32_t)cli_number(cli, "random", 0),
                          .call = cli_text(cli, "call"),
                          .call_limit = (uint64_t)cli_number(cli, "limit", 0),
                          .snapshot = cli_text(cli, "snapshot"),
                          .trace = cli_text(cli, "trace"),
                          .trace_frames = {0, INT64_MAX},
                          .no_evidence = cli_flag(cli, "no-evidence")};
    const char *traced = cli_text(cli, "trace-frames");
    if (!run->call && (cli_flag(cli, "reg") || run->call_limit))
        return cli_misuse(cli, "--reg and --limit need --call");
    if (traced && !run->trace)
        return cli_misuse(cli, "--trace-frames needs --trace");
    return cli_run_source(cli, &run->source) && cli_probes(cli, probes) &&
           cli_settings(cli, "dip", CLI_HAS_VALUE, &run->switches) &&
           cli_settings(cli, "press", CLI_HAS_FRAMES, &run->buttons) &&
           cli_settings(cli, "poke", CLI_HAS_VALUE | CLI_HAS_FRAMES, &run->pokes) &&
           cli_settings(cli, "reg", CLI_HAS_VALUE, &run->registers) &&
           cli_settings(cli, "dump", CLI_HAS_VALUE, &run->dumps) &&
           (!traced || cli_frames(cli, "trace-frames", traced, &run->trace_frames));
}

static json_t *json_of_hit(const BkHit *hit) {
    json_t *object = json_pack("{sisssi}", "address", hit->address, "access",
                               access_name(hit->access), "pc", hit->pc);
    if (hit->bank >= 0)
        json_object_set_new(object, "bank", json_integer(hit->bank));
    return object;
}

static json_t *json_of_moment(const BkHit *hit) {
    json_t *object = json_of_hit(hit);
    json_object_update_new(
        object, json_pack("{sisI}", "value", hit->value, "frame", (json_int_t)hit->frame));
    return object;
}

static json_t *json_of_watch(const BkWatch *watch) {
    json_t *object = json_of_hit(&watch->first), *values = json_array();
    for (int value = 0; value < 256; value++)
        if (watch->hits_by_value[value])
            json_array_append_new(values, json_pack("{sisI}", "value", value, "hits",
                                                    (json_int_t)watch->hits_by_value[value]));
    json_object_update_new(
        object, json_pack("{sisIsisIsIss*so}", "address", watch->lowest, "hits",
                          (json_int_t)watch->hits, "last_address", watch->highest, "first_frame",
                          (json_int_t)watch->first.frame, "last_frame",
                          (json_int_t)watch->last_frame, "place", watch->place, "values", values));
    return object;
}

/* Hits can number millions, so they are printed as they come, ahead of the rest. */
static void print_json_hit(void *started, const BkHit *hit) {
    json_t *object = json_of_moment(hit);
    printf("%s\n  ", *(bool *)started ? "," : "{\"hits\": [");
    json_dumpf(object, stdout, 0);
    json_decref(object);
    *(bool *)started = true;
}

/* Takes `rest`. */
static void finish_json_hits(bool started, json_t *rest) {
    printf("%s],\n", started ? "" : "{\"hits\": [");
    json_dumpf(rest, stdout, JSON_EMBED);
    printf("}\n");
    json_decref(rest);
}

static json_t *json_of_result(const BkRunResult *result) {
    json_t *watches = json_array(), *registers = json_object();
    for (size_t i = 0; i < result->watch_count; i++)
        json_array_append_new(watches, json_of_watch(&result->watches[i]));
    for (size_t i = 0; i < BK_REGISTER_COUNT; i++)
        json_object_set_new(registers, result->registers[i].name,
                            json_integer(result->registers[i].value));
    return json_pack("{sosIsIsIsoso?}", "watches", watches, "frames", (json_int_t)result->frames,
                     "cycles", (json_int_t)result->cycles, "call_cycles",
                     (json_int_t)result->call_cycles, "registers", registers, "stopped",
                     result->stopped ? json_of_moment(&result->stop) : NULL);
}

static void print_culprit(const BkHit *hit) {
    printf("%s by ", access_verb(hit->access));
    if (hit->bank >= 0)
        printf("bank %d ", hit->bank);
    printf("$%04X", hit->pc);
}

static void print_hit([[maybe_unused]] void *user, const BkHit *hit) {
    printf("frame %" PRId64 ": $%04X ", hit->frame, hit->address);
    print_culprit(hit);
    printf(": $%02X\n", hit->value);
}

static void print_watch(const BkWatch *watch) {
    printf("  $%04X", watch->lowest);
    if (watch->highest != watch->lowest)
        printf("..$%04X", watch->highest);
    putchar(' ');
    print_culprit(&watch->first);
    if (watch->place)
        printf(" (%s)", watch->place);
    printf(", %" PRIu64 " hit%s in frames %" PRId64 "..%" PRId64, watch->hits,
           watch->hits == 1 ? "" : "s", watch->first.frame, watch->last_frame);
    uint32_t seen = 0;
    for (uint32_t value = 0; value < 256 && watch->first.access != BK_PROBE_EXECUTE; value++)
        if (watch->hits_by_value[value] && ++seen <= VALUES_SHOWN)
            printf("%s $%02X x%" PRIu64, seen == 1 ? ":" : ",", value, watch->hits_by_value[value]);
    if (seen > VALUES_SHOWN)
        printf(" and %u more", seen - VALUES_SHOWN);
    putchar('\n');
}

static void print_text(Cli *cli, const BkRunResult *result) {
    const char *const *given = cli_texts(cli, "watch");
    for (size_t probe = 0, next = 0; given[probe]; probe++) {
        size_t first = next;
        printf("%s\n", given[probe]);
        for (; next < result->watch_count && result->watches[next].first.probe == probe; next++)
            print_watch(&result->watches[next]);
        if (next == first)
            printf("  no hits\n");
    }
    if (result->stopped) {
        printf("Stopped in ");
        print_hit(NULL, &result->stop);
    } else if (cli_flag(cli, "call")) {
        printf("Returned after %" PRIu64 " cycles\n", result->call_cycles);
    } else {
        cli_say(cli, "Ran %" PRId64 " frames.", result->frames);
        return;
    }
    for (size_t i = 0; i < BK_REGISTER_COUNT; i++)
        printf("%s=%04X%c", result->registers[i].name, result->registers[i].value,
               i + 1 < BK_REGISTER_COUNT ? ' ' : '\n');
}

static bool run(Cli *cli) {
    g_autoptr(GArray) probes = g_array_new(FALSE, FALSE, sizeof(BkProbe));
    BkRunOptions settings;
    if (!read_options(cli, probes, &settings))
        return false;
    bool as_json = cli_flag(cli, "json"), started = false;
    settings.probes = (const void *)probes->data;
    settings.probe_count = probes->len;
    settings.on_hit = !cli_flag(cli, "hits") ? NULL : as_json ? print_json_hit : print_hit;
    settings.user = &started;
    BkRunResult *result = bk_run(&settings, cli->diag);
    if (!result)
        return false;
    cli_print_messages(cli);
    if (!as_json)
        print_text(cli, result);
    else if (settings.on_hit)
        finish_json_hits(started, json_of_result(result));
    else
        cli_print_json(json_of_result(result));
    bk_run_result_free(result);
    return true;
}

const CliCommand cli_command_run = {
    "run",
    "GAME-or-DIR",
    "Run a game without a window, and watch what it does\n"
    "A project runs with its edits, and its names can stand for addresses. Frames count from 0.",
    "bunkai run work --frames 3600 --random 1 --watch 'lives:w if value < old' --snapshot end.png",
    {options, cli_source_options, cli_program_options, cli_project_options, cli_json_options,
     cli_jobs_options},
    run,
};
