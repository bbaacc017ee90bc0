/* How much more likely some bytes are as code than as data. Code is modelled by how often Z80
 * programs use each instruction, refined by this program's own; data, by its likeness to the bytes
 * just before it. */
#include "analysis/explorer.h"
#include "cpu/z80.h"

#include <math.h>

enum {
    PAGES = 5,
    FORMS = PAGES * 256,
    WINDOW = 16,
    LONGEST_RUN = 32,
    PRIOR_WEIGHT = 1500,
    HASHED = 1 << 16
};

struct BkModel {
    const BkAnalysis *analysis;
    float prior[FORMS];
    float form_scores[FORMS]; /* logarithms of probabilities, as are the rest */
    float page_scores[256];   /* of the high byte of an address */
    uint32_t counts[FORMS];
    uint16_t followers[HASHED]; /* by pair_slot: how often one form came after another */
    uint16_t operands[HASHED];  /* likewise, how often a form had a byte as its operand */
    float data_scores[];        /* by address; 0 until needed */
};

static uint32_t form_number(const BkZ80Form *form) {
    uint8_t prefix = form->opcode_at ? form->bytes[0] : 0;
    uint32_t page = form->opcode_at == 3 ? 4
                    : prefix == 0xCB     ? 1
                    : prefix == 0xED     ? 2
                    : prefix             ? 3
                                         : 0;
    return page * 256 + form->bytes[form->opcode_at];
}

static uint32_t pair_slot(uint32_t form, uint32_t other) {
    return (form * FORMS + other) * 2654435761U >> 16;
}

static float load_weight(const BkZ80Form *form) {
    BkZ80Operand to = form->operands[0], from = form->operands[1];
    bool with_a = to == Z80_A || from == Z80_A;
    if (to == from)
        return 0.02F;
    if (to == Z80_I || to == Z80_R || from == Z80_I || from == Z80_R || to == Z80_SP ||
        from == Z80_SP)
        return 0.6F;
    if (to == Z80_AT_WORD || from == Z80_AT_WORD)
        return with_a ? 45 : to == Z80_HL || from == Z80_HL ? 10 : 2;
    if (from == Z80_WORD)
        return to == Z80_HL ? 40 : to == Z80_DE ? 18 : to == Z80_BC ? 10 : 5;
    if (from == Z80_BYTE)
        return with_a ? 25 : to == Z80_B ? 10 : 4;
    if (to == Z80_AT_BC || from == Z80_AT_BC)
        return 0.8F;
    return with_a ? (to == Z80_AT_HL || from == Z80_AT_HL || form->displacement_at ? 16 : 6)
           : form->displacement_at ? 2.5F
                                   : 1.6F;
}

/* Roughly, uses in a thousand instructions. */
static float weight_of(const BkZ80Form *form) {
    static const float weights[Z80_IDLE] = {
        [Z80_ADD] = 2.5F, [Z80_ADC] = 0.4F, [Z80_SUB] = 0.8F,  [Z80_SBC] = 0.6F,
        [Z80_AND] = 0.8F, [Z80_XOR] = 0.6F, [Z80_OR] = 1.4F,   [Z80_CP] = 1,
        [Z80_RLCA] = 4,   [Z80_RRCA] = 5,   [Z80_RLA] = 2.5F,  [Z80_RRA] = 2.5F,
        [Z80_DAA] = 0.6F, [Z80_CPL] = 1.5F, [Z80_SCF] = 2,     [Z80_CCF] = 1,
        [Z80_LDIR] = 3,   [Z80_LDI] = 1,    [Z80_INC] = 4,     [Z80_DEC] = 2.5F,
        [Z80_PUSH] = 9,   [Z80_POP] = 9,    [Z80_EX] = 5,      [Z80_EXX] = 2.5F,
        [Z80_JP] = 35,    [Z80_JR] = 16,    [Z80_DJNZ] = 7,    [Z80_CALL] = 70,
        [Z80_RST] = 0.5F, [Z80_RET] = 35,   [Z80_NOP] = 1.5F,  [Z80_HALT] = 0.4F,
        [Z80_DI] = 1.5F,  [Z80_EI] = 1.5F,  [Z80_IN] = 2,      [Z80_OUT] = 4,
        [Z80_NEG] = 1.5F, [Z80_BIT] = 0.3F, [Z80_SET] = 0.15F, [Z80_RES] = 0.15F};
    if (!form->documented)
        return form->usual ? 0.02F : 0.0005F;
    if (form->mnemonic == Z80_LD)
        return load_weight(form);
    float weight = weights[form->mnemonic] > 0 ? weights[form->mnemonic] : 0.3F;
    BkZ80Operand first = form->operands[0], last = form->operands[form->operands[1] != Z80_NONE];
    bool is_branch = form->mnemonic >= Z80_JP && form->mnemonic <= Z80_RET;
    if (is_branch && first >= Z80_IF_PO && first <= Z80_IF_M)
        return form->mnemonic == Z80_JP ? 0.7F : 0.12F;
    if (is_branch && (first == Z80_C || (first >= Z80_IF_NZ && first <= Z80_IF_NC)))
        return (form->mnemonic == Z80_JR     ? 20.0F
                : form->mnemonic == Z80_CALL ? 2.0F
                                             : 6.0F) /
               (first == Z80_C || first == Z80_IF_NC ? 2.5F : 1.0F);
    if (is_branch && form->mnemonic == Z80_JP && !form->value_at)
        return 0.8F;
    if (form->mnemonic <= Z80_CP && (last == Z80_BYTE || last == Z80_A) &&
        form->mnemonic != Z80_ADC && form->mnemonic != Z80_SBC)
        return last == Z80_A ? (form->mnemonic == Z80_CP || form->mnemonic == Z80_SUB ? 0.3F : 8)
               : form->mnemonic == Z80_CP || form->mnemonic == Z80_AND ? 18
                                                                       : 4;
    if (last == Z80_SP || first == Z80_AT_SP ||
        (form->opcode_at && (form->mnemonic == Z80_IN || form->mnemonic == Z80_OUT)))
        return 0.6F;
    return first == Z80_HL ? weight * 3 : weight;
}

