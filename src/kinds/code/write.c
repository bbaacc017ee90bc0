/* Writing a listing that bunkai, pasmo and GNU as all read alike. */
#include "base/number.h"
#include "base/order.h"
#include "kinds/code/writer.h"

#define INDENT "    "
/* A label for address 0: GNU as takes only a difference of labels as a count, and only a label as
 * the target of a relative jump. */
#define ZERO "address_zero"

static void append_number(GString *out, uint32_t value, uint32_t digits) {
    bk_append_hex(g_string_append_len(out, "0x", 2), value, digits);
}

const char *bk_code_spell(const BkCodeWriter *writer, uint32_t address) {
    const BkCode *code = writer->code;
    if (code->names[address])
        return bk_listing_spell(code->names[address], writer->scope);
    uint32_t start = code->item_at[address];
    if (!bk_marked(writer->analysis, address, BK_MARK_OWN) || !code->names[start])
        return NULL;
    g_string_assign(writer->operand, bk_listing_spell(code->names[start], writer->scope));
    bk_append_decimal(g_string_append_c(writer->operand, '+'), address - start);
    return writer->operand->str;
}

static void write_values(const BkCodeWriter *writer, uint32_t address, uint32_t count,
                         uint32_t size) {
    g_string_append(writer->out, size == 1 ? "defb " : "defw ");
    for (uint32_t i = 0; i < count; i++) {
        if (i)
            g_string_append_c(writer->out, ',');
        append_number(
            writer->out,
            (uint32_t)bk_load(writer->analysis->memory + address + i * size, size, BK_LITTLE),
            size * 2);
    }
}

/* A loaded value gets the name of a variable that is used elsewhere, since that cannot move. */
static const char *operand_name(const BkCodeWriter *writer, const BkInstruction *instruction) {
    const BkAnalysis *analysis = writer->analysis;
    if (!instruction->field_size)
        return bk_structures_spell_displacement(writer->code->structures, analysis, instruction,
                                                g_string_truncate(writer->operand, 0))
                   ? writer->operand->str
                   : NULL;
    if (instruction->field_size == 1 && !bk_marked(analysis, instruction->operand, BK_MARK_OWN))
        return g_string_prepend(
                   g_string_assign(writer->operand, bk_code_spell(writer, instruction->operand)),
                   ZERO "+")
            ->str;
    if (bk_marked(analysis, instruction->address, BK_MARK_ADDRESS))
        return bk_code_spell(writer, instruction->operand);
    bool is_variable = instruction->operand > UINT8_MAX &&
                       !bk_marked(analysis, instruction->address, BK_MARK_NUMBER) &&
                       !bk_marked(analysis, instruction->operand, BK_MARK_OWN | BK_MARK_NEIGHBOUR);
    return is_variable ? bk_code_spell(writer, instruction->operand) : NULL;
}

static void write_instruction(const BkCodeWriter *writer, BkItem item) {
    BkInstruction instruction;
    bk_analysis_decode(writer->analysis, item.address, &instruction);
    const uint8_t *bytes = writer->analysis->memory + item.address;
    const char *name = operand_name(writer, &instruction);
    bool whole = instruction.length == item.size;
    writer->analysis->cpu->format(&instruction, bytes, name,
                                  whole && instruction.portable ? writer->out : writer->remark);
    if (whole && instruction.portable) {
        if (instruction.access && !instruction.field_size && writer->annotated) {
            const BkAnnotation *target = bk_code_annotation(writer->code, instruction.operand);
            g_string_append(writer->remark, target && target->name ? target->name : "");
        }
        return;
    }
    bool has_address = whole && name && instruction.field_size == 2;
    write_values(writer, item.address, has_address ? instruction.field_at : item.size, 1);
    if (has_address)
        g_string_append_printf(writer->out, ",(%s) & 255,(%s) >> 8", name, name);
}

static void write_text(const BkCodeWriter *writer, BkItem item) {
    GString *out = g_string_append(writer->out, "defb ");
    bool quoting = false;
    for (uint32_t i = 0; i < item.size; i++) {
        uint8_t byte = writer->analysis->memory[item.address + i];
        bool quotable = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
        if (quoting && !quotable)
            g_string_append_c(out, '"');
        if (i && !(quoting && quotable))
            g_string_append_c(out, ',');
        if (quotable && !quoting)
            g_string_append_c(out, '"');
        if (quotable)
            g_string_append_c(out, (char)byte);
        else
            append_number(out, byte, 2);
        quoting = quotable;
    }
    if (quoting)
        g_string_append_c(out, '"');
}

