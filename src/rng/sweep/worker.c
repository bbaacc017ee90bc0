/* One thread's share of a sweep: through the automaton where there is one, else in batches. */
#include "rng/sweep/plan.h"

enum { SEEDS_BEFORE_RACES = 1 << 17, RACES = 6, RACE_SEEDS = 1 << 14 };

void bk_rng_worker_init(RngWorker *worker, const RngPlan *plan, RngTotals totals) {
    *worker = (RngWorker){plan, totals, g_array_new(FALSE, FALSE, sizeof(RngTrialKey))};
    for (guint i = 0; i < plan->variants->len; i++) {
        bk_rng_frame_fit(&worker->frame, bk_rng_variant(plan, i)->quick);
        bk_rng_frame_fit(&worker->frame, bk_rng_variant(plan, i)->careful);
    }
    if (plan->automaton)
        worker->walker = bk_rng_walker_new(plan->automaton);
}

void bk_rng_worker_clear(RngWorker *worker) {
    bk_rng_totals_clear(&worker->totals);
    g_array_unref(worker->matches);
    bk_rng_frame_clear(&worker->frame);
    g_clear_pointer(&worker->logs, g_ptr_array_unref);
    g_clear_pointer(&worker->walker, bk_rng_walker_free);
}

static void run_variant(RngWorker *worker, size_t index, RngBatch batch) {
    const RngVariant *variant = bk_rng_variant(worker->plan, index);
    if (variant->combinations) {
        batch.combination = g_array_index(variant->combinations, uint32_t, 0);
        batch.weight *= variant->combinations->len;
        bk_rng_run_batch(worker, variant, batch);
        return;
    }
    for (; batch.combination < worker->plan->scope->combinations; batch.combination++)
        bk_rng_run_batch(worker, variant, batch);
}

/* The automaton only counts. A seed that may set a new extreme or meet the first condition is
 * handed back, and goes the general way. */
static void set_windows(const RngWorker *worker, size_t group_index, uint64_t offset) {
    const RngScope *scope = worker->plan->scope;
    const RngGroup *group = bk_rng_group(worker->plan->automaton, group_index);
    for (uint32_t i = 0; i < group->output_count; i++) {
        uint32_t name = group->outputs[i].name;
        const RngTally *tally = &worker->totals.tallies[name];
        bool is_tested = scope->condition_count && scope->conditions[0].name == name;
        /* An extreme that another group found among these same seeds may yet be tied earlier. */
        BkRange plain = {tally->min, tally->max};
        if (plain.first <= plain.last)
            plain = (BkRange){CLAMP(plain.first, -2, INT32_MAX) + (tally->min_at.offset >= offset),
                              CLAMP(plain.last, -2, INT32_MAX) - (tally->max_at.offset >= offset)};
        bk_rng_walker_set_window(worker->walker, i, plain,
                                 is_tested ? scope->conditions[0].values : (BkRange){1, 0});
    }
}

static void collect_counts(RngWorker *worker, size_t group_index, uint64_t weight) {
    const RngGroup *group = bk_rng_group(worker->plan->automaton, group_index);
    for (uint32_t i = 0; i < group->output_count; i++) {
        RngTally *tally = &worker->totals.tallies[group->outputs[i].name];
        uint64_t alike = bk_rng_variant(worker->plan, group->outputs[i].variant)->combinations->len;
        for (int64_t value = MAX(tally->min, 0); value <= MIN(tally->max, RNG_MAX_OUTPUT); value++)
            bk_rng_tally_repeat(tally, value,
                                bk_rng_walker_take(worker->walker, group_index, i, value) * alike *
                                    weight);
    }
}

static void walk(RngWorker *worker, RngBatch batch) {
    const RngAutomaton *automaton = worker->plan->automaton;
    uint32_t picks[RNG_WALK_SEEDS];
    for (uint32_t at = 0; at < batch.count; at += RNG_WALK_SEEDS) {
        RngBatch rest = {batch.offset + at, picks, .weight = batch.weight};
        uint64_t first = (uint64_t)worker->plan->scope->first_seed + rest.offset;
        for (size_t index = 0; index < automaton->groups->len; index++) {
            const RngGroup *group = bk_rng_group(automaton, index);
            if (automaton->groups->len > 1 || worker->windows_are_stale)
                set_windows(worker, index, rest.offset);
            rest.count = bk_rng_walk(worker->walker, index, first,
                                     MIN(RNG_WALK_SEEDS, batch.count - at), picks);
            worker->windows_are_stale = rest.count > 0;
            for (uint32_t i = 0; rest.count && i < group->variant_count; i++)
                run_variant(worker, group->first_variant + i, rest);
        }
    }
    for (size_t index = 0; index < automaton->groups->len; index++)
        collect_counts(worker, index, batch.weight);
}

static void run_range(RngWorker *worker, RngBatch range, bool by_automaton) {
    worker->windows_are_stale = true;
    if (by_automaton)
        walk(worker, range);
    for (uint32_t at = 0; !by_automaton && at < range.count && !worker->faulted;
         at += RNG_MAX_WIDTH)
        for (guint i = 0; i < worker->plan->variants->len; i++)
            run_variant(worker, i,
                        (RngBatch){range.offset + at, .count = MIN(range.count - at, RNG_MAX_WIDTH),
                                   .weight = range.weight});
}

/* An automaton is not always the faster, so both ways are timed on the front of `range`. */
static void race(RngWorker *worker, RngBatch *range) {
    uint32_t count = MIN(range->count / 2, RACE_SEEDS);
    for (int by_automaton = 1; by_automaton >= 0; by_automaton--) {
        int64_t started = g_get_monotonic_time();
        run_range(worker, (RngBatch){range->offset, .count = count, .weight = range->weight},
                  by_automaton);
        double time = (double)(g_get_monotonic_time() - started) / count;
        if (!worker->races || time < worker->best_times[by_automaton])
            worker->best_times[by_automaton] = time;
        range->offset += count;
        range->count -= count;
    }
    if (++worker->races == RACES && worker->best_times[0] < worker->best_times[1])
        g_clear_pointer(&worker->walker, bk_rng_walker_free);
}

void bk_rng_worker_run(RngWorker *worker, uint64_t offset, uint32_t count, uint64_t weight) {
    RngBatch range = {offset, .count = count, .weight = weight};
    if (worker->walker && worker->seeds_run > SEEDS_BEFORE_RACES && worker->races < RACES &&
        count > 1)
        race(worker, &range);
    run_range(worker, range, worker->walker != NULL);
    worker->seeds_run += count;
    worker->totals.trials += count * weight * worker->plan->scope->combinations;
}
