#include "music.h"

static const CliOption options[] = {
    {"output", CLI_TEXT, "DIR", "the folder to write the new game to", CLI_REQUIRED},
    {"loop-start", CLI_NUMBER, "FRAME", "where the loop starts, in frames of FILE"},
    {"loop-end", CLI_NUMBER, "FRAME", "the first frame after it; the end of FILE by default",
     .limits = {1, UINT32_MAX}},
    {"force", CLI_FLAG, NULL, "also replace files there that differ"},
    {},
};

static bool run(Cli *cli) {
    const char *const *pairs = cli_arguments_from(cli, 1);
    size_t words = g_strv_length((char **)pairs), count = words / 2;
    bool has_loop = cli_flag(cli, "loop-start") || cli_flag(cli, "loop-end");
    if (words % 2)
        return cli_misuse(cli, "each TRACK needs a FILE after it");
    g_autofree BkMusicReplacement *replacements = g_new(BkMusicReplacement, count);
    for (size_t i = 0; i < count; i++)
        replacements[i] = (BkMusicReplacement){pairs[2 * i], pairs[2 * i + 1], has_loop,
                                               (uint64_t)cli_number(cli, "loop-start", 0),
                                               (uint64_t)cli_number(cli, "loop-end", 0)};
    BkMusicOptions music = cli_music(cli);
    return bk_music_replace(&music, replacements, count, cli_text(cli, "output"),
                            cli_flag(cli, "force"), cli->diag);
}

const CliCommand cli_command_music_replace = {
    "music replace",
    "GAME TRACK FILE...",
    "Copy a game with tracks replaced\nTRACK FILE may be repeated. FILE is converted to the game's "
    "format; without the loop\noptions its own loop marks count, or else all of it loops.",
    "bunkai music replace th08 th08_01 mine.flac -o out --loop-start 441000",
    {options, cli_music_options, cli_jobs_options},
    run,
};
