/* Variables of machine code whose values are never put to use. */
#include "kinds/xref/xref.h"

enum { PAGE = 0x100, NEAR_ARRAY = 0x20 };

typedef struct Tally {
    bool written, named, updated, used, taken, reached_by_register;
} Tally;

static void tally_links(const BkReferrer *referrer, const bool *reached, uint32_t address,
                        Tally *tally) {
    BkLinks links =
        bk_links_to(referrer, (BkRange){(int64_t)address - BK_WIDEST_ACCESS + 1, address});
    for (const BkLink *link = links.first; link < links.end && !tally->used; link++) {
        if (link->target + link->size <= address ||
            (reached && link->way != BK_WAY_TABLE && !reached[link->from]))
            continue;
        bool is_start = link->target == address;
        tally->named |= is_start && link->way == BK_WAY_DIRECT;
        tally->written |= is_start && link->access == BK_ACCESS_WRITE;
        tally->taken |= link->access == BK_ACCESS_TAKE;
        tally->reached_by_register |= link->way == BK_WAY_REGISTER;
        if (link->access == BK_ACCESS_READ && link->way != BK_WAY_INDEXED &&
            !referrer->code->analysis->loading && bk_xref_only_updates(referrer, link))
            tally->updated = true;
        else if (link->access != BK_ACCESS_WRITE && link->access != BK_ACCESS_TAKE)
            tally->used = true;
        tally->used |= link->way == BK_WAY_INDEXED || link->way == BK_WAY_TABLE;
    }
}

static bool is_read_in(const BkReferrer *referrer, BkRange range, BkWay way) {
    BkLinks links = bk_links_to(referrer, range);
    for (const BkLink *link = links.first; link < links.end; link++)
        if (link->access == BK_ACCESS_READ && link->way == way)
            return true;
    return false;
}

/* Hardware reads what is written to it, and a loop reads on from where it starts. */
static bool may_be_read_unseen(const BkReferrer *referrer, uint32_t address) {
    return bk_ranges_hold(referrer->seen[BK_SEEN_READ], address) ||
           !is_read_in(referrer, bk_range_sized(address - address % PAGE, PAGE), BK_WAY_DIRECT) ||
           is_read_in(referrer, (BkRange){(int64_t)address - NEAR_ARRAY, address}, BK_WAY_INDEXED);
}

void bk_xref_add_unused_variables(BkXref *xref, const BkReferrer *referrer, const bool *reached) {
    for (uint32_t address = referrer->code->analysis->first;
         address < referrer->code->analysis->end; address++) {
        if (!bk_marked(referrer->code->analysis, address, BK_MARK_USED) ||
            bk_marked(referrer->code->analysis, address, BK_MARK_CODE))
            continue;
        Tally tally = {};
        tally_links(referrer, reached, address, &tally);
        for (guint i = 0; tally.written && i < xref->referrers->len; i++) {
            const BkReferrer *other = bk_xref_referrer(xref, i);
            if (other != referrer && other->code && bk_referrers_share(referrer, other, address))
                tally_links(other, NULL, address, &tally);
        }
        if (tally.used || !tally.written || !tally.named ||
            (tally.taken && !(tally.updated && tally.reached_by_register)) ||
            (!tally.updated && may_be_read_unseen(referrer, address)))
            continue;
        BkXrefLine line = bk_xref_line(xref, referrer, bk_one_address(address), "variable");
        line.text = tally.updated ? "read only to update itself" : "written, and no read was found";
        g_array_append_val(xref->unused, line);
    }
}
