#include "bunkai/revisions.h"
#include "cli.h"

static const CliOption options[] = {
    {"profile", CLI_TEXT, "NAME-or-FILE", "the profile of games that are not unpacked"},
    {"new-profile", CLI_TEXT, "NAME-or-FILE", "that of NEW, if it is another"},
    {"node", CLI_TEXT, "PATH", "look only in this node"},
    {"full", CLI_FLAG, NULL, "also print the lines of what was added or removed"},
    {"shared", CLI_FLAG, NULL, "list the routines that both have instead"},
    {},
};

static json_t *place_to_json(BkDiffPlace place) {
    return !place.node ? json_null()
                       : json_pack("{sssssosI}", "node", place.node, "name", place.name, "address",
                                   cli_json_address(place.address), "size", (json_int_t)place.size);
}

static void print_json(const BkDiffResult *result, const char *key) {
    json_t *items = json_array(), *routines = json_pack("{sI}", "moved", (json_int_t)result->moved);
    for (const BkDifference *item = result->items; item < result->items + result->count; item++) {
        json_t *lines = json_array();
        for (const BkDiffLine *line = item->lines; line < item->lines + item->line_count; line++)
            json_array_append_new(lines,
                                  json_pack("{ss#soss}", "sign", &line->sign, 1, "address",
                                            cli_json_address(line->address), "text", line->text));
        json_array_append_new(items,
                              json_pack("{sssssososo}", "change", bk_change_name(item->change),
                                        "kind", item->what, "old", place_to_json(item->old), "new",
                                        place_to_json(item->now), "lines", lines));
    }
    for (BkChange change = BK_SAME; change <= BK_REMOVED; change++)
        json_object_set_new(routines, bk_change_name(change),
                            json_integer((json_int_t)result->routines[change]));
    cli_print_json(json_pack("{soso}", key, items, "routines", routines));
}

static void append_place(GString *text, BkDiffPlace place) {
    g_string_append_printf(text, " %s", place.node);
    if (place.address >= 0)
        g_string_append_printf(text, " 0x%04" PRIX64 "%s%s", place.address, *place.name ? " " : "",
                               place.name);
}

static void print_item(const BkDifference *item) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s %s:", bk_change_name(item->change), item->what);
    append_place(text, item->old.node ? item->old : item->now);
    if (item->old.node && item->now.node)
        append_place(g_string_append(text, " ->"), item->now);
    else
        g_string_append_printf(text, ", %" PRIu64 " bytes", item->old.size + item->now.size);
    cli_print_line(text->str);
    for (const BkDiffLine *line = item->lines; line < item->lines + item->line_count; line++) {
        g_string_printf(text, "  %c ", line->sign == '.' ? ' ' : line->sign);
        if (line->address >= 0)
            g_string_append_printf(text, "%04" PRIX64 "  ", line->address);
        cli_print_line(g_string_append(text, line->sign == '.' ? "..." : line->text)->str);
    }
}

static bool run(Cli *cli) {
    BkSubject game = {.profile = cli_text(cli, "profile")};
    if (!cli_program(cli, &game.program))
        return false;
    BkDiffOptions diff = {cli_subject(cli, 0, game), .node = cli_text(cli, "node"),
                          .full = cli_flag(cli, "full"), .shared = cli_flag(cli, "shared")};
    if (cli_flag(cli, "new-profile"))
        game = (BkSubject){.profile = cli_text(cli, "new-profile")};
    diff.now = cli_subject(cli, 1, game);
    BkDiffResult *result = bk_diff_revisions(&diff, cli->diag);
    if (!result)
        return false;
    cli_print_messages(cli);
    if (cli_flag(cli, "json")) {
        print_json(result, diff.shared ? "shared" : "differences");
    } else {
        for (size_t i = 0; i < result->count; i++)
            print_item(&result->items[i]);
        printf("Routines: %zu the same (%zu of them moved), %zu changed, %zu added, %zu removed.\n",
               result->routines[BK_SAME], result->moved, result->routines[BK_CHANGED],
               result->routines[BK_ADDED], result->routines[BK_REMOVED]);
    }
    bool ok = diff.shared || !result->differs;
    bk_diff_result_free(result);
    return ok;
}

const CliCommand cli_command_diff = {
    "diff",
    "OLD NEW",
    "Compare two revisions routine by routine, ignoring addresses that only moved\n"
    "Each is a game or a project. The exit status is 1 if they differ.",
    "bunkai diff game-v1.rom game-v2.rom --cpu z80",
    {options, cli_program_options, cli_json_options, cli_jobs_options},
    run,
};
