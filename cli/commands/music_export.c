#include "music.h"

#include <unistd.h>

enum { DEFAULT_LOOPS = 2 };

static const char *const formats[] = {"flac", "wav", "ogg", "midi", NULL};

static const CliOption options[] = {
    {"output", CLI_TEXT, "DIR", "the folder to write to; - sends one track to standard output",
     CLI_REQUIRED},
    {"format", CLI_TEXT, "NAME", "flac (the default), wav or ogg; midi for the MIDI files alone"},
    {"loops", CLI_NUMBER, "N", "play the loop this many times, instead of marking it",
     .limits = {1, BK_MUSIC_MAX_LOOPS}},
    {"fade", CLI_TEXT, "SECONDS", "then fade out; without --loops, after two"},
    {"split", CLI_FLAG, NULL, "write the intro as NAME and the loop as NAME.loop, for thcrap"},
    {"force", CLI_FLAG, NULL, "also replace files there that differ"},
    {},
};

static bool write_out(void *stream, const uint8_t *bytes, size_t size) {
    return fwrite(bytes, 1, size, stream) == size;
}

static bool read_request(Cli *cli, BkMusicExport *request) {
    uint32_t format;
    if (!cli_choice(cli, "format", formats, &format))
        return false;
    request->format = (BkMusicFormat)format;
    const char *fade = cli_text(cli, "fade");
    int64_t whole = 0;
    char *rest = NULL;
    if (fade)
        request->fade = bk_parse_number(fade, &whole) ? (double)whole : g_ascii_strtod(fade, &rest);
    if ((rest && (*rest || rest == fade)) ||
        !(request->fade >= 0 && request->fade <= (double)BK_MUSIC_MAX_FADE))
        return cli_misuse(cli, "--fade wants 0 to %d seconds, found '%s'", BK_MUSIC_MAX_FADE, fade);
    request->loops = (uint32_t)cli_number(cli, "loops", fade ? DEFAULT_LOOPS : 0);
    if (request->split && (request->loops || !request->folder))
        return cli_misuse(cli, "--split goes with neither --loops, --fade nor -o -");
    if (!request->folder && (cli_flag(cli, "json") || isatty(fileno(stdout))))
        return cli_misuse(cli, "-o - writes audio; pipe it into a player, and leave --json out");
    return true;
}

static bool run(Cli *cli) {
    const char *output = cli_text(cli, "output");
    const char *const *tracks = cli_arguments_from(cli, 1);
    BkMusicExport request = {strcmp(output, "-") != 0 ? output : NULL,
                             write_out,
                             stdout,
                             tracks,
                             .split = cli_flag(cli, "split"),
                             .force = cli_flag(cli, "force")};
    BkMusicOptions music = cli_music(cli);
    size_t count;
    if (!read_request(cli, &request) || !bk_music_export(&music, &request, &count, cli->diag))
        return false;
    if (cli_flag(cli, "json"))
        cli_print_json(json_pack("{sI}", "tracks", (json_int_t)count));
    else if (request.folder)
        cli_say(cli, "Exported into %s. Tracks: %zu.", request.folder, count);
    return true;
}

const CliCommand cli_command_music_export = {
    "music export",
    "GAME [TRACK...]",
    "Write a game's music as tagged files that loop\nTRACK may hold * and ?. MIDI files come too: "
    "as they are or, with --loops, unrolled.",
    "bunkai music export th08 -o album --loops 2 --fade 10",
    {options, cli_music_options, cli_json_options, cli_jobs_options},
    run,
};
