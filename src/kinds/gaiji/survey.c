/* How well each line is centred, and what the 256 gaiji are spent on. */
#include "kinds/gaiji/gaiji.h"

bool bk_menus_measure(const BkMenus *menus, const BkMenuLine *line, double *error) {
    uint32_t first = UINT32_MAX, end = 0;
    for (uint32_t x = 0; x < line->cells * BK_GAIJI_SIDE; x++) {
        if (!bk_gaiji_glyph(menus, line->ids[x / BK_GAIJI_SIDE])[x % BK_GAIJI_SIDE])
            continue;
        first = MIN(first, x);
        end = x + 1;
    }
    if (!end || line->centre == BK_MENU_UNSET)
        return false;
    *error = line->placed_column * BK_TEXT_CELL_WIDTH + (first + end) / 2.0 - line->centre;
    return true;
}

static BkGaijiString survey_line(const BkMenus *menus, const BkMenuLine *line) {
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < line->label_count; i++)
        g_string_append_printf(text, "%s%s", i ? " " : "", line->labels[i]->text);
    BkGaijiString string = {g_strdup(line->name), g_string_free(text, FALSE), line->placed_column,
                            line->row, .cells = line->cells};
    memcpy(string.ids, line->ids, sizeof string.ids);
    string.has_error = bk_menus_measure(menus, line, &string.error);
    return string;
}

static const BkMenuLabel *undrawn_label_at(const BkMenus *menus, uint32_t id) {
    for (size_t i = 0; i < menus->label_count; i++)
        if (!menus->labels[i].is_drawn && id - menus->labels[i].id < menus->labels[i].cells)
            return &menus->labels[i];
    return NULL;
}

static void count_slots(const BkMenus *menus, const bool *drawn, BkGaijiReport *report) {
    report->unused = g_new(BkGaijiRun, BK_GAIJI_COUNT);
    BkGaijiRun *run = NULL;
    for (uint32_t id = 0; id < BK_GAIJI_COUNT; id++) {
        const BkMenuLabel *label = undrawn_label_at(menus, id);
        uint32_t *count = menus->reserved[id]            ? &report->reserved_slots
                          : drawn[id]                    ? &report->drawn_slots
                          : bk_gaiji_is_blank(menus, id) ? &report->blank_slots
                                                         : &report->unused_slots;
        ++*count;
        if (count != &report->unused_slots) {
            run = NULL;
        } else if (run && label == undrawn_label_at(menus, id - 1)) {
            run->ids.last = id;
        } else {
            run = &report->unused[report->unused_count++];
            *run = (BkGaijiRun){{id, id}, label ? g_strdup(label->text) : NULL};
        }
    }
}

BkGaijiReport *bk_menus_survey(const BkMenus *menus) {
    BkGaijiReport *report = g_new(BkGaijiReport, 1);
    *report =
        (BkGaijiReport){g_new(BkGaijiString, menus->line_count), .font_size = menus->font_size};
    bool drawn[BK_GAIJI_COUNT] = {};
    for (size_t i = 0; i < menus->line_count; i++) {
        const BkMenuLine *line = &menus->lines[i];
        for (uint32_t cell = 0; cell < line->cells; cell++)
            drawn[line->ids[cell]] = true;
        if (line->cells)
            report->strings[report->string_count++] = survey_line(menus, line);
    }
    count_slots(menus, drawn, report);
    return report;
}

void bk_gaiji_report_free(BkGaijiReport *report) {
    if (!report)
        return;
    for (size_t i = 0; i < report->string_count; i++) {
        g_free(report->strings[i].name);
        g_free(report->strings[i].text);
    }
    for (size_t i = 0; i < report->unused_count; i++)
        g_free(report->unused[i].text);
    g_free(report->strings);
    g_free(report->unused);
    g_free(report);
}
