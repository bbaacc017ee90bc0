#include "gfx/sky.h"

#include "base/ranges.h"
#include "gfx/evaluate.h"
#include "gfx/pose.h"

constexpr uint64_t MAX_ANIMATION_PIXELS = UINT64_C(1) << 33;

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

bool bk_animation_fits(BkPoint size, uint32_t frames, BkDiag *diag) {
    return bk_picture_size_fits(size.x, size.y, bk_at(NULL), diag) &&
           ((uint64_t)size.x * size.y * frames <= MAX_ANIMATION_PIXELS ||
            bk_error(diag, bk_at(NULL),
                     "an animation may have %" PRIu64 " frames of this size, found %" PRIu32,
                     MAX_ANIMATION_PIXELS / size.x / size.y, frames));
}
