/* Machine code, as an assembly listing. */
#include "kinds/code/code.h"

#include "kinds/describers.h"

static const BkKey keys[] = {
    {"cpu", BK_KEY_CHOICE, BK_REQUIRED, "the processor", .choices = bk_cpu_names},
    {"entries", BK_KEY_NUMBER, BK_MANY,
     "addresses at which it is entered from outside, and which must stay; its first by default"},
    {},
};

void bk_code_free(void *model) {
    BkCode *code = model;
    bk_arena_free(code->arena);
    bk_by_address_free(code->analysis, code->item_at, sizeof *code->item_at);
    bk_by_address_free(code->analysis, code->names, sizeof *code->names);
    bk_analysis_free(code->analysis);
    g_clear_pointer(&code->known_names, g_hash_table_unref);
    g_clear_pointer(&code->typed_names, g_hash_table_unref);
    g_clear_pointer(&code->moved_labels, g_hash_table_unref);
    g_clear_pointer(&code->annotations, g_hash_table_unref);
    g_clear_pointer(&code->items, g_array_unref);
    g_clear_pointer(&code->nameable, g_array_unref);
    bk_structures_free(code->structures);
    bk_assembly_free(code->assembly);
    bk_data_unref(code->trial);
    g_free(code);
}

const BkCode *bk_code_of(const BkNode *node) {
    bool has_code =
        node->model && (node->kind == &bk_kind_code || (node->kind->flags & BK_KIND_EXECUTABLE));
    return has_code && ((const BkCode *)node->model)->analysis ? node->model : NULL;
}

void bk_code_begin(BkCode *code, BkAnalysis *analysis) {
    code->analysis = analysis;
    code->items = g_array_new(FALSE, FALSE, sizeof(BkItem));
    code->item_at = bk_by_address_new(analysis, sizeof *code->item_at);
    code->names = bk_by_address_new(analysis, sizeof *code->names);
}

static bool load_bytes(BkNode *node, BkAnalysis *analysis, BkDiag *diag) {
    if (!node->is_part)
        bk_node_claim(node, node->at);
    if (node->at.first + node->load < 0 || node->at.last + node->load >= analysis->end)
        return bk_error(
            diag, bk_at(node->path),
            "%" PRId64 " bytes at 0x%04" PRIX64 " do not fit the %" PRIu32 " addresses of the %s; "
            "correct the load address, or describe each bank as a part with 'at' and 'load'",
            bk_range_size(node->at), node->at.first + node->load, analysis->end,
            analysis->cpu->name);
    BkSpan host = bk_data_span(bk_node_host(node)->data);
    for (guint i = 0; i < node->extents->len; i++) {
        BkRange extent = bk_ranges_at(node->extents, i);
        bk_analysis_add_bytes(
            analysis, (uint32_t)(extent.first + node->load),
            bk_span_cut(host, (size_t)extent.first, (size_t)bk_range_size(extent)));
    }
    return true;
}

/* The linker keeps these right even where the listing has no label: those that point into another
 * part, and those that were noted since the listing was written. */
static void publish_references(BkNode *node, BkAnalysis *analysis) {
    for (guint i = 0; i < analysis->uses->len; i++) {
        const BkUse *use = &g_array_index(analysis->uses, BkUse, i);
        int64_t offset;
        const BkNode *owner =
            use->field_size == 2 ? bk_code_locate(node, use->target, &offset) : NULL;
        if (owner && owner != node)
            analysis->marks[use->target] |= BK_MARK_NEIGHBOUR;
        if (owner && use->certain &&
            (owner != node || bk_marked(analysis, use->from, BK_MARK_NOTED) ||
             bk_marked(analysis, use->field_at, BK_MARK_NOTED)))
            bk_node_add_reference(
                node, (BkNodeReference){bk_pointer_format(NULL, use->target - offset),
                                        bk_pointer_site(use->field_at - node->load), offset});
    }
}

static bool analyse(BkNode *node, BkCode *code, BkDiag *diag) {
    const BkCpu *cpu = code->analysis->cpu;
    code->annotations = bk_listing_annotations(node, code->arena, cpu->is_reserved, diag);
    code->structures = bk_structures_read(node, diag);
    if (!load_bytes(node, code->analysis, diag) ||
        !bk_code_apply_hints(node, code->analysis, diag) || !code->annotations || !code->structures)
        return false;
    bk_analysis_run(code->analysis);
    publish_references(node, code->analysis);
    bk_code_lay_out(node, code);
    return bk_code_name_addresses(node, code, diag);
}

static void *code_decode(BkNode *node, BkDiag *diag) {
    const BkCpu *cpu = bk_cpu_find(bk_yaml_text(node->options, "cpu", ""));
    BkCode *code = g_new(BkCode, 1);
    *code = (BkCode){bk_arena_new(), &bk_z80_dialect, .unchanged = true};
    bk_code_begin(code, bk_analysis_new(cpu, bk_range_sized(0, cpu->address_count)));
    if (!analyse(node, code, diag))
        g_clear_pointer(&code, bk_code_free);
    return code;
}

static bool code_export(const BkNode *node, BkExport *out, BkDiag *diag) {
    return bk_export_file(out, BK_CODE_SUFFIX, BK_FILE_TEXT,
                          bk_data_take_string(bk_code_write_listing(node)), diag);
}

static bool code_equal(const void *a, const void *b) {
    return ((const BkCode *)a)->unchanged && ((const BkCode *)b)->unchanged;
}

/* A listing that gives the same bytes may still have new labels for things that now move. */
static void code_bind(const BkNode *node, BkEncoder *encoder) {
    if (node->imported)
        bk_code_encode(node, node->imported, encoder, NULL);
}

void bk_code_measure(const BkNode *node, BkProgress *progress) {
    const BkCode *code = node->model;
    BK_FOR_EACH_IN (code->nameable, address) {
        progress->labels += code->names[address] != NULL;
        const BkAnnotation *annotation =
            node->notes->len ? bk_code_annotation(code, address) : NULL;
        progress->named_labels += annotation && annotation->name;
        progress->comments += annotation && (annotation->comment || annotation->above);
    }
}

static void code_doubts(const BkNode *node, GArray *out) {
    const BkAnalysis *analysis = ((const BkCode *)node->model)->analysis;
    for (guint i = 0; i < analysis->uses->len; i++) {
        const BkUse *use = &g_array_index(analysis->uses, BkUse, i);
        int64_t offset;
        if (!use->certain && !bk_marked(analysis, use->from, BK_MARK_SETTLED) &&
            bk_code_locate(node, use->target, &offset))
            g_array_append_val(
                out, ((BkPossibleAddress){NULL, use->from, use->target, use->target, "pointer"}));
    }
}

const BkKind bk_kind_code = {
    .name = "code",
    .summary = "Machine code and the data among it, as an assembly listing. As a part, it takes "
               "what other parts leave of its range.",
    .flags = BK_KIND_FILLS,
    .keys = keys,
    .facts = bk_code_facts,
    .decode = code_decode,
    .free_model = bk_code_free,
    .export = code_export,
    .import = bk_code_import,
    .equal = code_equal,
    .harvest = bk_listing_harvest,
    .merge = bk_listing_merge,
    .encode = bk_code_encode,
    .bind = code_bind,
    .recheck = bk_code_recheck,
    .audit = bk_code_audit,
    .measure = bk_code_measure,
    .doubts = code_doubts,
    .sketch = bk_code_sketch,
    .describe = bk_code_describe,
};
