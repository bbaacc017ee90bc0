/* `scan --find`: one text in every form, with case and full-width letters folded. */
#include "project/catalogue.h"
#include "scan/survey.h"

enum { MOST_MATCHES = 1000, BEFORE = 16, FEWEST_LETTERS = 5, VARIANTS = 4 };

typedef enum Form { CP932, WORDS, UTF8, UTF16, RELATIVE, RELATIVE_WORDS, FORMS } Form;

static const char *const form_names[FORMS] = {"cp932",        "cp932, one character a word",
                                              "utf-8",        "utf-16",
                                              "custom table", "custom table, one character a word"};

/* The ways in which one character may be stored. */
typedef struct Spellings {
    uint8_t bytes[VARIANTS][4], sizes[VARIANTS];
    uint32_t count;
} Spellings;

struct BkQuery {
    char *folded;
    size_t length;
    Spellings *spellings[RELATIVE];
    bool starts[UINT16_MAX + 1]; /* whether a match may start with these two bytes */
    int32_t *ranks;              /* each character's place in its alphabet, or -1 */
    size_t anchor, second;       /* the first two that have one */
    bool is_relative, is_latin;
};

static char *fold(const char *text) {
    g_autofree char *narrow = g_utf8_normalize(text, -1, G_NORMALIZE_NFKC);
    return narrow ? g_utf8_casefold(narrow, -1) : NULL;
}

static void add_spelling(Spellings *spellings, gunichar c, Form form) {
    static const char *const encodings[] = {"CP932", "CP932", "UTF-8", "UTF-16LE"};
    char text[8] = {};
    gsize size = 0;
    g_autofree char *bytes =
        g_convert(text, g_unichar_to_utf8(c, text), encodings[form], "UTF-8", NULL, &size, NULL);
    if (!bytes)
        return;
    memcpy(spellings->bytes[spellings->count], bytes, size);
    spellings->sizes[spellings->count++] = (uint8_t)(form == WORDS ? 2 : size);
}

static void spell(Spellings *spellings, gunichar c, Form form) {
    enum { FULL_WIDTH = 0xFF01 - '!', WIDE_SPACE = 0x3000 };
    gunichar cases[] = {c, g_unichar_toupper(c)};
    for (size_t i = 0; i < (cases[1] != c ? 2U : 1U); i++) {
        add_spelling(spellings, cases[i], form);
        if (cases[i] >= ' ' && cases[i] <= '~')
            add_spelling(spellings, c == ' ' ? WIDE_SPACE : cases[i] + FULL_WIDTH, form);
    }
    if (c == ' ')
        add_spelling(spellings, '\n', form);
}

static void note_starts(BkQuery *query, const Spellings *first) {
    for (uint32_t i = 0; i < first->count; i++)
        for (uint32_t next = 0; next <= UINT8_MAX; next++) {
            bool fits = first->sizes[i] > 1 ? next == first->bytes[i][1] : query->length == 1;
            for (uint32_t k = 0; first->sizes[i] == 1 && query->length > 1 && k < first[1].count;
                 k++)
                fits |= next == first[1].bytes[k][0];
            query->starts[first->bytes[i][0] | next << 8] |= fits;
        }
}

/* Tables keep letters, and plain kana, in their usual order. A capital among small letters, like
 * any other character, may have any code. */
static void rank(BkQuery *query, const gunichar *typed) {
    static const char *const alphabets[] = {
        "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
        "あいうえおかきくけこさしすせそたちつてとなにぬねのはひふへほまみむめもやゆよらりるれろわ",
        "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワ"};
    query->ranks = g_new(int32_t, query->length);
    for (size_t a = 0; a < G_N_ELEMENTS(alphabets) && !query->is_relative; a++) {
        size_t count = 0;
        for (size_t i = 0; i < query->length; i++) {
            const char *found = g_utf8_strchr(alphabets[a], -1, typed[i]);
            query->ranks[i] = found ? (int32_t)g_utf8_pointer_to_offset(alphabets[a], found) : -1;
            query->anchor = found && count == 0 ? i : query->anchor;
            query->second = found && count == 1 ? i : query->second;
            count += found != NULL;
        }
        query->is_relative = count >= FEWEST_LETTERS;
        query->is_latin = a < 2;
    }
}

BkQuery *bk_query_new(const char *text, BkDiag *diag) {
    g_autofree char *narrow = g_utf8_normalize(text, -1, G_NORMALIZE_NFKC);
    if (!narrow || !*narrow) {
        bk_error(diag, bk_at(NULL), "wanted some text to find, in UTF-8");
        return NULL;
    }
    glong length;
    g_autofree gunichar *typed = g_utf8_to_ucs4_fast(narrow, -1, &length);
    BkQuery *query = g_new0(BkQuery, 1);
    query->folded = fold(text);
    query->length = (size_t)length;
    for (Form form = 0; form < RELATIVE; form++) {
        query->spellings[form] = g_new0(Spellings, query->length);
        for (size_t i = 0; i < query->length; i++)
            spell(&query->spellings[form][i], g_unichar_tolower(typed[i]), form);
        note_starts(query, query->spellings[form]);
    }
    rank(query, typed);
    return query;
}

void bk_query_free(BkQuery *query) {
    if (!query)
        return;
    for (Form form = 0; form < RELATIVE; form++)
        g_free(query->spellings[form]);
    g_free(query->folded);
    g_free(query->ranks);
    g_free(query);
}

