/* Giving every fragment a position. */
#include "base/number.h"
#include "base/order.h"
#include "link/internal.h"

static int compare_offsets(const void *a, const void *b) {
    int64_t left = (*(BkFragment *const *)a)->offset, right = (*(BkFragment *const *)b)->offset;
    return BK_ORDER(left, right);
}

static bool check_room(const BkSpace *space, const BkFragment *fragment, BkDiag *diag) {
    BkRange range = bk_fragment_range(fragment);
    int64_t over = range.last + 1 - space->max_size;
    g_autoptr(BkRanges) outside = bk_ranges_new();
    bk_ranges_add(outside, (BkRange){range.first, MIN(range.last, space->max_size - 1)});
    if (fragment->room) {
        bk_ranges_remove_all(outside, fragment->room);
        bk_ranges_remove_all(outside, space->free);
        bk_ranges_remove(outside, (BkRange){(int64_t)bk_data_size(space->original), INT64_MAX - 1});
    } else {
        bk_ranges_remove(outside, (BkRange){0, INT64_MAX - 1});
    }
    if (outside->len) {
        int64_t count = range.last + 1 - bk_ranges_at(outside, 0).first;
        return bk_error(diag, fragment->place,
                        "%s runs %" PRId64
                        " byte%s into what is not its own, at offset 0x%04" PRIX64
                        " of %s; shorten it, or move some of it to a part of kind 'free'",
                        fragment->what, count, bk_plural((uint64_t)count),
                        bk_ranges_at(outside, 0).first, space->name);
    }
    if (over <= 0)
        return true;
    return bk_error(diag, fragment->place,
                    "%s is %" PRId64 " byte%s over: %s may have %" PRId64 " bytes at most; %s",
                    fragment->what, over, bk_plural((uint64_t)over), space->name, space->max_size,
                    space->size_advice
                        ? space->size_advice
                        : "shorten it, or raise 'max_size' in the profile if the file may grow");
}

static bool check_pinned(const BkSpace *space, GPtrArray *pinned, BkDiag *diag) {
    g_ptr_array_sort(pinned, compare_offsets);
    bool ok = true;
    const BkFragment *furthest = NULL;
    for (guint i = 0; i < pinned->len; i++) {
        const BkFragment *fragment = pinned->pdata[i];
        if (fragment->room || bk_fragment_range(fragment).last >= space->max_size)
            ok &= check_room(space, fragment, diag);
        int64_t reached = furthest ? bk_fragment_range(furthest).last : INT64_MIN;
        if (reached >= fragment->offset) {
            g_autofree char *other = bk_place_text(furthest->place);
            int64_t count = MIN(reached, bk_fragment_range(fragment).last) + 1 - fragment->offset;
            ok = bk_error(diag, fragment->place,
                          "%s overlaps what starts at %s by %" PRId64 " byte%s, from offset "
                          "0x%04" PRIX64 "; move or shorten one of them",
                          fragment->what, other, count, bk_plural((uint64_t)count),
                          fragment->offset);
        }
        if (bk_fragment_range(fragment).last > reached)
            furthest = fragment;
    }
    return ok;
}

typedef struct Move {
    BkFragment *fragment;
    int64_t offset; /* -1 while it has no place */
} Move;

static int64_t round_up(int64_t value, int64_t step, int64_t phase) {
    return value + ((phase - value) % step + step) % step;
}

/* The first position in `gap` that suits the fragment's limits, whether or not it then fits. */
static int64_t first_position(const BkFragment *fragment, BkRange gap) {
    int64_t start =
        round_up(MAX(gap.first, fragment->window.first), fragment->align, fragment->offset);
    if (!fragment->bank_size)
        return start;
    int64_t next_bank = round_up(start + 1, fragment->bank_size, fragment->bank_origin);
    return start + fragment->bytes->len > next_bank
               ? round_up(next_bank, fragment->align, fragment->offset)
               : start;
}

/* Passes over the gaps that end before `from`. Returns 0, or the bytes that the best gap lacks. */
static int64_t place_first_fit(Move *move, BkRanges *pool, int64_t from) {
    const BkFragment *fragment = move->fragment;
    int64_t size = fragment->bytes->len, lacking = size;
    const BkRange *first =
        bk_ranges_find(pool, (BkRange){MAX(from, fragment->window.first), fragment->window.last});
    for (guint i = first ? (guint)(first - &g_array_index(pool, BkRange, 0)) : pool->len;
         i < pool->len && bk_ranges_at(pool, i).first <= fragment->window.last; i++) {
        BkRange gap = bk_ranges_at(pool, i);
        if (bk_range_size(gap) <= size - lacking)
            continue;
        int64_t start = first_position(fragment, gap);
        if (start > fragment->window.last)
            continue;
        if (start + size - 1 <= gap.last) {
            move->offset = start;
            bk_ranges_remove(pool, bk_range_sized(start, size));
            return 0;
        }
        lacking = MIN(lacking, start + size - 1 - gap.last);
    }
    return lacking;
}