BkModel *bk_model_new(const BkAnalysis *analysis) {
    static const uint8_t starts[PAGES][3] = {{0}, {1, 0xCB}, {1, 0xED}, {1, 0xDD}, {3, 0xDD, 0xCB}};
    BkModel *model = g_malloc0(sizeof *model + analysis->cpu->address_count * sizeof(float));
    model->analysis = analysis;
    float total = 0;
    for (uint32_t number = 0; number < FORMS; number++) {
        const uint8_t *start = starts[number / 256];
        uint8_t bytes[6] = {start[1], start[2]};
        bytes[start[0]] = (uint8_t)number;
        const BkZ80Form *form = bk_z80_form_at((BkSpan){bytes, sizeof bytes});
        total += model->prior[number] = form_number(form) == number ? weight_of(form) : 0.0005F;
    }
    for (uint32_t number = 0; number < FORMS; number++)
        model->prior[number] /= total;
    bk_model_learn(model);
    return model;
}

void bk_model_learn(BkModel *model) {
    const BkAnalysis *analysis = model->analysis;
    uint32_t *forms = model->counts, pages[256] = {0}, total = 0, addresses = 0, previous = 0;
    memset(model->counts, 0, sizeof model->counts);
    memset(model->followers, 0, sizeof model->followers);
    memset(model->operands, 0, sizeof model->operands);
    float own_size = (float)MAX(bk_ranges_total(analysis->own), 256);
    for (uint32_t address = 0; address < analysis->cpu->address_count; address++) {
        BkInstruction instruction;
        if ((analysis->marks[address] & (BK_MARK_START | BK_MARK_DOUBTFUL)) != BK_MARK_START ||
            !bk_analysis_decode(analysis, address, &instruction))
            continue;
        const BkZ80Form *form = instruction.form;
        uint32_t number = form_number(form);
        forms[number]++;
        model->followers[pair_slot(previous, number)]++;
        if (form->value_at && !instruction.field_size)
            model->operands[pair_slot(number, analysis->memory[address + form->value_at])]++;
        previous = number;
        total++;
        pages[instruction.operand >> 8] += instruction.field_size == 2;
        addresses += instruction.field_size == 2;
    }
    for (uint32_t i = 0; i < FORMS; i++)
        model->form_scores[i] = logf(((float)forms[i] + PRIOR_WEIGHT * model->prior[i]) /
                                     (float)(total + PRIOR_WEIGHT));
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
    float *cached = (float *)&model->data_scores[address];
    if (*cached != 0)
        return *cached;
    const uint8_t *at = model->analysis->memory + address;
    uint32_t back = MIN(address, WINDOW), repeats = 0, letters = 0;
    for (uint32_t i = 1; i <= back; i++)
        repeats += *(at - i) == *at;
    while (letters < MIN(back, 4) &&
           (is_wordlike(*(at - letters - 1)) || g_ascii_isdigit(*(at - letters - 1))))
        letters++;
    float chance = 0.42F / 256 + 0.22F * (float)repeats / WINDOW +
                   (*at == 0      ? 0.05F
                    : *at == 0xFF ? 0.015F
                    : *at < 16    ? 0.002F
                                  : 0);
    for (uint32_t i = 1; i <= MIN(back, 2); i++)
        chance += (*(at - i) == *at ? 0.06F : 0) + (ABS(*(at - i) - *at) <= 4 ? 0.07F / 9 : 0);
    /* Among bytes that never repeat, as in packed data, one is as likely as another. */
    uint64_t seen[4] = {0};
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

static float byte_score(uint8_t value) {
    /* Zero, small counts, single bits, masks and characters. */
    bool is_mask =
        !(value & (value - 1)) || !(value & (value + 1)) || !(value & 0x0F) || value >= 0xF8;
    return value == 0 ? -2.2F : value <= 8 ? -3.3F : is_mask || value <= 0x20 ? -4.7F : -6.7F;
}

bool bk_is_mid_routine(const BkAnalysis *analysis, uint32_t address) {
    BkInstruction before;
    if (!bk_marked(analysis, address, BK_MARK_START) ||
        bk_marked(analysis, address,
                  BK_MARK_ENTRY | BK_MARK_SEED | BK_MARK_CALLED | BK_MARK_JUMPED))
        return false;
    for (uint32_t back = 1; back <= MIN(4, address); back++)
        if (bk_marked(analysis, address - back, BK_MARK_START))
            return bk_analysis_decode(analysis, address - back, &before) && before.length == back &&
                   bk_falls_through(&before);
    return false;
}

/* Few of all addresses start a routine, so a jump to one is good evidence. */
static float known_target_score(const BkAnalysis *analysis, const BkInstruction *instruction,
                                float score) {
    uint32_t target = instruction->operand;
    if (bk_is_mid_routine(analysis, target))
        return score - (instruction->field_size == 1);
    return MAX(score, !target                                         ? -9.0F
                      : bk_marked(analysis, target, BK_MARK_DOUBTFUL) ? -7.0F
                      : bk_marked(analysis, target, BK_MARK_GUESSED)  ? -5.5F
                                                                      : -4.0F);
}

static float target_score(const BkModel *model, const BkInstruction *instruction) {
    const BkAnalysis *analysis = model->analysis;
    uint32_t target = instruction->operand, marks = analysis->marks[target];
    int32_t distance = ABS((int32_t)(target - instruction->address));
    float score = instruction->field_size == 2
                      ? model->page_scores[target >> 8] + (target & 0xFF ? -5.7F : -2.8F)
                  : distance <= 32 ? -4.4F
                                   : -6.7F;
    if (instruction->access > BK_ACCESS_CALL) {
        if (instruction->access == BK_ACCESS_WRITE && (marks & BK_MARK_START))
            return score - 3;
        if (target <= 0xFF && instruction->access != BK_ACCESS_TAKE)
            return score - 3;
        return marks & BK_MARK_USED ? MAX(score + 1, -6.0F) : score;
    }
    if (marks & BK_MARK_START)
        return known_target_score(analysis, instruction, score);
    if (marks & (BK_MARK_CODE | BK_MARK_TABLE | BK_MARK_DATA))
        return score - 9;
    if (!(marks & BK_MARK_OWN))
        return marks & (BK_MARK_CALLED | BK_MARK_JUMPED)
                   ? -5.5F
                   : score - (instruction->field_size == 1 ? 6 : 1);
    /* A jump into itself, or to the very next instruction. */
    if (target > instruction->address && target <= instruction->address + instruction->length)
        return score - 4;
    return instruction->field_size == 2 && distance < 256 ? MAX(score, -7.5F) : score;
}

float bk_model_score(const BkModel *model, const BkInstruction *instruction) {
    const BkAnalysis *analysis = model->analysis;
    const BkZ80Form *form = instruction->form;
    const uint8_t *bytes = analysis->memory + instruction->address;
    float score = model->form_scores[form_number(form)];
    for (uint32_t i = 0; i < instruction->length; i++) {
        uint32_t marks = analysis->marks[instruction->address + i];
        if (marks & (BK_MARK_CODE | BK_MARK_TABLE | BK_MARK_DATA | BK_MARK_POINTER))
            return -INFINITY;
        score -= data_score(model, instruction->address + i) + (marks & BK_MARK_READ ? 4 : 0);
    }
    if (form->displacement_at)
        score += ABS((int8_t)bytes[form->displacement_at]) < 24 ? -4.0F : -8.5F;
    if (instruction->field_size)
        return score + target_score(model, instruction);
    if (instruction->access && !bk_marked(analysis, instruction->operand, BK_MARK_START) &&
        bk_marked(analysis, instruction->operand, BK_MARK_OWN))
        score -= 2;
    if (!form->value_at)
        return score;
    uint8_t value = bytes[form->value_at];
    uint32_t number = form_number(form),
             seen = MIN(model->operands[pair_slot(number, value)], model->counts[number]);
    return score +
           logf(((float)seen + 12 * expf(byte_score(value))) / (float)(model->counts[number] + 12));
}

float bk_model_score_pair(const BkModel *model, const void *first, const void *second) {
    enum { WEIGHT = 40 };
    uint32_t before = form_number(first), after = form_number(second),
             count = model->counts[before];
    uint32_t together = MIN(model->followers[pair_slot(before, after)], count);
    float learned = (float)together * expf(-model->form_scores[after]);
    return count ? MIN(logf(0.4F + 0.6F * (learned + WEIGHT) / (float)(count + WEIGHT)), 2.5F) : 0;
}

float bk_model_score_run(const BkModel *model, uint32_t address) {
    enum { KNOWN_CODE = 50, CONVINCING = 20, JOINS_CODE = 2 };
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
