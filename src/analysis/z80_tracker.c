/* The Z80's part in the analysis. */
#include "analysis/explorer.h"

enum { MAX_ROUNDS = 40 };

static void free_table(void *table) {
    g_array_unref(((BkTable *)table)->entries);
    g_free(table);
}

static void begin(BkExplorer *explorer) {
    explorer->pending = g_ptr_array_new();
    explorer->arena = bk_arena_new();
    explorer->tables = g_ptr_array_new_with_free_func(free_table);
    explorer->tried = g_hash_table_new(NULL, NULL);
    explorer->stores = g_array_new(FALSE, FALSE, sizeof(BkStore));
    explorer->copies = g_array_new(FALSE, FALSE, sizeof(BkCopy));
    explorer->variable_of = g_new0(uint32_t, explorer->analysis->end);
    explorer->variable_use = g_new0(uint8_t, BK_KEY_COUNT + 1);
    explorer->vector_page = -1;
}

static void end(BkExplorer *explorer) {
    g_ptr_array_unref(explorer->pending);
    g_ptr_array_unref(explorer->tables);
    g_hash_table_unref(explorer->tried);
    g_array_unref(explorer->stores);
    g_array_unref(explorer->copies);
    bk_arena_free(explorer->arena);
    g_free(explorer->variable_of);
    g_free(explorer->variable_use);
}

static void settle(BkExplorer *explorer) {
    for (uint32_t round = 0; round < MAX_ROUNDS; round++) {
        bk_z80_explore(explorer);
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
    bk_z80_follow_pending(explorer);
}

static void grow_tables_of_data(BkExplorer *explorer) {
    while (bk_grow_tables(explorer, false))
        continue;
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

static void collect(const BkExplorer *explorer) {
    BkAnalysis *analysis = explorer->analysis;
    bool has_byte_uses = analysis->uses->len > 0;
    for (uint32_t address = analysis->first; address < analysis->end; address++) {
        uint32_t *marks = &analysis->marks[address];
        bool is_pointer = ((*marks & BK_MARK_NOTED) ||
                           (*marks & (BK_MARK_POINTER | BK_MARK_NUMBER)) == BK_MARK_POINTER) &&
                          bk_holds_word(analysis, address) &&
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
        bk_analysis_sort_uses(analysis);
}

static void finish(BkExplorer *explorer) {
    bk_publish_tables(explorer);
    collect(explorer);
}

static const BkGuess guesses[] = {{40, true}, {14}, {5, true}, {1.5F}, {1.5F}, {}};

const BkTracker bk_z80_tracker = {
    .odds = &bk_z80_odds,
    .guesses = guesses,
    .begin = begin,
    .end = end,
    .queue = bk_z80_queue,
    .follow_pending = bk_z80_follow_pending,
    .explore = bk_z80_explore,
    .settle = settle,
    .before_guessing = grow_tables_of_data,
    .finish = finish,
    .code_pointer_at = bk_analysis_word,
};
