/* The order of the analysis: from the most certain evidence to the least. */
#include "analysis/explorer.h"

enum {
    GIVEN_MARKS = (BK_MARK_START - 1) | BK_MARK_NEIGHBOUR,
    FUEL = 1200000, /* bounds the time on any input */
    MAX_ATTEMPTS = 3,
    MAX_ROUNDS = 40,
};

static void free_table(void *table) {
    g_array_unref(((BkTable *)table)->entries);
    g_free(table);
}

static BkExplorer explorer_new(BkAnalysis *analysis, bool *barriers, int64_t fuel) {
    uint32_t count = analysis->cpu->address_count;
    for (uint32_t address = 0; address < count; address++)
        if (analysis->marks[address] & ~(uint32_t)GIVEN_MARKS)
            analysis->marks[address] &= GIVEN_MARKS;
    g_array_set_size(analysis->accesses, 0);
    g_array_set_size(analysis->dispatches, 0);
    return (BkExplorer){.analysis = analysis,
                        .pending = g_ptr_array_new(),
                        .arena = bk_arena_new(),
                        .fuel = fuel,
                        .model = bk_model_new(analysis),
                        .tables = g_ptr_array_new_with_free_func(free_table),
                        .tried = g_hash_table_new(NULL, NULL),
                        .stores = g_array_new(FALSE, FALSE, sizeof(BkStore)),
                        .copies = g_array_new(FALSE, FALSE, sizeof(BkCopy)),
                        .variable_of = g_new0(uint32_t, count),
                        .variable_use = g_new0(uint8_t, BK_KEY_COUNT + 1),
                        .notes = g_new0(uint8_t, count),
                        .barriers = barriers,
                        .vector_page = -1};
}

static void explorer_clear(BkExplorer *explorer) {
    g_ptr_array_unref(explorer->pending);
    g_ptr_array_unref(explorer->tables);
    g_hash_table_unref(explorer->tried);
    g_array_unref(explorer->stores);
    g_array_unref(explorer->copies);
    bk_arena_free(explorer->arena);
    g_free(explorer->model);
    g_free(explorer->variable_of);
    g_free(explorer->variable_use);
    g_free(explorer->notes);
}

static void settle(BkExplorer *explorer) {
    for (uint32_t round = 0; round < MAX_ROUNDS; round++) {
        bk_explore_with_tables(explorer);
        bk_follow_variables(explorer);
        /* What the others have found may vouch for an entry that was doubted. */
        bk_reopen_tables(explorer);
        if (bk_grow_tables(explorer, true) || explorer->pending->len)
            continue;
        bk_reopen_tables(explorer);
        explorer->lenient = true;
        bool grew = bk_grow_tables(explorer, true);
        explorer->lenient = false;
        if (!grew)
            break;
    }
    bk_explore_pending(explorer);
}

static bool holds_word(const BkAnalysis *analysis, uint32_t address) {
    return (analysis->marks[address] & (BK_MARK_OWN | BK_MARK_CODE)) == BK_MARK_OWN &&
           (analysis->marks[address + 1] & (BK_MARK_OWN | BK_MARK_CODE)) == BK_MARK_OWN;
}

static void explore_given(BkExplorer *explorer) {
    const BkAnalysis *analysis = explorer->analysis;
    uint32_t count = analysis->cpu->address_count;
    for (uint32_t address = count; address-- > 0;)
        if (analysis->marks[address] & (BK_MARK_ENTRY | BK_MARK_SEED))
            bk_explore_from(explorer, address, 0);
    bk_explore_pending(explorer);
    for (uint32_t address = 0; address < count; address++)
        if ((analysis->marks[address] & BK_MARK_NOTED_CODE) && holds_word(analysis, address))
            bk_explore_dispatch(
                explorer, (BkDispatch){address, address, bk_analysis_word(analysis, address)});
    settle(explorer);
    for (uint32_t address = 0; address < count; address++) {
        if ((analysis->marks[address] & (BK_MARK_EXECUTED | BK_MARK_CODE)) == BK_MARK_EXECUTED) {
            bk_explore_from(explorer, address, BK_MARK_BY_RUN);
            bk_explore_pending(explorer);
        }
    }
    settle(explorer);
}

static void guess(BkExplorer *explorer) {
    static const float thresholds[] = {40, 14, 5, 1.5F, 1.5F};
    for (size_t i = 0; i < G_N_ELEMENTS(thresholds); i++) {
        if (i % 2 == 0 && i < 4) {
            bk_model_learn(explorer->model);
            settle(explorer);
        }
        while (bk_grow_tables(explorer, false))
            continue;
        if (bk_guess_code(explorer, thresholds[i]))
            settle(explorer);
        else if (thresholds[i] < 2)
            break;
    }
}

