#include "bunkai/archive.h"
#include "cli.h"

static const CliOption reading_options[] = {
    {"profile", CLI_TEXT, "NAME-or-FILE", "the game, if the archive's contents do not tell"},
    {"names", CLI_TEXT, "FILE", "more names for hashed members, one on each line"},
    {},
};

static const CliOption extract_options[] = {
    {"output", CLI_TEXT, "DIR", "the folder to write to", CLI_REQUIRED},
    {"force", CLI_FLAG, NULL, "also replace files there that differ"},
    {},
};

static const CliOption output_options[] = {
    {"output", CLI_TEXT, "ARCHIVE", "the archive to write", CLI_REQUIRED},
    {},
};

static const CliOption create_options[] = {
    {"profile", CLI_TEXT, "NAME-or-FILE", "the game, which gives the format and the keys"},
    {"format", CLI_TEXT, "NAME", "or only the format, such as pbg4"},
    {},
};

static BkArchiveOptions archive_at(Cli *cli, const char *path) {
    return (BkArchiveOptions){path, cli_text(cli, "profile"), cli_text(cli, "names"),
                              cli_work(cli)};
}

static void print_json(const BkArchiveList *list) {
    json_t *members = json_array();
    for (const BkArchiveEntry *entry = list->entries; entry < list->entries + list->count; entry++)
        json_array_append_new(members, json_pack("{sssIsIsI}", "name", entry->name, "size",
                                                 (json_int_t)entry->size, "stored_size",
                                                 (json_int_t)entry->stored_size, "offset",
                                                 (json_int_t)entry->offset));
    cli_print_json(json_pack("{ssss?so}", "format", list->format, "variant", list->variant,
                             "members", members));
}

static void print_table(const BkArchiveList *list) {
    printf("%10s %10s %10s  member (%s%s%s)\n", "size", "stored", "offset", list->format,
           list->variant ? ", keys of " : "", list->variant ? list->variant : "");
    for (const BkArchiveEntry *entry = list->entries; entry < list->entries + list->count;
         entry++) {
        printf("%10" PRIu64 " %10" PRIu64 " 0x%08" PRIX64 "  ", entry->size, entry->stored_size,
               entry->offset);
        cli_print_line(entry->name);
    }
}

static bool list(Cli *cli) {
    BkArchiveOptions archive = archive_at(cli, cli_argument(cli, 0));
    BkArchiveList *members = bk_archive_list(&archive, cli->diag);
    if (!members)
        return false;
    (cli_flag(cli, "json") ? print_json : print_table)(members);
    bk_archive_list_free(members);
    return true;
}

static bool extract(Cli *cli) {
    BkArchiveOptions archive = archive_at(cli, cli_argument(cli, 0));
    const char *const *members = cli_arguments_from(cli, 1);
    BkExtractOptions options = {cli_text(cli, "output"), members, cli_flag(cli, "force")};
    size_t count;
    if (!bk_archive_extract(&archive, &options, &count, cli->diag))
        return false;
    if (cli_flag(cli, "json"))
        cli_print_json(json_pack("{sI}", "members", (json_int_t)count));
    else
        cli_say(cli, "Extracted into %s. Members: %zu.", options.folder, count);
    return true;
}

static bool create(Cli *cli) {
    if (cli_flag(cli, "profile") == cli_flag(cli, "format"))
        return cli_misuse(cli, "give either --profile or --format");
    BkArchiveOptions archive = archive_at(cli, cli_text(cli, "output"));
    return bk_archive_create(&archive, cli_argument(cli, 0), cli_text(cli, "format"), cli->diag);
}

typedef bool (*Edit)(const BkArchiveOptions *options, const char *const *words, const char *output,
                     BkDiag *diag);

static bool edit(Cli *cli, Edit call, bool takes_pairs) {
    BkArchiveOptions archive = archive_at(cli, cli_argument(cli, 0));
    const char *const *words = cli_arguments_from(cli, 1);
    if (takes_pairs && g_strv_length((char **)words) % 2)
        return cli_misuse(cli, "each MEMBER needs a NEW file after it");
    return call(&archive, words, cli_text(cli, "output"), cli->diag);
}

static bool replace(Cli *cli) {
    return edit(cli, bk_archive_replace, true);
}

static bool add_files(Cli *cli) {
    return edit(cli, bk_archive_add_files, true);
}

static bool remove_files(Cli *cli) {
    return edit(cli, bk_archive_remove_files, false);
}

const CliCommand cli_command_archive_list = {
    "archive list",
    "FILE",
    "List the members of an archive or disk image\nFormat and keys are recognised from the "
    "contents.",
    "bunkai archive list th08.dat",
    {reading_options, cli_json_options},
    list,
};

const CliCommand cli_command_archive_extract = {
    "archive extract",
    "FILE [MEMBER...]",
    "Write an archive's members to a folder\nMEMBER may hold * and ?. If one is damaged, none is "
    "written.",
    "bunkai archive extract th08.dat -o members",
    {extract_options, reading_options, cli_json_options, cli_jobs_options},
    extract,
};

const CliCommand cli_command_archive_create = {
    "archive create",
    "DIR",
    "Pack a folder's files into a new archive",
    "bunkai archive create members -o new/th08.dat --profile th08",
    {output_options, create_options, cli_jobs_options},
    create,
};

const CliCommand cli_command_archive_replace = {
    "archive replace",
    "FILE MEMBER NEW...",
    "Copy an archive with members replaced\nMEMBER NEW may be repeated. The other members keep "
    "their packed bytes.",
    "bunkai archive replace th08.dat musiccmt.txt mine.txt -o new/th08.dat",
    {output_options, reading_options, cli_jobs_options},
    replace,
};

const CliCommand cli_command_archive_add = {
    "archive add",
    "DISK MEMBER NEW...",
    "Copy a disk image with files added\nMEMBER is the path on the disk. MEMBER NEW may be "
    "repeated.",
    "bunkai archive add game.hdi GAME/README.TXT readme.txt -o new/game.hdi",
    {output_options},
    add_files,
};

const CliCommand cli_command_archive_remove = {
    "archive remove",
    "DISK MEMBER...",
    "Copy a disk image with files removed\nMEMBER is the whole path, and may hold * and ?.",
    "bunkai archive remove game.hdi 'GAME/*.BAK' -o new/game.hdi",
    {output_options},
    remove_files,
};
