/* Following the Z80's control flow. Probes cover the other ways to an instruction. */
#include "analysis/explorer.h"

enum { RUN_OF_RESTARTS = 3, RUN_OF_NOPS = 24 };

static void queue_path(BkExplorer *explorer, const BkPath *parent, uint32_t address,
                       uint32_t reason, const BkState *state) {
    BkPath *path = bk_arena_alloc(explorer->arena, sizeof *path);
    *path = (BkPath){parent, address, reason};
    if (state)
        path->state = *state;
    else
        bk_state_clobber(&path->state, address, 0);
    g_ptr_array_add(explorer->pending, path);
}

void bk_z80_queue(BkExplorer *explorer, uint32_t address, uint32_t reason) {
    queue_path(explorer, NULL, address, reason, NULL);
}

static bool is_filler(const BkAnalysis *analysis, uint32_t address) {
    uint8_t value = analysis->memory[address];
    uint32_t wanted = value == 0xFF ? RUN_OF_RESTARTS : value == 0 ? RUN_OF_NOPS : 0, length = 0;
    while (length < wanted && bk_marked(analysis, address + length, BK_MARK_OWN) &&
           analysis->memory[address + length] == value)
        length++;
    return wanted && length == wanted &&
           !bk_marked(analysis, address, BK_MARK_EXECUTED | BK_MARK_SEED);
}

static void go_to(const BkStepper *stepper, uint32_t address, const BkState *state) {
    BkExplorer *explorer = stepper->explorer;
    if (!bk_marked(explorer->analysis, address, BK_MARK_START)) {
        if (bk_is_credible(explorer, address, explorer->reason))
            queue_path(explorer, stepper->path, address, explorer->reason, state);
    } else if (bk_z80_carries_operand(explorer->analysis, state)) {
        BkStepper there = *stepper;
        there.state = (BkState *)state;
        bk_probe_ahead(&there, address);
    }
}

/* What a loop has stepped has an unknown value when the loop ends. */
static void leave_loop(BkState *state) {
    for (size_t i = 0; i < BK_REGISTER_COUNT; i++)
        if ((state->registers[i].tags & BK_TAG_MOVED) && bk_is_known(state->registers[i]))
            state->registers[i].tags |= BK_TAG_OPAQUE;
}

static void follow_call(const BkStepper *stepper, const BkInstruction *call) {
    BkExplorer *explorer = stepper->explorer;
    BkReturns returns;
    bk_explore_from(explorer, call->operand, explorer->reason);
    bk_probe_call(stepper, call, &returns);
    for (size_t i = 0; i < returns.count; i++) {
        uint32_t next = call->address + call->length;
        if (returns.addresses[i] > next && returns.count == 1)
            bk_analysis_mark(explorer->analysis, (BkRange){next, returns.addresses[i] - 1}, 1,
                             BK_MARK_READ | BK_MARK_ARGUMENT);
        go_to(stepper, returns.addresses[i], &returns.states[i]);
    }
}

/* Returns whether the path goes straight on. */
static bool follow_transfer(BkStepper *stepper, const BkInstruction *instruction, BkWord target) {
    BkExplorer *explorer = stepper->explorer;
    BkState *state = stepper->state;
    if (instruction->access)
        explorer->analysis->marks[instruction->operand] |=
            instruction->flow == BK_FLOW_CALL ? BK_MARK_CALLED : BK_MARK_JUMPED;
    if (instruction->flow == BK_FLOW_CALL) {
        follow_call(stepper, instruction);
        if (instruction->conditional)
            bk_state_clobber(state, instruction->address + instruction->length,
                             bk_z80_index_registers);
    } else if (instruction->flow == BK_FLOW_JUMP) {
        go_to(stepper, instruction->operand, state);
        if (instruction->operand <= instruction->address)
            leave_loop(state);
    } else if (instruction->flow == BK_FLOW_INDIRECT) {
        bk_resolve_jump(stepper, target);
    } else if (state->depth - 2 >= MAX(state->shallow, 0)) {
        /* It returns to something that it pushed itself. */
        BkState after = *state;
        BkStepper returned = *stepper;
        returned.state = &after;
        BkWord pushed = bk_state_pop(&after, instruction->address);
        if (pushed.high.tags & (BK_TAG_LOADED | BK_TAG_STORED))
            bk_resolve_jump(&returned, pushed);
    }
    return instruction->conditional;
}

static void follow(BkExplorer *explorer, const BkPath *path) {
    BkAnalysis *analysis = explorer->analysis;
    BkState state = path->state;
    BkStepper stepper = {explorer, path, &state};
    BkInstruction instruction;
    explorer->reason = path->reason;
    for (uint32_t address = path->address; address < analysis->end; address += instruction.length) {
        if (bk_marked(analysis, address, BK_MARK_START)) {
            go_to(&stepper, address, &state);
            return;
        }
        if (!bk_analysis_decode(analysis, address, &instruction) || is_filler(analysis, address) ||
            !bk_claim(explorer, &instruction, path->reason))
            return;
        if (instruction.access && bk_marked(analysis, address, BK_MARK_NOTED_CODE))
            bk_explore_dispatch(explorer,
                                (BkDispatch){address, instruction.operand, instruction.operand});
        else if (instruction.access >= BK_ACCESS_READ && instruction.access != BK_ACCESS_TAKE)
            analysis->marks[instruction.operand] |= BK_MARK_USED;
        BkWord target = {};
        bk_z80_step(&stepper, &instruction, &target);
        if (instruction.flow != BK_FLOW_NEXT && !follow_transfer(&stepper, &instruction, target))
            return;
    }
}

void bk_z80_follow_pending(BkExplorer *explorer) {
    while (explorer->pending->len)
        follow(explorer,
               g_ptr_array_steal_index_fast(explorer->pending, explorer->pending->len - 1));
    explorer->reason = 0;
}
