#include "machine/stars.h"

enum { LEVELS = 4, MOST_BITS = 20 };

const BkKey bk_star_keys[] = {
    {"bits", BK_KEY_NUMBER, BK_REQUIRED, "the register's length", {2, MOST_BITS}},
    {"tap",
     BK_KEY_NUMBER,
     BK_REQUIRED,
     "this bit, XOR the inverse of bit 0, enters at the top",
     {1, MOST_BITS - 1}},
    {"mask", BK_KEY_NUMBER, BK_REQUIRED, "the bits that decide whether there is a star"},
    {"match", BK_KEY_NUMBER, BK_REQUIRED, "their value at a star"},
    {"colour_bit",
     BK_KEY_NUMBER,
     BK_REQUIRED,
     "the lowest of six bits that, inverted, give the colour",
     {0, MOST_BITS}},
    {"levels",
     BK_KEY_NUMBER,
     BK_REQUIRED | BK_MANY,
     "the brightness for each value of two bits",
     {0, 255}},
    {},
};

const BkYaml *bk_star_register(const BkYaml *machine) {
    const BkYaml *layers = bk_yaml_get(bk_yaml_get(machine, "video"), "layers");
    for (size_t i = 0; layers && i < layers->count; i++)
        if (bk_yaml_get(layers->items[i], "register"))
            return bk_yaml_get(layers->items[i], "register");
    return NULL;
}

static uint32_t rgb_of(const BkYaml *levels, uint32_t colour) {
    uint32_t rgb = 0;
    for (int32_t shift = 4; shift >= 0; shift -= 2)
        rgb = rgb << 8 | (uint32_t)bk_yaml_int(bk_yaml_item(levels, colour >> shift & 3), NULL, 0);
    return rgb;
}

BkStarField *bk_star_field_new(const BkYaml *spec, BkDiag *diag) {
    const BkYaml *levels = bk_yaml_get(spec, "levels");
    if (bk_yaml_length(levels) != LEVELS) {
        bk_error(diag, bk_yaml_place(spec, "levels"), "'levels' wants %d numbers, found %zu",
                 LEVELS, bk_yaml_length(levels));
        return NULL;
    }
    int64_t bits = bk_yaml_int(spec, "bits", 0), tap = bk_yaml_int(spec, "tap", 0);
    int64_t mask = bk_yaml_int(spec, "mask", 0), match = bk_yaml_int(spec, "match", 0);
    int64_t colour_bit = bk_yaml_int(spec, "colour_bit", 0);
    BkStarField *field = g_new0(BkStarField, 1);
    field->stars = g_array_new(FALSE, FALSE, sizeof(BkStar));
    uint32_t state = 0;
    do {
        if ((state & mask) == match) {
            uint8_t colour = ~state >> colour_bit & 0x3F;
            BkStar star = {field->period, state, colour, rgb_of(levels, colour)};
            g_array_append_val(field->stars, star);
        }
        state = state >> 1 | ((state >> tap ^ ~state) & 1) << (bits - 1);
        field->period++;
    } while (state);
    return field;
}

void bk_star_field_free(BkStarField *field) {
    if (field)
        g_array_unref(field->stars);
    g_free(field);
}

BkStarPlace bk_star_place(const BkStarField *field, const BkStar *star, uint32_t origin) {
    uint32_t position = (star->step + field->period - origin) % field->period;
    uint32_t x = position % BK_STAR_STEPS_PER_LINE / 2, y = position / BK_STAR_STEPS_PER_LINE;
    return (BkStarPlace){x, y, position % 2, 1 + position % 2, (y ^ x / 8) & 1};
}
