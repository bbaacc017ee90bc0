#include "files/png.h"

#include "files/disk.h"
#include "files/stage.h"

#include <png.h>

/* Deflate cannot shrink data by more than this. */
enum { MAX_DEFLATE_RATIO = 1032, DEFLATE_LEVEL = 3 };

typedef struct Decoder {
    BkReader reader;
    const char *name;
    BkDiag *diag;
    BkPicture *picture;
} Decoder;

static void on_read_error(png_structp png, const char *message) {
    const Decoder *decoder = png_get_error_ptr(png);
    bk_error(decoder->diag, bk_at(decoder->name), "this PNG is damaged (%s); save it again",
             message);
    png_longjmp(png, 1);
}

static void on_warning([[maybe_unused]] png_structp png, [[maybe_unused]] const char *message) {
}

static void read_bytes(png_structp png, png_bytep out, size_t size) {
    Decoder *decoder = png_get_io_ptr(png);
    BkSpan bytes = bk_read_span(&decoder->reader, size);
    if (decoder->reader.overrun)
        png_error(png, "it ends too early");
    memcpy(out, bytes.data, size);
}

/* Makes libpng's pixels lie in memory as a BkColour does. */
static void use_native_order(png_structp png) {
    if (G_BYTE_ORDER == G_LITTLE_ENDIAN)
        png_set_bgr(png);
    else
        png_set_swap_alpha(png);
}

static int alpha_position(void) {
    return G_BYTE_ORDER == G_LITTLE_ENDIAN ? PNG_FILLER_AFTER : PNG_FILLER_BEFORE;
}

static void read_palette(png_structp png, png_infop info, BkPicture *picture) {
    png_colorp colours = NULL;
    png_bytep alphas = NULL;
    int colour_count = 0, alpha_count = 0;
    png_get_PLTE(png, info, &colours, &colour_count);
    png_get_tRNS(png, info, &alphas, &alpha_count, NULL);
    picture->palette_size = (uint32_t)colour_count;
    for (int i = 0; i < colour_count; i++) {
        BkColour colour = bk_rgb(colours[i].red, colours[i].green, colours[i].blue);
        picture->palette[i] =
            i < alpha_count ? (colour & BK_RGB_MASK) | (uint32_t)alphas[i] << 24 : colour;
    }
}

static void read_rows(png_structp png, png_infop info, const BkPicture *picture) {
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++) {
        for (size_t y = 0; y < picture->height; y++) {
            size_t at = y * picture->width;
            png_read_row(
                png, picture->indices ? picture->indices + at : (png_bytep)(picture->pixels + at),
                NULL);
        }
    }
    uint8_t highest = 0;
    for (size_t i = 0, area = bk_picture_area(picture); picture->indices && i < area; i++)
        highest = MAX(highest, picture->indices[i]);
    if (picture->indices && highest >= picture->palette_size)
        png_error(png, "a pixel lies outside its palette");
}

static bool read_picture(png_structp png, png_infop info, Decoder *decoder) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_read_fn(png, decoder, read_bytes);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    uint32_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    if (!bk_picture_size_fits(width, height, bk_at(decoder->name), decoder->diag))
        return false;
    if (png_get_rowbytes(png, info) * height / MAX_DEFLATE_RATIO > decoder->reader.span.size)
        png_error(png, "it ends too early");
    uint8_t type = png_get_color_type(png, info);
    if (type == PNG_COLOR_TYPE_PALETTE) {
        decoder->picture = bk_picture_new_indexed(width, height);
        read_palette(png, info, decoder->picture);
        png_set_packing(png);
    } else {
        decoder->picture = bk_picture_new(width, height);
        png_set_expand(png);
        png_set_strip_16(png);
        png_set_gray_to_rgb(png);
        png_set_add_alpha(png, 0xFF, alpha_position());
        use_native_order(png);
    }
    decoder->picture->has_alpha =
        (type & PNG_COLOR_MASK_ALPHA) ||
        (type == PNG_COLOR_TYPE_PALETTE && png_get_valid(png, info, PNG_INFO_tRNS));
    read_rows(png, info, decoder->picture);
    return true;
}

