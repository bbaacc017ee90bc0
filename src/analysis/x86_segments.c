/* Real mode: where the segments lie, and which of them holds the data. */
#include "analysis/x86_tracker.h"

enum {
    FAR_CALL = 0x9A,
    FAR_JUMP = 0xEA,
    MOV_CONSTANT = 0xB8,
    MOV_SEGMENT = 0x8E,
    MOV_FROM_SEGMENT = 0x8C,
    NEAR_JUMP = 0xE9,
    BORLAND_DATA = 0x90, /* the first byte of DGROUP after the start-up code's own */
    NEAR_ENTRY = 64,
};

/* Whether AH is set to 4C just before, with at most AL after it. */
static bool follows_exit_code(const uint8_t *at) {
    return (at[-1] == 0x4C && (at[-2] == 0xB4 || at[-3] == MOV_CONSTANT)) ||
           (at[-4] == 0xB4 && at[-3] == 0x4C && (at[-2] == 0xB0 || at[-1] == 0xC0)) ||
           (at[-5] == 0xB4 && at[-4] == 0x4C && (at[-3] == 0x8A || at[-3] == 0xA0));
}

void bk_adapt_to_real_mode(const BkAnalysis *analysis, BkInstruction *instruction) {
    uint32_t address = instruction->address;
    const uint8_t *at = analysis->memory + address;
    if (instruction->is_far) {
        instruction->operand %= BK_REAL_MEMORY;
    } else if (instruction->access) {
        uint16_t segment = analysis->loading->segments[address];
        if ((address - segment * 16U) % BK_REAL_MEMORY < BK_SEGMENT_SIZE)
            instruction->operand = bk_real_address(segment, instruction->operand - segment * 16U);
    } else if (at[0] == 0xCD) {
        if (at[1] == 0x20 || (at[1] == 0x21 && follows_exit_code(at)))
            instruction->flow = BK_FLOW_RETURN;
    }
}

bool bk_analysis_decode_x86(const BkAnalysis *analysis, uint32_t address, BkX86 *out) {
    if (!bk_x86_decode(analysis->cpu, bk_analysis_bytes_at(analysis, address), address, out))
        return false;
    if (bk_is_real_mode(analysis))
        bk_adapt_to_real_mode(analysis, &out->common);
    return true;
}

typedef struct Segment {
    uint32_t votes; /* for being the usual DS */
    uint8_t first;  /* the lowest offset that is entered, if that is in the first paragraph */
    bool is_code;
} Segment;

/* mov dx,DGROUP; mov [cs:...],dx; mov ah,0x30; int 0x21 */
static bool starts_as_borland(const BkAnalysis *analysis, uint32_t entry) {
    const uint8_t *at = analysis->memory + entry;
    return at[0] == 0xBA && bk_is_relocated(analysis, entry + 1) &&
           memcmp(at + 3, "\x2E\x89\x16", 3) == 0 && memcmp(at + 8, "\xB4\x30\xCD\x21", 4) == 0;
}

static uint32_t votes_of(const BkAnalysis *analysis, uint32_t site, uint32_t entry) {
    const uint8_t *at = analysis->memory + site;
    bool loads = site && (at[-1] & 0xF8) == MOV_CONSTANT;
    bool sets_ds = loads ? at[2] == MOV_SEGMENT && at[3] == 0xD8 + (at[-1] & 7)
                         : site && at[-1] == 0x68 && at[2] == 0x1F;
    uint32_t distance = site - entry;
    if (sets_ds)
        return distance < NEAR_ENTRY ? 1U << (24 - distance / 8) : 256;
    return loads ? (distance < NEAR_ENTRY ? 16 : 1) : 0;
}

static void survey_relocations(const BkAnalysis *analysis, uint32_t entry, Segment *segments) {
    for (uint32_t site = 0; site < analysis->end; site++) {
        if (!bk_is_relocated(analysis, site))
            continue;
        uint32_t value = bk_analysis_word(analysis, site);
        Segment *segment = &segments[value];
        bk_ranges_add(analysis->loading->bases, (BkRange){value, value});
        segment->votes += votes_of(analysis, site, entry);
        uint8_t opcode = site >= 3 ? analysis->memory[site - 3] : 0;
        if (opcode != FAR_CALL && opcode != FAR_JUMP)
            continue;
        uint32_t offset = MIN(bk_analysis_word(analysis, site - 2), 16);
        segment->first = (uint8_t)(segment->is_code ? MIN(segment->first, offset) : offset);
        segment->is_code = true;
    }
}

/* A segment may begin anywhere in its first paragraph; what lies before is the last one's tail. */
static void assign_addresses(const BkAnalysis *analysis, const Segment *segments) {
    const BkLoading *loading = analysis->loading;
    uint16_t current = loading->entry_segment * 16U >= analysis->end ? loading->entry_segment : 0;
    bool starts = false;
    for (uint32_t address = 0; address < analysis->end; address++) {
        uint32_t paragraph = address / 16;
        if (address % 16 == 0) {
            current = starts ? (uint16_t)(paragraph - 1) : current;
            starts = bk_ranges_hold(loading->bases, paragraph);
        }
        if (starts && address % 16 >= segments[paragraph].first)
            current = (uint16_t)paragraph;
        loading->segments[address] = current;
    }
}

