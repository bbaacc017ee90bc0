/* How usual each x86 instruction and operand is, in compiled and in hand-written code. */
#include "analysis/likelihood.h"
#include "analysis/x86_tracker.h"

/* Uses in 100,000 instructions, by opcode. Prefixes have none of their own. */
/* clang-format off */
static const uint16_t one_byte[256] = {
      30,  600,  200, 1200,  150,  500,  500,  300,  100,  300,  300,  700,  100,  100,  600,    0,
       5,   80,   10,  100,   10,   40,  400,   10,    5,   80,   10,  120,   10,   20,  800,  400,
      40,  200,   80,  200,  250,  300,    0,    5,   40,  400,  120,  700,  100,  150,    0,    3,
      80, 1000,  300, 1200,   30,   60,    0,    3,  100,  700,  200, 1000,  500,  400,    0,    3,
     300,  150,  150,  200,   40,   30,  250,  250,  200,  120,  100,  100,    3,   20,  100,  100,
    2500,  700,  700,  900,   30, 1000, 1200, 1000,  400,  600,  300,  600,    2,  900,  900,  800,
      60,   60,    1,    1,    0,    0,    0,    0, 1200,  120, 1600,  150,    3,    3,    5,    3,
       5,    5,  500,  400, 2500, 2200,  300,  300,  100,  100,   20,   20,  400,  300,  300,  250,
    1200,  800,    2, 5000,  300, 1400,   60,   80, 1000, 6000, 1400, 9999,  300, 2000,  400,   50,
     300,   40,   40,   40,    2,   10,   30,   30,  200,  200,  800,   60,   50,   40,   30,   10,
     400,  900,  300,  600,   80,   80,   30,   10,  150,   60,  100,  100,  120,   60,   30,   10,
     300,  120,  100,   60,  400,   40,   40,   50, 1400,  500,  600,  400,   10,   60,  350,  350,
     100,  800,  300, 1400,  400,   60,  700, 2000,  200,  400,  200,  400,    5,  400,    1,   30,
     100,  500,   40,  200,    5,    5,    1,   20,  150,  300,   20,   80,   80,  200,   80,   60,
       8,    8,  200,   50,   50,    5,  100,    5, 5000, 1400,   30, 2000,   50,   10,  100,   30,
       0,    1,    0,    0,    5,   10,  500,  700,   50,   50,   50,   50,  100,   30,  300, 3500,
};
/* clang-format on */

static bool is_among(uint32_t opcode, const char *bytes) {
    return opcode && opcode < 256 && strchr(bytes, (int)opcode);
}

static float two_byte_weight(uint32_t opcode, bool is_real) {
    if (is_among(opcode, "\xAF\xB6\xB7\xBE\xBF"))
        return is_real ? 1 : 4;
    switch (opcode / 16) {
    case 8:
        return is_real ? 0.6F : 2;
    case 4:
    case 9:
        return 0.4F;
    case 0:
    case 3:
        return 0.02F;
    default:
        return is_real ? 0.02F : 0.15F;
    }
}

static float weigh_opcode(const BkCpu *cpu, uint32_t opcode) {
    static const char of_dos[] = "\x06\x07\x0E\x16\x17\x1E\x1F\x8C\x8E\x9A\xC4\xC5\xC8\xCA\xCB\xCD"
                                 "\xCF\xE4\xE5\xE6\xE7\xEA\xEC\xED\xEE\xEF\xFA\xFB";
    bool is_real = cpu == &bk_cpu_x86_16;
    if (opcode < BK_X86_TWO_BYTE)
        return ((float)one_byte[opcode] + 0.01F) /
               (!is_real && is_among(opcode, of_dos) ? 20000 : 100);
    if (opcode < BK_X86_EMULATED)
        return two_byte_weight(opcode - BK_X86_TWO_BYTE, is_real);
    return opcode > BK_X86_RARE ? 0.0001F : (opcode == BK_X86_RARE) != is_real ? 0.4F : 0.0001F;
}

static float chance_of_mod_rm(const BkInstruction *instruction, uint8_t byte, bool is_real) {
    /* In thousandths, by mod and r/m. */
    static const uint8_t modes[2][4][8] = {{{14, 10, 10, 10, 40, 60, 12, 10},
                                            {25, 16, 16, 20, 110, 130, 25, 18},
                                            {5, 3, 3, 4, 12, 20, 5, 4},
                                            {120, 55, 50, 45, 45, 15, 50, 40}},
                                           {{6, 5, 4, 4, 25, 25, 170, 30},
                                            {3, 3, 3, 3, 25, 25, 200, 40},
                                            {2, 2, 2, 2, 14, 14, 16, 24},
                                            {100, 40, 50, 55, 25, 15, 40, 35}}};
    static const float registers[8] = {0.32F, 0.13F, 0.14F, 0.12F, 0.02F, 0.05F, 0.12F, 0.1F};
    uint32_t opcode = instruction->opcode;
    bool is_group = (opcode >= 0xD0 && opcode <= 0xFF) || opcode >= BK_X86_EMULATED ||
                    is_among(opcode, "\x80\x81\x83\xC0\xC1");
    float of_register = is_among(opcode, "\x8F\xC6\xC7")   ? 1
                        : is_among(opcode, "\x8C\x8E\xFE") ? 0.4F
                        : is_group                         ? 0.125F
                                                           : registers[byte >> 3 & 7];
    return (float)modes[is_real][byte >> 6][byte & 7] / 1000 * of_register;
}

