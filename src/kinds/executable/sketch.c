/* An executable, for comparing revisions. Lines are hashed by what Zydis says that they mean, so
 * that equivalent encodings are one line. */
#include "kinds/code/sketcher.h"
#include "kinds/executable/program.h"

enum { MASKED = 0x5EED, SEGMENT = 0x5E6, LONGEST_BRANCH = 0x4000 };

/* One item, while its lines are made. */
typedef struct Sketcher {
    BkSketcher *walk;
    const BkAnalysis *analysis;
    BkSketchTarget targets[2]; /* of the line */
    uint32_t target_count;
} Sketcher;

static const BkUse *use_at(const Sketcher *sketcher, uint32_t from, uint32_t field_at) {
    for (const BkUse *use = sketcher->walk->uses.first;
         use < sketcher->walk->uses.end && use->from == from; use++)
        if (use->field_at == field_at)
            return use;
    return NULL;
}

static uint64_t add_target(Sketcher *sketcher, uint32_t address, uint32_t value, bool certain) {
    if (sketcher->target_count < G_N_ELEMENTS(sketcher->targets))
        sketcher->targets[sketcher->target_count++] =
            (BkSketchTarget){address, .certain = certain, .value = value};
    return MASKED;
}

/* A segment's value stands for the first address in it. */
static uint64_t hash_segment(Sketcher *sketcher, uint32_t segment) {
    const BkAnalysis *analysis = sketcher->analysis;
    if (segment == analysis->loading->data_segment)
        return SEGMENT;
    uint32_t first = bk_real_address(segment, 0), start = first;
    while (start < first + 16 && bk_address_exists(analysis, start) &&
           analysis->loading->segments[start] != segment)
        start++;
    return SEGMENT + add_target(sketcher, start < first + 16 ? start : first, segment, false);
}

/* In real mode, whether a number looks like an address may differ between two revisions, and with
 * its encoding. So every number that is used in such a way becomes a target, if only a void one. */
static uint64_t hash_field(Sketcher *sketcher, uint32_t from, uint32_t at, uint32_t value,
                           bool may_be_address) {
    const BkUse *use = at ? use_at(sketcher, from, at) : NULL;
    bool is_real = bk_is_real_mode(sketcher->analysis);
    if (is_real && at && bk_is_relocated(sketcher->analysis, at))
        return hash_segment(sketcher, value);
    if (!is_real || (use && use->certain && bk_is_relocated(sketcher->analysis, at + 2)))
        return use ? add_target(sketcher, use->target, value, use->certain) : value;
    if (!may_be_address && !(use && use->certain))
        return value;
    return bk_hash_mix(value >> 16, add_target(sketcher, use ? use->target : BK_NO_ADDRESS,
                                               value & 0xFFFF, use && use->certain));
}

static uint64_t hash_memory(Sketcher *sketcher, const BkX86 *x86,
                            const ZydisDecodedOperand *operand, uint64_t *shape) {
    ZydisDecodedOperandMem memory = operand->mem;
    bool is_real = bk_is_real_mode(sketcher->analysis),
         is_plain = !is_real && memory.segment < ZYDIS_REGISTER_FS;
    if (memory.scale <= 1 && memory.index > memory.base) {
        memory.base = operand->mem.index;
        memory.index = operand->mem.base;
    }
    *shape = (uint64_t)memory.base << 40 | (uint64_t)memory.index << 24 |
             (uint64_t)MAX(memory.scale, 1) << 16 |
             (is_plain || memory.type == ZYDIS_MEMOP_TYPE_AGEN ? 0 : memory.segment);
    return hash_field(sketcher, x86->common.address,
                      x86->common.displacement_size ? bk_x86_displacement_at(x86) : 0,
                      bk_x86_cut(memory.disp.value, x86->zydis.address_width),
                      operand->mem.segment != ZYDIS_REGISTER_SS);
}

