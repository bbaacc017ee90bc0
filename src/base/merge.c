#include "base/diff.h"

#include "base/lines.h"

#include <string.h>

/* Items base_start..base_end of the base became start..end of one side. Ends are exclusive. */
typedef struct Hunk {
    uint32_t base_start, base_end, start, end;
} Hunk;

typedef struct Walker {
    GArray *hunks;
    guint next;
    uint32_t position; /* in this side, of the base item that the merge has reached */
} Walker;

static void add_hunk(GArray *hunks, Hunk hunk) {
    uint32_t removed = hunk.base_end - hunk.base_start;
    if (removed != hunk.end - hunk.start) {
        g_array_append_val(hunks, hunk);
        return;
    }
    /* Item for item, so that the other side may make just one of these changes too. */
    for (uint32_t i = 0; i < removed; i++) {
        Hunk one = {hunk.base_start + i, hunk.base_start + i + 1, hunk.start + i,
                    hunk.start + i + 1};
        g_array_append_val(hunks, one);
    }
}

static GArray *find_hunks(const GArray *base, const GArray *side) {
    g_autofree uint32_t *partners = bk_diff(base, side);
    partners[base->len] = side->len;
    GArray *hunks = g_array_new(FALSE, FALSE, sizeof(Hunk));
    uint32_t base_start = 0, start = 0;
    for (uint32_t i = 0; i <= base->len; i++) {
        if (partners[i] == BK_UNMATCHED)
            continue;
        add_hunk(hunks, (Hunk){base_start, i, start, partners[i]});
        base_start = i + 1;
        start = partners[i] + 1;
    }
    return hunks;
}

static const Hunk *upcoming(const Walker *walker) {
    return walker->next < walker->hunks->len ? &g_array_index(walker->hunks, Hunk, walker->next)
                                             : NULL;
}

static void pick(GArray *picks, BkSide side, uint32_t start, uint32_t end) {
    for (uint32_t i = start; i < end; i++)
        g_array_append_val(picks, ((BkPick){side, i}));
}

static bool same_items(GArray *const sides[3], const Hunk *mine, const Hunk *theirs) {
    size_t count = mine->end - mine->start;
    return count == theirs->end - theirs->start &&
           (count == 0 || memcmp(&g_array_index(sides[BK_MINE], uint32_t, mine->start),
                                 &g_array_index(sides[BK_THEIRS], uint32_t, theirs->start),
                                 count * sizeof(uint32_t)) == 0);
}

static bool same_place(const Hunk *a, const Hunk *b) {
    return a && b && a->base_start == b->base_start && a->base_end == b->base_end;
}

static bool walk(GArray *const sides[3], Walker *mine, Walker *theirs, bool stack, GArray *picks) {
    uint32_t reached = 0;
    while (upcoming(mine) || upcoming(theirs)) {
        const Hunk *m = upcoming(mine), *t = upcoming(theirs);
        bool both = same_place(m, t);
        bool my_turn = both || !t || (m && m->base_end <= t->base_start);
        const Hunk *hunk = my_turn ? m : t;
        if (!my_turn && m && t->base_end > m->base_start)
            return false;
        pick(picks, BK_MINE, mine->position, mine->position + hunk->base_start - reached);
        pick(picks, my_turn ? BK_MINE : BK_THEIRS, hunk->start, hunk->end);
        if (both && !same_items(sides, m, t)) {
            if (!stack || m->base_start != m->base_end)
                return false;
            pick(picks, BK_THEIRS, t->start, t->end);
        }
        mine->position = my_turn ? m->end : mine->position + hunk->base_end - reached;
        mine->next += my_turn;
        theirs->next += both || !my_turn;
        reached = hunk->base_end;
    }
    pick(picks, BK_MINE, mine->position, sides[BK_MINE]->len);
    return true;
}

GArray *bk_merge(GArray *const sides[3], bool stack_insertions) {
    g_autoptr(GArray) my_hunks = find_hunks(sides[BK_BASE], sides[BK_MINE]);
    g_autoptr(GArray) their_hunks = find_hunks(sides[BK_BASE], sides[BK_THEIRS]);
    g_autoptr(GArray) picks = g_array_new(FALSE, FALSE, sizeof(BkPick));
    Walker mine = {.hunks = my_hunks}, theirs = {.hunks = their_hunks};
    return walk(sides, &mine, &theirs, stack_insertions, picks) ? g_steal_pointer(&picks) : NULL;
}

char *bk_merge_lines(const char *base, const char *mine, const char *theirs) {
    const char *texts[3] = {base, mine, theirs};
    g_autoptr(BkInterner) interner = bk_interner_new();
    char **lines[3];
    GArray *sides[3];
    for (size_t side = 0; side < 3; side++) {
        lines[side] = bk_split_lines(texts[side]);
        sides[side] = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        for (char **line = lines[side]; *line; line++) {
            uint32_t id = bk_intern(interner, *line);
            g_array_append_val(sides[side], id);
        }
    }
    g_autoptr(GArray) picks = bk_merge(sides, false);
    GString *merged = g_string_new(NULL);
    for (guint i = 0; picks && i < picks->len; i++) {
        BkPick chosen = g_array_index(picks, BkPick, i);
        g_string_append_c(g_string_append(merged, lines[chosen.side][chosen.index]), '\n');
    }
    for (size_t side = 0; side < 3; side++) {
        g_free(lines[side]);
        g_array_unref(sides[side]);
    }
    return g_string_free(merged, picks == NULL);
}
