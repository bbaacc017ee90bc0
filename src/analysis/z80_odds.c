/* How usual each Z80 instruction and operand is. */
#include "analysis/likelihood.h"
#include "cpu/z80.h"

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

static float weigh_opcode(const BkCpu *cpu, uint32_t opcode) {
    static const uint8_t starts[][3] = {{}, {1, 0xCB}, {1, 0xED}, {1, 0xDD}, {3, 0xDD, 0xCB}};
    const uint8_t *start = starts[opcode / 256];
    uint8_t bytes[6] = {start[1], start[2]};
    bytes[start[0]] = (uint8_t)opcode;
    BkInstruction instruction;
    cpu->decode((BkSpan){bytes, sizeof bytes}, 0, &instruction);
    return instruction.opcode == opcode ? weight_of(instruction.form) : 0.0005F;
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

static float add_operands(const BkModel *model, const BkInstruction *instruction, float score) {
    const BkAnalysis *analysis = model->analysis;
    const BkZ80Form *form = instruction->form;
    const uint8_t *bytes = analysis->memory + instruction->address;
    if (form->displacement_at)
        score += ABS((int8_t)bytes[form->displacement_at]) < 24 ? -4.0F : -8.5F;
    if (instruction->field_size)
        return score + target_score(model, instruction);
    if (instruction->access && !bk_marked(analysis, instruction->operand, BK_MARK_START) &&
        bk_marked(analysis, instruction->operand, BK_MARK_OWN))
        score -= 2;
    if (!instruction->value_at)
        return score;
    return score + bk_model_score_value(model, instruction,
                                        expf(bk_byte_score(bytes[instruction->value_at])));
}

const BkOdds bk_z80_odds = {weigh_opcode, add_operands};
