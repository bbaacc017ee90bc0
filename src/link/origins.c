/* Where the original bytes went. */
#include "base/order.h"
#include "link/internal.h"

void bk_space_vacate(BkSpace *space, BkRange range) {
    bk_ranges_add(space->vacated, range);
}

void bk_space_carry(BkSpace *space, BkRange range, const BkFragment *fragment, int64_t at) {
    GArray *origins = space->origins;
    BkOrigin *last = origins->len ? &g_array_index(origins, BkOrigin, origins->len - 1) : NULL;
    if (last && last->fragment == fragment && last->range.last + 1 == range.first &&
        last->at + bk_range_size(last->range) == at)
        last->range.last = range.last;
    else if (range.first <= range.last)
        g_array_append_val(origins, ((BkOrigin){range, fragment, at}));
}

void bk_space_land(BkSpace *space, int64_t original, const BkFragment *fragment, int64_t at) {
    BkOrigin landing = {{original, original}, fragment, at};
    g_hash_table_insert(space->landings, GSIZE_TO_POINTER(original),
                        g_memdup2(&landing, sizeof landing));
}

static int compare_origins(const void *a, const void *b) {
    int64_t left = ((const BkOrigin *)a)->range.first, right = ((const BkOrigin *)b)->range.first;
    return BK_ORDER(left, right);
}

void bk_space_index_origins(BkSpace *space) {
    g_array_sort(space->origins, compare_origins);

    for (guint i = 0; i < space->origins->len; i++) {
        const BkOrigin *origin = &g_array_index(space->origins, BkOrigin, i);
        if (origin->fragment->offset + origin->at == origin->range.first)
            bk_ranges_remove(space->shifted, origin->range);
    }
}

bool bk_space_where(const BkSpace *space, int64_t original, int64_t *now) {
    *now = original;
    if (!bk_ranges_hold(space->vacated, original))
        return true;
    guint low = 0, high = space->origins->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        const BkOrigin *origin = &g_array_index(space->origins, BkOrigin, middle);
        if (bk_range_holds(origin->range, original)) {
            *now = origin->fragment->offset + origin->at + original - origin->range.first;
            return true;
        }
        if (origin->range.last < original)
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}

bool bk_space_where_target(const BkSpace *space, int64_t original, int64_t *now) {
    const BkOrigin *landing = g_hash_table_lookup(space->landings, GSIZE_TO_POINTER(original));
    if (!landing)
        return bk_space_where(space, original, now);
    *now = landing->fragment->offset + landing->at;
    return true;
}

bool bk_space_where_site(const BkSpace *space, uint32_t size, BkPointerSite original,
                         BkPointerSite *now) {
    for (uint32_t i = 0; i < size; i++)
        if (!bk_space_where(space, original.bytes[i], &now->bytes[i]) ||
            now->bytes[i] >= space->size)
            return false;
    return true;
}

bool bk_space_left_alone(const BkSpace *space, uint32_t size, BkPointerSite original) {
    BkSpan old = bk_data_span(space->original);
    BkPointerSite now;
    if (!bk_space_where_site(space, size, original, &now))
        return false;
    for (uint32_t i = 0; i < size; i++)
        if (g_hash_table_contains(space->symbolic, GSIZE_TO_POINTER(now.bytes[i])) ||
            bk_image_byte(space->image, (size_t)now.bytes[i]) != old.data[original.bytes[i]])
            return false;
    return true;
}
