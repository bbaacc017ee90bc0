/* From a profile's labels and screens to BkMenus. */
#include "kinds/gaiji/gaiji.h"

enum { MAX_LABELS = 1000, MAX_LINES = 1000, LAST_ID = BK_GAIJI_COUNT - 1 };

static const char *const alignments[] = {"centre", "left", "right", NULL};

static const BkKey label_keys[] = {
    {"text", BK_KEY_TEXT, BK_REQUIRED, "what it says"},
    {"id", BK_KEY_NUMBER, 0, "its first gaiji", .limits = {1, LAST_ID}},
    {"cells", BK_KEY_NUMBER, 0, "how many it has; 1 by default", .limits = {1, BK_GAIJI_A_ROW}},
    {"align", BK_KEY_CHOICE, 0, "in those cells, if no line centres it alone",
     .choices = alignments},
    {},
};

static const BkKey line_keys[] = {
    {"labels", BK_KEY_TEXT, BK_REQUIRED | BK_MANY, "the labels that stand side by side"},
    {"row", BK_KEY_NUMBER, BK_REQUIRED, "of the text layer", .limits = {0, BK_TEXT_ROWS - 1}},
    {"column", BK_KEY_NUMBER, 0, "where the game draws it", .limits = {0, BK_TEXT_COLUMNS - 2}},
    {"centre", BK_KEY_NUMBER, 0, "the x to centre its ink on, if not the screen's",
     .limits = {0, BK_LINE_WIDTH}},
    {},
};

static const BkKey screen_keys[] = {
    {"lines", BK_KEY_MAP, BK_REQUIRED | BK_MANY, "what is drawn; lines in one place alternate",
     .keys = line_keys},
    {"centre", BK_KEY_NUMBER, 0, "the x to centre its lines on", .limits = {0, BK_LINE_WIDTH}},
    {"box_x", BK_KEY_RANGE, 0, "the pixels of the box behind them",
     .limits = {0, BK_LINE_WIDTH - 1}},
    {"box_y", BK_KEY_RANGE, 0, "likewise", .limits = {0, BK_SCREEN_HEIGHT - 1}},
    {},
};

const BkKey bk_gaiji_keys[] = {
    {"labels", BK_KEY_MAP, BK_NAMED, "text that is cut into consecutive gaiji", .keys = label_keys},
    {"screens", BK_KEY_MAP, BK_NAMED, "where the game draws them", .keys = screen_keys},
    {"reserved", BK_KEY_RANGE, BK_MANY, "gaiji that the game uses otherwise",
     .limits = {0, LAST_ID}},
    {"font", BK_KEY_FILE, 0, "a TrueType, OpenType, BDF or PCF font for translations"},
    {"font_size", BK_KEY_NUMBER, 0, "in pixels; by default the largest at which all labels fit",
     .limits = {4, 32}},
    {"bold", BK_KEY_FLAG, 0, "thicken its letters by a pixel"},
    {"baseline", BK_KEY_NUMBER, 0, "rows of a cell above it; by default the ink is centred",
     .limits = {1, BK_GAIJI_SIDE}},
    {},
};

bool bk_gaiji_check_font(const BkBitmap *bitmap, const char *name, BkDiag *diag) {
    return (bitmap->depth == 1 && bitmap->width == BK_GAIJI_SIDE &&
            bitmap->height == BK_GAIJI_SIDE && bitmap->count == BK_GAIJI_COUNT) ||
           bk_error(diag, bk_at(name),
                    "wanted 256 gaiji of 16x16 pixels in 2 colours, found %" PRIu32
                    " pictures of %" PRIu32 "x%" PRIu32 " in %" PRIu32,
                    bitmap->count, bitmap->width, bitmap->height, bitmap->pens);
}

/* The index, among a font's pens, of a pixel of one of its columns. */
static size_t pen_at(size_t column, size_t y) {
    return (column / BK_GAIJI_SIDE * BK_GAIJI_SIDE + y) * BK_GAIJI_SIDE + column % BK_GAIJI_SIDE;
}

