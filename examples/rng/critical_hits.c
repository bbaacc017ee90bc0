/* Straight-line: how many of four attacks in a row are critical hits? */
#include <stdint.h>

uint32_t seed;

static uint32_t roll(void) {
    seed = seed * 214013 + 2531011;
    return (seed >> 16) & 0x7FFF;
}

void trial(void) {
    int hits = 0;
    hits += roll() % 100 < 5;
    hits += roll() % 100 < 10;
    hits += roll() % 100 < 20;
    hits += roll() % 100 < 40;
    record("hits", hits);
}
