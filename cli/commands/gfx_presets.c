#include "graphics.h"

static bool run(Cli *cli) {
    BkPreset *list = bk_gfx_presets();
    json_t *presets = json_array();
    for (const BkPreset *preset = list; preset->name; preset++) {
        json_array_append_new(presets, json_pack("{ssssss}", "sort", preset->sort, "name",
                                                 preset->name, "title", preset->title));
        if (!cli_flag(cli, "json"))
            printf("%-14s %-16s %s\n", preset->sort, preset->name, preset->title);
    }
    if (cli_flag(cli, "json"))
        cli_print_json(json_pack("{sO}", "presets", presets));
    json_decref(presets);
    bk_gfx_presets_free(list);
    return true;
}

const CliCommand cli_command_gfx_presets = {
    "gfx presets",
    "",
    "List the named tile layouts, colour formats and targets",
    "bunkai gfx presets",
    {cli_json_options},
    run,
};
