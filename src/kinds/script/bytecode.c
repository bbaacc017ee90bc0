#include "kinds/script/bytecode.h"

#include "base/ranges.h"
#include "base/suggest.h"
#include "project/tree.h"

enum { MAX_LIKENESS = 32, MAX_OPERANDS = 64 };

typedef struct Loader {
    BkBytecode *bytecode;
    BkEndian endian;
    BkDiag *diag;
} Loader;

void bk_bytecode_free(BkBytecode *bytecode) {
    if (!bytecode)
        return;
    g_hash_table_unref(bytecode->types);
    g_hash_table_unref(bytecode->by_code);
    g_hash_table_unref(bytecode->by_name);
    g_ptr_array_unref(bytecode->names);
    g_ptr_array_unref(bytecode->banks);
    bk_arena_free(bytecode->arena);
    g_free(bytecode);
}

const BkOpcode *bk_bytecode_find(const BkBytecode *bytecode, const char *name, size_t length) {
    char lower[64] = {};
    for (size_t i = 0; i < length && length < sizeof lower; i++)
        lower[i] = g_ascii_tolower(name[i]);
    return g_hash_table_lookup(bytecode->by_name, lower);
}

size_t bk_bytecode_entry_size(const BkBytecode *bytecode) {
    size_t size = bytecode->table_pointer.size;
    for (size_t i = 0; i < bytecode->table_extras.count; i++)
        size += bytecode->table_extras.types[i]->size;
    return size;
}

int64_t bk_operand_variable(const BkOperandType *type, uint64_t stored) {
    for (const BkVariables *bank = type->variables;
         bank && bank < type->variables + type->variable_count; bank++) {
        int64_t distance = (int64_t)stored - bank->values.first;
        if (bk_range_holds(bank->values, (int64_t)stored) && distance % type->step == 0 &&
            distance / type->step < BK_VARIABLE_STEP)
            return (bank->bank + 1) * (int64_t)BK_VARIABLE_STEP + distance / type->step;
    }
    return -1;
}

int64_t bk_operand_store_variable(const BkOperandType *type, int64_t variable) {
    for (size_t i = 0; i < type->variable_count; i++) {
        int64_t stored = type->variables[i].values.first + variable % BK_VARIABLE_STEP * type->step;
        if (type->variables[i].bank + 1 == variable / BK_VARIABLE_STEP &&
            stored <= type->variables[i].values.last)
            return stored;
    }
    return -1;
}

static bool is_name(const char *text) {
    return (g_ascii_isalpha(*text) || *text == '_') && strlen(text) < 48 &&
           !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")];
}

static const BkOperandType *find_type(const Loader *loader, const char *name, BkPlace place) {
    const BkOperandType *type = g_hash_table_lookup(loader->bytecode->types, name);
    if (type)
        return type;
    g_autofree const char **names =
        (const char **)g_hash_table_get_keys_as_array(loader->bytecode->types, NULL);
    g_autofree char *advice = bk_suggest(name, names);
    bk_error(loader->diag, place, "no type '%s' is defined before this; %s", name, advice);
    return NULL;
}

static const BkOperandType *find_integer(const Loader *loader, const BkYaml *name) {
    const BkOperandType *type = find_type(loader, name->text, name->place);
    if (!type || type->operand_class == BK_OPERAND_INTEGER)
        return type;
    bk_error(loader->diag, name->place, "'%s' wants an integer type, found '%s'", name->key,
             name->text);
    return NULL;
}

static bool read_operands(const Loader *loader, const char *text, BkPlace place, BkOperands *out) {
    const BkOperandType *types[MAX_OPERANDS];
    g_auto(GStrv) words = g_strsplit_set(text, " ,", -1);
    out->count = 0;
    for (char **word = words; *word; word++) {
        char *star = strchr(*word, '*');
        int64_t repeats = **word != '\0';
        if (star)
            *star = '\0';
        if ((star && !bk_parse_number(*word, &repeats)) ||
            repeats > (int64_t)(MAX_OPERANDS - out->count))
            return bk_error(loader->diag, place, "wanted up to %d types, such as 'u8 3*u16'",
                            MAX_OPERANDS);
        for (; repeats > 0; repeats--)
            if (!(types[out->count++] = find_type(loader, star ? star + 1 : *word, place)))
                return false;
    }
    out->types = bk_arena_alloc(loader->bytecode->arena, out->count * sizeof *types);
    memcpy(out->types, types, out->count * sizeof *types);
    return true;
}

