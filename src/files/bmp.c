#include "files/bmp.h"

enum { FILE_HEADER = 14, INFO_HEADER = 40 };

static uint32_t field(BkSpan bytes, size_t at, size_t size) {
    return (uint32_t)bk_load(bytes.data + at, size, BK_LITTLE);
}

static BkColour colour_at(BkSpan bytes, size_t at) {
    return bk_span_holds(bytes, at, 3) ? BK_OPAQUE | field(bytes, at, 3) : BK_OPAQUE;
}

BkPicture *bk_bmp_decode(BkSpan bytes, const char *name, BkDiag *diag) {
    bool has_header =
        bytes.size >= FILE_HEADER + INFO_HEADER && bk_span_starts(bytes, bk_span_of_text("BM"));
    uint32_t bits = has_header ? field(bytes, 28, 2) : 0;
    if (!has_header || field(bytes, 14, 4) < INFO_HEADER || field(bytes, 30, 4) != 0 ||
        (bits != 1 && bits != 4 && bits != 8 && bits != 24 && bits != 32)) {
        bk_error(diag, bk_at(name), "wanted an uncompressed Windows bitmap");
        return NULL;
    }
    uint64_t width = field(bytes, 18, 4), start = field(bytes, 10, 4),
             stride = (width * bits + 31) / 32 * 4;
    int64_t signed_height = bk_sign_extend(field(bytes, 22, 4), 32);
    uint64_t height = (uint64_t)ABS(signed_height);
    if (!bk_picture_size_fits(width, height, bk_at(name), diag))
        return NULL;
    if (!bk_span_holds(bytes, start, stride * height)) {
        bk_error(diag, bk_at(name), "this bitmap is cut off");
        return NULL;
    }
    BkPicture *picture = bk_picture_new((uint32_t)width, (uint32_t)height);
    size_t palette = FILE_HEADER + (size_t)field(bytes, 14, 4);
    for (size_t y = 0; y < height; y++) {
        size_t row = start + (signed_height < 0 ? y : height - 1 - y) * stride;
        for (size_t x = 0; x < width; x++) {
            size_t at = row + x * bits / 8;
            if (bits <= 8)
                at = palette + 4 * (size_t)((uint32_t)bytes.data[at] >> (8 - bits - x * bits % 8) &
                                            ((1U << bits) - 1));
            picture->pixels[y * width + x] = colour_at(bytes, at);
        }
    }
    return picture;
}
