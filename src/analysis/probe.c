/* Running a callee, or code that is already known, for a few steps with the values at hand. This is
 * how dispatchers, inline arguments and pointer parameters are recognised by what they do. */
#include "analysis/explorer.h"

enum {
    CALL_STEPS = 100,
    AHEAD_STEPS = 40,
    STEPS_PER_DISCOVERY = 60, /* a loop over inline text or a search table earns its keep */
    MAX_EARNED = 8000,
    MAX_NESTING = 3,
    MAX_FORKS = 24,
    MAX_LOOPS = 2,
};

typedef struct Probe {
    const BkInstruction *call; /* NULL when only looking ahead */
    int32_t frame;             /* the stack's depth with the return address on it */
    int32_t steps, earned;
    uint32_t nesting, forks, index_written;
    uint32_t inline_end;
    bool unfinished; /* some path was not followed to its end, and may return as usual */
    bool consumed;   /* some path used the return address up, and did not come back */
    BkReturns *returns;
} Probe;

static void probe_call(const BkStepper *stepper, const BkInstruction *call, Probe *outer,
                       BkReturns *returns);

static void earn(Probe *probe) {
    probe->steps += probe->earned < MAX_EARNED ? STEPS_PER_DISCOVERY : 0;
    probe->earned += STEPS_PER_DISCOVERY;
}

static void add_return(BkReturns *returns, uint32_t address, const BkState *state) {
    size_t i = 0;
    while (i < returns->count && returns->addresses[i] != address)
        i++;
    if (i < returns->count) {
        bk_state_join(&returns->states[i], state, address);
    } else if (i < BK_MAX_RETURNS) {
        returns->addresses[returns->count++] = address;
        returns->states[i] = *state;
    }
}

static bool is_own_return(const Probe *probe, BkWord word) {
    return probe->call && (word.high.tags & BK_TAG_RETURN) &&
           word.high.origin == probe->call->address && bk_word_is_known(word);
}

/* A handler that is jumped to returns to whatever was pushed before the jump. */
static void follow_pushed_address(BkStepper *stepper) {
    BkWord top = bk_state_peek(stepper->state, stepper->address);
    BkExplorer *explorer = stepper->explorer;
    if ((top.high.tags & BK_TAG_LOADED) && !(top.high.tags & BK_TAG_MOVED) &&
        bk_word_is_known(top) && !bk_marked(explorer->analysis, top.high.origin, BK_MARK_ADDRESS) &&
        bk_model_score_run(explorer->model, bk_word_value(top)) > -4 &&
        bk_note_pointer(stepper, top, BK_USED_FOR_CODE))
        bk_explore_dispatch(explorer,
                            (BkDispatch){top.high.origin, bk_word_value(top), bk_word_value(top)});
}

bool bk_resolve_jump(BkStepper *stepper, BkWord target) {
    BkExplorer *explorer = stepper->explorer;
    uint32_t address = bk_word_value(target), from = target.high.origin;
    bool stored = target.high.tags & target.low.tags & BK_TAG_STORED;
    bool single = stored ? !((target.high.tags | target.low.tags) & (BK_TAG_INDEXED | BK_TAG_MOVED))
                         : bk_word_is_known(target);
    bool resolved = single && (!stored || bk_model_score_run(explorer->model, address) > -4);
    follow_pushed_address(stepper);
    if (resolved || !single)
        bk_note_pointer(stepper, target, BK_USED_FOR_CODE);
    if (resolved && bk_first_time(explorer, from, address, 8))
        bk_explore_dispatch(explorer, (BkDispatch){stored ? stepper->address : from,
                                                   stored ? target.low.origin : address, address});
    resolved |= bk_find_table(stepper, target, true);
    explorer->notes[stepper->address] |= BK_SEEN_INDIRECT | (resolved ? BK_SEEN_RESOLVED : 0);
    if (!resolved && !bk_comes_from_caller(target.high) && !bk_comes_from_caller(target.low))
        explorer->notes[stepper->address] |= BK_SEEN_FAILED;
    return resolved;
}

