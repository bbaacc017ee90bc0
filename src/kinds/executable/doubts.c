/* Position independence: the numbers in the code that may be addresses of data. */
#include "kinds/executable/program.h"

typedef struct Doubt {
    BkPossibleAddress number;
    uint32_t rank;
} Doubt;

bool bk_program_is_named(const BkCode *code, const BkUse *use) {
    const BkAnnotation *annotation =
        use->usage < BK_USAGE_ARITHMETIC ? bk_code_annotation(code, use->target) : NULL;
    return annotation && annotation->name;
}

/* An instruction that reads and writes has two uses of one field. */
static bool is_open(const BkCode *code, guint index) {
    const BkUse *use = &g_array_index(code->analysis->uses, BkUse, index);
    return !use->certain && (!index || use[-1].field_at != use->field_at) &&
           (code->analysis->marks[use->from] & (BK_MARK_START | BK_MARK_SETTLED)) ==
               BK_MARK_START &&
           !bk_program_is_named(code, use);
}

void bk_program_measure(const BkNode *node, BkProgress *progress) {
    const BkCode *code = bk_code_of(node);
    uint64_t size = bk_data_size(node->data);
    progress->raw_bytes += code ? 0 : size;
    for (guint i = 0; i < node->children->len; i++)
        size -= MIN(size, (uint64_t)bk_ranges_total(bk_node_child(node, i)->extents));
    progress->bytes += node->children->len ? size : 0;
    if (!code)
        return;
    bk_code_measure(node, progress);
    uint64_t open = 0, all = code->analysis->loading->doubt_count;
    for (guint i = 0; i < code->analysis->uses->len; i++)
        open += is_open(code, i);
    progress->numbers += all;
    progress->settled_numbers += all - open;
}

static Doubt doubt_of(const BkProgramFile *program, const BkUse *use) {
    static const char *const words[] = {
        [BK_USAGE_PLAIN] = "stored",      [BK_USAGE_PRINTED] = "string",
        [BK_USAGE_INDEXED] = "indexed",   [BK_USAGE_POINTER] = "pointer",
        [BK_USAGE_ARGUMENT] = "argument", [BK_USAGE_STORED] = "stored",
        [BK_USAGE_COMPARED] = "compared", [BK_USAGE_ARITHMETIC] = "arithmetic"};
    const BkAnalysis *analysis = program->code.analysis;
    const BkFoundString *string = bk_program_string_at(program, use->target);
    bool is_string = string && string->address == use->target && use->usage > BK_USAGE_INDEXED &&
                     use->usage < BK_USAGE_COMPARED;
    uint32_t usage = is_string ? BK_USAGE_PRINTED : use->usage;
    uint32_t value =
        bk_is_real_mode(analysis) ? (use->target - use->base) % BK_SEGMENT_SIZE : use->target;
    /* Among equals, one that hits something that is used elsewhere comes first. */
    return (Doubt){{NULL, use->from, value, use->target, words[usage]},
                   usage * 2 + !bk_marked(analysis, use->target, BK_MARK_USED)};
}

static int compare_ranks(const void *a, const void *b) {
    return (int)((const Doubt *)a)->rank - (int)((const Doubt *)b)->rank;
}

void bk_program_doubts(const BkNode *node, GArray *out) {
    const BkProgramFile *program = bk_program_of(node);
    g_autoptr(GArray) doubts = g_array_new(FALSE, FALSE, sizeof(Doubt));
    for (guint i = 0; program && i < program->code.analysis->uses->len; i++) {
        if (!is_open(&program->code, i))
            continue;
        Doubt doubt = doubt_of(program, &g_array_index(program->code.analysis->uses, BkUse, i));
        g_array_append_val(doubts, doubt);
    }
    g_array_sort(doubts, compare_ranks);
    for (guint i = 0; i < doubts->len; i++)
        g_array_append_val(out, g_array_index(doubts, Doubt, i).number);
}
