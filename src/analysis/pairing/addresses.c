/* Questions to a finished pairing. */
#include "analysis/pairing/moves.h"
#include "base/order.h"

static int64_t source_of(const void *move) {
    return ((const BkMove *)move)->from;
}

/* With `between`, what nothing uses goes along with the addresses on both sides of it. */
static int64_t by_uses(const BkPairing *pairing, int64_t address, bool between) {
    guint index = bk_first_at_least(pairing->moves, sizeof(BkMove), source_of, address);
    if (index == pairing->moves->len)
        return -1;
    const BkMove *move = &g_array_index(pairing->moves, BkMove, index);
    bool known = move->from == address ||
                 (between && index > 0 && bk_move_distance(move - 1) == bk_move_distance(move));
    return known ? address + bk_move_distance(move) : -1;
}

static int64_t by_partner(const BkPairing *pairing, uint32_t line, int64_t address) {
    uint32_t partner = line == BK_UNMATCHED ? line : pairing->old.partners[line];
    if (partner == BK_UNMATCHED)
        return -1;
    const BkSketchLine *old = &pairing->old.lines[line], *now = &pairing->now.lines[partner];
    return address == old->address || old->size == now->size ? address - old->address + now->address
                                                             : -1;
}

/* Notes can make code of what the other side takes for data. If the stretch without partners is as
 * long on both sides, its bytes pair off in order. */
static int64_t by_position(const BkPairing *pairing, uint32_t line, int64_t address) {
    enum { FARTHEST = 4096 };
    const BkPairingSide *old = &pairing->old, *now = &pairing->now;
    uint32_t below = line, above = line;
    while (below > 0 && old->partners[below] == BK_UNMATCHED && line - below < FARTHEST)
        below--;
    while (above + 1 < old->count && old->partners[above] == BK_UNMATCHED &&
           above - line < FARTHEST)
        above++;
    int64_t low = by_partner(pairing, below, old->lines[below].address);
    int64_t high = by_partner(pairing, above, old->lines[above].address);
    int64_t distance = low - old->lines[below].address;
    if (low < 0 || high < 0 || high - old->lines[above].address != distance)
        return -1;
    uint32_t there = bk_sketch_find(now->sketch, address + distance);
    return there == BK_UNMATCHED || (now->partners[there] == BK_UNMATCHED &&
                                     now->lines[there].type != old->lines[line].type)
               ? address + distance
               : -1;
}

int64_t bk_pairing_label(const BkPairing *pairing, int64_t address) {
    const BkPairingSide *old = &pairing->old, *now = &pairing->now;
    uint32_t line = bk_sketch_find(old->sketch, address);
    if (line == BK_UNMATCHED)
        return by_uses(pairing, address, true);
    uint32_t routine = bk_pairing_routine(old, old->owners[line])->partner;
    if (old->starts[line] && old->lines[line].address == address && routine != BK_UNMATCHED)
        return now->lines[bk_pairing_routine(now, routine)->lines.first].address;
    int64_t found = by_uses(pairing, address, false);
    found = found < 0 ? by_partner(pairing, line, address) : found;
    return found < 0 ? by_position(pairing, line, address) : found;
}

static bool moved_to(const BkPairing *pairing, uint32_t from, uint32_t to) {
    return by_partner(pairing, bk_sketch_find(pairing->old.sketch, from), from) == to ||
           bk_pairing_label(pairing, from) == to;
}

static bool same_target(const BkPairing *pairing, const BkSketchTarget *old,
                        const BkSketchTarget *now) {
    if (old->line != BK_UNMATCHED && now->line != BK_UNMATCHED &&
        pairing->old.partners[old->line] == now->line)
        return true;
    if (old->value == now->value && !(old->certain && now->certain))
        return true;
    if (old->address == BK_NO_ADDRESS || now->address == BK_NO_ADDRESS)
        return false;
    if (old->address != now->address)
        return moved_to(pairing, old->address, now->address);
    /* Outside the program it is a fixed place, such as the start of RAM, whatever lies there now.
     */
    return !old->certain || !now->certain || old->line == BK_UNMATCHED ||
           moved_to(pairing, old->address, now->address) ||
           bk_pairing_label(pairing, old->address) < 0;
}

/* Whether the bytes from `first` on are, on both sides, one address that moved. */
static bool hold_moved_word(const BkPairing *pairing, uint32_t first) {
    const BkPairingSide *old = &pairing->old;
    uint32_t from = 0, to = 0;
    for (uint32_t i = 0; i < old->sketch->word_size; i++) {
        if (first + i >= old->count || old->lines[first + i].type != BK_SKETCH_BYTE ||
            old->partners[first + i] == BK_UNMATCHED ||
            old->partners[first + i] != old->partners[first] + i)
            return false;
        from |= (uint32_t)old->lines[first + i].exact << 8 * i;
        to |= (uint32_t)pairing->now.lines[old->partners[first + i]].exact << 8 * i;
    }
    return moved_to(pairing, old->sketch->word_base + from, pairing->now.sketch->word_base + to);
}

bool bk_pairing_unchanged(const BkPairing *pairing, uint32_t line) {
    const BkSketch *old = pairing->old.sketch, *now = pairing->now.sketch;
    uint32_t partner = pairing->old.partners[line], count = bk_sketch_target_count(old, line);
    if (partner == BK_UNMATCHED || count != bk_sketch_target_count(now, partner))
        return false;
    bool same = pairing->old.lines[line].exact == pairing->now.lines[partner].exact;
    for (uint32_t back = 0; !same && back < old->word_size && back <= line; back++)
        same = hold_moved_word(pairing, line - back);
    for (uint32_t i = 0; same && i < count; i++)
        same =
            same_target(pairing, bk_sketch_target(old, line, i), bk_sketch_target(now, partner, i));
    return same;
}

static int64_t same_byte(const BkPairing *pairing, uint32_t line, int64_t address) {
    return pairing->old.partners[line] == BK_UNMATCHED ? by_position(pairing, line, address)
           : bk_pairing_unchanged(pairing, line)       ? by_partner(pairing, line, address)
                                                       : -1;
}

int64_t bk_pairing_bytes(const BkPairing *pairing, BkRange range) {
    const BkPairingSide *old = &pairing->old;
    int64_t start = -1;
    uint32_t line = bk_sketch_seek(old->sketch, range.first);
    if (line == old->count || old->lines[line].address > range.last)
        return by_uses(pairing, range.first, true);
    for (; line < old->count && old->lines[line].address <= range.last; line++) {
        int64_t address = MAX(range.first, old->lines[line].address);
        int64_t found = same_byte(pairing, line, address);
        if (found < 0 || (start >= 0 && found - start != address - range.first))
            return -1;
        start = found - (address - range.first);
    }
    return start;
}

BkRanges *bk_pairing_stretch(const BkPairing *pairing, BkRange range) {
    const BkPairingSide *old = &pairing->old, *now = &pairing->now;
    BkRanges *ranges = bk_ranges_new();
    for (uint32_t line = bk_sketch_seek(old->sketch, range.first), last = BK_UNMATCHED;
         line < old->count && old->lines[line].address <= range.last; line++) {
        uint32_t partner = old->partners[line];
        if (partner == BK_UNMATCHED)
            continue;
        bool joins = last != BK_UNMATCHED && now->owners[last] == now->owners[partner];
        const BkSketchLine *end = &now->lines[partner];
        bk_ranges_add(ranges, (BkRange){now->lines[joins ? last : partner].address,
                                        (int64_t)end->address + end->size - 1});
        last = partner;
    }
    return ranges;
}