static void leave_by_jump(Probe *probe, BkStepper *stepper, BkWord target, bool is_return) {
    BkExplorer *explorer = stepper->explorer;
    if (is_own_return(probe, target)) {
        explorer->notes[stepper->address] |= BK_SEEN_RESOLVED;
        add_return(probe->returns, bk_word_value(target), stepper->state);
        return;
    }
    bool dropped = stepper->state->depth < probe->frame;
    if (is_return &&
        ((target.high.tags & BK_TAG_RETURN ? bk_word_is_known(target)
                                           : !(target.high.tags & BK_TAGS_OF_ORIGIN)))) {
        probe->consumed |= dropped && stepper->state->depth < probe->frame - 2;
        probe->unfinished |= stepper->state->depth >= probe->frame - 2;
        return;
    }
    guint known = explorer->analysis->dispatches->len;
    bool resolved = bk_resolve_jump(stepper, target);
    if (explorer->analysis->dispatches->len > known)
        earn(probe);
    bool through_table = resolved || (target.high.tags & (BK_TAG_INDEXED | BK_TAG_RETURN));
    probe->consumed |= dropped && through_table;
    probe->unfinished |= !(dropped && through_table);
}

static void run(Probe *probe, const BkStepper *from, uint32_t address, const BkState *state,
                uint32_t loops);

static void run_nested_call(Probe *probe, const BkStepper *stepper, const BkInstruction *call,
                            uint32_t loops) {
    BkReturns returns;
    probe_call(stepper, call, probe, &returns);
    for (size_t i = 0; i < returns.count; i++)
        run(probe, stepper, returns.addresses[i], &returns.states[i], loops);
}

/* Returns whether the path goes on from `*address`. */
static bool transfer(Probe *probe, BkStepper *stepper, const BkInstruction *instruction,
                     BkTaken taken, BkWord target, uint32_t *address, uint32_t *loops) {
    /* The way out of a loop comes first, before the steps run out. */
    bool skips_ahead =
        instruction->flow == BK_FLOW_JUMP && instruction->operand > instruction->address;
    if (taken == BK_MAYBE_TAKEN)
        run(probe, stepper, skips_ahead ? instruction->operand : *address, stepper->state, *loops);
    if (taken == BK_MAYBE_TAKEN && skips_ahead)
        return true;
    stepper->address = instruction->address;
    if (instruction->flow == BK_FLOW_JUMP) {
        *address = instruction->operand;
        bool repeats = instruction->operand <= instruction->address && taken == BK_MAYBE_TAKEN;
        *loops += repeats;
        return !repeats || *loops <= MAX_LOOPS + (uint32_t)probe->earned / STEPS_PER_DISCOVERY;
    }
    if (instruction->flow == BK_FLOW_CALL)
        run_nested_call(probe, stepper, instruction, *loops);
    else if (instruction->flow == BK_FLOW_RETURN)
        leave_by_jump(probe, stepper, bk_state_pop(stepper->state, instruction->address), true);
    else
        leave_by_jump(probe, stepper, target, false);
    return false;
}

static void run(Probe *probe, const BkStepper *from, uint32_t address, const BkState *state,
                uint32_t loops) {
    BkExplorer *explorer = from->explorer;
    BkPath path = {from->path, address, 0, *state};
    BkState now = *state;
    BkStepper stepper = {explorer, &path, &now};
    bool going = probe->forks++ < MAX_FORKS + (uint32_t)probe->earned / 8;
    probe->unfinished |= !going;
    while (going) {
        BkInstruction instruction;
        if (probe->steps-- <= 0 || explorer->fuel-- <= 0 || address >= explorer->analysis->end ||
            !bk_analysis_decode(explorer->analysis, address, &instruction)) {
            probe->unfinished = true;
            break;
        }
        BkWord target = {};
        explorer->inline_end = 0;
        BkTaken taken = bk_z80_step(&stepper, &instruction, &target);
        if (probe->call &&
            explorer->inline_end >
                MAX(probe->inline_end, probe->call->address + probe->call->length) &&
            explorer->inline_end <=
                MAX(probe->inline_end, probe->call->address + probe->call->length) + 8) {
            probe->inline_end = explorer->inline_end;
            earn(probe);
        }
        address += instruction.length;
        if (stepper.stack_lost)
            *(probe->inline_end ? &probe->consumed : &probe->unfinished) = true;
        going = !stepper.stack_lost &&
                (taken == BK_NOT_TAKEN ||
                 transfer(probe, &stepper, &instruction, taken, target, &address, &loops));
    }
    probe->index_written |= stepper.index_written;
}

