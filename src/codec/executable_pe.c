/* PE32 files. An RVA is an address less the image base. */
#include "codec/executable.h"

enum {
    OPTIONAL_HEADER = 24,
    CHECKSUM = OPTIONAL_HEADER + 64,
    DIRECTORIES = OPTIONAL_HEADER + 96,
    SECTION_SIZE = 40,
    MOST_SECTIONS = 96,
    MOST_SYMBOLS = 1 << 16,
    LONGEST_NAME = 512,
    LARGEST_IMAGE = 256 << 20,
    I386 = 0x14C,
    PE32 = 0x10B,
};

/* Flags of a section. The top bit says that it is writable. */
enum { CODE = 0x20, DISCARDABLE = 0x02000000, EXECUTABLE = 0x20000000 };

typedef enum Directory {
    EXPORTS,
    IMPORTS,
    RESOURCES,
    RELOCATIONS = 5,
    DEBUGGING,
    DOT_NET = 14
} Directory;

typedef struct Reader {
    BkSpan file;
    size_t header;
    uint32_t base;
    BkExecutable *out;
} Reader;

size_t bk_pe_header_at(BkSpan file) {
    size_t at = bk_exe_number(file, 0x3C, 4);
    return bk_exe_has(file, 0, "MZ") && bk_exe_number(file, at, 4) == 0x4550 ? at : 0;
}

static uint32_t in_header(const Reader *reader, uint32_t offset, size_t size) {
    return bk_exe_number(reader->file, (uint64_t)reader->header + offset, size);
}

/* As RVAs; empty if there is none. */
static BkRange directory(const Reader *reader, Directory which) {
    uint32_t first = in_header(reader, DIRECTORIES + which * 8, 4);
    bool exists = first && which < in_header(reader, DIRECTORIES - 4, 4);
    return bk_range_sized(exists ? first : 0,
                          exists ? in_header(reader, DIRECTORIES + which * 8 + 4, 4) : 0);
}

static uint32_t at_rva(const Reader *reader, int64_t rva, size_t size) {
    int64_t offset = bk_executable_offset(reader->out, reader->base + rva);
    return offset < 0 ? 0 : bk_exe_number(reader->file, (uint64_t)offset, size);
}

static void reserve(const Reader *reader, int64_t rva, int64_t size) {
    bk_ranges_add(reader->out->loader_tables, bk_range_sized(reader->base + rva, size));
}

static const char *printable(const Reader *reader, int64_t offset, size_t most) {
    size_t length = 0;
    while (offset >= 0 && length < most &&
           bk_exe_number(reader->file, (uint64_t)offset + length, 1))
        length++;
    char *text = bk_arena_text(reader->out->arena,
                               length ? (const char *)reader->file.data + offset : "", length);
    for (char *c = text; *c; c++)
        *c = g_ascii_isgraph(*c) && *c != ';' ? *c : '?';
    return text;
}

static const char *name_at(const Reader *reader, int64_t rva) {
    const char *name =
        printable(reader, bk_executable_offset(reader->out, reader->base + rva), LONGEST_NAME);
    reserve(reader, rva, (int64_t)strlen(name) + 1);
    return name;
}

static void read_fields(const Reader *reader) {
    static const struct {
        const char *name;
        uint32_t offset, size;
        bool is_chosen;
    } fields[] = {{"machine", 4, 2},
                  {"sections", 6, 2},
                  {"time stamp", 8, 4},
                  {"characteristics", 22, 2, true},
                  {"entry RVA", 40, 4},
                  {"image base", 52, 4, true},
                  {"section alignment", 56, 4, true},
                  {"file alignment", 60, 4},
                  {"image size", 80, 4},
                  {"header size", 84, 4},
                  {"checksum", CHECKSUM, 4},
                  {"subsystem", 92, 2, true},
                  {"DLL characteristics", 94, 2, true},
                  {"stack reserve", 96, 4, true},
                  {"heap reserve", 104, 4, true}};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        BkExeField field = {fields[i].name, in_header(reader, fields[i].offset, fields[i].size),
                            fields[i].is_chosen};
        g_array_append_val(reader->out->fields, field);
    }
}

