/* Deciding how long tables are. Their lengths are stored nowhere, so all grow together, an entry at
 * a time, and each stops at whatever the others and the flow have claimed. */
#include "analysis/explorer.h"

#include <math.h>

enum {
    CLAIMED = BK_MARK_CODE | BK_MARK_TABLE | BK_MARK_TEXT | BK_MARK_NUMBER,
    STARTS_SOMETHING =
        BK_MARK_ENTRY | BK_MARK_SEED | BK_MARK_CALLED | BK_MARK_JUMPED | BK_MARK_USED,
    MAX_SKIPPED = 2,      /* an index may start at 1 or 2 */
    DATA_SPREAD = 0x1800, /* how far apart the targets of a table of data may lie */
};

static const BkEntry *entry_at(const BkTable *table, guint index) {
    return &g_array_index(table->entries, BkEntry, index);
}

static bool is_available(const BkExplorer *explorer, const BkTable *table, uint32_t address,
                         bool first) {
    return bk_marked(explorer->analysis, address, BK_MARK_OWN) && !explorer->barriers[address] &&
           !bk_marked(explorer->analysis, address,
                      CLAIMED | (first || table->exact ? 0 : STARTS_SOMETHING));
}

static bool follows_a_jump(const BkAnalysis *analysis, uint32_t address) {
    for (uint32_t back = 1; back <= MIN(3, address); back++) {
        BkInstruction before;
        if (bk_analysis_decode(analysis, address - back, &before) && before.length == back &&
            !bk_falls_through(&before) &&
            bk_marked(analysis, address - 1, BK_MARK_CODE) ==
                bk_marked(analysis, address - back, BK_MARK_START))
            return true;
    }
    return false;
}

/* Few addresses come straight after a return, a jump or a table, and most routines do. */
static bool follows_an_end(const BkAnalysis *analysis, const BkTable *table, uint32_t address) {
    uint32_t start = entry_at(table, 0)->low_at;
    if (address < 4 || !bk_marked(analysis, address - 1, BK_MARK_OWN) ||
        bk_marked(analysis, address - 1, BK_MARK_TABLE) ||
        (address > start && address < start + 128 && (address - start) % 2 == 0))
        return true;
    return follows_a_jump(analysis, address) ||
           (!bk_marked(analysis, address - 1, BK_MARK_CODE) &&
            (follows_a_jump(analysis, bk_analysis_word(analysis, address - 2)) ||
             follows_a_jump(analysis, bk_analysis_word(analysis, address - 4))));
}

static float score_ahead(const BkExplorer *explorer, uint32_t address, uint32_t end) {
    BkInstruction instruction = {.flow = BK_FLOW_NEXT};
    float total = 0;
    for (; address < end && bk_falls_through(&instruction) &&
           !bk_marked(explorer->analysis, address, BK_MARK_START);
         address += instruction.length) {
        if (!bk_marked(explorer->analysis, address, BK_MARK_OWN) ||
            !bk_analysis_decode(explorer->analysis, address, &instruction))
            return -INFINITY;
        total += bk_model_score(explorer->model, &instruction);
    }
    return total;
}

/* Of the two entries after this one, how many in a row would start a routine. */
static uint32_t count_supporters(const BkExplorer *explorer, const BkTable *table, guint index) {
    uint32_t count = 0;
    for (; count < 2 && ++index < table->entries->len; count++) {
        const BkEntry *entry = entry_at(table, index);
        if (!is_available(explorer, table, entry->low_at, false) ||
            !follows_an_end(explorer->analysis, table, entry->target) ||
            bk_model_score_run(explorer->model, entry->target) < -4)
            break;
    }
    return count;
}