void bk_probe_ahead(const BkStepper *stepper, uint32_t address) {
    BkReturns ignored = {};
    run(&(Probe){.frame = INT32_MIN / 2, .steps = AHEAD_STEPS, .nesting = 1, .returns = &ignored},
        stepper, address, stepper->state, 0);
}

static uint32_t after_byte(const BkAnalysis *analysis, uint32_t address, int32_t end) {
    while (bk_marked(analysis, address, BK_MARK_OWN) && analysis->memory[address] != end)
        address++;
    return address + 1;
}

static void return_clobbered(const BkStepper *stepper, uint32_t address, uint32_t index_written,
                             BkReturns *returns) {
    BkState state = *stepper->state;
    bk_state_clobber(&state, address, bk_z80_index_registers & ~index_written);
    if (address < stepper->explorer->analysis->end)
        add_return(returns, address, &state);
}

static bool follow_convention(const BkStepper *stepper, const BkInstruction *call,
                              BkReturns *returns) {
    BkAnalysis *analysis = stepper->explorer->analysis;
    void *found;
    if (!g_hash_table_lookup_extended(analysis->conventions, GUINT_TO_POINTER(call->operand), NULL,
                                      &found))
        return false;
    int32_t size = GPOINTER_TO_INT(found);
    uint32_t next = call->address + call->length;
    uint32_t resume = size < BK_NO_RETURN ? after_byte(analysis, next, size - BK_INLINE_UNTIL)
                                          : next + (uint32_t)MAX(size, 0);
    bk_analysis_mark(analysis, (BkRange){next, (int64_t)resume - 1}, 1,
                     BK_MARK_READ | BK_MARK_ARGUMENT);
    if (size != BK_NO_RETURN)
        return_clobbered(stepper, resume, 0, returns);
    return true;
}

static void probe_call(const BkStepper *stepper, const BkInstruction *call, Probe *outer,
                       BkReturns *returns) {
    BkExplorer *explorer = stepper->explorer;
    uint32_t next = call->address + call->length;
    returns->count = 0;
    if (follow_convention(stepper, call, returns))
        return;
    BkState state = *stepper->state;
    bk_state_push(&state, bk_word_from(next, BK_TAG_RETURN, call->address));
    Probe probe = {call, state.depth, outer ? MIN(outer->steps, CALL_STEPS / 2) : CALL_STEPS,
                   .nesting = outer ? outer->nesting + 1 : 0, .returns = returns};
    bool pointless = (explorer->notes[call->operand] & BK_SEEN_TOO_BIG) &&
                     !bk_z80_carries_operand(explorer->analysis, stepper->state);
    probe.unfinished = pointless || probe.nesting > MAX_NESTING;
    int32_t before = probe.steps;
    if (!probe.unfinished)
        run(&probe, stepper, call->operand, &state, 0);
    if (!outer && probe.steps < 0 && !probe.inline_end && !probe.consumed)
        explorer->notes[call->operand] |= BK_SEEN_TOO_BIG;
    if (probe.inline_end || (probe.consumed && !returns->count))
        explorer->notes[call->operand] |= BK_SEEN_READS_ON;
    if (outer) {
        outer->steps -= MAX(before - probe.steps, 0) / 2;
        outer->index_written |= probe.index_written;
    }
    /* A loop that only an interrupt ends has no path to a return, and yet returns. */
    bool usual = probe.unfinished || (!returns->count && !probe.consumed);
    /* An interpreter reads on past what the probe saw, so there the gap is judged instead. */
    if (probe.inline_end && (returns->count || probe.consumed ||
                             bk_model_score_run(explorer->model, probe.inline_end) < 12))
        usual = false;
    bool unseen_text = !bk_marked(explorer->analysis, call->operand, BK_MARK_OWN) &&
                       bk_looks_like_text(explorer->analysis, next);
    if (usual && !unseen_text)
        return_clobbered(stepper, MAX(next, probe.inline_end), probe.index_written, returns);
    /* A table after the call hides the callee's other ways out, such as to its caller's caller. */
    if (outer && !returns->count)
        outer->unfinished = true;
}

void bk_probe_call(const BkStepper *stepper, const BkInstruction *call, BkReturns *returns) {
    probe_call(stepper, call, NULL, returns);
}
