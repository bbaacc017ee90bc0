/* Jumps and calls through tables: the switches of Borland, MSVC, gcc and clang, and their kin. */
#include "analysis/x86_tracker.h"

enum { MAX_SKIPPED = 2, MOST_ENTRIES = 4096, NEAR_JUMP = 0x400 };

static uint32_t entry_at(const BkAnalysis *analysis, const BkX86Table *table, int64_t index) {
    return (uint32_t)(table->address + index * analysis->cpu->address_size);
}

static uint32_t target_at(const BkAnalysis *analysis, const BkX86Table *table, uint32_t entry) {
    return bk_x86_address(analysis, table->cs, bk_analysis_stored(analysis, entry));
}

static bool is_entry(const BkAnalysis *analysis, const BkX86Table *table, uint32_t entry) {
    if (!bk_address_exists(analysis, entry) || !bk_holds_word(analysis, entry) ||
        bk_marked(analysis, entry, BK_MARK_NUMBER) ||
        bk_is_relocated(analysis, entry) !=
            (analysis->loading->has_relocations && !bk_is_real_mode(analysis)))
        return false;
    uint32_t target = target_at(analysis, table, entry);
    return bk_x86_may_run(analysis, target) &&
           (bk_marked(analysis, target, BK_MARK_START) ||
            !bk_marked(analysis, target, BK_MARK_CODE | BK_MARK_TABLE | BK_MARK_DATA));
}

static void mark_bytes(BkAnalysis *analysis, uint32_t address, uint32_t size) {
    for (uint32_t at = address; at - address < size; at++)
        if (bk_marked(analysis, at, BK_MARK_OWN) && !bk_marked(analysis, at, BK_MARK_CODE))
            analysis->marks[at] |= BK_MARK_TABLE | (at == address ? BK_MARK_USED : 0);
}

static void dispatch(BkExplorer *explorer, const BkX86Table *table, BkDispatch way) {
    BkAnalysis *analysis = explorer->analysis;
    uint32_t reason = explorer->reason;
    if (bk_is_real_mode(analysis) && !bk_marked(analysis, way.target, BK_MARK_START))
        analysis->loading->segments[way.target] = table->cs;
    analysis->marks[way.target] |= table->of_calls ? BK_MARK_CALLED : 0;
    explorer->reason = table->reason & (BK_MARK_GUESSED | BK_MARK_DOUBTFUL);
    explorer->x86->inherited_ds = table->ds;
    bk_explore_dispatch(explorer, way);
    explorer->x86->inherited_ds = BK_SEGMENT_UNKNOWN;
    explorer->reason = reason;
}

static void accept(BkExplorer *explorer, const BkX86Table *table, int64_t first, uint32_t count) {
    BkAnalysis *analysis = explorer->analysis;
    uint32_t start = entry_at(analysis, table, first), size = analysis->cpu->address_size;
    mark_bytes(analysis, start, count * size);
    mark_bytes(analysis, table->index.bytes_at, table->index.byte_count);
    g_array_append_val(analysis->tables, ((BkFoundTable){table->from, start, count, true}));
    for (uint32_t entry = start; entry < start + count * size; entry += size) {
        uint32_t target = target_at(analysis, table, entry);
        if (!(analysis->marks[entry] & BK_MARK_POINTER))
            bk_x86_add_use(analysis, (BkUse){entry, entry, size, target, BK_ACCESS_JUMP, true,
                                             .base = table->cs * 16U});
        analysis->marks[entry] |= BK_MARK_POINTER;
        dispatch(explorer, table, (BkDispatch){table->from, entry, target});
    }
}

static bool accept_if_exact(BkExplorer *explorer, const BkX86Table *table) {
    const BkAnalysis *analysis = explorer->analysis;
    const BkX86Index *index = &table->index;
    for (uint32_t i = 0; i < index->count; i++)
        if (!is_entry(analysis, table, entry_at(analysis, table, (int64_t)index->low + i)))
            return false;
    if (index->count && !index->loose)
        accept(explorer, table, index->low, index->count);
    return index->count && !index->loose;
}

/* In real mode nearly any word is an offset in the segment, so the target must look the part. */
static bool may_be_entry(const BkExplorer *explorer, const BkX86Table *table, uint32_t entry) {
    const BkAnalysis *analysis = explorer->analysis;
    if (!is_entry(analysis, table, entry))
        return false;
    uint32_t target = target_at(analysis, table, entry);
    if (!bk_is_real_mode(analysis))
        return !table->of_calls || bk_model_score_run(explorer->model, target) > -4;
    return target != table->cs * 16U && (target < table->address || target >= entry + 2) &&
           bk_model_score_run(explorer->model, target) > -2 &&
           (!bk_is_mid_routine(analysis, target) || target - table->from < NEAR_JUMP);
}

static bool starts_something(const BkAnalysis *analysis, uint32_t address) {
    return bk_marked(analysis, address, BK_MARK_USED | BK_MARK_CALLED | BK_MARK_JUMPED);
}

