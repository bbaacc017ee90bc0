/* Every handler of the running Z80, with its length and timing. Only z80_core_decode.c includes
 * this. A family such as `run_increment` is an array of handlers, one for each operand. */
#pragma once

#include "cpu/z80_core_ops.h"

/* The closing calls compile to jumps. Where they do not, short chains keep the stack small. */
#define HANDLER(name, length, fetches, cycles, action)                                  \
    static void name(BkZ80Core *core, size_t pc, int64_t clock, uint32_t a, uint32_t f, \
                     uint32_t hl) {                                                     \
        Step step = {core, pc, pc + (length), clock, a, (uint8_t)f, hl}, *s = &step;    \
        action;                                                                         \
        s->clock += (cycles) * CLOCK_CYCLE + (fetches);                                 \
        if (__builtin_expect(s->clock < 0, 1))                                          \
            core->handlers[s->next](core, s->next, s->clock, s->a, s->f, s->hl);        \
        else                                                                            \
            bk_z80_core_leave(core, s->next, s->clock, s->a, s->f, s->hl);              \
    }

// clang-format off
#define REGISTERS(X, ...) X(B, __VA_ARGS__) X(C, __VA_ARGS__) X(D, __VA_ARGS__) X(E, __VA_ARGS__) \
    X(H, __VA_ARGS__) X(L, __VA_ARGS__) X(AT_HL, __VA_ARGS__) X(A, __VA_ARGS__)
#define BIT_PLACES(X, ...) REGISTERS(X, __VA_ARGS__) X(AT_INDEX, __VA_ARGS__)
#define TARGETS(X, ...) BIT_PLACES(X, __VA_ARGS__) X(INDEX_H, __VA_ARGS__) X(INDEX_L, __VA_ARGS__)
#define SOURCES(X, ...) TARGETS(X, __VA_ARGS__) X(BYTE, __VA_ARGS__)
#define PLAIN_PAIRS(X, ...) X(BC, __VA_ARGS__) X(DE, __VA_ARGS__) X(HL, __VA_ARGS__) \
    X(SP, __VA_ARGS__)
#define WORD_PAIRS(X, ...) PLAIN_PAIRS(X, __VA_ARGS__) X(INDEX, __VA_ARGS__)
#define STACK_PAIRS(X, ...) X(BC, __VA_ARGS__) X(DE, __VA_ARGS__) X(HL, __VA_ARGS__) \
    X(AF, __VA_ARGS__) X(INDEX, __VA_ARGS__)
#define POINTERS(X, ...) X(HL, __VA_ARGS__) X(INDEX, __VA_ARGS__)
#define SHORT_TESTS(X, ...) X(IF_NZ, __VA_ARGS__) X(IF_Z, __VA_ARGS__) X(IF_NC, __VA_ARGS__) \
    X(IF_C, __VA_ARGS__) X(ALWAYS, __VA_ARGS__)
#define TESTS(X, ...) SHORT_TESTS(X, __VA_ARGS__) X(IF_PO, __VA_ARGS__) X(IF_PE, __VA_ARGS__) \
    X(IF_P, __VA_ARGS__) X(IF_M, __VA_ARGS__)
#define ROTATIONS(X, ...) X(RLC, __VA_ARGS__) X(RRC, __VA_ARGS__) X(RL, __VA_ARGS__) \
    X(RR, __VA_ARGS__)

/* In a family's length, timing and action, `it` is the operand. */
#define MEMBER(operand, name, length, fetches, cycles, action) HANDLER(name##_##operand, 0, \
    fetches, cycles, const uint32_t it = operand; s->next += (length); action)
#define ENTRY(operand, name) [operand] = name##_##operand,
#define FAMILY(name, EACH, length, fetches, cycles, action) \
    EACH(MEMBER, name, length, fetches, cycles, action) \
    static Handler *const name[PLACES] = {EACH(ENTRY, name)};

#define PREFIXED(place) ((place) >= INDEX_H && (place) != BYTE)
#define EXTRA_BYTES(place) ((place) == AT_INDEX ? 2U : (place) >= INDEX_H)
#define EXTRA_CYCLES(place) ((place) == AT_INDEX ? 15 : PREFIXED(place) ? 4 \
    : (place) == AT_HL || (place) == BYTE ? 3 : 0)
#define BIT_LENGTH (it == AT_INDEX ? 4U : 2U)
#define BIT_CYCLES(in_memory) (it == AT_INDEX ? (in_memory) + 8 : it == AT_HL ? (in_memory) : 8)
#define INDEXED (it == INDEX)

#define LOADS(name, to) FAMILY(name, SOURCES, \
    1 + (it == BYTE ? 1 + EXTRA_BYTES(to) : EXTRA_BYTES(to) | EXTRA_BYTES(it)), \
    1 + (PREFIXED(to) | PREFIXED(it)), load_cycles(to, it), set(s, to, get(s, it)))
