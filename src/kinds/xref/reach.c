/* Which instructions can run. */
#include "kinds/xref/xref.h"

typedef struct Flood {
    const BkReferrer *referrer;
    const BkAnalysis *analysis;
    bool *reached;
    GArray *pending;
} Flood;

/* If a call came back, what follows it would not have had to be guessed. */
static bool runs_on(const BkAnalysis *analysis, const BkInstruction *instruction) {
    uint32_t next = instruction->address + instruction->length;
    return (analysis->lengths[instruction->address] & BK_RUNS_ON) &&
           bk_marked(analysis, next, BK_MARK_START) &&
           (instruction->flow != BK_FLOW_CALL || !bk_marked(analysis, next, BK_MARK_GUESSED) ||
            bk_marked(analysis, instruction->address, BK_MARK_GUESSED));
}

int64_t bk_xref_falls_from(const BkAnalysis *analysis, uint32_t address) {
    BkInstruction before;
    for (uint32_t length = 1; length <= MIN(address, analysis->cpu->longest); length++)
        if (bk_marked(analysis, address - length, BK_MARK_START) &&
            bk_analysis_length(analysis, address - length) == length &&
            bk_analysis_decode(analysis, address - length, &before) && runs_on(analysis, &before))
            return before.address;
    return -1;
}

static void visit(Flood *flood, uint32_t address) {
    if (!bk_marked(flood->analysis, address, BK_MARK_START) || flood->reached[address])
        return;
    flood->reached[address] = true;
    g_array_append_val(flood->pending, address);
}

static bool may_enter(const BkAnalysis *analysis, const BkLink *link) {
    return link->access != BK_ACCESS_READ && link->access != BK_ACCESS_WRITE &&
           (link->way != BK_WAY_POSSIBLE || bk_xref_falls_from(analysis, link->target) < 0);
}

static void drain(Flood *flood) {
    while (flood->pending->len) {
        uint32_t address = g_array_index(flood->pending, uint32_t, flood->pending->len - 1);
        g_array_set_size(flood->pending, flood->pending->len - 1);
        BkInstruction instruction;
        if (bk_analysis_decode(flood->analysis, address, &instruction) &&
            runs_on(flood->analysis, &instruction))
            visit(flood, address + instruction.length);
        BkLinks links = bk_links_from(flood->referrer, address);
        for (const BkLink *link = links.first; link < links.end; link++)
            if (may_enter(flood->analysis, link))
                visit(flood, link->target);
    }
}

/* The analysis also finds code in ways that leave no link, such as a copy to RAM. A stored
 * address counts unless only guessed code uses its table. */
static bool is_root(const BkReferrer *referrer, uint32_t address, const bool *in_guessed_table) {
    const BkAnalysis *analysis = referrer->code->analysis;
    if (bk_marked(analysis, address, BK_MARK_ENTRY) ||
        bk_ranges_hold(referrer->seen[BK_SEEN_RUN], address))
        return true;
    BkLinks links = bk_links_to(referrer, bk_one_address(address));
    for (const BkLink *link = links.first; link < links.end; link++)
        if (link->way == BK_WAY_TABLE && !in_guessed_table[link->from])
            return true;
    return links.first == links.end &&
           !bk_marked(analysis, address, BK_MARK_GUESSED | BK_MARK_SEED) &&
           bk_xref_falls_from(analysis, address) < 0;
}

bool *bk_xref_reach(const BkReferrer *referrer) {
    const BkAnalysis *analysis = referrer->code->analysis;
    const BkDispatch *dispatches = (const void *)analysis->dispatches->data;
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    bool *in_guessed_table = bk_by_address_new(analysis, sizeof(bool));
    Flood flood = {referrer, analysis, bk_by_address_new(analysis, sizeof(bool)), pending};
    for (guint i = 0; i < analysis->dispatches->len; i++)
        in_guessed_table[dispatches[i].entry] |=
            bk_marked(analysis, dispatches[i].from, BK_MARK_GUESSED);
    for (uint32_t address = analysis->first; address < analysis->end; address++)
        if (bk_marked(analysis, address, BK_MARK_START) &&
            is_root(referrer, address, in_guessed_table))
            visit(&flood, address);
    while (pending->len) {
        drain(&flood);
        for (guint i = 0; i < analysis->dispatches->len; i++)
            if (flood.reached[dispatches[i].from])
                visit(&flood, dispatches[i].target);
    }
    bk_by_address_free(analysis, in_guessed_table, sizeof(bool));
    return flood.reached;
}
