#include "cli.h"

static void print_json(const BkProjectState *state) {
    json_t *nodes = json_array();
    for (const BkNodeState *node = state->nodes; node < state->nodes + state->node_count; node++)
        json_array_append_new(nodes, json_pack("{sssssssb}", "path", node->path, "kind", node->kind,
                                               "grade", bk_grade_name(node->grade), "edited",
                                               node->edited));
    cli_print_json(json_pack("{so}", "nodes", nodes));
}

static void print_table(const BkProjectState *state) {
    size_t counts[BK_GRADE_FAILED + 1] = {0};
    for (const BkNodeState *node = state->nodes; node < state->nodes + state->node_count; node++) {
        printf("%-10s  %-8s  %s%s\n", bk_grade_name(node->grade), node->kind, node->path,
               node->edited ? " (edited)" : "");
        counts[node->grade]++;
    }
    printf("%zu exact, %zu equivalent, %zu opaque, %zu failed\n", counts[BK_GRADE_EXACT],
           counts[BK_GRADE_EQUIVALENT], counts[BK_GRADE_OPAQUE], counts[BK_GRADE_FAILED]);
}

static bool run(Cli *cli) {
    BkProjectOptions project = cli_project(cli);
    BkProjectState *state = bk_verify(&project, cli->diag);
    if (!state)
        return false;
    cli_print_messages(cli);
    (cli_flag(cli, "json") ? print_json : print_table)(state);
    bk_project_state_free(state);
    return true;
}

const CliCommand cli_command_verify = {
    "verify",
    "DIR",
    "Encode every node from its files, and grade the result\n"
    "Unlike build, this reuses no original bytes, so it shows whether edits will be safe.",
    "bunkai verify work",
    {cli_project_options, cli_json_options, cli_jobs_options},
    run,
};
