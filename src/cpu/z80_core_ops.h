/* The Z80's loads, jumps, block and port instructions. */
#pragma once

#include "cpu/z80_core_alu.h"

STEP_INLINE void load_a(Step *s, uint32_t address) {
    set_wz(s, address + 1);
    s->a = read_byte(s, address);
}

STEP_INLINE void store_a(Step *s, uint32_t address) {
    set_wz(s, s->a << 8 | (uint8_t)(address + 1));
    write_byte(s, address, s->a);
}

STEP_INLINE void load_pair(Step *s, Pair pair) {
    uint32_t address = operands(s)->word;
    set_wz(s, address + 1);
    set_pair(s, pair, read_word(s, address));
}

STEP_INLINE void store_pair(Step *s, Pair pair) {
    uint32_t address = operands(s)->word, value = get_pair(s, pair);
    set_wz(s, address + 1);
    write_byte(s, address, value);
    write_byte(s, address + 1, value >> 8);
}

STEP_INLINE void exchange(Step *s, Pair pair, BkZ80Pair other) {
    uint32_t value = s->core->state.pairs[other];
    s->core->state.pairs[other] = (uint16_t)get_pair(s, pair);
    set_pair(s, pair, value);
}

STEP_INLINE void exchange_all(Step *s) {
    exchange(s, BC, BK_Z80_PAIR_OTHER_BC);
    exchange(s, DE, BK_Z80_PAIR_OTHER_DE);
    exchange(s, HL, BK_Z80_PAIR_OTHER_HL);
}

STEP_INLINE void exchange_top(Step *s, Pair pair) {
    uint32_t value = pop_word(s);
    push_word(s, get_pair(s, pair));
    set_wz(s, value);
    set_pair(s, pair, value);
}

STEP_INLINE void go_to(Step *s, uint32_t target) {
    set_wz(s, target);
    s->next = target;
}

STEP_INLINE void jump(Step *s, Condition condition) {
    set_wz(s, operands(s)->word);
    if (holds(s, condition)) {
        s->next = operands(s)->word;
        /* A conditional move would make every later instruction wait for the flags. */
        __asm__ volatile("");
    }
}

STEP_INLINE void jump_relative(Step *s, bool taken) {
    if (taken) {
        go_to(s, operands(s)->word);
        spend(s, 5);
    }
}

STEP_INLINE void count_down(Step *s) {
    uint16_t counter = (uint16_t)(get_pair(s, BC) - 0x100);
    set_pair(s, BC, counter);
    jump_relative(s, counter > 0xFF);
}

STEP_INLINE void call_target(Step *s) {
    push_word(s, (uint32_t)s->next);
    go_to(s, operands(s)->word);
}

STEP_INLINE void call(Step *s, Condition condition) {
    if (holds(s, condition)) {
        call_target(s);
        spend(s, 7);
    } else {
        set_wz(s, operands(s)->word);
    }
}

STEP_INLINE void return_if(Step *s, Condition condition) {
    if (holds(s, condition)) {
        go_to(s, pop_word(s));
        spend(s, condition == ALWAYS ? 5 : 6);
    }
}

STEP_INLINE void return_from_interrupt(Step *s) {
    s->core->state.iff1 = s->core->state.iff2;
    go_to(s, pop_word(s));
    end_chain(s);
}

/* The run loop must see these, to take or hold off an interrupt. */
STEP_INLINE void leave_wake(Step *s, BkZ80Wake wake) {
    s->core->state.wake = wake;
    end_chain(s);
}

STEP_INLINE void allow_interrupts(Step *s, bool allowed) {
    s->core->state.iff1 = s->core->state.iff2 = allowed;
    if (allowed)
        leave_wake(s, BK_Z80_AFTER_EI);
}

STEP_INLINE void halt(Step *s) {
    s->core->state.halted = true;
    end_chain(s);
}

STEP_INLINE uint8_t refreshed(uint8_t r, uint64_t fetches) {
    return (uint8_t)((r & 0x80U) | ((r + fetches) & 0x7F));
}

STEP_INLINE void load_a_special(Step *s, uint32_t value) {
    s->a = value;
    s->f = (s->f & FLAG_C) | s->core->sum_flags[value] | (s->core->state.iff2 ? FLAG_P : 0U);
    leave_wake(s, BK_Z80_AFTER_LOAD_IR);
}

/* This instruction's two fetches are not on the clock yet. */
STEP_INLINE void load_a_refresh(Step *s) {
    load_a_special(s, refreshed(s->core->state.r, (uint64_t)s->clock + 2));
}

STEP_INLINE void store_refresh(Step *s) {
    s->core->state.r = refreshed((uint8_t)s->a, -((uint64_t)s->clock + 2));
}

STEP_INLINE void input_a(Step *s) {
    uint32_t port = s->a << 8 | operands(s)->detail;
    s->a = read_port(s, port);
    set_wz(s, port + 1);
}

