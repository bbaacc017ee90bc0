/* Prints the manual page, docs/commands.md or the Bash completion, from the table that `--help`
 * reads. */
#include "cli.h"

/* No line of `text` is taken for a request, and hyphens stay what a user can paste. */
static void print_roff(const char *text) {
    fputs("\\&", stdout);
    for (; *text; text++) {
        const char *escape = *text == '-'    ? "\\-"
                             : *text == '\\' ? "\\e"
                             : *text == '\'' ? "\\(aq"
                             : *text == '\n' ? "\n.br\n\\&"
                                             : NULL;
        printf("%.*s", escape ? (int)strlen(escape) : 1, escape ? escape : text);
    }
    putchar('\n');
}

static void print_section(const CliCommand *command) {
    printf(".SS \"bunkai %s %s\"\n", command->name, command->arguments);
    print_roff(command->summary);
    g_autoptr(GPtrArray) options = cli_all_options(command);
    for (guint i = 0; i < options->len; i++) {
        g_autofree char *spelled = cli_spell_option(options->pdata[i]);
        g_autofree char *help = cli_explain_option(options->pdata[i]);
        fputs(".TP\n.B ", stdout);
        print_roff(spelled);
        print_roff(help);
    }
    puts(".PP\n.EX");
    print_roff(command->example);
    puts(".EE");
}

static void print_manual(void) {
    printf(".TH BUNKAI 1 \"\" \"bunkai %s\"\n", bk_version());
    puts(".ad l\n.nh\n.SH NAME\n"
         "bunkai \\- take a classic game apart into editable files, and build it back\n"
         ".SH SYNOPSIS\n.B bunkai\n.I COMMAND\n.RI [ ARGUMENT ...]\n.RI [ OPTION ...]\n"
         ".SH DESCRIPTION\n"
         "A game is a file, a folder, a zip or a 7z. It is built back byte-identical when\n"
         "untouched, and relocated when edited.\n.PP\n"
         "Numbers are decimal, 0x1F, $1F or 1Fh; ranges are A..B, inclusive. Results go to\n"
         "standard output, messages to standard error.\n.SH COMMANDS");
    for (const CliCommand *const *command = cli_commands; *command; command++)
        print_section(*command);
    puts(".SH EXIT STATUS\n0 done, 1 the input is at fault or a check failed, 2 wrong usage.\n"
         ".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nturns colours off\n"
         ".TP\n.B TMPDIR\nholds what is too large for memory\n"
         ".SH SEE ALSO\nThe whole manual, from README.md in share/doc/bunkai.");
}

static const CliOption *const common_tables[] = {cli_project_options, cli_program_options,
                                                 cli_json_options, cli_jobs_options};

static bool is_common(const CliOption *wanted) {
    for (size_t i = 0; i < G_N_ELEMENTS(common_tables); i++)
        for (const CliOption *option = common_tables[i]; option->name; option++)
            if (option == wanted)
                return true;
    return false;
}

static void print_item(const CliOption *option) {
    g_autofree char *spelled = cli_spell_option(option);
    g_autofree char *help = cli_explain_option(option);
    printf("- `%s`: %s\n", spelled, help);
}

static void print_entry(const CliCommand *command) {
    g_auto(GStrv) summary = g_strsplit(command->summary, "\n", 2);
    g_autoptr(GPtrArray) options = cli_all_options(command);
    g_autoptr(GString) common = g_string_new(NULL);
    printf("\n## %s%s%s\n\n%s.%s%s\n\n    %s\n%s", command->name, *command->arguments ? " " : "",
           command->arguments, summary[0], summary[1] ? " " : "", summary[1] ? summary[1] : "",
           command->example, options->len ? "\n" : "");
    for (guint i = 0; i < options->len; i++) {
        const CliOption *option = options->pdata[i];
        if (is_common(option))
            g_string_append_printf(common, "%s`--%s`", common->len ? ", " : "- ", option->name);
        else
            print_item(option);
    }
    if (common->len)
        puts(common->str);
}

static void print_reference(void) {
    puts("# Commands\n\nThis page is made from the commands' `--help`, by `./dev docs`.\n\n"
         "Numbers are decimal, `0x1F`, `$1F` or `1Fh`; ranges are `A..B`, inclusive. Results go to "
         "standard\noutput, messages to standard error. The exit status is 0 if done, 1 if the "
         "input "
         "is at fault or a\ncheck failed, and 2 for wrong usage. These options mean the same "
         "wherever they are listed:\n");
    for (size_t i = 0; i < G_N_ELEMENTS(common_tables); i++)
        for (const CliOption *option = common_tables[i]; option->name; option++)
            print_item(option);
    for (const CliCommand *const *command = cli_commands; *command; command++)
        print_entry(*command);
}

/* The table that completion.bash reads. An option that takes a value ends with =. */
static void print_completion(const char *script) {
    puts("declare -gA _bunkai_options=(");
    for (const CliCommand *const *command = cli_commands; *command; command++) {
        printf("    ['%s']='--help", (*command)->name);
        g_autoptr(GPtrArray) options = cli_all_options(*command);
        for (guint i = 0; i < options->len; i++) {
            const CliOption *option = options->pdata[i];
            printf(" --%s%s", option->name, option->value ? "=" : "");
        }
        puts("'");
    }
    printf(")\n\n%s", script);
}

int main(int argc, char **argv) {
    g_autofree char *script = NULL;
    if (argc == 1)
        print_manual();
    else if (strcmp(argv[1], "--markdown") == 0)
        print_reference();
    else if (g_file_get_contents(argv[1], &script, NULL, NULL))
        print_completion(script);
    else
        return 1;
    return 0;
}
