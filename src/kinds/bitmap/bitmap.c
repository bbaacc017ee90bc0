/* A picture file as one PNG, which is read back like a sheet of tiles. */
#include "kinds/bitmap/bitmap.h"

#include "codec/sheet.h"
#include "files/png.h"
#include "project/describe.h"

#define SUFFIX ".png"

bool bk_bitmap_open(BkBitmap *bitmap, const BkBitmapFormat *format, BkSpan file, const char *name,
                    BkDiag *diag) {
    if (!bk_bitmap_read_head(bitmap, format, file))
        return bk_error(diag, bk_at(name), "wanted a %s file, found another header", format->name);
    if (!bk_picture_size_fits(bitmap->width, (uint64_t)bitmap->height * bitmap->count, bk_at(name),
                              diag))
        return false;
    const char *fault = format->check(bitmap);
    return !fault ||
           bk_error(diag, bk_at(name), "cannot read this %s file: %s", format->name, fault);
}

static bool read_palette_key(BkBitmap *bitmap, const BkYaml *list, BkDiag *diag) {
    if (bk_yaml_length(list) != 1U << bitmap->depth)
        return bk_error(diag, list->place, "wanted %u colours, found %zu", 1U << bitmap->depth,
                        bk_yaml_length(list));
    for (size_t pen = 0; pen < bk_yaml_length(list); pen++) {
        const BkYaml *item = bk_yaml_item(list, pen);
        BkColour colour;
        if (!bk_colour_parse(item->text, &colour))
            return bk_error(diag, item->place, "wanted a colour such as 0xFF8000, found '%s'",
                            item->text);
        bitmap->colours[pen] = colour & (bitmap->colours[pen] | BK_RGB_MASK);
    }
    return true;
}

void *bk_bitmap_decode(BkNode *node, const BkBitmapFormat *format, BkDiag *diag) {
    BkBitmapModel model = {};
    const BkYaml *palette = bk_yaml_get(node->options, "palette");
    bool ok =
        bk_bitmap_open(&model.bitmap, format, bk_data_span(node->data), node->path, diag) &&
        (!palette || model.bitmap.palette_at || read_palette_key(&model.bitmap, palette, diag));
    return ok ? g_memdup2(&model, sizeof model) : NULL;
}

void bk_bitmap_free(void *model) {
    g_free(((BkBitmapModel *)model)->pens);
    g_free(model);
}

uint8_t *bk_bitmap_pens(const BkBitmapModel *model) {
    return model->pens ? g_memdup2(model->pens, bk_bitmap_area(&model->bitmap))
                       : model->bitmap.format->unpack(&model->bitmap);
}

/* Owned: the node's pictures as tiles, which `sheet` then borrows. A few are stacked. */
static BkTileset *plan_sheet(const BkNode *node, BkSheet *sheet) {
    const BkBitmap *bitmap = &((const BkBitmapModel *)node->model)->bitmap;
    BkTileset *tiles = g_new0(BkTileset, 1);
    tiles->layout.width = bitmap->width;
    tiles->layout.height = bitmap->height;
    tiles->count = bitmap->count;
    tiles->pens = bk_bitmap_pens(node->model);
    tiles->colouring = (BkColouring){bitmap->pens, 1, 1,
                                     g_memdup2(bitmap->colours, bitmap->pens * sizeof(BkColour)),
                                     .invented = bitmap->pens == 2 && !bitmap->palette_at};
    int64_t columns = bitmap->count < BK_SHEET_COLUMNS ? 1 : BK_SHEET_COLUMNS;
    *sheet = (BkSheet){tiles, (uint32_t)bk_yaml_int(node->options, "columns", columns),
                       .by_index = bk_yaml_flag(node->options, "by_index", false),
                       .holds_palette = bitmap->palette_at != 0};
    return tiles;
}

static BkPicture *draw(const BkNode *node, BkDiag *diag) {
    BkSheet sheet;
    g_autoptr(BkTileset) tiles = plan_sheet(node, &sheet);
    if (sheet.columns > 1)
        return bk_sheet_draw(&sheet, bk_at(node->path), diag);
    /* Stacked pictures are in the sheet's order already. */
    BkPicture picture = {tiles->layout.width, tiles->layout.height * (uint32_t)tiles->count,
                         .indices = g_steal_pointer(&tiles->pens),
                         .palette_size = tiles->colouring.pens};
    memcpy(picture.palette, tiles->colouring.colours, picture.palette_size * sizeof(BkColour));
    return g_memdup2(&picture, sizeof picture);
}

