/* The table of entries, and the values that wait for it. */
#include "base/order.h"
#include "kinds/script/assembler.h"

typedef struct Table {
    BkScriptAssembler *assembler;
    GArray *entries;
    GHashTable *numbers;  /* position in the code -> 1 + its lowest entry */
    GHashTable *dangling; /* numbers that the original used without having them */
} Table;

static BkNewEntry *entry_at(const Table *table, size_t number) {
    return &g_array_index(table->entries, BkNewEntry, number);
}

static bool evaluate(const Table *table, const BkExpr *expr, BkPlace place, int64_t *value) {
    return bk_symbols_evaluate(table->assembler->assembly->symbols, expr, place,
                               table->assembler->diag, value);
}

static bool index_entries(const Table *table) {
    bool ok = true;
    for (guint i = table->entries->len; i-- > 0;) {
        const BkNewEntry *entry = entry_at(table, i);
        int64_t position;
        if (!entry->defined || !evaluate(table, entry->target, entry->place, &position))
            ok &= !entry->defined;
        else if (!entry->raw && !bk_expr_is_symbolic(entry->target))
            ok = bk_error(table->assembler->diag, entry->place,
                          "an entry wants a label, or 'raw' and the value to store");
        else if (!entry->raw)
            g_hash_table_insert(table->numbers, GSIZE_TO_POINTER(position),
                                GUINT_TO_POINTER(i + 1));
    }
    return ok;
}

/* A label that has no entry gets a number that the original never used. */
static int64_t number_for(const Table *table, const BkLateValue *late, int64_t position) {
    guint known = GPOINTER_TO_UINT(g_hash_table_lookup(table->numbers, GSIZE_TO_POINTER(position)));
    if (known)
        return known - 1;
    guint number = MAX(table->entries->len, table->assembler->original->entries->len);
    g_array_set_size(table->entries, number + 1);
    *entry_at(table, number) = (BkNewEntry){true, false, late->value, .place = late->place};
    g_hash_table_insert(table->numbers, GSIZE_TO_POINTER(position), GUINT_TO_POINTER(number + 1));
    return number;
}

static bool check_number(const Table *table, const BkLateValue *late, int64_t number) {
    if ((number >= 0 && number < table->entries->len && entry_at(table, (size_t)number)->defined) ||
        bk_range_holds(bk_yaml_range(late->type->options, "undefined", (BkRange){0, -1}), number) ||
        g_hash_table_contains(table->dangling, GSIZE_TO_POINTER(number)))
        return true;
    return bk_error(table->assembler->diag, late->place,
                    "there is no entry %" PRId64 "; write a label", number);
}

static bool store_late_value(const Table *table, const BkLateValue *late, GByteArray *code) {
    int64_t value;
    if (late->type->operand_class == BK_OPERAND_JUMP)
        return true;
    if (!evaluate(table, late->value, late->place, &value))
        return false;
    if (late->type->operand_class == BK_OPERAND_ENTRY && bk_expr_is_symbolic(late->value))
        value = number_for(table, late, value);
    else if (late->type->operand_class == BK_OPERAND_ENTRY && !check_number(table, late, value))
        return false;
    return bk_script_store_integer(table->assembler, late->type, value, code->data + late->at,
                                   late->place);
}

static int compare_with_end(const void *end, const void *item) {
    const BkStatement *statement = item;
    return BK_ORDER(*(const int64_t *)end, statement->at + statement->size);
}

/* An original entry that did not follow the usual instruction need not now. */
static bool check_follows(const Table *table, guint number, int64_t position) {
    const BkScriptAssembler *assembler = table->assembler;
    const BkOpcode *wanted = assembler->bytecode->entry_follows;
    const GArray *statements = assembler->assembly->statements;
    if (!wanted || !statements->len)
        return true;
    if (number < assembler->original->entries->len) {
        int64_t target = bk_script_entry(assembler->original, number)->target;
        const BkScriptInstruction *was = bk_script_find(assembler->original, target - 1);
        if (target >= 0 && (!was || was->opcode != wanted || was->offset + was->size != target))
            return true;
    }
    const BkStatement *before =
        bsearch(&position, statements->data, statements->len, sizeof *before, compare_with_end);
    return (before && before->form == wanted) ||
           bk_error(assembler->diag, entry_at(table, number)->place,
                    "the label of an entry must come straight after %s; put one before it",
                    wanted->name);
}