static uint64_t hash_operand(Sketcher *sketcher, const BkX86 *x86,
                             const ZydisDecodedOperand *operand, uint64_t *shape) {
    const BkInstruction *common = &x86->common;
    ZydisMnemonic mnemonic = x86->zydis.mnemonic;
    *shape = 0;
    if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER)
        return *shape = operand->reg.value;
    if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
        return hash_memory(sketcher, x86, operand, shape);
    if (common->access)
        return use_at(sketcher, common->address, bk_x86_immediate_at(x86))
                   ? add_target(sketcher, common->operand, 0, true)
                   : common->operand;
    return hash_field(sketcher, common->address,
                      common->immediate_size ? bk_x86_immediate_at(x86) : 0,
                      bk_x86_immediate(x86, operand),
                      x86->zydis.operand_width > 8 &&
                          (mnemonic == ZYDIS_MNEMONIC_MOV || mnemonic == ZYDIS_MNEMONIC_PUSH ||
                           mnemonic == ZYDIS_MNEMONIC_ADD || mnemonic == ZYDIS_MNEMONIC_SUB ||
                           mnemonic == ZYDIS_MNEMONIC_CMP));
}

static void hash_instruction(Sketcher *sketcher, const BkX86 *x86, BkSketchLine *line) {
    static const ZydisInstructionAttributes prefixes =
        ZYDIS_ATTRIB_HAS_LOCK | ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE |
        ZYDIS_ATTRIB_HAS_REPNE;
    const ZydisDecodedInstruction *zydis = &x86->zydis;
    bool commutes =
        zydis->mnemonic == ZYDIS_MNEMONIC_XCHG || zydis->mnemonic == ZYDIS_MNEMONIC_TEST;
    uint32_t count = zydis->mnemonic == ZYDIS_MNEMONIC_NOP ? 0 : zydis->operand_count_visible;
    uint64_t loose =
        (zydis->attributes & prefixes) ^
        ((uint64_t)zydis->mnemonic << 1 | (zydis->meta.branch_type == ZYDIS_BRANCH_TYPE_FAR));
    loose = bk_hash_mix(loose, zydis->operand_width +
                                   (count ? 0
                                          : (zydis->attributes & ZYDIS_ATTRIB_HAS_SEGMENT) +
                                                zydis->address_width * 256U));
    uint64_t exact = loose;
    for (uint32_t i = 0; i < count; i++) {
        const ZydisDecodedOperand *operand = &x86->operands[i];
        uint64_t shape, value = hash_operand(sketcher, x86, operand, &shape);
        shape = bk_hash_mix(
            bk_hash_mix(shape, operand->type == ZYDIS_OPERAND_TYPE_MEMORY ? operand->size + 1U : 0),
            commutes ? 0 : i);
        loose += shape;
        exact += bk_hash_mix(shape, value);
    }
    line->exact = bk_hash_mix(exact, 0);
    line->loose = (uint32_t)bk_hash_mix(loose, 0);
}

static void add_line(Sketcher *sketcher, BkSketchLine line) {
    for (uint32_t i = 0; i < line.size; i++)
        line.relocations =
            (uint8_t)(line.relocations + bk_is_relocated(sketcher->analysis, line.address + i));
    bk_sketch_add(sketcher->walk->out, line);
    for (uint32_t i = 0; i < sketcher->target_count; i++)
        bk_sketch_add_number(sketcher->walk->out, sketcher->targets[i]);
    sketcher->target_count = 0;
}

static void add_instruction(Sketcher *sketcher, BkItem item) {
    const BkAnalysis *analysis = sketcher->analysis;
    BkX86 x86;
    bk_analysis_decode_x86(analysis, item.address, &x86);
    /* What only a jump leads to is the rest of a routine, unless filler sets it apart. */
    bool stands_apart = !bk_marked(analysis, item.address, BK_MARK_JUMPED) ||
                        !bk_marked(analysis, (int64_t)item.address - 1, BK_MARK_CODE);
    bool branches = x86.common.conditional && x86.common.operand - item.address < LONGEST_BRANCH;
    BkSketchLine line = {.address = item.address,
                         .size = item.size,
                         .starts_routine =
                             bk_sketcher_starts_routine(sketcher->walk, item.address, stands_apart,
                                                        branches ? x86.common.operand : 0)};
    hash_instruction(sketcher, &x86, &line);
    add_line(sketcher, line);
}

