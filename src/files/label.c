#include "files/label.h"

#include <string.h>

static const char letters[] = "0123456789abcdefghijklmnopqrstuvwxyz-+.";

/* An octal digit is a row of three pixels. */
static const uint16_t shapes[] = {
    075557, 026227, 071747, 071317, 055711, 074717, 074757, 071122, 075757, 075717,
    025755, 065656, 034443, 065556, 074647, 074644, 034553, 055755, 072227, 011152,
    055655, 044447, 057755, 065555, 025552, 065644, 025563, 065655, 034216, 072222,
    055557, 055552, 055775, 055255, 055222, 071247, 000700, 002720, 000002,
};

BkPicture *bk_label_draw(const char *text) {
    BkPicture *label = bk_picture_new((uint32_t)strlen(text) * BK_LETTER_WIDTH, BK_LETTER_HEIGHT);
    for (size_t i = 0; text[i]; i++) {
        const char *letter = strchr(letters, g_ascii_tolower(text[i]));
        for (uint32_t bit = 0; letter && bit < 15; bit++)
            if (shapes[letter - letters] >> (14 - bit) & 1)
                label->pixels[(size_t)(bit / 3) * label->width + i * BK_LETTER_WIDTH + bit % 3] =
                    bk_rgb(255, 255, 255);
    }
    return label;
}
