/* Checkpoints and shards. See docs/formats/sweeps.md. */
#include "files/text.h"
#include "rng/sweep/scope.h"

#define FORMAT "1"

/* One walk over a sweep's numbers both writes and reads them. */
typedef struct Numbers {
    GString *out;
    char **in;
    bool bad;
} Numbers;

static RngWide pass(Numbers *numbers, RngWide value, RngWide least, RngWide most) {
    if (numbers->out) {
        bk_rng_append_wide(numbers->out, value);
        g_string_append_c(numbers->out, ' ');
        return value;
    }
    numbers->bad = numbers->bad || !*numbers->in || !bk_rng_parse_wide(*numbers->in++, &value) ||
                   value < least || value > most;
    return numbers->bad ? least : value;
}

static void pass_u32(Numbers *numbers, uint32_t *value, uint32_t least, uint32_t most) {
    *value = (uint32_t)pass(numbers, *value, least, most);
}

static void pass_u64(Numbers *numbers, uint64_t *value) {
    *value = (uint64_t)pass(numbers, *value, 0, UINT64_MAX);
}

static void pass_i64(Numbers *numbers, int64_t *value, int64_t least, RngWide most) {
    *value = (int64_t)pass(numbers, *value, least, MIN(most, INT64_MAX));
}

static void pass_key(Numbers *numbers, RngTrialKey *key) {
    pass_u64(numbers, &key->offset);
    pass_u32(numbers, &key->combination, 0, UINT32_MAX);
}

static void pass_tally(Numbers *numbers, RngTally *tally) {
    const RngWide most = (RngWide)(~(RngUnsignedWide)0 >> 1);
    pass_u64(numbers, &tally->count);
    if (!tally->count)
        return;
    tally->sum = pass(numbers, tally->sum, -most, most);
    pass_i64(numbers, &tally->min, INT64_MIN, INT64_MAX);
    pass_i64(numbers, &tally->max, tally->min, INT64_MAX);
    pass_key(numbers, &tally->min_at);
    pass_key(numbers, &tally->max_at);
    pass_u32(numbers, &tally->shift, 0, 63);
    RngWide first = tally->min >> tally->shift, last = tally->max >> tally->shift;
    numbers->bad |= tally->bins && last - first >= RNG_BINS;
    for (RngWide scaled = first; tally->bins && !numbers->bad && scaled <= last; scaled++)
        pass_u64(numbers, bk_rng_bin(tally, (int64_t)scaled));
}

static void pass_sweep(Numbers *numbers, BkSweep *sweep) {
    RngScope *scope = &sweep->scope;
    RngTotals *totals = &sweep->totals;
    const RngWide all = (RngWide)1 << 64;
    sweep->needed = pass(numbers, sweep->needed, 1, all);
    sweep->done = pass(numbers, sweep->done, 0, sweep->needed);
    scope->first_seed = pass(numbers, scope->first_seed, INT64_MIN, UINT64_MAX);
    pass_u32(numbers, &scope->seed_bits, 8, 64);
    pass_u32(numbers, &scope->max_steps, 1, UINT32_MAX);
    pass_u32(numbers, &scope->shards, 1, INT32_MAX);
    pass_u32(numbers, &scope->shard, 1, scope->shards);
    pass_u32(numbers, &scope->condition_count, 0, RNG_MAX_CONDITIONS);
    for (BkRange *range = scope->parameters; range < scope->parameters + scope->parameter_count;
         range++) {
        pass_i64(numbers, &range->first, INT64_MIN, INT64_MAX);
        pass_i64(numbers, &range->last, range->first, (RngWide)range->first + INT32_MAX);
    }
    pass_u64(numbers, &totals->trials);
    pass_u64(numbers, &totals->hangs);
    pass_u64(numbers, &totals->matches);
    g_array_set_size(totals->first_hangs,
                     (guint)pass(numbers, totals->first_hangs->len, 0, RNG_HANGS_SHOWN));
    for (guint i = 0; i < totals->first_hangs->len; i++)
        pass_key(numbers, &g_array_index(totals->first_hangs, RngTrialKey, i));
    for (uint32_t i = 0; i < totals->name_count; i++)
        pass_tally(numbers, &totals->tallies[i]);
}

static json_t *names_to_json(char **names) {
    json_t *list = json_array();
    for (; *names; names++)
        json_array_append_new(list, json_string(*names));
    return list;
}

static char **names_from_json(const json_t *list) {
    char **names = g_new0(char *, json_array_size(list) + 1);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *name = json_string_value(json_array_get(list, i));
        names[i] = g_strdup(name ? name : "");
    }
    return names;
}

/* Of all the members but the hash itself. */
static BkHash seal(const json_t *saved) {
    char *text = json_dumps(saved, JSON_COMPACT | JSON_SORT_KEYS);
    BkHash hash = bk_span_hash(bk_span_of_text(text ? text : ""));
    free(text);
    return hash;
}

json_t *bk_rng_to_saved(const BkSweep *sweep) {
    g_autoptr(GString) text = g_string_new(NULL);
    pass_sweep(&(Numbers){text}, (BkSweep *)sweep);
    json_t *saved = json_pack("{sssssbsbsososs}", "format", FORMAT, "sweep", sweep->identity.hex,
                              "finished", sweep->finished, "histograms",
                              sweep->totals.name_count && sweep->totals.tallies[0].bins,
                              "parameters", names_to_json(sweep->parameter_names), "records",
                              names_to_json(sweep->record_names), "numbers", g_strchomp(text->str));
    json_object_set_new(saved, "hash", json_string(seal(saved).hex));
    return saved;
}

static BkSweep *from_saved(json_t *saved) {
    const char *format, *identity, *text, *hash;
    json_t *parameters, *records;
    int finished, histograms;
    if (json_unpack(saved, "{sssssbsbsosossss}", "format", &format, "sweep", &identity, "finished",
                    &finished, "histograms", &histograms, "parameters", &parameters, "records",
                    &records, "numbers", &text, "hash", &hash) != 0 ||
        strcmp(format, FORMAT) != 0 || json_array_size(parameters) > RNG_MAX_PARAMETERS)
        return NULL;
    g_autofree char *claimed = g_strdup(hash);
    json_object_del(saved, "hash");
    if (strcmp(claimed, seal(saved).hex) != 0)
        return NULL;
    g_autoptr(BkSweep) sweep = g_new(BkSweep, 1);
    *sweep = (BkSweep){.scope.parameter_count = (uint32_t)json_array_size(parameters),
                       .parameter_names = names_from_json(parameters),
                       .record_names = names_from_json(records),
                       .totals = bk_rng_totals_new((uint32_t)json_array_size(records), histograms),
                       .finished = finished};
    g_strlcpy(sweep->identity.hex, identity, sizeof sweep->identity.hex);
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    Numbers numbers = {.in = words};
    pass_sweep(&numbers, sweep);
    return numbers.bad || *numbers.in ? NULL : g_steal_pointer(&sweep);
}

BkSweep *bk_rng_read_saved(const char *path, BkDiag *diag) {
    g_autofree char *text = bk_text_read(path, NULL, diag);
    if (!text)
        return NULL;
    /* The figures beside "saved" may be too large for an integer. */
    json_t *root = json_loads(text, JSON_DECODE_INT_AS_REAL, NULL);
    BkSweep *sweep = from_saved(json_object_get(root, "saved"));
    json_decref(root);
    if (!sweep)
        bk_error(diag, bk_at(path),
                 "wanted the whole, unedited file of a sweep's shard or checkpoint; make it again "
                 "with 'bunkai rng sweep --shard I/N -o FILE'");
    return sweep;
}
