#include "bunkai/profiles.h"
#include "cli.h"

static const CliOption options[] = {
    {"keys", CLI_FLAG, NULL, "describe every key that a profile can have, and every note"},
    {},
};

static void print_list(bool as_json) {
    BkProfileInfo *list = bk_profiles_list();
    json_t *profiles = json_array();
    for (const BkProfileInfo *info = list; info->name; info++) {
        json_array_append_new(profiles, json_pack("{sssssb}", "name", info->name, "title",
                                                  info->title, "checked", info->checked));
        if (!as_json)
            printf("%-16s %-29s %s\n", info->name,
                   info->checked ? "checked against the real game" : "not tried on the real game",
                   info->title);
    }
    if (as_json)
        cli_print_json(json_pack("{sO}", "profiles", profiles));
    json_decref(profiles);
    bk_profiles_free(list);
}

static bool run(Cli *cli) {
    if (cli_flag(cli, "keys")) {
        char *reference = bk_profile_reference();
        fputs(reference, stdout);
        bk_free(reference);
    } else if (cli_argument(cli, 0)) {
        const char *source = bk_profile_source(cli_argument(cli, 0), cli->diag);
        return source && fputs(source, stdout) >= 0;
    } else {
        print_list(cli_flag(cli, "json"));
    }
    return true;
}

const CliCommand cli_command_profiles = {
    "profiles",
    "[NAME]",
    "List the bundled profiles, or print one",
    "bunkai profiles cbios-msx1 > mine.yaml",
    {options, cli_json_options},
    run,
};
