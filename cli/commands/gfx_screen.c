#include "running.h"

static const CliOption options[] = {
    {"output", CLI_TEXT, "FILE.png", "the picture to write", CLI_REQUIRED},
    {"latch", CLI_TEXT, "NAME=VALUE", "set what no dump holds, such as flip=1", CLI_REPEATS},
    {},
};

static bool run(Cli *cli) {
    size_t count = cli->arguments->len - 1;
    BkSetting *dumps = cli_keep(cli, g_new0(BkSetting, count));
    for (size_t i = 0; i < count; i++) {
        char *path = cli_keep(cli, g_strdup(cli_argument(cli, i + 1)));
        char *at = g_file_test(path, G_FILE_TEST_EXISTS) ? NULL : strrchr(path, '@');
        if (at)
            *at = '\0';
        dumps[i] = (BkSetting){at ? at + 1 : "0", path};
    }
    BkScreenOptions screen = {.dumps = {dumps, count}, .output = cli_text(cli, "output")};
    return cli_run_source(cli, &screen.source) &&
           cli_settings(cli, "latch", CLI_HAS_VALUE, &screen.latches) &&
           bk_draw_screen(&screen, cli->diag);
}

const CliCommand cli_command_gfx_screen = {
    "gfx screen",
    "GAME-or-DIR DUMP...",
    "Draw a dump of video memory\n"
    "A DUMP is FILE@ADDR, with the address of its first byte; a plain FILE starts at 0.",
    "bunkai gfx screen vulgus.zip video.bin@0xC800 --latch palette_bank=1 -o screen.png",
    {options, cli_source_options, cli_project_options},
    run,
};
