/* The Z80's arithmetic and its flags. Whatever computes flags sets FLAGS_COMPUTED with them. */
#pragma once

#include "cpu/z80_core_step.h"

/* All three are numbered as in opcodes. */
typedef enum Arithmetic { ADD, ADC, SUB, SBC, AND, XOR, OR, CP } Arithmetic;
typedef enum Shift { RLC, RRC, RL, RR, SLA, SRA, SLL, SRL } Shift;
typedef enum Condition { IF_NZ, IF_Z, IF_NC, IF_C, IF_PO, IF_PE, IF_P, IF_M, ALWAYS } Condition;

STEP_INLINE bool holds(const Step *s, Condition condition) {
    uint32_t flag = condition < IF_NC   ? FLAG_Z
                    : condition < IF_PO ? FLAG_C
                    : condition < IF_P  ? FLAG_P
                                        : FLAG_S;
    return condition == ALWAYS || ((s->f & flag) != 0) == condition % 2;
}

/* `result` is the unmasked sum or difference of A and `value`. */
STEP_INLINE uint32_t sum_flags(const Step *s, uint32_t value, uint32_t result) {
    uint32_t carries = s->a ^ value ^ result;
    return s->core->sum_flags[result & 0x1FF] | (carries & FLAG_H) |
           ((carries + 0x80) >> 6 & FLAG_P);
}

STEP_INLINE void arithmetic(Step *s, Arithmetic operation, Place place) {
    uint32_t value = get(s, place);
    if (operation >= AND && operation <= OR) {
        s->a = operation == AND ? s->a & value : operation == XOR ? s->a ^ value : s->a | value;
        s->f = s->core->logic_flags[s->a] | (operation == AND ? FLAG_H : 0U);
        return;
    }
    uint32_t carry = operation == ADC || operation == SBC ? s->f & FLAG_C : 0;
    uint32_t result = operation <= ADC ? s->a + value + carry : s->a - value - carry;
    s->f = sum_flags(s, value, result) | (operation <= ADC ? 0U : FLAG_N);
    if (operation == CP)
        s->f ^= (result ^ value) & FLAGS_XY;
    else
        s->a = (uint8_t)result;
}

STEP_INLINE void negate(Step *s) {
    uint32_t value = s->a;
    s->a = 0;
    s->f = sum_flags(s, value, -value) | FLAG_N;
    s->a = (uint8_t)-value;
}

STEP_INLINE void increment(Step *s, Place place) {
    uint8_t result = (uint8_t)(get(s, place) + 1);
    s->f = (s->f & FLAG_C) | s->core->increment_flags[result];
    set(s, place, result);
}

STEP_INLINE void decrement(Step *s, Place place) {
    uint8_t result = (uint8_t)(get(s, place) - 1);
    s->f = (s->f & FLAG_C) | s->core->decrement_flags[result];
    set(s, place, result);
}

STEP_INLINE void add_pair(Step *s, Pair to, Pair from) {
    uint32_t left = get_pair(s, to), right = get_pair(s, from), result = left + right;
    set_wz(s, left + 1);
    s->f = (s->f & FLAGS_SZP) | FLAGS_COMPUTED | ((left ^ right ^ result) >> 8 & FLAG_H) |
           (result >> 8 & FLAGS_XY) | result >> 16;
    set_pair(s, to, result);
}

STEP_INLINE void carry_pair(Step *s, Arithmetic operation, Pair from) {
    uint32_t right = get_pair(s, from), carry = s->f & FLAG_C;
    uint32_t result = operation == ADC ? s->hl + right + carry : s->hl - right - carry;
    uint32_t carries = (s->hl ^ right ^ result) >> 8;
    set_wz(s, s->hl + 1);
    s->hl = (uint16_t)result;
    s->f = FLAGS_COMPUTED | (result >> 8 & (FLAG_S | FLAGS_XY)) | (s->hl ? 0U : FLAG_Z) |
           (carries & FLAG_H) | ((carries + 0x80) >> 6 & FLAG_P) | (result >> 16 & FLAG_C) |
           (operation == ADC ? 0U : FLAG_N);
}

/* The result, with the new carry in bit 8. */
STEP_INLINE uint32_t shifted(const Step *s, Shift kind, uint32_t value) {
    if (kind % 2 == 0)
        return value << 1 | (kind == RLC ? value >> 7 : kind == RL ? s->f & FLAG_C : kind == SLL);
    uint32_t top = kind == RRC ? value : kind == RR ? s->f : kind == SRA ? value >> 7 : 0;
    return (value & 1) << 8 | (top & 1) << 7 | value >> 1;
}

STEP_INLINE uint32_t shift_value(Step *s, Shift kind, uint32_t value) {
    uint32_t result = shifted(s, kind, value);
    s->f = s->core->logic_flags[(uint8_t)result] | result >> 8;
    return (uint8_t)result;
}

STEP_INLINE void rotate_a(Step *s, Shift kind) {
    uint32_t result = shifted(s, kind, s->a);
    s->f = (s->f & FLAGS_SZP) | FLAGS_COMPUTED | (result & FLAGS_XY) | result >> 8;
    s->a = (uint8_t)result;
}

STEP_INLINE void test_bit(Step *s, Place place) {
    uint32_t value = get(s, place);
    uint32_t leaked = IS_MEMORY(place) ? (uint32_t)s->core->state.wz >> 8 : value;
    s->f = (s->f & FLAG_C) | FLAG_H | (leaked & FLAGS_XY) |
           (s->core->logic_flags[value & operands(s)->detail] & (FLAGS_SZP | FLAGS_COMPUTED));
}

STEP_INLINE void adjust_decimal(Step *s) {
    uint32_t carry = (s->f & FLAG_C) | (s->a > 0x99);
    uint32_t change = (carry ? 0x60U : 0) | ((s->f & FLAG_H) || (s->a & 0x0F) > 9 ? 6U : 0);
    uint8_t result = (uint8_t)(s->f & FLAG_N ? s->a - change : s->a + change);
    s->f = s->core->logic_flags[result] | (s->f & FLAG_N) | ((s->a ^ result) & FLAG_H) | carry;
    s->a = result;
}

STEP_INLINE void complement(Step *s) {
    s->a ^= 0xFF;
    s->f = (s->f & (FLAGS_SZP | FLAG_C)) | FLAGS_COMPUTED | FLAG_H | FLAG_N | (s->a & FLAGS_XY);
}

/* SCF and CCF. `before` is F with FLAGS_COMPUTED as the last instruction left it. */
STEP_INLINE void change_carry(Step *s, uint32_t before, bool invert) {
    uint32_t leaked = (before & FLAGS_COMPUTED ? 0 : before) | s->a;
    s->f = (before & FLAGS_SZP) | FLAGS_COMPUTED | (leaked & FLAGS_XY) |
           (invert && (before & FLAG_C) ? FLAG_H : FLAG_C);
}

STEP_INLINE void rotate_digits(Step *s, bool left) {
    uint32_t value = read_byte(s, s->hl);
    write_byte(s, s->hl, left ? value << 4 | (s->a & 0x0F) : s->a << 4 | value >> 4);
    s->a = (s->a & 0xF0) | (left ? value >> 4 : value & 0x0F);
    s->f = (s->f & FLAG_C) | s->core->logic_flags[s->a];
    set_wz(s, s->hl + 1);
}
