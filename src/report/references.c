#include "report/report.h"

enum { NAMED_AT_ONCE = 5, MOST_NAMED = 500 };

struct BkReferences {
    GHashTable *referrers; /* BkNode -> BkReferrer */
    BkMentions *mentions;
};

BkReferences *bk_references_new(const BkXref *xref) {
    BkReferences made = {g_hash_table_new(NULL, NULL), bk_mentions_new(xref)};
    for (guint i = 0; i < xref->referrers->len; i++) {
        const BkReferrer *referrer = bk_xref_referrer(xref, i);
        g_hash_table_insert(made.referrers, (void *)referrer->node, (void *)referrer);
    }
    return g_memdup2(&made, sizeof made);
}

void bk_references_free(BkReferences *references) {
    if (!references)
        return;
    g_hash_table_unref(references->referrers);
    bk_mentions_free(references->mentions);
    g_free(references);
}

const BkReferrer *bk_references_of(const BkReferences *references, const BkNode *node) {
    return g_hash_table_lookup(references->referrers, node);
}

static const char *verb_of(const BkLink *link) {
    static const char *const verbs[] = {
        [BK_ACCESS_NONE] = "pointed at by", [BK_ACCESS_JUMP] = "jumped to from",
        [BK_ACCESS_CALL] = "called by",     [BK_ACCESS_READ] = "read by",
        [BK_ACCESS_WRITE] = "written by",   [BK_ACCESS_TAKE] = "pointed at by"};
    return link->way == BK_WAY_POSSIBLE ? "perhaps meant by" : verbs[link->access];
}

static int compare_verbs(const void *a, const void *b) {
    return strcmp(verb_of(((const BkMention *)a)->link), verb_of(((const BkMention *)b)->link));
}

/* Owned, or NULL if there is none: a BkMention of each link to those addresses of `owner`, by
 * access, node and source. */
static GArray *mentions_of(const BkReferences *references, const BkReferrer *owner, BkRange range) {
    BkMentionSpan near = bk_mentions_near(references->mentions, owner, range);
    GArray *found = NULL;
    for (const BkMention *mention = near.first; mention < near.end; mention++) {
        if (!bk_referrers_share(owner, mention->referrer, mention->link->target))
            continue;
        found = found ? found : g_array_new(FALSE, FALSE, sizeof(BkMention));
        g_array_append_val(found, *mention);
    }
    if (found)
        g_array_sort(found, compare_verbs);
    return found;
}

static void write_place(GString *out, const BkReferrer *referrer, uint32_t address) {
    uint32_t back;
    const char *label = referrer ? bk_referrer_label_near(referrer, address, &back) : NULL;
    if (!label) {
        bk_append_hex(out, address, 4);
        return;
    }
    bk_html_text(out, label);
    if (back)
        bk_append_decimal(g_string_append_c(out, '+'), back);
}

/* A node may know of pointers that lie in its neighbours, or in a file that it has taken. */
static const BkNode *holder_of(const BkNode *node, int64_t *address) {
    if (node->references->len && g_array_index(node->references, BkNodeReference, 0).holder)
        return NULL;
    int64_t offset = *address - node->load;
    const BkNode *part = node->is_part && !bk_ranges_hold(node->extents, offset)
                             ? bk_node_part_at(node->parent, offset)
                             : NULL;
    *address = part ? offset + part->load : *address;
    return part ? part : node;
}

static void write_source(const BkPageWriter *writer, BkMention mention, GString *out) {
    int64_t address = mention.link->from;
    const BkNode *node = holder_of(mention.referrer->node, &address);
    /* A pointer among strings has no row to lead to. */
    if (!node || (node == writer->page->node && !writer->landmarks)) {
        write_place(out, NULL, (uint32_t)address);
        return;
    }
    g_string_append(out, "<a href=\"");
    if (node != writer->page->node)
        g_string_append(g_string_append(out, bk_report_page(writer->report, node)->stem), ".html");
    bk_append_hex(g_string_append(out, "#x"), (uint64_t)address, 4);
    g_string_append(out, "\">");
    if (node != writer->page->node) {
        bk_html_text(out, node->given_name);
        g_string_append_c(out, ':');
    }
    write_place(out, bk_references_of(writer->report->references, node), (uint32_t)address);
    g_string_append(out, "</a>");
}

static void write_sources(const BkPageWriter *writer, const BkMention *mentions, guint count,
                          GString *out) {
    bool folds = count > NAMED_AT_ONCE + 1;
    g_string_append(g_string_append(out, "<div>"), verb_of(mentions->link));
    for (guint i = 0; i < MIN(count, MOST_NAMED); i++) {
        g_string_append_c(out, ' ');
        if (folds && i == NAMED_AT_ONCE)
            g_string_append_printf(out, "<details><summary>%u more</summary>", count - i);
        write_source(writer, mentions[i], out);
    }
    if (count > MOST_NAMED)
        g_string_append_printf(out, "<span> and %u that bunkai xref lists</span>",
                               count - MOST_NAMED);
    g_string_append(out, folds ? "</details></div>" : "</div>");
}

void bk_report_referrers(const BkPageWriter *writer, BkRange range, GString *out) {
    const BkReferences *references = writer->report->references;
    const BkReferrer *owner = bk_references_of(references, writer->page->node);
    g_autoptr(GArray) found = owner ? mentions_of(references, owner, range) : NULL;
    if (!found)
        return;
    BkMention *mentions = (void *)found->data;
    guint count = 1;
    for (guint i = 1; i < found->len; i++)
        if (mentions[i].link->from != mentions[count - 1].link->from ||
            mentions[i].referrer != mentions[count - 1].referrer ||
            compare_verbs(&mentions[i], &mentions[count - 1]) != 0)
            mentions[count++] = mentions[i];
    g_string_append(out, "<div class=\"refs\">");
    for (guint first = 0, end = 1; first < count; end++) {
        if (end < count && compare_verbs(&mentions[first], &mentions[end]) == 0)
            continue;
        write_sources(writer, mentions + first, end - first, out);
        first = end;
    }
    g_string_append(out, "</div>");
}
