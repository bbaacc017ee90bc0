/* An executable's header, sections, imports and relocations, in the listing and in the report. */
#include "base/number.h"
#include "kinds/executable/program.h"

enum { RELOCATIONS_PER_LINE = 10 };

static const char *format_name(const BkExecutable *executable) {
    return executable->format == BK_EXE_PE   ? "Windows PE"
           : executable->format == BK_EXE_MZ ? "DOS MZ"
                                             : "DOS COM";
}

static const char *manner_of(const BkExeSection *section) {
    return !section->is_program   ? "not listed"
           : section->runs        ? "code"
           : section->is_writable ? "data"
                                  : "constants";
}

static const BkExeSymbol *symbol_at(const GArray *symbols, guint index) {
    return &g_array_index(symbols, BkExeSymbol, index);
}

size_t bk_program_trailer_size(const BkProgramFile *program) {
    size_t end = 0;
    for (guint i = 0; i < program->executable->sections->len; i++) {
        const BkExeSection *section = bk_exe_section(program->executable, i);
        end = MAX(end, section->file_size ? (size_t)section->offset + section->file_size : 0);
    }
    return end ? bk_data_size(program->file) - end : 0;
}

static void write_tables(const BkProgramFile *program, GString *out) {
    const BkExecutable *executable = program->executable;
    for (guint i = 0; i < executable->fields->len; i++) {
        const BkExeField *field = &g_array_index(executable->fields, BkExeField, i);
        g_string_append_printf(out, ";|   %-24s 0x%04" PRIX32 "\n", field->name, field->value);
    }
    g_string_append(out, ";|\n;| Section    address      size  in the file at\n");
    for (guint i = 0; i < executable->sections->len; i++) {
        const BkExeSection *section = bk_exe_section(executable, i);
        g_string_append_printf(
            out, ";|   %-8s 0x%06" PRIX32 "  0x%06" PRIX32 "  0x%06" PRIX32 "  %s\n", section->name,
            section->address, section->size, section->offset, manner_of(section));
    }
    if (bk_program_trailer_size(program))
        g_string_append_printf(out, ";| %zu more bytes follow in the file, and are not loaded.\n",
                               bk_program_trailer_size(program));
    if (executable->imports->len)
        g_string_append_printf(out, ";|\n;| Imports: %u\n", executable->imports->len);
    for (guint i = 0; i < executable->imports->len; i++) {
        const BkExeSymbol *import = symbol_at(executable->imports, i);
        g_string_append_printf(out, ";|   0x%06" PRIX32 "  %s  %s\n", import->address,
                               import->library, import->name);
    }
    if (executable->exports->len)
        g_string_append_printf(out, ";|\n;| Exports: %u\n", executable->exports->len);
    for (guint i = 0; i < executable->exports->len; i++)
        g_string_append_printf(out, ";|   0x%06" PRIX32 "  %s\n",
                               symbol_at(executable->exports, i)->address,
                               symbol_at(executable->exports, i)->name);
}

void bk_program_write_header(const BkNode *node, GString *out) {
    const BkProgramFile *program = node->model;
    const BkAnalysis *analysis = program->code.analysis;
    g_autofree char *path = bk_notes_spell_node(node->path);
    g_string_append_printf(out, ";| %s: a %s executable\n", path, format_name(program->executable));
    if (analysis)
        g_string_append(out, ";| This listing is for reading, and is never assembled. Rename "
                             "labels and add comments;\n"
                             ";| to change the code, write a named patch in the profile. Each ;@ "
                             "mark is an address.\n");
    else
        g_string_append_printf(out, ";| Not analysed: this is %s.\n",
                               program->executable->obstacle);
    g_string_append(out, ";|\n");
    write_tables(program, out);
    g_string_append_printf(out, ";|\n;| Relocations: %u%s\n", program->executable->relocations->len,
                           program->executable->relocations->len ? ", listed at the end" : "");
    if (analysis && program->executable->format == BK_EXE_MZ)
        g_string_append_printf(
            out, ";| An address is 16 * segment + offset. DS is taken to be 0x%04X%s.\n",
            analysis->loading->data_segment,
            analysis->loading->is_borland ? ", Borland's DGROUP" : "");
    g_string_append_c(out, '\n');
}

GString *bk_program_write_listing(const BkNode *node) {
    const BkProgramFile *program = node->model;
    const GArray *relocations = program->executable->relocations;
    GString *out = program->code.analysis ? bk_code_write_listing(node) : g_string_new(NULL);
    if (!program->code.analysis)
        bk_program_write_header(node, out);
    if (!relocations->len)
        return out;
    g_string_append(out, "\n;| Relocations, as addresses:");
    for (guint i = 0; i < relocations->len; i++)
        bk_append_hex(g_string_append(out, i % RELOCATIONS_PER_LINE ? " " : "\n;|   "),
                      g_array_index(relocations, uint32_t, i), 5);
    return g_string_append_c(out, '\n');
}

static void show_symbols(const BkNode *node, const char *title, const GArray *symbols,
                         BkDescription *out) {
    if (symbols->len)
        bk_show_table(out, title, (const char *[]){"Name", "Library", "Address", NULL});
    for (guint i = 0; i < symbols->len; i++) {
        const BkExeSymbol *symbol = symbol_at(symbols, i);
        bk_show_link(out, symbol->name, node, symbol->address);
        bk_show_cell(out, "%s", symbol->library ? symbol->library : "");
        bk_show_cell(out, "0x%06" PRIX32, symbol->address);
    }
}

bool bk_program_describe(const BkNode *node, BkDescription *out, [[maybe_unused]] BkDiag *diag) {
    const BkExecutable *executable = ((const BkProgramFile *)node->model)->executable;
    bk_show_fact(out, "Format", "%s", format_name(executable));
    bk_show_fact(out, "Relocations", "%u", executable->relocations->len);
    if (executable->obstacle)
        bk_show_fact(out, "Not analysed", "this is %s", executable->obstacle);
    bk_show_table(out, "Sections",
                  (const char *[]){"Name", "Address", "Size", "File offset", "Holds", NULL});
    for (guint i = 0; i < executable->sections->len; i++) {
        const BkExeSection *section = bk_exe_section(executable, i);
        bool is_listed = section->is_program && section->file_size && !executable->obstacle;
        bk_show_link(out, section->name, is_listed ? node : NULL,
                     is_listed ? (int64_t)section->address : -1);
        bk_show_cell(out, "0x%06" PRIX32, section->address);
        bk_show_cell(out, "%" PRIu32, section->size);
        bk_show_cell(out, "0x%06" PRIX32, section->offset);
        bk_show_cell(out, "%s", manner_of(section));
    }
    show_symbols(node, "Imports", executable->imports, out);
    show_symbols(node, "Exports", executable->exports, out);
    g_autoptr(GString) listing = bk_program_write_listing(node);
    bk_show_listing(out, listing->str);
    return true;
}
