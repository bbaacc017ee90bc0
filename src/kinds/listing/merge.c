/* Merging listings by what their lines mean. Names compare by the address that they stand for, and
 * harvested comments are left out; both then come from the fresh listing. */
#include "base/diff.h"
#include "base/number.h"
#include "kinds/listing/outline.h"

typedef struct Side {
    BkOutline *outline;
    const BkOutline *base;
    GPtrArray *lines;   /* those that take part; NULL for the start of a marked statement */
    GHashTable *riders; /* address -> the label line that is written with its statement instead */
} Side;

/* A use may still have the name from before its label was renamed. An old name that the
 * user has put somewhere else is the user's own. */
static int64_t address_of(const Side *side, const BkLine *line, BkToken token, GString *scratch) {
    const char *name = bk_line_name(line, token, scratch);
    void *address;
    if (g_hash_table_lookup_extended(side->outline->addresses, name, NULL, &address) ||
        (!g_hash_table_contains(side->outline->defined, name) &&
         g_hash_table_lookup_extended(side->base->addresses, name, NULL, &address)))
        return GPOINTER_TO_UINT(address);
    return -1;
}

static void statement_key(const Side *side, const BkLine *line, GString *key, GString *scratch) {
    BkLexer lexer;
    for (bk_lex_start(&lexer, line->text, bk_at(NULL), NULL); lexer.token.type != BK_TOKEN_END;
         bk_lex_next(&lexer)) {
        int64_t address =
            lexer.token.type == BK_TOKEN_NAME ? address_of(side, line, lexer.token, scratch) : -1;
        if (address >= 0)
            bk_append_hex(g_string_append_c(key, '@'), (uint64_t)address, 1);
        else
            g_string_append_len(key, lexer.token.text, lexer.token.length);
        g_string_append_c(key, ' ');
    }
    if (line->address < 0)
        g_string_append(g_string_append(key, lexer.failed ? line->text : ""), line->tail);
}

static const BkLine *next_statement(const BkOutline *outline, guint *index) {
    for (; *index < outline->lines->len; ++*index)
        if (bk_outline_line(outline, *index)->type == BK_LINE_STATEMENT)
            return bk_outline_line(outline, (*index)++);
    return NULL;
}

uint32_t bk_outline_first_edit(const BkOutline *mine, const BkOutline *base,
                               const BkLine **original) {
    Side sides[] = {{(BkOutline *)mine, base}, {(BkOutline *)base, base}};
    g_autoptr(GString) mine_key = g_string_new(NULL);
    g_autoptr(GString) base_key = g_string_new(NULL);
    g_autoptr(GString) scratch = g_string_new(NULL);
    for (guint i = 0, j = 0;;) {
        const BkLine *line = next_statement(mine, &i);
        *original = next_statement(base, &j);
        if (!line || !*original)
            return line             ? line->number
                   : *original && i ? bk_outline_line(mine, i - 1)->number
                                    : *original != NULL;
        if (strcmp(line->text, (*original)->text) == 0)
            continue;
        BkLine marked = *line;
        marked.address = (*original)->address;
        statement_key(&sides[0], &marked, g_string_truncate(mine_key, 0), scratch);
        statement_key(&sides[1], *original, g_string_truncate(base_key, 0), scratch);
        if (!g_string_equal(mine_key, base_key))
            return line->number;
    }
}

/* A first label on a line that the user has kept goes wherever that line now is. */
static bool rides_on_statement(const Side *mine, int64_t address) {
    return address >= 0 && bk_outline_get(mine->outline->annotations, address) &&
           !bk_outline_get(mine->base->full_names, address);
}

static GArray *make_keys(Side *side, const Side *mine, BkInterner *interner) {
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GString) key = g_string_new(NULL);
    g_autoptr(GString) scratch = g_string_new(NULL);
    for (guint i = 0; i < side->outline->lines->len; i++) {
        BkLine *line = bk_outline_line(side->outline, i);
        if (line->type == BK_LINE_COMMENT && line->address >= 0)
            continue;
        if (line->type == BK_LINE_LABEL && side != mine &&
            rides_on_statement(mine, line->address)) {
            g_hash_table_insert(side->riders, GUINT_TO_POINTER(line->address), line);
            continue;
        }
        bk_append_decimal(g_string_truncate(key, 0), line->address);
        /* What was inserted here keeps its place even if the lines on both sides change. */
        if (line->type == BK_LINE_STATEMENT && line->address >= 0) {
            g_array_append_val(ids, (uint32_t){bk_intern(interner, key->str)});
            g_ptr_array_add(side->lines, NULL);
        }
        g_string_append_c(key, (char)('a' + line->type));
        if (line->type == BK_LINE_STATEMENT)
            statement_key(side, line, key, scratch);
        else if (line->address < 0)
            g_string_append(key, line->text);
        g_array_append_val(ids, (uint32_t){bk_intern(interner, key->str)});
        g_ptr_array_add(side->lines, line);
    }
    return ids;
}

