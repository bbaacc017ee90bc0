/* Instructions as text, in the manner of nasm. */
#include "base/number.h"
#include "cpu/x86.h"

static void append_number(GString *out, uint32_t value) {
    if (value > 9)
        g_string_append_len(out, "0x", 2);
    bk_append_hex(out, value, 1);
}

static void append_register(GString *out, ZydisRegister name) {
    const ZydisShortString *text = ZydisRegisterGetStringWrapped(name);
    g_string_append_len(out, text->data, text->size);
}

static const char *size_name(uint32_t bits) {
    switch (bits) {
    case 8:
        return "byte ";
    case 16:
        return "word ";
    case 32:
        return "dword ";
    case 64:
        return "qword ";
    case 80:
        return "tword ";
    default:
        return "";
    }
}

/* A register of the same size says it already. */
static bool needs_size(const BkX86 *x86, const ZydisDecodedOperand *memory) {
    if (memory->mem.type != ZYDIS_MEMOP_TYPE_MEM ||
        x86->zydis.meta.branch_type == ZYDIS_BRANCH_TYPE_FAR)
        return false;
    for (uint32_t i = 0; i < x86->zydis.operand_count_visible; i++)
        if (x86->operands[i].type == ZYDIS_OPERAND_TYPE_REGISTER &&
            x86->operands[i].size == memory->size &&
            x86->operands[i].visibility == ZYDIS_OPERAND_VISIBILITY_EXPLICIT)
            return false;
    return x86->common.opcode < 0xA0 || x86->common.opcode > 0xA3;
}

static void append_memory(const BkX86 *x86, const ZydisDecodedOperand *operand, const char *name,
                          GString *out) {
    const ZydisDecodedOperandMem *memory = &operand->mem;
    if (needs_size(x86, operand))
        g_string_append(out, size_name(operand->size));
    g_string_append_c(out, '[');
    if (x86->zydis.attributes & ZYDIS_ATTRIB_HAS_SEGMENT) {
        append_register(out, memory->segment);
        g_string_append_c(out, ':');
    }
    if (memory->base)
        append_register(out, memory->base);
    if (memory->index)
        append_register(memory->base ? g_string_append_c(out, '+') : out, memory->index);
    if (memory->index && memory->scale > 1)
        g_string_append_c(g_string_append_c(out, '*'), (char)('0' + memory->scale));
    bool alone = !memory->base && !memory->index;
    int64_t value = memory->disp.value;
    bool negative = !name && !alone && value < 0 && value >= -0x4000;
    if (!alone && (name || value))
        g_string_append_c(out, negative ? '-' : '+');
    if (name)
        g_string_append(out, name);
    else if (alone || value)
        append_number(out, bk_x86_cut(negative ? -value : value, x86->zydis.address_width));
    g_string_append_c(out, ']');
}

static void append_operand(const BkX86 *x86, const ZydisDecodedOperand *operand, BkX86Names names,
                           GString *out) {
    if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER) {
        append_register(out, operand->reg.value);
    } else if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY) {
        append_memory(x86, operand, names.displacement, out);
    } else if (names.immediate) {
        g_string_append(out, names.immediate);
    } else if (operand->type == ZYDIS_OPERAND_TYPE_POINTER) {
        append_number(out, operand->ptr.segment);
        append_number(g_string_append_c(out, ':'), operand->ptr.offset);
    } else {
        append_number(out, operand->imm.is_relative ? x86->common.operand
                                                    : bk_x86_immediate(x86, operand));
    }
}

static void append_prefixes(const BkX86 *x86, GString *out) {
    ZydisInstructionAttributes attributes = x86->zydis.attributes;
    if (attributes & ZYDIS_ATTRIB_HAS_LOCK)
        g_string_append(out, "lock ");
    if (attributes & (ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE))
        g_string_append(out, attributes & ZYDIS_ATTRIB_HAS_REP    ? "rep "
                             : attributes & ZYDIS_ATTRIB_HAS_REPE ? "repe "
                                                                  : "repne ");
    /* A string instruction has no operand to carry its segment. */
    for (uint32_t i = 0; (attributes & ZYDIS_ATTRIB_HAS_SEGMENT) &&
                         !x86->zydis.operand_count_visible && i < x86->zydis.operand_count;
         i++) {
        const ZydisDecodedOperand *operand = &x86->operands[i];
        if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY && operand->mem.base != ZYDIS_REGISTER_DI &&
            operand->mem.base != ZYDIS_REGISTER_EDI) {
            append_register(out, operand->mem.segment);
            g_string_append_c(out, ' ');
        }
    }
}

void bk_x86_format(const BkX86 *x86, BkX86Names names, GString *out) {
    const ZydisDecodedInstruction *zydis = &x86->zydis;
    const ZydisShortString *mnemonic = ZydisMnemonicGetStringWrapped(zydis->mnemonic);
    append_prefixes(x86, out);
    g_string_append_len(out, mnemonic->data, mnemonic->size);
    if (zydis->meta.branch_type == ZYDIS_BRANCH_TYPE_FAR)
        g_string_append(out, zydis->mnemonic == ZYDIS_MNEMONIC_RET ? "f" : " far");
    uint32_t count = zydis->mnemonic == ZYDIS_MNEMONIC_NOP ? 0 : zydis->operand_count_visible;
    for (uint32_t i = 0; i < count; i++) {
        g_string_append_c(out, i ? ',' : ' ');
        if (zydis->mnemonic == ZYDIS_MNEMONIC_PUSH && zydis->raw.imm->size &&
            zydis->operand_width != zydis->stack_width)
            g_string_append(out, size_name(zydis->operand_width));
        append_operand(x86, &x86->operands[i], names, out);
    }
}
