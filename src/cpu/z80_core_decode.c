/* Chooses an instruction's handler from the fields of its opcode: xxyyyzzz. */
#include "cpu/z80_core_handlers.h"

typedef struct Decoder {
    const uint8_t *bytes;
    uint16_t pc;
    uint32_t length;
    Operands operands;
    bool indexed;    /* behind DD or FD */
    bool used_index; /* the prefix made a difference */
} Decoder;

static uint8_t take_byte(Decoder *decoder) {
    return decoder->bytes[decoder->length++];
}

static Handler *with_detail(Decoder *decoder, uint32_t detail, Handler *handler) {
    decoder->operands.detail = (uint8_t)detail;
    return handler;
}

static Handler *with_byte(Decoder *decoder, Handler *handler) {
    return with_detail(decoder, take_byte(decoder), handler);
}

static Handler *with_word(Decoder *decoder, Handler *handler) {
    uint8_t low = take_byte(decoder);
    decoder->operands.word = (uint16_t)(low | take_byte(decoder) << 8);
    return handler;
}

static void take_displacement(Decoder *decoder) {
    decoder->operands.word = (uint16_t)((take_byte(decoder) ^ 0x80) - 0x80);
}

static Handler *with_offset(Decoder *decoder, Handler *handler) {
    take_displacement(decoder);
    decoder->operands.word = (uint16_t)(decoder->operands.word + decoder->pc + 2);
    return handler;
}

static Place take_place(Decoder *decoder, uint32_t field) {
    if (!decoder->indexed || field < H || field == A)
        return (Place)field;
    decoder->used_index = true;
    if (field == AT_HL)
        take_displacement(decoder);
    return (Place)(field - H + INDEX_H);
}

static Pair take_pair(Decoder *decoder, uint32_t field) {
    if (!decoder->indexed || field != HL)
        return (Pair)field;
    decoder->used_index = true;
    return INDEX;
}

static Handler *decode_bits(Decoder *decoder) {
    Place place = decoder->indexed ? take_place(decoder, AT_HL) : PLACES;
    uint32_t opcode = take_byte(decoder), x = opcode >> 6, y = opcode >> 3 & 7, z = opcode & 7;
    if (!decoder->indexed)
        place = (Place)z;
    else if (z != AT_HL && x != 1)
        return with_detail(decoder, opcode, run_change_and_copy);
    Handler *const *const families[] = {run_shift[y], run_test_bit, run_reset_bit, run_set_bit};
    return with_detail(decoder, 1U << y, families[x][place]);
}

static Handler *decode_extended(Decoder *decoder) {
    static Handler *const blocks[] = {run_block_copy, run_block_compare, run_block_input,
                                      run_block_output};
    static Handler *const specials[] = {run_store_i,   run_store_r,      run_load_a_i,
                                        run_load_a_r,  run_digits_right, run_digits_left,
                                        run_undefined, run_undefined};
    uint32_t opcode = take_byte(decoder), y = opcode >> 3 & 7;
    if ((opcode & 0xE4) == 0xA0)
        return with_detail(decoder, opcode, blocks[opcode & 3]);
    if (opcode >> 6 != 1)
        return run_undefined;
    switch (opcode & 7) {
    case 0:
        return run_input[y];
    case 1:
        return run_output[y];
    case 2:
        return (y % 2 ? run_adc_hl : run_sbc_hl)[y / 2];
    case 3:
        return with_word(decoder, (y % 2 ? run_load_pair : run_store_pair)[y / 2]);
    case 4:
        return run_negate;
    case 5:
        return run_retn;
    case 6:
        return with_detail(decoder, y % 4 ? y % 4 - 1 : 0, run_set_mode);
    default:
        return specials[y];
    }
}

static Handler *decode_indirect_load(Decoder *decoder, uint32_t y) {
    static Handler *const through_pairs[] = {run_store_a_bc, run_load_a_bc, run_store_a_de,
                                             run_load_a_de};
    if (y < 4)
        return through_pairs[y];
    if (y >= 6)
        return with_word(decoder, y % 2 ? run_load_a_address : run_store_a_address);
    Pair pair = take_pair(decoder, HL);
    return with_word(decoder, (y % 2 ? run_load_pointer : run_store_pointer)[pair]);
}