static bool read_variables(const Loader *loader, BkOperandType *type) {
    const BkYaml *banks = bk_yaml_get(type->options, "variables");
    GPtrArray *known = loader->bytecode->banks;
    type->variable_count = banks ? banks->count : 0;
    type->variables =
        bk_arena_alloc(loader->bytecode->arena, type->variable_count * sizeof *type->variables);
    for (size_t i = 0; i < type->variable_count; i++) {
        const BkYaml *bank = banks->items[i];
        guint number = known->len;
        if (!g_ptr_array_find_with_equal_func(known, bank->key, g_str_equal, &number))
            g_ptr_array_add(known, (char *)bank->key);
        if (!is_name(bank->key) || g_ascii_isdigit(bank->key[strlen(bank->key) - 1]) ||
            known->len > BK_MAX_BANKS)
            return bk_error(loader->diag, bank->place,
                            "wanted one of at most %d names of banks, which end in no "
                            "digit, found '%s'",
                            BK_MAX_BANKS, bank->key);
        type->variables[i] = (BkVariables){number, bk_yaml_range(bank, NULL, (BkRange){})};
    }
    return true;
}

static const char *missing_option(const Loader *loader, const BkOperandType *type) {
    const BkYaml *options = type->options;
    switch (type->operand_class) {
    case BK_OPERAND_LIST:
        return !type->items.count || !type->counter == (type->until < 0)
                   ? "'of', and 'count' or 'until'"
                   : NULL;
    case BK_OPERAND_CONDITION:
        return type->items.count != 2 || type->until < 0 || !bk_yaml_get(options, "tests") ||
                       !bk_yaml_get(options, "all") != !bk_yaml_get(options, "any")
                   ? "'tests', 'until', two types in 'of', and both or neither of 'all' and 'any'"
                   : NULL;
    case BK_OPERAND_STRING:
        if (bk_yaml_flag(options, "cells", false))
            return type->until < 0 ? "'until' with 'cells'" : NULL;
        if (bk_yaml_flag(options, "rest", false))
            return loader->bytecode->has_length ? NULL
                                                : "a 'length' in the head to take the 'rest'";
        return type->end.size ? NULL : "'end', 'rest' or 'cells'";
    case BK_OPERAND_ENTRY:
        return loader->bytecode->table ? NULL : "the bytecode to have a 'table'";
    default:
        return NULL;
    }
}

static BkPointerFormat pointer_format(const Loader *loader, const BkYaml *options) {
    const BkYaml *format = bk_yaml_get(options, "format");
    BkPointerFormat pointer = bk_pointer_format(format, 0);
    pointer.endian = bk_yaml_get(format, "endian") ? pointer.endian : loader->endian;
    return pointer;
}

