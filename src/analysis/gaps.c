/* Judging what nothing reaches: the most likely way to cut each gap into data and runs of code,
 * each of which ends at a jump or return, or flows into known code. */
#include "analysis/explorer.h"

#include <math.h>

enum { CONFIDENT = 14, COST_AFTER_CODE = 1, COST_AFTER_FILLER = 3, COST_IN_DATA = 9, FILLER = 4 };

typedef struct Cell {
    float code; /* the best total from here to the gap's end, if an instruction starts here */
    float data; /* the same, if this byte is data */
    const void *form;
    uint8_t length;
    bool ends;
} Cell;

typedef struct Gap {
    BkExplorer *explorer;
    uint32_t first, end;
    Cell *cells; /* by address */
} Gap;

static float start_cost(const Gap *gap, uint32_t address, bool after_code) {
    const BkAnalysis *analysis = gap->explorer->analysis;
    if ((after_code && !bk_marked(analysis, address, BK_MARK_READ)) ||
        bk_marked(analysis, address, BK_MARK_CALLED | BK_MARK_JUMPED))
        return COST_AFTER_CODE;
    if (address == gap->first)
        return COST_IN_DATA;
    uint32_t same = 0;
    const uint8_t *before = analysis->memory + address - 1;
    while (same < FILLER && address - same > gap->first && *(before - same) == *before &&
           (*before == 0 || *before == 0xFF))
        same++;
    bool after_text = *before == 0 && address >= gap->first + 4 && g_ascii_isprint(before[-1]) &&
                      g_ascii_isprint(before[-2]) && g_ascii_isprint(before[-3]);
    return same == FILLER || after_text || (same && address - same == gap->first)
               ? COST_AFTER_FILLER
               : COST_IN_DATA;
}

static float as_code(const Gap *gap, uint32_t address, bool after_code) {
    return gap->cells[address].code - start_cost(gap, address, after_code);
}

static float best_from(const Gap *gap, uint32_t address, bool after_code) {
    return address >= gap->end ? 0
                               : MAX(gap->cells[address].data, as_code(gap, address, after_code));
}

/* Data may follow a call that is known to take its return address. */
static void score_cell(const Gap *gap, uint32_t address) {
    const BkAnalysis *analysis = gap->explorer->analysis;
    Cell *cell = &gap->cells[address];
    *cell = (Cell){-INFINITY, best_from(gap, address + 1, false), NULL, 1, true};
    BkInstruction instruction;
    if (!bk_analysis_decode(analysis, address, &instruction) ||
        address + instruction.length > gap->end)
        return;
    uint32_t next = address + instruction.length;
    float rest = best_from(gap, next, true);
    if (bk_falls_through(&instruction)) {
        float onward = next < gap->end                            ? gap->cells[next].code
                       : bk_marked(analysis, next, BK_MARK_START) ? -1
                                                                  : -12;
        if (next < gap->end && gap->cells[next].form)
            onward +=
                bk_model_score_pair(gap->explorer->model, instruction.form, gap->cells[next].form);
        float cut =
            instruction.flow == BK_FLOW_CALL && !instruction.conditional ? rest - 7 : -INFINITY;
        if (instruction.flow == BK_FLOW_CALL &&
            (gap->explorer->notes[instruction.operand] & BK_SEEN_READS_ON))
            cut = next < gap->end ? gap->cells[next].data : 0;
        cell->ends = next == gap->end || cut > onward;
        rest = MAX(onward, cut);
    }
    cell->form = instruction.form;
    cell->length = (uint8_t)instruction.length;
    cell->code = bk_model_score(gap->explorer->model, &instruction) + rest;
}

/* Runs that follow each other support each other, so a chain of them is judged as one. */
static bool guess_in_gap(const Gap *gap, float threshold) {
    for (uint32_t address = gap->end; address-- > gap->first;)
        score_cell(gap, address);
    bool found = false;
    for (uint32_t address = gap->first; address < gap->end;) {
        bool after_code = address == gap->first;
        if (as_code(gap, address, after_code) <= gap->cells[address].data) {
            address++;
            continue;
        }
        uint32_t start = address;
        float score = as_code(gap, address, after_code);
        for (bool ended = false; address < gap->end && (!ended || as_code(gap, address, true) >
                                                                      gap->cells[address].data);) {
            ended = gap->cells[address].ends;
            address += gap->cells[address].length;
        }
        score -= address < gap->end ? gap->cells[address].data : 0;
        uint32_t reason = BK_MARK_GUESSED | (score < CONFIDENT ? BK_MARK_DOUBTFUL : 0);
        for (bool starts = true; score >= threshold && start < address;
             start += gap->cells[start].length) {
            if (starts && !(gap->explorer->notes[start] & BK_SEEN_QUEUED)) {
                bk_explore_from(gap->explorer, start, reason);
                found |= gap->explorer->pending->len > 0;
                bk_explore_with_tables(gap->explorer);
            }
            starts = gap->cells[start].ends;
        }
        address++;
    }
    return found;
}

bool bk_guess_code(BkExplorer *explorer, float threshold) {
    const BkAnalysis *analysis = explorer->analysis;
    uint32_t count = analysis->cpu->address_count,
             taken = BK_MARK_CODE | BK_MARK_TABLE | BK_MARK_DATA | BK_MARK_ARGUMENT;
    g_autofree Cell *cells = g_new(Cell, count);
    bool found = false;
    for (uint32_t address = 0; address < count; address++) {
        Gap gap = {explorer, address, address, cells};
        while (gap.end < count && (analysis->marks[gap.end] & (BK_MARK_OWN | taken)) == BK_MARK_OWN)
            gap.end++;
        found |= gap.end > gap.first && guess_in_gap(&gap, threshold);
        address = gap.end;
    }
    return found;
}
