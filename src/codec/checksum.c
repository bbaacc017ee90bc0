#include "codec/checksum.h"

#include <zlib.h>

const char *const bk_sum_methods[] = {"sum",       "sum16", "xor", "crc16-ccitt",
                                      "crc16-arc", "crc32", NULL};
const char *const bk_sum_finishes[] = {"plain", "negate", "invert", NULL};

static uint64_t add_byte(const BkSum *sum, uint64_t total, uint64_t byte, size_t index) {
    switch (sum->method) {
    case BK_SUM_WORDS:
        return total + (byte << (index % 2 == (sum->endian == BK_LITTLE) ? 8 : 0));
    case BK_SUM_XOR:
        return total ^ byte;
    case BK_SUM_CRC16_CCITT:
        total ^= byte << 8;
        for (int bit = 0; bit < 8; bit++)
            total = (total << 1 ^ (total & 0x8000 ? 0x1021 : 0)) & 0xFFFF;
        return total;
    case BK_SUM_CRC16_ARC:
        total ^= byte;
        for (int bit = 0; bit < 8; bit++)
            total = total >> 1 ^ (total & 1 ? 0xA001 : 0);
        return total;
    default:
        return total + byte;
    }
}

uint64_t bk_sum_compute(const void *sum, BkSpan bytes) {
    const BkSum *how = sum;
    uint64_t total = how->start;
    if (how->method == BK_SUM_CRC32)
        total = crc32_z(how->start, bytes.data, bytes.size);
    else
        for (size_t i = 0; i < bytes.size; i++)
            total = add_byte(how, total, bytes.data[i], i);
    if (how->finish == BK_SUM_NEGATE)
        return 0 - total;
    return how->finish == BK_SUM_INVERT ? ~total : total;
}
