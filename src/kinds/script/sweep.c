/* From bytes to a list of entries and instructions. */
#include "base/number.h"
#include "kinds/script/blocks.h"
#include "kinds/script/script.h"

enum { MAX_REPORTS = 5, MAX_SCRIPT = BK_VARIABLE_STEP - 1 };

static bool read_table(BkScript *script, const char *name, BkDiag *diag) {
    const BkBytecode *bytecode = script->bytecode;
    const BkOperandType *counter = bytecode->table_counter;
    const BkPointerFormat *format = &bytecode->table_pointer;
    bool apart = bk_yaml_get(bytecode->table, "file") != NULL;
    BkReader reader = {script->table_bytes, apart ? 0 : bytecode->header_size, false};
    size_t size = bk_bytecode_entry_size(bytecode);
    uint64_t count =
        counter ? bk_read_uint(&reader, counter->size, counter->endian) : reader.span.size / size;
    if (reader.overrun || count * size > bk_reader_left(&reader) ||
        (apart && count * size != bk_reader_left(&reader)))
        return bk_error(diag, bk_at(name),
                        "its table should have %" PRIu64 " entries of %zu bytes, but has %zu bytes "
                        "for them; is the file whole, and the bytecode the right one?",
                        count, size, bk_reader_left(&reader));
    if (!apart)
        script->code_start = (uint32_t)(reader.position + count * size);
    for (guint i = 0; i < count; i++, reader.position += size) {
        uint64_t stored = bk_load(reader.span.data + reader.position, format->size, format->endian);
        int64_t position = bk_pointer_decode(format, stored, (int64_t)reader.position);
        int64_t target = position + bytecode->lands;
        bool inside =
            position >= 0 && target >= script->code_start && target <= (int64_t)script->bytes.size;
        g_array_append_val(script->entries, ((BkScriptEntry){stored, inside ? target : -1,
                                                             reader.position + format->size}));
        if (inside && !g_hash_table_contains(script->entry_at, GUINT_TO_POINTER(target)))
            g_hash_table_insert(script->entry_at, GUINT_TO_POINTER(target),
                                GUINT_TO_POINTER(i + 1));
    }
    return true;
}

/* Decoding starts again only where the table vouches for an instruction. */
static uint32_t next_sure_start(const BkScript *script, uint32_t offset) {
    uint32_t next = offset + 1;
    while (
        next < script->bytes.size &&
        !g_hash_table_contains(script->entry_at, GUINT_TO_POINTER(next + script->bytecode->lands)))
        next++;
    return next;
}

static void report_unknown(const BkScriptWalk *walk, const char *name, BkDiag *diag) {
    const BkBytecode *bytecode = walk->script->bytecode;
    size_t field = 0;
    while (bytecode->head[field].role != BK_HEAD_OPCODE)
        field++;
    const BkOpcode *opcode =
        g_hash_table_lookup(bytecode->by_code, GUINT_TO_POINTER(walk->head[field]));
    BkPlace place = bk_at_offset(name, walk->instruction.offset);
    if (opcode)
        bk_warn(diag, place,
                "the operands of %s are not as the profile says, so %" PRIu32
                " bytes are left as data; "
                "correct its line under 'opcodes'",
                opcode->name, walk->instruction.size);
    else
        bk_warn(diag, place,
                "unknown opcode 0x%02" PRIX64 ", so %" PRIu32
                " bytes are left as data; add it under "
                "'opcodes' in the profile",
                walk->head[field], walk->instruction.size);
}

static void read_instructions(BkScript *script, const char *name, BkDiag *diag) {
    BkScriptWalk walk = {.script = script, .string = bk_script_string_new()};
    uint32_t unknown = 0;
    for (uint32_t offset = script->code_start; offset < script->bytes.size;
         offset += walk.instruction.size) {
        guint uses = script->uses->len;
        if (!bk_script_walk(&walk, offset)) {
            g_array_set_size(script->uses, uses);
            g_array_set_size(script->texts, walk.instruction.first_text);
            if (!walk.instruction.size)
                walk.instruction.size = next_sure_start(script, offset) - offset;
            if (unknown++ < MAX_REPORTS)
                report_unknown(&walk, name, diag);
        }
        g_array_append_val(script->instructions, walk.instruction);
    }
    if (unknown > MAX_REPORTS)
        bk_warn(diag, bk_at(name), "%" PRIu32 " more stretches are left as data",
                unknown - MAX_REPORTS);
    bk_script_string_clear(&walk.string);
}

static void work_out_blocks(BkScript *script) {
    BkBlocks blocks = {};
    for (guint i = 0; i < script->instructions->len; i++) {
        BkScriptInstruction *instruction = bk_script_instruction(script, i);
        const BkOpcode *opcode = instruction->opcode;
        bool leaves =
            opcode && opcode->depth && opcode->depth->role != BK_BLOCK_OPENS && blocks.count;
        instruction->indent = (uint8_t)(blocks.count - leaves);
        if (!opcode || !opcode->depth)
            continue;
        instruction->states_depth =
            instruction->depth < 0 || bk_blocks_expect(&blocks, opcode) != instruction->depth;
        bk_blocks_apply(&blocks, (BkOpenBlock){opcode, instruction->depth, i});
    }
    for (size_t i = 0; i < blocks.count; i++)
        bk_script_instruction(script, blocks.open[i].index)->states_depth = true;
}

bool bk_script_sweep(BkScript *script, const char *name, BkDiag *diag) {
    script->arena = bk_arena_new();
    script->entries = g_array_new(FALSE, FALSE, sizeof(BkScriptEntry));
    script->instructions = g_array_new(FALSE, FALSE, sizeof(BkScriptInstruction));
    script->texts = g_array_new(FALSE, FALSE, sizeof(BkScriptText));
    script->uses = g_array_new(FALSE, FALSE, sizeof(BkScriptUse));
    script->entry_at = g_hash_table_new(NULL, NULL);
    if (script->bytes.size < script->bytecode->header_size || script->bytes.size > MAX_SCRIPT)
        return bk_error(diag, bk_at(name),
                        "a script must have from %zu bytes to under 16 MiB, found %zu",
                        script->bytecode->header_size, script->bytes.size);
    script->code_start = (uint32_t)script->bytecode->header_size;
    if (script->bytecode->table && !read_table(script, name, diag))
        return false;
    read_instructions(script, name, diag);
    work_out_blocks(script);
    return true;
}

void bk_script_forget(BkScript *script) {
    g_clear_pointer(&script->arena, bk_arena_free);
    g_clear_pointer(&script->entries, g_array_unref);
    g_clear_pointer(&script->instructions, g_array_unref);
    g_clear_pointer(&script->texts, g_array_unref);
    g_clear_pointer(&script->uses, g_array_unref);
    g_clear_pointer(&script->entry_at, g_hash_table_unref);
}

static int compare_with_offset(const void *offset, const void *item) {
    const BkScriptInstruction *instruction = item;
    int64_t distance = *(const int64_t *)offset - instruction->offset;
    return distance < 0 ? -1 : distance >= instruction->size;
}

const BkScriptInstruction *bk_script_find(const BkScript *script, int64_t offset) {
    const GArray *all = script->instructions;
    return all->len ? bsearch(&offset, all->data, all->len, sizeof(BkScriptInstruction),
                              compare_with_offset)
                    : NULL;
}
