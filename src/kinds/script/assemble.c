/* A whole listing into a script and its table. */
#include "base/number.h"
#include "kinds/script/assembler.h"
#include "project/patches.h"

static bool never([[maybe_unused]] BkToken token) {
    return false;
}

static void define_banks(const BkScriptAssembler *assembler) {
    const GPtrArray *banks = assembler->bytecode->banks;
    for (guint i = 0; i < banks->len; i++) {
        BkSymbol *symbol =
            bk_symbols_use(assembler->assembly->symbols, banks->pdata[i], strlen(banks->pdata[i]));
        bk_symbol_define(
            symbol, bk_expr_number(assembler->assembly->arena, (i + 1) * (int64_t)BK_VARIABLE_STEP),
            assembler->bytecode->options->place, NULL);
    }
}

static void check_blocks_closed(BkScriptAssembler *assembler, const char *name) {
    for (size_t i = 0; i < assembler->blocks.count; i++) {
        const BkOpenBlock *block = &assembler->blocks.open[i];
        if (!block->stated)
            assembler->ok = bk_error(assembler->diag, bk_at_line(name, (uint32_t)block->index),
                                     "this %s is never closed", block->opener->name);
    }
}

/* Labels count from the start of the code, so a pointer's base is shifted to match. */
static void add_jumps(BkScriptAssembler *assembler, BkFragment *fragment, int64_t code_start) {
    for (guint i = 0; i < assembler->late->len; i++) {
        const BkLateValue *late = &g_array_index(assembler->late, BkLateValue, i);
        if (late->type->operand_class != BK_OPERAND_JUMP)
            continue;
        if (late->value->type == BK_EXPR_NUMBER)
            assembler->ok = bk_error(assembler->diag, late->place,
                                     "a jump wants a label, or 'raw' and the value to store");
        BkPointerFormat *format = bk_arena_alloc(assembler->assembly->arena, sizeof *format);
        *format = late->type->pointer;
        format->base -= format->relative ? 0 : code_start;
        BkFixup fixup = {late->at, late->value, assembler->assembly->symbols, .pointer = format,
                         .place = late->place};
        g_array_append_val(fragment->fixups, fixup);
    }
}

static bool is_settled(const BkNode *node, int64_t offset) {
    for (guint i = 0; i < node->notes->len; i++) {
        const BkNote *note = node->notes->pdata[i];
        if (strcmp(note->fact, "settled") == 0 && bk_range_holds(note->range, offset))
            return true;
    }
    return false;
}

/* Bytes that were not understood may hold jumps, which nothing would correct. */
static void check_unknown_bytes(BkScriptAssembler *assembler, int64_t code_start) {
    const GArray *statements = assembler->assembly->statements;
    const BkStatement *unknown = NULL;
    bool shifted = false;
    for (guint i = 0; assembler->bytecode->has_jumps && i < statements->len; i++) {
        const BkStatement *line = &g_array_index(statements, BkStatement, i);
        int64_t mark = bk_listing_mark(line->comment);
        shifted |= mark >= 0 && mark != code_start + line->at;
        if (!unknown && !line->form && mark >= 0 && !is_settled(assembler->node, mark))
            unknown = line;
    }
    g_autofree char *node = bk_notes_spell_node(assembler->node->path);
    if (unknown && shifted)
        assembler->ok = bk_error(
            assembler->diag, unknown->place,
            "these bytes may hold jumps, and instructions have "
            "moved; describe their opcode in the profile, or add the note: %s A..B settled",
            node);
}

static bool check_size(const BkNode *node, const BkScript *edited, BkDiag *diag) {
    int64_t size = (int64_t)bk_data_size(edited->built);
    int64_t most =
        MAX(bk_yaml_int(node->options, "max_size", INT64_MAX), (int64_t)bk_data_size(node->data));
    if (size <= most)
        return true;
    g_autofree char *advice = bk_patches_advice(node, "max_size");
    return bk_error(diag, bk_at(edited->listing_name),
                    "the script is %" PRId64 " byte%s over: it has %" PRId64
                    ", and the game takes %" PRId64 "; shorten it%s",
                    size - most, bk_plural((uint64_t)(size - most)), size, most, advice);
}

