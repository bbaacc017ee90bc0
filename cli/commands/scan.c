#include "bunkai/scan.h"

#include "cli.h"

enum { SHOWN_OF_A_KIND = 5 };

static const CliOption options[] = {
    {"find", CLI_TEXT, "TEXT", "look for this text, in any case, width and encoding"},
    {"profile", CLI_TEXT, "NAME-or-FILE", "with --find, also search what this profile decodes"},
    {"profile-out", CLI_TEXT, "FILE.yaml", "write the findings as a starter profile"},
    {"force", CLI_FLAG, NULL, "replace that profile and its tables"},
    {"all", CLI_FLAG, NULL, "print every finding, not only a file's largest of each kind"},
    {},
};

static void print_json(const BkScanResult *result) {
    json_t *files = json_array();
    for (const BkScannedFile *file = result->files; file < result->files + result->file_count;
         file++) {
        json_t *findings = json_array();
        for (const BkFinding *found = file->findings; found < file->findings + file->finding_count;
             found++)
            json_array_append_new(
                findings, json_pack("{sssososssssIss*ss*}", "kind", bk_finding_name(found->kind),
                                    "first", cli_json_address(found->range.first), "last",
                                    cli_json_address(found->range.last), "detail", found->detail,
                                    "evidence", found->evidence, "count", (json_int_t)found->count,
                                    "sample", found->sample, "target", found->target));
        json_array_append_new(files, json_pack("{sssIssssso}", "path", file->path, "size",
                                               (json_int_t)file->size, "kind", file->kind,
                                               "verdict", file->verdict, "findings", findings));
    }
    cli_print_json(json_pack("{ss?so}", "profile", result->profile, "files", files));
}

static void print_finding(const BkScannedFile *file, const BkFinding *found) {
    g_autoptr(GString) text = g_string_new("  ");
    if (found->range.first >= 0)
        g_string_append_printf(text, "0x%06" PRIX64 "..0x%06" PRIX64 "  ", found->range.first,
                               found->range.last);
    g_string_append_printf(text, "%s (%s)%s%s", bk_finding_name(found->kind), found->detail,
                           *found->evidence ? ": " : "", found->evidence);
    if (found->target && strcmp(found->target, file->path) != 0)
        g_string_append_printf(text, " of %s", found->target);
    if (found->sample)
        g_string_append_printf(text, ": \"%s\"", found->sample);
    cli_print_line(text->str);
}

static int compare_sizes(const void *a, const void *b) {
    const BkFinding *left = *(const BkFinding *const *)a, *right = *(const BkFinding *const *)b;
    int64_t more =
        (right->range.last - right->range.first) - (left->range.last - left->range.first);
    return (more > 0) - (more < 0);
}

static void print_file(const BkScannedFile *file, bool is_search, bool all) {
    g_autofree char *title = g_strdup_printf("%s, %" PRIu64 " bytes: %s", file->path, file->size,
                                             is_search ? "" : file->verdict);
    g_autoptr(GPtrArray) by_size = g_ptr_array_new();
    g_autofree bool *shown = g_new0(bool, file->finding_count + 1);
    size_t counts[BK_FOUND_MATCH + 1] = {}, hidden = 0;
    for (size_t i = 0; i < file->finding_count; i++)
        g_ptr_array_add(by_size, (BkFinding *)&file->findings[i]);
    g_ptr_array_sort(by_size, compare_sizes);
    for (guint i = 0; i < by_size->len; i++) {
        const BkFinding *found = by_size->pdata[i];
        hidden +=
            !(shown[found - file->findings] = all || ++counts[found->kind] <= SHOWN_OF_A_KIND);
    }
    cli_print_line(g_strchomp(title));
    for (size_t i = 0; i < file->finding_count; i++)
        if (shown[i])
            print_finding(file, &file->findings[i]);
    if (hidden)
        printf("  and %zu smaller findings, which --all lists\n", hidden);
}

static bool run(Cli *cli) {
    BkScanOptions scan = {cli_argument(cli, 0),     cli_text(cli, "find"),
                          cli_text(cli, "profile"), cli_text(cli, "profile-out"),
                          cli_flag(cli, "force"),   cli_work(cli)};
    if (scan.find ? scan.profile_out != NULL : scan.profile != NULL)
        return cli_misuse(cli, scan.find ? "give either --find or --profile-out, not both"
                                         : "--profile needs --find");
    BkScanResult *result = bk_scan(&scan, cli->diag);
    if (!result)
        return false;
    cli_print_messages(cli);
    if (cli_flag(cli, "json"))
        print_json(result);
    for (size_t i = 0; i < result->file_count && !cli_flag(cli, "json"); i++)
        print_file(&result->files[i], scan.find, scan.find || cli_flag(cli, "all"));
    bool found = !scan.find || result->file_count;
    if (!found)
        cli_say(cli, "It was not found.");
    else if (result->profile && !scan.find)
        cli_say(cli, "The profile '%s' recognises this, so `bunkai unpack` knows more.",
                result->profile);
    bk_scan_result_free(result);
    return found;
}

const CliCommand cli_command_scan = {
    "scan",
    "PATH",
    "Say what each file of an unknown game is, or seems to be\n"
    "It looks for formats, text, tables of pointers, code, graphics and RNG constants.",
    "bunkai scan game --profile-out game.yaml",
    {options, cli_json_options, cli_jobs_options},
    run,
};
