/* An executable's parts of kind `free`. */
#include "kinds/executable/spare.h"

BkRanges *bk_program_spare_addresses(const BkNode *node) {
    const BkExecutable *executable = ((const BkProgramFile *)node->model)->executable;
    BkRanges *addresses = bk_ranges_new();
    for (guint i = 0; i < node->children->len; i++) {
        const BkNode *part = bk_node_child(node, i);
        for (guint j = 0; part->kind == &bk_kind_free && j < part->extents->len; j++) {
            BkRange extent = bk_ranges_at(part->extents, j);
            bk_ranges_add(addresses, bk_range_sized(bk_executable_address(executable, extent.first),
                                                    bk_range_size(extent)));
        }
    }
    return addresses;
}

static bool is_live(const BkAnalysis *analysis, int64_t address) {
    return bk_marked(analysis, address, BK_MARK_OWN) &&
           !bk_marked(analysis, address, BK_MARK_SETTLED | BK_MARK_PADDING);
}

/* An address in `spare` that the program runs, refers to or needs for loading; or -1. */
static int64_t find_used(const BkProgramFile *program, const BkRanges *spare) {
    const BkAnalysis *analysis = program->code.analysis;
    for (guint i = 0; i < spare->len; i++)
        for (BkRange rest = bk_ranges_at(spare, i); rest.first <= rest.last; rest.first++)
            if (is_live(analysis, rest.first) &&
                ((analysis->marks[rest.first] & (BK_MARK_START | BK_MARK_GUESSED)) ==
                     BK_MARK_START ||
                 bk_ranges_hold(program->executable->loader_tables, rest.first)))
                return rest.first;
    for (guint i = 0; i < analysis->uses->len; i++) {
        const BkUse *use = &g_array_index(analysis->uses, BkUse, i);
        if (use->certain && bk_ranges_hold(spare, use->target) && is_live(analysis, use->target) &&
            !bk_ranges_hold(spare, use->from))
            return use->target;
    }
    return -1;
}

bool bk_program_check_spare(const BkNode *node, const BkRanges *spare, BkDiag *diag) {
    const BkProgramFile *program = node->model;
    int64_t address = find_used(program, spare);
    if (address < 0)
        return true;
    BkRange range = *bk_ranges_find(spare, bk_range_sized(address, 1));
    g_autofree char *name = bk_notes_spell_node(node->path);
    return bk_error(
        diag,
        bk_at_offset(node->path, (uint64_t)bk_executable_offset(program->executable, address)),
        "this is declared free, but the program uses it, as address 0x%04" PRIX64
        "; 'at' takes offsets in the file, not addresses. If it may be overwritten all the same, "
        "note `%s 0x%04" PRIX64 "..0x%04" PRIX64 " settled`",
        address, name, range.first, range.last);
}
