/* Palettes are filled one at a time: a large group starts one, and the groups most like it follow.
 * If that takes too many, it is tried again in other orders. */
#include "gfx/packing.h"

#include "base/order.h"

#include <string.h>

enum { MAX_ATTEMPTS = 200, RETRY_BUDGET = 100000000 };

typedef struct Packer {
    BkPalettePacking *packing;
    uint32_t *waiting; /* groups */
    uint32_t waiting_count;
    bool *present; /* by colour, in the palette being filled */
    uint32_t filled;
    uint64_t work;
} Packer;

static void add_group(Packer *packer, uint32_t index) {
    BkPalettePacking *packing = packer->packing;
    const BkColourGroup *group = &packing->groups[index];
    for (uint32_t i = 0; i < group->count; i++) {
        if (!packer->present[group->colours[i]])
            packing->colours[packing->palettes * packing->room + packer->filled++] =
                group->colours[i];
        packer->present[group->colours[i]] = true;
    }
}

/* Settles the groups that the palette now covers, and returns the best to add next. */
static uint32_t sweep(Packer *packer) {
    BkPalettePacking *packing = packer->packing;
    uint32_t kept = 0, best = BK_UNPACKED;
    double best_share = -1;
    for (uint32_t i = 0; i < packer->waiting_count; i++) {
        uint32_t index = packer->waiting[i], shared = 0;
        const BkColourGroup *group = &packing->groups[index];
        for (uint32_t k = 0; k < group->count; k++)
            shared += packer->present[group->colours[k]];
        packer->work += group->count;
        if (shared == group->count) {
            packing->palette_of[index] = packing->palettes;
            continue;
        }
        packer->waiting[kept++] = index;
        double share = (double)shared / group->count;
        if (packer->filled + group->count - shared <= packing->room && share > best_share) {
            best_share = share;
            best = index;
        }
    }
    packer->waiting_count = kept;
    return best;
}

static bool attempt(Packer *packer) {
    BkPalettePacking *packing = packer->packing;
    memset(packing->palette_of, 0xFF, packing->group_count * sizeof(uint32_t));
    memset(packing->colours, 0xFF, (size_t)packing->limit * packing->room * sizeof(uint32_t));
    for (packing->palettes = 0; packer->waiting_count && packing->palettes < packing->limit;
         packing->palettes++) {
        packer->filled = 0;
        for (uint32_t next = packer->waiting[0]; next != BK_UNPACKED; next = sweep(packer))
            add_group(packer, next);
        for (uint32_t i = 0; i < packer->filled; i++)
            packer->present[packing->colours[packing->palettes * packing->room + i]] = false;
    }
    return packer->waiting_count == 0;
}

static int by_rank(const void *a, const void *b, void *user) {
    const uint32_t *ranks = user;
    uint32_t one = ranks[*(const uint32_t *)a], other = ranks[*(const uint32_t *)b];
    return BK_ORDER(other, one);
}

bool bk_pack_palettes(BkPalettePacking *packing) {
    g_autofree uint32_t *waiting = g_new(uint32_t, packing->group_count);
    g_autofree uint32_t *ranks = g_new(uint32_t, packing->group_count);
    g_autofree bool *present = g_new0(bool, packing->colour_count);
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);
    Packer packer = {packing, waiting, .present = present};
    for (uint32_t tries = 0; tries < MAX_ATTEMPTS && packer.work < RETRY_BUDGET; tries++) {
        packer.waiting_count = packing->group_count;
        for (uint32_t i = 0; i < packing->group_count; i++) {
            waiting[i] = i;
            ranks[i] = packing->groups[i].count * 256 + (tries ? g_rand_int(chance) % 1024 : 0);
        }
        g_qsort_with_data(waiting, (int)packing->group_count, sizeof *waiting, by_rank, ranks);
        if (attempt(&packer))
            return true;
    }
    return false;
}
