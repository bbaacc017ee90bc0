/* Running one batch of trials in a kernel, and tallying what they record. */
#include "rng/vector/vectorise.h"

#include "rng/sweep/plan.h"

enum { LOW, HIGH, MASK, LANE, LOG_COLUMNS };
enum { MAX_LOGGED = 1 << 19, MIN_LOG = 4 * RNG_MAX_WIDTH };

/* What a record within a loop has been given. It counts only once the trial is known to end. */
typedef struct Log {
    uint32_t *columns[LOG_COLUMNS];
    uint32_t count, room;
} Log;

typedef struct Run {
    RngWorker *worker;
    const RngVariant *variant;
    const RngKernel *kernel;
    RngBatch batch;
    uint32_t *counts; /* by lane: all ones if the trial ended; NULL if all did, in whole vectors */
    uint16_t *met;    /* by lane: a bit for each condition */
    uint32_t logged;
    bool overflowed, is_second_run;
} Run;

static void free_log(void *item) {
    for (size_t i = 0; i < LOG_COLUMNS; i++)
        g_free(((Log *)item)->columns[i]);
    g_free(item);
}

static Log *log_of(RngWorker *worker, RngId record) {
    if (!worker->logs)
        worker->logs = g_ptr_array_new_with_free_func(free_log);
    while (worker->logs->len <= record)
        g_ptr_array_add(worker->logs, g_new0(Log, 1));
    return worker->logs->pdata[record];
}

static void test_conditions(const Run *run, uint32_t name, const RngColumn *column) {
    const RngScope *scope = run->worker->plan->scope;
    for (uint32_t bit = 0; bit < scope->condition_count; bit++) {
        RngCondition condition = scope->conditions[bit];
        const RngTally *tally = &run->worker->totals.tallies[name];
        if (condition.name != name || condition.values.first > tally->max ||
            condition.values.last < tally->min)
            continue;
        uint64_t first = (uint64_t)condition.values.first,
                 span = (uint64_t)condition.values.last - first;
        for (uint32_t i = 0; i < column->count; i++)
            if ((uint64_t)bk_rng_column_value(column, i) - first <= span &&
                (!column->mask || column->mask[i]))
                run->met[column->lanes ? column->lanes[i] : i] |= (uint16_t)(1 << bit);
    }
}

static void tally_record(const Run *run, RngId id) {
    RngWorker *worker = run->worker;
    const RngNode *node = bk_rng_node(run->kernel->lanes, id);
    RngColumn column = {run->batch.count,
                        bk_rng_node_column(run->kernel, &worker->frame, node->in[1]),
                        bk_rng_node_column(run->kernel, &worker->frame, node->in[2]),
                        node->in[3] ? RNG_SIGN_BIT : 0,
                        bk_rng_node_column(run->kernel, &worker->frame, node->in[0])};
    uint32_t mask[RNG_MAX_WIDTH];
    if (run->kernel->is_logged[id]) {
        Log *log = log_of(worker, id);
        column =
            (RngColumn){log->count,  log->columns[LOW],  column.high ? log->columns[HIGH] : NULL,
                        column.bias, log->columns[MASK], log->columns[LANE]};
        for (uint32_t i = 0; run->counts && i < log->count; i++)
            log->columns[MASK][i] &= run->counts[log->columns[LANE][i]];
        log->count = 0;
    } else if (run->counts) {
        for (uint32_t i = 0; i < column.count; i++)
            mask[i] = run->counts[i] & (column.mask ? column.mask[i] : UINT32_MAX);
        column.mask = mask;
    }
    bk_rng_tally_column(&worker->totals.tallies[node->value], &column, &run->batch,
                        worker->plan->avx2);
    test_conditions(run, (uint32_t)node->value, &column);
}

static void empty_logs(Run *run, bool into_tallies) {
    for (guint i = 0; run->kernel->depth && i < run->kernel->records->len; i++) {
        RngId id = g_array_index(run->kernel->records, RngId, i);
        if (run->kernel->is_logged[id] && into_tallies)
            tally_record(run, id);
        else if (run->kernel->is_logged[id])
            log_of(run->worker, id)->count = 0;
    }
    run->logged = 0;
}

/* A batch that logs too much runs twice: once to find its hangs, and once to tally the rest. */
static void log_record(void *user, RngId id, const uint32_t *first, const uint32_t *end) {
    Run *run = user;
    if (run->logged > MAX_LOGGED) {
        run->overflowed = true;
        if (!run->is_second_run)
            return;
        empty_logs(run, true);
    }
    Log *log = log_of(run->worker, id);
    if (log->count + RNG_MAX_WIDTH > log->room) {
        log->room = MAX(log->room * 2, MIN_LOG);
        for (size_t i = 0; i < LOG_COLUMNS; i++)
            log->columns[i] = g_renew(uint32_t, log->columns[i], log->room);
    }
    const RngNode *node = bk_rng_node(run->kernel->lanes, id);
    const RngId sources[] = {[LOW] = node->in[1], [HIGH] = node->in[2], [MASK] = node->in[0]};
    for (size_t i = 0; i < LOG_COLUMNS; i++) {
        const uint8_t *from =
            i == LANE ? NULL
                      : (void *)bk_rng_node_column(run->kernel, &run->worker->frame, sources[i]);
        uint32_t *to = log->columns[i] + log->count;
        for (const uint32_t *at = first; from && at < end; at++, to += RNG_VECTOR)
            memcpy(to, from + *at, RNG_VECTOR_BYTES);
        for (const uint32_t *at = first; i == LANE && at < end; at++, to += RNG_VECTOR)
            for (uint32_t lane = 0, start = *at / 4; lane < RNG_VECTOR; lane++)
                to[lane] = start + lane;
    }
    log->count += (uint32_t)(end - first) * RNG_VECTOR;
    run->logged += (uint32_t)(end - first) * RNG_VECTOR;
}

