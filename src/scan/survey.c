/* A file's findings. */
#include "scan/survey.h"

enum { SAMPLE_BYTES = 96, SAMPLE_CHARACTERS = 48 };

const char *bk_finding_name(BkFindingKind kind) {
    static const char *const names[] = {"format", "text",       "pointers", "code", "graphics",
                                        "sound",  "compressed", "fill",     "rng",  "match"};
    return names[kind];
}

const char *bk_text_form_name(BkTextForm form) {
    static const char *const names[] = {"ascii", "cp932", "cp932, one character a word",
                                        "custom table"};
    return names[form];
}

BkClue *bk_survey_add(BkSurvey *survey, BkFindingKind kind, BkRange range, const char *detail,
                      const char *evidence) {
    BkClue clue = {{kind, range, detail, evidence}, .load = -1, .end = -1};
    g_array_append_val(survey->clues, clue);
    return bk_survey_clue(survey, survey->clues->len - 1);
}

const BkClue *bk_survey_clue_at(const BkSurvey *survey, BkFindingKind kind, int64_t offset) {
    for (guint i = 0; i < survey->clues->len; i++) {
        const BkClue *clue = bk_survey_clue(survey, i);
        if (clue->finding.kind == kind && bk_range_holds(clue->finding.range, offset))
            return clue;
    }
    return NULL;
}

void bk_survey_decode(BkSurvey *survey, BkSeenString string, GString *out) {
    BkSpan bytes = bk_span_cut(survey->bytes, (size_t)string.first, string.size);
    if (string.form == BK_FORM_CUSTOM) {
        for (size_t i = 0; i < bytes.size; i++) {
            uint8_t letter = (uint8_t)(bytes.data[i] - string.alphabet.first_letter);
            g_string_append_unichar(out, letter < BK_LETTERS                      ? 'A' + letter
                                         : bytes.data[i] == string.alphabet.space ? ' '
                                                                                  : 0xFFFD);
        }
        return;
    }
    if (!survey->cp932 && string.form != BK_FORM_ASCII)
        survey->cp932 = bk_charset_for_encoding("CP932", bk_at(NULL), NULL);
    for (size_t i = 0, size; i < bytes.size; i += size) {
        BkSpan rest = bk_span_cut(bytes, i, bytes.size - i);
        bool is_plain = *rest.data < 0x80 || string.form == BK_FORM_ASCII;
        size = is_plain ? 1 : bk_charset_code_size(survey->cp932, rest);
        if (is_plain)
            g_string_append_unichar(out, *rest.data && *rest.data < 0x80 ? *rest.data : 0xFFFD);
        else
            bk_charset_decode(survey->cp932, bk_span_cut(rest, 0, size), out);
        size = string.form == BK_FORM_WORDS ? 2 : size;
    }
}

const char *bk_survey_sample(BkSurvey *survey, BkSeenString string) {
    g_autoptr(GString) text = g_string_new(NULL);
    string.size = MIN(string.size, SAMPLE_BYTES);
    bk_survey_decode(survey, string, text);
    for (char *c = text->str; *c; c++)
        *c = (char)(g_ascii_iscntrl(*c) ? ' ' : *c);
    glong count = MIN(g_utf8_strlen(text->str, -1), SAMPLE_CHARACTERS - 1);
    return g_strstrip(
        bk_arena_text(survey->arena, text->str,
                      (size_t)(g_utf8_offset_to_pointer(text->str, count) - text->str)));
}