static float prefix_score(uint8_t prefix, uint32_t opcode, bool is_real) {
    bool is_string = opcode >= 0xA4 && opcode <= 0xAF,
         is_vector = opcode >= BK_X86_TWO_BYTE && !is_real;
    if (prefix == 0x66)
        return is_vector ? -1.5F : -3.5F;
    if (prefix == 0xF2 || prefix == 0xF3)
        return is_string || is_vector ? -1.2F : -9;
    if (prefix == 0x26 || prefix == 0x2E)
        return is_real ? -3.8F : -9;
    return prefix == (is_real ? 0x36 : 0x64) ? -6 : -8.5F;
}

static float number_score(const BkAnalysis *analysis, uint32_t at, uint32_t size,
                          bool is_displacement) {
    int64_t value =
        bk_sign_extend(bk_load(analysis->memory + at, MIN(size, 4), BK_LITTLE), MIN(size, 4) * 8);
    if (bk_is_relocated(analysis, at) || (size == 4 && bk_is_relocated(analysis, at + 2)))
        return -2;
    if (size == 1 && is_displacement)
        return value >= -32 && value <= 32 && value % 2 == 0 ? -3.9F : -6.2F;
    if (size == 1 || (value >= 0 && value < 256 && !is_displacement))
        return bk_byte_score((uint8_t)value) - (size > 1 ? 0.8F : 0);
    if (size == 2) {
        uint32_t target = bk_real_address(analysis->loading->data_segment, (uint32_t)value);
        return is_displacement && bk_marked(analysis, target, BK_MARK_USED) ? -6.5F
               : value >= -256 && value < 0                                 ? -8
               : value >= 0 && value < 0x1000                               ? -9.3F
               : !(value & 0xFF)                                            ? -8.5F
                                                                            : -11.8F;
    }
    if (ABS(value) < 0x1000)
        return -9.5F;
    return ABS(value) < 0x10000 || !(value & 0xFFFF) ||
                   (!analysis->loading->has_relocations && bk_address_exists(analysis, value))
               ? -13.5F
               : -23.5F;
}

static float target_score(const BkAnalysis *analysis, const BkInstruction *instruction) {
    uint32_t target = instruction->operand, size = instruction->field_size;
    float by_chance = -5.55F * (float)size;
    if (instruction->is_far)
        return bk_is_relocated(analysis, instruction->address + instruction->length - 2) ? -6 : -27;
    if (!bk_marked(analysis, target, BK_MARK_OWN) ||
        (target > instruction->address && target < instruction->address + instruction->length))
        return by_chance - 7;
    uint32_t marks = analysis->marks[target];
    if (marks & BK_MARK_START)
        return !bk_is_mid_routine(analysis, target) ? (marks & BK_MARK_DOUBTFUL ? -6.5F : -4)
               : size == 1                          ? -6.5F
                                                    : -11.5F;
    if ((marks & (BK_MARK_CODE | BK_MARK_TABLE | BK_MARK_DATA)) ||
        !bk_x86_may_run(analysis, target))
        return by_chance - 8;
    uint32_t distance = (uint32_t)ABS((int64_t)target - instruction->address);
    if (size == 1)
        return distance <= 32 ? -4.3F : -6;
    return bk_x86_has_frame(analysis, target) ? -6
           : distance < 0x400                 ? -8
           : size == 2                        ? -10.5F
                                              : -13;
}

/* A relocation lies on a whole field, and never on an opcode. */
static bool fits_relocations(const BkAnalysis *analysis, const BkInstruction *instruction) {
    const uint8_t *relocated = analysis->loading->relocated + instruction->address;
    uint32_t immediate = instruction->length - instruction->immediate_size,
             displacement = immediate - instruction->displacement_size;
    for (uint32_t i = 0; i < displacement; i++)
        if (relocated[i])
            return false;
    return relocated[immediate] != BK_RELOCATION_REST &&
           relocated[instruction->length] != BK_RELOCATION_REST;
}

static float add_operands(const BkModel *model, const BkInstruction *instruction, float score) {
    const BkAnalysis *analysis = model->analysis;
    const uint8_t *bytes = analysis->memory + instruction->address;
    bool is_real = bk_is_real_mode(analysis);
    uint32_t immediate = instruction->length - instruction->immediate_size,
             displacement = immediate - instruction->displacement_size;
    if (!fits_relocations(analysis, instruction))
        return -INFINITY;
    for (uint32_t i = 0; i < instruction->prefix_count; i++)
        score += prefix_score(bytes[i], instruction->opcode, is_real);
    if (bk_x86_has_frame(analysis, instruction->address))
        score += 3;
    if (instruction->value_at) {
        uint32_t at = instruction->value_at;
        score += bk_model_score_value(model, instruction,
                                      chance_of_mod_rm(instruction, bytes[at], is_real));
        if (displacement > at + 1)
            score += bytes[at + 1] == 0x24 ? -0.6F : -6;
    }
    if (instruction->displacement_size)
        score += number_score(analysis, instruction->address + displacement,
                              instruction->displacement_size, true);
    if (instruction->access)
        return score + target_score(analysis, instruction);
    if (instruction->opcode == 0xCD)
        return score + (bytes[immediate] == 0x21 ? -0.5F : bytes[immediate] <= 0x33 ? -4.5F : -7);
    if (instruction->immediate_size)
        score += number_score(analysis, instruction->address + immediate,
                              instruction->immediate_size, false);
    return score;
}

const BkOdds bk_x86_odds = {weigh_opcode, add_operands};
