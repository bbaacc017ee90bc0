/* Reading which trials are wanted, and naming one of them. */
#include "rng/sweep/scope.h"

#include "base/number.h"
#include "base/suggest.h"
#include "rng/front/trace.h"

enum { DEFAULT_STEPS = 100000, MAX_STEPS = 1000000000, MAX_COMBINATIONS = 1 << 20 };

bool bk_rng_parse_wide(const char *text, RngWide *value) {
    bool negative = *text == '-';
    text += negative;
    size_t digits = strspn(text, "0123456789");
    RngUnsignedWide magnitude = 0;
    if (digits && !text[digits]) {
        for (; *text && magnitude >> 124 == 0; text++)
            magnitude = magnitude * 10 + (uint8_t)(*text - '0');
        if (*text || magnitude >> 127)
            return false;
    } else {
        int64_t narrow;
        if (*text == '-' || !bk_parse_number(text, &narrow))
            return false;
        magnitude = (uint64_t)narrow;
    }
    *value = negative ? -(RngWide)magnitude : (RngWide)magnitude;
    return true;
}

void bk_rng_append_wide(GString *out, RngWide value) {
    if (value < 0)
        g_string_append_c(out, '-');
    gssize start = (gssize)out->len;
    RngUnsignedWide rest = value < 0 ? 0 - (RngUnsignedWide)value : (RngUnsignedWide)value;
    for (; rest > INT64_MAX; rest /= 10)
        g_string_insert_c(out, start, (char)('0' + (int)(rest % 10)));
    char digits[24];
    g_snprintf(digits, sizeof digits, "%" PRId64, (int64_t)rest);
    g_string_insert(out, start, digits);
}

typedef struct WideRange {
    RngWide first, last;
} WideRange;

static WideRange range_of_type(RngType type) {
    RngWide count = (RngWide)1 << type.bits, first = type.is_signed ? -count / 2 : 0;
    return (WideRange){first, first + count - 1};
}

static bool parse_range(const char *text, WideRange *range) {
    g_auto(GStrv) ends = g_strsplit(text, "..", 2);
    return ends[0] && bk_rng_parse_wide(g_strstrip(ends[0]), &range->first) &&
           bk_rng_parse_wide(g_strstrip(ends[ends[1] != NULL]), &range->last) &&
           range->first <= range->last;
}

static bool read_range(const char *text, const char *what, WideRange limits, WideRange *range,
                       BkDiag *diag) {
    if (parse_range(text, range) && range->first >= limits.first && range->last <= limits.last)
        return true;
    g_autoptr(GString) allowed = g_string_new(NULL);
    bk_rng_append_wide(allowed, limits.first);
    bk_rng_append_wide(g_string_append(allowed, ".."), limits.last);
    return bk_error(diag, bk_at(NULL),
                    "'%s' wants a number or a rising range within %s, found '%s'", what,
                    allowed->str, text);
}

/* A signed seed may also be given by its bits, as 0x80000000. */
static bool read_seeds(const BkRoutine *routine, const char *text, RngScope *scope, BkDiag *diag) {
    WideRange limits = range_of_type(routine->seed->type), seeds = limits;
    if (text && *text != '-')
        limits.last -= limits.first;
    if (text && !read_range(text, "seed", limits, &seeds, diag))
        return false;
    scope->first_seed = seeds.first;
    scope->seed_count = seeds.last - seeds.first + 1;
    return true;
}

static bool find_name(const char *const *names, const char *name, const char *what, uint32_t *index,
                      BkDiag *diag) {
    for (*index = 0; names[*index]; ++*index)
        if (strcmp(names[*index], name) == 0)
            return true;
    g_autofree char *advice = bk_suggest(name, names);
    return bk_error(diag, bk_at(NULL), "the routine has no %s '%s'; %s", what, name, advice);
}

static bool read_parameter(const RngFunction *trial, const char *text, RngScope *scope, bool *given,
                           BkDiag *diag) {
    const char *names[RNG_MAX_PARAMETERS + 1] = {};
    for (uint32_t i = 0; i < trial->parameter_count; i++)
        names[i] = trial->parameters[i]->name;
    g_auto(GStrv) parts = g_strsplit(text, "=", 2);
    uint32_t index;
    if (!parts[0] || !parts[1])
        return bk_error(diag, bk_at(NULL), "wanted a parameter as NAME=A..B, found '%s'", text);
    if (!find_name(names, g_strstrip(parts[0]), "parameter", &index, diag))
        return false;
    if (given[index])
        return bk_error(diag, bk_at(NULL), "the parameter '%s' was given twice", names[index]);
    given[index] = true;
    WideRange range, limits = range_of_type(trial->parameters[index]->type);
    limits.last = MIN(limits.last, INT64_MAX);
    if (!read_range(parts[1], names[index], limits, &range, diag))
        return false;
    scope->parameters[index] = (BkRange){(int64_t)range.first, (int64_t)range.last};
    RngWide combinations = (range.last - range.first + 1) * scope->combinations;
    if (combinations > MAX_COMBINATIONS)
        return bk_error(diag, bk_at(NULL),
                        "the parameters may have %d combinations at most; narrow '%s'",
                        MAX_COMBINATIONS, names[index]);
    scope->combinations = (uint32_t)combinations;
    return true;
}

