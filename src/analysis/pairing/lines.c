/* Linking lines, from the strongest evidence to the weakest: stretches that occur once on each
 * side, what linked lines refer to, and what lies beside them. */
#include "analysis/pairing/pairing.h"

enum { WHOLE = 0, MANY = BK_UNMATCHED - 1 };

typedef enum Likeness { EXACT, LOOSE, BY_TARGET } Likeness;

typedef struct Linker {
    BkPairingSide *old, *now;
    Likeness likeness;
    GArray *linked; /* old lines that have targets, in the order of linking */
    bool rows_settled;
} Linker;

/* The line's first target as a line of the new side, if that is linked; else BK_UNMATCHED. */
static uint32_t linked_target(const Linker *linker, const BkPairingSide *side, uint32_t line) {
    uint32_t target = bk_sketch_target_count(side->sketch, line)
                          ? bk_sketch_target(side->sketch, line, 0)->line
                          : BK_UNMATCHED;
    if (target == BK_UNMATCHED || side->partners[target] == BK_UNMATCHED)
        return BK_UNMATCHED;
    return side == linker->old ? side->partners[target] : target;
}

static uint64_t key(const Linker *linker, const BkPairingSide *side, uint32_t line) {
    if (linker->likeness == BY_TARGET)
        return bk_hash_mix(side->lines[line].exact, linked_target(linker, side, line));
    return linker->likeness == LOOSE ? side->lines[line].loose : side->lines[line].exact;
}

static bool is_free(const BkPairingSide *side, uint32_t line) {
    return line < side->count && side->partners[line] == BK_UNMATCHED;
}

static uint32_t length_of(BkStretch stretch) {
    return stretch.end - stretch.first;
}

static void link_lines(Linker *linker, uint32_t old, uint32_t now) {
    linker->old->partners[old] = now;
    linker->now->partners[now] = old;
    if (linker->linked && bk_sketch_target_count(linker->old->sketch, old))
        g_array_append_val(linker->linked, old);
}

/* The free lines round a free one, within its routine. */
static BkStretch gap_around(const BkPairingSide *side, uint32_t line) {
    BkStretch gap = {line, line + 1};
    while (!side->starts[gap.first] && is_free(side, gap.first - 1))
        gap.first--;
    while (!side->starts[gap.end] && is_free(side, gap.end))
        gap.end++;
    return gap;
}

/* Leaves `gap` as the first one that starts at or after its end. */
static bool next_gap(const BkPairingSide *side, BkStretch *gap) {
    uint32_t line = gap->end;
    while (line < side->count && !is_free(side, line))
        line++;
    if (line < side->count)
        *gap = gap_around(side, line);
    return line < side->count;
}

static bool can_link(const Linker *linker, uint32_t old, uint32_t now) {
    return is_free(linker->old, old) && is_free(linker->now, now) &&
           key(linker, linker->old, old) == key(linker, linker->now, now);
}

/* A routine that starts on only one side does not stop it. */
static void link_outwards(Linker *linker, uint32_t old, uint32_t now) {
    const bool *old_starts = linker->old->starts, *now_starts = linker->now->starts;
    if (!can_link(linker, old, now))
        return;
    while (!(old_starts[old] && now_starts[now]) && can_link(linker, old - 1, now - 1))
        old--, now--;
    do
        link_lines(linker, old++, now++);
    while (can_link(linker, old, now) && !(old_starts[old] && now_starts[now]));
}

typedef struct Window {
    uint64_t hash;
    uint32_t first;
} Window;

