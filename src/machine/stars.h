/* A star field made by a shift register, as on Galaxian. The register takes two steps a pixel, and
 * a star shows wherever certain of its bits match a pattern. */
#pragma once

#include "files/schema.h"

/* Those of a layer of type `stars`. */
extern const BkKey bk_star_keys[];

/* A pixel is drawn in thirds. */
enum { BK_STAR_PARTS = 3, BK_STAR_STEPS_PER_LINE = 512 };

typedef struct BkStar {
    uint32_t step; /* of the register, counted from state 0 */
    uint32_t state;
    uint8_t colour; /* two bits each of red, green and blue, from the top; 0 is black */
    uint32_t rgb;   /* 0xRRGGBB */
} BkStar;

typedef struct BkStarField {
    uint32_t period;
    GArray *stars; /* BkStar, by rising step, the black ones included */
} BkStarField;

/* Before the picture is turned. */
typedef struct BkStarPlace {
    uint32_t x, y;
    uint32_t first_part, parts;
    bool lit; /* a chequer hides the others, which makes moving stars blink */
} BkStarPlace;

/* The `register` map of the first layer of stars in a `machine:` section, or NULL. */
const BkYaml *bk_star_register(const BkYaml *machine);
/* `spec` has been checked against bk_star_keys. */
BkStarField *bk_star_field_new(const BkYaml *spec, BkDiag *diag);
void bk_star_field_free(BkStarField *field);
/* `origin` is the step at the top left corner, and is less than the period. */
BkStarPlace bk_star_place(const BkStarField *field, const BkStar *star, uint32_t origin);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(BkStarField, bk_star_field_free)