static BkExeSection read_section(const Reader *reader, uint32_t at) {
    uint32_t raw_size = in_header(reader, at + 16, 4), flags = in_header(reader, at + 36, 4),
             rva = in_header(reader, at + 12, 4), alignment = MAX(in_header(reader, 56, 4), 1);
    BkExeSection section = {printable(reader, (int64_t)(reader->header + at), 8),
                            reader->base + rva,
                            in_header(reader, at + 8, 4),
                            in_header(reader, at + 20, 4),
                            .runs = flags & (CODE | EXECUTABLE),
                            .is_writable = flags >> 31};
    section.size = section.size ? section.size : raw_size;
    uint64_t mapped = ((uint64_t)section.size + alignment - 1) / alignment * alignment;
    section.file_size = section.offset ? (uint32_t)MIN(raw_size, mapped) : 0;
    section.has_resources = !section.runs && rva == directory(reader, RESOURCES).first;
    section.is_program = section.runs || !((flags & DISCARDABLE) || section.has_resources);
    return section;
}

/* Returns the obstacle. */
static const char *read_sections(const Reader *reader) {
    BkExecutable *out = reader->out;
    uint32_t count = in_header(reader, 6, 2), first = OPTIONAL_HEADER + in_header(reader, 20, 2);
    if (!count || count > MOST_SECTIONS ||
        !bk_span_holds(reader->file, reader->header + first, count * SECTION_SIZE))
        return "cut short or damaged: it has no whole table of 1 to 96 sections";
    int64_t end = (int64_t)reader->base + 16, total = 0;
    for (uint32_t i = 0; i < count; i++) {
        BkExeSection section = read_section(reader, first + i * SECTION_SIZE);
        if (section.address < end)
            return "damaged: its sections overlap";
        if (section.file_size &&
            !bk_span_holds(reader->file, section.offset, MIN(section.size, section.file_size)))
            return bk_arena_printf(out->arena, "cut short: its section %s ends past the file",
                                   section.name);
        section.file_size =
            section.file_size ? (uint32_t)MIN(section.file_size, reader->file.size - section.offset)
                              : 0;
        end = (int64_t)section.address + MAX(section.size, section.file_size);
        total += section.file_size;
        if (end - reader->base > LARGEST_IMAGE || end > UINT32_MAX - 0x10000 ||
            total > 2 * (int64_t)reader->file.size)
            return "too large: bunkai reads programs of up to 256 MiB in memory";
        g_array_append_val(out->sections, section);
        /* The end of an array is an address too. */
        if (section.is_program)
            out->addresses = (BkRange){reader->base, end};
    }
    out->memory_end = (uint32_t)out->addresses.last;
    return out->memory_end ? NULL : "only resources, with no program";
}

static void read_relocations(const Reader *reader) {
    BkRange table = directory(reader, RELOCATIONS);
    int64_t offset = bk_executable_offset(reader->out, reader->base + table.first);
    if (offset < 0)
        return;
    BkReader blocks = {
        bk_span_cut(reader->file, (size_t)offset,
                    MIN((size_t)bk_range_size(table), reader->file.size - (size_t)offset))};
    reserve(reader, table.first, bk_range_size(table));
    while (bk_reader_left(&blocks) >= 8) {
        uint32_t page = (uint32_t)bk_read_uint(&blocks, 4, BK_LITTLE);
        uint64_t size = bk_read_uint(&blocks, 4, BK_LITTLE);
        BkSpan entries = bk_read_span(&blocks, size - 8);
        if (blocks.overrun)
            return;
        for (size_t at = 0; at + 2 <= entries.size; at += 2) {
            uint32_t entry = bk_exe_number(entries, at, 2),
                     address = reader->base + page + entry % 0x1000;
            if (entry >> 12 == 3)
                bk_exe_add_relocation(reader->out, address,
                                      (uint32_t)(entries.data + at - reader->file.data));
        }
    }
}

