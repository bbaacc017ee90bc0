/* What one x86 instruction does to what is known: constants, segments, and the range of an index.
 */
#include "analysis/x86_tracker.h"

enum { LARGEST_TABLE = 4096, DOS = 0x21 };

static bool is_register(const ZydisDecodedOperand *operand, ZydisRegister name) {
    return operand->type == ZYDIS_OPERAND_TYPE_REGISTER && operand->reg.value == name;
}

/* As bk_x86_register, but AH and its kin say nothing of their whole. */
static int32_t register_of(const ZydisDecodedOperand *operand) {
    if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER ||
        (operand->reg.value >= ZYDIS_REGISTER_AH && operand->reg.value <= ZYDIS_REGISTER_BH))
        return -1;
    return bk_x86_register(operand->reg.value);
}

static uint32_t key_of(const ZydisDecodedOperand *operand) {
    if (operand->type != ZYDIS_OPERAND_TYPE_MEMORY)
        return (uint32_t)(register_of(operand) + 1);
    const ZydisDecodedOperandMem *memory = &operand->mem;
    return ((uint32_t)memory->disp.value * 0x9E3779B1U ^ memory->base << 10 ^ memory->index << 20) |
           1U << 31;
}

void bk_x86_forget_register(BkX86State *state, int32_t number) {
    state->registers[number] = (BkX86Value){};
    for (size_t i = 0; i < BK_X86_REGISTERS; i++)
        if (state->registers[i].source == number + 1)
            state->registers[i].source = 0;
    if (state->compared == (uint32_t)number + 1)
        state->compared = 0;
}

void bk_x86_branch(BkX86State *state, ZydisMnemonic jump, bool taken) {
    bool at_most = jump == (taken ? ZYDIS_MNEMONIC_JBE : ZYDIS_MNEMONIC_JNBE);
    if (!state->compared || state->compared_with >= LARGEST_TABLE ||
        (!at_most && jump != (taken ? ZYDIS_MNEMONIC_JB : ZYDIS_MNEMONIC_JNB)))
        return;
    uint32_t count = state->compared_with + at_most;
    if (state->compared > BK_X86_REGISTERS) {
        state->bounded = state->compared;
        state->bound = count;
        return;
    }
    BkX86Value *value = &state->registers[state->compared - 1];
    value->index = (BkX86Index){0, count};
    if (value->source)
        state->registers[value->source - 1].index = (BkX86Index){-value->offset, count};
}

static BkX86Value segment_value(int32_t segment) {
    return (BkX86Value){(uint32_t)segment, .known = segment >= 0, .is_segment = true};
}

static int32_t as_segment(BkX86Value value) {
    return !value.known || value.stepped ? BK_SEGMENT_UNKNOWN
           : value.is_segment            ? (int32_t)value.number
                                         : BK_SEGMENT_FOREIGN;
}

/* MSVC's second form of switch: a table of bytes picks the entry. */
static BkX86Index index_from_bytes(const BkAnalysis *analysis, BkX86Place place) {
    BkX86Index index = {.bytes_at = place.address + (uint32_t)place.index.low,
                        .byte_count = place.index.count};
    for (uint32_t i = 0; i < index.byte_count; i++) {
        if (!bk_marked(analysis, (int64_t)index.bytes_at + i, BK_MARK_OWN))
            return (BkX86Index){};
        index.count = MAX(index.count, analysis->memory[index.bytes_at + i] + 1U);
    }
    return index;
}

static BkX86Value read_memory(const BkX86Stepper *stepper, const ZydisDecodedOperand *memory) {
    const BkX86State *state = stepper->state;
    if (state->bounded && state->bounded == key_of(memory))
        return (BkX86Value){.index.count = state->bound};
    BkX86Place place = bk_x86_locate(stepper, memory);
    if (!place.known || !place.varies)
        return (BkX86Value){};
    if (memory->size == 8 && place.index.count && !place.index.loose)
        return (BkX86Value){.index = index_from_bytes(stepper->analysis, place)};
    return memory->size == stepper->analysis->cpu->address_size * 8
               ? (BkX86Value){.table = place.address, .index = place.index}
               : (BkX86Value){};
}

