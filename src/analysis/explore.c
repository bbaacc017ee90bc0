/* Making bytes code, for any CPU. Each instruction is visited once. */
#include "analysis/explorer.h"

/* A guess may not spread to whatever its operands happen to point at. */
bool bk_is_credible(const BkExplorer *explorer, uint32_t address, uint32_t reason) {
    return bk_marked(explorer->analysis, address, BK_MARK_OWN) &&
           (!(reason & BK_MARK_GUESSED) ||
            bk_model_score_run(explorer->model, address) > (reason & BK_MARK_DOUBTFUL ? -6 : -18));
}

void bk_explore_from(BkExplorer *explorer, uint32_t address, uint32_t reason) {
    if (bk_marked(explorer->analysis, address, BK_MARK_OWN) &&
        !(explorer->notes[address] & BK_SEEN_QUEUED) &&
        !bk_marked(explorer->analysis, address, BK_MARK_START) &&
        bk_is_credible(explorer, address, reason)) {
        explorer->notes[address] |= BK_SEEN_QUEUED;
        explorer->queued++;
        explorer->tracker->queue(explorer, address, reason);
    }
}

void bk_explore_dispatch(BkExplorer *explorer, BkDispatch dispatch) {
    g_array_append_val(explorer->analysis->dispatches, dispatch);
    explorer->analysis->marks[dispatch.target] |= BK_MARK_JUMPED;
    bk_explore_from(explorer, dispatch.target,
                    explorer->reason ? explorer->reason : BK_MARK_BY_TABLE);
}

bool bk_claim(BkExplorer *explorer, const BkInstruction *instruction, uint32_t reason) {
    uint32_t *marks = &explorer->analysis->marks[instruction->address], found = 0;
    for (uint32_t i = 0; i < instruction->length; i++)
        found |= marks[i];
    if ((found & BK_MARK_DATA) ||
        ((reason & BK_MARK_GUESSED) && (found & (BK_MARK_CODE | BK_MARK_TABLE))))
        return false;
    if (found & BK_MARK_TABLE) {
        explorer->conflict |= !explorer->barriers[instruction->address];
        explorer->barriers[instruction->address] = true;
        return false;
    }
    for (uint32_t i = 0; i < instruction->length; i++)
        marks[i] |= BK_MARK_CODE;
    marks[0] |= BK_MARK_START | reason;
    explorer->analysis->lengths[instruction->address] =
        (uint8_t)(instruction->length | (bk_falls_through(instruction) ? BK_RUNS_ON : 0));
    return true;
}
