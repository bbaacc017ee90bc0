/* A script's listing. */
#include "base/number.h"
#include "base/order.h"
#include "kinds/script/script.h"

#define INDENT "    "

enum { BYTES_PER_LINE = 16, MAX_SOURCES = 8 };

typedef struct Writer {
    const BkScript *script;
    BkScriptWalk walk;
    GString *out, *line;
    GHashTable *entries; /* offset of a line -> GArray of entry numbers */
    GHashTable *sources; /* offset of a line -> GArray of the offsets that jump there */
    int64_t sticky[BK_MAX_HEAD];
} Writer;

static void free_array(void *array) {
    g_array_unref(array);
}

static void file_under_line(const BkScript *script, GHashTable *table, int64_t target,
                            uint32_t value) {
    const BkScriptInstruction *holder = bk_script_find(script, target);
    void *key = GUINT_TO_POINTER(holder ? holder->offset : (uint32_t)target);
    GArray *values = g_hash_table_lookup(table, key);
    if (!values)
        g_hash_table_insert(table, key, values = g_array_new(FALSE, FALSE, sizeof(uint32_t)));
    g_array_append_val(values, value);
}

static void write_entries(const Writer *writer, uint32_t offset) {
    const BkScript *script = writer->script;
    const BkOperands *extras = &script->bytecode->table_extras;
    const GArray *numbers = g_hash_table_lookup(writer->entries, GUINT_TO_POINTER(offset));
    for (guint i = 0; numbers && i < numbers->len; i++) {
        uint32_t number = g_array_index(numbers, uint32_t, i);
        const BkScriptEntry *entry = bk_script_entry(script, number);
        bk_append_decimal(g_string_append(writer->out, i ? "entry " : "\nentry "), number);
        g_string_append(writer->out, ", ");
        if (entry->target >= 0)
            bk_script_print_target(script, entry->target, writer->out);
        else
            g_string_append_printf(writer->out, "raw 0x%" PRIX64, entry->stored);
        for (size_t j = 0, at = entry->extras_at; j < extras->count; at += extras->types[j++]->size)
            bk_script_print_integer(script, extras->types[j],
                                    bk_load(script->table_bytes.data + at, extras->types[j]->size,
                                            extras->types[j]->endian),
                                    g_string_append(writer->out, ", "));
        g_string_append_c(writer->out, '\n');
    }
}

static const BkAnnotation *annotation_at(const Writer *writer, uint32_t address) {
    static const BkAnnotation none = {};
    const BkAnnotation *found =
        g_hash_table_lookup(writer->script->annotations, GUINT_TO_POINTER(address));
    return found ? found : &none;
}

static void write_variables(const Writer *writer) {
    g_autoptr(GArray) variables = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    GHashTableIter names;
    g_hash_table_iter_init(&names, writer->script->names);
    for (void *address; g_hash_table_iter_next(&names, &address, NULL);)
        if (GPOINTER_TO_UINT(address) >= BK_VARIABLE_STEP)
            g_array_append_val(variables, (uint32_t){GPOINTER_TO_UINT(address)});
    g_array_sort(variables, bk_compare_uint32);
    for (guint i = 0; i < variables->len; i++) {
        uint32_t variable = g_array_index(variables, uint32_t, i);
        bk_listing_write_above(writer->out, annotation_at(writer, variable)->above);
        size_t start = writer->out->len;
        g_string_append_printf(
            writer->out, "%s: equ %s+%" PRIu32,
            (const char *)g_hash_table_lookup(writer->script->names, GUINT_TO_POINTER(variable)),
            (const char *)writer->script->bytecode->banks->pdata[variable / BK_VARIABLE_STEP - 1],
            variable % BK_VARIABLE_STEP);
        bk_listing_end_line(writer->out, start, variable, NULL,
                            annotation_at(writer, variable)->comment);
    }
}

static void write_label(const Writer *writer, uint32_t offset) {
    const char *name = g_hash_table_lookup(writer->script->names, GUINT_TO_POINTER(offset));
    bk_listing_write_above(writer->out, annotation_at(writer, offset)->above);
    if (name)
        g_string_append(g_string_append(writer->out, name), ":\n");
}

