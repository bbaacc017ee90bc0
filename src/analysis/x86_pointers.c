/* Addresses that are stored among the data, or loaded as values. */
#include "analysis/x86_tracker.h"

enum { FAR_CALL = 0x9A, SHORTEST_TEXT = 3 };

static bool is_far_pointer(const BkAnalysis *analysis, uint32_t address) {
    return bk_is_real_mode(analysis) && bk_is_relocated(analysis, address + 2) &&
           !analysis->loading->relocated[address];
}

static uint32_t segment_of_pointer(const BkAnalysis *analysis, uint32_t address, bool to_code) {
    const BkLoading *loading = analysis->loading;
    if (!bk_is_real_mode(analysis))
        return 0;
    if (is_far_pointer(analysis, address))
        return bk_analysis_word(analysis, address + 2);
    return !to_code                            ? loading->data_segment
           : bk_x86_may_run(analysis, address) ? loading->segments[address]
                                               : loading->entry_segment;
}

static uint32_t pointer_at(const BkAnalysis *analysis, uint32_t address, bool to_code) {
    return bk_x86_address(analysis, (int32_t)segment_of_pointer(analysis, address, to_code),
                          bk_analysis_stored(analysis, address));
}

uint32_t bk_x86_code_pointer_at(const BkAnalysis *analysis, uint32_t address) {
    return pointer_at(analysis, address, true);
}

static bool points_into_image(const BkAnalysis *analysis, uint32_t address) {
    return bk_marked(analysis, address, BK_MARK_OWN) &&
           bk_range_holds(analysis->loading->data, bk_analysis_stored(analysis, address));
}

/* Without relocations, an address may spell three letters; then its neighbours decide. */
static bool holds_address(const BkAnalysis *analysis, uint32_t address) {
    if (bk_is_real_mode(analysis))
        return is_far_pointer(analysis, address);
    if (analysis->loading->has_relocations)
        return bk_is_relocated(analysis, address);
    if (address % 4 || !points_into_image(analysis, address))
        return false;
    const char *at = (const char *)analysis->memory + address;
    if (g_ascii_isprint(at[0]) && !at[1] && g_ascii_isprint(at[2]) && !at[3] &&
        ((g_ascii_isprint(at[4]) && !at[5] && !points_into_image(analysis, address + 4)) ||
         (g_ascii_isprint(at[-4]) && !at[-3] && !at[-1])))
        return false;
    bool is_text = g_ascii_isprint(at[0]) && g_ascii_isprint(at[1]) && g_ascii_isprint(at[2]) &&
                   g_ascii_isprint(at[-1]);
    return !is_text ||
           (points_into_image(analysis, address - 4) && points_into_image(analysis, address + 4));
}

static void explore_if_code(BkExplorer *explorer, uint32_t address, uint32_t segment, float least) {
    const BkAnalysis *analysis = explorer->analysis;
    if (!bk_marked(analysis, address, BK_MARK_OWN) || !bk_is_unexplained(analysis, address) ||
        bk_marked(analysis, address, BK_MARK_READ) || !bk_x86_may_run(analysis, address))
        return;
    if (bk_is_real_mode(analysis))
        analysis->loading->segments[address] = (uint16_t)segment;
    if (bk_model_score_run(explorer->model, address) > least) {
        bk_explore_from(explorer, address, BK_MARK_BY_TABLE);
        explorer->tracker->explore(explorer);
    }
}

/* Among code that is not yet found, four bytes of instructions may spell an address. A lone
 * relocated one is likely an operand, perhaps of a table less some entries. */
static bool may_be_in_instruction(const BkAnalysis *analysis, uint32_t address) {
    return !bk_is_real_mode(analysis) && bk_x86_may_run(analysis, address) &&
           !bk_is_relocated(analysis, address - 4) && !bk_is_relocated(analysis, address + 4);
}

static void follow_stored(BkExplorer *explorer) {
    const BkAnalysis *analysis = explorer->analysis;
    bool is_real = bk_is_real_mode(analysis);
    BK_FOR_EACH_IN (explorer->analysis->own, address) {
        if (!holds_address(analysis, address) || !bk_holds_word(analysis, address) ||
            bk_marked(analysis, address, BK_MARK_NUMBER) ||
            may_be_in_instruction(analysis, address))
            continue;
        bool is_called = is_real && address && analysis->memory[address - 1] == FAR_CALL;
        explore_if_code(explorer, pointer_at(analysis, address, true),
                        segment_of_pointer(analysis, address, true),
                        is_called ? -8
                        : is_real ? 6
                                  : 1);
    }
}

static bool is_noted(const BkAnalysis *analysis, const BkUse *use, uint32_t marks) {
    return (analysis->marks[use->from] | analysis->marks[use->field_at]) & marks;
}

