/* Which numbers in an x86 instruction are addresses, or may be. */
#include "analysis/x86_tracker.h"

uint32_t bk_x86_add_use(BkAnalysis *analysis, BkUse use) {
    use.width = MAX(use.width, 1);
    g_array_append_val(analysis->uses, use);
    return analysis->uses->len;
}

static BkUse *use_of(const BkX86Stepper *stepper, BkX86Value value) {
    return value.use ? &g_array_index(stepper->analysis->uses, BkUse, value.use - 1) : NULL;
}

void bk_x86_note_number(const BkX86Stepper *stepper, BkX86Value value) {
    BkUse *use = use_of(stepper, value);
    if (use && !use->certain && !value.stepped)
        use->usage = BK_USAGE_NUMBER;
}

BkUse *bk_x86_note_address(const BkX86Stepper *stepper, BkX86Value value, int32_t segment) {
    BkUse *use = use_of(stepper, value);
    if (segment == BK_SEGMENT_FOREIGN)
        bk_x86_note_number(stepper, value);
    if (!use || segment < 0)
        return NULL;
    if (bk_is_real_mode(stepper->analysis) && !use->certain) {
        use->target = bk_real_address((uint32_t)segment, use->target - use->base);
        use->base = (uint32_t)segment * 16;
    }
    use->certain = true;
    return use;
}

static int32_t segment_of(const BkX86Stepper *stepper, const ZydisDecodedOperandMem *memory) {
    const BkLoading *loading = stepper->analysis->loading;
    if (memory->segment == ZYDIS_REGISTER_FS || memory->segment == ZYDIS_REGISTER_GS)
        return BK_SEGMENT_UNKNOWN;
    if (!bk_is_real_mode(stepper->analysis))
        return 0;
    if (memory->segment == ZYDIS_REGISTER_SS) {
        int32_t base = bk_x86_register(memory->base);
        return base != BK_BP && base != BK_SP && loading->stack_segment == loading->data_segment
                   ? loading->data_segment
                   : BK_SEGMENT_UNKNOWN;
    }
    return memory->segment == ZYDIS_REGISTER_CS   ? stepper->state->cs
           : memory->segment == ZYDIS_REGISTER_ES ? stepper->state->es
                                                  : stepper->state->ds;
}

static BkX86Value value_of(const BkX86Stepper *stepper, ZydisRegister name) {
    int32_t number = bk_x86_register(name);
    return number < 0 ? (BkX86Value){} : stepper->state->registers[number];
}

BkX86Place bk_x86_locate(const BkX86Stepper *stepper, const ZydisDecodedOperand *memory) {
    int32_t segment = segment_of(stepper, &memory->mem);
    uint32_t offset = (uint32_t)memory->mem.disp.value;
    BkX86Place place = {};
    const ZydisRegister names[] = {memory->mem.base, memory->mem.index};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        BkX86Value value = value_of(stepper, names[i]);
        bool is_base = value.use && !stepper->displacement_use && (!i || memory->mem.scale <= 1);
        offset += is_base ? value.number : 0;
        if (names[i] && (!is_base || value.stepped)) {
            place.varies = true;
            place.index = value.index;
        }
    }
    place.address = bk_x86_address(stepper->analysis, segment, offset);
    place.known = segment >= 0 && bk_address_exists(stepper->analysis, place.address);
    return place;
}

static BkAccess access_of(const BkX86Stepper *stepper, const ZydisDecodedOperand *memory,
                          uint32_t target) {
    if (memory->mem.type == ZYDIS_MEMOP_TYPE_AGEN)
        return BK_ACCESS_TAKE;
    /* A call through the slot of an import is a call of that import. */
    if (stepper->now.common.flow != BK_FLOW_NEXT &&
        bk_marked(stepper->analysis, target, BK_MARK_NEIGHBOUR))
        return stepper->now.common.flow == BK_FLOW_CALL ? BK_ACCESS_CALL : BK_ACCESS_JUMP;
    return memory->actions & ZYDIS_OPERAND_ACTION_MASK_READ ? BK_ACCESS_READ : BK_ACCESS_WRITE;
}

