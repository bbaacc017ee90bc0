/* Reading a table: its separator, header, columns and rows. */
#include "files/csv.h"

#include "base/ranges.h"
#include "base/suggest.h"

#include <csv.h>
#include <string.h>

enum { MAX_TITLE_ROWS = 32 };

typedef struct Reader {
    BkCsv *csv;
    const char *key;
    GPtrArray *cells;
    uint32_t line, row_line;
} Reader;

static char *fold(const char *name) {
    return g_strstrip(g_utf8_casefold(name, -1));
}

static bool is_blank(const char *cell) {
    return !cell[strspn(cell, " \t")];
}

static int is_never_trimmed([[maybe_unused]] unsigned char c) {
    return 0;
}

static void take_cell(void *text, size_t length, void *user) {
    Reader *reader = user;
    char *cell = bk_arena_text(reader->csv->arena, length ? text : "", length);
    g_ptr_array_add(reader->cells, cell);
    for (; (cell = strchr(cell, '\n')); cell++)
        reader->line++;
}

static void try_as_header(Reader *reader, BkCsvRow row) {
    for (size_t i = 0; i < row.count && !reader->csv->header.count; i++) {
        g_autofree char *name = fold(row.cells[i]);
        if (g_ascii_strcasecmp(name, reader->key) == 0) {
            reader->csv->header = row;
            reader->csv->key = i;
        }
    }
}

static void take_row([[maybe_unused]] int end, void *user) {
    Reader *reader = user;
    BkCsvRow row = {reader->row_line, reader->cells->len};
    row.cells = bk_arena_alloc(reader->csv->arena, (row.count + 1) * sizeof(char *));
    bool blank = true;
    for (size_t i = 0; i < row.count; i++) {
        row.cells[i] = reader->cells->pdata[i];
        blank &= is_blank(row.cells[i]);
    }
    if (!reader->csv->header.count)
        try_as_header(reader, row);
    else if (!blank)
        g_array_append_val(reader->csv->rows, row);
    g_ptr_array_set_size(reader->cells, 0);
    reader->row_line = ++reader->line;
}

/* Returns 0, or the line of the row whose quotes are wrong. */
static uint32_t read_rows(BkCsv *csv, const char *text, const char *key, char separator) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    Reader reader = {csv, key, cells, 1, 1};
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_space_func(&parser, is_never_trimmed);
    csv_set_blk_size(&parser, 1 << 16);
    bool ok = true;
    while (ok && *text && (csv->header.count || reader.line <= MAX_TITLE_ROWS)) {
        size_t length = strcspn(text, "\n");
        length += text[length] != '\0';
        ok = csv_parse(&parser, text, length, take_cell, take_row, &reader) == length;
        text += length;
    }
    ok = ok && csv_fini(&parser, take_cell, take_row, &reader) == 0;
    csv_free(&parser);
    return ok ? 0 : reader.row_line;
}

static bool index_columns(BkCsv *csv, BkDiag *diag) {
    bool ok = true;
    for (size_t i = 0; i < csv->header.count; i++)
        if (!is_blank(csv->header.cells[i]) &&
            !g_hash_table_insert(csv->columns, fold(csv->header.cells[i]), GSIZE_TO_POINTER(i + 1)))
            ok = bk_error(diag, bk_at_line(csv->name, csv->header.line),
                          "there are two columns named '%s'; delete one", csv->header.cells[i]);
    return ok;
}

static bool check_shape(const BkCsv *csv, const BkCsvRow *row, BkDiag *diag) {
    for (size_t i = 0; i < row->count; i++)
        if (is_blank(bk_csv_cell(&csv->header, i)) && !is_blank(row->cells[i]))
            return bk_error(diag, bk_at_line(csv->name, row->line),
                            "cell %zu, '%s', is under no heading; put quotes round text that "
                            "holds the separator, or head your own column with a name like #notes",
                            i + 1, row->cells[i]);
    size_t wanted = csv->header.count;
    while (is_blank(csv->header.cells[wanted - 1]) || csv->header.cells[wanted - 1][0] == '#')
        wanted--;
    return row->count >= wanted ||
           bk_error(diag, bk_at_line(csv->name, row->line),
                    "wanted %zu cells as in the header, found %zu; add the missing ones", wanted,
                    row->count);
}

