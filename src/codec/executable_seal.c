/* What must follow a change to an executable's bytes: its relocations, and its checksum. The loader
 * adds to every relocated field, so one that a patch has overwritten would garble the patch. */
#include "base/diag.h"
#include "codec/executable.h"

enum { FAR_CALL = 0x9A, FAR_JUMP = 0xEA, PUSH = 0x68, MOV = 0xB8, NEARBY = 16, PAGE = 0x1000 };
enum { MZ_RELOCATION_COUNT = 6, HIGHLOW = 3 << 12, SEGMENT_BELOW_IMAGE = 0xFFF0 };

typedef struct Mender {
    BkSpan old, now;
    uint8_t *out;
    const BkExecutable *executable;
    uint32_t size;      /* of a relocated field */
    BkRanges *segments; /* the values that were relocated, under DOS */
    GHashTable *sites;  /* the offsets that are relocated, and stay so */
    const char *name;
    BkDiag *diag;
} Mender;

static bool is_dos(const Mender *mender) {
    return mender->executable->format == BK_EXE_MZ;
}

static int64_t site_of(const BkExecutable *executable, guint index) {
    return bk_executable_offset(executable,
                                g_array_index(executable->relocations, uint32_t, index));
}

static uint32_t field(const Mender *mender, BkSpan file, int64_t at) {
    return bk_exe_number(file, (uint64_t)at, mender->size);
}

static bool is_in_program(const Mender *mender, uint32_t value) {
    return is_dos(mender)
               ? value <= mender->executable->memory_end / 16 || value >= SEGMENT_BELOW_IMAGE
               : bk_range_holds(mender->executable->addresses, value);
}

static bool ends_far_branch(BkSpan file, int64_t at) {
    uint32_t opcode = bk_exe_number(file, (uint64_t)at - 3, 1);
    return opcode == FAR_CALL || opcode == FAR_JUMP;
}

static bool is_segment_operand(BkSpan file, int64_t at) {
    uint32_t opcode = bk_exe_number(file, (uint64_t)at - 1, 1);
    return ends_far_branch(file, at) || opcode == PUSH || (opcode & ~7U) == MOV;
}

static bool is_changed(const Mender *mender, int64_t at) {
    return field(mender, mender->old, at) != field(mender, mender->now, at);
}

/* Nearly any small word could be a segment, so under DOS the instruction counts too. */
static bool has_lost_opcode(const Mender *mender, int64_t at) {
    if (!is_dos(mender))
        return false;
    if (ends_far_branch(mender->old, at))
        return !ends_far_branch(mender->now, at);
    return is_segment_operand(mender->old, at) && !is_segment_operand(mender->now, at) &&
           !bk_ranges_hold(mender->segments, field(mender, mender->now, at));
}

/* `lost` is the value of an overwritten field nearby, or -1. */
static bool lacks_relocation(const Mender *mender, int64_t at, int64_t lost) {
    uint32_t value = field(mender, mender->now, at);
    const BkExeSection *section =
        bk_executable_section(mender->executable, bk_executable_address(mender->executable, at));
    if (!section || !section->runs || g_hash_table_contains(mender->sites, GSIZE_TO_POINTER(at)))
        return false;
    if (is_dos(mender) && ends_far_branch(mender->now, at))
        return (is_changed(mender, at) || !ends_far_branch(mender->old, at)) &&
               bk_ranges_hold(mender->segments, value);
    return is_changed(mender, at) &&
           (is_dos(mender) ? value == lost && is_segment_operand(mender->now, at)
                           : is_in_program(mender, value));
}

/* Where the patch has put an address that the relocation at `at` can serve instead; or -1. */
static int64_t find_successor(const Mender *mender, int64_t at) {
    int64_t page = bk_executable_address(mender->executable, at) / PAGE;
    for (int64_t other = MAX(at - NEARBY, 0); other <= at + NEARBY; other++)
        if (lacks_relocation(mender, other, field(mender, mender->old, at)) &&
            (is_dos(mender) || bk_executable_address(mender->executable, other) / PAGE == page))
            return other;
    return -1;
}

static void write_entry(const Mender *mender, uint32_t entry, int64_t address) {
    if (!is_dos(mender)) {
        bk_store(mender->out + entry, 2, BK_LITTLE,
                 address < 0 ? 0 : HIGHLOW + (uint64_t)address % PAGE);
    } else if (address >= 0) {
        bk_store(mender->out + entry, 4, BK_LITTLE, (uint64_t)(address / 16 << 16 | address % 16));
    } else {
        uint64_t last = bk_load(mender->out + MZ_RELOCATION_COUNT, 2, BK_LITTLE) - 1;
        memmove(mender->out + entry,
                mender->out + g_array_index(mender->executable->relocation_entries, uint32_t, last),
                4);
        bk_store(mender->out + MZ_RELOCATION_COUNT, 2, BK_LITTLE, last);
    }
}

