/* Which mapping makes a run of numbers a table of pointers: the one under which they all lead to
 * places that are alike, as the places between them are not. */
#include "base/order.h"
#include "codec/pointer.h"
#include "scan/survey.h"

#include <math.h>

enum { SAMPLES = 48, CONTROLS = 4, MOST_NEIGHBOURS = 24, MOST_BASES = 4096, LONG_TABLE = 16 };

typedef struct Mapping {
    const char *text;
    BkPointerFormat format;
} Mapping;

/* What targets may have in common. */
typedef enum Feature { BYTE_BEFORE, WORD_AT, FEATURES } Feature;

typedef struct Fit {
    BkRun run;
    Mapping mapping;
    bool has_base; /* one that its text lacks */
    const BkSurvey *target;
    Feature feature;
    uint32_t value;
    double bits; /* beyond what it takes to convince */
} Fit;

void bk_learn_mappings(BkKnowledge *knowledge) {
    const BkYaml *list = bk_yaml_get(knowledge->root, "mappings");
    knowledge->mappings = g_array_new(FALSE, FALSE, sizeof(Mapping));
    for (size_t i = 0; i < list->count; i++) {
        const char *text = list->items[i]->text;
        const BkYaml *options = bk_yaml_parse(
            knowledge->arena, bk_arena_printf(knowledge->arena, "{%s}", text), text, NULL);
        g_array_append_val(knowledge->mappings, ((Mapping){text, bk_pointer_format(options, 0)}));
    }
}

/* -1 if it leads outside. */
static int64_t target_of(const BkSurvey *survey, const Fit *fit, uint32_t index) {
    int64_t at = fit->run.first + (int64_t)index * fit->run.size;
    int64_t target = bk_pointer_decode(
        &fit->mapping.format, bk_load(survey->bytes.data + at, fit->run.size, fit->run.endian), at);
    bool in_itself = fit->target == survey && target >= fit->run.first + fit->run.size &&
                     target < fit->run.first + (int64_t)(fit->run.count - 2) * fit->run.size;
    return target >= 0 && target + 2 <= (int64_t)fit->target->bytes.size && !in_itself ? target
                                                                                       : -1;
}

static int64_t feature_at(BkSpan bytes, int64_t offset, Feature feature) {
    if (offset < (feature == BYTE_BEFORE))
        return -1;
    return feature == BYTE_BEFORE ? bytes.data[offset - 1]
                                  : (int64_t)bk_load(bytes.data + offset, 2, BK_BIG);
}

/* Sorted and different; returns how many, or 0 if over a quarter lead outside or they lie evenly.
 */
static uint32_t sample_targets(const BkSurvey *survey, const Fit *fit, int64_t targets[SAMPLES]) {
    uint32_t wanted = MIN(fit->run.count, SAMPLES), count = 0, kept = 0, even = 0;
    for (uint32_t i = 0; i < wanted && (i - count) * 4 <= wanted; i++) {
        targets[count] = target_of(survey, fit, (uint32_t)((uint64_t)i * fit->run.count / wanted));
        count += targets[count] >= 0;
    }
    if ((wanted - count) * 4 > wanted)
        return 0;
    qsort(targets, count, sizeof *targets, bk_compare_int64);
    for (uint32_t i = 0; i < count; i++)
        if (!kept || targets[i] > targets[kept - 1] + 1)
            targets[kept++] = targets[i];
    for (uint32_t i = 2; i < kept; i++)
        even += targets[i] - targets[i - 1] == targets[i - 1] - targets[i - 2];
    return kept * 2 > wanted && even * 2 < kept ? kept : 0;
}

/* Sets the value that most targets have, and returns how surprising that is, in bits. */
static double surprise(Fit *fit, const int64_t *targets, uint32_t count) {
    BkSpan bytes = fit->target->bytes;
    uint32_t hits = 0, lead = 0, controls = 0, alike = 0;
    int64_t value = -1;
    for (uint32_t i = 0; i < count; i++) {
        value = lead ? value : feature_at(bytes, targets[i], fit->feature);
        lead += feature_at(bytes, targets[i], fit->feature) == value ? 1 : UINT32_MAX;
    }
    for (uint32_t i = 0; i < count; i++)
        hits += feature_at(bytes, targets[i], fit->feature) == value;
    if (value < 0 || hits * 4 < count * 3)
        return 0;
    /* Even steps keep to the alignment, at which zeros are common. */
    for (uint32_t i = 0; i + 1 < count; i++)
        for (int64_t step = 2; step <= (int64_t)2 * CONTROLS && targets[i] + step < targets[i + 1];
             step += 2, controls++)
            alike += feature_at(bytes, targets[i] + step, fit->feature) == value;
    double chance = (alike + 1.0) / (controls + 2.0);
    fit->value = (uint32_t)value;
    return chance > 0.25 ? 0 : -log2(chance) * (hits - 1) - log2(count) * (count - hits);
}

