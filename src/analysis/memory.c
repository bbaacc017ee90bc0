/* Reads and writes of tracked values, and what they reveal about pointers and variables. */
#include "analysis/explorer.h"

enum { NEAR = 0x200, JUMP_OPCODE = 0xC3 };

static BkByte *recall(BkState *state, uint32_t key) {
    for (size_t i = 0; i < BK_REMEMBERED; i++)
        if (state->remembered_keys[i] == key + 1)
            return &state->remembered[i];
    return NULL;
}

static void remember(BkState *state, uint32_t key, BkByte byte) {
    if (!recall(state, key)) {
        memmove(state->remembered + 1, state->remembered, (BK_REMEMBERED - 1) * sizeof byte);
        memmove(state->remembered_keys + 1, state->remembered_keys,
                (BK_REMEMBERED - 1) * sizeof key);
        state->remembered_keys[0] = key + 1;
    }
    *recall(state, key) = byte;
}

static BkByte fresh_byte(BkStepper *stepper, uint32_t slot) {
    BkByte byte = bk_unknown(stepper->address, slot);
    for (size_t i = 0; i < 2; i++)
        if (stepper->varied[i] == byte.unknowns[0])
            return (BkByte){.value = stepper->values[i], .tags = BK_TAG_VARIED};
    return byte;
}

/* The program's own bytes may be variables too, so they are unknowns that start at their value. */
BkByte bk_read_variable(BkStepper *stepper, uint32_t key, uint32_t slot) {
    const BkAnalysis *analysis = stepper->explorer->analysis;
    const BkByte *known = recall(stepper->state, key);
    if (known)
        return *known;
    BkByte byte = fresh_byte(stepper, slot);
    if (slot == BK_SLOT_READ)
        stepper->explorer->variable_of[stepper->address] = key + 1;
    if (!bk_is_known(byte) && bk_marked(analysis, key, BK_MARK_OWN)) {
        byte.tags |= BK_TAG_STORED;
        byte.origin = (uint16_t)key;
        byte.value = analysis->memory[key];
        analysis->marks[key] |= BK_MARK_READ;
    }
    remember(stepper->state, key, byte);
    return byte;
}

/* Only pointers and plain copies are kept: a state that was just set may be any other next time. */
void bk_write_variable(BkStepper *stepper, uint32_t key, BkByte byte) {
    const BkByte *old = recall(stepper->state, key);
    /* Compilers keep their temporaries below the frame pointer. */
    bool is_local = key >= BK_FIELD_KEY && key % 256 < 128;
    if ((byte.tags & (BK_TAGS_OF_ORIGIN | BK_TAG_PRISTINE)) || is_local ||
        (stepper->replaying && (byte.tags & (BK_TAG_VARIED | BK_TAG_MOVED)) == BK_TAG_VARIED))
        remember(stepper->state, key, byte);
    else if (old)
        stepper->state->remembered_keys[old - stepper->state->remembered] = 0;
    if (!stepper->replaying && bk_is_known(byte) &&
        bk_first_time(stepper->explorer, byte.origin ^ byte.value, key, 1))
        g_array_append_val(stepper->explorer->stores, ((BkStore){key, byte}));
}

void bk_note_quantity(BkStepper *stepper, BkWord word) {
    if ((word.low.tags & word.high.tags & BK_TAG_LOADED) && !(word.high.tags & BK_TAG_MOVED) &&
        word.low.origin == word.high.origin)
        stepper->explorer->analysis->marks[word.high.origin] |= BK_MARK_QUANTITY;
}

/* The key of the variable that a word is, unchanged or stepped; or -1. */
static int64_t variable_behind(const BkExplorer *explorer, BkWord word) {
    uint32_t keys[2];
    for (size_t i = 0; i < 2; i++) {
        uint32_t unknown = (i ? word.high : word.low).unknowns[0], slot = bk_unknown_slot(unknown);
        if (!unknown || (slot != BK_SLOT_READ && slot != BK_SLOT_READ_HIGH) ||
            !explorer->variable_of[bk_unknown_address(unknown)])
            return -1;
        keys[i] = explorer->variable_of[bk_unknown_address(unknown)] - 1 + (slot - BK_SLOT_READ);
    }
    return keys[0] + 1 == keys[1] ? (int64_t)keys[0] : -1;
}

/* An operand is the base of the pointer only if at most an 8-bit index was added to it. */
static bool note_operand(BkAnalysis *analysis, BkWord word) {
    BkInstruction load;
    if (!(word.high.tags & BK_TAG_LOADED) || word.high.unknowns[1] ||
        ((word.high.tags | word.low.tags) & BK_TAG_OPAQUE) ||
        !bk_analysis_decode(analysis, word.high.origin, &load) ||
        ABS((int32_t)(bk_word_value(word) - load.operand)) > NEAR)
        return false;
    analysis->marks[load.address] |= BK_MARK_ADDRESS;
    return true;
}

