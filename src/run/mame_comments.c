/* MAME's comment files. */
#include "base/number.h"
#include "files/text.h"
#include "kinds/code/names.h"
#include "run/mame.h"

#include <zlib.h>

/* Comments typed in MAME are red. Ours are green, which also tells them apart when they return. */
#define OUR_COLOUR "32768"

static uint32_t crc_of(BkSpan bytes) {
    return (uint32_t)crc32_z(0, bytes.data, bytes.size);
}

static void append_words(GString *text, const char *before, const char *words, const char *after) {
    if (words)
        g_string_append_printf(text, "%s%s%s%s", text->len ? " " : "", before, words, after);
}

/* Its name, the name of its operand, and its comments. */
static void describe_line(const BkNode *node, BkPlacedInstruction line, GString *text) {
    static const BkAnnotation none = {};
    const BkAnnotation *own = bk_code_annotation_at(node, (uint32_t)line.original);
    int64_t operand = -1;
    bk_code_instruction_at(node, (uint32_t)line.original, text, &operand);
    const BkAnnotation *target =
        operand < 0 ? NULL : bk_code_annotation_at(node, (uint32_t)operand);
    own = own ? own : &none;
    append_words(g_string_truncate(text, 0), "", own->name, ":");
    append_words(text, "[", target ? target->name : NULL, "]");
    append_words(text, "", own->above, "");
    append_words(text, "", own->comment, "");
    for (char *c = text->str; *c; c++)
        *c = (char)(g_ascii_iscntrl(*c) ? ' ' : *c);
}

static void append_markup(GString *out, const char *before, const char *text, const char *after) {
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    g_string_append_printf(out, "%s%s%s\n", before, escaped, after);
}

static void format_program(const BkNode *node, GString *out, size_t *count) {
    g_autoptr(GArray) lines = bk_code_placed_instructions(node);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < lines->len; i++) {
        BkPlacedInstruction line = g_array_index(lines, BkPlacedInstruction, i);
        if (line.original < 0)
            continue;
        describe_line(node, line, text);
        if (!text->len)
            continue;
        g_string_append_printf(out,
                               "            <comment address=\"%" PRIu32 "\" color=\"" OUR_COLOUR
                               "\" crc=\"%08" PRIX32 "\"",
                               line.address, crc_of(line.bytes));
        append_markup(out, ">", text->str, "</comment>");
        ++*count;
    }
}

GString *bk_mame_format_comments(const GPtrArray *programs, const char *set, size_t *count) {
    GString *out = g_string_new("<?xml version=\"1.0\"?>\n<mamecommentfile version=\"1\">\n");
    append_markup(out, "    <system name=\"", set, "\">");
    for (guint i = 0; i < programs->len; i++) {
        const char *cpu = bk_mame_cpu_of(programs->pdata[i]);
        if (i == 0 || strcmp(cpu, bk_mame_cpu_of(programs->pdata[i - 1])) != 0)
            append_markup(out, "        <cpu tag=\":", cpu, "\">");
        format_program(programs->pdata[i], out, count);
        if (i + 1 == programs->len || strcmp(cpu, bk_mame_cpu_of(programs->pdata[i + 1])) != 0)
            g_string_append(out, "        </cpu>\n");
    }
    return g_string_append(out, "    </system>\n</mamecommentfile>\n");
}

typedef struct Home {
    const BkNode *node;
    uint32_t original;
} Home;

typedef struct Reader {
    const char *path;
    BkArena *arena;
    GHashTable *homes;     /* "CPU ADDRESS CRC" -> Home */
    const char *cpu, *key; /* `key` is set inside a comment that is not ours */
    GString *text;
    bool is_mames;
    GArray
        *comments; /* BkNote: those that the project lacks. With no node, it has no place here. */
} Reader;

static char *key_of(BkArena *arena, const char *cpu, int64_t address, uint32_t crc) {
    return bk_arena_printf(arena, "%s %" PRId64 " %08" PRIX32, cpu, address, crc);
}

static void add_home(Reader *reader, const BkNode *node, uint32_t address, BkSpan bytes,
                     uint32_t original) {
    Home *home = bk_arena_alloc(reader->arena, sizeof *home);
    *home = (Home){node, original};
    g_hash_table_insert(reader->homes,
                        key_of(reader->arena, bk_mame_cpu_of(node), address, crc_of(bytes)), home);
}

/* A comment may be on the original, also where that is taken for data, or on the build. */
static void add_homes(Reader *reader, const BkNode *node) {
    BkSpan host = bk_data_span(bk_node_host(node)->data);
    for (int64_t offset = node->at.first, operand; offset <= node->at.last; offset++) {
        uint32_t address = (uint32_t)(offset + node->load);
        uint32_t size =
            bk_code_instruction_at(node, address, g_string_truncate(reader->text, 0), &operand);
        if (size)
            add_home(reader, node, address, bk_span_cut(host, (size_t)offset, size), address);
    }
    g_autoptr(GArray) lines = bk_code_placed_instructions(node);
    for (guint i = 0; i < lines->len; i++) {
        BkPlacedInstruction line = g_array_index(lines, BkPlacedInstruction, i);
        if (line.original >= 0)
            add_home(reader, node, line.address, line.bytes, (uint32_t)line.original);
    }
}