static void try_fit(const BkSurvey *survey, Fit fit, double tries, Fit *best) {
    constexpr double CONVINCING = 16;
    int64_t targets[SAMPLES];
    uint32_t count = sample_targets(survey, &fit, targets);
    for (fit.feature = 0; count && fit.feature < FEATURES; fit.feature++) {
        fit.bits = surprise(&fit, targets, count) - CONVINCING - log2(tries);
        /* The plainer explanation came first. */
        if (fit.bits > best->bits + (best->target ? 2 : 0))
            *best = fit;
    }
}

static bool same_byte_before(BkSpan bytes, const int64_t *distances, size_t count, int64_t first) {
    for (size_t i = 0; i < count; i++)
        if (first + distances[i] < 1 || first + distances[i] >= (int64_t)bytes.size ||
            bytes.data[first + distances[i] - 1] != bytes.data[first - 1])
            return false;
    return true;
}

static int64_t start_of(const void *string) {
    return ((const BkSeenString *)string)->first;
}

/* Bases that put a pointer from the middle of the run at the start of a string. */
static void try_bases_in_text(const BkSurvey *survey, Fit fit, Fit *best) {
    enum { PROBES = 3, LEAD_IN = 2 };
    const GArray *strings = fit.target->strings;
    const uint8_t *middle =
        survey->bytes.data + fit.run.first + (size_t)(fit.run.count / 2 - 1) * fit.run.size;
    int64_t value = (int64_t)bk_load(middle, fit.run.size, fit.run.endian), distances[PROBES];
    for (size_t i = 0; i < PROBES; i++)
        distances[i] =
            (int64_t)bk_load(middle + (i + 1) * fit.run.size, fit.run.size, fit.run.endian) - value;
    guint nearest = bk_first_at_least(strings, sizeof(BkSeenString), start_of, fit.run.first);
    guint first = nearest > MOST_BASES / 2 ? nearest - MOST_BASES / 2 : 0;
    for (guint i = first; i < MIN(strings->len, first + MOST_BASES); i++) {
        const BkSeenString *string = &g_array_index(strings, BkSeenString, i);
        /* What starts a string may be no letter; then the end of the one before tells. */
        int64_t starts[] = {string->first, string->first - 1, string->first + string->size + 1,
                            string->first + string->size + LEAD_IN};
        for (size_t k = 0; k < G_N_ELEMENTS(starts); k++) {
            fit.mapping.format.base = starts[k] - value;
            if (starts[k] > 0 && starts[k] < (int64_t)fit.target->bytes.size &&
                same_byte_before(fit.target->bytes, distances, PROBES, starts[k]))
                try_fit(survey, fit, strings->len * 4.0, best);
        }
    }
}

static void try_bases(const BkSurvey *survey, Fit fit, Fit *best) {
    int64_t first =
        (int64_t)bk_load(survey->bytes.data + fit.run.first, fit.run.size, fit.run.endian);
    int64_t end = fit.run.first + (int64_t)fit.run.count * fit.run.size,
            unit = fit.mapping.format.unit;
    /* From the table, or from its end; so that it starts its targets; the start of a bank. */
    int64_t bases[] = {fit.run.first,
                       end,
                       end - first * unit,
                       (fit.run.first & ~0x3FFF) - (first & ~0x3FFF),
                       (fit.run.first & ~0x7FFF) - (first & ~0x7FFF),
                       fit.run.first & ~0xFFFF};
    fit.has_base = true;
    for (size_t i = 0; i < G_N_ELEMENTS(bases); i++) {
        fit.mapping.format.base = bases[i];
        try_fit(survey, fit, 64, best);
    }
    if (unit == 1)
        try_bases_in_text(survey, fit, best);
}

static void try_mappings(const BkSurvey *survey, BkRun run, const BkSurvey *target, Fit *best) {
    const GArray *mappings = survey->knowledge->mappings;
    /* A base is sought only in the table's own file. */
    for (int with_base = 0; with_base <= (target == survey); with_base++)
        for (guint i = 0; i < mappings->len; i++) {
            Fit fit = {run, g_array_index(mappings, Mapping, i), false, target};
            const BkPointerFormat *format = &fit.mapping.format;
            if (format->size != run.size || format->endian != run.endian)
                continue;
            if (!with_base)
                try_fit(survey, fit, target == survey ? 16 : 256, best);
            else if (!format->relative && !format->bank_size && !format->base)
                try_bases(survey, fit, best);
        }
}

static bool is_hit(const BkSurvey *survey, const Fit *fit, uint32_t index) {
    int64_t target = target_of(survey, fit, index);
    return target >= 0 && feature_at(fit->target->bytes, target, fit->feature) == fit->value;
}

