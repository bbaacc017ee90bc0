/* Judging what nothing reaches: the most likely way to cut each gap into data and runs of code,
 * each of which ends at a jump or return, or flows into known code. */
#include "analysis/explorer.h"

#include <math.h>

constexpr float CONFIDENT = 14;
enum { COST_AFTER_CODE = 1, COST_AFTER_FILLER = 3, COST_IN_DATA = 9, FILLER = 4 };

typedef struct Cell {
    float code; /* the best total from here to the gap's end, if an instruction starts here */
    float data; /* the same, if this byte is data */
    uint16_t opcode;
    uint8_t length; /* 0 if no instruction starts here */
    bool ends;
} Cell;

typedef struct Gap {
    BkExplorer *explorer;
    uint32_t first, end;
    Cell *cells; /* from `first` on */
} Gap;

static Cell *cell_at(const Gap *gap, uint32_t address) {
    return &gap->cells[address - gap->first];
}

static float start_cost(const Gap *gap, uint32_t address, bool after_code) {
    const BkAnalysis *analysis = gap->explorer->analysis;
    if ((after_code && !bk_marked(analysis, address, BK_MARK_READ)) ||
        bk_marked(analysis, address, BK_MARK_CALLED | BK_MARK_JUMPED) ||
        (gap->explorer->notes[address] & BK_SEEN_LOADED))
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
    return cell_at(gap, address)->code - start_cost(gap, address, after_code);
}

static float best_from(const Gap *gap, uint32_t address, bool after_code) {
    return address >= gap->end
               ? 0
               : MAX(cell_at(gap, address)->data, as_code(gap, address, after_code));
}

/* Data may follow a call that is known to take its return address. */
static void score_cell(const Gap *gap, uint32_t address) {
    const BkAnalysis *analysis = gap->explorer->analysis;
    Cell *cell = cell_at(gap, address);
    *cell = (Cell){-INFINITY, best_from(gap, address + 1, false), 0, 0, true};
    BkInstruction instruction;
    if (!bk_analysis_decode(analysis, address, &instruction) ||
        address + instruction.length > gap->end)
        return;
    uint32_t next = address + instruction.length;
    float rest = best_from(gap, next, true);
    if (bk_falls_through(&instruction)) {
        float onward = next < gap->end                            ? cell_at(gap, next)->code
                       : bk_marked(analysis, next, BK_MARK_START) ? -1
                                                                  : -12;
        if (next < gap->end && cell_at(gap, next)->length)
            onward += bk_model_score_pair(gap->explorer->model, instruction.opcode,
                                          cell_at(gap, next)->opcode);
        float cut =
            instruction.flow == BK_FLOW_CALL && !instruction.conditional ? rest - 7 : -INFINITY;
        if (instruction.flow == BK_FLOW_CALL && bk_address_exists(analysis, instruction.operand) &&
            (gap->explorer->notes[instruction.operand] & BK_SEEN_READS_ON))
            cut = next < gap->end ? cell_at(gap, next)->data : 0;
        cell->ends = next == gap->end || cut > onward;
        rest = MAX(onward, cut);
    }
    cell->opcode = instruction.opcode;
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
        if (as_code(gap, address, after_code) <= cell_at(gap, address)->data) {
            address++;
            continue;
        }
        uint32_t start = address;
        float score = as_code(gap, address, after_code);
        for (bool ended = false;
             address < gap->end &&
             (!ended || as_code(gap, address, true) > cell_at(gap, address)->data);) {
            ended = cell_at(gap, address)->ends;
            address += cell_at(gap, address)->length;
        }
        score -= address < gap->end ? cell_at(gap, address)->data : 0;
        uint32_t reason = BK_MARK_GUESSED | (score < CONFIDENT ? BK_MARK_DOUBTFUL : 0);
        for (bool starts = true; score >= threshold && start < address;
             start += cell_at(gap, start)->length) {
            if (starts && !(gap->explorer->notes[start] & BK_SEEN_QUEUED)) {
                size_t queued = gap->explorer->queued;
                bk_explore_from(gap->explorer, start, reason);
                found |= gap->explorer->queued > queued;
                gap->explorer->tracker->explore(gap->explorer);
            }
            starts = cell_at(gap, start)->ends;
        }
        address++;
    }
    return found;
}

bool bk_guess_code(BkExplorer *explorer, float threshold) {
    const BkAnalysis *analysis = explorer->analysis;
    const BkRanges *areas = analysis->loading ? analysis->loading->code : analysis->own;
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    bool found = false;
    for (guint i = 0; i < areas->len; i++) {
        BkRange area = bk_ranges_at(areas, i);
        for (uint32_t address = (uint32_t)area.first; address <= area.last; address++) {
            uint32_t end = address;
            while (end <= area.last && bk_is_unexplained(analysis, end))
                end++;
            if (end == address)
                continue;
            g_array_set_size(cells, end - address);
            found |= guess_in_gap(&(Gap){explorer, address, end, (void *)cells->data}, threshold);
            address = end;
        }
    }
    return found;
}