static void fill_arguments(const Run *run, uint32_t lanes) {
    const RngScope *scope = run->worker->plan->scope;
    int64_t arguments[RNG_MAX_PARAMETERS];
    bk_rng_arguments(scope, run->batch.combination, arguments);
    for (uint32_t word = 0; word < scope->parameter_count * 2; word++) {
        uint32_t *column = bk_rng_slot_column(run->kernel, &run->worker->frame,
                                              RNG_SLOT_ARGUMENTS + word / 2, word % 2);
        for (uint32_t i = 0; column && i < lanes; i++)
            column[i] = (uint32_t)(arguments[word / 2] >> (word % 2 * 32));
    }
}

static uint32_t whole_vectors(uint32_t count) {
    return (count + RNG_VECTOR - 1) / RNG_VECTOR * RNG_VECTOR;
}

static bool run_kernel(Run *run, const RngKernel *kernel) {
    RngWorker *worker = run->worker;
    const RngScope *scope = worker->plan->scope;
    run->kernel = kernel;
    run->overflowed = false;
    empty_logs(run, false);
    bk_rng_fill_seeds(kernel, &worker->frame, (uint64_t)scope->first_seed + run->batch.offset,
                      run->batch.picks, run->batch.count, worker->plan->avx2);
    if (!run->variant->combinations)
        fill_arguments(run, whole_vectors(run->batch.count));
    return bk_rng_kernel_run(kernel, &worker->frame, run->batch.count,
                             kernel == run->variant->careful ? UINT64_MAX : scope->max_steps);
}

/* The first lane that is set, or `count`. */
static uint32_t find_set(const uint32_t *column, uint32_t count) {
    uint32_t any = 0, lane = 0;
    for (uint32_t i = 0; column && i < count; i++)
        any |= column[i];
    while (any && !column[lane])
        lane++;
    return any ? lane : count;
}

static void note_trial(const Run *run, uint32_t lane, GArray *keys) {
    const GArray *alike = run->variant->combinations;
    RngTrialKey key = bk_rng_key_of(&run->batch, lane);
    for (guint i = 0; i < (alike ? alike->len : 1); i++) {
        key.combination = alike ? g_array_index(alike, uint32_t, i) : key.combination;
        g_array_append_val(keys, key);
    }
}

/* Returns whether any trial hung. */
static bool note_hangs(const Run *run, uint32_t *counts) {
    RngTotals *totals = &run->worker->totals;
    const uint32_t *hung = bk_rng_slot_column(run->kernel, &run->worker->frame, RNG_SLOT_HUNG, 0);
    uint32_t found = 0;
    for (uint32_t lane = 0; lane < whole_vectors(run->batch.count); lane++) {
        bool hangs = lane < run->batch.count && hung && hung[lane];
        counts[lane] = lane < run->batch.count && !hangs ? UINT32_MAX : 0;
        if (hangs && found++ < RNG_HANGS_SHOWN)
            note_trial(run, lane, totals->first_hangs);
    }
    totals->hangs += found * run->batch.weight;
    if (found)
        bk_rng_trim_hangs(totals);
    return found;
}

static bool note_fault(const Run *run) {
    RngWorker *worker = run->worker;
    uint32_t lane = find_set(bk_rng_slot_column(run->kernel, &worker->frame, RNG_SLOT_FAULTED, 0),
                             run->batch.count);
    if (lane == run->batch.count)
        return false;
    RngTrialKey key = bk_rng_key_of(&run->batch, lane);
    if (!worker->faulted || bk_rng_compare_keys(&key, &worker->fault) < 0)
        worker->fault = key;
    return worker->faulted = true;
}

static void run_part(RngWorker *worker, const RngVariant *variant, RngBatch batch) {
    uint32_t counts[RNG_MAX_WIDTH], conditions = worker->plan->scope->condition_count;
    uint16_t met[RNG_MAX_WIDTH];
    memset(met, 0, conditions ? batch.count * sizeof *met : 0);
    Run run = {worker, variant, .batch = batch, .met = met};
    worker->frame.log = log_record;
    worker->frame.user = &run;
    if (worker->expects_hangs || !run_kernel(&run, variant->quick))
        run_kernel(&run, variant->careful);
    if (note_fault(&run))
        return;
    if (run.kernel == variant->careful || batch.count % RNG_VECTOR) {
        worker->expects_hangs = note_hangs(&run, counts);
        run.counts = counts;
    }
    run.is_second_run = run.overflowed;
    if (run.is_second_run)
        run_kernel(&run, run.kernel);
    for (guint i = 0; i < run.kernel->records->len; i++)
        tally_record(&run, g_array_index(run.kernel->records, RngId, i));
    for (uint32_t lane = 0; conditions && lane < batch.count; lane++)
        if (met[lane] == bk_rng_low_bits(conditions))
            note_trial(&run, lane, worker->matches);
}

void bk_rng_run_batch(RngWorker *worker, const RngVariant *variant, RngBatch batch) {
    uint32_t width = MIN(variant->quick->width, variant->careful->width);
    for (uint32_t at = 0; at < batch.count; at += width) {
        RngBatch part = batch;
        part.count = MIN(width, batch.count - at);
        if (batch.picks)
            part.picks += at;
        else
            part.offset += at;
        run_part(worker, variant, part);
    }
}
