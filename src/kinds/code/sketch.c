/* Z80 code, for comparing revisions. */
#include "kinds/code/sketcher.h"

static void add_instruction(BkSketcher *sketcher, BkItem item) {
    const BkAnalysis *analysis = sketcher->analysis;
    BkInstruction instruction;
    bk_analysis_decode(analysis, item.address, &instruction);
    uint32_t field_size = instruction.length == item.size ? instruction.field_size : 0;
    BkSketchLine line = {item.size, GPOINTER_TO_UINT(instruction.form), item.address, item.size,
                         .starts_routine =
                             bk_sketcher_starts_routine(sketcher, item.address, true,
                                                        field_size == 1 ? instruction.operand : 0)};
    for (uint32_t i = 0; i < item.size; i++)
        if (i < instruction.field_at || i >= instruction.field_at + field_size)
            line.exact = bk_hash_mix(line.exact, analysis->memory[item.address + i]);
    bk_sketch_add(sketcher->out, line);
    if (field_size)
        bk_sketch_add_target(sketcher->out, instruction.operand,
                             instruction.access != BK_ACCESS_TAKE ||
                                 bk_marked(analysis, item.address, BK_MARK_ADDRESS));
}

static void add_pointer(BkSketcher *sketcher, BkItem item) {
    bool whole = item.type == BK_ITEM_POINTER;
    const BkUse *use = whole ? NULL : sketcher->uses.first;
    uint64_t hash = bk_hash_mix(item.size, whole ? 0 : bk_hash_mix(use->form, (uint32_t)use->bias));
    bk_sketch_add(sketcher->out, (BkSketchLine){hash, (uint32_t)hash, item.address, item.size,
                                                .type = BK_SKETCH_POINTER,
                                                .starts_routine = sketcher->starts_block});
    bk_sketch_add_target(sketcher->out,
                         whole ? bk_analysis_word(sketcher->analysis, item.address) : use->target,
                         true);
}

static bool is_filler(const BkAnalysis *analysis, BkItem item) {
    uint8_t value = analysis->memory[item.address];
    return item.type == BK_ITEM_PADDING ||
           (item.type == BK_ITEM_FILL && (value == 0x00 || value == 0xFF) &&
            !bk_marked(analysis, item.address, BK_MARK_USED));
}

static bool add_item(BkSketcher *sketcher, BkItem item) {
    if (is_filler(sketcher->analysis, item))
        return false;
    if (item.type == BK_ITEM_INSTRUCTION)
        add_instruction(sketcher, item);
    else if (item.type == BK_ITEM_POINTER || item.type == BK_ITEM_BYTE_OF_ADDRESS)
        add_pointer(sketcher, item);
    else
        bk_sketch_add_bytes(sketcher->out, item.address,
                            (BkSpan){sketcher->analysis->memory + item.address, item.size},
                            sketcher->starts_block);
    return true;
}

void bk_code_sketch(const BkNode *node, BkSketch *out) {
    out->word_size = 2;
    bk_code_sketch_items(node, add_item, out);
}
