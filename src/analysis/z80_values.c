/* What each Z80 instruction does to tracked values. */
#include "analysis/explorer.h"
#include "cpu/z80.h"

/* Pairs are high byte first. The flags are three bytes of 0 or 1; parity is never known. */
enum { B, C, D, E, H, L, A, CARRY, ZERO, SHADOW, IXH = 2 * SHADOW, IXL, IYH, IYL, NO_REGISTER };

const uint32_t bk_z80_index_registers = 15U << IXH;

static const BkByte opaque = {.tags = BK_TAG_OPAQUE};
static const BkByte nothing = {};

typedef struct Step {
    BkStepper *stepper;
    BkByte *r;
    const BkZ80Form *form;
    const BkInstruction *instruction;
    const uint8_t *bytes;
} Step;

static uint32_t register_of(BkZ80Operand operand) {
    static const uint8_t pairs[] = {B,   D, H, NO_REGISTER, NO_REGISTER, NO_REGISTER, IXH,
                                    IYH, B, D, NO_REGISTER, NO_REGISTER, IXH,         IYH};
    if (operand >= Z80_B && operand <= Z80_A)
        return operand == Z80_A ? A : operand == Z80_AT_HL ? H : operand - Z80_B;
    if (operand >= Z80_IXH && operand <= Z80_IYL)
        return IXH + (operand - Z80_IXH);
    return operand >= Z80_BC && operand <= Z80_AT_IY ? pairs[operand - Z80_BC] : NO_REGISTER;
}

static bool is_pair(BkZ80Operand operand) {
    return operand >= Z80_BC && operand <= Z80_IY;
}

static bool is_memory(BkZ80Operand operand) {
    return operand == Z80_AT_HL || operand == Z80_AT_BC || operand == Z80_AT_DE ||
           operand == Z80_AT_IX || operand == Z80_AT_IY;
}

static BkWord pair(const Step *step, uint32_t high) {
    return high == NO_REGISTER ? (BkWord){opaque, opaque}
                               : (BkWord){step->r[high + 1], step->r[high]};
}

static void set_register(const Step *step, uint32_t number, BkByte byte) {
    step->r[number] = byte;
    if (number < IXH)
        return;
    step->stepper->index_written |= 1U << number;
    memset(step->stepper->state->remembered_keys, 0, sizeof step->stepper->state->remembered_keys);
}

static void set_pair(const Step *step, uint32_t high, BkWord word) {
    if (high != NO_REGISTER) {
        set_register(step, high, word.high);
        set_register(step, high + 1, word.low);
    }
}

static int32_t displacement(const Step *step, BkZ80Operand operand) {
    return operand >= Z80_AT_IX ? (int8_t)step->bytes[step->form->displacement_at] : 0;
}

static int32_t field_key(const Step *step, BkZ80Operand operand) {
    return operand >= Z80_AT_IX
               ? BK_FIELD_KEY + (operand == Z80_AT_IY) * 256 + 128 + displacement(step, operand)
               : -1;
}

static BkByte get(const Step *step, BkZ80Operand operand) {
    if (is_memory(operand))
        return bk_read_through(step->stepper, pair(step, register_of(operand)),
                               displacement(step, operand), field_key(step, operand));
    if (operand == Z80_BYTE)
        return (BkByte){.value = step->bytes[step->form->value_at]};
    if (operand == Z80_AT_WORD)
        return bk_read_variable(step->stepper, step->instruction->operand, BK_SLOT_READ);
    return register_of(operand) == NO_REGISTER
               ? bk_unknown(step->instruction->address, BK_SLOT_READ)
               : step->r[register_of(operand)];
}

static void put(const Step *step, BkZ80Operand operand, BkByte byte) {
    if (is_memory(operand))
        bk_write_through(step->stepper, pair(step, register_of(operand)),
                         displacement(step, operand), field_key(step, operand), byte);
    else if (operand == Z80_AT_WORD)
        bk_write_variable(step->stepper, step->instruction->operand, byte);
    else if (operand == Z80_I && bk_is_known(byte))
        step->stepper->explorer->vector_page = byte.value;
    else if (register_of(operand) != NO_REGISTER)
        set_register(step, register_of(operand), byte);
}

