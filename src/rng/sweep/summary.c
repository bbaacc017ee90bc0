/* A sweep's results as text and JSON. */
#include "files/stage.h"
#include "rng/sweep/scope.h"

static double mean_of(const RngTally *tally) {
    return (double)((long double)tally->sum / (long double)tally->count);
}

static const RngTrialKey *hang_at(const BkSweep *sweep, size_t index) {
    return &g_array_index(sweep->totals.first_hangs, RngTrialKey, index);
}

static void append_grouped(GString *out, const char *label, RngWide value) {
    size_t start = g_string_append(out, label)->len + (value < 0);
    bk_rng_append_wide(out, value);
    for (size_t at = out->len; at > start + 3; at -= 3)
        g_string_insert_c(out, (gssize)at - 3, ',');
}

static void tally_to_text(const BkSweep *sweep, const RngTally *tally, GString *out) {
    append_grouped(out, "  count  ", tally->count);
    if (tally->count) {
        append_grouped(out, "\n  sum    ", tally->sum);
        g_string_append_printf(out, "\n  mean   %.5f", mean_of(tally));
        append_grouped(out, "\n  min    ", tally->min);
        bk_rng_describe_trial(sweep, tally->min_at, g_string_append(out, " at "));
        append_grouped(out, "\n  max    ", tally->max);
        bk_rng_describe_trial(sweep, tally->max_at, g_string_append(out, " at "));
    }
    g_string_append_c(out, '\n');
    if (tally->count && tally->bins)
        bk_rng_draw_text(tally, out);
}

static void to_text(const BkSweep *sweep, GString *out) {
    const RngTotals *totals = &sweep->totals;
    if (sweep->is_shard)
        g_string_append_printf(out, "shard    %u of %u\n", sweep->scope.shard, sweep->scope.shards);
    append_grouped(out, "trials   ", totals->trials);
    if (sweep->scope.condition_count)
        append_grouped(out, "\nmatches  ", totals->matches);
    append_grouped(out, "\nhangs    ", totals->hangs);
    if (totals->hangs) {
        append_grouped(out, " went past ", sweep->scope.max_steps);
        g_string_append(out, " steps; the lowest:");
    }
    for (guint i = 0; i < totals->first_hangs->len; i++)
        bk_rng_describe_trial(sweep, *hang_at(sweep, i), g_string_append(out, "\n  "));
    g_string_append_c(out, '\n');
    for (uint32_t i = 0; i < totals->name_count; i++) {
        g_string_append_printf(out, "\n%s\n", sweep->record_names[i]);
        tally_to_text(sweep, &totals->tallies[i], out);
    }
}

/* Jansson's integers stop at 63 bits, which seeds and sums pass, so it writes only the rest. */
static void append_json(GString *out, json_t *value) {
    char *text = json_dumps(value, JSON_ENCODE_ANY);
    g_string_append(out, text);
    free(text);
    json_decref(value);
}

static void key_to_json(const BkSweep *sweep, RngTrialKey key, GString *out) {
    int64_t arguments[RNG_MAX_PARAMETERS];
    bk_rng_arguments(&sweep->scope, key.combination, arguments);
    bk_rng_append_wide(g_string_append(out, "{\"seed\": "), sweep->scope.first_seed + key.offset);
    for (uint32_t i = 0; i < sweep->scope.parameter_count; i++) {
        append_json(g_string_append(out, ", "), json_string(sweep->parameter_names[i]));
        g_string_append_printf(out, ": %" PRId64, arguments[i]);
    }
    g_string_append_c(out, '}');
}

static void tally_to_json(const BkSweep *sweep, const RngTally *tally, GString *out) {
    g_string_append_printf(out,
                           ": {\n      \"count\": %" PRIu64 ",\n      \"sum\": ", tally->count);
    bk_rng_append_wide(out, tally->sum);
    g_string_append_printf(
        out,
        ",\n      \"min\": %" PRId64 ",\n      \"max\": %" PRId64 ",\n      \"mean\": ", tally->min,
        tally->max);
    append_json(out, json_real(mean_of(tally)));
    key_to_json(sweep, tally->max_at, g_string_append(out, ",\n      \"max_at\": "));
    key_to_json(sweep, tally->min_at, g_string_append(out, ",\n      \"min_at\": "));
    g_string_append(out, "\n    }");
}

static void to_json(const BkSweep *sweep, GString *out) {
    const RngTotals *totals = &sweep->totals;
    g_string_append_printf(out, "{\n  \"trials\": %" PRIu64 ",\n  \"hangs\": %" PRIu64 ",\n",
                           totals->trials, totals->hangs);
    for (guint i = 0; i < totals->first_hangs->len; i++)
        key_to_json(sweep, *hang_at(sweep, i),
                    g_string_append(out, i ? ", " : "  \"hangs_at\": ["));
    g_string_append(out, totals->first_hangs->len ? "],\n" : "");
    if (sweep->scope.condition_count)
        g_string_append_printf(out, "  \"matches\": %" PRIu64 ",\n", totals->matches);
    const char *separator = "\n    ";
    g_string_append(out, "  \"records\": {");
    for (uint32_t i = 0; i < totals->name_count; i++) {
        if (!totals->tallies[i].count)
            continue;
        append_json(g_string_append(out, separator), json_string(sweep->record_names[i]));
        tally_to_json(sweep, &totals->tallies[i], out);
        separator = ",\n    ";
    }
    g_string_append(out, "\n  }");
    if (sweep->is_shard || !sweep->finished)
        append_json(g_string_append(out, ",\n  \"saved\": "), bk_rng_to_saved(sweep));
    g_string_append(out, "\n}\n");
}

char *bk_sweep_format(const BkSweep *sweep, BkSweepFormat format) {
    static void (*const writers[])(const BkSweep *, GString *) = {to_text, to_json, bk_rng_draw_csv,
                                                                  bk_rng_draw_svg};
    GString *out = g_string_new(NULL);
    writers[format](sweep, out);
    return g_string_free(out, FALSE);
}

bool bk_sweep_write(const BkSweep *sweep, BkSweepFormat format, const char *path,
                    const char *const *inputs, BkDiag *diag) {
    char *text = bk_sweep_format(sweep, format);
    g_autoptr(BkData) data = bk_data_take(text, strlen(text));
    return bk_write_file(path, data, inputs, diag);
}
