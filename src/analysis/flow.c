/* Following control flow from the entries. */
#include "analysis/analysis.h"

static bool may_be_code(const BkAnalysis *analysis, const BkInstruction *instruction) {
    for (uint32_t i = 0; i < instruction->length; i++)
        if (bk_marked(analysis, instruction->address + i, BK_MARK_DATA))
            return false;
    return true;
}

static void follow(BkAnalysis *analysis, uint32_t address, GArray *pending) {
    BkInstruction instruction;
    while (!bk_marked(analysis, address, BK_MARK_START) &&
           bk_analysis_decode(analysis, address, &instruction) &&
           may_be_code(analysis, &instruction)) {
        analysis->marks[address] |= BK_MARK_START;
        bk_analysis_mark(analysis, bk_range_sized(address, instruction.length), 1, BK_MARK_CODE);
        if (instruction.flow == BK_FLOW_INDIRECT)
            analysis->marks[address] |= BK_MARK_UNRESOLVED;
        if (instruction.flow == BK_FLOW_JUMP || instruction.flow == BK_FLOW_CALL ||
            (instruction.access && bk_marked(analysis, address, BK_MARK_NOTED_CODE)))
            g_array_append_val(pending, instruction.operand);
        if (!bk_falls_through(&instruction))
            break;
        address += instruction.length;
    }
}

static void drain(BkAnalysis *analysis, GArray *pending) {
    for (guint i = 0; i < pending->len; i++)
        follow(analysis, g_array_index(pending, uint32_t, i), pending);
    g_array_set_size(pending, 0);
}

static void add_use(BkAnalysis *analysis, BkUse use) {
    g_array_append_val(analysis->uses, use);
    if (use.certain)
        analysis->marks[use.target] |= use.access == BK_ACCESS_CALL   ? BK_MARK_CALLED
                                       : use.access == BK_ACCESS_JUMP ? BK_MARK_JUMPED
                                                                      : BK_MARK_USED;
}

static void collect_instruction(BkAnalysis *analysis, uint32_t address) {
    BkInstruction instruction;
    bk_analysis_decode(analysis, address, &instruction);
    bool is_number = bk_marked(analysis, address, BK_MARK_NUMBER);
    if (!instruction.access || (is_number && instruction.access == BK_ACCESS_TAKE))
        return;
    bool certain = instruction.access != BK_ACCESS_TAKE ||
                   bk_marked(analysis, address, BK_MARK_NOTED | BK_MARK_ADDRESS) ||
                   bk_marked(analysis, address + instruction.field_at, BK_MARK_NOTED);
    if (certain)
        analysis->marks[address] |= BK_MARK_ADDRESS;
    add_use(analysis, (BkUse){address, address + instruction.field_at, instruction.field_size,
                              instruction.operand, instruction.access, certain});
}

static bool is_noted_word(const BkAnalysis *analysis, uint32_t address) {
    return bk_marked(analysis, address, BK_MARK_NOTED) &&
           bk_marked(analysis, address, BK_MARK_OWN) &&
           bk_marked(analysis, address + 1, BK_MARK_OWN) &&
           !bk_marked(analysis, address, BK_MARK_CODE) &&
           !bk_marked(analysis, address + 1, BK_MARK_CODE);
}

void bk_analysis_run(BkAnalysis *analysis) {
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    uint32_t count = analysis->cpu->address_count;
    for (uint32_t address = 0; address < count; address++)
        if (bk_marked(analysis, address, BK_MARK_ENTRY | BK_MARK_SEED))
            g_array_append_val(pending, address);
    drain(analysis, pending);
    for (uint32_t address = 0; address < count; address++)
        if (bk_marked(analysis, address, BK_MARK_NOTED_CODE) && is_noted_word(analysis, address))
            g_array_append_val(pending, (uint32_t){bk_analysis_word(analysis, address)});
    drain(analysis, pending);
    for (uint32_t address = 0; address < count; address++)
        if (bk_marked(analysis, address, BK_MARK_EXECUTED) &&
            !bk_marked(analysis, address, BK_MARK_CODE))
            follow(analysis, address, pending);
    drain(analysis, pending);
    for (uint32_t address = 0; address < count; address++) {
        if (bk_marked(analysis, address, BK_MARK_START)) {
            collect_instruction(analysis, address);
        } else if (is_noted_word(analysis, address)) {
            analysis->marks[address] |= BK_MARK_POINTER;
            BkAccess access =
                bk_marked(analysis, address, BK_MARK_NOTED_CODE) ? BK_ACCESS_JUMP : BK_ACCESS_TAKE;
            add_use(analysis, (BkUse){address, address, 2, bk_analysis_word(analysis, address),
                                      access, true});
        }
    }
}