/* Owned: the lines that jump here, or NULL. */
static char *sources_of(const Writer *writer, uint32_t offset) {
    const GArray *sources = g_hash_table_lookup(writer->sources, GUINT_TO_POINTER(offset));
    if (!sources)
        return NULL;
    GString *text = g_string_new("from");
    for (guint i = 0; i < MIN(sources->len, MAX_SOURCES); i++)
        bk_append_hex(g_string_append_c(text, ' '), g_array_index(sources, uint32_t, i), 4);
    return g_string_free(g_string_append(text, sources->len > MAX_SOURCES ? " ..." : ""), FALSE);
}

static void write_data(const Writer *writer, const BkScriptInstruction *data, const char *remark) {
    for (uint32_t done = 0; done < data->size; done += BYTES_PER_LINE) {
        size_t start = writer->out->len;
        uint32_t offset = data->offset + done;
        if (done)
            bk_listing_write_above(writer->out, annotation_at(writer, offset)->above);
        g_string_append(writer->out, INDENT "defb ");
        for (uint32_t i = 0; i < MIN(data->size - done, BYTES_PER_LINE); i++)
            bk_append_hex(g_string_append(writer->out, i ? ",0x" : "0x"),
                          writer->script->bytes.data[offset + i], 2);
        bk_listing_end_line(writer->out, start, offset, done ? NULL : remark,
                            annotation_at(writer, offset)->comment);
    }
}

/* Each entry restates them, so that scenes can be moved. */
static void write_sticky_fields(Writer *writer, bool starts_entry) {
    const BkBytecode *bytecode = writer->script->bytecode;
    for (size_t i = 0; i < bytecode->head_count; i++) {
        if (bytecode->head[i].role != BK_HEAD_STICKY ||
            (!starts_entry && writer->sticky[i] == writer->walk.head[i]))
            continue;
        writer->sticky[i] = writer->walk.head[i];
        g_string_append_printf(writer->out, "%s ", bytecode->head[i].name);
        bk_script_print_integer(writer->script, bytecode->head[i].type, (uint64_t)writer->sticky[i],
                                writer->out);
        g_string_append_c(writer->out, '\n');
    }
}

static void write_instruction(Writer *writer, const BkScriptInstruction *instruction) {
    uint32_t offset = instruction->offset;
    write_entries(writer, offset);
    if (instruction->opcode) {
        writer->walk.instruction = *instruction;
        g_string_truncate(writer->line, 0);
        bk_script_walk(&writer->walk, offset);
        write_sticky_fields(writer,
                            g_hash_table_contains(writer->entries, GUINT_TO_POINTER(offset)));
    }
    write_label(writer, offset);
    g_autofree char *remark = sources_of(writer, offset);
    if (!instruction->opcode) {
        write_data(writer, instruction, remark);
        return;
    }
    size_t start = writer->out->len;
    for (uint32_t i = 0; i <= instruction->indent; i++)
        g_string_append_len(writer->out, INDENT, sizeof INDENT - 1);
    g_string_append_len(writer->out, writer->line->str, (gssize)writer->line->len);
    bk_listing_end_line(writer->out, start, offset, remark, annotation_at(writer, offset)->comment);
}

GString *bk_script_write_listing(const BkNode *node) {
    return bk_script_write_lines(node, true);
}

GString *bk_script_write_lines(const BkNode *node, bool with_sources) {
    BkScript *script = node->model;
    g_autoptr(GString) line = g_string_new(NULL);
    g_autoptr(GHashTable) entries = g_hash_table_new_full(NULL, NULL, NULL, free_array);
    g_autoptr(GHashTable) sources = g_hash_table_new_full(NULL, NULL, NULL, free_array);
    for (guint i = 0; i < script->entries->len; i++)
        file_under_line(script, entries, bk_script_entry(script, i)->target, i);
    for (guint i = 0; with_sources && i < script->uses->len; i++) {
        const BkScriptUse *use = &g_array_index(script->uses, BkScriptUse, i);
        if (use->access == BK_ACCESS_JUMP && use->target >= 0)
            file_under_line(script, sources, use->target, use->instruction);
    }
    Writer writer = {script,
                     {script, line, bk_script_string_new()},
                     g_string_sized_new((size_t)script->instructions->len * 56),
                     line,
                     entries,
                     sources};
    bk_listing_write_heading(writer.out, node);
    write_variables(&writer);
    write_entries(&writer, UINT32_MAX);
    for (guint i = 0; i < script->instructions->len; i++)
        write_instruction(&writer, bk_script_instruction(script, i));
    write_entries(&writer, (uint32_t)script->bytes.size);
    write_label(&writer, (uint32_t)script->bytes.size);
    bk_script_string_clear(&writer.walk.string);
    return writer.out;
}
