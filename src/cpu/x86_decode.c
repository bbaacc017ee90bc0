#include "cpu/x86.h"

/* Borland's and Microsoft's linkers turn x87 instructions into these interrupts. */
enum { INT = 0xCD, FIRST_ESCAPE = 0x34, ESCAPE_WITH_SEGMENT = 0x3C, ESCAPED_WAIT = 0x3D };

/* Fills `plain` with what follows the INT byte, as a real x87 would have it. */
static bool undo_emulation(BkSpan bytes, uint8_t plain[ZYDIS_MAX_INSTRUCTION_LENGTH]) {
    static const uint8_t segment_prefixes[] = {0x3E, 0x36, 0x2E, 0x26};
    if (bytes.size < 2 || bytes.data[0] != INT || bytes.data[1] < FIRST_ESCAPE ||
        bytes.data[1] > ESCAPED_WAIT)
        return false;
    memset(plain, 0, ZYDIS_MAX_INSTRUCTION_LENGTH);
    memcpy(plain, bytes.data + 1, MIN(bytes.size, ZYDIS_MAX_INSTRUCTION_LENGTH) - 1);
    if (plain[0] == ESCAPE_WITH_SEGMENT) {
        plain[0] = segment_prefixes[plain[1] >> 6];
        plain[1] = 0xD8 | (plain[1] & 7);
    } else {
        plain[0] = plain[0] == ESCAPED_WAIT ? 0x9B : (uint8_t)(plain[0] - FIRST_ESCAPE + 0xD8);
    }
    return true;
}

static bool exists_under_dos(ZydisISASet set) {
    switch (set) {
    case ZYDIS_ISA_SET_I86:
    case ZYDIS_ISA_SET_I186:
    case ZYDIS_ISA_SET_I286REAL:
    case ZYDIS_ISA_SET_I286PROTECTED:
    case ZYDIS_ISA_SET_I386:
    case ZYDIS_ISA_SET_I486:
    case ZYDIS_ISA_SET_I486REAL:
    case ZYDIS_ISA_SET_PENTIUMREAL:
    case ZYDIS_ISA_SET_LAHF:
    case ZYDIS_ISA_SET_X87:
        return true;
    default:
        return false;
    }
}

static BkFlow flow_of(const ZydisDecodedInstruction *zydis, bool has_target) {
    switch (zydis->meta.category) {
    case ZYDIS_CATEGORY_CALL:
        return BK_FLOW_CALL;
    case ZYDIS_CATEGORY_COND_BR:
        return has_target ? BK_FLOW_JUMP : BK_FLOW_NEXT;
    case ZYDIS_CATEGORY_UNCOND_BR:
        return has_target ? BK_FLOW_JUMP : BK_FLOW_INDIRECT;
    case ZYDIS_CATEGORY_RET:
        return BK_FLOW_RETURN;
    default:
        return zydis->mnemonic == ZYDIS_MNEMONIC_UD2 ? BK_FLOW_RETURN : BK_FLOW_NEXT;
    }
}

static uint16_t opcode_of(const ZydisDecodedInstruction *zydis, uint32_t shift) {
    if (shift)
        return BK_X86_EMULATED + (zydis->opcode & 7);
    if (zydis->encoding != ZYDIS_INSTRUCTION_ENCODING_LEGACY ||
        zydis->opcode_map > ZYDIS_OPCODE_MAP_0F)
        return BK_X86_RARE;
    return (uint16_t)(zydis->opcode +
                      (zydis->opcode_map == ZYDIS_OPCODE_MAP_0F ? BK_X86_TWO_BYTE : 0));
}

static void summarise(BkX86 *x86, uint32_t address) {
    const ZydisDecodedInstruction *zydis = &x86->zydis;
    const struct ZydisDecodedInstructionRawImm_ *immediates = zydis->raw.imm;
    bool is_far = zydis->meta.branch_type == ZYDIS_BRANCH_TYPE_FAR && immediates[1].size;
    bool has_target = is_far || immediates->is_relative;
    BkInstruction *out = &x86->common;
    *out = (BkInstruction){
        .address = address,
        .length = zydis->length + x86->shift,
        .flow = flow_of(zydis, has_target),
        .conditional = zydis->meta.category == ZYDIS_CATEGORY_COND_BR,
        .opcode = opcode_of(zydis, x86->shift),
        .value_at = zydis->raw.modrm.offset ? (uint8_t)(zydis->raw.modrm.offset + x86->shift) : 0,
        .prefix_count = x86->shift ? 0 : zydis->raw.prefix_count,
        .displacement_size = zydis->raw.disp.size / 8,
        .immediate_size = (uint8_t)((immediates[0].size + immediates[1].size) / 8),
    };
    if (!has_target || out->flow == BK_FLOW_NEXT)
        return;
    out->access = out->flow == BK_FLOW_CALL ? BK_ACCESS_CALL : BK_ACCESS_JUMP;
    out->field_at = immediates->offset;
    out->field_size = out->immediate_size;
    out->is_far = is_far;
    out->operand = is_far ? (uint32_t)(immediates[1].value.u & 0xFFFF) * 16 +
                                bk_x86_cut(immediates->value.s, immediates->size)
                          : address + out->length + (uint32_t)immediates->value.s;
}