/* Drops numbers at either end that only lay close. The first string has no terminator before it. */
static void trim(const BkSurvey *survey, Fit *fit) {
    while (!is_hit(survey, fit, fit->run.count - 1))
        fit->run.count--;
    uint32_t first = 0;
    while (!is_hit(survey, fit, first))
        first++;
    int64_t opener = first ? target_of(survey, fit, first - 1) : -1;
    const uint8_t *bytes = fit->target->bytes.data;
    int64_t next = target_of(survey, fit, first);
    if (fit->feature == BYTE_BEFORE && opener >= 0 && opener < next &&
        memchr(bytes + opener, (int)fit->value, (size_t)(next - opener)) == bytes + next - 1)
        first--;
    fit->run.first += (int64_t)first * fit->run.size;
    fit->run.count -= first;
}

static void add_table(BkSurvey *survey, const Fit *fit) {
    BkRange targets = {INT64_MAX, -1};
    uint32_t hits = 0, inside = 0;
    for (uint32_t i = 0; i < fit->run.count; i++) {
        int64_t target = target_of(survey, fit, i);
        hits += is_hit(survey, fit, i);
        inside += target >= 0;
        if (target >= 0)
            targets = (BkRange){MIN(targets.first, target), MAX(targets.last, target)};
    }
    int64_t base = fit->mapping.format.base;
    const char *mapping = !fit->has_base || !base
                              ? fit->mapping.text
                              : bk_arena_printf(survey->arena, "%s, base: %s0x%" PRIX64,
                                                fit->mapping.text, base < 0 ? "-" : "", ABS(base));
    const char *likeness =
        fit->feature == BYTE_BEFORE
            ? bk_arena_printf(survey->arena, "just after a byte %02" PRIX32, fit->value)
            : bk_arena_printf(survey->arena, "to the bytes %02" PRIX32 " %02" PRIX32,
                              fit->value >> 8, fit->value & 0xFF);
    BkClue *clue = bk_survey_add(
        survey, BK_FOUND_POINTERS,
        bk_range_sized(fit->run.first, (int64_t)fit->run.count * fit->run.size), mapping,
        bk_arena_printf(survey->arena,
                        "%" PRIu32 " of %" PRIu32 " lead %s, in 0x%" PRIX64 "..0x%" PRIX64 "%s",
                        hits, fit->run.count, likeness, targets.first, targets.last,
                        strstr(mapping, "block") ? ", by block and offset" : ""));
    clue->finding.count = fit->run.count;
    clue->finding.target = fit->target->path;
    clue->targets = targets;
    clue->end = fit->feature == BYTE_BEFORE && inside == fit->run.count ? (int32_t)fit->value : -1;
}

static int compare_fits(const void *a, const void *b) {
    return BK_ORDER(((const Fit *)b)->bits, ((const Fit *)a)->bits);
}

/* A file that is mostly one table may be the index of another; likeliest, of its namesake. */
static void try_neighbours(const BkSurvey *survey, BkRun run, const GPtrArray *neighbours,
                           Fit *best) {
    if (run.count < LONG_TABLE && (size_t)run.count * run.size * 2 < survey->bytes.size)
        return;
    size_t stem = strcspn(survey->node->name, ".");
    for (guint i = 0, others = 0; i < neighbours->len; i++) {
        const BkSurvey *other = neighbours->pdata[i];
        bool is_namesake =
            g_ascii_strncasecmp(other->node->name, survey->node->name, stem + 1) == 0;
        if (other != survey && other->bytes.size &&
            (is_namesake || ((size_t)run.count * run.size * 4 >= survey->bytes.size &&
                             others++ < MOST_NEIGHBOURS)))
            try_mappings(survey, run, other, best);
    }
}

void bk_weigh_runs(BkSurvey *survey, const GPtrArray *neighbours) {
    g_autoptr(GArray) fits = g_array_new(FALSE, FALSE, sizeof(Fit));
    for (guint i = 0; i < survey->runs->len; i++) {
        BkRun run = g_array_index(survey->runs, BkRun, i);
        Fit best = {};
        try_mappings(survey, run, survey, &best);
        if (run.ascends)
            try_neighbours(survey, run, neighbours, &best);
        if (best.target)
            g_array_append_val(fits, best);
    }
    g_array_sort(fits, compare_fits);
    g_autoptr(BkRanges) taken = bk_ranges_new();
    for (guint i = 0; i < fits->len; i++) {
        Fit *fit = &g_array_index(fits, Fit, i);
        trim(survey, fit);
        BkRange range = bk_range_sized(fit->run.first, (int64_t)fit->run.count * fit->run.size);
        if (bk_ranges_find(taken, range))
            continue;
        bk_ranges_add(taken, range);
        add_table(survey, fit);
    }
}
