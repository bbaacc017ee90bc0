#include "analysis/analysis.h"

enum { LONGEST_INSTRUCTION = 4 };

BkAnalysis *bk_analysis_new(const BkCpu *cpu) {
    BkAnalysis *analysis = g_new(BkAnalysis, 1);
    /* The slack lets a word or an instruction be looked at from the last address. */
    size_t count = cpu->address_count + LONGEST_INSTRUCTION;
    *analysis = (BkAnalysis){cpu,
                             g_malloc0(count),
                             g_new0(uint32_t, count),
                             bk_ranges_new(),
                             g_array_new(FALSE, FALSE, sizeof(BkUse)),
                             g_array_new(FALSE, FALSE, sizeof(BkAccessThrough)),
                             g_array_new(FALSE, FALSE, sizeof(BkDispatch)),
                             g_array_new(FALSE, FALSE, sizeof(BkFoundTable)),
                             g_hash_table_new(NULL, NULL)};
    return analysis;
}

void bk_analysis_free(BkAnalysis *analysis) {
    if (!analysis)
        return;
    g_free(analysis->memory);
    g_free(analysis->marks);
    g_array_unref(analysis->own);
    g_array_unref(analysis->uses);
    g_array_unref(analysis->accesses);
    g_array_unref(analysis->dispatches);
    g_array_unref(analysis->tables);
    g_hash_table_unref(analysis->conventions);
    g_free(analysis);
}

void bk_analysis_mark(BkAnalysis *analysis, BkRange range, uint32_t step, uint32_t marks) {
    int64_t last = MIN(range.last, (int64_t)analysis->cpu->address_count - 1);
    for (int64_t address = MAX(range.first, 0); address <= last; address += step)
        analysis->marks[address] |= marks;
}

void bk_analysis_add_bytes(BkAnalysis *analysis, uint32_t address, BkSpan bytes) {
    BkRange range = bk_range_sized(address, (int64_t)bytes.size);
    memcpy(analysis->memory + address, bytes.data, bytes.size);
    bk_ranges_add(analysis->own, range);
    bk_analysis_mark(analysis, range, 1, BK_MARK_OWN);
}

bool bk_analysis_decode(const BkAnalysis *analysis, uint32_t address, BkInstruction *out) {
    size_t size = 0;
    while (size < LONGEST_INSTRUCTION && (analysis->marks[address + size] & BK_MARK_OWN))
        size++;
    return analysis->cpu->decode((BkSpan){analysis->memory + address, size}, address, out);
}

BkRanges *bk_analysis_ranges(const BkAnalysis *analysis, uint32_t marks) {
    BkRanges *ranges = bk_ranges_new();
    for (int64_t address = 0; address < analysis->cpu->address_count; address++) {
        int64_t first = address;
        while (bk_marked(analysis, address, marks))
            address++;
        bk_ranges_add(ranges, (BkRange){first, address - 1});
    }
    return ranges;
}
