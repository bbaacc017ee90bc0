/* From linked lines to pairs of routines. */
#include "analysis/pairing/pairing.h"

/* So many lines in common make a pair, however much else differs. */
enum { CONVINCING = 24 };

static void begin_side(BkPairingSide *side, const BkSketch *sketch) {
    uint32_t count = sketch->lines->len;
    *side = (BkPairingSide){sketch,
                            (const void *)sketch->lines->data,
                            count,
                            g_new(uint32_t, count + 1),
                            g_new(bool, count + 1),
                            g_new(uint32_t, count + 1),
                            g_array_new(FALSE, FALSE, sizeof(BkPairedRoutine))};
    for (uint32_t line = 0; line <= count; line++) {
        side->partners[line] = BK_UNMATCHED;
        side->starts[line] = line == count || side->lines[line].starts_routine;
    }
}

static void free_side(BkPairingSide *side) {
    g_free(side->partners);
    g_free(side->starts);
    g_free(side->owners);
    g_array_unref(side->routines);
}

BkPairing *bk_pairing_new(const BkSketch *old, const BkSketch *now) {
    BkPairing *pairing = g_new0(BkPairing, 1);
    begin_side(&pairing->old, old);
    begin_side(&pairing->now, now);
    bk_pairing_link_lines(pairing);
    bk_pairing_pair_routines(pairing);
    bk_pairing_count_uses(pairing);
    return pairing;
}

void bk_pairing_free(BkPairing *pairing) {
    if (!pairing)
        return;
    free_side(&pairing->old);
    free_side(&pairing->now);
    g_array_unref(pairing->moves);
    g_free(pairing);
}

/* A new caller, or a note, may cut in two on one side what is one routine on the other. */
static void share_starts(BkPairingSide *old, BkPairingSide *now) {
    for (uint32_t line = 1; line < old->count; line++) {
        uint32_t partner = old->partners[line];
        if (partner != BK_UNMATCHED && partner > 0 && old->partners[line - 1] == partner - 1)
            old->starts[line] = now->starts[partner] = old->starts[line] || now->starts[partner];
    }
}

static void cut_into_routines(BkPairingSide *side) {
    for (uint32_t line = 0, first = 0; line < side->count; line++) {
        side->owners[line] = side->routines->len;
        if (side->starts[line + 1]) {
            g_array_append_val(side->routines,
                               ((BkPairedRoutine){{first, line + 1}, BK_UNMATCHED}));
            first = line + 1;
        }
    }
}

/* Sets each routine's partner to the one that it shares most lines with, if that is enough. */
static void choose_favourites(BkPairingSide *side, const BkPairingSide *other) {
    g_autofree uint32_t *shared = g_new0(uint32_t, other->routines->len + 1);
    for (guint i = 0; i < side->routines->len; i++) {
        BkPairedRoutine *routine = bk_pairing_routine(side, i);
        BkStretch lines = routine->lines;
        uint32_t most = 0, favourite = 0;
        for (uint32_t line = lines.first; line < lines.end; line++) {
            uint32_t partner = side->partners[line];
            if (partner != BK_UNMATCHED && ++shared[other->owners[partner]] > most)
                most = shared[favourite = other->owners[partner]];
        }
        for (uint32_t line = lines.first; line < lines.end; line++)
            if (side->partners[line] != BK_UNMATCHED)
                shared[other->owners[side->partners[line]]] = 0;
        BkStretch theirs = most ? bk_pairing_routine(other, favourite)->lines : lines;
        if (most >= CONVINCING || most * 5 >= lines.end - lines.first + theirs.end - theirs.first)
            routine->partner = favourite;
    }
}

static void keep_mutual(BkPairingSide *side, const BkPairingSide *other) {
    for (guint i = 0; i < side->routines->len; i++) {
        BkPairedRoutine *routine = bk_pairing_routine(side, i);
        if (routine->partner != BK_UNMATCHED &&
            bk_pairing_routine(other, routine->partner)->partner != i)
            routine->partner = BK_UNMATCHED;
    }
}

static void unlink_line(BkPairing *pairing, uint32_t line) {
    if (pairing->old.partners[line] != BK_UNMATCHED)
        pairing->now.partners[pairing->old.partners[line]] = BK_UNMATCHED;
    pairing->old.partners[line] = BK_UNMATCHED;
}

/* Data that kept its size was more likely edited in place than shuffled. */
static bool is_edited_in_place(const BkPairing *pairing, const BkPairedRoutine *routine) {
    BkStretch old = routine->lines,
              now = bk_pairing_routine(&pairing->now, routine->partner)->lines;
    uint32_t in_place = 0, linked = 0;
    for (uint32_t i = 0; i < old.end - old.first; i++) {
        const BkSketchLine *line = &pairing->old.lines[old.first + i];
        if (old.end - old.first != now.end - now.first || line->type != BK_SKETCH_BYTE)
            return false;
        in_place += line->exact == pairing->now.lines[now.first + i].exact;
        linked += pairing->old.partners[old.first + i] != BK_UNMATCHED;
    }
    return in_place * 4 >= linked * 3;
}

/* Code that went to another routine, or changed places within its own, is a change of logic. */
static void unlink_strays(BkPairing *pairing, const BkPairedRoutine *routine) {
    bool in_order = routine->partner == BK_UNMATCHED || !is_edited_in_place(pairing, routine);
    for (uint32_t line = routine->lines.first, least = 0; line < routine->lines.end; line++) {
        uint32_t partner = pairing->old.partners[line];
        if (partner == BK_UNMATCHED || pairing->now.owners[partner] != routine->partner) {
            unlink_line(pairing, line);
            continue;
        }
        in_order &= partner >= least;
        least = partner;
    }
    for (uint32_t line = routine->lines.first; !in_order && line < routine->lines.end; line++)
        unlink_line(pairing, line);
}

void bk_pairing_pair_routines(BkPairing *pairing) {
    BkPairingSide *old = &pairing->old, *now = &pairing->now;
    share_starts(old, now);
    cut_into_routines(old);
    cut_into_routines(now);
    choose_favourites(old, now);
    choose_favourites(now, old);
    keep_mutual(old, now);
    keep_mutual(now, old);
    for (guint i = 0; i < old->routines->len; i++)
        unlink_strays(pairing, bk_pairing_routine(old, i));
    for (guint i = 0; i < old->routines->len; i++) {
        const BkPairedRoutine *routine = bk_pairing_routine(old, i);
        if (routine->partner != BK_UNMATCHED)
            bk_pairing_fill(pairing, routine->lines,
                            bk_pairing_routine(now, routine->partner)->lines);
    }
}
