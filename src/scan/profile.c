/* The findings as a starter profile. Parts are chosen so that they never overlap and always decode;
 * every finding also stands there as a comment. */
#include "base/number.h"
#include "files/disk.h"
#include "project/match.h"
#include "project/results.h"
#include "scan/survey.h"

enum { MOST_PARTS = 2000, MOST_REMARKS = 40, LONGEST_STRING = 0x4000, WIDEST_GAP = 32 };

typedef struct Pointers {
    const BkSurvey *holder;
    const BkClue *clue;
} Pointers;

typedef struct Writer {
    GHashTable *surveys;  /* BkNode -> BkSurvey */
    GHashTable *tables;   /* file name -> GString */
    const char *stem;     /* of the tables' names */
    GHashTable *pointers; /* a survey's path -> GArray of the Pointers that lead into it */
} Writer;

/* The parts of one file. */
typedef struct Cutter {
    Writer *writer;
    BkSurvey *survey;
    const char *margin;
    GString *out;
    BkRanges *claimed;
    size_t count;
} Cutter;

static bool begin_part(Cutter *cutter, const char *kind, BkRange range) {
    if (cutter->count >= MOST_PARTS || bk_ranges_find(cutter->claimed, range))
        return false;
    bk_ranges_add(cutter->claimed, range);
    cutter->count++;
    g_string_append_printf(cutter->out,
                           "%s  %s_%04" PRIX64 ": {kind: %s, at: 0x%04" PRIX64 "..0x%04" PRIX64,
                           cutter->margin, kind, range.first, kind, range.first, range.last);
    return true;
}

static void add_to_table(GString *table, uint32_t code, uint32_t digits, const char *text) {
    g_autofree char *line = g_strdup_printf("%0*" PRIX32 "=%s\n", (int)digits, code, text);
    if (!strstr(table->str, line))
        g_string_append(table, line);
}

static void fill_table(GString *table, BkSurvey *survey, BkSeenString string) {
    bool is_new = !table->len, is_wide = string.form == BK_FORM_WORDS;
    for (char c = ' '; is_new && is_wide && c <= '~'; c++)
        add_to_table(table, (uint32_t)c << 8, 4, (char[]){c, 0});
    for (uint8_t i = 0; is_new && !is_wide && i < BK_LETTERS; i++)
        add_to_table(table, (uint8_t)(string.alphabet.first_letter + i), 2,
                     (char[]){(char)('A' + i), 0});
    if (is_new && !is_wide && string.alphabet.space >= 0)
        add_to_table(table, (uint32_t)string.alphabet.space, 2, " ");
    if (is_new && is_wide)
        g_string_append(table, "*0A00\n");
    for (int64_t at = string.first; is_wide && at < string.first + string.size; at += 2) {
        g_autoptr(GString) text = g_string_new(NULL);
        bk_survey_decode(survey, (BkSeenString){at, 2, .form = BK_FORM_WORDS}, text);
        if ((uint8_t)*text->str >= 0x80)
            add_to_table(table, (uint32_t)bk_load(survey->bytes.data + at, 2, BK_BIG), 4,
                         text->str);
    }
}

/* Owned: the name of the table that has the string's characters; NULL if it needs none. */
static char *table_for(const Cutter *cutter, BkSeenString string) {
    if (string.form < BK_FORM_WORDS)
        return NULL;
    const Writer *writer = cutter->writer;
    char *name = string.form == BK_FORM_WORDS
                     ? g_strdup_printf("%s-words.tbl", writer->stem)
                     : g_strdup_printf("%s-%02X.tbl", writer->stem, string.alphabet.first_letter);
    if (!g_hash_table_contains(writer->tables, name))
        g_hash_table_insert(writer->tables, g_strdup(name), g_string_new(NULL));
    fill_table(g_hash_table_lookup(writer->tables, name), cutter->survey, string);
    return name;
}

