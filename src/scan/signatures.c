/* Fixed bytes: other programs' formats, and the constants of random number generators. */
#include "scan/survey.h"

enum { LONG_SIGNATURE = 6, HALVES_APART = 24, MOST_LISTED = 1000 };

typedef struct Signature {
    const char *name;
    uint8_t bytes[8];
    size_t size;
    uint32_t constant; /* of a generator; else 0 */
} Signature;

static void add_signature(BkKnowledge *knowledge, Signature signature) {
    g_array_append_val(knowledge->signatures, signature);
    knowledge->signature_filter.may_hold[bk_filter_slot(bk_word_at(signature.bytes))] = true;
}

void bk_learn_signatures(BkKnowledge *knowledge) {
    const BkYaml *formats = bk_yaml_get(knowledge->root, "formats");
    const BkYaml *generators = bk_yaml_get(knowledge->root, "generators");
    knowledge->signatures = g_array_new(FALSE, FALSE, sizeof(Signature));
    for (size_t i = 0; i < formats->count; i++) {
        g_autoptr(GByteArray) bytes = g_byte_array_new();
        bk_write_hex(bytes, formats->items[i]->text);
        Signature format = {formats->items[i]->key, .size = MIN(bytes->len, sizeof format.bytes)};
        memcpy(format.bytes, bytes->data, format.size);
        add_signature(knowledge, format);
    }
    for (size_t i = 0; i < generators->count * 2; i++) {
        const BkYaml *entry = generators->items[i / 2];
        Signature word = {entry->key, .size = 4, (uint32_t)bk_yaml_int(entry, NULL, 0)};
        bk_store(word.bytes, word.size, (BkEndian)(i % 2), word.constant);
        add_signature(knowledge, word);
    }
}

static const Signature *signature_at(const BkSurvey *survey, guint index) {
    return &g_array_index(survey->knowledge->signatures, Signature, index);
}

static void identify(const BkSurvey *survey, size_t at, GArray *out) {
    BkSpan rest = bk_span_cut(survey->bytes, at, survey->bytes.size - at);
    for (guint i = 0; i < survey->knowledge->signatures->len && out->len < MOST_LISTED; i++) {
        const Signature *known = signature_at(survey, i);
        if (*rest.data == *known->bytes &&
            bk_span_starts(rest, (BkSpan){known->bytes, known->size}) &&
            (at == 0 || known->constant || known->size >= LONG_SIGNATURE))
            g_array_append_val(out, ((BkSighting){(int64_t)at, i}));
    }
}

void bk_look_for_signatures(const BkSurvey *survey, BkRange window, GArray *out) {
    const bool *may_hold = survey->knowledge->signature_filter.may_hold;
    const uint8_t *bytes = survey->bytes.data;
    int64_t last = MIN(window.last, (int64_t)survey->bytes.size - 4);
    for (int64_t at = window.first; at <= last; at++)
        if (G_UNLIKELY(may_hold[bk_filter_slot(bk_word_at(bytes + at))]))
            identify(survey, (size_t)at, out);
}

static bool holds_near(BkSpan bytes, size_t at, uint16_t half) {
    for (size_t i = at > HALVES_APART ? at - HALVES_APART : 0;
         i < at + HALVES_APART && i + 2 <= bytes.size; i++)
        if (i != at + 2 && bk_load(bytes.data + i, 2, BK_LITTLE) == half)
            return true;
    return false;
}

/* Only in code, and for a high half of two bytes: otherwise chance brings them together too often.
 */
static void find_halves(BkSurvey *survey, BkRange code, const Signature *known) {
    const uint8_t *bytes = survey->bytes.data, *at = bytes + code.first;
    for (; known->constant >> 24 &&
           (at = memchr(at, (uint8_t)known->constant, (size_t)(bytes + code.last - at)));
         at++)
        if (at[1] == (uint8_t)(known->constant >> 8) &&
            holds_near(survey->bytes, (size_t)(at - bytes), (uint16_t)(known->constant >> 16)))
            bk_survey_add(survey, BK_FOUND_RNG, bk_range_sized(at - bytes, 2), known->name,
                          bk_arena_printf(survey->arena, "the constant 0x%08" PRIX32 ", in halves",
                                          known->constant));
}

static void find_all_halves(BkSurvey *survey, BkRange code) {
    for (guint i = 0; i < survey->knowledge->signatures->len; i++) {
        const Signature *known = signature_at(survey, i);
        if (known->constant == bk_word_at(known->bytes))
            find_halves(survey, code, known);
    }
}

void bk_weigh_signatures(BkSurvey *survey) {
    for (guint i = 0, count = survey->clues->len; i < count; i++)
        if (bk_survey_clue(survey, i)->finding.kind == BK_FOUND_CODE)
            find_all_halves(survey, bk_survey_clue(survey, i)->finding.range);
    if (survey->node->kind != &bk_kind_raw)
        find_all_halves(survey, bk_range_sized(0, (int64_t)survey->bytes.size));
    for (guint i = 0; i < survey->signatures->len; i++) {
        BkSighting seen = g_array_index(survey->signatures, BkSighting, i);
        const Signature *known = signature_at(survey, seen.which);
        BkRange range = bk_range_sized(seen.at, (int64_t)known->size);
        if (!known->constant)
            bk_survey_add(survey, BK_FOUND_FORMAT, range, known->name, "its signature");
        else if (!bk_survey_is_noisy(survey, seen.at))
            bk_survey_add(
                survey, BK_FOUND_RNG, range, known->name,
                bk_arena_printf(survey->arena, "the constant 0x%08" PRIX32, known->constant));
    }
}
