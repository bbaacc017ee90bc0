/* Reading one instruction, to print it or to learn what it refers to. */
#include "base/number.h"
#include "kinds/script/script.h"

#include <math.h>

static void put(const BkScriptWalk *walk, const char *text) {
    if (walk->out)
        g_string_append(walk->out, text);
}

static uint64_t read_value(BkScriptWalk *walk, const BkOperandType *type) {
    return bk_read_uint(&walk->reader, type->size,
                        type->operand_class == BK_OPERAND_JUMP ? type->pointer.endian
                                                               : type->endian);
}

static void add_use(const BkScriptWalk *walk, int64_t target, BkAccess access, int64_t entry) {
    g_array_append_val(walk->script->uses,
                       ((BkScriptUse){walk->instruction.offset, target, access, entry}));
}

static const char *name_of(const BkScript *script, int64_t address) {
    return g_hash_table_lookup(script->names, GUINT_TO_POINTER(address));
}

void bk_script_print_integer(const BkScript *script, const BkOperandType *type, uint64_t stored,
                             GString *out) {
    enum { LARGEST_PLAIN = 9999 };
    int64_t variable = bk_operand_variable(type, stored);
    int64_t value = type->is_signed ? bk_sign_extend(stored, type->size * 8) : (int64_t)stored;
    if (variable >= 0 && name_of(script, variable))
        g_string_append(out, name_of(script, variable));
    else if (type->hex || (ABS(value) > LARGEST_PLAIN &&
                           (type->variable_count || type->operand_class != BK_OPERAND_INTEGER)))
        bk_append_hex(g_string_append(out, "0x"), stored, type->size * 2);
    else
        bk_append_decimal(out, value);
}

void bk_script_print_target(const BkScript *script, int64_t target, GString *out) {
    const BkScriptInstruction *holder =
        name_of(script, target) ? NULL : bk_script_find(script, target);
    g_string_append(out, name_of(script, holder ? holder->offset : target));
    if (holder)
        bk_append_decimal(g_string_append_c(out, '+'), target - holder->offset);
}

static void walk_integer(BkScriptWalk *walk, const BkOperandType *type, bool compared) {
    uint64_t stored = read_value(walk, type);
    int64_t variable = walk->out ? -1 : bk_operand_variable(type, stored);
    if (walk->out)
        bk_script_print_integer(walk->script, type, stored, walk->out);
    else if (variable >= 0)
        add_use(walk, variable, type->written && !compared ? BK_ACCESS_WRITE : BK_ACCESS_READ, -1);
}

/* The lexer has no fractions, so a float is quoted. */
static void walk_float(BkScriptWalk *walk, const BkOperandType *type) {
    uint32_t bits = (uint32_t)read_value(walk, type);
    float value;
    memcpy(&value, &bits, sizeof value);
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (walk->out && isfinite(value))
        g_string_append_printf(walk->out, "\"%s\"",
                               g_ascii_formatd(text, sizeof text, "%.9g", value));
    else if (walk->out)
        g_string_append_printf(walk->out, "raw 0x%08" PRIX32, bits);
}

static void walk_jump(BkScriptWalk *walk, const BkOperandType *type) {
    int64_t at = (int64_t)walk->reader.position;
    uint64_t stored = read_value(walk, type);
    int64_t target = bk_pointer_decode(&type->pointer, stored, at);
    bool inside = target >= walk->script->code_start && target <= (int64_t)walk->script->bytes.size;
    if (!walk->out && inside)
        add_use(walk, target, BK_ACCESS_JUMP, -1);
    else if (walk->out && inside)
        bk_script_print_target(walk->script, target, walk->out);
    else if (walk->out)
        g_string_append_printf(walk->out, "raw 0x%04" PRIX64, stored);
}

static void walk_entry(BkScriptWalk *walk, const BkOperandType *type) {
    const BkScript *script = walk->script;
    uint64_t number = read_value(walk, type);
    int64_t target = number < script->entries->len ? bk_script_entry(script, number)->target : -1;
    if (!walk->out)
        add_use(walk, target, BK_ACCESS_JUMP, (int64_t)number);
    else if (target >= 0 && GPOINTER_TO_UINT(g_hash_table_lookup(
                                script->entry_at, GUINT_TO_POINTER(target))) == number + 1)
        bk_script_print_target(script, target, walk->out);
    else
        bk_script_print_integer(script, type, number, walk->out);
}

/* Single quotes keep the backslashes of a file's name readable. */
static void print_quoted(const char *text, GString *out) {
    bool single = strchr(text, '\\') && !strpbrk(text, "'\n\r\t");
    g_string_append_c(out, single ? '\'' : '"');
    for (; *text; text++) {
        const char *special = single ? NULL : strchr("\n\r\t\\\"", *text);
        if (special)
            g_string_append_c(out, '\\');
        g_string_append_c(out, *text == '\n'   ? 'n'
                               : *text == '\r' ? 'r'
                               : *text == '\t' ? 't'
                                               : *text);
    }
    g_string_append_c(out, single ? '\'' : '"');
}

static bool walk_string(BkScriptWalk *walk, const BkOperandType *type) {
    BkScriptString *string = &walk->string;
    int64_t start = (int64_t)walk->reader.position;
    if (!bk_script_string_read(type, walk->script->charset, &walk->reader, string))
        return false;
    if (!walk->out) {
        BkScriptText text = {
            walk->instruction.offset,
            {start, (int64_t)walk->reader.position - 1},
            type,
            bk_arena_text(walk->script->arena, string->text->str, string->text->len)};
        g_array_append_val(walk->script->texts, text);
        return true;
    }
    print_quoted(string->text->str, walk->out);
    put(walk, string->open ? " open" : string->tail->len ? " tail \"" : "");
    for (guint i = 0; i < string->tail->len; i++)
        bk_append_hex(walk->out, string->tail->data[i], 2);
    put(walk, string->tail->len ? "\"" : "");
    return true;
}

