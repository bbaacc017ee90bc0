/* Running a game under watch: headless, deterministic and without sound.
 *
 * An "address" given as text is a number or, on a project, a name, with optional arithmetic:
 * "0xE0CA", "lives", "objects+16". Frames count from 0 at power-on. */
#ifndef BUNKAI_RUN_H
#define BUNKAI_RUN_H

#include "bunkai/project.h"

/* What to run. Zero or NULL means the default. */
typedef struct BkRunSource {
    const char *path;         /* a game, or a project, which runs with its edits */
    const char *profile;      /* for a game: a bundled name or a file; else recognised */
    BkProgram program;        /* for a bare program, which gets 64 KB of RAM */
    BkProjectOptions project; /* `folder` is ignored; a game takes only `patches` and `work` */
} BkRunSource;

typedef enum BkProbeAccess {
    BK_PROBE_READ = 1,
    BK_PROBE_WRITE = 2,
    BK_PROBE_EXECUTE = 4
} BkProbeAccess;

/* A watchpoint or a breakpoint. */
typedef struct BkProbe {
    const char *addresses; /* "A" or "A..B" */
    uint32_t access;       /* BkProbeAccess bits */
    const char *condition; /* may be NULL */
    bool stops;
} BkProbe;

/* A name or an address, and its value as text. */
typedef struct BkSetting {
    const char *name, *value;
    BkRange frames; /* of a poke or a button: applied as each of these frames starts */
} BkSetting;

typedef struct BkSettingList {
    const BkSetting *items;
    size_t count;
} BkSettingList;

typedef struct BkHit {
    size_t probe;
    int64_t frame;
    BkProbeAccess access;
    uint16_t pc, address;
    int32_t bank;  /* of `pc`, or -1 */
    uint8_t value; /* read or written; for an instruction, its first byte */
} BkHit;

typedef struct BkRunOptions {
    BkRunSource source;
    int64_t frames;
    const BkProbe *probes;
    size_t probe_count;
    void (*on_hit)(void *user, const BkHit *hit); /* every hit, in order; may be NULL */
    void *user;

    BkSettingList switches; /* DIP switch, setting */
    BkSettingList buttons;  /* button, no value */
    const char *inputs;     /* a file of lines such as "60..65 left fire" */
    bool random;            /* a seeded player presses buttons too */
    uint32_t seed;
    BkSettingList pokes; /* address, byte */

    /* After the frames: runs this routine, with interrupts off, until it returns. */
    const char *call;
    BkSettingList registers; /* register, value */
    uint64_t call_limit;     /* cycles; 0 means 10^9 */

    BkSettingList dumps;  /* "A..B", the file to write at the end */
    const char *snapshot; /* a PNG file, written at the end */
    const char *trace;    /* a text file, with a line for each instruction */
    BkRange trace_frames;
    bool no_evidence; /* leave a project's evidence.txt alone */
} BkRunOptions;

/* The hits of one instruction on one probe, for one kind of access. */
typedef struct BkWatch {
    BkHit first;
    uint16_t lowest, highest; /* the addresses that it hit */
    int64_t last_frame;
    uint64_t hits;
    uint64_t hits_by_value[256];
    char *place; /* `first.pc` as "name+3", or NULL */
} BkWatch;

typedef struct BkRegister {
    const char *name;
    uint16_t value;
} BkRegister;

enum { BK_REGISTER_COUNT = 8 };

typedef struct BkRunResult {
    int64_t frames; /* that ran to their end */
    uint64_t cycles, call_cycles;
    BkRegister registers[BK_REGISTER_COUNT];
    bool stopped; /* by the hit `stop` */
    BkHit stop;
    BkWatch *watches; /* by probe, then by instruction */
    size_t watch_count;
} BkRunResult;

BK_API BkRunResult *bk_run(const BkRunOptions *options, BkDiag *diag);
BK_API void bk_run_result_free(BkRunResult *result);

typedef struct BkScreenOptions {
    BkRunSource source;    /* gives the board and its graphics */
    BkSettingList dumps;   /* the address of its first byte, a file */
    BkSettingList latches; /* latch, value */
    const char *output;    /* a PNG file */
} BkScreenOptions;

/* Draws dumps of video memory without running anything. */
BK_API bool bk_draw_screen(const BkScreenOptions *options, BkDiag *diag);

#endif