void bk_menus_store(const BkMenus *menus, uint8_t *pens) {
    for (size_t column = 0; column < G_N_ELEMENTS(menus->glyphs); column++)
        for (size_t y = 0; y < BK_GAIJI_SIDE; y++)
            pens[pen_at(column, y)] = menus->glyphs[column] >> y & 1;
}

/* Names become file names and symbols. */
static bool check_name(const BkYaml *spec, BkDiag *diag) {
    return g_regex_match_simple("^[a-z][a-z0-9_]{0,39}\\z", spec->key, 0, 0) ||
           bk_error(diag, spec->place,
                    "a name has up to 40 small letters, digits and _, and starts with a letter; "
                    "rename '%s'",
                    spec->key);
}

static bool read_label(const BkMenus *menus, const BkYaml *spec, BkMenuLabel *label, BkDiag *diag) {
    *label = (BkMenuLabel){spec->key, bk_yaml_text(spec, "text", ""), spec->place,
                           (uint32_t)bk_yaml_int(spec, "id", 0)};
    label->alignment = (BkLabelAlignment)bk_yaml_choice(spec, "align", alignments, BK_ALIGN_CENTRE);
    label->cells = label->id ? (uint32_t)bk_yaml_int(spec, "cells", 1) : 0;
    if (label->id + label->cells > BK_GAIJI_COUNT)
        return bk_error(diag, spec->place, "'%s' runs past gaiji 0xFF; correct its 'cells'",
                        label->name);
    const uint16_t *first = bk_gaiji_glyph(menus, label->id);
    const uint16_t *end = first + label->cells * BK_GAIJI_SIDE;
    while (first < end && !*first)
        first++;
    while (first < end && !end[-1])
        end--;
    label->width = (uint32_t)(end - first);
    memcpy(label->ink, first, label->width * sizeof *first);
    return check_name(spec, diag);
}

BkMenuLabel *bk_menus_find_label(const BkMenus *menus, const char *name) {
    for (size_t i = 0; i < menus->label_count; i++)
        if (strcmp(menus->labels[i].name, name) == 0)
            return &menus->labels[i];
    return NULL;
}

static bool place_line(BkMenuLine *line, BkDiag *diag) {
    uint32_t cells = 0;
    for (size_t i = 0; i < line->label_count; i++) {
        if (!line->labels[i]->cells || line->column == BK_MENU_UNSET)
            return true;
        cells += line->labels[i]->cells;
    }
    if ((uint32_t)line->column + 2 * cells > BK_TEXT_COLUMNS)
        return bk_error(diag, line->place, "this line runs off the screen; correct its 'column'");
    line->placed_column = (uint32_t)line->column;
    for (size_t i = 0; i < line->label_count; i++)
        for (uint32_t cell = 0; cell < line->labels[i]->cells; cell++)
            line->ids[line->cells++] = (uint8_t)(line->labels[i]->id + cell);
    return true;
}

static const char *name_line(const BkMenus *menus, const BkMenuLine *line, GHashTable *names) {
    g_autoptr(GString) name = g_string_new(line->screen->key);
    for (size_t i = 0; i < line->label_count; i++)
        g_string_append_printf(name, "_%s", line->labels[i]->name);
    size_t length = name->len;
    for (uint32_t number = 2; g_hash_table_contains(names, name->str); number++)
        g_string_append_printf(g_string_truncate(name, length), "_%" PRIu32, number);
    char *kept = bk_arena_text(menus->arena, name->str, name->len);
    g_hash_table_add(names, kept);
    return kept;
}

