/* The lines of an x86 listing. */
#include "base/number.h"
#include "kinds/executable/program.h"

enum { LONGEST_REMARK = 60 };

static const BkProgramFile *program_of(const BkCode *code) {
    return (const BkProgramFile *)code;
}

static void append_number(GString *out, uint64_t value, uint32_t digits) {
    bk_append_hex(g_string_append_len(out, "0x", 2), value, digits);
}

/* Nothing in it may end the string, a remark or the line, or pass for an address mark. */
static void append_quoted(GString *out, const char *text, size_t most) {
    g_string_append_c(out, '"');
    for (size_t count = 0; *text && count < most; count++) {
        int32_t raw = bk_charset_raw_tag(text), byte = raw < 0 ? (uint8_t)*text : raw;
        const char *next = raw < 0 ? g_utf8_next_char(text) : text + BK_RAW_TAG_LENGTH;
        const char *escaped = byte ? strchr("\n\r\t\"\\", byte) : NULL;
        if (escaped)
            g_string_append_c(g_string_append_c(out, '\\'), byte == '\n'   ? 'n'
                                                            : byte == '\r' ? 'r'
                                                            : byte == '\t' ? 't'
                                                                           : (char)byte);
        else if (raw >= 0 || byte < ' ' || byte == '}' || (byte == ';' && *next == '@'))
            bk_append_hex(g_string_append(out, "\\x"), (uint64_t)byte, 2);
        else
            g_string_append_len(out, text, next - text);
        text = next;
    }
    g_string_append(out, *text ? "\"..." : "\"");
}

static void remark_on_string(const BkCodeWriter *writer, const BkUse *use) {
    const BkFoundString *string = bk_program_string_at(program_of(writer->code), use->target);
    if (!string || string->address != use->target || writer->remark->len)
        return;
    g_string_append(writer->remark, use->certain ? "" : "maybe ");
    append_quoted(g_string_append(writer->remark, string->is_wide ? "L" : ""), string->text,
                  LONGEST_REMARK);
}

void bk_program_spell_segment(const BkAnalysis *analysis, uint32_t segment, GString *out) {
    if (segment == analysis->loading->data_segment && segment != analysis->loading->entry_segment)
        g_string_append(out, "DGROUP");
    else
        bk_append_hex(g_string_append(out, "seg_"), segment, 4);
}

/* What stands for the field at `at`, in `name`; or NULL. */
static const char *spell_field(const BkCodeWriter *writer, BkUses uses, uint32_t at, uint32_t size,
                               char name[], size_t capacity) {
    const BkAnalysis *analysis = writer->analysis;
    const BkUse *use = uses.first;
    while (use < uses.end && use->field_at != at)
        use++;
    if (use == uses.end) {
        if (!bk_is_real_mode(analysis) || !bk_is_relocated(analysis, at))
            return NULL;
        bk_program_spell_segment(analysis, bk_analysis_word(analysis, at),
                                 g_string_truncate(writer->operand, 0));
        return g_strlcpy(name, writer->operand->str, capacity) ? name : NULL;
    }
    remark_on_string(writer, use);
    const char *spelled = use->certain || bk_program_is_named(writer->code, use)
                              ? bk_code_spell(writer, use->target)
                              : NULL;
    if (spelled && size > use->field_size && !bk_is_relocated(analysis, at + 2) &&
        bk_analysis_word(analysis, at + 2))
        return NULL;
    if (spelled != writer->operand->str)
        return spelled;
    return g_strlcpy(name, spelled, capacity) < capacity ? name : NULL;
}

static void write_instruction(const BkCodeWriter *writer, uint32_t address) {
    BkX86 x86;
    bk_analysis_decode_x86(writer->analysis, address, &x86);
    const BkInstruction *common = &x86.common;
    BkX86Names names = {};
    char spelled[2][256];
    if (common->displacement_size > 1 || common->immediate_size) {
        BkUses uses = bk_analysis_uses_at(writer->analysis, address);
        if (common->immediate_size)
            names.immediate = spell_field(writer, uses, bk_x86_immediate_at(&x86),
                                          common->immediate_size, spelled[0], sizeof *spelled);
        if (common->displacement_size)
            names.displacement =
                spell_field(writer, uses, bk_x86_displacement_at(&x86), common->displacement_size,
                            spelled[1], sizeof *spelled);
    }
    bk_x86_format(&x86, names, writer->out);
    if (x86.shift && !writer->remark->len)
        g_string_append(writer->remark, "emulated");
}

