#include "cli.h"

enum { COLUMN = 24 };

static char *spell(const CliOption *option) {
    return g_strconcat(strcmp(option->name, "output") == 0 ? "-o, --" : "--", option->name,
                       option->value ? " " : NULL, option->value, NULL);
}

void cli_print_help(const CliCommand *command) {
    printf("Usage: bunkai %s%s%s [OPTION...]\n\n%s\n", command->name,
           *command->arguments ? " " : "", command->arguments, command->summary);
    for (size_t i = 0; i < CLI_MAX_TABLES && command->options[i]; i++) {
        fputs(i ? "" : "\nOptions:\n", stdout);
        for (const CliOption *option = command->options[i]; option->name; option++) {
            g_autofree char *spelled = spell(option);
            printf("  %-*s %s%s%s\n", COLUMN, spelled, option->help,
                   option->flags & CLI_REQUIRED ? " (required)" : "",
                   option->flags & CLI_REPEATS ? " (may be repeated)" : "");
        }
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