static void read_library(const Reader *reader, int64_t descriptor) {
    GArray *imports = reader->out->imports;
    const char *library = name_at(reader, at_rva(reader, descriptor + 12, 4));
    uint32_t slots = at_rva(reader, descriptor + 16, 4), names = at_rva(reader, descriptor, 4),
             at = 0;
    names = names ? names : slots;
    for (uint32_t entry;
         imports->len < MOST_SYMBOLS && (entry = at_rva(reader, (int64_t)names + at, 4)); at += 4) {
        const char *name =
            entry >> 31 ? bk_arena_printf(reader->out->arena, "%.*s#%u", (int)strcspn(library, "."),
                                          library, entry & 0xFFFF)
                        : name_at(reader, (int64_t)entry + 2);
        reserve(reader, entry, entry >> 31 ? 0 : 2);
        g_array_append_val(imports, ((BkExeSymbol){reader->base + slots + at, library, name}));
    }
    reserve(reader, names, at + 4);
    reserve(reader, slots, at + 4);
    reserve(reader, descriptor, 40);
}

static void read_exports(const Reader *reader) {
    BkRange table = directory(reader, EXPORTS);
    uint32_t count = table.first ? MIN(at_rva(reader, table.first + 20, 4), MOST_SYMBOLS) : 0,
             named = table.first ? MIN(at_rva(reader, table.first + 24, 4), count) : 0;
    g_autofree const char **names = g_new0(const char *, count + 1);
    for (int64_t i = 0; i < named; i++)
        names[MIN(at_rva(reader, at_rva(reader, table.first + 36, 4) + i * 2, 2), count)] =
            name_at(reader, at_rva(reader, at_rva(reader, table.first + 32, 4) + i * 4, 4));
    for (int64_t i = 0; i < count; i++) {
        uint32_t rva = at_rva(reader, at_rva(reader, table.first + 28, 4) + i * 4, 4);
        /* One that lies in the table is only the name of another library's export. */
        if (rva && !bk_range_holds(table, rva))
            g_array_append_val(reader->out->exports,
                               ((BkExeSymbol){reader->base + rva, NULL, names[i] ? names[i] : ""}));
    }
    reserve(reader, table.first, bk_range_size(table));
}

void bk_pe_read(BkSpan file, BkExecutable *out) {
    Reader reader = {file, bk_pe_header_at(file), 0, out};
    if (in_header(&reader, 4, 2) != I386 || in_header(&reader, OPTIONAL_HEADER, 2) != PE32) {
        out->obstacle = "for 64-bit Windows or another processor, and bunkai reads only 32-bit x86";
        return;
    }
    reader.base = in_header(&reader, 52, 4);
    read_fields(&reader);
    out->obstacle = read_sections(&reader);
    if (!out->obstacle && directory(&reader, DOT_NET).first)
        out->obstacle = "a .NET program, which holds no x86 code";
    if (out->obstacle)
        return;
    out->entry = in_header(&reader, 40, 4) ? (int64_t)reader.base + in_header(&reader, 40, 4) : -1;
    read_relocations(&reader);
    int64_t first = directory(&reader, IMPORTS).first;
    for (int64_t at = first; first && at - first < MOST_SYMBOLS && at_rva(&reader, at + 12, 4);
         at += 20)
        read_library(&reader, at);
    read_exports(&reader);
    for (Directory which = RESOURCES; which <= DEBUGGING; which += DEBUGGING - RESOURCES)
        reserve(&reader, directory(&reader, which).first, bk_range_size(directory(&reader, which)));
}

BkRange bk_pe_checksum_range(BkSpan file) {
    size_t header = bk_pe_header_at(file);
    return bk_range_sized((int64_t)(header + CHECKSUM),
                          header && bk_span_holds(file, header + CHECKSUM, 4) ? 4 : 0);
}
