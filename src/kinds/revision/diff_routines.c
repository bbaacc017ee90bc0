/* `diff` inside a program: routine by routine. */
#include "base/number.h"
#include "kinds/revision/differ.h"

enum { CONTEXT = 2, BYTES_PER_LINE = 8, SHORTEST_SHARED = 8 };

typedef struct Row {
    char sign;
    uint32_t line; /* of the new side for '+', else of the old */
} Row;

static void add_rows(GArray *rows, char sign, BkStretch lines) {
    for (uint32_t line = lines.first; line < lines.end; line++)
        g_array_append_val(rows, ((Row){sign, line}));
}

/* Returns whether anything differs. */
static bool list_rows(const BkPairing *pairing, BkStretch old, BkStretch now, GArray *rows) {
    uint32_t same = 0, from = old.first, to = now.first;
    for (uint32_t line = old.first; line < old.end; line++) {
        if (!bk_pairing_unchanged(pairing, line))
            continue;
        add_rows(rows, '-', (BkStretch){from, line});
        add_rows(rows, '+', (BkStretch){to, pairing->old.partners[line]});
        add_rows(rows, ' ', (BkStretch){line, from = line + 1});
        to = pairing->old.partners[line] + 1;
        same++;
    }
    add_rows(rows, '-', (BkStretch){from, old.end});
    add_rows(rows, '+', (BkStretch){to, now.end});
    return rows->len > same;
}

static bool is_near_change(const GArray *rows, guint index) {
    for (guint i = index > CONTEXT ? index - CONTEXT : 0; i <= index + CONTEXT && i < rows->len;
         i++)
        if (g_array_index(rows, Row, i).sign != ' ')
            return true;
    return false;
}

/* Prints the row at `index`, with the bytes that follow it, and returns the next index. */
static guint print_row(const BkPairingSide *side, const GArray *rows, guint index, GString *out) {
    Row row = g_array_index(rows, Row, index);
    if (side->lines[row.line].type != BK_SKETCH_BYTE) {
        side->sketch->print(side->sketch->user, side->lines[row.line].address, out);
        return index + 1;
    }
    guint count = 0;
    do
        bk_append_hex(g_string_append(out, count ? ",0x" : "defb 0x"),
                      side->lines[row.line + count].exact, 2);
    while (++count < BYTES_PER_LINE && index + count < rows->len &&
           g_array_index(rows, Row, index + count).sign == row.sign &&
           side->lines[row.line + count].type == BK_SKETCH_BYTE &&
           is_near_change(rows, index + count));
    return index + count;
}

static void add_lines(BkDiffer *differ, const BkPairing *pairing, const GArray *rows) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0, shown = 0; i < rows->len;) {
        Row row = g_array_index(rows, Row, i);
        const BkPairingSide *side = row.sign == '+' ? &pairing->now : &pairing->old;
        if (!is_near_change(rows, i)) {
            i++;
            continue;
        }
        if (shown && shown < i)
            bk_differ_add_line(differ, '.', -1, "");
        shown = i = print_row(side, rows, i, g_string_truncate(text, 0));
        bk_differ_add_line(differ, row.sign, side->lines[row.line].address, text->str);
    }
}

static BkDiffPlace place_of(const BkNode *node, const BkPairingSide *side, BkStretch lines) {
    if (lines.first == lines.end)
        return (BkDiffPlace){};
    uint32_t address = side->lines[lines.first].address;
    const BkSketchLine *last = &side->lines[lines.end - 1];
    return (BkDiffPlace){node->path, side->sketch->name(side->sketch->user, address), address,
                         last->address + last->size - address};
}

/* One of the stretches may be empty. */
static void compare(BkDiffer *differ, const BkCounterparts *pair, BkStretch old, BkStretch now,
                    GArray *rows) {
    const BkPairing *pairing = pair->pairing;
    BkDiffPlace before = place_of(pair->old, &pairing->old, old);
    BkDiffPlace after = place_of(pair->now, &pairing->now, now);
    bool differs = list_rows(pairing, old, now, g_array_set_size(rows, 0));
    BkChange change = !before.node  ? BK_ADDED
                      : !after.node ? BK_REMOVED
                      : differs     ? BK_CHANGED
                                    : BK_SAME;
    bool is_code =
        (before.node ? pairing->old.lines[old.first] : pairing->now.lines[now.first]).type ==
        BK_SKETCH_CODE;
    differ->result.differs |= differs;
    differ->result.routines[change] += is_code;
    differ->result.moved += is_code && change == BK_SAME && before.address != after.address;
    if (differ->options->shared
            ? !is_code || change > BK_CHANGED || old.end - old.first < SHORTEST_SHARED
            : !differs)
        return;
    if (differ->options->full || (change == BK_CHANGED && !differ->options->shared))
        add_lines(differ, pairing, rows);
    bk_differ_add(differ, is_code ? "routine" : "data", change, before, after);
}

void bk_differ_compare_routines(BkDiffer *differ, const BkCounterparts *pair) {
    const BkPairingSide *old = &pair->pairing->old, *now = &pair->pairing->now;
    bk_differ_compare_headers(differ, pair);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Row));
    for (guint i = 0; i < old->routines->len; i++) {
        const BkPairedRoutine *routine = bk_pairing_routine(old, i);
        compare(differ, pair, routine->lines,
                routine->partner == BK_UNMATCHED ? (BkStretch){}
                                                 : bk_pairing_routine(now, routine->partner)->lines,
                rows);
    }
    for (guint i = 0; i < now->routines->len; i++)
        if (bk_pairing_routine(now, i)->partner == BK_UNMATCHED)
            compare(differ, pair, (BkStretch){}, bk_pairing_routine(now, i)->lines, rows);
}
