/* Sharing a sweep among threads, in short rounds. After each, every seed below some point has been
 * run and none above it, which is what a checkpoint records and what keeps matches in order. */
#include "base/parallel.h"
#include "files/disk.h"
#include "rng/sweep/plan.h"

#include <glib/gstdio.h>

enum {
    ROUND_TIME = 200000, /* microseconds */
    CHUNK_TIME = 2000,
    SAVE_TIME = 60 * G_USEC_PER_SEC,
    FIRST_CHUNK = 64,
    MAX_CHUNK = 1 << 22,
    MAX_HELD_MATCHES = 1 << 18,
    MAX_FOLDED_BITS = 24,
    MAX_SHARDS = 1 << 24,
};

typedef struct Sweeper {
    const BkRoutine *routine;
    const BkSweepOptions *options;
    BkSweep *sweep;
    const char *checkpoint;
    /* Of the shard's `count` seeds only `period` need running: the rest repeat them. */
    RngWide first, count, period;
    RngWorker *workers;
    uint32_t jobs, *chunks;
    /* The round. */
    GMutex lock;
    RngWide end;
    uint64_t weight;
    int64_t deadline;
} Sweeper;

static bool run_share(void *user, size_t index, [[maybe_unused]] BkDiag *diag) {
    Sweeper *sweeper = user;
    RngWorker *worker = &sweeper->workers[index];
    const RngScope *scope = &sweeper->sweep->scope;
    uint32_t *chunk = &sweeper->chunks[index];
    uint32_t most =
        scope->condition_count ? MAX(MAX_HELD_MATCHES / scope->combinations, 1) : MAX_CHUNK;
    int64_t now = g_get_monotonic_time();
    for (bool more = true; more;) {
        g_mutex_lock(&sweeper->lock);
        RngWide start = sweeper->sweep->done;
        uint32_t count = (uint32_t)MIN(sweeper->end - start, MIN(*chunk, most));
        sweeper->sweep->done += count;
        g_mutex_unlock(&sweeper->lock);
        if (count)
            bk_rng_worker_run(worker, (uint64_t)(sweeper->first + start), count, sweeper->weight);
        int64_t started = now;
        now = g_get_monotonic_time();
        if (now - started < CHUNK_TIME && count == *chunk)
            *chunk = MIN(*chunk * 2, MAX_CHUNK);
        else if (now - started > ROUND_TIME)
            *chunk = MAX(*chunk / 4, FIRST_CHUNK);
        more = count && now < sweeper->deadline && !worker->faulted &&
               worker->matches->len < MAX_HELD_MATCHES;
    }
    return true;
}

static void report_matches(const Sweeper *sweeper, GArray *keys) {
    const BkSweep *sweep = sweeper->sweep;
    g_autoptr(GString) seed = g_string_new(NULL);
    int64_t values[RNG_MAX_PARAMETERS];
    g_array_sort(keys, bk_rng_compare_keys);
    for (guint i = 0; sweeper->options->match && i < keys->len; i++) {
        RngTrialKey key = g_array_index(keys, RngTrialKey, i);
        bk_rng_append_wide(g_string_truncate(seed, 0), sweep->scope.first_seed + key.offset);
        bk_rng_arguments(&sweep->scope, key.combination, values);
        sweeper->options->match(sweeper->options->user,
                                &(BkSweepMatch){seed->str, sweep->scope.parameter_count,
                                                (const char *const *)sweep->parameter_names,
                                                values});
    }
}

static bool run_round(Sweeper *sweeper, BkDiag *diag) {
    RngWide repeated_more = sweeper->count % sweeper->period;
    bool is_heavier = sweeper->sweep->done < repeated_more;
    sweeper->end = is_heavier ? repeated_more : sweeper->period;
    sweeper->weight = (uint64_t)(sweeper->count / sweeper->period) + is_heavier;
    sweeper->deadline = g_get_monotonic_time() + ROUND_TIME;
    bk_parallel_for(&sweeper->options->work, NULL, sweeper->jobs, run_share, sweeper, diag);
    const RngTrialKey *fault = NULL;
    g_autoptr(GArray) matches = g_array_new(FALSE, FALSE, sizeof(RngTrialKey));
    for (RngWorker *worker = sweeper->workers; worker < sweeper->workers + sweeper->jobs;
         worker++) {
        if (worker->faulted && (!fault || bk_rng_compare_keys(&worker->fault, fault) < 0))
            fault = &worker->fault;
        g_array_append_vals(matches, worker->matches->data, worker->matches->len);
        g_array_set_size(worker->matches, 0);
    }
    if (fault)
        return bk_rng_replay(sweeper->routine, sweeper->sweep, *fault, diag);
    sweeper->sweep->totals.matches += matches->len;
    report_matches(sweeper, matches);
    return true;
}

