; What the idle loop does for the interrupt. Each command gets its argument in A.

CLEAR_TEXT      equ 0
SHOW_STRING     equ 1
ERASE_STRING    equ 2
ADD_POINTS      equ 3
SHOW_LIVES      equ 4
SHOW_CREDITS    equ 5

command_table:
        dw clear_text
        dw show_string
        dw erase_string
        dw add_points
        dw show_lives
        dw show_credits

clear_text:
        ld hl,TEXT_RAM
        ld de,TEXT_RAM + 1
        ld bc,ATTRIBUTES
        ld (hl),' '
        ldir
        ld bc,ATTRIBUTES - 1
        ld (hl),WHITE
        ldir
        ret

; For string A: HL = its place, C = its colour, DE = just before its letters.
find_string:
        ld hl,string_table
        rst $28
        ex de,hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld c,(hl)
        ex de,hl
        ret

show_string:
        call find_string
show_letter:
        inc de
        ld a,(de)
        cp STRING_END
        ret z
        call put_letter
        jr show_letter

erase_string:
        call find_string
erase_letter:
        inc de
        ld a,(de)
        cp STRING_END
        ret z
        ld a,' '
        call put_letter
        jr erase_letter

put_digit:
        and $0F
        add a,'0'

; Puts letter A in colour C at HL, and steps right.
put_letter:
        ld (hl),a
        set 2,h
        ld (hl),c
        res 2,h
        ld a,NEXT_LETTER
        jp add_a_to_hl

; A is hundreds of points, in BCD.
add_points:
        ld hl,score + 1
        add a,(hl)
        daa
        ld (hl),a
        dec hl
        ld a,(hl)
        adc a,0
        daa
        ld (hl),a
        ld de,top_score
        ld b,3
compare_scores:
        ld a,(de)
        cp (hl)
        jr nz,scores_differ
        inc de
        inc hl
        djnz compare_scores
scores_differ:
        jr nc,show_scores
        ld hl,score
        ld de,top_score
        ld bc,3
        ldir
show_scores:
        ld de,score
        ld hl,TOP_LEFT + 1 * NEXT_LETTER - 1
        call show_number
        ld de,top_score
        ld hl,TOP_LEFT + 21 * NEXT_LETTER - 1

show_number:
        ld bc,3 * 256 + WHITE
show_two_digits:
        ld a,(de)
        rrca
        rrca
        rrca
        rrca
        call put_digit
        ld a,(de)
        call put_digit
        inc de
        djnz show_two_digits
        ret

show_lives:
        ld hl,TOP_LEFT + 1 * NEXT_LETTER - 31
        ld bc,5 * 256 + YELLOW
        ld e,0
show_one_life:
        inc e
        ld a,(lives)
        cp e
        ld a,CHAR_LIFE
        jr nc,put_life
        ld a,' '
put_life:
        call put_letter
        djnz show_one_life
        ret

show_credits:
        ld hl,TOP_LEFT + 26 * NEXT_LETTER - 31
        ld c,WHITE
        ld a,(credits)
        jp put_digit
