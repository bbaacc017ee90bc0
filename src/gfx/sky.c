#include "gfx/sky.h"

#include "base/expr.h"
#include "base/ranges.h"
#include "files/apng.h"
#include "files/names.h"
#include "files/stage.h"
#include "gfx/source.h"

constexpr uint64_t MAX_ANIMATION_PIXELS = UINT64_C(1) << 33;

typedef struct Bindings {
    BkArena *arena;
    const char *const *names;
    const int64_t *values;
} Bindings;

static const BkExpr *bound_value(void *user, BkToken token, BkLexer *lexer) {
    const Bindings *bindings = user;
    if (!bindings->names)
        return bk_expr_number(bindings->arena, 0);
    for (size_t i = 0; bindings->names[i]; i++)
        if (bk_token_is(token, bindings->names[i]))
            return bk_expr_number(bindings->arena, bindings->values[i]);
    g_autofree char *known = g_strjoinv(", ", (char **)bindings->names);
    bk_lex_fail(lexer, "unknown name '%.*s'; choose from %s", (int)token.length, token.text, known);
    return NULL;
}

bool bk_evaluate_with(const BkYaml *formula, const char *const *names, const int64_t *values,
                      int64_t *result, BkDiag *diag) {
    g_autoptr(BkArena) arena = bk_arena_new();
    BkLexer lexer;
    bk_lex_start(&lexer, formula->text, formula->place, diag);
    const BkExpr *expr = bk_expr_parse(
        &lexer, &(BkExprReader){arena, bound_value, &(Bindings){arena, names, values}});
    return expr && bk_lex_finish(&lexer) &&
           bk_expr_evaluate(expr, &(BkExprScope){.place = formula->place, .diag = diag}, result);
}

static const BkYaml *find_drift(const BkYaml *video, const BkYaml *shift_register) {
    const BkYaml *layers = bk_yaml_get(video, "layers");
    for (size_t i = 0; i < layers->count; i++)
        if (bk_yaml_get(layers->items[i], "register") == shift_register)
            return bk_yaml_get(layers->items[i], "drift");
    return NULL;
}

BkSky *bk_sky_open(const BkStarOptions *options, BkDiag *diag) {
    g_autoptr(BkSky) sky = g_new0(BkSky, 1);
    if (!bk_pose_check(options->pose, diag) ||
        !(sky->profile = bk_profile_open(options->profile, diag)))
        return NULL;
    const BkYaml *machine = bk_yaml_get(sky->profile->root, "machine");
    const BkYaml *spec = bk_star_register(machine), *video = bk_yaml_get(machine, "video");
    if (!spec) {
        bk_error(diag, bk_at(options->profile),
                 "this profile has no layer of stars; choose one that has, such as galaxian");
        return NULL;
    }
    const BkYaml *drift = find_drift(video, spec);
    if (!(sky->field = bk_star_field_new(spec, diag)) ||
        (drift && !bk_evaluate_with(drift, NULL, NULL, &sky->drift, diag)))
        return NULL;
    uint32_t period = sky->field->period;
    if (options->origin >= period) {
        bk_error(diag, bk_at(options->profile), "the origins are 0 to %" PRIu32 ", found %" PRIu32,
                 period - 1, options->origin);
        return NULL;
    }
    sky->drift = (sky->drift % period + period) % period;
    sky->size = (BkPoint){BK_STAR_STEPS_PER_LINE / 2, (period - 1) / BK_STAR_STEPS_PER_LINE + 1};
    sky->visible = bk_yaml_range(video, "visible", bk_range_sized(0, sky->size.y));
    sky->way = bk_pose_orientation(options->pose);
    return g_steal_pointer(&sky);
}

void bk_sky_free(BkSky *sky) {
    if (!sky)
        return;
    bk_star_field_free(sky->field);
    bk_profile_free(sky->profile);
    g_free(sky);
}

BkPoint bk_sky_position(const BkSky *sky, const BkStar *star, uint32_t origin) {
    BkStarPlace place = bk_star_place(sky->field, star, origin);
    return bk_orient((BkPoint){place.x, place.y}, sky->size, sky->way);
}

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

bool bk_animation_fits(BkPoint size, uint32_t frames, BkDiag *diag) {
    return bk_picture_size_fits(size.x, size.y, bk_at(NULL), diag) &&
           ((uint64_t)size.x * size.y * frames <= MAX_ANIMATION_PIXELS ||
            bk_error(diag, bk_at(NULL),
                     "an animation may have %" PRIu64 " frames of this size, found %" PRIu32,
                     MAX_ANIMATION_PIXELS / size.x / size.y, frames));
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
