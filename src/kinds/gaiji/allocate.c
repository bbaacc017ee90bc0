/* Centring every line to the pixel, cutting it into cells, and finding gaiji for those. */
#include "base/number.h"
#include "kinds/gaiji/gaiji.h"

enum { WORD_GAP = 6, BOX_MARGIN = 4, GLYPH_SIZE = BK_GAIJI_SIDE * sizeof(uint16_t) };

/* In the order in which they are given away. */
typedef enum Slot { SLOT_OF_LABEL, SLOT_BLANK, SLOT_INKED, SLOT_RESERVED } Slot;

typedef struct Allocator {
    BkMenus *menus;
    GHashTable *ids;               /* GBytes of a glyph -> its ID, or 0 if none was left */
    uint8_t queue[BK_GAIJI_COUNT]; /* the IDs that may be given away */
    uint32_t available, harmless;  /* in the queue; and of those, the ones that lose nothing */
    uint32_t needed;
} Allocator;

/* Values are centred in the box, or up to its nearer edge. */
static uint32_t wanted_room(const BkMenus *menus, const BkMenuLabel *label) {
    int64_t room = BK_LINE_WIDTH;
    for (const BkMenuLine *line = menus->lines; line < menus->lines + menus->line_count; line++) {
        BkRange box = bk_menu_box(line->screen);
        int64_t own = line->centre == BK_MENU_UNSET
                          ? box.last + 1 - line->column * BK_TEXT_CELL_WIDTH
                          : 2 * MIN(line->centre - box.first, box.last + 1 - line->centre);
        if (line->label_count == 1 && line->labels[0] == label)
            room = MIN(room, own - 2 * BOX_MARGIN);
    }
    return (uint32_t)MAX(room, 0);
}

/* The pixels of the screen that its ink takes. */
static BkRange extent_of(const BkMenuLine *line) {
    uint32_t width = (line->label_count - 1) * WORD_GAP;
    for (size_t i = 0; i < line->label_count; i++)
        width += line->labels[i]->width;
    return bk_range_sized(line->centre == BK_MENU_UNSET ? line->column * BK_TEXT_CELL_WIDTH
                                                        : bk_centred_start(line->centre, width),
                          MAX(width, 1));
}

static Slot sort_of(const BkMenus *menus, uint32_t id) {
    if (menus->reserved[id])
        return SLOT_RESERVED;
    for (size_t i = 0; i < menus->label_count; i++)
        if (menus->labels[i].is_drawn && id - menus->labels[i].id < menus->labels[i].cells)
            return SLOT_OF_LABEL;
    return bk_gaiji_is_blank(menus, id) ? SLOT_BLANK : SLOT_INKED;
}

static void take_stock(Allocator *allocator) {
    BkMenus *menus = allocator->menus;
    for (Slot sort = SLOT_OF_LABEL; sort <= SLOT_RESERVED; sort++) {
        for (uint32_t id = 1; id < BK_GAIJI_COUNT; id++) {
            uint16_t *glyph = menus->glyphs + id * BK_GAIJI_SIDE;
            if (sort_of(menus, id) != sort)
                continue;
            if (sort == SLOT_OF_LABEL)
                memset(glyph, 0, GLYPH_SIZE);
            if (sort == SLOT_RESERVED)
                g_hash_table_insert(allocator->ids, g_bytes_new(glyph, GLYPH_SIZE),
                                    GUINT_TO_POINTER(id));
            else
                allocator->queue[allocator->available++] = (uint8_t)id;
            allocator->harmless += sort < SLOT_INKED;
        }
    }
}

static uint8_t id_for(Allocator *allocator, const uint16_t *glyph) {
    g_autoptr(GBytes) key = g_bytes_new(glyph, GLYPH_SIZE);
    void *known;
    if (g_hash_table_lookup_extended(allocator->ids, key, NULL, &known))
        return (uint8_t)GPOINTER_TO_UINT(known);
    uint8_t id = allocator->needed < allocator->available ? allocator->queue[allocator->needed] : 0;
    allocator->needed++;
    if (id)
        memcpy(allocator->menus->glyphs + id * BK_GAIJI_SIDE, glyph, GLYPH_SIZE);
    g_hash_table_insert(allocator->ids, g_steal_pointer(&key), GUINT_TO_POINTER(id));
    return id;
}

