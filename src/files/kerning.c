#include "files/kerning.h"

enum { PAIR_LOOKUP = 2, EXTENSION_LOOKUP = 9, X_ADVANCE = 4, NOT_FOUND = -1 };
/* Real fonts take a few hundred; offsets that lead in circles would take for ever. */
enum { MAX_STEPS = 20000 };

typedef struct Search {
    BkSpan table;
    uint32_t first, second;
    uint32_t steps;
} Search;

static uint32_t word(const Search *search, size_t at) {
    return (uint32_t)bk_read_uint(&(BkReader){search->table, at}, 2, BK_BIG);
}

/* Follows the offset that is `field` bytes into the table at `base`. */
static size_t follow(const Search *search, size_t base, size_t field) {
    return base + word(search, base + field);
}

/* Among the records that follow a count, the offset of the last whose first word is at most
 * `glyph`; or 0. */
static size_t find_record(const Search *search, size_t count_at, size_t stride, uint32_t glyph) {
    size_t low = 0, high = word(search, count_at);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (word(search, count_at + 2 + middle * stride) <= glyph)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? count_at + 2 + (low - 1) * stride : 0;
}

static int64_t coverage_index(const Search *search, size_t coverage) {
    bool is_list = word(search, coverage) == 1;
    size_t record = find_record(search, coverage + 2, is_list ? 2 : 6, search->first);
    if (!record || word(search, is_list ? record : record + 2) < search->first)
        return NOT_FOUND;
    return is_list ? (int64_t)(record - coverage - 4) / 2
                   : word(search, record + 4) + search->first - word(search, record);
}

static uint32_t class_of(const Search *search, size_t classes, uint32_t glyph) {
    if (word(search, classes) == 1) {
        uint32_t index = glyph - word(search, classes + 2);
        return index < word(search, classes + 4) ? word(search, classes + 6 + 2 * index) : 0;
    }
    size_t range = find_record(search, classes + 2, 6, glyph);
    return range && glyph <= word(search, range + 2) ? word(search, range + 4) : 0;
}

static size_t values_size(uint32_t format) {
    return 2 * (size_t)__builtin_popcount(format);
}

/* False if the subtable says nothing of the pair. */
static bool try_pairs(const Search *search, size_t pairs, int32_t *kerning) {
    int64_t index = coverage_index(search, follow(search, pairs, 2));
    uint32_t format = word(search, pairs + 4);
    size_t size = values_size(format) + values_size(word(search, pairs + 6)), values;
    if (index == NOT_FOUND)
        return false;
    if (word(search, pairs) == 1) {
        size_t set = follow(search, pairs, 10 + 2 * (size_t)index);
        size_t record = find_record(search, set, 2 + size, search->second);
        if (!record || word(search, record) != search->second)
            return false;
        values = record + 2;
    } else {
        size_t row = class_of(search, follow(search, pairs, 8), search->first);
        size_t column = class_of(search, follow(search, pairs, 10), search->second);
        values = pairs + 16 + (row * word(search, pairs + 14) + column) * size;
    }
    if (format & X_ADVANCE)
        *kerning = (int16_t)word(search, values + values_size(format & (X_ADVANCE - 1)));
    return true;
}

static int32_t apply_lookup(Search *search, size_t lookup) {
    int32_t kerning = 0;
    for (size_t i = 0; i < word(search, lookup + 4) && search->steps++ < MAX_STEPS; i++) {
        size_t subtable = follow(search, lookup, 6 + 2 * i);
        uint32_t type = word(search, lookup);
        if (type == EXTENSION_LOOKUP) {
            type = word(search, subtable + 2);
            subtable += word(search, subtable + 4) << 16 | word(search, subtable + 6);
        }
        if (type != PAIR_LOOKUP || try_pairs(search, subtable, &kerning))
            break;
    }
    return kerning;
}

/* Each script has a `kern` feature of its own. The first that knows the pair is taken. */
int32_t bk_gpos_kerning(BkSpan table, uint32_t first, uint32_t second) {
    Search search = {table, first, second};
    size_t features = follow(&search, 0, 6), lookups = follow(&search, 0, 8);
    int32_t kerning = 0;
    for (size_t i = 0; i < word(&search, features) && !kerning; i++) {
        BkSpan tag = bk_read_span(&(BkReader){table, features + 2 + 6 * i}, 4);
        if (!bk_span_equal(tag, bk_span_of_text("kern")))
            continue;
        size_t feature = follow(&search, features, 6 + 6 * i);
        for (size_t j = 0; j < word(&search, feature + 2) && search.steps++ < MAX_STEPS; j++)
            kerning += apply_lookup(
                &search, follow(&search, lookups, 2 + 2 * word(&search, feature + 4 + 2 * j)));
    }
    return kerning;
}
