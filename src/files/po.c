#include "files/po.h"

#include "base/lines.h"

#include <string.h>

static const char escape_letters[] = "ntr\"\\abfv";
static const char escaped_characters[] = "\n\t\r\"\\\a\b\f\v";

typedef enum Field {
    CONTEXT,
    ORIGINAL,
    TRANSLATION,
    PREVIOUS,
    TRANSLATOR_NOTES,
    EXTRACTED_NOTES,
    FLAGS,
    DISCARDED,
    FIELD_COUNT
} Field;

typedef struct Parser {
    BkPo *po;
    BkPlace place;
    BkPoEntry entry;
    GString *fields[FIELD_COUNT];
    bool seen[FIELD_COUNT];
    Field open; /* what a line that holds only a string continues */
    BkDiag *diag;
} Parser;

BkPo *bk_po_new(void) {
    BkPo *po = g_new(BkPo, 1);
    *po = (BkPo){bk_arena_new(), g_array_new(FALSE, FALSE, sizeof(BkPoEntry))};
    return po;
}

void bk_po_free(BkPo *po) {
    if (!po)
        return;
    bk_arena_free(po->arena);
    g_array_unref(po->entries);
    g_free(po);
}

static const char *take(Parser *parser, Field field) {
    const GString *text = parser->fields[field];
    return parser->seen[field] ? bk_arena_text(parser->po->arena, text->str, text->len) : NULL;
}

static void finish_entry(Parser *parser) {
    if (!parser->seen[TRANSLATION])
        return;
    BkPoEntry *entry = &parser->entry;
    entry->context = take(parser, CONTEXT);
    entry->original = take(parser, ORIGINAL);
    entry->translation = take(parser, TRANSLATION);
    entry->previous = take(parser, PREVIOUS);
    entry->translator_notes = take(parser, TRANSLATOR_NOTES);
    entry->extracted_notes = take(parser, EXTRACTED_NOTES);
    entry->flags = take(parser, FLAGS);
    g_array_append_val(parser->po->entries, *entry);
    *entry = (BkPoEntry){};
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        parser->seen[i] = false;
        g_string_truncate(parser->fields[i], 0);
    }
    parser->open = FIELD_COUNT;
}

static bool parse_string(Parser *parser, const char *text, GString *out) {
    text += strspn(text, " \t");
    if (*text != '"')
        return bk_error(parser->diag, parser->place,
                        "wanted text in straight double quotes, found '%.20s'", text);
    for (text++; *text && *text != '"'; text++) {
        if (*text != '\\') {
            g_string_append_c(out, *text);
            continue;
        }
        const char *letter = *++text ? strchr(escape_letters, *text) : NULL;
        if (!letter)
            return bk_error(parser->diag, parser->place,
                            "unknown escape '\\%.1s'; write \\\\ for a backslash, and a byte as a "
                            "tag such as <$1F>",
                            text);
        g_string_append_c(out, escaped_characters[letter - escape_letters]);
    }
    if (*text != '"' || text[1])
        return bk_error(parser->diag, parser->place,
                        "the line must end with the closing quote; write \\\" for a quote in text");
    return true;
}

static void parse_flags(Parser *parser, const char *text) {
    g_auto(GStrv) flags = g_strsplit(text, ",", -1);
    for (char **flag = flags; *flag; flag++) {
        if (strcmp(g_strstrip(*flag), "fuzzy") == 0) {
            parser->entry.fuzzy = true;
        } else if (**flag) {
            g_string_append_printf(parser->fields[FLAGS], "%s%s", parser->seen[FLAGS] ? ", " : "",
                                   *flag);
            parser->seen[FLAGS] = true;
        }
    }
}

static bool parse_previous(Parser *parser, const char *text) {
    text += strspn(text, " \t");
    if (*text != '"')
        parser->open = g_str_has_prefix(text, "msgid ") ? PREVIOUS : DISCARDED;
    if (parser->open != PREVIOUS)
        return true;
    parser->seen[PREVIOUS] = true;
    return parse_string(parser, text + strcspn(text, "\""), parser->fields[PREVIOUS]);
}

static bool parse_comment(Parser *parser, const char *text) {
    finish_entry(parser);
    if (*text == '|')
        return parse_previous(parser, text + 1);
    if (*text == ',') {
        parse_flags(parser, text + 1);
    } else if (*text != ':') {
        Field field = *text == '.' ? EXTRACTED_NOTES : TRANSLATOR_NOTES;
        text += *text == '.';
        g_string_append_printf(parser->fields[field], "%s\n", text + (*text == ' '));
        parser->seen[field] = true;
    }
    return true;
}

