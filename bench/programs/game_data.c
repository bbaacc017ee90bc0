/* Writes data that resembles a game's: game_data textures|pcm|bytecode BYTES SEED FILE */
#include "base/bytes.h"

#include <math.h>
#include <stdlib.h>

enum { SHEET = 256, SPRITE = 32, RATE = 44100, VOICES = 5, NOTE_FRAMES = RATE / 6 };

/* Shaded blobs on a clear ground, or a grainy background; 16 or 32 bits a pixel. */
static void add_sheet(GRand *random, GByteArray *out) {
    bool is_deep = g_rand_boolean(random), is_background = g_rand_int_range(random, 0, 4) == 0;
    uint32_t salt = g_rand_int(random);
    for (uint32_t i = 0; i < SHEET * SHEET; i++) {
        uint32_t x = i % SHEET, y = i / SHEET,
                 cell = (x / SPRITE + y / SPRITE * 8 + salt) * 2654435761U;
        double dx = x % SPRITE - 15.5, dy = y % SPRITE - 15.5;
        double edge = 9 + (cell >> 29) + 2 * sin(atan2(dy, dx) * (cell % 5)) - hypot(dx, dy);
        double light =
            is_background ? 0.6 + 0.3 * sin(x / 23.0) * cos(y / 17.0) : CLAMP(edge / 12, 0.2, 1);
        uint64_t pixel = is_background ? 255 : (uint64_t)(255 * CLAMP(edge / 2, 0, 1));
        uint32_t bits = is_deep ? 8 : 4;
        pixel >>= 8 - bits;
        for (uint32_t channel = 0; channel < 3 && pixel; channel++) {
            uint32_t colour = (is_background ? salt : cell) >> 8 * channel & 0xF0;
            pixel = pixel << bits |
                    (uint32_t)(colour * light + g_rand_double(random) * 3) >> (8 - bits);
        }
        bk_write_uint(out, bits / 2, BK_LITTLE, pixel);
    }
}

/* A chord of decaying saw waves, spread between the channels, over a burst of noise. */
static void add_note(GRand *random, GByteArray *out) {
    double steps[VOICES], noise[2] = {};
    for (size_t voice = 0; voice < VOICES; voice++)
        steps[voice] = 110 * pow(2, g_rand_int_range(random, 0, 36) / 12.0) / (double)RATE;
    for (size_t i = 0; i < 2 * NOTE_FRAMES; i++) {
        size_t frame = i / 2, channel = i % 2;
        double level = 1 - 0.8 * (double)frame / (double)NOTE_FRAMES, sum = 0;
        for (size_t voice = 0; voice < VOICES; voice++) {
            double phase = steps[voice] * (double)frame;
            sum += (phase - floor(phase) - 0.5) * (voice % 2 == channel ? 6000 : 3000);
        }
        noise[channel] = 0.9 * noise[channel] + g_rand_double_range(random, -600, 600) * level;
        bk_write_uint(out, 2, BK_LITTLE, (uint16_t)(int16_t)((sum + noise[channel]) * level));
    }
}

/* Timed instructions, most of them common ones, with small integers and round floats. */
static void add_routine(GRand *random, GByteArray *out) {
    for (uint32_t time = 0, left = (uint32_t)g_rand_int_range(random, 5, 60); left; left--) {
        uint32_t opcode = (uint32_t)(pow(g_rand_double(random), 3) * 150), operands = opcode % 7;
        time += g_rand_int_range(random, 0, 4) ? 0 : 10 * (uint32_t)g_rand_int_range(random, 1, 7);
        bk_write_uint(out, 4, BK_LITTLE, time);
        bk_write_uint(out, 8, BK_LITTLE,
                      opcode | (12 + 4 * operands) << 16 | UINT64_C(0xFF00) << 32);
        for (uint32_t i = 0; i < operands; i++) {
            int32_t whole = (int32_t)(pow(g_rand_double(random), 4) * 400);
            float real = (float)whole / 10;
            bk_write_span(out,
                          (BkSpan){(opcode + i) % 3 ? (uint8_t *)&whole : (uint8_t *)&real, 4});
        }
    }
}

int main(int count, char **words) {
    if (count != 5)
        return 2;
    size_t size = strtoull(words[2], NULL, 10);
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)strtoul(words[3], NULL, 10));
    g_autoptr(GByteArray) out = g_byte_array_new();
    while (out->len < size)
        (*words[1] == 't' ? add_sheet : *words[1] == 'p' ? add_note : add_routine)(random, out);
    return !g_file_set_contents(words[4], (const char *)out->data, (gssize)size, NULL);
}
