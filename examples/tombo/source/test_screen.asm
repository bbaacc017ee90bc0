; Left over from testing: nothing leads here.

test_screen:
        di
        call clear_text
        ld a,STRING_TEST
        call show_string
        ld hl,TOP_LEFT + 6 * NEXT_LETTER - 12
        ld bc,16 * 256 + WHITE
        ld e,'A'
test_letters:
        ld a,e
        call put_letter
        inc e
        djnz test_letters
test_inputs:
        ld hl,TOP_LEFT + 10 * NEXT_LETTER - 16
        ld a,(IN_PLAYER)
        ld e,a
        ld b,8
test_input_bit:
        rlc e
        ld a,e
        and 1
        call put_digit
        djnz test_input_bit
        jr test_inputs
