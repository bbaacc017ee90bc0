#include "codec/colour.h"

enum { MAX_CHANNEL_BITS = 8, MAX_SHARED_BITS = 4 };

static const char *const channel_names[] = {"red", "green", "blue"};

static const BkKey channel_keys[] = {
    {"bits", BK_KEY_TEXT, BK_REQUIRED | BK_MANY, "its bits in the word, least significant first"},
    {"weights", BK_KEY_NUMBER, BK_MANY, "what each bit adds, out of 255", .limits = {0, 255}},
    {"levels", BK_KEY_NUMBER, BK_MANY,
     "or the level for each value; with neither, levels rise evenly", .limits = {0, 255}},
    {},
};

const BkKey bk_colour_format_keys[] = {
    {"size", BK_KEY_NUMBER, 0, "bytes in a colour's word; 1 by default", .limits = {1, 4}},
    {"endian", BK_KEY_CHOICE, 0, "their order", .choices = bk_endian_names},
    {"split", BK_KEY_FLAG, 0, "whether each byte has a table of its own, as with several PROMs"},
    {"red", BK_KEY_MAP, BK_REQUIRED, "what drives red", .keys = channel_keys},
    {"green", BK_KEY_MAP, BK_REQUIRED, "what drives green", .keys = channel_keys},
    {"blue", BK_KEY_MAP, BK_REQUIRED, "what drives blue", .keys = channel_keys},
    {"title", BK_KEY_TEXT, 0, "what uses it"},
    {},
};

const BkPresets bk_colour_presets = {"src/codec/colours.yaml", "colour format",
                                     bk_colour_format_keys};

static int64_t level_of(const BkYaml *spec, uint32_t value, uint32_t bit_count) {
    const BkYaml *weights = bk_yaml_get(spec, "weights"), *levels = bk_yaml_get(spec, "levels");
    if (levels)
        return bk_yaml_int(bk_yaml_item(levels, value), NULL, 0);
    int64_t level = 0;
    if (weights) {
        for (uint32_t bit = 0; bit < bit_count; bit++)
            level += value >> bit & 1 ? bk_yaml_int(bk_yaml_item(weights, bit), NULL, 0) : 0;
        return level;
    }
    /* Repeating the bits makes the highest value 255, as emulators do. */
    for (uint32_t filled = 0; filled < 8; filled += bit_count)
        level |= value << (8 - bit_count) >> filled;
    return level;
}

static bool read_channel(const BkYaml *spec, uint32_t size, BkChannel *channel, BkDiag *diag) {
    if (!bk_bit_field_read(bk_yaml_get(spec, "bits"), size, &channel->bits, diag))
        return false;
    uint32_t bit_count = channel->bits.count;
    if (bit_count > MAX_CHANNEL_BITS)
        return bk_error(diag, spec->place, "'%s' may have %d bits at most, found %" PRIu32,
                        spec->key, MAX_CHANNEL_BITS, bit_count);
    const BkYaml *levels = bk_yaml_get(spec, "levels");
    const BkYaml *given = levels ? levels : bk_yaml_get(spec, "weights");
    size_t wanted = levels ? 1U << bit_count : bit_count;
    if (given && bk_yaml_length(given) != wanted)
        return bk_error(diag, given->place, "%" PRIu32 " bits want %zu %s, found %zu", bit_count,
                        wanted, given->key, bk_yaml_length(given));
    for (uint32_t value = 0; value < 1U << bit_count; value++) {
        int64_t level = level_of(spec, value, bit_count);
        if (level > 255)
            return bk_error(diag, spec->place, "the weights of '%s' add up to more than 255",
                            spec->key);
        channel->levels[value] = (uint8_t)level;
    }
    return true;
}

static uint32_t channel_mask(const BkColourFormat *format, size_t channel) {
    return bk_bit_field_mask(&format->channels[channel].bits);
}

static uint32_t shared_bits(const BkColourFormat *format) {
    uint32_t red = channel_mask(format, 0), green = channel_mask(format, 1);
    return (red & green) | ((red | green) & channel_mask(format, 2));
}