#define ARITHMETIC(name, operation) FAMILY(name, SOURCES, 1 + EXTRA_BYTES(it), 1 + PREFIXED(it), \
    4 + EXTRA_CYCLES(it), arithmetic(s, operation, it))
#define COUNTS(name, action) FAMILY(name, TARGETS, 1 + EXTRA_BYTES(it), 1 + PREFIXED(it), \
    4 + EXTRA_CYCLES(it) + 4 * IS_MEMORY(it), action)
#define CHANGES(name, value) FAMILY(name, BIT_PLACES, BIT_LENGTH, 2, BIT_CYCLES(15), \
    set(s, it, value))
#define WORDS(name, EACH, length, cycles, action) FAMILY(name, EACH, (length) + INDEXED, \
    1 + INDEXED, (cycles) + 4 * INDEXED, action)

STEP_INLINE int64_t load_cycles(Place to, Place from) {
    if (to == AT_INDEX)
        return 19;
    return 4 + (PREFIXED(to) && PREFIXED(from) ? 4 : EXTRA_CYCLES(to) + EXTRA_CYCLES(from));
}

LOADS(run_load_b, B)
LOADS(run_load_c, C)
LOADS(run_load_d, D)
LOADS(run_load_e, E)
LOADS(run_load_h, H)
LOADS(run_load_l, L)
LOADS(run_load_at_hl, AT_HL)
LOADS(run_load_a, A)
LOADS(run_load_index_h, INDEX_H)
LOADS(run_load_index_l, INDEX_L)
LOADS(run_load_at_index, AT_INDEX)
static Handler *const *const run_load[] = {
    run_load_b, run_load_c, run_load_d, run_load_e, run_load_h, run_load_l, run_load_at_hl,
    run_load_a, run_load_index_h, run_load_index_l, run_load_at_index};

ARITHMETIC(run_add, ADD)
ARITHMETIC(run_adc, ADC)
ARITHMETIC(run_sub, SUB)
ARITHMETIC(run_sbc, SBC)
ARITHMETIC(run_and, AND)
ARITHMETIC(run_xor, XOR)
ARITHMETIC(run_or, OR)
ARITHMETIC(run_cp, CP)
static Handler *const *const run_arithmetic[] = {
    run_add, run_adc, run_sub, run_sbc, run_and, run_xor, run_or, run_cp};

CHANGES(run_rlc, shift_value(s, RLC, get(s, it)))
CHANGES(run_rrc, shift_value(s, RRC, get(s, it)))
CHANGES(run_rl, shift_value(s, RL, get(s, it)))
CHANGES(run_rr, shift_value(s, RR, get(s, it)))
CHANGES(run_sla, shift_value(s, SLA, get(s, it)))
CHANGES(run_sra, shift_value(s, SRA, get(s, it)))
CHANGES(run_sll, shift_value(s, SLL, get(s, it)))
CHANGES(run_srl, shift_value(s, SRL, get(s, it)))
static Handler *const *const run_shift[] = {
    run_rlc, run_rrc, run_rl, run_rr, run_sla, run_sra, run_sll, run_srl};

CHANGES(run_reset_bit, get(s, it) & ~(uint32_t)operands(s)->detail)
CHANGES(run_set_bit, get(s, it) | operands(s)->detail)
COUNTS(run_increment, increment(s, it))
COUNTS(run_decrement, decrement(s, it))

/*    name                operands     length, cycles */
WORDS(run_load_word,      WORD_PAIRS,  3U, 10, set_pair(s, it, operands(s)->word))
WORDS(run_increment_pair, WORD_PAIRS,  1U,  6, set_pair(s, it, get_pair(s, it) + 1))
WORDS(run_decrement_pair, WORD_PAIRS,  1U,  6, set_pair(s, it, get_pair(s, it) - 1))
WORDS(run_push,           STACK_PAIRS, 1U, 11, push_word(s, get_pair(s, it)))
WORDS(run_pop,            STACK_PAIRS, 1U, 10, set_pair(s, it, pop_word(s)))
WORDS(run_load_pointer,   POINTERS,    3U, 16, load_pair(s, it))
WORDS(run_store_pointer,  POINTERS,    3U, 16, store_pair(s, it))
WORDS(run_exchange_top,   POINTERS,    1U, 19, exchange_top(s, it))
WORDS(run_jump_pointer,   POINTERS,    1U,  4, s->next = get_pair(s, it))
WORDS(run_load_sp,        POINTERS,    1U,  6, set_pair(s, SP, get_pair(s, it)))