static RngTotals empty_totals(const Sweeper *sweeper) {
    return bk_rng_totals_new(sweeper->sweep->totals.name_count,
                             sweeper->options->histograms || sweeper->sweep->is_shard);
}

static void gather(Sweeper *sweeper) {
    for (RngWorker *worker = sweeper->workers; worker < sweeper->workers + sweeper->jobs;
         worker++) {
        bk_rng_totals_merge(&sweeper->sweep->totals, &worker->totals);
        bk_rng_totals_clear(&worker->totals);
        worker->totals = empty_totals(sweeper);
    }
}

static bool save(Sweeper *sweeper, BkDiag *diag) {
    gather(sweeper);
    return bk_sweep_write(sweeper->sweep, BK_SWEEP_JSON, sweeper->checkpoint, NULL, diag);
}

static bool stop(Sweeper *sweeper, BkDiag *diag) {
    double share = 100 * (double)sweeper->sweep->done / (double)sweeper->period;
    if (!sweeper->checkpoint || !save(sweeper, diag))
        return bk_error(diag, bk_at(NULL), "stopped at %.1f%%, with nothing saved", share);
    return bk_error(diag, bk_at(sweeper->checkpoint),
                    "stopped at %.1f%%, and saved here; to go on, run the same command%s", share,
                    sweeper->sweep->scope.condition_count ? " with --resume" : "");
}

static bool run_rounds(Sweeper *sweeper, BkDiag *diag) {
    const BkSweepOptions *options = sweeper->options;
    int64_t saved = g_get_monotonic_time();
    int scale = sweeper->period > UINT64_MAX;
    while (run_round(sweeper, diag)) {
        if (sweeper->sweep->done >= sweeper->period)
            return true;
        bk_work_report(&options->work, "sweeping", (uint64_t)(sweeper->sweep->done >> scale),
                       (uint64_t)(sweeper->period >> scale));
        if (options->should_stop && options->should_stop(options->user))
            return stop(sweeper, diag);
        if (sweeper->checkpoint && g_get_monotonic_time() - saved > SAVE_TIME) {
            /* Failing to save is no reason to throw the work away; stopping reports it. */
            save(sweeper, NULL);
            saved = g_get_monotonic_time();
        }
    }
    return false;
}

static void repeat_hangs(const Sweeper *sweeper) {
    GArray *hangs = sweeper->sweep->totals.first_hangs;
    for (guint i = 0; i < hangs->len && hangs->len < RNG_HANGS_SHOWN; i++) {
        RngTrialKey key = g_array_index(hangs, RngTrialKey, i);
        if (key.offset + sweeper->period >= sweeper->first + sweeper->count)
            break;
        key.offset += (uint64_t)sweeper->period;
        g_array_append_val(hangs, key);
    }
}

/* Matches are listed one by one, so then none may be skipped. Nor may counts overflow. */
static RngWide find_period(const RngPlan *plan, RngWide count) {
    if (plan->scope->condition_count || count * plan->scope->combinations > INT64_MAX)
        return count;
    RngWide period = (RngWide)1 << plan->seed_bits_used;
    while (period < count >> MAX_FOLDED_BITS)
        period *= 2;
    return MIN(period, count);
}