static void add_pointer(Sketcher *sketcher, BkItem item, bool starts_block) {
    uint64_t hash = hash_field(sketcher, item.address, item.address,
                               bk_analysis_stored(sketcher->analysis, item.address), true);
    const BkUse *use = use_at(sketcher, item.address, item.address);
    if (use && !sketcher->target_count)
        hash = add_target(sketcher, use->target, 0, true);
    hash = use ? MASKED : hash;
    add_line(sketcher, (BkSketchLine){hash, (uint32_t)hash, item.address, item.size,
                                      .type = BK_SKETCH_POINTER, .starts_routine = starts_block});
}

/* The slot of an import is known by its name; the rest of the loader's tables only leads there. */
static void add_loader_table(Sketcher *sketcher, BkItem item) {
    const char *name =
        g_hash_table_lookup(sketcher->walk->code->known_names, GUINT_TO_POINTER(item.address));
    if (!name || !bk_marked(sketcher->analysis, item.address, BK_MARK_NEIGHBOUR))
        return;
    uint64_t hash = bk_hash_mix(g_str_hash(name), strlen(name));
    add_line(sketcher, (BkSketchLine){hash, (uint32_t)hash, item.address, MIN(item.size, 4),
                                      .type = BK_SKETCH_POINTER, .starts_routine = true});
}

static void add_bytes(Sketcher *sketcher, BkItem item, bool starts_block) {
    const BkRanges *tables =
        ((const BkProgramFile *)sketcher->walk->code)->executable->loader_tables;
    bool is_mixed = bk_ranges_find(tables, bk_range_sized(item.address, item.size));
    if (is_mixed)
        add_loader_table(sketcher, item);
    for (uint32_t at = item.address; at < item.address + item.size; at++) {
        uint8_t byte = sketcher->analysis->memory[at];
        if (!is_mixed || (byte && !bk_ranges_hold(tables, at)))
            add_line(sketcher,
                     (BkSketchLine){byte, byte, at, 1, .type = BK_SKETCH_BYTE,
                                    .starts_routine = starts_block && at == item.address});
    }
}

/* Zeros that nothing refers to, after something that has an end of its own, are for alignment. */
static bool is_filler(const BkAnalysis *analysis, BkItem item, bool after_end) {
    if (bk_marked(analysis, item.address, BK_MARK_PADDING))
        return true;
    bool before_end = !bk_marked(analysis, (int64_t)item.address + item.size, BK_MARK_OWN) ||
                      bk_marked(analysis, (int64_t)item.address + item.size, BK_MARK_CODE);
    if (item.type == BK_ITEM_INSTRUCTION || item.type == BK_ITEM_POINTER ||
        !(after_end || before_end) || bk_marked(analysis, item.address, BK_MARK_USED))
        return false;
    for (uint32_t i = 0; i < item.size; i++)
        if (analysis->memory[item.address + i])
            return false;
    return true;
}

static bool add_item(BkSketcher *walk, BkItem item) {
    Sketcher sketcher = {walk, walk->analysis};
    BkItemType last = walk->last.type;
    if (is_filler(walk->analysis, item,
                  last != BK_ITEM_BYTES && last != BK_ITEM_FILL && last != BK_ITEM_WORDS))
        return false;
    if (item.type == BK_ITEM_INSTRUCTION)
        add_instruction(&sketcher, item);
    else if (item.type == BK_ITEM_POINTER)
        add_pointer(&sketcher, item, walk->starts_block);
    else
        add_bytes(&sketcher, item, walk->starts_block);
    return true;
}

static void add_contents(BkSketch *out, const char *name, BkSpan bytes) {
    while (bytes.size && !bytes.data[bytes.size - 1])
        bytes.size--;
    if (bytes.size)
        bk_sketch_add_field(
            out, (BkSketchField){name, g_str_hash(bk_span_hash(bytes).hex), BK_FIELD_HASH});
}

