/* Table-driven: what are three chests worth, when each draws its item from a weighted table?
 *
 *     bunkai rng sweep treasure.c --param floor=0..2 */
#include <stdint.h>

enum { ITEMS = 6 };

static const uint8_t weights[3][ITEMS] = {
    {50, 30, 12, 5, 2, 1},
    {30, 30, 20, 12, 6, 2},
    {10, 20, 30, 20, 15, 5},
};
static const uint16_t prices[ITEMS] = {5, 20, 75, 300, 1200, 9999};

uint32_t seed;

static int roll(int sides) {
    seed = seed * 1103515245 + 12345;
    return (seed / 65536 % 32768) % sides;
}

static int draw_item(int floor) {
    int left = roll(100);
    for (int item = 0; item < ITEMS - 1; item++) {
        if (left < weights[floor][item])
            return item;
        left -= weights[floor][item];
    }
    return ITEMS - 1;
}

void trial(int floor) {
    int gold = 0;
    for (int chest = 0; chest < 3; chest++)
        gold += prices[draw_item(floor)];
    record("gold", gold);
}
