/* Setting labels in a font, all at one size and on one baseline. */
#include "kinds/gaiji/gaiji.h"

enum { SMALLEST_AUTOMATIC_SIZE = 9 };

typedef struct Setter {
    BkMenus *menus;
    BkFont *font;
    bool bold;
    BkInk *inks;   /* by label */
    uint64_t rows; /* that any of them lights */
    int32_t top;   /* the row of the inks that becomes a cell's first */
} Setter;

BkTypeface bk_typeface_of(const BkYaml *options, const BkProfile *profile) {
    const char *name = bk_yaml_text(options, "font", NULL);
    return (BkTypeface){name ? g_hash_table_lookup(profile->files, name) : NULL, name,
                        (uint32_t)bk_yaml_int(options, "font_size", 0),
                        bk_yaml_flag(options, "bold", false)};
}

int32_t bk_centred_start(int32_t centre, uint32_t width) {
    return centre - (int32_t)(width + 1) / 2;
}

static int32_t first_row(uint64_t rows) {
    return rows ? __builtin_ctzll(rows) : BK_LINE_BASE;
}

static int32_t end_row(uint64_t rows) {
    return rows ? BK_LINE_HEIGHT - __builtin_clzll(rows) : BK_LINE_BASE;
}

static bool draw_labels(Setter *setter, uint32_t size, BkDiag *diag) {
    BkMenus *menus = setter->menus;
    menus->font_size = bk_font_set_size(setter->font, size);
    setter->rows = 0;
    bool ok = true;
    for (size_t i = 0; i < menus->label_count; i++) {
        const BkMenuLabel *label = &menus->labels[i];
        if (!label->is_new)
            continue;
        ok &= bk_font_draw(setter->font, label->text, setter->bold, &setter->inks[i], label->place,
                           diag);
        for (size_t x = 0; x < BK_LINE_WIDTH; x++)
            setter->rows |= setter->inks[i].columns[x];
    }
    int32_t spare = BK_GAIJI_SIDE - (end_row(setter->rows) - first_row(setter->rows));
    int32_t baseline = (int32_t)bk_yaml_int(menus->options, "baseline", 0);
    setter->top = baseline ? BK_LINE_BASE - baseline : first_row(setter->rows) - spare / 2;
    setter->top = CLAMP(setter->top, 0, BK_LINE_HEIGHT - BK_GAIJI_SIDE);
    return ok;
}

static int32_t rows_over(const Setter *setter) {
    return MAX(setter->top - first_row(setter->rows), 0) +
           MAX(end_row(setter->rows) - setter->top - BK_GAIJI_SIDE, 0);
}

static const BkMenuLabel *find_too_wide(const Setter *setter, BkLabelRoom room) {
    for (size_t i = 0; i < setter->menus->label_count; i++)
        if (setter->menus->labels[i].is_new &&
            setter->inks[i].width > room(setter->menus, &setter->menus->labels[i]))
            return &setter->menus->labels[i];
    return NULL;
}

static bool draw_largest(Setter *setter, BkLabelRoom room, BkDiag *diag) {
    const BkMenuLabel *widest = NULL;
    uint32_t first_size = 0;
    for (uint32_t size = BK_GAIJI_SIDE; size >= SMALLEST_AUTOMATIC_SIZE; size--) {
        if (!draw_labels(setter, size, diag))
            return false;
        first_size = MAX(first_size, setter->menus->font_size);
        const BkMenuLabel *too_wide = find_too_wide(setter, room);
        widest = too_wide ? too_wide : widest;
        if (!too_wide && !rows_over(setter))
            break;
    }
    if (widest && setter->menus->font_size < first_size)
        bk_note(diag, widest->place, "labels are set at %" PRIu32 " pixels, for the sake of \"%s\"",
                setter->menus->font_size, widest->text);
    return true;
}

static bool keep_inks(const Setter *setter, const char *font_name, BkDiag *diag) {
    BkMenus *menus = setter->menus;
    if (rows_over(setter))
        return bk_error(diag, bk_at(font_name),
                        "at %" PRIu32 " pixels the labels reach %" PRId32 " beyond the 16 rows of "
                        "a gaiji; choose a smaller size or font, or another baseline",
                        menus->font_size, rows_over(setter));
    for (size_t i = 0; i < menus->label_count; i++) {
        if (!menus->labels[i].is_new)
            continue;
        menus->labels[i].width = setter->inks[i].width;
        for (size_t x = 0; x < BK_LINE_WIDTH; x++)
            menus->labels[i].ink[x] = (uint16_t)(setter->inks[i].columns[x] >> setter->top);
    }
    return true;
}

bool bk_menus_typeset(BkMenus *menus, const BkTypeface *face, BkLabelRoom room, BkDiag *diag) {
    const BkMenuLabel *first = NULL;
    for (size_t i = 0; i < menus->label_count && !first; i++)
        first = menus->labels[i].is_new ? &menus->labels[i] : NULL;
    if (!first)
        return true;
    if (!face->file)
        return bk_error(diag, first->place,
                        "a new label needs a font; put one beside the profile, and name it there "
                        "with the gaiji node's key 'font'");
    g_autoptr(BkFont) font = bk_font_open(face->file, face->name, diag);
    g_autofree BkInk *inks = g_new0(BkInk, menus->label_count);
    Setter setter = {menus, font, face->bold, inks};
    return font &&
           (face->size ? draw_labels(&setter, face->size, diag)
                       : draw_largest(&setter, room, diag)) &&
           keep_inks(&setter, face->name, diag);
}