/* Each run of `width` free lines of a routine; or each WHOLE gap of at least `shortest`. */
static GArray *list_windows(const Linker *linker, const BkPairingSide *side, uint32_t width,
                            uint32_t shortest) {
    GArray *windows = g_array_new(FALSE, FALSE, sizeof(Window));
    for (BkStretch gap = {}; next_gap(side, &gap);) {
        uint32_t size = width == WHOLE ? MAX(length_of(gap), shortest) : width;
        for (uint32_t first = gap.first; first + size <= gap.end; first++) {
            Window window = {0, first};
            bool counts = linker->likeness != BY_TARGET;
            for (uint32_t line = first; line < first + size; line++) {
                window.hash = bk_hash_mix(window.hash, key(linker, side, line));
                counts = counts || linked_target(linker, side, line) != BK_UNMATCHED;
            }
            if (counts)
                g_array_append_val(windows, window);
        }
    }
    return windows;
}

typedef struct Sighting {
    uint64_t hash;
    uint32_t old, now; /* a line, BK_UNMATCHED or MANY */
} Sighting;

static Sighting *find_sighting(Sighting *table, size_t mask, uint64_t hash) {
    size_t slot = hash & mask;
    while (table[slot].old != BK_UNMATCHED && table[slot].hash != hash)
        slot = (slot + 1) & mask;
    return &table[slot];
}

static void link_unique(Linker *linker, uint32_t width, uint32_t shortest) {
    g_autoptr(GArray) old = list_windows(linker, linker->old, width, shortest);
    g_autoptr(GArray) now = list_windows(linker, linker->now, width, shortest);
    size_t slots = (size_t)2 << g_bit_storage(old->len);
    g_autofree Sighting *table = memset(g_new(Sighting, slots), 0xFF, slots * sizeof(Sighting));
    for (guint i = 0; i < old->len; i++) {
        Window window = g_array_index(old, Window, i);
        Sighting *seen = find_sighting(table, slots - 1, window.hash);
        seen->hash = window.hash;
        seen->old = seen->old == BK_UNMATCHED ? window.first : MANY;
    }
    for (guint i = 0; i < now->len; i++) {
        Window window = g_array_index(now, Window, i);
        Sighting *seen = find_sighting(table, slots - 1, window.hash);
        if (seen->old != BK_UNMATCHED)
            seen->now = seen->now == BK_UNMATCHED ? window.first : MANY;
    }
    for (guint i = 0; i < old->len; i++) {
        const Sighting *seen = find_sighting(table, slots - 1, g_array_index(old, Window, i).hash);
        if (seen->old < MANY && seen->now < MANY)
            link_outwards(linker, seen->old, seen->now);
    }
}

/* How much of two gaps must agree for them to be linked. */
typedef enum Demand { IDENTICAL, HALF, ANYTHING } Demand;

static bool lies_alike(const Linker *linker, BkStretch old, BkStretch now, Demand demand) {
    bool same = length_of(old) == length_of(now);
    for (uint32_t i = 0; same && i < length_of(old); i++)
        same = key(linker, linker->old, old.first + i) == key(linker, linker->now, now.first + i) ||
               (demand == ANYTHING && linker->old->lines[old.first + i].type == BK_SKETCH_BYTE &&
                linker->now->lines[now.first + i].type == BK_SKETCH_BYTE);
    return same;
}

static GArray *number_lines(const Linker *linker, const BkPairingSide *side, BkStretch gap,
                            GHashTable *numbers) {
    GArray *ids = g_array_sized_new(FALSE, FALSE, sizeof(uint32_t), length_of(gap));
    for (uint32_t line = gap.first; line < gap.end; line++) {
        void *hash = GSIZE_TO_POINTER(key(linker, side, line));
        uint32_t id = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, hash));
        if (!id)
            g_hash_table_insert(numbers, hash,
                                GUINT_TO_POINTER(id = g_hash_table_size(numbers) + 1));
        g_array_append_val(ids, id);
    }
    return ids;
}

/* Among many bytes, a few in a row agree by chance. */
static void drop_chance_bytes(const BkSketchLine *lines, uint32_t *partners, uint32_t count) {
    enum { MANY_BYTES = 32, SURE_RUN = 4 };
    for (uint32_t first = 0, end; count >= MANY_BYTES && first < count; first = end) {
        for (end = first + 1; end < count && partners[end] == partners[end - 1] + 1;)
            end++;
        for (uint32_t i = first; end - first < SURE_RUN && i < end; i++)
            partners[i] = lines[i].type == BK_SKETCH_BYTE ? BK_UNMATCHED : partners[i];
    }
}

