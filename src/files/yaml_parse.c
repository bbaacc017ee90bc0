/* libyaml's events into a tree, refusing what it accepts but nobody means. */
#include "files/yaml.h"

#include "base/lexer.h"
#include "base/lookalike.h"

#include <string.h>
#include <yaml.h>

#define ESCAPE_ADVICE "a backslash in double quotes starts an escape: use single quotes"

enum { MAX_DEPTH = 64, MAX_VALUES = 2000000 };

typedef struct Anchor {
    const BkYaml *value;
    size_t weight; /* the values that it stands for, so that aliases cannot explode */
} Anchor;

typedef struct Parser {
    yaml_parser_t yaml;
    yaml_event_t event;
    BkArena *arena;
    const char *text, *name;
    GHashTable *anchors; /* name -> Anchor */
    size_t values;
    bool failed;
    BkDiag *diag;
} Parser;

static BkPlace here(const Parser *parser) {
    return bk_at_line(parser->name, (uint32_t)parser->event.start_mark.line + 1);
}

static const char *find_line(const Parser *parser, size_t number) {
    const char *line = parser->text;
    for (size_t i = 1; i < number && strchr(line, '\n'); i++)
        line = strchr(line, '\n') + 1;
    return line;
}

/* Reports a slip in the indentation or key of a line. False if it has none. */
static bool report_slip(const Parser *parser, size_t number) {
    const char *line = find_line(parser, number);
    BkPlace place = bk_at_line(parser->name, (uint32_t)number);
    if (line[strspn(line, " ")] == '\t')
        return !bk_error(parser->diag, place, "indent with spaces, not tabs");
    const char *rest = line + strspn(line, " -");
    size_t length = 0;
    while (bk_is_name_character(rest[length]))
        length++;
    bool has_colon = length && rest[length] == ':';
    gunichar next = g_utf8_get_char(rest + length + has_colon);
    if (bk_lookalike_advice(next))
        return !bk_error(parser->diag, place, "found U+%04X, %s", next, bk_lookalike_advice(next));
    if (length &&
        (has_colon ? g_unichar_isgraph(next) : rest[length + strspn(rest + length, " ")] == '='))
        return !bk_error(parser->diag, place, "wanted a colon and a space after the key '%.*s'",
                         (int)MIN(length, 40), rest);
    return false;
}

static bool advance(Parser *parser) {
    yaml_event_delete(&parser->event);
    if (yaml_parser_parse(&parser->yaml, &parser->event))
        return true;
    size_t line = parser->yaml.problem_mark.line + 1;
    for (size_t i = 0; parser->yaml.error == YAML_READER_ERROR && i < parser->yaml.problem_offset;)
        line += parser->text[i++] == '\n';
    const char *problem = parser->yaml.problem;
    bool is_escape = strstr(problem, "escape") || strstr(problem, "hexdecimal");
    /* A key that is not recognised as one is only noticed on the line after it. */
    if (!is_escape && (report_slip(parser, line) || report_slip(parser, MAX(line - 1, 1))))
        return false;
    return bk_error(
        parser->diag, bk_at_line(parser->name, (uint32_t)line), "%s; %s", problem,
        is_escape ? ESCAPE_ADVICE
                  : "check the indentation, and put quotes round text that holds : # [ ] { } , * "
                    "or &");
}

static BkYaml *parse_value(Parser *parser, uint32_t depth);

static void finish(Parser *parser, BkYaml *node, const GPtrArray *items) {
    node->count = items->len;
    node->items = bk_arena_alloc(parser->arena, items->len * sizeof *node->items);
    for (guint i = 0; i < items->len; i++)
        node->items[i] = items->pdata[i];
}

static void complain_if_empty(Parser *parser, const BkYaml *value) {
    if (value->type != BK_YAML_SCALAR || value->text)
        return;
    parser->failed = true;
    if (value->key && strchr(value->key, ':')) {
        bk_error(parser->diag, value->place, "wanted a space after the colon in '%s'", value->key);
        return;
    }
    bk_error(
        parser->diag, value->place,
        "'%s' has no value; note that # starts a comment and & an anchor, so write hex as 0x1F",
        value->key ? value->key : "-");
}

static bool parse_list(Parser *parser, BkYaml *list, uint32_t depth) {
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    while (advance(parser)) {
        if (parser->event.type == YAML_SEQUENCE_END_EVENT) {
            finish(parser, list, items);
            return true;
        }
        BkYaml *item = parse_value(parser, depth + 1);
        if (!item)
            break;
        complain_if_empty(parser, item);
        g_ptr_array_add(items, item);
    }
    return false;
}

static bool parse_map(Parser *parser, BkYaml *map, uint32_t depth) {
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    while (advance(parser)) {
        if (parser->event.type == YAML_MAPPING_END_EVENT) {
            finish(parser, map, items);
            return true;
        }
        const BkYaml *key = parse_value(parser, depth + 1);
        if (key && !key->text)
            return bk_error(parser->diag, key->place, "a key must be plain text; put it in quotes");
        BkYaml *value = key && advance(parser) ? parse_value(parser, depth + 1) : NULL;
        if (!value)
            break;
        value->key = key->text;
        value->place = key->place;
        complain_if_empty(parser, value);
        const BkYaml *earlier = g_hash_table_lookup(seen, key->text);
        if (earlier)
            parser->failed = !bk_error(parser->diag, key->place,
                                       "'%s' was already given on line %" PRIu32 "; keep one",
                                       key->text, earlier->place.line);
        g_hash_table_insert(seen, (char *)key->text, value);
        g_ptr_array_add(items, value);
    }
    return false;
}