/*     name               operands     length, fetches, cycles (when not taken) */
FAMILY(run_test_bit,      BIT_PLACES,  BIT_LENGTH, 2, BIT_CYCLES(12), test_bit(s, it))
FAMILY(run_rotate_a,      ROTATIONS,   1, 1,  4, rotate_a(s, it))
FAMILY(run_add_hl,        PLAIN_PAIRS, 1, 1, 11, add_pair(s, HL, it))
FAMILY(run_add_index,     WORD_PAIRS,  2, 2, 15, add_pair(s, INDEX, it))
FAMILY(run_adc_hl,        PLAIN_PAIRS, 2, 2, 15, carry_pair(s, ADC, it))
FAMILY(run_sbc_hl,        PLAIN_PAIRS, 2, 2, 15, carry_pair(s, SBC, it))
FAMILY(run_load_pair,     PLAIN_PAIRS, 4, 2, 20, load_pair(s, it))
FAMILY(run_store_pair,    PLAIN_PAIRS, 4, 2, 20, store_pair(s, it))
FAMILY(run_input,         REGISTERS,   2, 2, 12, input(s, it))
FAMILY(run_output,        REGISTERS,   2, 2, 12, output(s, it))
FAMILY(run_jump,          TESTS,       3, 1, 10, jump(s, it))
FAMILY(run_jump_relative, SHORT_TESTS, 2, 1,  7, jump_relative(s, holds(s, it)))
FAMILY(run_call,          TESTS,       3, 1, 10, call(s, it))
FAMILY(run_return,        TESTS,       1, 1,  5, return_if(s, it))

HANDLER(run_nop,             1, 1,  4, (void)0)
HANDLER(run_undefined,       2, 2,  8, (void)0)
HANDLER(run_idle_prefix,     1, 1,  4, s->f = f; leave_wake(s, BK_Z80_AFTER_PREFIX))
HANDLER(run_halt,            1, 1,  4, halt(s))
HANDLER(run_disable,         1, 1,  4, allow_interrupts(s, false))
HANDLER(run_enable,          1, 1,  4, allow_interrupts(s, true))
HANDLER(run_set_mode,        2, 2,  8, core->state.mode = operands(s)->detail)
HANDLER(run_restart,         1, 1, 11, call_target(s))
HANDLER(run_count_down,      2, 1,  8, count_down(s))
HANDLER(run_retn,            2, 2, 14, return_from_interrupt(s))
HANDLER(run_exchange_af,     1, 1,  4, exchange(s, AF, BK_Z80_PAIR_OTHER_AF))
HANDLER(run_exchange_de,     1, 1,  4, exchange(s, HL, BK_Z80_PAIR_DE))
HANDLER(run_exchange_all,    1, 1,  4, exchange_all(s))
HANDLER(run_load_a_bc,       1, 1,  7, load_a(s, get_pair(s, BC)))
HANDLER(run_load_a_de,       1, 1,  7, load_a(s, get_pair(s, DE)))
HANDLER(run_load_a_address,  3, 1, 13, load_a(s, operands(s)->word))
HANDLER(run_store_a_bc,      1, 1,  7, store_a(s, get_pair(s, BC)))
HANDLER(run_store_a_de,      1, 1,  7, store_a(s, get_pair(s, DE)))
HANDLER(run_store_a_address, 3, 1, 13, store_a(s, operands(s)->word))
HANDLER(run_load_a_i,        2, 2,  9, load_a_special(s, core->state.i))
HANDLER(run_load_a_r,        2, 2,  9, load_a_refresh(s))
HANDLER(run_store_i,         2, 2,  9, core->state.i = (uint8_t)a)
HANDLER(run_store_r,         2, 2,  9, store_refresh(s))
HANDLER(run_adjust_decimal,  1, 1,  4, adjust_decimal(s))
HANDLER(run_complement,      1, 1,  4, complement(s))
HANDLER(run_negate,          2, 2,  8, negate(s))
HANDLER(run_set_carry,       1, 1,  4, change_carry(s, f, false))
HANDLER(run_invert_carry,    1, 1,  4, change_carry(s, f, true))
HANDLER(run_digits_left,     2, 2, 18, rotate_digits(s, true))
HANDLER(run_digits_right,    2, 2, 18, rotate_digits(s, false))
HANDLER(run_change_and_copy, 4, 2, 23, change_and_copy(s))
HANDLER(run_input_a,         2, 1, 11, input_a(s))
HANDLER(run_output_a,        2, 1, 11, output_a(s))
HANDLER(run_block_copy,      2, 2, 16, block_copy(s))
HANDLER(run_block_compare,   2, 2, 16, block_compare(s))
HANDLER(run_block_input,     2, 2, 16, block_input(s))
HANDLER(run_block_output,    2, 2, 16, block_output(s))
// clang-format on
