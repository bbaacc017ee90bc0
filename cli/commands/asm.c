#include "bunkai/code.h"
#include "cli.h"

static const CliOption options[] = {
    {"output", CLI_TEXT, "FILE", "the binary to write", CLI_REQUIRED},
    {},
};

static bool run(Cli *cli) {
    return bk_assemble(cli_argument(cli, 0), cli_text(cli, "output"), cli->diag);
}

const CliCommand cli_command_asm = {
    "asm", "FILE.asm", "Assemble Z80 source", "bunkai asm game.asm -o game.bin", {options}, run,
};
