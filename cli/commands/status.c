#include "cli.h"

static void print_json(const BkProjectState *state) {
    json_t *nodes = json_array();
    for (const BkNodeState *node = state->nodes; node < state->nodes + state->node_count; node++)
        json_array_append_new(nodes, json_pack("{sssssIsbsb}", "path", node->path, "kind",
                                               node->kind, "size", (json_int_t)node->size, "edited",
                                               node->edited, "broken", node->broken));
    const BkProgress *done = &state->progress;
    cli_print_json(json_pack(
        "{sos{sIsI}s{sIsI}sIs{sIsIsI}}", "nodes", nodes, "bytes", "total", (json_int_t)done->bytes,
        "raw", (json_int_t)done->raw_bytes, "labels", "total", (json_int_t)done->labels, "named",
        (json_int_t)done->named_labels, "comments", (json_int_t)done->comments, "strings", "total",
        (json_int_t)done->strings, "translated", (json_int_t)done->translated_strings, "fuzzy",
        (json_int_t)done->fuzzy_strings));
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
}

static bool run(Cli *cli) {
    BkProjectOptions project = cli_project(cli);
    BkProjectState *state = bk_status(&project, cli->diag);
    if (!state)
        return false;
    cli_print_messages(cli);
    (cli_flag(cli, "json") ? print_json : print_table)(state);
    bk_project_state_free(state);
    return true;
}

const CliCommand cli_command_status = {
    "status",
    "DIR",
    "Show what is edited, and how much is raw, named and translated",
    "bunkai status work",
    {cli_project_options, cli_json_options, cli_jobs_options},
    run,
};
