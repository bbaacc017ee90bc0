#include "cli.h"

enum { MOST_LISTED = 20 };

static const CliOption options[] = {
    {"all", CLI_FLAG, NULL, "list every number that may be an address, not just the first 20"},
    {},
};

static json_t *possible_addresses(const BkProjectState *state) {
    json_t *list = json_array();
    for (size_t i = 0; i < state->possible_address_count; i++) {
        const BkPossibleAddress *number = &state->possible_addresses[i];
        json_array_append_new(list, json_pack("{sssIsssIsI}", "node", number->node, "target",
                                              (json_int_t)number->target, "use", number->use,
                                              "address", (json_int_t)number->address, "value",
                                              (json_int_t)number->value));
    }
    return list;
}

static void print_possible_addresses(const BkProjectState *state, bool all) {
    size_t count = state->possible_address_count, listed = all ? count : MIN(count, MOST_LISTED);
    if (count)
        printf("\n%zu %s; settle each with the note `pointer` or `number`:\n", count,
               count == 1 ? "number may be an address" : "numbers may be addresses");
    for (size_t i = 0; i < listed; i++)
        printf("  %s 0x%04" PRIX32 " holds 0x%04" PRIX32 " (%s)\n",
               state->possible_addresses[i].node, state->possible_addresses[i].address,
               state->possible_addresses[i].value, state->possible_addresses[i].use);
    if (listed < count)
        printf("  and %zu more, which --all lists\n", count - listed);
}

static double independence_of(const BkNodeState *node) {
    return node->numbers ? 100.0 * (double)node->settled_numbers / (double)node->numbers : 100;
}

static json_t *position_independence(const BkProjectState *state) {
    json_t *list = json_array();
    for (const BkNodeState *node = state->nodes; node < state->nodes + state->node_count; node++)
        if (node->is_executable)
            json_array_append_new(list, json_pack("{sssfsIsI}", "node", node->path, "percent",
                                                  independence_of(node), "numbers",
                                                  (json_int_t)node->numbers, "settled",
                                                  (json_int_t)node->settled_numbers));
    return list;
}

static void print_position_independence(const BkProjectState *state) {
    const char *heading = "\nPosition independence:\n";
    for (const BkNodeState *node = state->nodes; node < state->nodes + state->node_count; node++) {
        if (!node->is_executable)
            continue;
        /* Rounding must not show 100% while one is left. */
        printf("%s  %5.1f%%  %s: %" PRIu64 " of %" PRIu64 " doubtful numbers settled\n", heading,
               (double)(int64_t)(independence_of(node) * 10) / 10, node->path,
               node->settled_numbers, node->numbers);
        heading = "";
    }
}

static void print_json(const BkProjectState *state) {
    json_t *nodes = json_array();
    for (const BkNodeState *node = state->nodes; node < state->nodes + state->node_count; node++)
        json_array_append_new(nodes, json_pack("{sssssIsbsb}", "path", node->path, "kind",
                                               node->kind, "size", (json_int_t)node->size, "edited",
                                               node->edited, "broken", node->broken));
    const BkProgress *done = &state->progress;
    cli_print_json(
        json_pack("{sos{sIsI}s{sIsI}sIs{sIsIsI}soso}", "nodes", nodes, "bytes", "total",
                  (json_int_t)done->bytes, "raw", (json_int_t)done->raw_bytes, "labels", "total",
                  (json_int_t)done->labels, "named", (json_int_t)done->named_labels, "comments",
                  (json_int_t)done->comments, "strings", "total", (json_int_t)done->strings,
                  "translated", (json_int_t)done->translated_strings, "fuzzy",
                  (json_int_t)done->fuzzy_strings, "possible_addresses", possible_addresses(state),
                  "position_independence", position_independence(state)));
}

static void print_share(const char *title, uint64_t part, uint64_t whole, const char *unit) {
    if (whole)
        printf("%-11s %5.1f%%  %" PRIu64 " of %" PRIu64 " %s\n", title,
               100.0 * (double)part / (double)whole, part, whole, unit);
}

static void print_table(const BkProjectState *state) {
    size_t listed = 0;
    for (const BkNodeState *node = state->nodes; node < state->nodes + state->node_count; node++) {
        if (node->edited || node->broken) {
            printf("%-11s %s (%s)\n", node->broken ? "broken" : "edited", node->path, node->kind);
            listed++;
        }
    }
    puts(listed ? "" : "Nothing is edited.\n");
    const BkProgress *done = &state->progress;
    print_share("raw", done->raw_bytes, done->bytes, "bytes");
    print_share("named", done->named_labels, done->labels, "labels");
    print_share("translated", done->translated_strings, done->strings, "strings");
    if (done->fuzzy_strings)
        print_share("fuzzy", done->fuzzy_strings, done->strings, "strings");
    print_position_independence(state);
}

static bool run(Cli *cli) {
    BkProjectOptions project = cli_project(cli);
    BkProjectState *state = bk_status(&project, cli->diag);
    if (!state)
        return false;
    cli_print_messages(cli);
    (cli_flag(cli, "json") ? print_json : print_table)(state);
    if (!cli_flag(cli, "json"))
        print_possible_addresses(state, cli_flag(cli, "all"));
    bk_project_state_free(state);
    return true;
}

const CliCommand cli_command_status = {
    "status",
    "DIR",
    "Show what is edited, and how much is raw, named and translated",
    "bunkai status work",
    {options, cli_project_options, cli_json_options, cli_jobs_options},
    run,
};