bool bk_note_pointer(BkStepper *stepper, BkWord word, uint8_t use) {
    BkExplorer *explorer = stepper->explorer;
    BkAnalysis *analysis = explorer->analysis;
    int64_t key = word.high.tags & BK_TAG_INDEXED ? -1 : variable_behind(explorer, word);
    if (key >= 0)
        explorer->variable_use[key] |= use;
    if ((word.high.tags & word.low.tags & BK_TAG_STORED) &&
        word.high.origin == word.low.origin + 1 && !(word.high.tags & BK_TAG_INDEXED) &&
        !bk_marked(analysis, word.low.origin, BK_MARK_CODE)) {
        analysis->marks[word.low.origin] |= BK_MARK_POINTER;
        return true;
    }
    return note_operand(analysis, word);
}

static bool is_based(BkWord pointer) {
    return !((pointer.high.tags | pointer.low.tags) & BK_TAG_OPAQUE) && !pointer.high.unknowns[1] &&
           (bk_is_known(pointer.high) || (pointer.high.tags & (BK_TAG_LOADED | BK_TAG_RETURN)) ||
            (pointer.high.value && !(pointer.high.tags & BK_TAG_STORED)));
}

static void learn_from_access(BkStepper *stepper, BkWord pointer, uint32_t address,
                              BkAccess access) {
    BkExplorer *explorer = stepper->explorer;
    BkAnalysis *analysis = explorer->analysis;
    analysis->marks[stepper->address] |= BK_MARK_BLIND;
    /* A write to ROM is no evidence of an address there. */
    if (access == BK_ACCESS_READ || !bk_marked(analysis, address, BK_MARK_CODE))
        bk_note_pointer(stepper, pointer, BK_USED_FOR_DATA);
    if (pointer.high.tags & pointer.low.tags & BK_TAG_INDEXED)
        bk_find_table(stepper, pointer, false);
    if (!is_based(pointer))
        return;
    explorer->notes[stepper->address] |= BK_SEEN_ACCESS;
    if ((pointer.high.tags & BK_TAG_RETURN) && bk_word_is_known(pointer)) {
        analysis->marks[address] |= BK_MARK_READ;
        explorer->inline_end = MAX(explorer->inline_end, address + 1);
    } else if (access == BK_ACCESS_READ && bk_word_is_known(pointer) &&
               !(pointer.low.tags & BK_TAG_MOVED)) {
        analysis->marks[address] |= BK_MARK_READ;
    }
    if (bk_first_time(explorer, stepper->address, address, 2 + access))
        g_array_append_val(analysis->accesses, ((BkAccessThrough){stepper->address, address, access,
                                                                  !bk_word_is_known(pointer)}));
}

/* The index may start above zero, so the pointer's own value may lie beside the table. */
static bool indexes_own_table(const BkAnalysis *analysis, BkWord pointer, bool own) {
    BkInstruction load;
    uint8_t tags = pointer.high.tags;
    if ((tags | pointer.low.tags) & BK_TAG_OPAQUE)
        return false;
    if (tags & BK_TAG_LOADED)
        return bk_analysis_decode(analysis, pointer.high.origin, &load) &&
               (own || bk_marked(analysis, load.operand, BK_MARK_OWN)) &&
               (load.operand > 0x40 || !pointer.high.unknowns[1]);
    return (tags & (BK_TAG_RETURN | BK_TAG_INDEXED)) || (own && is_based(pointer));
}

BkByte bk_read_through(BkStepper *stepper, BkWord pointer, int32_t offset, int32_t key) {
    const BkAnalysis *analysis = stepper->explorer->analysis;
    uint32_t address = (bk_word_value(pointer) + (uint32_t)offset) & 0xFFFF;
    bool known = bk_word_is_known(pointer), own = bk_marked(analysis, address, BK_MARK_OWN);
    uint8_t tags = pointer.low.tags | pointer.high.tags;
    stepper->pointer = pointer;
    if (!stepper->replaying)
        learn_from_access(stepper, pointer, address, BK_ACCESS_READ);
    if (known && own && (tags & BK_TAG_VARIED)) {
        stepper->reads[1] = stepper->reads[0];
        stepper->reads[0] = address;
        stepper->read_count++;
        stepper->read_base = pointer.high;
    }
    if (known && own && (tags & (BK_TAG_VARIED | BK_TAG_RETURN)))
        return (BkByte){{},
                        (uint16_t)address,
                        analysis->memory[address],
                        (uint8_t)(BK_TAG_STORED | (tags & BK_TAG_VARIED))};
    if (known && (key < 0 || own))
        return bk_read_variable(stepper, address, BK_SLOT_READ);
    if (known || !indexes_own_table(analysis, pointer, own))
        return key >= 0
                   ? bk_read_variable(stepper, (uint32_t)key, BK_SLOT_READ)
                   : fresh_byte(stepper, bk_comes_from_caller(pointer.high) ? BK_SLOT_THROUGH_CALLER
                                                                            : BK_SLOT_READ);
    BkByte byte = bk_derive(pointer.low, pointer.high, analysis->memory[address]);
    byte.origin = (uint16_t)address;
    byte.tags = (byte.tags & BK_TAG_OPAQUE) | BK_TAG_STORED | BK_TAG_INDEXED;
    return byte;
}