static bool also_writes(const ZydisDecodedOperand *memory, BkAccess access) {
    return access == BK_ACCESS_READ && (memory->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE);
}

/* With relocations, just those fields hold addresses; without, whatever points into the image. */
static bool is_flat_address(const BkAnalysis *analysis, uint32_t field_at, uint32_t value) {
    return analysis->loading->has_relocations
               ? bk_is_relocated(analysis, field_at) && bk_address_exists(analysis, value)
               : bk_range_holds(analysis->loading->data, value);
}

static void note_displacement(BkX86Stepper *stepper, const ZydisDecodedOperand *memory) {
    BkAnalysis *analysis = stepper->analysis;
    uint32_t size = stepper->now.common.displacement_size,
             at = bk_x86_displacement_at(&stepper->now);
    uint32_t value = bk_x86_cut(memory->mem.disp.value, size * 8);
    int32_t segment = segment_of(stepper, &memory->mem);
    bool is_real = bk_is_real_mode(analysis), indexed = memory->mem.base || memory->mem.index;
    if (segment < 0 || size < analysis->cpu->address_size ||
        (is_real ? value >= BK_SEGMENT_SIZE : !is_flat_address(analysis, at, value)))
        return;
    uint32_t target = bk_x86_address(analysis, segment, value);
    bool in_code_segment = memory->mem.segment == ZYDIS_REGISTER_CS;
    BkUse use = {stepper->now.common.address,
                 at,
                 size,
                 target,
                 access_of(stepper, memory, target),
                 !is_real || !indexed ||
                     (in_code_segment && bk_marked(analysis, target, BK_MARK_OWN)),
                 .base = (uint32_t)segment * 16,
                 .width = (uint8_t)MIN(memory->size / 8, BK_LONGEST_INSTRUCTION + 1),
                 .usage = indexed ? BK_USAGE_INDEXED : BK_USAGE_PLAIN};
    use.width = use.access == BK_ACCESS_TAKE ? 1 : use.width;
    stepper->displacement_use = bk_x86_add_use(analysis, use);
    if (use.certain && bk_address_exists(analysis, target))
        analysis->marks[target] |=
            BK_MARK_USED | (use.access == BK_ACCESS_READ && !indexed ? BK_MARK_READ : 0);
    if (also_writes(memory, use.access)) {
        use.access = BK_ACCESS_WRITE;
        bk_x86_add_use(analysis, use);
    }
}

static void note_pointer(const BkX86Stepper *stepper, const ZydisDecodedOperand *memory) {
    BkX86Value base = value_of(stepper, memory->mem.base);
    if (stepper->displacement_use) {
        bk_x86_note_number(stepper, base);
        return;
    }
    if (!base.use || memory->mem.type != ZYDIS_MEMOP_TYPE_MEM ||
        memory->mem.disp.value > base.number ||
        (memory->mem.index && bk_is_real_mode(stepper->analysis)) ||
        !bk_x86_note_address(stepper, base, segment_of(stepper, &memory->mem)))
        return;
    BkX86Place place = bk_x86_locate(stepper, memory);
    BkAccessThrough access = {stepper->now.common.address, place.address,
                              access_of(stepper, memory, 0), place.varies};
    if (!place.known)
        return;
    if (access.access == BK_ACCESS_READ)
        stepper->analysis->marks[place.address] |= BK_MARK_READ;
    g_array_append_val(stepper->analysis->accesses, access);
    if (also_writes(memory, access.access)) {
        access.access = BK_ACCESS_WRITE;
        g_array_append_val(stepper->analysis->accesses, access);
    }
}