/* Lines that alternate get the same cells, so that drawing one wipes out the last. */
static void cut_line(Allocator *allocator, BkMenuLine *line) {
    const BkMenus *menus = allocator->menus;
    BkRange own = extent_of(line), all = own;
    for (size_t i = 0; i < menus->line_count; i++) {
        BkRange other = extent_of(&menus->lines[i]);
        if (bk_menu_lines_alternate(line, &menus->lines[i]))
            all = (BkRange){MIN(all.first, other.first), MAX(all.last, other.last)};
    }
    uint16_t row[BK_LINE_WIDTH] = {}, *to = row + own.first;
    for (size_t i = 0; i < line->label_count; i++) {
        to += i ? line->labels[i - 1]->width + WORD_GAP : 0;
        memcpy(to, line->labels[i]->ink, line->labels[i]->width * sizeof *row);
    }
    int64_t left = all.first / BK_TEXT_CELL_WIDTH * BK_TEXT_CELL_WIDTH;
    line->cells = (uint32_t)((all.last - left) / BK_GAIJI_SIDE + 1);
    /* At the screen's right edge, the spare half cell goes to the left. */
    left = MIN(left, BK_LINE_WIDTH - (int64_t)line->cells * BK_GAIJI_SIDE);
    line->placed_column = (uint32_t)(left / BK_TEXT_CELL_WIDTH);
    for (uint32_t cell = 0; cell < line->cells; cell++)
        line->ids[cell] = id_for(allocator, row + left + cell * BK_GAIJI_SIDE);
}

static bool check_line(const BkMenuLine *line, BkDiag *diag) {
    for (size_t i = 0; i < line->label_count; i++)
        if (!line->labels[i]->cells && !line->labels[i]->is_new)
            return bk_error(diag, line->labels[i]->place,
                            "'%s' has no gaiji yet; set it with --font", line->labels[i]->name);
    BkRange extent = extent_of(line);
    int64_t over = MAX(-extent.first, 0) + MAX(extent.last + 1 - BK_LINE_WIDTH, 0);
    return !over ||
           bk_error(diag, line->place, "%s runs %" PRId64 " pixels off the screen; shorten it",
                    line->name, over);
}

/* A gaiji takes its two text cells whole, so it would wipe out part of a neighbour. */
static bool check_apart(const BkMenus *menus, const BkMenuLine *line, BkDiag *diag) {
    for (const BkMenuLine *other = menus->lines; other < line; other++)
        if (other->screen == line->screen && other->row == line->row &&
            !bk_menu_lines_alternate(line, other) &&
            other->placed_column < line->placed_column + 2 * line->cells &&
            line->placed_column < other->placed_column + 2 * other->cells)
            return bk_error(diag, line->place,
                            "the cells of %s overlap those of %s; shorten one, or choose a smaller "
                            "size",
                            line->name, other->name);
    return true;
}

bool bk_menus_allocate(BkMenus *menus, const BkTypeface *face, BkDiag *diag) {
    if (!bk_menus_typeset(menus, face, wanted_room, diag))
        return false;
    bool ok = true;
    for (size_t i = 0; i < menus->line_count; i++)
        ok &= check_line(&menus->lines[i], diag);
    if (!ok)
        return false;
    g_autoptr(GHashTable) ids =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    Allocator allocator = {menus, ids};
    take_stock(&allocator);
    for (size_t i = 0; i < menus->line_count; i++) {
        cut_line(&allocator, &menus->lines[i]);
        ok &= check_apart(menus, &menus->lines[i], diag);
    }
    if (allocator.needed > allocator.available)
        return bk_error(diag, bk_at(NULL),
                        "the labels need %" PRIu32 " gaiji, and %" PRIu32 " of the 256 are not "
                        "reserved; shorten some, or choose a smaller size",
                        allocator.needed, allocator.available);
    uint32_t lost = allocator.needed - MIN(allocator.needed, allocator.harmless);
    if (lost)
        bk_warn(diag, bk_at(NULL),
                "this replaces %" PRIu32 " glyph%s that no label uses, from 0x%02X to 0x%02X; "
                "reserve any that the game needs",
                lost, bk_plural(lost), allocator.queue[allocator.harmless],
                allocator.queue[allocator.needed - 1]);
    return ok;
}