static void set_flag(const Step *step, uint32_t flag, BkByte from, bool value) {
    step->r[flag] = (BkByte){{from.unknowns[0], from.unknowns[1]},
                             0,
                             value,
                             from.tags & (BK_TAG_OPAQUE | BK_TAG_VARIED)};
}

static void load_pair(const Step *step, BkZ80Operand to, BkZ80Operand from) {
    BkStepper *stepper = step->stepper;
    uint32_t operand = step->instruction->operand;
    BkWord word = pair(step, register_of(from));
    if (from == Z80_WORD)
        word = bk_word_from(operand, BK_TAG_LOADED, step->instruction->address);
    else if (from == Z80_AT_WORD)
        word = (BkWord){bk_read_variable(stepper, operand, BK_SLOT_READ),
                        bk_read_variable(stepper, (operand + 1) & 0xFFFF, BK_SLOT_READ_HIGH)};
    if (to == Z80_AT_WORD) {
        bk_write_variable(stepper, operand, word.low);
        bk_write_variable(stepper, (operand + 1) & 0xFFFF, word.high);
    } else if (to == Z80_SP) {
        stepper->stack_lost = true;
        stepper->state->shallow = stepper->state->depth;
    }
    set_pair(step, register_of(to), word);
}

static void arithmetic(const Step *step, BkZ80Operand operand) {
    BkZ80Mnemonic mnemonic = step->form->mnemonic;
    BkByte a = step->r[A], b = get(step, operand);
    BkByte carry = mnemonic == Z80_ADC || mnemonic == Z80_SBC ? step->r[CARRY] : nothing;
    /* These give the same whatever the accumulator holds. */
    if (operand == Z80_A &&
        (mnemonic == Z80_XOR || mnemonic == Z80_SUB || mnemonic == Z80_SBC || mnemonic == Z80_CP))
        a = b = nothing;
    bool logical = mnemonic == Z80_AND || mnemonic == Z80_XOR || mnemonic == Z80_OR;
    int32_t value = mnemonic <= Z80_ADC   ? a.value + b.value + carry.value
                    : mnemonic == Z80_AND ? a.value & b.value
                    : mnemonic == Z80_XOR ? a.value ^ b.value
                    : mnemonic == Z80_OR  ? a.value | b.value
                                          : a.value - b.value - carry.value;
    BkByte result = bk_derive(bk_derive(a, b, 0), carry, (uint32_t)value);
    set_flag(step, CARRY, logical ? nothing : result, value < 0 || value > 0xFF);
    set_flag(step, ZERO, result, result.value == 0);
    if (mnemonic != Z80_CP && !(logical && operand == Z80_A && mnemonic != Z80_XOR))
        step->r[A] = result;
}

/* Of two operands with an origin, the larger is the address and the other the offset. */
static BkWord add_words(BkWord a, BkWord b, int32_t sign, BkByte carry, bool *overflow) {
    int32_t value = (int32_t)bk_word_value(a) + sign * (int32_t)(bk_word_value(b) + carry.value);
    *overflow = value < 0 || value > 0xFFFF;
    bool swap = sign > 0 && (b.high.tags & BK_TAGS_OF_ORIGIN) && !(a.high.tags & BK_TAG_RETURN) &&
                ((b.high.tags & BK_TAG_RETURN) ||
                 (bk_word_value(b) > bk_word_value(a) && bk_word_value(b) < 0xFF00));
    BkWord base = swap ? b : a, offset = swap ? a : b;
    BkByte low = bk_derive(bk_derive(base.low, offset.low, 0), carry, (uint32_t)value);
    BkByte carried = low;
    carried.tags &= BK_TAG_OPAQUE | BK_TAG_VARIED;
    return (BkWord){low,
                    bk_derive(bk_derive(base.high, offset.high, 0), carried, (uint32_t)value >> 8)};
}

