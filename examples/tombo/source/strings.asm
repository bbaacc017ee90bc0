; Each string is its place on the screen, its colour, and letters up to STRING_END.

STRING_END      equ $40

STRING_TITLE    equ 0
STRING_MOTTO    equ 1
STRING_COIN     equ 2
STRING_START    equ 3
STRING_SCORE    equ 4
STRING_TOP      equ 5
STRING_CREDIT   equ 6
STRING_READY    equ 7
STRING_OVER     equ 8
STRING_TEST     equ 9

        org $4000
string_table:
        dw text_title, text_motto, text_coin, text_start, text_score
        dw text_top, text_credit, text_ready, text_over, text_test

text_title:
        dw TOP_LEFT + 9 * NEXT_LETTER - 9
        db YELLOW, "T O M B O", STRING_END
text_motto:
        dw TOP_LEFT + 3 * NEXT_LETTER - 12
        db WHITE, "GUARD THE RICE FIELDS!", STRING_END
text_coin:
        dw TOP_LEFT + 8 * NEXT_LETTER - 20
        db WHITE, "INSERT COIN", STRING_END
text_start:
        dw TOP_LEFT + 8 * NEXT_LETTER - 20
        db YELLOW, "PRESS START", STRING_END
text_score:
        dw TOP_LEFT + 1 * NEXT_LETTER
        db YELLOW, "SCORE", STRING_END
text_top:
        dw TOP_LEFT + 21 * NEXT_LETTER
        db YELLOW, "TOP", STRING_END
text_credit:
        dw TOP_LEFT + 19 * NEXT_LETTER - 31
        db YELLOW, "CREDIT", STRING_END
text_ready:
        dw TOP_LEFT + 11 * NEXT_LETTER - 15
        db WHITE, "READY!", STRING_END
text_over:
        dw TOP_LEFT + 9 * NEXT_LETTER - 15
        db YELLOW, "GAME OVER", STRING_END
text_test:
        dw TOP_LEFT + 9 * NEXT_LETTER - 8
        db YELLOW, "TEST MODE", STRING_END
