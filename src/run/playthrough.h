/* One call of bk_run: its options with their names resolved, and its state. */
#pragma once

#include "machine/probes.h"
#include "machine/registers.h"
#include "run/board.h"
#include "run/trace.h"

typedef struct BkPoke {
    uint16_t address;
    uint8_t value;
    BkRange frames;
} BkPoke;

typedef struct BkRegisterValue {
    const BkRegisterField *field;
    uint16_t value;
} BkRegisterValue;

typedef struct BkPlaythrough {
    const BkRunOptions *options;
    BkBoard *board;
    BkMachine *machine;
    BkProbes *probes;
    BkTrace *trace;    /* may be NULL */
    GArray *pokes;     /* BkPoke */
    GArray *registers; /* BkRegisterValue */
    GArray *dumps;     /* BkRange, one for each of the options' */
    int64_t routine;

    bool is_tracing, is_calling, has_returned;
    uint16_t stack_before_call;
} BkPlaythrough;

/* Reports every fault in the options, before anything runs. */
bool bk_playthrough_prepare(BkPlaythrough *playthrough, BkDiag *diag);
