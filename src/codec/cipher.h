/* The ciphers of game archives. All work in place; docs/formats/archives.md defines them. */
#pragma once

#include "base/bytes.h"

/* Interleaves each block from its end and XORs it with a rising key, up to `limit` bytes. */
typedef struct BkBlockCipher {
    uint8_t key, step;
    size_t block, limit;
} BkBlockCipher;

void bk_block_decipher(BkBlockCipher cipher, uint8_t *bytes, size_t size);
void bk_block_encipher(BkBlockCipher cipher, uint8_t *bytes, size_t size);

/* The rest are their own inverses. */

void bk_xor_byte(uint8_t key, uint8_t *bytes, size_t size);

/* A key that rises by `step`, which itself rises by `acceleration`. */
typedef struct BkRamp {
    uint8_t key, step, acceleration;
} BkRamp;

void bk_xor_ramp(BkRamp ramp, uint8_t *bytes, size_t size);
/* The low bytes of MT19937's outputs. */
void bk_xor_twister(uint32_t seed, uint8_t *bytes, size_t size);
/* Each group of four bytes gets four steps of MINSTD, from `seed` plus the group's number. */
void bk_xor_minstd(uint32_t seed, uint8_t *bytes, size_t size);

enum { BK_RSA_BYTES = 64 };

/* Raises a big-endian block to the power 65537. The modulus must be odd. */
void bk_rsa_open(const uint8_t modulus[BK_RSA_BYTES], const uint8_t *in, uint8_t *out,
                 size_t blocks);
