#include "cli.h"

static const CliOption options[] = {
    {"output", CLI_TEXT, "OUT", "the folder to write the game's files to"},
    {"patch", CLI_TEXT, "FILE", "write a .bps or .ips patch; FILE.<name>.bps if several changed"},

    {"force", CLI_FLAG, NULL, "also replace files in OUT that this project did not write"},
    {},
};

static bool run(Cli *cli) {
    BkBuildOptions build = {cli_project(cli), cli_text(cli, "output"), cli_text(cli, "patch"),
                            cli_flag(cli, "force")};
    if (!build.output && !build.patch)
        return cli_misuse(cli, "-o OUT or --patch FILE is missing");
    BkBuildSummary done;
    if (!bk_build(&build, &done, cli->diag))
        return false;
    const char *result = build.output ? build.output : build.patch;
    if (cli_flag(cli, "json"))
        cli_print_json(json_pack("{sIsI}", "files", (json_int_t)done.files, "changed",
                                 (json_int_t)done.changed));
    else if (done.changed)
        cli_say(cli, "Built %s. Files changed: %zu of %zu.", result, done.changed, done.files);
    else
        cli_say(cli, "Built %s, identical to the original.", result);
    return true;
}

const CliCommand cli_command_build = {
    "build",
    "DIR",
    "Build the game back from a project",
    "bunkai build work -o out --patch mine.bps",
    {options, cli_project_options, cli_json_options, cli_jobs_options},
    run,
};
