/* The headers of DOS and Windows executables. See docs/formats/executables.md. */
#pragma once

#include "base/arena.h"
#include "base/data.h"
#include "base/ranges.h"

typedef enum BkExeFormat { BK_EXE_NONE, BK_EXE_COM, BK_EXE_MZ, BK_EXE_PE } BkExeFormat;

typedef struct BkExeField {
    const char *name;
    uint32_t value;
    bool is_chosen; /* by its author; the others follow from the layout, or from the clock */
} BkExeField;

typedef struct BkExeSection {
    const char *name;
    uint32_t address, size;     /* in memory */
    uint32_t offset, file_size; /* what the loader takes from the file; it may pass `size` */
    bool runs, is_writable, has_resources;
    bool is_program; /* not resources, relocations or debugging data */
} BkExeSection;

typedef struct BkExeSymbol {
    uint32_t address;           /* of an import's slot, or of what is exported */
    const char *library, *name; /* printable ASCII; an export has no library */
} BkExeSymbol;

/* An address is a virtual address, or under DOS 16 * segment + offset. */
typedef struct BkExecutable {
    BkArena *arena;
    BkExeFormat format;
    const char *obstacle;       /* why its code cannot be read, to follow "this is"; or NULL */
    GArray *fields;             /* BkExeField */
    GArray *sections;           /* BkExeSection, by address */
    GArray *relocations;        /* uint32_t: the address of each, in the file's order */
    GArray *relocation_entries; /* uint32_t: where in the file each is listed */
    GArray *imports, *exports;  /* BkExeSymbol */
    BkRanges *loader_tables;    /* the addresses of what only the loader reads */
    BkRange addresses;          /* all that the program can name */
    uint32_t memory_end;        /* of what the loader reserves */
    int64_t entry;              /* or -1 */
    uint16_t entry_segment, stack_segment, stack_pointer;
} BkExecutable;

/* Looks only at the first bytes, and for a COM file at its name and the calls that it makes. */
BkExeFormat bk_executable_probe(BkData *file, const char *name);
/* Never fails: damage becomes the `obstacle`. */
BkExecutable *bk_executable_read(BkSpan file, BkExeFormat format);
void bk_executable_free(BkExecutable *executable);

/* The section whose bytes in the file hold the address, or NULL. */
const BkExeSection *bk_executable_section(const BkExecutable *executable, int64_t address);
/* Either gives -1 for what is not both in the file and in memory. */
int64_t bk_executable_offset(const BkExecutable *executable, int64_t address);
int64_t bk_executable_address(const BkExecutable *executable, int64_t offset);

/* Takes a file that was `before`, and returns it with its relocations and any PE checksum put
 * right. */
BkData *bk_executable_seal(BkData *before, BkData *file, const char *name, BkDiag *diag);
/* Where that checksum lies; empty if the file is no PE. */
BkRange bk_pe_checksum_range(BkSpan file);

/* For the readers of each format. */

void bk_com_read(BkSpan file, BkExecutable *out);
void bk_mz_read(BkSpan file, BkExecutable *out);
void bk_pe_read(BkSpan file, BkExecutable *out);
/* The offset of the PE signature, or 0. */
size_t bk_pe_header_at(BkSpan file);
/* The name of what packed it, or NULL. */
const char *bk_executable_packer(BkSpan file, const BkExecutable *executable);

static inline const BkExeSection *bk_exe_section(const BkExecutable *executable, guint index) {
    return &g_array_index(executable->sections, BkExeSection, index);
}

static inline void bk_exe_add_relocation(BkExecutable *out, uint32_t address, uint32_t entry) {
    g_array_append_val(out->relocations, address);
    g_array_append_val(out->relocation_entries, entry);
}

/* Zero past the end. */
static inline uint32_t bk_exe_number(BkSpan file, uint64_t offset, size_t size) {
    return bk_span_holds(file, offset, size)
               ? (uint32_t)bk_load(file.data + offset, size, BK_LITTLE)
               : 0;
}

static inline bool bk_exe_has(BkSpan file, uint64_t offset, const char *bytes) {
    return bk_span_holds(file, offset, strlen(bytes)) &&
           memcmp(file.data + offset, bytes, strlen(bytes)) == 0;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkExecutable, bk_executable_free)
