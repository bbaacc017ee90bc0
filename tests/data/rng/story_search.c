/* The same in one loop, with narrow global counters and a search through the earlier picks. */
#include <stdbool.h>
#include <stdint.h>

const uint8_t stage7[9] = {1, 0, 0, 2, 0, 3, 5, 4, 6};
uint32_t seed;
uint8_t picked[7], count, total, draws;

int16_t irand(void) {
    total++;
    draws++;
    seed *= 0x015A4E35;
    seed++;
    return (seed >> 16) & 0x7FFF;
}

bool is_taken(int id) {
    for (int i = 0; i < count; i++)
        if (picked[i] == id)
            return true;
    return false;
}

void trial(uint8_t player) {
    count = 1;
    picked[0] = stage7[player];
    for (;;) {
        int id = irand() % 7;
        if (is_taken(id))
            continue;
        picked[count++] = id;
        if (count == 7)
            break;
        draws = 0;
    }
    record("stage6_draws", draws);
    record("draws", total);
}