static const char *attribute(const char **names, const char **values, const char *name) {
    for (; *names; names++, values++)
        if (strcmp(*names, name) == 0)
            return *values;
    return "";
}

static void start_element([[maybe_unused]] GMarkupParseContext *context, const char *element,
                          const char **names, const char **values, void *user,
                          [[maybe_unused]] GError **error) {
    Reader *reader = user;
    const char *tag = attribute(names, values, "tag");
    reader->is_mames |= strcmp(element, "mamecommentfile") == 0;
    if (strcmp(element, "cpu") == 0)
        reader->cpu = bk_arena_copy(reader->arena, tag + (*tag == ':'));
    if (strcmp(element, "comment") == 0 &&
        strcmp(attribute(names, values, "color"), OUR_COLOUR) != 0)
        reader->key = key_of(reader->arena, reader->cpu,
                             g_ascii_strtoll(attribute(names, values, "address"), NULL, 10),
                             (uint32_t)g_ascii_strtoull(attribute(names, values, "crc"), NULL, 16));
    g_string_truncate(reader->text, 0);
}

static void add_text([[maybe_unused]] GMarkupParseContext *context, const char *text, gsize length,
                     void *user, [[maybe_unused]] GError **error) {
    g_string_append_len(((Reader *)user)->text, text, (gssize)length);
}

static bool says(const char *lines, const char *words) {
    g_auto(GStrv) each = g_strsplit(lines ? lines : "", "\n", -1);
    return g_strv_contains((const char *const *)each, words);
}

/* Where the project has a comment of its own, MAME's goes above it. */
static void end_element(GMarkupParseContext *context, [[maybe_unused]] const char *element,
                        void *user, [[maybe_unused]] GError **error) {
    Reader *reader = user;
    const char *key = g_steal_pointer(&reader->key);
    char *words = g_strstrip(g_strdelimit(
        bk_arena_text(reader->arena, reader->text->str, key ? reader->text->len : 0), "\r\n", ' '));
    if (!*words)
        return;
    int line = 0;
    g_markup_parse_context_get_position(context, &line, NULL);
    const Home *home = g_hash_table_lookup(reader->homes, key);
    const BkAnnotation *known = home ? bk_code_annotation_at(home->node, home->original) : NULL;
    BkNote note = {home ? home->node->path : NULL, bk_range_sized(home ? home->original : 0, 1),
                   known && known->comment ? "above" : "comment", words,
                   bk_at_line(reader->path, (uint32_t)line)};
    if (!known || !(says(known->comment, words) || says(known->above, words)))
        g_array_append_val(reader->comments, note);
}

/* Owned: the comments that the project lacks. Their text lives in `arena`. */
static GArray *read_new_comments(const GPtrArray *programs, const char *path, BkArena *arena,
                                 BkDiag *diag) {
    static const GMarkupParser parser = {start_element, end_element, add_text};
    g_autofree char *xml = bk_text_read(path, NULL, diag);
    if (!xml)
        return NULL;
    g_autoptr(GHashTable) homes = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GArray) comments = g_array_new(FALSE, FALSE, sizeof(BkNote));
    Reader reader = {path, arena, homes, "", NULL, text, false, comments};
    for (guint i = 0; i < programs->len; i++)
        add_homes(&reader, programs->pdata[i]);
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, &reader, NULL);
    g_autoptr(GError) error = NULL;
    if (g_markup_parse_context_parse(context, xml, -1, &error) &&
        g_markup_parse_context_end_parse(context, &error) && reader.is_mames)
        return g_steal_pointer(&comments);
    bk_error(diag, bk_at(path), "wanted a comment file from MAME's comsave; %s",
             error ? error->message : "this has no <mamecommentfile>");
    return NULL;
}

bool bk_mame_read_comments(BkProject *project, const GPtrArray *programs, const char *path,
                           BkMameSummary *summary, BkDiag *diag) {
    g_autoptr(BkArena) arena = bk_arena_new();
    g_autoptr(GArray) comments = read_new_comments(programs, path, arena, diag);
    for (guint i = 0; comments && i < comments->len; i++) {
        const BkNote *note = &g_array_index(comments, BkNote, i);
        if (note->node)
            bk_notes_add(project->notes, note->node, note->range, note->fact, note->text);
        else
            bk_warn(diag, note->place, "the game has no such instruction, so '%s' is left out",
                    note->text);
        summary->comments += note->node != NULL;
    }
    return comments != NULL;
}

bool bk_mame_check_imported(const GPtrArray *programs, const char *path, BkDiag *diag) {
    if (!bk_path_exists(path))
        return true;
    g_autoptr(BkArena) arena = bk_arena_new();
    g_autoptr(GArray) comments = read_new_comments(programs, path, arena, diag);
    return comments &&
           (!comments->len ||
            bk_error(diag, g_array_index(comments, BkNote, 0).place,
                     "this file has %u comment%s that the project lacks; take them in with "
                     "'bunkai mame import', or move it away",
                     comments->len, bk_plural(comments->len)));
}
