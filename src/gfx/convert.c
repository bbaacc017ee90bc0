/* A picture into a target's tiles, palettes and map. */
#include "files/png.h"
#include "gfx/art.h"
#include "gfx/packing.h"
#include "gfx/pose.h"
#include "gfx/source.h"
#include "project/inputs.h"

enum { MAX_REPORTED_TILES = 100 };
constexpr uint32_t CLEAR = UINT32_MAX;

typedef struct Converter {
    const BkConvertOptions *options;
    const char *name; /* for messages */
    BkArt *art;
    BkPicture *picture; /* its pixels become colour numbers, or CLEAR */
    BkPoint grid;
    GHashTable *numbers; /* BkColour -> number + 1, for source colours and the target's alike */
    GArray *words;       /* uint32_t, by number */
    GArray *groups;      /* BkColourGroup, each once */
    GHashTable *group_indices; /* GBytes, which the groups borrow -> index + 1 */
    uint32_t *group_of;        /* by cell */
    uint32_t faults;
    BkDiag *diag;
} Converter;

static const BkLayout *layout_of(const Converter *converter) {
    return &converter->art->target->layout;
}

static uint32_t room_of(const Converter *converter) {
    return converter->art->target->pens - converter->art->target->first_pen;
}

static uint32_t *pixel_of(const Converter *converter, uint32_t cell, uint32_t x, uint32_t y) {
    const BkLayout *layout = layout_of(converter);
    size_t row = (size_t)(cell / converter->grid.x) * layout->height + y;
    return &converter->picture->pixels[row * converter->picture->width +
                                       (size_t)(cell % converter->grid.x) * layout->width + x];
}

/* Takes `fault`. */
static bool refuse_tile(Converter *converter, uint32_t cell, char *fault) {
    g_autofree char *owned = fault;
    const BkLayout *layout = layout_of(converter);
    if (converter->faults++ < MAX_REPORTED_TILES)
        bk_error(converter->diag, bk_at(converter->name), "tile %" PRIu32 " (x %u, y %u) %s", cell,
                 cell % converter->grid.x * layout->width,
                 cell / converter->grid.x * layout->height, owned);
    return false;
}

static uint32_t known_number(const Converter *converter, BkColour colour) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(converter->numbers, GUINT_TO_POINTER(colour))) - 1;
}

/* Colours that the target shows alike get one number. */
static uint32_t number_of(Converter *converter, BkColour colour) {
    uint32_t number = known_number(converter, colour);
    if (number != CLEAR)
        return number;
    uint32_t word = bk_art_nearest(converter->art, colour);
    BkColour shown = bk_colour_of_word(&converter->art->target->colours, word);
    if ((number = known_number(converter, shown)) == CLEAR) {
        number = converter->words->len;
        g_array_append_val(converter->words, word);
        g_hash_table_insert(converter->numbers, GUINT_TO_POINTER(shown),
                            GUINT_TO_POINTER(number + 1));
    }
    g_hash_table_insert(converter->numbers, GUINT_TO_POINTER(colour), GUINT_TO_POINTER(number + 1));
    return number;
}

/* Keeps `group` sorted. */
static void add_to_group(GArray *group, uint32_t number) {
    guint at = 0;
    while (at < group->len && g_array_index(group, uint32_t, at) < number)
        at++;
    if (at == group->len || g_array_index(group, uint32_t, at) != number)
        g_array_insert_val(group, at, number);
}

static bool number_pixels(Converter *converter, uint32_t cell, GArray *group) {
    enum { RECENT_BITS = 6 };
    struct {
        BkColour colour;
        uint32_t number;
    } recent[1 << RECENT_BITS] = {};
    const BkLayout *layout = layout_of(converter);
    for (uint32_t y = 0; y < layout->height; y++) {
        uint32_t *row = pixel_of(converter, cell, 0, y);
        for (uint32_t x = 0; x < layout->width; x++) {
            BkColour colour = row[x];
            if (bk_is_clear(colour) && converter->art->target->first_pen) {
                row[x] = CLEAR;
                continue;
            }
            if (colour >> 24 != 0xFF)
                return refuse_tile(
                    converter, cell,
                    g_strdup_printf("has a pixel with alpha %" PRIu32
                                    " at +%u, +%u, which the target cannot show; make it opaque",
                                    colour >> 24, x, y));
            uint32_t slot = (colour * UINT32_C(0x9E3779B1)) >> (32 - RECENT_BITS);
            if (recent[slot].colour != colour) {
                recent[slot].colour = colour;
                recent[slot].number = number_of(converter, colour);
                add_to_group(group, recent[slot].number);
            }
            row[x] = recent[slot].number;
        }
    }
    return true;
}

