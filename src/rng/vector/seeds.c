/* Giving each lane its seed. */
#include "rng/vector/vectorise.h"

#include "rng/vector/kernel.h"

RNG_FOR_ANY_PROCESSOR void fill(uint32_t *restrict low, uint32_t *restrict high, uint64_t first,
                                const uint32_t *picks, uint32_t count) {
    uint32_t first_low = (uint32_t)first, first_high = (uint32_t)(first >> 32), lanes = count;
    for (uint32_t i = 0; i < count; i++)
        low[i] = first_low + (picks ? picks[i] : i);
    /* Spare lanes repeat a trial, so that they neither hang nor fault on their own. */
    for (; lanes % RNG_VECTOR; lanes++)
        low[lanes] = low[count - 1];
    for (uint32_t i = 0; high && i < lanes; i++)
        high[i] = first_high + (low[i] < first_low);
}

static RNG_AVX2 void fill_with_avx2(uint32_t *low, uint32_t *high, uint64_t first,
                                    const uint32_t *picks, uint32_t count) {
    fill(low, high, first, picks, count);
}

void bk_rng_fill_seeds(const RngKernel *kernel, RngFrame *frame, uint64_t first,
                       const uint32_t *picks, uint32_t count, bool avx2) {
    uint32_t unused[RNG_MAX_WIDTH], *low = bk_rng_slot_column(kernel, frame, RNG_SLOT_SEED, 0);
    uint32_t *high = bk_rng_slot_column(kernel, frame, RNG_SLOT_SEED, 1);
    if (avx2)
        fill_with_avx2(low ? low : unused, high, first, picks, count);
    else
        fill(low ? low : unused, high, first, picks, count);
}
