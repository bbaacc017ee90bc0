#include "kinds/listing/outline.h"

#include "base/lines.h"

enum { MARK_DIGITS = 4, MAX_MARK_DIGITS = 8 };

/* The '@' of the mark, which is first in the comment or follows another semicolon. */
static const char *find_mark(const char *comment, size_t *digits) {
    for (const char *at = comment; at && *at && *at != '\n'; at++) {
        if (*at != '@' || (at > comment && at[-1] != ';'))
            continue;
        for (*digits = 0; g_ascii_isxdigit(at[1 + *digits]);)
            ++*digits;
        if (*digits >= MARK_DIGITS && *digits <= MAX_MARK_DIGITS &&
            !g_ascii_isalnum(at[1 + *digits]))
            return at;
    }
    return NULL;
}

int64_t bk_listing_mark(const char *comment) {
    size_t digits;
    const char *mark = find_mark(comment, &digits);
    int64_t address = mark ? 0 : -1;
    for (size_t i = 1; mark && i <= digits; i++)
        address = address * 16 + g_ascii_xdigit_value(mark[i]);
    return address;
}

/* Takes the mark and its remark out of a comment; what was typed on either side remains. */
static void split_comment(BkArena *arena, const char *comment, BkLine *line) {
    size_t digits;
    const char *mark = find_mark(comment, &digits), *after = "";
    if (mark) {
        line->address = bk_listing_mark(comment);
        after = mark + 1 + digits;
        const char *close = *after == '{' ? strchr(after, '}') : NULL;
        line->remark = close ? bk_arena_text(arena, after + 1, (size_t)(close - after - 1)) : NULL;
        after = close ? close + 1 : after;
        after += strspn(after, " \t;");
    }
    if (mark == comment && !*after)
        return;
    size_t length = mark ? (size_t)MAX(mark - comment - 1, 0) : strlen(comment);
    char *before = g_strstrip(bk_arena_text(arena, comment, length));
    char *words =
        g_strchomp(bk_arena_printf(arena, "%s%s%s", before, *before && *after ? " " : "", after));
    line->comment = *words ? words : NULL;
}

static const char *full_name(BkArena *arena, const char *scope, BkToken name) {
    return *name.text == '.' ? bk_arena_printf(arena, "%s%.*s", scope, (int)name.length, name.text)
                             : bk_arena_text(arena, name.text, name.length);
}

static void add_comment_line(BkOutline *outline, BkLine line, const char *text,
                             const char *comment) {
    line.text = bk_arena_copy(outline->arena, text);
    if (comment && *comment != '|' && bk_listing_mark(comment) < 0) {
        line.type = BK_LINE_COMMENT;
        comment += *comment == ' ';
        line.comment = g_strchomp(bk_arena_copy(outline->arena, comment));
    }
    g_array_append_val(outline->lines, line);
}

static const char *equated_name(BkArena *arena, const char *scope, BkLexer lexer) {
    BkToken name = lexer.token;
    bk_lex_next(&lexer);
    bk_lex_accept(&lexer, ':');
    bool equates = bk_token_is(lexer.token, "equ") || bk_lex_at(&lexer, '=');
    return name.type == BK_TOKEN_NAME && equates ? full_name(arena, scope, name) : NULL;
}

static void add_statement(BkOutline *outline, BkLine line, const char *text, BkLexer *lexer) {
    line.defines = equated_name(outline->arena, line.scope, *lexer);
    const char *end = lexer->cursor;
    for (; lexer->token.type != BK_TOKEN_END; bk_lex_next(lexer))
        end = lexer->cursor;
    /* What cannot be read is kept whole, as the user's own. */
    end = lexer->failed ? text + strlen(text) : end;
    line.type = BK_LINE_STATEMENT;
    line.text = bk_arena_text(outline->arena, text, (size_t)(end - text));
    line.tail = bk_arena_copy(outline->arena, end);
    if (lexer->comment && !lexer->failed)
        split_comment(outline->arena, lexer->comment, &line);
    g_array_append_val(outline->lines, line);
}

static bool at_label(const BkLexer *lexer, BkLexer *after) {
    *after = *lexer;
    bk_lex_next(after);
    return lexer->token.type == BK_TOKEN_NAME && bk_lex_accept(after, ':') &&
           !bk_token_is(after->token, "equ") && !bk_lex_at(after, '=');
}

