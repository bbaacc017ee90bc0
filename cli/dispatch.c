/* From the words of a command line to an exit status. */
#include "cli.h"

enum { EXIT_DONE, EXIT_FAULT, EXIT_USAGE };

static bool is_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static bool asks_for_help(char **words) {
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (is_help(*words))
            return true;
    return false;
}

static const CliCommand *find_command(const char *name) {
    for (const CliCommand *const *command = cli_commands; *command; command++)
        if (strcmp((*command)->name, name) == 0)
            return *command;
    return NULL;
}

static int refuse_command(char **words, const char *two_words, bool help) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autofree char *prefix = g_strconcat(words[0], " ", NULL);
    bool is_group = false;
    for (const CliCommand *const *command = cli_commands; *command; command++) {
        g_ptr_array_add(names, (char *)(*command)->name);
        is_group |= g_str_has_prefix((*command)->name, prefix);
    }
    g_ptr_array_add(names, NULL);
    if (is_group && (!words[1] || is_help(words[1]))) {
        cli_print_overview(help ? stdout : stderr, prefix);
        return help ? EXIT_DONE : EXIT_USAGE;
    }
    const char *typed = is_group ? two_words : words[0];
    const char *nearest = bk_nearest(typed, (const char *const *)names->pdata);
    fprintf(stderr, "bunkai: there is no command '%s'; try 'bunkai %s'\n", typed,
            nearest ? nearest : "--help");
    return EXIT_USAGE;
}

static int run_command(const CliCommand *command, char **words) {
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(GPtrArray) kept = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) values =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    Cli cli = {command, arguments, values, kept, bk_diag_new(), .started = g_get_monotonic_time()};
    bool ok = cli_parse(&cli, words) && command->run(&cli);
    cli_print_messages(&cli);
    bk_diag_free(cli.diag);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fputs("bunkai: error: cannot write to standard output\n", stderr);
        ok = false;
    }
    if (cli.misused)
        return EXIT_USAGE;
    return ok && !cli.failed ? EXIT_DONE : EXIT_FAULT;
}

int cli_dispatch(char **words) {
    bool help = asks_for_help(words);
    if (words[0] && strcmp(words[0], "help") == 0) {
        help = true;
        words++;
    }
    if (!words[0] || is_help(words[0])) {
        cli_print_overview(help ? stdout : stderr, NULL);
        return help ? EXIT_DONE : EXIT_USAGE;
    }
    if (strcmp(words[0], "--version") == 0) {
        printf("bunkai %s\n", bk_version());
        return EXIT_DONE;
    }
    g_autofree char *two_words = g_strjoin(" ", words[0], words[1], NULL);
    const CliCommand *command = find_command(two_words);
    if (!command && !(command = find_command(words[0])))
        return refuse_command(words, two_words, help);
    if (!help)
        return run_command(command, words + (strchr(command->name, ' ') && words[1] ? 2 : 1));
    cli_print_help(command);
    return EXIT_DONE;
}