BkCsv *bk_csv_parse(const char *text, const char *key, const char *name, BkDiag *diag) {
    g_autoptr(BkCsv) csv = g_new(BkCsv, 1);
    *csv = (BkCsv){.arena = bk_arena_new(),
                   .name = name,
                   .rows = g_array_new(FALSE, FALSE, sizeof(BkCsvRow)),
                   .columns = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    char separators[] = ",;\t";
    if (g_ascii_strncasecmp(text, "sep=", 4) == 0 && text[4] && text[5] == '\n')
        separators[0] = text[4];
    uint32_t bad_line = 0;
    for (const char *separator = separators; *separator && !csv->header.count; separator++)
        bad_line = read_rows(csv, text, key, *separator);
    if (!csv->header.count) {
        bk_error(diag, bk_at_line(name, 1),
                 "wanted a header row with a column '%s', separated by commas, semicolons or "
                 "tabs; put it back, or delete the file to start again",
                 key);
        return NULL;
    }
    bool ok = index_columns(csv, diag);
    for (guint i = 0; i < csv->rows->len; i++)
        ok &= check_shape(csv, bk_csv_row(csv, i), diag);
    if (bad_line)
        ok = bk_error(diag, bk_at_line(name, bad_line),
                      "a quote in this row is stray or never closed; put quotes round the whole "
                      "cell, and double those inside it");
    return ok ? g_steal_pointer(&csv) : NULL;
}

void bk_csv_free(BkCsv *csv) {
    if (!csv)
        return;
    bk_arena_free(csv->arena);
    g_array_unref(csv->rows);
    g_hash_table_unref(csv->columns);
    g_free(csv);
}

bool bk_csv_find_column(const BkCsv *csv, const char *name, size_t *index) {
    g_autofree char *folded = fold(name);
    size_t found = GPOINTER_TO_SIZE(g_hash_table_lookup(csv->columns, folded));
    *index = found - 1;
    return found != 0;
}

size_t *bk_csv_columns(const BkCsv *csv, const char *const *names, BkDiag *diag) {
    BkPlace place = bk_at_line(csv->name, csv->header.line);
    g_autofree size_t *indices = g_new(size_t, g_strv_length((char **)names) + 1);
    g_autofree bool *known = g_new0(bool, csv->header.count);
    bool ok = true;
    for (size_t i = 0; names[i]; i++) {
        if (bk_csv_find_column(csv, names[i], &indices[i]))
            known[indices[i]] = true;
        else
            ok = bk_error(diag, place, "the column '%s' is missing; put it back", names[i]);
    }
    for (size_t i = 0; i < csv->header.count; i++) {
        const char *heading = csv->header.cells[i];
        if (known[i] || i == csv->key || heading[0] == '#' || is_blank(heading))
            continue;
        g_autofree char *advice = bk_suggest(heading, names);
        ok = bk_error(diag, place, "unknown column '%s' (start your own with #); %s", heading,
                      advice);
    }
    return ok ? g_steal_pointer(&indices) : NULL;
}

static bool report_missing(const BkCsv *csv, const BkCsvRow **rows, BkRange ids, BkDiag *diag) {
    bool ok = true;
    for (int64_t id = ids.first; id <= ids.last; id++) {
        int64_t first = id;
        while (id <= ids.last && !rows[id - ids.first])
            id++;
        if (id == first)
            continue;
        g_autofree char *more = g_strdup_printf("..%" PRId64, id - 1);
        ok = bk_error(diag, bk_at(csv->name),
                      "%s %" PRId64 "%s is missing; rows may be sorted but not deleted",
                      csv->header.cells[csv->key], first, id - 1 > first ? more : "");
    }
    return ok;
}

const BkCsvRow **bk_csv_rows_by_id(const BkCsv *csv, BkRange ids, BkDiag *diag) {
    g_autofree const BkCsvRow **rows = g_new0(const BkCsvRow *, (size_t)bk_range_size(ids) + 1);
    bool ok = true;
    for (guint i = 0; i < csv->rows->len; i++) {
        const BkCsvRow *row = bk_csv_row(csv, i);
        int64_t id;
        if (!bk_csv_integer(csv, row, csv->key, ids, &id, diag))
            ok = false;
        else if (rows[id - ids.first])
            ok = bk_csv_error(csv, row, csv->key, diag, "this repeats line %u; delete one of them",
                              rows[id - ids.first]->line);
        else
            rows[id - ids.first] = row;
    }
    return report_missing(csv, rows, ids, diag) && ok ? g_steal_pointer(&rows) : NULL;
}