static void add_line(BkOutline *outline, const char *text, uint32_t number, const char **scope) {
    BkLine line = {.number = number, .tail = "", .scope = *scope, .address = -1};
    BkLexer lexer, after;
    bk_lex_start(&lexer, text, bk_at(NULL), NULL);
    while (at_label(&lexer, &after)) {
        BkLine label = line;
        label.type = BK_LINE_LABEL;
        label.defines = label.text = full_name(outline->arena, *scope, lexer.token);
        line.scope = *scope = *lexer.token.text == '.' ? *scope : label.text;
        text = strchr(lexer.cursor, ':') + 1;
        lexer = after;
        /* A comment beside a label counts as one above it. */
        bool ends = lexer.token.type == BK_TOKEN_END && !lexer.failed;
        if (ends && lexer.comment)
            add_comment_line(outline, line, lexer.comment - 1, lexer.comment);
        g_array_append_val(outline->lines, label);
        if (ends)
            return;
    }
    if (lexer.token.type == BK_TOKEN_END && !lexer.failed)
        add_comment_line(outline, line, text, lexer.comment);
    else
        add_statement(outline, line, text, &lexer);
}

static void index_name(BkOutline *outline, const char *name, int64_t address) {
    g_hash_table_insert(outline->addresses, (char *)name, GUINT_TO_POINTER(address));
    g_hash_table_insert(outline->full_names, GUINT_TO_POINTER(address), (char *)name);
}

static void record_name(BkOutline *outline, BkAnnotation *annotation, const char *name,
                        const BkLine *line) {
    annotation->name = bk_listing_spell(name, line->scope);
    annotation->name_place = bk_at_line("", line->number);
    index_name(outline, name, line->address);
}

typedef struct Linker {
    BkOutline *outline;
    const BkOutline *base;
    GHashTable *old_labels; /* NULL without a base */
} Linker;

/* The address that a name still stands for, or -1. */
static int64_t old_address(const Linker *linker, const char *name) {
    void *found;
    return linker->base && g_hash_table_lookup_extended(linker->old_labels, name, NULL, &found)
               ? (int64_t)GPOINTER_TO_UINT(found)
               : -1;
}

/* Lines first..last lead up to a marked statement; those from `attached` on have no statement
 * between them and it. An old label keeps its address when code is inserted beneath it. */
static BkLine *choose_label(const Linker *linker, guint first, guint attached, guint last) {
    int64_t address = bk_outline_line(linker->outline, last)->address;
    const char *old = linker->base ? bk_outline_get(linker->base->full_names, address) : NULL;
    BkLine *direct = NULL, *earlier = NULL;
    bool several = false;
    for (guint i = first; i < last; i++) {
        BkLine *line = bk_outline_line(linker->outline, i);
        if (line->type != BK_LINE_LABEL)
            continue;
        int64_t known = old_address(linker, line->text);
        if (known == address)
            return line;
        if (known < 0 && i >= attached) {
            direct = direct ? direct : line;
        } else if (known < 0) {
            several |= earlier && *bk_listing_spell(line->text, line->scope) != '.';
            earlier = earlier ? earlier : line;
        }
    }
    if (!old)
        return direct;
    if (!g_hash_table_contains(linker->outline->defined, old))
        return direct || several ? direct : earlier;
    if (old_address(linker, old) == address)
        return NULL;
    return direct ? direct : earlier;
}

static void link_statement(const Linker *linker, guint first, guint attached, guint last) {
    BkOutline *outline = linker->outline;
    const BkLine *statement = bk_outline_line(outline, last);
    BkAnnotation *annotation = bk_arena_alloc(outline->arena, sizeof *annotation);
    annotation->comment = statement->comment;
    g_hash_table_insert(outline->annotations, GUINT_TO_POINTER(statement->address), annotation);
    g_hash_table_insert(outline->remarks, GUINT_TO_POINTER(statement->address),
                        (char *)statement->remark);
    if (statement->defines)
        record_name(outline, annotation, statement->defines, statement);
    BkLine *label = annotation->name ? NULL : choose_label(linker, first, attached, last);
    if (label) {
        label->address = statement->address;
        record_name(outline, annotation, label->text, label);
    }
    /* Comments belong to the address if no new code lies between them and it or its label. */
    guint start = label ? MIN(attached, (guint)(label - bk_outline_line(outline, 0))) : attached;
    guint end = start < attached ? start : last;
    while (start > first && bk_outline_line(outline, start - 1)->type != BK_LINE_STATEMENT)
        start--;
    for (guint i = start; i < end; i++) {
        BkLine *line = bk_outline_line(outline, i);
        if (line->type != BK_LINE_COMMENT)
            continue;
        line->address = statement->address;
        annotation->above = annotation->above ? bk_arena_printf(outline->arena, "%s\n%s",
                                                                annotation->above, line->comment)
                                              : line->comment;
    }
}

