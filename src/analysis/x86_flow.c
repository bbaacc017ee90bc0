/* Following x86 control flow. */
#include "analysis/x86_tracker.h"

enum { INT3 = 0xCC, PROBE_STEPS = 24 };
constexpr float CONVINCING = 10;

typedef enum Return { RETURNS, NEVER_RETURNS, READS_ON } Return;

static void queue_path(BkExplorer *explorer, uint32_t address, uint32_t reason,
                       const BkX86State *state) {
    GArray *pending = explorer->x86->pending;
    g_array_set_size(pending, pending->len + 1);
    g_array_index(pending, BkX86Path, pending->len - 1) = (BkX86Path){address, reason, *state};
}

void bk_x86_queue(BkExplorer *explorer, uint32_t address, uint32_t reason) {
    const BkLoading *loading = explorer->analysis->loading;
    int32_t ds =
        explorer->x86->inherited_ds < 0 ? loading->data_segment : explorer->x86->inherited_ds;
    uint16_t cs = loading->segments ? loading->segments[address] : 0;
    /* A program of one segment keeps ES there too. */
    bool is_tiny = loading->bases->len == 1 && bk_ranges_total(loading->bases) == 1;
    queue_path(
        explorer, address, reason,
        &(BkX86State){
            .ds = ds, .es = is_tiny ? ds : BK_SEGMENT_UNKNOWN, .saved_ds = ds, .cs = cs, .ah = -1});
}

/* Sets the target's segment, and records the use. False if the target is not in the program. */
static bool note_target(const BkX86Stepper *stepper) {
    BkAnalysis *analysis = stepper->analysis;
    const BkInstruction *instruction = &stepper->now.common;
    uint32_t at = instruction->address + instruction->field_at, target = instruction->operand;
    if (!bk_address_exists(analysis, target) ||
        (instruction->is_far && !(bk_is_real_mode(analysis) && bk_is_relocated(analysis, at + 2))))
        return false;
    if (bk_is_real_mode(analysis) && !bk_marked(analysis, target, BK_MARK_START))
        analysis->loading->segments[target] =
            instruction->is_far ? (uint16_t)bk_analysis_word(analysis, at + 2) : stepper->state->cs;
    analysis->marks[target] |= instruction->flow == BK_FLOW_CALL ? BK_MARK_CALLED : BK_MARK_JUMPED;
    bk_x86_add_use(analysis, (BkUse){instruction->address, at, instruction->field_size, target,
                                     instruction->access, true});
    return true;
}

static void follow_jump(const BkX86Stepper *stepper) {
    BkExplorer *explorer = stepper->explorer;
    uint32_t target = stepper->now.common.operand;
    if (note_target(stepper) && !bk_marked(stepper->analysis, target, BK_MARK_START) &&
        bk_is_credible(explorer, target, explorer->reason)) {
        queue_path(explorer, target, explorer->reason, stepper->state);
        GArray *pending = explorer->x86->pending;
        BkX86State *there = &g_array_index(pending, BkX86Path, pending->len - 1).state;
        if (stepper->now.common.is_far)
            there->cs = stepper->analysis->loading->segments[target];
        bk_x86_branch(there, stepper->now.zydis.mnemonic, true);
    }
    bk_x86_branch(stepper->state, stepper->now.zydis.mnemonic, false);
}

/* Looks along the callee's first straight run. */
static Return probe(BkExplorer *explorer, uint32_t address) {
    const BkAnalysis *analysis = explorer->analysis;
    BkInstruction step;
    if (bk_marked(analysis, address, BK_MARK_OWN) && (analysis->memory[address] & 0xF8) == 0x58) {
        explorer->notes[address] |= BK_SEEN_READS_ON;
        return READS_ON;
    }
    for (uint32_t count = 0; bk_is_real_mode(analysis) && count < PROBE_STEPS; count++) {
        if (!bk_marked(analysis, address, BK_MARK_OWN) ||
            !bk_analysis_decode(analysis, address, &step) || step.conditional ||
            step.flow == BK_FLOW_INDIRECT)
            break;
        if (step.flow == BK_FLOW_RETURN)
            return step.opcode == 0xCD ? NEVER_RETURNS : RETURNS;
        address = step.flow == BK_FLOW_JUMP ? step.operand : address + step.length;
    }
    return RETURNS;
}

/* Up to the next call, which may be the one that does not come back. */
static float score_sequel(const BkExplorer *explorer, uint32_t address) {
    const BkAnalysis *analysis = explorer->analysis;
    float total = 0;
    BkInstruction step;
    for (uint32_t count = 0; count < PROBE_STEPS && total < CONVINCING;
         count++, address += step.length) {
        if (bk_marked(analysis, address, BK_MARK_START))
            return count ? total + 2 : CONVINCING;
        if (!bk_marked(analysis, address, BK_MARK_OWN) ||
            !bk_analysis_decode(analysis, address, &step))
            return -CONVINCING * 2;
        total += bk_model_score(explorer->model, &step);
        if (!bk_falls_through(&step) || step.flow == BK_FLOW_CALL || step.opcode == 0xCD)
            break;
    }
    return total;
}

/* A call that is not known to end may still be followed by data, so its sequel is judged. */
static bool comes_back(const BkX86Stepper *stepper, Return manner, uint32_t next) {
    const BkAnalysis *analysis = stepper->analysis;
    if (!bk_marked(analysis, next, BK_MARK_OWN) || analysis->memory[next] == INT3)
        return false;
    bool is_text = bk_looks_like_text(analysis, next);
    if (manner == RETURNS && !bk_is_real_mode(analysis) && !is_text &&
        bk_analysis_word(analysis, next))
        return true;
    return score_sequel(stepper->explorer, next) > (manner != RETURNS ? 6 : is_text ? 0 : -14);
}