static bool decode(bool is_real, BkSpan bytes, uint32_t address, bool with_operands, BkX86 *out) {
    ZydisDecoder decoder;
    ZydisDecoderContext context;
    ZydisDecoderInit(&decoder,
                     is_real ? ZYDIS_MACHINE_MODE_LEGACY_16 : ZYDIS_MACHINE_MODE_LEGACY_32,
                     is_real ? ZYDIS_STACK_WIDTH_16 : ZYDIS_STACK_WIDTH_32);
    uint8_t plain[ZYDIS_MAX_INSTRUCTION_LENGTH];
    out->shift = is_real && undo_emulation(bytes, plain);
    if (out->shift)
        bytes = (BkSpan){plain, MIN(bytes.size, sizeof plain) - 1};
    if (!ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&decoder, &context, bytes.data, bytes.size,
                                                    &out->zydis)) ||
        (is_real && !exists_under_dos(out->zydis.meta.isa_set)))
        return false;
    summarise(out, address);
    return !with_operands || !out->zydis.operand_count ||
           ZYAN_SUCCESS(ZydisDecoderDecodeOperands(&decoder, &context, &out->zydis, out->operands,
                                                   out->zydis.operand_count));
}

bool bk_x86_decode(const BkCpu *cpu, BkSpan bytes, uint32_t address, BkX86 *out) {
    return decode(cpu == &bk_cpu_x86_16, bytes, address, true, out);
}

static bool decode_common(bool is_real, BkSpan bytes, uint32_t address, BkInstruction *out) {
    BkX86 x86;
    if (!decode(is_real, bytes, address, false, &x86))
        return false;
    *out = x86.common;
    return true;
}

static bool decode_16(BkSpan bytes, uint32_t address, BkInstruction *out) {
    return decode_common(true, bytes, address, out);
}

static bool decode_32(BkSpan bytes, uint32_t address, BkInstruction *out) {
    return decode_common(false, bytes, address, out);
}

bool bk_x86_does_nothing(const BkX86 *x86) {
    const ZydisDecodedOperand *to = &x86->operands[0], *from = &x86->operands[1];
    switch (x86->zydis.mnemonic) {
    case ZYDIS_MNEMONIC_NOP:
        return true;
    case ZYDIS_MNEMONIC_MOV:
    case ZYDIS_MNEMONIC_XCHG:
        return to->type == ZYDIS_OPERAND_TYPE_REGISTER && from->type == to->type &&
               to->reg.value == from->reg.value;
    case ZYDIS_MNEMONIC_LEA:
        return from->mem.base == to->reg.value && !from->mem.index && !from->mem.disp.value;
    default:
        return false;
    }
}

static bool is_register(BkToken token) {
    static const ZydisRegister spans[][2] = {{ZYDIS_REGISTER_AL, ZYDIS_REGISTER_BH},
                                             {ZYDIS_REGISTER_AX, ZYDIS_REGISTER_DI},
                                             {ZYDIS_REGISTER_EAX, ZYDIS_REGISTER_EDI},
                                             {ZYDIS_REGISTER_ES, ZYDIS_REGISTER_GS},
                                             {ZYDIS_REGISTER_ST0, ZYDIS_REGISTER_ST7}};
    for (size_t i = 0; token.length <= 3 && i < G_N_ELEMENTS(spans); i++)
        for (ZydisRegister name = spans[i][0]; name <= spans[i][1]; name++)
            if (bk_token_is(token, ZydisRegisterGetString(name)))
                return true;
    return false;
}

const BkCpu bk_cpu_x86_16 = {
    .name = "16-bit x86",
    .address_size = 2,
    .longest = ZYDIS_MAX_INSTRUCTION_LENGTH,
    .decode = decode_16,
    .is_reserved = is_register,
};

const BkCpu bk_cpu_x86_32 = {
    .name = "32-bit x86",
    .address_size = 4,
    .longest = ZYDIS_MAX_INSTRUCTION_LENGTH,
    .decode = decode_32,
    .is_reserved = is_register,
};