static bool link_gaps(Linker *linker, BkStretch old, BkStretch now, Demand demand) {
    uint32_t longer = MAX(length_of(old), length_of(now));
    uint32_t wanted = demand == HALF ? (longer + 1) / 2 : 1, common = 0;
    if (lies_alike(linker, old, now, demand)) {
        for (uint32_t i = 0; i < longer; i++)
            link_lines(linker, old.first + i, now.first + i);
        return true;
    }
    if (demand == IDENTICAL || MIN(length_of(old), length_of(now)) < wanted)
        return false;
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) old_ids = number_lines(linker, linker->old, old, numbers);
    g_autoptr(GArray) now_ids = number_lines(linker, linker->now, now, numbers);
    g_autofree uint32_t *partners = bk_diff(old_ids, now_ids);
    drop_chance_bytes(linker->old->lines + old.first, partners, length_of(old));
    for (uint32_t i = 0; i < length_of(old); i++)
        common += partners[i] != BK_UNMATCHED;
    for (uint32_t i = 0; common >= wanted && i < length_of(old); i++)
        if (partners[i] != BK_UNMATCHED)
            link_lines(linker, old.first + i, now.first + partners[i]);
    return common >= wanted;
}

/* Whether a line differs from the one before only in its target, as in a table or a row of calls.
 */
static bool repeats(const BkPairingSide *side, uint32_t line) {
    return !side->starts[line] && side->lines[line].exact == side->lines[line - 1].exact &&
           bk_sketch_target_count(side->sketch, line) &&
           bk_sketch_target_count(side->sketch, line - 1);
}

static BkStretch row_around(const BkPairingSide *side, uint32_t line) {
    BkStretch row = {line, line + 1};
    while (repeats(side, row.first))
        row.first--;
    while (repeats(side, row.end))
        row.end++;
    return row;
}

static void unlink_row(BkPairingSide *side, BkPairingSide *other, BkStretch row) {
    for (uint32_t line = row.first; line < row.end; line++) {
        if (side->partners[line] != BK_UNMATCHED)
            other->partners[side->partners[line]] = BK_UNMATCHED;
        side->partners[line] = BK_UNMATCHED;
    }
}

/* Only their targets can tell where an entry was put into a row. */
static void settle_rows(Linker *linker) {
    linker->likeness = BY_TARGET;
    for (uint32_t line = 0; line < linker->old->count; line++) {
        uint32_t partner = linker->old->partners[line];
        if (partner == BK_UNMATCHED || !bk_sketch_target_count(linker->old->sketch, line) ||
            !bk_sketch_target_count(linker->now->sketch, partner))
            continue;
        BkStretch old = row_around(linker->old, line), now = row_around(linker->now, partner);
        if (length_of(old) + length_of(now) > 2) {
            unlink_row(linker->old, linker->now, old);
            unlink_row(linker->now, linker->old, now);
            link_gaps(linker, old, now, ANYTHING);
        }
        line = old.end - 1;
    }
    linker->likeness = EXACT;
    linker->rows_settled = true;
}

static bool starts_free_routine(const BkPairingSide *side, uint32_t line) {
    return is_free(side, line) && side->starts[line];
}

static void link_targets(Linker *linker, Demand demand) {
    const BkSketch *old = linker->old->sketch, *now = linker->now->sketch;
    g_autofree uint32_t *tried = g_new0(uint32_t, linker->old->count + 1);
    for (guint i = 0; i < linker->linked->len; i++) {
        uint32_t line = g_array_index(linker->linked, uint32_t, i);
        uint32_t partner = linker->old->partners[line], count = bk_sketch_target_count(old, line);
        if (partner == BK_UNMATCHED || (!linker->rows_settled && (repeats(linker->old, line) ||
                                                                  repeats(linker->old, line + 1))))
            continue;
        for (uint32_t k = 0; k < count && count == bk_sketch_target_count(now, partner); k++) {
            uint32_t from = bk_sketch_target(old, line, k)->line;
            uint32_t to = bk_sketch_target(now, partner, k)->line;
            if (!starts_free_routine(linker->old, from) || !starts_free_routine(linker->now, to) ||
                tried[from] == to + 1)
                continue;
            tried[from] = to + 1;
            link_gaps(linker, gap_around(linker->old, from), gap_around(linker->now, to), demand);
        }
    }
}

