#include "cli.h"

static const CliOption options[] = {
    {"output", CLI_TEXT, "DIR", "the project folder; leave it out to unpack a project again"},
    {"profile", CLI_TEXT, "NAME-or-FILE", "the profile to use; recognised by default"},
    {"game", CLI_TEXT, "PATH", "when unpacking a project again: where the original now is"},
    {"lang", CLI_TEXT, "CODE", "keep a translation for this language, such as de"},
    {"upgrade", CLI_FLAG, NULL, "take the newer profile or a changed original, keeping the edits"},
    {},
};

static bool run(Cli *cli) {
    const char *output = cli_text(cli, "output");
    BkUnpackOptions unpack = {.game = output ? cli_argument(cli, 0) : cli_text(cli, "game"),
                              .folder = output ? output : cli_argument(cli, 0),
                              .profile = cli_text(cli, "profile"),
                              .language = cli_text(cli, "lang"),
                              .upgrade = cli_flag(cli, "upgrade"),
                              .work = cli_work(cli)};
    if (output && cli_flag(cli, "game"))
        return cli_misuse(cli, "give the game once: as GAME with -o, or as --game without");
    if (!output && !bk_is_project(unpack.folder))
        return cli_misuse(cli, "-o DIR is missing, and %s is not a project", unpack.folder);
    BkUnpackSummary done;
    if (!cli_program(cli, &unpack.program) || !bk_unpack(&unpack, &done, cli->diag))
        return false;
    if (cli_flag(cli, "json"))
        cli_print_json(json_pack("{sIsIsIsIsI}", "nodes", (json_int_t)done.nodes, "written",
                                 (json_int_t)done.written, "merged", (json_int_t)done.merged,
                                 "kept", (json_int_t)done.kept, "conflicts",
                                 (json_int_t)done.conflicts));
    else if (done.merged + done.kept + done.conflicts)
        cli_say(cli,
                "Unpacked into %s. Files written: %zu; edited files merged: %zu, kept: %zu, in "
                "conflict: %zu.",
                unpack.folder, done.written, done.merged, done.kept, done.conflicts);
    else
        cli_say(cli, "Unpacked into %s. Nodes: %zu; files written: %zu.", unpack.folder, done.nodes,
                done.written);
    return true;
}

const CliCommand cli_command_unpack = {
    "unpack",
    "GAME-or-DIR",
    "Take a game apart into a project folder\n"
    "GAME is a file, folder, zip or 7z. Unpacking again applies new notes and keeps every edit.",
    "bunkai unpack game.rom -o work --cpu z80 --load 0x4000 --entry 0x4010",
    {options, cli_program_options, cli_json_options, cli_jobs_options},
    run,
};
