/* Routines and the ways between them, for Graphviz. */
#include "base/order.h"
#include "kinds/xref/xref.h"

typedef struct Graph {
    GString *out;
    guint number; /* of the node, to keep its names apart */
    const BkReferrer *referrer;
    uint32_t first, end;
    uint32_t *owners;  /* by address: 1 + the start of its routine, or 0 */
    GHashTable *drawn; /* lines */
} Graph;

static void append_quoted(GString *out, const char *text) {
    g_string_append_c(out, '"');
    for (; *text; text++)
        g_string_append_c(*text == '"' || *text == '\\' ? g_string_append_c(out, '\\') : out,
                          *text);
    g_string_append_c(out, '"');
}

static void draw_vertex(const Graph *graph, uint32_t address, const char *style) {
    const char *name = bk_referrer_label(graph->referrer, address);
    g_autofree char *number = g_strdup_printf("0x%04" PRIX32, address);
    g_string_append_printf(graph->out, "    n%u_%04" PRIX32 " [label=", graph->number, address);
    append_quoted(graph->out, name ? name : number);
    g_string_append_printf(graph->out, "%s];\n", style);
}

static void draw_edge(const Graph *graph, uint32_t from, uint32_t to, const char *style) {
    char *line = g_strdup_printf("    n%u_%04" PRIX32 " -> n%u_%04" PRIX32 "%s;\n", graph->number,
                                 from, graph->number, to, style);
    if (g_hash_table_add(graph->drawn, line))
        g_string_append(graph->out, line);
}

static uint32_t owner_of(const Graph *graph, int64_t address) {
    return address >= graph->first && address < graph->end ? graph->owners[address] : 0;
}

static void draw_transfer(const Graph *graph, int64_t from, uint32_t to, bool is_call) {
    uint32_t source = owner_of(graph, from), target = owner_of(graph, to);
    if (source && target && (is_call || source != target))
        draw_edge(graph, source - 1, target - 1, is_call ? "" : " [style=dashed]");
}

/* A routine is what its start leads to by jumps, short of other routines. */
static void claim_routine(const Graph *graph, uint32_t start, GArray *pending) {
    const BkAnalysis *analysis = graph->referrer->code->analysis;
    g_array_set_size(pending, 0);
    g_array_append_val(pending, start);
    graph->owners[start] = start + 1;
    for (guint i = 0; i < pending->len; i++) {
        BkInstruction step;
        if (!bk_analysis_decode(analysis, g_array_index(pending, uint32_t, i), &step))
            continue;
        uint32_t next[] = {step.address + step.length, step.operand};
        bool goes[] = {bk_xref_falls_from(analysis, next[0]) == step.address,
                       step.flow == BK_FLOW_JUMP};
        for (size_t way = 0; way < 2; way++) {
            if (!goes[way] || !bk_marked(analysis, next[way], BK_MARK_START) ||
                graph->owners[next[way]])
                continue;
            graph->owners[next[way]] = start + 1;
            g_array_append_val(pending, next[way]);
        }
    }
}

static void find_routines(const Graph *graph) {
    const BkAnalysis *analysis = graph->referrer->code->analysis;
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (guint i = 0; i < analysis->dispatches->len; i++) {
        uint32_t target = g_array_index(analysis->dispatches, BkDispatch, i).target;
        graph->owners[target] = bk_marked(analysis, target, BK_MARK_START) ? target + 1 : 0;
    }
    for (uint32_t address = graph->first; address < graph->end; address++)
        if (bk_marked(analysis, address, BK_MARK_START) &&
            bk_marked(analysis, address, BK_MARK_CALLED | BK_MARK_ENTRY))
            graph->owners[address] = address + 1;
    for (uint32_t address = graph->first; address < graph->end; address++)
        if (graph->owners[address] == address + 1)
            claim_routine(graph, address, pending);
    for (uint32_t address = graph->first; address < graph->end; address++)
        if (!graph->owners[address] &&
            (analysis->marks[address] & (BK_MARK_START | BK_MARK_PADDING)) == BK_MARK_START)
            claim_routine(graph, address, pending);
}

static int64_t entry_of(const void *dispatch) {
    return ((const BkDispatch *)dispatch)->entry;
}

static int compare_entries(const void *a, const void *b) {
    return BK_ORDER(entry_of(a), entry_of(b));
}

