/* Running a path again for every value of its index, to list the entries of a table. */
#include "analysis/explorer.h"

enum { MAX_STEPS = 160, MAX_CHAIN = 24, MAX_ENTRIES = 256 };

typedef struct Replay {
    const BkStepper *goal;
    BkWord word;                    /* what it jumps or reads through */
    const BkPath *chain[MAX_CHAIN]; /* newest first */
    size_t length;
    bool of_code;
} Replay;

/* Back to the path in which the unknown arose. */
static void find_start(Replay *replay, uint32_t unknown) {
    const BkPath *path = replay->goal->path;
    for (size_t length = 1; path && length <= MAX_CHAIN; path = path->parent, length++) {
        replay->chain[length - 1] = path;
        replay->length = MAX(replay->length, length);
        if (!bk_state_mentions(&path->state, unknown) ||
            (bk_unknown_address(unknown) == path->address &&
             bk_unknown_slot(unknown) < BK_REGISTER_COUNT))
            break;
    }
}

static bool is_on_chain(const Replay *replay, uint32_t address) {
    for (size_t i = 0; i + 1 < replay->length; i++)
        if (replay->chain[i]->address == address)
            return true;
    return false;
}

/* False if control goes where the replay cannot follow. A branch that the index does not decide
 * goes the way that the path went. */
static bool transfer(const Replay *replay, BkStepper *stepper, const BkInstruction *instruction,
                     BkTaken taken, BkWord target, uint32_t *address) {
    if (taken == BK_MAYBE_TAKEN &&
        (instruction->flow != BK_FLOW_JUMP || !is_on_chain(replay, instruction->operand) ||
         instruction->operand <= instruction->address))
        return true;
    if (instruction->flow == BK_FLOW_CALL &&
        !bk_marked(stepper->explorer->analysis, instruction->operand, BK_MARK_OWN))
        return true;
    if (instruction->flow == BK_FLOW_CALL)
        bk_state_push(stepper->state, bk_word_from(*address, BK_TAG_RETURN, instruction->address));
    else if (instruction->flow == BK_FLOW_RETURN)
        target = bk_state_pop(stepper->state, instruction->address);
    *address = instruction->access ? instruction->operand : bk_word_value(target);
    return instruction->access || ((target.high.tags & BK_TAG_RETURN) && bk_word_is_known(target));
}

/* The pointer that was just used, if it is a word of the program, perhaps stepped a little. */
static bool describe_pointer(const BkStepper *stepper, BkEntry *entry) {
    BkWord pointer = stepper->pointer;
    *entry = (BkEntry){pointer.low.origin, pointer.high.origin,
                       bk_analysis_word(stepper->explorer->analysis, pointer.low.origin), true};
    return (pointer.low.tags & pointer.high.tags & BK_TAG_STORED) &&
           (pointer.low.tags & BK_TAG_VARIED) && entry->low_at + 1 == entry->high_at &&
           bk_word_value(pointer) - entry->target <= UINT8_MAX;
}

static bool describe_entry(const BkStepper *stepper, const BkWord *target, BkEntry *entry) {
    uint32_t last = stepper->reads[0];
    bool two = stepper->read_count >= 2 && last != stepper->reads[1];
    *entry = (BkEntry){last, last, bk_word_value(*target), stepper->read_count > 0};
    if (!entry->stored)
        entry->low_at = entry->high_at = entry->target;
    else if (two && (target->low.tags & target->high.tags & BK_TAG_STORED) &&
             target->low.origin != target->high.origin)
        *entry = (BkEntry){target->low.origin, target->high.origin, entry->target, true};
    return bk_word_is_known(*target) && ((target->low.tags | target->high.tags) & BK_TAG_VARIED);
}

static bool run_once(const Replay *replay, BkStepper *stepper, BkEntry *entry) {
    BkExplorer *explorer = stepper->explorer;
    const BkPath *start = replay->chain[replay->length - 1];
    *stepper->state = start->state;
    stepper->read_count = 0;
    for (size_t i = 0; i < 2; i++)
        if (stepper->varied[i])
            bk_state_set(stepper->state, stepper->varied[i], stepper->values[i]);
    BkInstruction instruction;
    for (uint32_t address = start->address, steps = 0; steps < MAX_STEPS && explorer->fuel-- > 0;
         steps++) {
        if (address >= explorer->analysis->end ||
            !bk_analysis_decode(explorer->analysis, address, &instruction))
            return false;
        bool at_goal = address == replay->goal->address;
        BkWord target = {};
        BkByte base = stepper->read_base;
        BkTaken taken = bk_z80_step(stepper, &instruction, &target);
        if (instruction.conditional && !stepper->index_decided)
            taken = BK_MAYBE_TAKEN;
        if (at_goal && !replay->of_code && describe_pointer(stepper, entry)) {
            stepper->read_base = base;
            return true;
        }
        if (at_goal && replay->of_code && instruction.flow == BK_FLOW_RETURN)
            target = bk_state_peek(stepper->state, address);
        if (at_goal && replay->of_code && describe_entry(stepper, &target, entry))
            return true;
        address += instruction.length;
        if (taken != BK_NOT_TAKEN &&
            !transfer(replay, stepper, &instruction, taken, target, &address))
            return false;
    }
    return false;
}

