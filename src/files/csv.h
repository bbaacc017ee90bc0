/* Tables as spreadsheets save them. Rows are found by a key column and cells by the header, so
 * sorting rows and moving columns change nothing. */
#pragma once

#include "base/arena.h"
#include "base/diag.h"

typedef struct BkCsvRow {
    uint32_t line;
    size_t count;
    const char **cells; /* as stored; read them with the functions below */
} BkCsvRow;

typedef struct BkCsv {
    BkArena *arena;
    const char *name; /* borrowed, for messages */
    BkCsvRow header;
    size_t key;          /* the index of the key column */
    GArray *rows;        /* BkCsvRow, without blank ones */
    GHashTable *columns; /* folded name -> index + 1 */
} BkCsv;

/* `text` comes from files/text.h. The header is the first row that has a cell named `key`. */
BkCsv *bk_csv_parse(const char *text, const char *key, const char *name, BkDiag *diag);
void bk_csv_free(BkCsv *csv);

static inline const BkCsvRow *bk_csv_row(const BkCsv *csv, size_t index) {
    return &g_array_index(csv->rows, BkCsvRow, index);
}

static inline const char *bk_csv_cell(const BkCsvRow *row, size_t column) {
    return column < row->count ? row->cells[column] : "";
}

/* Ignores case and outer spaces. False if there is no such column. */
bool bk_csv_find_column(const BkCsv *csv, const char *name, size_t *index);
/* Owned: the index of each of `names`, which ends with NULL. Reports missing columns, and any
 * others but the key and those that start with #, which are the user's own. */
size_t *bk_csv_columns(const BkCsv *csv, const char *const *names, BkDiag *diag);
/* Owned: the row for each key in `ids`, in order. Reports missing, repeated and foreign keys. */
const BkCsvRow **bk_csv_rows_by_id(const BkCsv *csv, BkRange ids, BkDiag *diag);

/* Reads what bk_parse_number does, and also 5.0, TRUE and FALSE. */
bool bk_csv_parse_integer(const char *cell, int64_t *value);
bool bk_csv_integer(const BkCsv *csv, const BkCsvRow *row, size_t column, BkRange limits,
                    int64_t *value, BkDiag *diag);
/* Borrowed: the cell without the guard that bk_csv_put_text may have added. */
const char *bk_csv_text(const BkCsvRow *row, size_t column);
/* Reports a fault in a cell, naming its row and column. Returns false. */
bool bk_csv_error(const BkCsv *csv, const BkCsvRow *row, size_t column, BkDiag *diag,
                  const char *format, ...) G_GNUC_PRINTF(5, 6);

/* Each of these appends one cell; bk_csv_end_row follows the last of a row. */

/* Text that a spreadsheet would take for a number, date or formula gets a leading apostrophe. */
void bk_csv_put_text(GString *out, const char *text);
/* Only quoted, never guarded. */
void bk_csv_put_cell(GString *out, const char *cell);
void bk_csv_put_integer(GString *out, int64_t value);
void bk_csv_put_hex(GString *out, uint64_t value, uint32_t digits);
void bk_csv_end_row(GString *out);

/* Carries the changes from `base` to `mine` over to `fresh`, cell by cell. Owned, or NULL if both
 * changed a cell, an edited cell has gone or a text cannot be read. */
char *bk_csv_merge(const char *base, const char *mine, const char *fresh, const char *key);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkCsv, bk_csv_free)
