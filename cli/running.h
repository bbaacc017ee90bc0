/* What `run`, `gfx screen` and `mame script` share: reading their small languages. */
#pragma once

#include "bunkai/run.h"
#include "cli.h"

extern const CliOption cli_source_options[];

/* The parts of an option's value. */
enum { CLI_HAS_VALUE = 1, CLI_HAS_FRAMES = 2 };

/* What these return lives until the command ends. */
bool cli_run_source(Cli *cli, BkRunSource *source);
/* Every NAME[=VALUE][@FRAMES] of an option. Without @, frames are all of them. */
bool cli_settings(Cli *cli, const char *option, uint32_t parts, BkSettingList *list);
/* Adds a BkProbe for every --watch and --break. */
bool cli_probes(Cli *cli, GArray *probes);
/* "A", "A..B" or "A..". */
bool cli_frames(Cli *cli, const char *option, const char *text, BkRange *frames);
