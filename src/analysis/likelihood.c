/* How much more likely some bytes are as code than as data. Code is modelled by how often programs
 * use each instruction, refined by this program's own; data, by its likeness to the bytes just
 * before it. */
#include "analysis/likelihood.h"

enum { WINDOW = 16, LONGEST_RUN = 32, MOST_LEARNED = 0x10000 };
constexpr float PRIOR_WEIGHT = 1500;

static uint32_t pair_slot(uint32_t form, uint32_t other) {
    return (form * BK_OPCODE_COUNT + other) * 2654435761U >> 16;
}

BkModel *bk_model_new(const BkAnalysis *analysis, const BkOdds *odds) {
    BkModel *model = g_new0(BkModel, 1);
    model->analysis = analysis;
    model->odds = odds;
    model->data_scores = bk_by_address_new(analysis, sizeof(float));
    float total = 0;
    for (uint32_t number = 0; number < BK_OPCODE_COUNT; number++)
        total += model->prior[number] = odds->weight(analysis->cpu, number);
    for (uint32_t number = 0; number < BK_OPCODE_COUNT; number++)
        model->prior[number] /= total;
    bk_model_learn(model);
    return model;
}

void bk_model_free(BkModel *model) {
    bk_by_address_free(model->analysis, model->data_scores, sizeof(float));
    g_free(model);
}

void bk_model_learn(BkModel *model) {
    const BkAnalysis *analysis = model->analysis;
    uint32_t *forms = model->counts, pages[256] = {}, total = 0, addresses = 0, previous = 0;
    memset(model->counts, 0, sizeof model->counts);
    memset(model->followers, 0, sizeof model->followers);
    memset(model->operands, 0, sizeof model->operands);
    float own_size = (float)MAX(bk_ranges_total(analysis->own), 256);
    BK_FOR_EACH_IN (analysis->own, address) {
        BkInstruction instruction;
        if (total >= MOST_LEARNED ||
            (analysis->marks[address] & (BK_MARK_START | BK_MARK_DOUBTFUL)) != BK_MARK_START ||
            !bk_analysis_decode(analysis, address, &instruction))
            continue;
        uint32_t number = instruction.opcode;
        forms[number]++;
        model->followers[pair_slot(previous, number)]++;
        if (instruction.value_at)
            model->operands[pair_slot(number, analysis->memory[address + instruction.value_at])]++;
        previous = number;
        total++;
        pages[instruction.operand >> 8 & 0xFF] += instruction.field_size == 2;
        addresses += instruction.field_size == 2;
    }
    for (uint32_t i = 0; i < BK_OPCODE_COUNT; i++)
        model->form_scores[i] = logf(((float)forms[i] + PRIOR_WEIGHT * model->prior[i]) /
                                     ((float)total + PRIOR_WEIGHT));
    for (uint32_t page = 0; page < 256; page++) {
        float prior =
            0.4F / 256 + (page ? 0 : 0.1F) +
            (bk_ranges_find(analysis->own, bk_range_sized(page * 256, 256)) ? 0.5F * 256 / own_size
                                                                            : 0);
        model->page_scores[page] =
            logf(((float)pages[page] + 100 * prior) / (float)(addresses + 100));
    }
}

static bool is_wordlike(uint8_t byte) {
    return g_ascii_isalpha(byte) || byte == ' ';
}

static float data_score(const BkModel *model, uint32_t address) {
    float *cached = &model->data_scores[address];
    if (*cached != 0)
        return *cached;
    const uint8_t *at = model->analysis->memory + address;
    uint32_t back = MIN(address - model->analysis->first, WINDOW), repeats = 0, letters = 0;
    for (uint32_t i = 1; i <= back; i++)
        repeats += *(at - i) == *at;
    while (letters < MIN(back, 4) &&
           (is_wordlike(*(at - letters - 1)) || g_ascii_isdigit(*(at - letters - 1))))
        letters++;
    float chance = 0.42F / 256 + 0.22F * (float)repeats / (float)WINDOW +
                   (*at == 0      ? 0.05F
                    : *at == 0xFF ? 0.015F
                    : *at < 16    ? 0.002F
                                  : 0);
    for (uint32_t i = 1; i <= MIN(back, 2); i++)
        chance += (*(at - i) == *at ? 0.06F : 0) + (ABS(*(at - i) - *at) <= 4 ? 0.07F / 9 : 0);
    /* Among bytes that never repeat, as in packed data, one is as likely as another. */
    uint64_t seen[4] = {};
    uint32_t distinct = 0;
    for (uint32_t i = 1; i <= back; i++) {
        distinct += !(seen[*(at - i) / 64] >> *(at - i) % 64 & 1);
        seen[*(at - i) / 64] |= UINT64_C(1) << *(at - i) % 64;
    }
    float noise = distinct + 1 >= back ? 0.85F : distinct + 3 >= back ? 0.5F : 0;
    chance = chance * (1 - noise) + noise / 256;
    float in_text = (const float[]){0.03F, 0.15F, 0.35F, 0.6F, 0.8F}[letters];
    float as_text = *at == ' '             ? 0.14F
                    : is_wordlike(*at)     ? 0.72F / 36
                    : g_ascii_isprint(*at) ? 0.14F / 42
                                           : 0;
    return *cached = logf(chance * (1 - in_text) + as_text * in_text);
}

