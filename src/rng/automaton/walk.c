/* Walking many seeds through an automaton. A round takes a fixed number of look-ups for every
 * seed that is still going, without a branch, so the processor overlaps neighbouring seeds. */
#include "rng/vector/vectorise.h"

#include "rng/automaton/automaton.h"

typedef uint16_t Block __attribute__((vector_size(RNG_VECTOR_BYTES), may_alias));

enum {
    MAX_BLOCKS = RNG_MAX_OUTPUTS / RNG_OUTPUT_BLOCK,
    /* Each output's counts, then one for its absences, then a gap between cache sets. */
    COUNTS = RNG_MAX_OUTPUT + 1 + 48,
};

typedef struct Windows {
    int16_t first[RNG_MAX_OUTPUTS], last[RNG_MAX_OUTPUTS];
    int16_t special_first[RNG_MAX_OUTPUTS], special_last[RNG_MAX_OUTPUTS];
} Windows;

struct RngWalker {
    Block sums[RNG_WALK_SEEDS * MAX_BLOCKS];
    Windows windows;
    /* Of the seeds that are still going: state << 16 | which seed, and the generator's words. */
    uint32_t going[RNG_WALK_SEEDS + 1], seeds[2][RNG_WALK_SEEDS + RNG_VECTOR];
    RngTransition taken[RNG_LOOKUPS][RNG_WALK_SEEDS + 2 * RNG_VECTOR];
    const RngAutomaton *automaton;
    RngFrame frame;
    uint32_t **counts; /* by group */
};

RngWalker *bk_rng_walker_new(const RngAutomaton *automaton) {
    RngWalker *walker = g_aligned_alloc0(1, sizeof *walker, RNG_VECTOR_BYTES);
    walker->automaton = automaton;
    walker->counts = g_new0(uint32_t *, automaton->groups->len + 1);
    for (guint i = 0; i < automaton->groups->len; i++) {
        bk_rng_frame_fit(&walker->frame, bk_rng_group(automaton, i)->speller);
        walker->counts[i] =
            g_new0(uint32_t, (bk_rng_group(automaton, i)->output_count + 2) * COUNTS);
    }
    return walker;
}

void bk_rng_walker_free(RngWalker *walker) {
    for (guint i = 0; i < walker->automaton->groups->len; i++)
        g_free(walker->counts[i]);
    g_free(walker->counts);
    bk_rng_frame_clear(&walker->frame);
    g_aligned_free(walker);
}

static int16_t clamp(int64_t value, int64_t least) {
    return (int16_t)CLAMP(value, least, RNG_MAX_OUTPUT + 1);
}

void bk_rng_walker_set_window(RngWalker *walker, uint32_t output, BkRange plain, BkRange special) {
    walker->windows.first[output] = clamp(plain.first, 0);
    walker->windows.last[output] = clamp(plain.last, -1);
    walker->windows.special_first[output] = clamp(special.first, 0);
    walker->windows.special_last[output] = clamp(special.last, -1);
}

uint64_t bk_rng_walker_take(RngWalker *walker, size_t group, uint32_t output, int64_t value) {
    uint32_t *count = &walker->counts[group][output * COUNTS + value], taken = *count;
    *count = 0;
    return taken;
}

typedef struct Round {
    RngWalker *walker;
    const RngGroup *group;
    uint32_t read, count; /* the entries of `going` that the speller has run on */
    uint32_t kept;
} Round;

/* One look-up of every seed at a time, so that no load waits for the one before. */
RNG_FOR_ANY_PROCESSOR void follow(const Round *round, bool is_first) {
    RngWalker *walker = round->walker;
    const RngTransition *transitions = round->group->transitions;
    const uint32_t *going = walker->going + round->read;
    size_t count = round->count, start = round->group->start.next;
    for (uint32_t i = 0; i < RNG_LOOKUPS; i++) {
        const uint32_t *words =
            bk_rng_slot_column(round->group->speller, &walker->frame, RNG_SLOT_WORDS + i, 0);
        RngTransition *restrict taken = walker->taken[i];
        const RngTransition *before = walker->taken[i ? i - 1 : 0];
        for (size_t lane = 0; lane < count; lane++)
            taken[lane] = transitions[(i          ? before[lane].next
                                       : is_first ? start
                                                  : going[lane] >> 16) +
                                      words[lane]];
    }
}

