/* Telling a packed executable by the marks that its packer leaves. */
#include "codec/executable.h"

typedef struct Mark {
    const char *packer;
    BkExeFormat format;
    uint32_t offset;
    const char *bytes;
} Mark;

static const Mark marks[] = {
    {"DIET", BK_EXE_MZ, 87, "dlz"},         {"DIET", BK_EXE_MZ, 107, "dlz"},
    {"DIET", BK_EXE_MZ, 108, "dlz"},        {"DIET", BK_EXE_MZ, 0x1C, "diet"},
    {"DIET", BK_EXE_COM, 35, "dlz"},        {"DIET", BK_EXE_COM, 65, "dlz"},
    {"LZEXE", BK_EXE_MZ, 0x1C, "LZ09"},     {"LZEXE", BK_EXE_MZ, 0x1C, "LZ91"},
    {"PKLITE", BK_EXE_MZ, 0x1E, "PKLITE"},  {"PKLITE", BK_EXE_MZ, 0x1E, "PKlite"},
    {"PKLITE", BK_EXE_COM, 0x26, "PKlite"}, {"PKLITE", BK_EXE_COM, 0x2E, "PKLITE"},
    {"PKLITE", BK_EXE_COM, 0x30, "PKLITE"},
};

/* UPX's header follows its signature with a small version number. */
static bool has_upx_header(BkSpan file, size_t end) {
    for (size_t at = 0; at < end; at++)
        if (bk_exe_has(file, at, "UPX!") && bk_exe_number(file, at + 4, 1) < 0x20)
            return true;
    return false;
}

static bool is_upx(BkSpan file, const BkExecutable *executable) {
    for (guint i = 0; i < executable->sections->len; i++)
        if (g_str_has_prefix(bk_exe_section(executable, i)->name, "UPX"))
            return true;
    return has_upx_header(file, executable->format == BK_EXE_PE ? 0x400 : 0x80);
}

/* Its header lies between the start of the entry's segment and the entry. */
static bool is_exepack(BkSpan file, const BkExecutable *executable) {
    int64_t offset = bk_executable_offset(executable, executable->entry),
            ip = executable->entry - executable->entry_segment * 16;
    return executable->format == BK_EXE_MZ && offset > 2 && !executable->relocations->len &&
           executable->entry_segment && (ip == 16 || ip == 18) &&
           bk_exe_has(file, (uint64_t)offset - 2, "RB");
}

const char *bk_executable_packer(BkSpan file, const BkExecutable *executable) {
    for (const Mark *mark = marks; mark < marks + G_N_ELEMENTS(marks); mark++)
        if (mark->format == executable->format && bk_exe_has(file, mark->offset, mark->bytes))
            return mark->packer;
    return is_upx(file, executable) ? "UPX" : is_exepack(file, executable) ? "EXEPACK" : NULL;
}
