/* What the `machine:` section of a profile may say. */
#include "machine/machine.h"

#define ADDRESS {0, 0xFFFF}
#define BYTE {0, 0xFF}
#define MIRROR_KEY {"mirror", BK_KEY_NUMBER, 0, "address bits that are ignored", ADDRESS}

static const BkKey area_keys[] = {
    {"at", BK_KEY_RANGE, BK_REQUIRED, "its addresses", ADDRESS},
    {"region", BK_KEY_TEXT, 0, "the path of the node whose bytes it shows; without one it is RAM"},
    {"offset", BK_KEY_NUMBER, 0, "where in the region it starts"},
    {"fill", BK_KEY_NUMBER, 0, "what is read past the region's end", BYTE},
    {"writable", BK_KEY_FLAG, 0, "makes a region RAM"},
    {"bank", BK_KEY_TEXT, 0, "the latch that picks among banks, which follow each other"},
    {"banks", BK_KEY_NUMBER, 0, "how many there are", {1, 256}},
    {"video", BK_KEY_FLAG, 0, "whether the picture depends on it"},
    MIRROR_KEY,
    {},
};

static const BkKey latch_keys[] = {
    {"at", BK_KEY_NUMBER, BK_REQUIRED, "the address that is written", ADDRESS},
    {"mask",
     BK_KEY_NUMBER,
     0,
     "the bits that it keeps; its value is these, shifted down",
     {1, 0xFF}},
    MIRROR_KEY,
    {},
};

static const BkKey button_keys[] = {
    {"mask", BK_KEY_NUMBER, BK_REQUIRED, "the bits that pressing it inverts", BYTE},
    {"random", BK_KEY_NUMBER, 0, "the percentage of time that a random player holds it", {0, 100}},
    {},
};

static const BkKey switch_keys[] = {
    {"mask", BK_KEY_NUMBER, BK_REQUIRED, "its bits", BYTE},
    {"settings", BK_KEY_NUMBER, BK_NAMED, "the bits for each setting, not shifted", BYTE},
    {},
};

static const BkKey input_keys[] = {
    {"at", BK_KEY_NUMBER, BK_REQUIRED, "the address that is read", ADDRESS},
    {"idle", BK_KEY_NUMBER, 0, "its value with nothing pressed and the usual switches", BYTE},
    {"buttons", BK_KEY_MAP, BK_NAMED, "by name", .keys = button_keys},
    {"switches", BK_KEY_MAP, BK_NAMED, "DIP switches, by name", .keys = switch_keys},
    MIRROR_KEY,
    {},
};

static const BkKey interrupt_keys[] = {
    {"line",
     BK_KEY_NUMBER,
     0,
     "the line at whose start it is raised; the blank by default",
     {0, 4095}},
    {"byte", BK_KEY_NUMBER, 0, "what it puts on the bus; it is held until taken", BYTE},
    {"nmi", BK_KEY_FLAG, 0, "whether it cannot be masked"},
    {"enable", BK_KEY_TEXT, 0, "the latch that allows it; an NMI comes once until that is cleared"},
    {},
};

static const BkKey watchdog_keys[] = {
    {"at", BK_KEY_NUMBER, BK_REQUIRED, "reading this feeds it", ADDRESS},
    {"frames",
     BK_KEY_NUMBER,
     BK_REQUIRED,
     "it resets the CPU after this many hungry ones",
     {1, 1000000}},
    MIRROR_KEY,
    {},
};

static const char *const cpus[] = {"z80", NULL};

const BkKey bk_machine_keys[] = {
    {"cpu", BK_KEY_CHOICE, BK_REQUIRED, "the main CPU", .choices = cpus},
    {"line_cycles", BK_KEY_NUMBER, BK_REQUIRED, "CPU cycles in a line", {1, 65536}},
    {"lines", BK_KEY_NUMBER, BK_REQUIRED, "lines in a frame", {1, 4096}},
    {"blank_line",
     BK_KEY_NUMBER,
     0,
     "where the vertical blank starts, and with it each frame",
     {0, 4095}},
    {"unmapped", BK_KEY_NUMBER, 0, "what is read where nothing answers; 0xFF by default", BYTE},
    {"memory", BK_KEY_MAP, BK_REQUIRED | BK_NAMED, "ROM and RAM", .keys = area_keys},
    {"latches", BK_KEY_MAP, BK_NAMED, "what the program writes to the board", .keys = latch_keys},
    {"inputs", BK_KEY_MAP, BK_NAMED, "what it reads from the board", .keys = input_keys},
    {"interrupts", BK_KEY_MAP, BK_MANY, "raised in every frame", .keys = interrupt_keys},
    {"watchdog", BK_KEY_MAP, 0, "resets a program that has hung", .keys = watchdog_keys},
    {"video", BK_KEY_MAP, 0, "how the picture is made", .keys = bk_video_keys},
    {},
};
