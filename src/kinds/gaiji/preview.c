/* The text layer as a picture: each line on its cells, with its centre and its error. */
#include "files/label.h"
#include "kinds/gaiji/gaiji.h"

enum { FIGURE_SCALE = 2, FIGURE_GAP = 8 };

typedef enum Pen { BACKGROUND, BOX, EVEN_CELL, ODD_CELL, CENTRE, INK, GOOD, BAD, PEN_COUNT } Pen;

static const uint32_t colours[PEN_COUNT] = {0x000000, 0x282850, 0x3C3C78, 0x48488C,
                                            0xE04080, 0xFFFFFF, 0x60E060, 0xFFA030};

static void plot(BkPicture *picture, int64_t x, int64_t y, Pen pen) {
    if (0 <= x && x < picture->width && y < picture->height)
        picture->indices[y * picture->width + x] = (uint8_t)pen;
}

static void fill(BkPicture *picture, BkRange columns, BkRange rows, Pen pen) {
    for (int64_t y = rows.first; y <= rows.last; y++)
        for (int64_t x = columns.first; x <= columns.last; x++)
            plot(picture, x, y, pen);
}

/* Beside the box, on the line's side of it; or without a box, after the line. */
static void draw_error(BkPicture *picture, const BkMenuLine *line, double error) {
    g_autofree char *text = g_strdup_printf("%+.1f", error);
    g_autoptr(BkPicture) small = bk_label_draw(g_strdelimit(text, ",", '.'));
    g_autoptr(BkPicture) figure = bk_picture_transform(small, (BkOrientation){}, FIGURE_SCALE);
    BkRange beside = bk_yaml_range(
        line->screen, "box_x",
        bk_range_sized(line->placed_column * BK_TEXT_CELL_WIDTH, line->cells * BK_GAIJI_SIDE));
    int64_t before = beside.first - FIGURE_GAP - figure->width, after = beside.last + FIGURE_GAP;
    bool on_left = before >= 0 && (2 * line->centre < beside.first + beside.last - BK_GAIJI_SIDE ||
                                   after + figure->width > picture->width);
    int64_t top = line->row * BK_GAIJI_SIDE + (BK_GAIJI_SIDE - figure->height) / 2;
    for (uint32_t y = 0; y < figure->height; y++)
        for (uint32_t x = 0; x < figure->width; x++)
            if (!bk_is_clear(bk_picture_at(figure, x, y)))
                plot(picture, (on_left ? before : after) + x, top + y,
                     ABS(error) <= 0.5 ? GOOD : BAD);
}

static void draw_line(BkPicture *picture, const BkMenus *menus, const BkMenuLine *line) {
    int64_t left = line->placed_column * BK_TEXT_CELL_WIDTH, top = line->row * BK_GAIJI_SIDE;
    for (uint32_t cell = 0; cell < line->cells; cell++)
        fill(picture, bk_range_sized(left + cell * BK_GAIJI_SIDE, BK_GAIJI_SIDE),
             bk_range_sized(top, BK_GAIJI_SIDE), (cell + line->row) % 2 ? ODD_CELL : EVEN_CELL);
    /* A centre lies between two pixels. */
    if (line->centre != BK_MENU_UNSET)
        fill(picture, bk_range_sized(line->centre - 1, 2), bk_range_sized(top, 2), CENTRE);
    for (uint32_t x = 0; x < line->cells * BK_GAIJI_SIDE; x++)
        for (uint32_t y = 0; y < BK_GAIJI_SIDE; y++)
            if (bk_gaiji_glyph(menus, line->ids[x / BK_GAIJI_SIDE])[x % BK_GAIJI_SIDE] >> y & 1)
                plot(picture, left + x, top + y, INK);
    double error;
    if (bk_menus_measure(menus, line, &error))
        draw_error(picture, line, error);
}

static BkPicture *draw_backdrop(const BkYaml *screen) {
    BkPicture *picture = bk_picture_new_indexed(BK_LINE_WIDTH, BK_SCREEN_HEIGHT);
    for (; picture->palette_size < PEN_COUNT; picture->palette_size++)
        picture->palette[picture->palette_size] = BK_OPAQUE | colours[picture->palette_size];
    if (bk_yaml_get(screen, "box_x"))
        fill(picture, bk_menu_box(screen),
             bk_yaml_range(screen, "box_y", bk_range_sized(0, BK_SCREEN_HEIGHT)), BOX);
    return picture;
}

/* Which of the values of its place a line is, and how many there are. */
typedef struct Turn {
    uint32_t index, count;
} Turn;

static Turn turn_of(const BkMenuLine *line, const BkMenuLine *first, const BkMenuLine *end) {
    Turn turn = {};
    for (const BkMenuLine *other = first; other < end; other++) {
        bool alternates = bk_menu_lines_alternate(line, other);
        turn.index += alternates && other < line;
        turn.count += alternates;
    }
    return turn;
}

static void preview_screen(const BkMenus *menus, const BkMenuLine *first, const BkMenuLine *end,
                           BkPreviewSink show, void *user) {
    g_autofree Turn *turns = g_new(Turn, (size_t)(end - first));
    uint32_t pages = 0;
    for (const BkMenuLine *line = first; line < end; line++) {
        turns[line - first] = turn_of(line, first, end);
        pages = MAX(pages, turns[line - first].count);
    }
    for (uint32_t page = 0; page < pages; page++) {
        g_autoptr(BkPicture) picture = draw_backdrop(first->screen);
        for (const BkMenuLine *line = first; line < end; line++)
            if (line->cells && turns[line - first].index == page % turns[line - first].count)
                draw_line(picture, menus, line);
        g_autofree char *title =
            page ? g_strdup_printf("%s-%" PRIu32, first->screen->key, page + 1) : NULL;
        show(user, title ? title : first->screen->key, picture);
    }
}

void bk_menus_preview(const BkMenus *menus, BkPreviewSink show, void *user) {
    for (size_t first = 0, end = 0; first < menus->line_count; first = end) {
        while (end < menus->line_count && menus->lines[end].screen == menus->lines[first].screen)
            end++;
        preview_screen(menus, menus->lines + first, menus->lines + end, show, user);
    }
}