static void write_charset(const Cutter *cutter, BkSeenString string) {
    g_autofree char *table = table_for(cutter, string);
    if (table)
        bk_yaml_quote(g_string_append(cutter->out, ", table: "), table);
    else if (string.form == BK_FORM_CP932)
        g_string_append(cutter->out, ", encoding: cp932");
}

static const BkSeenString *string_at(const BkSurvey *survey, guint index) {
    return &g_array_index(survey->strings, BkSeenString, index);
}

/* No character of these forms ends with such a byte, so it ends a string wherever it stands. */
static bool can_end(BkSeenString string, int32_t code) {
    if (string.form == BK_FORM_CUSTOM)
        return code != string.alphabet.space &&
               (uint8_t)(code - string.alphabet.first_letter) >= BK_LETTERS;
    return string.form != BK_FORM_WORDS &&
           (code < 0x40 || code > 0xFC || string.form == BK_FORM_ASCII);
}

static void cut_pointed_text(Cutter *cutter, const BkSurvey *holder, const BkClue *table) {
    BkSpan bytes = cutter->survey->bytes;
    const BkClue *text = bk_survey_clue_at(cutter->survey, BK_FOUND_TEXT,
                                           (table->targets.first + table->targets.last) / 2);
    if (table->end < 0 || !text)
        return;
    BkSeenString like = {.form = text->form, .alphabet = text->alphabet};
    size_t last = (size_t)table->targets.last, longest = 0;
    const uint8_t *end =
        memchr(bytes.data + last, table->end, MIN(bytes.size - last, LONGEST_STRING));
    for (const uint8_t *at = bytes.data + table->targets.first, *from = at; end && at <= end;
         at++) {
        longest = MAX(longest, (size_t)(at - from));
        from = *at == table->end ? at : from;
    }
    BkRange range = {table->targets.first, end ? end - bytes.data : -1};
    /* The text claims its table too, or takes the whole of another file that holds it. */
    BkRange own = holder == cutter->survey ? table->finding.range : (BkRange){-2, -2};
    bool is_apart = (own.last < range.first || own.first > range.last) &&
                    !bk_ranges_find(cutter->claimed, own) &&
                    (holder == cutter->survey || holder->clues->len == 1);
    if (!end || longest > LONGEST_STRING || !is_apart || !can_end(like, table->end) ||
        !begin_part(cutter, "text", range))
        return;
    if (holder == cutter->survey)
        bk_ranges_add(cutter->claimed, own);
    write_charset(cutter, like);
    g_string_append_printf(cutter->out,
                           ", end: \"%02" PRIX32 "\",\n%s    pointers: {at: 0x%04" PRIX64
                           ", count: %" PRIu64 ", format: {%s}",
                           table->end, cutter->margin, table->finding.range.first,
                           table->finding.count, table->finding.detail);
    if (holder != cutter->survey)
        bk_yaml_quote(g_string_append(cutter->out, ", file: "), holder->node->name);
    g_string_append(cutter->out, "}}\n");
}

/* Strings that follow each other with one terminator are one part. Returns the next string. */
static guint cut_strings(Cutter *cutter, guint first) {
    const BkSurvey *survey = cutter->survey;
    BkSeenString string = *string_at(survey, first);
    BkRange range = bk_seen_range(string);
    int32_t code =
        range.last + 1 < (int64_t)survey->bytes.size ? survey->bytes.data[range.last + 1] : -1;
    guint end = first + 1;
    for (; code >= 0 && can_end(string, code) && end < survey->strings->len; end++) {
        BkSeenString next = *string_at(survey, end);
        size_t after = (size_t)next.first + next.size;
        if (next.form != string.form || next.first <= range.last + 1 ||
            next.first - range.last > WIDEST_GAP || next.size > LONGEST_STRING ||
            after >= survey->bytes.size || survey->bytes.data[after] != code ||
            survey->bytes.data[next.first - 1] != code ||
            bk_ranges_find(cutter->claimed, bk_seen_range(next)))
            break;
        range.last = (int64_t)after - 1;
    }
    bool is_ended = end > first + 1 || (code == 0 && can_end(string, code));
    if (string.size > LONGEST_STRING ||
        !begin_part(cutter, "text", (BkRange){range.first, range.last + is_ended}))
        return first + 1;
    write_charset(cutter, string);
    if (is_ended)
        g_string_append_printf(cutter->out, ", end: \"%02" PRIX32 "\"}\n", code);
    else
        g_string_append_printf(cutter->out, ", length: %" PRIu32 "}\n", string.size);
    return end;
}

