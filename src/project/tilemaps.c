#include "project/tilemaps.h"

#include "files/tiled.h"
#include "project/graphics.h"

enum { MAX_NESTING = 3, MAX_METATILE_PIXELS = 4096, DEFAULT_ACROSS = 8 };

const char *const bk_cell_orders[] = {"rows", "columns", NULL};

static bool is_kind(const BkPeek *node, const char *kind) {
    return g_ascii_strcasecmp(bk_yaml_text(node->options, "kind", ""), kind) == 0;
}

bool bk_tilemap_read_fields(const BkYaml *cell, BkTilemap *map, BkDiag *diag) {
    uint32_t size = map->size + map->table_count - 1, used = 0;
    static const char *const names[] = {"set", "flip_x", "flip_y", "tile"};
    BkBitField *fields[] = {&map->set, &map->flip_x, &map->flip_y, &map->tile};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (!bk_bit_field_read(bk_yaml_get(cell, names[i]), size, fields[i], diag))
            return false;
        if (used & bk_bit_field_mask(fields[i]))
            return bk_error(diag, bk_yaml_place(cell, names[i]),
                            "'%s' shares a bit with another field; give each its own", names[i]);
        used |= bk_bit_field_mask(fields[i]);
    }
    for (uint32_t bit = 0; !bk_yaml_get(cell, "tile") && bit < map->size * 8; bit++)
        if (!(used >> bit & 1))
            map->tile.positions[map->tile.count++] = bit;
    return true;
}

/* A count that is not given is what fits before the next table, or before the node's end. */
static bool read_shape(const BkPeek *node, BkTilemap *map, BkDiag *diag) {
    const BkYaml *options = node->options;
    size_t room = node->bytes.size;
    for (uint32_t i = 1; i < map->table_count; i++)
        room = map->tables[i] > map->tables[0] ? MIN(room, map->tables[i] - map->tables[0]) : room;
    int64_t present = (int64_t)(room / map->size);
    bool is_map = is_kind(node, "map");
    int64_t width = bk_yaml_int(options, is_map ? "columns" : "width", 1);
    int64_t height = bk_yaml_int(options, is_map ? "rows" : "height", MAX(present / width, 1));
    int64_t blocks = is_map ? 1 : bk_yaml_int(options, "count", MAX(present / width / height, 1));
    if (width * height * blocks > MIN(present, BK_MAX_MAP_CELLS))
        return bk_error(diag, options->place,
                        "this wants %" PRId64 " cells, but there are bytes for %" PRId64
                        ", and the limit is %d; correct its size or 'at'",
                        width * height * blocks, present, BK_MAX_MAP_CELLS);
    map->block = (BkPoint){(uint32_t)width, (uint32_t)height};
    map->blocks = (size_t)blocks;
    for (uint32_t i = 1; i < map->table_count; i++)
        if (!bk_span_holds(node->host_bytes, map->tables[i], bk_tilemap_cells(map)))
            return bk_error(diag, bk_yaml_place(options, "attributes"),
                            "%zu attributes at 0x%zX do not fit in 0x%zX bytes; correct the offset",
                            bk_tilemap_cells(map), map->tables[i], node->host_bytes.size);
    return true;
}

BkTilemap *bk_tilemap_read(const BkPeek *node, BkDiag *diag) {
    const BkYaml *options = node->options, *attributes = bk_yaml_get(options, "attributes");
    g_autoptr(BkTilemap) map = g_new(BkTilemap, 1);
    *map = (BkTilemap){
        .by_columns = bk_yaml_choice(options, "order", bk_cell_orders, 0),
        .turns = (uint32_t)bk_yaml_choice(options, "rotate", bk_rotations, 0),
        .size = (uint32_t)bk_yaml_int(options, "cell_size", 1),
        .endian =
            g_ascii_strcasecmp(bk_yaml_text(options, "endian", ""), "big") ? BK_LITTLE : BK_BIG,
        .table_count = 1,
        .tables = {node->offset},
        .first_tile = (uint32_t)bk_yaml_int(options, "first_tile", 0),
        .first_set = (uint32_t)bk_yaml_int(options, "set", 0),
        .bank = (int32_t)bk_yaml_int(options, "bank", -1),
        .mirror_add = (uint32_t)bk_yaml_int(options, "mirror_add", 0),
    };
    if (!is_kind(node, "map") && !is_kind(node, "metatiles")) {
        bk_error(diag, bk_yaml_place(options, "kind"), "wanted a map or metatiles, found %s",
                 bk_yaml_text(options, "kind", "raw"));
        return NULL;
    }
    if (map->size + bk_yaml_length(attributes) > 4) {
        bk_error(diag, attributes->place, "a cell may have 4 bytes at most, with its attributes");
        return NULL;
    }
    for (size_t i = 0; i < bk_yaml_length(attributes); i++)
        map->tables[map->table_count++] = (size_t)bk_yaml_int(bk_yaml_item(attributes, i), NULL, 0);
    if (!bk_tilemap_read_fields(bk_yaml_get(options, "cell"), map, diag) ||
        !read_shape(node, map, diag))
        return NULL;
    bk_tilemap_decode(map, node->host_bytes);
    return g_steal_pointer(&map);
}