/* The size of the match at `at`, or 0. */
static size_t match_literally(const BkQuery *query, BkSpan bytes, size_t at, Form form) {
    size_t end = at;
    for (const Spellings *c = query->spellings[form]; c < query->spellings[form] + query->length;
         c++) {
        BkSpan rest = {bytes.data + end, bytes.size - end};
        uint32_t i = 0;
        while (i < c->count && !bk_span_starts(rest, (BkSpan){c->bytes[i], c->sizes[i]}))
            i++;
        if (i == c->count)
            return 0;
        end += c->sizes[i];
    }
    return end - at;
}

static uint8_t first_letter(const BkQuery *query, const uint8_t *bytes, size_t step) {
    return (uint8_t)(bytes[query->anchor * step] - query->ranks[query->anchor]);
}

static bool match_relatively(const BkQuery *query, const uint8_t *bytes, size_t step) {
    uint8_t base = first_letter(query, bytes, step);
    for (size_t i = query->second; i < query->length; i++)
        if (query->ranks[i] >= 0 && bytes[i * step] != (uint8_t)(base + query->ranks[i]))
            return false;
    return !query->is_latin || (base != 'A' && base != 'a' && base != 0x60 && base != 0x81);
}

void bk_query_look(const BkQuery *query, const BkSurvey *survey, BkRange window, GArray *out) {
    BkSpan bytes = survey->bytes;
    for (size_t at = (size_t)window.first; at <= (size_t)window.last && out->len < MOST_MATCHES;
         at++) {
        if (G_LIKELY(at + 1 < bytes.size && !query->starts[bk_load(bytes.data + at, 2, BK_LITTLE)]))
            continue;
        Form form = 0;
        while (form < RELATIVE && !match_literally(query, bytes, at, form))
            form++;
        if (form < RELATIVE)
            g_array_append_val(out, ((BkSighting){(int64_t)at, form}));
    }
    for (size_t step = 1; query->is_relative && step <= 2; step++)
        for (size_t at = (size_t)window.first;
             at <= (size_t)window.last && at + query->length * step <= bytes.size; at++)
            if (match_relatively(query, bytes.data + at, step) && out->len < MOST_MATCHES)
                g_array_append_val(out, ((BkSighting){(int64_t)at, RELATIVE + (uint32_t)step - 1}));
}

static void add_literal(const BkQuery *query, BkSurvey *survey, size_t at, Form form) {
    size_t size = match_literally(query, survey->bytes, at, form);
    BkSpan rest = {survey->bytes.data + at, MIN(survey->bytes.size - at, size + 64)};
    BkSeenString string =
        form == WORDS ? bk_read_string(rest, BK_FORM_WORDS) : bk_read_narrow_string(rest);
    if (string.size < size)
        string = (BkSeenString){.size = (uint32_t)size,
                                .form = form == WORDS ? BK_FORM_WORDS : BK_FORM_CP932};
    string.first = (int64_t)at;
    const char *name = form == CP932 && string.form == BK_FORM_ASCII ? "ascii" : form_names[form];
    BkClue *clue = bk_survey_add(survey, BK_FOUND_MATCH,
                                 bk_range_sized(string.first, (int64_t)size), name, "");
    clue->finding.sample = form <= WORDS ? bk_survey_sample(survey, string) : NULL;
}

static void add_relative(const BkQuery *query, BkSurvey *survey, size_t at, Form form) {
    size_t step = form - RELATIVE + 1;
    uint8_t base = first_letter(query, survey->bytes.data + at, step);
    BkClue *clue = bk_survey_add(survey, BK_FOUND_MATCH,
                                 bk_range_sized((int64_t)at, (int64_t)(query->length * step)),
                                 form_names[form],
                                 bk_arena_printf(survey->arena, "if %s is 0x%02X",
                                                 query->is_latin ? "A or a" : "あ or ア", base));
    if (query->is_latin && step == 1)
        clue->finding.sample = bk_survey_sample(
            survey, (BkSeenString){(int64_t)at,
                                   (uint32_t)MIN(survey->bytes.size - at, query->length + BEFORE),
                                   0,
                                   BK_FORM_CUSTOM,
                                   {base, -1}});
}

/* A profile may know of a cipher or table that the bytes do not show. */
static void search_strings(const BkQuery *query, BkSurvey *survey) {
    g_autoptr(BkPo) strings = bk_po_new();
    bk_catalogue_collect(survey->node, strings);
    for (guint i = 0; i < strings->entries->len; i++) {
        const BkPoEntry *entry = bk_po_entry(strings, i);
        char *line = g_strdelimit(bk_arena_copy(survey->arena, entry->original), "\n", ' ');
        g_autofree char *folded = fold(line);
        if (folded && strstr(folded, query->folded))
            bk_survey_add(survey, BK_FOUND_MATCH, (BkRange){-1, -1}, "decoded",
                          bk_arena_copy(survey->arena, entry->context))
                ->finding.sample = line;
    }
}

void bk_query_weigh(const BkQuery *query, BkSurvey *survey) {
    for (guint i = 0; i < survey->words->len; i++) {
        BkSighting match = g_array_index(survey->words, BkSighting, i);
        (match.which < RELATIVE ? add_literal : add_relative)(query, survey, (size_t)match.at,
                                                              match.which);
    }
    if (!survey->clues->len)
        search_strings(query, survey);
}
