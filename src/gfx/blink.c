#include "gfx/blink.h"

#include "base/diag.h"

#include <string.h>

static uint32_t or_default(uint32_t value, uint32_t fallback) {
    return value ? value : fallback;
}

BkSchedule *bk_schedule_new(BkBlink blink, uint32_t entries, BkDiag *diag) {
    g_autoptr(BkSchedule) schedule = g_new(BkSchedule, 1);
    blink = (BkBlink){or_default(blink.taps, 0x1B0), or_default(blink.seed, 1),
                      or_default(blink.phase, 127), or_default(blink.steps, 5)};
    uint32_t bits = g_bit_storage(entries - 1), count = 1U << bits;
    *schedule = (BkSchedule){blink, 0, g_new(uint32_t, count), g_new(uint32_t, count)};
    memset(schedule->steps_to, 0xFF, count * sizeof(uint32_t));
    if (blink.taps >= count || blink.seed >= count || blink.phase >= count - 1) {
        bk_error(diag, bk_at(NULL),
                 "%" PRIu32 " palette entries want registers of %" PRIu32
                 " bits: taps and seed up to 0x%" PRIX32 ", and a phase up to %" PRIu32,
                 entries, bits, count - 1, count - 2);
        return NULL;
    }
    for (uint32_t state = blink.seed; state && schedule->steps_to[state] == UINT32_MAX;
         state = state >> 1 ^ (state & 1 ? blink.taps : 0)) {
        schedule->steps_to[state] = schedule->period;
        schedule->states[schedule->period++] = state;
    }
    if (schedule->period == count - 1 && blink.taps >= count / 2)
        return g_steal_pointer(&schedule);
    bk_error(diag, bk_at(NULL),
             "the taps 0x%" PRIX32 " reach %" PRIu32 " of %" PRIu32
             " states, so some stars would never blink; choose taps of full period, such as 0x110 "
             "for 9 bits",
             blink.taps, schedule->period, count - 1);
    return NULL;
}

void bk_schedule_free(BkSchedule *schedule) {
    if (!schedule)
        return;
    g_free(schedule->states);
    g_free(schedule->steps_to);
    g_free(schedule);
}

uint32_t bk_schedule_restored(const BkSchedule *schedule, uint32_t step) {
    return schedule->states[(step + schedule->period - schedule->blink.phase) % schedule->period];
}

bool bk_schedule_is_dark(const BkSchedule *schedule, uint32_t entry, uint32_t frames) {
    uint64_t done = (uint64_t)frames * schedule->blink.steps, first = schedule->steps_to[entry];
    return first != UINT32_MAX && done > first &&
           (done - 1 - first) % schedule->period < schedule->blink.phase;
}
