#include "kinds/code/sketcher.h"

#include "kinds/code/names.h"

static void print_line(const void *node, uint32_t address, GString *out) {
    const BkCode *code = bk_code_of(node);
    if (bk_marked(code->analysis, address, BK_MARK_NEIGHBOUR) && code->analysis->loading &&
        code->names[address])
        g_string_append(g_string_append(out, "import "), code->names[address]);
    else
        bk_code_write_line(code, address, out);
}

static const char *name_at(const void *node, uint32_t address) {
    return bk_code_name_at(node, address);
}

bool bk_sketcher_starts_routine(BkSketcher *sketcher, uint32_t address, bool stands_apart,
                                uint32_t branch) {
    bool starts = bk_marked(sketcher->analysis, address, BK_MARK_CALLED | BK_MARK_ENTRY) ||
                  (stands_apart && !sketcher->runs_on && address > sketcher->reach);
    sketcher->reach = MAX(starts ? 0 : sketcher->reach, branch);
    return starts;
}

void bk_code_sketch_items(const BkNode *node, BkItemSketcher add, BkSketch *out) {
    const BkCode *code = bk_code_of(node);
    out->print = print_line;
    out->name = name_at;
    out->user = node;
    if (!code)
        return;
    const BkAnalysis *analysis = code->analysis;
    const BkUse *uses = (const void *)analysis->uses->data;
    BkSketcher sketcher = {
        code, analysis, out, {uses, uses + analysis->uses->len}, {.type = BK_ITEM_BYTES}};
    for (guint i = 0; i < code->items->len; i++) {
        BkItem item = g_array_index(code->items, BkItem, i), last = sketcher.last;
        while (sketcher.uses.first < sketcher.uses.end && sketcher.uses.first->from < item.address)
            sketcher.uses.first++;
        bool follows = item.address == last.address + last.size,
             after_code = last.type == BK_ITEM_INSTRUCTION;
        sketcher.starts_block =
            after_code || !follows || bk_marked(analysis, item.address, BK_MARK_USED);
        sketcher.runs_on = follows && after_code && (analysis->lengths[last.address] & BK_RUNS_ON);
        sketcher.reach = after_code ? sketcher.reach : 0;
        if (add(&sketcher, item))
            sketcher.last = item;
    }
}
