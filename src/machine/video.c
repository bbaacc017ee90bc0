#include "machine/video.h"

#include "base/ranges.h"
#include "machine/layer.h"

/* MAME restarts the stars from a position that counts this many units to a cycle. */
enum { STAR_UNITS_PER_CYCLE = 2 * BK_STAR_PARTS };

const BkKey bk_video_keys[] = {
    {"width", BK_KEY_NUMBER, BK_REQUIRED, "of the field that layers are composed on", {1, 1024}},
    {"height", BK_KEY_NUMBER, BK_REQUIRED, "likewise", {1, 1024}},
    {"visible", BK_KEY_RANGE, 0, "the lines that are shown", {0, 1023}},
    {"rotate", BK_KEY_CHOICE, 0, "degrees clockwise, to how the player sees it",
     .choices = bk_rotations},
    {"live", BK_KEY_FLAG, 0, "a change in mid-picture shows only below the beam"},
    {"layers", BK_KEY_MAP, BK_REQUIRED | BK_NAMED, "from back to front, on black",
     .keys = bk_layer_keys},
    {},
};

struct BkVideo {
    BkArena *arena;
    BkLayer *layers;
    size_t layer_count;
    BkCanvas canvas;
    int32_t first_line, last_line;
    int32_t next_line; /* those above it have been drawn in this frame */
    uint32_t turns;
    bool is_live;
    int64_t frame;
};

BkVideo *bk_video_new(const BkYaml *spec, const BkLatches *latches, const BkZ80Core *memory,
                      BkDiag *diag) {
    const BkYaml *layers = bk_yaml_get(spec, "layers");
    BkVideo *video = g_new0(BkVideo, 1);
    video->arena = bk_arena_new();
    video->layers = g_new0(BkLayer, layers->count);
    video->layer_count = layers->count;
    video->canvas = (BkCanvas){(int32_t)bk_yaml_int(spec, "width", 0),
                               (int32_t)bk_yaml_int(spec, "height", 0), .parts = 1};
    BkRange visible = bk_yaml_range(spec, "visible", bk_range_sized(0, video->canvas.height));
    video->next_line = video->first_line = (int32_t)visible.first;
    video->last_line = (int32_t)visible.last;
    video->turns = (uint32_t)bk_yaml_choice(spec, "rotate", bk_rotations, 0);
    video->is_live = bk_yaml_flag(spec, "live", false);
    bool ok = visible.last < video->canvas.height ||
              bk_error(diag, bk_yaml_place(spec, "visible"), "the field has only %d lines",
                       video->canvas.height);
    for (size_t i = 0; i < layers->count; i++) {
        video->layers[i].memory = memory;
        ok &= bk_layer_read(&video->layers[i], layers->items[i], latches, video->arena, diag);
        if (video->layers[i].stars)
            video->canvas.parts = BK_STAR_PARTS;
    }
    if (!ok)
        g_clear_pointer(&video, bk_video_free);
    return video;
}

void bk_video_free(BkVideo *video) {
    if (!video)
        return;
    for (size_t i = 0; i < video->layer_count; i++)
        bk_star_field_free(video->layers[i].stars);
    g_free(video->layers);
    g_free(video->canvas.pixels);
    bk_arena_free(video->arena);
    g_free(video);
}

static size_t line_size(const BkCanvas *canvas) {
    return (size_t)canvas->width * (size_t)canvas->parts;
}

bool bk_video_load(BkVideo *video, const BkGraphics *graphics, BkDiag *diag) {
    bool ok = true;
    for (BkLayer *layer = video->layers; layer < video->layers + video->layer_count; layer++) {
        const BkYaml *path = bk_yaml_get(layer->spec, "graphics");
        if (path && !(layer->tiles = graphics->find(graphics->user, path->text, path->place, diag)))
            ok = false;
    }
    if (!video->canvas.pixels)
        video->canvas.pixels =
            g_new(BkColour, line_size(&video->canvas) * (size_t)video->canvas.height);
    return ok;
}

bool bk_video_is_live(const BkVideo *video) {
    return video->is_live;
}

bool bk_video_follows_beam(const BkVideo *video) {
    return video->is_live || video->canvas.parts == BK_STAR_PARTS;
}

void bk_video_start_frame(BkVideo *video, int64_t frame) {
    video->frame = frame;
    video->next_line = video->first_line;
}

/* Stars drift as each picture but the first begins. */
static void settle_stars(BkVideo *video, int32_t line) {
    int64_t frame = video->frame - (video->frame && line < video->first_line);
    for (BkLayer *layer = video->layers; layer < video->layers + video->layer_count; layer++) {
        if (!layer->stars || layer->origin_frame >= frame)
            continue;
        bk_layer_select(layer, 0);
        int64_t period = layer->stars->period;
        int64_t steps = (frame - layer->origin_frame) * bk_layer_trait(layer, BK_TRAIT_DRIFT);
        layer->origin = (layer->origin + steps % period + period) % period;
        layer->origin_frame = frame;
    }
}

static void draw_down_to(BkVideo *video, int32_t line) {
    BkCanvas *canvas = &video->canvas;
    canvas->top = video->next_line;
    canvas->bottom = MIN(line, video->last_line);
    if (canvas->bottom < canvas->top)
        return;
    video->next_line = canvas->bottom + 1;
    settle_stars(video, line);
    size_t size = line_size(canvas);
    for (size_t i = (size_t)canvas->top * size; i < (size_t)video->next_line * size; i++)
        canvas->pixels[i] = BK_OPAQUE;
    for (size_t i = 0; i < video->layer_count; i++)
        bk_layer_draw(&video->layers[i], canvas);
}

void bk_video_catch_up(BkVideo *video, BkBeam beam) {
    if (video->is_live && beam.is_drawing)
        draw_down_to(video, beam.line);
}

void bk_video_before_latch(BkVideo *video, const BkLatch *latch, uint8_t value, BkBeam beam) {
    bk_video_catch_up(video, beam);
    settle_stars(video, beam.line);
    for (BkLayer *layer = video->layers; layer < video->layers + video->layer_count; layer++) {
        if (layer->enable != latch || latch->value || !value)
            continue;
        int64_t line = ((int64_t)beam.line + beam.lines) % beam.lines,
                period = layer->stars->period;
        int64_t position = line * BK_STAR_STEPS_PER_LINE + beam.cycle * STAR_UNITS_PER_CYCLE;
        layer->origin = (period - position % period) % period;
    }
}

BkPicture *bk_video_picture(BkVideo *video) {
    draw_down_to(video, video->last_line);
    size_t size = line_size(&video->canvas);
    BkPicture shown = {(uint32_t)size, (uint32_t)(video->last_line - video->first_line + 1),
                       video->canvas.pixels + (size_t)video->first_line * size};
    return bk_picture_transform(&shown, (BkOrientation){.turns = video->turns}, 1);
}
