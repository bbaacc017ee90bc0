/* A node's bytes as a bar, coloured by kind. */
#include "report/report.h"

/* Positions count in millionths of the bar. */
enum { WHOLE = 1000000, MOST_MEMBERS = 200 };

typedef struct Bar {
    const BkReport *report;
    const char *folder;
    GString *out;
} Bar;

static BkRange share_of(BkRange room, uint64_t first, uint64_t size, uint64_t total) {
    double scale = (double)bk_range_size(room) / (double)MAX(total, 1);
    return bk_range_sized(room.first + (int64_t)((double)first * scale),
                          (int64_t)((double)size * scale));
}

static void draw_block(const Bar *bar, const BkNode *node, const BkKind *kind, uint64_t size,
                       BkRange room) {
    bk_html(bar->out,
            "<a class=\"%s\" style=\"--at:%" PRId64 ";--size:%" PRId64 "\" href=\"%s%s.html\" "
            "title=\"%s: %s, %s\" tabindex=\"-1\"></a>",
            bk_report_colour(bar->report, kind).text, room.first, bk_range_size(room), bar->folder,
            bk_report_page(bar->report, node)->stem, node->given_name, kind->name,
            bk_words_size(size).text);
}

/* A member that another node has taken counts as that one. */
static const BkNode *owner_of(const Bar *bar, const BkNode *node) {
    return bk_report_page(bar->report, node)->node;
}

static void draw_totals(const Bar *bar, const BkNode *node, uint64_t total, BkRange room) {
    uint64_t done = 0;
    for (const BkKind *const *kind = bk_kinds; *kind; kind++) {
        uint64_t size = 0;
        for (guint i = 0; i < node->children->len; i++)
            if (owner_of(bar, bk_node_child(node, i))->kind == *kind)
                size += bk_node_size(bk_node_child(node, i));
        if (size)
            draw_block(bar, node, *kind, size, share_of(room, done, size, total));
        done += size;
    }
}

static void draw(const Bar *bar, const BkNode *node, BkRange room);

static void draw_members(const Bar *bar, const BkNode *node, BkRange room) {
    uint64_t total = 0, done = 0;
    for (guint i = 0; i < node->children->len; i++)
        total += bk_node_size(bk_node_child(node, i));
    if (node->children->len > MOST_MEMBERS) {
        draw_totals(bar, node, total, room);
        return;
    }
    for (guint i = 0; i < node->children->len; i++) {
        const BkNode *member = bk_node_child(node, i);
        draw(bar, member, share_of(room, done, bk_node_size(member), total));
        done += bk_node_size(member);
    }
}

static void draw_parts(const Bar *bar, const BkNode *node, BkRange room) {
    for (guint i = 0; i < node->children->len; i++) {
        const BkNode *part = bk_node_child(node, i);
        for (guint j = 0; j < part->extents->len; j++) {
            BkRange extent = bk_ranges_at(part->extents, j);
            draw(bar, part,
                 share_of(room, (uint64_t)extent.first, (uint64_t)bk_range_size(extent),
                          bk_data_size(node->data)));
        }
    }
}

static void draw(const Bar *bar, const BkNode *node, BkRange room) {
    if (node->taken_by || !node->children->len)
        draw_block(bar, node, owner_of(bar, node)->kind, bk_node_size(node), room);
    else if (bk_node_child(node, 0)->is_part)
        draw_parts(bar, node, room);
    else
        draw_members(bar, node, room);
}

void bk_report_map(const BkReport *report, const BkNode *node, const char *folder, GString *out) {
    g_string_append(out, "<div class=\"bar\" aria-hidden=\"true\">");
    draw(&(Bar){report, folder, out}, node, bk_range_sized(0, WHOLE));
    g_string_append(out, "</div>\n");
}
