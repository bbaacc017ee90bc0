/* What `run` and `gfx screen` share: reading their small languages from the command line. */
#pragma once

#include "bunkai/run.h"
#include "cli.h"

extern const CliOption cli_source_options[];

/* The parts of an option's value. */
enum { CLI_HAS_VALUE = 1, CLI_HAS_FRAMES = 2 };

/* Everything that these return lives in `keep`, an array that frees its items with g_free. */
bool cli_run_source(Cli *cli, GPtrArray *keep, BkRunSource *source);
/* Every NAME[=VALUE][@FRAMES] of an option. Without @, frames are all of them. */
bool cli_settings(Cli *cli, const char *option, uint32_t parts, GPtrArray *keep,
                  BkSettingList *list);
/* Adds a BkProbe for every --watch and --break. */
bool cli_probes(Cli *cli, GPtrArray *keep, GArray *probes);
/* "A", "A..B" or "A..". */
bool cli_frames(Cli *cli, const char *option, const char *text, BkRange *frames);

static inline void *cli_keep(GPtrArray *keep, void *memory) {
    g_ptr_array_add(keep, memory);
    return memory;
}
