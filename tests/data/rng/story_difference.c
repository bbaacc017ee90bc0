/* The same with a signed seed, characters as the game stores them, and one running counter. */
#include <stdbool.h>
#include <stdint.h>

static const unsigned char stage7[9] = {3, 1, 1, 5, 1, 7, 11, 9, 13};
int32_t seed;
unsigned draws;
bool seen[7];

static int16_t irand(void) {
    seed = (int32_t)((uint32_t)seed * 0x015A4E35u + 1u);
    draws++;
    return (seed >> 16) & 0x7FFF;
}

void trial(int player) {
    unsigned before;
    for (int stage = 0; stage < 6; stage++) {
        before = draws;
        int id = irand() % 7;
        while (seen[id] || id == (stage7[player] - 1) / 2)
            id = irand() % 7;
        seen[id] = true;
    }
    record("stage6_draws", draws - before);
    record("draws", draws);
}
