#include "machine/registers.h"

const BkRegisterField bk_register_fields[BK_REGISTER_FIELDS] = {
    {"af", BK_Z80_PAIR_AF, 0, 0xFFFF}, {"bc", BK_Z80_PAIR_BC, 0, 0xFFFF},
    {"de", BK_Z80_PAIR_DE, 0, 0xFFFF}, {"hl", BK_Z80_PAIR_HL, 0, 0xFFFF},
    {"ix", BK_Z80_PAIR_IX, 0, 0xFFFF}, {"iy", BK_Z80_PAIR_IY, 0, 0xFFFF},
    {"sp", BK_Z80_PAIR_SP, 0, 0xFFFF}, {"a", BK_Z80_PAIR_AF, 8, 0xFF},
    {"f", BK_Z80_PAIR_AF, 0, 0xFF},    {"b", BK_Z80_PAIR_BC, 8, 0xFF},
    {"c", BK_Z80_PAIR_BC, 0, 0xFF},    {"d", BK_Z80_PAIR_DE, 8, 0xFF},
    {"e", BK_Z80_PAIR_DE, 0, 0xFF},    {"h", BK_Z80_PAIR_HL, 8, 0xFF},
    {"l", BK_Z80_PAIR_HL, 0, 0xFF},
};

const BkRegisterField *bk_register_find(const char *name) {
    for (size_t i = 0; i < BK_REGISTER_FIELDS; i++)
        if (g_ascii_strcasecmp(bk_register_fields[i].name, name) == 0)
            return &bk_register_fields[i];
    return NULL;
}
