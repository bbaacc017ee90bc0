#include "bunkai/report.h"

#include "cli.h"

static const CliOption options[] = {
    {"output", CLI_TEXT, "OUT", "the folder to write the site to", CLI_REQUIRED},
    {"against", CLI_TEXT, "OTHER", "add the differences from this revision, a project or a game"},
    {"force", CLI_FLAG, NULL, "also replace files in OUT that no report wrote"},
    {},
};

static bool run(Cli *cli) {
    BkReportOptions report = {cli_project(cli), cli_text(cli, "output"), cli_text(cli, "against"),
                              cli_flag(cli, "force")};
    BkReportSummary done;
    if (!bk_report(&report, &done, cli->diag))
        return false;
    g_autofree char *start = g_build_filename(report.output, "index.html", NULL);
    g_autofree char *shown = g_filename_display_name(start);
    if (cli_flag(cli, "json"))
        cli_print_json(json_pack("{sssIsIsI}", "start", shown, "pages", (json_int_t)done.pages,
                                 "files", (json_int_t)done.files, "bytes", (json_int_t)done.bytes));
    else
        cli_say(cli, "Wrote %zu pages. Open %s in a browser.", done.pages, shown);
    return true;
}

const CliCommand cli_command_report = {
    "report",
    "DIR",
    "Write a project as a site to browse and publish",
    "bunkai report work -o site",
    {options, cli_project_options, cli_json_options, cli_jobs_options},
    run,
};
