/* What a block's statistics suggest: filler, sound, noise, code or graphics. */
#include "scan/survey.h"

enum { UNKNOWN, FILL, SOUND, NOISE, PROSE, FIRST_LAYOUT, FIRST_CPU = FIRST_LAYOUT + 4 };
enum { SMALL_FILE = 128 << 10, SAMPLE = 512, ADDRESS_SPACE = 0x10000, PAGE = 0x100 };

/* By the distance at which bytes are alike: rows of 1, 2 and 4 bytes, and whole letters of 8. */
static const char *const layouts[] = {"1bpp", "gb", "genesis", "1bpp"};

void bk_learn_processors(BkKnowledge *knowledge) {
    const BkYaml *processors = bk_yaml_get(knowledge->root, "processors");
    knowledge->opcodes = g_array_new(FALSE, FALSE, sizeof(BkSpan));
    for (size_t i = 0; i < processors->count; i++) {
        g_autoptr(GByteArray) bytes = g_byte_array_new();
        bk_write_hex(bytes, processors->items[i]->text);
        BkSpan kept = {
            memcpy(bk_arena_alloc(knowledge->arena, bytes->len), bytes->data, bytes->len),
            bytes->len};
        g_array_append_val(knowledge->opcodes, kept);
    }
}

/* Its counts are about as even as chance would make them. */
static bool is_even(const uint32_t *counts, size_t size) {
    uint64_t pairs = 0;
    for (size_t value = 0; value <= UINT8_MAX; value++)
        pairs += (uint64_t)counts[value] * counts[value];
    return (pairs - size) * 256 * 2 < (uint64_t)size * (size - 1) * 3;
}

/* As 16-bit samples, mono or stereo, it moves in steps that are small beside its swing. */
static bool is_sound(BkSpan block) {
    int64_t steps = 0, swing = 0, sum = 0, count = 0, repeats = 0;
    for (size_t i = 4; i + 2 <= MIN(block.size, SAMPLE * 2); i += 2, count++) {
        int64_t now = bk_sign_extend(bk_load(block.data + i, 2, BK_LITTLE), 16);
        int64_t before = bk_sign_extend(bk_load(block.data + i - 4, 2, BK_LITTLE), 16);
        steps += ABS(now - before);
        swing += ABS(now);
        sum += now;
        repeats += ((now ^ before) & 0xFF) == 0;
    }
    return steps * 2 < swing && repeats * 16 < count && ABS(sum) * 4 < swing * 3;
}

/* No one opcode may count for much, or a block of a few values would pass. */
static uint8_t guess_processor(const BkKnowledge *knowledge, const uint32_t *counts, size_t size) {
    size_t best = size / 5;
    uint8_t guess = UNKNOWN;
    for (guint i = 0; i < knowledge->opcodes->len; i++) {
        BkSpan opcodes = g_array_index(knowledge->opcodes, BkSpan, i);
        size_t share = 0;
        for (size_t k = 0; k < opcodes.size; k++)
            share += MIN(counts[opcodes.data[k]], size / 28);
        guess = share > best ? (uint8_t)(FIRST_CPU + i) : guess;
        best = MAX(best, share);
    }
    return guess;
}

/* A row of pixels differs from the one above in fewer bits than from one far away. */
static uint8_t guess_layout(BkSpan block) {
    enum { FAR = 77 };
    uint32_t differing[G_N_ELEMENTS(layouts) + 1] = {}, best = 0;
    for (size_t i = FAR; i + 4 <= MIN(block.size, SAMPLE * 2); i += 4)
        for (uint32_t k = 0; k < G_N_ELEMENTS(differing); k++)
            differing[k] += (uint32_t)__builtin_popcount(
                bk_word_at(block.data + i) ^
                bk_word_at(block.data + i - (k < G_N_ELEMENTS(layouts) ? 1U << k : FAR)));
    for (uint32_t k = 1; k < G_N_ELEMENTS(layouts); k++)
        best = differing[k] * 4 < differing[best] * 3 ? k : best;
    return differing[best] * 4 < differing[G_N_ELEMENTS(layouts)] * 3
               ? (uint8_t)(FIRST_LAYOUT + best)
               : UNKNOWN;
}