/* Code takes whatever is left, and its own strings stay in its listing. */
static void cut_parts(Cutter *cutter, const BkClue *code) {
    const BkSurvey *survey = cutter->survey;
    const GArray *tables = g_hash_table_lookup(cutter->writer->pointers, survey->path);
    for (guint i = 0; tables && i < tables->len; i++)
        cut_pointed_text(cutter, g_array_index(tables, Pointers, i).holder,
                         g_array_index(tables, Pointers, i).clue);
    for (guint i = 0; i < survey->clues->len; i++) {
        const BkFinding *found = &bk_survey_clue(survey, i)->finding;
        if (found->kind == BK_FOUND_POINTERS || (code && found->kind == BK_FOUND_CODE))
            bk_ranges_add(cutter->claimed, found->range);
    }
    for (guint i = 0; i < survey->strings->len;)
        i = cut_strings(cutter, i);
    for (guint i = 0; i < survey->clues->len; i++) {
        enum { LARGEST_TILE = 64, LARGEST_SHEET = 1 << 20 };
        const BkFinding *found = &bk_survey_clue(survey, i)->finding;
        int64_t size =
            MIN(bk_range_size(found->range), LARGEST_SHEET) / LARGEST_TILE * LARGEST_TILE;
        if (found->kind == BK_FOUND_GRAPHICS && size &&
            begin_part(cutter, "tiles", bk_range_sized(found->range.first, size)))
            g_string_append_printf(cutter->out, ", layout: %s}\n", found->detail);
    }
    if (code)
        g_string_append_printf(cutter->out, "%s  main: {kind: code, cpu: %s}\n", cutter->margin,
                               code->finding.detail);
}

static void write_remarks(const BkSurvey *survey, const char *margin, GString *out) {
    for (guint i = 0; i < MIN(survey->clues->len, MOST_REMARKS); i++) {
        const BkFinding *found = &bk_survey_clue(survey, i)->finding;
        g_string_append_printf(out, "%s# 0x%04" PRIX64 "..0x%04" PRIX64 " %s (%s): %s", margin,
                               found->range.first, found->range.last, bk_finding_name(found->kind),
                               found->detail, found->evidence);
        if (found->target && found->target != survey->path)
            bk_yaml_quote(g_string_append(out, " of "), found->target);
        g_string_append_c(out, '\n');
    }
}

static void write_raw(Writer *writer, BkSurvey *survey, const char *margin, GString *out) {
    const BkClue *code = NULL;
    for (guint i = 0; i < survey->clues->len; i++) {
        const BkClue *clue = bk_survey_clue(survey, i);
        code = clue->load >= 0 ? clue : code;
        if (clue->finding.kind == BK_FOUND_FORMAT && clue->finding.range.first == 0)
            return;
    }
    g_autoptr(GString) parts = g_string_new(NULL);
    g_autoptr(BkRanges) claimed = bk_ranges_new();
    cut_parts(&(Cutter){writer, survey, margin, parts, claimed}, code);
    if (code)
        g_string_append_printf(out, "%sload: 0x%04" PRIX64 "\n", margin, code->load);
    if (parts->len)
        g_string_append_printf(out, "%sparts:\n%s", margin, parts->str);
}

