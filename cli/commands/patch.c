#include "bunkai/patch.h"
#include "cli.h"

static const CliOption create_options[] = {
    {"output", CLI_TEXT, "PATCH", "the patch to write; .bps or .ips picks the format",
     CLI_REQUIRED},
    {},
};

static const CliOption apply_options[] = {
    {"output", CLI_TEXT, "NEW", "the patched file to write", CLI_REQUIRED},
    {},
};

static bool create(Cli *cli) {
    return bk_patch_create(cli_argument(cli, 0), cli_argument(cli, 1), cli_text(cli, "output"),
                           cli->diag);
}

static bool apply(Cli *cli) {
    return bk_patch_apply(cli_argument(cli, 0), cli_argument(cli, 1), cli_text(cli, "output"),
                          cli->diag);
}

const CliCommand cli_command_patch_create = {
    "patch create",
    "OLD NEW",
    "Make a BPS or IPS patch\nBPS refers to moved data; IPS has to carry it.",
    "bunkai patch create game.rom out/game.rom -o mine.bps",
    {create_options},
    create,
};

const CliCommand cli_command_patch_apply = {
    "patch apply",
    "PATCH OLD",
    "Apply a BPS or IPS patch",
    "bunkai patch apply mine.bps game.rom -o patched.rom",
    {apply_options},
    apply,
};