static bool add_type(const Loader *loader, const BkYaml *options) {
    BkBytecode *bytecode = loader->bytecode;
    g_autoptr(GByteArray) end = g_byte_array_new();
    bk_write_hex(end, bk_yaml_text(options, "end", ""));
    BkOperandType *type = bk_arena_alloc(bytecode->arena, sizeof *type);
    *type = (BkOperandType){
        .name = options->key,
        .operand_class = (BkOperandClass)bk_yaml_choice(options, "is", bk_operand_classes, 0),
        .options = options,
        .size = (uint32_t)bk_yaml_int(options, "size", 2),
        .endian = loader->endian,
        .is_signed = bk_yaml_flag(options, "signed", false),
        .hex = bk_yaml_flag(options, "hex", false),
        .written = bk_yaml_flag(options, "written", false),
        .step = bk_yaml_int(options, "step", 1),
        .pointer = pointer_format(loader, options),
        .until = bk_yaml_int(options, "until", -1),
        .end = {(const uint8_t *)bk_arena_text(bytecode->arena, (const char *)end->data, end->len),
                end->len},
        .translated = bk_yaml_flag(options, "translate", false),
        .block = bk_yaml_text(options, "block", ""),
        .role = (BkBlockRole)bk_yaml_choice(options, "role", bk_block_roles, 0),
    };
    if (type->operand_class == BK_OPERAND_JUMP || type->operand_class == BK_OPERAND_FLOAT)
        type->size = type->operand_class == BK_OPERAND_JUMP ? type->pointer.size : 4;
    bytecode->has_jumps |= type->operand_class == BK_OPERAND_JUMP;
    const BkYaml *counter = bk_yaml_get(options, "count");
    if (!read_variables(loader, type) ||
        !read_operands(loader, bk_yaml_text(options, "of", ""), options->place, &type->items) ||
        (counter && !(type->counter = find_integer(loader, counter))))
        return false;
    for (size_t i = 0; i < type->items.count; i++)
        if (type->items.types[i]->operand_class == BK_OPERAND_DEPTH)
            return bk_error(loader->diag, options->place, "a depth cannot be part of another type");
    g_hash_table_insert(bytecode->types, (char *)type->name, type);
    const char *missing = missing_option(loader, type);
    return !missing ||
           bk_error(loader->diag, options->place, "the type '%s' needs %s", type->name, missing);
}

static void add_builtin_types(const Loader *loader) {
    static const char *const names[] = {"u8", "s8", "u16", "s16", "u32", "s32", "f32"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        BkOperandType *type = bk_arena_alloc(loader->bytecode->arena, sizeof *type);
        *type = (BkOperandType){
            names[i],       *names[i] == 'f' ? BK_OPERAND_FLOAT : BK_OPERAND_INTEGER,
            NULL,           MIN(1U << i / 2, 4),
            loader->endian, *names[i] == 's',
            .step = 1};
        g_hash_table_insert(loader->bytecode->types, (char *)names[i], type);
    }
}

static bool add_opcode(const Loader *loader, const BkYaml *line) {
    BkBytecode *bytecode = loader->bytecode;
    BkOpcode *opcode = bk_arena_alloc(bytecode->arena, sizeof *opcode);
    size_t length = strcspn(line->text, " ");
    opcode->name = bk_arena_text(bytecode->arena, line->text, length);
    if (!bk_parse_number(line->key, &opcode->code) || opcode->code < 0 ||
        opcode->code > UINT32_MAX || !is_name(opcode->name))
        return bk_error(loader->diag, line->place,
                        "wanted a line such as '0x12: NAME u8 u16', found '%s: %s'", line->key,
                        line->text);
    if (bk_bytecode_find(bytecode, opcode->name, length) ||
        g_ascii_strcasecmp(opcode->name, "entry") == 0 ||
        !g_hash_table_insert(bytecode->by_code, GUINT_TO_POINTER(opcode->code), opcode))
        return bk_error(loader->diag, line->place,
                        "the name %s or the code %s is already in use; change one", opcode->name,
                        line->key);
    g_hash_table_insert(bytecode->by_name, g_ascii_strdown(opcode->name, -1), opcode);
    g_ptr_array_add(bytecode->names, (char *)opcode->name);
    if (!read_operands(loader, line->text + length, line->place, &opcode->operands))
        return false;
    for (size_t i = 0; i < opcode->operands.count; i++)
        if (opcode->operands.types[i]->operand_class == BK_OPERAND_DEPTH)
            opcode->depth = opcode->operands.types[i];
    return true;
}

static bool read_head(const Loader *loader) {
    BkBytecode *bytecode = loader->bytecode;
    const BkYaml *head = bk_yaml_get(bytecode->options, "head");
    if (head->count > BK_MAX_HEAD || !bk_yaml_get(head, "opcode"))
        return bk_error(loader->diag, head->place,
                        "'head' wants up to %d fields, one of them 'opcode'", BK_MAX_HEAD);
    for (; bytecode->head_count < head->count; bytecode->head_count++) {
        const BkYaml *field = head->items[bytecode->head_count];
        BkHeadRole role = strcmp(field->key, "opcode") == 0   ? BK_HEAD_OPCODE
                          : strcmp(field->key, "length") == 0 ? BK_HEAD_LENGTH
                                                              : BK_HEAD_STICKY;
        bytecode->head[bytecode->head_count] =
            (BkHeadField){field->key, role, find_integer(loader, field)};
        if (!bytecode->head[bytecode->head_count].type)
            return false;
        if (!is_name(field->key) || bk_bytecode_find(bytecode, field->key, strlen(field->key)))
            return bk_error(loader->diag, field->place, "'%s' must be a name that no opcode has",
                            field->key);
    }
    return true;
}