static BkX86Value read_operand(const BkX86Stepper *stepper, const ZydisDecodedOperand *operand) {
    const BkX86State *state = stepper->state;
    if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
        return read_memory(stepper, operand);
    if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
        return (BkX86Value){
            bk_x86_immediate(&stepper->now, operand), stepper->immediate_use, .known = true,
            .is_segment = bk_is_real_mode(stepper->analysis) &&
                          bk_is_relocated(stepper->analysis, bk_x86_immediate_at(&stepper->now))};
    int32_t number = register_of(operand);
    if (number < 0)
        return is_register(operand, ZYDIS_REGISTER_CS)   ? segment_value(state->cs)
               : is_register(operand, ZYDIS_REGISTER_DS) ? segment_value(state->ds)
               : is_register(operand, ZYDIS_REGISTER_ES) ? segment_value(state->es)
                                                         : (BkX86Value){};
    BkX86Value value = state->registers[number];
    value = operand->size == 8 ? (BkX86Value){.index = value.index} : value;
    value.source = (uint8_t)(number + 1);
    value.offset = 0;
    return value;
}

static BkX86Value add(BkX86Value to, BkX86Value what, int32_t sign) {
    if (to.use || (what.use && sign > 0)) {
        /* The constant that was added to an index is the table's address. */
        bool keeps_base = to.use && (!what.use || to.number > what.number);
        BkX86Value base = keeps_base ? to : what;
        return (BkX86Value){base.number, base.use, .index = keeps_base ? what.index : to.index,
                            .known = true, .stepped = true};
    }
    if (!what.known || what.stepped)
        return (BkX86Value){};
    return (BkX86Value){.source = to.source,
                        .offset = (int32_t)((uint32_t)to.offset + (uint32_t)sign * what.number)};
}

static BkX86Value load_address(const BkX86Stepper *stepper, const ZydisDecodedOperandMem *memory) {
    if (stepper->displacement_use)
        return (BkX86Value){bk_x86_cut(memory->disp.value, stepper->now.zydis.address_width),
                            stepper->displacement_use, .known = true,
                            .stepped = memory->base || memory->index};
    return (BkX86Value){.source = memory->index ? 0 : (uint8_t)(bk_x86_register(memory->base) + 1),
                        .offset = (int32_t)CLAMP(memory->disp.value, -0x10000, 0x10000)};
}

/* The new value of the first operand. */
static BkX86Value result_of(const BkX86Stepper *stepper) {
    const BkX86 *now = &stepper->now;
    const ZydisDecodedOperand *first = &now->operands[0], *second = &now->operands[1];
    int32_t number = register_of(first);
    BkX86Value old = number < 0 ? (BkX86Value){} : stepper->state->registers[number];
    bool to_itself =
        number >= 0 && now->zydis.operand_count > 1 && is_register(second, first->reg.value);
    switch (now->zydis.mnemonic) {
    case ZYDIS_MNEMONIC_MOV:
    case ZYDIS_MNEMONIC_MOVZX:
        return read_operand(stepper, second);
    case ZYDIS_MNEMONIC_POP:
        return stepper->state->pushed;
    case ZYDIS_MNEMONIC_LEA:
        return load_address(stepper, &second->mem);
    case ZYDIS_MNEMONIC_SHL:
    case ZYDIS_MNEMONIC_CBW:
        return (BkX86Value){.index = old.index};
    case ZYDIS_MNEMONIC_ADD:
        return to_itself ? (BkX86Value){.index = old.index}
                         : add(old, read_operand(stepper, second), 1);
    case ZYDIS_MNEMONIC_SUB:
        return to_itself ? (BkX86Value){.known = true}
                         : add(old, read_operand(stepper, second), -1);
    case ZYDIS_MNEMONIC_INC:
    case ZYDIS_MNEMONIC_DEC:
        return add(old, (BkX86Value){1, .known = true},
                   now->zydis.mnemonic == ZYDIS_MNEMONIC_INC ? 1 : -1);
    case ZYDIS_MNEMONIC_XOR:
        return (BkX86Value){.known = to_itself};
    case ZYDIS_MNEMONIC_AND:
        old = read_operand(stepper, second);
        return (BkX86Value){
            .index = {0, old.known && old.number < 256 ? old.number + 1 : 0, .loose = true}};
    default:
        return (BkX86Value){};
    }
}