static bool read_condition(const BkRoutine *routine, const char *text, RngCondition *condition,
                           BkDiag *diag) {
    g_auto(GStrv) parts = g_regex_split_simple("^\\s*(.+?)\\s*(<=?|>=?|==?)([^<>=]+)$", text, 0, 0);
    WideRange range;
    if (g_strv_length(parts) < 4 || !parse_range(parts[3], &range) || range.first <= INT64_MIN ||
        range.last >= INT64_MAX || (parts[2][0] != '=' && range.first != range.last))
        return bk_error(diag, bk_at(NULL),
                        "wanted a condition such as 'draws>=100' or 'draws=6..9', found '%s'",
                        text);
    bool strict = !parts[2][1];
    condition->values = (BkRange){(int64_t)range.first, (int64_t)range.last};
    if (parts[2][0] == '<')
        condition->values = (BkRange){INT64_MIN, (int64_t)range.last - strict};
    else if (parts[2][0] == '>')
        condition->values = (BkRange){(int64_t)range.first + strict, INT64_MAX};
    return find_name((const char *const *)routine->record_names->pdata, parts[1], "record",
                     &condition->name, diag);
}

bool bk_rng_read_scope(const BkRoutine *routine, const BkTrials *trials,
                       const char *const *conditions, RngScope *scope, BkDiag *diag) {
    const RngFunction *trial = routine->trial;
    *scope = (RngScope){.seed_bits = routine->seed->type.bits,
                        .max_steps =
                            trials->max_steps ? MIN(trials->max_steps, MAX_STEPS) : DEFAULT_STEPS,
                        .parameter_count = trial->parameter_count,
                        .combinations = 1,
                        .shard = 1,
                        .shards = 1};
    bool ok = read_seeds(routine, trials->seeds, scope, diag), given[RNG_MAX_PARAMETERS] = {};
    for (const char *const *text = trials->parameters; text && *text; text++)
        ok &= read_parameter(trial, *text, scope, given, diag);
    for (uint32_t i = 0; i < trial->parameter_count; i++)
        if (!given[i])
            ok = bk_error(diag, bk_at_line(routine->name, trial->line),
                          "trial() has a parameter '%s'; give its values, as in --param %s=0..8",
                          trial->parameters[i]->name, trial->parameters[i]->name);
    for (; conditions && *conditions; conditions++) {
        if (scope->condition_count == RNG_MAX_CONDITIONS)
            return bk_error(diag, bk_at(NULL), "give at most %d conditions", RNG_MAX_CONDITIONS);
        ok &= read_condition(routine, *conditions, &scope->conditions[scope->condition_count++],
                             diag);
    }
    return ok;
}

void bk_rng_arguments(const RngScope *scope, uint32_t combination, int64_t *arguments) {
    for (uint32_t i = scope->parameter_count; i-- > 0;) {
        uint32_t count = (uint32_t)bk_range_size(scope->parameters[i]);
        arguments[i] = scope->parameters[i].first + combination % count;
        combination /= count;
    }
}

void bk_rng_describe_trial(const BkSweep *sweep, RngTrialKey key, GString *out) {
    RngWide seed = sweep->scope.first_seed + key.offset;
    bk_append_hex(g_string_append(out, "seed 0x"),
                  (uint64_t)seed & bk_rng_low_bits(sweep->scope.seed_bits),
                  sweep->scope.seed_bits / 4);
    bk_rng_append_wide(g_string_append(out, " ("), seed);
    g_string_append_c(out, ')');
    int64_t arguments[RNG_MAX_PARAMETERS];
    bk_rng_arguments(&sweep->scope, key.combination, arguments);
    for (uint32_t i = 0; i < sweep->scope.parameter_count; i++)
        g_string_append_printf(out, ", %s %" PRId64, sweep->parameter_names[i], arguments[i]);
}

static RngOutcome trace(const BkRoutine *routine, const BkSweep *sweep, RngTrialKey key,
                        RngTrial trial, BkDiag *diag) {
    g_autoptr(GString) description = g_string_new(NULL);
    bk_rng_describe_trial(sweep, key, description);
    bk_rng_arguments(&sweep->scope, key.combination, trial.arguments);
    trial.seed = (uint64_t)(sweep->scope.first_seed + key.offset);
    trial.max_steps = sweep->scope.max_steps;
    trial.description = description->str;
    return bk_rng_trace(routine, &trial, diag);
}

bool bk_rng_replay(const BkRoutine *routine, const BkSweep *sweep, RngTrialKey key, BkDiag *diag) {
    if (trace(routine, sweep, key, (RngTrial){}, diag) != RNG_FAULTED)
        bk_error(diag, bk_at(routine->name),
                 "a trial failed in the sweep but not alone; this is a fault in bunkai, please "
                 "report it");
    return false;
}

bool bk_routine_run(const BkRoutine *routine, const BkTrials *trial, BkTraceStep step, void *user,
                    bool *hangs, BkDiag *diag) {
    RngScope scope;
    if (!bk_rng_read_scope(routine, trial, NULL, &scope, diag))
        return false;
    if (scope.seed_count * scope.combinations != 1)
        return bk_error(diag, bk_at(NULL),
                        "one trial wants one seed and one value of each parameter; sweep ranges");
    g_autoptr(BkSweep) sweep = bk_rng_sweep_new(routine, &scope, false);
    RngOutcome outcome =
        trace(routine, sweep, (RngTrialKey){}, (RngTrial){.step = step, .user = user}, diag);
    *hangs = outcome == RNG_HUNG;
    return outcome != RNG_FAULTED;
}
