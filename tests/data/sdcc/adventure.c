/* A small game loop, as a test of the disassembler: switches, tables, callbacks, unused code. */
#include <stdint.h>
#include <string.h>

__sfr __at(1) screen;
__sfr __at(2) keys;

typedef struct Actor {
    int16_t x, y;
    uint8_t state, timer;
    void (*think)(struct Actor *);
} Actor;

Actor actors[8];
uint16_t seed, score;
char line[32];

static const char *const rooms[] = {"Hall", "A damp cellar", "Tower stairs", "The old library",
                                    "Garden"};
static const int8_t sine[] = {0,   12,  25,  37,  49,  60,  71,   81,   90,   98,   106,  112,
                              117, 122, 125, 126, 127, 126, 125,  122,  117,  112,  106,  98,
                              90,  81,  71,  60,  49,  37,  25,   12,   0,    -12,  -25,  -37,
                              -49, -60, -71, -81, -90, -98, -106, -112, -117, -122, -125, -126};
static const uint8_t sprite[] = {0x3C, 0x7E, 0xDB, 0xFF, 0xC3, 0x66, 0x3C, 0x18,
                                 0x18, 0x3C, 0x7E, 0xC9, 0xCD, 0x21, 0x3E, 0x00};
static const uint16_t notes[] = {3421, 3228, 3047, 2876, 2715, 2562,
                                 2419, 2283, 2155, 2034, 1920, 1812};

void print(const char *text) {
    while (*text)
        screen = *text++;
}

uint16_t next_random(void) {
    seed = seed * 25173u + 13849u;
    return seed >> 3;
}

static void wander(Actor *actor) {
    actor->x += sine[actor->timer++ % sizeof sine];
    if (actor->x > 2000)
        actor->state = 3;
}

static void chase(Actor *actor) {
    actor->x += actors[0].x < actor->x ? -2 : 2;
    actor->y += actors[0].y < actor->y ? -1 : 1;
    if (!--actor->timer)
        actor->think = wander;
}

static void sleep(Actor *actor) {
    if (next_random() % 50 == 0)
        actor->think = chase;
}

static void (*const habits[])(Actor *) = {wander, chase, sleep, chase};

void print_number(uint16_t value) {
    char *at = line + 6;
    *at = 0;
    do
        *--at = '0' + value % 10;
    while (value /= 10);
    print(at);
}

void never_called(uint8_t *bytes, uint8_t count) {
    for (uint8_t i = 1; i < count; i++)
        for (uint8_t j = i; j && bytes[j - 1] > bytes[j]; j--) {
            uint8_t kept = bytes[j];
            bytes[j] = bytes[j - 1];
            bytes[j - 1] = kept;
        }
    print("Sorted, as nobody asked.");
}

void obey(int command) {
    switch (command) {
    case 10:
        print("You go north.");
        break;
    case 11:
        print(rooms[keys % 5]);
        break;
    case 12:
        score += 100;
        break;
    case 13:
        print_number(score);
        break;
    case 14:
        actors[1].think = sleep;
        break;
    case 15:
        memset(actors, 0, sizeof actors);
        break;
    case 16:
        screen = notes[keys % 12];
        break;
    case 17:
        strcpy(line, rooms[2]);
        break;
    case 18:
        seed = 1;
        break;
    case 19:
        screen = sprite[keys & 15];
        break;
    case 20:
        score /= 3;
        break;
    case 21:
        print("Goodbye!");
        break;
    default:
        print("What?");
    }
}

uint8_t react(Actor *actor, uint8_t event) {
    switch (actor->state) {
    case 0:
        actor->timer = event;
        return 1;
    case 1:
        actor->x = event * 3;
        return 2;
    case 2:
        actor->y -= event;
        break;
    case 3:
        habits[event & 3](actor);
        break;
    case 4:
        return actor->timer ^ event;
    case 5:
        actor->think = chase;
        break;
    case 6:
        score++;
        return 6;
    case 7:
        print("Ouch");
        break;
    case 8:
        actor->state = 0;
        break;
    }
    return 0;
}

void main(void) {
    for (;;) {
        obey(keys);
        for (Actor *actor = actors; actor < actors + 8; actor++)
            if (react(actor, keys) && actor->think)
                actor->think(actor);
    }
}