static bool parse_alias(Parser *parser, BkYaml *node) {
    const char *name = (const char *)parser->event.data.alias.anchor;
    const Anchor *anchor = g_hash_table_lookup(parser->anchors, name);
    if (!anchor)
        return bk_error(parser->diag, here(parser),
                        "*%s names no finished anchor; put text that starts with * in quotes",
                        name);
    parser->values += anchor->weight;
    *node = *anchor->value;
    node->key = NULL;
    return true;
}

/* A drive or a file's name, in which a backslash has become a control character. */
static bool is_mangled_path(const char *text) {
    return strpbrk(text, "\a\b\t\n\v\f\r\x1B") &&
           g_regex_match_simple(
               "^([A-Za-z]:[\\a-\\r\\e]\\w|[^ ]{1,260}[\\a-\\r\\e][^ ]{0,260}\\.\\w{2,4}$)", text,
               0, 0);
}

/* Leaves `text` NULL for a value that is absent. */
static bool parse_scalar(Parser *parser, BkYaml *node) {
    const char *text = (const char *)parser->event.data.scalar.value;
    size_t length = parser->event.data.scalar.length;
    if (strlen(text) != length)
        return bk_error(parser->diag, here(parser), "text may not hold a zero byte");
    if (parser->event.data.scalar.style == YAML_DOUBLE_QUOTED_SCALAR_STYLE && is_mangled_path(text))
        return bk_error(parser->diag, here(parser), "this looks like a path, and " ESCAPE_ADVICE);
    bool plain = parser->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    if (!plain || (length && strcmp(text, "~") != 0 && strcmp(text, "null") != 0))
        node->text = bk_arena_text(parser->arena, text, length);
    return true;
}

static bool parse_content(Parser *parser, BkYaml *node, uint32_t depth) {
    /* Scalars, lists and maps all start with the same two members. */
    const char *label = (const char *)parser->event.data.scalar.anchor;
    if (parser->event.data.scalar.tag)
        return bk_error(parser->diag, here(parser),
                        "tags are not supported; put text that starts with ! in quotes");
    char *name = bk_arena_copy(parser->arena, label);
    size_t before = parser->values;
    bool ok;
    if (parser->event.type == YAML_SCALAR_EVENT) {
        ok = parse_scalar(parser, node);
    } else {
        node->type = parser->event.type == YAML_MAPPING_START_EVENT ? BK_YAML_MAP : BK_YAML_LIST;
        ok = (node->type == BK_YAML_MAP ? parse_map : parse_list)(parser, node, depth);
    }
    if (ok && name) {
        Anchor *anchor = bk_arena_alloc(parser->arena, sizeof *anchor);
        *anchor = (Anchor){node, parser->values - before};
        g_hash_table_insert(parser->anchors, name, anchor);
    }
    return ok;
}

static BkYaml *parse_value(Parser *parser, uint32_t depth) {
    if (depth > MAX_DEPTH || ++parser->values > MAX_VALUES) {
        bk_error(parser->diag, here(parser), "YAML may nest %d deep and hold %d values at most",
                 MAX_DEPTH, MAX_VALUES);
        return NULL;
    }
    BkYaml *node = bk_arena_alloc(parser->arena, sizeof *node);
    node->place = here(parser);
    bool ok = parser->event.type == YAML_ALIAS_EVENT ? parse_alias(parser, node)
                                                     : parse_content(parser, node, depth);
    return ok ? node : NULL;
}

static BkYaml *parse_document(Parser *parser) {
    BkYaml *root = bk_arena_alloc(parser->arena, sizeof *root);
    root->place = bk_at_line(parser->name, 1);
    for (uint32_t documents = 0; parser->event.type != YAML_STREAM_END_EVENT;) {
        if (!advance(parser))
            return NULL;
        if (parser->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        if (documents++) {
            bk_error(parser->diag, here(parser), "wanted one document; remove this ---");
            return NULL;
        }
        if (!advance(parser) || !(root = parse_value(parser, 0)))
            return NULL;
    }
    if (root->type == BK_YAML_SCALAR && !root->text)
        root->type = BK_YAML_MAP;
    return root;
}

const BkYaml *bk_yaml_parse(BkArena *arena, const char *text, const char *name, BkDiag *diag) {
    g_autoptr(GHashTable) anchors = g_hash_table_new(g_str_hash, g_str_equal);
    Parser parser = {.arena = arena, .text = text, .anchors = anchors, .diag = diag};
    parser.name = bk_arena_copy(arena, name);
    yaml_parser_initialize(&parser.yaml);
    yaml_parser_set_input_string(&parser.yaml, (const unsigned char *)text, strlen(text));
    const BkYaml *root = parse_document(&parser);
    yaml_event_delete(&parser.event);
    yaml_parser_delete(&parser.yaml);
    return parser.failed ? NULL : root;
}