void bk_x86_follow_pointers(BkExplorer *explorer) {
    BkAnalysis *analysis = explorer->analysis;
    BkX86Work *work = explorer->x86;
    for (;;) {
        while (work->uses_followed < analysis->uses->len) {
            BkUse *use = &g_array_index(analysis->uses, BkUse, work->uses_followed++);
            bool is_noted_code =
                use->access == BK_ACCESS_TAKE && is_noted(analysis, use, BK_MARK_NOTED_CODE);
            if (is_noted_code && !use->certain && bk_is_real_mode(analysis)) {
                uint32_t segment = analysis->loading->segments[use->from];
                use->target = bk_real_address(segment, use->target - use->base);
                use->base = segment * 16;
            }
            if (is_noted_code ||
                (use->access == BK_ACCESS_TAKE && use->certain && use->usage != BK_USAGE_PRINTED))
                explore_if_code(explorer, use->target, use->base / 16,
                                is_noted_code               ? -1000
                                : bk_is_real_mode(analysis) ? 8
                                                            : 1);
        }
        if (work->followed_stored)
            return;
        work->followed_stored = true;
        follow_stored(explorer);
    }
}

static void collect_word(BkAnalysis *analysis, uint32_t address) {
    uint32_t *marks = &analysis->marks[address], size = analysis->cpu->address_size;
    bool noted = *marks & BK_MARK_NOTED, to_code = *marks & BK_MARK_NOTED_CODE;
    bool is_segment = bk_is_real_mode(analysis) && bk_is_relocated(analysis, address);
    if (!(noted || is_segment || holds_address(analysis, address)) ||
        !bk_holds_word(analysis, address) ||
        (!noted && (*marks & (BK_MARK_NUMBER | BK_MARK_TABLE))))
        return;
    for (uint32_t at = address - MIN(address - analysis->first, size - 1); at < address + size;
         at++)
        if (analysis->marks[at] & BK_MARK_POINTER)
            return;
    uint32_t target = pointer_at(analysis, address, to_code);
    bool splits_instruction =
        (bk_marked(analysis, target, BK_MARK_CODE) && !bk_marked(analysis, target, BK_MARK_START));
    if (!is_segment && (!bk_address_exists(analysis, target) ||
                        (splits_instruction && !noted && !analysis->loading->has_relocations)))
        return;
    *marks |= BK_MARK_POINTER;
    if (!is_segment)
        bk_x86_add_use(analysis,
                       (BkUse){address, address, size, target,
                               to_code ? BK_ACCESS_JUMP : BK_ACCESS_TAKE, true,
                               .base = segment_of_pointer(analysis, address, to_code) * 16});
}

static bool starts_text(const BkAnalysis *analysis, uint32_t address) {
    const char *at = (const char *)analysis->memory + address;
    for (size_t i = 0; i < SHORTEST_TEXT; i++)
        if (at[i] >= 0 && !g_ascii_isprint(at[i]))
            return false;
    return address > analysis->first && (at[-1] == 0 || at[-1] == '$');
}

static bool may_be_address(const BkAnalysis *analysis, const BkUse *use) {
    uint32_t target = use->target;
    if (use->usage == BK_USAGE_NUMBER || !bk_address_exists(analysis, target) ||
        (!bk_range_holds(analysis->loading->data, target) &&
         !(use->base != analysis->loading->data_segment * 16U &&
           bk_marked(analysis, target, BK_MARK_OWN))))
        return false;
    if (bk_marked(analysis, target, BK_MARK_CODE))
        return bk_marked(analysis, target, BK_MARK_START) && !bk_is_mid_routine(analysis, target) &&
               target != use->base;
    if (target == use->base)
        return use->usage <= BK_USAGE_ARGUMENT && analysis->memory[target];
    return use->field_size > 1 || starts_text(analysis, target);
}

/* Applies the notes. False if the use is to be dropped. */
static bool judge(BkAnalysis *analysis, BkUse *use, bool is_repeat) {
    bool is_number = is_noted(analysis, use, BK_MARK_NUMBER) && use->access != BK_ACCESS_JUMP &&
                     use->access != BK_ACCESS_CALL &&
                     (!use->certain || use->access == BK_ACCESS_TAKE);
    if (!use->certain) {
        bool doubtful = may_be_address(analysis, use);
        analysis->loading->doubt_count += doubtful && !is_repeat;
        use->certain = is_noted(analysis, use, BK_MARK_NOTED);
        if (!doubtful && !use->certain)
            return false;
    }
    return !is_number && bk_address_exists(analysis, use->target);
}

void bk_x86_collect_uses(BkExplorer *explorer) {
    BkAnalysis *analysis = explorer->analysis;
    BK_FOR_EACH_IN (explorer->analysis->own, address)
        if ((analysis->marks[address] & (BK_MARK_OWN | BK_MARK_CODE)) == BK_MARK_OWN)
            collect_word(analysis, address);
    BkUse *uses = (void *)analysis->uses->data;
    guint kept = 0;
    for (guint i = 0, last_field = 0; i < analysis->uses->len; i++) {
        BkUse use = uses[i];
        bool is_repeat = use.field_at == last_field;
        last_field = use.field_at;
        if (!judge(analysis, &use, is_repeat))
            continue;
        uses[kept++] = use;
        if (use.certain && use.access > BK_ACCESS_CALL)
            analysis->marks[use.target] |= BK_MARK_USED;
    }
    g_array_set_size(analysis->uses, kept);
    bk_analysis_sort_uses(analysis);
}