bool bk_bitmap_export(const BkNode *node, BkExport *out, BkDiag *diag) {
    g_autoptr(BkPicture) picture = draw(node, diag);
    return picture && bk_export_file(out, SUFFIX, BK_FILE_BINARY, bk_png_encode(picture), diag);
}

static bool take_size(BkBitmap *bitmap, BkTileset *tiles, const BkPicture *picture,
                      const char *name, BkDiag *diag) {
    if (picture->width == bitmap->width && picture->height == bitmap->height)
        return true;
    if (MAX(picture->width, picture->height) > UINT16_MAX)
        return bk_error(diag, bk_at(name), "a side may have %d pixels at most; make it smaller",
                        UINT16_MAX);
    bitmap->width = tiles->layout.width = picture->width;
    bitmap->height = tiles->layout.height = picture->height;
    g_free(tiles->pens);
    tiles->pens = g_malloc0(bk_bitmap_area(bitmap));
    return true;
}

static uint8_t *read_recoloured(BkBitmap *bitmap, BkSheet *sheet, BkPicture *picture,
                                const char *name, BkDiag *diag) {
    uint8_t *pens = bk_sheet_read(sheet, picture, name, NULL);
    /* An editor that only reordered the palette has not recoloured anything. */
    if (pens || !bk_bitmap_recolour(bitmap, picture, name, diag))
        return pens;
    memcpy(picture->palette, bitmap->colours, sizeof picture->palette);
    picture->palette_size = bitmap->pens;
    sheet->by_index = true;
    return bk_sheet_read(sheet, picture, name, diag);
}

void *bk_bitmap_import(const BkNode *node, BkImport *in, BkDiag *diag) {
    const char *name = bk_import_name(in, SUFFIX);
    g_autoptr(BkData) file = bk_import_data(in, SUFFIX, diag);
    g_autoptr(BkPicture) picture = file ? bk_png_decode(bk_data_span(file), name, diag) : NULL;
    if (!picture)
        return NULL;
    BkBitmapModel model = *(const BkBitmapModel *)node->model;
    BkSheet sheet;
    g_autoptr(BkTileset) tiles = plan_sheet(node, &sheet);
    if (bk_yaml_flag(node->options, "resize", false) &&
        !take_size(&model.bitmap, tiles, picture, name, diag))
        return NULL;
    model.pens = bk_yaml_flag(node->options, "recolour", false) && model.bitmap.palette_at
                     ? read_recoloured(&model.bitmap, &sheet, picture, name, diag)
                     : bk_sheet_read(&sheet, picture, name, diag);
    return model.pens ? g_memdup2(&model, sizeof model) : NULL;
}

bool bk_bitmap_equal(const void *a, const void *b) {
    const BkBitmap *left = a, *right = b;
    if (left->width != right->width || bk_bitmap_area(left) != bk_bitmap_area(right) ||
        memcmp(left->colours, right->colours, sizeof left->colours) != 0)
        return false;
    g_autofree uint8_t *left_pens = bk_bitmap_pens(a), *right_pens = bk_bitmap_pens(b);
    return memcmp(left_pens, right_pens, bk_bitmap_area(left)) == 0;
}

bool bk_bitmap_encode([[maybe_unused]] const BkNode *node, const void *model, BkEncoder *encoder,
                      BkDiag *diag) {
    const BkBitmapModel *edited = model;
    return bk_encoder_put(encoder, edited->bitmap.format->pack(&edited->bitmap, edited->pens),
                          diag);
}

bool bk_bitmap_describe(const BkNode *node, BkDescription *out, BkDiag *diag) {
    const BkBitmap *bitmap = &((const BkBitmapModel *)node->model)->bitmap;
    g_autoptr(BkPicture) picture = draw(node, diag);
    if (!picture)
        return false;
    bk_show_fact(out, "Pixels", "%" PRIu32 " by %" PRIu32, bitmap->width, bitmap->height);
    bk_show_fact(out, "Bits a pixel", "%" PRIu32, bitmap->depth);
    BkShownPicture shown = {.picture = picture};
    if (bitmap->count > 1) {
        bk_show_fact(out, "Pictures", "%" PRIu32, bitmap->count);
        shown = (BkShownPicture){NULL,          picture,   {bitmap->width, bitmap->height},
                                 bitmap->count, "picture", bitmap->first_code};
    }
    bk_show_picture(out, &shown);
    if (bitmap->palette_at)
        bk_show_colours(out, bitmap->colours, bitmap->pens, BK_SHEET_COLUMNS);
    return true;
}
