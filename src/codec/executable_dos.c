/* COM and MZ files. */
#include "codec/executable.h"

enum { PAGE = 512, PARAGRAPH = 16, COM_START = 0x100, SEGMENT = 0x10000, MEMORY = 0x100000 };

typedef enum MzField {
    SIGNATURE,
    LAST_PAGE,
    PAGES,
    RELOCATIONS,
    HEADER_SIZE,
    LEAST_MEMORY,
    MOST_MEMORY,
    SS,
    SP,
    CHECKSUM,
    IP,
    CS,
    RELOCATIONS_AT,
    OVERLAY,
    FIELD_COUNT
} MzField;

static const char *const field_names[FIELD_COUNT] = {NULL,
                                                     "bytes in last page",
                                                     "pages",
                                                     "relocations",
                                                     "header paragraphs",
                                                     "least extra paragraphs",
                                                     "most extra paragraphs",
                                                     "initial SS",
                                                     "initial SP",
                                                     "checksum",
                                                     "initial IP",
                                                     "initial CS",
                                                     "relocation table offset",
                                                     "overlay number"};

static void add_image(BkExecutable *out, uint32_t address, uint32_t offset, uint32_t size) {
    g_array_append_val(out->sections, ((BkExeSection){"image", address, size, offset, size, true,
                                                      true, false, true}));
}

void bk_com_read(BkSpan file, BkExecutable *out) {
    if (!file.size || file.size > SEGMENT - COM_START) {
        out->obstacle = "no COM file, which has 1 to 65,280 bytes";
        return;
    }
    add_image(out, COM_START, 0, (uint32_t)file.size);
    out->addresses = bk_range_sized(0, SEGMENT);
    out->memory_end = COM_START + (uint32_t)file.size;
    out->entry = COM_START;
}

static void read_relocations(BkSpan file, const uint32_t *fields, uint32_t size,
                             BkExecutable *out) {
    if (fields[RELOCATIONS] &&
        !bk_span_holds(file, fields[RELOCATIONS_AT], fields[RELOCATIONS] * 4ULL)) {
        out->obstacle = "damaged: its relocations lie past the end of the file";
        return;
    }
    for (uint32_t i = 0, at = fields[RELOCATIONS_AT]; i < fields[RELOCATIONS]; i++, at += 4) {
        uint32_t address =
            (bk_exe_number(file, at + 2, 2) * PARAGRAPH + bk_exe_number(file, at, 2)) % MEMORY;
        bk_exe_add_relocation(out, address, at);
        /* A segment that is only reserved lies past the image. */
        uint32_t base =
            bk_exe_number(file, fields[HEADER_SIZE] * PARAGRAPH + address, 2) * PARAGRAPH;
        if (address + 2 <= size)
            out->addresses.last = MAX(out->addresses.last, MIN(base + SEGMENT, MEMORY) - 1);
    }
}

/* Such a file's DOS program only says that it needs another system. */
static bool is_stub(BkSpan file, const uint32_t *fields) {
    uint32_t at = fields[RELOCATIONS_AT] >= 0x40 && fields[HEADER_SIZE] >= 4
                      ? bk_exe_number(file, 0x3C, 4)
                      : 0;
    return at >= 0x40 &&
           (bk_exe_has(file, at, "NE") || bk_exe_has(file, at, "LE") || bk_exe_has(file, at, "LX"));
}

void bk_mz_read(BkSpan file, BkExecutable *out) {
    uint32_t fields[FIELD_COUNT];
    for (uint32_t i = 0; i < FIELD_COUNT; i++) {
        fields[i] = bk_exe_number(file, i * 2, 2);
        if (field_names[i])
            g_array_append_val(out->fields, ((BkExeField){field_names[i], fields[i],
                                                          i == LEAST_MEMORY || i == MOST_MEMORY ||
                                                              i == SP || i == OVERLAY}));
    }
    int64_t header = fields[HEADER_SIZE] * PARAGRAPH,
            end = (int64_t)fields[PAGES] * PAGE -
                  (fields[LAST_PAGE] ? PAGE - (int64_t)fields[LAST_PAGE] : 0);
    /* DOS forgives a last page that is not all there. */
    if (end - PAGE >= (int64_t)file.size || header >= MIN(end, (int64_t)file.size)) {
        out->obstacle = bk_arena_printf(
            out->arena,
            "cut short or damaged: its header wants a program from byte %" G_GINT64_FORMAT
            " to %" G_GINT64_FORMAT ", and the file has %" G_GSIZE_FORMAT,
            header, end, file.size);
        return;
    }
    uint32_t size = (uint32_t)(MIN(end, (int64_t)file.size) - header);
    if (size > MEMORY || is_stub(file, fields)) {
        out->obstacle =
            "for a DOS extender, OS/2 or 16-bit Windows, whose formats bunkai does not read";
        return;
    }
    add_image(out, 0, (uint32_t)header, size);
    out->memory_end = MIN(size + PARAGRAPH - 1 + fields[LEAST_MEMORY] * PARAGRAPH, MEMORY) /
                      PARAGRAPH * PARAGRAPH;
    out->addresses = bk_range_sized(0, MAX(out->memory_end, size + SEGMENT));
    out->entry = (fields[CS] * PARAGRAPH + fields[IP]) % MEMORY;
    out->entry_segment = (uint16_t)fields[CS];
    out->stack_segment = (uint16_t)fields[SS];
    out->stack_pointer = (uint16_t)fields[SP];
    read_relocations(file, fields, size, out);
    if (out->entry >= size)
        out->obstacle = "damaged: its entry point lies outside the program";
}
