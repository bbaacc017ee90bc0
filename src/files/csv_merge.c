/* Three-way merging of tables, by row key and column name. */
#include "base/diff.h"
#include "files/csv.h"

#include <string.h>

enum { SIDES = 3 };

typedef struct Column {
    const char *name;
    bool present[SIDES];
    size_t index[SIDES];
} Column;

typedef struct Merge {
    BkCsv *tables[SIDES];
    GHashTable *rows[SIDES]; /* key -> BkCsvRow */
    GArray *columns;
    GString *out;
} Merge;

static char *key_of(const BkCsv *csv, const BkCsvRow *row) {
    int64_t number;
    if (bk_csv_parse_integer(bk_csv_cell(row, csv->key), &number))
        return g_strdup_printf("%" PRId64, number);
    return g_strdup(bk_csv_text(row, csv->key));
}

static bool read_side(Merge *merge, BkSide side, const char *text, const char *key) {
    merge->rows[side] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const BkCsv *csv = merge->tables[side] = bk_csv_parse(text, key, NULL, NULL);
    for (guint i = 0; csv && i < csv->rows->len; i++)
        if (!g_hash_table_insert(merge->rows[side], key_of(csv, bk_csv_row(csv, i)),
                                 (BkCsvRow *)bk_csv_row(csv, i)))
            return false;
    return csv != NULL;
}

static void add_columns(Merge *merge, BkSide from) {
    const BkCsvRow *header = &merge->tables[from]->header;
    for (size_t i = 0; i < header->count; i++) {
        Column column = {header->cells[i]};
        for (size_t side = 0; side < SIDES; side++)
            column.present[side] =
                bk_csv_find_column(merge->tables[side], column.name, &column.index[side]);
        if (column.present[from] && (from == BK_THEIRS || !column.present[BK_THEIRS]))
            g_array_append_val(merge->columns, column);
    }
}

static bool is_dropped(const Column *column) {
    return column->present[BK_BASE] && !column->present[BK_THEIRS];
}

/* `generated` says whether the cell is a number: text that looks like one is guarded. */
static bool same_cell(const char *generated, const char *typed) {
    int64_t a, b;
    if (!generated || !typed)
        return generated == typed;
    if (generated[0] != '\'' && bk_csv_parse_integer(generated, &a))
        return bk_csv_parse_integer(typed, &b) && a == b;
    return strcmp(generated + (generated[0] == '\''), typed + (typed[0] == '\'')) == 0;
}

static bool merge_row(Merge *merge, const char *key) {
    const BkCsvRow *rows[SIDES];
    for (size_t side = 0; side < SIDES; side++)
        rows[side] = g_hash_table_lookup(merge->rows[side], key);
    bool kept = !rows[BK_BASE] || (rows[BK_MINE] && rows[BK_THEIRS]);
    for (guint i = 0; i < merge->columns->len; i++) {
        const Column *column = &g_array_index(merge->columns, Column, i);
        const char *cells[SIDES] = {};
        for (size_t side = 0; side < SIDES; side++)
            if (rows[side] && column->present[side])
                cells[side] = bk_csv_cell(rows[side], column->index[side]);
        const char *chosen = cells[BK_THEIRS];
        if (column->present[BK_MINE] && !same_cell(cells[BK_BASE], cells[BK_MINE]) &&
            !same_cell(chosen, cells[BK_MINE])) {
            if (!same_cell(cells[BK_BASE], chosen))
                return false;
            chosen = cells[BK_MINE];
        }
        if (!kept && !rows[BK_THEIRS] && chosen && *chosen)
            return false;
        if (kept && !is_dropped(column))
            bk_csv_put_cell(merge->out, chosen ? chosen : "");
    }
    if (kept)
        bk_csv_end_row(merge->out);
    return true;
}

static bool merge_rows(Merge *merge, BkSide from) {
    const BkCsv *csv = merge->tables[from];
    for (guint i = 0; i < csv->rows->len; i++) {
        g_autofree char *key = key_of(csv, bk_csv_row(csv, i));
        if ((from == BK_THEIRS || !g_hash_table_contains(merge->rows[BK_THEIRS], key)) &&
            !merge_row(merge, key))
            return false;
    }
    return true;
}

static bool merge_tables(Merge *merge) {
    add_columns(merge, BK_THEIRS);
    add_columns(merge, BK_MINE);
    for (guint i = 0; i < merge->columns->len; i++)
        if (!is_dropped(&g_array_index(merge->columns, Column, i)))
            bk_csv_put_cell(merge->out, g_array_index(merge->columns, Column, i).name);
    bk_csv_end_row(merge->out);
    return merge_rows(merge, BK_THEIRS) && merge_rows(merge, BK_MINE);
}

char *bk_csv_merge(const char *base, const char *mine, const char *fresh, const char *key) {
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(Column));
    Merge merge = {.columns = columns, .out = g_string_new(NULL)};
    bool ok = read_side(&merge, BK_BASE, base, key);
    ok &= read_side(&merge, BK_MINE, mine, key);
    ok &= read_side(&merge, BK_THEIRS, fresh, key);
    ok = ok && merge_tables(&merge);
    for (size_t side = 0; side < SIDES; side++) {
        bk_csv_free(merge.tables[side]);
        g_hash_table_unref(merge.rows[side]);
    }
    return g_string_free(merge.out, !ok);
}
