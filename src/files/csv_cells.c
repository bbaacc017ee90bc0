/* Numbers and text in cells, written so that a spreadsheet gives them back unchanged. */
#include "base/number.h"
#include "base/ranges.h"
#include "files/csv.h"

#include <csv.h>
#include <string.h>

#define DIGITS "0123456789"

bool bk_csv_error(const BkCsv *csv, const BkCsvRow *row, size_t column, BkDiag *diag,
                  const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return bk_error(diag, bk_at_line(csv->name, row->line), "row '%s', column '%s': %s",
                    bk_csv_cell(row, csv->key), csv->header.cells[column], text);
}

bool bk_csv_parse_integer(const char *cell, int64_t *value) {
    cell += strspn(cell, " \t");
    cell += cell[0] == '\'';
    size_t length = strlen(cell);
    while (length && g_ascii_isspace(cell[length - 1]))
        length--;
    *value = length == 4 && g_ascii_strncasecmp(cell, "true", length) == 0;
    if (*value || (length == 5 && g_ascii_strncasecmp(cell, "false", length) == 0))
        return true;
    size_t whole = strspn(cell, "+-" DIGITS);
    if (cell[whole] == '.' || cell[whole] == ',') {
        /* Three zeros may just as well be thousands. */
        size_t zeros = strspn(cell + whole + 1, "0");
        if (whole + 1 + zeros == length && zeros != 3)
            length = whole;
    }
    return bk_parse_number_n(cell, length, value);
}

static const char *diagnose(const char *cell) {
    static const struct {
        const char *pattern, *cause;
    } causes[] = {
        {"^\\s*$", "the cell is empty"},
        {"^\\s*[-+]?[\\d.,]+e[-+]?\\d+\\s*$", "this has an exponent; write all the digits, and "
                                              "start hex with 0x"},
        {"[\\x{FF10}-\\x{FF19}]", "these are full-width digits; type plain ones"},
        {"\\p{Sc}", "this looks like currency; format the column as text, and start hex with 0x"},
        {"\\d[/:-]\\w|\\w[/-]\\d|\\d\\.\\d+\\.",
         "this looks like a date or time; format the column "
         "as text and type the number again"},
        {"\\d[.,' \\x{A0}\\x{202F}]\\d", "leave out fractions and thousands separators"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(causes); i++)
        if (g_regex_match_simple(causes[i].pattern, cell, G_REGEX_CASELESS, 0))
            return causes[i].cause;
    return "write it like 31 or 0x1F";
}

bool bk_csv_integer(const BkCsv *csv, const BkCsvRow *row, size_t column, BkRange limits,
                    int64_t *value, BkDiag *diag) {
    const char *cell = bk_csv_cell(row, column);
    if (!bk_csv_parse_integer(cell, value))
        return bk_csv_error(csv, row, column, diag, "wanted a whole number, found '%s'; %s", cell,
                            diagnose(cell));
    return bk_range_holds(limits, *value) ||
           bk_csv_error(csv, row, column, diag, "must be from %" PRId64 " to %" PRId64 ", found %s",
                        limits.first, limits.last, cell);
}

const char *bk_csv_text(const BkCsvRow *row, size_t column) {
    const char *cell = bk_csv_cell(row, column);
    const char *start = cell + strspn(cell, " ");
    return start[0] == '\'' ? start + 1 : cell;
}

static bool needs_guard(const char *text) {
    static const char *const months[] = {"jan", "feb", "mar", "apr", "may", "jun",
                                         "jul", "aug", "sep", "oct", "nov", "dec"};
    if (!*text || *text == '<')
        return false;
    if (!g_unichar_isalpha(g_utf8_get_char(text)) || g_ascii_strcasecmp(text, "true") == 0 ||
        g_ascii_strcasecmp(text, "false") == 0)
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(months); i++)
        if (g_ascii_strncasecmp(text, months[i], 3) == 0)
            return strpbrk(text, DIGITS) != NULL;
    return false;
}

void bk_csv_put_text(GString *out, const char *text) {
    g_autofree char *guarded = needs_guard(text) ? g_strconcat("'", text, NULL) : NULL;
    bk_csv_put_cell(out, guarded ? guarded : text);
}

void bk_csv_put_cell(GString *out, const char *cell) {
    if (strpbrk(cell, ",;\t\"\n\r")) {
        size_t start = out->len, length = strlen(cell), size = csv_write(NULL, 0, cell, length);
        g_string_set_size(out, start + size);
        csv_write(out->str + start, size, cell, length);
    } else {
        g_string_append(out, cell);
    }
    g_string_append_c(out, ',');
}

void bk_csv_put_integer(GString *out, int64_t value) {
    bk_append_decimal(out, value);
    g_string_append_c(out, ',');
}

void bk_csv_put_hex(GString *out, uint64_t value, uint32_t digits) {
    bk_append_hex(g_string_append(out, "0x"), value, digits);
    g_string_append_c(out, ',');
}

void bk_csv_end_row(GString *out) {
    out->str[out->len - 1] = '\n';
}
