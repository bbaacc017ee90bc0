/* Links: z80ex */
/* The running Z80. Given a file of single-step cases, one JSON object a line, it runs those too. */
#include "cpu/z80_core.h"

#include <jansson.h>
#include <z80ex/z80ex.h>

typedef struct Rig {
    BkZ80Core *core;
    BkZ80State *state;
    BkZ80Page pages[BK_Z80_PAGES];
    uint8_t port_value;
    uint16_t port;
} Rig;

static uint8_t rig_input(void *user, uint16_t port) {
    Rig *rig = user;
    rig->port = port;
    return rig->port_value;
}

static void rig_output(void *user, uint16_t port, uint8_t value) {
    Rig *rig = user;
    rig->port = port;
    rig->port_value = value;
}

static Rig *rig_new(const char *code, size_t size) {
    Rig *rig = g_new0(Rig, 1);
    rig->core =
        bk_z80_core_new(&(BkZ80Hooks){.input = rig_input, .output = rig_output, .user = rig});
    rig->state = bk_z80_core_state(rig->core);
    for (uint32_t i = 0; i < BK_Z80_PAGES; i++)
        bk_z80_core_map(rig->core, (uint8_t)i, &rig->pages[i]);
    for (size_t i = 0; i < size; i++)
        bk_z80_core_poke(rig->core, (uint16_t)i, (uint8_t)code[i]);
    return rig;
}

static void rig_free(Rig *rig) {
    bk_z80_core_free(rig->core);
    g_free(rig);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rig, rig_free)

#define RIG(code) rig_new(code, sizeof(code) - 1)

/* Returns the cycles taken. */
static uint64_t step(Rig *rig) {
    uint64_t before = rig->state->cycles;
    bk_z80_core_run(rig->core, before + 1);
    return rig->state->cycles - before;
}

static uint16_t field(const json_t *object, const char *key) {
    return (uint16_t)json_integer_value(json_object_get(object, key));
}

static uint16_t item(const json_t *array, size_t index) {
    return (uint16_t)json_integer_value(json_array_get(array, index));
}

static uint16_t pair(const json_t *object, const char *high, const char *low) {
    return (uint16_t)(field(object, high) << 8 | field(object, low));
}

static BkZ80State state_of(const json_t *s) {
    return (BkZ80State){.pairs = {pair(s, "b", "c"), pair(s, "d", "e"), pair(s, "h", "l"),
                                  field(s, "sp"), pair(s, "a", "f"), field(s, "ix"), field(s, "iy"),
                                  field(s, "bc_"), field(s, "de_"), field(s, "hl_"),
                                  field(s, "af_")},
                        .pc = field(s, "pc"),
                        .wz = field(s, "wz"),
                        .i = (uint8_t)field(s, "i"),
                        .r = (uint8_t)field(s, "r"),
                        .mode = (uint8_t)field(s, "im"),
                        .iff1 = field(s, "iff1"),
                        .iff2 = field(s, "iff2"),
                        .computed_flags = field(s, "q"),
                        .wake = field(s, "ei")  ? BK_Z80_AFTER_EI
                                : field(s, "p") ? BK_Z80_AFTER_LOAD_IR
                                                : BK_Z80_AFTER_OTHER};
}

static bool passes(Rig *rig, const json_t *test) {
    const json_t *initial = json_object_get(test, "initial"),
                 *final = json_object_get(test, "final");
    const json_t *port = json_array_get(json_object_get(test, "ports"), 0), *cell;
    size_t i;
    json_array_foreach(json_object_get(initial, "ram"), i, cell)
        bk_z80_core_poke(rig->core, item(cell, 0), (uint8_t)item(cell, 1));
    bool reads = port && strcmp(json_string_value(json_array_get(port, 2)), "r") == 0;
    rig->port = 0;
    rig->port_value = reads ? (uint8_t)item(port, 1) : 0;
    *rig->state = state_of(initial);
    bool same = step(rig) == field(test, "cycles");
    BkZ80State want = state_of(final), got = *rig->state;
    json_array_foreach(json_object_get(final, "ram"), i, cell) same &=
        bk_z80_core_peek(rig->core, item(cell, 0)) == item(cell, 1);
    return same && memcmp(want.pairs, got.pairs, sizeof got.pairs) == 0 && want.pc == got.pc &&
           want.wz == got.wz && want.i == got.i && want.r == got.r && want.mode == got.mode &&
           want.iff1 == got.iff1 && want.iff2 == got.iff2 && want.wake == got.wake &&
           field(final, "q") == (got.computed_flags ? got.pairs[BK_Z80_PAIR_AF] & 0xFF : 0) &&
           rig->port == item(port, 0) && rig->port_value == item(port, 1);
}

