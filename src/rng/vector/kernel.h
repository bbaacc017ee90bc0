/* A program made ready to run on many trials at once.
 *
 * Values lie in a frame, one column of `width` words each. The program is cut into stretches
 * without loops, and each stretch runs over a list of vectors of eight trials. A loop drops a
 * vector from its list once all eight have left, so slow trials hold up only their neighbours. */
#pragma once

#include "rng/vector/lanes.h"

enum { RNG_VECTOR = 8, RNG_VECTOR_BYTES = 32, RNG_MAX_WIDTH = 1024 };

/* Runs on the vectors at the frame offsets from `first` up to `end`. If it ends in a LOOP or a
 * REPEAT, it writes those with a trial in the mask to `out`, and returns their end. */
#if defined(__x86_64__)
#define RNG_NATIVE_CALL __attribute__((sysv_abi))
#define RNG_AVX2 __attribute__((target("avx2,bmi2")))
#else
#define RNG_NATIVE_CALL
#define RNG_AVX2
#endif
typedef uint32_t *(RNG_NATIVE_CALL *RngNativeCode)(uint8_t *frame, const uint8_t *pool,
                                                   const uint32_t *first, const uint32_t *end,
                                                   uint32_t *out);

/* The body of a function that is compiled once for AVX2 and once for any processor. */
#define RNG_FOR_ANY_PROCESSOR [[gnu::always_inline]] static inline

typedef struct RngStretch {
    RngId first, last;
    uint32_t partner;   /* the stretch at the other end of its loop */
    RngNativeCode code; /* NULL if it is interpreted */
} RngStretch;

typedef struct RngKernel {
    RngProgram *lanes;
    uint32_t width, pitch, depth;
    size_t frame_size;
    /* Offsets in the frame, or 0. The homes of constants are offsets in the pool. */
    uint32_t *homes, *slot_homes;
    bool *is_logged; /* by node: a record within a loop */
    GArray *stretches;
    GArray *records; /* RngId */
    uint8_t *pool;
    void *code;
    size_t code_size;
} RngKernel;

bool bk_rng_has_avx2(void);

/* `native` asks for machine code, which needs AVX2. */
RngKernel *bk_rng_kernel_new(const RngProgram *program, bool native);
void bk_rng_kernel_free(RngKernel *kernel);

/* Room for one thread to run kernels in. Starts zeroed. */
typedef struct RngFrame {
    uint8_t *bytes;
    uint32_t *lists;
    size_t size, depth;
    /* Called for a record within a loop, with the vectors that reached it. */
    void (*log)(void *user, RngId record, const uint32_t *first, const uint32_t *end);
    void *user;
} RngFrame;

void bk_rng_frame_fit(RngFrame *frame, const RngKernel *kernel);
void bk_rng_frame_clear(RngFrame *frame);

/* NULL if the kernel has no use for that word of the variable. */
static inline uint32_t *bk_rng_slot_column(const RngKernel *kernel, const RngFrame *frame,
                                           uint32_t slot, uint32_t word) {
    uint32_t home = kernel->slot_homes[slot * 2 + word];
    return home ? (void *)(frame->bytes + home) : NULL;
}

/* NULL for no node or a constant. */
static inline uint32_t *bk_rng_node_column(const RngKernel *kernel, const RngFrame *frame,
                                           RngId id) {
    return id && !bk_rng_is_constant(kernel->lanes, id) ? (void *)(frame->bytes + kernel->homes[id])
                                                        : NULL;
}

/* Runs `count` trials, rounded up to whole vectors. Gives up, returning false, as soon as one of
 * them might have counted more than `max_steps`. */
bool bk_rng_kernel_run(const RngKernel *kernel, RngFrame *frame, uint32_t count,
                       uint64_t max_steps);

/* seeds.c: `picks` are distances from `first`; NULL means 0, 1, 2 ... */
void bk_rng_fill_seeds(const RngKernel *kernel, RngFrame *frame, uint64_t first,
                       const uint32_t *picks, uint32_t count, bool avx2);

/* portable.c: as RngNativeCode, for one node. */
uint32_t *bk_rng_interpret(const RngKernel *kernel, RngFrame *frame, RngId id,
                           const uint32_t *first, const uint32_t *end, uint32_t *out);

/* native.c */
bool bk_rng_is_native(const RngKernel *kernel, RngId id);
/* Appends to `pool`, and may enlarge the frame. False if the system allows no new code. */
bool bk_rng_assemble(RngKernel *kernel, GByteArray *pool);
void bk_rng_release_code(RngKernel *kernel);
/* Returns its offset. */
uint32_t bk_rng_pool_repeat(GByteArray *pool, uint32_t word);