/* Moves `next` past inline arguments that a note describes. */
static bool follow_convention(BkAnalysis *analysis, int32_t size, uint32_t *next) {
    uint32_t resume = *next + (uint32_t)MAX(size, 0);
    while (size < BK_NO_RETURN && bk_marked(analysis, resume, BK_MARK_OWN) &&
           analysis->memory[resume++] != size - BK_INLINE_UNTIL)
        continue;
    bk_analysis_mark(analysis, (BkRange){*next, (int64_t)resume - 1}, 1,
                     BK_MARK_READ | BK_MARK_ARGUMENT);
    *next = resume;
    return size != BK_NO_RETURN;
}

static void forget_callers_values(const BkX86Stepper *stepper) {
    BkX86State *state = stepper->state;
    int32_t last = bk_is_real_mode(stepper->analysis) ? BK_DI : BK_DX;
    for (int32_t number = BK_AX; number <= last; number++)
        bk_x86_forget_register(state, number);
    state->compared = state->bounded = 0;
    state->ds = state->ds < 0 ? stepper->analysis->loading->data_segment : state->ds;
    state->es = state->es == state->cs ? state->es : BK_SEGMENT_UNKNOWN;
    state->ah = -1;
}

static bool follow_call(const BkX86Stepper *stepper, uint32_t *next) {
    BkExplorer *explorer = stepper->explorer;
    BkAnalysis *analysis = stepper->analysis;
    const BkInstruction *call = &stepper->now.common;
    bool is_direct = call->access && note_target(stepper);
    if (is_direct) {
        explorer->x86->inherited_ds =
            analysis->loading->is_borland ? BK_SEGMENT_UNKNOWN : stepper->state->ds;
        bk_explore_from(explorer, call->operand, explorer->reason);
        explorer->x86->inherited_ds = BK_SEGMENT_UNKNOWN;
    }
    forget_callers_values(stepper);
    uint32_t callee =
        stepper->displacement_use
            ? g_array_index(analysis->uses, BkUse, stepper->displacement_use - 1).target
            : call->operand;
    void *convention;
    if (g_hash_table_lookup_extended(analysis->conventions, GUINT_TO_POINTER(callee), NULL,
                                     &convention))
        return follow_convention(analysis, GPOINTER_TO_INT(convention), next);
    return comes_back(stepper, is_direct && callee != *next ? probe(explorer, callee) : RETURNS,
                      *next);
}

/* After a call that does not return come filler and tables. */
static bool is_no_code(const BkAnalysis *analysis, uint32_t address) {
    const uint8_t *at = analysis->memory + address;
    if (bk_marked(analysis, address,
                  BK_MARK_SEED | BK_MARK_EXECUTED | BK_MARK_CALLED | BK_MARK_JUMPED))
        return false;
    if (analysis->loading->relocated[address] || (at[0] == INT3 && at[1] == INT3) ||
        !bk_load(at, 4, BK_LITTLE))
        return true;
    return !bk_is_real_mode(analysis) && !analysis->loading->has_relocations && address % 4 == 0 &&
           bk_marked(analysis, bk_analysis_stored(analysis, address), BK_MARK_START) &&
           bk_marked(analysis, bk_analysis_stored(analysis, address + 4), BK_MARK_OWN);
}

/* Returns whether the path goes on, from `*next`. */
static bool run_instruction(BkX86Stepper *stepper, uint32_t *next) {
    const BkInstruction *instruction = &stepper->now.common;
    bk_x86_note_operands(stepper);
    if (instruction->flow == BK_FLOW_INDIRECT ||
        (instruction->flow == BK_FLOW_CALL && !instruction->access))
        bk_x86_follow_indirect(stepper);
    if (!bk_x86_step(stepper))
        return false;
    if (instruction->flow == BK_FLOW_CALL)
        return follow_call(stepper, next);
    if (instruction->flow == BK_FLOW_JUMP)
        follow_jump(stepper);
    return bk_falls_through(instruction) &&
           (instruction->opcode != 0xCD || comes_back(stepper, RETURNS, *next));
}

static void follow(BkExplorer *explorer, BkX86Path *path) {
    BkAnalysis *analysis = explorer->analysis;
    BkX86Stepper stepper = {explorer, analysis, &path->state};
    explorer->reason = path->reason;
    for (uint32_t address = path->address;;) {
        if (!bk_marked(analysis, address, BK_MARK_OWN) ||
            (analysis->marks[address] & BK_MARK_START) || is_no_code(analysis, address))
            return;
        if (bk_is_real_mode(analysis))
            analysis->loading->segments[address] = path->state.cs;
        if (!bk_analysis_decode_x86(analysis, address, &stepper.now) ||
            !bk_claim(explorer, &stepper.now.common, path->reason))
            return;
        address += stepper.now.common.length;
        if (!run_instruction(&stepper, &address)) {
            analysis->lengths[stepper.now.common.address] &= BK_LENGTH_MASK;
            return;
        }
    }
}

void bk_x86_follow_pending(BkExplorer *explorer) {
    GArray *pending = explorer->x86->pending;
    while (pending->len) {
        BkX86Path path = g_array_index(pending, BkX86Path, pending->len - 1);
        g_array_set_size(pending, pending->len - 1);
        follow(explorer, &path);
    }
    explorer->reason = 0;
    /* No table grows on guesswork into bytes that flow reaches, so there is no second attempt. */
    explorer->conflict = false;
}
