#include "files/flac_frames.h"

enum { FIXED_FIELDS = 4, MAX_HEADER = 16, CRC8_POLYNOMIAL = 0x107, CRC16_POLYNOMIAL = 0x18005 };

static uint32_t crc(uint32_t polynomial, uint32_t bits, const uint8_t *bytes, size_t size) {
    uint32_t sum = 0;
    for (size_t i = 0; i < size; i++) {
        sum ^= (uint32_t)bytes[i] << (bits - 8);
        for (size_t bit = 0; bit < 8; bit++)
            sum = sum << 1 ^ (sum >> (bits - 1)) * polynomial;
    }
    return sum;
}

static uint32_t multiply(uint32_t a, uint32_t b) {
    uint32_t product = 0;
    for (uint32_t bit = 16; bit-- > 0;)
        product = product << 1 ^ (product >> 15) * CRC16_POLYNOMIAL ^ (b >> bit & 1) * a;
    return product;
}

/* What a CRC-16 becomes after `count` zero bytes. */
static uint32_t advance(uint32_t sum, size_t count) {
    for (uint32_t power = 0x100; count; count /= 2, power = multiply(power, power))
        if (count % 2)
            sum = multiply(sum, power);
    return sum;
}

/* As UTF-8 does it, but up to 36 bits. */
static size_t store_number(uint8_t *out, uint64_t number) {
    if (number < 0x80) {
        *out = (uint8_t)number;
        return 1;
    }
    size_t size = 2;
    while (number >> (5 * size + 1))
        size++;
    for (size_t i = size; i-- > 1; number >>= 6)
        out[i] = 0x80 | (number & 0x3F);
    out[0] = (uint8_t)((UINT64_C(0xFF00) >> size) | number);
    return size;
}

/* A block size or rate that has no code of its own follows the number. */
static size_t optional_fields(uint8_t codes) {
    size_t block = codes >> 4, rate = codes & 15;
    return (block == 6 || block == 7 ? block - 5 : 0) + (rate == 12                 ? 1U
                                                         : rate == 13 || rate == 14 ? 2U
                                                                                    : 0U);
}

/* A CRC is linear, so the frame's new one follows from the old one and the two headers alone. */
void bk_flac_append_frame(GByteArray *out, BkSpan frame, bool variable, uint64_t number) {
    size_t optional = optional_fields(frame.data[2]), old_size = FIXED_FIELDS + 1 + optional + 1;
    uint8_t header[MAX_HEADER];
    memcpy(header, frame.data, FIXED_FIELDS);
    header[1] |= variable;
    size_t size = FIXED_FIELDS + store_number(header + FIXED_FIELDS, number);
    memcpy(header + size, frame.data + FIXED_FIELDS + 1, optional);
    size += optional;
    header[size] = (uint8_t)crc(CRC8_POLYNOMIAL, 8, header, size);
    size++;
    BkSpan body = bk_span_cut(frame, old_size, frame.size - old_size - 2);
    uint32_t change =
        crc(CRC16_POLYNOMIAL, 16, header, size) ^ crc(CRC16_POLYNOMIAL, 16, frame.data, old_size);
    bk_write_span(out, (BkSpan){header, size});
    bk_write_span(out, body);
    bk_write_uint(out, 2, BK_BIG,
                  bk_load(body.data + body.size, 2, BK_BIG) ^ advance(change, body.size));
}
