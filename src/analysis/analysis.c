#include "analysis/x86.h"
#include "base/order.h"

/* The slack lets a word or an instruction be looked at from either end. */
enum { SLACK = BK_LONGEST_INSTRUCTION + 1 };

/* The pointer is biased as a number, since it lies outside the block. */
void *bk_by_address_new(const BkAnalysis *analysis, size_t item_size) {
    void *block = g_malloc0_n((size_t)analysis->end - analysis->first + 2 * SLACK, item_size);
    return (void *)((uintptr_t)block + SLACK * item_size - analysis->first * item_size);
}

void bk_by_address_free(const BkAnalysis *analysis, void *array, size_t item_size) {
    if (array)
        g_free((void *)((uintptr_t)array + analysis->first * item_size - SLACK * item_size));
}

BkAnalysis *bk_analysis_new(const BkCpu *cpu, BkRange addresses) {
    BkAnalysis *analysis = g_new(BkAnalysis, 1);
    *analysis = (BkAnalysis){cpu,
                             (uint32_t)addresses.first,
                             (uint32_t)addresses.last + 1,
                             .own = bk_ranges_new(),
                             .uses = g_array_sized_new(FALSE, FALSE, sizeof(BkUse), 1),
                             .accesses = g_array_new(FALSE, FALSE, sizeof(BkAccessThrough)),
                             .dispatches = g_array_new(FALSE, FALSE, sizeof(BkDispatch)),
                             .tables = g_array_new(FALSE, FALSE, sizeof(BkFoundTable)),
                             .conventions = g_hash_table_new(NULL, NULL)};
    analysis->memory = bk_by_address_new(analysis, 1);
    analysis->lengths = bk_by_address_new(analysis, 1);
    analysis->marks = bk_by_address_new(analysis, sizeof *analysis->marks);
    return analysis;
}

BkLoading *bk_analysis_add_loading(BkAnalysis *analysis) {
    BkLoading *loading = analysis->loading = g_new(BkLoading, 1);
    *loading =
        (BkLoading){bk_ranges_new(), bk_by_address_new(analysis, 1), .bases = bk_ranges_new()};
    return loading;
}

static void free_loading(const BkAnalysis *analysis, BkLoading *loading) {
    bk_by_address_free(analysis, loading->relocated, 1);
    bk_by_address_free(analysis, loading->segments, sizeof *loading->segments);
    g_array_unref(loading->code);
    g_array_unref(loading->bases);
    g_free(loading);
}

void bk_analysis_free(BkAnalysis *analysis) {
    if (!analysis)
        return;
    if (analysis->loading)
        free_loading(analysis, analysis->loading);
    bk_by_address_free(analysis, analysis->memory, 1);
    bk_by_address_free(analysis, analysis->lengths, 1);
    bk_by_address_free(analysis, analysis->marks, sizeof *analysis->marks);
    g_array_unref(analysis->own);
    g_array_unref(analysis->uses);
    g_array_unref(analysis->accesses);
    g_array_unref(analysis->dispatches);
    g_array_unref(analysis->tables);
    g_hash_table_unref(analysis->conventions);
    g_free(analysis);
}

void bk_analysis_mark(BkAnalysis *analysis, BkRange range, uint32_t step, uint32_t marks) {
    int64_t last = MIN(range.last, (int64_t)analysis->end - 1);
    for (int64_t address = MAX(range.first, analysis->first); address <= last; address += step)
        analysis->marks[address] |= marks;
}

void bk_analysis_add_bytes(BkAnalysis *analysis, uint32_t address, BkSpan bytes) {
    BkRange range = bk_range_sized(address, (int64_t)bytes.size);
    memcpy(analysis->memory + address, bytes.data, bytes.size);
    bk_ranges_add(analysis->own, range);
    bk_analysis_mark(analysis, range, 1, BK_MARK_OWN);
}

bool bk_analysis_decode(const BkAnalysis *analysis, uint32_t address, BkInstruction *out) {
    if (!analysis->cpu->decode(bk_analysis_bytes_at(analysis, address), address, out))
        return false;
    if (analysis->loading && analysis->loading->segments)
        bk_adapt_to_real_mode(analysis, out);
    return true;
}

static int compare_uses(const void *a, const void *b) {
    uint32_t left = ((const BkUse *)a)->from, right = ((const BkUse *)b)->from;
    return BK_ORDER(left, right);
}

void bk_analysis_sort_uses(BkAnalysis *analysis) {
    g_array_sort(analysis->uses, compare_uses);
}

BkUses bk_analysis_uses_at(const BkAnalysis *analysis, uint32_t address) {
    const BkUse *first = (const void *)analysis->uses->data, *last = first + analysis->uses->len;
    for (size_t count = analysis->uses->len; count;) {
        bool below = first[count / 2].from < address;
        first += below ? count / 2 + 1 : 0;
        count = below ? count - count / 2 - 1 : count / 2;
    }
    const BkUse *end = first;
    while (end < last && end->from == address)
        end++;
    return (BkUses){first, end};
}

BkRanges *bk_analysis_ranges(const BkAnalysis *analysis, uint32_t marks) {
    BkRanges *ranges = bk_ranges_new();
    BK_FOR_EACH_IN (analysis->own, address) {
        uint32_t first = address;
        while (bk_marked(analysis, address, marks) && bk_marked(analysis, address, BK_MARK_OWN))
            address++;
        if (address > first)
            bk_ranges_add(ranges, (BkRange){first, address - 1});
    }
    return ranges;
}
