#include "files/picture.h"

#include <string.h>

const char *const bk_rotations[] = {"0", "90", "180", "270", NULL};

uint32_t bk_colour_distance(BkColour a, BkColour b) {
    uint32_t sum = 0;
    for (uint32_t shift = 0; shift < 24; shift += 8) {
        int32_t step = (int32_t)(a >> shift & 0xFF) - (int32_t)(b >> shift & 0xFF);
        sum += (uint32_t)(step * step);
    }
    return sum;
}

bool bk_colour_parse(const char *text, BkColour *colour) {
    size_t prefix = *text == '#' ? 1 : g_ascii_strncasecmp(text, "0x", 2) == 0 ? 2 : 0;
    guint64 value = 0;
    if (!prefix || strlen(text + prefix) != 6 ||
        !g_ascii_string_to_unsigned(text + prefix, 16, 0, BK_RGB_MASK, &value, NULL))
        return false;
    *colour = BK_OPAQUE | (uint32_t)value;
    return true;
}

bool bk_picture_size_fits(uint64_t width, uint64_t height, BkPlace place, BkDiag *diag) {
    if (width <= BK_MAX_PICTURE_SIDE && height <= BK_MAX_PICTURE_SIDE &&
        width * height <= BK_MAX_PICTURE_PIXELS)
        return true;
    return bk_error(diag, place,
                    "a picture may have %d pixels, and %d on a side, but this one has %" PRIu64
                    " by %" PRIu64 "; cut it into several",
                    BK_MAX_PICTURE_PIXELS, BK_MAX_PICTURE_SIDE, width, height);
}

static BkPicture *new_empty(uint32_t width, uint32_t height) {
    BkPicture *picture = g_new0(BkPicture, 1);
    picture->width = width;
    picture->height = height;
    return picture;
}

BkPicture *bk_picture_new(uint32_t width, uint32_t height) {
    BkPicture *picture = new_empty(width, height);
    picture->pixels = g_new0(BkColour, bk_picture_area(picture));
    return picture;
}

BkPicture *bk_picture_new_indexed(uint32_t width, uint32_t height) {
    BkPicture *picture = new_empty(width, height);
    picture->indices = g_malloc0(bk_picture_area(picture));
    return picture;
}

void bk_picture_free(BkPicture *picture) {
    if (!picture)
        return;
    g_free(picture->pixels);
    g_free(picture->indices);
    g_free(picture);
}

bool bk_picture_shows(const BkPicture *saved, const BkPicture *original) {
    bool same = saved->width == original->width && saved->height == original->height;
    for (size_t i = 0; same && i < bk_picture_area(saved); i++)
        same = bk_pixel_shows(saved, bk_picture_pixel(saved, i), bk_picture_pixel(original, i));
    return same;
}

BkPicture *bk_picture_transform(const BkPicture *picture, BkOrientation way, uint32_t scale) {
    BkPoint size = {picture->width * scale, picture->height * scale};
    BkPoint turned = bk_turn_size(size, way.turns);
    BkPicture *result = bk_picture_new(turned.x, turned.y);
    for (uint32_t y = 0; y < size.y; y++) {
        for (uint32_t x = 0; x < size.x; x++) {
            BkPoint to = bk_orient((BkPoint){x, y}, size, way);
            result->pixels[(size_t)to.y * turned.x + to.x] =
                bk_picture_at(picture, x / scale, y / scale);
        }
    }
    return result;
}

void bk_picture_paste(BkPicture *canvas, const BkPicture *picture, BkPoint corner) {
    for (uint32_t y = 0; y < picture->height && corner.y + y < canvas->height; y++) {
        BkColour *row = canvas->pixels + (size_t)(corner.y + y) * canvas->width;
        for (uint32_t x = 0; x < picture->width && corner.x + x < canvas->width; x++) {
            BkColour colour = bk_picture_at(picture, x, y);
            if (!bk_is_clear(colour))
                row[corner.x + x] = colour;
        }
    }
}

void bk_picture_index(BkPicture *picture) {
    enum { SLOT_BITS = 12, SLOTS = 1 << SLOT_BITS };
    if (picture->indices)
        return;
    uint16_t slots[SLOTS] = {}; /* an index plus one */
    uint32_t count = 0;
    size_t area = bk_picture_area(picture);
    g_autofree uint8_t *indices = g_malloc(area);
    for (size_t i = 0; i < area; i++) {
        BkColour colour = picture->pixels[i];
        uint32_t slot = (colour * UINT32_C(0x9E3779B1)) >> (32 - SLOT_BITS);
        while (slots[slot] && picture->palette[slots[slot] - 1] != colour)
            slot = (slot + 1) % SLOTS;
        if (!slots[slot]) {
            if (count == BK_MAX_PALETTE)
                return;
            picture->palette[count++] = colour;
            slots[slot] = (uint16_t)count;
        }
        indices[i] = (uint8_t)(slots[slot] - 1);
    }
    picture->palette_size = count;
    picture->indices = g_steal_pointer(&indices);
    g_clear_pointer(&picture->pixels, g_free);
}