/* An old label that leads up to another line still stands for its address. */
static void link_moved_labels(const Linker *linker) {
    BkOutline *outline = linker->outline;
    for (guint i = 0; i < outline->lines->len; i++) {
        BkLine *line = bk_outline_line(outline, i);
        int64_t address =
            line->type == BK_LINE_LABEL && line->address < 0 ? old_address(linker, line->text) : -1;
        if (address < 0 || bk_outline_get(outline->full_names, address))
            continue;
        line->address = address;
        line->is_moved = true;
        index_name(outline, line->text, address);
    }
}

static void compare_marks(BkOutline *outline, const BkOutline *base) {
    bk_outline_find_copies(outline, base);
    for (guint i = 0; i < outline->lines->len; i++) {
        BkLine *line = bk_outline_line(outline, i);
        /* A line whose mark was made up is new code. */
        if (line->address >= 0 && !bk_outline_get(base->annotations, line->address))
            line->address = -1;
        if (line->address >= 0)
            bk_outline_rescue_remark(outline, base, line);
    }
}

static void link_lines(BkOutline *outline, const BkOutline *base) {
    for (guint i = 0; i < outline->lines->len; i++)
        if (bk_outline_line(outline, i)->defines)
            g_hash_table_add(outline->defined, (char *)bk_outline_line(outline, i)->defines);
    if (base)
        compare_marks(outline, base);
    g_autoptr(GHashTable) old_labels = base ? bk_outline_old_labels(outline, base) : NULL;
    Linker linker = {outline, base, old_labels};
    for (guint i = 0, first = 0, attached = 0; i < outline->lines->len; i++) {
        BkLine *line = bk_outline_line(outline, i);
        if (line->type != BK_LINE_STATEMENT)
            continue;
        if (line->address >= 0 && bk_outline_get(outline->annotations, line->address))
            line->address = -1;
        if (line->address >= 0) {
            link_statement(&linker, first, attached, i);
            first = i + 1;
        }
        attached = i + 1;
    }
    if (base)
        link_moved_labels(&linker);
}

const char *bk_line_name(const BkLine *line, BkToken token, GString *scratch) {
    g_string_assign(scratch, *token.text == '.' ? line->scope : "");
    return g_string_append_len(scratch, token.text, token.length)->str;
}

BkOutline *bk_outline_new(const char *text, const BkOutline *base) {
    BkOutline *outline = g_new(BkOutline, 1);
    *outline = (BkOutline){bk_arena_new(),
                           g_array_new(FALSE, FALSE, sizeof(BkLine)),
                           g_hash_table_new(NULL, NULL),
                           g_hash_table_new(g_str_hash, g_str_equal),
                           g_hash_table_new(NULL, NULL),
                           g_hash_table_new(NULL, NULL),
                           g_hash_table_new(g_str_hash, g_str_equal)};
    g_autofree char **lines = bk_split_lines(text);
    const char *scope = "";
    for (uint32_t i = 0; lines[i]; i++)
        add_line(outline, lines[i], i + 1, &scope);
    link_lines(outline, base);
    return outline;
}

void bk_outline_free(BkOutline *outline) {
    if (!outline)
        return;
    g_hash_table_unref(outline->annotations);
    g_hash_table_unref(outline->addresses);
    g_hash_table_unref(outline->full_names);
    g_hash_table_unref(outline->remarks);
    g_hash_table_unref(outline->defined);
    g_array_unref(outline->lines);
    bk_arena_free(outline->arena);
    g_free(outline);
}