/* A segment and then an offset are a far pointer, unless the second is only on its way to DS. */
static BkX86Value push(const BkX86Stepper *stepper) {
    BkX86State *state = stepper->state;
    const BkInstruction *instruction = &stepper->now.common;
    BkX86Value value = read_operand(stepper, &stepper->now.operands[0]);
    uint8_t next = stepper->analysis->memory[instruction->address + instruction->length];
    if (next != 0x07 && next != 0x1F && state->pushed.is_segment && state->pushed.known &&
        stepper->now.zydis.operand_width == 16)
        bk_x86_note_address(stepper, value, (int32_t)state->pushed.number);
    if (is_register(&stepper->now.operands[0], ZYDIS_REGISTER_DS))
        state->saved_ds = state->ds;
    value.source = 0;
    return value;
}

/* False if it ends the program. */
static bool call_dos(const BkX86Stepper *stepper) {
    static const uint8_t takes_dx[] = {0x09, 0x0A, 0x1A, 0x25, 0x39, 0x3A, 0x3B, 0x3C, 0x3D,
                                       0x3F, 0x40, 0x41, 0x43, 0x4B, 0x4E, 0x56, 0x5A, 0x5B};
    BkX86State *state = stepper->state;
    bk_x86_note_number(stepper, state->registers[BK_CX]);
    BkUse *use = state->ah >= 0 && memchr(takes_dx, state->ah, sizeof takes_dx)
                     ? bk_x86_note_address(stepper, state->registers[BK_DX], state->ds)
                     : NULL;
    if (use && state->ah == 0x09)
        use->usage = BK_USAGE_PRINTED;
    return state->ah != 0x4C && state->ah != 0x31;
}

static bool interrupt(const BkX86Stepper *stepper) {
    BkX86State *state = stepper->state;
    bk_x86_note_number(stepper, state->registers[BK_AX]);
    bool returns = stepper->now.zydis.raw.imm->value.u != DOS || call_dos(stepper);
    for (int32_t number = BK_AX; number <= BK_BX; number++)
        bk_x86_forget_register(state, number);
    state->ah = -1;
    return returns;
}

static void note_counts_and_ports(const BkX86Stepper *stepper) {
    const ZydisDecodedInstruction *zydis = &stepper->now.zydis;
    if (zydis->meta.category == ZYDIS_CATEGORY_IO) {
        bk_x86_note_number(stepper, stepper->state->registers[BK_DX]);
        bk_x86_note_number(stepper, stepper->state->registers[BK_AX]);
    } else if (zydis->mnemonic == ZYDIS_MNEMONIC_LOOP ||
               (zydis->attributes &
                (ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE))) {
        bk_x86_note_number(stepper, stepper->state->registers[BK_CX]);
    }
}

