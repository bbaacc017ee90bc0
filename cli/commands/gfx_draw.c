#include "graphics.h"

static const CliOption options[] = {
    {"output", CLI_TEXT, "FILE.png", "the picture to write", CLI_REQUIRED},
    {"whole", CLI_FLAG, NULL, "draw all the maps that this one joins"},
    {},
};

static bool run(Cli *cli) {
    BkProjectOptions project = cli_project(cli);
    BkPose pose;
    return cli_pose(cli, &pose) &&
           bk_gfx_draw(&project, cli_argument(cli, 1), cli_flag(cli, "whole"), pose,
                       cli_text(cli, "output"), cli->diag);
}

const CliCommand cli_command_gfx_draw = {
    "gfx draw",
    "DIR NODE",
    "Draw a project's map, meta-tiles or tiles with all edits applied",
    "bunkai gfx draw work maincpu/planet1 --whole -o map.png",
    {options, cli_pose_options, cli_project_options},
    run,
};