static bool read_line(const BkMenus *menus, const BkYaml *spec, BkMenuLine *line, BkDiag *diag) {
    const BkYaml *names = bk_yaml_get(spec, "labels");
    line->place = spec->place;
    line->row = (uint32_t)bk_yaml_int(spec, "row", 0);
    line->column = (int32_t)bk_yaml_int(spec, "column", BK_MENU_UNSET);
    line->centre =
        (int32_t)bk_yaml_int(spec, "centre", bk_yaml_int(line->screen, "centre", BK_MENU_UNSET));
    if (line->column == BK_MENU_UNSET && line->centre == BK_MENU_UNSET)
        return bk_error(diag, spec->place, "a line wants a 'column' or a 'centre'");
    if (bk_yaml_length(names) == 0 || bk_yaml_length(names) > BK_MAX_JOINED)
        return bk_error(diag, spec->place, "a line has 1 to %d labels", BK_MAX_JOINED);
    for (size_t i = 0; i < bk_yaml_length(names); i++) {
        const char *name = bk_yaml_item(names, i)->text;
        BkMenuLabel *label = bk_menus_find_label(menus, name);
        if (!label)
            return bk_error(diag, spec->place, "there is no label '%s'; add it under 'labels'",
                            name);
        label->is_drawn = true;
        line->labels[line->label_count++] = label;
    }
    return place_line(line, diag);
}

static bool read_screens(BkMenus *menus, const BkYaml *screens, BkDiag *diag) {
    size_t total = 0;
    for (size_t i = 0; i < screens->count; i++)
        total += bk_yaml_length(bk_yaml_get(screens->items[i], "lines"));
    if (total > MAX_LINES)
        return bk_error(diag, screens->place, "the screens may have %d lines at most", MAX_LINES);
    menus->lines = g_new0(BkMenuLine, total);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    bool ok = true;
    for (size_t i = 0; i < screens->count; i++) {
        const BkYaml *lines = bk_yaml_get(screens->items[i], "lines");
        ok &= check_name(screens->items[i], diag);
        for (size_t j = 0; j < bk_yaml_length(lines); j++) {
            BkMenuLine *line = &menus->lines[menus->line_count++];
            line->screen = screens->items[i];
            ok &= read_line(menus, bk_yaml_item(lines, j), line, diag);
            line->name = name_line(menus, line, names);
        }
    }
    return ok;
}

static bool read_labels(BkMenus *menus, const BkYaml *labels, BkDiag *diag) {
    if (labels->count > MAX_LABELS)
        return bk_error(diag, labels->place, "there may be %d labels at most", MAX_LABELS);
    menus->labels = g_new0(BkMenuLabel, labels->count);
    bool ok = true;
    for (size_t i = 0; i < labels->count; i++)
        ok &= read_label(menus, labels->items[i], &menus->labels[menus->label_count++], diag);
    return ok;
}

BkMenus *bk_menus_new(const BkYaml *options, const uint8_t *pens, BkDiag *diag) {
    g_autoptr(BkMenus) menus = g_new0(BkMenus, 1);
    menus->arena = bk_arena_new();
    menus->options = options;
    for (size_t column = 0; column < G_N_ELEMENTS(menus->glyphs); column++)
        for (size_t y = 0; y < BK_GAIJI_SIDE; y++)
            menus->glyphs[column] |= (uint16_t)(pens[pen_at(column, y)] << y);
    const BkYaml *reserved = bk_yaml_get(options, "reserved");
    menus->reserved[0] = true;
    for (size_t i = 0; i < bk_yaml_length(reserved); i++) {
        BkRange ids = bk_yaml_range(bk_yaml_item(reserved, i), NULL, (BkRange){0, 0});
        for (int64_t id = ids.first; id <= ids.last; id++)
            menus->reserved[id] = true;
    }
    const BkYaml *labels = bk_yaml_get(options, "labels");
    const BkYaml *screens = bk_yaml_get(options, "screens");
    bool ok = (!labels || read_labels(menus, labels, diag)) &&
              (!screens || read_screens(menus, screens, diag));
    return ok ? g_steal_pointer(&menus) : NULL;
}

void bk_menus_free(BkMenus *menus) {
    if (!menus)
        return;
    bk_arena_free(menus->arena);
    g_free(menus->labels);
    g_free(menus->lines);
    g_free(menus);
}

BkRange bk_menu_box(const BkYaml *screen) {
    return bk_yaml_range(screen, "box_x", bk_range_sized(0, BK_LINE_WIDTH));
}