static void set_segment(const BkX86Stepper *stepper, ZydisRegister name, BkX86Value value) {
    BkX86State *state = stepper->state;
    const BkX86 *now = &stepper->now;
    int32_t segment = as_segment(value);
    bk_x86_note_number(stepper, value);
    if (name == ZYDIS_REGISTER_ES) {
        state->es = segment;
        return;
    }
    /* Programs put DS back from the stack, or from a variable among their code. */
    if (segment == BK_SEGMENT_UNKNOWN && now->zydis.mnemonic == ZYDIS_MNEMONIC_POP)
        segment = state->saved_ds;
    else if (segment == BK_SEGMENT_UNKNOWN && now->zydis.mnemonic == ZYDIS_MNEMONIC_MOV &&
             (now->zydis.attributes & ZYDIS_ATTRIB_HAS_SEGMENT_CS) &&
             stepper->analysis->loading->is_borland)
        segment = stepper->analysis->loading->data_segment;
    state->ds = segment;
}

static void write_register(const BkX86Stepper *stepper, const ZydisDecodedOperand *operand,
                           BkX86Value value) {
    BkX86State *state = stepper->state;
    ZydisRegister name = operand->reg.value;
    int32_t number = bk_x86_register(name);
    if (name == ZYDIS_REGISTER_DS || name == ZYDIS_REGISTER_ES)
        set_segment(stepper, name, value);
    if (number < 0)
        return;
    bool is_constant = value.known && !value.stepped;
    if (number == BK_AX && name != ZYDIS_REGISTER_AL)
        state->ah = is_constant ? (uint8_t)(value.number >> (operand->size == 8 ? 0 : 8)) : -1;
    if (register_of(operand) < 0)
        value = (BkX86Value){.index = is_constant && !value.number ? state->registers[number].index
                                                                   : (BkX86Index){}};
    else if (operand->size == 8)
        value = (BkX86Value){.index = value.index};
    value.source = value.source == number + 1 ? 0 : value.source;
    bk_x86_forget_register(state, number);
    state->registers[number] = value;
}

static void write_operands(const BkX86Stepper *stepper) {
    const BkX86 *now = &stepper->now;
    BkX86State *state = stepper->state;
    bool moves_stack = false;
    for (uint32_t i = 0; i < now->zydis.operand_count; i++) {
        const ZydisDecodedOperand *operand = &now->operands[i];
        if (!(operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE))
            continue;
        if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER)
            state->bounded = state->bounded == key_of(operand) ? 0 : state->bounded;
        else if (register_of(operand) == BK_SP)
            moves_stack = true;
        else
            write_register(stepper, operand, i ? (BkX86Value){} : result_of(stepper));
    }
    if (moves_stack)
        state->pushed = now->zydis.mnemonic == ZYDIS_MNEMONIC_PUSH ? push(stepper) : (BkX86Value){};
}

/* An address that a register holds for comparing with is likely the end of an array. */
static void note_limits(const BkX86Stepper *stepper) {
    for (size_t i = 0; i < 2; i++) {
        int32_t number = register_of(&stepper->now.operands[i]);
        BkX86Value value = number < 0 ? (BkX86Value){} : stepper->state->registers[number];
        BkUse *use = value.use && !value.stepped
                         ? &g_array_index(stepper->analysis->uses, BkUse, value.use - 1)
                         : NULL;
        if (use && use->certain && use->usage != BK_USAGE_PRINTED)
            use->usage = BK_USAGE_COMPARED;
    }
}

bool bk_x86_step(BkX86Stepper *stepper) {
    const BkX86 *now = &stepper->now;
    BkX86State *state = stepper->state;
    if (now->zydis.mnemonic == ZYDIS_MNEMONIC_INT)
        return interrupt(stepper);
    note_counts_and_ports(stepper);
    write_operands(stepper);
    if (now->zydis.mnemonic == ZYDIS_MNEMONIC_CMP) {
        BkX86Value limit = read_operand(stepper, &now->operands[1]);
        state->compared = limit.known && !limit.stepped ? key_of(&now->operands[0]) : 0;
        state->compared_with = limit.number;
        note_limits(stepper);
    } else if (now->zydis.cpu_flags &&
               (now->zydis.cpu_flags->modified | now->zydis.cpu_flags->set_0)) {
        state->compared = 0;
    }
    return true;
}
