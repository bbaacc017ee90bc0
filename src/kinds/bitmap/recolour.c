/* Taking a picture's own colours as the palette. */
#include "kinds/bitmap/bitmap.h"

enum { NO_PEN = BK_MAX_PALETTE };

typedef struct Mapping {
    BkBitmap *bitmap;
    const BkPicture *picture;
    bool used[BK_MAX_PALETTE];     /* by index */
    uint32_t pens[BK_MAX_PALETTE]; /* by index */
    bool taken[BK_MAX_PALETTE];    /* by pen */
} Mapping;

typedef enum Choice { SAME_INDEX, SAME_COLOUR, ANY_PEN } Choice;

static bool suits(const Mapping *mapping, uint32_t index, uint32_t pen, Choice choice) {
    BkColour wanted = mapping->picture->palette[index], old = mapping->bitmap->colours[pen];
    if (bk_is_clear(wanted) || bk_is_clear(old))
        return bk_is_clear(wanted | old);
    return !mapping->taken[pen] &&
           (choice == ANY_PEN || (choice == SAME_INDEX ? index == pen : wanted == old));
}

static void assign_pens(Mapping *mapping, Choice choice) {
    for (uint32_t index = 0; index < mapping->picture->palette_size; index++) {
        for (uint32_t pen = 0; pen < mapping->bitmap->pens; pen++) {
            if (!mapping->used[index] || mapping->pens[index] != NO_PEN ||
                !suits(mapping, index, pen, choice))
                continue;
            mapping->pens[index] = pen;
            mapping->taken[pen] = true;
        }
    }
}

static bool refuse_colours(const BkBitmap *bitmap, const char *name, BkDiag *diag) {
    uint32_t opaque = 0;
    for (uint32_t pen = 0; pen < bitmap->pens; pen++)
        opaque += !bk_is_clear(bitmap->colours[pen]);
    return bk_error(diag, bk_at(name),
                    "wanted at most %" PRIu32 " opaque colours and %s, found others too; convert "
                    "the picture to an indexed one with so many",
                    opaque, opaque < bitmap->pens ? "full transparency" : "no transparency");
}

bool bk_bitmap_recolour(BkBitmap *bitmap, BkPicture *picture, const char *name, BkDiag *diag) {
    bool was_indexed = picture->indices != NULL;
    size_t area = bk_picture_area(picture);
    bk_picture_index(picture);
    if (!picture->indices)
        return refuse_colours(bitmap, name, diag);
    Mapping mapping = {bitmap, picture};
    for (size_t i = 0; i < area; i++)
        mapping.used[picture->indices[i]] = true;
    for (uint32_t index = 0; index < picture->palette_size; index++)
        mapping.pens[index] = NO_PEN;
    assign_pens(&mapping, was_indexed ? SAME_INDEX : SAME_COLOUR);
    assign_pens(&mapping, ANY_PEN);
    for (uint32_t index = 0; index < picture->palette_size; index++) {
        BkColour colour = picture->palette[index];
        bool opaque = colour >= BK_OPAQUE;
        if (mapping.used[index] &&
            (mapping.pens[index] == NO_PEN || (!opaque && !bk_is_clear(colour))))
            return refuse_colours(bitmap, name, diag);
        /* The game may draw other things in a colour that this picture does not use. */
        if (was_indexed && !mapping.used[index] && index < bitmap->pens && !mapping.taken[index] &&
            !bk_is_clear(bitmap->colours[index]))
            mapping.pens[index] = index;
        if (opaque && mapping.pens[index] != NO_PEN)
            bitmap->colours[mapping.pens[index]] = colour;
    }
    for (size_t i = 0; i < area; i++)
        picture->indices[i] = (uint8_t)mapping.pens[picture->indices[i]];
    return true;
}
