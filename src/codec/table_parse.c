#include "codec/table.h"

#include "base/lines.h"

enum { MAX_TEXT = 1024, MAX_PARAMETERS = 64 };

static guint hash_span(const void *key) {
    const BkSpan *span = key;
    guint hash = 5381;
    for (size_t i = 0; i < span->size; i++)
        hash = hash * 257 + span->data[i];
    return hash;
}

static gboolean equal_spans(const void *a, const void *b) {
    return bk_span_equal(*(const BkSpan *)a, *(const BkSpan *)b);
}

void bk_table_free(BkTable *table) {
    if (!table)
        return;
    g_hash_table_unref(table->by_code);
    g_hash_table_unref(table->by_text);
    bk_arena_free(table->arena);
    g_free(table);
}

BkSpan bk_table_end(const BkTable *table) {
    return table->first_end ? table->first_end->code : (BkSpan){};
}

static bool add_entry(BkTable *table, BkTableEntry *entry, BkPlace place, BkDiag *diag) {
    const BkTableEntry *earlier = g_hash_table_lookup(table->by_code, &entry->code);
    if (earlier)
        return (strcmp(earlier->text, entry->text) == 0 && earlier->ends == entry->ends) ||
               bk_error(diag, place, "this code already means '%s' on line %" PRIu32 "; keep one",
                        earlier->text, earlier->line);
    g_hash_table_insert(table->by_code, &entry->code, entry);
    uint8_t *longest = &table->longest_code[entry->code.data[0]];
    *longest = (uint8_t)MAX(*longest, entry->code.size);
    if (entry->ends && !table->first_end)
        table->first_end = entry;
    BkSpan *text = bk_arena_alloc(table->arena, sizeof *text);
    *text = bk_span_of_text(entry->text);
    BkTableEntry *rival = g_hash_table_lookup(table->by_text, text);
    /* Two codes for one letter are interchangeable; two controls with one name are not. */
    bool plain = rival && !rival->parameters && !entry->parameters && !rival->ends && !entry->ends;
    entry->encodes = text->size && (!rival || plain);
    if (entry->encodes && (!rival || entry->code.size < rival->code.size)) {
        g_hash_table_insert(table->by_text, text, entry);
        table->longest_text[text->data[0]] =
            (uint16_t)MAX(table->longest_text[text->data[0]], text->size);
    }
    return true;
}

/* A trailing \n or \r starts a new line in the text; alone, it is the line break. */
static void read_breaks(char *text, BkTableEntry *entry) {
    size_t length = strlen(text);
    while (length >= 2 && text[length - 2] == '\\' && strchr("nr", text[length - 1])) {
        text[length -= 2] = '\0';
        entry->breaks = !entry->ends;
    }
    if (entry->breaks && length == 0) {
        entry->text = "\n";
        entry->breaks = false;
    }
}

static bool read_parameters(char *text, BkTableEntry *entry, BkPlace place, BkDiag *diag) {
    char *comma = strrchr(text, ',');
    int64_t count = 0;
    if (strstr(text, ",<@") || (comma && strchr(comma, ':')))
        return bk_error(diag, place,
                        "switching tables is not supported; give the code a plain "
                        "name and a count of parameter bytes");
    if (comma &&
        (!bk_parse_number(g_strstrip(comma + 1), &count) || count < 0 || count > MAX_PARAMETERS))
        return bk_error(diag, place,
                        "wanted a count of parameter bytes up to %d after the comma, "
                        "found '%s'",
                        MAX_PARAMETERS, comma + 1);
    if (comma)
        *comma = '\0';
    entry->parameters = (uint32_t)count;
    return true;
}

static bool is_ignored(const char *line) {
    bool has_value = strchr(line, '=') != NULL;
    return !*line || strchr("#;([{", *line) || g_str_has_prefix(line, "//") ||
           (!has_value && (strchr("!@", *line) || g_str_has_prefix(line, "/<")));
}

/* Spaces are part of the text, except one that mirrors a space before the equals sign. Tabs at the
 * end are a spreadsheet's empty columns. */
static char *text_after(BkArena *arena, const char *equals) {
    const char *text = equals + 1;
    text += equals[-1] == ' ' && text[0] == ' ' && text[1];
    size_t length = strlen(text);
    while (length > 1 && text[length - 1] == '\t')
        length--;
    return bk_arena_text(arena, text, length);
}

static bool parse_line(BkTable *table, char *line, BkPlace place, BkDiag *diag) {
    line += strspn(line, " \t");
    if (is_ignored(line))
        return true;
    char mark = strchr("/*$!", *line) ? *line++ : '\0';
    char *equals = strchr(line, '=');
    if (equals)
        *equals = '\0';
    g_autoptr(GByteArray) code = g_byte_array_new();
    if (!bk_write_hex(code, line) || !code->len || code->len > BK_TABLE_MAX_CODE ||
        (!equals && !mark))
        return bk_error(diag, place,
                        "wanted 1 to %d whole bytes in hex and then =, as in 41=A, found '%.40s'%s",
                        BK_TABLE_MAX_CODE, line,
                        *line == '%' ? "; codes measured in bits are not supported" : "");
    char *text = equals ? text_after(table->arena, equals) : bk_arena_text(table->arena, "", 0);
    if (strlen(text) > MAX_TEXT)
        return bk_error(diag, place, "an entry's text may have %d bytes at most", MAX_TEXT);
    BkTableEntry *entry = bk_arena_alloc(table->arena, sizeof *entry);
    char *kept = bk_arena_text(table->arena, (const char *)code->data, code->len);
    *entry = (BkTableEntry){.code = {(const uint8_t *)kept, code->len},
                            .text = text,
                            .ends = mark == '/',
                            .breaks = mark == '*',
                            .line = place.line};
    if ((mark == '$' || mark == '!') && !read_parameters(text, entry, place, diag))
        return false;
    read_breaks(text, entry);
    return add_entry(table, entry, place, diag);
}

BkTable *bk_table_parse(const char *text, const char *name, BkDiag *diag) {
    BkTable *table = g_new0(BkTable, 1);
    table->arena = bk_arena_new();
    table->by_code = g_hash_table_new(hash_span, equal_spans);
    table->by_text = g_hash_table_new(hash_span, equal_spans);
    g_autofree char **lines = bk_split_lines(text);
    bool ok = true;
    for (uint32_t i = 0; lines[i]; i++)
        ok &= parse_line(table, lines[i], bk_at_line(name, i + 1), diag);
    if (ok && g_hash_table_size(table->by_code) == 0)
        bk_warn(diag, bk_at(name), "this has no line such as 41=A, so all text is shown as bytes");
    if (!ok)
        g_clear_pointer(&table, bk_table_free);
    return table;
}