/* Each way out of a table has the number of its state. */
static void draw_table(const Graph *graph, const BkFoundTable *table, const GArray *dispatches) {
    draw_vertex(graph, table->address, ", shape=diamond");
    if (owner_of(graph, table->from))
        draw_edge(graph, owner_of(graph, table->from) - 1, table->address, " [style=bold]");
    guint first = bk_first_at_least(dispatches, sizeof(BkDispatch), entry_of, table->address);
    for (guint i = first, state = 0, last = G_MAXUINT; i < dispatches->len && state < table->count;
         i++) {
        const BkDispatch *way = &g_array_index(dispatches, BkDispatch, i);
        if (way->from != table->from || way->entry == last)
            continue;
        last = way->entry;
        g_autofree char *style = g_strdup_printf(" [label=%u]", state++);
        if (owner_of(graph, way->target))
            draw_edge(graph, table->address, way->target, style);
    }
}

static void draw_code(const Graph *graph) {
    const BkAnalysis *analysis = graph->referrer->code->analysis;
    bool *reached = bk_xref_reach(graph->referrer);
    find_routines(graph);
    for (uint32_t address = graph->first; address < graph->end; address++) {
        if (graph->owners[address] == address + 1)
            draw_vertex(graph, address,
                        bk_marked(analysis, address, BK_MARK_ENTRY) ? ", peripheries=2"
                        : reached[address]                          ? ""
                                                                    : ", style=dotted");
        if (graph->owners[address])
            draw_transfer(graph, bk_xref_falls_from(analysis, address), address, false);
    }
    bk_by_address_free(analysis, reached, sizeof(bool));
    g_autoptr(GArray) dispatches = g_array_copy(analysis->dispatches);
    g_array_sort(dispatches, compare_entries);
    for (guint i = 0; i < analysis->tables->len; i++)
        if (g_array_index(analysis->tables, BkFoundTable, i).of_code)
            draw_table(graph, &g_array_index(analysis->tables, BkFoundTable, i), dispatches);
    for (guint i = 0; i < dispatches->len; i++) {
        const BkDispatch *way = &g_array_index(dispatches, BkDispatch, i);
        if (way->entry == way->target)
            draw_transfer(graph, way->from, way->target, false);
    }
}

/* A script's routines are its entries; without a table, every label starts one. */
static void draw_script(const Graph *graph) {
    const BkScript *script = graph->referrer->script;
    GHashTable *starts = script->entries->len ? script->entry_at : script->names;
    for (guint i = 0, owner = 0; i < script->instructions->len; i++) {
        uint32_t offset = bk_script_instruction(script, i)->offset;
        if (!owner || g_hash_table_contains(starts, GUINT_TO_POINTER(offset))) {
            owner = offset + 1;
            draw_vertex(graph, offset, "");
        }
        graph->owners[offset] = owner;
    }
}

static void draw_node(GString *out, const BkReferrer *referrer, guint number) {
    BkAnalysis extent = referrer->code
                            ? *referrer->code->analysis
                            : (BkAnalysis){.end = (uint32_t)referrer->script->bytes.size};
    uint32_t *owners = bk_by_address_new(&extent, sizeof *owners);
    g_autoptr(GHashTable) drawn = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Graph graph = {out, number, referrer, extent.first, extent.end, owners, drawn};
    g_string_append_printf(out, "  subgraph cluster_%u {\n    label=", number);
    append_quoted(out, referrer->node->path);
    g_string_append(out, ";\n");
    (referrer->code ? draw_code : draw_script)(&graph);
    for (guint i = 0; i < referrer->links->len; i++) {
        const BkLink *link = &g_array_index(referrer->links, BkLink, i);
        if (link->access <= BK_ACCESS_CALL)
            draw_transfer(&graph, link->from, link->target, link->access == BK_ACCESS_CALL);
    }
    g_string_append(out, "  }\n");
    bk_by_address_free(&extent, owners, sizeof *owners);
}

const char *bk_xref_graph(BkXref *xref) {
    g_string_assign(xref->graph, "digraph calls {\n  rankdir=LR;\n  node [shape=box];\n");
    for (guint i = 0; i < xref->referrers->len; i++)
        if (!bk_xref_referrer(xref, i)->text)
            draw_node(xref->graph, bk_xref_referrer(xref, i), i);
    return g_string_append(xref->graph, "}\n")->str;
}
