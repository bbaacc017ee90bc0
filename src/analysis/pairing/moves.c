/* Pairing addresses, such as those of variables, by the lines that use them. */
#include "analysis/pairing/moves.h"

#include "base/order.h"

static int compare_sources(const void *a, const void *b) {
    const BkMove *left = a, *right = b;
    uint64_t first = (uint64_t)left->from << 32 | left->to;
    uint64_t second = (uint64_t)right->from << 32 | right->to;
    return BK_ORDER(first, second);
}

static BkMove *move_at(const GArray *moves, guint index) {
    return &g_array_index(moves, BkMove, index);
}

/* Owned and sorted: each pair of addresses once, with its uses counted. */
static GArray *list_moves(const BkPairing *pairing) {
    const BkSketch *old = pairing->old.sketch, *now = pairing->now.sketch;
    GArray *moves = g_array_new(FALSE, FALSE, sizeof(BkMove));
    for (uint32_t line = 0; line < pairing->old.count; line++) {
        uint32_t partner = pairing->old.partners[line], count = bk_sketch_target_count(old, line);
        if (partner == BK_UNMATCHED || count != bk_sketch_target_count(now, partner))
            continue;
        for (uint32_t i = 0; i < count; i++) {
            const BkSketchTarget *from = bk_sketch_target(old, line, i);
            const BkSketchTarget *to = bk_sketch_target(now, partner, i);
            if (from->address != BK_NO_ADDRESS && to->address != BK_NO_ADDRESS)
                g_array_append_val(
                    moves, ((BkMove){from->address, to->address, from->certain || to->certain, 1}));
        }
    }
    g_array_sort(moves, compare_sources);
    guint kept = 0;
    for (guint i = 0; i < moves->len; i++) {
        if (kept && compare_sources(move_at(moves, kept - 1), move_at(moves, i)) == 0) {
            move_at(moves, kept - 1)->sure_uses += move_at(moves, i)->sure_uses;
            move_at(moves, kept - 1)->uses++;
        } else {
            *move_at(moves, kept++) = *move_at(moves, i);
        }
    }
    return g_array_set_size(moves, kept);
}

static uint64_t weight(const BkMove *move) {
    return (uint64_t)move->sure_uses << 32 | move->uses;
}

static void contest(GHashTable *best, uint32_t address, BkMove *move) {
    BkMove *rival = g_hash_table_lookup(best, GUINT_TO_POINTER(address));
    if (rival) {
        rival->beaten |= weight(move) >= weight(rival);
        move->beaten |= weight(rival) >= weight(move);
    }
    if (!rival || weight(move) > weight(rival))
        g_hash_table_insert(best, GUINT_TO_POINTER(address), move);
}

static void mark_beaten(const GArray *moves) {
    g_autoptr(GHashTable) sources = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) destinations = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < moves->len; i++) {
        contest(sources, move_at(moves, i)->from, move_at(moves, i));
        contest(destinations, move_at(moves, i)->to, move_at(moves, i));
    }
}

/* One use may as well be an edit: another variable, or another number. It counts as a move only if
 * the addresses round it moved with it, or made room for it. */
static bool is_believable(const BkMove *move, const BkMove *below, const BkMove *above) {
    int64_t distance = bk_move_distance(move);
    if (move->sure_uses > 1 || distance == 0 || (below && bk_move_distance(below) == distance) ||
        (above && bk_move_distance(above) == distance))
        return true;
    return move->sure_uses && below && above &&
           bk_move_distance(below) != bk_move_distance(above) && below->to < move->to &&
           move->to < above->to;
}

/* The first line from `line` on in its routine that has a partner, or BK_UNMATCHED. */
static uint32_t next_linked(const BkPairingSide *side, uint32_t line) {
    while (side->partners[line] == BK_UNMATCHED && !side->starts[line + 1])
        line++;
    return side->partners[line] == BK_UNMATCHED ? BK_UNMATCHED : line;
}

/* Inside the program, uses only settle what the lines leave open: a label above lines that were
 * inserted or deleted, and a routine that was written afresh. */
static bool settle_inside(BkPairing *pairing, const BkMove *move, uint32_t from, uint32_t to) {
    BkPairingSide *old = &pairing->old, *now = &pairing->now;
    BkPairedRoutine *left = bk_pairing_routine(old, old->owners[from]);
    BkPairedRoutine *right = bk_pairing_routine(now, now->owners[to]);
    if (!move->sure_uses || old->partners[from] == to)
        return false;
    if (left->partner == BK_UNMATCHED && right->partner == BK_UNMATCHED && old->starts[from] &&
        now->starts[to]) {
        left->partner = now->owners[to];
        right->partner = old->owners[from];
        bk_pairing_fill(pairing, left->lines, right->lines);
    }
    uint32_t next = next_linked(old, from);
    return left->partner == now->owners[to] &&
           (next == BK_UNMATCHED ? next : old->partners[next]) == next_linked(now, to);
}

static bool is_landmark(const BkMove *move) {
    return !move->beaten && move->sure_uses;
}

void bk_pairing_count_uses(BkPairing *pairing) {
    g_autoptr(GArray) moves = list_moves(pairing);
    mark_beaten(moves);
    pairing->moves = g_array_new(FALSE, FALSE, sizeof(BkMove));
    const BkMove *below = NULL;
    for (guint i = 0, next = 0; i < moves->len; i++) {
        const BkMove *move = move_at(moves, i);
        while (next < moves->len && (next <= i || !is_landmark(move_at(moves, next))))
            next++;
        if (move->beaten)
            continue;
        uint32_t from = bk_sketch_find(pairing->old.sketch, move->from);
        uint32_t to = bk_sketch_find(pairing->now.sketch, move->to);
        bool accepted =
            from != BK_UNMATCHED && to != BK_UNMATCHED
                ? settle_inside(pairing, move, from, to)
                : (from == BK_UNMATCHED || pairing->old.partners[from] == BK_UNMATCHED) &&
                      (to == BK_UNMATCHED || pairing->now.partners[to] == BK_UNMATCHED) &&
                      is_believable(move, below, next < moves->len ? move_at(moves, next) : NULL);
        if (accepted)
            g_array_append_val(pairing->moves, *move);
        below = is_landmark(move) ? move : below;
    }
}