static int compare_entries(const void *a, const void *b) {
    return (int)((const BkEntry *)a)->low_at - (int)((const BkEntry *)b)->low_at;
}

/* An index that is already doubled also reaches the halves of entries; those are dropped. */
static void drop_overlaps(GArray *entries) {
    g_array_sort(entries, compare_entries);
    guint kept = 0;
    for (guint i = 0; i < entries->len; i++) {
        BkEntry entry = g_array_index(entries, BkEntry, i);
        const BkEntry *last = kept ? &g_array_index(entries, BkEntry, kept - 1) : NULL;
        bool neighbours = last && ABS((int32_t)(last->high_at - last->low_at)) <= 1;
        if (!last ||
            (neighbours ? MIN(entry.low_at, entry.high_at) > MAX(last->low_at, last->high_at)
                        : entry.low_at > last->low_at))
            g_array_index(entries, BkEntry, kept++) = entry;
    }
    g_array_set_size(entries, kept);
}

static bool try_index(const Replay *replay, BkStepper *stepper, uint32_t index, BkTable *table,
                      BkEntry *entry) {
    stepper->values[0] = (uint8_t)index;
    if (index >= MAX_ENTRIES || !run_once(replay, stepper, entry))
        return false;
    if (stepper->read_count && (stepper->read_base.tags & (BK_TAG_LOADED | BK_TAG_RETURN)))
        table->from = stepper->read_base.origin;
    else if (!entry->stored && (replay->word.high.tags & BK_TAG_LOADED))
        table->from = replay->word.high.origin;
    return true;
}

static BkEntry word_entry(const BkAnalysis *analysis, uint32_t address) {
    address = MIN(address, analysis->end - 1);
    return (BkEntry){address, address + 1, bk_analysis_word(analysis, address), true};
}

static bool is_word_at(const Replay *replay, BkStepper *stepper, uint32_t index, uint32_t address,
                       BkTable *table) {
    BkEntry entry, wanted = word_entry(stepper->explorer->analysis, address);
    return try_index(replay, stepper, index, table, &entry) && entry.low_at == wanted.low_at &&
           entry.high_at == wanted.high_at && entry.target == wanted.target;
}

/* Evenly spaced words, the usual case, need only a search for where a mask or check ends them. */
static bool list_even_entries(const Replay *replay, BkStepper *stepper, BkTable *table) {
    BkEntry first, second;
    if (!try_index(replay, stepper, 0, table, &first) ||
        !try_index(replay, stepper, 1, table, &second) || second.low_at <= first.low_at)
        return false;
    uint32_t stride = second.low_at - first.low_at, good = 0, bad = MAX_ENTRIES;
    while (good + 1 < bad) {
        uint32_t middle = MIN((good + bad) / 2, good * 2 + 1);
        *(is_word_at(replay, stepper, middle, first.low_at + middle * stride, table) ? &good
                                                                                     : &bad) =
            middle;
    }
    bool refused = !try_index(replay, stepper, bad, table, &second);
    if (good == 0 || (refused && try_index(replay, stepper, bad + 1, table, &second)))
        return false;
    for (uint32_t i = 0; i <= good; i++)
        g_array_append_vals(
            table->entries,
            (BkEntry[]){word_entry(stepper->explorer->analysis, first.low_at + i * stride)}, 1);
    table->exact =
        refused && bad < MAX_ENTRIES / 2 &&
        bk_marked(stepper->explorer->analysis, first.low_at + bad * stride + 1, BK_MARK_OWN);
    return true;
}

static BkTable *list_entries(const Replay *replay, uint32_t index, uint32_t other) {
    BkState state;
    BkStepper stepper = {replay->goal->explorer, NULL, &state, .replaying = true,
                         .varied = {index, other}};
    BkTable *table = g_new(BkTable, 1);
    *table = (BkTable){replay->goal->address, stepper.explorer->reason, replay->of_code,
                       .entries = g_array_new(FALSE, FALSE, sizeof(BkEntry))};
    if (!list_even_entries(replay, &stepper, table)) {
        BkEntry entry;
        uint32_t last = 0;
        for (uint32_t value = 0; value < MAX_ENTRIES; value++) {
            if (try_index(replay, &stepper, value, table, &entry)) {
                g_array_append_val(table->entries, entry);
                last = MAX(last, entry.high_at);
            }
        }
        /* Indexes that run off the end of the program are refused too, but not by the code. */
        table->exact = table->entries->len < MAX_ENTRIES / 2 && stepper.explorer->fuel > 0 &&
                       bk_marked(stepper.explorer->analysis, last + 2, BK_MARK_OWN);
    }
    drop_overlaps(table->entries);
    return table;
}

