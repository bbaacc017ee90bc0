#include "codec/executable.h"

enum { MZ_HEADER_SIZE = 28, LARGEST_COM = 0xFF00, PROBED_SIZE = 0x1000 };

/* CP/M and MSX-DOS have .COM files too, in Z80 code. They call or jump to address 5, and often
 * start with a jump, which would be x86's `ret`. */
static bool is_dos_com(BkSpan file) {
    int64_t votes = 0;
    for (size_t i = 0; i + 1 < file.size; i++) {
        const uint8_t *at = file.data + i;
        votes += at[0] == 0xCD && (at[1] == 0x21 || at[1] == 0x20);
        votes -=
            (at[0] == 0xCD || at[0] == 0xC3) && i + 2 < file.size && at[1] == 5 && !at[2] ? 2 : 0;
    }
    return file.size && file.data[0] != 0xC3 && votes >= 0;
}

static bool is_mz(BkSpan start) {
    return start.size >= MZ_HEADER_SIZE && bk_exe_number(start, 2, 2) <= 512 &&
           bk_exe_number(start, 4, 2) && bk_exe_number(start, 8, 2) >= 2 &&
           bk_exe_number(start, 8, 2) <= bk_exe_number(start, 4, 2) * 32;
}

BkExeFormat bk_executable_probe(BkData *file, const char *name) {
    size_t size = bk_data_size(file), length = strlen(name);
    g_autoptr(BkData) head = bk_data_slice(file, 0, MIN(size, PROBED_SIZE));
    BkSpan start = bk_data_span(head);
    if (bk_exe_has(start, 0, "MZ") && bk_pe_header_at(bk_data_span(file)))
        return BK_EXE_PE;
    if (bk_exe_has(start, 0, "MZ") || bk_exe_has(start, 0, "ZM"))
        return is_mz(start) ? BK_EXE_MZ : BK_EXE_NONE;
    return length > 4 && g_ascii_strcasecmp(name + length - 4, ".com") == 0 &&
                   size <= LARGEST_COM && is_dos_com(bk_data_span(file))
               ? BK_EXE_COM
               : BK_EXE_NONE;
}

BkExecutable *bk_executable_read(BkSpan file, BkExeFormat format) {
    BkExecutable *out = g_new(BkExecutable, 1);
    *out = (BkExecutable){bk_arena_new(),
                          format,
                          .fields = g_array_new(FALSE, FALSE, sizeof(BkExeField)),
                          .sections = g_array_new(FALSE, FALSE, sizeof(BkExeSection)),
                          .relocations = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
                          .relocation_entries = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
                          .imports = g_array_new(FALSE, FALSE, sizeof(BkExeSymbol)),
                          .exports = g_array_new(FALSE, FALSE, sizeof(BkExeSymbol)),
                          .loader_tables = bk_ranges_new(),
                          .entry = -1};
    (format == BK_EXE_PE ? bk_pe_read : format == BK_EXE_MZ ? bk_mz_read : bk_com_read)(file, out);
    const char *packer = bk_executable_packer(file, out);
    if (packer)
        out->obstacle = bk_arena_printf(
            out->arena, "packed with %s; unpack it with %s, and give bunkai the result", packer,
            strcmp(packer, "UPX") == 0 ? "`upx -d`" : "a tool such as UNP or Deark");
    return out;
}

void bk_executable_free(BkExecutable *executable) {
    if (!executable)
        return;
    GArray *arrays[] = {executable->fields,       executable->sections,
                        executable->relocations,  executable->relocation_entries,
                        executable->imports,      executable->exports,
                        executable->loader_tables};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    bk_arena_free(executable->arena);
    g_free(executable);
}

const BkExeSection *bk_executable_section(const BkExecutable *executable, int64_t address) {
    for (guint i = 0; i < executable->sections->len; i++) {
        const BkExeSection *section = bk_exe_section(executable, i);
        if (bk_range_holds(bk_range_sized(section->address, section->file_size), address))
            return section;
    }
    return NULL;
}

int64_t bk_executable_offset(const BkExecutable *executable, int64_t address) {
    const BkExeSection *section = bk_executable_section(executable, address);
    return section ? address - section->address + section->offset : -1;
}

int64_t bk_executable_address(const BkExecutable *executable, int64_t offset) {
    for (guint i = 0; i < executable->sections->len; i++) {
        const BkExeSection *section = bk_exe_section(executable, i);
        if (bk_range_holds(bk_range_sized(section->offset, section->file_size), offset))
            return offset - section->offset + section->address;
    }
    return -1;
}