static void test_single_steps(gconstpointer path) {
    g_autoptr(Rig) rig = RIG("");
    FILE *file = fopen(path, "r");
    g_assert_nonnull(file);
    uint32_t passed = 0;
    for (json_t *test; (test = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL)); json_decref(test)) {
        if (passes(rig, test))
            passed++;
        else
            g_test_message("failed: %s", json_string_value(json_object_get(test, "name")));
    }
    g_assert_cmpint(fclose(file), ==, 0);
    g_test_message("%u cases passed", passed);
}

static void test_interrupt_modes(void) {
    const uint16_t targets[] = {0x10, 0x38, 0x1234}, cycles[] = {13, 13, 19};
    for (uint8_t mode = 0; mode < 3; mode++) {
        g_autoptr(Rig) rig = RIG("");
        bk_z80_core_poke(rig->core, 0x80D7, 0x34);
        bk_z80_core_poke(rig->core, 0x80D8, 0x12);
        *rig->state = (BkZ80State){.pc = 0x4321,
                                   .i = 0x80,
                                   .mode = mode,
                                   .iff1 = true,
                                   .iff2 = true,
                                   .irq = true,
                                   .irq_byte = 0xD7};
        g_assert_cmpuint(step(rig), ==, cycles[mode]);
        g_assert_cmphex(rig->state->pc, ==, targets[mode]);
        g_assert_cmphex(bk_z80_core_peek(rig->core, 0xFFFF), ==, 0x43);
        g_assert_cmphex(bk_z80_core_peek(rig->core, 0xFFFE), ==, 0x21);
        g_assert_false(rig->state->iff1 || rig->state->iff2 || rig->state->irq);
        g_assert_cmpuint(rig->state->r, ==, 1);
    }
}

static void test_held_off(void) {
    /* nop; ei; ei; two idle prefixes before ld ix,0 */
    g_autoptr(Rig) rig = RIG("\x00\xFB\xFB\xDD\xFD\xDD\x21\x00\x00");
    *rig->state = (BkZ80State){.mode = 1, .irq = true};
    bk_z80_core_run(rig->core, 4 * 5 + 14 + 1);
    g_assert_cmphex(rig->state->pc, ==, 0x38);
    g_assert_cmpuint(bk_z80_core_peek(rig->core, 0xFFFE), ==, 9);
}

static void test_nmi_and_halt(void) {
    g_autoptr(Rig) rig = RIG("\xFB\x76");
    bk_z80_core_poke(rig->core, 0x66, 0xED);
    bk_z80_core_poke(rig->core, 0x67, 0x45);
    bk_z80_core_run(rig->core, 101);
    g_assert_true(rig->state->halted);
    g_assert_cmpuint(rig->state->cycles, ==, 104);
    g_assert_cmpuint(rig->state->r, ==, 26);
    rig->state->nmi = true;
    g_assert_cmpuint(step(rig), ==, 11);
    g_assert_true(rig->state->pc == 0x66 && !rig->state->iff1 && rig->state->iff2);
    step(rig);
    g_assert_true(rig->state->pc == 2 && rig->state->iff1 && !rig->state->halted);
}

static void test_endless_prefixes(void) {
    g_autoptr(Rig) rig = RIG("");
    for (uint32_t address = 0; address < BK_Z80_SPACE; address++)
        bk_z80_core_poke(rig->core, (uint16_t)address, 0xDD);
    bk_z80_core_run(rig->core, 300000);
    g_assert_cmpuint(rig->state->cycles, ==, 300000);
}

static void test_changed_code(void) {
    /* loop: add a,1; ld hl,$0101; inc (hl); jr loop -- with page 1 a mirror of page 0 */
    g_autoptr(Rig) rig = RIG("\xC6\x01\x21\x01\x01\x34\x18\xF8");
    bk_z80_core_map(rig->core, 1, &rig->pages[0]);
    bk_z80_core_run(rig->core, 40 * 4);
    g_assert_cmpuint(rig->state->pairs[BK_Z80_PAIR_AF] >> 8, ==, 1 + 2 + 3 + 4);
    bk_z80_core_map(rig->core, 0, &rig->pages[1]);
    g_assert_cmpuint(step(rig), ==, 4);
}

static Z80EX_BYTE other_read(Z80EX_CONTEXT *cpu, Z80EX_WORD address, int m1, void *memory) {
    (void)cpu, (void)m1;
    return ((uint8_t *)memory)[address];
}