static void read_open_table(BkExplorer *explorer, const BkX86Table *table) {
    BkAnalysis *analysis = explorer->analysis;
    int64_t first = 0,
            most = table->index.loose && table->index.count ? table->index.count : MOST_ENTRIES;
    while (first < MAX_SKIPPED &&
           bk_marked(analysis, entry_at(analysis, table, first), BK_MARK_CODE))
        first++;
    int64_t end = first;
    for (uint32_t limit = UINT32_MAX; end < most; end++) {
        uint32_t entry = entry_at(analysis, table, end);
        if (entry >= limit || !may_be_entry(explorer, table, entry) ||
            (end > first && starts_something(analysis, entry)))
            break;
        uint32_t target = target_at(analysis, table, entry);
        limit = target > entry ? MIN(limit, target) : limit;
    }
    /* The memcpy of MSVC indexes backwards, from a table's last entry or from past its end. */
    if (end - first <= 1 && !bk_is_real_mode(analysis) && !table->of_calls) {
        end = end > first ? end : 0;
        first = MIN(first, end);
        while (first > -MOST_ENTRIES &&
               is_entry(analysis, table, entry_at(analysis, table, first - 1)))
            first--;
    }
    if (end > first)
        accept(explorer, table, first, (uint32_t)(end - first));
    else if (!table->of_calls)
        analysis->marks[table->from] |= BK_MARK_UNRESOLVED;
}

bool bk_x86_read_open_tables(BkExplorer *explorer) {
    GArray *tables = explorer->x86->open_tables;
    bool any = tables->len > 0;
    for (guint i = 0; i < tables->len; i++)
        read_open_table(explorer, &g_array_index(tables, BkX86Table, i));
    g_array_set_size(tables, 0);
    return any;
}

/* Borland's sparse switch: BX walks CX values, of 16 or 32 bits, and the offsets follow them. */
static bool accept_if_sparse(const BkX86Stepper *stepper, BkX86Table table) {
    const ZydisDecodedOperandMem *memory = &stepper->now.operands[0].mem;
    BkX86Value values = stepper->state->registers[BK_BX], count = stepper->state->registers[BK_CX];
    if (memory->base != ZYDIS_REGISTER_BX || memory->segment != ZYDIS_REGISTER_CS ||
        !values.known || !count.known || count.number > MOST_ENTRIES ||
        (memory->disp.value != count.number * 2 && memory->disp.value != count.number * 4))
        return false;
    uint32_t start = bk_real_address(table.cs, values.number), size = (uint32_t)memory->disp.value;
    table.address = start + size;
    table.index = (BkX86Index){0, count.number, start, size};
    if (!accept_if_exact(stepper->explorer, &table))
        return false;
    bk_analysis_mark(stepper->analysis, bk_range_sized(start, size), 2, BK_MARK_WORD);
    if (stepper->displacement_use) {
        BkUse *use = &g_array_index(stepper->analysis->uses, BkUse, stepper->displacement_use - 1);
        use->certain = false;
        use->usage = BK_USAGE_NUMBER;
    }
    return true;
}

/* Finds the table that the operand reads, or was read from. False if nothing more is to be done. */
static bool find_table(const BkX86Stepper *stepper, BkX86Table *table) {
    BkAnalysis *analysis = stepper->analysis;
    const ZydisDecodedOperand *operand = &stepper->now.operands[0];
    if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY) {
        BkX86Place place = bk_x86_locate(stepper, operand);
        table->address = place.known && place.varies ? place.address : 0;
        table->index = place.index;
        return !accept_if_sparse(stepper, *table) &&
               !(place.known && bk_marked(analysis, place.address, BK_MARK_NEIGHBOUR));
    }
    BkX86Value value = stepper->state->registers[MAX(bk_x86_register(operand->reg.value), 0)];
    const BkUse *use = value.stepped ? NULL : bk_x86_note_address(stepper, value, table->cs);
    if (use && bk_address_exists(analysis, use->target))
        dispatch(stepper->explorer, table, (BkDispatch){table->from, use->target, use->target});
    table->address = value.table;
    table->index = value.index;
    return !use;
}

void bk_x86_follow_indirect(BkX86Stepper *stepper) {
    BkExplorer *explorer = stepper->explorer;
    const BkInstruction *instruction = &stepper->now.common;
    BkX86Table table = {instruction->address, .reason = explorer->reason, .cs = stepper->state->cs,
                        .ds = stepper->state->ds, .of_calls = instruction->flow == BK_FLOW_CALL};
    if (!find_table(stepper, &table))
        return;
    if (!table.address || stepper->now.zydis.meta.branch_type == ZYDIS_BRANCH_TYPE_FAR) {
        stepper->analysis->marks[table.from] |= table.of_calls ? 0 : BK_MARK_UNRESOLVED;
        return;
    }
    if (stepper->displacement_use && bk_marked(stepper->analysis, table.address, BK_MARK_OWN))
        g_array_index(stepper->analysis->uses, BkUse, stepper->displacement_use - 1).certain = true;
    if (!accept_if_exact(explorer, &table))
        g_array_append_val(explorer->x86->open_tables, table);
}