float bk_byte_score(uint8_t value) {
    /* Zero, small counts, single bits, masks and characters. */
    bool is_mask =
        !(value & (value - 1)) || !(value & (value + 1)) || !(value & 0x0F) || value >= 0xF8;
    return value == 0 ? -2.2F : value <= 8 ? -3.3F : is_mask || value <= 0x20 ? -4.7F : -6.7F;
}

bool bk_is_mid_routine(const BkAnalysis *analysis, uint32_t address) {
    if (!bk_marked(analysis, address, BK_MARK_START) ||
        bk_marked(analysis, address,
                  BK_MARK_ENTRY | BK_MARK_SEED | BK_MARK_CALLED | BK_MARK_JUMPED))
        return false;
    for (uint32_t back = 1; back <= MIN(analysis->cpu->longest, address); back++)
        if (bk_marked(analysis, address - back, BK_MARK_START))
            return analysis->lengths[address - back] == (back | BK_RUNS_ON);
    return false;
}

float bk_model_score_value(const BkModel *model, const BkInstruction *instruction, float chance) {
    uint8_t value = model->analysis->memory[instruction->address + instruction->value_at];
    uint32_t count = model->counts[instruction->opcode],
             seen = MIN(model->operands[pair_slot(instruction->opcode, value)], count);
    return logf(((float)seen + 12 * chance) / (float)(count + 12));
}

float bk_model_score(const BkModel *model, const BkInstruction *instruction) {
    const BkAnalysis *analysis = model->analysis;
    float score = model->form_scores[instruction->opcode];
    for (uint32_t i = 0; i < instruction->length; i++) {
        uint32_t marks = analysis->marks[instruction->address + i];
        if (marks & (BK_MARK_CODE | BK_MARK_TABLE | BK_MARK_DATA | BK_MARK_POINTER))
            return -INFINITY;
        score -= data_score(model, instruction->address + i) + (marks & BK_MARK_READ ? 4 : 0);
    }
    return model->odds->add_operands(model, instruction, score);
}

float bk_model_score_pair(const BkModel *model, uint32_t before, uint32_t after) {
    constexpr float WEIGHT = 40;
    uint32_t count = model->counts[before];
    uint32_t together = MIN(model->followers[pair_slot(before, after)], count);
    float learned = (float)together * expf(-model->form_scores[after]);
    return count ? MIN(logf(0.4F + 0.6F * (learned + WEIGHT) / ((float)count + WEIGHT)), 2.5F) : 0;
}

float bk_model_score_run(const BkModel *model, uint32_t address) {
    constexpr float KNOWN_CODE = 50;
    constexpr float CONVINCING = 20;
    constexpr float JOINS_CODE = 2;
    const BkAnalysis *analysis = model->analysis;
    float total = 0, up_to_call = -INFINITY;
    for (uint32_t count = 0;
         count < LONGEST_RUN && total < CONVINCING && total > up_to_call - CONVINCING; count++) {
        BkInstruction instruction;
        if (bk_marked(analysis, address, BK_MARK_START))
            return count ? MAX(total + JOINS_CODE, up_to_call) : KNOWN_CODE;
        if (!bk_marked(analysis, address, BK_MARK_OWN) ||
            !bk_analysis_decode(analysis, address, &instruction))
            return up_to_call;
        total += bk_model_score(model, &instruction);
        if (!bk_falls_through(&instruction))
            break;
        /* What follows a call may be its table or arguments. */
        if (instruction.flow == BK_FLOW_CALL && !instruction.conditional &&
            bk_marked(analysis, instruction.operand, BK_MARK_START | BK_MARK_CALLED) &&
            (instruction.field_size || count))
            up_to_call = MAX(up_to_call, total);
        address += instruction.length;
    }
    return MAX(total, up_to_call);
}

bool bk_looks_like_text(const BkAnalysis *analysis, uint32_t address) {
    enum { LENGTH = 8 };
    uint32_t count = 0;
    while (count < LENGTH && bk_marked(analysis, address + count, BK_MARK_OWN) &&
           is_wordlike(analysis->memory[address + count]))
        count++;
    return count == LENGTH;
}