static const char *other_format(BkSpan bytes) {
    static const char *const formats[][2] = {
        {"\xFF\xD8\xFF", "a JPEG, which blurs colours"}, {"GIF8", "a GIF"}, {"BM", "a BMP"}};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (bk_span_starts(bytes, bk_span_of_text(formats[i][0])))
            return formats[i][1];
    return bytes.size ? "another format" : "an empty file";
}

BkPicture *bk_png_decode(BkSpan bytes, const char *name, BkDiag *diag) {
    if (!bk_span_starts(bytes, bk_span_of_text("\x89PNG"))) {
        bk_error(diag, bk_at(name), "wanted a PNG, found %s; export the picture as PNG",
                 other_format(bytes));
        return NULL;
    }
    Decoder decoder = {.reader = {bytes}, .name = name, .diag = diag};
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, &decoder, on_read_error, on_warning);
    png_infop info = png_create_info_struct(png);
    if (!read_picture(png, info, &decoder))
        g_clear_pointer(&decoder.picture, bk_picture_free);
    png_destroy_read_struct(&png, &info, NULL);
    return decoder.picture;
}

BkPicture *bk_png_read(const char *path, BkDiag *diag) {
    g_autoptr(BkData) data = bk_disk_read(path, diag);
    return data ? bk_png_decode(bk_data_span(data), path, diag) : NULL;
}

static void write_bytes(png_structp png, png_bytep bytes, size_t size) {
    bk_write_span(png_get_io_ptr(png), (BkSpan){bytes, size});
}

static void start_indexed(png_structp png, png_infop info, const BkPicture *picture) {
    png_color colours[BK_MAX_PALETTE];
    png_byte alphas[BK_MAX_PALETTE];
    int depth = 1, alpha_count = 0;
    while (picture->palette_size > 1U << depth)
        depth *= 2;
    for (uint32_t i = 0; i < picture->palette_size; i++) {
        BkColour colour = picture->palette[i];
        colours[i] = (png_color){(uint8_t)(colour >> 16), (uint8_t)(colour >> 8), (uint8_t)colour};
        alphas[i] = (uint8_t)(colour >> 24);
        alpha_count = alphas[i] == 0xFF ? alpha_count : (int)i + 1;
    }
    png_set_IHDR(png, info, picture->width, picture->height, depth, PNG_COLOR_TYPE_PALETTE,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_PLTE(png, info, colours, (int)picture->palette_size);
    if (alpha_count)
        png_set_tRNS(png, info, alphas, alpha_count, NULL);
    png_write_info(png, info);
    png_set_packing(png);
}

static void start_direct(png_structp png, png_infop info, const BkPicture *picture) {
    BkColour common = BK_OPAQUE;
    for (size_t i = 0, area = bk_picture_area(picture); i < area; i++)
        common &= picture->pixels[i];
    png_set_IHDR(png, info, picture->width, picture->height, 8,
                 common == BK_OPAQUE ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGB_ALPHA,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    if (common == BK_OPAQUE)
        png_set_filler(png, 0, alpha_position());
    use_native_order(png);
}

BkData *bk_png_encode(const BkPicture *picture) {
    GByteArray *out = g_byte_array_new();
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, on_warning);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, out, write_bytes, NULL);
    /* Filters help photographs; flat pixel art packs better and faster without them. */
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_NONE);
    png_set_compression_level(png, DEFLATE_LEVEL);
    if (picture->indices)
        start_indexed(png, info, picture);
    else
        start_direct(png, info, picture);
    for (size_t y = 0; y < picture->height; y++) {
        size_t at = y * picture->width;
        png_write_row(png,
                      picture->indices ? picture->indices + at : (png_bytep)(picture->pixels + at));
    }
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    return bk_data_take_array(out);
}

bool bk_png_write(const char *path, const BkPicture *picture, const char *const *inputs,
                  BkDiag *diag) {
    g_autoptr(BkData) data = bk_png_encode(picture);
    return bk_write_file(path, data, inputs, diag);
}
