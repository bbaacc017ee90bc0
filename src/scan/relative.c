/* Text in a custom table, by relative search: whatever the code of A, the distances between the
 * letters of a word stay the same. */
#include "base/order.h"
#include "scan/survey.h"

enum { WORD = 4, APART = 0x400, MARGIN = 0x100, FEWEST_WORDS = 3, MOST_SIGHTINGS = 1 << 16 };

/* Each of three bytes less the first. */
static uint32_t distances(uint32_t word) {
    const uint32_t high = 0x80808080, first = (word & 0xFF) * 0x01010101;
    return ((word | high) - (first & ~high)) ^ ((word ^ ~first) & high);
}

void bk_learn_words(BkKnowledge *knowledge) {
    const char *words = bk_yaml_text(knowledge->root, "words", "");
    knowledge->words = g_hash_table_new(NULL, NULL);
    for (size_t at = 0; at + WORD <= strlen(words); at += WORD + 1) {
        uint32_t key = distances(bk_word_at((const uint8_t *)words + at));
        g_hash_table_insert(knowledge->words, GUINT_TO_POINTER(key), (char *)words + at);
        knowledge->word_filter.may_hold[bk_filter_slot(key)] = true;
    }
}

/* A sighting's `which` is the code of A, and above it the word's distances. */
static void look_in(const BkSurvey *survey, BkRange window, GArray *out) {
    const bool *may_hold = survey->knowledge->word_filter.may_hold;
    const uint8_t *bytes = survey->bytes.data;
    int64_t last = MIN(window.last, (int64_t)survey->bytes.size - WORD);
    for (int64_t at = window.first; at <= last; at++) {
        uint32_t key = distances(bk_word_at(bytes + at));
        if (G_LIKELY(!may_hold[bk_filter_slot(key)]))
            continue;
        const char *word = g_hash_table_lookup(survey->knowledge->words, GUINT_TO_POINTER(key));
        uint8_t first_letter = word ? (uint8_t)(bytes[at] - (*word - 'A')) : 'A';
        if (first_letter != 'A' && first_letter != 'a' && out->len < MOST_SIGHTINGS)
            g_array_append_val(out, ((BkSighting){at, key | first_letter}));
    }
}

void bk_look_for_words(const BkSurvey *survey, BkRange window, GArray *out) {
    for (BkRange part = {0, window.first - 1}; bk_survey_next_structured(survey, window, &part);)
        look_in(survey, part, out);
}

static uint8_t first_letter_of(const BkSighting *sighting) {
    return (uint8_t)sighting->which;
}

static int compare_sightings(const void *a, const void *b) {
    const BkSighting *left = a, *right = b;
    int order = first_letter_of(left) - first_letter_of(right);
    return order ? order : BK_ORDER(left->at, right->at);
}

/* The code that most often stands alone between letters. */
static int16_t guess_space(BkSpan bytes, uint8_t first_letter) {
    uint32_t counts[UINT8_MAX + 1] = {}, best = 2;
    int16_t space = -1;
    for (size_t i = 2; i < bytes.size; i++) {
        uint8_t code = bytes.data[i - 1];
        if ((uint8_t)(bytes.data[i - 2] - first_letter) < BK_LETTERS &&
            (uint8_t)(bytes.data[i] - first_letter) < BK_LETTERS &&
            (uint8_t)(code - first_letter) >= BK_LETTERS && ++counts[code] > best) {
            best = counts[code];
            space = code;
        }
    }
    return space;
}

/* Reads the stretch as that alphabet, and keeps its strings if they are like English and spaced. */
static void read_stretch(BkSurvey *survey, BkRange range, uint8_t first_letter) {
    enum { WEAKEST = 14, CONVINCING = 120, LONGEST_WORDS = 9 };
    BkSpan bytes = bk_span_cut(survey->bytes, (size_t)range.first, (size_t)bk_range_size(range));
    BkAlphabet alphabet = {first_letter, guess_space(bytes, first_letter)};
    g_autofree uint8_t *plain = g_malloc(bytes.size);
    for (size_t i = 0; i < bytes.size; i++) {
        uint8_t letter = (uint8_t)(bytes.data[i] - first_letter);
        plain[i] = letter < BK_LETTERS ? 'a' + letter : bytes.data[i] == alphabet.space ? ' ' : 0;
    }
    guint before = survey->strings->len;
    int64_t bits = 0, size = 0, spaces = 0;
    for (size_t at = 0; at < bytes.size; at++) {
        BkSeenString string = bk_read_string((BkSpan){plain + at, bytes.size - at}, BK_FORM_ASCII);
        string = (BkSeenString){range.first + (int64_t)at, string.size, string.bits, BK_FORM_CUSTOM,
                                alphabet};
        for (uint32_t i = 0; string.bits >= WEAKEST && i < string.size; i++)
            spaces += plain[at + i] == ' ';
        if (string.bits >= WEAKEST) {
            g_array_append_val(survey->strings, string);
            bits += string.bits;
            size += string.size;
        }
        at += string.size;
    }
    if (bits < CONVINCING || bits * 2 < size * 5 || spaces * LONGEST_WORDS < size)
        g_array_set_size(survey->strings, before);
}

void bk_weigh_words(BkSurvey *survey) {
    g_array_sort(survey->words, compare_sightings);
    const BkSighting *words = (const void *)survey->words->data;
    g_autoptr(GHashTable) different = g_hash_table_new(NULL, NULL);
    for (guint first = 0, end; first < survey->words->len; first = end) {
        g_hash_table_remove_all(different);
        for (end = first; end < survey->words->len &&
                          first_letter_of(&words[end]) == first_letter_of(&words[first]) &&
                          (end == first || words[end].at - words[end - 1].at <= APART);
             end++)
            g_hash_table_add(different, GUINT_TO_POINTER(words[end].which));
        if (g_hash_table_size(different) >= FEWEST_WORDS)
            read_stretch(
                survey,
                (BkRange){MAX(words[first].at - MARGIN, 0),
                          MIN(words[end - 1].at + MARGIN, (int64_t)survey->bytes.size - 1)},
                first_letter_of(&words[first]));
    }
}
