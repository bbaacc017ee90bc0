/* Touhou 3 picks the opponents of Story Mode's first six stages by drawing until it gets one that
 * is neither taken nor kept for stage 7. Can that go on for ever?
 *
 *     bunkai rng sweep th03_story.c --param player=0..8
 *     bunkai rng run th03_story.c --seed 318 --param player=0 */
#include <stdbool.h>
#include <stdint.h>

enum { REIMU, MIMA, MARISA, ELLEN, KOTOHIME, KANA, RIKAKO, CHIYURI, YUMEMI };
enum { CANDIDATES = 7, STAGES = 6 };

static const uint8_t stage7_opponent[] = {MIMA,  REIMU, REIMU,    MARISA, REIMU,
                                          ELLEN, KANA,  KOTOHIME, RIKAKO};

uint32_t seed;

/* From master.lib. */
static int irand(void) {
    seed = seed * 0x015A4E35 + 1;
    return (seed >> 16) & 0x7FFF;
}

void trial(int player) {
    bool taken[CANDIDATES] = {false};
    int opponent[STAGES];
    int total = 0;
    taken[stage7_opponent[player]] = true;
    for (int stage = 0; stage < STAGES; stage++) {
        int draws = 0, pick;
        do {
            pick = irand() % CANDIDATES;
            draws++;
        } while (taken[pick]);
        taken[pick] = true;
        opponent[stage] = pick;
        total += draws;
        if (stage == STAGES - 1)
            record("stage6_draws", draws);
    }
    record("draws", total);
}