static bool fit_the_same_gaps(const BkFragment *a, const BkFragment *b) {
    return a->bytes->len == b->bytes->len && a->window.first == b->window.first &&
           a->window.last == b->window.last && a->align == b->align &&
           (a->offset - b->offset) % a->align == 0 && a->bank_size == b->bank_size &&
           a->bank_origin == b->bank_origin;
}

/* A gap that was too small for the last move is too small for its like, so the search goes on. */
static int64_t place_after(Move *move, BkRanges *pool, const Move *last, int64_t last_lack) {
    if (last && fit_the_same_gaps(last->fragment, move->fragment)) {
        if (last_lack)
            return last_lack;
        if (place_first_fit(move, pool, last->offset) == 0)
            return 0;
    }
    return place_first_fit(move, pool, 0);
}

/* The most constrained first, then the largest. */
static int compare_difficulty(const void *a, const void *b) {
    const BkFragment *left = ((const Move *)a)->fragment, *right = ((const Move *)b)->fragment;
    int order = BK_ORDER(bk_range_size(left->window), bk_range_size(right->window));
    return order ? order : BK_ORDER(right->bytes->len, left->bytes->len);
}

/* Returns the bytes lacking. With `keep`, whatever still fits its old place stays there. */
static int64_t pack(GArray *moves, const BkRanges *whole_pool, bool keep) {
    g_autoptr(BkRanges) pool = g_array_copy((BkRanges *)whole_pool);
    for (guint i = 0; i < moves->len; i++) {
        Move *move = &g_array_index(moves, Move, i);
        bool stays = keep && move->fragment->bytes->len <= move->fragment->home_size;
        move->offset = stays ? move->fragment->offset : -1;
        if (stays)
            bk_ranges_remove(pool, bk_fragment_range(move->fragment));
    }
    g_array_sort(moves, compare_difficulty);
    int64_t lack = 0, lacking = 0, unplaced = 0;
    const Move *last = NULL;
    for (guint i = 0; i < moves->len; i++) {
        Move *move = &g_array_index(moves, Move, i);
        if (move->offset >= 0)
            continue;
        lack = place_after(move, pool, last, lack);
        last = move;
        lacking = MAX(lacking, lack);
        unplaced += lack ? move->fragment->bytes->len : 0;
    }
    return MAX(lacking, unplaced - bk_ranges_total(pool));
}

static bool report_overflow(const BkSpace *space, const GArray *moves, int64_t over, BkDiag *diag) {
    for (guint i = 0; i < moves->len; i++) {
        const BkFragment *fragment = g_array_index(moves, Move, i).fragment;
        int64_t growth = fragment->bytes->len - fragment->home_size;
        if (growth > 0)
            bk_error(diag, fragment->place,
                     "%s grew by %" PRId64 " byte%s, and even with its free space %s is %" PRId64
                     " byte%s over; shorten something, or add a part of kind 'free' to the profile",
                     fragment->what, growth, bk_plural((uint64_t)growth), space->name, over,
                     bk_plural((uint64_t)over));
    }
    return false;
}

static bool place_movable(BkSpace *space, GArray *moves, const GPtrArray *pinned, BkDiag *diag) {
    g_autoptr(BkRanges) pool = g_array_copy(space->free);
    bk_ranges_add(pool, (BkRange){space->size, space->max_size - 1});
    for (guint i = 0; i < moves->len; i++) {
        const BkFragment *fragment = g_array_index(moves, Move, i).fragment;
        bk_ranges_add(pool, bk_range_sized(fragment->offset, fragment->home_size));
    }
    for (guint i = 0; i < pinned->len; i++)
        bk_ranges_remove(pool, bk_fragment_range(pinned->pdata[i]));
    int64_t over = pack(moves, pool, true);
    if (over) {
        int64_t repacked = pack(moves, pool, false);
        if (repacked)
            return report_overflow(space, moves, MIN(over, repacked), diag);
    }
    for (guint i = 0; i < moves->len; i++)
        g_array_index(moves, Move, i).fragment->offset = g_array_index(moves, Move, i).offset;
    return true;
}

bool bk_space_place(BkSpace *space, BkDiag *diag) {
    g_autoptr(GPtrArray) pinned = g_ptr_array_new();
    g_autoptr(GArray) moves = g_array_new(FALSE, FALSE, sizeof(Move));
    bk_ranges_add_all(space->shifted, space->vacated);
    for (guint i = 0; i < space->fragments->len; i++) {
        BkFragment *fragment = space->fragments->pdata[i];
        if (fragment->movable) {
            g_array_append_val(moves, ((Move){fragment, -1}));
            bk_ranges_remove(space->shifted, bk_range_sized(fragment->offset, fragment->home_size));
        } else if (fragment->bytes->len) {
            g_ptr_array_add(pinned, fragment);
        }
    }
    bool ok = check_pinned(space, pinned, diag);
    ok &= moves->len == 0 || place_movable(space, moves, pinned, diag);
    for (guint i = 0; i < space->fragments->len; i++) {
        const BkFragment *fragment = space->fragments->pdata[i];
        if (fragment->bytes->len)
            space->size = MAX(space->size, bk_fragment_range(fragment).last + 1);
    }
    return ok;
}