static bool find_group(Converter *converter, uint32_t cell) {
    g_autoptr(GArray) colours = g_array_sized_new(FALSE, FALSE, sizeof(uint32_t), 16);
    if (!number_pixels(converter, cell, colours))
        return false;
    if (colours->len > room_of(converter))
        return refuse_tile(converter, cell,
                           g_strdup_printf("has %u colours, but a palette holds %" PRIu32
                                           "; use fewer there",
                                           colours->len, room_of(converter)));
    g_autoptr(GBytes) key = g_bytes_new(colours->data, colours->len * sizeof(uint32_t));
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(converter->group_indices, key));
    if (!number) {
        BkColourGroup group = {colours->len, g_bytes_get_data(key, NULL)};
        number = g_array_append_val(converter->groups, group)->len;
        g_hash_table_insert(converter->group_indices, g_steal_pointer(&key),
                            GUINT_TO_POINTER(number));
    }
    converter->group_of[cell] = number - 1;
    return true;
}

static GHashTable *new_bytes_table(void) {
    return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
}

static void mirror_tile(const BkLayout *layout, const uint8_t *pens, BkOrientation flips,
                        uint8_t *mirrored) {
    BkPoint size = {layout->width, layout->height};
    for (uint32_t y = 0; y < size.y; y++) {
        for (uint32_t x = 0; x < size.x; x++) {
            BkPoint to = bk_orient((BkPoint){x, y}, size, flips);
            mirrored[to.y * size.x + to.x] = *pens++;
        }
    }
}

/* The tile's number plus one, or 0. Sets how it must be flipped to show `pens`. */
static uint32_t find_equal(const Converter *converter, GHashTable *seen, const uint8_t *pens,
                           BkOrientation *flips) {
    const BkTilemap *map = &converter->art->map;
    BkSharing sharing = converter->options->sharing;
    size_t area = bk_layout_area(layout_of(converter));
    g_autofree uint8_t *mirrored = g_malloc(area);
    for (uint32_t way = 0; way < (sharing == BK_SHARE_MIRRORED ? 4 : sharing == BK_SHARE_EQUAL);
         way++) {
        *flips = (BkOrientation){way & 1, way & 2};
        if (flips->flip_x > map->flip_x.count || flips->flip_y > map->flip_y.count)
            continue;
        mirror_tile(layout_of(converter), pens, *flips, mirrored);
        g_autoptr(GBytes) key = g_bytes_new_static(mirrored, area);
        uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(seen, key));
        if (number)
            return number;
    }
    *flips = (BkOrientation){};
    return 0;
}

static void read_pens(const Converter *converter, const BkPalettePacking *packing, uint32_t cell,
                      uint8_t *pen_of, uint8_t *pens) {
    const BkLayout *layout = layout_of(converter);
    const uint32_t *palette =
        packing->colours + (size_t)packing->palette_of[converter->group_of[cell]] * packing->room;
    for (uint32_t i = 0; i < packing->room && palette[i] != BK_UNPACKED; i++)
        pen_of[palette[i]] = (uint8_t)(i + converter->art->target->first_pen);
    for (uint32_t y = 0; y < layout->height; y++) {
        const uint32_t *row = pixel_of(converter, cell, 0, y);
        for (uint32_t x = 0; x < layout->width; x++)
            *pens++ = row[x] == CLEAR ? 0 : pen_of[row[x]];
    }
}

static bool make_tiles(Converter *converter, const BkPalettePacking *packing) {
    BkArt *art = converter->art;
    size_t area = bk_layout_area(layout_of(converter));
    g_autoptr(GHashTable) seen = new_bytes_table();
    g_autofree uint8_t *pen_of = g_malloc(converter->words->len), *pens = g_malloc(area);
    if (bk_art_tiles(art))
        g_hash_table_insert(seen, g_bytes_new(art->pens->data, area), GUINT_TO_POINTER(1));
    for (uint32_t cell = 0; cell < converter->grid.x * converter->grid.y; cell++) {
        read_pens(converter, packing, cell, pen_of, pens);
        BkOrientation flips;
        uint32_t number = find_equal(converter, seen, pens, &flips);
        if (!number) {
            bk_write_span(art->pens, (BkSpan){pens, area});
            number = bk_art_tiles(art);
            if (converter->options->sharing)
                g_hash_table_insert(seen, g_bytes_new(pens, area), GUINT_TO_POINTER(number));
        }
        if ((uint64_t)art->to->first_tile + number > art->target->tiles)
            return refuse_tile(converter, cell,
                               g_strdup_printf("does not fit: the target has %" PRIu64
                                               " tiles; use a smaller picture, or --share",
                                               art->target->tiles));
        bk_art_place(art, (BkPoint){cell % converter->grid.x, cell / converter->grid.x}, number - 1,
                     packing->palette_of[converter->group_of[cell]], flips);
    }
    return true;
}