/* Resources hold their own addresses, which change when their section moves. */
static void add_resources(BkSketch *out, const BkProgramFile *program,
                          const BkExeSection *section) {
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    bk_write_span(bytes, bk_span_cut(bk_data_span(program->file), section->offset,
                                     MIN(section->size, section->file_size)));
    uint32_t start = section->address - (uint32_t)program->executable->addresses.first;
    for (guint at = 0; at + 4 <= bytes->len; at += 4) {
        uint32_t offset = (uint32_t)bk_load(bytes->data + at, 4, BK_LITTLE) - start;
        if (offset < bytes->len)
            bk_store(bytes->data + at, 4, BK_LITTLE, offset);
    }
    add_contents(out, "resources", bk_span_of(bytes));
}

/* What the loader is asked for, in forms that stay the same when code moves. */
static void add_loading(const BkExecutable *executable, BkSketch *out) {
    uint32_t sections = 0, libraries = 0;
    for (guint i = 0; i < executable->sections->len; i++) {
        const BkExeSection *section = bk_exe_section(executable, i);
        if (section->is_program)
            sections += (uint32_t)bk_hash_mix(g_str_hash(section->name),
                                              section->runs * 2U + section->is_writable);
    }
    for (guint i = 0; i < executable->imports->len; i++) {
        const BkExeSymbol *import = &g_array_index(executable->imports, BkExeSymbol, i);
        g_autofree char *library = g_ascii_strdown(import->library, -1);
        libraries += i && import[-1].library == import->library ? 0 : g_str_hash(library);
    }
    if (executable->format == BK_EXE_PE) {
        bk_sketch_add_field(out,
                            (BkSketchField){"sections' names and rights", sections, BK_FIELD_HASH});
        bk_sketch_add_field(out, (BkSketchField){"imported libraries", libraries, BK_FIELD_HASH});
    } else if (executable->stack_segment) {
        uint32_t top = executable->stack_segment + (executable->stack_pointer + 15U) / 16;
        bk_sketch_add_field(out, (BkSketchField){"paragraphs above the stack",
                                                 (uint16_t)(executable->memory_end / 16 - top),
                                                 BK_FIELD_NUMBER});
    }
}

static void add_fields(const BkProgramFile *program, BkSketch *out) {
    const BkExecutable *executable = program->executable;
    BkSpan file = bk_data_span(program->file);
    if (executable->obstacle) {
        add_contents(out, "contents", file);
        return;
    }
    for (guint i = 0; i < executable->fields->len; i++) {
        const BkExeField *field = &g_array_index(executable->fields, BkExeField, i);
        if (field->is_chosen)
            bk_sketch_add_field(out, (BkSketchField){field->name, field->value, BK_FIELD_NUMBER});
    }
    add_loading(executable, out);
    if (executable->entry >= 0)
        bk_sketch_add_field(
            out, (BkSketchField){"entry point", (uint32_t)executable->entry, BK_FIELD_ADDRESS});
    for (guint i = 0; i < executable->exports->len; i++) {
        const BkExeSymbol *export = &g_array_index(executable->exports, BkExeSymbol, i);
        if (*export->name)
            bk_sketch_add_field(out,
                                (BkSketchField){export->name, export->address, BK_FIELD_ADDRESS});
    }
    for (guint i = 0; i < executable->sections->len; i++)
        if (bk_exe_section(executable, i)->has_resources)
            add_resources(out, program, bk_exe_section(executable, i));
    size_t trailer = bk_program_trailer_size(program);
    add_contents(out, "bytes after the program", bk_span_cut(file, file.size - trailer, trailer));
}

void bk_program_sketch(const BkNode *node, BkSketch *out) {
    const BkProgramFile *program = node->model;
    const BkAnalysis *analysis = program->code.analysis;
    add_fields(program, out);
    bk_code_sketch_items(node, add_item, out);
    if (!analysis)
        return;
    out->word_size = bk_is_real_mode(analysis) || !analysis->loading->has_relocations
                         ? analysis->cpu->address_size
                         : 0;
    out->word_base = analysis->loading->data_segment * 16U;
}
