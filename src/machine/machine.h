/* An arcade board, built from the `machine:` section of a profile and run a frame at a time.
 *
 * Time starts with the vertical blank: frame 0 begins at power-on, and each frame ends when its
 * picture is complete, before the interrupt that the next blank raises. */
#pragma once

#include "files/schema.h"
#include "machine/controls.h"
#include "machine/latches.h"
#include "machine/video.h"

extern const BkKey bk_machine_keys[];

/* A write to a latch. */
typedef struct BkMachineOutput {
    const BkLatch *latch;
    uint16_t pc;
    uint8_t value;
} BkMachineOutput;

typedef struct BkInterrupt {
    uint64_t cycle; /* within a frame */
    bool is_nmi;
    uint8_t byte;
    const BkLatch *enable; /* may be NULL */
    bool raised;           /* with `enable`, it stays raised until that is cleared */
} BkInterrupt;

typedef struct BkWatchdog {
    int64_t frames, hungry_frames; /* `frames` is 0 if there is no watchdog */
    GArray *disarmed;              /* uint16_t: addresses that have fed it in this frame */
    int64_t resets, first_reset_frame;
} BkWatchdog;

typedef struct BkMachine {
    BkZ80Core *core;
    BkZ80State *cpu;
    BkMemory *memory;
    BkLatches latches;
    BkControls *controls;
    BkVideo *video; /* NULL if the board has none */

    uint8_t unmapped;
    uint32_t line_cycles, lines, blank_line;
    int64_t frame;                /* how many have ended */
    GArray *interrupts;           /* BkInterrupt, by rising cycle */
    const BkLatch **bank_latches; /* one for each window */
    BkWatchdog watchdog;

    /* For the caller to set. */
    BkZ80Hooks observer; /* `access` hears of watched bytes; `fetch` is as for the core */
    GArray *outputs;     /* BkMachineOutput of the last frame; NULL unless wanted; owned */
    bool records_uses;   /* see bk_machine_record_uses */
    bool is_drawing;
} BkMachine;

/* `spec` has been checked against bk_machine_keys. It and the regions must outlive the machine. */
BkMachine *bk_machine_new(const BkYaml *spec, const BkRegions *regions, BkDiag *diag);
void bk_machine_free(BkMachine *machine);
/* Before the first frame: makes every page keep its `uses`. */
void bk_machine_record_uses(BkMachine *machine);

/* With `draw`, video memory that changes in mid-picture is drawn as the beam met it, which needs
 * bk_video_load first. False if the observer stopped the machine, which then cannot go on. */
bool bk_machine_run_frame(BkMachine *machine, bool draw);
/* As the program would, at this moment. */
void bk_machine_write(BkMachine *machine, uint16_t address, uint8_t value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkMachine, bk_machine_free)