static bool read_table(const Loader *loader) {
    BkBytecode *bytecode = loader->bytecode;
    const BkYaml *table = bytecode->table, *counter = bk_yaml_get(table, "count");
    const char *follows = bk_yaml_text(table, "follows", "");
    bytecode->table_pointer = pointer_format(loader, table);
    bytecode->lands = bk_yaml_int(table, "lands", 0);
    bytecode->entry_follows = bk_bytecode_find(bytecode, follows, strlen(follows));
    if ((*follows && !bytecode->entry_follows) || (!counter && !bk_yaml_get(table, "file")) ||
        !is_name(bk_yaml_text(table, "prefix", "script")))
        return bk_error(loader->diag, table->place,
                        "a table needs 'file' or 'count'; 'follows' must name an "
                        "opcode, and 'prefix' be a name");
    return (!counter || (bytecode->table_counter = find_integer(loader, counter))) &&
           read_operands(loader, bk_yaml_text(table, "extra", ""), table->place,
                         &bytecode->table_extras);
}

static const BkYaml *resolve(BkArena *arena, const BkYaml *all, const BkYaml *name, uint32_t depth,
                             BkDiag *diag) {
    const BkYaml *own = bk_yaml_get(all, bk_yaml_text(name, NULL, ""));
    if (!own || depth > MAX_LIKENESS) {
        bk_error(diag, name->place, "'bytecodes' has no '%s', or it is like itself",
                 bk_yaml_text(name, NULL, ""));
        return NULL;
    }
    const BkYaml *like = bk_yaml_get(own, "like");
    const BkYaml *base = like ? resolve(arena, all, like, depth + 1, diag) : NULL;
    return like && !base ? NULL : bk_yaml_overlay(arena, base, own);
}

static bool fill(BkBytecode *bytecode, BkDiag *diag) {
    const BkYaml *options = bytecode->options;
    if (!options ||
        !bk_schema_check(options, (const BkKey *[]){bk_bytecode_keys, NULL}, NULL, diag))
        return false;
    Loader loader = {bytecode,
                     (BkEndian)bk_yaml_choice(options, "endian", bk_endian_names, BK_LITTLE), diag};
    bytecode->header_size = (size_t)bk_yaml_int(options, "header", 0);
    bytecode->table = bk_yaml_get(options, "table");
    bytecode->has_length = bk_yaml_get(bk_yaml_get(options, "head"), "length") != NULL;
    add_builtin_types(&loader);
    const BkYaml *types = bk_yaml_get(options, "types"), *opcodes = bk_yaml_get(options, "opcodes");
    for (size_t i = 0; types && i < types->count; i++)
        if (!add_type(&loader, types->items[i]))
            return false;
    bool ok = true;
    for (size_t i = 0; i < opcodes->count; i++)
        ok &= add_opcode(&loader, opcodes->items[i]);
    return ok && read_head(&loader) && (!bytecode->table || read_table(&loader));
}

BkBytecode *bk_bytecode_load(const BkNode *node, BkDiag *diag) {
    BkBytecode *bytecode = g_new(BkBytecode, 1);
    *bytecode =
        (BkBytecode){.arena = bk_arena_new(),
                     .types = g_hash_table_new(g_str_hash, g_str_equal),
                     .by_code = g_hash_table_new(NULL, NULL),
                     .by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     .names = g_ptr_array_new_null_terminated(1, NULL, TRUE),
                     .banks = g_ptr_array_new()};
    bytecode->options =
        resolve(bytecode->arena, bk_yaml_get(node->tree->profile->root, "bytecodes"),
                bk_yaml_get(node->options, "bytecode"), 0, diag);
    if (!fill(bytecode, diag))
        g_clear_pointer(&bytecode, bk_bytecode_free);
    return bytecode;
}
