/* A listing back into the link. */
#include "kinds/code/code.h"
#include "kinds/listing/outline.h"

static bool may_change_size(const BkNode *node) {
    const BkNode *host = bk_node_host(node);
    int64_t size = (int64_t)bk_data_size(host->data);
    return !host->is_part && bk_yaml_int(host->options, "max_size", 0) > size &&
           bk_ranges_hold(node->extents, size - 1);
}

static void place(const BkNode *node, const BkAssembly *assembly, BkSpace *space,
                  const BkRanges *room) {
    if (may_change_size(node))
        space->size = bk_ranges_at(node->extents, node->extents->len - 1).first;
    bk_assembly_place(assembly, space, node->load, room);
}

static bool check_sections(const BkNode *node, const BkAssembly *assembly, BkDiag *diag) {
    const BkNode *host = bk_node_host(node);
    int64_t size =
        MAX((int64_t)bk_data_size(host->data), bk_yaml_int(host->options, "max_size", 0));
    bool ok = true;
    for (guint i = 0; i < assembly->sections->len; i++) {
        const BkSection *section = bk_assembly_section(assembly, i);
        if (section->bytes->len &&
            !bk_range_holds((BkRange){0, size - 1}, section->address - node->load))
            ok = bk_error(diag, section->place,
                          "bytes are put at 0x%04" PRIX64
                          ", outside %s; correct or add the org, and "
                          "name variables with equ",
                          section->address, host->path);
    }
    return ok;
}

/* Linking it alone finds its own faults, and whether it has changed at all. */
static bool try_link(const BkNode *node, BkCode *code, BkDiag *diag) {
    const BkNode *host = bk_node_host(node);
    g_autoptr(BkLink) link = bk_link_new();
    BkSpace *space = bk_link_add_space(link, host->path, host->data);
    space->max_size = INT64_MAX;
    place(node, code->assembly, space, NULL);
    if (!bk_link_run(link, diag))
        return false;
    g_autoptr(BkRanges) left_out = g_array_copy(node->extents);
    for (guint i = 0; i < space->fragments->len; i++) {
        const BkFragment *fragment = space->fragments->pdata[i];
        bk_ranges_remove(left_out, bk_range_sized(fragment->offset, fragment->bytes->len));
    }
    code->trial = bk_data_ref(space->built);
    code->unchanged = left_out->len == 0 && bk_data_equal(space->built, host->data);
    return true;
}

static BkRevision revision(const BkNode *node, const char *name, const char *text, char **base) {
    if (!*base)
        *base = g_string_free(bk_code_write_listing(node), FALSE);
    return (BkRevision){node->path, name, *base, text};
}

/* Owned: the set of its addresses that other parts point at. */
static GHashTable *list_targets(const BkNode *node) {
    GHashTable *targets = g_hash_table_new(NULL, NULL);
    for (guint i = 0; node->is_part && i < node->parent->children->len; i++) {
        const BkNode *other = bk_node_child(node->parent, i);
        for (guint j = 0; other != node && j < other->references->len; j++) {
            int64_t target = g_array_index(other->references, BkNodeReference, j).target;
            if (bk_ranges_hold(node->extents, target))
                g_hash_table_add(targets, GUINT_TO_POINTER(target + node->load));
        }
    }
    return targets;
}

/* Labels are compared with the listing as it was written, since the notes may have changed. */
static void find_moved_labels(const BkNode *node, BkImport *in, const char *text, BkCode *code) {
    g_autoptr(GHashTable) targets = list_targets(node);
    if (g_hash_table_size(targets) == 0)
        return;
    g_autofree char *written = bk_import_base_text(in, BK_CODE_SUFFIX);
    g_autoptr(BkOutline) base = bk_outline_new(revision(node, NULL, text, &written).base, NULL);
    g_autoptr(BkOutline) mine = bk_outline_new(text, base);
    code->moved_labels = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < mine->lines->len; i++) {
        const BkLine *line = bk_outline_line(mine, i);
        void *address = GUINT_TO_POINTER(line->address);
        BkSymbol *label = line->is_moved && g_hash_table_contains(targets, address)
                              ? bk_symbols_find(code->assembly->symbols, line->text)
                              : NULL;
        if (!label || !label->is_label)
            continue;
        g_hash_table_insert(code->moved_labels, address, label);
        code->unchanged &= label->value->value == line->address;
    }
}

