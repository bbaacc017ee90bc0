/* A string that is handed to printf must keep asking for the arguments that the code passes. */
#include "kinds/executable/conversions.h"

static char argument_of(char conversion) {
    if (conversion && strchr("diouxXc", conversion))
        return 'd';
    return conversion && strchr("eEfgG", conversion) ? 'f' : conversion;
}

/* Owned: the sizes and sorts of the arguments, each ended by a comma. In prose, a percent sign
 * stands before anything, so only the usual conversions count unless it `is_format`. */
static char *arguments_of(const char *text, bool is_format) {
    GString *arguments = g_string_new(NULL);
    while ((text = strchr(text, '%'))) {
        const char *flags = text + 1;
        const char *sizes =
            flags + strspn(flags, is_format ? " -+#.*0123456789" : "-+#.*0123456789");
        text = sizes + strspn(sizes, "hlLwFNI346");
        char argument = argument_of(*text);
        if (*flags != '%' && (is_format || (argument && strchr("dfsSpn", argument)))) {
            for (const char *flag = flags; flag < sizes; flag++)
                g_string_append(arguments, *flag == '*' ? "d," : "");
            g_string_append_printf(arguments, "%.*s%c,", (int)(text - sizes), sizes,
                                   g_ascii_isalpha(argument) ? argument : '?');
        }
        text += *text != 0;
    }
    return g_string_free(arguments, FALSE);
}

bool bk_check_conversions(const char *original, const char *translation, BkPlace place,
                          BkDiag *diag) {
    g_autofree char *usual = arguments_of(original, false);
    g_autofree char *passed = arguments_of(original, *usual);
    g_autofree char *wanted = arguments_of(translation, *usual);
    return g_str_has_prefix(passed, wanted) ||
           bk_error(
               diag, place,
               "the %% conversions differ from those of \"%.60s\", so the program would read "
               "the wrong arguments; keep them in their order, and write a percent sign as %%%%",
               original);
}
