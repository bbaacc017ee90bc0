#include "codec/cipher.h"

static size_t enciphered_size(BkBlockCipher cipher, size_t size) {
    size_t rest = size % cipher.block;
    size_t spared = (rest < cipher.block / 4 ? rest : 0) + size % 2;
    size_t limit = (cipher.limit + cipher.block - 1) / cipher.block * cipher.block;
    return MIN(size - MIN(spared, size), limit);
}

static void run_blocks(BkBlockCipher cipher, uint8_t *bytes, size_t size, bool decipher) {
    size = enciphered_size(cipher, size);
    g_autofree uint8_t *before = g_memdup2(bytes, size);
    uint8_t key = cipher.key;
    for (size_t start = 0; start < size; start += cipher.block) {
        size_t width = MIN(cipher.block, size - start), half = (width + 1) / 2;
        for (size_t i = 0; i < width; i++, key += cipher.step) {
            size_t plain = start + (i < half ? width - 1 - 2 * i : width - 2 - 2 * (i - half));
            if (decipher)
                bytes[plain] = before[start + i] ^ key;
            else
                bytes[start + i] = before[plain] ^ key;
        }
    }
}

void bk_block_decipher(BkBlockCipher cipher, uint8_t *bytes, size_t size) {
    run_blocks(cipher, bytes, size, true);
}

void bk_block_encipher(BkBlockCipher cipher, uint8_t *bytes, size_t size) {
    run_blocks(cipher, bytes, size, false);
}

void bk_xor_byte(uint8_t key, uint8_t *bytes, size_t size) {
    size_t i = 0;
    for (; i + 32 <= size; i += 32) /* a fixed count, which the compiler vectorises */
        for (size_t lane = 0; lane < 32; lane++)
            bytes[i + lane] ^= key;
    for (; i < size; i++)
        bytes[i] ^= key;
}

void bk_xor_ramp(BkRamp ramp, uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        bytes[i] ^= ramp.key;
        ramp.key += ramp.step;
        ramp.step += ramp.acceleration;
    }
}

/* GRand is MT19937, but its seeding can be changed from the environment. */
void bk_xor_twister(uint32_t seed, uint8_t *bytes, size_t size) {
    enum { WORDS = 624, MIDDLE = 397 };
    uint32_t state[WORDS] = {seed};
    for (uint32_t i = 1; i < WORDS; i++)
        state[i] = 1812433253U * (state[i - 1] ^ (state[i - 1] >> 30)) + i;
    for (size_t i = 0; i < size; i++) {
        uint32_t mixed = (state[i % WORDS] & 0x80000000U) | (state[(i + 1) % WORDS] & 0x7FFFFFFFU);
        uint32_t value = state[i % WORDS] =
            state[(i + MIDDLE) % WORDS] ^ (mixed >> 1) ^ (mixed & 1 ? 0x9908B0DFU : 0);
        value ^= value >> 11;
        value ^= (value << 7) & 0x9D2C5680U;
        value ^= (value << 15) & 0xEFC60000U;
        bytes[i] ^= (uint8_t)(value ^ (value >> 18));
    }
}

enum { MINSTD_MODULUS = 0x7FFFFFFF, MINSTD_FACTOR = 48271 };

/* The seed rises by one a group, so the result of step n rises by the nth power of the factor. */
void bk_xor_minstd(uint32_t seed, uint8_t *bytes, size_t size) {
    uint32_t values[4], rises[4];
    uint64_t power = 1;
    for (size_t step = 0; step < 4; step++) {
        power = power * MINSTD_FACTOR % MINSTD_MODULUS;
        uint32_t value = (uint32_t)(power * seed % MINSTD_MODULUS);
        values[3 - step] = value ? value : MINSTD_MODULUS;
        rises[3 - step] = (uint32_t)power;
    }
    size_t i = 0;
    for (; i + 4 <= size; i += 4) {
        for (size_t lane = 0; lane < 4; lane++) {
            bytes[i + lane] ^= (uint8_t)values[lane];
            values[lane] += rises[lane];
            values[lane] -= values[lane] > MINSTD_MODULUS ? MINSTD_MODULUS : 0;
        }
    }
    for (; i < size; i++)
        bytes[i] ^= (uint8_t)values[i % 4];
}