void *bk_code_import(const BkNode *node, BkImport *in, BkDiag *diag) {
    g_autofree char *text = bk_import_text(in, BK_CODE_SUFFIX, diag);
    if (!text)
        return NULL;
    const BkCode *original = node->model;
    BkCode *code = g_new0(BkCode, 1);
    bool ok;
    const char *name = bk_import_name(in, BK_CODE_SUFFIX);
    g_autofree char *base = NULL, *unmarked = NULL;
    if (bk_listing_repeats_marks(text)) {
        BkRevision file = revision(node, name, text, &base);
        unmarked = bk_listing_unmark_copies(&file);
    }
    code->assembly = bk_assembly_new(original->analysis->cpu, unmarked ? unmarked : text, name,
                                     bk_import_folder(in), &ok, diag);
    if (ok && code->assembly->statements->len == 0 && node->extents->len)
        ok = bk_error(diag, bk_at(name),
                      "this listing is empty; delete it and unpack again to restore it");
    if (!check_sections(node, code->assembly, diag) || !try_link(node, code, diag) || !ok) {
        g_clear_pointer(&code, bk_code_free);
        BkRevision file = revision(node, name, text, &base);
        bk_listing_explain_renames(&file, diag);
    } else if (bk_import_touched(in, BK_CODE_SUFFIX)) {
        find_moved_labels(node, in, text, code);
    }
    return code;
}

/* A generated equ for something in another part goes wherever that goes. */
static void follow_neighbours(const BkNode *node, const BkAssembly *assembly,
                              const BkSpace *space) {
    for (guint i = 0; i < assembly->equates->len; i++) {
        const BkEquate *equate = &g_array_index(assembly->equates, BkEquate, i);
        const BkExpr *value = equate->symbol->value;
        int64_t offset;
        if (value->type != BK_EXPR_NUMBER || value->value != bk_listing_mark(equate->comment))
            continue;
        const BkNode *owner = bk_code_locate(node, value->value, &offset);
        if (owner && owner != node) {
            equate->symbol->followed_space = space;
            equate->symbol->followed_offset = offset;
        }
    }
}

bool bk_code_encode(const BkNode *node, const void *model, BkEncoder *encoder, BkDiag *diag) {
    const BkCode *code = model;
    BkSpace *space = bk_encoder_space(encoder);
    guint first = space->fragments->len;
    follow_neighbours(node, code->assembly, space);
    place(node, code->assembly, space, node->extents);
    return bk_code_trace_origins(node, space, (BkFragment *const *)space->fragments->pdata + first,
                                 diag);
}

bool bk_code_recheck(const BkNode *node, const void *model, BkEncoder *encoder, BkDiag *diag) {
    const BkAssembly *assembly = ((const BkCode *)model)->assembly;
    BkSpan built = bk_data_span(bk_encoder_space(encoder)->built);
    for (guint i = 0; i < assembly->statements->len; i++) {
        const BkStatement *line = &g_array_index(assembly->statements, BkStatement, i);
        int64_t address = bk_assembly_section(assembly, line->section)->address + line->at;
        BkInstruction instruction;
        if (line->form &&
            (!assembly->cpu->decode(bk_span_cut(built, (size_t)(address - node->load), line->size),
                                    (uint32_t)address, &instruction) ||
             instruction.form != line->form))
            return bk_error(diag, line->place,
                            "the built bytes are not this instruction; does the "
                            "profile put a pointer or checksum here?");
    }
    return true;
}
