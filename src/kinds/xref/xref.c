/* Opening a project or a game for questions, and putting an answer together. */
#include "kinds/xref/xref.h"

#include "project/subject.h"

static bool index_nodes(BkXref *xref, const BkXrefOptions *options, BkDiag *diag) {
    g_autoptr(GPtrArray) nodes = bk_tree_list(xref->project->tree);
    for (guint i = 0; i < nodes->len; i++) {
        BkNode *node = nodes->pdata[i];
        if (options->node && !bk_node_lies_in(node, options->node))
            continue;
        g_ptr_array_add(xref->nodes, node);
        BkReferrer *referrer = bk_referrer_new(node);
        if (referrer)
            g_ptr_array_add(xref->referrers, referrer);
    }
    return xref->nodes->len || bk_error(diag, bk_at(options->project.folder),
                                        "there is no node '%s'; `bunkai status --json` lists them",
                                        options->node ? options->node : "");
}

BkXref *bk_xref_open(const BkXrefOptions *options, BkDiag *diag) {
    BkSubject source = {options->project, options->profile, options->program};
    return bk_xref_new(bk_subject_open(&source, diag), options, diag);
}

BkXref *bk_xref_new(BkProject *project, const BkXrefOptions *options, BkDiag *diag) {
    BkXref *xref = g_new(BkXref, 1);
    *xref = (BkXref){project, g_ptr_array_new(), g_ptr_array_new_with_free_func(bk_referrer_free),
                     bk_arena_new(), .graph = g_string_new(NULL)};
    GArray **lists[] = {&xref->targets, &xref->references, &xref->observed, &xref->unused,
                        &xref->unresolved};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        *lists[i] = g_array_new(FALSE, FALSE, sizeof(BkXrefLine));
    if (!xref->project || !bk_tree_open_all(xref->project->tree, diag) ||
        !index_nodes(xref, options, diag))
        g_clear_pointer(&xref, bk_xref_free);
    return xref;
}

void bk_xref_free(BkXref *xref) {
    if (!xref)
        return;
    g_array_unref(xref->targets);
    g_array_unref(xref->references);
    g_array_unref(xref->observed);
    g_array_unref(xref->unused);
    g_array_unref(xref->unresolved);
    g_string_free(xref->graph, TRUE);
    bk_arena_free(xref->arena);
    g_ptr_array_unref(xref->referrers);
    g_ptr_array_unref(xref->nodes);
    g_clear_pointer(&xref->project, bk_project_free);
    g_free(xref);
}

static const char *name_near(BkXref *xref, const BkReferrer *referrer, uint32_t address) {
    bool is_inside = referrer->script ? address < BK_VARIABLE_STEP
                                      : referrer->code && bk_marked(referrer->code->analysis,
                                                                    address, BK_MARK_OWN);
    uint32_t back = 0;
    const char *label = is_inside ? bk_referrer_label_near(referrer, address, &back)
                                  : bk_referrer_label(referrer, address);
    if (!label)
        return "";
    return back ? bk_arena_printf(xref->arena, "%s+%" PRIu32, label, back) : label;
}

static const char *statement_at(BkXref *xref, const BkReferrer *referrer, uint32_t address) {
    const BkScriptInstruction *holder =
        referrer->script ? bk_script_find(referrer->script, address) : NULL;
    if (holder && holder->opcode)
        return holder->opcode->name;
    const BkAnalysis *analysis = referrer->code ? referrer->code->analysis : NULL;
    BkInstruction instruction;
    if (!analysis || !bk_marked(analysis, address, BK_MARK_START) ||
        !bk_analysis_decode(analysis, address, &instruction))
        return "";
    g_autoptr(GString) text = g_string_new(NULL);
    if (analysis->loading)
        bk_code_write_line(referrer->code, referrer->code->item_at[address], text);
    else
        analysis->cpu->format(
            &instruction, analysis->memory + address,
            instruction.field_size ? bk_referrer_label(referrer, instruction.operand) : NULL, text);
    return bk_arena_text(xref->arena, text->str, text->len);
}

BkXrefLine bk_xref_line(BkXref *xref, const BkReferrer *referrer, BkRange range, const char *what) {
    return (BkXrefLine){referrer->node->path,
                        range,
                        name_near(xref, referrer, (uint32_t)range.first),
                        what,
                        "",
                        statement_at(xref, referrer, (uint32_t)range.first),
                        bk_ranges_hold(referrer->seen[BK_SEEN_RUN], range.first)};
}

static void add_unresolved(BkXref *xref, const BkReferrer *referrer, uint32_t address,
                           const char *what) {
    BkXrefLine line = bk_xref_line(xref, referrer, bk_one_address(address), what);
    g_array_append_val(xref->unresolved, line);
}

void bk_xref_add_unresolved(BkXref *xref, const BkReferrer *referrer) {
    const BkAnalysis *analysis = referrer->code ? referrer->code->analysis : NULL;
    for (uint32_t address = analysis ? analysis->first : 0; analysis && address < analysis->end;
         address++) {
        uint32_t marks = analysis->marks[address];
        if ((marks & BK_MARK_START) && (marks & (BK_MARK_UNRESOLVED | BK_MARK_BLIND)))
            add_unresolved(xref, referrer, address, marks & BK_MARK_UNRESOLVED ? "jump" : "access");
    }
    for (guint i = 0; referrer->script && i < referrer->script->uses->len; i++) {
        const BkScriptUse *use = &g_array_index(referrer->script->uses, BkScriptUse, i);
        if (use->target < 0)
            add_unresolved(xref, referrer, use->instruction, "entry");
    }
    for (guint i = 0; referrer->script && i < referrer->script->instructions->len; i++)
        if (!bk_script_instruction(referrer->script, i)->opcode)
            add_unresolved(xref, referrer, bk_script_instruction(referrer->script, i)->offset,
                           "bytes");
}

void bk_xref_begin(BkXref *xref) {
    g_array_set_size(xref->targets, 0);
    g_array_set_size(xref->references, 0);
    g_array_set_size(xref->observed, 0);
    g_array_set_size(xref->unused, 0);
    g_array_set_size(xref->unresolved, 0);
}

static BkXrefLines view(const GArray *lines) {
    return (BkXrefLines){(const void *)lines->data, lines->len};
}

const BkXrefAnswer *bk_xref_end(BkXref *xref) {
    xref->answer = (BkXrefAnswer){view(xref->targets), view(xref->references), view(xref->observed),
                                  view(xref->unused), view(xref->unresolved)};
    for (guint i = 0; i < xref->referrers->len; i++)
        xref->answer.has_runs |= bk_xref_referrer(xref, i)->seen[BK_SEEN_RUN]->len > 0;
    return &xref->answer;
}