static void move_pair(const Step *step, uint32_t high, int32_t by) {
    bool overflow;
    BkWord word = pair(step, high),
           moved = add_words(word, bk_word_from(1, 0, 0), by, nothing, &overflow);
    set_pair(step, high, moved);
}

static void wide_arithmetic(const Step *step) {
    const BkZ80Form *form = step->form;
    uint32_t high = register_of(form->operands[0]);
    BkWord a = pair(step, high), b = pair(step, register_of(form->operands[1]));
    bool overflow;
    BkWord sum = add_words(a, b, form->mnemonic == Z80_SBC ? -1 : 1,
                           form->mnemonic == Z80_ADD ? nothing : step->r[CARRY], &overflow);
    for (size_t i = 0; i < 2 && form->mnemonic == Z80_ADD; i++)
        if (bk_word_value(i ? b : a) <= 0xFF &&
            !bk_word_is_known(i ? a : b) + (bk_word_value(i ? a : b) > 0xFF))
            bk_note_quantity(step->stepper, i ? b : a);
    set_pair(step, high, sum);
    set_flag(step, CARRY, sum.high, overflow);
    if (form->mnemonic != Z80_ADD)
        set_flag(step, ZERO, sum.high, bk_word_value(sum) == 0);
}

static void count(const Step *step, BkZ80Operand operand, int32_t by) {
    if (operand == Z80_SP) {
        step->stepper->state->depth -= by;
    } else if (is_pair(operand)) {
        move_pair(step, register_of(operand), by);
    } else {
        BkByte byte = get(step, operand);
        byte = bk_derive(byte, nothing, (uint32_t)(byte.value + by));
        put(step, operand, byte);
        set_flag(step, ZERO, byte, byte.value == 0);
    }
}

static void shift(const Step *step, BkZ80Mnemonic mnemonic, BkZ80Operand operand) {
    BkByte byte = get(step, operand),
           carry = mnemonic == Z80_RL || mnemonic == Z80_RR ? step->r[CARRY] : nothing;
    bool left = (mnemonic - Z80_RLC) % 2 == 0;
    uint32_t out = left ? byte.value >> 7 : byte.value & 1U;
    uint32_t in = mnemonic <= Z80_RRC   ? out
                  : mnemonic == Z80_SRA ? byte.value >> 7U
                  : mnemonic == Z80_SLL ? 1
                                        : carry.value;
    BkByte result = bk_derive(
        byte, carry, left ? (uint32_t)byte.value << 1 | in : (uint32_t)byte.value >> 1 | in << 7);
    result.tags &= (uint8_t)~BK_TAG_LOADED;
    put(step, operand, result);
    set_flag(step, CARRY, byte, out);
    if (step->form->mnemonic <= Z80_SRL)
        set_flag(step, ZERO, result, result.value == 0);
}

static void bit_operation(const Step *step) {
    const BkZ80Form *form = step->form;
    BkByte byte = get(step, form->operands[1]);
    uint32_t mask = 1U << form->constant;
    if (form->mnemonic == Z80_BIT)
        set_flag(step, ZERO, byte, !(byte.value & mask));
    else
        put(step, form->operands[1],
            bk_derive(byte, nothing,
                      form->mnemonic == Z80_SET ? byte.value | mask : byte.value & ~mask));
}

static void swap(BkByte *registers, uint32_t a, uint32_t b, size_t count) {
    for (size_t i = 0; i < count; i++) {
        BkByte kept = registers[a + i];
        registers[a + i] = registers[b + i];
        registers[b + i] = kept;
    }
}

