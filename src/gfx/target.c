#include "gfx/target.h"

#include "project/tilemaps.h"

static const BkKey map_keys[] = {
    {"size", BK_KEY_NUMBER, BK_REQUIRED, "bytes in a cell", .limits = {1, 4}},
    {"endian", BK_KEY_CHOICE, 0, "their order", .choices = bk_endian_names},
    {"order", BK_KEY_CHOICE, 0, "how cells follow each other", .choices = bk_cell_orders},
    {"tile", BK_KEY_TEXT, BK_REQUIRED | BK_MANY, "the bits of the tile's number, lowest first"},
    {"set", BK_KEY_TEXT, BK_MANY, "those of the palette's"},
    {"flip_x", BK_KEY_NUMBER, 0, "the bit that mirrors left to right", .limits = {0, 31}},
    {"flip_y", BK_KEY_NUMBER, 0, "likewise, top to bottom", .limits = {0, 31}},
    {},
};

static const BkKey sprite_keys[] = {
    {"screen_width", BK_KEY_NUMBER, BK_REQUIRED, "in pixels", .limits = {1, 4096}},
    {"screen_height", BK_KEY_NUMBER, BK_REQUIRED, "in pixels", .limits = {1, 4096}},
    {"tiles", BK_KEY_NUMBER, BK_REQUIRED, "cells in a sprite, from the top", .limits = {1, 256}},
    {"table", BK_KEY_TEXT, BK_REQUIRED, "the name of the table of those cells"},
    {"words", BK_KEY_TEXT, BK_REQUIRED | BK_NAMED, "16-bit control words, from x, y and height"},
    {},
};

static const BkKey keys[] = {
    {"title", BK_KEY_TEXT, 0, "what it is"},
    {"layout", BK_KEY_ANY, BK_REQUIRED, "of a tile"},
    {"roms", BK_KEY_TEXT, BK_MANY, "the chips that take the tiles' bytes in turns"},
    {"tiles", BK_KEY_NUMBER, 0, "how many there is room for", .limits = {1, UINT32_MAX}},
    {"blank_first", BK_KEY_FLAG, 0, "whether tile 0 must be blank"},
    {"colours", BK_KEY_ANY, BK_REQUIRED, "the format of a colour"},
    {"palettes", BK_KEY_NUMBER, BK_REQUIRED, "how many there are", .limits = {1, 1024}},
    {"opaque", BK_KEY_FLAG, 0, "whether pen 0 is a colour like any other"},
    {"map", BK_KEY_MAP, BK_REQUIRED, "the form of a cell", .keys = map_keys},
    {"byte_directive", BK_KEY_TEXT, 0, "its assembler's word for bytes; db by default"},
    {"sprites", BK_KEY_MAP, 0, "for sprites that are strips of tiles", .keys = sprite_keys},
    {},
};

const BkPresets bk_target_presets = {"src/gfx/targets.yaml", "target", keys};

static bool is_plain_word(const BkYaml *value, const char *word, BkDiag *diag) {
    return (*word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.")]) ||
           bk_error(diag, value->place, "wanted letters, digits, _ and . only; found '%s'", word);
}

/* These end up in file names and in source code. */
static bool check_words(const BkYaml *spec, BkDiag *diag) {
    const BkYaml *sprites = bk_yaml_get(spec, "sprites"), *words = bk_yaml_get(sprites, "words");
    const BkYaml *lists[] = {bk_yaml_get(spec, "roms"), bk_yaml_get(spec, "byte_directive"),
                             bk_yaml_get(sprites, "table")};
    bool ok = true;
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
        for (size_t i = 0; i < bk_yaml_length(lists[list]); i++)
            ok &= is_plain_word(lists[list], bk_yaml_item(lists[list], i)->text, diag);
    for (size_t i = 0; words && i < words->count; i++)
        ok &= is_plain_word(words->items[i], words->items[i]->key, diag);
    return ok;
}

BkTarget *bk_target_open(const char *argument, BkDiag *diag) {
    g_autoptr(BkTarget) target = g_new0(BkTarget, 1);
    target->arena = bk_arena_new();
    const BkYaml *spec = target->spec =
        bk_presets_argument(&bk_target_presets, argument, target->arena, diag);
    const BkYaml *map = bk_yaml_get(spec, "map");
    target->map = (BkTilemap){.blocks = 1,
                              .by_columns = bk_yaml_choice(map, "order", bk_cell_orders, 0),
                              .size = (uint32_t)bk_yaml_int(map, "size", 1),
                              .endian = (BkEndian)bk_yaml_choice(map, "endian", bk_endian_names, 0),
                              .table_count = 1};
    if (!spec || !check_words(spec, diag) ||
        !bk_layout_read(bk_yaml_get(spec, "layout"), &target->layout, diag) ||
        !bk_colour_format_read(bk_yaml_get(spec, "colours"), &target->colours, diag) ||
        !bk_tilemap_read_fields(map, &target->map, diag))
        return NULL;
    target->pens = 1U << target->layout.depth;
    target->first_pen = !bk_yaml_flag(spec, "opaque", false);
    target->palettes = (uint32_t)MIN((uint64_t)bk_yaml_int(spec, "palettes", 1),
                                     bk_bit_field_values(&target->map.set));
    target->tiles = MIN((uint64_t)bk_yaml_int(spec, "tiles", UINT32_MAX),
                        bk_bit_field_values(&target->map.tile));
    return g_steal_pointer(&target);
}

void bk_target_free(BkTarget *target) {
    if (target)
        bk_arena_free(target->arena);
    g_free(target);
}
