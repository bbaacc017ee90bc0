#include "files/font.h"

#include "files/kerning.h"

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_TRUETYPE_TABLES_H
#include FT_TRUETYPE_TAGS_H

enum { MAX_CHARACTERS = 200, MAX_GLYPH_SIDE = 256, CANVAS_MARGIN = MAX_GLYPH_SIDE };

struct BkFont {
    const char *name;
    BkData *file;
    FT_Library library;
    FT_Face face;
    GByteArray *positioning; /* the GPOS table; may be empty */
};

void bk_font_free(BkFont *font) {
    if (!font)
        return;
    FT_Done_FreeType(font->library);
    g_byte_array_unref(font->positioning);
    bk_data_unref(font->file);
    g_free(font);
}

BkFont *bk_font_open(BkData *file, const char *name, BkDiag *diag) {
    g_autoptr(BkFont) font = g_new(BkFont, 1);
    *font = (BkFont){name, bk_data_ref(file), .positioning = g_byte_array_new()};
    BkSpan bytes = bk_data_span(file);
    if (FT_Init_FreeType(&font->library) ||
        FT_New_Memory_Face(font->library, bytes.data, (FT_Long)bytes.size, 0, &font->face)) {
        bk_error(diag, bk_at(name), "wanted a TrueType, OpenType, BDF or PCF font, found none");
        return NULL;
    }
    if (FT_Select_Charmap(font->face, FT_ENCODING_UNICODE)) {
        bk_error(diag, bk_at(name),
                 "this font is encoded in neither Unicode nor Latin-1; take its ISO 10646 form");
        return NULL;
    }
    FT_ULong size = 0;
    if (!FT_Load_Sfnt_Table(font->face, TTAG_GPOS, 0, NULL, &size)) {
        bk_write_fill(font->positioning, 0, size);
        FT_Load_Sfnt_Table(font->face, TTAG_GPOS, 0, font->positioning->data, &size);
    }
    return g_steal_pointer(&font);
}

uint32_t bk_font_set_size(BkFont *font, uint32_t pixels) {
    FT_Face face = font->face;
    int nearest = 0;
    for (int i = 1; i < face->num_fixed_sizes; i++)
        if (ABS(face->available_sizes[i].height - (int)pixels) <
            ABS(face->available_sizes[nearest].height - (int)pixels))
            nearest = i;
    if (FT_IS_SCALABLE(face))
        FT_Set_Pixel_Sizes(face, 0, pixels);
    else
        FT_Select_Size(face, nearest);
    return face->size->metrics.y_ppem;
}

/* From 64ths. */
static int64_t whole_pixels(int64_t length) {
    return (length + (length < 0 ? -32 : 32)) / 64;
}

static int64_t kerning_of(const BkFont *font, FT_UInt first, FT_UInt second) {
    FT_Vector listed = {bk_gpos_kerning(bk_span_of(font->positioning), first, second), 0};
    if (!listed.x)
        FT_Get_Kerning(font->face, first, second, FT_KERNING_UNSCALED, &listed);
    return whole_pixels(FT_MulFix(listed.x, font->face->size->metrics.x_scale));
}

/* Bitmap fonts may have greys, of which the upper half is lit. */
static bool is_lit(const FT_Bitmap *bitmap, uint32_t x, uint32_t y) {
    uint32_t bits = bitmap->pixel_mode == FT_PIXEL_MODE_MONO    ? 1
                    : bitmap->pixel_mode == FT_PIXEL_MODE_GRAY2 ? 2
                    : bitmap->pixel_mode == FT_PIXEL_MODE_GRAY4 ? 4
                                                                : 8;
    return bitmap->buffer[(size_t)y * (size_t)bitmap->pitch + x * bits / 8] & 0x80 >> x * bits % 8;
}

/* What lies above or below the canvas lights its edge, so that it is seen to be too tall. */
static void stamp(GArray *canvas, FT_GlyphSlot glyph, int64_t pen, bool bold) {
    const FT_Bitmap *bitmap = &glyph->bitmap;
    guint left = (guint)MAX(pen + glyph->bitmap_left, 0);
    g_array_set_size(canvas, MAX(canvas->len, left + bitmap->width + 1));
    uint64_t *columns = &g_array_index(canvas, uint64_t, left);
    for (uint32_t y = 0; y < bitmap->rows; y++) {
        int64_t row = BK_LINE_BASE - glyph->bitmap_top + (int64_t)y;
        for (uint32_t x = 0; x < bitmap->width; x++) {
            uint64_t pixel = (uint64_t)is_lit(bitmap, x, y) << CLAMP(row, 0, BK_LINE_HEIGHT - 1);
            columns[x] |= pixel;
            columns[x + bold] |= pixel;
        }
    }
}

static bool load_glyph(const BkFont *font, FT_UInt index) {
    FT_GlyphSlot glyph = font->face->glyph;
    return index && !FT_Load_Glyph(font->face, index, FT_LOAD_RENDER | FT_LOAD_TARGET_MONO) &&
           MAX(glyph->bitmap.width, glyph->bitmap.rows) <= MAX_GLYPH_SIDE &&
           ABS(glyph->bitmap_left) <= MAX_GLYPH_SIDE &&
           ABS(whole_pixels(glyph->advance.x)) <= MAX_GLYPH_SIDE;
}

static void crop(const GArray *canvas, BkInk *ink) {
    guint first = 0, end = canvas->len;
    while (end && !g_array_index(canvas, uint64_t, end - 1))
        end--;
    while (first < end && !g_array_index(canvas, uint64_t, first))
        first++;
    *ink = (BkInk){end - first};
    for (guint x = 0; x < MIN(ink->width, BK_LINE_WIDTH); x++)
        ink->columns[x] = g_array_index(canvas, uint64_t, first + x);
}

bool bk_font_draw(BkFont *font, const char *text, bool bold, BkInk *ink, BkPlace place,
                  BkDiag *diag) {
    g_autofree char *composed = g_utf8_normalize(text, -1, G_NORMALIZE_NFC);
    if (!composed || g_utf8_strlen(composed, -1) > MAX_CHARACTERS)
        return bk_error(diag, place, "wanted at most %d characters of UTF-8", MAX_CHARACTERS);
    g_autoptr(GArray) canvas = g_array_new(FALSE, TRUE, sizeof(uint64_t));
    int64_t pen = CANVAS_MARGIN;
    FT_UInt previous = 0;
    bool ok = true;
    for (const char *at = composed; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        bool is_control = g_unichar_iscntrl(character);
        FT_UInt index = is_control ? 0 : FT_Get_Char_Index(font->face, character);
        if (!load_glyph(font, index)) {
            ok = bk_error(diag, place,
                          "%s has no letter for U+%04" PRIX32 " '%.*s'; use another one, or "
                          "another font",
                          font->name, character, is_control ? 0 : (int)(g_utf8_next_char(at) - at),
                          at);
            continue;
        }
        int64_t kerning = previous ? kerning_of(font, previous, index) : 0;
        pen += CLAMP(kerning, -MAX_GLYPH_SIDE, MAX_GLYPH_SIDE);
        stamp(canvas, font->face->glyph, pen, bold);
        int64_t advance = whole_pixels(font->face->glyph->advance.x);
        pen += advance + (bold && advance);
        previous = index;
    }
    crop(canvas, ink);
    return ok;
}
