/* Reading the command line. */
#include "cli.h"

bool cli_misuse(Cli *cli, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(stderr, "bunkai %s: %s\nSee 'bunkai %s --help'.\n", cli->command->name, text,
            cli->command->name);
    cli->misused = true;
    return false;
}

GPtrArray *cli_all_options(const CliCommand *command) {
    GPtrArray *options = g_ptr_array_new();
    for (size_t i = 0; i < CLI_MAX_TABLES && command->options[i]; i++)
        for (const CliOption *option = command->options[i]; option->name; option++)
            g_ptr_array_add(options, (CliOption *)option);
    return options;
}

static const CliOption *find_option(Cli *cli, const GPtrArray *options, const char *word) {
    g_autofree char *typed = g_strndup(word, strcspn(word, "="));
    const char *name = strcmp(typed, "-o") == 0 ? "output" : typed + strspn(typed, "-");
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < options->len; i++) {
        const CliOption *option = options->pdata[i];
        if (strcmp(option->name, name) == 0)
            return option;
        g_ptr_array_add(names, (char *)option->name);
    }
    g_ptr_array_add(names, NULL);
    const char *nearest = bk_nearest(name, (const char *const *)names->pdata);
    cli_misuse(cli, "there is no option %s%s%s%s", typed, nearest ? "; did you mean --" : "",
               nearest ? nearest : "", nearest ? "?" : "");
    return NULL;
}

static bool check_number(Cli *cli, const CliOption *option, const char *text) {
    BkRange limits = option->limits;
    if (!limits.first && !limits.last)
        limits.last = UINT32_MAX;
    int64_t value;
    if (!bk_parse_number(text, &value))
        return cli_misuse(cli, "--%s wants a number such as 31, 0x1F, '$1F' or 1Fh, found '%s'",
                          option->name, text);
    return (limits.first <= value && value <= limits.last) ||
           cli_misuse(cli, "--%s must be from %" PRId64 " to %" PRId64 ", found %s", option->name,
                      limits.first, limits.last, text);
}

/* Leaves `words` at the last word used. */
static bool parse_option(Cli *cli, const CliOption *option, char ***words) {
    const char *equals = strchr(**words, '=');
    const char *text = equals ? equals + 1 : "";
    if (option->type == CLI_FLAG && equals)
        return cli_misuse(cli, "--%s takes no value", option->name);
    if (option->type != CLI_FLAG && !equals && (*words)[1])
        text = *++*words;
    if (option->type != CLI_FLAG && !*text)
        return cli_misuse(cli, "--%s wants %s after it", option->name, option->value);
    if (option->type == CLI_NUMBER && !check_number(cli, option, text))
        return false;
    GPtrArray *values = g_hash_table_lookup(cli->values, option->name);
    if (values && option->type != CLI_FLAG && !(option->flags & CLI_REPEATS))
        return cli_misuse(cli, "--%s was given twice", option->name);
    if (!values) {
        values = g_ptr_array_new_null_terminated(1, NULL, TRUE);
        g_hash_table_insert(cli->values, (char *)option->name, values);
    }
    g_ptr_array_add(values, (char *)text);
    return true;
}

static bool check_complete(Cli *cli, const GPtrArray *options) {
    g_auto(GStrv) names = g_strsplit(cli->command->arguments, " ", -1);
    guint count = g_strv_length(names), given = cli->arguments->len;
    if (given < count && names[given][0] != '[')
        return cli_misuse(cli, "%s is missing", names[given]);
    if (given > count && !strstr(cli->command->arguments, "..."))
        return cli_misuse(cli, "did not expect '%s'", cli_argument(cli, count));
    for (guint i = 0; i < options->len; i++) {
        const CliOption *option = options->pdata[i];
        if ((option->flags & CLI_REQUIRED) && !cli_flag(cli, option->name))
            return cli_misuse(cli, "--%s %s is missing", option->name, option->value);
    }
    return true;
}

bool cli_parse(Cli *cli, char **words) {
    g_autoptr(GPtrArray) options = cli_all_options(cli->command);
    for (bool options_ended = false; *words; words++) {
        const char *word = *words;
        if (!*word)
            return cli_misuse(cli, "an argument is empty");
        if (options_ended || word[0] != '-' || !word[1] || g_ascii_isdigit(word[1])) {
            g_ptr_array_add(cli->arguments, *words);
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
        } else {
            const CliOption *option = find_option(cli, options, word);
            if (!option || !parse_option(cli, option, &words))
                return false;
        }
    }
    return check_complete(cli, options);
}

const char *cli_argument(const Cli *cli, size_t index) {
    return index < cli->arguments->len ? cli->arguments->pdata[index] : NULL;
}

const char *const *cli_texts(const Cli *cli, const char *option) {
    static const char *const none[] = {NULL};
    const GPtrArray *values = g_hash_table_lookup(cli->values, option);
    return values ? (const char *const *)values->pdata : none;
}

const char *const *cli_arguments_from(const Cli *cli, size_t index) {
    return (const char *const *)cli->arguments->pdata + MIN(index, cli->arguments->len);
}

const char *cli_text(const Cli *cli, const char *option) {
    return cli_texts(cli, option)[0];
}

bool cli_flag(const Cli *cli, const char *option) {
    return cli_text(cli, option) != NULL;
}

int64_t cli_number(const Cli *cli, const char *option, int64_t fallback) {
    int64_t value;
    return cli_flag(cli, option) && bk_parse_number(cli_text(cli, option), &value) ? value
                                                                                   : fallback;
}

bool cli_choice(Cli *cli, const char *option, const char *const *names, uint32_t *index) {
    const char *given = cli_flag(cli, option) ? cli_text(cli, option) : names[0];
    g_autoptr(GString) wanted = g_string_new(NULL);
    for (*index = 0; names[*index]; ++*index) {
        if (g_ascii_strcasecmp(given, names[*index]) == 0)
            return true;
        g_string_append(wanted, !*index ? "" : names[*index + 1] ? ", " : " or ");
        g_string_append(wanted, names[*index]);
    }
    return cli_misuse(cli, "--%s wants %s, found '%s'", option, wanted->str, given);
}

bool cli_refuse_without(Cli *cli, const CliOption *table, const char *needed) {
    for (; table->name; table++)
        if (cli_flag(cli, table->name))
            return cli_misuse(cli, "--%s needs --%s", table->name, needed);
    return true;
}

void *cli_keep(Cli *cli, void *memory) {
    g_ptr_array_add(cli->kept, memory);
    return memory;
}
