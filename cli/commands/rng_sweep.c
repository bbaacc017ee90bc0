#include "bunkai/rng.h"
#include "cli.h"

#include <signal.h>

static const CliOption trial_options[] = {
    {"param", CLI_TEXT, "NAME=A..B", "the values of a parameter of trial()", CLI_REPEATS},
    {"max-steps", CLI_NUMBER, "N", "loop passes after which a trial hangs; 100000 by default",
     .limits = {1, 1000000000}},
    {},
};

static const CliOption sweep_options[] = {
    {"seeds", CLI_TEXT, "A..B", "the seeds to try; every value of the type by default"},
    {"where", CLI_TEXT, "CONDITION", "list the trials that record such a value: 'draws>=100'",
     CLI_REPEATS},
    {"shard", CLI_TEXT, "I/N", "run only part I, from 1 to N, for 'rng merge'"},
    {"checkpoint", CLI_TEXT, "FILE", "where to keep progress; in this folder by default"},
    {"resume", CLI_FLAG, NULL, "with --where: list only what an interrupted run did not"},
    {"portable", CLI_FLAG, NULL, "do without AVX2"},
    {"no-automaton", CLI_FLAG, NULL, "do not turn loops into tables"},
    {},
};

static const CliOption result_options[] = {
    {"output", CLI_TEXT, "FILE.json", "write the JSON to a file"},
    {"csv", CLI_TEXT, "FILE", "write the histograms as CSV"},
    {"svg", CLI_TEXT, "FILE", "draw the histograms"},
    {},
};

static const CliOption run_options[] = {
    {"seed", CLI_TEXT, "N", "the seed to start from", CLI_REQUIRED},
    {},
};

static volatile sig_atomic_t interrupted;

/* A second signal ends the program at once. */
static void note_signal(int number) {
    interrupted = 1;
    signal(number, SIG_DFL);
}

typedef struct Printer {
    bool json;
    uint64_t count;
} Printer;

/* Whatever a checkpoint counts as listed must have left the buffer. */
static bool should_stop([[maybe_unused]] void *printer) {
    fflush(stdout);
    return interrupted;
}

static void print_match(void *user, const BkSweepMatch *match) {
    Printer *printer = user;
    if (printer->json)
        printf("%s\n    {\"seed\": %s", printer->count++ ? "," : "{\n  \"matches_at\": [",
               match->seed);
    else
        fputs(match->seed, stdout);
    for (size_t i = 0; i < match->count; i++) {
        if (printer->json)
            printf(", \"%s\": %" PRId64, match->names[i], match->values[i]);
        else
            printf(",%" PRId64, match->values[i]);
    }
    putchar(printer->json ? '}' : '\n');
}

static BkTrials trials_of(const Cli *cli, const char *seeds) {
    return (BkTrials){cli_text(cli, seeds), cli_texts(cli, "param"),
                      (uint32_t)cli_number(cli, "max-steps", 0)};
}

static bool read_shard(Cli *cli, BkSweepOptions *options) {
    if (!cli_flag(cli, "shard"))
        return true;
    g_auto(GStrv) parts = g_strsplit(cli_text(cli, "shard"), "/", 2);
    int64_t shard, shards;
    if (!parts[1] || !bk_parse_number(parts[0], &shard) || !bk_parse_number(parts[1], &shards) ||
        shard < 1 || shard > shards || shards > INT32_MAX)
        return cli_misuse(cli, "--shard wants I/N with I from 1 to N, such as 3/8; found '%s'",
                          cli_text(cli, "shard"));
    options->shard = (uint32_t)shard;
    options->shards = (uint32_t)shards;
    return true;
}

/* Takes `sweep`. It is printed first, so that a file that cannot be written loses nothing. */
static bool present(Cli *cli, BkSweep *sweep, const Printer *matches) {
    if (matches->json && matches->count)
        fputs(sweep ? "\n  ]," : "\n  ]\n}\n", stdout);
    else if (matches->json && sweep && cli_flag(cli, "where"))
        fputs("{\n  \"matches_at\": [],", stdout);
    if (!sweep)
        return false;
    cli_print_messages(cli);
    char *text = bk_sweep_format(sweep, matches->json ? BK_SWEEP_JSON : BK_SWEEP_TEXT);
    bool lists = cli_flag(cli, "where");
    fputs(text + (lists && matches->json), lists && !matches->json ? stderr : stdout);
    bk_free(text);
    for (BkSweepFormat format = BK_SWEEP_JSON; format <= BK_SWEEP_SVG; format++) {
        const char *path = cli_text(cli, result_options[format - BK_SWEEP_JSON].name);
        if (!path || bk_sweep_write(sweep, format, path, cli_arguments_from(cli, 0), cli->diag))
            continue;
        /* The summary alone could not be merged. */
        if (format == BK_SWEEP_JSON && !matches->json) {
            fputs(text = bk_sweep_format(sweep, format), stderr);
            bk_free(text);
        }
    }
    bk_sweep_free(sweep);
    return true;
}