static bool walk_operands(BkScriptWalk *walk, BkOperands operands);

static bool at_end_value(BkScriptWalk *walk, const BkOperandType *type) {
    BkReader before = walk->reader;
    if ((int64_t)read_value(walk, type) == type->until || walk->reader.overrun)
        return true;
    walk->reader = before;
    return false;
}

static bool walk_list(BkScriptWalk *walk, const BkOperandType *type) {
    enum { LONGEST = 4096 };
    uint64_t count = type->counter ? read_value(walk, type->counter) : 0;
    bool grouped = type->items.count > 1;
    put(walk, "[");
    for (uint64_t i = 0; type->counter ? i < count : !at_end_value(walk, type); i++) {
        put(walk, i ? (grouped ? ", [" : ", ") : (grouped ? "[" : ""));
        if (i == LONGEST || !walk_operands(walk, type->items))
            return false;
        put(walk, grouped ? "]" : "");
    }
    put(walk, "]");
    return true;
}

static bool walk_operand(BkScriptWalk *walk, const BkOperandType *type, bool compared);

static bool walk_condition(BkScriptWalk *walk, const BkOperandType *type) {
    const BkYaml *tests = bk_yaml_get(type->options, "tests");
    int64_t all = bk_yaml_int(type->options, "all", -1);
    int64_t mode = all < 0 ? all : (int64_t)read_value(walk, type);
    if (mode != all && mode != bk_yaml_int(type->options, "any", -1))
        return false;
    size_t start = walk->out ? walk->out->len : 0, count = 0;
    for (; !at_end_value(walk, type); count++) {
        int64_t code = (int64_t)read_value(walk, type);
        size_t test = 0;
        while (test < tests->count && bk_yaml_int(tests->items[test], NULL, -1) != code)
            test++;
        put(walk, count == 0 ? "" : mode == all ? " && " : " || ");
        if (test == tests->count || !walk_operand(walk, type->items.types[0], true))
            return false;
        if (walk->out)
            g_string_append_printf(walk->out, " %s ", tests->items[test]->key);
        if (!walk_operand(walk, type->items.types[1], true))
            return false;
    }
    if (walk->out && count == 1 && mode != all)
        g_string_insert(walk->out, (gssize)start, "any ");
    return count > 0;
}

static bool walk_operand(BkScriptWalk *walk, const BkOperandType *type, bool compared) {
    switch (type->operand_class) {
    case BK_OPERAND_INTEGER:
        walk_integer(walk, type, compared);
        break;
    case BK_OPERAND_FLOAT:
        walk_float(walk, type);
        break;
    case BK_OPERAND_JUMP:
        walk_jump(walk, type);
        break;
    case BK_OPERAND_ENTRY:
        walk_entry(walk, type);
        break;
    case BK_OPERAND_STRING:
        return walk_string(walk, type);
    case BK_OPERAND_LIST:
        return walk_list(walk, type);
    case BK_OPERAND_CONDITION:
        return walk_condition(walk, type);
    case BK_OPERAND_DEPTH:
        walk->instruction.depth = (int32_t)read_value(walk, type);
        if (walk->out && walk->instruction.states_depth)
            g_string_append_printf(walk->out, "depth %" PRIu32, (uint32_t)walk->instruction.depth);
        break;
    }
    return true;
}

static bool walk_operands(BkScriptWalk *walk, BkOperands operands) {
    bool first = true;
    for (size_t i = 0; i < operands.count; i++) {
        bool shown =
            operands.types[i]->operand_class != BK_OPERAND_DEPTH || walk->instruction.states_depth;
        put(walk, shown && !first ? ", " : "");
        first &= !shown;
        if (!walk_operand(walk, operands.types[i], false) || walk->reader.overrun)
            return false;
    }
    return true;
}

bool bk_script_walk(BkScriptWalk *walk, uint32_t offset) {
    const BkBytecode *bytecode = walk->script->bytecode;
    BkScriptInstruction *instruction = &walk->instruction;
    if (!walk->out)
        *instruction = (BkScriptInstruction){offset, .first_text = walk->script->texts->len};
    walk->reader = (BkReader){walk->script->bytes, offset, false};
    uint64_t length = 0;
    const BkOpcode *opcode = NULL;
    for (size_t i = 0; i < bytecode->head_count; i++) {
        walk->head[i] = (int64_t)read_value(walk, bytecode->head[i].type);
        if (bytecode->head[i].role == BK_HEAD_OPCODE)
            opcode = g_hash_table_lookup(bytecode->by_code, GUINT_TO_POINTER(walk->head[i]));
        else if (bytecode->head[i].role == BK_HEAD_LENGTH)
            length = (uint64_t)walk->head[i];
    }
    if (walk->reader.overrun || length > bk_reader_left(&walk->reader))
        return false;
    if (bytecode->has_length) {
        walk->reader.span.size = walk->reader.position + length;
        instruction->size = (uint32_t)(walk->reader.span.size - offset);
    }
    if (!opcode)
        return false;
    put(walk, opcode->name);
    put(walk, opcode->operands.count > (opcode->depth && !instruction->states_depth) ? " " : "");
    if (!walk_operands(walk, opcode->operands) ||
        (bytecode->has_length && bk_reader_left(&walk->reader)))
        return false;
    instruction->opcode = opcode;
    instruction->size = (uint32_t)(walk->reader.position - offset);
    return true;
}