static void exchange(const Step *step) {
    const BkZ80Form *form = step->form;
    if (form->operands[0] == Z80_AT_SP) {
        BkWord top = bk_state_pop(step->stepper->state, step->instruction->address);
        bk_state_push(step->stepper->state, pair(step, register_of(form->operands[1])));
        set_pair(step, register_of(form->operands[1]), top);
    } else if (form->operands[0] == Z80_DE) {
        swap(step->r, D, H, 2);
    } else {
        swap(step->r, form->mnemonic == Z80_EXX ? B : A,
             SHADOW + (form->mnemonic == Z80_EXX ? B : A), form->mnemonic == Z80_EXX ? 6 : 3);
    }
}

static void block_operation(const Step *step) {
    BkZ80Mnemonic mnemonic = step->form->mnemonic;
    uint32_t variant = (mnemonic - Z80_LDI) % 4;
    bool copies = mnemonic <= Z80_LDDR, inputs = mnemonic >= Z80_INI && mnemonic <= Z80_INDR;
    BkWord from = pair(step, H), to = pair(step, D), size = pair(step, B);
    if (!inputs)
        bk_read_through(step->stepper, from, 0, -1);
    if (copies || inputs)
        bk_write_through(step->stepper, copies ? to : from, 0, -1, opaque);
    if (mnemonic <= Z80_CPDR && variant >= 2)
        bk_note_quantity(step->stepper, size);
    if (mnemonic == Z80_LDIR && !step->stepper->replaying && bk_word_is_known(from) &&
        bk_word_is_known(to) && bk_word_is_known(size))
        g_array_append_val(step->stepper->explorer->copies,
                           ((BkCopy){bk_word_value(from), bk_word_value(to), bk_word_value(size)}));
    for (uint32_t high = B; high <= H; high += 2) {
        if (high == D && !copies)
            continue;
        if (variant >= 2 || high == B)
            set_pair(step, high, (BkWord){opaque, opaque});
        else
            move_pair(step, high, variant ? -1 : 1);
    }
    step->r[ZERO] = opaque;
}

static void stack_operation(const Step *step) {
    BkZ80Operand operand = step->form->operands[0];
    BkState *state = step->stepper->state;
    if (step->form->mnemonic == Z80_PUSH) {
        bk_state_push(state, operand == Z80_AF ? (BkWord){opaque, step->r[A]}
                                               : pair(step, register_of(operand)));
        return;
    }
    BkWord word = bk_state_pop(state, step->instruction->address);
    set_pair(step, register_of(operand), word);
    if (operand == Z80_AF) {
        step->r[A] = word.high;
        step->r[CARRY] = step->r[ZERO] = opaque;
    }
}

static BkTaken test(const Step *step) {
    BkZ80Operand condition = step->form->operands[0];
    if (!step->instruction->conditional)
        return BK_TAKEN;
    if (step->form->mnemonic == Z80_DJNZ) {
        step->r[B] = bk_derive(step->r[B], nothing, step->r[B].value - 1U);
        step->stepper->index_decided = step->r[B].tags & BK_TAG_VARIED;
        return bk_is_known(step->r[B]) ? (BkTaken)(step->r[B].value != 0) : BK_MAYBE_TAKEN;
    }
    BkByte flag = condition == Z80_C || condition == Z80_IF_NC ? step->r[CARRY]
                  : condition <= Z80_IF_Z                      ? step->r[ZERO]
                                                               : opaque;
    step->stepper->index_decided = flag.tags & BK_TAG_VARIED;
    return bk_is_known(flag)
               ? (BkTaken)(flag.value == (condition == Z80_C || condition == Z80_IF_Z))
               : BK_MAYBE_TAKEN;
}

