/* Drawing a layer onto the canvas. */
#include "machine/layer.h"

enum { TALLEST_SPRITE = 64 };

/* Where the selected item may be drawn, in the layer's own coordinates. */
typedef struct Brush {
    const BkCanvas *canvas;
    bool mirror_x, mirror_y;
    int32_t left, top, right, bottom;
} Brush;

typedef struct Stamp {
    uint32_t code;
    const BkColour *colours;
    bool flip_x, flip_y;
} Stamp;

static Brush brush_of(const BkLayer *layer, const BkCanvas *canvas) {
    Brush brush = {canvas,
                   bk_layer_trait(layer, BK_TRAIT_MIRROR_X),
                   bk_layer_trait(layer, BK_TRAIT_MIRROR_Y),
                   bk_layer_trait(layer, BK_TRAIT_LEFT),
                   bk_layer_trait(layer, BK_TRAIT_TOP),
                   bk_layer_trait(layer, BK_TRAIT_RIGHT),
                   bk_layer_trait(layer, BK_TRAIT_BOTTOM)};
    int32_t last = canvas->height - 1;
    brush.left = MAX(brush.left, 0);
    brush.right = MIN(brush.right, canvas->width - 1);
    brush.top = MAX(brush.top, brush.mirror_y ? last - canvas->bottom : canvas->top);
    brush.bottom = MIN(brush.bottom, brush.mirror_y ? last - canvas->top : canvas->bottom);
    return brush;
}

static bool covers(const Brush *brush, int32_t x, int32_t y, int32_t width, int32_t height) {
    return x <= brush->right && x + width > brush->left && y <= brush->bottom &&
           y + height > brush->top;
}

static BkColour *pixel_at(const Brush *brush, int32_t x, int32_t y) {
    const BkCanvas *canvas = brush->canvas;
    x = brush->mirror_x ? canvas->width - 1 - x : x;
    y = brush->mirror_y ? canvas->height - 1 - y : y;
    return canvas->pixels + (y * canvas->width + x) * canvas->parts;
}

static void plot(const Brush *brush, int32_t x, int32_t y, BkColour colour) {
    BkColour *pixel = pixel_at(brush, x, y);
    for (int32_t part = 0; part < brush->canvas->parts; part++)
        pixel[part] = colour;
}

static Stamp stamp_of(const BkLayer *layer) {
    const BkColouring *colouring = &layer->tiles->colouring;
    uint32_t set = (uint32_t)bk_layer_trait(layer, BK_TRAIT_BANK) * colouring->bank_sets +
                   (uint32_t)bk_layer_trait(layer, BK_TRAIT_SET);
    return (Stamp){(uint32_t)bk_layer_trait(layer, BK_TRAIT_CODE), bk_colouring_set(colouring, set),
                   bk_layer_trait(layer, BK_TRAIT_FLIP_X), bk_layer_trait(layer, BK_TRAIT_FLIP_Y)};
}

static void draw_tile(const Brush *brush, const BkTileset *tiles, Stamp stamp, int32_t left,
                      int32_t top) {
    int32_t width = (int32_t)tiles->layout.width, height = (int32_t)tiles->layout.height;
    int32_t right = MIN(left + width - 1, brush->right),
            bottom = MIN(top + height - 1, brush->bottom);
    const uint8_t *pens = bk_tileset_tile(tiles, stamp.code % tiles->count);
    for (int32_t y = MAX(top, brush->top); y <= bottom; y++) {
        const uint8_t *row = pens + (stamp.flip_y ? top + height - 1 - y : y - top) * width;
        for (int32_t x = MAX(left, brush->left); x <= right; x++) {
            BkColour colour = stamp.colours[row[stamp.flip_x ? left + width - 1 - x : x - left]];
            if (!bk_is_clear(colour))
                plot(brush, x, y, colour);
        }
    }
}

/* The place of a cell's first copy, which may hang over the top or left edge. */
static int32_t wrap(int32_t position, int32_t cell, int32_t map) {
    return ((position + cell) % map + map) % map - cell;
}

