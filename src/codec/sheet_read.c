/* Editors reorder, trim and drop palettes, so a pixel is known by its colour. Its index only
 * decides between equal colours, and only while the palette is still the exported one. */
#include "codec/sheet.h"

enum { MAX_REPORTED_TILES = 100 };

typedef struct Reader {
    const BkSheet *sheet;
    const BkPicture *exported, *picture;
    bool trust_indices;
    const char *name;
    BkDiag *diag;
    size_t faulty_tiles, guesses, first_guess;
} Reader;

typedef struct Pixel {
    size_t tile, at; /* `at` is its index in the picture */
    uint8_t old_pen;
} Pixel;

static bool palette_agrees(const Reader *reader) {
    const BkPicture *old = reader->exported, *new = reader->picture;
    if (!old->indices || !new->indices)
        return false;
    for (uint32_t i = 0; i < MIN(old->palette_size, new->palette_size); i++)
        if (!bk_pixel_shows(reader->picture, new->palette[i], old->palette[i]))
            return false;
    /* An editor may keep the palette, yet merge or swap equal colours throughout. */
    bool stayed[BK_MAX_PALETTE] = {}, renumbered[BK_MAX_PALETTE] = {};
    for (size_t i = 0, area = bk_picture_area(old); i < area; i++) {
        uint8_t before = old->indices[i], after = new->indices[i];
        if (before == after)
            stayed[before] = true;
        else
            renumbered[before] |= bk_pixel_shows(new, new->palette[after], old->palette[before]);
    }
    for (uint32_t i = 0; i < old->palette_size; i++)
        if (renumbered[i] && !stayed[i])
            return false;
    return true;
}

static char *describe_colour(BkColour colour) {
    return bk_is_clear(colour) ? g_strdup("transparent")
                               : g_strdup_printf("#%06" PRIX32, colour & BK_RGB_MASK);
}

static BkColour nearest_legal(const BkColour *colours, uint32_t pens, BkColour found) {
    BkColour best = colours[0];
    for (uint32_t pen = 1; pen < pens; pen++)
        if (!bk_is_clear(colours[pen]) &&
            (bk_is_clear(best) ||
             bk_colour_distance(found, colours[pen]) < bk_colour_distance(found, best)))
            best = colours[pen];
    return best;
}

static char *describe_fault(const Reader *reader, Pixel pixel, BkColour found) {
    const BkSheet *sheet = reader->sheet;
    const BkColouring *colouring = &sheet->tiles->colouring;
    if (pixel.tile >= sheet->tiles->count)
        return g_strdup("lies past the last tile, where nothing is stored; undo that edit");
    if (bk_is_clear(found))
        return g_strdup("has no pen in this tile; paint it");
    if (found >> 24 != 0xFF)
        return g_strdup_printf("is partly transparent (alpha %" PRIu32 "); paint with a hard "
                               "pencil, fully opaque or fully transparent",
                               found >> 24);
    if (reader->picture->indices && reader->exported->indices &&
        reader->picture->palette_size == reader->exported->palette_size &&
        reader->picture->indices[pixel.at] == reader->exported->indices[pixel.at])
        return g_strdup_printf("was changed in the palette; %s 'by_index: true' to ignore the "
                               "picture's colours",
                               sheet->holds_palette
                                   ? "give the node 'recolour: true' to store that, or"
                                   : "edit the game's palette instead, or give the node");
    for (uint32_t i = 0; i < colouring->sets * colouring->pens; i++)
        if (colouring->colours[i] == found)
            return g_strdup_printf("is in sub-palette %" PRIu32 ", but a tile has only one, and "
                                   "this is shown in %" PRIu32 "; repaint it, or change the "
                                   "node's 'sets'",
                                   i / colouring->pens, bk_sheet_set_of(sheet, pixel.tile));
    return g_strdup_printf("is not in the palette; repaint it%s",
                           sheet->holds_palette ? ", or give the node 'recolour: true'" : "");
}

static bool refuse_pixel(Reader *reader, Pixel pixel, const BkColour *colours) {
    if (reader->faulty_tiles++ >= MAX_REPORTED_TILES)
        return false;
    BkColour found = bk_picture_pixel(reader->picture, pixel.at);
    g_autofree char *colour = describe_colour(found);
    g_autofree char *fault = describe_fault(reader, pixel, found);
    g_autofree char *nearest =
        describe_colour(nearest_legal(colours, reader->sheet->tiles->colouring.pens, found));
    return bk_error(reader->diag, bk_at(reader->name),
                    "x %zu, y %zu, tile %zu: %s %s (the nearest legal colour is %s)",
                    pixel.at % reader->picture->width, pixel.at / reader->picture->width,
                    pixel.tile, colour, fault, nearest);
}