static void other_operation(const Step *step) {
    const BkZ80Form *form = step->form;
    BkByte *r = step->r;
    if (form->mnemonic == Z80_CPL || form->mnemonic == Z80_NEG)
        r[A] = bk_derive(r[A], nothing, ~(uint32_t)r[A].value + (form->mnemonic == Z80_NEG));
    if (form->mnemonic == Z80_SCF || form->mnemonic == Z80_CCF)
        set_flag(step, CARRY, form->mnemonic == Z80_SCF ? nothing : r[CARRY],
                 form->mnemonic == Z80_SCF || !r[CARRY].value);
    if (form->mnemonic == Z80_RLD || form->mnemonic == Z80_RRD)
        put(step, Z80_AT_HL, bk_derive(get(step, Z80_AT_HL), opaque, 0));
    if (form->mnemonic == Z80_IN)
        put(step, form->operands[0], bk_unknown(step->instruction->address, BK_SLOT_READ));
    if (form->mnemonic == Z80_DAA || form->mnemonic == Z80_RLD || form->mnemonic == Z80_RRD)
        r[A] = bk_unknown(step->instruction->address, BK_SLOT_READ_HIGH);
    if (form->mnemonic == Z80_DAA || form->mnemonic >= Z80_NEG || form->mnemonic == Z80_IN)
        r[CARRY] = r[ZERO] = opaque;
}

BkTaken bk_z80_step(BkStepper *stepper, const BkInstruction *instruction, BkWord *target) {
    const BkZ80Form *form = instruction->form;
    const BkZ80Operand *operands = form->operands;
    BkZ80Mnemonic mnemonic = form->mnemonic;
    stepper->address = instruction->address;
    Step step = {stepper, stepper->state->registers, form, instruction,
                 stepper->explorer->analysis->memory + instruction->address};
    if (instruction->flow == BK_FLOW_INDIRECT)
        *target = pair(&step, register_of(operands[0]));
    if (instruction->flow != BK_FLOW_NEXT)
        return test(&step);
    if (mnemonic == Z80_LD && (is_pair(operands[0]) || is_pair(operands[1])))
        load_pair(&step, operands[0], operands[1]);
    else if (mnemonic == Z80_LD)
        put(&step, operands[0], get(&step, operands[1]));
    else if (mnemonic <= Z80_CP && is_pair(operands[0]))
        wide_arithmetic(&step);
    else if (mnemonic <= Z80_CP)
        arithmetic(&step, operands[operands[1] != Z80_NONE]);
    else if (mnemonic <= Z80_RRA)
        shift(&step, mnemonic <= Z80_SRL ? mnemonic : mnemonic - Z80_RLCA + Z80_RLC,
              mnemonic <= Z80_SRL ? operands[0] : Z80_A);
    else if (mnemonic == Z80_INC || mnemonic == Z80_DEC)
        count(&step, operands[0], mnemonic == Z80_INC ? 1 : -1);
    else if (mnemonic >= Z80_LDI && mnemonic <= Z80_OTDR)
        block_operation(&step);
    else if (mnemonic >= Z80_BIT && mnemonic <= Z80_SET)
        bit_operation(&step);
    else if (mnemonic == Z80_PUSH || mnemonic == Z80_POP)
        stack_operation(&step);
    else if (mnemonic == Z80_EX || mnemonic == Z80_EXX)
        exchange(&step);
    else
        other_operation(&step);
    return BK_NOT_TAKEN;
}

bool bk_z80_carries_operand(const BkAnalysis *analysis, const BkState *state) {
    static const uint8_t highs[] = {B, D, H, IXH, IYH};
    for (size_t i = 0; i <= G_N_ELEMENTS(highs); i++) {
        BkByte high =
            i < G_N_ELEMENTS(highs) ? state->registers[highs[i]] : bk_state_peek(state, 0).high;
        bool walks_own_data = (high.tags & BK_TAG_MOVED) && bk_is_known(high) &&
                              bk_ranges_find(analysis->own, bk_range_sized(high.value << 8, 256));
        if ((high.tags & BK_TAG_INDEXED) ||
            ((high.tags & BK_TAG_LOADED) &&
             (walks_own_data ||
              !bk_marked(analysis, high.origin, BK_MARK_ADDRESS | BK_MARK_QUANTITY))))
            return true;
    }
    return false;
}
