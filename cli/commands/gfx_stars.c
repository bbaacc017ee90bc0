#include "graphics.h"

static const CliOption options[] = {
    {"profile", CLI_TEXT, "NAME-or-FILE", "a profile whose board has stars", CLI_REQUIRED},
    {"origin", CLI_NUMBER, "N", "the register's step at the top left corner; 0 by default"},
    {"all", CLI_FLAG, NULL, "list the black stars too"},
    {"output", CLI_TEXT, "FILE.png-or-DIR", "draw the field; with --to, the folder for the data"},
    {"frames", CLI_NUMBER, "N", "animate this many frames, as APNG", .limits = {1, 1000000}},
    {"to", CLI_TEXT, "TARGET", "rebuild the field from this machine's sprites: neogeo"},
    {},
};

static const CliOption sheet_options[] = {
    {"shift-x", CLI_NUMBER, "N", "move the sprites right of the screen's middle",
     .limits = {-128, 128}},
    {"shift-y", CLI_NUMBER, "N", "move them down", .limits = {-128, 128}},
    {"taps", CLI_NUMBER, "MASK", "of the two blink registers; 0x1B0 by default",
     .limits = {1, 0xFFFF}},
    {"seed", CLI_NUMBER, "N", "where the one that blanks starts; 1 by default",
     .limits = {1, 0xFFFF}},
    {"phase", CLI_NUMBER, "N", "steps until the other restores an entry; 127 by default",
     .limits = {1, 0xFFFF}},
    {"steps", CLI_NUMBER, "N", "steps in a frame; 5 by default", .limits = {1, 0xFFFF}},
    {},
};

static bool print_list(Cli *cli, const BkStarOptions *stars) {
    size_t count = 0;
    BkStarPoint *points = bk_stars_list(stars, &count, cli->diag);
    if (!points)
        return false;
    json_t *list = json_array();
    for (const BkStarPoint *star = points; star < points + count; star++) {
        json_array_append_new(list, json_pack("{sisisisi}", "step", star->step, "x", star->x, "y",
                                              star->y, "colour", star->colour));
        if (!cli_flag(cli, "json"))
            printf("%u,%u,%u,%u\n", star->step, star->x, star->y, star->colour);
    }
    if (cli_flag(cli, "json"))
        cli_print_json(json_pack("{sO}", "stars", list));
    json_decref(list);
    bk_free(points);
    return true;
}

static void print_sheet(const BkStarSheetSummary *done) {
    json_t *halves = json_array(), *result = cli_conversion_json(&done->sheet);
    for (uint32_t i = 0; i < done->sheet.palettes; i++)
        json_array_append_new(halves, json_integer(done->halves[i]));
    json_object_update_new(result,
                           json_pack("{sisosisis{sisisisisisi}}", "star_count", done->stars,
                                     "halves", halves, "left", done->left, "top", done->top,
                                     "blink", "taps", done->blink.taps, "seed", done->blink.seed,
                                     "restore_seed", done->restore_seed, "phase", done->blink.phase,
                                     "steps", done->blink.steps, "period", done->blink_period));
    cli_print_json(result);
}

static bool convert(Cli *cli, const BkStarOptions *stars) {
    BkStarSheetOptions sheet = {
        .stars = *stars,
        .blink = {(uint32_t)cli_number(cli, "taps", 0), (uint32_t)cli_number(cli, "seed", 0),
                  (uint32_t)cli_number(cli, "phase", 0), (uint32_t)cli_number(cli, "steps", 0)},
        .shift_x = (int32_t)cli_number(cli, "shift-x", 0),
        .shift_y = (int32_t)cli_number(cli, "shift-y", 0),
        .frames = (uint32_t)cli_number(cli, "frames", 0)};
    if (!cli_flag(cli, "output"))
        return cli_misuse(cli, "--to needs -o DIR");
    if (stars->pose.scale > 1)
        return cli_misuse(cli, "--scale does not go with --to");
    BkStarSheetSummary done;
    if (!cli_destination(cli, &sheet.to) || !bk_stars_convert(&sheet, &done, cli->diag))
        return false;
    if (cli_flag(cli, "json"))
        print_sheet(&done);
    else
        cli_say_conversion(cli, &done.sheet);
    return true;
}

static bool run(Cli *cli) {
    BkStarOptions stars = {.profile = cli_text(cli, "profile"),
                           .origin = (uint32_t)cli_number(cli, "origin", 0),
                           .with_black = cli_flag(cli, "all")};
    if (!cli_pose(cli, &stars.pose))
        return false;
    if (cli_flag(cli, "to"))
        return convert(cli, &stars);
    const char *output = cli_text(cli, "output");
    if (!cli_refuse_without(cli, sheet_options, "to") ||
        !cli_refuse_without(cli, cli_destination_options, "to"))
        return false;
    if (!output && (cli_flag(cli, "frames") || cli_flag(cli, "scale")))
        return cli_misuse(cli, "--frames and --scale need -o FILE.png");
    if (output && !bk_stars_draw(&stars, (uint32_t)cli_number(cli, "frames", 0), output, cli->diag))
        return false;
    return (output && !cli_flag(cli, "json")) || print_list(cli, &stars);
}

const CliCommand cli_command_gfx_stars = {
    "gfx stars",
    "",
    "List, draw or port a board's star field\nThe list has a line `step,x,y,colour` for each star.",
    "bunkai gfx stars --profile galaxian --rotate 90 --frames 120 --scale 3 -o stars.png",
    {options, cli_pose_options, cli_destination_options, sheet_options, cli_json_options},
    run,
};
