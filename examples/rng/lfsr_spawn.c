/* Not an LCG: a shift register places an enemy, again and again until it is far enough from the
 * player. Seed 0 never leaves zero, so it hangs. */
#include <stdint.h>

uint32_t seed;

static uint8_t next_byte(void) {
    for (int bit = 0; bit < 8; bit++) {
        if (seed & 1)
            seed = (seed >> 1) ^ 0xA3000000;
        else
            seed >>= 1;
    }
    return seed;
}

void trial(void) {
    int tries = 0, x, y;
    do {
        x = next_byte();
        y = next_byte();
        tries++;
    } while (x * x + y * y < 200 * 200);
    record("tries", tries);
}