STEP_INLINE void output_a(Step *s) {
    write_port(s, s->a << 8 | operands(s)->detail, s->a);
    set_wz(s, s->a << 8 | (uint8_t)(operands(s)->detail + 1));
}

/* With AT_HL, IN sets only the flags and OUT writes zero. */
STEP_INLINE void input(Step *s, Place place) {
    uint32_t value = read_port(s, get_pair(s, BC));
    set_wz(s, get_pair(s, BC) + 1);
    s->f = (s->f & FLAG_C) | s->core->logic_flags[value];
    if (place != AT_HL)
        set(s, place, value);
}

STEP_INLINE void output(Step *s, Place place) {
    write_port(s, get_pair(s, BC), place == AT_HL ? 0 : get(s, place));
    set_wz(s, get_pair(s, BC) + 1);
}

/* A shift, RES or SET behind DD CB that also leaves its result in a register. */
STEP_INLINE void change_and_copy(Step *s) {
    uint32_t opcode = operands(s)->detail, middle = opcode >> 3 & 7, value = get(s, AT_INDEX);
    if (opcode < 0x40)
        value = shift_value(s, (Shift)middle, value);
    else
        value = opcode < 0xC0 ? value & ~(1U << middle) : value | 1U << middle;
    set(s, AT_INDEX, value);
    set(s, (Place)(opcode & 7), value);
}

/* In block instructions, the opcode's bit 3 means downwards and bit 4 means repeat. */
STEP_INLINE uint32_t block_direction(const Step *s) {
    return operands(s)->detail & 0x08 ? 0xFFFF : 1;
}

STEP_INLINE bool block_repeats(Step *s, bool unfinished) {
    if (!unfinished || !(operands(s)->detail & 0x10))
        return false;
    s->next = s->pc;
    set_wz(s, (uint32_t)s->pc + 1);
    s->f = (s->f & ~(uint32_t)FLAGS_XY) | (s->pc >> 8 & FLAGS_XY);
    spend(s, 5);
    return true;
}

/* Steps HL and BC, and returns the flags that follow from BC and the hidden sum. */
STEP_INLINE uint32_t block_advance(Step *s, uint32_t sum) {
    set_pair(s, HL, s->hl + block_direction(s));
    set_pair(s, BC, get_pair(s, BC) - 1);
    return FLAGS_COMPUTED | (get_pair(s, BC) ? FLAG_P : 0U) | (sum & FLAG_X) | (sum << 4 & FLAG_Y);
}

STEP_INLINE void block_copy(Step *s) {
    uint32_t value = read_byte(s, s->hl), to = get_pair(s, DE);
    write_byte(s, to, value);
    set_pair(s, DE, to + block_direction(s));
    s->f = (s->f & (FLAG_S | FLAG_Z | FLAG_C)) | block_advance(s, value + s->a);
    block_repeats(s, s->f & FLAG_P);
}

STEP_INLINE void block_compare(Step *s) {
    uint32_t value = read_byte(s, s->hl), result = s->a - value;
    uint32_t flags = sum_flags(s, value, result) & (FLAG_S | FLAG_Z | FLAG_H);
    s->f = (s->f & FLAG_C) | FLAG_N | flags | block_advance(s, result - (flags >> 4 & 1));
    set_wz(s, s->core->state.wz + block_direction(s));
    block_repeats(s, (s->f & (FLAG_P | FLAG_Z)) == FLAG_P);
}

STEP_INLINE void finish_block_transfer(Step *s, uint32_t value, uint8_t addend) {
    const uint16_t *parity = s->core->logic_flags;
    uint32_t count = get(s, B), sum = value + addend;
    s->f = s->core->sum_flags[count] | (value >> 6 & FLAG_N) | (sum > 0xFF ? FLAG_H | FLAG_C : 0U) |
           (parity[(sum & 7) ^ count] & FLAG_P);
    if (!block_repeats(s, count != 0))
        return;
    /* The five extra cycles pass B through the ALU once more. */
    uint32_t again = sum <= 0xFF ? count : value & 0x80 ? count - 1 : count + 1;
    s->f = (s->f & ~(uint32_t)FLAG_H) | ((again ^ count) & FLAG_H);
    s->f ^= ~(uint32_t)parity[again & 7] & FLAG_P;
}

STEP_INLINE void block_input(Step *s) {
    uint32_t port = get_pair(s, BC), value = read_port(s, port);
    set_wz(s, port + block_direction(s));
    set_pair(s, BC, port - 0x100);
    write_byte(s, s->hl, value);
    set_pair(s, HL, s->hl + block_direction(s));
    finish_block_transfer(s, value, (uint8_t)(port + block_direction(s)));
}

STEP_INLINE void block_output(Step *s) {
    uint32_t value = read_byte(s, s->hl), port = get_pair(s, BC) - 0x100;
    set_pair(s, BC, port);
    write_port(s, port, value);
    set_wz(s, port + block_direction(s));
    set_pair(s, HL, s->hl + block_direction(s));
    finish_block_transfer(s, value, (uint8_t)s->hl);
}
