/* What the gfx commands share. */
#pragma once

#include "bunkai/convert.h"
#include "cli.h"

extern const CliOption cli_pose_options[], cli_destination_options[];

/* From cli_pose_options. */
bool cli_pose(Cli *cli, BkPose *pose);
/* From cli_destination_options, --to and -o. */
bool cli_destination(Cli *cli, BkDestination *to);

json_t *cli_conversion_json(const BkConvertSummary *summary);
void cli_say_conversion(Cli *cli, const BkConvertSummary *summary);
