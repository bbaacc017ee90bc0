/* Links: z80ex */
/* Emulated megahertz of the bare core and of libz80ex, in CPU time, on one 64 KB image.
 *
 *     z80_speed IMAGE MILLIONS_OF_CYCLES
 *
 * Memory is flat, and RST 10h is requested every FRAME cycles. Prints both speeds. */
#include "cpu/z80_core.h"

#include <stdio.h>
#include <time.h>
#include <z80ex/z80ex.h>

enum { FRAME = 50304, RST_10 = 0xD7, ROUNDS = 5 };

static double run_ours(const uint8_t *image, uint64_t cycles) {
    g_autofree BkZ80Page *pages = g_new0(BkZ80Page, BK_Z80_PAGES);
    clock_t started = clock();
    g_autoptr(BkZ80Core) core = bk_z80_core_new(&(BkZ80Hooks){});
    for (uint32_t i = 0; i < BK_Z80_PAGES; i++) {
        memcpy(pages[i].bytes, image + i * BK_Z80_PAGE_SIZE, BK_Z80_PAGE_SIZE);
        bk_z80_core_map(core, (uint8_t)i, &pages[i]);
    }
    BkZ80State *state = bk_z80_core_state(core);
    state->irq_byte = RST_10;
    for (uint64_t deadline = FRAME; deadline < cycles; deadline += FRAME) {
        bk_z80_core_run(core, deadline);
        state->irq = true;
    }
    return (double)state->cycles / (double)(clock() - started);
}

static Z80EX_BYTE read_memory(Z80EX_CONTEXT *cpu, Z80EX_WORD address, int m1, void *memory) {
    (void)cpu, (void)m1;
    return ((uint8_t *)memory)[address];
}

static void write_memory(Z80EX_CONTEXT *cpu, Z80EX_WORD address, Z80EX_BYTE value, void *memory) {
    (void)cpu;
    ((uint8_t *)memory)[address] = value;
}

static Z80EX_BYTE read_vector(Z80EX_CONTEXT *cpu, void *user) {
    (void)cpu, (void)user;
    return RST_10;
}

static double run_z80ex(const uint8_t *image, uint64_t cycles) {
    g_autofree uint8_t *memory = g_memdup2(image, BK_Z80_SPACE);
    clock_t started = clock();
    Z80EX_CONTEXT *cpu = z80ex_create(read_memory, memory, write_memory, memory, NULL, NULL, NULL,
                                      NULL, read_vector, NULL);
    uint64_t done = 0;
    for (uint64_t deadline = FRAME; deadline < cycles; deadline += FRAME) {
        int taken = 0;
        while (z80ex_get_reg(cpu, regIFF1) && !(taken = z80ex_int(cpu)))
            done += (uint64_t)z80ex_step(cpu);
        for (done += (uint64_t)taken; done < deadline;)
            done += (uint64_t)z80ex_step(cpu);
    }
    z80ex_destroy(cpu);
    return (double)done / (double)(clock() - started);
}

int main(int argc, char **argv) {
    g_autofree char *image = NULL;
    gsize size = 0;
    if (argc != 3 || !g_file_get_contents(argv[1], &image, &size, NULL) || size != BK_Z80_SPACE)
        return 2;
    uint64_t cycles = g_ascii_strtoull(argv[2], NULL, 10) * 1000000;
    double ours = 0, theirs = 0;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        double our_speed = run_ours((const uint8_t *)image, cycles);
        double their_speed = run_z80ex((const uint8_t *)image, cycles);
        ours = MAX(ours, our_speed);
        theirs = MAX(theirs, their_speed);
    }
    printf("%.0f %.0f\n", ours * CLOCKS_PER_SEC / 1e6, theirs * CLOCKS_PER_SEC / 1e6);
    return 0;
}
