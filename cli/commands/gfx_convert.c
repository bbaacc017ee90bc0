#include "graphics.h"

static const CliOption options[] = {
    {"to", CLI_TEXT, "TARGET", "a target that `gfx presets` lists, or a YAML file", CLI_REQUIRED},
    {"output", CLI_TEXT, "DIR", "the folder for the data and a preview", CLI_REQUIRED},
    {"share", CLI_FLAG, NULL, "store equal tiles once"},
    {"share-mirrored", CLI_FLAG, NULL, "and mirrored ones too, if the target can flip"},
    {"palettes", CLI_NUMBER, "N", "use this many palettes at most", .limits = {1, 1024}},
    {"cell", CLI_NUMBER, "N", "the picture is a sheet of N by N cells: turn and flip each",
     .limits = {1, 4096}},
    {"pad", CLI_FLAG, NULL, "give each cell, or each tile of a node, target tiles of its own"},
    {"whole", CLI_FLAG, NULL, "take all the maps that this one joins"},
    {},
};

static bool run(Cli *cli) {
    const char *source = cli_argument(cli, 0), *node = cli_argument(cli, 1);
    if (!node && bk_is_project(source))
        return cli_misuse(cli, "%s is a project; name its tiles or map too, as `status` lists them",
                          source);
    BkConvertOptions convert = {.picture = node ? NULL : source,
                                .project = cli_project(cli),
                                .node = node,
                                .whole = cli_flag(cli, "whole"),
                                .cell = (uint32_t)cli_number(cli, "cell", 0),
                                .pad = cli_flag(cli, "pad"),
                                .sharing = cli_flag(cli, "share-mirrored") ? BK_SHARE_MIRRORED
                                           : cli_flag(cli, "share")        ? BK_SHARE_EQUAL
                                                                           : BK_SHARE_NONE,
                                .palettes = (uint32_t)cli_number(cli, "palettes", 0)};
    BkConvertSummary summary;
    if (!cli_pose(cli, &convert.pose) || !cli_destination(cli, &convert.to) ||
        !bk_gfx_convert(&convert, &summary, cli->diag))
        return false;
    if (cli_flag(cli, "json"))
        cli_print_json(cli_conversion_json(&summary));
    else
        cli_say_conversion(cli, &summary);
    return true;
}

const CliCommand cli_command_gfx_convert = {
    "gfx convert",
    "PNG-or-DIR [NODE]",
    "Turn a picture, or a project's tiles or map, into another machine's data",
    "bunkai gfx convert title.png --to neogeo --share-mirrored -o neo",
    {options, cli_pose_options, cli_destination_options, cli_project_options, cli_json_options},
    run,
};
