#include "kinds/code/placed.h"

#include "base/lines.h"
#include "kinds/code/code.h"

/* A jump that strays into the padding restarts the program, which no comparison misses. */
#define RESTART "0xC7"

static const BkStatement *statement_at(const BkNode *node, guint index) {
    return &g_array_index(((const BkCode *)node->imported)->assembly->statements, BkStatement,
                          index);
}

static guint statement_count(const BkNode *node) {
    return ((const BkCode *)node->imported)->assembly->statements->len;
}

static BkPlacedInstruction place(const BkNode *node, guint index) {
    const BkStatement *line = statement_at(node, index);
    const BkNode *host = bk_node_host(node);
    int64_t address =
        bk_assembly_section(((const BkCode *)node->imported)->assembly, line->section)->address +
        line->at;
    BkSpan built = bk_data_span(host->built ? host->built : host->data);
    return (BkPlacedInstruction){
        (uint32_t)address, bk_listing_mark(line->comment),
        line->size ? bk_span_cut(built, (size_t)(address - node->load), line->size) : (BkSpan){}};
}

GArray *bk_code_placed_instructions(const BkNode *node) {
    GArray *all = g_array_new(FALSE, FALSE, sizeof(BkPlacedInstruction));
    for (guint i = 0; i < statement_count(node); i++) {
        BkPlacedInstruction line = place(node, i);
        if (statement_at(node, i)->form)
            g_array_append_val(all, line);
    }
    return all;
}

const BkAnnotation *bk_code_annotation_at(const BkNode *node, uint32_t address) {
    return bk_code_annotation(node->model, address);
}

uint32_t bk_code_instruction_at(const BkNode *node, uint32_t address, GString *out,
                                int64_t *operand) {
    const BkAnalysis *analysis = ((const BkCode *)node->model)->analysis;
    BkInstruction instruction;
    if (!bk_marked(analysis, address, BK_MARK_OWN) ||
        !bk_analysis_decode(analysis, address, &instruction))
        return 0;
    analysis->cpu->format(&instruction, analysis->memory + address, NULL, out);
    *operand = instruction.field_size ? (int64_t)instruction.operand : -1;
    return instruction.length;
}

static bool decode(const BkNode *node, guint index, BkInstruction *out) {
    BkPlacedInstruction line = place(node, index);
    return statement_at(node, index)->form &&
           ((const BkCode *)node->model)->analysis->cpu->decode(line.bytes, line.address, out);
}

/* Owned: the addresses before which nothing may be put, because a short jump spans them or
 * something that must stay follows in statements first..end. */
static BkRanges *find_closed(const BkNode *node, guint first, guint end) {
    const BkAnalysis *analysis = ((const BkCode *)node->model)->analysis;
    BkRange all = {place(node, first).address, place(node, end - 1).address};
    BkRanges *closed = bk_ranges_new();
    for (guint i = 0; i < statement_count(node); i++) {
        BkPlacedInstruction line = place(node, i);
        BkInstruction instruction;
        if (i >= first && i < end && bk_marked(analysis, line.original, BK_MARK_ENTRY) &&
            !bk_marked(analysis, line.original, BK_MARK_MOVABLE))
            bk_ranges_add(closed, (BkRange){0, line.address});
        if (!decode(node, i, &instruction) || !instruction.access)
            continue;
        if (instruction.field_size == 0 && bk_range_holds(all, instruction.operand))
            bk_ranges_add(closed, (BkRange){0, instruction.operand});
        if (instruction.field_size == 1)
            bk_ranges_add(closed, (BkRange){MIN(line.address, instruction.operand) + 1,
                                            MAX(line.address, instruction.operand)});
    }
    return closed;
}

/* The first statement that starts a routine of its own and may move; or `end`. An entry in a table
 * of jumps is not one. */
static guint find_opening(const BkNode *node, const char *name, guint first, guint end) {
    const BkAnalysis *analysis = ((const BkCode *)node->model)->analysis;
    g_autoptr(BkRanges) closed = find_closed(node, first, end);
    for (guint i = first + 1; i < end; i++) {
        BkPlacedInstruction line = place(node, i);
        BkInstruction before, after;
        if (decode(node, i - 1, &before) && !bk_falls_through(&before) && decode(node, i, &after) &&
            (before.flow != BK_FLOW_JUMP || after.flow != BK_FLOW_JUMP) &&
            bk_marked(analysis, line.original, BK_MARK_CALLED | BK_MARK_JUMPED) &&
            !bk_ranges_hold(closed, line.address) &&
            strcmp(statement_at(node, i - 1)->place.name, name) == 0)
            return i;
    }
    return end;
}

/* What the statements that end at `end` may grow by. */
static int64_t room_after(const BkNode *node, guint end) {
    const BkStatement *last = statement_at(node, end - 1);
    if (end < statement_count(node) && statement_at(node, end)->section == last->section)
        return statement_at(node, end)->size;
    const BkNode *host = bk_node_host(node);
    int64_t size = (int64_t)bk_data_size(host->built ? host->built : host->data);
    return !host->is_part && place(node, end - 1).address + last->size - node->load == size
               ? bk_yaml_int(host->options, "max_size", 0) - size
               : 0;
}

static BkCodeShift measure(const BkNode *node, guint first, guint end, int64_t distance) {
    BkCodeShift shift = {{place(node, first).address, (int64_t)place(node, end - 1).address +
                                                          statement_at(node, end - 1)->size - 1},
                         (uint32_t)distance};
    for (guint i = first; i < end; i++)
        shift.code_bytes += statement_at(node, i)->form ? statement_at(node, i)->size : 0;
    return shift;
}

GString *bk_code_pad_listing(const BkNode *node, const char *text, const char *name, uint32_t most,
                             GArray *shifts) {
    g_autoptr(GHashTable) padding = g_hash_table_new(NULL, NULL); /* line before it -> size */
    for (guint first = 0, end; first < statement_count(node); first = end) {
        for (end = first + 1;
             end < statement_count(node) && !statement_at(node, end)->elastic &&
             statement_at(node, end)->section == statement_at(node, first)->section;)
            end++;
        int64_t distance = MIN(room_after(node, end), most);
        guint opening = distance > 0 ? find_opening(node, name, first, end) : end;
        if (opening == end)
            continue;
        BkCodeShift shift = measure(node, opening, end, distance);
        g_array_append_val(shifts, shift);
        g_hash_table_insert(padding, GUINT_TO_POINTER(statement_at(node, opening - 1)->place.line),
                            GUINT_TO_POINTER(distance));
    }
    g_autofree char **lines = bk_split_lines(text);
    GString *out = g_string_new(NULL);
    for (guint i = 0; lines[i]; i++) {
        guint size = GPOINTER_TO_UINT(g_hash_table_lookup(padding, GUINT_TO_POINTER(i + 1)));
        g_string_append_c(g_string_append(out, lines[i]), '\n');
        if (size)
            g_string_append_printf(out, "    defs %u," RESTART "\n", size);
    }
    return out;
}