static BkTileset *blank_tiles(void) {
    static const uint8_t blank[8] = {};
    BkLayout layout;
    bk_layout_read(&(BkYaml){.type = BK_YAML_SCALAR, .text = "1bpp"}, &layout, NULL);
    return bk_tileset_decode(&layout, (BkSpan){blank, sizeof blank}, 1, bk_at(NULL), NULL);
}

static BkTilemap *open_nested(const BkPeek *node, uint32_t depth, BkDiag *diag) {
    const BkYaml *tiles = bk_yaml_get(node->options, "tiles");
    const BkYaml *path = tiles ? tiles : bk_yaml_get(node->options, "metatiles");
    g_autoptr(BkTilemap) map = bk_tilemap_read(node, diag);
    if (!map)
        return NULL;
    if (!path || (tiles && bk_yaml_get(node->options, "metatiles")) || depth > MAX_NESTING) {
        bk_error(diag, node->options->place,
                 "give either 'tiles' or 'metatiles'; meta-tiles may nest %d deep", MAX_NESTING);
        return NULL;
    }
    BkPeek picked;
    BkPeekResult result = bk_peek(node, path->text, path->key, path->place, &picked, diag);
    if (result == BK_PEEK_ABSENT)
        map->tiles = blank_tiles();
    else if (result == BK_PEEK_FOUND && tiles)
        map->tiles = bk_tileset_open(&picked, diag);
    else if (result == BK_PEEK_FOUND)
        map->metatiles = open_nested(&picked, depth + 1, diag);
    if (!map->tiles && !map->metatiles)
        return NULL;
    BkPoint size = bk_tilemap_cell_size(map);
    if (MAX(size.x, size.y) <= MAX_METATILE_PIXELS)
        return g_steal_pointer(&map);
    bk_error(diag, path->place, "a meta-tile may have %d pixels on a side, found %" PRIu32,
             MAX_METATILE_PIXELS, MAX(size.x, size.y));
    return NULL;
}

BkTilemap *bk_tilemap_open(const BkPeek *node, BkDiag *diag) {
    return open_nested(node, 0, diag);
}

uint32_t bk_tilemap_across(const BkPeek *node, const BkTilemap *map) {
    return (uint32_t)MIN((int64_t)map->blocks,
                         bk_yaml_int(node->options, "columns", DEFAULT_ACROSS));
}

BkPicture *bk_tilemap_picture(const BkPeek *node, BkDiag *diag) {
    g_autoptr(BkTilemap) map = bk_tilemap_open(node, diag);
    return map ? bk_tilemap_draw(map, bk_tilemap_across(node, map), node->options->place, diag)
               : NULL;
}

static void free_picture(void *picture) {
    bk_picture_free(picture);
}

BkPicture *bk_tilemap_joined_picture(const BkPeek *node, GArray *tops, BkDiag *diag) {
    const BkYaml *paths = bk_yaml_get(node->options, "joined");
    g_autoptr(GPtrArray) sections = g_ptr_array_new_with_free_func(free_picture);
    BkPoint size = {1, 0};
    for (size_t i = 0; i < bk_yaml_length(paths); i++) {
        const BkYaml *path = bk_yaml_item(paths, i);
        BkPeek other;
        BkPicture *section = bk_peek_required(node, path->text, "map", path->place, &other, diag)
                                 ? bk_tilemap_picture(&other, diag)
                                 : NULL;
        if (!section)
            return NULL;
        g_ptr_array_add(sections, section);
        if (tops)
            g_array_append_val(tops, size.y);
        size = (BkPoint){MAX(size.x, section->width), size.y + section->height};
        if (!bk_picture_size_fits(size.x, size.y, paths->place, diag))
            return NULL;
    }
    BkPicture *whole = bk_picture_new(size.x, size.y);
    for (uint32_t i = 0, top = 0; i < sections->len; i++) {
        const BkPicture *section = sections->pdata[i];
        bk_picture_paste(whole, section, (BkPoint){0, top});
        top += section->height;
    }
    return whole;
}
