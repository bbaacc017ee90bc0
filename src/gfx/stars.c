/* `gfx stars`: the field as a list, a picture or an animation. */
#include "base/ranges.h"
#include "files/apng.h"
#include "files/names.h"
#include "files/stage.h"
#include "gfx/outputs.h"
#include "gfx/sky.h"

BkStarPoint *bk_stars_list(const BkStarOptions *options, size_t *count, BkDiag *diag) {
    g_autoptr(BkSky) sky = bk_sky_open(options, diag);
    if (!sky)
        return NULL;
    BkStarPoint *points = g_new(BkStarPoint, sky->field->stars->len + 1);
    *count = 0;
    for (guint i = 0; i < sky->field->stars->len; i++) {
        const BkStar *star = bk_sky_star(sky, i);
        BkPoint at = bk_sky_position(sky, star, options->origin);
        if (star->rgb || options->with_black)
            points[(*count)++] = (BkStarPoint){star->step, at.x, at.y, star->colour, star->rgb};
    }
    return points;
}

typedef struct Scene {
    const BkSky *sky;
    uint32_t origin, scale;
    bool on_screen; /* else the whole field, with every star lit */
    BkRange lines;
    BkPoint size; /* before it is turned */
} Scene;

static BkPicture *draw_frame(const void *user, uint32_t frame) {
    const Scene *scene = user;
    const BkSky *sky = scene->sky;
    uint32_t origin = (uint32_t)((scene->origin + sky->drift * frame) % sky->field->period);
    uint32_t scale = scene->scale,
             part = scene->on_screen && scale % BK_STAR_PARTS == 0 ? scale / BK_STAR_PARTS : 0;
    BkPoint turned = bk_turn_size(scene->size, sky->way.turns);
    BkPicture *picture = bk_picture_new_indexed(turned.x, turned.y);
    picture->palette_size = BK_STAR_COLOURS + 1;
    for (uint32_t i = 0; i < picture->palette_size; i++)
        picture->palette[i] = BK_OPAQUE;
    for (guint i = 0; i < sky->field->stars->len; i++) {
        const BkStar *star = bk_sky_star(sky, i);
        BkStarPlace place = bk_star_place(sky->field, star, origin);
        picture->palette[star->colour + 1] = BK_OPAQUE | star->rgb;
        if (!bk_range_holds(scene->lines, place.y) || (scene->on_screen && !place.lit))
            continue;
        BkPoint corner = {place.x * scale + place.first_part * part,
                          (place.y - (uint32_t)scene->lines.first) * scale};
        for (uint32_t dot = 0; dot < (part ? place.parts * part : scale) * scale; dot++) {
            BkPoint at = bk_orient((BkPoint){corner.x + dot / scale, corner.y + dot % scale},
                                   scene->size, sky->way);
            picture->indices[(size_t)at.y * turned.x + at.x] = star->colour + 1;
        }
    }
    return picture;
}

bool bk_stars_draw(const BkStarOptions *options, uint32_t frames, const char *output,
                   BkDiag *diag) {
    if (bk_name_matches("*.gif", output))
        return bk_error(diag, bk_at(output),
                        "animations are written as APNG; end the name with .png");
    g_autoptr(BkSky) sky = bk_sky_open(options, diag);
    if (!sky)
        return false;
    Scene scene = {sky, options->origin, MAX(options->pose.scale, 1), frames > 0,
                   frames ? sky->visible : bk_range_sized(0, sky->size.y)};
    scene.size =
        (BkPoint){sky->size.x * scene.scale, (uint32_t)bk_range_size(scene.lines) * scene.scale};
    if (!bk_animation_fits(scene.size, frames, diag))
        return false;
    const char *inputs[] = {options->profile, NULL};
    g_autoptr(BkPicture) still = frames ? NULL : draw_frame(&scene, 0);
    g_autoptr(BkData) animation =
        frames ? bk_apng_encode(draw_frame, &scene, frames, BK_FRAMES_A_SECOND) : NULL;
    return still ? bk_gfx_save(output, still, inputs, diag)
                 : bk_write_file(output, animation, inputs, diag);
}
