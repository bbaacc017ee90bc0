/* The x86's part in the analysis, and the filler that compilers leave between routines. */
#include "analysis/x86_tracker.h"

enum { INT3 = 0xCC, SHORT_JUMP = 0xEB, ALIGNMENT = 16, LONGEST_FILLER = 4096 };
constexpr float CONVINCING = 14;

/* Bytes before a frame: a compiler's, such as `mov edi,edi`, and the most that are looked at. */
enum { LONGEST_PREAMBLE = 2, LONGEST_LEAD = 128 };

static void begin(BkExplorer *explorer) {
    explorer->x86 = g_new(BkX86Work, 1);
    *explorer->x86 = (BkX86Work){g_array_new(FALSE, FALSE, sizeof(BkX86Path)),
                                 g_array_new(FALSE, FALSE, sizeof(BkX86Table)),
                                 .inherited_ds = BK_SEGMENT_UNKNOWN};
    bk_x86_find_segments(explorer->analysis);
}

static void end(BkExplorer *explorer) {
    g_array_unref(explorer->x86->pending);
    g_array_unref(explorer->x86->open_tables);
    g_free(explorer->x86);
}

static void explore(BkExplorer *explorer) {
    do
        bk_x86_follow_pending(explorer);
    while (bk_x86_read_open_tables(explorer));
}

static void settle(BkExplorer *explorer) {
    explore(explorer);
    bk_x86_follow_pointers(explorer);
}

static bool is_free(const BkAnalysis *analysis, uint32_t address) {
    return (analysis->marks[address] & (BK_MARK_OWN | BK_MARK_CODE | BK_MARK_TABLE | BK_MARK_DATA |
                                        BK_MARK_USED)) == BK_MARK_OWN;
}

/* The length of the filler instruction at `address`, or 0. gcc jumps over a long run of them. */
static uint32_t filler_length(const BkAnalysis *analysis, uint32_t address) {
    static const uint8_t starts[] = {0x66, 0x0F, 0x8D, 0x8B, 0x89, 0x87, 0x2E};
    const uint8_t *at = analysis->memory + address;
    if (!is_free(analysis, address))
        return 0;
    if (at[0] == 0x90 || at[0] == INT3)
        return 1;
    if (at[0] == SHORT_JUMP)
        return at[1] > 2 && at[1] < ALIGNMENT && (address + 2 + at[1]) % ALIGNMENT == 0 &&
                       (at[2] == 0x90 || at[2] == 0x8D) && filler_length(analysis, address + 2)
                   ? 2
                   : 0;
    BkX86 x86;
    if (!memchr(starts, at[0], sizeof starts) || !bk_analysis_decode_x86(analysis, address, &x86) ||
        !bk_x86_does_nothing(&x86))
        return 0;
    for (uint32_t i = 1; i < x86.common.length; i++)
        if (!is_free(analysis, address + i))
            return 0;
    return x86.common.length;
}

/* Filler ends on a boundary or at something known; `mov edi,edi` may also start a routine. */
static uint32_t skip_filler(const BkAnalysis *analysis, uint32_t start) {
    uint32_t end = start, address = start;
    for (uint32_t length;
         address - start < LONGEST_FILLER && (length = filler_length(analysis, address));) {
        address += length;
        if (length == 1 || address % ALIGNMENT == 0 || !is_free(analysis, address))
            end = address;
    }
    return end;
}

typedef uint32_t (*GapVisitor)(BkExplorer *explorer, uint32_t address);

/* Visits each place where code or a table ends. The visitor returns where to look on from. */
static void visit_gaps(BkExplorer *explorer, GapVisitor visit) {
    const BkAnalysis *analysis = explorer->analysis;
    const BkRanges *areas = analysis->loading->code;
    for (guint i = 0; i < areas->len; i++) {
        BkRange area = bk_ranges_at(areas, i);
        for (uint32_t address = (uint32_t)area.first; address <= area.last; address++)
            if (!(analysis->marks[address] & (BK_MARK_CODE | BK_MARK_TABLE)) &&
                (address == area.first ||
                 (analysis->marks[address - 1] & (BK_MARK_CODE | BK_MARK_TABLE))))
                address = visit(explorer, address);
    }
}

/* Data before a routine may decode and run into it, and must not pass on its merits. */
static bool runs_into_frame(const BkAnalysis *analysis, uint32_t start) {
    BkInstruction instruction = {.flow = BK_FLOW_NEXT};
    for (uint32_t address = start; address - start < LONGEST_LEAD &&
                                   bk_falls_through(&instruction) &&
                                   bk_analysis_decode(analysis, address, &instruction);)
        for (uint32_t end = address + instruction.length; address < end; address++)
            if (bk_x86_has_frame(analysis, address))
                return address > start + LONGEST_PREAMBLE;
    return false;
}

/* Compilers put one routine after another, so most gaps need no closer look. */
static uint32_t try_next_routine(BkExplorer *explorer, uint32_t address) {
    BkAnalysis *analysis = explorer->analysis;
    uint32_t next = skip_filler(analysis, address);
    bk_analysis_mark(analysis, (BkRange){address, (int64_t)next - 1}, 1, BK_MARK_PADDING);
    if (bk_is_unexplained(analysis, next) && !bk_marked(analysis, next, BK_MARK_READ) &&
        bk_x86_may_run(analysis, next) && !runs_into_frame(analysis, next) &&
        bk_model_score_run(explorer->model, next) >= CONVINCING) {
        bk_explore_from(explorer, next, BK_MARK_GUESSED);
        settle(explorer);
    }
    return next;
}

static void try_next_routines(BkExplorer *explorer) {
    if (!explorer->x86->set_data_aside)
        bk_x86_set_data_aside(explorer->analysis);
    explorer->x86->set_data_aside = true;
    visit_gaps(explorer, try_next_routine);
}

/* No-ops are instructions that nothing runs; a run of int3 is only bytes. */
static uint32_t claim_filler(BkExplorer *explorer, uint32_t address) {
    BkAnalysis *analysis = explorer->analysis;
    uint32_t end = skip_filler(analysis, address);
    for (BkInstruction filler; address < end; address += filler.length) {
        bk_analysis_decode(analysis, address, &filler);
        analysis->marks[address] |= BK_MARK_PADDING;
        filler.flow = BK_FLOW_RETURN;
        if (filler.opcode != INT3)
            bk_claim(explorer, &filler, 0);
    }
    return end;
}

static void finish(BkExplorer *explorer) {
    uint32_t *marks = explorer->analysis->marks;
    BK_FOR_EACH_IN (explorer->analysis->own, address)
        if ((marks[address] & (BK_MARK_PADDING | BK_MARK_DATA)) == BK_MARK_PADDING)
            marks[address] &= ~(uint32_t)BK_MARK_PADDING;
    visit_gaps(explorer, claim_filler);
    bk_x86_collect_uses(explorer);
}

static const BkGuess guesses[] = {{14, true}, {2.5F, true}, {2.5F}, {}};

const BkTracker bk_x86_tracker = {
    .odds = &bk_x86_odds,
    .guesses = guesses,
    .begin = begin,
    .end = end,
    .queue = bk_x86_queue,
    .follow_pending = bk_x86_follow_pending,
    .explore = explore,
    .settle = settle,
    .before_guessing = try_next_routines,
    .finish = finish,
    .code_pointer_at = bk_x86_code_pointer_at,
};