/* `old_edge` and `now_edge` are where the two gaps touch lines that are partners. */
static bool link_beside(Linker *linker, BkStretch gap, uint32_t old_edge, uint32_t line,
                        uint32_t now_edge, Demand across) {
    bool starts = linker->old->starts[old_edge];
    return is_free(linker->now, line) && starts == linker->now->starts[now_edge] &&
           link_gaps(linker, gap, gap_around(linker->now, line), starts ? across : ANYTHING);
}

static void link_neighbours(Linker *linker, Demand across) {
    const BkPairingSide *old = linker->old;
    for (BkStretch gap = {}; next_gap(old, &gap);) {
        /* The two beginnings count as partners, and so do the two ends. */
        uint32_t after = gap.first ? old->partners[gap.first - 1] : 0;
        uint32_t before = gap.end < old->count ? old->partners[gap.end] : linker->now->count;
        if (after != BK_UNMATCHED) {
            after += gap.first > 0;
            if (link_beside(linker, gap, gap.first, after, after, across))
                continue;
        }
        if (before != BK_UNMATCHED)
            link_beside(linker, gap, gap.end, before - 1, before, across);
    }
}

/* Short routines, such as a table of jumps, differ only in where they lead. */
static void link_stubs(Linker *linker) {
    linker->likeness = BY_TARGET;
    link_unique(linker, WHOLE, 1);
    link_neighbours(linker, IDENTICAL);
    linker->likeness = EXACT;
}

void bk_pairing_link_lines(BkPairing *pairing) {
    enum { LONG = 12, SURE = 8, SHORT = 5, TINY = 3 };
    g_autoptr(GArray) linked = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    Linker linker = {&pairing->old, &pairing->now, EXACT, linked};
    link_unique(&linker, WHOLE, SURE);
    link_targets(&linker, IDENTICAL);
    link_unique(&linker, LONG, 0);
    link_stubs(&linker);
    link_targets(&linker, IDENTICAL);
    link_targets(&linker, HALF);
    link_unique(&linker, WHOLE, TINY);
    link_unique(&linker, SHORT, 0);
    link_stubs(&linker);
    link_targets(&linker, HALF);
    settle_rows(&linker);
    link_targets(&linker, IDENTICAL);
    link_targets(&linker, HALF);
    link_stubs(&linker);
    link_neighbours(&linker, HALF);
    linker.likeness = LOOSE;
    link_targets(&linker, HALF);
    link_unique(&linker, WHOLE, SURE);
    link_neighbours(&linker, HALF);
    link_targets(&linker, HALF);
}

static void fill_gaps(Linker *linker, BkStretch old, BkStretch now) {
    for (uint32_t from = old.first, to = now.first; from < old.end && to < now.end;) {
        BkStretch left = {from, from}, right = {to, now.end};
        while (left.end < old.end && is_free(linker->old, left.end))
            left.end++;
        if (left.end < old.end)
            right.end = linker->old->partners[left.end];
        if (length_of(left) && length_of(right))
            link_gaps(linker, left, right, ANYTHING);
        from = left.end + 1;
        to = right.end + 1;
    }
}

void bk_pairing_fill(BkPairing *pairing, BkStretch old, BkStretch now) {
    fill_gaps(&(Linker){&pairing->old, &pairing->now, EXACT}, old, now);
    fill_gaps(&(Linker){&pairing->old, &pairing->now, LOOSE}, old, now);
}