static bool run_plan(Sweeper *sweeper, const RngPlan *plan, BkDiag *diag) {
    sweeper->jobs = bk_work_jobs(&sweeper->options->work);
    g_autofree RngWorker *workers = sweeper->workers = g_new(RngWorker, sweeper->jobs);
    g_autofree uint32_t *chunks = sweeper->chunks = g_new(uint32_t, sweeper->jobs);
    for (uint32_t i = 0; i < sweeper->jobs; i++) {
        bk_rng_worker_init(&workers[i], plan, empty_totals(sweeper));
        chunks[i] = FIRST_CHUNK;
    }
    g_mutex_init(&sweeper->lock);
    bool ok = run_rounds(sweeper, diag);
    g_mutex_clear(&sweeper->lock);
    gather(sweeper);
    repeat_hangs(sweeper);
    for (uint32_t i = 0; i < sweeper->jobs; i++)
        bk_rng_worker_clear(&workers[i]);
    return ok;
}

static char *name_checkpoint(const Sweeper *sweeper) {
    const char *given = sweeper->options->checkpoint;
    if (!given || *given)
        return g_strdup(given);
    const RngScope *scope = &sweeper->sweep->scope;
    g_autofree char *name = g_path_get_basename(sweeper->routine->name);
    g_autofree char *shard = g_strdup_printf("-%uof%u", scope->shard, scope->shards);
    return g_strdup_printf("%s.%.8s%s.checkpoint", name, sweeper->sweep->identity.hex,
                           scope->shards > 1 ? shard : "");
}

static bool resume(const Sweeper *sweeper, BkDiag *diag) {
    BkSweep *sweep = sweeper->sweep;
    BkPlace place = bk_at(sweeper->checkpoint);
    if (!sweeper->checkpoint || !bk_path_exists(sweeper->checkpoint))
        return true;
    g_autoptr(BkSweep) saved = bk_rng_read_saved(sweeper->checkpoint, diag);
    if (!saved)
        return false;
    if (!bk_hash_equal(saved->identity, sweep->identity) || saved->finished ||
        saved->scope.shard != sweep->scope.shard || saved->scope.shards != sweep->scope.shards ||
        saved->totals.name_count != sweep->totals.name_count || saved->needed != sweeper->period)
        return bk_error(diag, place,
                        "this is no checkpoint of this routine with these options; repeat the "
                        "command that made it, or name another file");
    if (sweep->scope.condition_count && !sweeper->options->resume)
        return bk_error(diag, place,
                        "this sweep has listed some of its seeds before; add --resume to list the "
                        "rest, or delete this file to start again");
    bk_rng_totals_merge(&sweep->totals, &saved->totals);
    sweep->done = saved->done;
    bk_note(diag, place, "resumed from here");
    return true;
}

static bool read_shard(const BkSweepOptions *options, RngScope *scope, BkDiag *diag) {
    if (!options->shards)
        return true;
    scope->shard = options->shard;
    scope->shards = options->shards;
    uint32_t most = (uint32_t)MIN(scope->seed_count, MAX_SHARDS);
    return (scope->shard >= 1 && scope->shard <= scope->shards && scope->shards <= most) ||
           bk_error(diag, bk_at(NULL),
                    "a shard I/N wants I from 1 to N, and for these seeds N up to %u; found %u/%u",
                    most, scope->shard, scope->shards);
}

BkSweep *bk_sweep(const BkRoutine *routine, const BkSweepOptions *options, BkDiag *diag) {
    RngScope scope;
    if (!bk_rng_read_scope(routine, &options->trials, options->conditions, &scope, diag) ||
        !read_shard(options, &scope, diag))
        return NULL;
    g_autoptr(BkSweep) sweep =
        bk_rng_sweep_new(routine, &scope, options->histograms || options->shards);
    sweep->is_shard = options->shards > 0;
    Sweeper sweeper = {routine, options, sweep,
                       .first = scope.seed_count * (scope.shard - 1) / scope.shards};
    sweeper.count = scope.seed_count * scope.shard / scope.shards - sweeper.first;
    g_autofree char *checkpoint = name_checkpoint(&sweeper);
    sweeper.checkpoint = checkpoint;

    g_autoptr(RngPlan) plan = bk_rng_plan_new(routine, &scope, sweeper.count, options, diag);
    if (!plan)
        return NULL;
    sweeper.period = sweep->needed = find_period(plan, sweeper.count);
    if (!resume(&sweeper, diag) || !run_plan(&sweeper, plan, diag))
        return NULL;
    sweep->finished = true;
    if (checkpoint)
        g_remove(checkpoint);
    return g_steal_pointer(&sweep);
}
