/* Runs of numbers that lie close together, as pointers into one thing do. */
#include "base/order.h"
#include "scan/survey.h"

enum { SHORTEST = 6, MOST_KEPT = 96 };

[[gnu::always_inline]] static inline uint32_t value_at(const uint8_t *bytes, BkRun shape) {
    uint32_t word;
    if (shape.size == 3)
        word = (uint32_t)(bytes[0] | bytes[1] << 8 | bytes[2] << 16);
    else
        word = shape.size == 4 ? bk_word_at(bytes) : (uint32_t)(bytes[0] | bytes[1] << 8);
    return shape.endian == BK_BIG ? GUINT32_SWAP_LE_BE(word) >> (32 - 8 * shape.size) : word;
}

/* Whether the number at `bytes` is close to the one before, but not the same. */
[[gnu::always_inline]] static inline bool follows(const uint8_t *bytes, BkRun shape) {
    uint32_t reach = shape.size == 2 ? 0x1000 : 0x20000;
    uint32_t step = value_at(bytes, shape) - value_at(bytes - shape.size, shape);
    return (step != 0) & (step + reach <= 2 * reach);
}

/* One repeat, of a pointer that is used twice, does not end a run. */
[[gnu::always_inline]] static inline bool continues(const uint8_t *bytes, const uint8_t *end,
                                                    BkRun shape) {
    return bytes + shape.size <= end &&
           (follows(bytes, shape) ||
            (bytes + 2 * (size_t)shape.size <= end && follows(bytes + shape.size, shape) &&
             value_at(bytes, shape) == value_at(bytes - shape.size, shape)));
}

static int compare_promise(const void *a, const void *b) {
    const BkRun *left = a, *right = b;
    if (left->ascends != right->ascends)
        return right->ascends - left->ascends;
    return BK_ORDER(right->count, left->count);
}

static void keep_best(GArray *runs) {
    g_array_sort(runs, compare_promise);
    g_array_set_size(runs, MIN(runs->len, MOST_KEPT));
}

/* In a picture, neighbouring numbers are close in every byte; pointers are not in their lowest. */
[[gnu::always_inline]] static inline bool is_rough(const uint8_t *bytes, BkRun shape) {
    const uint8_t *low = bytes + (shape.endian == BK_BIG ? shape.size - 1 : 0);
    return (uint8_t)(low[0] - low[-(ptrdiff_t)shape.size] + 1) > 2;
}

/* Any run holds two neighbouring steps at one of every SHORTEST - 2 numbers. Inlined, so that each
 * shape gets loads of its own. */
[[gnu::always_inline]] static inline void find_runs(BkSpan bytes, BkRange window, BkRun shape,
                                                    GArray *out) {
    const uint8_t *end = bytes.data + window.last + 1;
    size_t size = shape.size;
    for (size_t phase = 0; phase < size; phase++) {
        const uint8_t *floor = bytes.data + window.first + phase;
        for (const uint8_t *at = floor + size; at + 2 * size <= end; at += (SHORTEST - 2) * size) {
            if (G_LIKELY(!(follows(at, shape) & follows(at + size, shape) & is_rough(at, shape) &
                           is_rough(at + size, shape))))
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
            if (out->len > 4 * MOST_KEPT)
                keep_best(out);
            floor = at;
            at -= (SHORTEST - 3) * size;
        }
    }
}

void bk_look_for_runs(const BkSurvey *survey, BkRange window, GArray *out) {
    for (BkRange part = {0, window.first - 1}; bk_survey_next_structured(survey, window, &part);) {
        find_runs(survey->bytes, part, (BkRun){.size = 2, BK_LITTLE}, out);
        find_runs(survey->bytes, part, (BkRun){.size = 2, BK_BIG}, out);
        find_runs(survey->bytes, part, (BkRun){.size = 3, BK_LITTLE}, out);
        find_runs(survey->bytes, part, (BkRun){.size = 3, BK_BIG}, out);
        find_runs(survey->bytes, part, (BkRun){.size = 4, BK_LITTLE}, out);
        find_runs(survey->bytes, part, (BkRun){.size = 4, BK_BIG}, out);
    }
    keep_best(out);
}
