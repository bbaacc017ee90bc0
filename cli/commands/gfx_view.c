#include "graphics.h"

static const CliOption options[] = {
    {"output", CLI_TEXT, "FILE.png", "the picture to write", CLI_REQUIRED},
    {"layout", CLI_TEXT, "LAYOUT", "a preset, a YAML file or {YAML}; without it, all presets"},
    {"offset", CLI_NUMBER, "N", "where the tiles start", .limits = {0, INT64_MAX}},
    {"length", CLI_NUMBER, "N", "how many bytes they take; the rest by default",
     .limits = {1, INT64_MAX}},
    {"count", CLI_NUMBER, "N", "how many tiles to draw", .limits = {1, UINT32_MAX}},
    {"columns", CLI_NUMBER, "N", "tiles in a row; 16 by default", .limits = {1, 4096}},
    {"interleave", CLI_NUMBER, "N", "take N bytes from each file in turn", .limits = {1, 1 << 24}},
    {"palette", CLI_TEXT, "COLOURS", "'#RRGGBB,...', an indexed PNG, a palette's CSV, or any file"},
    {"palette-format", CLI_TEXT, "FORMAT", "how such a file stores colours"},
    {"palette-offset", CLI_NUMBER, "N", "where they start in it", .limits = {0, INT64_MAX}},
    {"set", CLI_NUMBER, "N", "which run of the palette's colours to use"},
    {},
};

static bool run(Cli *cli) {
    const char *const *files = cli_arguments_from(cli, 0);
    BkViewOptions view = {.files = files,
                          .interleave = (uint32_t)cli_number(cli, "interleave", 0),
                          .offset = (uint64_t)cli_number(cli, "offset", 0),
                          .length = (uint64_t)cli_number(cli, "length", 0),
                          .layout = cli_text(cli, "layout"),
                          .count = (uint32_t)cli_number(cli, "count", 0),
                          .columns = (uint32_t)cli_number(cli, "columns", 0),
                          .palette = cli_text(cli, "palette"),
                          .palette_format = cli_text(cli, "palette-format"),
                          .palette_offset = (uint64_t)cli_number(cli, "palette-offset", 0),
                          .set = (uint32_t)cli_number(cli, "set", 0),
                          .output = cli_text(cli, "output")};
    if (!view.layout && (view.count || view.columns))
        return cli_misuse(cli, "--count and --columns need --layout");
    if (view.palette_offset && !view.palette_format)
        return cli_misuse(cli, "--palette-offset needs --palette-format");
    if (view.palette_format && !view.palette)
        view.palette = files[0];
    return cli_pose(cli, &view.pose) && bk_gfx_view(&view, cli->diag);
}

const CliCommand cli_command_gfx_view = {
    "gfx view",
    "FILE...",
    "Draw any bytes as tiles\n"
    "Without --layout, a contact sheet shows their start in every preset. Several files are "
    "joined.",
    "bunkai gfx view game.sfc --offset 0x8000 --layout snes --count 256 -o tiles.png",
    {options, cli_pose_options},
    run,
};
