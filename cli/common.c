/* Options that several commands share. */
#include "cli.h"

const CliOption cli_json_options[] = {
    {"json", CLI_FLAG, NULL, "print the result as JSON"},
    {},
};

const CliOption cli_jobs_options[] = {
    {"jobs", CLI_NUMBER, "N", "threads to use; all cores by default", .limits = {1, 256}},
    {},
};

const CliOption cli_project_options[] = {
    {"game", CLI_TEXT, "PATH", "where the original now is"},
    {"lang", CLI_TEXT, "CODE", "which translation to use, if there are several"},
    {"with", CLI_TEXT, "NAME", "apply a patch that the profile offers", CLI_REPEATS},
    {},
};

const CliOption cli_program_options[] = {
    {"cpu", CLI_TEXT, "NAME", "treat the file as a bare program for this processor: z80"},
    {"load", CLI_NUMBER, "ADDR", "the address of its first byte; 0 by default"},
    {"entry", CLI_NUMBER, "ADDR", "where it starts to run; the load address by default",
     CLI_REPEATS},
    {},
};

BkProjectOptions cli_project(Cli *cli) {
    return (BkProjectOptions){.folder = cli_argument(cli, 0),
                              .game = cli_text(cli, "game"),
                              .language = cli_text(cli, "lang"),
                              .patches = cli_texts(cli, "with"),
                              .work = cli_work(cli)};
}

BkSubject cli_subject(Cli *cli, size_t index, BkSubject game) {
    BkSubject subject = bk_is_project(cli_argument(cli, index)) ? (BkSubject){} : game;
    subject.project = (BkProjectOptions){cli_argument(cli, index), .work = cli_work(cli)};
    return subject;
}

bool cli_program(Cli *cli, BkProgram *program) {
    const char *const *texts = cli_texts(cli, "entry");
    size_t count = g_strv_length((char **)texts);
    uint32_t *entries = cli_keep(cli, g_new(uint32_t, count));
    for (size_t i = 0; i < count; i++) {
        int64_t value = 0;
        bk_parse_number(texts[i], &value);
        entries[i] = (uint32_t)value;
    }
    *program =
        (BkProgram){cli_text(cli, "cpu"), (uint32_t)cli_number(cli, "load", 0), entries, count};
    if (!program->cpu && (count || cli_flag(cli, "load")))
        return cli_misuse(cli, "--load and --entry need --cpu");
    if (program->cpu && cli_flag(cli, "profile"))
        return cli_misuse(cli, "give either --profile or --cpu, not both");
    return true;
}