uint32_t bk_colour_mask(const BkColourFormat *format) {
    return channel_mask(format, 0) | channel_mask(format, 1) | channel_mask(format, 2);
}

bool bk_colour_format_read(const BkYaml *spec, BkColourFormat *format, BkDiag *diag) {
    g_autoptr(BkArena) arena = bk_arena_new();
    if (!(spec = bk_presets_resolve(&bk_colour_presets, spec, arena, diag)))
        return false;
    *format =
        (BkColourFormat){.size = (uint32_t)bk_yaml_int(spec, "size", 1),
                         .endian = (BkEndian)bk_yaml_choice(spec, "endian", bk_endian_names, 0),
                         .split = bk_yaml_flag(spec, "split", false)};
    bool ok = true;
    for (size_t i = 0; i < 3; i++)
        ok &= read_channel(bk_yaml_get(spec, channel_names[i]), format->size, &format->channels[i],
                           diag);
    if (ok && __builtin_popcount(shared_bits(format)) > MAX_SHARED_BITS)
        return bk_error(diag, spec->place, "red, green and blue may share %d bits at most",
                        MAX_SHARED_BITS);
    return ok;
}

BkColour bk_colour_of_word(const BkColourFormat *format, uint32_t word) {
    uint32_t levels[3];
    for (size_t i = 0; i < 3; i++)
        levels[i] = format->channels[i].levels[bk_bit_field_get(&format->channels[i].bits, word)];
    return bk_rgb(levels[0], levels[1], levels[2]);
}

/* Among the values that have the bits `fixed` as in `word`. */
static uint32_t nearest_level(const BkChannel *channel, int32_t level, uint32_t fixed,
                              uint32_t word) {
    uint32_t own_fixed = bk_bit_field_get(&channel->bits, fixed);
    uint32_t best = bk_bit_field_get(&channel->bits, word), own_word = best;
    for (uint32_t value = 0; value < 1U << channel->bits.count; value++)
        if ((value & own_fixed) == own_word &&
            ABS(channel->levels[value] - level) < ABS(channel->levels[best] - level))
            best = value;
    return bk_bit_field_spread(&channel->bits, best);
}

uint32_t bk_colour_nearest_word(const BkColourFormat *format, BkColour colour) {
    uint32_t shared = shared_bits(format), setting = 0, best = 0, best_distance = UINT32_MAX;
    do {
        uint32_t word = 0;
        for (size_t i = 0; i < 3; i++)
            word |= nearest_level(&format->channels[i], (int32_t)(colour >> (16 - 8 * i) & 0xFF),
                                  shared, setting);
        uint32_t distance = bk_colour_distance(colour, bk_colour_of_word(format, word));
        if (distance < best_distance) {
            best_distance = distance;
            best = word;
        }
        setting = (setting - shared) & shared; /* the next subset */
    } while (setting);
    return best;
}

static size_t byte_offset(const BkColourFormat *format, size_t size, size_t index, size_t byte) {
    return format->split ? size / format->size * byte + index : index * format->size + byte;
}

uint32_t bk_colour_load(const BkColourFormat *format, BkSpan table, size_t index) {
    uint8_t bytes[4] = {};
    for (size_t i = 0; i < format->size; i++)
        bytes[i] = table.data[byte_offset(format, table.size, index, i)];
    return (uint32_t)bk_load(bytes, format->size, format->endian);
}

void bk_colour_store(const BkColourFormat *format, uint8_t *table, size_t size, size_t index,
                     uint32_t word) {
    uint8_t bytes[4];
    bk_store(bytes, format->size, format->endian, word);
    for (size_t i = 0; i < format->size; i++)
        table[byte_offset(format, size, index, i)] = bytes[i];
}

GArray *bk_palette_decode(const BkColourFormat *format, BkSpan table) {
    GArray *colours = g_array_new(FALSE, FALSE, sizeof(BkColour));
    for (size_t i = 0; i < table.size / format->size; i++) {
        BkColour colour = bk_colour_of_word(format, bk_colour_load(format, table, i));
        g_array_append_val(colours, colour);
    }
    return colours;
}