static bool parse_keyword(Parser *parser, const char *text) {
    static const char *const keywords[] = {"msgctxt", "msgid", "msgstr"};
    size_t length = strcspn(text, " \t\"");
    Field field = CONTEXT;
    while (field <= TRANSLATION &&
           (length != strlen(keywords[field]) || strncmp(text, keywords[field], length) != 0))
        field++;
    if (field > TRANSLATION)
        return bk_error(parser->diag, parser->place,
                        "wanted msgctxt, msgid, msgstr or a line in quotes, found '%.20s'", text);
    finish_entry(parser);
    if (parser->seen[ORIGINAL] != (field == TRANSLATION) || parser->seen[field])
        return bk_error(
            parser->diag, parser->place,
            "found %s out of turn; an entry is msgctxt, msgid and msgstr, in that order",
            keywords[field]);
    parser->open = field;
    parser->seen[field] = true;
    *(field == TRANSLATION ? &parser->entry.translation_line : &parser->entry.line) =
        parser->place.line;
    return parse_string(parser, text + length, parser->fields[field]);
}

static bool parse_line(Parser *parser, const char *line) {
    bool obsolete = g_str_has_prefix(line, "#~");
    if (obsolete)
        line += 2 + strspn(line + 2, " \t");
    if (!*line)
        return true;
    if (*line == '#' || (obsolete && *line == '|'))
        return parse_comment(parser, line + (*line == '#'));
    bool ok = *line == '"' && parser->open <= TRANSLATION
                  ? parse_string(parser, line, parser->fields[parser->open])
                  : parse_keyword(parser, line);
    parser->entry.obsolete |= obsolete;
    return ok;
}

BkPo *bk_po_parse(const char *text, const char *name, BkDiag *diag) {
    g_autoptr(BkPo) po = bk_po_new();
    Parser parser = {.po = po, .place = bk_at(name), .open = FIELD_COUNT, .diag = diag};
    for (size_t i = 0; i < FIELD_COUNT; i++)
        parser.fields[i] = g_string_new(NULL);
    g_autofree char **lines = bk_split_lines(text);
    bool ok = true;
    for (char **line = lines; *line; line++) {
        parser.place.line++;
        ok &= parse_line(&parser, g_strstrip(*line));
    }
    finish_entry(&parser);
    if (parser.seen[CONTEXT] || parser.seen[ORIGINAL])
        ok = bk_error(diag, parser.place, "the last entry has no msgstr; is the file cut off?");
    for (size_t i = 0; i < FIELD_COUNT; i++)
        g_string_free(parser.fields[i], TRUE);
    return ok ? g_steal_pointer(&po) : NULL;
}

static void write_notes(GString *out, const char *prefix, const char *notes) {
    while (notes && *notes) {
        size_t length = strcspn(notes, "\n");
        g_string_append(g_string_append(out, prefix), length ? " " : "");
        g_string_append_c(g_string_append_len(out, notes, (gssize)length), '\n');
        notes += length + (notes[length] == '\n');
    }
}

/* Text of several lines is broken after each, as gettext does. */
static void write_string(GString *out, const char *prefix, const char *keyword, const char *text) {
    if (!text)
        return;
    const char *line_end = strchr(text, '\n');
    g_string_append(g_string_append(g_string_append(out, prefix), keyword), " \"");
    if (line_end && line_end[1])
        g_string_append_printf(out, "\"\n%s\"", prefix);
    for (; *text; text++) {
        const char *special = strchr(escaped_characters, *text);
        if (special)
            g_string_append_c(out, '\\');
        g_string_append_c(out, special ? escape_letters[special - escaped_characters] : *text);
        if (*text == '\n' && text[1])
            g_string_append_printf(out, "\"\n%s\"", prefix);
    }
    g_string_append(out, "\"\n");
}

void bk_po_write_entry(const BkPoEntry *entry, GString *out) {
    const char *prefix = entry->obsolete ? "#~ " : "";
    if (out->len)
        g_string_append_c(out, '\n');
    write_notes(out, "#", entry->translator_notes);
    write_notes(out, "#.", entry->extracted_notes);
    if (entry->fuzzy || entry->flags)
        g_string_append_printf(out, "#%s%s%s\n", entry->fuzzy ? ", fuzzy" : "",
                               entry->flags ? ", " : "", entry->flags ? entry->flags : "");
    write_string(out, entry->obsolete ? "#~| " : "#| ", "msgid", entry->previous);
    write_string(out, prefix, "msgctxt", entry->context);
    write_string(out, prefix, "msgid", entry->original);
    write_string(out, prefix, "msgstr", entry->translation);
}
