/* The index: every link that a node's model knows of. */
#include "base/order.h"
#include "cpu/z80.h"
#include "kinds/xref/xref.h"

enum { FARTHEST_LABEL = 0x400 };

const char *const bk_seen_facts[BK_SEEN_COUNT] = {"executed", "read", "written"};

static void add_link(BkReferrer *referrer, BkLink link) {
    g_array_append_val(referrer->links, link);
}

static uint32_t width_of(const BkAnalysis *analysis, const BkUse *use) {
    BkInstruction instruction;
    if (use->width)
        return use->width;
    if ((use->access != BK_ACCESS_READ && use->access != BK_ACCESS_WRITE) ||
        !bk_analysis_decode(analysis, use->from, &instruction))
        return 1;
    const BkZ80Form *form = instruction.form;
    return form->operands[0] == Z80_A || form->operands[1] == Z80_A ? 1 : 2;
}

static void link_code(BkReferrer *referrer) {
    const BkAnalysis *analysis = referrer->code->analysis;
    for (guint i = 0; i < analysis->uses->len; i++) {
        const BkUse *use = &g_array_index(analysis->uses, BkUse, i);
        BkWay way = !use->certain                                   ? BK_WAY_POSSIBLE
                    : use->usage == BK_USAGE_INDEXED                ? BK_WAY_INDEXED
                    : bk_marked(analysis, use->from, BK_MARK_START) ? BK_WAY_DIRECT
                                                                    : BK_WAY_TABLE;
        add_link(referrer,
                 (BkLink){use->from, use->target, width_of(analysis, use), use->access, way});
    }
    for (guint i = 0; i < analysis->accesses->len; i++) {
        const BkAccessThrough *access = &g_array_index(analysis->accesses, BkAccessThrough, i);
        add_link(referrer, (BkLink){access->from, access->target, 1, access->access,
                                    access->indexed ? BK_WAY_INDEXED : BK_WAY_REGISTER});
    }
    for (guint i = 0; i < analysis->dispatches->len; i++) {
        const BkDispatch *dispatch = &g_array_index(analysis->dispatches, BkDispatch, i);
        bool stored = dispatch->entry != dispatch->target;
        BkInstruction supplier;
        if (stored && analysis->loading)
            continue;
        if (stored || !bk_analysis_decode(analysis, dispatch->from, &supplier) ||
            supplier.operand != dispatch->target)
            add_link(referrer,
                     (BkLink){stored ? dispatch->entry : dispatch->from, dispatch->target, 1,
                              BK_ACCESS_JUMP, stored ? BK_WAY_TABLE : BK_WAY_REGISTER});
    }
    for (guint i = 0; i < analysis->tables->len; i++) {
        const BkFoundTable *table = &g_array_index(analysis->tables, BkFoundTable, i);
        add_link(referrer,
                 (BkLink){table->from, table->address, 1, BK_ACCESS_TAKE, BK_WAY_REGISTER});
    }
}

static void link_script(BkReferrer *referrer) {
    const GArray *uses = referrer->script->uses;
    for (guint i = 0; i < uses->len; i++) {
        const BkScriptUse *use = &g_array_index(uses, BkScriptUse, i);
        if (use->target >= 0)
            add_link(referrer, (BkLink){use->instruction, (uint32_t)use->target, 1, use->access,
                                        BK_WAY_DIRECT});
    }
}

static void link_text(BkReferrer *referrer) {
    const BkNode *node = referrer->node;
    for (guint i = 0; i < node->references->len; i++) {
        const BkNodeReference *pointer = &g_array_index(node->references, BkNodeReference, i);
        add_link(referrer,
                 (BkLink){(uint32_t)(pointer->site.bytes[0] + (pointer->holder ? 0 : node->load)),
                          (uint32_t)(pointer->target + node->load), 1, BK_ACCESS_TAKE,
                          BK_WAY_TABLE});
    }
    for (guint i = 0; i < referrer->text->embedded->len; i++) {
        const BkEmbedded *pointer = &g_array_index(referrer->text->embedded, BkEmbedded, i);
        int64_t from = bk_text_string(referrer->text, pointer->string)->range.first;
        add_link(referrer,
                 (BkLink){(uint32_t)(from + node->load), (uint32_t)(pointer->target + node->load),
                          1, BK_ACCESS_TAKE, BK_WAY_DIRECT});
    }
}

