#include "codec/pointer.h"

#include "base/ranges.h"

typedef enum Mapping { PLAIN, RELATIVE, LOROM, HIROM, GAMEBOY, BLOCK, MIPS } Mapping;

static const char *const mappings[] = {"plain",   "relative", "lorom", "hirom",
                                       "gameboy", "block",    "mips",  NULL};

const BkKey bk_pointer_keys[] = {
    {"size", BK_KEY_NUMBER, 0,
     "bytes in a pointer: 2, but 3 for `lorom`, `hirom` and `gameboy`, 4 for `block` and `mips`",
     .limits = {1, BK_POINTER_MAX_SIZE}},
    {"endian", BK_KEY_CHOICE, 0, "byte order; little by default", .choices = bk_endian_names},
    {"mapping", BK_KEY_CHOICE, 0, "how the value becomes a position; plain by default",
     .choices = mappings},
    {"base", BK_KEY_NUMBER, 0,
     "the position that value 0 stands for (by default, minus the file's `load`); for `relative`, "
     "counted from the pointer; for banks, the size of a header",
     .limits = {-(INT64_C(1) << 40), INT64_C(1) << 40}},
    {"unit", BK_KEY_NUMBER, 0, "bytes that one step of the value covers", .limits = {1, 65536}},
    {"signed", BK_KEY_FLAG, 0, "whether the value may be negative; true only for `relative`"},
    {"bank_size", BK_KEY_NUMBER, 0, "for `block`: bytes in a block", .limits = {1, 65536}},
    {"bank_address", BK_KEY_NUMBER, 0, "for `block`: the address at which a block appears",
     .limits = {0, 65535}},
    {"first_bank", BK_KEY_NUMBER, 0, "the number of the file's first bank, such as 0x80",
     .limits = {0, 65535}},
    {"bank", BK_KEY_NUMBER, 0, "the bank that two-byte pointers imply; targets stay inside it",
     .limits = {0, 65535}},
    {"none", BK_KEY_NUMBER, 0, "a value that points nowhere"},
    {},
};

static const BkPointerFormat defaults[] = {
    [PLAIN] = {.size = 2},
    [RELATIVE] = {.size = 2, .relative = true, .is_signed = true},
    [LOROM] = {.size = 3, .bank_size = 0x8000, .bank_address = 0x8000},
    [HIROM] = {.size = 3, .bank_size = 0x10000, .first_bank = 0xC0},
    [GAMEBOY] = {.size = 3,
                 .bank_size = 0x4000,
                 .bank_address = 0x4000,
                 .bank_zero_is_fixed = true},
    [BLOCK] = {.size = 4, .bank_size = 0x8000},
    [MIPS] = {.size = 4, .signed_low_half = true},
};

BkPointerFormat bk_pointer_format(const BkYaml *options, int64_t load) {
    BkPointerFormat format = defaults[bk_yaml_choice(options, "mapping", mappings, PLAIN)];
    format.size =
        (uint32_t)bk_yaml_int(options, "size", bk_yaml_get(options, "bank") ? 2 : format.size);
    format.endian = (BkEndian)bk_yaml_choice(options, "endian", bk_endian_names, BK_LITTLE);
    format.unit = bk_yaml_int(options, "unit", 1);
    format.is_signed = bk_yaml_flag(options, "signed", format.is_signed);
    format.bank_size = bk_yaml_int(options, "bank_size", format.bank_size);
    format.bank_address = bk_yaml_int(options, "bank_address", format.bank_address);
    format.first_bank = bk_yaml_int(options, "first_bank", format.first_bank);
    format.implied_bank = bk_yaml_int(options, "bank", format.first_bank);
    format.base = bk_yaml_int(options, "base", format.relative || format.bank_size ? 0 : -load);
    format.has_null = bk_yaml_get(options, "none") != NULL;
    format.null_value = bk_yaml_int(options, "none", 0);
    return format;
}

