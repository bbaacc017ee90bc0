/* Z80 bytes into instructions and text. */
#include "base/number.h"
#include "cpu/z80.h"

static void find_flow(const BkZ80Form *form, BkInstruction *out) {
    switch (form->mnemonic) {
    case Z80_JP:
    case Z80_JR:
    case Z80_DJNZ:
        out->flow = form->value_at ? BK_FLOW_JUMP : BK_FLOW_INDIRECT;
        out->access = form->value_at ? BK_ACCESS_JUMP : BK_ACCESS_NONE;
        out->conditional = form->operands[1] || form->mnemonic == Z80_DJNZ;
        break;
    case Z80_CALL:
    case Z80_RST:
        out->flow = BK_FLOW_CALL;
        out->access = BK_ACCESS_CALL;
        out->conditional = form->operands[1];
        break;
    case Z80_RET:
    case Z80_RETI:
    case Z80_RETN:
        out->flow = BK_FLOW_RETURN;
        out->conditional = form->operands[0];
        break;
    default:
        out->access = form->operands[0] == Z80_AT_WORD   ? BK_ACCESS_WRITE
                      : form->operands[1] == Z80_AT_WORD ? BK_ACCESS_READ
                      : form->operands[1] == Z80_WORD    ? BK_ACCESS_TAKE
                                                         : BK_ACCESS_NONE;
    }
}

static uint16_t opcode_of(const BkZ80Form *form) {
    uint8_t prefix = form->opcode_at ? form->bytes[0] : 0;
    uint32_t page = form->opcode_at == 3 ? 4
                    : prefix == 0xCB     ? 1
                    : prefix == 0xED     ? 2
                    : prefix             ? 3
                                         : 0;
    return (uint16_t)(page * 256 + form->bytes[form->opcode_at]);
}

static bool z80_decode(BkSpan bytes, uint32_t address, BkInstruction *out) {
    const BkZ80Form *form = bk_z80_form_at(bytes);
    if (!form)
        return false;
    *out = (BkInstruction){.form = form,
                           .address = address,
                           .length = form->length,
                           .documented = form->documented,
                           .portable = form->documented,
                           .operand = form->constant,
                           .opcode = opcode_of(form)};
    find_flow(form, out);
    out->value_at = out->access ? 0 : form->value_at;
    if (!out->access || !form->value_at)
        return true;
    out->field_at = form->value_at;
    out->field_size = (uint32_t)(form->length - form->value_at);
    out->operand = (uint32_t)bk_load(bytes.data + out->field_at, out->field_size, BK_LITTLE);
    if (out->field_size == 1) {
        int64_t target = address + form->length + bk_sign_extend(out->operand, 8);
        out->operand = (uint32_t)target & 0xFFFF;
        out->portable = target == out->operand && address + form->length <= 0xFFFF;
    }
    return true;
}

static void append_number(GString *out, uint32_t value, uint32_t digits) {
    bk_append_hex(g_string_append_len(out, "0x", 2), value, digits);
}

static void append_indexed(GString *out, const BkZ80Form *form, BkZ80Operand operand,
                           const uint8_t *bytes, const char *name) {
    int64_t displacement = bk_sign_extend(bytes[form->displacement_at], 8);
    g_string_append(out, operand == Z80_AT_IX ? "(ix" : "(iy");
    g_string_append_c(out, displacement < 0 && !name ? '-' : '+');
    if (name)
        g_string_append(out, name);
    else
        append_number(out, (uint32_t)ABS(displacement), 2);
    g_string_append_c(out, ')');
}

static void append_operand(const BkInstruction *instruction, BkZ80Operand operand,
                           const uint8_t *bytes, const char *name, GString *out) {
    const BkZ80Form *form = instruction->form;
    bool bracketed = operand == Z80_AT_BYTE || operand == Z80_AT_WORD;
    if (bracketed)
        g_string_append_c(out, '(');
    if ((operand == Z80_AT_IX || operand == Z80_AT_IY) && form->displacement_at)
        append_indexed(out, form, operand, bytes, name);
    else if (operand < Z80_BYTE)
        g_string_append(out, bk_z80_operand_names[operand]);
    else if (operand == Z80_BYTE || operand == Z80_AT_BYTE)
        append_number(out, bytes[form->value_at], 2);
    else if (operand == Z80_CONSTANT && form->mnemonic == Z80_RST)
        append_number(out, form->constant, 2);
    else if (operand == Z80_CONSTANT)
        bk_append_decimal(out, form->constant);
    else if (name)
        g_string_append(out, name);
    else
        append_number(out, instruction->operand, 4);
    if (bracketed)
        g_string_append_c(out, ')');
}

static void z80_format(const BkInstruction *instruction, const uint8_t *bytes, const char *operand,
                       GString *out) {
    const BkZ80Form *form = instruction->form;
    g_string_append(out,
                    form->mnemonic == Z80_IDLE ? "no effect" : bk_z80_mnemonics[form->mnemonic]);
    for (size_t i = 0; i < Z80_MAX_OPERANDS && form->operands[i]; i++) {
        g_string_append_c(out, i ? ',' : ' ');
        append_operand(instruction, form->operands[i], bytes, operand, out);
    }
}

const BkCpu bk_cpu_z80 = {
    .name = "z80",
    .address_size = 2,
    .longest = 4,
    .address_count = 0x10000,
    .decode = z80_decode,
    .format = z80_format,
    .assemble = bk_z80_assemble,
    .is_mnemonic = bk_z80_is_mnemonic,
    .is_reserved = bk_z80_is_reserved,
    .mnemonics = bk_z80_mnemonics,
};