static void write_values(const BkCodeWriter *writer, BkItem item, uint32_t size) {
    g_string_append(writer->out, size == 1 ? "db " : size == 2 ? "dw " : "dd ");
    for (uint32_t at = 0; at < item.size; at += size)
        append_number(at ? g_string_append_c(writer->out, ',') : writer->out,
                      bk_load(writer->analysis->memory + item.address + at, size, BK_LITTLE),
                      size * 2);
}

static void write_text(const BkCodeWriter *writer, BkItem item) {
    const BkFoundString *string = bk_program_string_at(program_of(writer->code), item.address);
    const uint8_t *bytes = writer->analysis->memory + item.address;
    if (string && string->address == item.address) {
        append_quoted(g_string_append(writer->out, string->is_wide ? "du " : "db "), string->text,
                      SIZE_MAX);
        g_string_append(writer->out, string->end ? ",\"$\"" : ",0");
        return;
    }
    bool has_end = !g_ascii_isprint(bytes[item.size - 1]);
    g_autofree char *text = g_strndup((const char *)bytes, item.size - has_end);
    append_quoted(g_string_append(writer->out, "db "), text, SIZE_MAX);
    if (has_end)
        append_number(g_string_append_c(writer->out, ','), bytes[item.size - 1], 2);
}

static void write_pointer(const BkCodeWriter *writer, BkItem item) {
    char buffer[256];
    const char *name = spell_field(writer, bk_analysis_uses_at(writer->analysis, item.address),
                                   item.address, item.size, buffer, sizeof buffer);
    if (name)
        g_string_append(g_string_append(writer->out, item.size == 2 ? "dw " : "dd "), name);
    else
        write_values(writer, item, item.size);
}

static void write_statement(const BkCodeWriter *writer, BkItem item) {
    switch (item.type) {
    case BK_ITEM_INSTRUCTION:
        write_instruction(writer, item.address);
        break;
    case BK_ITEM_TEXT:
        write_text(writer, item);
        break;
    case BK_ITEM_POINTER:
        write_pointer(writer, item);
        break;
    case BK_ITEM_FILL:
    case BK_ITEM_PADDING:
        bk_append_decimal(g_string_append(writer->out, "times "), item.size);
        g_string_append_c(writer->out, ' ');
        write_values(writer, (BkItem){item.address, 1}, 1);
        break;
    default:
        write_values(writer, item, item.type == BK_ITEM_WORDS ? 2 : 1);
    }
}

static void write_banner(const BkCodeWriter *writer, uint32_t address) {
    const BkAnalysis *analysis = writer->analysis;
    const uint16_t *segments = analysis->loading->segments;
    if (!bk_is_real_mode(analysis)) {
        if (!bk_marked(analysis, (int64_t)address - 1, BK_MARK_OWN))
            g_string_append_printf(
                writer->out, ";| section %s\n",
                bk_executable_section(program_of(writer->code)->executable, address)->name);
    } else if (analysis->loading->has_relocations &&
               (!address || segments[writer->code->item_at[address - 1]] != segments[address])) {
        bk_program_spell_segment(analysis, segments[address],
                                 g_string_append(writer->out, ";| segment "));
        g_string_append_printf(writer->out, ": this is %04X:%04X\n", segments[address],
                               (address - segments[address] * 16U) & 0xFFFF);
    }
}

static void write_heading(const BkCodeWriter *writer, const BkNode *node) {
    bk_program_write_header(node, writer->out);
}

static uint32_t string_size(const BkCode *code, uint32_t address) {
    const BkFoundString *string = bk_program_string_at(program_of(code), address);
    return string && string->address == address ? string->size : 0;
}

const BkDialect bk_x86_dialect = {write_heading, write_statement, write_banner, string_size};