/* Numbers must stay as they are, and a zero could end the table, so a gap repeats a neighbour. */
static void fill_gaps(const Table *table) {
    for (guint i = table->entries->len; i-- > 0;) {
        if (entry_at(table, i)->defined)
            continue;
        *entry_at(table, i) = *entry_at(table, i + 1);
        entry_at(table, i)->defined = false;
        bk_warn(
            table->assembler->diag, bk_at(entry_at(table, i)->place.name),
            "entry %u is missing, so it repeats the next; make sure that the game does not use it",
            i);
    }
}

static bool write_entry(const Table *table, guint number, int64_t code_start, int64_t at,
                        size_t size, GByteArray *out) {
    const BkBytecode *bytecode = table->assembler->bytecode;
    const BkPointerFormat *format = &bytecode->table_pointer;
    const BkNewEntry *entry = entry_at(table, number);
    int64_t value = 0;
    evaluate(table, entry->target, entry->place, &value);
    uint64_t stored = (uint64_t)value;
    bool fits = entry->raw
                    ? stored >> format->size * 8 == 0
                    : bk_pointer_encode(format, code_start + value - bytecode->lands, at, &stored);
    bk_write_uint(out, format->size, format->endian, stored);
    bk_write_span(out, entry->extras);
    bk_write_fill(out, 0, size - format->size - entry->extras.size);
    if (!fits)
        return bk_error(table->assembler->diag, entry->place,
                        "the table cannot hold this entry; shorten the script before it");
    return entry->raw || !entry->defined || check_follows(table, number, value);
}

static bool check_count(const Table *table) {
    const BkNode *node = table->assembler->node;
    int64_t most = MAX(bk_yaml_int(node->options, "max_entries", INT64_MAX),
                       (int64_t)table->assembler->original->entries->len);
    if (table->entries->len <= most)
        return true;
    return bk_error(table->assembler->diag, entry_at(table, table->entries->len - 1)->place,
                    "this makes %u entries, and the game takes %" PRId64
                    "; remove some, and reuse their numbers",
                    table->entries->len, most);
}

static bool write_table(const Table *table, GByteArray *out, int64_t *code_start) {
    const BkBytecode *bytecode = table->assembler->bytecode;
    const BkOperandType *counter = bytecode->table_counter;
    size_t size = bk_bytecode_entry_size(bytecode);
    int64_t origin = table->assembler->original->table_node ? 0 : *code_start;
    bk_write_fill(out, 0, counter ? counter->size : 0);
    if (!table->assembler->original->table_node)
        *code_start += (int64_t)(out->len + size * table->entries->len);
    bool ok = check_count(table) &&
              (!counter || bk_script_store_integer(table->assembler, counter, table->entries->len,
                                                   out->data, bk_at(table->assembler->node->path)));
    if (ok)
        fill_gaps(table);
    for (guint i = 0, count = ok ? table->entries->len : 0; i < count; i++)
        ok &= write_entry(table, i, *code_start, origin + out->len, size, out);
    return ok;
}

GByteArray *bk_script_finish_table(BkScriptAssembler *assembler, GByteArray *code,
                                   int64_t *code_start) {
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) dangling = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < assembler->original->uses->len; i++) {
        const BkScriptUse *use = &g_array_index(assembler->original->uses, BkScriptUse, i);
        if (use->entry >= assembler->original->entries->len)
            g_hash_table_add(dangling, GSIZE_TO_POINTER(use->entry));
    }
    Table table = {assembler, assembler->entries, numbers, dangling};
    bool ok = index_entries(&table);
    for (guint i = 0; i < assembler->late->len; i++)
        ok &= store_late_value(&table, &g_array_index(assembler->late, BkLateValue, i), code);
    GByteArray *out = g_byte_array_new();
    *code_start = (int64_t)assembler->bytecode->header_size;
    assembler->ok &= ok && (!assembler->bytecode->table || write_table(&table, out, code_start));
    return out;
}
