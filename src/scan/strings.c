/* Strings, scored in bits: how much likelier their bytes are as English or Japanese than by chance.
 */
#include "scan/survey.h"

enum {
    ALERT = 14, /* of the quick, generous score: enough for a closer look */
    ALERT_IN_NOISE = 20,
    WEAKEST = 10, /* of a string */
    LONGEST = 0x800,
    LOOK_BACK = 24,
    LOOK_ON = 8,
    NEVER = -100,
};

/* About 8 + log2 of each character's share of English text. */
static int32_t single_bits(uint8_t c) {
    /* clang-format off */
    static const int8_t printable[] = {
         5,  1, -3, -3, -3, -3, -3,  1, -3, -3, -3, -3,  1,  0,  1, -3, /* space to / */
         0,  0,  0,  0,  0,  0,  0,  0,  0,  0,  0, -3, -3, -3, -3,  1, /* 0 to ? */
        -3,  4,  2,  3,  3,  5,  2,  2,  3,  4, -1,  1,  3,  2,  4,  4, /* @ to O */
         2, -2,  4,  4,  4,  3,  1,  2, -1,  2, -2, -3,  0, -3, -3,  0, /* P to _ */
        -3,  4,  2,  3,  3,  5,  2,  2,  3,  4, -1,  1,  3,  2,  4,  4, /* ` to o */
         2, -2,  4,  4,  4,  3,  1,  2, -1,  2, -2, -3, -3, -3, -3,     /* p to ~ */
    };
    /* clang-format on */
    if (c >= ' ' && c <= '~')
        return printable[c - ' '];
    return c == '\n' || c == '\r' || c == '\t' ? 1 : c >= 0xA1 && c <= 0xDF ? -2 : NEVER;
}

static int32_t double_bits(uint8_t lead, uint8_t trail) {
    if (trail < 0x40 || trail == 0x7F || trail > 0xFC)
        return NEVER;
    if (lead == 0x81)
        return trail <= 0x49 || trail == 0x5B || trail == 0x60 || trail == 0x63 || trail == 0x75 ||
                       trail == 0x76
                   ? 8
               : trail <= 0xAC ? 2
                               : -2;
    if (lead == 0x82)
        return trail >= 0x9F                    ? (trail <= 0xF1 ? 8 : NEVER)
               : trail >= 0x4F && trail <= 0x9A ? 5
                                                : NEVER;
    if (lead == 0x83)
        return trail <= 0x96 ? 7 : trail <= 0xD6 ? -2 : NEVER;
    if (lead >= 0x89 && lead <= 0x97)
        return 2;
    if (lead == 0x88 || lead == 0x98)
        return lead == 0x88 && trail < 0x9F ? NEVER : 1;
    return lead == 0x84 || lead == 0x87 || (lead >= 0x99 && lead <= 0x9F) ||
                   (lead >= 0xE0 && lead <= 0xEA)
               ? -3
               : NEVER;
}

void bk_learn_text(BkKnowledge *knowledge) {
    int32_t singles[UINT8_MAX + 1];
    for (uint32_t c = 0; c <= UINT8_MAX; c++)
        singles[c] = single_bits((uint8_t)c);
    for (uint32_t pair = 0; pair <= UINT16_MAX; pair++) {
        uint8_t before = (uint8_t)pair, c = (uint8_t)(pair >> 8);
        int32_t bits = MAX(singles[c], double_bits(before, c));
        if (c >= 0x81 && c <= 0x98)
            bits = MAX(bits, 0);
        if (c == 0 && singles[before] >= 0)
            bits = 1;
        if (c == before || (g_ascii_islower(before) && g_ascii_isupper(c)))
            bits = MIN(bits, -2);
        else if (c < 0x80 && ABS(c - before) == 1)
            bits = MIN(bits, 1);
        knowledge->text_hints[pair] = (int8_t)bits;
    }
}

/* The last two characters, and how many consonants or vowels came in a row. */
typedef struct History {
    uint32_t last, before_last, alike;
} History;

static bool is_vowel(uint32_t letter) {
    enum { VOWELS = 1 << 0 | 1 << 4 | 1 << 8 | 1 << 14 | 1 << 20 | 1 << 24 };
    return VOWELS >> ((letter | 0x20) - 'a') & 1;
}

static bool is_letter(uint32_t c) {
    return c < 0x80 && g_ascii_isalpha(c);
}

/* What pictures, tables and code have, and language has not. */
static int32_t judge(History *history, uint32_t c, int32_t bits) {
    uint32_t last = history->last;
    bool in_word = is_letter(c) && is_letter(last);
    history->alike = in_word && is_vowel(c) == is_vowel(last) ? history->alike + 1 : 0;
    if (c == history->before_last || c - last == last - history->before_last)
        bits = c == last && c == ' ' ? 0 : MIN(bits, c == last ? -2 : c == ' ' ? 2 : 0);
    else if (c == last && !in_word)
        bits = MIN(bits, 0);
    if (history->alike >= (in_word && is_vowel(c) ? 2 : 3))
        bits -= 6;
    if ((is_letter(c) && last > 0x88FF) ||
        (is_letter(last) && (c > 0x88FF || (c >= 0x80 && c <= UINT8_MAX))))
        bits -= 5;
    if (in_word && (last & 0x20) && !(c & 0x20))
        bits -= 7;
    *history = (History){c, last, history->alike};
    return bits;
}

