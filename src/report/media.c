/* Pictures and sound. A page on a disk may not read other files, so what a script needs comes in
 * the page or as a script. */
#include "files/png.h"
#include "report/report.h"

#include <zlib.h>

/* Past these a browser has no canvas to recolour on. */
enum { LONGEST_CANVAS_SIDE = 16384, MOST_CANVAS_PIXELS = 1 << 24 };
/* A multiple of 3, so that each piece is whole in base64. */
enum { SOUND_PIECE = 3 << 20 };

static json_t *base64(const void *bytes, size_t size) {
    g_autofree char *text = g_base64_encode(bytes, size);
    return json_string_nocheck(text);
}

static void add_palettes(json_t *view, const BkShownPicture *shown) {
    const BkPicture *picture = shown->picture;
    const uint8_t *pens = shown->pens ? shown->pens : picture->indices;
    size_t area = bk_picture_area(picture);
    if (shown->palette_count < 2 || !pens || area > MOST_CANVAS_PIXELS ||
        MAX(picture->width, picture->height) > LONGEST_CANVAS_SIDE)
        return;
    uLongf size = compressBound((uLong)area);
    g_autofree uint8_t *packed = g_malloc(size);
    compress2(packed, &size, pens, (uLong)area, Z_BEST_SPEED);
    g_autoptr(GByteArray) rgba = g_byte_array_new();
    for (size_t i = 0; i < (size_t)shown->palette_count * shown->palette_size; i++)
        bk_write_uint(rgba, 4, BK_BIG, shown->palettes[i] << 8 | shown->palettes[i] >> 24);
    json_object_set_new(view, "palettes",
                        json_pack("{sosIso}", "pens", base64(packed, size), "size",
                                  (json_int_t)shown->palette_size, "colours",
                                  base64(rgba->data, rgba->len)));
}

static void add_cell_names(json_t *grid, const BkShownPicture *shown, size_t count) {
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    json_t *names = json_array(), *picks = json_array();
    for (size_t i = 0; i < count; i++) {
        g_autofree char *name = shown->name_cell(shown->user, i);
        size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(known, name));
        if (!number) {
            json_array_append_new(names, json_string(name));
            number = json_array_size(names);
            g_hash_table_insert(known, g_steal_pointer(&name), GSIZE_TO_POINTER(number));
        }
        json_array_append_new(picks, json_integer((json_int_t)number - 1));
    }
    json_object_set_new(grid, "names", names);
    json_object_set_new(grid, "picks", picks);
}

static void add_grid(json_t *view, const BkShownPicture *shown) {
    BkPoint cell = shown->cell;
    if (!cell.x || !cell.y)
        return;
    size_t room = (size_t)(shown->picture->width / cell.x) * (shown->picture->height / cell.y);
    size_t count = shown->cell_count ? MIN(shown->cell_count, room) : room;
    json_t *grid =
        json_pack("{sIsIsIsIss}", "width", (json_int_t)cell.x, "height", (json_int_t)cell.y,
                  "count", (json_int_t)count, "first", (json_int_t)shown->first_cell, "noun",
                  shown->cell_noun ? shown->cell_noun : "tile");
    if (shown->name_cell)
        add_cell_names(grid, shown, count);
    json_object_set_new(view, "grid", grid);
}

static BkData *encode(const BkPicture *picture) {
    if (picture->indices)
        return bk_png_encode(picture);
    g_autoptr(BkPicture) copy = bk_picture_transform(picture, (BkOrientation){}, 1);
    bk_picture_index(copy);
    return bk_png_encode(copy);
}

static char *put_media(BkPageWriter *writer, const char *ending, BkData *data) {
    char *name =
        g_strdup_printf("media/%s.%" PRIu32 "%s", writer->page->stem, ++writer->media, ending);
    bk_site_put(writer->report->site, name, data, writer->diag);
    return name;
}

/* Takes `value`. */
static char *to_json(json_t *value) {
    char *text = json_dumps(value, JSON_COMPACT);
    json_decref(value);
    return text;
}

void bk_report_picture(BkDescription *out, const BkShownPicture *shown) {
    BkPageWriter *writer = (BkPageWriter *)out;
    const BkPicture *picture = shown->picture;
    bk_writer_section(writer, shown->title);
    g_autofree char *file = put_media(writer, ".png", encode(picture));
    json_t *view = json_object();
    add_grid(view, shown);
    add_palettes(view, shown);
    g_autofree char *json = to_json(view), *width = g_strdup_printf("%" PRIu32, picture->width);
    g_autofree char *height = g_strdup_printf("%" PRIu32, picture->height);
    bk_html_template(writer->body, "picture",
                     (BkSlot[]){{"view", json},
                                {"file", file},
                                {"width", width},
                                {"height", height},
                                {"name", shown->title ? shown->title : writer->page->node->path},
                                {}});
    if (!writer->page->thumbnail)
        writer->page->thumbnail = g_steal_pointer(&file);
}

static BkData *sound_as_script(BkData *file) {
    GString *script = g_string_new("document.currentScript.pieces = [\n");
    BkSpan bytes = bk_data_span(file);
    for (size_t at = 0; at < bytes.size; at += SOUND_PIECE) {
        g_autofree char *text = g_base64_encode(bytes.data + at, MIN(bytes.size - at, SOUND_PIECE));
        g_string_append(g_string_append(g_string_append_c(script, '"'), text), "\",\n");
    }
    return bk_data_take_string(g_string_append(script, "];\n"));
}

void bk_report_sound(BkDescription *out, const BkShownSound *sound) {
    BkPageWriter *writer = (BkPageWriter *)out;
    bk_writer_section(writer, NULL);
    bk_show_fact(out, "Format", "%s Hz %s", bk_words_count(sound->format.rate).text,
                 sound->format.channels == 1 ? "mono" : "stereo");
    bk_show_fact(out, "Frames", "%s", bk_words_count(sound->frames).text);
    if (sound->loop.end)
        bk_show_fact(out, "Loop", "%s to %s", bk_words_count(sound->loop.start).text,
                     bk_words_count(sound->loop.end).text);
    if (!sound->frames)
        return;
    g_autofree char *file = put_media(writer, ".js", sound_as_script(sound->file));
    g_autofree char *json = to_json(
        json_pack("{sssssIsIsIsI}", "file", file, "type", sound->media_type, "rate",
                  (json_int_t)sound->format.rate, "frames", (json_int_t)sound->frames, "loopStart",
                  (json_int_t)sound->loop.start, "loopEnd", (json_int_t)sound->loop.end));
    bk_html_template(writer->body, "sound", (BkSlot[]){{"track", json}, {}});
}