static void write_children(Writer *writer, const BkNode *parent, const char *margin, size_t prefix,
                           GString *out) {
    g_autofree char *inner = g_strconcat(margin, "  ", NULL),
                    *deeper = g_strconcat(inner, "  ", NULL);
    for (guint i = 0; i < parent->children->len; i++) {
        const BkNode *node = bk_node_child(parent, i);
        BkSurvey *survey = g_hash_table_lookup(writer->surveys, node);
        const char *name = node->file ? node->file->name + prefix : node->given_name;
        if (!survey || node->opening != BK_STEP_DONE || strpbrk(name, "*?"))
            continue;
        g_autoptr(GString) body = g_string_new(NULL);
        if (node->kind == &bk_kind_raw)
            write_raw(writer, survey, inner, body);
        else if (node->kind->flags & BK_KIND_CONTAINER)
            write_children(writer, node, deeper, 0, body);
        if (!body->len && !survey->clues->len)
            continue;
        bk_yaml_quote(g_string_append(out, margin), name);
        g_string_append(out, ":\n");
        write_remarks(survey, inner, out);
        g_string_append_printf(out, "%skind: %s\n", inner,
                               node->kind == &bk_kind_raw && body->len ? bk_kind_parts.name
                                                                       : node->kind->name);
        if (node->kind != &bk_kind_raw && body->len)
            g_string_append_printf(out, "%smembers:\n", inner);
        g_string_append(out, body->str);
    }
}

static GHashTable *index_pointers(const GPtrArray *surveys) {
    GHashTable *index = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    for (guint i = 0; i < surveys->len; i++) {
        const BkSurvey *holder = surveys->pdata[i];
        for (guint k = 0; k < holder->clues->len; k++) {
            Pointers table = {holder, bk_survey_clue(holder, k)};
            char *target = (char *)table.clue->finding.target;
            if (!target)
                continue;
            GArray *tables = g_hash_table_lookup(index, target);
            if (!tables)
                g_hash_table_insert(index, target,
                                    tables = g_array_new(FALSE, FALSE, sizeof table));
            g_array_append_val(tables, table);
        }
    }
    return index;
}

static void free_string(void *string) {
    g_string_free(string, TRUE);
}

static bool put_text(BkResults *results, const char *name, const GString *text, BkDiag *diag) {
    g_autoptr(BkData) data = bk_data_copy(bk_span_of_text(text->str));
    return bk_results_put(results, name, data, diag);
}

bool bk_write_scanned_profile(const BkDirect *direct, const GPtrArray *surveys,
                              const BkScanOptions *options, BkDiag *diag) {
    g_autofree char *folder = g_path_get_dirname(options->profile_out);
    g_autofree char *name = g_path_get_basename(options->profile_out);
    g_autofree char *stem = g_strndup(name, strcspn(name, "."));
    g_autoptr(GHashTable) by_node = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) tables =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_string);
    g_autoptr(GString) files = g_string_new(NULL);
    for (guint i = 0; i < surveys->len; i++)
        g_hash_table_insert(by_node, (BkNode *)((BkSurvey *)surveys->pdata[i])->node,
                            surveys->pdata[i]);
    g_autoptr(GHashTable) pointers = index_pointers(surveys);
    write_children(&(Writer){by_node, tables, stem, pointers}, direct->tree->root, "  ",
                   bk_match_shared_prefix(direct->game), files);
    g_string_prepend(
        g_string_prepend(files, files->len ? "files:\n" : ""),
        "# Guesses by `bunkai scan`. Correct them; `bunkai profiles --keys` lists all keys.\n"
        "checked: false\n");
    g_autoptr(BkResults) results = bk_results_new(folder, options->force, direct->game, diag);
    bool ok = results && put_text(results, name, files, diag);
    GHashTableIter each;
    g_hash_table_iter_init(&each, tables);
    for (void *table, *text; ok && g_hash_table_iter_next(&each, &table, &text);)
        ok = put_text(results, table, text, diag);
    return ok && bk_results_commit(results, diag);
}