static BkUsage usage_of_immediate(const BkX86 *now) {
    const ZydisDecodedOperand *to = &now->operands[0];
    int32_t number = to->type == ZYDIS_OPERAND_TYPE_REGISTER ? bk_x86_register(to->reg.value) : -1;
    bool is_pointer = number == BK_BX || number == BK_SI || number == BK_DI;
    switch (now->zydis.mnemonic) {
    case ZYDIS_MNEMONIC_MOV:
        return is_pointer || number == BK_DX ? BK_USAGE_POINTER
               : number == BK_CX             ? BK_USAGE_ARITHMETIC
                                             : BK_USAGE_STORED;
    case ZYDIS_MNEMONIC_PUSH:
        return BK_USAGE_ARGUMENT;
    case ZYDIS_MNEMONIC_CMP:
        return BK_USAGE_COMPARED;
    case ZYDIS_MNEMONIC_ADD:
        return number == BK_SP ? BK_USAGE_NUMBER : is_pointer ? BK_USAGE_POINTER : BK_USAGE_STORED;
    case ZYDIS_MNEMONIC_ENTER:
    case ZYDIS_MNEMONIC_RET:
        return BK_USAGE_NUMBER;
    default:
        return number == BK_SP ? BK_USAGE_NUMBER : BK_USAGE_ARITHMETIC;
    }
}

/* A 32-bit constant may be a far pointer, or two arguments. */
static void note_real_immediate(BkX86Stepper *stepper, BkUse use, uint32_t value) {
    BkAnalysis *analysis = stepper->analysis;
    bool is_pushed = use.usage == BK_USAGE_ARGUMENT, is_double = use.field_size == 4;
    if (bk_is_relocated(analysis, use.field_at) || (use.field_size == 1 && !is_pushed))
        return;
    use.certain = is_double && bk_is_relocated(analysis, use.field_at + 2);
    if (is_double && !use.certain && !is_pushed && value >= BK_SEGMENT_SIZE)
        return;
    int32_t ds = stepper->state->ds;
    uint32_t segment = use.certain ? value >> 16
                       : ds < 0    ? analysis->loading->data_segment
                                   : (uint32_t)ds;
    uint32_t as_code = bk_real_address(stepper->state->cs, value);
    if (use.usage < BK_USAGE_COMPARED && use.usage > BK_USAGE_POINTER &&
        bk_address_exists(analysis, as_code))
        stepper->explorer->notes[as_code] |= BK_SEEN_LOADED;
    use.field_size = MIN(use.field_size, 2);
    use.base = segment * 16;
    use.target = bk_real_address(segment, value);
    stepper->immediate_use = bk_x86_add_use(analysis, use);
}

static void note_immediate(BkX86Stepper *stepper, const ZydisDecodedOperand *operand) {
    const BkX86 *now = &stepper->now;
    uint32_t value = bk_x86_immediate(now, operand);
    BkUse use = {now->common.address,
                 bk_x86_immediate_at(now),
                 now->zydis.raw.imm->size / 8U,
                 value,
                 BK_ACCESS_TAKE,
                 .usage = (uint8_t)usage_of_immediate(now)};
    if (bk_is_real_mode(stepper->analysis)) {
        note_real_immediate(stepper, use, value);
    } else if (use.field_size == 4 && is_flat_address(stepper->analysis, use.field_at, value)) {
        use.certain = stepper->analysis->loading->has_relocations ||
                      use.usage < BK_USAGE_COMPARED || now->zydis.mnemonic == ZYDIS_MNEMONIC_MOV;
        stepper->immediate_use = bk_x86_add_use(stepper->analysis, use);
    }
}

void bk_x86_note_operands(BkX86Stepper *stepper) {
    const BkX86 *now = &stepper->now;
    stepper->immediate_use = stepper->displacement_use = 0;
    if (now->zydis.mnemonic == ZYDIS_MNEMONIC_NOP || now->common.access)
        return;
    for (uint32_t i = 0; i < now->zydis.operand_count; i++) {
        const ZydisDecodedOperand *operand = &now->operands[i];
        if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY) {
            if (operand->mem.disp.has_displacement)
                note_displacement(stepper, operand);
            note_pointer(stepper, operand);
        } else if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE && now->zydis.raw.imm->size &&
                   !now->zydis.raw.imm[1].size) {
            note_immediate(stepper, operand);
        }
    }
}
