#include "bunkai/mame.h"

#include "running.h"

static const CliOption comments_options[] = {
    {"output", CLI_TEXT, "SET.cmt", "the file; MAME reads comments/SET.cmt", CLI_REQUIRED},
    {"set", CLI_TEXT, "NAME", "MAME's name for the game; that of the file by default"},
    {},
};

static bool run_comments(Cli *cli) {
    BkProjectOptions project = cli_project(cli);
    size_t count;
    if (!bk_mame_write_comments(&project, cli_text(cli, "set"), cli_text(cli, "output"), &count,
                                cli->diag))
        return false;
    cli_say(cli, "Wrote %s. Comments: %zu.", cli_text(cli, "output"), count);
    return true;
}

const CliCommand cli_command_mame_comments = {
    "mame comments",
    "DIR",
    "Write a project's names and comments for MAME's debugger",
    "bunkai mame comments work -o comments/vulgus.cmt",
    {comments_options, cli_project_options, cli_jobs_options},
    run_comments,
};

static const CliOption script_options[] = {
    {"output", CLI_TEXT, "FILE", "the script, for MAME's -debugscript", CLI_REQUIRED},
    {"watch", CLI_TEXT, "ADDR[..ADDR]:rw", "log reads (r), writes (w) or executions (x)",
     CLI_REPEATS},
    {"break", CLI_TEXT, "ADDR", "stop before this instruction; or as for --watch", CLI_REPEATS},
    {},
};

static bool run_script(Cli *cli) {
    g_autoptr(GArray) probes = g_array_new(FALSE, FALSE, sizeof(BkProbe));
    BkRunSource source;
    if (!cli_run_source(cli, &source) || !cli_probes(cli, probes))
        return false;
    if (!probes->len)
        return cli_misuse(cli, "give at least one --watch or --break");
    return bk_mame_write_script(&source, (const void *)probes->data, probes->len,
                                cli_text(cli, "output"), cli->diag);
}

const CliCommand cli_command_mame_script = {
    "mame script",
    "GAME-or-DIR",
    "Write watchpoints and breakpoints for MAME's debugger, from names or addresses",
    "bunkai mame script work --watch lives:w --break game_over -o debug.txt",
    {script_options, cli_source_options, cli_program_options, cli_project_options},
    run_script,
};

static const CliOption import_options[] = {
    {"cpu-tag", CLI_TEXT, "NAME", "the processor that was traced; maincpu by default"},
    {},
};

static bool run_import(Cli *cli) {
    const char *const *files = cli_arguments_from(cli, 1);
    BkMameSummary done;
    if (!bk_mame_import(&(BkMameImport){cli_project(cli), files, cli_text(cli, "cpu-tag")}, &done,
                        cli->diag))
        return false;
    if (cli_flag(cli, "json"))
        cli_print_json(json_pack("{sIsIsI}", "lines", (json_int_t)done.lines, "instructions",
                                 (json_int_t)done.instructions, "comments",
                                 (json_int_t)done.comments));
    else
        cli_say(cli,
                "Lines of trace: %" PRIu64 "; different instructions: %" PRIu64
                "; new comments: %" PRIu64 ".",
                done.lines, done.instructions, done.comments);
    return true;
}

const CliCommand cli_command_mame_import = {
    "mame import",
    "DIR FILE...",
    "Take in MAME's traces as evidence of code, and its .cmt files as comments",
    "bunkai mame import work trace.log comments/vulgus.cmt",
    {import_options, cli_project_options, cli_json_options, cli_jobs_options},
    run_import,
};