static bool leads_to_code(BkExplorer *explorer, const BkTable *table, guint index) {
    const BkAnalysis *analysis = explorer->analysis;
    const BkEntry *entry = entry_at(table, index);
    float score = bk_model_score_run(explorer->model, entry->target);
    if (table->exact || index == table->first)
        return score > -12;
    if (entry->stored && (entry->target == entry->low_at || entry->target == entry->high_at))
        return false;
    uint32_t supporters = count_supporters(explorer, table, index);
    /* Then it is the other table that ran on too far. */
    if (supporters == 2 && bk_marked(analysis, entry->target, BK_MARK_TABLE)) {
        explorer->conflict |= !explorer->barriers[entry->target];
        explorer->barriers[entry->target] = true;
    }
    bool starts_routine = follows_an_end(analysis, table, entry->target);
    float evidence = score < -8 ? -100.0F : starts_routine ? 5 : score < -4 ? -100.0F : -1;
    /* The entry's bytes may as well be the start of the code that follows the table. */
    uint32_t first = MIN(entry->low_at, entry->high_at),
             size = entry->low_at == entry->high_at ? 1 : 2;
    float rival = score_ahead(explorer, first, first + 12) -
                  MAX(score_ahead(explorer, first + size, first + 12), 0);
    return evidence + 5 * (float)supporters > rival + (explorer->lenient ? 0 : 4);
}

static bool leads_to_data(const BkAnalysis *analysis, const BkTable *table, guint index) {
    uint32_t target = entry_at(table, index)->target;
    return bk_marked(analysis, target, BK_MARK_OWN) && !bk_marked(analysis, target, BK_MARK_CODE) &&
           ABS((int32_t)(target - entry_at(table, table->first)->target)) < DATA_SPREAD &&
           (target < entry_at(table, table->first)->low_at ||
            target > entry_at(table, index)->high_at);
}

/* Without a range check, a computed jump goes on while it meets the same instruction. */
static bool continues_code(const BkExplorer *explorer, const BkTable *table, guint index) {
    BkInstruction first, this;
    const BkAnalysis *analysis = explorer->analysis;
    uint32_t target = entry_at(table, index)->target;
    if (!bk_analysis_decode(analysis, entry_at(table, table->first)->target, &first) ||
        !bk_analysis_decode(analysis, target, &this))
        return false;
    return bk_model_score_run(explorer->model, target) > -12 &&
           (table->exact || index == table->first ||
            (this.form == first.form && !bk_marked(analysis, target, BK_MARK_CALLED)));
}

static bool fits(BkExplorer *explorer, const BkTable *table, guint index) {
    const BkEntry *entry = entry_at(table, index);
    if (!entry->stored)
        return continues_code(explorer, table, index);
    bool first = index == table->first;
    return is_available(explorer, table, entry->low_at, first) &&
           is_available(explorer, table, entry->high_at, first) &&
           (table->of_code ? leads_to_code(explorer, table, index)
                           : leads_to_data(explorer->analysis, table, index));
}

/* An unused entry is often zero, or leads out of the program. */
static bool is_gap(BkExplorer *explorer, const BkTable *table, guint index) {
    const BkEntry *entry = entry_at(table, index);
    if (!entry->stored || !is_available(explorer, table, entry->low_at, index == table->first) ||
        !is_available(explorer, table, entry->high_at, true))
        return false;
    return table->exact || (entry->target == 0 && index + 1 < table->entries->len &&
                            entry_at(table, index + 1)->target && fits(explorer, table, index + 1));
}

static void accept(BkExplorer *explorer, const BkTable *table, const BkEntry *entry) {
    uint32_t *marks = explorer->analysis->marks;
    if (entry->stored) {
        marks[entry->low_at] |= BK_MARK_TABLE;
        marks[entry->high_at] |= BK_MARK_TABLE;
    }
    explorer->reason = table->reason & (BK_MARK_GUESSED | BK_MARK_DOUBTFUL);
    if (table->of_code)
        bk_explore_dispatch(explorer, (BkDispatch){table->from, entry->low_at, entry->target});
    else
        marks[entry->target] |= BK_MARK_USED | BK_MARK_READ;
    explorer->reason = 0;
}

static bool grow(BkExplorer *explorer, BkTable *table) {
    while (table->end == table->first && table->first < MIN(MAX_SKIPPED, table->entries->len - 1) &&
           !fits(explorer, table, table->first) &&
           bk_marked(explorer->analysis, entry_at(table, table->first)->low_at, BK_MARK_CODE))
        table->end = ++table->first;
    BkEntry *entry = table->end < table->entries->len
                         ? &g_array_index(table->entries, BkEntry, table->end)
                         : NULL;
    if (entry && (entry->target || table->end == table->first) && fits(explorer, table, table->end))
        accept(explorer, table, entry);
    else if (entry && (is_gap(explorer, table, table->end) ||
                       (!entry->target && fits(explorer, table, table->end) && table->of_code)))
        entry->stored = false;
    else
        table->closed = true;
    table->end += !table->closed;
    return !table->closed;
}

