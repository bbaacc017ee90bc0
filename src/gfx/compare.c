#include "files/png.h"
#include "gfx/outputs.h"

static BkColour dimmed(BkColour colour) {
    uint32_t sum = (colour >> 16 & 0xFF) + (colour >> 8 & 0xFF) + (colour & 0xFF);
    uint32_t grey = bk_is_clear(colour) ? 0 : sum / 6;
    return bk_rgb(grey, grey, grey);
}

static void record(BkPixelDifference *difference, uint32_t x, uint32_t y, BkColour a, BkColour b) {
    if (!difference->differing++)
        *difference = (BkPixelDifference){difference->pixels, 1, x, y, {a, b}, x, y, x, y};
    difference->left = MIN(difference->left, x);
    difference->right = MAX(difference->right, x);
    difference->bottom = y;
}

bool bk_gfx_compare(const char *a, const char *b, const char *output, BkPixelDifference *difference,
                    BkDiag *diag) {
    g_autoptr(BkPicture) one = bk_png_read(a, diag);
    g_autoptr(BkPicture) other = bk_png_read(b, diag);
    if (!one || !other)
        return false;
    if (one->width != other->width || one->height != other->height)
        return bk_error(diag, bk_at(b), "wanted %ux%u pixels, as in %s; found %ux%u", one->width,
                        one->height, a, other->width, other->height);
    *difference = (BkPixelDifference){.pixels = bk_picture_area(one)};
    g_autoptr(BkPicture) marked = output ? bk_picture_new(one->width, one->height) : NULL;
    for (uint32_t y = 0; y < one->height; y++) {
        for (uint32_t x = 0; x < one->width; x++) {
            BkColour first = bk_picture_at(one, x, y), second = bk_picture_at(other, x, y);
            bool alike = bk_colours_alike(first, second);
            if (!alike)
                record(difference, x, y, first, second);
            if (marked)
                marked->pixels[(size_t)y * one->width + x] =
                    alike ? dimmed(first) : bk_rgb(255, 0, 255);
        }
    }
    return !output || bk_gfx_save(output, marked, (const char *[]){a, b, NULL}, diag);
}
