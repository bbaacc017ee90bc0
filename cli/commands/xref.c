#include "bunkai/xref.h"

#include "cli.h"

static const CliOption options[] = {
    {"string", CLI_TEXT, "TEXT", "what refers to the strings that contain this"},
    {"unused", CLI_FLAG, NULL, "list variables, code, strings and tiles that nothing uses"},
    {"graph", CLI_FLAG, NULL, "print calls and state tables for Graphviz"},
    {"unresolved", CLI_FLAG, NULL, "list what could not be resolved, instead of counting it"},
    {"node", CLI_TEXT, "PATH", "look only in this node"},
    {"profile", CLI_TEXT, "NAME-or-FILE", "the profile of a game that is not unpacked"},
    {},
};

typedef struct Limit {
    const char *what, *words;
} Limit;

static const Limit limits[] = {
    {"access", "reads or writes through a register whose value is unknown"},
    {"jump", "jumps whose targets are unknown"},
    {"entry", "uses of entries that are not in their script's table"},
    {"bytes", "stretches of script that were not understood"},
    {"strings", "text nodes with no known pointer, whose strings were not judged"},
    {"tiles", "sets of tiles with no map, which were not judged"},
};

static json_t *to_json(BkXrefLines lines, const char *what_key) {
    json_t *list = json_array();
    for (size_t i = 0; i < lines.count; i++) {
        const BkXrefLine *line = &lines.items[i];
        json_t *item = json_pack("{sIssssssss}", "address", (json_int_t)line->range.first, what_key,
                                 line->what, "node", line->node, "name", line->name, "text",
                                 g_utf8_validate(line->text, -1, NULL) ? line->text : "");
        if (*line->how)
            json_object_update_new(
                item, json_pack("{sssb}", "how", line->how, "executed", line->observed));
        else
            json_object_set_new(item, "last", json_integer(line->range.last));
        json_array_append_new(list, item);
    }
    return list;
}

static void print_json(const BkXrefAnswer *answer, bool of_unused) {
    json_t *unresolved = to_json(answer->unresolved, "kind");
    cli_print_json(
        of_unused ? json_pack("{soso}", "unused", to_json(answer->unused, "kind"), "unresolved",
                              unresolved)
                  : json_pack("{sosososo}", "references", to_json(answer->references, "access"),
                              "targets", to_json(answer->targets, "kind"), "observed",
                              to_json(answer->observed, "access"), "unresolved", unresolved));
}

static void print_lines(const char *title, BkXrefLines lines, bool has_runs) {
    for (size_t i = 0; i < lines.count; i++) {
        const BkXrefLine *line = &lines.items[i];
        g_autoptr(GString) text = g_string_new(NULL);
        if (i == 0 || strcmp(line[-1].node, line->node) != 0)
            printf("%s in %s:\n", title, line->node);
        g_string_printf(text, "  %-8s ", line->what);
        cli_append_range(text, line->range);
        g_string_append_printf(text, "  %-20s", line->name);
        if (*line->how)
            g_string_append_printf(text, " %-8s", line->how);
        if (*line->how && has_runs)
            g_string_append(text, !*line->text     ? "         "
                                  : line->observed ? " executed"
                                                   : " not seen");
        g_string_append_printf(text, " %s", line->text);
        cli_print_line(g_strchomp(text->str));
    }
}

static void print_observed(const BkXrefAnswer *answer) {
    if (!answer->has_runs && !answer->observed.count)
        return;
    fputs(answer->observed.count ? "In runs it was" : "No run touched it", stdout);
    for (size_t i = 0; i < answer->observed.count; i++)
        printf("%s %s", i ? "," : "", answer->observed.items[i].what);
    puts(".");
}

static void print_unresolved(Cli *cli, BkXrefLines lines) {
    if (cli_flag(cli, "unresolved")) {
        print_lines("Not resolved", lines, false);
        return;
    }
    if (lines.count)
        puts("Not resolved, so there may be other uses (--unresolved lists them):");
    for (const Limit *limit = limits; limit < limits + G_N_ELEMENTS(limits); limit++) {
        size_t count = 0;
        for (size_t i = 0; i < lines.count; i++)
            count += strcmp(lines.items[i].what, limit->what) == 0;
        if (count)
            printf("  %s: %zu\n", limit->words, count);
    }
}

static void print_answer(Cli *cli, const BkXrefAnswer *answer) {
    if (cli_flag(cli, "unused")) {
        print_lines("Unused", answer->unused, false);
        if (!answer->unused.count)
            puts("Nothing unused was found.");
    } else {
        print_lines("Target", answer->targets, false);
        print_lines("References", answer->references, answer->has_runs);
        if (!answer->references.count)
            puts("No reference was found.");
        print_observed(answer);
    }
    print_unresolved(cli, answer->unresolved);
}

static bool ask(Cli *cli, BkXref *xref) {
    if (cli_flag(cli, "graph")) {
        if (cli_flag(cli, "json"))
            cli_print_json(json_pack("{ss}", "graph", bk_xref_graph(xref)));
        else
            fputs(bk_xref_graph(xref), stdout);
        return true;
    }
    const char *text = cli_text(cli, "string");
    const BkXrefAnswer *answer = cli_flag(cli, "unused") ? bk_xref_unused(xref)
                                 : text ? bk_xref_find_string(xref, text, cli->diag)
                                        : bk_xref_find(xref, cli_argument(cli, 1), cli->diag);
    if (answer && cli_flag(cli, "json"))
        print_json(answer, cli_flag(cli, "unused"));
    else if (answer)
        print_answer(cli, answer);
    return answer != NULL;
}

static bool run(Cli *cli) {
    int questions = (cli_argument(cli, 1) != NULL) + cli_flag(cli, "string") +
                    cli_flag(cli, "unused") + cli_flag(cli, "graph");
    if (questions != 1)
        return cli_misuse(cli, "give one of TARGET, --string, --unused and --graph");
    BkXrefOptions source = {cli_project(cli), cli_text(cli, "profile"),
                            .node = cli_text(cli, "node")};
    if (!cli_program(cli, &source.program))
        return false;
    BkXref *xref = bk_xref_open(&source, cli->diag);
    cli_print_messages(cli);
    bool ok = xref && ask(cli, xref);
    bk_xref_free(xref);
    return ok;
}

const CliCommand cli_command_xref = {
    "xref",
    "FILE-or-DIR [TARGET]",
    "List what reads, writes, calls or takes a name, an address or a string",
    "bunkai xref work 0xE011",
    {options, cli_program_options, cli_project_options, cli_json_options, cli_jobs_options},
    run,
};
