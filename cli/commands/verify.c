#include "bunkai/shift.h"
#include "cli.h"

static const CliOption options[] = {
    {"shift", CLI_FLAG, NULL, "instead, move the code, and check that the game plays the same"},
    {"frames", CLI_NUMBER, "N", "how long to play; 7200 by default", .limits = {1, UINT32_MAX}},
    {"padding", CLI_NUMBER, "BYTES", "how far to move it, if there is room; 0x111 by default",
     .limits = {1, 0xFFFF}},
    {"inputs", CLI_TEXT, "FILE", "hold buttons from lines such as '60..65 left fire'"},
    {"random", CLI_NUMBER, "SEED", "without --inputs, the seed of the random player"},
    {},
};

static void print_json(const BkProjectState *state) {
    json_t *nodes = json_array();
    for (const BkNodeState *node = state->nodes; node < state->nodes + state->node_count; node++)
        json_array_append_new(nodes, json_pack("{sssssssb}", "path", node->path, "kind", node->kind,
                                               "grade", bk_grade_name(node->grade), "edited",
                                               node->edited));
    cli_print_json(json_pack("{so}", "nodes", nodes));
}

static void print_table(const BkProjectState *state) {
    size_t counts[BK_GRADE_FAILED + 1] = {};
    for (const BkNodeState *node = state->nodes; node < state->nodes + state->node_count; node++) {
        printf("%-10s  %-8s  %s%s\n", bk_grade_name(node->grade), node->kind, node->path,
               node->edited ? " (edited)" : "");
        counts[node->grade]++;
    }
    printf("%zu exact, %zu equivalent, %zu opaque, %zu failed\n", counts[BK_GRADE_EXACT],
           counts[BK_GRADE_EQUIVALENT], counts[BK_GRADE_OPAQUE], counts[BK_GRADE_FAILED]);
}

static void print_shift(const BkShiftResult *result) {
    printf("Moved %" PRIu64 " bytes. Of their %" PRIu64 " bytes of code, %" PRIu64 " ran.\n",
           result->moved_bytes, result->moved_code_bytes, result->executed_bytes);
    if (result->difference)
        printf("Frame %" PRId64 " differs in its %s.\nLikely cause: %s.\n", result->frames,
               result->difference, result->cause);
    else
        printf("No difference in %" PRId64 " frames.\n", result->frames);
}

static bool run_shift(Cli *cli) {
    if (cli_flag(cli, "inputs") && cli_flag(cli, "random"))
        return cli_misuse(cli, "give either --inputs or --random, not both");
    BkShiftOptions shift = {cli_project(cli), cli_number(cli, "frames", 0),
                            (uint32_t)cli_number(cli, "padding", 0), cli_text(cli, "inputs"),
                            (uint32_t)cli_number(cli, "random", 0)};
    BkShiftResult *result = bk_verify_shift(&shift, cli->diag);
    if (!result)
        return false;
    cli_print_messages(cli);
    if (cli_flag(cli, "json"))
        cli_print_json(
            json_pack("{sIsIsIsIss?ss?so}", "moved_bytes", (json_int_t)result->moved_bytes,
                      "moved_code_bytes", (json_int_t)result->moved_code_bytes, "executed_bytes",
                      (json_int_t)result->executed_bytes, "frames", (json_int_t)result->frames,
                      "difference", result->difference, "cause", result->cause, "suspect",
                      cli_json_address(result->suspect)));
    else
        print_shift(result);
    bool same = !result->difference;
    bk_shift_result_free(result);
    return same;
}

static bool run(Cli *cli) {
    if (cli_flag(cli, "shift"))
        return run_shift(cli);
    if (!cli_refuse_without(cli, options, "shift"))
        return false;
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
    {options, cli_project_options, cli_json_options, cli_jobs_options},
    run,
};