RNG_FOR_ANY_PROCESSOR void look_up(Round *round, size_t blocks, bool is_first, bool is_wide) {
    RngWalker *walker = round->walker;
    const RngGroup *group = round->group;
    const Block *weights = (const Block *)group->weights,
                *start = weights + group->start.weights * blocks;
    const uint32_t *low = bk_rng_slot_column(group->speller, &walker->frame, RNG_SLOT_NEXT_SEED, 0);
    const uint32_t *high =
        bk_rng_slot_column(group->speller, &walker->frame, RNG_SLOT_NEXT_SEED, 1);
    size_t kept = round->kept, read = round->read;
    follow(round, is_first);
    for (size_t lane = 0, count = round->count; lane < count; lane++) {
        size_t which = is_first ? read + lane : walker->going[read + lane] & 0xFFFF;
        uint32_t state = walker->taken[RNG_LOOKUPS - 1][lane].next;
        for (size_t block = 0; block < blocks; block++) {
            Block sum = is_first ? start[block] : walker->sums[which * blocks + block];
            for (size_t i = 0; i < RNG_LOOKUPS; i++)
                sum += weights[walker->taken[i][lane].weights * blocks + block];
            walker->sums[which * blocks + block] = sum;
        }
        walker->going[kept] = state << 16 | (uint32_t)which;
        walker->seeds[0][kept] = low[lane];
        if (is_wide)
            walker->seeds[1][kept] = high[lane];
        kept += state != 0;
    }
    round->kept = (uint32_t)kept;
}

static void spell(const Round *round, uint64_t first, bool is_first) {
    RngWalker *walker = round->walker;
    const RngKernel *speller = round->group->speller;
    if (is_first)
        bk_rng_fill_seeds(speller, &walker->frame, first + round->read, NULL, round->count,
                          walker->automaton->avx2);
    for (uint32_t word = 0; !is_first && word < 2; word++) {
        uint32_t *column = bk_rng_slot_column(speller, &walker->frame, RNG_SLOT_SEED, word);
        if (column)
            memcpy(column, walker->seeds[word] + round->read, round->count * sizeof *column);
    }
    bk_rng_kernel_run(speller, &walker->frame, round->count, UINT64_MAX);
}

static uint32_t drop_trapped(RngWalker *walker, const RngGroup *group, uint32_t going,
                             bool *given_up) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < going; i++) {
        walker->going[kept] = walker->going[i];
        walker->seeds[0][kept] = walker->seeds[0][i];
        walker->seeds[1][kept] = walker->seeds[1][i];
        given_up[walker->going[i] & 0xFFFF] = walker->going[i] >> 16 == group->row;
        kept += walker->going[i] >> 16 != group->row;
    }
    return kept;
}

RNG_FOR_ANY_PROCESSOR void run_rounds(RngWalker *walker, const RngGroup *group, uint64_t first,
                                      uint32_t going, size_t blocks, bool *given_up) {
    enum { ROUNDS_BETWEEN_DROPS = 8 };
    bool is_wide = bk_rng_slot_column(group->speller, &walker->frame, RNG_SLOT_NEXT_SEED, 1);
    for (uint32_t number = 1; going && number <= group->max_rounds; number++) {
        Round round = {walker, group};
        for (; round.read < going; round.read += round.count) {
            round.count = MIN(going - round.read, group->speller->width);
            spell(&round, first, number == 1);
            if (number == 1)
                is_wide ? look_up(&round, blocks, true, true)
                        : look_up(&round, blocks, true, false);
            else
                is_wide ? look_up(&round, blocks, false, true)
                        : look_up(&round, blocks, false, false);
        }
        going = number % ROUNDS_BETWEEN_DROPS ? round.kept
                                              : drop_trapped(walker, group, round.kept, given_up);
    }
    for (uint32_t i = 0; i < going; i++)
        given_up[walker->going[i] & 0xFFFF] = true;
}