static int compare_sources(const void *a, const void *b) {
    const BkLink *left = a, *right = b;
    return left->from != right->from       ? BK_ORDER(left->from, right->from)
           : left->target != right->target ? BK_ORDER(left->target, right->target)
                                           : BK_ORDER(left->way, right->way);
}

static int compare_targets(const void *a, const void *b) {
    return BK_ORDER(((const BkLink *)a)->target, ((const BkLink *)b)->target);
}

BkReferrer *bk_referrer_new(const BkNode *node) {
    /* An executable answers for the text in it, by its own addresses. */
    if (node->is_part && bk_program_of(node->parent))
        return NULL;
    BkReferrer made = {node, bk_code_of(node), node->kind == &bk_kind_script ? node->model : NULL,
                       node->kind == bk_kind_find("text") ? node->model : NULL};
    if (!made.code && !made.script && !made.text)
        return NULL;
    made.links = g_array_sized_new(FALSE, FALSE, sizeof(BkLink), 1);
    (made.code ? link_code : made.script ? link_script : link_text)(&made);
    g_array_sort(made.links, compare_sources);
    made.backlinks = g_array_sized_new(FALSE, FALSE, sizeof(BkLink), made.links->len + 1);
    g_array_append_vals(made.backlinks, made.links->data, made.links->len);
    g_array_sort(made.backlinks, compare_targets);
    for (size_t seen = 0; seen < BK_SEEN_COUNT; seen++) {
        made.seen[seen] = bk_ranges_new();
        for (guint i = 0; i < node->notes->len; i++) {
            const BkNote *note = node->notes->pdata[i];
            if (strcmp(note->fact, bk_seen_facts[seen]) == 0)
                bk_ranges_add(made.seen[seen], note->range);
        }
    }
    return g_memdup2(&made, sizeof made);
}

void bk_referrer_free(void *item) {
    BkReferrer *referrer = item;
    g_array_unref(referrer->links);
    g_array_unref(referrer->backlinks);
    for (size_t seen = 0; seen < BK_SEEN_COUNT; seen++)
        g_array_unref(referrer->seen[seen]);
    g_free(referrer);
}

static int64_t source_of(const void *link) {
    return ((const BkLink *)link)->from;
}

static int64_t target_of(const void *link) {
    return ((const BkLink *)link)->target;
}

static inline BkLinks links_within(const GArray *links, int64_t (*key_of)(const void *),
                                   BkRange range) {
    const BkLink *all = (const void *)links->data;
    return (BkLinks){all + bk_first_at_least(links, sizeof *all, key_of, range.first),
                     all + bk_first_at_least(links, sizeof *all, key_of, range.last + 1)};
}

BkLinks bk_links_from(const BkReferrer *referrer, uint32_t address) {
    return links_within(referrer->links, source_of, bk_one_address(address));
}

BkLinks bk_links_to(const BkReferrer *referrer, BkRange range) {
    return links_within(referrer->backlinks, target_of, range);
}

bool bk_referrers_share(const BkReferrer *owner, const BkReferrer *other, int64_t address) {
    if (owner == other)
        return true;
    if (owner->script || other->script)
        return owner->script && other->script && address >= BK_VARIABLE_STEP &&
               owner->script->bytecode->options == other->script->bytecode->options;
    /* A bank that lies at the same address has its own thing there. */
    bool in_both = bk_ranges_hold(owner->node->extents, address - owner->node->load) &&
                   bk_ranges_hold(other->node->extents, address - other->node->load);
    return bk_node_host(owner->node) == bk_node_host(other->node) && !in_both;
}

const char *bk_referrer_label(const BkReferrer *referrer, uint32_t address) {
    if (referrer->script)
        return g_hash_table_lookup(referrer->script->names, GUINT_TO_POINTER(address));
    return referrer->code && bk_address_exists(referrer->code->analysis, address)
               ? referrer->code->names[address]
               : NULL;
}

const char *bk_referrer_label_near(const BkReferrer *referrer, uint32_t address, uint32_t *back) {
    for (*back = 0; *back <= MIN(address, FARTHEST_LABEL); ++*back) {
        const char *label = bk_referrer_label(referrer, address - *back);
        if (label)
            return label;
    }
    return NULL;
}
