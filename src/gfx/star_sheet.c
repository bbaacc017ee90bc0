/* A star field rebuilt from sprites that are strips of tiles. Each half of a strip has a palette,
 * and each star an entry in it, so that stars blink without any tile being touched. */
#include "files/apng.h"
#include "files/png.h"
#include "gfx/art.h"
#include "gfx/blink.h"
#include "gfx/evaluate.h"
#include "gfx/sky.h"

enum { DEFAULT_FRAMES = 256 };

typedef struct Sheet {
    const BkSky *sky;
    const BkTarget *target;
    const BkYaml *sprites;
    BkPoint size, grid, screen; /* the grid is in tiles */
    BkStarSheetSummary *summary;
    BkArt *art;
    const BkSchedule *schedule;
} Sheet;

static uint32_t half_of(const Sheet *sheet, BkPoint at) {
    return at.x / sheet->target->layout.width * 2 + (at.y >= sheet->size.y / 2);
}

static uint32_t room_of(const Sheet *sheet) {
    return sheet->target->pens - 1;
}

/* Returns the fullest half. */
static uint32_t count_halves(const Sheet *sheet, uint32_t origin, uint32_t *counts) {
    memset(counts, 0, BK_MAX_STAR_HALVES * sizeof *counts);
    uint32_t fullest = 0;
    for (guint i = 0; i < sheet->sky->field->stars->len; i++) {
        const BkStar *star = bk_sky_star(sheet->sky, i);
        uint32_t half = half_of(sheet, bk_sky_position(sheet->sky, star, origin));
        counts[half] += star->rgb != 0;
        fullest = counts[half] > counts[fullest] ? half : fullest;
    }
    return fullest;
}

static char *advise_origin(const Sheet *sheet, uint32_t origin) {
    uint32_t period = sheet->sky->field->period, counts[BK_MAX_STAR_HALVES];
    bool hopeless = sheet->sky->field->stars->len > 2 * sheet->grid.x * 2 * room_of(sheet);
    for (uint32_t tried = 2; !hopeless && tried <= period; tried++) {
        uint32_t other = (origin + (tried % 2 ? tried / 2 : period - tried / 2)) % period;
        if (counts[count_halves(sheet, other, counts)] <= room_of(sheet))
            return g_strdup_printf("the nearest origin that fits is %" PRIu32, other);
    }
    return g_strdup("no origin fits at this rotation");
}

static bool check_fit(const Sheet *sheet, const BkStarSheetOptions *options, BkDiag *diag) {
    const BkTarget *target = sheet->target;
    BkPlace place = bk_at(options->to.target);
    if (!sheet->sprites || !target->first_pen)
        return bk_error(diag, place,
                        "this target has no sprites with a transparent pen; choose one that has, "
                        "such as neogeo");
    uint32_t halves = 2 * sheet->grid.x;
    if (sheet->size.x % target->layout.width || sheet->size.y % (2 * target->layout.height) ||
        sheet->grid.y > bk_yaml_int(sheet->sprites, "tiles", 0) || halves > BK_MAX_STAR_HALVES)
        return bk_error(diag, place,
                        "a field of %ux%u pixels cannot be cut into this target's sprites",
                        sheet->size.x, sheet->size.y);
    if ((uint64_t)options->to.first_palette + halves > target->palettes ||
        (uint64_t)MAX(options->to.first_tile, 1) + (uint64_t)sheet->grid.x * sheet->grid.y >
            target->tiles)
        return bk_error(diag, place,
                        "the stars need %u palettes and %u tiles, of the %" PRIu32 " and %" PRIu64
                        " that there are; lower --first-palette or --first-tile",
                        halves, sheet->grid.x * sheet->grid.y, target->palettes, target->tiles);
    uint32_t origin = options->stars.origin, *counts = sheet->summary->halves;
    uint32_t fullest = count_halves(sheet, origin, counts);
    if (counts[fullest] <= room_of(sheet))
        return true;
    g_autofree char *advice = advise_origin(sheet, origin);
    return bk_error(diag, bk_at(options->stars.profile),
                    "origin %" PRIu32 " puts %" PRIu32 " stars in the %s half of sprite %" PRIu32
                    ", but a palette holds %" PRIu32 "; %s",
                    origin, counts[fullest], fullest % 2 ? "lower" : "upper", fullest / 2,
                    room_of(sheet), advice);
}

