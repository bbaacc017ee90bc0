/* The order of the analysis: from the most certain evidence to the least. */
#include "analysis/explorer.h"

enum {
    GIVEN_MARKS = (BK_MARK_START - 1) | BK_MARK_NEIGHBOUR,
    FUEL = 1200000, /* bounds the time on any input */
    MAX_ATTEMPTS = 3,
};

static void forget_findings(BkAnalysis *analysis) {
    for (uint32_t address = analysis->first; address < analysis->end; address++)
        analysis->marks[address] &= GIVEN_MARKS;
    g_array_set_size(analysis->accesses, 0);
    g_array_set_size(analysis->dispatches, 0);
}

static void follow_given_code(BkExplorer *explorer) {
    const BkAnalysis *analysis = explorer->analysis;
    const BkTracker *tracker = explorer->tracker;
    for (guint i = analysis->own->len; i-- > 0;)
        for (BkRange rest = bk_ranges_at(analysis->own, i); rest.last >= rest.first; rest.last--)
            if (analysis->marks[rest.last] & (BK_MARK_ENTRY | BK_MARK_SEED))
                bk_explore_from(explorer, (uint32_t)rest.last, 0);
    tracker->follow_pending(explorer);
    BK_FOR_EACH_IN (explorer->analysis->own, address) {
        if (!(analysis->marks[address] & BK_MARK_NOTED_CODE) || !bk_holds_word(analysis, address))
            continue;
        uint32_t target = tracker->code_pointer_at(analysis, address);
        if (bk_address_exists(analysis, target))
            bk_explore_dispatch(explorer, (BkDispatch){address, address, target});
    }
    tracker->settle(explorer);
}

static void follow_executed_code(BkExplorer *explorer) {
    const uint32_t *marks = explorer->analysis->marks;
    BK_FOR_EACH_IN (explorer->analysis->own, address) {
        if ((marks[address] & (BK_MARK_EXECUTED | BK_MARK_CODE)) == BK_MARK_EXECUTED) {
            bk_explore_from(explorer, address, BK_MARK_BY_RUN);
            explorer->tracker->follow_pending(explorer);
        }
    }
    explorer->tracker->settle(explorer);
}

static void guess(BkExplorer *explorer) {
    const BkTracker *tracker = explorer->tracker;
    for (const BkGuess *round = tracker->guesses; round->threshold > 0; round++) {
        if (round->learns) {
            bk_model_learn(explorer->model);
            tracker->settle(explorer);
        }
        tracker->before_guessing(explorer);
        if (bk_guess_code(explorer, round->threshold))
            tracker->settle(explorer);
        else if (round[1].threshold == round->threshold)
            break;
    }
}

/* If flow runs into a table, the table was too long: that is remembered, and all starts again. */
void bk_analysis_run(BkAnalysis *analysis) {
    const BkTracker *tracker = analysis->loading ? &bk_x86_tracker : &bk_z80_tracker;
    if (!analysis->own->len)
        return;
    bool *barriers = bk_by_address_new(analysis, sizeof(bool));
    int64_t fuel = FUEL;
    for (uint32_t attempt = 1, again = true; again; attempt++) {
        BkExplorer explorer = {.analysis = analysis,
                               .tracker = tracker,
                               .fuel = fuel,
                               .model = bk_model_new(analysis, tracker->odds),
                               .notes = bk_by_address_new(analysis, 1),
                               .barriers = barriers};
        tracker->begin(&explorer);
        follow_given_code(&explorer);
        follow_executed_code(&explorer);
        again = explorer.conflict && attempt < MAX_ATTEMPTS && explorer.fuel > fuel / 2;
        if (again) {
            forget_findings(analysis);
        } else {
            guess(&explorer);
            tracker->finish(&explorer);
        }
        fuel = explorer.fuel;
        tracker->end(&explorer);
        bk_model_free(explorer.model);
        bk_by_address_free(analysis, explorer.notes, 1);
    }
    bk_by_address_free(analysis, barriers, sizeof(bool));
}