static void write_byte_of_address(const BkCodeWriter *writer, uint32_t address) {
    const BkUse *use = bk_analysis_uses_at(writer->analysis, address).first;
    g_string_append_printf(writer->out, use->form == BK_USE_HIGH ? "defb ((%s)" : "defb (%s)",
                           bk_code_spell(writer, use->target));
    if (use->form == BK_USE_DISTANCE)
        g_string_append_printf(writer->out, "-(%s)",
                               use->base == address ? "$" : bk_code_spell(writer, use->base));
    else
        g_string_append(writer->out, use->form == BK_USE_HIGH ? " >> 8)" : " & 255");
    if (use->bias)
        g_string_append_printf(writer->out, "%+" PRId32, use->bias);
}

static void write_statement(const BkCodeWriter *writer, BkItem item) {
    uint8_t first = writer->analysis->memory[item.address];
    switch (item.type) {
    case BK_ITEM_INSTRUCTION:
        write_instruction(writer, item);
        break;
    case BK_ITEM_BYTES:
        write_values(writer, item.address, item.size, 1);
        break;
    case BK_ITEM_WORDS:
        write_values(writer, item.address, item.size / 2, 2);
        break;
    case BK_ITEM_TEXT:
        write_text(writer, item);
        break;
    case BK_ITEM_POINTER:
        g_string_append(g_string_append(writer->out, "defw "),
                        bk_code_spell(writer, bk_analysis_word(writer->analysis, item.address)));
        break;
    case BK_ITEM_BYTE_OF_ADDRESS:
        write_byte_of_address(writer, item.address);
        break;
    case BK_ITEM_FILL:
        g_string_append_printf(writer->out, "defs %" PRIu32 ",0x%02X", item.size, first);
        break;
    case BK_ITEM_PADDING:
        g_string_append_printf(writer->out, "defs 0x%04" PRIX32 "-($-" ZERO "),0x%02X",
                               item.address + item.size, first);
        break;
    }
}

static int compare_with_item(const void *address, const void *item) {
    uint32_t left = *(const uint32_t *)address, right = ((const BkItem *)item)->address;
    return BK_ORDER(left, right);
}

void bk_code_write_line(const BkCode *code, uint32_t address, GString *out) {
    g_autoptr(GString) operand = g_string_new(NULL);
    g_autoptr(GString) remark = g_string_new(NULL);
    const BkItem *item =
        bsearch(&address, code->items->data, code->items->len, sizeof *item, compare_with_item);
    code->dialect->statement(&(BkCodeWriter){code, code->analysis, true, "", out, operand, remark},
                             *item);
    if (remark->len)
        g_string_append_printf(out, " {%s}", remark->str);
}

static void write_equate(const BkCodeWriter *writer, uint32_t address, const char *value) {
    const BkAnnotation *annotation =
        writer->annotated ? bk_code_annotation(writer->code, address) : NULL;
    bk_listing_write_above(writer->out, annotation ? annotation->above : NULL);
    size_t start = writer->out->len;
    g_string_append(g_string_append(writer->out, bk_code_spell(writer, address)), ": equ ");
    if (value)
        g_string_append(writer->out, value);
    else
        append_number(writer->out, address, 4);
    bk_listing_end_line(writer->out, start, address, NULL, annotation ? annotation->comment : NULL);
}

/* Notes about the inside of a line. */
static void write_inner_notes(const BkCodeWriter *writer, BkItem item) {
    bool is_whole = item.type != BK_ITEM_PADDING && item.type != BK_ITEM_FILL;
    for (uint32_t i = 1; writer->annotated && is_whole && i < item.size; i++) {
        const BkAnnotation *annotation = bk_code_annotation(writer->code, item.address + i);
        if (annotation && annotation->name) {
            g_autofree char *value = g_strdup_printf("$+%" PRIu32, i);
            write_equate(writer, item.address + i, value);
        } else if (annotation) {
            g_autofree char *words = g_strjoin(" ", annotation->above ? annotation->above : "",
                                               annotation->comment, NULL);
            g_string_append_printf(writer->out, ";| at +%" PRIu32 ": %s\n", i,
                                   g_strstrip(g_strdelimit(words, "\n", ' ')));
        }
    }
}