bool bk_pointer_fetch(const BkPointerFormat *format, BkSpan bytes, BkPointerSite site,
                      uint64_t *stored) {
    uint8_t gathered[BK_POINTER_MAX_SIZE];
    for (uint32_t i = 0; i < format->size; i++) {
        if (!bk_span_holds(bytes, (uint64_t)site.bytes[i], 1))
            return false;
        gathered[i] = bytes.data[site.bytes[i]];
    }
    *stored = bk_load(gathered, format->size, format->endian);
    return true;
}

static int64_t origin(const BkPointerFormat *format, int64_t at) {
    return format->base + (format->relative ? at : 0);
}

static int64_t decode_banked(const BkPointerFormat *format, uint64_t stored) {
    int64_t address = (int64_t)(stored & 0xFFFF);
    if (format->bank_zero_is_fixed && address < format->bank_address)
        return format->base + address;
    int64_t bank = format->size > 2 ? (int64_t)(stored >> 16) : format->implied_bank;
    address -= format->bank_address;
    if (address < 0 || address >= format->bank_size || bank < format->first_bank)
        return -1;
    return format->base + (bank - format->first_bank) * format->bank_size + address;
}

/* From an offset to its address, or back. -1 if no piece has it. */
static int64_t cross_pieces(const GArray *pieces, int64_t value, bool to_address) {
    for (guint i = 0; i < pieces->len; i++) {
        const BkPointerPiece *piece = &g_array_index(pieces, BkPointerPiece, i);
        int64_t shift = piece->address - piece->offsets.first;
        if (bk_range_holds(piece->offsets, to_address ? value : value - shift))
            return to_address ? value + shift : value - shift;
    }
    return -1;
}

int64_t bk_pointer_decode(const BkPointerFormat *format, uint64_t stored, int64_t at) {
    if (format->has_null && stored == (uint64_t)format->null_value)
        return -1;
    if (format->pieces)
        return cross_pieces(format->pieces, (int64_t)stored, false);
    if (format->bank_size)
        return decode_banked(format, stored);
    if (format->signed_low_half)
        stored = (stored - ((stored & 0x8000) << 1)) & UINT32_MAX;
    int64_t value = format->is_signed ? bk_sign_extend(stored, format->size * 8) : (int64_t)stored;
    return origin(format, at) + value * format->unit;
}

bool bk_pointer_encode(const BkPointerFormat *format, int64_t position, int64_t at,
                       uint64_t *stored) {
    int64_t distance = position - origin(format, at);
    uint64_t value = (uint64_t)(distance / format->unit);
    if (format->pieces) {
        value = (uint64_t)cross_pieces(format->pieces, position, true);
    } else if (format->bank_size) {
        int64_t bank = distance / format->bank_size;
        int64_t start = format->bank_zero_is_fixed && bank == 0 ? 0 : format->bank_address;
        value = (uint64_t)(bank + format->first_bank) << 16 |
                (uint64_t)(start + distance % format->bank_size);
    } else if (format->signed_low_half) {
        value += (value & 0x8000) << 1;
    }
    *stored = value & ((UINT64_C(1) << (format->size * 8)) - 1);
    return position >= 0 && bk_pointer_decode(format, *stored, at) == position;
}

BkRange bk_pointer_reach(const BkPointerFormat *format, int64_t at) {
    int64_t count = INT64_C(1) << (format->size * 8);
    int64_t first = origin(format, at);
    if (format->bank_size && format->size <= 2) {
        first += (format->implied_bank - format->first_bank) * format->bank_size;
        return (BkRange){first, first + format->bank_size - 1};
    }
    if (format->bank_size)
        return (BkRange){first,
                         first + ((count >> 16) - format->first_bank) * format->bank_size - 1};
    first -= format->is_signed ? count / 2 * format->unit : 0;
    return (BkRange){first, first + (count - 1) * format->unit};
}
