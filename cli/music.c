#include "music.h"

const CliOption cli_music_options[] = {
    {"profile", CLI_TEXT, "NAME-or-FILE", "the profile to use; recognised by default"},
    {"names", CLI_TEXT, "FILE", "more names for hashed members, one on each line"},
    {},
};

BkMusicOptions cli_music(Cli *cli) {
    return (BkMusicOptions){cli_argument(cli, 0), cli_text(cli, "profile"), cli_text(cli, "names"),
                            cli_work(cli)};
}