static void place_stars(const Sheet *sheet, uint32_t origin) {
    BkArt *art = sheet->art;
    const BkLayout *layout = &sheet->target->layout;
    uint32_t first = bk_art_tiles(art), used[BK_MAX_STAR_HALVES] = {};
    bk_write_fill(art->pens, 0, (size_t)sheet->size.x * sheet->size.y);
    g_array_set_size(art->words, 2 * sheet->grid.x * sheet->target->pens);
    for (uint32_t i = 0; i < sheet->grid.x * sheet->grid.y; i++) {
        BkPoint cell = {i / sheet->grid.y, i % sheet->grid.y};
        bk_art_place(art, cell, first + i,
                     half_of(sheet, (BkPoint){cell.x * layout->width, cell.y * layout->height}),
                     (BkOrientation){});
    }
    for (guint i = 0; i < sheet->sky->field->stars->len; i++) {
        const BkStar *star = bk_sky_star(sheet->sky, i);
        if (!star->rgb)
            continue;
        BkPoint at = bk_sky_position(sheet->sky, star, origin);
        uint32_t half = half_of(sheet, at), pen = ++used[half];
        size_t tile = first + at.x / layout->width * sheet->grid.y + at.y / layout->height;
        art->pens->data[(tile * layout->height + at.y % layout->height) * layout->width +
                        at.x % layout->width] = (uint8_t)pen;
        g_array_index(art->words, uint32_t, half * sheet->target->pens + pen) =
            bk_art_nearest(art, BK_OPAQUE | star->rgb);
        sheet->summary->stars++;
    }
}

/* The cells repeat down a sprite's whole table, so a taller sprite wraps without a seam. */
static bool add_sprite_tables(const Sheet *sheet, BkOutputs *outputs, BkDiag *diag) {
    const BkTilemap *map = &sheet->art->map;
    GByteArray *cells = g_byte_array_new();
    for (uint32_t x = 0; x < sheet->grid.x; x++)
        for (uint32_t y = 0; y < bk_yaml_int(sheet->sprites, "tiles", 0); y++)
            bk_write_uint(
                cells, map->size, map->endian,
                bk_art_stored_cell(sheet->art,
                                   *bk_art_cell(sheet->art, (BkPoint){x, y % sheet->grid.y})));
    bk_outputs_add_table(outputs, bk_yaml_text(sheet->sprites, "table", ""), cells, map->size,
                         map->endian);
    const BkYaml *formulas = bk_yaml_get(sheet->sprites, "words");
    for (size_t i = 0; i < formulas->count; i++) {
        g_autoptr(GByteArray) words = g_byte_array_new();
        for (int64_t x = 0, word = 0; x < sheet->size.x; x += sheet->target->layout.width) {
            const int64_t values[] = {sheet->summary->left + x, sheet->summary->top, sheet->grid.y};
            if (!bk_evaluate_with(formulas->items[i], (const char *[]){"x", "y", "height", NULL},
                                  values, &word, diag))
                return false;
            bk_write_uint(words, 2, map->endian, (uint64_t)word);
        }
        bk_outputs_add_table(outputs, formulas->items[i]->key, g_steal_pointer(&words), 2,
                             map->endian);
    }
    return true;
}

static void add_schedule(const Sheet *sheet, BkOutputs *outputs) {
    GByteArray *pairs = g_byte_array_new();
    BkEndian endian = sheet->art->map.endian;
    for (uint32_t step = 0; step < sheet->schedule->period; step++) {
        bk_write_uint(pairs, 2, endian, sheet->schedule->states[step]);
        bk_write_uint(pairs, 2, endian, bk_schedule_restored(sheet->schedule, step));
    }
    bk_outputs_add_table(outputs, "blink", pairs, 2, endian);
}

typedef struct Dot {
    BkPoint at;
    uint32_t entry;
} Dot;

typedef struct Preview {
    const Sheet *sheet;
    GArray *dots;
    BkPicture *colours; /* one pixel of black, then one for each dot */
} Preview;

/* From the stored bytes, so that the preview shows what the target will. */
static GArray *read_dots(const Sheet *sheet) {
    const BkTilemap *map = &sheet->art->map;
    const BkLayout *layout = &map->tiles->layout;
    GArray *dots = g_array_new(FALSE, FALSE, sizeof(Dot));
    for (size_t i = 0; i < bk_tilemap_cells(map); i++) {
        BkPoint cell = bk_tilemap_position(map, 1, i);
        const uint8_t *pens =
            bk_tileset_tile(map->tiles, bk_bit_field_get(&map->tile, map->cells[i]));
        for (uint32_t k = 0; k < bk_layout_area(layout); k++) {
            if (!pens[k])
                continue;
            Dot dot = {{cell.x * layout->width + k % layout->width,
                        cell.y * layout->height + k / layout->width},
                       bk_bit_field_get(&map->set, map->cells[i]) * sheet->target->pens + pens[k]};
            g_array_append_val(dots, dot);
        }
    }
    return dots;
}

/* The sheet moves a pixel a frame, the way the arcade's stars do, and wraps round. */
static BkPoint scroll(const Sheet *sheet, BkPoint at, uint32_t frame) {
    const BkSky *sky = sheet->sky;
    BkPoint from = bk_orient((BkPoint){0, 0}, sky->size, sky->way),
            to = bk_orient((BkPoint){1, 0}, sky->size, sky->way);
    int64_t steps = !sky->drift ? 0 : sky->drift > sky->field->period / 2 ? frame : -(int64_t)frame;
    int64_t x = at.x + steps * ((int64_t)to.x - from.x),
            y = at.y + steps * ((int64_t)to.y - from.y);
    return (BkPoint){(uint32_t)(x % sheet->size.x + sheet->size.x) % sheet->size.x,
                     (uint32_t)(y % sheet->size.y + sheet->size.y) % sheet->size.y};
}

