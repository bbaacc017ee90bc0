#include "bunkai/gaiji.h"
#include "cli.h"

static const char *const formats[] = {
    [BK_AS_BINARY] = "csv", [BK_AS_C] = "c", [BK_AS_ASSEMBLY] = "asm", NULL};

static const CliOption options[] = {
    {"profile", CLI_TEXT, "NAME-or-FILE", "has the labels and screens; a project has its own"},
    {"node", CLI_TEXT, "NAME", "which of its gaiji fonts, if not the first"},
    {"font", CLI_TEXT, "FILE", "set every label in this TrueType, OpenType, BDF or PCF font"},
    {"size", CLI_NUMBER, "PIXELS", "by default the largest at which all labels fit",
     .limits = {4, 32}},
    {"bold", CLI_FLAG, NULL, "thicken the letters by a pixel"},
    {"text", CLI_TEXT, "LABEL=TEXT", "give a label other words", CLI_REPEATS},
    {"free", CLI_FLAG, NULL, "choose new IDs and columns, instead of fitting into the old ones"},
    {"reserve", CLI_TEXT, "ID..ID", "leave these gaiji alone too", CLI_REPEATS},
    {"output", CLI_TEXT, "DIR", "the folder for the new font, the strings and the previews"},
    {"format", CLI_TEXT, "csv|c|asm", "how to write the strings; csv by default"},
    {},
};

static json_t *string_json(const BkGaijiString *string) {
    json_t *ids = json_array();
    for (uint32_t cell = 0; cell < string->cells; cell++)
        json_array_append_new(ids, json_integer(string->ids[cell]));
    return json_pack("{sssssisisoso?}", "name", string->name, "text", string->text, "column",
                     string->column, "row", string->row, "ids", ids, "error",
                     string->has_error ? json_real(string->error) : NULL);
}

static void print_json(const BkGaijiReport *report) {
    json_t *strings = json_array(), *unused = json_array();
    for (size_t i = 0; i < report->string_count; i++)
        json_array_append_new(strings, string_json(&report->strings[i]));
    for (const BkGaijiRun *run = report->unused; run < report->unused + report->unused_count; run++)
        json_array_append_new(unused, json_pack("{sisiss?}", "first", (int)run->ids.first, "last",
                                                (int)run->ids.last, "text", run->text));
    cli_print_json(json_pack("{sososo?s{sisisisi}}", "strings", strings, "unused", unused,
                             "font_size",
                             report->font_size ? json_integer(report->font_size) : NULL, "slots",
                             "drawn", report->drawn_slots, "reserved", report->reserved_slots,
                             "unused", report->unused_slots, "blank", report->blank_slots));
}

static void print_table(const BkGaijiReport *report) {
    printf("%-22s %6s %3s %5s %6s  text\n", "string", "column", "row", "cells", "error");
    for (size_t i = 0; i < report->string_count; i++) {
        const BkGaijiString *string = &report->strings[i];
        g_autofree char *error = string->has_error ? g_strdup_printf("%+.1f", string->error) : NULL;
        printf("%-22s %6u %3u %5u %6s  ", string->name, string->column, string->row, string->cells,
               error ? error : "");
        cli_print_line(string->text);
    }
    for (size_t i = 0; i < report->unused_count; i++) {
        const BkGaijiRun *run = &report->unused[i];
        printf("%sunused 0x%02" PRIX64 "..0x%02" PRIX64 "%s", i ? "" : "\n", run->ids.first,
               run->ids.last, run->text ? "  " : "");
        cli_print_line(run->text ? run->text : "");
    }
    printf("\nOf 256 gaiji, %u are drawn, %u reserved, %u unused and %u blank.\n",
           report->drawn_slots, report->reserved_slots, report->unused_slots, report->blank_slots);
}

static bool read_reserved(Cli *cli, GArray *ranges) {
    for (const char *const *text = cli_texts(cli, "reserve"); *text; text++) {
        BkRange ids;
        if (!bk_parse_range(*text, &ids) || ids.first < 0 || ids.last >= BK_GAIJI_COUNT)
            return cli_misuse(cli, "--reserve wants IDs such as 0xA0..0xCF, found '%s'", *text);
        g_array_append_val(ranges, ids);
    }
    return true;
}

static bool run(Cli *cli) {
    const char *source = cli_argument(cli, 0);
    if ((source && bk_is_project(source)) == cli_flag(cli, "profile"))
        return cli_misuse(cli, "give either a project or --profile");
    g_autoptr(GArray) reserved = g_array_new(FALSE, FALSE, sizeof(BkRange));
    BkGaijiOptions gaiji = {.project = cli_project(cli),
                            .profile = cli_text(cli, "profile"),
                            .node = cli_text(cli, "node"),
                            .font = cli_text(cli, "font"),
                            .size = (uint32_t)cli_number(cli, "size", 0),
                            .bold = cli_flag(cli, "bold"),
                            .texts = cli_texts(cli, "text"),
                            .allocate = cli_flag(cli, "free"),
                            .output = cli_text(cli, "output")};
    uint32_t format;
    if (!cli_choice(cli, "format", formats, &format) || !read_reserved(cli, reserved))
        return false;
    gaiji.format = (BkDataFormat)format;
    gaiji.reserved = (const void *)reserved->data;
    gaiji.reserved_count = reserved->len;
    BkGaijiReport *report = bk_gfx_gaiji(&gaiji, cli->diag);
    if (!report)
        return false;
    (cli_flag(cli, "json") ? print_json : print_table)(report);
    bk_gaiji_report_free(report);
    return true;
}

const CliCommand cli_command_gfx_gaiji = {
    "gfx gaiji",
    "[FILE.BFT-or-DIR]",
    "Measure, preview and set a PC-98 game's menu labels\nWithout a file or project, it starts "
    "from a blank font.",
    "bunkai gfx gaiji MIKOFT.BFT --profile th03 --font DejaVuSans.ttf --text quit=Ende -o menus",
    {options, cli_project_options, cli_json_options},
    run,
};