/* Differences are negative outside a window, and so is an absent output: only signs matter. */
RNG_FOR_ANY_PROCESSOR bool all_plain(const Windows *windows, const Block *sums, uint32_t count,
                                     size_t blocks) {
    Block odd = {};
    for (size_t block = 0; block < blocks; block++) {
        Block first = ((const Block *)windows->first)[block],
              last = ((const Block *)windows->last)[block];
        Block special_first = ((const Block *)windows->special_first)[block];
        Block special_last = ((const Block *)windows->special_last)[block];
        for (size_t seed = 0; seed < count; seed++) {
            Block value = sums[seed * blocks + block];
            odd |= ((value - first) | (last - value) |
                    ~((value - special_first) | (special_last - value))) &
                   ~value;
        }
    }
    uint64_t words[4];
    memcpy(words, &odd, sizeof words);
    return ((words[0] | words[1] | words[2] | words[3]) & UINT64_C(0x8000800080008000)) == 0;
}

/* Sends absent outputs, and all of a seed that is handed back, to the spare count. */
RNG_FOR_ANY_PROCESSOR uint32_t sift(RngWalker *walker, const bool *given_up, uint32_t count,
                                    uint32_t *picks, size_t blocks) {
    uint32_t handed_back = 0;
    size_t stride = blocks * RNG_OUTPUT_BLOCK;
    uint16_t *values = (uint16_t *)walker->sums;
    bool any_odd =
        memchr(given_up, true, count) || !all_plain(&walker->windows, walker->sums, count, blocks);
    for (uint32_t seed = 0; any_odd && seed < count; seed++) {
        if (given_up[seed] ||
            !all_plain(&walker->windows, walker->sums + seed * blocks, 1, blocks)) {
            picks[handed_back++] = seed;
            memset(values + seed * stride, 0xFF, stride * sizeof *values);
        }
    }
    for (size_t i = 0; i < count * stride; i++)
        values[i] = MIN(values[i], RNG_MAX_OUTPUT + 1);
    return handed_back;
}

RNG_FOR_ANY_PROCESSOR uint32_t walk(RngWalker *walker, size_t index, uint64_t first, uint32_t count,
                                    uint32_t *picks, size_t blocks) {
    const RngGroup *group = bk_rng_group(walker->automaton, index);
    bool given_up[RNG_WALK_SEEDS] = {};
    run_rounds(walker, group, first, count, blocks, given_up);
    size_t stride = blocks * RNG_OUTPUT_BLOCK;
    for (uint32_t i = 0; i < stride; i++) {
        if (i >= group->output_count)
            bk_rng_walker_set_window(walker, i, (BkRange){0, 0}, (BkRange){1, 0});
        walker->windows.last[i] = (int16_t)MIN(walker->windows.last[i], (int16_t)group->ceiling);
    }
    uint32_t handed_back = sift(walker, given_up, count, picks, blocks),
             *counts = walker->counts[index];
    const uint16_t *values = (const uint16_t *)walker->sums;
    for (uint32_t seed = 0, outputs = group->output_count; seed < count; seed++, values += stride) {
        for (size_t i = 0; i < stride && i < outputs; i += 2) {
            counts[i * COUNTS + values[i]]++;
            counts[(i + 1) * COUNTS + values[i + 1]]++;
        }
    }
    return handed_back;
}

RNG_FOR_ANY_PROCESSOR uint32_t walk_any(RngWalker *walker, size_t group, uint64_t first,
                                        uint32_t count, uint32_t *picks) {
    switch (bk_rng_group(walker->automaton, group)->blocks) {
    case 1:
        return walk(walker, group, first, count, picks, 1);
    case 2:
        return walk(walker, group, first, count, picks, 2);
    default:
        return walk(walker, group, first, count, picks, MAX_BLOCKS);
    }
}

static RNG_AVX2 uint32_t walk_with_avx2(RngWalker *walker, size_t group, uint64_t first,
                                        uint32_t count, uint32_t *picks) {
    return walk_any(walker, group, first, count, picks);
}

uint32_t bk_rng_walk(RngWalker *walker, size_t group, uint64_t first, uint32_t count,
                     uint32_t *picks) {
    return walker->automaton->avx2 ? walk_with_avx2(walker, group, first, count, picks)
                                   : walk_any(walker, group, first, count, picks);
}