BkSeenString bk_read_string(BkSpan bytes, BkTextForm form) {
    BkSeenString string = {.form = form};
    int32_t japanese = 0;
    History history = {};
    bool spaced = false;
    for (size_t at = 0; at < bytes.size;) {
        uint8_t c = bytes.data[at], next = at + 1 < bytes.size ? bytes.data[at + 1] : UINT8_MAX;
        int32_t bits = c > 0x80 ? double_bits(c, next) : NEVER;
        bool is_double = bits != NEVER;
        bits = is_double ? bits : single_bits(c);
        if (bits == NEVER || (form == BK_FORM_WORDS && !is_double && next) ||
            (form == BK_FORM_ASCII && c > 0x80))
            break;
        /* A zero that more text follows is no terminator. */
        spaced |= history.last && history.last <= UINT8_MAX;
        bits += form == BK_FORM_WORDS && history.last > UINT8_MAX && !is_double ? 4 : 0;
        bits = judge(&history, is_double ? (uint32_t)c << 8 | next : c, bits);
        string.bits += bits;
        japanese += c > 0x80 ? bits : 0;
        at += is_double || form == BK_FORM_WORDS ? 2 : 1;
        string.size = (uint32_t)at;
    }
    return (form == BK_FORM_WORDS ? spaced : form == BK_FORM_ASCII || japanese >= WEAKEST)
               ? string
               : (BkSeenString){};
}

uint32_t bk_count_double_bytes(BkSpan bytes) {
    uint32_t size = 0;
    while (size + 2 <= bytes.size && double_bits(bytes.data[size], bytes.data[size + 1]) != NEVER)
        size += 2;
    return size;
}

BkSeenString bk_read_narrow_string(BkSpan bytes) {
    BkSeenString ascii = bk_read_string(bytes, BK_FORM_ASCII);
    if (ascii.size == bytes.size || bytes.data[ascii.size] <= 0x80)
        return ascii;
    BkSeenString japanese = bk_read_string(bytes, BK_FORM_CP932);
    return japanese.size ? japanese : ascii;
}

static BkSeenString best_at(BkSpan bytes, size_t at) {
    BkSpan rest = {bytes.data + at, MIN(bytes.size - at, LONGEST)};
    BkSeenString best = bk_read_narrow_string(rest);
    if (best.size < rest.size && (rest.data[best.size] == 0 || *rest.data > 0x80)) {
        BkSeenString wide = bk_read_string(rest, BK_FORM_WORDS);
        best = wide.size > best.size && wide.bits > best.bits ? wide : best;
    }
    best.first = (int64_t)at;
    return best;
}

/* Bytes before a string may happen to be characters; it starts where its score is highest. */
static size_t skip_lead_in(BkSpan bytes, size_t at) {
    enum { LEAD_IN = 2, HEAD = 16 };
    if (at == 0 || bytes.data[at - 1] == 0 || single_bits(bytes.data[at - 1]) != NEVER)
        return at;
    BkSpan head = {bytes.data, MIN(bytes.size, at + HEAD)};
    size_t start = at;
    int32_t best = best_at(head, at).bits + 1;
    for (size_t other = at + 1; other <= at + LEAD_IN && other < head.size; other++) {
        int32_t bits = best_at(head, other).bits;
        start = bits > best ? other : start;
        best = MAX(best, bits);
    }
    return start;
}

/* Lists the strings that start from `at` to `last`, and returns where it stopped. */
static size_t look_closely(BkSpan bytes, size_t at, size_t last, GArray *out) {
    while (at <= last && at < bytes.size) {
        BkSeenString string = best_at(bytes, at);
        if (string.bits < WEAKEST) {
            at += string.size > 4 ? string.size - 2 : 1;
            continue;
        }
        size_t start = skip_lead_in(bytes, at);
        string = start > at ? best_at(bytes, start) : string;
        g_array_append_val(out, string);
        at = start + MAX(string.size, 1);
        last = MAX(last, at + LOOK_ON);
    }
    return at;
}

/* Where the bytes that led to an alert at `at` begin. */
static size_t look_back(const int8_t *hints, BkSpan bytes, size_t floor, size_t at) {
    size_t lowest = at - MIN(at - floor, LOOK_BACK);
    while (at > lowest && hints[bytes.data[at - 1] | bytes.data[at] << 8] != NEVER)
        at--;
    return at;
}

void bk_look_for_strings(const BkSurvey *survey, BkRange window, GArray *out) {
    const int8_t *hints = survey->knowledge->text_hints;
    BkSpan bytes = {survey->bytes.data, (size_t)window.last + 1};
    int32_t score = 0;
    for (size_t floor = (size_t)window.first, at = floor + 1; at < bytes.size; at++) {
        score += hints[bytes.data[at - 1] | bytes.data[at] << 8];
        score = MAX(score, 0);
        if (G_LIKELY(score < ALERT) ||
            (score < ALERT_IN_NOISE && bk_survey_is_noisy(survey, (int64_t)at)))
            continue;
        at = floor = look_closely(bytes, look_back(hints, bytes, floor, at), at, out);
        score = 0;
    }
}
