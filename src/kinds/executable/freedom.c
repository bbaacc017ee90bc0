#include "kinds/executable/freedom.h"

enum { NEARBY = 20, LONGEST_ALIGNMENT = 16, NOP = 0x90 /* assemblers align data with it too */ };

static void tether(BkFreedom *freedom, BkTether reason, uint32_t culprit) {
    if (reason > freedom->tether) {
        freedom->tether = reason;
        freedom->culprit = culprit;
    }
}

static int64_t loaded_constant(const BkAnalysis *analysis, uint32_t address) {
    BkX86 x86;
    if (!bk_marked(analysis, address, BK_MARK_START) ||
        !bk_analysis_decode_x86(analysis, address, &x86) || !x86.common.immediate_size ||
        x86.zydis.operand_width == 8 ||
        (x86.zydis.mnemonic != ZYDIS_MNEMONIC_PUSH && x86.zydis.mnemonic != ZYDIS_MNEMONIC_MOV))
        return -1;
    BkUses uses = bk_analysis_uses_at(analysis, address);
    for (const BkUse *use = uses.first; use < uses.end; use++)
        if (use->certain && use->field_at == bk_x86_immediate_at(&x86))
            return -1;
    return (int64_t)x86.zydis.raw.imm->value.u;
}

static bool ends_arguments(const BkAnalysis *analysis, uint32_t address) {
    BkInstruction instruction;
    return bk_marked(analysis, address, BK_MARK_START) &&
           bk_analysis_decode(analysis, address, &instruction) &&
           (instruction.flow != BK_FLOW_NEXT || instruction.opcode == 0xCD);
}

static void weigh_length(const BkFoundString *string, int64_t number, int64_t at,
                         BkFreedom *freedom) {
    int64_t size = string->size / (string->is_wide ? 2 : 1);
    if (size > 3 && (number == size || number == size - 1)) {
        tether(freedom, BK_TETHER_LENGTH, (uint32_t)at);
        freedom->is_counted |= number == size - 1;
    }
}

/* Compilers turn the printing or copying of a constant string into a call that takes its length,
 * and a table may have a length after each pointer. */
static void look_for_length(const BkAnalysis *analysis, const BkFoundString *string, uint32_t from,
                            BkFreedom *freedom) {
    uint32_t after = from + analysis->cpu->address_size;
    if (!bk_marked(analysis, from, BK_MARK_START)) {
        if (bk_marked(analysis, after, BK_MARK_OWN) && !analysis->loading->relocated[after] &&
            !bk_marked(analysis, after, BK_MARK_POINTER))
            weigh_length(string, bk_analysis_stored(analysis, after), after, freedom);
        return;
    }
    for (int64_t step = -1; step <= 1; step += 2)
        for (int64_t at = from + step;
             ABS(at - from) <= NEARBY && bk_address_exists(analysis, at) &&
             !ends_arguments(analysis, (uint32_t)at);
             at += step)
            weigh_length(string, loaded_constant(analysis, (uint32_t)at), at, freedom);
}

/* The end of an array, or its start less some elements, has the address of whatever lies there. */
static bool may_mean_neighbour(const BkAnalysis *analysis, const BkUse *use) {
    BkX86 x86;
    if (!bk_marked(analysis, use->from, BK_MARK_START) ||
        bk_marked(analysis, use->from, BK_MARK_NOTED) ||
        !bk_analysis_decode_x86(analysis, use->from, &x86))
        return false;
    ZydisMnemonic mnemonic = x86.zydis.mnemonic;
    return use->usage == BK_USAGE_COMPARED ||
           (mnemonic != ZYDIS_MNEMONIC_MOV && mnemonic != ZYDIS_MNEMONIC_PUSH &&
            mnemonic != ZYDIS_MNEMONIC_LEA);
}

static void weigh_use(const BkAnalysis *analysis, const BkFoundString *string, const BkUse *use,
                      BkFreedom *freedom) {
    uint32_t into = use->target - string->address;
    if (into && ((!use->certain && use->usage > BK_USAGE_POINTER) ||
                 into >= string->size - (string->is_wide ? 2 : 1)))
        return;
    if (!use->certain) {
        if (!bk_marked(analysis, use->from, BK_MARK_SETTLED))
            tether(freedom, BK_TETHER_DOUBT, use->from);
        look_for_length(analysis, string, use->from, freedom);
    } else if (into && use->access != BK_ACCESS_READ) {
        freedom->inner = freedom->inner ? MIN(freedom->inner, into) : into;
        tether(freedom, BK_TETHER_INSIDE, use->from);
    } else if (use->access != BK_ACCESS_TAKE || use->usage == BK_USAGE_INDEXED) {
        tether(freedom, BK_TETHER_ACCESS, use->from);
    } else if (may_mean_neighbour(analysis, use)) {
        tether(freedom, BK_TETHER_DOUBT, use->from);
    } else {
        freedom->references = freedom->references ? freedom->references : g_ptr_array_new();
        g_ptr_array_add(freedom->references, (BkUse *)use);
        tether(freedom, use->field_size == 1 ? BK_TETHER_NARROW : BK_TETHER_NONE, use->from);
        look_for_length(analysis, string, use->from, freedom);
    }
}