static void mend_relocation(const Mender *mender, guint index) {
    const BkExecutable *executable = mender->executable;
    int64_t at = site_of(executable, index);
    if (at < 0 ||
        !(has_lost_opcode(mender, at) || (is_in_program(mender, field(mender, mender->old, at)) &&
                                          !is_in_program(mender, field(mender, mender->now, at)))))
        return;
    int64_t successor = find_successor(mender, at);
    if (successor < 0 && !is_changed(mender, at))
        return;
    write_entry(mender, g_array_index(executable->relocation_entries, uint32_t, index),
                bk_executable_address(executable, successor));
    BkPlace place = bk_at_offset(mender->name, (uint64_t)at);
    if (successor < 0) {
        bk_note(mender->diag, place, "this is no longer an address, so its relocation is removed");
        return;
    }
    g_hash_table_add(mender->sites, GSIZE_TO_POINTER(successor));
    bk_note(mender->diag, place, "the relocation here follows its address to offset 0x%" PRIX64,
            successor);
}

/* The bytes may as well be part of other instructions, so this can only ask. */
static void warn_of_new_address(const Mender *mender) {
    for (int64_t at = 0; at < (int64_t)mender->now.size; at++) {
        if (mender->old.data[at] == mender->now.data[at])
            continue;
        for (int64_t first = MAX(at + 1 - mender->size, 0); first <= at; first++) {
            if (!lacks_relocation(mender, first, -1))
                continue;
            bk_warn(mender->diag, bk_at_offset(mender->name, (uint64_t)first),
                    "this looks like a new %s, and has no relocation; if it is one, put it within "
                    "%d bytes of one that the patch overwrites, or add it to the relocation table",
                    is_dos(mender) ? "far call or jump" : "address", NEARBY);
            return;
        }
    }
}

static bool has_same_table(const BkExecutable *old, const BkExecutable *now) {
    return !old->obstacle && !now->obstacle && now->relocations->len &&
           old->relocations->len == now->relocations->len &&
           memcmp(old->relocations->data, now->relocations->data,
                  now->relocations->len * sizeof(uint32_t)) == 0;
}

/* Whoever has changed the table, such as a linker, has taken care of it. */
static void mend_relocations(Mender *mender, BkExeFormat format) {
    g_autoptr(BkExecutable) old = bk_executable_read(mender->old, format);
    g_autoptr(BkExecutable) now = bk_executable_read(mender->now, format);
    if (mender->old.size > mender->now.size || !has_same_table(old, now))
        return;
    g_autoptr(BkRanges) segments = mender->segments = bk_ranges_new();
    g_autoptr(GHashTable) sites = mender->sites = g_hash_table_new(NULL, NULL);
    mender->executable = now;
    mender->now.size = mender->old.size;
    for (guint i = 0; i < now->relocations->len; i++) {
        int64_t at = site_of(now, i);
        if (at >= 0)
            g_hash_table_add(sites, GSIZE_TO_POINTER(at));
        if (at >= 0 && is_dos(mender))
            bk_ranges_add(segments, bk_range_sized(field(mender, mender->old, at), 1));
    }
    /* Backwards, since removing an entry under DOS puts the last one in its place. */
    for (guint i = now->relocations->len; i-- > 0;)
        mend_relocation(mender, i);
    warn_of_new_address(mender);
}

static void store_checksum(uint8_t *bytes, size_t size) {
    BkRange range = bk_pe_checksum_range((BkSpan){bytes, size});
    if (!bk_range_size(range) || !bk_load(bytes + range.first, 4, BK_LITTLE))
        return;
    memset(bytes + range.first, 0, 4);
    uint64_t sum = 0;
    for (size_t i = 0; i < size; i++)
        sum += (uint64_t)bytes[i] << (i % 2 * 8);
    while (sum >> 16)
        sum = (sum & 0xFFFF) + (sum >> 16);
    bk_store(bytes + range.first, 4, BK_LITTLE, sum + size);
}

BkData *bk_executable_seal(BkData *before, BkData *file, const char *name, BkDiag *diag) {
    BkExeFormat format = bk_executable_probe(file, "");
    if (format == BK_EXE_NONE)
        return file;
    g_autoptr(BkData) taken = file;
    BkSpan now = bk_data_span(taken);
    uint8_t *bytes = g_memdup2(now.data, now.size);
    mend_relocations(&(Mender){bk_data_span(before), now, bytes,
                               .size = format == BK_EXE_PE ? 4 : 2, .name = name, .diag = diag},
                     format);
    store_checksum(bytes, now.size);
    return bk_data_take(bytes, now.size);
}