static void free_table(BkTable *table) {
    if (table)
        g_array_unref(table->entries);
    g_free(table);
}

/* With a constant index there is one entry; a table that follows its call has more all the same. */
static BkTable *table_after_call(const BkStepper *stepper, BkWord word) {
    const BkAnalysis *analysis = stepper->explorer->analysis;
    BkByte top = {};
    const BkPath *path = stepper->path;
    for (size_t i = 0; i < MAX_CHAIN && path && !(top.tags & BK_TAG_RETURN);
         i++, path = path->parent)
        top = bk_state_peek(&path->state, 0).high;
    BkInstruction call;
    if (!(word.low.tags & BK_TAG_STORED) || word.high.origin != word.low.origin + 1 ||
        !(top.tags & BK_TAG_RETURN) || !bk_analysis_decode(analysis, top.origin, &call))
        return NULL;
    uint32_t start = call.address + call.length;
    if (word.low.origin < start || word.low.origin >= start + 2 * MAX_ENTRIES ||
        (word.low.origin - start) % 2)
        return NULL;
    BkTable *table = g_new(BkTable, 1);
    *table = (BkTable){call.address, stepper->explorer->reason, true,
                       .entries = g_array_new(FALSE, FALSE, sizeof(BkEntry))};
    for (uint32_t at = start; at < start + MAX_ENTRIES && bk_marked(analysis, at + 1, BK_MARK_OWN);
         at += 2)
        g_array_append_vals(table->entries, (BkEntry[]){word_entry(analysis, at)}, 1);
    return table;
}

/* Of two unknowns, the index is the one that reaches more entries while the other is zero. */
static BkTable *best_table(const BkStepper *stepper, BkWord word, bool of_code) {
    BkByte all = bk_derive(word.low, word.high, 0);
    Replay replay = {stepper, word, .of_code = of_code};
    for (size_t i = 0; i < 2 && all.unknowns[i]; i++)
        find_start(&replay, all.unknowns[i]);
    BkTable *best = NULL;
    for (size_t i = 0; i < 2 && all.unknowns[i]; i++) {
        BkTable *table = list_entries(&replay, all.unknowns[i], all.unknowns[1 - i]);
        bool better = !best || best->entries->len < 2;
        free_table(better ? best : table);
        best = better ? table : best;
    }
    return best;
}

static bool starts_alike(const BkTable *a, const BkTable *b) {
    return b->entries->len == 0 || g_array_index(a->entries, BkEntry, 0).low_at <=
                                       g_array_index(b->entries, BkEntry, 0).low_at + 1;
}

bool bk_find_table(BkStepper *stepper, BkWord word, bool of_code) {
    BkExplorer *explorer = stepper->explorer;
    uint8_t tags = word.low.tags | word.high.tags;
    bool known = bk_word_is_known(word);
    if ((tags & BK_TAG_OPAQUE) ||
        !(tags & (known ? BK_TAG_STORED : BK_TAG_INDEXED | BK_TAG_LOADED | BK_TAG_RETURN)))
        return false;
    /* The same table by the same way in needs no second replay. */
    uint32_t key = tags & BK_TAG_INDEXED ? word.low.origin : bk_word_value(word);
    if (!bk_first_time(explorer, of_code ? stepper->address : 0, key, 10))
        return !bk_first_time(explorer, of_code ? stepper->address : 0, key, 11) &&
               (explorer->notes[stepper->address] & BK_SEEN_RESOLVED);
    BkTable *table = known ? NULL : best_table(stepper, word, of_code);
    BkTable *after_call = of_code ? table_after_call(stepper, word) : NULL;
    /* Earlier tests may rule out its first entries on this path, but it starts at the call. */
    bool starts_late = after_call && table &&
                       (!table->entries->len ||
                        (table->from == after_call->from && !starts_alike(table, after_call)));
    if (known || starts_late) {
        free_table(table);
        table = g_steal_pointer(&after_call);
    }
    free_table(after_call);
    if (!table || table->entries->len == 0) {
        free_table(table);
        return false;
    }
    bk_first_time(explorer, of_code ? stepper->address : 0, key, 11);
    g_ptr_array_add(explorer->tables, table);
    return true;
}