static void other_write(Z80EX_CONTEXT *cpu, Z80EX_WORD address, Z80EX_BYTE value, void *memory) {
    (void)cpu;
    ((uint8_t *)memory)[address] = value;
}

/* Random programs rewrite themselves and hold undefined opcodes and chains of prefixes. */
static void run_beside_other_core(GRand *random) {
    static const Z80_REG_T names[] = {regBC, regDE,  regHL,  regSP,  regAF, regIX,
                                      regIY, regBC_, regDE_, regHL_, regAF_};
    g_autofree uint8_t *memory = g_malloc(BK_Z80_SPACE);
    for (uint32_t i = 0; i < BK_Z80_SPACE; i++)
        memory[i] = (uint8_t)g_rand_int(random);
    g_autoptr(Rig) rig = rig_new((const char *)memory, BK_Z80_SPACE);
    Z80EX_CONTEXT *other =
        z80ex_create(other_read, memory, other_write, memory, NULL, NULL, NULL, NULL, NULL, NULL);
    for (uint32_t count = 0; count < 5000; count++) {
        uint16_t pc = rig->state->pc, at = pc;
        while (memory[at] == 0xDD || memory[at] == 0xFD)
            at++;
        uint8_t opcode = memory[at], second = memory[(uint16_t)(at + 1)];
        bool is_port = opcode == 0xD3 || opcode == 0xDB ||
                       (opcode == 0xED && ((second & 0xC6) == 0x40 || (second & 0xE6) == 0xA2));
        if (is_port || opcode == 0x76 || count % 64 == 0) {
            rig->state->pc = (uint16_t)g_rand_int(random);
            continue;
        }
        for (uint32_t i = 0; i < BK_Z80_PAIRS; i++)
            z80ex_set_reg(other, names[i], rig->state->pairs[i]);
        z80ex_set_reg(other, regPC, pc);
        z80ex_set_reg(other, regR, rig->state->r);
        z80ex_set_reg(other, regR7, rig->state->r);
        uint64_t deadline = rig->state->cycles;
        do
            deadline += (uint64_t)z80ex_step(other);
        while (z80ex_last_op_type(other));
        bk_z80_core_run(rig->core, deadline);
        g_assert_cmpuint(rig->state->cycles, ==, deadline);
        g_assert_cmphex(rig->state->pc, ==, z80ex_get_reg(other, regPC));
        /* libz80ex predates what is now known of flag bits 3 and 5. */
        for (uint32_t i = 0; i < BK_Z80_PAIRS; i++)
            g_assert_cmphex((rig->state->pairs[i] ^ z80ex_get_reg(other, names[i])) &
                                (i == BK_Z80_PAIR_AF ? 0xFFD7 : 0xFFFF),
                            ==, 0);
    }
    for (uint32_t i = 0; i < BK_Z80_PAGES; i++)
        g_assert_true(memcmp(rig->pages[i].bytes, memory + i * 256, 256) == 0);
    z80ex_destroy(other);
}

static void test_random_programs(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(80);
    for (uint32_t i = 0; i < 60; i++)
        run_beside_other_core(random);
}

static void test_last_passes(void) {
    /* ld bc,2; ldir; ld bc,1; lddr; ld b,1; otdr */
    g_autoptr(Rig) rig = RIG("\x01\x02\x00\xED\xB0\x01\x01\x00\xED\xB8\x06\x01\xED\xBB");
    rig->state->pairs[BK_Z80_PAIR_DE] = 0x8000;
    const uint64_t cycles[] = {10, 21, 16, 10, 16, 7, 16};
    for (size_t i = 0; i < G_N_ELEMENTS(cycles); i++)
        g_assert_cmpuint(step(rig), ==, cycles[i]);
    g_assert_true(memcmp(rig->pages[0x80].bytes, "\x01\x02\x00", 3) == 0);
    g_assert_true(rig->state->pc == 14 && rig->port == 0 && rig->port_value == 2);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    if (argc > 1) {
        g_test_add_data_func("/z80/single-steps", argv[1], test_single_steps);
        return g_test_run();
    }
    g_test_add_func("/z80/interrupt-modes", test_interrupt_modes);
    g_test_add_func("/z80/held-off", test_held_off);
    g_test_add_func("/z80/nmi-and-halt", test_nmi_and_halt);
    g_test_add_func("/z80/endless-prefixes", test_endless_prefixes);
    g_test_add_func("/z80/changed-code", test_changed_code);
    g_test_add_func("/z80/last-passes", test_last_passes);
    g_test_add_func("/z80/random-programs", test_random_programs);
    return g_test_run();
}