static void add_use(BkAnalysis *analysis, BkUse use) {
    g_array_append_val(analysis->uses, use);
    if (use.certain)
        analysis->marks[use.target] |= use.access == BK_ACCESS_CALL   ? BK_MARK_CALLED
                                       : use.access == BK_ACCESS_JUMP ? BK_MARK_JUMPED
                                                                      : BK_MARK_USED;
}

static void collect_instruction(const BkExplorer *explorer, uint32_t address) {
    BkAnalysis *analysis = explorer->analysis;
    uint32_t *marks = &analysis->marks[address];
    uint8_t seen = explorer->notes[address];
    BkInstruction instruction;
    bk_analysis_decode(analysis, address, &instruction);
    if ((instruction.flow == BK_FLOW_INDIRECT && !(seen & BK_SEEN_RESOLVED)) ||
        (seen & BK_SEEN_FAILED))
        *marks |= BK_MARK_UNRESOLVED;
    if (seen & BK_SEEN_ACCESS)
        *marks &= ~(uint32_t)BK_MARK_BLIND;
    if (!instruction.access)
        return;
    bool noted = (*marks | marks[instruction.field_at]) & BK_MARK_NOTED,
         takes = instruction.access == BK_ACCESS_TAKE;
    /* What is used both ways is left for the user to settle. */
    bool certain =
        !takes || noted || (*marks & (BK_MARK_ADDRESS | BK_MARK_QUANTITY)) == BK_MARK_ADDRESS;
    bool is_number =
        takes && ((*marks & BK_MARK_NUMBER) ||
                  (!noted && (*marks & (BK_MARK_ADDRESS | BK_MARK_QUANTITY)) == BK_MARK_QUANTITY));
    *marks = (*marks & ~(uint32_t)BK_MARK_ADDRESS) | (certain && !is_number ? BK_MARK_ADDRESS : 0);
    if (!is_number)
        add_use(analysis, (BkUse){address, address + instruction.field_at, instruction.field_size,
                                  instruction.operand, instruction.access, certain});
}

static int compare_uses(const void *a, const void *b) {
    return (int)((const BkUse *)a)->from - (int)((const BkUse *)b)->from;
}

static void collect(const BkExplorer *explorer) {
    BkAnalysis *analysis = explorer->analysis;
    bool has_byte_uses = analysis->uses->len > 0;
    for (uint32_t address = 0; address < analysis->cpu->address_count; address++) {
        uint32_t *marks = &analysis->marks[address];
        bool is_pointer = ((*marks & BK_MARK_NOTED) ||
                           (*marks & (BK_MARK_POINTER | BK_MARK_NUMBER)) == BK_MARK_POINTER) &&
                          holds_word(analysis, address) &&
                          !(address && (marks[-1] & BK_MARK_POINTER));
        *marks = (*marks & ~(uint32_t)BK_MARK_POINTER) | (is_pointer ? BK_MARK_POINTER : 0);
        if (*marks & BK_MARK_START)
            collect_instruction(explorer, address);
        else if (is_pointer)
            add_use(analysis,
                    (BkUse){address, address, 2, bk_analysis_word(analysis, address),
                            *marks & (BK_MARK_NOTED_CODE | BK_MARK_BY_TABLE) ? BK_ACCESS_JUMP
                                                                             : BK_ACCESS_TAKE,
                            true});
    }
    if (has_byte_uses)
        g_array_sort(analysis->uses, compare_uses);
}

/* If flow runs into a table, the table was too long: that is remembered, and all starts again. */
void bk_analysis_run(BkAnalysis *analysis) {
    g_autofree bool *barriers = g_new0(bool, analysis->cpu->address_count + 1);
    int64_t fuel = FUEL;
    for (uint32_t attempt = 1;; attempt++) {
        BkExplorer explorer = explorer_new(analysis, barriers, fuel);
        explore_given(&explorer);
        bool again = explorer.conflict && attempt < MAX_ATTEMPTS && explorer.fuel > fuel / 2;
        if (!again) {
            guess(&explorer);
            bk_publish_tables(&explorer);
            collect(&explorer);
        }
        fuel = explorer.fuel;
        explorer_clear(&explorer);
        if (!again)
            return;
    }
}
