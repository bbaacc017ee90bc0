#include "graphics.h"

static const CliOption options[] = {
    {"output", CLI_TEXT, "FILE.png", "write A in grey, with the differences in magenta"},
    {},
};

static bool run(Cli *cli) {
    BkPixelDifference found;
    if (!bk_gfx_compare(cli_argument(cli, 0), cli_argument(cli, 1), cli_text(cli, "output"), &found,
                        cli->diag))
        return false;
    if (cli_flag(cli, "json"))
        cli_print_json(json_pack(
            "{sIsIso?so?}", "pixels", (json_int_t)found.pixels, "differing",
            (json_int_t)found.differing, "first",
            found.differing ? json_pack("[ii]", found.x, found.y) : NULL, "bounds",
            found.differing ? json_pack("[iiii]", found.left, found.top, found.right, found.bottom)
                            : NULL));
    else
        printf("%" PRIu64 " of %" PRIu64 " pixels differ\n", found.differing, found.pixels);
    if (found.differing && !cli_flag(cli, "json"))
        printf("within x %u..%u, y %u..%u; first at x %u, y %u: #%06X (alpha %u) and #%06X (alpha "
               "%u)\n",
               found.left, found.right, found.top, found.bottom, found.x, found.y,
               found.colours[0] & 0xFFFFFF, found.colours[0] >> 24, found.colours[1] & 0xFFFFFF,
               found.colours[1] >> 24);
    return found.differing == 0;
}

const CliCommand cli_command_gfx_compare = {
    "gfx compare",
    "A.png B.png",
    "Count and mark the pixels in which two pictures differ\nThe exit status is 1 if any do.",
    "bunkai gfx compare ours.png snap/vulgus/0000.png -o marked.png",
    {options, cli_json_options},
    run,
};
