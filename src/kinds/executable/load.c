/* From an executable's header and parts to its analysis and names. */
#include "base/number.h"
#include "kinds/executable/program.h"

typedef struct Loader {
    BkNode *node;
    BkCode *code;
    BkAnalysis *analysis;
    const BkExecutable *executable;
    GHashTable *taken; /* names */
} Loader;

static void load_sections(const Loader *loader) {
    BkSpan file = bk_data_span(loader->node->data);
    for (guint i = 0; i < loader->executable->sections->len; i++) {
        const BkExeSection *section = bk_exe_section(loader->executable, i);
        uint32_t size = MIN(section->size, section->file_size);
        if (!section->is_program || !size)
            continue;
        bk_analysis_add_bytes(loader->analysis, section->address,
                              bk_span_cut(file, section->offset, size));
        if (section->runs ||
            bk_range_holds(bk_range_sized(section->address, size), loader->executable->entry))
            bk_ranges_add(loader->analysis->loading->code, bk_range_sized(section->address, size));
    }
}

static void load_relocations(const Loader *loader) {
    BkAnalysis *analysis = loader->analysis;
    const GArray *relocations = loader->executable->relocations;
    uint32_t size = analysis->cpu->address_size;
    analysis->loading->has_relocations = relocations->len > 0;
    for (guint i = 0; i < relocations->len; i++) {
        uint32_t address = g_array_index(relocations, uint32_t, i);
        if (!bk_marked(analysis, address, BK_MARK_OWN) ||
            !bk_marked(analysis, (int64_t)address + size - 1, BK_MARK_OWN))
            continue;
        memset(analysis->loading->relocated + address, BK_RELOCATION_REST, size);
        analysis->loading->relocated[address] = BK_RELOCATION_START;
    }
}

