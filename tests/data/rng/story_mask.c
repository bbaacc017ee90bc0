/* Touhou 3's Story opponents, with a bit mask and no helper: the plain loop of the benchmark. */
#include <stdint.h>

const int stage7[9] = {1, 0, 0, 2, 0, 3, 5, 4, 6};
uint32_t seed;

void trial(int player) {
    unsigned seen = 1u << stage7[player];
    int total = 0, draws = 0;
    for (int stage = 0; stage < 6; stage++) {
        unsigned pick;
        draws = 0;
        do {
            seed = seed * 0x015A4E35 + 1;
            pick = ((seed >> 16) & 0x7FFF) % 7;
            draws++;
        } while (seen >> pick & 1);
        seen |= 1u << pick;
        total += draws;
    }
    record("stage6_draws", draws);
    record("draws", total);
}