typedef struct Writer {
    const BkOutline *fresh;
    GHashTable *labelled, *introduced; /* addresses whose label, or comment above, is written */
    const char *scope;
    GString *out, *scratch;
} Writer;

static void introduce(Writer *writer, int64_t address) {
    const BkAnnotation *annotation =
        address >= 0 ? bk_outline_get(writer->fresh->annotations, address) : NULL;
    if (annotation && g_hash_table_add(writer->introduced, GUINT_TO_POINTER(address)))
        bk_listing_write_above(writer->out, annotation->above);
}

static void write_label(Writer *writer, const BkLine *line) {
    const char *name = line->text, *scope = line->scope;
    if (line->address >= 0) {
        if (!g_hash_table_add(writer->labelled, GUINT_TO_POINTER(line->address)))
            return;
        const char *fresh = bk_outline_get(writer->fresh->full_names, line->address);
        name = fresh ? fresh : name;
        scope = fresh ? writer->scope : scope;
    }
    if (!line->is_moved)
        introduce(writer, line->address);
    const char *spelled = bk_listing_spell(name, scope);
    g_string_append(g_string_append(writer->out, spelled), ":\n");
    writer->scope = *spelled == '.' ? writer->scope : name;
}

static void write_statement(Writer *writer, const Side *side, const BkLine *line) {
    introduce(writer, line->address);
    GString *out = writer->out;
    size_t start = out->len;
    const char *copied = line->text;
    BkLexer lexer;
    for (bk_lex_start(&lexer, line->text, bk_at(NULL), NULL); lexer.token.type != BK_TOKEN_END;
         bk_lex_next(&lexer)) {
        int64_t address = lexer.token.type == BK_TOKEN_NAME
                              ? address_of(side, line, lexer.token, writer->scratch)
                              : -1;
        const char *name = address >= 0 ? bk_outline_get(writer->fresh->full_names, address) : NULL;
        if (!name)
            continue;
        g_string_append_len(out, copied, lexer.token.text - copied);
        g_string_append(out, bk_listing_spell(name, writer->scope));
        copied = lexer.cursor;
    }
    g_string_append(out, copied);
    const BkAnnotation *annotation =
        line->address >= 0 ? bk_outline_get(writer->fresh->annotations, line->address) : NULL;
    if (annotation)
        bk_listing_end_line(out, start, (uint32_t)line->address,
                            bk_outline_get(writer->fresh->remarks, line->address),
                            annotation->comment);
    else
        g_string_append_c(g_string_append(out, line->tail), '\n');
}

static char *write_merged(const Side sides[3], const GArray *picks) {
    g_autoptr(GHashTable) labelled = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) introduced = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) scratch = g_string_new(NULL);
    Writer writer = {sides[BK_THEIRS].outline, labelled, introduced, "",
                     g_string_new(NULL),       scratch};
    for (guint i = 0; i < picks->len; i++) {
        BkPick pick = g_array_index(picks, BkPick, i);
        const BkLine *line = sides[pick.side].lines->pdata[pick.index];
        if (!line)
            continue;
        const BkLine *rider =
            line->address >= 0 ? bk_outline_get(sides[BK_THEIRS].riders, line->address) : NULL;
        if (rider && line->type == BK_LINE_STATEMENT)
            write_label(&writer, rider);
        if (line->type == BK_LINE_LABEL)
            write_label(&writer, line);
        else if (line->type == BK_LINE_STATEMENT)
            write_statement(&writer, &sides[pick.side], line);
        else
            g_string_append_c(g_string_append(writer.out, line->text), '\n');
    }
    return g_string_free(writer.out, FALSE);
}

char *bk_listing_merge(const BkRevision *file, const char *fresh) {
    g_autoptr(BkOutline) base = bk_outline_new(file->base, NULL);
    g_autoptr(BkOutline) mine = bk_outline_new(file->mine, base);
    g_autoptr(BkOutline) theirs = bk_outline_new(fresh, NULL);
    g_autoptr(BkInterner) interner = bk_interner_new();
    Side sides[3] = {{base, base}, {mine, base}, {theirs, theirs}};
    GArray *keys[3];
    for (size_t i = 0; i < 3; i++) {
        sides[i].lines = g_ptr_array_new();
        sides[i].riders = g_hash_table_new(NULL, NULL);
        keys[i] = make_keys(&sides[i], &sides[1], interner);
    }
    g_autoptr(GArray) picks = bk_merge(keys, true);
    char *merged = picks ? write_merged(sides, picks) : NULL;
    for (size_t i = 0; i < 3; i++) {
        g_ptr_array_unref(sides[i].lines);
        g_hash_table_unref(sides[i].riders);
        g_array_unref(keys[i]);
    }
    return merged;
}