/* Opcodes 00 to 3F. */
static Handler *decode_first_quarter(Decoder *decoder, uint32_t y, uint32_t z) {
    static Handler *const adjustments[] = {run_adjust_decimal, run_complement, run_set_carry,
                                           run_invert_carry};
    switch (z) {
    case 0:
        if (y < 2)
            return y ? run_exchange_af : run_nop;
        return with_offset(decoder,
                           y == 2 ? run_count_down : run_jump_relative[y == 3 ? ALWAYS : y - 4]);
    case 1:
        if (y % 2 == 0)
            return with_word(decoder, run_load_word[take_pair(decoder, y / 2)]);
        return take_pair(decoder, HL) == HL ? run_add_hl[y / 2]
                                            : run_add_index[take_pair(decoder, y / 2)];
    case 2:
        return decode_indirect_load(decoder, y);
    case 3:
        return (y % 2 ? run_decrement_pair : run_increment_pair)[take_pair(decoder, y / 2)];
    case 4:
        return run_increment[take_place(decoder, y)];
    case 5:
        return run_decrement[take_place(decoder, y)];
    case 6:
        return with_byte(decoder, run_load[take_place(decoder, y)][BYTE]);
    default:
        return y < 4 ? run_rotate_a[y] : adjustments[y - 4];
    }
}

/* Beside (IX+d), H and L keep their own meaning. */
static Handler *decode_load(Decoder *decoder, uint32_t y, uint32_t z) {
    if (y == AT_HL && z == AT_HL)
        return run_halt;
    Place to = z == AT_HL ? (Place)y : take_place(decoder, y);
    return run_load[to][y == AT_HL ? (Place)z : take_place(decoder, z)];
}

static Handler *decode_irregular(Decoder *decoder, uint32_t opcode) {
    switch (opcode) {
    case 0xC3:
        return with_word(decoder, run_jump[ALWAYS]);
    case 0xC9:
        return run_return[ALWAYS];
    case 0xCB:
        return decode_bits(decoder);
    case 0xCD:
        return with_word(decoder, run_call[ALWAYS]);
    case 0xD3:
        return with_byte(decoder, run_output_a);
    case 0xD9:
        return run_exchange_all;
    case 0xDB:
        return with_byte(decoder, run_input_a);
    case 0xE3:
        return run_exchange_top[take_pair(decoder, HL)];
    case 0xE9:
        return run_jump_pointer[take_pair(decoder, HL)];
    case 0xEB:
        return run_exchange_de;
    case 0xF3:
        return run_disable;
    case 0xF9:
        return run_load_sp[take_pair(decoder, HL)];
    case 0xFB:
        return run_enable;
    default: /* ED, or a second prefix */
        return decoder->indexed ? run_idle_prefix : decode_extended(decoder);
    }
}

/* Opcodes C0 to FF. */
static Handler *decode_last_quarter(Decoder *decoder, uint32_t opcode, uint32_t y, uint32_t z) {
    if (z == 3 || ((z == 1 || z == 5) && y % 2))
        return decode_irregular(decoder, opcode);
    switch (z) {
    case 0:
        return run_return[y];
    case 2:
        return with_word(decoder, run_jump[y]);
    case 4:
        return with_word(decoder, run_call[y]);
    case 6:
        return with_byte(decoder, run_arithmetic[y][BYTE]);
    case 7:
        decoder->operands.word = (uint16_t)(y * 8);
        return run_restart;
    default:
        return (z == 1 ? run_pop : run_push)[y == 6 ? AF : take_pair(decoder, y / 2)];
    }
}

Decoded bk_z80_core_decode(const uint8_t bytes[LONGEST_INSTRUCTION], uint16_t pc) {
    Decoder decoder = {.bytes = bytes, .pc = pc, .indexed = bytes[0] == 0xDD || bytes[0] == 0xFD};
    if (decoder.indexed)
        decoder.operands.index = take_byte(&decoder) == 0xDD ? BK_Z80_PAIR_IX : BK_Z80_PAIR_IY;
    uint32_t opcode = take_byte(&decoder), x = opcode >> 6, y = opcode >> 3 & 7, z = opcode & 7;
    Handler *handler = x == 0   ? decode_first_quarter(&decoder, y, z)
                       : x == 1 ? decode_load(&decoder, y, z)
                       : x == 2 ? run_arithmetic[y][take_place(&decoder, z)]
                                : decode_last_quarter(&decoder, opcode, y, z);
    if (decoder.indexed && !decoder.used_index)
        return (Decoded){.handler = run_idle_prefix, .length = 1};
    return (Decoded){handler, decoder.operands, decoder.length};
}