static bool sweep(Cli *cli) {
    Printer printer = {cli_flag(cli, "json")};
    BkSweepOptions options = {
        .trials = trials_of(cli, "seeds"),
        .conditions = cli_texts(cli, "where"),
        .match = print_match,
        .histograms = !printer.json || cli_flag(cli, "csv") || cli_flag(cli, "svg"),
        .portable = cli_flag(cli, "portable"),
        .no_automaton = cli_flag(cli, "no-automaton"),
        .checkpoint = cli_flag(cli, "checkpoint") ? cli_text(cli, "checkpoint") : "",
        .resume = cli_flag(cli, "resume"),
        .should_stop = should_stop,
        .user = &printer,
        .work = cli_work(cli),
    };
    BkRoutine *routine =
        read_shard(cli, &options) ? bk_routine_read(cli_argument(cli, 0), cli->diag) : NULL;
    if (!routine)
        return false;
    signal(SIGINT, note_signal);
    signal(SIGTERM, note_signal);
    BkSweep *result = bk_sweep(routine, &options, cli->diag);
    bk_routine_free(routine);
    return present(cli, result, &printer);
}

static bool merge(Cli *cli) {
    return present(cli, bk_sweep_merge(cli_arguments_from(cli, 0), cli->diag),
                   &(Printer){cli_flag(cli, "json")});
}

static void print_step(void *user, const BkTraceEvent *event) {
    static const char *const kinds[] = {"set", "seed", "return", "record"};
    Printer *printer = user;
    char value[24];
    g_snprintf(value, sizeof value, event->is_unsigned ? "%" PRIu64 : "%" PRId64, event->value);
    if (printer->json) {
        json_t *name = json_string(event->name);
        printf("%s\n    {\"line\": %u, \"kind\": \"%s\", \"name\": ",
               printer->count++ ? "," : "{\n  \"steps\": [", event->line, kinds[event->kind]);
        json_dumpf(name, stdout, JSON_ENCODE_ANY);
        json_decref(name);
        printf(", \"value\": %s}", value);
        return;
    }
    printf("%5u  %*s", event->line, (int)event->depth * 2, "");
    if (event->kind == BK_TRACE_RECORD)
        printf("record(\"%s\", %s)\n", event->name, value);
    else if (event->kind == BK_TRACE_SEED && value[0] != '-')
        printf("seed = 0x%" PRIX64 "\n", event->value);
    else
        printf("%s%s %s\n", event->name, event->kind == BK_TRACE_RETURN ? "() gives" : " =", value);
}

static bool run(Cli *cli) {
    BkRoutine *routine = bk_routine_read(cli_argument(cli, 0), cli->diag);
    BkTrials trial = trials_of(cli, "seed");
    Printer printer = {cli_flag(cli, "json")};
    bool hangs = false;
    bool ok = routine && bk_routine_run(routine, &trial, print_step, &printer, &hangs, cli->diag);
    bk_routine_free(routine);
    if (printer.count)
        printf("\n  ],\n  \"hangs\": %s\n}\n", hangs ? "true" : "false");
    else if (hangs)
        puts("The trial hangs: it went past the step limit, so a sweep ignores its records.");
    return ok;
}

const CliCommand cli_command_rng_sweep = {
    "rng sweep",
    "FILE.c",
    "Run a routine on every seed, and sum up what it records\n"
    "Ctrl-C keeps a checkpoint; the same command goes on from it.",
    "bunkai rng sweep examples/rng/th03_story.c --param player=0..8",
    {trial_options, sweep_options, result_options, cli_json_options, cli_jobs_options},
    sweep,
};

const CliCommand cli_command_rng_merge = {
    "rng merge",
    "SHARD.json...",
    "Add up the shards of a sweep",
    "bunkai rng merge shard-*.json",
    {result_options, cli_json_options},
    merge,
};

const CliCommand cli_command_rng_run = {
    "rng run",
    "FILE.c",
    "Show one seed's trial step by step",
    "bunkai rng run examples/rng/th03_story.c --seed 318 --param player=0",
    {run_options, trial_options, cli_json_options},
    run,
};