static uint8_t classify(const BkKnowledge *knowledge, BkSpan block) {
    if (block.size < SAMPLE / 4)
        return UNKNOWN;
    if (memcmp(block.data, block.data + 1, block.size - 1) == 0)
        return FILL;
    if (is_sound(block))
        return SOUND;
    uint32_t counts[UINT8_MAX + 1] = {};
    for (size_t i = 0; i < block.size; i++)
        counts[block.data[i]]++;
    if (is_even(counts, block.size))
        return NOISE;
    size_t printable = counts['\n'] + counts['\r'] + counts['\t'];
    for (size_t c = ' '; c <= '~'; c++)
        printable += counts[c];
    if (printable == block.size && counts[' '] > block.size / 32)
        return PROSE;
    size_t filler = MAX(counts[0x00], counts[0xFF]);
    uint8_t processor =
        guess_processor(knowledge, counts, MAX(block.size - filler / 2, SAMPLE / 4));
    return processor ? processor : guess_layout(block);
}

void bk_look_at_blocks(const BkSurvey *survey, BkRange window) {
    for (size_t at = (size_t)window.first; at <= (size_t)window.last; at += survey->block_size)
        survey->blocks[at / survey->block_size] = classify(
            survey->knowledge,
            bk_span_cut(survey->bytes, at, MIN(survey->block_size, survey->bytes.size - at)));
}

bool bk_survey_is_noisy(const BkSurvey *survey, int64_t offset) {
    uint8_t class = survey->blocks[(size_t)offset / survey->block_size];
    return survey->bytes.size > SMALL_FILE && (class == NOISE || class == SOUND);
}

static bool is_structured(const BkSurvey *survey, int64_t offset) {
    uint8_t class = survey->blocks[(size_t)offset / survey->block_size];
    return class != FILL && class != PROSE && !bk_survey_is_noisy(survey, offset);
}

/* It takes in the block on either side, in which a table may begin or end. */
bool bk_survey_next_structured(const BkSurvey *survey, BkRange window, BkRange *part) {
    int64_t block = (int64_t)survey->block_size, floor = part->last + 1, first = floor, end;
    while (first <= window.last && !is_structured(survey, first))
        first += block;
    for (end = first; end <= window.last &&
                      (is_structured(survey, end) ||
                       (end + block <= window.last && is_structured(survey, end + block)));)
        end += block;
    *part = (BkRange){MAX(floor, first - block), MIN(window.last, end + block - 1)};
    return first <= window.last;
}

/* The load address at which most calls lead to the byte after a return or a jump; or -1. */
static int64_t guess_z80_load(BkSpan bytes, uint32_t *fitting, uint32_t *calls) {
    enum { CALL = 0xCD, RET = 0xC9, JP = 0xC3, FEWEST = 8 };
    uint32_t votes[ADDRESS_SPACE / PAGE] = {}, best = 0;
    g_autofree bool *seen = g_new0(bool, ADDRESS_SPACE);
    for (size_t i = 0; i + 3 <= bytes.size; i++) {
        size_t target = (size_t)bk_load(bytes.data + i + 1, 2, BK_LITTLE);
        if (bytes.data[i] != CALL || seen[target])
            continue;
        seen[target] = true;
        ++*calls;
        for (size_t load = 0; load + 3 <= target && load + bytes.size <= ADDRESS_SPACE;
             load += PAGE)
            votes[load / PAGE] +=
                target - load < bytes.size &&
                (bytes.data[target - load - 1] == RET || bytes.data[target - load - 3] == JP);
    }
    for (uint32_t page = 1; page < G_N_ELEMENTS(votes); page++)
        best = votes[page] > votes[best] ? page : best;
    *fitting = votes[best];
    return votes[best] >= MAX(FEWEST, *calls / 5) ? (int64_t)best * PAGE : -1;
}

static void add_code(BkSurvey *survey, BkRange range, const char *processor) {
    uint32_t fitting = 0, calls = 0;
    int64_t load = strcmp(processor, "z80") == 0 && survey->bytes.size <= ADDRESS_SPACE
                       ? guess_z80_load(survey->bytes, &fitting, &calls)
                       : -1;
    const char *evidence = "its commonest opcodes abound";
    if (load >= 0)
        evidence = bk_arena_printf(survey->arena,
                                   "with the file at 0x%04" PRIX64 ", %" PRIu32 " of %" PRIu32
                                   " calls lead to just after a return or jump",
                                   load, fitting, calls);
    bk_survey_add(survey, BK_FOUND_CODE, range, processor, evidence)->load = load;
}

