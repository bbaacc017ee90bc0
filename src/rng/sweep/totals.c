/* Making and adding up results. */
#include "rng/sweep/scope.h"

RngTotals bk_rng_totals_new(uint32_t name_count, bool histograms) {
    RngTotals totals = {.first_hangs = g_array_new(FALSE, FALSE, sizeof(RngTrialKey)),
                        .name_count = name_count,
                        .tallies = g_new(RngTally, name_count)};
    for (uint32_t i = 0; i < name_count; i++)
        totals.tallies[i] = bk_rng_tally_empty(histograms);
    return totals;
}

void bk_rng_totals_clear(RngTotals *totals) {
    for (uint32_t i = 0; i < totals->name_count; i++)
        g_free(totals->tallies[i].bins);
    g_free(totals->tallies);
    g_clear_pointer(&totals->first_hangs, g_array_unref);
}

void bk_rng_trim_hangs(RngTotals *totals) {
    g_array_sort(totals->first_hangs, bk_rng_compare_keys);
    g_array_set_size(totals->first_hangs, MIN(totals->first_hangs->len, RNG_HANGS_SHOWN));
}

void bk_rng_totals_merge(RngTotals *into, const RngTotals *from) {
    into->trials += from->trials;
    into->hangs += from->hangs;
    into->matches += from->matches;
    g_array_append_vals(into->first_hangs, from->first_hangs->data, from->first_hangs->len);
    bk_rng_trim_hangs(into);
    for (uint32_t i = 0; i < into->name_count; i++)
        bk_rng_tally_merge(&into->tallies[i], &from->tallies[i]);
}

static BkHash identify(const BkRoutine *routine, const RngScope *scope, bool histograms) {
    g_autoptr(GString) text = g_string_new(routine->hash.hex);
    g_string_append_printf(text, " %u %d ", scope->max_steps, histograms);
    bk_rng_append_wide(text, scope->first_seed);
    bk_rng_append_wide(g_string_append_c(text, '+'), scope->seed_count);
    for (uint32_t i = 0; i < scope->parameter_count; i++)
        g_string_append_printf(text, " %" PRId64 "..%" PRId64, scope->parameters[i].first,
                               scope->parameters[i].last);
    for (const RngCondition *it = scope->conditions;
         it < scope->conditions + scope->condition_count; it++)
        g_string_append_printf(text, " %u=%" PRId64 "..%" PRId64, it->name, it->values.first,
                               it->values.last);
    return bk_span_hash(bk_span_of_text(text->str));
}

BkSweep *bk_rng_sweep_new(const BkRoutine *routine, const RngScope *scope, bool histograms) {
    BkSweep *sweep = g_new(BkSweep, 1);
    *sweep = (BkSweep){identify(routine, scope, histograms), *scope,
                       g_new0(char *, scope->parameter_count + 1),
                       g_strdupv((char **)routine->record_names->pdata),
                       bk_rng_totals_new(routine->record_names->len, histograms)};
    for (uint32_t i = 0; i < scope->parameter_count; i++)
        sweep->parameter_names[i] = g_strdup(routine->trial->parameters[i]->name);
    return sweep;
}

void bk_sweep_free(BkSweep *sweep) {
    if (!sweep)
        return;
    g_strfreev(sweep->parameter_names);
    g_strfreev(sweep->record_names);
    bk_rng_totals_clear(&sweep->totals);
    g_free(sweep);
}

static bool add_shard(BkSweep *whole, const BkSweep *shard, const char *path, GHashTable *seen,
                      BkDiag *diag) {
    if (!shard->finished)
        return bk_error(diag, bk_at(path), "this is a checkpoint; let its sweep finish first");
    if (!bk_hash_equal(whole->identity, shard->identity) ||
        whole->scope.shards != shard->scope.shards ||
        whole->totals.name_count != shard->totals.name_count)
        return bk_error(diag, bk_at(path),
                        "this comes from another routine, other options or another number of "
                        "shards than the first file; run it again, or leave it out");
    if (!g_hash_table_add(seen, GUINT_TO_POINTER(shard->scope.shard)))
        return bk_error(diag, bk_at(path), "shard %u was given before; leave one of them out",
                        shard->scope.shard);
    if (shard != whole)
        bk_rng_totals_merge(&whole->totals, &shard->totals);
    return true;
}

static bool report_missing(uint32_t shards, GHashTable *seen, BkDiag *diag) {
    enum { MAX_LISTED = 20 };
    g_autoptr(GString) list = g_string_new(NULL);
    for (uint32_t shard = 1, listed = 0; shard <= shards && listed < MAX_LISTED; shard++)
        if (!g_hash_table_contains(seen, GUINT_TO_POINTER(shard)))
            g_string_append_printf(list, listed++ ? ",%u" : "%u", shard);
    uint32_t missing = shards - g_hash_table_size(seen);
    return !missing || bk_error(diag, bk_at(NULL),
                                "missing: %u of %u shards (%s%s); run those, and "
                                "give their files too",
                                missing, shards, list->str, missing > MAX_LISTED ? ",..." : "");
}

BkSweep *bk_sweep_merge(const char *const *paths, BkDiag *diag) {
    g_autoptr(BkSweep) whole = NULL;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    bool ok = *paths || bk_error(diag, bk_at(NULL), "there are no shards to merge");
    for (; *paths; paths++) {
        BkSweep *shard = bk_rng_read_saved(*paths, diag);
        whole = whole ? whole : shard;
        ok &= shard && add_shard(whole, shard, *paths, seen, diag);
        if (shard != whole)
            bk_sweep_free(shard);
    }
    if (!whole || !report_missing(whole->scope.shards, seen, diag) || !ok)
        return NULL;
    whole->is_shard = false;
    return g_steal_pointer(&whole);
}
