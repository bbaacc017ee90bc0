/* Runs of numbers that lie close together, as pointers into one thing do. */
#include "scan/survey.h"

enum { SHORTEST = 6, MOST_KEPT = 96 };

static inline uint32_t value_at(const uint8_t *bytes, BkRun shape) {
    return (uint32_t)bk_load(bytes, shape.size, shape.endian);
}

/* Whether the number at `bytes` is close to the one before, but not the same. */
static inline bool follows(const uint8_t *bytes, BkRun shape) {
    uint32_t reach = shape.size == 2 ? 0x1000 : 0x20000;
    uint32_t step = value_at(bytes, shape) - value_at(bytes - shape.size, shape);
    return step && step + reach <= 2 * reach;
}

/* One repeat, of a pointer that is used twice, does not end a run. */
static inline bool continues(const uint8_t *bytes, const uint8_t *end, BkRun shape) {
    return bytes + shape.size <= end &&
           (follows(bytes, shape) ||
            (bytes + 2 * (size_t)shape.size <= end && follows(bytes + shape.size, shape) &&
             value_at(bytes, shape) == value_at(bytes - shape.size, shape)));
}

/* Any run holds two neighbouring steps at one of every SHORTEST - 2 numbers. */
[[gnu::always_inline]] static inline void find_runs(BkSpan bytes, BkRange window, BkRun shape,
                                                    GArray *out) {
    const uint8_t *end = bytes.data + window.last + 1;
    size_t size = shape.size;
    for (size_t phase = 0; phase < size; phase++) {
        const uint8_t *floor = bytes.data + window.first + phase;
        for (const uint8_t *at = floor + size; at + 2 * size <= end; at += (SHORTEST - 2) * size) {
            if (G_LIKELY(!(follows(at, shape) & follows(at + size, shape))))
                continue;
            const uint8_t *first = at - size;
            uint32_t rises = 0;
            while (first >= floor + size && continues(first, end, shape))
                first -= size;
            for (at = first + size; continues(at, end, shape); at += size)
                rises += value_at(at, shape) >= value_at(at - size, shape);
            BkRun run = {first - bytes.data, (uint32_t)((size_t)(at - first) / size), shape.size,
                         shape.endian};
            run.ascends = rises * 10 >= (run.count - 1) * 8;
            if (run.count >= SHORTEST * (run.ascends ? 1 : 2))
                g_array_append_val(out, run);
            floor = at;
            at -= (SHORTEST - 3) * size;
        }
    }
}

static int compare_promise(const void *a, const void *b) {
    const BkRun *left = a, *right = b;
    if (left->ascends != right->ascends)
        return right->ascends - left->ascends;
    return (left->count < right->count) - (left->count > right->count);
}

void bk_look_for_runs(const BkSurvey *survey, BkRange window, GArray *out) {
    size_t block = survey->block_size;
    bool is_small = survey->bytes.size <= 1 << 20;
    /* Only a small file is worth searching where it looks like noise. */
    for (int64_t first = window.first, end; first <= window.last; first = end + (int64_t)block) {
        for (end = first; end <= window.last && (is_small || !bk_survey_is_noisy(survey, end));)
            end += (int64_t)block;
        BkRange quiet = {MAX(window.first, first - (int64_t)block),
                         MIN(window.last, end + (int64_t)block - 1)};
        if (end == first)
            continue;
        find_runs(survey->bytes, quiet, (BkRun){.size = 2, BK_LITTLE}, out);
        find_runs(survey->bytes, quiet, (BkRun){.size = 2, BK_BIG}, out);
        find_runs(survey->bytes, quiet, (BkRun){.size = 3, BK_LITTLE}, out);
        find_runs(survey->bytes, quiet, (BkRun){.size = 3, BK_BIG}, out);
        find_runs(survey->bytes, quiet, (BkRun){.size = 4, BK_LITTLE}, out);
        find_runs(survey->bytes, quiet, (BkRun){.size = 4, BK_BIG}, out);
    }
    g_array_sort(out, compare_promise);
    g_array_set_size(out, MIN(out->len, MOST_KEPT));
}
