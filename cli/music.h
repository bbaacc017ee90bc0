/* What the `music` commands share. */
#pragma once

#include "bunkai/music.h"
#include "cli.h"

extern const CliOption cli_music_options[];

/* From the first argument and cli_music_options. */
BkMusicOptions cli_music(Cli *cli);