void bk_write_through(BkStepper *stepper, BkWord pointer, int32_t offset, int32_t key,
                      BkByte byte) {
    uint32_t address = (bk_word_value(pointer) + (uint32_t)offset) & 0xFFFF;
    stepper->pointer = pointer;
    if (!stepper->replaying)
        learn_from_access(stepper, pointer, address, BK_ACCESS_WRITE);
    if (key >= 0 || bk_word_is_known(pointer))
        bk_write_variable(stepper, key >= 0 ? (uint32_t)key : address, byte);
}

static bool follow_if_code(BkExplorer *explorer, uint32_t from, uint32_t target) {
    if (bk_model_score_run(explorer->model, target) < -4)
        return false;
    if (bk_first_time(explorer, from, target, 9))
        bk_explore_dispatch(explorer, (BkDispatch){from, target, target});
    return true;
}

/* The operand of a jump or call: in the program, or in a hook that it writes or enters. */
static void find_code_variables(BkExplorer *explorer) {
    const BkAnalysis *analysis = explorer->analysis;
    for (guint i = 0; i < explorer->stores->len; i++) {
        const BkStore *store = &g_array_index(explorer->stores, BkStore, i);
        BkInstruction jump;
        if (store->key >= BK_FIELD_KEY - 2 || store->key == 0)
            continue;
        if (store->byte.value == JUMP_OPCODE && !(store->byte.tags & BK_TAG_LOADED))
            explorer->variable_use[store->key + 1] |= BK_USED_FOR_CODE;
        if (bk_marked(analysis, store->key - 1, BK_MARK_START) &&
            bk_analysis_decode(analysis, store->key - 1, &jump) && jump.field_size == 2 &&
            jump.access != BK_ACCESS_TAKE)
            explorer->variable_use[store->key] |=
                jump.access <= BK_ACCESS_CALL ? BK_USED_FOR_CODE : BK_USED_FOR_DATA;
    }
}

static void follow_stores(BkExplorer *explorer) {
    BkAnalysis *analysis = explorer->analysis;
    for (guint i = 0; i < explorer->stores->len; i++) {
        BkStore store = g_array_index(explorer->stores, BkStore, i);
        uint8_t use = explorer->variable_use[store.key];
        BkInstruction load;
        if (use && (store.byte.tags & BK_TAG_LOADED) && !(store.byte.tags & BK_TAG_MOVED) &&
            bk_analysis_decode(analysis, store.byte.origin, &load) && load.operand &&
            (load.operand & 0xFF) == store.byte.value) {
            if (!(use & BK_USED_FOR_CODE) || follow_if_code(explorer, load.address, load.operand))
                analysis->marks[load.address] |= BK_MARK_ADDRESS;
            continue;
        }
        /* An address may also be stored as two separate bytes. */
        for (guint j = i > 4 ? i - 4 : 0;
             (use & BK_USED_FOR_CODE) && j < MIN(i + 5, explorer->stores->len); j++) {
            BkStore high = g_array_index(explorer->stores, BkStore, j);
            uint32_t target = (uint32_t)high.byte.value << 8 | store.byte.value;
            if (high.key == store.key + 1 && target &&
                bk_model_score_run(explorer->model, target) > 0)
                bk_explore_from(explorer, target, BK_MARK_BY_TABLE);
        }
    }
}

/* What is copied elsewhere and then entered there is code. */
static void follow_copies(BkExplorer *explorer) {
    const BkAnalysis *analysis = explorer->analysis;
    for (guint i = 0; i < explorer->copies->len && explorer->fuel > 0; i++) {
        BkCopy copy = g_array_index(explorer->copies, BkCopy, i);
        explorer->fuel -= copy.size / 64;
        for (uint32_t at = 0; at < copy.size && copy.from + at < analysis->end; at++)
            if (!bk_marked(analysis, copy.to + at, BK_MARK_CODE) &&
                bk_marked(analysis, copy.to + at, BK_MARK_CALLED | BK_MARK_JUMPED) &&
                bk_marked(analysis, copy.from + at, BK_MARK_OWN))
                bk_explore_from(explorer, copy.from + at, 0);
    }
}

void bk_follow_variables(BkExplorer *explorer) {
    const BkAnalysis *analysis = explorer->analysis;
    find_code_variables(explorer);
    follow_stores(explorer);
    follow_copies(explorer);
    uint32_t vector = (uint32_t)explorer->vector_page * 256 + 0xFF;
    if (explorer->vector_page >= 0 && bk_marked(analysis, vector + 1, BK_MARK_OWN) &&
        !bk_marked(analysis, vector, BK_MARK_CODE) &&
        bk_model_score_run(explorer->model, bk_analysis_word(analysis, vector)) > 3)
        bk_explore_from(explorer, bk_analysis_word(analysis, vector), BK_MARK_BY_TABLE);
}
