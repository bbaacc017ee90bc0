/* What the parts of `scan` share. See docs/scan.md for the method.
 *
 * A file is first read in windows, side by side, for raw sightings; those are then weighed. */
#pragma once

#include "bunkai/scan.h"
#include "codec/charset.h"
#include "project/direct.h"

enum { BK_FILTER_BITS = 16, BK_LETTERS = 26 };

/* A quick first test of whether four bytes are in some set. */
typedef struct BkFilter {
    bool may_hold[1 << BK_FILTER_BITS];
} BkFilter;

static inline uint32_t bk_filter_slot(uint32_t word) {
    return word * UINT32_C(0x9E3779B1) >> (32 - BK_FILTER_BITS);
}

static inline uint32_t bk_word_at(const uint8_t *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return GUINT32_FROM_LE(word);
}

/* Made once, and then only read. */
typedef struct BkKnowledge {
    BkArena *arena;
    const BkYaml *root; /* knowledge.yaml */
    GArray *signatures; /* signatures.c */
    GArray *opcodes;    /* blocks.c */
    GArray *mappings;   /* pointers.c */
    GHashTable *words;  /* relative.c */
    BkFilter signature_filter, word_filter;
    int8_t text_hints[1 << 16]; /* strings.c: the most that a byte can score after another */
} BkKnowledge;

typedef enum BkTextForm { BK_FORM_ASCII, BK_FORM_CP932, BK_FORM_WORDS, BK_FORM_CUSTOM } BkTextForm;

/* How a custom table codes the letters, and the space unless that is -1. */
typedef struct BkAlphabet {
    int16_t first_letter, space;
} BkAlphabet;

typedef struct BkSeenString {
    int64_t first;
    uint32_t size;
    int32_t bits; /* how much likelier it is as text than by chance */
    BkTextForm form;
    BkAlphabet alphabet;
} BkSeenString;

/* A signature, or a word in some alphabet. */
typedef struct BkSighting {
    int64_t at;
    uint32_t which;
} BkSighting;

/* Numbers that lie close to each other, as pointers do. */
typedef struct BkRun {
    int64_t first;
    uint32_t count, size;
    BkEndian endian;
    bool ascends;
} BkRun;

/* A finding, with what a profile needs to know of it. */
typedef struct BkClue {
    BkFinding finding;
    BkTextForm form;
    BkAlphabet alphabet;
    int64_t load;    /* of code; -1 if unknown */
    BkRange targets; /* of pointers: the lowest and highest */
    int32_t end;     /* of pointers: the byte before their targets, or -1 */
} BkClue;

typedef struct BkSurvey {
    const BkKnowledge *knowledge;
    const BkNode *node;
    BkSpan bytes; /* empty for a format that bunkai knows, unless it is a program */
    BkArena *arena;
    const char *path;
    BkCharset *cp932; /* made on first use */
    size_t block_size;
    uint8_t *blocks; /* blocks.c: a class for each */
    GArray *strings, *signatures, *words, *runs;
    GArray *clues; /* BkClue */
} BkSurvey;

/* The returned clue may be filled in until the next is added. */
BkClue *bk_survey_add(BkSurvey *survey, BkFindingKind kind, BkRange range, const char *detail,
                      const char *evidence);
/* The first clue of that kind which holds `offset`, or NULL. */
const BkClue *bk_survey_clue_at(const BkSurvey *survey, BkFindingKind kind, int64_t offset);
/* Lives as long as the survey: the start of the string as one line of UTF-8. */
const char *bk_survey_sample(BkSurvey *survey, BkSeenString string);
/* Appends its characters; an unknown code becomes U+FFFD. */
void bk_survey_decode(BkSurvey *survey, BkSeenString string, GString *out);

static inline BkClue *bk_survey_clue(const BkSurvey *survey, guint index) {
    return &g_array_index(survey->clues, BkClue, index);
}

static inline BkRange bk_seen_range(BkSeenString string) {
    return bk_range_sized(string.first, string.size);
}

/* Each detector learns, then looks at the offsets of a window, then weighs what it saw. */

void bk_learn_signatures(BkKnowledge *knowledge);
void bk_look_for_signatures(const BkSurvey *survey, BkRange window, GArray *out);
/* After the blocks. */
void bk_weigh_signatures(BkSurvey *survey);

void bk_learn_processors(BkKnowledge *knowledge);
void bk_look_at_blocks(const BkSurvey *survey, BkRange window);
/* After the text and the pointers. */
void bk_weigh_blocks(BkSurvey *survey);
/* Whether `offset` lies in what looks like noise or sampled sound, in a file that is not small. */
bool bk_survey_is_noisy(const BkSurvey *survey, int64_t offset);
/* Moves `part` on to the next stretch of the window that is neither that, nor filler or prose. */
bool bk_survey_next_structured(const BkSurvey *survey, BkRange window, BkRange *part);

void bk_learn_text(BkKnowledge *knowledge);
void bk_look_for_strings(const BkSurvey *survey, BkRange window, GArray *out);
/* The longest string at the start of `bytes`; empty unless it shows signs of that form. */
BkSeenString bk_read_string(BkSpan bytes, BkTextForm form);
/* The size of the two-byte characters that `bytes` starts with. */
uint32_t bk_count_double_bytes(BkSpan bytes);
/* In ASCII or CP932. */
BkSeenString bk_read_narrow_string(BkSpan bytes);
/* Leaves in `strings` just those of the text that it finds, in order. */
void bk_weigh_strings(BkSurvey *survey);
const char *bk_text_form_name(BkTextForm form);

void bk_learn_words(BkKnowledge *knowledge);
void bk_look_for_words(const BkSurvey *survey, BkRange window, GArray *out);
/* Adds to `strings`. */
void bk_weigh_words(BkSurvey *survey);

void bk_learn_mappings(BkKnowledge *knowledge);
void bk_look_for_runs(const BkSurvey *survey, BkRange window, GArray *out);
/* After the text. `neighbours` are the surveys of its folder, which may be read but not changed. */
void bk_weigh_runs(BkSurvey *survey, const GPtrArray *neighbours);

/* Adds a clue for each place where the node has the text. */
typedef struct BkQuery BkQuery;
BkQuery *bk_query_new(const char *text, BkDiag *diag);
void bk_query_free(BkQuery *query);
void bk_query_look(const BkQuery *query, const BkSurvey *survey, BkRange window, GArray *out);
void bk_query_weigh(const BkQuery *query, BkSurvey *survey);

/* `surveys` are those of the tree's nodes. */
bool bk_write_scanned_profile(const BkDirect *direct, const GPtrArray *surveys,
                              const BkScanOptions *options, BkDiag *diag);