/* It may be a buffer, or the first member of an array or a structure. */
static void weigh_what_follows(const BkProgramFile *program, const BkRanges *spare, guint index,
                               BkFreedom *freedom) {
    const BkAnalysis *analysis = program->code.analysis;
    const BkFoundString *string = bk_program_string(program, index);
    uint32_t end = string->address + string->size, next = end;
    while ((analysis->marks[next] & (BK_MARK_OWN | BK_MARK_USED | BK_MARK_CODE)) == BK_MARK_OWN &&
           (!analysis->memory[next] || analysis->memory[next] == NOP))
        next++;
    if (bk_ranges_find(spare, (BkRange){end, next}))
        return;
    if (next - end >= LONGEST_ALIGNMENT &&
        bk_executable_section(program->executable, string->address)->is_writable)
        tether(freedom, BK_TETHER_BUFFER, end);
    const BkFoundString *neighbour = bk_program_string_at(program, next);
    bool has_own_reference =
        neighbour
            ? freedom[neighbour - string].references || freedom[neighbour - string].tether
            : bk_marked(analysis, next, BK_MARK_USED | BK_MARK_CODE | BK_MARK_TABLE | BK_MARK_DATA);
    if (!has_own_reference && next - end < LONGEST_ALIGNMENT &&
        bk_marked(analysis, next, BK_MARK_OWN))
        tether(freedom, BK_TETHER_NEIGHBOUR, next);
}

static void weigh_uses(const BkProgramFile *program, BkFreedom *freedoms) {
    const BkAnalysis *analysis = program->code.analysis;
    for (guint i = 0; i < analysis->uses->len; i++) {
        const BkUse *use = &g_array_index(analysis->uses, BkUse, i);
        const BkFoundString *string = bk_program_string_at(program, use->target);
        if (string)
            weigh_use(analysis, string, use, &freedoms[string - bk_program_string(program, 0)]);
    }
    for (guint i = 0; i < analysis->accesses->len; i++) {
        const BkAccessThrough *access = &g_array_index(analysis->accesses, BkAccessThrough, i);
        const BkFoundString *string = bk_program_string_at(program, access->target);
        if (string && access->access == BK_ACCESS_WRITE)
            weigh_use(analysis, string,
                      &(BkUse){access->from, .target = access->target, BK_ACCESS_WRITE, true},
                      &freedoms[string - bk_program_string(program, 0)]);
    }
}

static void clear_freedom(void *freedom) {
    g_clear_pointer(&((BkFreedom *)freedom)->references, g_ptr_array_unref);
}

GArray *bk_program_judge_strings(const BkProgramFile *program, const BkRanges *spare) {
    const BkAnalysis *analysis = program->code.analysis;
    GArray *all =
        g_array_set_size(g_array_new(FALSE, TRUE, sizeof(BkFreedom)), program->strings->len);
    g_array_set_clear_func(all, clear_freedom);
    BkFreedom *freedoms = (void *)all->data;
    weigh_uses(program, freedoms);
    for (guint i = 0; i < all->len; i++) {
        const BkFoundString *string = bk_program_string(program, i);
        BkFreedom *freedom = &freedoms[i];
        weigh_what_follows(program, spare, i, freedom);
        freedom->is_shared = string->is_tail || (i + 1 < all->len && string[1].is_tail);
        if (bk_marked(analysis, string->address, BK_MARK_SETTLED) &&
            freedom->tether != BK_TETHER_NARROW)
            *freedom =
                (BkFreedom){.is_shared = freedom->is_shared, .references = freedom->references};
        tether(freedom, freedom->references ? BK_TETHER_NONE : BK_TETHER_UNREFERRED, 0);
    }
    return all;
}

char *bk_freedom_explain(const BkFreedom *freedom, const BkNode *host, uint32_t address) {
    static const char *const reasons[] = {
        [BK_TETHER_NEIGHBOUR] = "may be reached through it",
        [BK_TETHER_BUFFER] = "may be the rest of a buffer",
        [BK_TETHER_NARROW] = "holds its address in one byte",
        [BK_TETHER_ACCESS] = "reads, writes or indexes it where it is",
        [BK_TETHER_LENGTH] = "seems to hold its length",
        [BK_TETHER_INSIDE] = "points inside it",
    };
    g_autofree char *node = bk_notes_spell_node(host->path);
    if (freedom->tether == BK_TETHER_UNREFERRED)
        return g_strdup("no reference to it is known; note each as `pointer`");
    if (freedom->tether == BK_TETHER_DOUBT)
        return g_strdup_printf("the number at 0x%04" PRIX32
                               " may point at it; note `%s 0x%04" PRIX32 " pointer`, or `number`",
                               freedom->culprit, node, freedom->culprit);
    g_autofree char *advice =
        g_strdup_printf("; if that does no harm, note `%s 0x%04" PRIX32 " settled`", node, address);
    return g_strdup_printf("the %s at 0x%04" PRIX32 " %s%s",
                           freedom->tether <= BK_TETHER_BUFFER ? "data" : "reference",
                           freedom->culprit, reasons[freedom->tether],
                           freedom->tether == BK_TETHER_NARROW ? "" : advice);
}
