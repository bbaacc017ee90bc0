/* Deeply branching: how long does a fight last, and how does the hero come out of it? */
#include <stdbool.h>
#include <stdint.h>

enum Move { CLAW, BITE, VENOM, REST };

uint32_t seed;
int hero = 60, beast = 70, potions = 1;
bool poisoned;

static int roll(int sides) {
    seed = seed * 0x015A4E35 + 1;
    return ((seed >> 16) & 0x7FFF) % sides;
}

static void hero_acts(void) {
    if (hero < 20 && potions > 0) {
        potions--;
        hero += 25;
        poisoned = false;
    } else if (roll(10) < 7) {
        int damage = 8 + roll(8);
        if (roll(4) == 0)
            damage *= poisoned ? 2 : 3;
        beast -= damage;
    }
}

static void beast_acts(void) {
    switch (roll(4)) {
    case CLAW:
        hero -= 4 + roll(6);
        break;
    case BITE:
        if (roll(3) != 0)
            hero -= beast < 30 ? 18 : 11;
        break;
    case VENOM:
        if (!poisoned)
            poisoned = roll(2);
        else
            hero -= 5;
        break;
    case REST:
        if (beast < 35)
            beast += roll(9);
        break;
    }
}

void trial(void) {
    int turns = 0;
    while (hero > 0 && beast > 0) {
        turns++;
        hero_acts();
        if (beast > 0)
            beast_acts();
        if (poisoned)
            hero -= 2;
    }
    record("turns", turns);
    if (hero > 0)
        record("health_left", hero);
}
