/* Histograms, for the terminal and as CSV and SVG. */
#include "files/csv.h"
#include "rng/sweep/scope.h"

enum { TEXT_ROWS = 24, TEXT_BAR = 40 };
enum {
    SVG_BARS = 160,
    SVG_LEFT = 130,
    SVG_PLOT_WIDTH = 640,
    SVG_PLOT_HEIGHT = 180,
    SVG_PANEL = 260
};

typedef struct Bar {
    BkRange values;
    uint64_t count;
} Bar;

/* Joins neighbouring bins so that there are at most `most`. */
static GArray *make_bars(const RngTally *tally, int64_t most, uint64_t *tallest) {
    GArray *bars = g_array_new(FALSE, TRUE, sizeof(Bar));
    int64_t first = tally->min >> tally->shift, bins = (tally->max >> tally->shift) - first + 1;
    int64_t joined = (bins + most - 1) / most;
    g_array_set_size(bars, (guint)((bins + joined - 1) / joined));
    *tallest = 1;
    for (int64_t i = 0; i < bins; i++) {
        Bar *bar = &g_array_index(bars, Bar, i / joined);
        int64_t start = bk_rng_apply(RNG_SHL, first + i, tally->shift);
        if (i % joined == 0)
            bar->values.first = MAX(start, tally->min);
        bar->values.last = MIN(start + (int64_t)bk_rng_low_bits(tally->shift), tally->max);
        bar->count += *bk_rng_bin(tally, first + i);
        *tallest = MAX(*tallest, bar->count);
    }
    return bars;
}

static char *label_of(const Bar *bar) {
    if (bar->values.first == bar->values.last)
        return g_strdup_printf("%" PRId64, bar->values.first);
    return g_strdup_printf("%" PRId64 "..%" PRId64, bar->values.first, bar->values.last);
}

/* A bar that holds anything stays visible. */
static int length_of(const Bar *bar, uint64_t tallest, int full) {
    return MAX((int)((double)bar->count / (double)tallest * full + 0.5), bar->count != 0);
}

void bk_rng_draw_text(const RngTally *tally, GString *out) {
    uint64_t tallest;
    g_autoptr(GArray) bars = make_bars(tally, TEXT_ROWS, &tallest);
    int width = 0;
    for (guint i = 0; i < bars->len; i++) {
        g_autofree char *label = label_of(&g_array_index(bars, Bar, i));
        width = MAX(width, (int)strlen(label));
    }
    for (guint i = 0; i < bars->len; i++) {
        const Bar *bar = &g_array_index(bars, Bar, i);
        g_autofree char *label = label_of(bar);
        g_autofree char *marks = g_strnfill((gsize)length_of(bar, tallest, TEXT_BAR), '#');
        g_string_append_printf(out, "  %*s  %-*s %" PRIu64 "\n", width, label, TEXT_BAR, marks,
                               bar->count);
    }
}

static bool has_histogram(const RngTally *tally) {
    return tally->count && tally->bins;
}

void bk_rng_draw_csv(const BkSweep *sweep, GString *out) {
    g_string_append(out, "record,from,to,count\n");
    for (uint32_t name = 0; name < sweep->totals.name_count; name++) {
        if (!has_histogram(&sweep->totals.tallies[name]))
            continue;
        uint64_t tallest;
        g_autoptr(GArray) bars = make_bars(&sweep->totals.tallies[name], RNG_BINS, &tallest);
        for (guint i = 0; i < bars->len; i++) {
            const Bar *bar = &g_array_index(bars, Bar, i);
            bk_csv_put_text(out, sweep->record_names[name]);
            bk_csv_put_integer(out, bar->values.first);
            bk_csv_put_integer(out, bar->values.last);
            g_string_append_printf(out, "%" PRIu64 "\n", bar->count);
        }
    }
}

static void draw_label(GString *out, int x, int y, const char *anchor, const char *text) {
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    g_string_append_printf(out, "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\">%s</text>\n", x, y,
                           anchor, escaped);
}

static void draw_panel(const RngTally *tally, const char *name, int top, GString *out) {
    uint64_t tallest;
    g_autoptr(GArray) bars = make_bars(tally, SVG_BARS, &tallest);
    int count = (int)bars->len, width = SVG_PLOT_WIDTH / count, floor = top + 45 + SVG_PLOT_HEIGHT;
    char text[32];
    g_autofree char *title = g_strdup_printf("%s: %" PRIu64 " values from %" PRId64 " to %" PRId64,
                                             name, tally->count, tally->min, tally->max);
    draw_label(out, SVG_LEFT, top + 28, "start", title);
    g_snprintf(text, sizeof text, "%" PRIu64, tallest);
    draw_label(out, SVG_LEFT - 8, floor - SVG_PLOT_HEIGHT + 5, "end", text);
    draw_label(out, SVG_LEFT - 8, floor + 4, "end", "0");
    g_string_append_printf(out, "<path d=\"M%d %dV%dh%d\" fill=\"none\" stroke=\"#777\"/>\n",
                           SVG_LEFT - 2, floor - SVG_PLOT_HEIGHT, floor + 1, width * count + 2);
    int label_width = 9 * g_snprintf(text, sizeof text, " %" PRId64 " ", tally->max);
    label_width = MAX(label_width, 9 * g_snprintf(text, sizeof text, " %" PRId64 " ", tally->min));
    for (int i = 0; i < count; i++) {
        const Bar *bar = &g_array_index(bars, Bar, i);
        g_autofree char *label = label_of(bar);
        int height = length_of(bar, tallest, SVG_PLOT_HEIGHT), x = SVG_LEFT + i * width;
        g_string_append_printf(out,
                               "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"#36a\">"
                               "<title>%s: %" PRIu64 "</title></rect>\n",
                               x, floor - height, width - 1, height, label, bar->count);
        g_snprintf(text, sizeof text, "%" PRId64, bar->values.first);
        if (i % (label_width / width + 1) == 0)
            draw_label(out, x + width / 2, floor + 18, "middle", text);
    }
}

void bk_rng_draw_svg(const BkSweep *sweep, GString *out) {
    g_autoptr(GString) panels = g_string_new(NULL);
    int height = 0;
    for (uint32_t name = 0; name < sweep->totals.name_count; name++) {
        if (has_histogram(&sweep->totals.tallies[name])) {
            draw_panel(&sweep->totals.tallies[name], sweep->record_names[name], height, panels);
            height += SVG_PANEL;
        }
    }
    g_string_append_printf(out,
                           "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                           "font-family=\"sans-serif\" font-size=\"13\">\n"
                           "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n%s</svg>\n",
                           SVG_LEFT + SVG_PLOT_WIDTH + 60, MAX(height, 1), panels->str);
}