static const char *reason_at(const BkAnalysis *analysis, uint32_t address) {
    uint32_t marks = analysis->marks[address];
    return marks & BK_MARK_PADDING    ? "padding"
           : marks & BK_MARK_DOUBTFUL ? "guessed, doubtful"
           : marks & BK_MARK_GUESSED  ? "guessed"
           : marks & BK_MARK_BY_RUN   ? "executed"
           : marks & BK_MARK_BY_TABLE ? "table"
                                      : "flow";
}

static void write_item(BkCodeWriter *writer, BkItem item, bool starts_block) {
    const BkAnnotation *annotation =
        writer->annotated ? bk_code_annotation(writer->code, item.address) : NULL;
    const char *name = writer->code->names[item.address];
    const BkDialect *dialect = writer->code->dialect;
    if (starts_block && dialect->before_block)
        dialect->before_block(writer, item.address);
    write_inner_notes(writer, item);
    bk_listing_write_above(writer->out, annotation ? annotation->above : NULL);
    if (name) {
        const char *spelled = bk_listing_spell(name, writer->scope);
        g_string_append(g_string_append(writer->out, spelled), ":\n");
        writer->scope = *spelled == '.' ? writer->scope : name;
    }
    size_t start = writer->out->len;
    g_string_append_len(writer->out, INDENT, sizeof INDENT - 1);
    g_string_truncate(writer->remark, 0);
    dialect->statement(writer, item);
    if (starts_block && item.type == BK_ITEM_INSTRUCTION && !writer->remark->len)
        g_string_append(writer->remark, reason_at(writer->analysis, item.address));
    bk_listing_end_line(writer->out, start, item.address,
                        writer->remark->len ? writer->remark->str : NULL,
                        annotation ? annotation->comment : NULL);
}

static bool ends_block(const BkAnalysis *analysis, BkItem previous, BkItem item) {
    if ((previous.type == BK_ITEM_INSTRUCTION) != (item.type == BK_ITEM_INSTRUCTION))
        return item.type != BK_ITEM_PADDING;
    if (item.type != BK_ITEM_INSTRUCTION)
        return bk_marked(analysis, item.address,
                         BK_MARK_CALLED | BK_MARK_JUMPED | BK_MARK_ENTRY | BK_MARK_SEED |
                             BK_MARK_USED);
    return !(analysis->lengths[previous.address] & BK_RUNS_ON) &&
           !(analysis->marks[previous.address] & analysis->marks[item.address] & BK_MARK_PADDING);
}

static bool needs_zero(const BkCode *code) {
    for (guint i = 0; i < code->items->len; i++)
        if (g_array_index(code->items, BkItem, i).type == BK_ITEM_PADDING)
            return true;
    for (guint i = 0; i < code->analysis->uses->len; i++) {
        const BkUse *use = &g_array_index(code->analysis->uses, BkUse, i);
        if (use->field_size == 1 && !bk_marked(code->analysis, use->target, BK_MARK_OWN))
            return true;
    }
    return false;
}

static void write_heading(const BkCodeWriter *writer, const BkNode *node) {
    bk_listing_write_heading(writer->out, node);
    bk_structures_write_equates(writer->code->structures, writer->out);
    if (needs_zero(writer->code))
        g_string_append(writer->out, ZERO ": equ $\n");
}

const BkDialect bk_z80_dialect = {write_heading, write_statement};

static void write_equates(const BkCodeWriter *writer) {
    BK_FOR_EACH_IN (writer->code->nameable, address)
        if (writer->code->names[address] && !bk_marked(writer->analysis, address, BK_MARK_OWN))
            write_equate(writer, address, NULL);
}

GString *bk_code_write_listing(const BkNode *node) {
    const BkCode *code = node->model;
    g_autoptr(GString) operand = g_string_new(NULL);
    g_autoptr(GString) remark = g_string_new(NULL);
    BkCodeWriter writer = {code,
                           code->analysis,
                           g_hash_table_size(code->annotations) > 0,
                           "",
                           g_string_sized_new((size_t)code->items->len * 56),
                           operand,
                           remark};
    code->dialect->heading(&writer, node);
    write_equates(&writer);
    for (guint i = 0; i < code->items->len; i++) {
        const BkItem *item = &g_array_index(code->items, BkItem, i);
        size_t before = writer.out->len;
        if (i == 0 || item[-1].address + item[-1].size != item->address)
            g_string_append_printf(writer.out, "\n" INDENT "org 0x%04" PRIX32 "\n", item->address);
        else if (ends_block(code->analysis, item[-1], *item))
            g_string_append_c(writer.out, '\n');
        write_item(&writer, *item, writer.out->len > before);
    }
    return writer.out;
}
