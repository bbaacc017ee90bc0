#include "bunkai/revisions.h"
#include "cli.h"

static const CliOption options[] = {
    {"profile", CLI_TEXT, "NAME-or-FILE", "the profile of FROM, if that is a game"},
    {"game", CLI_TEXT, "PATH", "where the original of TO now is"},
    {"dry-run", CLI_FLAG, NULL, "report, but write nothing"},
    {},
};

static json_t *count_to_json(BkPortCount count) {
    return json_pack("{sIsI}", "carried", (json_int_t)count.carried, "total",
                     (json_int_t)count.total);
}

static void print_json(const BkPortResult *result) {
    json_t *unmatched = json_array();
    for (size_t i = 0; i < result->leftover_count; i++) {
        const BkLeftover *left = &result->leftovers[i];
        json_array_append_new(unmatched,
                              json_pack("{sssosossssss}", "node", left->node, "address",
                                        cli_json_address(left->range.first), "last",
                                        cli_json_address(left->range.last), "fact", left->fact,
                                        "text", left->text, "reason", left->reason));
    }
    cli_print_json(json_pack("{sosososo sI so}", "names", count_to_json(result->names), "comments",
                             count_to_json(result->comments), "hints", count_to_json(result->hints),
                             "translations", count_to_json(result->translations), "fuzzy",
                             (json_int_t)result->fuzzy, "unmatched", unmatched));
}

static void print_table(const BkPortResult *result) {
    for (size_t i = 0; i < result->leftover_count; i++) {
        const BkLeftover *left = &result->leftovers[i];
        g_autoptr(GString) text = g_string_new(left->node);
        if (left->range.first >= 0)
            cli_append_range(g_string_append_c(text, ' '), left->range);
        g_string_append_printf(text, " %s %s  # %s", left->fact, left->text, left->reason);
        cli_print_line(text->str);
    }
    printf("Carried over: %zu of %zu names, %zu of %zu comments, %zu of %zu hints and types, "
           "%zu of %zu translations (%zu newly fuzzy).\n",
           result->names.carried, result->names.total, result->comments.carried,
           result->comments.total, result->hints.carried, result->hints.total,
           result->translations.carried, result->translations.total, result->fuzzy);
}

static bool run(Cli *cli) {
    BkPortOptions port = {cli_subject(cli, 0, (BkSubject){.profile = cli_text(cli, "profile")}),
                          {cli_argument(cli, 1), cli_text(cli, "game"), .work = cli_work(cli)},
                          cli_flag(cli, "dry-run")};
    BkPortResult *result = bk_port(&port, cli->diag);
    if (!result)
        return false;
    cli_print_messages(cli);
    (cli_flag(cli, "json") ? print_json : print_table)(result);
    bk_port_result_free(result);
    return true;
}

const CliCommand cli_command_port = {
    "port",
    "FROM TO",
    "Carry names, comments, types and translations to the project of another revision\n"
    "What TO says already is kept. What could not be matched is listed.",
    "bunkai port work-v1 work-v2",
    {options, cli_json_options, cli_jobs_options},
    run,
};