static void find_data(BkAnalysis *analysis, const Segment *segments) {
    BkLoading *loading = analysis->loading;
    uint32_t segment = loading->data_segment, base = bk_real_address(segment, 0),
             next = segment + 1;
    base = base < analysis->end ? base : 0;
    /* Borland's DGROUP is a group, so other segments lie inside it. */
    while (next < analysis->end / 16 && next != loading->stack_segment && !segments[next].is_code &&
           (loading->is_borland || !bk_ranges_hold(loading->bases, next)))
        next++;
    uint32_t end = MIN(next * 16, MIN(loading->memory_end, base + BK_SEGMENT_SIZE));
    loading->data = (BkRange){base, (int64_t)end - 1};
    if (!segments[segment].is_code)
        bk_ranges_remove(loading->code, loading->data);
    if (loading->is_borland && end > base + BORLAND_DATA &&
        memcmp(analysis->memory + base + 0x20, "Borland", 7) == 0)
        loading->data.first += BORLAND_DATA;
}

static uint32_t find_entry(const BkAnalysis *analysis) {
    uint32_t entry = bk_real_address(analysis->loading->entry_segment, 0);
    entry = entry < analysis->end ? entry : 0;
    while (entry + 1 < analysis->end && !(analysis->marks[entry] & BK_MARK_ENTRY))
        entry++;
    return entry;
}

/* Without a relocation, start-up code has to work DS out: mov r,cs; add r,N; mov ds,r. Or -1. */
static int32_t find_computed_segment(const BkAnalysis *analysis, uint32_t entry) {
    if (analysis->memory[entry] == NEAR_JUMP)
        entry = bk_real_address(analysis->loading->entry_segment,
                                entry - analysis->loading->entry_segment * 16U + 3 +
                                    bk_analysis_word(analysis, entry + 1));
    for (uint32_t address = entry;
         address - entry < NEAR_ENTRY && bk_marked(analysis, address, BK_MARK_OWN); address++) {
        const uint8_t *at = analysis->memory + address;
        BkX86 add;
        if (at[0] != MOV_FROM_SEGMENT || (at[1] & 0xF8) != 0xC8 ||
            !bk_x86_decode(analysis->cpu, bk_analysis_bytes_at(analysis, address + 2), address + 2,
                           &add) ||
            add.zydis.mnemonic != ZYDIS_MNEMONIC_ADD || add.common.length > 4 ||
            !add.common.immediate_size)
            continue;
        const uint8_t *next = at + 2 + add.common.length;
        uint32_t segment =
            analysis->loading->entry_segment + bk_x86_immediate(&add, &add.operands[1]);
        if (next[0] == MOV_SEGMENT && next[1] == 0xD8 + (at[1] & 7) &&
            bk_marked(analysis, segment * 16, BK_MARK_OWN))
            return (int32_t)segment;
    }
    return -1;
}

static void choose_data_segment(BkAnalysis *analysis, const Segment *segments, uint32_t entry) {
    BkLoading *loading = analysis->loading;
    loading->data_segment = loading->entry_segment;
    for (guint i = 0; i < loading->bases->len; i++)
        for (BkRange run = bk_ranges_at(loading->bases, i); run.first <= run.last; run.first++)
            if (segments[run.first].votes > segments[loading->data_segment].votes &&
                (!segments[run.first].is_code || segments[run.first].votes >= 256))
                loading->data_segment = (uint16_t)run.first;
    loading->is_borland = loading->given_data_segment < 0 && starts_as_borland(analysis, entry);
    int32_t stated = loading->given_data_segment >= 0 ? loading->given_data_segment
                     : loading->is_borland ? (int32_t)bk_analysis_word(analysis, entry + 1)
                                           : find_computed_segment(analysis, entry);
    if (stated >= 0) {
        loading->data_segment = (uint16_t)stated;
        bk_ranges_add(loading->bases, (BkRange){stated, stated});
    }
}

void bk_x86_find_segments(BkAnalysis *analysis) {
    BkLoading *loading = analysis->loading;
    if (!bk_is_real_mode(analysis)) {
        loading->data = (BkRange){bk_ranges_at(analysis->own, 0).first, analysis->end - 1};
        return;
    }
    g_autofree Segment *segments = g_new0(Segment, BK_SEGMENT_SIZE + 1);
    uint32_t entry = find_entry(analysis);
    survey_relocations(analysis, entry, segments);
    bk_ranges_add(loading->bases, (BkRange){loading->entry_segment, loading->entry_segment});
    segments[loading->entry_segment].is_code = true;
    choose_data_segment(analysis, segments, entry);
    loading->segments = bk_by_address_new(analysis, sizeof *loading->segments);
    assign_addresses(analysis, segments);
    loading->segments[entry] = loading->entry_segment;
    find_data(analysis, segments);
}