/* Makes a label of it, unless the address has one. */
static void give_name(const Loader *loader, uint32_t address, const char *prefix,
                      const char *name) {
    BkCode *code = loader->code;
    if (!*name || !bk_address_exists(loader->analysis, address) ||
        g_hash_table_contains(code->known_names, GUINT_TO_POINTER(address)))
        return;
    char *label =
        bk_arena_printf(code->arena, "%s%s%s", prefix, g_ascii_isdigit(*name) ? "_" : "", name);
    g_strcanon(label, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    if (g_hash_table_contains(loader->taken, label) ||
        loader->analysis->cpu->is_reserved(
            (BkToken){BK_TOKEN_NAME, (uint32_t)strlen(label), label}))
        label = bk_arena_printf(code->arena, "%s_%04" PRIX32, label, address);
    g_hash_table_add(loader->taken, label);
    g_hash_table_insert(code->known_names, GUINT_TO_POINTER(address), label);
    loader->analysis->marks[address] |= BK_MARK_USED;
}

static void load_symbols(const Loader *loader) {
    const BkExecutable *executable = loader->executable;
    BkAnalysis *analysis = loader->analysis;
    for (guint i = 0; i < executable->loader_tables->len; i++)
        bk_analysis_mark(analysis, bk_ranges_at(executable->loader_tables, i), 1,
                         BK_MARK_DATA | BK_MARK_NUMBER);
    for (guint i = 0; i < executable->imports->len; i++) {
        const BkExeSymbol *import = &g_array_index(executable->imports, BkExeSymbol, i);
        bk_analysis_mark(analysis, bk_range_sized(import->address, 1), 1, BK_MARK_NEIGHBOUR);
        give_name(loader, import->address, "", import->name);
    }
    for (guint i = 0; i < executable->exports->len; i++) {
        const BkExeSymbol *export = &g_array_index(executable->exports, BkExeSymbol, i);
        if (bk_ranges_hold(analysis->loading->code, export->address))
            analysis->marks[export->address] |= BK_MARK_ENTRY;
        give_name(loader, export->address, "", export->name);
    }
}

static bool mark_entries(const Loader *loader, BkDiag *diag) {
    BkAnalysis *analysis = loader->analysis;
    const BkYaml *entries = bk_yaml_get(loader->node->options, "entries");
    if (bk_marked(analysis, loader->executable->entry, BK_MARK_OWN))
        analysis->marks[loader->executable->entry] |= BK_MARK_ENTRY;
    bool ok = true;
    for (size_t i = 0; i < bk_yaml_length(entries); i++) {
        const BkYaml *entry = bk_yaml_item(entries, i);
        int64_t address = bk_yaml_int(entry, NULL, 0);
        if (bk_marked(analysis, address, BK_MARK_OWN))
            analysis->marks[address] |= BK_MARK_SEED;
        else
            ok = bk_error(diag, entry->place,
                          "the entry 0x%04" PRIX64 " lies outside the program; give an address as "
                          "the listing's marks have it",
                          address);
    }
    return ok;
}

/* Text can go only where the loader brings it into memory, in one piece, and leaves it alone. */
static void trim_free_space(const Loader *loader, BkRanges *extents) {
    const BkExecutable *executable = loader->executable;
    g_autoptr(BkRanges) unloaded = g_array_copy(extents);
    for (guint i = 0; i < executable->sections->len; i++) {
        const BkExeSection *section = bk_exe_section(executable, i);
        bool straddled = bk_ranges_hold(extents, (int64_t)section->offset + section->file_size);
        bk_ranges_remove(unloaded,
                         bk_range_sized(section->offset, (int64_t)section->file_size - straddled));
    }
    bk_ranges_remove_all(extents, unloaded);
    for (guint i = 0; i < executable->relocations->len; i++) {
        int64_t offset =
            bk_executable_offset(executable, g_array_index(executable->relocations, uint32_t, i));
        bk_ranges_remove(
            extents, bk_range_sized(offset, offset < 0 ? 0 : loader->analysis->cpu->address_size));
    }
}

static void load_parts(const Loader *loader, BkDiag *diag) {
    for (guint i = 0; i < loader->node->children->len; i++) {
        BkNode *part = bk_node_child(loader->node, i);
        if (part->kind == &bk_kind_free)
            trim_free_space(loader, part->extents);
        if (part->kind == &bk_kind_free && !part->extents->len)
            bk_warn(diag, part->options->place,
                    "the loader brings none of '%s' into memory, so no text can move there; 'at' "
                    "takes offsets in the file, inside a section",
                    part->name);
        for (guint j = 0; j < part->extents->len && part->kind != &bk_kind_free; j++) {
            BkRange extent = bk_ranges_at(part->extents, j);
            int64_t address = bk_executable_address(loader->executable, extent.first);
            if (address < 0)
                continue;
            bk_analysis_mark(loader->analysis, bk_range_sized(address, bk_range_size(extent)), 1,
                             BK_MARK_DATA);
            give_name(loader, (uint32_t)address, "", j ? "" : part->name);
        }
    }
}

/* A routine that only jumps to an import is called after it. */
static void name_stubs(const Loader *loader) {
    const BkAnalysis *analysis = loader->analysis;
    for (guint i = 0; i < analysis->uses->len; i++) {
        const BkUse *use = &g_array_index(analysis->uses, BkUse, i);
        if (use->access != BK_ACCESS_JUMP || !bk_marked(analysis, use->target, BK_MARK_NEIGHBOUR) ||
            !bk_marked(analysis, use->from, BK_MARK_CALLED | BK_MARK_USED))
            continue;
        const char *name =
            g_hash_table_lookup(loader->code->known_names, GUINT_TO_POINTER(use->target));
        give_name(loader, use->from, "j_", name ? name : "");
    }
}

bool bk_program_analyse(BkNode *node, BkProgramFile *program, BkDiag *diag) {
    const BkExecutable *executable = program->executable;
    BkCode *code = &program->code;
    const BkCpu *cpu = executable->format == BK_EXE_PE ? &bk_cpu_x86_32 : &bk_cpu_x86_16;
    bk_code_begin(code, bk_analysis_new(cpu, executable->addresses));
    BkLoading *loading = bk_analysis_add_loading(code->analysis);
    loading->entry_segment = executable->entry_segment;
    loading->stack_segment = executable->stack_segment;
    loading->memory_end = executable->memory_end;
    loading->given_data_segment = (int32_t)bk_yaml_int(node->options, "data_segment", -1);
    code->known_names = g_hash_table_new(NULL, NULL);
    code->annotations = bk_listing_annotations(node, code->arena, cpu->is_reserved, diag);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(BkCharset) charset = bk_program_charset(node, diag);
    Loader loader = {node, code, code->analysis, executable, taken};
    load_sections(&loader);
    load_relocations(&loader);
    load_symbols(&loader);
    load_parts(&loader, diag);
    bool ok = mark_entries(&loader, diag);
    if (!bk_code_apply_notes(node, code->analysis, diag) || !ok || !code->annotations || !charset)
        return false;
    bk_analysis_run(code->analysis);
    name_stubs(&loader);
    bk_program_find_strings(node, program, charset);
    bk_code_lay_out(node, code);
    return bk_code_name_addresses(node, code, diag);
}