static void record_layout(const BkAssembly *assembly, BkScript *edited, int64_t code_start) {
    g_array_set_size(edited->layout, 0);
    for (guint i = 0; i < assembly->statements->len; i++) {
        const BkStatement *line = &g_array_index(assembly->statements, BkStatement, i);
        g_array_append_val(edited->layout, ((BkScriptInstruction){(uint32_t)code_start + line->at,
                                                                  line->size, line->form}));
    }
}

static void link_and_join(BkScriptAssembler *assembler, BkScript *edited) {
    const BkNode *node = assembler->node;
    int64_t code_start;
    g_autoptr(BkData) table = bk_data_take_array(bk_script_finish_table(
        assembler, bk_assembly_section(assembler->assembly, 0)->bytes, &code_start));
    g_autoptr(BkData) nothing = bk_data_copy((BkSpan){});
    g_autoptr(BkLink) link = bk_link_new();
    BkSpace *space = bk_link_add_space(link, node->path, nothing);
    space->max_size = INT64_MAX;
    bk_assembly_place(assembler->assembly, space, 0, NULL);
    add_jumps(assembler, space->fragments->pdata[0], code_start);
    check_unknown_bytes(assembler, code_start);
    if (!bk_link_run(link, assembler->diag)) {
        assembler->ok = false;
        return;
    }
    g_autoptr(BkData) header = bk_data_slice(node->data, 0, assembler->bytecode->header_size);
    bool apart = assembler->original->table_node != NULL;
    edited->built = bk_data_join((BkData *[]){header, apart ? nothing : table, space->built}, 3);
    edited->built_table = apart ? g_steal_pointer(&table) : NULL;
    record_layout(assembler->assembly, edited, code_start);
    assembler->ok &= check_size(node, edited, assembler->diag);
}

static bool read_listing(const BkNode *node, const BkScript *edited, BkAssembly *assembly) {
    if (!bk_listing_repeats_marks(edited->listing))
        return bk_assembly_read(assembly, edited->listing, edited->listing_name);
    g_autofree char *base = g_string_free(bk_script_write_listing(node), FALSE);
    g_autofree char *unmarked = bk_listing_unmark_copies(
        &(BkRevision){node->path, edited->listing_name, base, edited->listing});
    return bk_assembly_read(assembly, unmarked, edited->listing_name);
}

static bool explain_failure(const BkNode *node, const BkScript *edited, BkDiag *diag) {
    g_autofree char *base = g_string_free(bk_script_write_listing(node), FALSE);
    bk_listing_explain_renames(
        &(BkRevision){node->path, edited->listing_name, base, edited->listing}, diag);
    return false;
}

bool bk_script_assemble(const BkNode *node, BkScript *edited, bool forced, BkDiag *diag) {
    const BkScript *original = node->model;
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_autoptr(GArray) late = g_array_new(FALSE, FALSE, sizeof(BkLateValue));
    g_autoptr(GArray) entries = g_array_new(FALSE, TRUE, sizeof(BkNewEntry));
    g_autofree bool *text_used = g_new0(bool, original->texts->len);
    BkScriptAssembler assembler = {
        .cpu = {"script", .address_count = BK_VARIABLE_STEP - 1,
                .assemble = bk_script_parse_statement, .is_mnemonic = never, .is_reserved = never,
                .mnemonics = (const char *const *)original->bytecode->names->pdata},
        .node = node,
        .original = original,
        .bytecode = original->bytecode,
        .forced = forced,
        .ok = true,
        .diag = diag,
        .bytes = bytes,
        .late = late,
        .entries = entries,
        .text_used = text_used};
    g_autoptr(BkAssembly) assembly = assembler.assembly =
        bk_assembly_begin(&assembler.cpu, edited->listing_name, edited->folder, diag);
    define_banks(&assembler);
    bool parsed = read_listing(node, edited, assembly);
    if (parsed && assembly->statements->len == 0 && original->instructions->len)
        parsed = bk_error(diag, bk_at(edited->listing_name),
                          "this listing is empty; delete it and unpack again to restore it");
    g_clear_pointer(&edited->built, bk_data_unref);
    g_clear_pointer(&edited->built_table, bk_data_unref);
    if (assembly->sections->len > 1)
        return bk_error(diag, bk_assembly_section(assembly, 1)->place,
                        "a script has no org; remove this line");
    check_blocks_closed(&assembler, edited->listing_name);
    link_and_join(&assembler, edited);
    if (parsed)
        bk_script_warn_of_lost_translations(&assembler);
    return (parsed && assembler.ok) || explain_failure(node, edited, diag);
}
