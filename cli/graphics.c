#include "graphics.h"

const CliOption cli_pose_options[] = {
    {"rotate", CLI_NUMBER, "DEGREES", "turn it clockwise by 90, 180 or 270, after any flip",
     .limits = {0, 270}},
    {"flip-x", CLI_FLAG, NULL, "mirror it left to right"},
    {"flip-y", CLI_FLAG, NULL, "mirror it top to bottom"},
    {"scale", CLI_NUMBER, "N", "enlarge it", .limits = {1, 16}},
    {},
};

const CliOption cli_destination_options[] = {
    {"format", CLI_TEXT, "bin|c|asm", "how to write the data; bin by default"},
    {"name", CLI_TEXT, "NAME", "starts every file name and symbol"},
    {"first-tile", CLI_NUMBER, "N", "the number that the first tile will have"},
    {"first-palette", CLI_NUMBER, "N", "the number that the first palette will have"},
    {},
};

bool cli_pose(Cli *cli, BkPose *pose) {
    *pose = (BkPose){cli_flag(cli, "flip-x"), cli_flag(cli, "flip-y"),
                     (uint32_t)cli_number(cli, "rotate", 0), (uint32_t)cli_number(cli, "scale", 1)};
    return pose->degrees % 90 == 0 ||
           cli_misuse(cli, "--rotate wants 0, 90, 180 or 270, found %s", cli_text(cli, "rotate"));
}

bool cli_destination(Cli *cli, BkDestination *to) {
    static const char *const formats[] = {
        [BK_AS_BINARY] = "bin", [BK_AS_C] = "c", [BK_AS_ASSEMBLY] = "asm", NULL};
    uint32_t format;
    if (!cli_choice(cli, "format", formats, &format))
        return false;
    *to = (BkDestination){cli_text(cli, "to"),
                          cli_text(cli, "output"),
                          cli_text(cli, "name"),
                          (BkDataFormat)format,
                          (uint32_t)cli_number(cli, "first-tile", 0),
                          (uint32_t)cli_number(cli, "first-palette", 0)};
    return true;
}

json_t *cli_conversion_json(const BkConvertSummary *summary) {
    return json_pack(
        "{sisisisisis{sososf}}", "columns", summary->columns, "rows", summary->rows, "tiles",
        summary->tiles, "palettes", summary->palettes, "colours", summary->colours, "worst_error",
        "wanted", json_sprintf("#%06" PRIX32, summary->worst.wanted), "shown",
        json_sprintf("#%06" PRIX32, summary->worst.shown), "distance", summary->worst.distance);
}

void cli_say_conversion(Cli *cli, const BkConvertSummary *summary) {
    cli_say(cli, "Wrote %s. Map: %ux%u; tiles: %u; palettes: %u; colours: %u.",
            cli_text(cli, "output"), summary->columns, summary->rows, summary->tiles,
            summary->palettes, summary->colours);
    if (summary->worst.distance > 0)
        cli_say(cli, "Worst colour error: %.1f, where #%06" PRIX32 " became #%06" PRIX32 ".",
                summary->worst.distance, summary->worst.wanted, summary->worst.shown);
    else
        cli_say(cli, "Worst colour error: 0.");
}
