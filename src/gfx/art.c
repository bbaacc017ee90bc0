#include "gfx/art.h"

#include <math.h>

BkArt *bk_art_new(const BkTarget *target, const BkDestination *to, BkPoint cells) {
    BkArt *art = g_new(BkArt, 1);
    *art = (BkArt){target, to, g_byte_array_new(), g_array_new(FALSE, TRUE, sizeof(uint32_t)),
                   target->map};
    art->map.block = cells;
    art->map.cells = g_new0(uint32_t, bk_tilemap_cells(&art->map));
    if (bk_yaml_flag(target->spec, "blank_first", false) && to->first_tile == 0)
        bk_write_fill(art->pens, 0, bk_layout_area(&target->layout));
    return art;
}

void bk_art_free(BkArt *art) {
    if (!art)
        return;
    g_byte_array_unref(art->pens);
    g_array_unref(art->words);
    bk_tileset_free(art->map.tiles);
    g_free(art->map.cells);
    g_free(art);
}

uint32_t bk_art_nearest(BkArt *art, BkColour colour) {
    uint32_t word = bk_colour_nearest_word(&art->target->colours, colour);
    BkColour shown = bk_colour_of_word(&art->target->colours, word);
    double distance = sqrt(bk_colour_distance(colour, shown));
    if (distance > art->worst.distance)
        art->worst = (BkColourError){colour & BK_RGB_MASK, shown & BK_RGB_MASK, distance};
    return word;
}

uint32_t *bk_art_cell(const BkArt *art, BkPoint cell) {
    const BkTilemap *map = &art->map;
    return map->cells + (map->by_columns ? (size_t)cell.x * map->block.y + cell.y
                                         : (size_t)cell.y * map->block.x + cell.x);
}

void bk_art_place(BkArt *art, BkPoint cell, uint32_t tile, uint32_t palette, BkOrientation flips) {
    const BkTilemap *map = &art->map;
    *bk_art_cell(art, cell) = bk_bit_field_spread(&map->tile, tile) |
                              bk_bit_field_spread(&map->set, palette) |
                              bk_bit_field_spread(&map->flip_x, flips.flip_x) |
                              bk_bit_field_spread(&map->flip_y, flips.flip_y);
}

static uint32_t add_to_field(const BkBitField *field, uint32_t word, uint32_t added) {
    return (word & ~bk_bit_field_mask(field)) |
           bk_bit_field_spread(field, bk_bit_field_get(field, word) + added);
}

uint32_t bk_art_stored_cell(const BkArt *art, uint32_t cell) {
    return add_to_field(&art->map.set, add_to_field(&art->map.tile, cell, art->to->first_tile),
                        art->to->first_palette);
}

static void add_roms(const BkArt *art, BkSpan bytes, BkOutputs *outputs) {
    const BkYaml *roms = bk_yaml_get(art->target->spec, "roms");
    size_t count = MAX(bk_yaml_length(roms), 1);
    for (size_t rom = 0; rom < count; rom++) {
        GByteArray *own = g_byte_array_new();
        g_byte_array_set_size(own, (guint)((bytes.size + count - 1 - rom) / count));
        for (size_t i = 0; i < own->len; i++)
            own->data[i] = bytes.data[i * count + rom];
        bk_outputs_add_table(outputs,
                             bk_yaml_length(roms) ? bk_yaml_item(roms, rom)->text : "tiles", own, 1,
                             BK_LITTLE);
    }
}

/* Owned: the colours that the stored bytes give. */
static GArray *add_palettes(const BkArt *art, BkOutputs *outputs) {
    const BkColourFormat *format = &art->target->colours;
    GByteArray *table = g_byte_array_new();
    bk_write_fill(table, 0, (size_t)art->words->len * format->size);
    for (guint i = 0; i < art->words->len; i++)
        bk_colour_store(format, table->data, table->len, i, g_array_index(art->words, uint32_t, i));
    GArray *colours = bk_palette_decode(format, bk_span_of(table));
    bk_outputs_add_table(outputs, "palettes", table, format->split ? 1 : format->size,
                         format->endian);
    return colours;
}

bool bk_art_store(BkArt *art, BkOutputs *outputs, BkDiag *diag) {
    const BkLayout *layout = &art->target->layout;
    size_t count = bk_art_tiles(art), size = bk_layout_size(layout, count);
    if (size > INT32_MAX)
        return bk_error(
            diag, art->target->spec->place,
            "these tiles would take %zu bytes, over the limit of 2 GiB; check the layout", size);
    g_autofree uint8_t *bytes = g_malloc0(size);
    bk_layout_encode(layout, art->pens->data, count, bytes, size);
    add_roms(art, (BkSpan){bytes, size}, outputs);
    g_autoptr(GArray) colours = add_palettes(art, outputs);
    BkTileset *tiles = art->map.tiles =
        bk_tileset_decode(layout, (BkSpan){bytes, size}, count, bk_at(NULL), diag);
    if (!tiles || !bk_tileset_colour(tiles, NULL, colours, (BkSpan){}, diag))
        return false;
    for (uint32_t set = 0; art->target->first_pen && set < tiles->colouring.sets; set++)
        tiles->colouring.colours[(size_t)set * tiles->colouring.pens] = 0;
    return memcmp(tiles->pens, art->pens->data, art->pens->len) == 0 ||
           bk_error(diag, art->target->spec->place,
                    "this layout stores two pixels in one bit; correct it");
}

BkConvertSummary bk_art_summary(const BkArt *art) {
    return (BkConvertSummary){art->map.block.x, art->map.block.y, bk_art_tiles(art),
                              art->words->len / art->target->pens, .worst = art->worst};
}
