#include "bunkai/generators.h"
#include "cli.h"

#define GENERATORS                                                                  \
    "GENERATOR is borland, masterlib, msvc, ansi, galaxian, galois:WIDTH:TAPS or\n" \
    "fibonacci:WIDTH:TAPS."

static const CliOption seed_options[] = {
    {"seed", CLI_TEXT, "N", "the state to start from; 1 by default, but 0 for galaxian"},
    {},
};

static const CliOption sequence_options[] = {
    {"count", CLI_NUMBER, "N", "how many outputs; 10 by default"},
    {"skip", CLI_NUMBER, "N", "jump this far first", .limits = {INT64_MIN, INT64_MAX}},
    {},
};

static const CliOption jump_options[] = {
    {"steps", CLI_NUMBER, "N", "how far; back if negative", CLI_REQUIRED, {INT64_MIN, INT64_MAX}},
    {},
};

static const CliOption taps_options[] = {
    {"fibonacci", CLI_FLAG, NULL, "masks for the Fibonacci form, not the Galois form"},
    {"count", CLI_NUMBER, "N", "stop after this many; 4096 by default", .limits = {1, INT64_MAX}},
    {},
};

static const CliOption recover_options[] = {
    {"modulo", CLI_NUMBER, "N", "the outputs were seen modulo this", .limits = {2, 32768}},
    {},
};

/* Numbers are printed as they come, one a line or as the one member of a JSON object. */
typedef struct List {
    const char *json_name; /* NULL for lines */
    int hex_digits;        /* 0 for decimal */
    uint64_t count, limit;
    bool is_cut;
} List;

static List start_list(const Cli *cli, const char *name, uint32_t hex_bits) {
    return (List){cli_flag(cli, "json") ? name : NULL, (int)(hex_bits + 3) / 4,
                  .limit = UINT64_MAX};
}

static bool print_item(void *user, uint64_t value) {
    List *list = user;
    list->is_cut = list->count == list->limit;
    if (list->is_cut)
        return false;
    if (list->json_name && !list->count)
        printf("{\"%s\": [%" PRIu64, list->json_name, value);
    else if (list->json_name)
        printf(", %" PRIu64, value);
    else if (list->hex_digits)
        printf("0x%0*" PRIX64 "\n", list->hex_digits, value);
    else
        printf("%" PRIu64 "\n", value);
    list->count++;
    return true;
}

static bool end_list(const List *list) {
    if (list->json_name && !list->count)
        printf("{\"%s\": [", list->json_name);
    if (list->json_name)
        puts("]}");
    return true;
}

static bool print_one(const Cli *cli, const char *name, uint32_t hex_bits, uint64_t value) {
    List list = start_list(cli, name, hex_bits);
    if (!list.json_name)
        return print_item(&list, value);
    printf("{\"%s\": %" PRIu64 "}\n", name, value);
    return true;
}

static bool start(Cli *cli, const char *jump_option, BkGenerator *generator, uint64_t *state) {
    return bk_generator_find(cli_argument(cli, 0), generator, cli->diag) &&
           bk_generator_parse_state(generator, cli_text(cli, "seed"), state, cli->diag) &&
           bk_generator_jump(generator, state, cli_number(cli, jump_option, 0), cli->diag);
}

static bool sequence(Cli *cli) {
    BkGenerator generator;
    uint64_t state;
    if (!start(cli, "skip", &generator, &state))
        return false;
    List list = start_list(cli, "outputs", generator.kind == BK_LCG ? 0 : generator.width);
    for (int64_t left = cli_number(cli, "count", 10); left > 0; left--) {
        state = bk_generator_step(&generator, state);
        print_item(&list, bk_generator_output(&generator, state));
    }
    return end_list(&list);
}

static bool jump(Cli *cli) {
    BkGenerator generator;
    uint64_t state;
    return start(cli, "steps", &generator, &state) &&
           print_one(cli, "seed", generator.width, state);
}

static bool period(Cli *cli) {
    BkGenerator generator;
    uint64_t state;
    return start(cli, "steps", &generator, &state) &&
           print_one(cli, "period", 0, bk_generator_period(&generator, state));
}

static bool taps(Cli *cli) {
    int64_t width;
    if (!bk_parse_number(cli_argument(cli, 0), &width) || width < 2 || width > 64)
        return cli_misuse(cli, "WIDTH must be from 2 to 64, found '%s'", cli_argument(cli, 0));
    List list = start_list(cli, "taps", (uint32_t)width);
    list.limit = (uint64_t)cli_number(cli, "count", 4096);
    bk_generator_maximal_taps(cli_flag(cli, "fibonacci") ? BK_FIBONACCI : BK_GALOIS,
                              (uint32_t)width, print_item, &list);
    if (list.is_cut)
        cli_say(cli, "There are more; raise --count to see them.");
    return end_list(&list);
}

static bool recover(Cli *cli) {
    size_t count = cli->arguments->len - 1;
    g_autofree uint32_t *outputs = g_new(uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        int64_t value;
        if (!bk_parse_number(cli_argument(cli, i + 1), &value) || value < 0 || value > UINT32_MAX)
            return cli_misuse(cli, "an output must be a number, found '%s'",
                              cli_argument(cli, i + 1));
        outputs[i] = (uint32_t)value;
    }
    BkGenerator generator;
    List list = start_list(cli, "seeds", 32);
    return bk_generator_find(cli_argument(cli, 0), &generator, cli->diag) &&
           bk_generator_recover(&generator, outputs, count, (uint32_t)cli_number(cli, "modulo", 0),
                                print_item, &list, cli->diag) &&
           end_list(&list);
}

const CliCommand cli_command_rng_sequence = {
    "rng sequence",
    "GENERATOR",
    "Print a generator's outputs\n" GENERATORS,
    "bunkai rng sequence borland --seed 1 --count 5",
    {seed_options, sequence_options, cli_json_options},
    sequence,
};

const CliCommand cli_command_rng_jump = {
    "rng jump",
    "GENERATOR",
    "Give a generator's state some steps on or back\n" GENERATORS,
    "bunkai rng jump msvc --seed 0x1234 --steps -1000000",
    {seed_options, jump_options, cli_json_options},
    jump,
};

const CliCommand cli_command_rng_period = {
    "rng period",
    "GENERATOR",
    "Give the length of a generator's cycle\n" GENERATORS,
    "bunkai rng period galois:9:0x110",
    {seed_options, cli_json_options},
    period,
};

const CliCommand cli_command_rng_taps = {
    "rng taps",
    "WIDTH",
    "List the taps that give an LFSR its longest period",
    "bunkai rng taps 9",
    {taps_options, cli_json_options},
    taps,
};

const CliCommand cli_command_rng_recover = {
    "rng recover",
    "GENERATOR OUTPUT...",
    "Find an LCG's seed from outputs in a row\nGENERATOR is borland, masterlib, msvc or ansi.",
    "bunkai rng recover borland 346 130 10982",
    {recover_options, cli_json_options},
    recover,
};
