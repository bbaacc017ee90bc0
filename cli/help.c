#include "cli.h"

enum { COLUMN = 24 };

char *cli_spell_option(const CliOption *option) {
    return g_strconcat(strcmp(option->name, "output") == 0 ? "-o, --" : "--", option->name,
                       option->value ? " " : NULL, option->value, NULL);
}

char *cli_explain_option(const CliOption *option) {
    return g_strconcat(option->help, option->flags & CLI_REQUIRED ? " (required)" : "",
                       option->flags & CLI_REPEATS ? " (may be repeated)" : "", NULL);
}

void cli_print_help(const CliCommand *command) {
    printf("Usage: bunkai %s%s%s [OPTION...]\n\n%s\n", command->name,
           *command->arguments ? " " : "", command->arguments, command->summary);
    g_autoptr(GPtrArray) options = cli_all_options(command);
    for (guint i = 0; i < options->len; i++) {
        g_autofree char *spelled = cli_spell_option(options->pdata[i]);
        g_autofree char *help = cli_explain_option(options->pdata[i]);
        printf("%s  %-*s %s\n", i ? "" : "\nOptions:\n", COLUMN, spelled, help);
    }
    printf("\nExample:\n  %s\n", command->example);
}

void cli_print_overview(FILE *stream, const char *group) {
    fputs("bunkai takes a classic game apart into editable files, and builds it back.\n\n"
          "Usage: bunkai COMMAND ...\n\n",
          stream);
    for (const CliCommand *const *command = cli_commands; *command; command++)
        if (!group || g_str_has_prefix((*command)->name, group))
            fprintf(stream, "  %-16s %.*s\n", (*command)->name,
                    (int)strcspn((*command)->summary, "\n"), (*command)->summary);
    fputs("\nStart with 'bunkai unpack GAME -o DIR'. Every command has --help.\n", stream);
}