void bk_z80_explore(BkExplorer *explorer) {
    do
        bk_z80_follow_pending(explorer);
    while (bk_grow_tables(explorer, true));
}

void bk_reopen_tables(BkExplorer *explorer) {
    for (guint i = 0; i < explorer->tables->len; i++)
        ((BkTable *)explorer->tables->pdata[i])->closed = false;
}

bool bk_grow_tables(BkExplorer *explorer, bool of_code) {
    bool grew = false;
    for (guint i = 0; i < explorer->tables->len; i++) {
        BkTable *table = explorer->tables->pdata[i];
        if (table->of_code == of_code && !table->closed)
            grew |= grow(explorer, table);
    }
    return grew;
}

static void publish_byte(BkAnalysis *analysis, BkUse use) {
    analysis->marks[use.from] |= BK_MARK_BYTE_OF_ADDRESS;
    g_array_append_val(analysis->uses, use);
}

static void publish_entry(BkAnalysis *analysis, const BkTable *table, const BkEntry *entry) {
    BkUse use = {entry->low_at,
                 entry->low_at,
                 1,
                 entry->target,
                 table->of_code ? BK_ACCESS_JUMP : BK_ACCESS_TAKE,
                 true};
    if (entry->low_at + 1 == entry->high_at &&
        bk_analysis_word(analysis, entry->low_at) == entry->target) {
        analysis->marks[entry->low_at] |= BK_MARK_POINTER | (table->of_code ? BK_MARK_BY_TABLE : 0);
    } else if (entry->low_at != entry->high_at &&
               analysis->memory[entry->low_at] != (entry->target & 0xFF)) {
        /* A 16-bit offset stays data, which the build then asks about. */
        analysis->marks[table->from] |= BK_MARK_UNRESOLVED;
    } else if (entry->low_at != entry->high_at) {
        use.form = BK_USE_LOW;
        publish_byte(analysis, use);
        use.from = use.field_at = entry->high_at;
        use.form = BK_USE_HIGH;
        use.bias = analysis->memory[entry->high_at] - (int32_t)(entry->target >> 8);
        publish_byte(analysis, use);
    } else {
        /* A distance counts from its own entry, or from one place for the whole table. */
        const BkEntry *other =
            entry_at(table, entry == entry_at(table, table->first) ? table->end - 1 : table->first);
        uint32_t base = entry->target - analysis->memory[entry->low_at];
        bool shared = other->target - analysis->memory[other->low_at] == base &&
                      bk_marked(analysis, base, BK_MARK_OWN);
        use.form = BK_USE_DISTANCE;
        use.base = shared ? base : entry->low_at;
        use.bias = analysis->memory[entry->low_at] - (int32_t)(entry->target - use.base);
        analysis->marks[use.base] |= shared ? BK_MARK_USED : 0;
        /* A scaled or signed distance stays data, which the build then asks about. */
        if (ABS(use.bias) <= 4)
            publish_byte(analysis, use);
        else
            analysis->marks[table->from] |= BK_MARK_UNRESOLVED;
    }
}

void bk_publish_tables(BkExplorer *explorer) {
    BkAnalysis *analysis = explorer->analysis;
    for (guint i = 0; i < explorer->tables->len; i++) {
        const BkTable *table = explorer->tables->pdata[i];
        if (table->end == table->first)
            continue;
        const BkEntry *first = entry_at(table, table->first);
        uint32_t start = MIN(first->low_at, first->high_at);
        analysis->marks[start] |= BK_MARK_USED;
        BkInstruction load;
        if (bk_analysis_decode(analysis, table->from, &load) && load.access == BK_ACCESS_TAKE &&
            ABS((int32_t)(load.operand - start)) <= 2 * MAX_SKIPPED)
            analysis->marks[table->from] |= BK_MARK_ADDRESS;
        g_array_append_val(
            analysis->tables,
            ((BkFoundTable){table->from, start, table->end - table->first, table->of_code}));
        for (guint j = table->first; j < table->end; j++)
            if (entry_at(table, j)->stored)
                publish_entry(analysis, table, entry_at(table, j));
    }
}