static BkPicture *draw_screen(const void *user, uint32_t frame) {
    const Preview *preview = user;
    const Sheet *sheet = preview->sheet;
    BkPicture *picture = bk_picture_new_indexed(sheet->screen.x, sheet->screen.y);
    picture->palette_size = preview->colours->palette_size;
    memcpy(picture->palette, preview->colours->palette, sizeof picture->palette);
    for (guint i = 0; i < preview->dots->len; i++) {
        const Dot *dot = &g_array_index(preview->dots, Dot, i);
        BkPoint at = scroll(sheet, dot->at, frame);
        int64_t x = (int64_t)at.x + sheet->summary->left, y = (int64_t)at.y + sheet->summary->top;
        if (x >= 0 && x < picture->width && y >= 0 && y < picture->height &&
            !bk_schedule_is_dark(sheet->schedule, dot->entry, frame))
            picture->indices[y * picture->width + x] = preview->colours->indices[i + 1];
    }
    return picture;
}

static void add_previews(const Sheet *sheet, uint32_t frames, BkOutputs *outputs) {
    g_autoptr(GArray) dots = read_dots(sheet);
    g_autoptr(BkPicture) colours = bk_picture_new(dots->len + 1, 1);
    colours->pixels[0] = BK_OPAQUE;
    for (guint i = 0; i < dots->len; i++)
        colours->pixels[i + 1] =
            sheet->art->map.tiles->colouring.colours[g_array_index(dots, Dot, i).entry];
    bk_picture_index(colours);
    sheet->summary->sheet.colours = colours->palette_size - 1;
    Preview preview = {sheet, dots, colours};
    g_autoptr(BkPicture) still = draw_screen(&preview, 0);
    bk_outputs_add_file(outputs, ".preview.png", bk_png_encode(still));
    bk_outputs_add_file(outputs, ".animation.png",
                        bk_apng_encode(draw_screen, &preview, frames, BK_FRAMES_A_SECOND));
}

static Sheet plan_sheet(const BkSky *sky, const BkTarget *target, const BkStarSheetOptions *options,
                        BkStarSheetSummary *summary) {
    Sheet sheet = {sky, target, bk_yaml_get(target->spec, "sprites"),
                   bk_turn_size(sky->size, sky->way.turns), .summary = summary};
    sheet.grid =
        (BkPoint){sheet.size.x / target->layout.width, sheet.size.y / target->layout.height};
    sheet.screen = (BkPoint){(uint32_t)bk_yaml_int(sheet.sprites, "screen_width", 1),
                             (uint32_t)bk_yaml_int(sheet.sprites, "screen_height", 1)};
    *summary = (BkStarSheetSummary){
        .left = (int32_t)(((int64_t)sheet.screen.x - sheet.size.x) / 2 + options->shift_x),
        .top = (int32_t)(((int64_t)sheet.screen.y - sheet.size.y) / 2 + options->shift_y)};
    return sheet;
}

bool bk_stars_convert(const BkStarSheetOptions *options, BkStarSheetSummary *summary,
                      BkDiag *diag) {
    g_autoptr(BkSky) sky = bk_sky_open(&options->stars, diag);
    g_autoptr(BkTarget) target = bk_target_open(options->to.target, diag);
    if (!sky || !target)
        return false;
    Sheet sheet = plan_sheet(sky, target, options, summary);
    uint32_t frames = options->frames ? options->frames : DEFAULT_FRAMES;
    if (!check_fit(&sheet, options, diag) || !bk_animation_fits(sheet.screen, frames, diag))
        return false;
    g_autoptr(BkSchedule) schedule =
        bk_schedule_new(options->blink, 2 * sheet.grid.x * target->pens, diag);
    g_autoptr(BkArt) art = sheet.art = bk_art_new(target, &options->to, sheet.grid);
    g_autoptr(BkOutputs) outputs = bk_outputs_new(&options->to, target, "stars");
    place_stars(&sheet, options->stars.origin);
    if (!(sheet.schedule = schedule) || !bk_art_store(art, outputs, diag) ||
        !add_sprite_tables(&sheet, outputs, diag))
        return false;
    summary->sheet = bk_art_summary(art);
    summary->blink = schedule->blink;
    summary->blink_period = schedule->period;
    summary->restore_seed = bk_schedule_restored(schedule, 0);
    add_schedule(&sheet, outputs);
    add_previews(&sheet, frames, outputs);
    return bk_outputs_write(outputs, (const char *[]){options->stars.profile, NULL}, diag);
}