static void add_region(BkSurvey *survey, BkRange range, uint8_t class) {
    if (class >= FIRST_CPU)
        add_code(survey, range,
                 bk_yaml_get(survey->knowledge->root, "processors")->items[class - FIRST_CPU]->key);
    else if (class >= FIRST_LAYOUT)
        bk_survey_add(survey, BK_FOUND_GRAPHICS, range, layouts[class - FIRST_LAYOUT],
                      bk_arena_printf(survey->arena, "bytes resemble those %d before",
                                      1 << (class - FIRST_LAYOUT)));
    else if (class == NOISE)
        bk_survey_add(survey, BK_FOUND_COMPRESSED, range, "or enciphered",
                      "all byte values are about as common");
    else if (class == SOUND)
        bk_survey_add(survey, BK_FOUND_SOUND, range, "16-bit samples", "they change smoothly");
    else if (class == FILL)
        bk_survey_add(survey, BK_FOUND_FILL, range,
                      bk_arena_printf(survey->arena, "0x%02X", survey->bytes.data[range.first]),
                      "one value");
}

static void count_by_block(const BkSurvey *survey, BkRange range, size_t *counts) {
    for (size_t at = (size_t)range.first, next; at <= (size_t)range.last; at = next) {
        next = MIN((size_t)range.last + 1, (at / survey->block_size + 1) * survey->block_size);
        counts[at / survey->block_size] += next - at;
    }
}

/* Text and tables of pointers have statistics of their own, and never lie among graphics. */
static void clear_explained(const BkSurvey *survey, size_t count) {
    g_autofree size_t *explained = g_new0(size_t, count);
    for (guint i = 0; i < survey->strings->len; i++)
        count_by_block(survey, bk_seen_range(g_array_index(survey->strings, BkSeenString, i)),
                       explained);
    for (guint i = 0; i < survey->clues->len; i++)
        if (bk_survey_clue(survey, i)->finding.kind == BK_FOUND_POINTERS)
            count_by_block(survey, bk_survey_clue(survey, i)->finding.range, explained);
    for (size_t i = 0; i < count; i++)
        if (explained[i] * 3 >
                MIN(survey->block_size, survey->bytes.size - i * survey->block_size) ||
            (explained[i] && survey->blocks[i] >= FIRST_LAYOUT && survey->blocks[i] < FIRST_CPU))
            survey->blocks[i] = UNKNOWN;
}

static uint8_t family(uint8_t class) {
    return class >= FIRST_CPU ? FIRST_CPU : MIN(class, FIRST_LAYOUT);
}

static bool comes_soon(const uint8_t *blocks, size_t first, size_t count, uint8_t kind) {
    size_t reach = kind == FILL || kind == UNKNOWN ? 1 : kind == FIRST_CPU ? 4 : 2;
    for (size_t i = first; i < MIN(first + reach, count); i++)
        if (family(blocks[i]) == kind)
            return true;
    return false;
}

/* A region is of one family, takes the class of most of its blocks, and may skip a few others. */
void bk_weigh_blocks(BkSurvey *survey) {
    const uint8_t *blocks = survey->blocks;
    size_t count = (survey->bytes.size + survey->block_size - 1) / survey->block_size;
    clear_explained(survey, count);
    for (size_t first = 0, end; first < count; first = end) {
        uint32_t votes[FIRST_CPU + 16] = {};
        uint8_t kind = family(blocks[first]), best = blocks[first];
        for (end = first; comes_soon(blocks, end, count, kind); end++) {
            if (family(blocks[end]) == kind && ++votes[blocks[end]] > votes[best])
                best = blocks[end];
        }
        if (end - first > 1 || count <= 4 || kind == FIRST_CPU)
            add_region(survey,
                       (BkRange){(int64_t)(first * survey->block_size),
                                 (int64_t)MIN(end * survey->block_size, survey->bytes.size) - 1},
                       best);
    }
}
