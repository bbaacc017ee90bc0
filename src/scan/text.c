/* From strings to stretches of text. A weak string counts where others lie near it. */
#include "base/number.h"
#include "base/order.h"
#include "scan/survey.h"

enum { CONVINCING = 22, GAP_BITS = 6, FARTHEST = 0x600, FARTHEST_WORDS = 0x2000 };

static BkSeenString *string_at(const GArray *strings, guint index) {
    return &g_array_index(strings, BkSeenString, index);
}

/* Strings of one group may be one text. */
static int32_t group_of(const BkSeenString *string) {
    return string->form == BK_FORM_CUSTOM ? BK_FORM_CUSTOM + string->alphabet.first_letter
                                          : (int32_t)string->form;
}

static int compare_places(const void *a, const void *b) {
    int64_t left = ((const BkSeenString *)a)->first, right = ((const BkSeenString *)b)->first;
    return BK_ORDER(left, right);
}

static int compare_groups(const void *a, const void *b) {
    return group_of(a) != group_of(b) ? group_of(a) - group_of(b) : compare_places(a, b);
}

/* ASCII among CP932 is part of it. */
static void adopt_ascii(const GArray *strings) {
    enum { BESIDE = 8 };
    for (int pass = 0; pass < 2; pass++)
        for (guint n = 1; n < strings->len; n++) {
            BkSeenString *right = string_at(strings, pass ? strings->len - n : n),
                         *left = right - 1;
            if (left->form + right->form == BK_FORM_ASCII + BK_FORM_CP932 &&
                right->first - left->first - left->size <= BESIDE)
                left->form = right->form = BK_FORM_CP932;
        }
}

/* A string of only two-byte characters reads the same with one character a word. Among such strings
 * it is one of them, and a last single byte is half of whatever ends it. */
static void adopt_as_words(const BkSurvey *survey, const GArray *strings) {
    for (int backwards = 0; backwards < 2; backwards++) {
        const BkSeenString *nearest = NULL;
        for (guint n = 0; n < strings->len; n++) {
            BkSeenString *string = string_at(strings, backwards ? strings->len - 1 - n : n);
            if (string->form == BK_FORM_CP932 && nearest &&
                ABS(string->first - nearest->first) <= FARTHEST_WORDS) {
                uint32_t size = bk_count_double_bytes(
                    bk_span_cut(survey->bytes, (size_t)string->first, string->size));
                if (size + 1 >= string->size)
                    *string = (BkSeenString){string->first, size, string->bits, BK_FORM_WORDS};
            }
            nearest =
                string->form == BK_FORM_WORDS && string->bits >= CONVINCING ? string : nearest;
        }
    }
}

static const char *describe_ends(BkSurvey *survey, const GArray *strings, guint first, guint end) {
    uint32_t counts[UINT8_MAX + 1] = {}, best = 0;
    const uint8_t *example = NULL;
    for (guint i = first; i < end; i++) {
        size_t after = (size_t)string_at(strings, i)->first + string_at(strings, i)->size;
        if (after + 2 <= survey->bytes.size && ++counts[survey->bytes.data[after]] > best)
            best = counts[*(example = survey->bytes.data + after)];
    }
    if (best < 2 || best * 2 <= end - first)
        return "";
    return string_at(strings, first)->form == BK_FORM_WORDS
               ? bk_arena_printf(survey->arena, ", most ended by %02X %02X", example[0], example[1])
               : bk_arena_printf(survey->arena, ", most ended by %02X", example[0]);
}

static void add_text(BkSurvey *survey, const GArray *strings, guint first, guint end) {
    const BkSeenString *best = string_at(strings, first);
    for (guint i = first; i < end; i++)
        best = string_at(strings, i)->bits > best->bits ? string_at(strings, i) : best;
    GString *evidence = g_string_new(NULL);
    g_string_printf(evidence, "%u string%s%s", end - first, bk_plural(end - first),
                    describe_ends(survey, strings, first, end));
    if (best->form == BK_FORM_CUSTOM)
        g_string_append_printf(evidence, "; A or a is 0x%02X", best->alphabet.first_letter);
    if (best->form == BK_FORM_CUSTOM && best->alphabet.space >= 0)
        g_string_append_printf(evidence, ", space 0x%02X", best->alphabet.space);
    BkClue *clue = bk_survey_add(survey, BK_FOUND_TEXT,
                                 (BkRange){string_at(strings, first)->first,
                                           bk_seen_range(*string_at(strings, end - 1)).last},
                                 bk_text_form_name(best->form),
                                 bk_arena_text(survey->arena, evidence->str, evidence->len));
    g_string_free(evidence, TRUE);
    clue->form = best->form;
    clue->alphabet = best->alphabet;
    clue->finding.count = end - first;
    clue->finding.sample = bk_survey_sample(survey, *best);
    g_array_append_vals(survey->strings, string_at(strings, first), end - first);
}

/* Returns the end of the stretch that starts at `first`: where its score was highest. */
static guint grow(const GArray *strings, guint first, int64_t *best) {
    guint end = first + 1;
    int64_t score = *best = string_at(strings, first)->bits;
    for (guint i = end; i < strings->len && score > MAX(*best - CONVINCING, 0); i++) {
        const BkSeenString *string = string_at(strings, i);
        int64_t gap = string->first - string[-1].first - string[-1].size;
        if (group_of(string) != group_of(string - 1) ||
            gap > (string->form == BK_FORM_WORDS ? FARTHEST_WORDS : FARTHEST))
            break;
        score += string->bits - GAP_BITS - (int64_t)g_bit_storage((gulong)MAX(gap, 0));
        end = score > *best ? i + 1 : end;
        *best = MAX(*best, score);
    }
    return end;
}

void bk_weigh_strings(BkSurvey *survey) {
    g_autoptr(GArray) strings = survey->strings;
    survey->strings = g_array_new(FALSE, FALSE, sizeof(BkSeenString));
    adopt_as_words(survey, strings);
    adopt_ascii(strings);
    g_array_sort(strings, compare_groups);
    /* A larger file gives chance more tries. */
    int64_t wanted = CONVINCING + (int64_t)g_bit_storage((gulong)(survey->bytes.size >> 6)), score;
    for (guint first = 0, end; first < strings->len; first = end) {
        end = grow(strings, first, &score);
        if (score >= wanted)
            add_text(survey, strings, first, end);
    }
    g_array_sort(survey->strings, compare_places);
}