static void draw_cell(const BkLayer *layer, const BkCanvas *canvas, int32_t columns, int32_t rows) {
    int32_t width = (int32_t)layer->tiles->layout.width,
            height = (int32_t)layer->tiles->layout.height;
    int32_t left = (int32_t)layer->column * width - bk_layer_trait(layer, BK_TRAIT_SCROLL_X);
    int32_t top = (int32_t)layer->row * height - bk_layer_trait(layer, BK_TRAIT_SCROLL_Y);
    Brush brush = brush_of(layer, canvas);
    for (int32_t y = wrap(top, height, rows * height); y <= brush.bottom; y += rows * height)
        for (int32_t x = wrap(left, width, columns * width); x <= brush.right; x += columns * width)
            if (covers(&brush, x, y, width, height) && !bk_layer_trait(layer, BK_TRAIT_HIDDEN))
                draw_tile(&brush, layer->tiles, stamp_of(layer), x, y);
}

static void draw_map(BkLayer *layer, const BkCanvas *canvas) {
    int32_t columns = (int32_t)bk_yaml_int(layer->spec, "columns", 0);
    int32_t rows = (int32_t)bk_yaml_int(layer->spec, "rows", 0);
    for (layer->row = 0; layer->row < rows; layer->row++) {
        for (layer->column = 0; layer->column < columns; layer->column++) {
            bk_layer_select(layer, layer->row * columns + layer->column);
            draw_cell(layer, canvas, columns, rows);
        }
    }
}

static void draw_sprite(const BkLayer *layer, const Brush *brush) {
    int32_t x = bk_layer_trait(layer, BK_TRAIT_X), y = bk_layer_trait(layer, BK_TRAIT_Y);
    int32_t count = bk_layer_trait(layer, BK_TRAIT_HEIGHT);
    Stamp stamp = stamp_of(layer);
    for (int32_t i = 0; i < MIN(count, TALLEST_SPRITE); i++, stamp.code++) {
        int32_t place = stamp.flip_y ? MIN(count, TALLEST_SPRITE) - 1 - i : i;
        draw_tile(brush, layer->tiles, stamp, x, y + place * (int32_t)layer->tiles->layout.height);
    }
}

/* `taken` has a flag for each line, or is NULL. */
static void draw_bullet(const BkLayer *layer, const Brush *brush, bool *taken) {
    int32_t left = bk_layer_trait(layer, BK_TRAIT_X), y = bk_layer_trait(layer, BK_TRAIT_Y);
    int32_t right = left + bk_layer_trait(layer, BK_TRAIT_WIDTH) - 1;
    BkColour colour = BK_OPAQUE | (BkColour)bk_layer_trait(layer, BK_TRAIT_COLOUR);
    if (y < brush->top || y > brush->bottom || (taken && taken[y]))
        return;
    if (taken)
        taken[y] = true;
    for (int32_t x = MAX(left, brush->left); x <= MIN(right, brush->right); x++)
        plot(brush, x, y, colour);
}

static void draw_objects(BkLayer *layer, const BkCanvas *canvas) {
    bool one_per_line = bk_yaml_flag(layer->spec, "one_per_line", false);
    g_autofree bool *taken = one_per_line ? g_new0(bool, (size_t)canvas->height) : NULL;
    for (int64_t n = bk_yaml_int(layer->spec, "count", 0) - 1; n >= 0; n--) {
        bk_layer_select(layer, n);
        if (bk_layer_trait(layer, BK_TRAIT_HIDDEN))
            continue;
        Brush brush = brush_of(layer, canvas);
        if (layer->type == BK_LAYER_SPRITES)
            draw_sprite(layer, &brush);
        else
            draw_bullet(layer, &brush, taken);
    }
}

static void draw_stars(BkLayer *layer, const BkCanvas *canvas) {
    bk_layer_select(layer, 0);
    if ((layer->enable && !layer->enable->value) || bk_layer_trait(layer, BK_TRAIT_HIDDEN))
        return;
    Brush brush = brush_of(layer, canvas);
    for (guint i = 0; i < layer->stars->stars->len; i++) {
        const BkStar *star = &g_array_index(layer->stars->stars, BkStar, i);
        BkStarPlace place = bk_star_place(layer->stars, star, (uint32_t)layer->origin);
        if (!place.lit || !covers(&brush, (int32_t)place.x, (int32_t)place.y, 1, 1))
            continue;
        BkColour *pixel = pixel_at(&brush, (int32_t)place.x, (int32_t)place.y);
        for (uint32_t part = 0; part < place.parts; part++)
            pixel[place.first_part + part] = BK_OPAQUE | star->rgb;
    }
}

void bk_layer_draw(BkLayer *layer, const BkCanvas *canvas) {
    if (layer->type == BK_LAYER_TILES)
        draw_map(layer, canvas);
    else if (layer->type == BK_LAYER_STARS)
        draw_stars(layer, canvas);
    else
        draw_objects(layer, canvas);
}
