#include "kinds/xref/mentions.h"

#include "base/order.h"

struct BkMentions {
    GHashTable *circles; /* circle_key -> Circle */
};

/* The referrers that may share addresses: those of one host, or the scripts of one bytecode. */
typedef struct Circle {
    GArray *mentions;   /* BkMention, by target */
    GPtrArray *readers; /* the referrers that a run has seen reading */
} Circle;

static const void *circle_key(const BkReferrer *referrer) {
    return referrer->script ? (const void *)referrer->script->bytecode->options
                            : bk_node_host(referrer->node);
}

static int64_t target_of(const void *mention) {
    return ((const BkMention *)mention)->link->target;
}

static int compare_targets(const void *a, const void *b) {
    return BK_ORDER(target_of(a), target_of(b));
}

static void sort_circle(void *, void *circle, void *) {
    g_array_sort(((Circle *)circle)->mentions, compare_targets);
}

static void free_circle(void *item) {
    Circle *circle = item;
    g_array_unref(circle->mentions);
    g_ptr_array_unref(circle->readers);
    g_free(circle);
}

BkMentions *bk_mentions_new(const BkXref *xref) {
    GHashTable *circles = g_hash_table_new_full(NULL, NULL, NULL, free_circle);
    for (guint i = 0; i < xref->referrers->len; i++) {
        const BkReferrer *referrer = bk_xref_referrer(xref, i);
        Circle *circle = g_hash_table_lookup(circles, circle_key(referrer));
        if (!circle) {
            circle = g_new(Circle, 1);
            *circle = (Circle){g_array_new(FALSE, FALSE, sizeof(BkMention)), g_ptr_array_new()};
            g_hash_table_insert(circles, (void *)circle_key(referrer), circle);
        }
        for (guint j = 0; j < referrer->backlinks->len; j++)
            g_array_append_val(
                circle->mentions,
                ((BkMention){referrer, &g_array_index(referrer->backlinks, BkLink, j)}));
        if (referrer->seen[BK_SEEN_READ]->len)
            g_ptr_array_add(circle->readers, (void *)referrer);
    }
    g_hash_table_foreach(circles, sort_circle, NULL);
    return g_memdup2(&(BkMentions){circles}, sizeof(BkMentions));
}

void bk_mentions_free(BkMentions *mentions) {
    if (mentions)
        g_hash_table_unref(mentions->circles);
    g_free(mentions);
}

BkMentionSpan bk_mentions_near(const BkMentions *mentions, const BkReferrer *owner, BkRange range) {
    const Circle *circle = g_hash_table_lookup(mentions->circles, circle_key(owner));
    const BkMention *all = (const void *)circle->mentions->data;
    if (circle->mentions->len == 0)
        return (BkMentionSpan){};
    return (BkMentionSpan){
        all + bk_first_at_least(circle->mentions, sizeof *all, target_of, range.first),
        all + bk_first_at_least(circle->mentions, sizeof *all, target_of, range.last + 1)};
}

bool bk_mentions_seen_read(const BkMentions *mentions, const BkReferrer *owner, BkRange range) {
    const Circle *circle = g_hash_table_lookup(mentions->circles, circle_key(owner));
    for (guint i = 0; i < circle->readers->len; i++) {
        const BkReferrer *reader = circle->readers->pdata[i];
        if (bk_ranges_find(reader->seen[BK_SEEN_READ], range) &&
            bk_referrers_share(owner, reader, range.first))
            return true;
    }
    return false;
}
