/* Setting labels in the cells that they have. The game draws those at a fixed place, so a label is
 * centred by shifting its ink within them. */
#include "kinds/gaiji/gaiji.h"

/* Keeps a label apart from the one that it is aligned towards. */
enum { EDGE_GAP = 3 };

static int32_t window_of(const BkMenuLabel *label) {
    return (int32_t)label->cells * BK_GAIJI_SIDE;
}

/* The first line that centres the label alone decides. NULL if there is none. */
static const BkMenuLine *centring_line(const BkMenus *menus, const BkMenuLabel *label) {
    for (const BkMenuLine *line = menus->lines; line < menus->lines + menus->line_count; line++)
        if (line->cells && line->label_count == 1 && line->labels[0] == label &&
            line->centre != BK_MENU_UNSET)
            return line;
    return NULL;
}

static int32_t centre_in_window(const BkMenus *menus, const BkMenuLabel *label) {
    const BkMenuLine *line = centring_line(menus, label);
    return line ? line->centre - line->column * BK_TEXT_CELL_WIDTH : window_of(label) / 2;
}

uint32_t bk_menus_centred_room(const BkMenus *menus, const BkMenuLabel *label) {
    int32_t centre = centre_in_window(menus, label);
    return (uint32_t)MAX(2 * MIN(centre, window_of(label) - centre), 0);
}

/* Cells that lie far off their centre must not shrink the whole menu. */
static uint32_t wanted_room(const BkMenus *menus, const BkMenuLabel *label) {
    uint32_t centred = bk_menus_centred_room(menus, label), window = (uint32_t)window_of(label);
    return 4 * centred >= 3 * window ? centred : window;
}

static int32_t wanted_start(const BkMenus *menus, const BkMenuLabel *label) {
    if (centring_line(menus, label) || label->alignment == BK_ALIGN_CENTRE)
        return bk_centred_start(centre_in_window(menus, label), label->width);
    return label->alignment == BK_ALIGN_LEFT ? EDGE_GAP
                                             : window_of(label) - EDGE_GAP - (int32_t)label->width;
}

static bool owns_cells(const BkMenus *menus, const BkMenuLabel *label, BkDiag *diag) {
    if (!label->cells)
        return bk_error(diag, label->place,
                        "'%s' has no cells yet; give it an 'id', or allocate with --free",
                        label->name);
    for (uint32_t id = label->id; id < label->id + label->cells; id++)
        if (menus->reserved[id])
            return bk_error(diag, label->place, "'%s' lies in gaiji 0x%02X, which is reserved",
                            label->name, id);
    for (size_t i = 0; i < menus->label_count; i++) {
        const BkMenuLabel *other = &menus->labels[i];
        if (other != label && other->is_drawn && other->id < label->id + label->cells &&
            label->id < other->id + other->cells)
            return bk_error(diag, label->place,
                            "'%s' shares gaiji with '%s', so it cannot be set alone; allocate with "
                            "--free",
                            label->name, other->name);
    }
    return true;
}

static bool fit_label(BkMenus *menus, const BkMenuLabel *label, BkDiag *diag) {
    int32_t window = window_of(label), spare = window - (int32_t)label->width;
    if (spare < 0)
        return bk_error(diag, label->place,
                        "\"%s\" is %" PRId32 " pixels too wide: at size %" PRIu32 " it has %" PRIu32
                        ", and its cells %" PRId32 "; shorten it, or take a narrower font",
                        label->text, -spare, menus->font_size, label->width, window);
    int32_t wanted = wanted_start(menus, label), start = CLAMP(wanted, 0, spare);
    uint16_t *columns = menus->glyphs + label->id * BK_GAIJI_SIDE;
    memset(columns, 0, (size_t)window * sizeof *columns);
    memcpy(columns + start, label->ink, label->width * sizeof *columns);
    return true;
}

static void note_off_centre(const BkMenus *menus, BkDiag *diag) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (const BkMenuLine *line = menus->lines; line < menus->lines + menus->line_count; line++) {
        bool is_new = false;
        for (size_t i = 0; i < line->label_count; i++)
            is_new |= line->labels[i]->is_new;
        double error;
        if (is_new && bk_menus_measure(menus, line, &error) && ABS(error) > 0.5)
            g_string_append_printf(list, "%s%s (%+.1f)", list->len ? ", " : "", line->name, error);
    }
    if (list->len)
        bk_note(diag, bk_at(NULL), "the game's own cells and columns leave these off centre: %s",
                list->str);
}

bool bk_menus_fit(BkMenus *menus, const BkTypeface *face, BkDiag *diag) {
    bool ok = true;
    for (size_t i = 0; i < menus->label_count; i++)
        ok &= !menus->labels[i].is_new || owns_cells(menus, &menus->labels[i], diag);
    if (!ok || !bk_menus_typeset(menus, face, wanted_room, diag))
        return false;
    for (size_t i = 0; i < menus->label_count; i++)
        ok &= !menus->labels[i].is_new || fit_label(menus, &menus->labels[i], diag);
    if (ok)
        note_off_centre(menus, diag);
    return ok;
}