static bool match_colour(Reader *reader, Pixel pixel, const BkColour *colours, uint8_t *pen) {
    const BkColouring *colouring = &reader->sheet->tiles->colouring;
    BkColour found = bk_picture_pixel(reader->picture, pixel.at);
    *pen = pixel.old_pen;
    if (bk_pixel_shows(reader->picture, found, colours[pixel.old_pen]))
        return true;
    uint32_t matches = 0;
    for (uint32_t candidate = colouring->pens; candidate-- > 0;) {
        if (bk_pixel_shows(reader->picture, found, colours[candidate])) {
            *pen = (uint8_t)candidate;
            matches++;
        }
    }
    if (matches > 1 && !reader->guesses++)
        reader->first_guess = pixel.at;
    /* With no palette described, pen 0 is the background. */
    bool erased = !matches && colouring->invented && bk_is_clear(found);
    *pen = erased ? 0 : *pen;
    return matches || erased;
}

static bool read_pixel(Reader *reader, Pixel pixel, const BkColour *colours, uint8_t *pen) {
    const BkTileset *tiles = reader->sheet->tiles;
    uint32_t by_index = UINT32_MAX;
    if (reader->trust_indices)
        by_index = (uint32_t)(reader->picture->indices[pixel.at] -
                              reader->exported->indices[pixel.at] + pixel.old_pen);
    *pen = (uint8_t)by_index;
    bool known = by_index < tiles->colouring.pens || match_colour(reader, pixel, colours, pen);
    return (known && (pixel.tile < tiles->count || *pen == pixel.old_pen)) ||
           refuse_pixel(reader, pixel, colours);
}

static void read_tiles(Reader *reader, uint8_t *pens) {
    const BkSheet *sheet = reader->sheet;
    size_t area = bk_layout_area(&sheet->tiles->layout);
    g_autofree size_t *offsets = bk_sheet_offsets(sheet);
    for (size_t tile = 0; tile < bk_sheet_cells(sheet); tile++) {
        const BkColour *colours =
            bk_colouring_set(&sheet->tiles->colouring, bk_sheet_set_of(sheet, tile));
        size_t corner = bk_sheet_corner(sheet, tile);
        uint8_t *own = pens + tile * area;
        for (size_t i = 0; i < area; i++)
            if (!read_pixel(reader, (Pixel){tile, corner + offsets[i], own[i]}, colours, own + i))
                break;
    }
}

uint8_t *bk_sheet_read(const BkSheet *sheet, const BkPicture *picture, const char *name,
                       BkDiag *diag) {
    g_autoptr(BkPicture) exported = bk_sheet_draw(sheet, bk_at(name), diag);
    if (!exported)
        return NULL;
    if (picture->width != exported->width || picture->height != exported->height) {
        bk_error(diag, bk_at(name),
                 "wanted %" PRIu32 "x%" PRIu32 " pixels, found %" PRIu32 "x%" PRIu32
                 "; a sheet must keep its size",
                 exported->width, exported->height, picture->width, picture->height);
        return NULL;
    }
    Reader reader = {sheet, exported, picture, .name = name, .diag = diag};
    reader.trust_indices =
        (sheet->by_index && picture->indices && exported->indices) || palette_agrees(&reader);
    g_autofree uint8_t *pens = g_malloc0(bk_picture_area(picture));
    memcpy(pens, sheet->tiles->pens, sheet->tiles->count * bk_layout_area(&sheet->tiles->layout));
    read_tiles(&reader, pens);
    if (reader.faulty_tiles > MAX_REPORTED_TILES)
        bk_error(diag, bk_at(name), "and likewise in %zu more tiles",
                 reader.faulty_tiles - MAX_REPORTED_TILES);
    if (reader.guesses)
        bk_warn(diag, bk_at(name),
                "x %zu, y %zu: several pens have this colour, so the lowest is used (%zu such "
                "pixels in all); to choose, keep the picture indexed, with its palette",
                reader.first_guess % picture->width, reader.first_guess / picture->width,
                reader.guesses);
    return reader.faulty_tiles ? NULL : g_steal_pointer(&pens);
}