static bool pack_and_tile(Converter *converter) {
    BkArt *art = converter->art;
    const BkTarget *target = art->target;
    uint32_t limit = target->palettes - MIN(target->palettes, art->to->first_palette);
    limit = MIN(limit, converter->options->palettes ? converter->options->palettes : limit);
    g_autofree uint32_t *palette_of = g_new(uint32_t, converter->groups->len);
    g_autofree uint32_t *colours = g_new(uint32_t, (size_t)MAX(limit, 1) * room_of(converter));
    BkPalettePacking packing = {(const void *)converter->groups->data,
                                converter->groups->len,
                                converter->words->len,
                                room_of(converter),
                                limit,
                                palette_of,
                                colours};
    if (!bk_pack_palettes(&packing)) {
        for (uint32_t cell = 0; cell < converter->grid.x * converter->grid.y; cell++)
            if (palette_of[converter->group_of[cell]] == BK_UNPACKED)
                refuse_tile(converter, cell,
                            g_strdup_printf("finds no room in %" PRIu32 " palettes of %" PRIu32
                                            " colours; give it the colours of another tile",
                                            limit, packing.room));
        return false;
    }
    g_array_set_size(art->words, packing.palettes * target->pens);
    for (uint32_t i = 0; i < packing.palettes * packing.room; i++)
        if (colours[i] != BK_UNPACKED)
            g_array_index(art->words, uint32_t,
                          i / packing.room * target->pens + target->first_pen + i % packing.room) =
                g_array_index(converter->words, uint32_t, colours[i]);
    return make_tiles(converter, &packing);
}

/* Returns the number of colours through `colours`. The picture is used up. */
static bool convert_picture(const BkConvertOptions *options, BkArt *art, BkPicture *picture,
                            uint32_t *colours, BkDiag *diag) {
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) group_indices = new_bytes_table();
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GArray) groups = g_array_new(FALSE, FALSE, sizeof(BkColourGroup));
    g_autofree uint32_t *group_of = g_new(uint32_t, bk_tilemap_cells(&art->map));
    Converter converter = {options,
                           options->picture ? options->picture : options->node,
                           art,
                           picture,
                           art->map.block,
                           numbers,
                           words,
                           groups,
                           group_indices,
                           group_of,
                           0,
                           diag};
    for (uint32_t cell = 0;
         cell < bk_tilemap_cells(&art->map) && converter.faults <= MAX_REPORTED_TILES; cell++)
        find_group(&converter, cell);
    *colours = words->len;
    bool ok = !converter.faults && pack_and_tile(&converter);
    if (converter.faults > MAX_REPORTED_TILES)
        bk_error(diag, bk_at(converter.name), "and likewise for further tiles");
    return ok;
}

/* Posed, and padded with nothing to whole tiles. */
static BkPicture *prepare_picture(const BkConvertOptions *options, const BkSource *source,
                                  const BkLayout *layout, BkDiag *diag) {
    BkPoint tile = {layout->width, layout->height};
    BkPoint cell = options->cell ? (BkPoint){options->cell, options->cell} : source->cell;
    g_autoptr(BkPicture) posed = bk_pose_picture(source->picture, cell, options->pose,
                                                 options->pad ? tile : (BkPoint){1, 1}, diag);
    if (!posed || (posed->width % tile.x == 0 && posed->height % tile.y == 0))
        return g_steal_pointer(&posed);
    return bk_pose_picture(posed, (BkPoint){}, (BkPose){}, tile, diag);
}

static bool add_map_and_preview(const BkArt *art, BkOutputs *outputs, BkDiag *diag) {
    GByteArray *map = g_byte_array_new();
    for (size_t i = 0; i < bk_tilemap_cells(&art->map); i++)
        bk_write_uint(map, art->map.size, art->map.endian,
                      bk_art_stored_cell(art, art->map.cells[i]));
    bk_outputs_add_table(outputs, "map", map, art->map.size, art->map.endian);
    g_autoptr(BkPicture) preview = bk_tilemap_draw(&art->map, 1, bk_at(NULL), diag);
    if (!preview)
        return false;
    bk_picture_index(preview);
    bk_outputs_add_file(outputs, ".preview.png", bk_png_encode(preview));
    return true;
}

bool bk_gfx_convert(const BkConvertOptions *options, BkConvertSummary *summary, BkDiag *diag) {
    g_autoptr(BkTarget) target = bk_target_open(options->to.target, diag);
    g_autoptr(BkSource) source =
        options->picture
            ? bk_source_of_file(options->picture, diag)
            : bk_source_of_node(&options->project, options->node, options->whole, diag);
    g_autoptr(BkPicture) picture =
        target && source ? prepare_picture(options, source, &target->layout, diag) : NULL;
    if (!picture)
        return false;
    g_clear_pointer(&source->picture, bk_picture_free);
    g_autofree char *stem =
        g_path_get_basename(options->picture ? options->picture : options->node);
    if (options->picture && strrchr(stem, '.'))
        *strrchr(stem, '.') = '\0';
    g_autoptr(BkArt) art = bk_art_new(
        target, &options->to,
        (BkPoint){picture->width / target->layout.width, picture->height / target->layout.height});
    g_autoptr(BkOutputs) outputs = bk_outputs_new(&options->to, target, stem);
    uint32_t colours = 0;
    bool converted = convert_picture(options, art, picture, &colours, diag);
    g_clear_pointer(&picture, bk_picture_free);
    if (!converted || !bk_art_store(art, outputs, diag) || !add_map_and_preview(art, outputs, diag))
        return false;
    if (summary) {
        *summary = bk_art_summary(art);
        summary->colours = colours;
    }
    return bk_outputs_write(outputs, bk_inputs_paths(source->inputs), diag);
}
