/* Machine code, for comparing revisions. */
#include "analysis/pairing/sketch.h"

#include "kinds/code/code.h"
#include "kinds/code/names.h"

enum { ROUTINE_MARKS = BK_MARK_CALLED | BK_MARK_ENTRY };

typedef struct Sketcher {
    const BkAnalysis *analysis;
    BkSketch *out;
    guint next_use;
    uint32_t reach; /* the farthest that a branch of this routine goes */
    bool in_code, runs_on;
} Sketcher;

/* Code that nothing runs into starts a routine, unless it is the rest of one that branched there.
 */
static bool starts_routine(const Sketcher *sketcher, uint32_t address) {
    return !sketcher->in_code || bk_marked(sketcher->analysis, address, ROUTINE_MARKS) ||
           (!sketcher->runs_on && address > sketcher->reach);
}

static void add_instruction(Sketcher *sketcher, BkItem item) {
    const BkAnalysis *analysis = sketcher->analysis;
    BkInstruction instruction;
    bk_analysis_decode(analysis, item.address, &instruction);
    uint32_t field_size = instruction.length == item.size ? instruction.field_size : 0;
    BkSketchLine line = {item.size, GPOINTER_TO_UINT(instruction.form), item.address, item.size,
                         .starts_routine = starts_routine(sketcher, item.address)};
    for (uint32_t i = 0; i < item.size; i++)
        if (i < instruction.field_at || i >= instruction.field_at + field_size)
            line.exact = bk_hash_mix(line.exact, analysis->memory[item.address + i]);
    bk_sketch_add(sketcher->out, line);
    if (field_size)
        bk_sketch_add_target(sketcher->out, instruction.operand,
                             instruction.access != BK_ACCESS_TAKE ||
                                 bk_marked(analysis, item.address, BK_MARK_ADDRESS));
    sketcher->reach = line.starts_routine ? 0 : sketcher->reach;
    if (field_size == 1)
        sketcher->reach = MAX(sketcher->reach, instruction.operand);
    sketcher->runs_on = bk_falls_through(&instruction);
}

static void add_pointer(Sketcher *sketcher, BkItem item, bool starts_block) {
    const GArray *uses = sketcher->analysis->uses;
    while (sketcher->next_use < uses->len &&
           g_array_index(uses, BkUse, sketcher->next_use).from < item.address)
        sketcher->next_use++;
    bool whole = item.type == BK_ITEM_POINTER;
    const BkUse *use = whole ? NULL : &g_array_index(uses, BkUse, sketcher->next_use);
    uint64_t hash = bk_hash_mix(item.size, whole ? 0 : bk_hash_mix(use->form, (uint32_t)use->bias));
    bk_sketch_add(sketcher->out,
                  (BkSketchLine){hash, (uint32_t)hash, item.address, item.size,
                                 .type = BK_SKETCH_POINTER, .starts_routine = starts_block});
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

static void print_line(const void *node, uint32_t address, GString *out) {
    bk_code_write_line(((const BkNode *)node)->model, address, out);
}

static const char *name_at(const void *node, uint32_t address) {
    return bk_code_name_at(node, address);
}

void bk_code_sketch(const BkNode *node, BkSketch *out) {
    const BkCode *code = node->model;
    const BkAnalysis *analysis = code->analysis;
    Sketcher sketcher = {analysis, out};
    out->word_size = 2;
    out->print = print_line;
    out->name = name_at;
    out->user = node;
    for (guint i = 0, end = 0; i < code->items->len; i++) {
        BkItem item = g_array_index(code->items, BkItem, i);
        if (is_filler(analysis, item))
            continue;
        sketcher.runs_on &= item.address == end;
        bool starts_block = sketcher.in_code || item.address != end ||
                            bk_marked(analysis, item.address, BK_MARK_USED);
        if (item.type == BK_ITEM_INSTRUCTION)
            add_instruction(&sketcher, item);
        else if (item.type == BK_ITEM_POINTER || item.type == BK_ITEM_BYTE_OF_ADDRESS)
            add_pointer(&sketcher, item, starts_block);
        else
            bk_sketch_add_bytes(out, item.address,
                                (BkSpan){analysis->memory + item.address, item.size}, starts_block);
        sketcher.in_code = item.type == BK_ITEM_INSTRUCTION;
        end = item.address + item.size;
    }
}
